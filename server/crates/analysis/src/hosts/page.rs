//! `docs/reference/hosts.md`, written from the table.

use super::{ALL, Host, Listing, OtherKeys, Skip};
use crate::testing::assert_generated;

const HEAD: &str = r#"# Hosts

<!-- Generated from server/crates/analysis/src/hosts. `UPDATE_DOCS=1 cargo test` writes it again. -->

A *host* is a program that loads skills, such as Claude Code or Codex. A skill that works in one host may be skipped or
misread by another. To have skillsight check for that, name your hosts in `skillsight.toml`:

```toml
hosts = ["claude-code", "codex"]
```

This turns on two rules. [`host-compat`](rules.md#host-compat) reports a skill that one of your hosts would skip or
misread. [`listing-budget`](rules.md#listing-budget) reports when your skills do not all fit in the
[listing](glossary.md#listing) that a host shows to its model.

The id `spec` is not an agent. It stands for the Agent Skills specification, as `skills-ref validate` enforces it.

## What each host loads

An empty cell means that the host has no such limit, or that none has been confirmed.

- **As of** is the version or date of the host that the row describes.
- **Depth** is how many folders below one of its skills folders the host looks for a `SKILL.md`.
- **Folder variable** is the text that the host replaces with the path of the skill's folder.
- **Description** is how many characters of one description the model sees.
- **Listing** is the room for all names and descriptions together, in characters. Where it is a share of the context
  window, the number after it applies when the size of the window is not known.

| Id | As of | Skills folders in a project | Depth | Skips | Folder variable | Description | Listing |
|---|---|---|---|---|---|---|---|
"#;

const MIDDLE: &str = "
## The frontmatter keys that each host reads

The last column says what the host does with any other key. It is empty where that has not been confirmed.

| Id | Reads | Other keys |
|---|---|---|
";

const TAIL: &str = "
## If a skill is in several places

Many repositories keep a copy of a skill for each host. For each host, skillsight checks the copy that this host would
load. The examples here are for Claude Code, which looks in `.claude/skills`.

| Where the skill is | What skillsight checks |
|---|---|
| It is in the host's own folder, as `.claude/skills/deploy` is. | It checks that copy. If the host's folders hold several copies, it is enough that one of them loads. |
| It is somewhere else, and the host's folder has a different skill of the same name. | It checks only the skill in the host's folder, because the host loads that one. |
| It is in a folder from which skills get installed, such as a plugin's `skills/`. | It checks the skill's text. It does not check the location, because it cannot know where the skill will be installed. |
| It is only in another host's folder, as `.codex/skills/deploy` is. | It reports that the host does not look there. |

## Limits

- skillsight does not read a host's own settings. So it does not know if you have added skills folders, allowed links to
  other places or made the listing larger.
- If a skill has `agents/openai.yaml`, skillsight assumes that this file tells Codex whether a model may pick the skill.
- The size of a listing is an estimate for one [catalog](glossary.md#catalog). Your personal skills and those that come
  with the host take room too.
";

fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn skipped(skip: &Skip) -> String {
    match skip {
        Skip::ByteOrderMark => "a byte order mark".into(),
        Skip::LinkedFile => "a linked `SKILL.md`".into(),
        Skip::LinkOutOfRoot => "links out of the root".into(),
        Skip::HiddenFolder => "hidden folders".into(),
        Skip::ReservedFolder(name) => format!("a folder named `{name}`"),
        Skip::Nested => "skills inside skills".into(),
        Skip::NestedIn(folders) => format!("skills in a skill's {}", quoted(folders)),
        Skip::BytesOver(limit) => format!("files over {limit} bytes"),
    }
}

fn room(listing: Listing) -> String {
    let share = listing.window_percent.map(|percent| format!("{percent}% of the context window, else "));
    let skills = listing.skills.map(|skills| format!(", and {skills} skills"));
    format!("{}{}{}", share.unwrap_or_default(), listing.characters, skills.unwrap_or_default())
}

fn row(host: &Host) -> String {
    let number = |number: Option<usize>| number.map(|number| number.to_string()).unwrap_or_default();
    let cells = [
        quoted(&[host.id]),
        host.release.into(),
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
    let page = format!("{HEAD}{rows}{MIDDLE}{keys}{TAIL}");
    assert_generated("docs/reference/hosts.md", &page);
}
