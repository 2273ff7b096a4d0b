//! `script-not-callable`: a script cannot be called as the skill says.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::Particulars;
use crate::facts::scripts::{Need, Use};
use crate::index::FileId;
use crate::index::references::Location;
use crate::settings::Severity;
use std::collections::BTreeMap;
use syntax::parse::script::Language;
use syntax::text::lines::line_ending;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, path};

pub const RULE: Rule = Rule {
    id: RuleId::ScriptNotCallable,
    severity: Severity::Warning,
    summary: "A script cannot be called as the skill says.",
    explanation: "\
The skill runs it directly, as in `./scripts/x.sh`, and it lacks the execute bit; or it lacks a function that
the skill's code imports from it or lists under `exports`, which maps a script's path to the functions that it
must define. The skill's other pages are read for such calls too, and so are the commands of hooks.

JavaScript, TypeScript, Python and shell are read, never run. Where a name could come from elsewhere, as with
`export *`, `import *` or `source`, or the script does not parse, no function is said to be missing.

A flag or a subcommand is reported if the script's own parser would refuse it. That covers argparse, click, typer,
Node's `parseArgs`, commander, strict yargs, and a shell's `case` or `getopts`, where the whole parser is in the script.

A shell script with Windows line endings is reported too, unless its `SKILL.md` has them as well, as all files do in some
checkouts on Windows.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
exports:
  scripts/day.py: [meetings]
---
-- skills/agenda/scripts/day.py --
def events(day): ...
",
        good: "
-- skills/agenda/scripts/day.py --
def meetings(day): ...
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    match cx.document.skill() {
        Some(skill) => {
            check_uses(cx, cx.id, &skill.script_uses, &[]);
            check_arguments(cx, cx.id);
        }
        None => _ = check_line_endings(cx).or_else(|| check_page(cx)).or_else(|| check_hooks(cx)),
    }
}

fn check_hooks(cx: &mut Context) -> Option<()> {
    let (view, facts) = (cx.view, &cx.document.facts);
    let (calls, mut seen) = (&facts.manifest()?.run_directly, Vec::new());

    for script in facts.references.paths().filter(|it| calls.iter().any(|call| call.touches(it.span))) {
        let Location::At { file, .. } = view.referrer(cx.id).locate(script) else { continue };
        if seen.contains(&file) || !view.lacks_execute_bit(&file) {
            continue;
        }

        let message = not_executable("A hook", &script.text, "the hook fails with");
        cx.report(script.span, message).with_fix(FixHint::MakeExecutable(file.clone()));
        seen.push(file);
    }
    Some(())
}

fn check_page(cx: &mut Context) -> Option<()> {
    let uses = Some(&cx.writing()?.script_uses).filter(|uses| !uses.is_empty())?;
    let owner = cx.view.owner(cx.id);
    check_arguments(cx, owner.unwrap_or(cx.id));

    let (document, skill) = cx.view.skill(owner?)?;

    // The skill may prepare its scripts before it sends the agent here.
    cx.view.text(&document.path).filter(|text| !text.contains("chmod "))?;
    check_uses(cx, owner?, uses, &skill.script_uses);
    Some(())
}

fn check_line_endings(cx: &mut Context) -> Option<()> {
    let (view, &Particulars::CrlfScript(line)) = (cx.view, &cx.document.facts.particulars) else {
        return None;
    };
    let skill = view.owner(cx.id).filter(|_| !view.is_mirrored(cx.id))?;
    view.text(view.path(skill)).filter(|text| line_ending(text) == "\n")?;

    let message = format!(
        "{} has Windows line endings, so a shell fails on its first command. Save it with LF.",
        cx.source()
    );
    cx.report(line, message).about(skill).with_fix(FixHint::UseLineFeeds);
    Some(())
}

/// `told` are the uses that another file answers for.
fn check_uses(cx: &mut Context, skill: FileId, uses: &[Use], told: &[Use]) {
    let mut seen: Vec<&Use> = told.iter().take(500).collect();
    for found in uses.iter().take(500) {
        if seen.iter().any(|earlier| earlier.path == found.path && earlier.need == found.need) {
            continue;
        }

        seen.push(found);
        match &found.need {
            Need::ExecuteBit => check_bit(cx, skill, found),
            Need::Imported(name) | Need::Exported(name) => check_name(cx, skill, found, name),
            Need::Accepts(_) => None,
        };
    }
}

