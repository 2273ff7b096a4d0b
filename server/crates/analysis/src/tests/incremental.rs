//! Any run of edits must end where a cold check of the same files does.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::disk::FileSystem;
use crate::rules::RuleId;
use crate::settings::HOSTS;
use crate::testing::Tree;
use crate::workspace::{Mode, Workspace};
use syntax::text::WorkspacePath;

const START: &str = r#"
-- skillsight.toml --
external = ["far"]
-- AGENTS.md --
- **lunch**: order lunch | free slots
- `watch` — after desks
  and more
- "a seat" → /gone, or `far` (otherpack)
-- skills/RESOLVER.md --
## Always-on
- `watch` — every message

## Office
| Trigger | Skill |
|---|---|
| "my day", "free slots" | `skills/agenda/SKILL.md` |
| "a room" | `rooms` + `far` | not new |
-- skills/_brain-filing-rules.json --
{"rules": [{"directory": "people/"}]}
-- skills/agenda/ --
triggers: [free slots, today]
writes_pages: true
writes_to: [people/, days/]
---
| Skill | Lane |
|---|---|
| rooms | booking |
| desks | seats |

Read [this](../rooms/references/list.md) and `references/list.md`.
-- skills/rooms/ --
triggers: [today]
-- skills/rooms/references/list.md --
Run desks.py.
-- skills/rooms/scripts/desks.py --
import today
-- skills/rooms/scripts/today.py --
# SKILLIFY_STUB: write it
-- skills/desks/ --
blocks: [booking]
routed-by: nobody
-- skills/locks/ --
blocks: [bookings]
applies-to: [clerk, porterr]
---
Run `sh scripts/open.sh`.
-- agents/clerk/DIRECTIVES.md --
Pass `desks`.
-- agents/porter/AGENTS.md --
Run scripts/keys.sh.
-- scripts/open.sh --
sh hinge.sh
-- scripts/hinge.sh --
-- scripts/keys.sh --
-- scripts/today.sh --
-- skills/agenda/routing-eval.jsonl --
{"intent": "any free slots today", "expected_skill": "agenda"}
{"intent": "seats in a room", "expected_skill": "desks"}
{"intent": "not my day", "expected_skill": null}
-- skills/conventions/times.md --
Give every time in the zone of whoever reads it, name the room and the floor, and say who has not yet replied,
so that nobody walks to an empty room. When two meetings collide, put the one with outside guests first.
-- skills/lunch/ --
description: Orders sandwiches, soup and fruit for a long meeting.
---
Give every time in the zone of whoever reads it, name the room and the floor, and say who has not yet replied,
so that nobody walks to an empty room. When two meetings collide, put the one with outside guests first.
-- skills/watch/ --
triggers: [today]
-- plugin/skills/desks/ --
blocks: [booking]
routed-by: nobody
-- .claude/skills/rooms -> ../../skills/rooms --
-- .claude-plugin/marketplace.json --
{"name": "office", "plugins": [{"name": "office", "source": "./", "skills": [
"./skills/agenda",
"./skills/desks",
"./skills/lunch",
"./skills/rooms"]}]}
-- agents/scribe.md --
---
name: scribe
skills: [agenda, lunch, new]
---
Call `Skill(desks)` and `office:rooms`, then read `skills/new/SKILL.md`.
-- README.md --
## Skills
- `agenda`: the day
- `desks`: seats
- `lunch`: food
- `rooms`: see [the list](skills/rooms/references/list.md#large)
-- HEARTBEAT.md --
Run `python3 ~/.openclaw/skills/rooms/scripts/today.py`.
"#;

const FILES: [&str; 19] = [
    ".claude-plugin/marketplace.json",
    "agents/scribe.md",
    "README.md",
    "HEARTBEAT.md",
    "skills/rooms/scripts/desks.py",
    "skills/agenda/routing-eval.jsonl",
    "skills/conventions/times.md",
    "skillsight.toml",
    ".gitignore",
    "AGENTS.md",
    "skills/RESOLVER.md",
    "skills/_brain-filing-rules.json",
    "skills/agenda/SKILL.md",
    "skills/rooms/SKILL.md",
    "skills/desks/SKILL.md",
    "skills/lunch/SKILL.md",
    "skills/new/SKILL.md",
    "plugin/skills/desks/SKILL.md",
    "skills/rooms/references/list.md",
];
const FOLDERS: [&str; 8] = [
    "skills/_archive/desks",
    "agents",
    "skills/rooms",
    "skills/desks",
    "skills/agenda/rooms",
    "skills/new",
    "plugin",
    "tests",
];
const PIECES: [&str; 12] =
    ["", "|", "\n", "\r\n", "é🌊", "`", "\"", ": ", "```\n", "<!--", "desks", "free slots"];
const LINES: [&str; 26] = [
    "related_skills: [rooms, new, scribe]",
    "status: deprecated",
    "user-invocable: false",
    "## Large",
    "Call `Skill(new)` or `office:lunch`.",
    "Read `skills/new/SKILL.md` and [it](../rooms/references/List.md#large).",
    "- `new`: more",
    "list.md",
    "triggers: [slots, \"in [some] room\"]",
    "",
    "---",
    "name: rooms",
    "triggers: [my day]",
    "blocks: [seats]",
    "applies-to: [x]",
    "routed-by: agenda",
    "| \"today\" | `desks` → `rooms` |",
    "| \"x\" | `skills/new/SKILL.md` |",
    "skills/lunch/",
    "exclude = [\"skills/desks\"]",
    "always-on = [\"agenda\"]",
    "# skillsight: ignore[trigger-overlap]",
    "hosts = [\"claude-code\", \"codex\"]",
    "hosts = [\"spec\", \"openclaw\", \"hermes\"]",
    "context: fork",
    "disable-model-invocation: true",
];

#[derive(Clone, Debug)]
enum Step {
    Type(&'static str, Index, usize, &'static str),
    /// Inserts a line, or with an empty one deletes it.
    Line(&'static str, Index, &'static str),
    Copy(&'static str, &'static str),
    Save(&'static str),
    Close(&'static str),
    Delete(&'static str),
    Move(&'static str, &'static str),
}

fn step() -> impl Strategy<Value = Step> {
    let file = || select(&FILES[..]);
    prop_oneof![
        4 => (file(), any::<Index>(), 0..6usize, select(&PIECES[..])).prop_map(|(f, at, cut, new)| Step::Type(f, at, cut, new)),
        8 => (file(), any::<Index>(), select(&LINES[..])).prop_map(|(f, at, line)| Step::Line(f, at, line)),
        2 => (file(), file()).prop_map(|(from, to)| Step::Copy(from, to)),
        4 => file().prop_map(Step::Save),
        1 => file().prop_map(Step::Close),
        1 => file().prop_map(Step::Delete),
        2 => (select(&FOLDERS[..]), select(&FOLDERS[..])).prop_map(|(from, to)| Step::Move(from, to)),
    ]
}

struct Session {
    tree: Tree,
    live: Workspace,
    buffers: BTreeMap<&'static str, String>,
}

impl Session {
    fn text(&self, file: &str) -> String {
        self.buffers
            .get(file)
            .cloned()
            .unwrap_or_else(|| self.tree.disk().read(WorkspacePath::new(file)).unwrap_or_default().0)
    }

    fn set(&mut self, file: &'static str, text: Option<String>) {
        // Broken settings keep the last good ones in force, which no cold check can know.
        let is_broken = |text: &String| crate::settings::Settings::parse(text).is_err();
        if file == "skillsight.toml" && text.as_ref().is_some_and(is_broken) {
            return;
        }

        self.live.set_buffer(&self.tree.root.join(file), text.as_deref().map(Into::into));
        _ = match text {
            Some(text) => self.buffers.insert(file, text),
            None => self.buffers.remove(file),
        };
    }

    fn take(&mut self, step: &Step) {
        let root = self.tree.root.clone();
        match *step {
            Step::Type(file, at, cut, new) => {
                let mut text = self.text(file);
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                text.replace_range(start..text.floor_char_boundary(start + cut), new);
                self.set(file, Some(text));
            }
            Step::Line(file, at, new) => {
                let text = self.text(file);
                let mut lines: Vec<&str> = text.split('\n').collect();
                let at = at.index(lines.len());
                lines.splice(at..at + usize::from(new.is_empty()), (!new.is_empty()).then_some(new));
                self.set(file, Some(lines.join("\n")));
            }
            Step::Copy(from, to) => self.set(to, Some(self.text(from))),
            Step::Close(file) => self.set(file, None),
            Step::Save(file) => {
                let created = root
                    .join(file)
                    .ancestors()
                    .take_while(|path| self.tree.files.metadata(path).is_err())
                    .last()
                    .map(ToOwned::to_owned);

                self.tree.write(file, self.text(file));
                self.live.refresh(&created.unwrap_or(root.join(file)));
            }
            Step::Delete(file) => {
                self.tree.files.remove(&root.join(file));
                self.live.refresh(&root.join(file));
            }
            Step::Move(from, to) => {
                self.tree.files.rename(&root.join(from), &root.join(to));
                self.live.refresh_all(&[root.join(from), root.join(to)]);
            }
        }
    }

    fn cold(&self) -> Workspace {
        let mut cold = Workspace::new(self.tree.disk(), Mode::Once);
        for (file, text) in &self.buffers {
            cold.set_buffer(&self.tree.root.join(file), Some(text.as_str().into()));
        }
        cold.scanned()
    }
}

/// By file, with everything that a user would see.
fn described(workspace: &Workspace) -> BTreeMap<String, Vec<String>> {
    let index = workspace.index();
    let mut files = BTreeMap::<String, Vec<String>>::new();
    for finding in workspace.findings() {
        let related: Vec<_> = finding
            .related
            .iter()
            .map(|related| (index.path(related.file), related.span, &related.message))
            .collect();

        let line =
            format!("{:?}", (finding.rule.id, finding.severity, finding.span, &finding.message, related));
        files.entry(index.path(finding.file).to_string()).or_default().push(line);
    }

    files
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_end_where_a_cold_check_does(steps in prop::collection::vec(step(), 1..30), has_hosts: bool) {
        let tree = Tree::new(START);

        // A random step seldom puts a `hosts` line in the settings.
        if has_hosts {
            tree.write("skillsight.toml", format!("hosts = {HOSTS:?}\n{}", tree.read("skillsight.toml")));
        }

        let mut session = Session { live: tree.open(Mode::Live), tree, buffers: BTreeMap::new() };
        let mut before = described(&session.live);
        for step in &steps {
            session.take(step);
            let reported = session.live.update();
            let after = described(&session.live);

            prop_assert_eq!(&after, &described(&session.cold()));
            prop_assert!(after.values().flatten().all(|line| !line.contains("hit a bug")));

            for file in before.keys().chain(after.keys()).filter(|file| before.get(*file) != after.get(*file)) {
                prop_assert!(reported.contains(WorkspacePath::new(file)), "{file} changed unreported");
            }
            before = after;
        }
    }
}

#[test]
fn an_edit_reaches_only_its_dependants() {
    let tree =
        Tree::new("-- skills/a/ --\n-- skills/b/ --\ntriggers: [shared]\n-- skills/c/ --\nmutating: maybe");
    let mut workspace = tree.open(Mode::Live);
    let file = tree.root.join("skills/a/SKILL.md");
    workspace.set_buffer(&file, Some("---\nname: a\ndescription: A.\ntriggers: [shared]\n---\n".into()));
    assert_eq!(Vec::from_iter(workspace.update()), ["skills/a/SKILL.md", "skills/b/SKILL.md"]);
}

#[test]
fn typing_in_a_resolver_checks_no_orphan_again() {
    let tree = Tree::new(
        "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|---|---|\n| \"high tide\" | `a` |\n-- skills/a/ --\n-- skills/b/ --",
    );
    let (mut workspace, file) = (tree.open(Mode::Live), tree.root.join("skills/RESOLVER.md"));
    let text = tree.read("skills/RESOLVER.md");
    workspace.set_buffer(&file, Some(text.as_str().into()));

    workspace.update();
    workspace.set_buffer(&file, Some(text.replace("high", "low").into()));
    assert!(workspace.update().is_empty());
    assert_eq!(
        workspace.findings_in(WorkspacePath::new("skills/b/SKILL.md"))[0].rule.id,
        RuleId::OrphanSkill
    );
}

#[test]
fn in_a_crowd_only_the_holders_that_are_named_reach_the_others() {
    for key in ["triggers", "lanes"] {
        let skills = (10..60).map(|number| format!("-- skills/s{number}/ --\n{key}: [shared]\n"));
        let tree = Tree::new(&skills.collect::<String>());
        let mut session = Session { live: tree.open(Mode::Live), tree, buffers: BTreeMap::new() };

        for (file, reached) in [("skills/s50/SKILL.md", 1), ("skills/s12/SKILL.md", 49)] {
            let text = session.tree.read(file).replace("shared", file);
            session.set(file, Some(text));

            assert_eq!(session.live.update().len(), reached, "{key} in {file}");
            assert_eq!(described(&session.live), described(&session.cold()));
        }
    }
}

#[test]
fn typing_in_any_dialect_ends_where_a_cold_check_does() {
    for (file, head, entry) in [
        (
            "skills/RESOLVER.md",
            "# Routes\n",
            "## NAME\n\n**File:** `skills/NAME/SKILL.md` \n**Triggers:**\n- go NAME\n- tide\n\n",
        ),
        ("skills/RESOLVER.md", "<available_skills>\n", "<skill><name>NAME</name></skill>\n"),
        ("skills/RESOLVER.md", "# Routes\n", "- \"go NAME\", \"tide\" -> `NAME`\n"),
        ("skills/resolver.yaml", "routes:\n", "- skill: NAME\n  triggers: [go NAME, tide]\n"),
    ] {
        let tail = if head.starts_with('<') { "</available_skills>\n" } else { "" };
        let whole = format!(
            "{head}{}{tail}",
            ["a", "gone", "b", "c"].map(|name| entry.replace("NAME", name)).concat()
        );
        let tree =
            Tree::new(&format!("-- skills/a/ --\n-- skills/b/ --\n-- skills/c/ --\n-- {file} --\n{whole}"));
        let mut session = Session { live: tree.open(Mode::Live), tree, buffers: BTreeMap::new() };

        for at in 0..whole.len() {
            session.set(file, Some(format!("{}{}", &whole[..at], &whole[at + 1..])));
            session.live.update();
            assert_eq!(described(&session.live), described(&session.cold()), "without byte {at} of {whole}");
        }
    }
}

#[test]
fn an_edit_that_reaches_hundreds_has_its_own_findings_first() {
    let tree = Tree::new(&String::from_iter(
        (100..400).map(|number| format!("-- skills/s{number}/ --\ntriggers: [shared]\n")),
    ));
    let mut session = Session { live: tree.open(Mode::Live), tree, buffers: BTreeMap::new() };
    let file = "skills/s100/SKILL.md";
    session.set(file, Some(session.text(file).replace("shared", "high tide")));
    let cold = described(&session.cold());

    assert!(session.live.update_ahead(&session.tree.root.join(file)));
    assert_eq!(described(&session.live).get(file), cold.get(file));

    assert_eq!(session.live.update().len(), 300);
    assert_eq!(described(&session.live), cold);
}
