//! Scripts that cannot be called or reached.

use crate::testing::{Tree, check, described};
use crate::workspace::Mode;

#[test]
fn only_a_direct_call_needs_the_execute_bit() {
    let skill = |body: &str| format!("-- skills/a/scripts/go.sh --\n#!/bin/sh\n-- skills/a/ --\n---\n{body}");
    for call in [
        "```sh\ncd x && ./scripts/go.sh\n```",
        "Run `scripts/go.sh --all`.",
        "```\n\"${CLAUDE_SKILL_DIR}/scripts/go.sh\"\n```",
    ] {
        check(&skill(call), &["warning script-not-callable skills/a/SKILL.md: scripts/go.sh"]);
    }

    for mention in [
        "See `scripts/go.sh`.",
        "Edit `./scripts/go.sh` to change it.",
        "```\nscripts/go.sh   # starts it\n```",
        "```sh\nsh \\\n  ./scripts/go.sh\n```",
        "```sh\nchmod +x scripts/*\n./scripts/go.sh\n```",
    ] {
        check(&skill(mention), &[]);
    }
}

#[test]
fn setting_the_bit_clears_the_finding() {
    let tree = Tree::new("-- skills/a/scripts/go.sh --\n-- skills/a/ --\n---\nRun `./scripts/go.sh`");
    let (mut workspace, script) = (tree.open(Mode::Live), tree.root.join("skills/a/scripts/go.sh"));
    assert_eq!(workspace.findings().len(), 1);
    tree.files.make_executable(&script);
    workspace.refresh(&script);
    workspace.update();
    assert!(workspace.findings().is_empty());
}

#[test]
fn a_name_is_missed_only_where_the_script_cannot_have_it() {
    let lacks = |file: &str, code: &str| {
        let tree = Tree::new(&format!(
            "-- skills/a/ --\nexports:\n  scripts/{file}: [go]\n-- skills/a/scripts/{file} --\n{code}"
        ));
        tree.findings() == ["warning script-not-callable skills/a/SKILL.md: go"]
    };

    for (file, has, has_not) in [
        (
            "x.py",
            &["def go(): 0", "go = make()", "from y import (\n  go,\n)", "from y import *"][..],
            &["# def go(): 0\ngo()", "class A:\n  def go(self): 0"][..],
        ),
        (
            "x.ts",
            &[
                "export const go = wrap(f)",
                "export * from 'y'",
                "export { a as go }",
                "module.exports = { ...y }",
            ],
            &["function go() {}", "export { go as a }", "export function a(go) {}"],
        ),
        ("x.sh", &["go() { :; }", ". ./lib.sh"], &["echo 'go() {'"]),
    ] {
        has.iter().for_each(|code| assert!(!lacks(file, code), "{code}"));
        has_not.iter().for_each(|code| assert!(lacks(file, code), "{code}"));
    }
}

#[test]
fn imported_names_may_be_indented_with_tabs() {
    let scripts =
        "-- skills/a/scripts/x.mjs --\nexport const here = 1\n-- skills/a/scripts/y.py --\ndef go(): 0\n";
    let code = "```js\nimport {\n\there,\n} from './scripts/x.mjs';\n```\n```python\nfrom y import (\n\tgo,\n\tlost,\n)\n```";

    check(
        &format!("{scripts}-- skills/a/ --\n---\n{code}"),
        &["warning script-not-callable skills/a/SKILL.md: lost"],
    );
}

#[test]
fn imports_in_a_skills_code_are_checked() {
    check(
        "-- skills/a/scripts/x.mjs --\nexport const here = 1\n-- skills/a/scripts/y.py --\n-- skills/a/ --\n---\n```js\nimport { here, gone as g } from './scripts/x.mjs';\n```\n```python\nfrom os import nothing\nfrom y import lost\n```",
        &[
            "warning script-not-callable skills/a/SKILL.md: gone",
            "warning script-not-callable skills/a/SKILL.md: lost",
        ],
    );
}

