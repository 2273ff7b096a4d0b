//! `invalid-manifest`: a host refuses a manifest, or ignores a hook.

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::Kind;
use crate::facts::references::manifests::{CLAUDE_FOLDER, Flaw, GEMINI_FILE, Mend};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidManifest,
    severity: Severity::Warning,
    summary: "A host refuses a manifest, or ignores a hook.",
    explanation: "\
One value of the wrong type, or a path without `./`, keeps Claude Code from loading a whole plugin. A hook on an event that
does not exist never runs. This rule reads Claude Code's `plugin.json`, `marketplace.json`, `hooks/hooks.json` and the hooks in
`.claude/settings.json`, and Gemini CLI's `gemini-extension.json`.

Unknown keys, style, and what the public plugin directory asks for are not reported. See [Checking a plugin](../guides/checking.md#check-a-plugin).",
    example: Some(Example {
        bad: r#"
-- .claude-plugin/plugin.json --
{"name": "office", "author": "The front desk"}
"#,
        good: r#"
-- .claude-plugin/plugin.json --
{"name": "office", "author": {"name": "The front desk"}}
"#,
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let Some(manifest) = cx.document.facts.manifest().filter(|it| !it.flaws.is_empty()) else { return };
    if cx.document.kind == Kind::Hooks && !is_for_claude_code(cx) {
        return;
    }

    let mut flaws: Vec<&Flaw> = manifest.flaws.iter().collect();
    flaws.sort_by_key(|flaw| (&flaw.cause, flaw.span));

    for alike in flaws.chunk_by(|a, b| a.cause == b.cause) {
        let (id, first) = (cx.id, alike[0]);
        let mends: Vec<Mend> = alike.iter().filter_map(|flaw| flaw.mend.clone()).collect();

        cx.report(first.span, first.message.clone())
            .because(&*first.cause)
            .with_fix((!mends.is_empty()).then_some(FixHint::Mend(mends)))
            .also(alike[1..].iter().map(|flaw| (id, flaw.span)), "also here");
    }
}

/// Gemini CLI reads a `hooks/hooks.json` too, and has other events.
fn is_for_claude_code(cx: &Context) -> bool {
    let (view, folder) = (cx.view, cx.document.folder());
    let mut manifests = view.manifests_of(folder.parent());

    folder.file_name() == ".claude"
        || (manifests.any(|manifest| view.path(manifest).parent().file_name() == CLAUDE_FOLDER)
            && !view.exists(&folder.parent().child(GEMINI_FILE)))
}
