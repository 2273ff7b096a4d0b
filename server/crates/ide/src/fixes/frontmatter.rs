//! Fixes to the frontmatter block, its required keys and the file's encoding.

use super::edit::Conversion;
use super::edit::{Operation, whole_lines};
use super::proof::changes_only;
use super::{Fix, Safety, Site, yaml};
use analysis::facts::fields::name_fault;
use analysis::facts::skill::Skill;
use analysis::index::document::Document;
use syntax::parse::frontmatter::Absence;
use syntax::parse::markdown;
use syntax::text::decode::Encoding;
use syntax::text::lines::{line_end, line_start, lines};
use syntax::text::{Span, one_line, without_bom};

pub(super) fn repair_fences(site: &Site) -> Option<Fix> {
    let (frontmatter, text) = (site.document.facts.frontmatter()?, site.text);
    let top = text.len() - without_bom(text).len();
    match frontmatter.absence? {
        Absence::None(_) => {
            let (name, description) =
                (yaml::scalar(&site.document.folder_name), opening_words(text, 0).unwrap_or_default());
            let block = format!("---\nname: {name}\ndescription: {}\n---\n\n", yaml::scalar(&description));
            Some(Fix::new("Add frontmatter", Safety::Manual, vec![site.edit(Span::at(top), &block)]))
        }
        Absence::Unclosed(_) => {
            let end = frontmatter.span.start() + frontmatter.span.slice(text).trim_end().len();
            let is_sound = frontmatter.faults.is_empty() && !frontmatter.fields.is_empty();
            is_sound.then(|| {
                Fix::new("Close the frontmatter", Safety::Unsafe, vec![site.edit(Span::at(end), "\n---")])
            })
        }
        Absence::Late(_) => {
            let fence = line_start(text, text[..frontmatter.span.start()].trim_end().len());
            let before = Span::new(top, fence);
            let mut operations = vec![site.edit(before, "")];

            if before.slice(text).trim().is_empty() {
                return Some(Fix::new(
                    "Remove the blank lines before the frontmatter",
                    Safety::Safe,
                    operations,
                ));
            }

            let moved: String =
                lines(before.slice(text).trim_end()).map(|line| format!("\n{line}")).collect();
            operations.push(site.edit(Span::at(line_end(text, frontmatter.span.end())), &moved));
            Some(Fix::new("Move the frontmatter to the top", Safety::Unsafe, operations))
        }
    }
}

pub(super) fn drop_repeat(site: &Site, first: Span) -> Option<Fix> {
    let entry = |key: Span| {
        let own = whole_lines(site.text, key);
        let below = lines(&site.text[own.end()..])
            .take_while(|line| line.is_empty() || line.starts_with([' ', '\t']) || line.starts_with("- "));
        let last = below.filter(|line| !line.trim().is_empty()).last();
        Span::new(
            own.start(),
            last.map_or(own.end(), |last| whole_lines(site.text, Span::of(last, site.text)).end()),
        )
    };

    let (first, repeat) = (entry(first), entry(site.finding.span));
    let (key, faults) = (site.finding.span.slice(site.text), &site.skill()?.frontmatter.faults);

    // With a third, removing one could change which comes last.
    let is_only_repeat = faults.iter().filter(|fault| fault.key.as_deref() == Some(key)).count() == 1;
    let safety = if is_only_repeat && first.slice(site.text) == repeat.slice(site.text) {
        Safety::Safe
    } else {
        Safety::Manual
    };

    let edit = site.edit(repeat, "");
    changes_only(key, site.text, &edit).then(|| Fix::new("Remove the repeated key", safety, vec![edit]))
}

/// Hosts that cope without a name use the folder's, so writing it down changes nothing for them.
pub(super) fn add_name(site: &Site) -> Option<Fix> {
    let catalog = site.view.catalog_of(site.finding.skill?);
    let is_said_once = site.view.catalog(catalog).nameless.is_some();
    let skills = site.view.members(catalog).filter(|&id| is_said_once || Some(id) == site.finding.skill);

    // Copies stay identical, so one name must be right for them all.
    let skills = skills
        .filter(|&id| site.view.copies(id).iter().all(|&copy| site.view.label(copy) == site.view.label(id)));
    let nameless = skills.filter_map(|id| site.view.skill(id)).filter(|(document, skill)| {
        skill.omits("name") && name_fault(&document.folder_name).is_none() && !document.is_outside()
    });

    let add = |(document, skill): (&Document, &Skill)| {
        set_key(
            document,
            skill,
            &site.workspace.source(&document.path)?.text,
            "name",
            &yaml::scalar(&document.folder_name),
        )
    };

    let operations: Vec<Operation> = nameless.filter_map(add).collect();
    let title = match operations.len() {
        0 => return None,
        1 => format!("Add `name: {}`", site.document.folder_name),
        count => format!("Add `name` to {count} skills"),
    };

    // A clone can have any name, and a plugin's command would change to it.
    Some(Fix::new(
        title,
        if site.document.folder().is_empty() { Safety::Manual } else { Safety::Safe },
        operations,
    ))
}

pub(super) fn add_description(site: &Site) -> Option<Fix> {
    let skill = site.skill()?;
    let words = yaml::quoted(&opening_words(site.text, skill.frontmatter.body_start)?);
    Some(Fix::new(
        "Use the first paragraph as the description",
        Safety::Manual,
        vec![set_key(site.document, skill, site.text, "description", &words)?],
    ))
}

pub(super) fn reencode(site: &Site) -> Option<Fix> {
    let is_lossless = site.document.encoding != Encoding::Invalid;
    is_lossless.then(|| {
        Fix::new(
            "Convert to plain UTF-8",
            Safety::Safe,
            vec![Operation::Convert { file: site.document.path.to_owned(), to: Conversion::Utf8 }],
        )
    })
}

/// Fills in a key that is blank, or adds one: `name` first, and any other last. `value` is YAML.
pub(super) fn set_key(
    document: &Document,
    skill: &Skill,
    text: &str,
    key: &str,
    value: &str,
) -> Option<Operation> {
    let frontmatter = &skill.frontmatter;
    let (span, new) = match frontmatter.field(key) {
        Some(field) => {
            let colon = text[field.key_span.end()..]
                .find(':')
                .map_or(field.key_span.end(), |at| field.key_span.end() + at + 1);
            let end = field.value.span.end().clamp(colon, line_end(text, colon));
            (Span::new(colon, end), format!(" {value}"))
        }
        None => {
            let at = if key == "name" { frontmatter.span.start() } else { frontmatter.span.end() };
            let indent = frontmatter
                .fields
                .first()
                .map_or("", |first| &text[line_start(text, first.key_span.start())..first.key_span.start()]);
            (Span::at(at), format!("{}{key}: {value}\n", if indent.trim().is_empty() { indent } else { "" }))
        }
    };
    Some(Operation::edit(&document.path, text, span, &new)).filter(|edit| changes_only(key, text, edit))
}

/// The first paragraph of the body, else its first heading.
fn opening_words(text: &str, start: usize) -> Option<String> {
    let body = markdown::scan(text, start);
    let prose = body.prose(text, start);
    let is_text = |line: &&str| line.trim_start().starts_with(char::is_alphanumeric);
    let paragraph: Vec<&str> = lines(&prose).skip_while(|line| !is_text(line)).take_while(is_text).collect();
    let heading = body.headings.first().map(|heading| heading.title.slice(text));
    let words = one_line(&if paragraph.is_empty() { heading?.to_owned() } else { paragraph.join(" ") });
    Some(words[..words.floor_char_boundary(1000)].to_owned())
}
