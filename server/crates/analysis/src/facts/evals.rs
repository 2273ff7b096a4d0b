//! Reads a skill's behaviour cases: `evals/*.yaml`, and skill-creator's `evals/evals.json`.

use super::cases::{Action, Answer, Assertion, Case, Want};
use syntax::parse::yaml::{self, Node, Value};
use syntax::text::lines::line_at;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, WorkspacePath, excerpt, pattern};

/// A key, and what each of its values asks for.
type Key = (&'static str, fn(String) -> Want);

const ASSERTIONS: [Key; 5] = [
    ("must_invoke_script", |script| Want::Action(Action::Runs(script))),
    ("must_not_invoke_script", |script| Want::Action(Action::NeverRuns(script))),
    ("output_contains", |words| Want::Answer(Answer::Says(words))),
    ("output_not_contains", |words| Want::Answer(Answer::Omits(words))),
    RUBRIC,
];
const RUBRIC: Key = ("rubric", Want::rubric);
const JSON_ASSERTIONS: [Key; 2] = [("expectations", Want::rubric), ("assertions", Want::rubric)];
const OTHER_KEYS: [&str; 5] = ["prompt", "files", "id", "name", "agent"];

#[derive(Debug, Default)]
pub struct Evals {
    pub cases: Vec<Case>,
    pub faults: Vec<(Span, String)>,
}

pub fn is_file(file: &WorkspacePath) -> bool {
    let is_yaml = |end: &str| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml");
    file.parent().file_name().eq_ignore_ascii_case("evals")
        && (file.file_name().eq_ignore_ascii_case("evals.json") || file.extension().is_some_and(is_yaml))
}

/// Whether `eval` runs the file for the skill in `folder`.
pub fn is_file_of(file: &WorkspacePath, folder: &WorkspacePath) -> bool {
    is_file(file) && file.parent().parent() == folder
}

pub fn is_json(file: &WorkspacePath) -> bool {
    file.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
}

/// A file in another tool's format has neither cases nor faults.
pub fn read(file: &WorkspacePath, text: &str) -> Evals {
    read_as(is_json(file), text)
}

pub fn read_as(is_json: bool, text: &str) -> Evals {
    let mut evals = Evals::default();
    match if is_json { yaml::parse_json(text) } else { yaml::parse(text, Span::new(0, text.len())) } {
        Ok(root) if is_json => evals.read_json(&root),
        Ok(root) => evals.read_yaml(&root),
        Err(error) if is_json || pattern!(r"(?m)^\x{feff}?cases\s*:").is_match(text) => {
            let cause = format!("the file does not parse ({})", error.cause);
            evals.faults.push((line_at(text, error.offset), cause));
        }
        Err(_) => {}
    }

    evals
}

fn assertion((key, want): Key, text: &str, span: Span) -> Assertion {
    Assertion { key, value: text.into(), span, want: want(text.into()) }
}

fn keys(node: &Node) -> impl Iterator<Item = &str> {
    node.entries().iter().filter_map(|(key, _)| key.text())
}

impl Evals {
    fn read_yaml(&mut self, root: &Node) {
        let Some(list) = self.list(root, "cases") else { return };
        let own = || ASSERTIONS.iter().map(|(key, _)| *key);
        let used = || list.items().iter().flat_map(keys);

        // Other tools have `cases` with a `prompt` or a `rubric` too, beside keys of their own.
        let is_ours = used().any(|key| near_miss(key, own().filter(|key| *key != "rubric")).is_some())
            || used().all(|key| near_miss(key, own().chain(OTHER_KEYS)).is_some());

        if is_ours {
            list.items().iter().for_each(|item| self.case(item, &ASSERTIONS, false));
        }
    }

    fn read_json(&mut self, root: &Node) {
        let Some(list) = self.list(root, "evals") else { return };
        let used = || list.items().iter().flat_map(keys);
        let is_ours = root.get("skill_name").is_some() || used().any(|key| key == "prompt");
        if is_ours && !used().any(|key| key == "query") {
            list.items().iter().for_each(|item| self.case(item, &JSON_ASSERTIONS, true));
        }
    }

    fn list<'a>(&mut self, root: &'a Node, name: &str) -> Option<&'a Node> {
        let is_meant = |(key, list): &&(Node, Node)| {
            key.text().is_some_and(|key| near_miss(key, [name]).is_some())
                && list.items().iter().any(|item| item.get("prompt").is_some())
        };

        if let (None, Some((key, _))) = (root.get(name), root.entries().iter().find(is_meant)) {
            self.faults.push((key.span, format!("this key should be `{name}`")));
        }
        root.get(name)
    }

    /// In JSON, other graders add keys and structured assertions of their own.
    fn case(&mut self, node: &Node, assertions: &[Key], is_json: bool) {
        let span = node.entries().first().map_or(node.span, |(key, _)| key.span);
        let agent = node.get("agent").and_then(Node::text).map(String::from);
        let mut case = Case { span, agent, ..Case::default() };
        let known = || assertions.iter().map(|(key, _)| *key).chain(OTHER_KEYS);
        let mut is_prompt_misspelt = false;

        for (key, value) in node.entries() {
            let name = key.text().unwrap_or_default();
            let test = assertions
                .iter()
                .find(|(key, _)| *key == name)
                .map(|key| if is_json { RUBRIC } else { *key });
            if test.is_some() || name == "files" {
                for item in value.items() {
                    let worded = || ["text", "description"].iter().find_map(|key| item.get(key)?.text());
                    let text = item.text().or_else(|| worded().filter(|_| is_json));
                    match (text.filter(|text| !text.trim().is_empty()), test) {
                        (Some(text), Some(test)) => {
                            case.assertions.push(assertion(test, text.trim(), item.inner()))
                        }
                        (Some(text), None) => case.files.push((text.trim().into(), item.inner())),
                        (None, _) => self
                            .faults
                            .push((item.span, format!("`{name}` takes a string or a list of strings"))),
                    }
                }

                if matches!(value.value, Value::Null) && !is_json {
                    self.faults.push((key.span, format!("`{name}` has no value")));
                }
            } else if !OTHER_KEYS.contains(&name) {
                let likely = near_miss(name, known());
                is_prompt_misspelt |= likely == Some("prompt");
                let cause = match likely {
                    Some(likely) => format!("`{}` should be `{likely}`", excerpt(name)),
                    None if is_json => continue,
                    None => format!(
                        "`{}` is not one of {}",
                        excerpt(name),
                        known().collect::<Vec<_>>().join(", ")
                    ),
                };
                self.faults.push((key.span, cause));
            }
        }

        if let Some((text, span)) = node.get("expected_output").and_then(|node| node.strings().next())
            && case.assertions.is_empty()
        {
            case.assertions.push(assertion(RUBRIC, text, span));
        }

        match node.get("prompt").and_then(Node::text).map(str::trim).filter(|text| !text.is_empty()) {
            Some(prompt) => self.cases.push(Case { prompt: prompt.into(), ..case }),
            None if is_prompt_misspelt => {}
            None => self.faults.push((span, "a case needs a `prompt`".into())),
        }
    }
}