#[test]
fn scripts_are_reached_through_documents_and_scripts_but_not_tests() {
    let tree = Tree::new(
        "-- skills/a/ --\n---\nRead [more](more.md), then run each `scripts/check_*.py`. Be quick.
-- skills/a/more.md --\nUse main.py.
-- skills/a/scripts/main.py --\nimport helper
-- skills/a/scripts/helper.py --
-- skills/a/scripts/check_one.py --
-- skills/a/scripts/test_quick.py --\nimport quick
-- skills/a/scripts/quick.py --
-- skills/a/scripts/nightly.sh --
-- .github/workflows/night.yml --\non:\n  schedule: []\njobs: {a: {steps: [run: skills/a/scripts/nightly.sh]}}",
    );

    let workspace = tree.open(Mode::Once);
    let messages: Vec<&str> =
        workspace.findings().iter().map(|finding| finding.message.split(',').next().unwrap()).collect();

    assert_eq!(
        messages,
        ["`scripts/nightly.sh` is reachable by schedule only", "Nothing in `a` leads to `scripts/quick.py`"]
    );
}

#[test]
fn a_marker_counts_only_where_it_opens_a_comment() {
    check(
        "-- skills/a/ --\n---\n`scripts/x.py` holds no `SKILLIFY_STUB:`.\n```\n# SKILLIFY_STUB: shown\n```\n-- skills/a/scripts/x.py --\nMARK = ' # SKILLIFY_STUB: x'\npass  # SKILLIFY_STUB: write it\n-- scripts/y.py --\n# SKILLIFY_STUB: no skill's",
        &["warning stub-left skills/a/scripts/x.py: SKILLIFY_STUB"],
    );
}

#[test]
fn a_call_is_held_to_a_parser_that_is_understood_whole() {
    let argparse = "import argparse\ndef common(p):\n    p.add_argument('--port')\np = argparse.ArgumentParser()\n\
                    go = p.add_subparsers().add_parser('go')\ncommon(go)\np.parse_args()";
    let click = "import click\n@click.command()\n@click.option('--wet/--dry')\ndef main(wet): ...";
    let typer = "import typer\ndef main(dry_run: bool = False): ...\ntyper.run(main)";
    let node =
        "import { parseArgs } from 'node:util';\nparseArgs({ options: { port: { type: 'string' } } });";
    let commander = "import { program } from 'commander';\nprogram.option('-v');\n\
                     program.command('go').option('--port <n>');\nprogram.parse();";
    let yargs =
        "import yargs from 'yargs';\nyargs(process.argv.slice(2)).option('dry-run', {}).strict().parse();";
    let joined = "import click\n@click.group()\ndef cli(): ...\n@click.command()\n@click.option('--port')\n\
                  def serve(port): ...\ncli.add_command(serve, 'go')";
    let nested = "import typer\napp = typer.Typer()\ndb = typer.Typer()\napp.add_typer(db, name='db')\n\
                  @db.command()\ndef go(port: int = 1): ...";
    let typed = "import { parseArgs } from 'node:util';\nconst options = { port: { type: 'string' as const } } as const;\n\
                 const { values }: Parsed = parseArgs({ options });";
    let builder = "import yargs from 'yargs';\nyargs(a).option('v', {})\n\
                   .command('go <to>', 'Goes', (y: Argv) => y.option('port', {}), run)\n\
                   .command({ command: 'db', builder: y => { y.command('up', 'Up', y => y.option('all', {})) } })\n\
                   .strict().parse();";
    let case = "while [ $# -gt 0 ]; do\ncase $1 in\n-p|--port) p=$2; shift 2 ;;\n*) exit 2 ;;\nesac\ndone";
    let getopts = "while getopts 'p:v' o; do\ncase $o in\np) p=$OPTARG ;;\n*) exit 2 ;;\nesac\ndone";

    for (file, code, words, refused) in [
        ("x.py", argparse, "go --po=1 \\\n  [--prot N] | sort --key", "--prot"),
        ("x.py", argparse, "stop --now", "stop"),
        ("x.py", argparse, "<command> --now", ""),
        ("x.py", argparse, "go --port -x -- --now", ""),
        ("x.py", &argparse.replace("parse_args", "parse_known_args"), "go --now", ""),
        ("x.py", &argparse.replace("common(go)", "common(go); imported(go)"), "go --now", ""),
        ("x.py", &format!("{argparse}\np.parse_args(['-h'])"), "go --now", "--now"),
        ("x.py", click, "--dry --we", "--we"),
        ("x.py", typer, "--no-dry-run --now", "--now"),
        ("x.mjs", node, "--port 1 --now", "--now"),
        ("x.mjs", commander, "go -v --port 1 --now", "--now"),
        ("x.mjs", yargs, "--dryRun --now", "--now"),
        ("x.mjs", &yargs.replace(".strict()", ""), "--now", ""),
        ("x.py", joined, "go --port 1 --now", "--now"),
        ("x.py", joined, "serve", "serve"),
        ("x.py", &format!("{joined}\ncli.add_command(imported)"), "other", ""),
        ("x.py", nested, "db go --port 1 --now", "--now"),
        ("x.py", nested, "go", "go"),
        ("x.py", &nested.replace(", name='db'", ""), "go", ""),
        ("x.ts", typed, "--port 1 --now", "--now"),
        ("x.ts", builder, "--port=1 go --to a -v --all", "--all"),
        ("x.ts", builder, "db up --all --port", "--port"),
        ("x.ts", builder, "stop", "stop"),
        ("x.ts", &builder.replace("go <to>", "$0 <to>"), "stop", ""),
        ("x.ts", &builder.replace("y.option('port', {})", "shared(y)"), "go --now", ""),
        ("x.sh", case, "--port -x --now", "--now"),
        ("x.sh", &case.replace("exit 2", "shift"), "--now", ""),
        ("x.sh", getopts, "-vp 1 -x", ""),
        ("x.sh", getopts, "-p 1 -x", "-x"),
    ] {
        let tree = Tree::new(&format!(
            "-- skills/a/ --\n---\n```sh\nrun scripts/{file} {words}\n```\n-- skills/a/scripts/{file} --\n{code}\n"
        ));
        let expected = format!("warning script-not-callable skills/a/SKILL.md: {refused}");
        assert_eq!(
            tree.findings(),
            Vec::from_iter((!refused.is_empty()).then_some(expected)),
            "{words}\n{code}"
        );
    }
}