fn check_arguments(cx: &mut Context, skill: FileId) {
    let (view, id) = (cx.view, cx.id);
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    for call in view.scripts().calls(id) {
        calls.entry(call.script).or_default().push((call.span, call.words));
    }

    for (file, calls) in calls {
        if view.document_at(&file).and_then(|id| view.document(id)).is_some_and(|it| it.facts.lacks_parser) {
            continue;
        }

        let lines: Vec<Vec<&str>> =
            calls.iter().map(|(_, words)| words.iter().map(|it| &*it.0).collect()).collect();
        let Some(interface) = view.scripts().code(&file).and_then(|script| script.interface_for(&lines))
        else {
            continue;
        };

        let mut refused = BTreeMap::<_, (Span, Vec<Span>, Option<&str>)>::new();
        for (&(call, words), line) in calls.iter().zip(&lines) {
            for refusal in interface.refusals(line) {
                let (name, start) = (refusal.name, words[refusal.at].1.start());
                let (_, places, likely) =
                    refused.entry((name, refusal.after)).or_insert((call, Vec::new(), None));
                places.push(Span::new(start, start + name.len()));

                // Any short flag is one letter away from every other.
                *likely = near_miss(name, refusal.known).filter(|_| name.len() > 2);
            }
        }

        for ((name, after), (call, places, likely)) in refused {
            let message = format!(
                "{} takes no {} {}{}, so the agent's call fails. {}",
                code(file.below(view.path(skill).parent()).unwrap_or(&file)),
                if name.starts_with('-') { "flag" } else { "subcommand" },
                code(name),
                after.map_or(String::new(), |it| format!(" after {}", code(it))),
                likely.map_or("Correct the call, or the script.".into(), |it| format!(
                    "Did you mean {}?",
                    code(it)
                ))
            );
            cx.report(places[0], message)
                .because(file.file_name())
                .with_fix(likely.map(|it| FixHint::Suggest(it.into())))
                .also(places[1..].iter().map(|&place| (id, place)), "also here")
                .see(id, call, "the call");
        }
    }
}

fn check_bit(cx: &mut Context, skill: FileId, call: &Use) -> Option<()> {
    let file = [skill, cx.id].into_iter().find_map(|from| cx.view.scripts().own_file(from, &call.path));
    let file = file.filter(|file| cx.view.lacks_execute_bit(file))?;
    let text = cx.view.text(&file)?;
    let language = Language::from_shebang(&text).or(Language::from_file_name(&file))?;
    let message = not_executable(&cx.source(), &call.path, "the agent gets");

    cx.report(call.span, message).with_fix(FixHint::MakeCallable(file, interpreter(language, &text)));
    Some(())
}

fn not_executable(caller: &str, script: &str, outcome: &str) -> String {
    format!(
        "{caller} runs {} directly, but it is not executable, so {outcome} \"permission denied\". Run `chmod +x` on it, or name its interpreter.",
        code(script)
    )
}

fn interpreter(language: Language, text: &str) -> Box<str> {
    let shebang = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("");
    let mut words =
        shebang.split_whitespace().map(path::file_name).skip_while(|word| ["env", "-S"].contains(word));
    let is_plain = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    let usual = match language {
        Language::Python => "python3",
        Language::JavaScript | Language::TypeScript => "node",
        Language::Shell => "bash",
    };

    match words.next().filter(is_plain) {
        Some(runner @ ("uv" | "deno")) => format!("{runner} run").into(),
        program => program.unwrap_or(usual).into(),
    }
}

fn check_name(cx: &mut Context, skill: FileId, found: &Use, name: &str) -> Option<()> {
    let (view, is_listed) = (cx.view, matches!(found.need, Need::Exported(_)));
    let spellings = ["", ".js", ".mjs", ".ts"].map(|extension| format!("{}{extension}", found.path));
    let mut spellings = spellings.into_iter().chain([format!("scripts/{}", found.path)]);
    let Some(file) = spellings.find_map(|spelling| view.scripts().own_file(skill, &spelling)) else {
        let is_absent = cx
            .document
            .folder()
            .ancestors()
            .filter_map(|base| base.join(&found.path))
            .all(|file| !view.exists(&file));

        let message = format!(
            "`exports` lists {} of {}, which is not there. Add the script or correct the path.",
            code(name),
            code(&found.path)
        );
        return (is_listed && is_absent).then(|| _ = cx.report(found.span, message).because("no script"));
    };

    let script = view.scripts().code(&file).filter(|it| !it.may_provide(name))?;
    let likely = near_miss(name, script.exports().functions.iter().map(String::as_str));
    let message = format!(
        "{} does not provide {}, so the agent's call fails. {}",
        code(&file.relative_to(view.path(skill).parent())),
        code(name),
        likely.map_or("Define it, or correct the name.".into(), |likely| format!(
            "Did you mean {}?",
            code(likely)
        ))
    );

    let finding = cx
        .report(found.span, message)
        .because(file.file_name())
        .with_fix(likely.map(|likely| FixHint::Respell(likely.into())));
    finding.see(view.document_at(&file)?, Default::default(), "the script");
    Some(())
}
