//! `docs/hosts.md`, written from the table.

use super::{ALL, Host, Listing, OtherKeys, Skip};
use crate::testing::assert_generated;

const HEAD: &str = r#"# Hosts

<!-- Generated from server/src/hosts. `UPDATE_DOCS=1 cargo test` writes it again. -->

Name the programs that load your skills in `skillsight.toml` to turn on
[`host-compat`](rules.md#host-compat) and [`listing-budget`](rules.md#listing-budget):

```toml
hosts = ["claude-code", "codex"]
```

An empty cell means that there is no limit or that none is confirmed. `spec` stands for what
`skills-ref validate` enforces. Descriptions and listings are measured in characters.

| Id | As of | Project roots | Depth | Skips | Folder variable | Description | Listing |
|---|---|---|---|---|---|---|---|
"#;

const TAIL: &str = "
## Which copy counts

| The skill is | A host is held to |
|---|---|
| In the host's own root | That copy, or any one that loads if there are several |
| Elsewhere, with a skill of the same name in the host's root | That other skill alone |
| In a source folder, such as a plugin's `skills/` | Its text, but not its place |
| Only in another host's root | Nothing: the finding is that the host does not look there |

## Limits

- A host's own configuration (extra roots, allowed link targets, a larger listing) is not read.
- If a skill has `agents/openai.yaml`, Codex is taken to get its invocation policy from there.
- Listing sizes are estimates for one catalog. Personal and bundled skills take room too.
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
    let page = format!("{HEAD}{rows}\n## Keys\n\n| Id | Reads | Other keys |\n|---|---|---|\n{keys}{TAIL}");
    assert_generated("docs/hosts.md", &page);
}
