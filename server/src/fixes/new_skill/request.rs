//! What the author asks for, from flags, prompts or an editor.

use serde::Deserialize;

use crate::facts::fields::name_fault;
use crate::parse::script::Language;
use crate::text::{excerpt, one_line, phrase};

const MAX_DESCRIPTION_CHARS: usize = 1024;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub name: String,
    pub description: String,
    pub triggers: Vec<String>,
    pub blocks: Vec<String>,
    pub applies_to: Vec<String>,
    pub writes_to: Vec<String>,
    pub incident: Option<String>,
    /// Unset means the language that the repository tests in.
    pub lang: Option<Lang>,
}

#[derive(Clone, Copy, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    Python,
    Javascript,
    Typescript,
    Shell,
    None,
}

impl Lang {
    pub(super) fn language(self) -> Option<Language> {
        match self {
            Lang::Python => Some(Language::Python),
            Lang::Javascript => Some(Language::JavaScript),
            Lang::Typescript => Some(Language::TypeScript),
            Lang::Shell => Some(Language::Shell),
            Lang::None => None,
        }
    }
}

pub fn require_valid_name(name: &str) -> Result<(), String> {
    name_fault(name).map_or(Ok(()), |fault| Err(format!("the name `{}` {fault}", excerpt(name))))
}

impl Request {
    /// With each value on one line, and no empty or repeated items.
    pub(super) fn tidied(&self) -> Result<Request, String> {
        require_valid_name(&self.name)?;
        let description = line("the description", &self.description)?;
        if !(1..=MAX_DESCRIPTION_CHARS).contains(&description.chars().count()) {
            return Err(format!("the description is not 1 to {MAX_DESCRIPTION_CHARS} characters long"));
        }
        let writes_to = list("the folder", &self.writes_to)?;
        let leaves = |folder: &&String| folder.split(['/', '\\']).any(|part| part == "..");
        if let Some(folder) = writes_to.iter().find(leaves) {
            return Err(format!("the folder `{}` climbs out with `..`", excerpt(folder)));
        }
        let incident = self.incident.as_deref().map(|text| line("the incident", text)).transpose()?;
        Ok(Request {
            name: self.name.clone(),
            description,
            triggers: list("the trigger", &self.triggers)?,
            blocks: list("the lane", &self.blocks)?,
            applies_to: list("the agent", &self.applies_to)?,
            writes_to: writes_to.iter().map(|folder| format!("{}/", folder.trim_end_matches('/'))).collect(),
            incident: incident.filter(|text| !text.is_empty()),
            lang: self.lang,
        })
    }
}

fn line(what: &str, text: &str) -> Result<String, String> {
    let text = one_line(text);
    if text.contains(char::is_control) {
        return Err(format!("{what} has a control character in it"));
    }
    Ok(text)
}

fn list(what: &str, items: &[String]) -> Result<Vec<String>, String> {
    let mut kept: Vec<String> = Vec::new();
    for item in items.iter().filter(|item| !item.trim().is_empty()) {
        let item = line(what, item)?;
        let normal = phrase::normalize(&item);
        if normal.is_empty() {
            return Err(format!("{what} `{}` has no words in it", excerpt(&item)));
        }
        if kept.iter().all(|earlier| phrase::normalize(earlier) != normal) {
            kept.push(item);
        }
    }
    Ok(kept)
}
