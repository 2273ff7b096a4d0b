//! Each way of writing a resolver, and what is no route.

use crate::testing::{Tree, check};

/// `agenda` and `rooms` are routed and `lunch` is not; `gone` is dead.
#[track_caller]
fn routes(file: &str, text: &str, dead: &str) {
    let files =
        format!("-- {file} --\n{text}\n-- skills/agenda/ --\n-- skills/rooms/ --\n-- skills/lunch/ --\n");
    let mut expected = [
        format!("error dead-route {file}: {dead}"),
        "error orphan-skill skills/lunch/SKILL.md: lunch".into(),
    ];

    expected.sort_by_key(|line| line.split(' ').nth(2).map(String::from));
    check(&files, &[&expected[0], &expected[1]]);
}

#[test]
fn tables_in_each_spelling() {
    let table = |cell: &dyn Fn(&str) -> String| {
        let rows = ["agenda", "rooms", "gone"].map(|name| format!("| \"ask {name}\" | {} |\n", cell(name)));
        format!("| Trigger | Skill |\n|---|---|\n{}", rows.concat())
    };

    routes(
        "AGENTS.md",
        &table(&|name| format!("`skills/{name}/SKILL.md` (quick mode)")),
        "skills/gone/SKILL.md",
    );

    routes("skills/RESOLVER.md", &table(&|name| format!("{name}/SKILL.md")), "gone/SKILL.md");
    routes(
        "docs/RESOLVER.md",
        &table(&|name| format!("[it](../skills/{name}/SKILL.md)")),
        "../skills/gone/SKILL.md",
    );

    routes("RESOLVER.md", &table(&|name| format!("`{name}`")), "gone");
    routes("RESOLVER.md", &table(&|name| format!("**{name}**")), "gone");
    routes("DISPATCH.md", &table(&|name| format!("`/office:{name} <day>`")), "gone");
    routes("RESOLVER.md", &table(&|name| format!("[skill:{name}]")), "gone");
}

#[test]
fn skill_first_and_regex_tables() {
    let rows =
        ["agenda", "rooms", "gone"].map(|name| format!("| {name} | `/^\\/{name}|x/i` | why |\n")).concat();
    routes("RESOLVER.md", &format!("| Skill | Invocation Regex | Purpose |\n|---|---|---|\n{rows}"), "gone");
}

#[test]
fn lists_in_each_spelling() {
    let list =
        |item: &dyn Fn(&str) -> String| ["agenda", "rooms", "gone"].map(|name| item(name) + "\n").concat();
    routes("RESOLVER.md", &list(&|name| format!("- `{name}` — when asked")), "gone");
    routes("AGENTS.md", &list(&|name| format!("- **{name}**: ask {name} | show {name}")), "gone");
    routes("RESOLVER.md", &list(&|name| format!("1. \"ask {name}\" → `/{name}`")), "gone");
    routes(
        "api/AGENTS.md",
        &list(&|name| format!("> - [`{name}`](../skills/{name}/SKILL.md) - it")),
        "../skills/gone/SKILL.md",
    );

    routes(
        "RESOLVER.md",
        &list(&|name| format!("## {name}\n**File:** `skills/{name}/SKILL.md`\n")),
        "skills/gone/SKILL.md",
    );

    let skills = list(&|name| format!("<skill><name>{name}</name><location>project</location></skill>"));
    routes("AGENTS.md", &format!("<available_skills>\n{skills}</available_skills>"), "gone");
}

#[test]
fn data_files() {
    routes(
        "resolver.yaml",
        "- {intent: alpha, skill: agenda}\n- {intents: [bravo], skills: [rooms, gone]}\n- {intent: charlie, skill: later, status: planned}",
        "gone",
    );

    routes("resolver.yaml", "my day: agenda\nbook: [rooms]\nother: gone", "gone");
    routes(
        "skills/skill-rules.json",
        "{\n\t\"skills\": {\"agenda\": {}, \"rooms\": {}, \"gone\": {}}\n}",
        "gone",
    );
}

#[test]
fn other_peoples_skills_are_not_dead() {
    check(
        r#"
-- skillsight.toml --
external = ["listed"]
-- .claude/commands/command.md --
-- .gitmodules --
[submodule "pack"]
	path = pack
-- RESOLVER.md --
| Trigger | Skill |
|---|---|
| "alpha" | `agenda` |
| "bravo" | `agenda` or `listed` |
| "charlie" | `agenda`, then `/command` |
| "delta" | `agenda` + `other:thing` |
| "echo" | `later` (planned) |
| "foxtrot" | Toolbox: hammer |
| "g" | `hammer` |
| "h" | `pack/saw/SKILL.md` |
| "i" | `~/.claude/skills/mine/SKILL.md` |
| "j" | Run `office status` |
-- skills/agenda/ --
"#,
        &[],
    );
}

