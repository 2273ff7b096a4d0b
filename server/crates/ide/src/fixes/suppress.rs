//! Silences one finding: by a comment where one can stand, else in the settings.

use super::proof::meaning;
use super::{Fix, Safety, Site, at_site, settings};
use analysis::facts::{Facts, Kind};
use analysis::rules::Finding;
use analysis::workspace::Workspace;
use syntax::parse::{frontmatter, markdown, yaml};
use syntax::text::lines::{line_at, line_ending, line_start, next_line};
use syntax::text::{Span, pattern, without_bom};

pub fn suppress(workspace: &Workspace, finding: &Finding) -> Option<Fix> {
    let rule = finding.rule.id.name();
    let fixes = at_site(workspace, finding, |site| {
        let fix = match comment(site) {
            Some((at, text)) => Some((
                if text.contains("ignore-file") { "in this file" } else { "here" },
                site.edit(Span::at(at), &text),
            )),
            None => settings::turn_off(workspace, rule, &site.document.path)
                .map(|edit| ("for this file, in the settings", edit)),
        };
        Vec::from_iter(fix.map(|(scope, edit)| {
            Fix::new(format!("Suppress {rule} {scope}"), Safety::Manual, vec![edit]).into()
        }))
    });
    fixes.into_iter().next()?.build(workspace)
}

/// Text to insert, and where.
type Comment = (usize, String);
/// What a file says to its readers, apart from its comments.
type Reading = fn(&str) -> Vec<String>;

/// The nearest comment that silences the finding and changes nothing else.
fn comment(site: &Site) -> Option<Comment> {
    let (text, document, at) = (site.text, site.document, site.finding.span.start());
    let (candidates, read): (Vec<Comment>, Reading) =
        match document.path.extension()?.to_ascii_lowercase().as_str() {
            _ if text.is_empty() || document.facts.limit.is_some() => return None,
            _ if document.kind == Kind::Fixtures => (vec![above(site, at)], |_| Vec::new()),
            "yaml" | "yml" => (vec![above(site, at), for_file(site, top(text))], read_yaml),
            "md" => (in_markdown(site), read_markdown),
            _ => return None,
        };

    let before = read(text);
    candidates.into_iter().find(|(place, comment)| {
        let comment = comment.replace('\n', line_ending(text));
        let after = [&text[..*place], &comment, &text[*place..]].concat();
        let moved = Span::at(if *place <= at.max(top(text)) { at.max(*place) + comment.len() } else { at });

        let suppressions = Facts::read(&document.path, document.kind, &after, Vec::new()).suppressions;
        suppressions.iter().any(|it| it.silences(site.finding.rule.id, moved)) && read(&after) == before
    })
}

fn in_markdown(site: &Site) -> Vec<Comment> {
    let (text, rule, at) = (site.text, site.finding.rule.id, site.finding.span.start());
    let (head, line) = (frontmatter::parse(text), line_at(text, at));
    let mut candidates = Vec::new();

    if head.span.contains(at) {
        // Inside a scalar, a comment would become part of its text. The one above its key covers all of it.
        let field = head.fields.iter().rfind(|field| field.key_span.start() <= at);
        let scalar = field.filter(|field| field.value.text().is_some());
        candidates.extend(scalar.map(|field| above(site, field.key_span.start())));
        candidates.push(above(site, at));
    }

    // With no description, a host takes the first line of the body for one.
    let is_description = || {
        head.text("description").is_none()
            && without_bom(&text[head.body_start..line.start()]).trim().is_empty()
    };

    if at < head.body_start {
        candidates.extend(head.absence.is_none().then(|| for_file(site, head.span.end())));
    } else if line.start() >= head.body_start && !is_description() {
        // At the end of the line it breaks neither a list nor a table, but a header would have a cell too many.
        let is_header = pattern!(r"^[ \t>]*[-:| ]*(?:-[: ]*\||\|[: ]*-)[-:| ]*(?:[\r\n]|$)")
            .is_match(&text[next_line(text, at)..]);
        let (written, comment) =
            (line.slice(text).trim_end(), format!("<!-- skillsight: ignore[{rule}] -->"));
        if !is_header && !written.ends_with('\\') {
            candidates.push((line.start() + written.len(), format!(" {comment}")));
        }
        if pattern!(r"\n[ \t]*\r?\n$").is_match(&text[..line.start()]) {
            candidates.push((line.start(), format!("{}{comment}\n", indent(line.slice(text)))));
        }
    }

    let gap = if text.ends_with(line_ending(text)) { "\n" } else { "\n\n" };
    candidates.push((text.len(), format!("{gap}<!-- skillsight: ignore-file[{rule}] -->\n")));
    candidates
}

fn above(site: &Site, offset: usize) -> Comment {
    let start = line_start(site.text, offset).max(top(site.text));
    (start, format!("{}# skillsight: ignore[{}]\n", indent(&site.text[start..]), site.finding.rule.id))
}

fn for_file(site: &Site, place: usize) -> Comment {
    (place, format!("# skillsight: ignore-file[{}]\n", site.finding.rule.id))
}

/// Past the byte order mark.
fn top(text: &str) -> usize {
    text.len() - without_bom(text).len()
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn read_yaml(text: &str) -> Vec<String> {
    Vec::from_iter(yaml::parse(text, Span::new(0, text.len())).map(|root| meaning(&root)))
}

fn read_markdown(text: &str) -> Vec<String> {
    let head = frontmatter::parse(text);
    let body = markdown::scan(text, head.body_start);

    let keys = head.fields.iter().map(|field| format!("{}: {}", field.key, meaning(&field.value)));
    let others_comments =
        body.comments.iter().copied().filter(|span| !span.slice(text).starts_with("<!-- skillsight:"));
    let parts = (body.code_blocks.iter().map(|block| block.span))
        .chain(body.code_spans.iter().copied())
        .chain(body.headings.iter().map(|heading| heading.title))
        .chain(body.links.iter().map(|link| link.destination_span))
        .chain(others_comments);

    let parts = parts.map(|span| span.slice(text).trim_end().to_owned());
    keys.chain(parts).chain([head.faults.len().to_string()]).collect()
}
