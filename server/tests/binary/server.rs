use std::fs;

use serde_json::{Value, json};

use crate::support::client::{Client, uri};
use crate::support::{Scratch, until};

const ORPHAN: &str = "skills/room-booking/SKILL.md";
const RESOLVER: &str = "skills/RESOLVER.md";

fn skill(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n{keys}\n---\n")
}

#[test]
fn typing_moves_diagnostics_in_closed_files_in_the_agreed_encoding() {
    for (encoding, start) in [("utf-8", 17), ("utf-16", 15), ("utf-32", 14)] {
        let scratch = Scratch::empty();
        scratch.write("skills/a/SKILL.md", &skill("a", "triggers: [🌊, tide]"));
        scratch.write("skills/b/SKILL.md", &skill("b", "triggers: [🌊, tide]"));
        let capabilities =
            json!({ "general": { "positionEncodings": [encoding] }, "window": { "workDoneProgress": true } });
        let mut client =
            Client::with(&scratch, json!({ "rootUri": uri(&scratch.root), "capabilities": capabilities }));
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        let overlap = client.shows("skills/b/SKILL.md", "trigger-overlap");
        assert_eq!(overlap["range"]["start"]["character"], start);
        assert_eq!(
            overlap["relatedInformation"][0]["location"]["uri"],
            client.document("skills/a/SKILL.md")["uri"]
        );
        assert_eq!(client.seen.iter().filter(|message| message["method"] == "$/progress").count(), 2);

        client.open("skills/a/SKILL.md", &scratch.read("skills/a/SKILL.md"));
        client.replace("skills/a/SKILL.md", 3, [start, start + 1], "r");
        client.clears("skills/b/SKILL.md", "trigger-overlap");
        client
            .notify("textDocument/didClose", json!({ "textDocument": client.document("skills/a/SKILL.md") }));
        client.shows("skills/b/SKILL.md", "trigger-overlap");
    }
}

#[test]
fn the_disk_and_the_settings_are_watched() {
    let scratch = Scratch::demo();
    let mut client = Client::start(&scratch);
    client.shows(ORPHAN, "orphan-skill");

    for _ in 0..2 {
        scratch.write("skills/new/deep/SKILL.md", &skill("deep", ""));
        client.shows("skills/new/deep/SKILL.md", "orphan-skill");
        // Windows refuses while the server is listing the folder.
        until("the folder to go", || fs::remove_dir_all(scratch.root.join("skills/new")).is_ok());
        client.clears("skills/new/deep/SKILL.md", "orphan-skill");
    }

    scratch.write("skillsight.toml", "rules = 1");
    client.shows("skillsight.toml", "invalid-settings");
    scratch.write("skillsight.toml", "rules = { orphan-skill = \"off\" }");
    client.clears("skillsight.toml", "invalid-settings");
    client.clears(ORPHAN, "orphan-skill");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_comes_alive_with_its_target() {
    let scratch = Scratch::demo();
    std::os::unix::fs::symlink("../../away/late", scratch.root.join("skills/late")).unwrap();
    let mut client = Client::start(&scratch);
    client.shows(ORPHAN, "orphan-skill");
    scratch.write("../away/late/SKILL.md", &skill("late", ""));
    client.shows("skills/late/SKILL.md", "orphan-skill");
}

#[test]
fn a_lone_file_and_folders_that_come_and_go() {
    let scratch = Scratch::demo();
    let mut client = Client::with(&scratch, json!({ "rootUri": null, "capabilities": {} }));
    client.open(ORPHAN, &scratch.read(ORPHAN));
    client.shows(ORPHAN, "orphan-skill");

    let other = Scratch::empty();
    other.write("a/SKILL.md", "# A");
    let file = other.root.join("a/SKILL.md").display().to_string();
    let folder = json!([{ "uri": uri(&other.root), "name": "other" }]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": folder, "removed": [] } }),
    );
    client.shows(&file, "frontmatter-missing");
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": folder } }),
    );
    client.clears(&file, "frontmatter-missing");
    client.shows(ORPHAN, "orphan-skill");
}

#[test]
fn an_editor_started_at_home_gets_only_the_trees_that_it_opens() {
    let scratch = Scratch::demo();
    scratch.write("../unrelated/skills/a/SKILL.md", "# A");
    let mut client =
        Client::with(&scratch, json!({ "rootUri": uri(scratch.home.path()), "capabilities": {} }));
    client.open(ORPHAN, &scratch.read(ORPHAN));
    client.shows(ORPHAN, "orphan-skill");
    assert_eq!(client.request("skillsight/overview", Value::Null)["summary"]["skills"], 7);
}

