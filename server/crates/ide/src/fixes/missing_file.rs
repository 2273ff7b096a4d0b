//! Corrects a path that nearly names a file.

use super::edit::Operation;
use super::{Fix, Safety, Site};
use analysis::facts::references::{Form, Reference};
use analysis::index::View;
use analysis::rules::Finding;
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, path, pattern};

pub(super) fn fixes(site: &Site, written: &str) -> Vec<Fix> {
    let (referrer, plain) = (site.view.referrer(site.finding.file), written.trim_start_matches("./"));
    let all = referrer.followed_mentions_of(plain);
    let mentions: Vec<&Reference> =
        all.iter().filter(|it| it.is_missing()).map(|it| &*it.reference).collect();
    let Some(&first) = mentions.iter().find(|mention| mention.span == site.finding.span) else {
        return Vec::new();
    };

    let (candidates, is_near) = referrer.files_meant(first);
    let is_clear = matches!(&candidates[..], [file] if is_near && !may_mean_another(site, first, file))
        && !mentions.iter().any(|mention| is_in_a_drawn_tree(site.text, mention.span));
    let safety = if is_clear { Safety::Unsafe } else { Safety::Manual };

    let correct = |file: &WorkspacePathBuf| {
        let mut edits = Vec::new();
        for mention in &mentions {
            let spelled = referrer.respelled(mention, file);
            if mention.form != Form::Link {
                edits.push(site.edit(mention.span, &spelled));
                continue;
            }

            let label = stale_label(site.text, mention, file);
            let label = label.filter(|label| !mentions.iter().any(|other| other.span.touches(*label)));
            edits.extend(label.map(|label| site.edit(label, &spelled)));
            edits.push(site.edit(mention.span, &path::for_link(&spelled)));
        }
        Fix::new(format!("Change to `{}`", referrer.respelled(first, file)), safety, edits)
    };

    match candidates.as_slice() {
        [] => Vec::from_iter(create(site, first)),
        _ => candidates.iter().take(4).map(correct).collect(),
    }
}

/// Without one, no fix is automatic. This is far quicker to tell than [`fixes`] is to work out.
pub(super) fn has_one_near_file(view: &View, finding: &Finding) -> bool {
    let paths =
        view.document(finding.file).into_iter().flat_map(|document| document.facts.references.paths());
    paths.filter(|path| path.span == finding.span).any(|path| {
        let (files, is_near) = view.referrer(finding.file).files_meant(path);
        is_near && files.len() == 1
    })
}

pub(super) fn follow_move(site: &Site, paths: &[(Span, String)]) -> Fix {
    // In a command or a link, such a path would need quotes or escapes.
    let is_plain = paths.iter().all(|(_, new)| pattern!(r"^[\w./@+-]+$").is_match(new));
    let edits = paths.iter().map(|(span, new)| site.edit(*span, new)).collect();
    Fix::new("Write the new path", if is_plain { Safety::Unsafe } else { Safety::Manual }, edits)
}

/// Whether `file` has only its name in common with what the author had in mind.
fn may_mean_another(site: &Site, reference: &Reference, file: &WorkspacePath) -> bool {
    let (view, referrer) = (site.view, site.view.referrer(site.finding.file));
    let is_installed_apart = reference.form == Form::Installed
        && reference.skill_name().is_some_and(|name| {
            referrer.skill_called(name).or_else(|| referrer.skill_misspelt_as(name)).is_none()
        });

    // A file that a run writes often has a sample of the same name.
    let sample = pattern!(r"(?i)(?:^|/)(example|sample|template|fixture|test)s?/");
    let inside = view.skill_around(file).and_then(|skill| file.below(view.path(skill).parent()));
    let is_a_sample = inside.and_then(|inside| sample.captures(inside)).is_some_and(|folder| {
        reference.form != Form::Link && !reference.text.to_lowercase().contains(&folder[1].to_lowercase())
    });

    is_installed_apart || is_a_sample
}

/// There a path counts from the folder that it is indented under.
fn is_in_a_drawn_tree(text: &str, span: Span) -> bool {
    let line = line_at(text, span.start());
    pattern!(r"^[\s│├└─|`+\\-]*(?:\s|─|--)$").is_match(&text[line.start()..span.start()])
        && pattern!(r"^(?:\s*$|\s+(?:#|//|←|<-)|\s{2})").is_match(&text[span.end()..line.end()])
}

/// The text of a link, if it spells out the end of the wrong path and so would go on misleading.
fn stale_label(text: &str, link: &Reference, file: &WorkspacePath) -> Option<Span> {
    let before = &text[line_at(text, link.span.start()).start()..link.span.start()];
    let label = pattern!(r"\[`?([^\s\[\]`]+\.\w+)`?\]\($").captures(before)?.get(1)?.as_str();

    let end = label.trim_start_matches(['.', '/']);
    let is_stale =
        link.text.ends_with(end) && (*link.text == *label && label.contains('/') || !file.ends_with(end));
    is_stale.then(|| Span::of(label, text))
}

/// A page of the skill's own, as a stub.
fn create(site: &Site, reference: &Reference) -> Option<Fix> {
    let skill = site.view.owner(site.finding.file).filter(|_| reference.form.is_bundled())?;
    let file = site.view.referrer(site.finding.file).bases_of(reference).first()?.join(&reference.text)?;

    let is_own_page = file.is_within(site.view.path(skill).parent())
        && file.extension() == Some("md")
        && !file.ends_with("SKILL.md");
    let text = format!(
        "<!-- SKILLIFY_STUB: write what {} needs from this file -->\n",
        site.view.label(skill).replace("--", "-")
    );
    let title = format!("Create `{}`", reference.plain());
    (is_own_page && !site.workspace.is_taken(&file))
        .then(|| Fix::new(title, Safety::Manual, vec![Operation::Create { file, text }]))
}