#[test]
fn ordinary_instructions_govern_nothing() {
    check(
        "
-- AGENTS.md --
Use `/agenda` in the morning.
- style: four spaces

| Command | Purpose |
|---|---|
| `lint` | checks |
-- RESOLVER.md --
| Content | Location |
|---|---|
| plans | `plans/` |
-- skills/agenda/ --
-- skills/rooms/ --
-- skills/lunch/ --
",
        &[],
    );
}

#[test]
fn a_moved_skill_is_one_finding_and_hidden_rows_route_nothing() {
    check(
        r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "order lunch" | `skills/agenda/SKILL.md` |
|
<!-- | "eat" | `lunch` | -->

```
| "eat" | `lunch` |
```
-- skills/work/agenda/ --
-- skills/lunch/ --
triggers: [eat]
"#,
        &[
            "error dead-route skills/RESOLVER.md: skills/agenda/SKILL.md",
            "warning orphan-skill skills/lunch/SKILL.md: lunch",
        ],
    );
}

#[test]
fn exempt_skills_are_no_orphans() {
    check(
        "
-- skills/RESOLVER.md --
- **Office**: anything → `agenda` (dispatcher for: rooms, ...)

Ask desk-map when lost.
-- skills/agenda/ --
-- skills/agenda/inner/ --
-- skills/rooms/ --
-- skills/desk-map/ --
-- skills/child/ --
routed-by: agenda
-- skills/old/ --
status: deprecated
-- skills/manual/ --
disable-model-invocation: true
-- skills/bought/ --
-- skills/bought/.clawhub/origin.json --
{}
-- skills/desk/ --
",
        &["error orphan-skill skills/desk/SKILL.md: desk"],
    );
}

#[test]
fn a_resolver_that_reaches_few_is_said_once() {
    let skills: String = (0..21).map(|n| format!("-- skills/s{n}/ --\n")).collect();
    let found = Tree::new(&format!("-- RESOLVER.md --\n- `s0` — always\n{skills}")).findings();
    assert_eq!(found[0], "warning partial-resolver RESOLVER.md: - `s0` — always");
    assert_eq!(found[1..].iter().filter(|line| line.starts_with("info orphan-skill")).count(), 20);
}

#[test]
fn a_resolver_that_does_not_parse_makes_no_orphans() {
    let found = Tree::new("-- skills/skill-rules.json --\n{\"skills\": {\n-- skills/agenda/ --\n").findings();
    assert_eq!(found, ["error input-limit skills/skill-rules.json:"]);
}

/// Beside two live rows, this text is reported as nothing.
#[track_caller]
fn is_quiet(more: &str) {
    let table = "| Trigger | Skill |\n|---|---|\n| \"alpha\" | `agenda` |\n| \"bravo\" | `rooms` |";
    check(&format!("-- AGENTS.md --\n{table}\n{more}\n-- skills/agenda/ --\n-- skills/rooms/ --"), &[]);
}

#[test]
fn tools_plans_and_history_are_not_dead_routes() {
    for cell in [
        "`/resume`",
        "Use `rg` directly",
        "`pytest -q`",
        "`scout` subagent",
        "`pdf` — global skill",
        "`x-ray` from the lab plugin",
        "`later` — TODO",
        "@skills/agenda/SKILL.md",
    ] {
        is_quiet(&format!("| \"charlie\" | {cell} |"));
    }

    is_quiet("\n- 2026-01-02: removed `skills/gone/SKILL.md`, see the log");
    is_quiet("\n| Before | After |\n|---|---|\n| `skills/gone/SKILL.md` | `skills/rooms/SKILL.md` |");
    is_quiet("\n**Planned:**\n\n| Trigger | Skill |\n|---|---|\n| \"charlie\" | `skills/later/SKILL.md` |");
}

#[test]
fn modes_and_exclusions_are_not_triggers() {
    is_quiet("| Manual | `agenda` |\n| Manual | `rooms` |\n| \"charlie\" (not \"bravo\") | `agenda` |");
    is_quiet(
        "\n| Skill | Trigger | When | Anti-triggers |\n|-|-|-|-|\n| `agenda` | charlie | daily | delta |\n| `rooms` | delta | daily | charlie |",
    );
}
