//! `version-mismatch`: a marketplace and a plugin's own manifest give different versions.

use super::context::{Context, FEW, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::manifests::{CLAUDE_FOLDER, Plugin};
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::VersionMismatch,
    severity: Severity::Warning,
    summary: "A marketplace and a plugin's own manifest give different versions.",
    explanation: "\
Claude Code goes by the version in `plugin.json`, and updates a plugin only when that changes. If you raise the version in
`marketplace.json` alone, your users keep what they have. Make the two agree, or give the version only in `plugin.json`.",
    example: Some(Example {
        bad: r#"
-- .claude-plugin/marketplace.json --
{"name": "office", "owner": {"name": "Ada"}, "plugins": [{"name": "desk", "source": "./", "version": "2.0.0"}]}
-- .claude-plugin/plugin.json --
{"name": "desk", "version": "1.4.0"}
"#,
        good: r#"
-- .claude-plugin/plugin.json --
{"name": "desk", "version": "2.0.0"}
"#,
    }),
    check: Check::File(check),
};

/// A marketplace's entry, beside the plugin's own manifest.
struct Mismatch<'a> {
    name: &'a str,
    offered: &'a (Box<str>, Span),
    manifest: FileId,
    own: &'a (Box<str>, Span),
}

fn check(cx: &mut Context) {
    let (view, id, document) = (cx.view, cx.id, cx.document);
    if !document.path.ends_with(".claude-plugin/marketplace.json") {
        return;
    }

    let all: Vec<Mismatch> =
        document.facts.plugins().iter().filter_map(|offer| compare(view, offer)).collect();
    for group in all.chunks(if all.len() > FEW { all.len() } else { 1 }) {
        let Mismatch { name, offered: (offered, span), manifest, own: (version, place) } = group[0];
        let advice = match group.len() - 1 {
            0 => "Make the two agree.".into(),
            more => format!("Make the two agree, here and in {more} more entries."),
        };
        let message = format!(
            "{} has version {} here, but Claude Code goes by the {} in its `plugin.json`. {advice}",
            code(name),
            code(offered),
            code(version)
        );

        let is_plain = !version.contains(['"', '\\']);
        cx.report(*span, message)
            .because(name)
            .with_fix(is_plain.then(|| FixHint::Suggest(version.clone())))
            .see(manifest, *place, "the plugin's own version")
            .also(group[1..].iter().map(|other| (id, other.offered.1)), "this one too");
    }
}

fn compare<'a>(view: &View<'a>, offer: &'a Plugin) -> Option<Mismatch<'a>> {
    let offered = offer.version.as_ref()?;
    let manifest = view.document_at(&offer.folder.child(CLAUDE_FOLDER).child("plugin.json"))?;

    // Several entries may share one folder, and its manifest describes only one of them.
    let own = view.document(manifest)?.facts.plugins().first().filter(|own| own.name == offer.name)?;
    let own = own.version.as_ref().filter(|(version, _)| *version != offered.0)?;
    Some(Mismatch { name: &offer.name, offered, manifest, own })
}
