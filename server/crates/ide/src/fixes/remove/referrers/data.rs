//! The fate of a reference in JSON or JSON Lines.

use super::{Fate, Referrer};
use crate::fixes::edit::whole_lines;
use crate::fixes::remove::json;
use crate::mentions::Mention;
use analysis::facts::Kind;
use analysis::facts::references::Form;
use syntax::parse::yaml::{self, Node};
use syntax::text::Span;
use syntax::text::lines::line_at;

/// What was granted or denied to one skill was never said of another.
const PERSONAL_KEYS: [&str; 5] = ["allow", "ask", "deny", "not", "excluded_from_install"];

impl Referrer<'_> {
    /// The whole file, or of JSON Lines each line with a mention.
    pub(super) fn json_documents(&self, extension: &str) -> Vec<Node> {
        let mut lines: Vec<Span> =
            self.ours.iter().map(|it| line_at(self.text, it.found.reference.span.start())).collect();
        lines.dedup();

        match extension {
            "json" => yaml::parse_json(self.text).into_iter().collect(),
            "jsonl" => lines.into_iter().filter_map(|line| yaml::parse(self.text, line).ok()).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn in_json(&self, documents: &[Node], mention: &Mention) -> Fate {
        let (span, form) = (mention.found.reference.span, mention.found.reference.form);
        let Some(root) = documents.iter().find(|root| root.span.contains(span.start())) else {
            return Fate::Left;
        };

        // A plugin may have the name of its skill.
        let document = self.view.document_at(self.file).and_then(|id| self.view.document(id));
        let is_manifest = document.is_some_and(|it| it.kind == Kind::Manifest);
        if is_manifest && form == Form::Value {
            return Fate::Left;
        }

        let Some(item) = json::item_at(self.text, root, "", span) else {
            let mut expected =
                ["expected_skill", "expectedSkill", "expected"].iter().filter_map(|key| root.get(key));
            let is_its_case =
                self.file.ends_with('l') && expected.any(|it| json::is_only(self.text, it, span));
            return self.handed_on(
                mention,
                false,
                is_its_case.then(|| Fate::Cut(whole_lines(self.text, span))),
            );
        };

        // A plugin ships only what is in its own folder, and a marketplace's entry for the old one is its alone.
        let leaves_plugin = is_manifest
            && matches!(self.respelled(mention), Fate::Respelled(_, path) if path.starts_with(".."));
        let is_a_case = ["expected_skill", "expectedSkill"].iter().any(|key| item.node.get(key).is_some());
        let scope =
            if item.key.starts_with("ambiguous") && self.file.ends_with('l') { root } else { item.list };

        let is_not_wanted = PERSONAL_KEYS.contains(&item.key)
            || item.key == "plugins"
            || leaves_plugin
            || (!is_a_case && self.has_heir_in(scope.span));
        self.handed_on(mention, is_not_wanted, Some(Fate::CutMember(item.node.span.start())))
    }
}
