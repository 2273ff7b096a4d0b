//! `version-mismatch`: a marketplace and a plugin's own manifest give different versions.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::manifests::{CLAUDE_FOLDER, Plugin};
use crate::settings::Severity;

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

fn check(cx: &mut Context) {
    for offer in cx.document.facts.plugins().iter().filter(|plugin| plugin.source.is_some()) {
        compare(cx, offer);
    }
}

fn compare(cx: &mut Context, offer: &Plugin) -> Option<()> {
    let (offered, span) =
        offer.version.as_ref().filter(|_| cx.document.folder().file_name() == CLAUDE_FOLDER)?;
    let manifest = cx.view.document_at(&offer.folder.child(CLAUDE_FOLDER).child("plugin.json"))?;

    // Several entries may share one folder, and its manifest describes only one of them.
    let own = cx.view.document(manifest)?.facts.plugins().first().filter(|own| own.name == offer.name)?;
    let (version, place) = own.version.as_ref().filter(|(version, _)| version != offered)?;

    let message = format!(
        "{} has version {} here, but Claude Code goes by the {} in its `plugin.json`. Make the two agree.",
        code(&offer.name),
        code(offered),
        code(version)
    );
    let is_plain = !version.contains(['"', '\\']);
    cx.report(*span, message)
        .because(&*offer.name)
        .with_fix(is_plain.then(|| FixHint::Suggest(version.clone())))
        .see(manifest, *place, "the plugin's own version");
    Some(())
}
