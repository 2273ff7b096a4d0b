//! Corrects a path that nearly names a file.

use super::edit::Operation;
use super::{Fix, Safety, Site};
use crate::overview::bundled_files;
use syntax::text::spelling::near_miss;
use syntax::text::{WorkspacePathBuf, path};

pub(super) fn fixes(site: &Site, written: &str) -> Vec<Fix> {
    let Some(skill) = site.skill() else { return Vec::new() };
    let folder = site.document.folder();
    let plain = written.trim_start_matches("./");
    let (candidates, is_own) = candidates(site, plain);
    let safety = if is_own && candidates.len() == 1 { Safety::Unsafe } else { Safety::Manual };
    let correct = |file: &WorkspacePathBuf| {
        let spelled = file.relative_to(folder);
        let mentions =
            skill.references.iter().filter(|mention| mention.path.trim_start_matches("./") == plain);
        let edits = mentions.map(|mention| {
            let lead = if mention.span.slice(site.text).starts_with("./") && !spelled.starts_with('.') {
                "./"
            } else {
                ""
            };
            site.edit(mention.span, &format!("{lead}{}", path::for_link(&spelled)))
        });
        Fix::new(format!("Change to `{spelled}`"), safety, edits.collect())
    };

    let mut fixes: Vec<Fix> = candidates.iter().take(4).map(correct).collect();
    let own = folder.join(plain).filter(|file| file.is_within(folder) && file.extension() == Some("md"));
    if let Some(file) =
        own.filter(|file| fixes.is_empty() && !site.workspace.is_taken(file) && !file.ends_with("SKILL.md"))
    {
        let text = format!(
            "<!-- SKILLIFY_STUB: write what {} needs from this file -->\n",
            site.document.folder_name.replace("--", "-")
        );
        fixes.push(Fix::new(
            format!("Create `{plain}`"),
            Safety::Manual,
            vec![Operation::Create { file, text }],
        ));
    }

    fixes
}

/// The files that may be meant, and whether they are near enough to be guessed at.
fn candidates(site: &Site, written: &str) -> (Vec<WorkspacePathBuf>, bool) {
    let (view, folder) = (site.view, site.document.folder());

    // A path into another skill, which may have moved.
    let parts: Vec<&str> = written.split('/').collect();
    for at in (0..parts.len() - 1).rev().filter(|_| written.starts_with("..")) {
        let inside = |id| view.path(id).parent().child(&parts[at + 1..].join("/"));
        let found: Vec<WorkspacePathBuf> = view
            .named_in(site.document.catalog(), parts[at])
            .map(inside)
            .filter(|file| view.exists(file))
            .collect();
        if !found.is_empty() {
            return (found, true);
        }
    }

    let own: Vec<&str> =
        bundled_files(site.workspace, site.finding.file).filter_map(|file| file.below(folder)).collect();
    let namesakes = own
        .iter()
        .copied()
        .filter(|file| path::file_name(file).eq_ignore_ascii_case(path::file_name(written)));

    // `step2.md` is no slip for `step1.md`.
    let digits = |file: &str| file.chars().filter(char::is_ascii_digit).collect::<String>();
    let slip = || near_miss(written, own.iter().copied().filter(|file| digits(file) == digits(written)));
    let mut found: Vec<&str> = namesakes.collect();
    found.extend(found.is_empty().then(slip).flatten());
    if found.is_empty() {
        let sibling = view.bundler_of(site.document.catalog(), written);
        return (Vec::from_iter(sibling.map(|id| view.path(id).parent().child(written))), false);
    }

    (found.into_iter().map(|file| folder.child(file)).collect(), true)
}
