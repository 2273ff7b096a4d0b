//! Keeps a repeated passage in one file, and refers to it from the skills.

use super::edit::Operation;
use super::{Fix, Safety, Site};
use analysis::index::{FileId, View};
use syntax::parse::{frontmatter, markdown};
use syntax::text::lines::line_ending;
use syntax::text::phrase::normalize;
use syntax::text::{Span, WorkspacePath, path};

pub(super) fn passage(site: &Site, span: Span, twins: &[(FileId, Span)]) -> Option<Fix> {
    if is_among_skills(site.view, twins) {
        return extract(site, span, twins);
    }

    let &(first, theirs) = twins.first()?;
    let conventions = site.view.document(first).filter(|document| !document.is_outside())?;
    let source = site.workspace.source(&conventions.path)?;
    let body = markdown::scan(&source.text, frontmatter::parse(&source.text).body_start);
    let heading = body.headings_over(theirs.start()).find(|heading| heading.level > 1);
    let section = heading.map(|heading| heading.title.slice(&source.text));
    let link = conventions.path.relative_to(site.document.folder());

    // A mirror that ships without the conventions would lose the passage.
    let reaches_it = |&copy: &FileId| {
        site.view.path(copy).parent().join(&link).is_some_and(|target| site.view.exists(&target))
    };

    let is_lossless =
        is_identical(site, span, first, theirs) && site.view.copies(site.finding.file).iter().all(reaches_it);
    Some(Fix::new(
        format!("Replace the passage with a reference to `{}`", conventions.path),
        if is_lossless { Safety::Unsafe } else { Safety::Manual },
        vec![site.edit(span, &reference(&conventions.path, section, site.document.folder()))],
    ))
}

/// A conventions file would come first.
pub(super) fn is_among_skills(view: &View, twins: &[(FileId, Span)]) -> bool {
    twins.first().is_some_and(|&(first, _)| view.skill(first).is_some())
}

/// Copies that differ are left as they are, and are then reported as copied from the new file.
fn extract(site: &Site, span: Span, twins: &[(FileId, Span)]) -> Option<Fix> {
    let (passage, body) =
        (span.slice(site.text), markdown::scan(site.text, site.skill()?.frontmatter.body_start));
    let heading = body
        .headings_over(span.start())
        .find(|heading| heading.level > 1)
        .map(|heading| heading.title.slice(site.text));

    let slug = normalize(heading.unwrap_or(passage))
        .replace(['+', '#'], "")
        .split(' ')
        .take(5)
        .collect::<Vec<_>>()
        .join("-");

    let slug = if ["", "skill", "resolver"].contains(&slug.as_str()) {
        "shared"
    } else {
        &slug[..slug.floor_char_boundary(60)]
    };

    let numbered = (1..100).map(|number| if number == 1 { slug.into() } else { format!("{slug}-{number}") });
    let file = numbered
        .map(|name| site.document.catalog().child(&format!("conventions/{name}.md")))
        .find(|file| !site.workspace.is_taken(file))?;
    let ending = line_ending(site.text);
    let title = heading.map(|heading| format!("# {heading}{ending}{ending}")).unwrap_or_default();

    let mut operations =
        vec![Operation::Create { file: file.clone(), text: format!("{title}{passage}{ending}") }];
    let identical = twins.iter().copied().filter(|&(twin, theirs)| is_identical(site, span, twin, theirs));

    for (skill, span) in identical.chain([(site.finding.file, span)]) {
        let holder = site.view.path(skill);
        operations.push(Operation::Edit {
            file: holder.into(),
            span,
            text: reference(&file, None, holder.parent()),
        });
    }

    Some(Fix::new(format!("Extract the passage to `{file}`"), Safety::Manual, operations))
}

fn is_identical(site: &Site, span: Span, other: FileId, theirs: Span) -> bool {
    let document = site.view.document(other).filter(|document| !document.is_outside());
    let source = document.and_then(|document| site.workspace.source(&document.path));
    source.is_some_and(|source| {
        theirs.slice(&source.text).split_whitespace().eq(span.slice(site.text).split_whitespace())
    })
}

fn reference(file: &WorkspacePath, section: Option<&str>, from: &WorkspacePath) -> String {
    let label = file.file_name().replace(['[', ']'], "");
    let section = section.map(|title| format!("\"{title}\" in ")).unwrap_or_default();
    format!(
        "> **Convention:** read and follow {section}[{label}]({}).",
        path::for_link(&file.relative_to(from))
    )
}
