//! A tree with a little of everything, and random edits to it.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::disk::FileSystem;
use crate::testing::Tree;
use crate::workspace::{Mode, Workspace};
use syntax::text::WorkspacePath;

pub const START: &str = r#"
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
-- .claude/agents/scribe.md --
---
name: scribe
description: Takes the minutes.
tools: Read
---
Call `Skill(desks)`.
-- .claude/agents/usher.md --
Show guests in.
-- .claude/commands/rooms.md --
Print the plan.
-- README.md --
## Skills
- `agenda`: the day
- `desks`: seats
- `lunch`: food
- `rooms`: see [the list](skills/rooms/references/list.md#large)
-- HEARTBEAT.md --
Run `python3 ~/.openclaw/skills/rooms/scripts/today.py`.
"#;

const FILES: [&str; 21] = [
    ".claude/agents/scribe.md",
    ".claude/commands/rooms.md",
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
    "skills/archive/desks",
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
const LINES: [&str; 29] = [
    "Run `/new`, /roomms-x or the `desks` skill.",
    "## Examples",
    "Save it to `references/list.md` if it exists.",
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
pub enum Step {
    Type(&'static str, Index, usize, &'static str),
    /// Inserts a line, or with an empty one deletes it.
    Line(&'static str, Index, &'static str),
    Copy(&'static str, &'static str),
    Save(&'static str),
    Close(&'static str),
    Delete(&'static str),
    Move(&'static str, &'static str),
}

pub fn step() -> impl Strategy<Value = Step> {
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

pub struct Session {
    pub tree: Tree,
    pub live: Workspace,
    buffers: BTreeMap<&'static str, String>,
}

impl Session {
    pub fn new(tree: Tree) -> Session {
        Session { live: tree.open(Mode::Live), tree, buffers: BTreeMap::new() }
    }

    pub fn text(&self, file: &str) -> String {
        self.buffers
            .get(file)
            .cloned()
            .unwrap_or_else(|| self.tree.disk().read(WorkspacePath::new(file)).unwrap_or_default().0)
    }

    pub fn set(&mut self, file: &'static str, text: Option<String>) {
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

    pub fn take(&mut self, step: &Step) {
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

    pub fn cold(&self) -> Workspace {
        let mut cold = Workspace::new(self.tree.disk(), Mode::Once);
        for (file, text) in &self.buffers {
            cold.set_buffer(&self.tree.root.join(file), Some(text.as_str().into()));
        }
        cold.scanned()
    }
}
