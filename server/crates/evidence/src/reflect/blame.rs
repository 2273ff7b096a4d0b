//! Holds a failed call to the skills' real text: which line, if any, told the agent to do that.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cues;
use super::manual::Manual;
use super::{Gap, new_skill, proposals};
use crate::transcripts::{Call, Event, EventKind, Outcome};
use analysis::field_notes::Goal;
use analysis::index::{FileId, View};
use syntax::text::commands::{Invocation, given, invocations, word_in};
use syntax::text::{Span, WorkspacePath, path, pattern};

/// How many calls later a success still counts as the same attempt.
const LOOKAHEAD: usize = 12;

pub(super) struct Skills<'a> {
    pub view: &'a View<'a>,
    catalogs: Vec<&'a WorkspacePath>,
    manuals: RefCell<FxHashMap<FileId, Rc<Manual>>>,
}

type Verdict = Result<Gap, &'static str>;

impl<'a> Skills<'a> {
    pub fn new(view: &'a View<'a>, catalogs: Vec<&'a WorkspacePath>) -> Self {
        Skills { view, catalogs, manuals: RefCell::default() }
    }

    pub fn named(&self, name: &str) -> Option<FileId> {
        let skill = self.view.ranked_copies(self.view.named(name).next()?)[0];
        self.view.document(skill).filter(|document| !document.is_outside()).map(|_| skill)
    }

    pub fn named_by_path(&self, text: &str) -> Option<FileId> {
        text.split("skills/").skip(1).find_map(|rest| self.named(rest.split_once('/')?.0))
    }

    pub fn asked_for(&self, request: &str) -> Vec<FileId> {
        self.view.reports().asked_for(&self.catalogs, request)
    }

    pub fn has_scripts(&self, skill: FileId) -> bool {
        !self.manual(skill).scripts.is_empty()
    }

    pub fn runs_script(&self, skill: FileId, command: &str) -> bool {
        let is_run = |script: &String| word_in(command, path::file_name(script)).is_some();
        self.manual(skill).scripts.iter().any(is_run)
            || (command.contains("scripts/") && command.contains(self.view.label(skill)))
    }

    pub fn manual(&self, skill: FileId) -> Rc<Manual> {
        self.manuals
            .borrow_mut()
            .entry(skill)
            .or_insert_with(|| Rc::new(Manual::read(self.view, skill)))
            .clone()
    }

    /// The suspect and the verdict; `None` where the exit status is an answer, and no failure.
    pub fn blame(
        &self,
        suspects: &[FileId],
        call: &Call,
        status: Option<i32>,
        later: &[Event],
    ) -> Option<(Option<FileId>, Verdict)> {
        let stages = stages_of(call);
        if status == Some(1) && stages.last().is_some_and(is_a_question) {
            return None;
        }

        let later = later
            .iter()
            .filter_map(|event| if let EventKind::Call(call) = &event.kind { Some(call) } else { None });
        let successes: Vec<&Call> =
            later.take(LOOKAHEAD).filter(|call| call.outcome == Outcome::Succeeded).collect();
        let stages: Vec<&Invocation> = stages
            .iter()
            .filter(|stage| !matches!(stage.name(), "cd" | "echo" | "export" | "set" | "head" | "tail"))
            .collect();

        let documented = suspects.iter().flat_map(|&skill| stages.iter().map(move |stage| (skill, *stage)));
        let documented =
            documented.filter(|(skill, stage)| self.manual(*skill).uses_of(stage.name()).next().is_some());
        let verdicts =
            documented.map(|(skill, stage)| (Some(skill), self.judge(skill, stage, call, &successes)));
        let verdict = verdicts.min_by_key(|(_, verdict)| verdict.is_err());

        let undocumented = || {
            Some((None, Ok(new_skill::for_command(self, stages.first()?.name(), error_line(&call.output)))))
        };
        verdict.or_else(|| undocumented().filter(|_| call.command.is_some()))
    }

