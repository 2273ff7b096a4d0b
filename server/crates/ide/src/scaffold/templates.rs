//! The text of unwritten tests.
//!
//! They are to-dos where the runner reports those plainly, and otherwise fail: bats prints `ok` for a
//! skipped test, and jest `PASS` for a file of to-dos. None loads its script, because loading runs it
//! and many scripts do their work at once.

use analysis::facts::scripts::STUB_MARKER as MARKER;
use analysis::suite::runner::Runner;

/// A test of the skill as a whole.
pub(super) struct Skeleton<'a> {
    /// The part of the file name that tells the kind.
    pub(super) label: &'static str,
    title: &'static str,
    advice: &'a str,
}

pub(super) const INTEGRATION: Skeleton = Skeleton {
    label: "integration",
    title: "works with real data",
    advice: "run the scripts against the real files or services that they use, and check the result.",
};

pub(super) const END_TO_END: Skeleton = Skeleton {
    label: "e2e",
    title: "handles a request end to end",
    advice: "send a request as a user would, and check the answer and whatever the skill wrote.",
};

/// One test for each function of `script` (a path from the skill's folder), or one for all of it.
pub(super) fn unit(runner: Runner, script: &str, functions: &[String]) -> String {
    let preamble = match runner {
        Runner::Pytest => format!(
            "# Load it with runpy.run_path(str(SCRIPT)), or start it with subprocess.run.\n\
             SCRIPT = Path(__file__).resolve().parents[1] / {}",
            string_literal(script)
        ),
        Runner::Bats => format!(
            "# Load it with `source \"$SCRIPT\"`, or start it with `run bash \"$SCRIPT\"`.\n\
             SCRIPT=\"$BATS_TEST_DIRNAME\"/{}",
            shell_literal(&format!("../{script}"))
        ),
        _ => format!(
            "// Load the script inside a test: {}({})",
            if runner == Runner::Jest { "require" } else { "await import" },
            string_literal(&format!("../{script}"))
        ),
    };
    if functions.is_empty() {
        let advice = "run the script with a known input, and check its output and exit status.";
        return file(runner, &preamble, &["script runs"], advice);
    }

    let titles: Vec<_> = functions.iter().map(String::as_str).collect();
    file(runner, &preamble, &titles, "call it with a known input, and check the result.")
}

pub(super) fn whole_skill(runner: Runner, skill: &str, skeleton: &Skeleton) -> String {
    let (preamble, title) = match runner {
        Runner::Pytest => ("SKILL = Path(__file__).resolve().parents[1]", skeleton.title.to_owned()),
        Runner::Bats => ("SKILL=\"$BATS_TEST_DIRNAME/..\"", format!("{skill} {}", skeleton.title)),
        _ => ("", format!("{skill} {}", skeleton.title)),
    };
    file(runner, preamble, &[&title], skeleton.advice)
}

/// `incident` must be on one line.
pub(super) fn regression(runner: Runner, skill: &str, incident: &str) -> String {
    let advice = &format!("replay this failure, and check that it is gone: {incident}");
    whole_skill(
        runner,
        skill,
        &Skeleton { label: "regression", title: "does not repeat the incident", advice },
    )
}

fn file(runner: Runner, preamble: &str, titles: &[&str], advice: &str) -> String {
    let header = match runner {
        Runner::Pytest => "from pathlib import Path\n\nimport pytest",
        Runner::Vitest => "import { test } from \"vitest\";",
        Runner::Bun => "import { test } from \"bun:test\";",
        Runner::Node => "import { test } from \"node:test\";",
        // Its globals work with or without a transform for imports.
        Runner::Jest => "",
        Runner::Bats => "#!/usr/bin/env bats",
    };

    let tests = titles.iter().map(|title| match runner {
        Runner::Pytest => format!(
            "\ndef test_{}():\n    # {MARKER} {advice}\n    pytest.fail(\"not written yet\")",
            title.replace(' ', "_")
        ),
        Runner::Bats => format!(
            "@test \"{}\" {{\n  # {MARKER} {advice}\n  echo \"not written yet\" >&2\n  false\n}}",
            bats_title(title)
        ),
        Runner::Jest => format!(
            "test({}, () => {{\n  // {MARKER} {advice}\n  throw new Error(\"not written yet\");\n}});",
            string_literal(title)
        ),
        _ => format!("// {MARKER} {advice}\ntest.todo({});", string_literal(title)),
    });

    let opening = [header, preamble].into_iter().filter(|part| !part.is_empty()).map(str::to_owned);
    opening.chain(tests).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Good for JSON, Python and JavaScript, and on one line for all three.
pub(super) fn string_literal(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

fn shell_literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// bats evaluates a title, a different number of times in different versions, so no escape is safe.
fn bats_title(title: &str) -> String {
    title.replace(|c: char| !c.is_alphanumeric() && !"_-:.".contains(c), " ")
}