#[test]
fn the_row_action_edits_the_open_buffer_and_not_the_disk() {
    let scratch = Scratch::demo();
    let mut client = Client::start(&scratch);
    client.open(RESOLVER, "| Trigger | Skill |\n|---|---|\n");
    let change = client.actions(ORPHAN, 1)[0]["edit"]["documentChanges"][0].take();
    assert_eq!(change["textDocument"]["version"], 1);
    assert_eq!(change["edits"][0]["range"]["start"], json!({ "line": 1, "character": 9 }));
}

#[test]
fn a_file_that_appears_before_the_action_is_chosen_is_left_alone() {
    let scratch = Scratch::demo();
    let capabilities = json!({
        "workspace": { "workspaceEdit": { "resourceOperations": ["create"] } },
        "textDocument": { "codeAction": { "resolveSupport": { "properties": ["edit"] } } },
    });

    let mut client =
        Client::with(&scratch, json!({ "rootUri": uri(&scratch.root), "capabilities": capabilities }));
    let is_scaffold = |action: &Value| action["title"] == "Scaffold tests for room-booking";
    let action = client.actions(ORPHAN, 2).into_iter().find(is_scaffold).unwrap();

    assert!(client.request("codeAction/resolve", action.clone()).to_string().contains("routing-eval.jsonl"));

    scratch.write("skills/room-booking/routing-eval.jsonl", "// mine\n");
    let resolved = client.request("codeAction/resolve", action).to_string();
    assert!(resolved.contains("\"create\"") && !resolved.contains("routing-eval.jsonl"), "{resolved}");
}

#[test]
fn the_skills_view_gets_health_and_parts() {
    let scratch = Scratch::demo();
    let mut client = Client::start(&scratch);
    let overview = client.request("skillsight/overview", Value::Null);

    assert_eq!(
        (&overview["summary"]["skills"], &overview["catalogs"][0]["label"]),
        (&json!(7), &json!("skills"))
    );

    let gate = &overview["catalogs"][0]["skills"][5];
    assert_eq!((&gate["name"], &gate["errors"]), (&json!("smoke-gate"), &json!(1)));

    let parts = client.request("skillsight/skill", json!({ "uri": gate["uri"] }));
    let first =
        ["triggers", "lanes", "routes", "scripts"].map(|kind| parts[kind][0]["label"].as_str().unwrap());

    assert_eq!(first, ["ready to deploy", "staging-healthy", "Deploys", "scripts/health.sh"]);
}

#[test]
fn bad_messages_are_survived() {
    let scratch = Scratch::demo();
    let mut client = Client::start(&scratch);
    for junk in ["{nope", "[]", r#"{"method": "textDocument/didOpen", "params": 4}"#] {
        client.send_raw(junk);
    }

    let item =
        json!({ "uri": client.document(ORPHAN)["uri"], "languageId": "", "version": 1, "text": "HALF" });
    let open =
        json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": item } });
    client.send_raw(&open.to_string().replace("HALF", r"\ud83d"));
    client.replace(ORPHAN, 90, [5, 2], "x");

    assert_eq!(client.shows(ORPHAN, "frontmatter-missing")["range"]["start"]["line"], 0);
    assert_eq!(client.ask("no/such", json!({}))["error"]["code"], -32601);
}

#[test]
fn exit_tells_how_it_ended() {
    for (is_shut_down, code) in [(true, 0), (false, 1)] {
        let scratch = Scratch::demo();

        // Wine can hang on a lock of its own if a process ends while a thread is opening files, as the watcher
        // does after a scan. So there the server gets no folder.
        let root = (!cfg!(windows)).then(|| uri(&scratch.root));
        let mut client = Client::with(&scratch, json!({ "rootUri": root, "capabilities": {} }));
        client.request("skillsight/overview", Value::Null);

        if is_shut_down {
            client.request("shutdown", Value::Null);
        }

        client.notify("exit", Value::Null);

        // `wait` would close the server's input, which ends it too.
        until("the server to end", || client.process.try_wait().unwrap().is_some());
        assert_eq!(client.process.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn an_open_skill_goes_with_its_file_until_it_is_typed_in() {
    let (scratch, file) = (Scratch::demo(), "skills/rollback/SKILL.md");
    let mut client = Client::start(&scratch);
    let count =
        |client: &mut Client| client.request("skillsight/overview", json!(null))["summary"]["skills"].take();

    client.open(file, &scratch.read(file));
    client.open("skills/draft/SKILL.md", "---\nname: draft\n---\n");
    assert_eq!(count(&mut client), 8);

    std::fs::remove_dir_all(scratch.root.join("skills/rollback")).unwrap();
    let change = json!({ "uri": client.document("skills/rollback")["uri"], "type": 3 });
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
    assert_eq!(count(&mut client), 7);

    client.replace(file, 1, [0, 0], "\n");
    assert_eq!(count(&mut client), 8);
}
