//! The text of an unwritten `SKILL.md`, and of its eval.

use super::Request;
use crate::fixes::yaml::{flow_list, scalar};
use crate::scaffold::Starter;
use analysis::facts::scripts::STUB_MARKER as MARKER;

pub fn skill(request: &Request, script: Option<&Starter>) -> String {
    let list = |key: &str, items: &[String]| {
        let lines: String = items.iter().map(|item| format!("  - {}\n", scalar(item))).collect();
        if items.is_empty() { lines } else { format!("{key}:\n{lines}") }
    };

    let mut keys =
        format!("name: {}\ndescription: {}\n", scalar(&request.name), scalar(&request.description));
    keys += &list("triggers", &request.triggers);
    keys += &list("blocks", &request.blocks);
    keys += &list("applies-to", &request.applies_to);

    if !request.writes_to.is_empty() {
        keys += "writes_pages: true\n";
    }

    keys += &list("writes_to", &request.writes_to);
    keys.extend(request.incident.iter().map(|incident| format!("incident-source: {}\n", scalar(incident))));
    let mut run = String::new();

    if let Some(script) = script {
        keys +=
            &format!("exports:\n  {}: {}\n", scalar(&script.path), flow_list(&[Starter::FUNCTION.into()]));
        run = format!("\n1. Run `{} {}`.\n", script.interpreter, script.path);
    }

    format!(
        "---\n{keys}---\n\n# {}\n\n\
         ## Contract\n\n<!-- {MARKER} say what this skill guarantees, and what it leaves to others. -->\n\n\
         ## Phases\n\n<!-- {MARKER} list the steps in order. -->\n{run}\n\
         ## Output Format\n\n<!-- {MARKER} show what a good answer looks like. -->\n",
        request.name
    )
}

/// A skeleton, unless both the prompt and the rubric were given.
pub fn first_eval(request: &Request, script: Option<&Starter>) -> String {
    let rubric = request.rubric.as_ref().unwrap_or(&request.description);
    match request.requests.first() {
        Some(prompt) if request.rubric.is_some() => case(prompt, rubric, script),
        prompt => eval(prompt.or(request.triggers.first()).map(String::as_str), rubric, script),
    }
}

pub fn eval(trigger: Option<&str>, description: &str, script: Option<&Starter>) -> String {
    format!(
        "# {MARKER} put the prompt as a user would, and say in the rubric what a good answer holds.\n{}",
        case(trigger.unwrap_or(description), description, script)
    )
}

fn case(prompt: &str, rubric: &str, script: Option<&Starter>) -> String {
    let mut text = format!("cases:\n  - prompt: {}\n", scalar(prompt));
    text.extend(script.map(|script| format!("    must_invoke_script: {}\n", scalar(&script.path))));
    text + &format!("    rubric: {}\n", scalar(rubric))
}