#[test]
fn a_projects_own_script_is_checked_and_read_again_when_it_changes() {
    let code =
        |flag: &str| format!("p = argparse.ArgumentParser()\np.add_argument('{flag}')\np.parse_args()\n");

    for written in ["tools/x.py", "\"$CLAUDE_PROJECT_DIR\"/tools/x.py", "scripts/x.py"] {
        let script = written.rsplit("\"/").next().unwrap();
        let tree = Tree::new(&format!("-- .claude/skills/a/ --\n---\nRun `python {written} --port 1`."));
        tree.write(script, code("--host"));
        let mut workspace = tree.open(Mode::Live);
        assert_eq!(described(&workspace), ["warning script-not-callable .claude/skills/a/SKILL.md: --port"]);

        tree.write(script, code("--port"));
        workspace.refresh(&tree.root.join(script));
        workspace.update();
        assert!(workspace.findings().is_empty(), "{written}");
    }
}

#[test]
fn a_command_and_a_page_are_held_to_the_scripts_that_they_call() {
    let code = "p = argparse.ArgumentParser()\np.add_argument('--host')\np.parse_args()";
    check(
        &format!(
            "-- .claude/commands/serve.md --\nRun `python tools/x.py --port 1`.\n-- tools/x.py --\n{code}
-- skills/a/ --\n---\nSee [more](references/more.md).
-- skills/a/references/more.md --\nRun `python bin/y.py --port 1`.\n-- skills/a/references/bin/y.py --\n{code}\n"
        ),
        &[
            "warning script-not-callable .claude/commands/serve.md: --port",
            "warning script-not-callable skills/a/references/more.md: --port",
        ],
    );
}

#[test]
fn a_shared_script_is_sought_in_each_text_of_the_project_but_not_in_its_pictures() {
    let long = format!("{}\nscripts/spare.py", "x".repeat(100_000));
    let wide = Vec::from_iter("\u{feff}scripts/spare.py".encode_utf16().flat_map(u16::to_le_bytes));

    for (file, bytes, is_named) in [
        ("tools/run.rb", long.as_bytes(), true),
        ("tools/run.ps1", &wide, true),
        (".githooks/pre-push", b"scripts/spare.py", true),
        ("tools/run.bin", b"\0scripts/spare.py", false),
        ("tools/run.PNG", b"scripts/spare.py", false),
    ] {
        let tree = Tree::new(
            "-- skills/a/ --\n---\nRun `python3 scripts/tides.py`.\n-- scripts/tides.py --\n1\n-- scripts/spare.py --\n1\n",
        );
        tree.write(file, bytes);

        for mode in [Mode::Once, Mode::Live] {
            let workspace = tree.open(mode);
            let dark = workspace.view().scripts().shared(syntax::text::WorkspacePath::ROOT).dark;
            assert_eq!(dark.len(), usize::from(!is_named), "{file}");
            assert_eq!(workspace.findings().len(), dark.len(), "{file}");
        }
    }
}
