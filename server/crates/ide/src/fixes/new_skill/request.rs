//! What the author asks for, from flags, prompts or an editor.

use serde::Deserialize;

use analysis::facts::fields::{DESCRIPTION_LIMIT, InvalidName, require_valid_name};
use syntax::parse::script::Language;
use syntax::text::{excerpt, one_line, phrase};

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
    /// What users have really asked. The first is also the prompt of the eval case.
    pub requests: Vec<String>,
    /// What a good answer to the first request holds.
    pub rubric: Option<String>,
    /// Unset means the language that the repository tests in.
    pub lang: Option<Lang>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    Python,
    Javascript,
    Typescript,
    Shell,
    None,
}

impl Lang {
    /// Each with the word by which people ask for it.
    pub const ALL: [(&str, Lang); 5] = [
        ("python", Lang::Python),
        ("javascript", Lang::Javascript),
        ("typescript", Lang::Typescript),
        ("shell", Lang::Shell),
        ("none", Lang::None),
    ];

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

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    InvalidName(#[from] InvalidName),
    #[error("the description is not 1 to {DESCRIPTION_LIMIT} characters long")]
    DescriptionLength,
    #[error("the folder `{0}` climbs out with `..`")]
    Climbs(String),
    #[error("{0} has a control character in it")]
    ControlCharacter(&'static str),
    #[error("{0} `{1}` has no words in it")]
    NoWords(&'static str, String),
}

impl Request {
    /// With each value on one line, and no empty or repeated items.
    pub(super) fn tidied(&self) -> Result<Request, RequestError> {
        require_valid_name(&self.name)?;
        let description = line("the description", &self.description)?;
        if !(1..=DESCRIPTION_LIMIT).contains(&description.chars().count()) {
            return Err(RequestError::DescriptionLength);
        }

        let writes_to = list("the folder", &self.writes_to)?;
        let leaves = |folder: &&String| folder.split(['/', '\\']).any(|part| part == "..");
        if let Some(folder) = writes_to.iter().find(leaves) {
            return Err(RequestError::Climbs(excerpt(folder)));
        }

        let incident = self.incident.as_deref().map(|text| line("the incident", text)).transpose()?;
        let rubric = self.rubric.as_deref().map(|text| line("the rubric", text)).transpose()?;
        Ok(Request {
            name: self.name.clone(),
            description,
            triggers: list("the trigger", &self.triggers)?,
            blocks: list("the lane", &self.blocks)?,
            applies_to: list("the agent", &self.applies_to)?,
            writes_to: writes_to.iter().map(|folder| format!("{}/", folder.trim_end_matches('/'))).collect(),
            incident: incident.filter(|text| !text.is_empty()),
            requests: list("the request", &self.requests)?,
            rubric: rubric.filter(|text| !text.is_empty()),
            lang: self.lang,
        })
    }
}

fn line(what: &'static str, text: &str) -> Result<String, RequestError> {
    let text = one_line(text);
    if text.contains(char::is_control) {
        return Err(RequestError::ControlCharacter(what));
    }
    Ok(text)
}

fn list(what: &'static str, items: &[String]) -> Result<Vec<String>, RequestError> {
    let mut kept: Vec<String> = Vec::new();
    for item in items.iter().filter(|item| !item.trim().is_empty()) {
        let item = line(what, item)?;
        let normal = phrase::normalize(&item);
        if normal.is_empty() {
            return Err(RequestError::NoWords(what, excerpt(&item)));
        }

        if kept.iter().all(|earlier| phrase::normalize(earlier) != normal) {
            kept.push(item);
        }
    }

    Ok(kept)
}