    fn judge(&self, skill: FileId, failed: &Invocation, call: &Call, successes: &[&Call]) -> Verdict {
        if successes.iter().any(|success| success.digest == call.digest)
            && !call.output.contains("ermission denied")
        {
            return Err("the same call succeeded later");
        }

        let (manual, name, words) = (self.manual(skill), failed.name(), failed.words());
        let retries: Vec<Invocation> = successes
            .iter()
            .filter(|success| success.command.is_some() == call.command.is_some())
            .flat_map(|success| stages_of(success))
            .collect();

        let is_named = |word: &str| word_in(&call.output, word).is_some();
        if is_named(name)
            && cues::failures::MISSING_FILE.is_match(&call.output)
            && let Some(verdict) = self.judge_path(skill, &manual, failed, &retries, call)
        {
            return verdict;
        }

        let is_help = |retry: &&Invocation| {
            retry.words().iter().any(|word| matches!(*word, "--help" | "-h" | "help" | "--version"))
        };
        let retry = retries
            .iter()
            .filter(|retry| !is_help(retry))
            .find(|retry| retry.name() == name)
            .map(Invocation::words);

        let error = error_line(&call.output);
        let is_documented =
            |word: &str| manual.uses_of(name).any(|(_, command)| given(command, name, word).is_some());
        let is_own_value =
            |word: &&str| !word.starts_with('-') && word_in(error, word).is_some() && !is_documented(word);
        if cues::failures::INVALID_VALUE.is_match(error) && words.iter().any(is_own_value) {
            return Err("the script refused its input, which the agent chose");
        }

        let is_needed = |flag: &&&str| {
            flag.starts_with("--")
                && !words.contains(flag)
                && word_in(error, flag).is_some()
                && !is_documented(flag)
        };

        let is_refused =
            |word: &&str| word.starts_with('-') && !retry.as_ref().is_some_and(|retry| retry.contains(word));
        if let Some(flag) = retry.iter().flatten().find(is_needed).filter(|_| !words.iter().any(is_refused))
            && let Some((page, command)) = manual.uses_of(name).find(|(_, command)| {
                words.iter().all(|word| !word.starts_with('-') || word_in(command, word).is_some())
            })
        {
            return Ok(proposals::needed(manual.target(page, command), name, flag));
        }

        let is_usage = cues::failures::MISUSE.is_match(&call.output);
        let is_dropped = |word: &&&str| retry.as_ref().is_none_or(|retry| !retry.contains(word));

        // A value is the agent's own choice, unless the error names it as a subcommand or a path.
        let is_suspect = |word: &&&str| {
            let is_flag = word.starts_with('-');
            let is_fixed = word.contains('/') || words.first() == Some(word);
            (is_flag && retry.is_some() && is_usage)
                || ((is_flag || is_fixed) && is_usage && word_in(error_line(&call.output), word).is_some())
        };

        let mut stale: Vec<&str> = words.iter().filter(is_dropped).filter(is_suspect).copied().collect();
        stale.sort_by_key(|word| word_in(error_line(&call.output), word).is_none());
        let Some(&word) = stale.first() else {
            return self.judge_whole(skill, &manual, failed, retry.is_some(), call);
        };

        let target = manual
            .uses_of(name)
            .find_map(|(page, command)| Some(manual.target(page, given(command, name, word)?)));
        let target = target.ok_or("the agent used a flag or word that the skill does not give")?;
        let replacement = retry.map(|retry| {
            let mut added = retry
                .iter()
                .filter(|new| !words.contains(new) && new.starts_with('-') == word.starts_with('-'));
            let in_place = words
                .iter()
                .position(|old| *old == word)
                .and_then(|at| retry.get(at))
                .filter(|new| added.clone().any(|added| added == *new));
            in_place.or(added.next()).copied().unwrap_or("")
        });
        Ok(proposals::stale(target, name, word, replacement))
    }

