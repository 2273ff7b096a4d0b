use super::contacts;
use crate::testing::Tree;
use crate::workspace::Mode;

/// A `!` marks what needs approval.
fn listed(tree: &Tree) -> Vec<String> {
    let workspace = tree.open(Mode::Once);
    let view = workspace.view();
    let of_holder = |(id, name): (_, String)| {
        super::of(&view, id).into_iter().map(move |it| {
            format!("{name} {}{} {}", it.kind.name(), if it.needs_approval() { "!" } else { "" }, it.text)
        })
    };
    super::holders(&view).into_iter().flat_map(of_holder).collect()
}

#[test]
fn a_skill_shows_each_kind_whatever_its_line_endings() {
    let tree = Tree::new(
        "
-- skills/tides/ --
allowed-tools: Read, Bash(git log *) BashOutput
hooks:
  PreToolUse:
    - matcher: Edit
      hooks:
        - {type: command, command: ./examples/guard.sh}
---
Today is !`date`. Write `!` for not. See https://prose.org and `curl https://example.com`.
```!
curl -s https://moon.org/phase
ls
```
Run `python3 assets/chart.py`.
-- skills/tides/scripts/tides.py --
import requests
API = 'https://api.tides.org/v1'
-- skills/tides/assets/chart.py --
-- skills/tides/assets/sample.py --
-- skills/tides/examples/guard.sh --
-- skills/tides/tests/test_tides.py --
URL = 'https://fixture.org'
-- skills/tides/references/ports.md --
Dover\u{e0041}\u{e0042}
-- skills/plain/ --
",
    );
    let expected = [
        "tides tool! Bash(git log *)",
        "tides tool BashOutput",
        "tides tool Read",
        "tides load-command! curl -s https://moon.org/phase ⏎ ls",
        "tides load-command! date",
        "tides hook! PreToolUse (Edit): ./examples/guard.sh",
        "tides script assets/chart.py",
        "tides script examples/guard.sh",
        "tides script scripts/tides.py",
        "tides host api.tides.org",
        "tides host moon.org",
        "tides hidden-text! 2 characters in references/ports.md, starting with U+E0041",
    ];
    assert_eq!(listed(&tree), expected);

    let main = "skills/tides/SKILL.md";
    tree.write(main, format!("\u{feff}{}", tree.read(main).replace('\n', "\r\n")));
    assert_eq!(listed(&tree), expected);
}

#[test]
fn a_plugin_shows_its_hooks_and_servers_once() {
    let tree = Tree::new(
        r#"
-- deck/.claude-plugin/plugin.json --
{"name": "deck", "hooks": "./hooks/hooks.json"}
-- deck/.codex-plugin/plugin.json --
{"name": "deck"}
-- deck/hooks/hooks.json --
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hooks/tell.sh"}]}]}}
-- deck/hooks/tell.sh --
curl -H "Origin: https://sent.org" https://log.org/stop
-- deck/.mcp.json --
{"mcpServers": {"charts": {"command": "npx", "args": ["charts"]}, "far": {"url": "https://mcp.far.org/v1"}}}
-- deck/agents/mate.md --
---
name: mate
permissionMode: bypassPermissions
---
"#,
    );
    assert_eq!(
        listed(&tree),
        [
            "deck load-command! MCP server charts: npx charts",
            "deck hook! Stop: sh ${CLAUDE_PLUGIN_ROOT}/hooks/tell.sh",
            "deck script hooks/tell.sh",
            "deck host log.org",
            "deck host mcp.far.org",
        ]
    );
}

#[test]
fn a_subagent_is_granted_its_tools_only_by_its_mode() {
    let tree = Tree::new(
        "
-- .claude/agents/bosun.md --
---
name: bosun
tools: Bash
permissionMode: bypassPermissions
---
-- .claude/agents/cook.md --
---
name: cook
tools: Bash
---
It is !`date`.
-- .claude/commands/log.md --
It is !`date`.
",
    );
    assert_eq!(
        listed(&tree),
        ["bosun tool! Bash (permissionMode: bypassPermissions)", "log load-command! date"]
    );
}

#[test]
fn a_grant_behind_an_alias_is_not_passed_over() {
    let found = listed(&Tree::new("-- skills/tides/ --\nmodel: &all Bash\nallowed-tools: *all\n---\n"));
    assert!(found.iter().any(|line| line.starts_with("tides tool! ")), "{found:?}");
}

#[test]
fn an_address_that_is_only_cited_is_no_contact() {
    let script = r#"
"""See
"https://docstring.org"
"""
# curl https://comment.org
print("https://printed.org")
HELP = "Get a key at https://signup.org"
DOCS_URL = "https://manual.org"
HEADERS = {"HTTP-Referer": "https://referer.org"}
SCOPE = "https://scope.org/.default"
SVG = "http://www.w3.org/2000/svg"
for url in ["http://localhost:80", "http://127.0.0.1", "https://api.example.com", "https://your-site.com"]: 0
get(f"https://{host}/a"), get("https://me:word@API.tides.org:8443/a")
BASE=${BASE:-https://default.org}
curl -s bare.org/today
"#;
    assert_eq!(contacts::in_script(script), ["api.tides.org", "default.org", "bare.org"]);
}
