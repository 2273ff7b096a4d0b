//! `docs/reference/hosts.md`, written from the table.

use super::{ALL, Host, Listing, OtherKeys, Skip};
use crate::testing::assert_generated;

const HEAD: &str = r#"# Hosts

<!-- Generated from server/crates/analysis/src/hosts. `UPDATE_DOCS=1 cargo test` writes it again. -->

A *host* is a program that loads skills, such as Claude Code or Codex. A skill that works in one host may be skipped or
misread by another. To see what your host makes of your skills, [run `list` or `why`](../guides/why.md).

## Which hosts a skill is held to

With no settings, [`host-compat`](rules.md#host-compat) holds a skill to the host whose own folder or plugin it is in.
Those are the **marks** in the table below. A skill in a plain `skills` folder has no host.
Where every host of a skill was seen to accept a name or a field, breaking only the specification is info.

To hold every skill to the same hosts, name them in `skillsight.toml`:

```toml
hosts = ["claude-code", "codex"]
```

That also turns on [`listing-budget`](rules.md#listing-budget). `hosts = []` turns both rules off.

[What has been tested](tested.md#agents) gives each host's version, and says which facts were seen in the real program.

Two ids are not agents. `spec` stands for the Agent Skills specification, as `skills-ref validate` enforces it.
`claude-ai` stands for uploads to claude.ai and to the Skills API.

## What each host loads

An empty cell means that the host has no such limit, or that none has been confirmed.

- **Depth** is how many folders below one of its skills folders the host looks for a `SKILL.md`.
- **Folder variable** is the text that the host replaces with the path of the skill's folder.
- **Description** is how many characters of one description the model sees.
- **Listing** is the room for all names and descriptions together, in characters.

| Id | Marks | Skills folders in a project | Depth | Skips | Folder variable | Description | Listing |
|---|---|---|---|---|---|---|---|
"#;

const MIDDLE: &str = "
## The frontmatter keys that each host reads

The last column says what the host does with any other key, where that is known.

| Id | Reads | Other keys |
|---|---|---|
";

const TAIL: &str = "
## What surprises people

| Host | Behaviour |
|---|---|
| Claude Code | A personal skill wins over a project's of the same name. A skill goes by its folder's name. |
| Claude Code | With no usable `description`, the model gets the first line of the body. A plugin's skill is then not listed. |
| Claude Code | A `---` in the middle of a line ends the frontmatter. |
| Claude Code | A skill with `paths` is not listed at the start. |
| Claude Code | Over its budget, it keeps every name and drops whole descriptions. Its own skills take about 6,400 characters. |
| Claude Code | `$0` to `$9` are replaced when that argument is given, in prose and in code. `$10`, `$1.50`, `${1}` and `\\$1` are not. |
| Claude Code | A load-time command runs inside a fence, a comment or a double-backtick span too. If it fails, the skill does not load. |
| Claude Code | A skill takes the place of a built-in command of the same name. |
| Claude Code | A misspelled entry of `allowed-tools` is ignored in silence, and letter case counts. |
| Codex | By default, the model gets names and paths but no descriptions. Over its budget, it shortens all descriptions evenly. |
| Codex | It ignores `disable-model-invocation`, and obeys the policy in `agents/openai.yaml`. Claude Code does the opposite. |
| Codex | Skills of the same name all stay. |
| Gemini CLI | It reads a project's skills only in a trusted folder, and does not look in parent folders. |
| OpenCode | Of two skills with one name, either may win. |
| Hermes | A `platforms` value that it does not know hides the skill. So does any YAML error in a file with that key. |
| OpenClaw | An `os` value must be `darwin`, `linux` or `win32`, in lower case. |
| claude.ai | It rejects keys outside the specification, `<` or `>` in a description, and `claude` or `anthropic` in a name. |

## If a skill is in several places

If a skill is in a host's own folder, skillsight checks that copy. If it is in several such folders, one copy that loads is
enough. If it is only in a folder from which skills get installed, skillsight checks its text but not its place.

## Limits

- `check` does not read a host's own settings. So it does not know if you have added skills folders, allowed links to
  other places or made the listing larger. `list` and `why` do read them.
- `listing-budget` counts one [catalog](glossary.md), against the smallest room that the host may have.
";

fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn skipped(skip: &Skip) -> String {
    match skip {
        Skip::ByteOrderMark => "a byte order mark".into(),
        Skip::NoFolder => "a `SKILL.md` in the root itself".into(),
        Skip::LinkedFile => "a linked `SKILL.md`".into(),
        Skip::LinkOutOfRoot => "links out of the root".into(),
        Skip::HiddenFolder => "hidden folders".into(),
        Skip::ReservedFolder(name) => format!("a folder named `{name}`"),
        Skip::Nested => "skills inside skills".into(),
        Skip::NestedIn(folders) => format!("skills in a skill's {}", quoted(folders)),
        Skip::Below(name) => format!("skills below `{name}`"),
        Skip::BytesOver(limit) => format!("files over {limit} bytes"),
    }
}

fn room(listing: Listing) -> String {
    let skills = listing.skills.map(|skills| format!(", and {skills} skills")).unwrap_or_default();

    match listing.window_percent {
        Some(percent) => format!(
            "{percent}% of the context window: {} with the default model, and {} at the least",
            listing.usual, listing.characters
        ),
        None => format!("{}{skills}", listing.characters),
    }
}

fn row(host: &Host) -> String {
    let number = |number: Option<usize>| number.map(|number| number.to_string()).unwrap_or_default();
    let cells = [
        quoted(&[host.id]),
        quoted(host.marks),
        quoted(host.roots),
        number(host.depth),
        host.skips.iter().map(skipped).collect::<Vec<_>>().join("; "),
        quoted(host.variable.as_slice()),
        number(host.shown),
        host.listing.map(room).unwrap_or_default(),
    ];
    format!("| {} |\n", cells.join(" | "))
}

fn key_row(host: &Host) -> String {
    let others = match host.other_keys {
        OtherKeys::Unconfirmed => "",
        OtherKeys::Ignored => "ignored",
        OtherKeys::Rejected => "rejected",
    };
    format!("| `{}` | {} | {others} |\n", host.id, quoted(host.keys))
}

#[test]
fn the_page_is_current() {
    let [rows, keys] = [row, key_row].map(|row| ALL.iter().map(row).collect::<String>());
    assert_generated("docs/reference/hosts.md", &format!("{HEAD}{rows}{MIDDLE}{keys}{TAIL}"));
}

#[test]
fn the_page_of_what_was_tested_has_each_release() {
    let page = include_str!("../../../../../docs/reference/tested.md");

    for host in ALL {
        let basis = if host.is_observed { "Observed" } else { "Read" };
        let row = format!("| `{}` | {} | {basis} |", host.id, host.release);
        assert!(page.contains(&row), "{row}");
    }
}