    /// The program or file itself was not there. `None` if the error may be about something else.
    fn judge_path(
        &self,
        skill: FileId,
        manual: &Manual,
        failed: &Invocation,
        retries: &[Invocation],
        call: &Call,
    ) -> Option<Verdict> {
        let (name, folder) = (failed.name(), self.view.path(skill).parent());
        if failed
            .words()
            .iter()
            .any(|word| word.len() > 2 && word_in(error_line(&call.output), word).is_some())
        {
            return None;
        }

        let (page, written) = manual.uses_of(name).find_map(|(page, command)| {
            let end = Span::of(word_in(command, name)?, command).end();
            let start =
                command[..end].trim_end_matches(|c: char| c.is_alphanumeric() || "-_./".contains(c)).len();
            Some((page, command[start..end].trim_start_matches('/')))
        })?;

        let is_there = |file: &str| {
            folder.ancestors().filter_map(|base| base.join(file)).any(|file| self.view.exists(&file))
        };
        if !written.contains(['/', '.']) {
            return Some(Err("the program was not installed where the agent ran"));
        }
        if is_there(written) {
            return Some(Err("the file is where the skill says, so the agent looked elsewhere"));
        }

        let is_like = |retry: &&Invocation| {
            retry.program != failed.program
                && (retry.name() == name
                    || (call.command.is_some()
                        && retry.program.contains('/')
                        && retry.arguments == failed.arguments))
        };

        let replacement = retries.iter().find(is_like).map(|retry| {
            let own = format!("{}/", self.view.label(skill));
            retry
                .program
                .rsplit_once(&own)
                .filter(|_| !written.contains(&own))
                .map_or(&*retry.program, |(_, inside)| inside)
        });

        if replacement.is_none()
            && call.command.is_none()
            && !pattern!(r"^(?:\./)?(?:references|scripts|assets)/").is_match(written)
        {
            return Some(Err("the file is not one that the skill brings"));
        }

        let create = folder.join(written).unwrap_or_default();
        Some(Ok(match replacement {
            Some(_) => proposals::stale(manual.target(page, written), name, written, replacement),
            None => proposals::broken(
                self.view,
                manual.target(page, written),
                &create,
                "is not there. Add it, or correct the path",
            ),
        }))
    }

    /// No one word is to blame, so it is the skill's fault only if its own script failed as documented.
    fn judge_whole(
        &self,
        skill: FileId,
        manual: &Manual,
        failed: &Invocation,
        has_retry: bool,
        call: &Call,
    ) -> Verdict {
        let script = manual
            .scripts
            .iter()
            .find(|script| path::file_name(script) == failed.name())
            .ok_or("the program is not the skill's own")?;
        if cues::failures::ENVIRONMENT.is_match(error_line(&call.output)) {
            return Err("the cause lies outside the skill");
        }

        let file = self.view.path(skill).parent().child(script);
        let is_denied = call.output.contains("ermission denied") && self.view.lacks_execute_bit(&file);
        let has_crashed = cues::failures::CRASH.is_match(&call.output);
        if !is_denied && (has_retry || !has_crashed) {
            return Err("the script refused its input, which the agent chose");
        }

        let gives_flags = |(_, command): &(usize, &str)| {
            failed.words().iter().all(|word| !word.starts_with('-') || word_in(command, word).is_some())
        };
        let (page, command) = manual
            .uses_of(failed.name())
            .find(gives_flags)
            .ok_or("the agent did not run it as the skill says")?;

        let advice = if is_denied {
            "is not executable. Run `chmod +x` on it, or name its interpreter"
        } else {
            "crashes when run as this line says. Mend the script or the line"
        };
        let gap = proposals::broken(self.view, manual.target(page, command), &file, advice);
        Ok(if is_denied { Gap { goal: Goal::Runnable { file }, ..gap } } else { gap })
    }
}

fn stages_of(call: &Call) -> Vec<Invocation> {
    match (&call.command, &call.path) {
        (Some(command), _) => invocations(command),
        (None, path) => {
            path.iter().map(|path| Invocation { program: path.clone(), arguments: Vec::new() }).collect()
        }
    }
}

fn is_a_question(stage: &Invocation) -> bool {
    let is_git_query =
        stage.name() == "git" && stage.words().iter().any(|word| matches!(*word, "diff" | "grep"));
    is_git_query
        || matches!(
            stage.name(),
            "grep"
                | "rg"
                | "egrep"
                | "fgrep"
                | "diff"
                | "cmp"
                | "test"
                | "["
                | "[["
                | "find"
                | "which"
                | "command"
                | "pgrep"
        )
}

/// The line of an output that says what went wrong.
pub(super) fn error_line(output: &str) -> &str {
    let said = || {
        output
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !cues::failures::BOILERPLATE_LINE.is_match(line))
    };
    said().rfind(|line| cues::failures::CAUSE_LINE.is_match(line)).or(said().next()).unwrap_or("")
}
