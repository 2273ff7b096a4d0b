//! Asks a model or an agent which skill of a listing it would load for a request.

use std::fmt;

use serde_json::Value;

use super::listing::Listing;
use crate::calls::{self, Agent, Ask, Caller, Failure, Job, Model};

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
        let system = format!("These skills are available:\n\n{}\n{INSTRUCTION}", listing.text);
        match self {
            Picker::Model(model) => caller.ask(model, &Ask { label, system: &system, user: intent, repeat }),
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
    match listing.shown.iter().find(|shown| shown.eq_ignore_ascii_case(name)) {
        Some(shown) => Some(Some(shown.clone())),
        None => ["none", "null"].iter().any(|word| name.eq_ignore_ascii_case(word)).then_some(None),
    }
}
