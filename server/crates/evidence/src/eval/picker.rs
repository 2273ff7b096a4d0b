//! Asks a model or an agent which skill of a listing it would load for a request.

use std::fmt;

use serde_json::Value;

use super::listing::Listing;
use crate::calls::{self, Agent, Ask, Caller, Failure, Job, Model, Shape};

const INSTRUCTION: &str = "Pick the one skill that you would load for the user's request, if any fits. Do not \
carry out the request. Reply with only {\"skill\": \"its name\"}, or {\"skill\": null} for none.";

pub enum Picker {
    Model(Model),
    Agent(Agent),
}

impl Picker {
    pub fn model(caller: &Caller) -> anyhow::Result<Picker> {
        Ok(Picker::Model(caller.models()?.remove(0)))
    }

    /// Its reply, for [`pick`] to read. `label` is for progress.
    pub fn ask(
        &self,
        caller: &Caller,
        listing: &Listing,
        intent: &str,
        label: &str,
        repeat: usize,
    ) -> Result<String, Failure> {
        let Listing { briefing, text, .. } = listing;
        let system = format!("{briefing}These skills are available:\n\n{text}\n{INSTRUCTION}");

        match self {
            Picker::Model(model) => {
                let shape = &Shape::object([("skill", Shape::word_or_null(listing.choices()))]);
                caller.ask(model, &Ask { label, system: &system, user: intent, shape, repeat })
            }
            Picker::Agent(agent) => {
                let prompt = &format!("{system}\n\nThe request: {intent}");
                let job = Job { name: "routing", skill: None, prompt, task_id: label, repeat, files: &[] };
                Ok(caller.run(agent, &job)?.output)
            }
        }
    }
}

impl fmt::Display for Picker {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Picker::Model(model) => model.fmt(out),
            Picker::Agent(_) => out.write_str("the agent"),
        }
    }
}

/// `None` if the reply is unreadable, as one that names an unlisted skill is.
pub fn pick(reply: &str, listing: &Listing) -> Option<Option<String>> {
    let name = match calls::json_in(reply) {
        Some(object) => match object.get("skill")? {
            Value::Null => return Some(None),
            name => name.as_str()?.to_owned(),
        },
        None => reply.to_owned(),
    };

    let name = name.trim_matches(|c: char| c.is_whitespace() || "`\"'*./$".contains(c));
    let by_path = || {
        let written = name.trim_end_matches("/SKILL.md");
        let is_meant = |folder: &str| format!("/{folder}").ends_with(&format!("/{written}"));
        listing.folders.iter().find(|(name, folder)| is_meant(folder) && listing.offers(name)).map(|it| &it.0)
    };

    match listing.choices().find(|choice| choice.eq_ignore_ascii_case(name)).or_else(by_path) {
        Some(choice) => Some(Some(choice.clone())),
        None => ["none", "null"].iter().any(|word| name.eq_ignore_ascii_case(word)).then_some(None),
    }
}
