//! The paths, tasks and flags of the project round a skill, on the tree in `trees/project.txt`.

use serde_json::{Value, json};

use super::Editor;
use crate::support::client::{Client, uri};
use crate::support::{edits, tree};

const SKILL: &str = ".claude/skills/tides/SKILL.md";
const SUBAGENT: &str = ".claude/agents/pilot.md";
const COMMAND: &str = ".claude/commands/ebb.md";
const SCRIPT: &str = "tools/tides.py";

fn start() -> Editor {
    let tree = tree::one("project");
    Editor { client: Client::start(&tree), tree }
}

impl Editor {
    fn defined(&mut self, file: &str, word: &str) -> String {
        let places = self.client.request("textDocument/definition", self.cursor(file, word));
        self.locations(&places).join(", ")
    }

    fn hovered(&mut self, word: &str) -> String {
        let hover = self.client.request("textDocument/hover", self.cursor(SKILL, word));
        hover["contents"]["value"].as_str().unwrap().into()
    }

    /// The labels after some text is typed at the end of a file, with its last character as the trigger.
    fn offered(&mut self, file: &str, typed: &str) -> String {
        let text = format!("{}\n{typed}", self.tree.read(file));
        self.client.open(file, &text);

        let end = [text.matches('\n').count(), text.rsplit('\n').next().unwrap().len()];
        let mut params = self.client.position(file, end.map(|it| it as u32));
        let last = json!(typed[typed.len() - 1..]);
        if self.client.capabilities["completionProvider"]["triggerCharacters"]
            .as_array()
            .unwrap()
            .contains(&last)
        {
            params["context"] = json!({ "triggerKind": 2, "triggerCharacter": last });
        }

        let list = self.client.request("textDocument/completion", params);
        let labels =
            list["items"].as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap());
        labels.filter(|label| !["-h", "--help"].contains(label)).collect::<Vec<_>>().join(" ")
    }

    fn rewrite(&self, file: &str, old: &str, new: &str) {
        self.tree.write(file, &self.tree.read(file).replace(old, new));
    }
}

#[test]
fn paths_tasks_and_flags_lead_to_their_definitions() {
    for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let tree = tree::one("project");
        for file in ["Makefile", "justfile", "package.json", SCRIPT] {
            tree.write(file, &format!("{mark}{}", tree.read(file).replace('\n', ending)));
        }
        let mut editor = Editor { client: Client::start(&tree), tree };

        for (file, word, place) in [
            (SKILL, "src/tides", "src/tides/solver.py 0:0"),
            (SKILL, "tests/tides", "tests/tides/cases.csv 0:0"),
            (SKILL, "tools/tides", "tools/tides.py 0:0"),
            (SKILL, "charts", "Makefile 4:0-4:6"),
            (SKILL, "soundings", "build/rules.mk 0:0-0:9"),
            (SKILL, "survey", "justfile 0:0-0:6"),
            (SKILL, "lint", "package.json 3:3-3:7"),
            (SKILL, "tides:sync", "package.json 4:3-4:13"),
            (SKILL, "serve", "web/package.json 0:14-0:19"),
            (SKILL, "--port", "tools/tides.py 3:"),
            (SKILL, "predict ", "tools/tides.py 5:"),
            (SKILL, "--days", "tools/tides.py 6:"),
            (SUBAGENT, "--days", "tools/tides.py 6:"),
            (COMMAND, "Makefile", "Makefile 0:0"),
            (COMMAND, "charts", "Makefile 4:0-4:6"),
            (COMMAND, "src/tides", "src/tides/solver.py 0:0"),
        ] {
            let found = editor.defined(file, word);
            assert!(found.starts_with(place), "{word} in {file}: {found}");
        }
    }
}

#[test]
fn a_hover_shows_the_command_or_the_help_as_text() {
    let mut editor = start();
    for (word, start) in [
        ("lint", "`lint`, a script of `package.json`\n\n```sh\neslint .\n```"),
        (
            "charts",
            "`charts`, a target of `Makefile`\n\n```sh\ncharts: soundings \\\n    datum\n\tdraw --all\n```",
        ),
        ("soundings", "`soundings`, a target of `build/rules.mk`\n\n````sh\nsoundings:\n\techo '```' [here]"),
        ("--port", "`--port`, a flag of `tools/tides.py`\n\nThe \\<b>port\\</b>, as in \\[this](x)."),
        ("predict ", "`predict`, a subcommand of `tools/tides.py`\n\nPredicts a tide."),
        ("src/tides", "**found**: It leads to src/tides/solver.py."),
    ] {
        let hover = editor.hovered(word);
        assert!(hover.starts_with(start), "{hover}");
    }
}

