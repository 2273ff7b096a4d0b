//! The programs that run tests: how each is called, and how it says what passed.

use std::sync::LazyLock;

use regex::Regex;

use analysis::suite::runner::Runner;
use syntax::text::WorkspacePath;
use syntax::text::path::{extension, file_name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// One that skeletons are written for.
    Usual(Runner),
    Go,
    Cargo,
    Rspec,
    Minitest,
    /// A plain shell script, which passes by its exit status.
    Bash,
}

impl Tool {
    /// `javascript` is asked only for a file in that language.
    pub fn for_file(path: &WorkspacePath, javascript: impl FnOnce() -> Runner) -> Option<Tool> {
        Some(match &*extension(path)?.to_ascii_lowercase() {
            "py" => Tool::Usual(Runner::Pytest),
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Tool::Usual(javascript()),
            "bats" => Tool::Usual(Runner::Bats),
            "sh" | "bash" => Tool::Bash,
            "go" => Tool::Go,
            "rs" => Tool::Cargo,
            "rb" if path.ends_with("_spec.rb") => Tool::Rspec,
            "rb" => Tool::Minitest,
            _ => return None,
        })
    }

    /// The program and its first arguments. None of them goes by way of an installer such as npx.
    pub fn command(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Tool::Usual(Runner::Pytest) => ("pytest", &["--verbosity=0", "--color=no"]),
            Tool::Usual(Runner::Node) => ("node", &["--test", "--test-reporter=tap"]),
            Tool::Usual(Runner::Vitest) => ("vitest", &["run", "--reporter=default"]),
            Tool::Usual(Runner::Jest) => ("jest", &["--ci", "--reporters=default", "--runTestsByPath"]),
            Tool::Usual(Runner::Bun) => ("bun", &["test", "--no-install"]),
            Tool::Usual(Runner::Bats) => ("bats", &["--tap"]),
            Tool::Go => ("go", &["test", "-v", "-count=1"]),
            Tool::Cargo => ("cargo", &["test", "--offline"]),
            Tool::Rspec => ("rspec", &[]),
            Tool::Minitest => ("ruby", &["-Ilib", "-Itest"]),
            Tool::Bash => ("bash", &[]),
        }
    }

    /// The files that mark the folder from which it is run.
    pub fn project_files(self) -> &'static [&'static str] {
        match self {
            Tool::Usual(Runner::Pytest) => &["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"],
            Tool::Usual(Runner::Bats) | Tool::Bash | Tool::Go => &[],
            Tool::Usual(_) => &["package.json"],
            Tool::Cargo => &["Cargo.toml"],
            Tool::Rspec | Tool::Minitest => &["Gemfile", ".rspec"],
        }
    }

    pub fn takes_one_file(self) -> bool {
        matches!(self, Tool::Bash | Tool::Minitest)
    }

    /// The arguments that select the tests of these files, given as path and text, and no others.
    pub fn selection(self, files: &[(String, String)]) -> Vec<String> {
        static GO_TEST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^func ((?:Test|Example|Fuzz)\w*)\("));
        match self {
            Tool::Go => {
                let found = files.iter().flat_map(|(_, text)| GO_TEST.captures_iter(text));
                let names: Vec<_> = found.map(|found| found[1].to_owned()).collect();
                vec![format!("-run=^({})$", names.join("|")), ".".into()]
            }
            Tool::Cargo => {
                let select = |path: &str| {
                    let stem = file_name(path).trim_end_matches(".rs");
                    match path.split('/').collect::<Vec<_>>()[..] {
                        ["tests", _] => format!("--test={stem}"),
                        ["tests", target, ..] => format!("--test={target}"),
                        _ if files.len() == 1 => format!("{stem}::"),
                        _ => "--lib".into(),
                    }
                };

                let mut arguments: Vec<_> = files.iter().map(|(path, _)| select(path)).collect();
                arguments.dedup();
                arguments
            }
            // The prefix keeps a name from being read as an option or a filter.
            _ => files.iter().map(|(path, _)| format!("./{path}")).collect(),
        }
    }

    /// How many tests passed, by the output of a run that succeeded. Skipped tests and to-dos did not.
    pub fn passed(self, output: &str, files: &[(String, String)]) -> usize {
        let numbers = |regex: &str| -> Vec<usize> {
            pattern(regex).captures_iter(output).filter_map(|found| found[1].parse().ok()).collect()
        };
        let last = |regex: &str| numbers(regex).pop().unwrap_or(0);
        let lines = |opening: &'static str| output.lines().filter(move |line| line.starts_with(opening));

        match self {
            Tool::Usual(Runner::Pytest) => last(r"\b(\d+) passed\b.* in \d"),
            Tool::Usual(Runner::Node) => {
                // Node counts a file without tests as one that passed, which is fair only if it asserts.
                let is_hollow = |(path, text): &&(String, String)| {
                    !text.contains("assert")
                        && lines("ok ").any(|line| line.trim_end().ends_with(file_name(path)))
                };
                last(r"^# pass (\d+)").saturating_sub(files.iter().filter(is_hollow).count())
            }
            Tool::Usual(Runner::Vitest | Runner::Jest) => last(r"^\s*Tests:? .*?\b(\d+) passed"),
            Tool::Usual(Runner::Bun) => last(r"^\s*(\d+) pass\b"),
            Tool::Usual(Runner::Bats) => lines("ok ").filter(|line| !line.contains(" # skip")).count(),
            Tool::Go => lines("--- PASS").count(),
            Tool::Cargo => numbers(r"^test result: ok\. (\d+) passed").iter().sum(),
            Tool::Rspec => {
                last(r"^(\d+) examples?, ").saturating_sub(last(r"^\d+ examples?, .*\b(\d+) pending"))
            }
            Tool::Minitest => {
                last(r"^(\d+) (?:runs|tests), ").saturating_sub(last(r"\b(\d+) (?:skips|omissions)"))
            }
            Tool::Bash => {
                let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#');
                files.iter().filter(|(_, text)| text.lines().any(is_code)).count()
            }
        }
    }
}

fn pattern(regex: &str) -> Regex {
    Regex::new(&format!("(?m){regex}")).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipped_tests_and_to_dos_are_not_counted() {
        for (tool, output, passed) in [
            (Tool::Usual(Runner::Vitest), " Test Files  1 passed (1)\n      Tests  2 todo (2)\n", 0),
            (
                Tool::Usual(Runner::Jest),
                "Test Suites: 1 passed\nTests:       1 todo, 12 passed, 13 total\n",
                12,
            ),
            (Tool::Usual(Runner::Bun), " 3 pass\n 1 todo\n 0 fail\n", 3),
            (Tool::Usual(Runner::Bats), "1..2\nok 1 a\nok 2 b # skip later\n", 1),
            (Tool::Go, "--- SKIP: TestA (0.00s)\n--- PASS: TestB (0.00s)\nPASS\n", 1),
            (Tool::Cargo, "test result: ok. 2 passed; 0 failed; 1 ignored\n", 2),
            (Tool::Rspec, "3 examples, 0 failures, 2 pending\n", 1),
            (Tool::Minitest, "2 runs, 0 assertions, 0 failures, 0 errors, 2 skips\n", 0),
        ] {
            assert_eq!(tool.passed(output, &[]), passed, "{tool:?}");
        }
    }
}
