//! What the text of a shell command says about what it may have done.

use std::time::{Duration, SystemTime};

use syntax::parse::script::shell::Calls;
use syntax::text::{path, pattern};

/// They write no file, whatever their arguments.
#[rustfmt::skip]
const READERS: [&str; 45] = [
    "[", "basename", "cat", "cd", "cmp", "cut", "date", "df", "diff", "dir", "dirname", "du", "echo", "egrep", "false",
    "file", "get-childitem", "get-content", "get-location", "grep", "head", "id", "jq", "ls", "nl", "printenv", "printf",
    "ps", "pwd", "readlink", "realpath", "rg", "select-object", "select-string", "sleep", "stat", "tail", "test",
    "test-path", "tr", "true", "uname", "wc", "which", "whoami",
];

#[rustfmt::skip]
const GIT_READERS: [&str; 17] = [
    "blame", "branch", "cat-file", "describe", "diff", "fetch", "grep", "log", "ls-files", "ls-tree", "merge-base",
    "reflog", "remote", "rev-list", "rev-parse", "show", "status",
];

/// They put committed text into the work tree, with or without a move of `HEAD`.
const GIT_RESTORERS: [&str; 9] =
    ["checkout", "cherry-pick", "merge", "pull", "rebase", "reset", "restore", "stash", "switch"];

/// How long a command may have run, where the agent does not say.
const LONGEST_RUN: Duration = Duration::from_secs(600);
/// Git counts in whole seconds, and the hook starts a little after the command ends.
const SLACK: Duration = Duration::from_secs(5);

pub struct Command {
    text: String,
    calls: Calls,
    duration: Option<Duration>,
}

impl Command {
    pub fn new(text: String, duration: Option<Duration>) -> Command {
        Command { calls: Calls::of(&text), text, duration }
    }

    /// When in doubt, it does not.
    pub fn only_reads(&self) -> bool {
        !self.calls.may_write && self.calls.all.iter().all(|words| only_reads(words))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.text.contains(word)
    }

    pub fn restores(&self) -> bool {
        self.of_git(&GIT_RESTORERS).next().is_some()
    }

    /// The words that may name a commit whose files it took without moving to it, as a merge with conflicts does.
    pub fn sources(&self) -> Vec<&str> {
        let of_paths = self.of_git(&["checkout"]).filter_map(|words| {
            let mut operands = words.iter().filter(|word| !word.starts_with('-'));
            operands.next().filter(|_| operands.next().is_some())
        });
        let merged = self.of_git(&["merge", "cherry-pick", "restore"]);

        let words = merged.flatten().chain(of_paths).map(|word| word.trim_start_matches("--source="));
        words.filter(|word| !word.starts_with('-') && !word.contains(char::is_whitespace)).collect()
    }

    /// How many commits it asks git for.
    pub fn commits(&self) -> usize {
        self.of_git(&["commit"]).count()
    }

    /// Whether it asks for a commit that fits. One that fails must not be credited with the commit before it.
    pub fn asks_for(&self, subject: &str, made: SystemTime) -> bool {
        let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>();
        let gives_message = |word: &String| pattern!(r"^(?:--message|-[anqsv]*m)").is_match(word);

        let is_recent = self.may_have_run_at(made);
        self.of_git(&["commit"]).any(|words| {
            let is_spelt_out =
                words.iter().any(gives_message) && !words.iter().any(|word| word.contains(['$', '`']));
            match is_spelt_out {
                true => {
                    letters(&words.concat()).contains(&letters(subject))
                        && (is_recent || self.duration.is_none())
                }
                false => is_recent,
            }
        })
    }

    /// This is all that shows a commit to be a script's.
    pub fn surely_ran_at(&self, time: SystemTime) -> bool {
        self.duration.zip(time.elapsed().ok()).is_some_and(|(duration, age)| age <= duration)
    }

    fn may_have_run_at(&self, time: SystemTime) -> bool {
        time.elapsed().unwrap_or_default() <= self.duration.unwrap_or(LONGEST_RUN).saturating_add(SLACK)
    }

    /// The arguments of each call of one of git's subcommands.
    fn of_git<'a>(&'a self, wanted: &'a [&str]) -> impl Iterator<Item = &'a [String]> {
        self.calls.all.iter().filter_map(move |words| {
            let git = words.iter().position(|word| path::file_name(word) == "git")?;
            let (name, arguments) = subcommand(&words[git + 1..])?;
            wanted.contains(&name).then_some(arguments)
        })
    }
}

fn only_reads(words: &[String]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return true };
    let has =
        |starts: &[&str]| arguments.iter().any(|word| starts.iter().any(|start| word.starts_with(start)));

    match program.to_ascii_lowercase().as_str() {
        "git" => {
            subcommand(arguments).is_some_and(|(name, _)| GIT_READERS.contains(&name)) && !has(&["--output"])
        }
        "find" => !has(&["-delete", "-exec", "-ok", "-fprint", "-fls"]),
        "sort" | "tree" => !arguments.iter().any(|word| word.starts_with('-') && word.contains('o')),
        "sed" => match arguments {
            [quiet, script, files @ ..] => {
                quiet == "-n"
                    && script.chars().all(|c| c.is_ascii_digit() || ",;$p".contains(c))
                    && !files.iter().any(|word| word.starts_with('-'))
            }
            _ => false,
        },
        name => READERS.contains(&name),
    }
}

/// What follows git's own options.
fn subcommand(words: &[String]) -> Option<(&str, &[String])> {
    let (first, rest) = words.split_first()?;
    match first.as_str() {
        "-C" | "-c" | "--git-dir" | "--work-tree" => subcommand(rest.get(1..)?),
        option if option.starts_with('-') => subcommand(rest),
        name => Some((name, rest)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(text: &str) -> Command {
        Command::new(text.into(), None)
    }

    #[test]
    fn only_a_command_that_surely_writes_nothing_is_passed_over() {
        for text in [
            "ls",
            "cd src && ls -la 2>/dev/null | head -5\r\npwd",
            "grep -rn 'a > b; rm c' . 2>&1 | sort",
            "git -C src --no-pager log -3; sed -n '1,20p' a.md",
            "bash -lc 'find . -name \"*.md\"'",
            "for f in *; do wc -l \"$f\"; done",
        ] {
            assert!(command(text).only_reads(), "{text}");
        }

        for text in [
            "ls > a.md",
            "ls &>> a.md",
            "ls >& a.md",
            "ls; mv a b",
            "echo \"$(rm a)\"",
            "cat <<'END' > a.md\nls\nEND",
            "cat <<END | sh\nrm a\nEND",
            "find . -delete",
            "sed -n 1p -i a.md",
            "sort -uo a.md a.md",
            "git mv a b",
            "./ls",
            "sh -c 'rm a'",
            "ls 'a",
        ] {
            assert!(!command(text).only_reads(), "{text}");
        }
    }

    #[test]
    fn a_commit_is_known_by_its_message_or_else_by_its_time() {
        let (now, long_ago) = (SystemTime::now(), SystemTime::UNIX_EPOCH);

        let spelt = command("git mv a b && git -c user.name=A commit -qam \"Move \\\"a\\\"\"");
        assert!(spelt.asks_for("Move \"a\"", now) && !spelt.asks_for("Start", now));

        for text in ["git commit --amend --no-edit", "git commit -m \"$(cat <<'END'\nIt's moved\nEND\n)\""] {
            assert!(command(text).asks_for("It's moved", now) && !command(text).asks_for("Start", long_ago));
        }
        assert_eq!(command("echo 'git commit'; git log --grep commit").commits(), 0);
    }
}