#[test]
fn completion_opens_in_a_command_and_not_in_prose() {
    let mut editor = start();
    for (typed, labels) in [
        ("Run `make ", "charts soundings"),
        ("Run `just su", "survey"),
        ("Run `npm run tides:", "lint tides:sync"),
        ("```sh\ncd web\npnpm ", "serve"),
        ("Run `python3 tools/tides.py ", "predict"),
        ("Run `python3 tools/tides.py --port ", ""),
        ("Run `python3 tools/tides.py -", "--port"),
        ("```sh\npython3 tools/tides.py predict \\\n  --", "--days"),
        ("Read `src/", "src/tides"),
        ("Read `./tests/tides/", "tests/tides/cases.csv"),
        ("```sh\ncat ${CLAUDE_PROJECT_DIR}/src/tides/", "src/tides/solver.py"),
        ("Read @src/", "src/tides"),
        ("Now make ", ""),
        ("Run `make charts` and make ", ""),
        ("Either src/", ""),
        ("Run `", ""),
        ("Run `git ", ""),
        ("```python\nmake ", ""),
        ("-", ""),
    ] {
        for file in [SKILL, SUBAGENT, COMMAND] {
            assert_eq!(editor.offered(file, typed), labels, "{typed} in {file}");
        }
    }
}

#[test]
fn findings_follow_task_files_and_scripts_with_no_skill_open() {
    let mut editor = start();
    editor.hovered("lint");

    for (file, old, new, rule) in [
        ("Makefile", "charts", "chart", "stale-command"),
        ("build/rules.mk", "soundings", "sounding", "stale-command"),
        ("justfile", "survey", "surveys", "stale-command"),
        ("package.json", "tides:sync", "tides:pull", "stale-command"),
        (SCRIPT, "--days", "--weeks", "script-not-callable"),
    ] {
        let saved = editor.tree.read(file);
        editor.rewrite(file, old, new);
        editor.client.shows(SKILL, rule);
        editor.tree.write(file, &saved);
        editor.client.clears(SKILL, rule);

        // The same while it is only typed, and then given up.
        editor.client.open(file, &saved);
        editor.defined(SKILL, "lint");
        let document = json!({ "uri": editor.client.document(file)["uri"], "version": 2 });
        let change =
            json!({ "textDocument": document, "contentChanges": [{ "text": saved.replace(old, new) }] });
        editor.client.notify("textDocument/didChange", change);
        editor.client.shows(SKILL, rule);
        editor.client.notify("textDocument/didClose", json!({ "textDocument": document }));
        editor.client.clears(SKILL, rule);
    }
}

#[test]
fn moving_a_projects_folder_or_file_edits_what_names_it() {
    let mut editor = start();
    for (old, new, files) in [
        ("src/tides", "lib/sea", &[SUBAGENT, COMMAND, SKILL][..]),
        ("src/tides/solver.py", "solve/main.py", &[COMMAND, SKILL]),
        ("tests/tides", "tests/sea", &[SKILL]),
        ("web", "apps/ui", &[SKILL]),
        (SCRIPT, "bin/tides.py", &[SUBAGENT, SKILL]),
    ] {
        let [from, to] = [old, new].map(|file| uri(&editor.tree.root.join(file)));
        let moves = json!({ "files": [{ "oldUri": from, "newUri": to }] });
        let edit = editor.client.request("workspace/willRenameFiles", moves);

        let edited = |change: &Value| {
            let file = editor.client.file(&change["textDocument"]["uri"]);
            let text = editor.tree.read(&file);
            assert_eq!(edits::apply(&text, &change["edits"]), text.replace(old, new));
            file
        };
        assert_eq!(Vec::from_iter(edit["documentChanges"].as_array().unwrap().iter().map(edited)), files);
    }
}
