//! A skill from `new` to another tree, with the real pytest and Node.

use crate::support::{Scratch, tools};

const SKILL: &str = "skills/tide-table";

fn in_skill(file: &str) -> String {
    format!("{SKILL}/{file}")
}

/// `script` adds one to its argument; `test` goes into each test file.
fn live(language: &str, (script_file, script): (&str, &str), test: &str) {
    let home = Scratch::empty();
    home.write("skillsight.toml", "");
    home.write("skills/RESOLVER.md", "| Trigger | Skill |\n|---|---|\n");
    let succeeds = |scratch: &Scratch, arguments: &[&str]| {
        let run = scratch.run(arguments);
        assert_eq!(run.code, 0, "{arguments:?}: {}{}", run.stdout, run.stderr);
        run.stdout
    };
    succeeds(
        &home,
        &[
            "new",
            "tide-table",
            "--lang",
            language,
            "--description",
            "Predicts tides.",
            "--triggers",
            "high water",
        ],
    );
    let audit = home.run(&["audit", "tide-table"]);
    assert_eq!(audit.code, 1);
    for missing in [
        "✗ SKILL.md",
        "✗ Code",
        "✗ Unit tests",
        "✗ Integration tests",
        "✗ LLM evals",
        "✗ Smoke test",
        "needs skillify",
    ] {
        assert!(audit.stdout.contains(missing), "{missing}: {}", audit.stdout);
    }
    assert_eq!(home.run(&["test", "--kind", "unit"]).code, 1, "skeletons are no pass");

    for file in ["SKILL.md", "evals/tide-table.yaml"].map(in_skill) {
        let filled = home
            .read(&file)
            .replace("<!-- SKILLIFY_STUB:", "We")
            .replace(" -->", "")
            .replace("SKILLIFY_STUB:", "");
        home.write(&file, &filled);
    }
    home.write(&in_skill(script_file), script);
    let tests: Vec<_> =
        home.root.join(in_skill("tests")).read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    if language == "python" {
        tests.iter().for_each(|file| std::fs::write(file, "").unwrap());
        home.run(&["test"]);
        assert!(home.run(&["audit", "tide-table"]).stdout.contains("no test ran"));
    }
    tests.iter().for_each(|file| std::fs::write(file, test).unwrap());
    home.write(
        &in_skill("evals/tide-table.yaml"),
        "cases:\n  - prompt: High water?\n    output_contains: Noon\n",
    );
    succeeds(&home, &["eval", "tide-table", "--agent-command", "echo Noon"]);
    succeeds(&home, &["test", "--kind", "routing,unit,integration,e2e"]);
    let audit = succeeds(&home, &["audit", "tide-table"]);
    assert!(audit.contains("9/9: properly skilled") && audit.matches("passed: ").count() == 5, "{audit}");

    home.write(&in_skill(script_file), &script.replace("+ 1", "- 1"));
    assert!(home.run(&["audit", "tide-table"]).stdout.contains("not run: "));
    assert_eq!(home.run(&["test"]).code, 1);
    assert!(home.run(&["audit"]).stdout.contains("close — create: Unit tests"));
    home.write(&in_skill(script_file), script);

    let bundle = home.home.path().join("tides.tar.gz");
    succeeds(&home, &["pack", "tide-table", "--output", bundle.to_str().unwrap()]);
    let away = Scratch::empty();
    away.write("skillsight.toml", "");
    away.write("resolver.yaml", "- intent: tie a knot\n  skill: knots\n");
    away.write("skills/knots/SKILL.md", "---\nname: knots\ndescription: Ties knots.\n---\n");
    succeeds(&away, &["add", bundle.to_str().unwrap()]);
    assert!(away.read("resolver.yaml").contains("skill: tide-table"));
    assert!(succeeds(&away, &["check", "--strict", "--format", "json"]).contains("\"findings\": []"));
    succeeds(&away, &["test", "tide-table"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn of_a_python_skill() {
    tools::require("pytest");

    live(
        "python",
        ("scripts/tide_table.py", "def run(args):\n    return int(args[0]) + 1\n"),
        "import runpy\nfrom pathlib import Path\n\ndef test_run():\n    script = Path(__file__).parents[1] / 'scripts/tide_table.py'\n    assert runpy.run_path(str(script))['run'](['3']) == 4\n",
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Node")]
fn of_a_javascript_skill() {
    tools::require("node");

    live(
        "javascript",
        ("scripts/tide-table.mjs", "export const run = (args) => Number(args[0]) + 1;\n"),
        "import { test } from 'node:test';\nimport assert from 'node:assert';\nimport { run } from '../scripts/tide-table.mjs';\ntest('run', () => assert.equal(run(['3']), 4));\n",
    );
}
