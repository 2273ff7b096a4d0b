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

Two ids are not agents. `spec` stands for the Agent Skills specification, as `skills-ref validate` enforces it.
`claude-ai` stands for uploads to claude.ai and to the Skills API.

## How we know

A claim is **observed** if the real program was seen to behave so, and **read** if it comes from the program's
documentation or source. `tests/run hosts` runs each observed host against a mock model, and compares the skills and
descriptions in its request with `skillsight list`. It does so for about 90 awkward skills, for a crowded listing and for
a start in a subfolder.

| Id | Version | Basis | Except |
|---|---|---|---|
"#;

const LOADING: &str = "
## What each host loads

An empty cell means that the host has no such limit, or that none has been confirmed.

- **Depth** is how many folders below one of its skills folders the host looks for a `SKILL.md`.
- **Folder variable** is the text that the host replaces with the path of the skill's folder. It is read, for every host.
- **Description** is how many characters of one description the model sees.
- **Listing** is the room for all names and descriptions together, in characters.

| Id | Marks | Skills folders in a project | Depth | Skips | Folder variable | Description | Listing |
|---|---|---|---|---|---|---|---|
";

const MIDDLE: &str = "
## The frontmatter keys that each host reads

These are read, apart from the keys that the next section names. The last column says what the host does with any other
key. It is empty where that has not been confirmed.

| Id | Reads | Other keys |
|---|---|---|
";

const TAIL: &str = "
## What surprises people

| Host | Behaviour | Basis |
|---|---|---|
| Claude Code | A personal skill wins over a project's of the same name. A skill goes by its folder's name. | Observed |
| Claude Code | With no usable `description`, the model gets the first line of the body. A plugin's skill is then not listed. | Observed |
| Claude Code | A `---` in the middle of a line ends the frontmatter. | Observed |
| Claude Code | A skill with `paths` is not listed at the start. | Observed |
| Claude Code | Over its budget, it keeps every name and drops whole descriptions. Its own skills take about 6,400 characters. | Observed |
| Claude Code | `$0` to `$9` are replaced when that argument is given, in prose and in code. `$10`, `$1.50`, `${1}` and `\\$1` are not. | Observed |
| Claude Code | A load-time command runs inside a fence, a comment or a double-backtick span too. If it fails, the skill does not load. | Observed |
| Claude Code | A skill takes the place of a built-in command of the same name. | Observed |
| Claude Code | A misspelled entry of `allowed-tools` is ignored in silence, and letter case counts. | Observed |
| Codex | By default, the model gets names and paths but no descriptions. Over its budget, it shortens all descriptions evenly. | Observed |
| Codex | It ignores `disable-model-invocation`, and obeys the policy in `agents/openai.yaml`. Claude Code does the opposite. | Observed |
| Codex | Skills of the same name all stay. | Observed |
| Gemini CLI | It reads a project's skills only in a trusted folder, and does not look in parent folders. | Observed |
| OpenCode | Of two skills with one name, either may win. | Observed |
| Hermes | A `platforms` value that it does not know hides the skill. So does any YAML error in a file with that key. | Observed |
| OpenClaw | An `os` value must be `darwin`, `linux` or `win32`, in lower case. | Observed |
| claude.ai | It rejects keys outside the specification, `<` or `>` in a description, and `claude` or `anthropic` in a name. | Read |
## If a skill is in several places

Many repositories keep a copy of a skill for each host. For each host, skillsight checks the copy that this host would
load. The examples here are for Claude Code, which looks in `.claude/skills`.

| Where the skill is | What skillsight checks |
|---|---|
| It is in the host's own folder, as `.claude/skills/deploy` is. | It checks that copy. If the host's folders hold several copies, it is enough that one of them loads. |
| It is somewhere else, and the host's folder has a different skill of the same name. | It checks only the skill in the host's folder, because the host loads that one. |
| It is in a plugin's `skills/`. | It checks the skill's text, and its depth if no manifest lists the plugin's skills. |
| It is in another folder from which skills get installed. | It checks the skill's text. It cannot know where the skill will be installed. |
| It is only in another host's folder, as `.codex/skills/deploy` is. | If you named the host, it reports that the host does not look there. |

## Limits

- `check` does not read a host's own settings. So it does not know if you have added skills folders, allowed links to
  other places or made the listing larger. `list` and `why` do read them.
- `listing-budget` counts one [catalog](glossary.md#catalog), against the smallest room that the host may have.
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

fn basis_row(host: &Host) -> String {
    let except = match host.id {
        "claude-code" => "The share of the context window is read.",
        "codex" => "The share of the context window, and the least room, are read.",
        "openclaw" => {
            "The limits on file size and on the number of skills are read. Its tests run only with `SKILLSIGHT_TEST_OPENCLAW=1`, since it is slow."
        }
        "hermes" => {
            "The project folders are read, from a later release. This one loads nothing from a project."
        }
        "cursor" | "vscode" | "claude-ai" => "It is unverified, since it needs an account and a connection.",
        _ => "",
    };

    let basis = if host.is_observed { "Observed" } else { "Read" };
    format!("| `{}` | {} | {basis} | {except} |\n", host.id, host.release)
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
    let [bases, rows, keys] = [basis_row, row, key_row].map(|row| ALL.iter().map(row).collect::<String>());
    let page = format!("{HEAD}{bases}{LOADING}{rows}{MIDDLE}{keys}{TAIL}");
    assert_generated("docs/reference/hosts.md", &page);
}
