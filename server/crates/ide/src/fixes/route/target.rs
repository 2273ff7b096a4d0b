//! The target of a new route.

use super::{Entry, Place};
use crate::spelling::spelled_like;
use analysis::facts::resolver::Target;
use analysis::facts::resolver::targets::is_name;
use analysis::index::document::Document;
use analysis::index::link::{Lookup, Outcome};
use syntax::text::{Span, WorkspacePath, path};

impl Place<'_> {
    /// The model route's first target inside `within`, rewritten for the new skill.
    pub(super) fn target_like(&self, within: Span, entry: &Entry) -> Option<String> {
        let (route, outcomes) = self.model?;
        let (target, outcome) =
            route.targets.iter().zip(outcomes).find(|(target, _)| within.contains(target.span.start()))?;
        let (before, after) = (
            Span::new(target.outer.start(), target.span.start()),
            Span::new(target.span.end(), target.outer.end()),
        );

        let (before, after) = (before.slice(self.text), after.slice(self.text));
        let name = &*entry.skill.folder_name;
        let spelled = self.spell(target, outcome, entry.skill);

        // A wiki link's label, if it has one, is the model's own.
        if before.contains("[[") {
            let file = if after.starts_with("/SKILL") { "/SKILL" } else { "" };
            return Some(format!("[[{spelled}{file}]]"));
        }

        if let Some((label, open)) = before.split_once("](") {
            let label = if label.contains(target.name()) {
                label.replace(target.name(), name)
            } else if label.contains("SKILL") {
                label.to_owned()
            } else {
                format!("{}[{name}", label.split('[').next().unwrap_or(""))
            };

            let closing = after
                .rsplit_once(')')
                .map_or("", |(_, closing)| if label.starts_with('*') { closing } else { "" });
            let destination =
                if open.contains('<') { format!("<{spelled}>") } else { path::for_link(&spelled) };
            return Some(format!("{label}]({destination}){closing}"));
        }

        if !target.form.is_path() && !is_name(name) || spelled.contains(' ') {
            return Some(self.plain_target(entry));
        }

        // The model's arguments, as in `/steep <minutes>`, are its own.
        let closing = &after[after.trim_end_matches(['`', '*', ']']).len()..];
        Some(format!("{before}{spelled}{closing}"))
    }

    pub(super) fn plain_target(&self, entry: &Entry) -> String {
        plain_target(entry, self.resolver.folder())
    }

    pub(super) fn spell(&self, target: &Target, outcome: &Outcome, skill: &Document) -> String {
        let model = outcome.skills().first().and_then(|&id| self.view.document(id));
        spelled_like(&Lookup::new(self.view, self.resolver.folder()), target, model, skill)
    }
}

/// For want of a model: the path from the root.
pub(super) fn plain_target(entry: &Entry, resolver_folder: &WorkspacePath) -> String {
    let file = &*entry.skill.path;
    if file.contains([' ', '`', '|']) {
        return format!("[SKILL.md]({})", path::for_link(&file.relative_to(resolver_folder)));
    }
    format!("`{file}`")
}
