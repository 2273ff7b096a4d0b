//! Collects events, joins calls with results, and hands conversations over in parts.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::json::Json;
use super::{Agent, Call, Conversation, Event, EventKind, Outcome, PART_EVENTS, Tally, shell};

const TEXT_BYTES: usize = 2000;
const FINAL_REPLY_BYTES: usize = 32 * 1024;
const OUTPUT_BYTES: usize = 600;
/// A call among so many last events moves to the next part if its result is still to come.
const CARRIED_EVENTS: usize = 200;

/// What a reader has to remember from one record of a conversation to the next.
#[derive(Default)]
pub struct Notes {
    /// A slash command, which is a skill only if a body follows.
    pub typed_command: Option<String>,
    /// The id of the last reply, where one is written several times.
    pub message: String,
    /// Whether each command that a script runs has a record of its own.
    pub are_commands_itemised: bool,
    /// How many commands each unfinished script has.
    pub scripts: FxHashMap<String, usize>,
}

pub struct Recorder<'a> {
    pub tally: &'a mut Tally,
    pub line: u64,
    pub time: Option<i64>,
    /// A subagent's prompts come from another agent, not from the person.
    pub subagent: bool,
    pub notes: Notes,
    visit: &'a mut dyn FnMut(Conversation),
    part: Conversation,
    calls: FxHashMap<String, usize>,
    loaded_this_turn: FxHashSet<String>,
    /// For each call that loads a skill and has no result yet, its event and whether it is a shell's.
    loading: FxHashMap<String, (usize, bool)>,
    last_reply: Option<usize>,
    unfinished_reply: String,
}

impl<'a> Recorder<'a> {
    pub fn new(file: &Path, tally: &'a mut Tally, visit: &'a mut dyn FnMut(Conversation)) -> Self {
        let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let part = Conversation {
            agent: Agent::ClaudeCode,
            id,
            source: file.into(),
            cwd: None,
            events: Vec::new(),
            stop_reason: String::new(),
        };
        Recorder {
            tally,
            line: 0,
            time: None,
            subagent: false,
            notes: Notes::default(),
            visit,
            part,
            calls: FxHashMap::default(),
            loaded_this_turn: FxHashSet::default(),
            loading: FxHashMap::default(),
            last_reply: None,
            unfinished_reply: String::new(),
        }
    }

    pub fn source(&self) -> &Path {
        &self.part.source
    }

    /// Says whose records follow. A new id starts a new conversation; an empty id or folder changes nothing.
    pub fn session(&mut self, agent: Agent, id: &str, cwd: &str) {
        if !id.is_empty() && id != self.part.id {
            self.finish();
            self.part.id = head(id, TEXT_BYTES).into();
            self.part.cwd = None;
        }

        self.part.agent = agent;
        if self.part.cwd.is_none() && !cwd.is_empty() {
            self.part.cwd = Some(cwd.into());
        } else if self.part.cwd.is_none() && agent == Agent::Crush {
            let file = std::path::absolute(&self.part.source).unwrap_or_default();
            self.part.cwd = file
                .parent()
                .filter(|folder| folder.ends_with(".crush"))
                .and_then(Path::parent)
                .map(Into::into);
        }
    }

    pub fn finish(&mut self) {
        self.end_reply();
        self.hand_over(self.part.events.len());
        self.part.stop_reason.clear();
        self.notes = Notes::default();
        self.loaded_this_turn.clear();
    }

    fn hand_over(&mut self, count: usize) {
        let rest = self.part.events.split_off(count);
        let events = std::mem::take(&mut self.part.events);
        if !events.is_empty() {
            (self.visit)(Conversation { events, ..self.part.clone() });
        }

        self.part.events = rest;
        self.loading.clear();
        self.calls.retain(|_, index| index.checked_sub(count).map(|moved| *index = moved).is_some());
        self.last_reply = self.last_reply.and_then(|index| index.checked_sub(count));
    }

    fn push(&mut self, kind: EventKind) -> usize {
        if self.part.events.len() == PART_EVENTS {
            let waiting = (PART_EVENTS - CARRIED_EVENTS..PART_EVENTS).find(|&index| matches!(&self.part.events[index].kind, EventKind::Call(call) if call.outcome == Outcome::Unknown));
            self.hand_over(waiting.unwrap_or(PART_EVENTS));
            self.loaded_this_turn.clear();
        }
        self.part.events.push(Event { line: self.line, time: self.time, kind });
        self.part.events.len() - 1
    }

    pub fn user(&mut self, text: &str) {
        if !self.subagent && !text.trim().is_empty() {
            self.loaded_this_turn.clear();
            self.push(EventKind::User(head(text.trim(), TEXT_BYTES).into()));
        }
    }

    pub fn reply(&mut self, text: &str) {
        let text = tail(text.trim(), FINAL_REPLY_BYTES);
        let last = self.part.events.last().map(|event| &event.kind);

        // Streams repeat the final reply as their result.
        if text.is_empty() || matches!(last, Some(EventKind::Reply(last)) if last == text) {
            return;
        }

        let index = self.push(EventKind::Reply(text.into()));
        if let Some(earlier) = self.last_reply.replace(index)
            && let EventKind::Reply(text) = &mut self.part.events[earlier].kind
        {
            *text = tail(text, TEXT_BYTES).into();
        }
    }

