//! `skill-file-name`: a skill's file is not spelled `SKILL.md`.

use super::context::{Context, code};
use super::{Check, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::SkillFileName,
    severity: Severity::Error,
    summary: "A skill's file is not spelled `SKILL.md`.",
    explanation: "\
Hosts look for exactly `SKILL.md`. Another spelling works on a file system that ignores case, and then
vanishes on Linux. The file is still checked.",
    example: None,
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let file = cx.document.path.file_name();
    if file != "SKILL.md" {
        let message = format!(
            "{} is in {}, which hosts do not find where case matters. Rename the file to `SKILL.md`.",
            cx.label(),
            code(file)
        );
        cx.report(if skill.name().is_some() { skill.anchor } else { Span::at(0) }, message)
            .with_fix(FixHint::RenameFile);
    }
}