    /// For a reply that comes in pieces, until `end_reply`.
    pub fn continue_reply(&mut self, piece: &str) {
        self.unfinished_reply += piece;
        if self.unfinished_reply.len() > 2 * FINAL_REPLY_BYTES {
            self.unfinished_reply = tail(&self.unfinished_reply, FINAL_REPLY_BYTES).into();
        }
    }

    pub fn end_reply(&mut self) {
        let text = std::mem::take(&mut self.unfinished_reply);
        self.reply(&text);
    }

    pub fn stop_reason(&mut self, reason: &str) {
        self.part.stop_reason = head(reason, TEXT_BYTES).into();
    }

    pub fn interrupt(&mut self) {
        self.push(EventKind::Interrupt);
    }

    /// A skill counts once in a turn, however many records or partial reads show its load.
    pub fn load(&mut self, name: &str) {
        self.load_by("", name, false);
    }

    fn load_by(&mut self, id: &str, name: &str, is_shell: bool) {
        let name = head(name.rsplit([':', '/']).next().unwrap_or(name).trim(), TEXT_BYTES);
        if name.is_empty() || self.loaded_this_turn.contains(name) {
            return;
        }

        let index = self.push(EventKind::Load(name.into()));
        self.loaded_this_turn.insert(name.into());
        if !id.is_empty() {
            self.loading.insert(id.into(), (index, is_shell));
        }
    }

    /// Takes back a load whose call did not work. A shell can also fail after it has printed the skill.
    fn settle_load(&mut self, id: &str, outcome: Outcome, output: &str) {
        let Some((index, is_shell)) = self.loading.remove(id) else { return };
        let kind = &mut self.part.events[index].kind;
        let EventKind::Load(name) = kind else { return };

        let has_failed = match outcome {
            Outcome::Succeeded => false,
            Outcome::Failed(Some(_)) if is_shell => output.contains(&format!("{name}/SKILL.md: ")),
            _ => true,
        };
        if has_failed {
            self.loaded_this_turn.remove(name);
            *kind = EventKind::Call(Call { tool: "skill".into(), ..Call::default() });
        }
    }

    pub fn call(&mut self, id: &str, tool: &str, input: Json) {
        if self.calls.contains_key(id) {
            return;
        }

        let input = input.unwrapped();
        let fields = Json(&input).object();
        let path = fields.first(&["file_path", "filePath", "path", "notebook_path"]).string();
        let mut command = None;

        match tool.to_ascii_lowercase().as_str() {
            "skill" | "skill_view" | "skills_read" | "activate_skill"
                if path.is_empty() || path == "SKILL.md" =>
            {
                return self.load_by(id, &fields.first(&["skill", "name", "command"]).string(), false);
            }
            "read" | "view" | "read_file" => {
                if let Some(skill) = shell::skill_of(&path) {
                    return self.load_by(id, skill, false);
                }
            }
            "bash" | "powershell" | "shell" | "shell_command" | "exec" | "exec_command" | "terminal"
            | "run_shell_command" => command = shell::command_line(fields.first(&["cmd", "command"])),
            _ => {}
        }

        if let Some(command) = &command {
            let (skills, only_reads) = shell::skills_read(command);
            for skill in &skills {
                self.load_by(id, skill, true);
            }
            if only_reads && !skills.is_empty() {
                return;
            }
        }

        let index = self.push(EventKind::Call(Call {
            tool: tool.into(),
            command: command.map(|command| head(&command, TEXT_BYTES).into()),
            path: (!path.is_empty()).then(|| head(&path, TEXT_BYTES).into()),
            digest: xxh3_64_with_seed(input.as_bytes(), xxh3_64(tool.as_bytes())),
            ..Call::default()
        }));

        if !id.is_empty() {
            self.calls.insert(id.into(), index);
        }
    }

    /// For a call without an id, whose result names only the tool.
    pub fn await_by_name(&mut self, tool: &str) {
        if let Some(last) = self.part.events.len().checked_sub(1) {
            self.calls.insert(tool.into(), last);
        }
    }

    pub fn called(&mut self, id: &str) -> Option<&mut Call> {
        match &mut self.part.events[*self.calls.get(id)?].kind {
            EventKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The call was not allowed to run, whatever an earlier record made of it.
    pub fn refuse(&mut self, id: &str) {
        self.settle_load(id, Outcome::Unknown, "");
        if let Some(call) = self.called(id) {
            (call.outcome, call.output) = Default::default();
        }
    }

    /// The first known outcome stands, except that a failure overrides a success.
    pub fn result(&mut self, id: &str, outcome: Outcome, output: &str) {
        if outcome == Outcome::Unknown {
            return;
        }

        self.settle_load(id, outcome, output);
        let Some(call) = self.called(id) else { return };
        if matches!(call.outcome, Outcome::Failed(_)) {
            return;
        }

        call.outcome = outcome;
        if outcome != Outcome::Succeeded {
            let (output, half) = (output.trim(), OUTPUT_BYTES / 2 - 3);
            call.output = if output.len() <= OUTPUT_BYTES {
                output.into()
            } else {
                format!("{}\n…\n{}", head(output, half), tail(output, half))
            };
        }
    }
}

/// An exit status says more than an error flag does.
pub fn outcome(code: Option<i32>, is_error: bool) -> Outcome {
    match code {
        Some(code) if code != 0 => Outcome::Failed(Some(code)),
        _ if is_error => Outcome::Failed(None),
        _ => Outcome::Succeeded,
    }
}

pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}
