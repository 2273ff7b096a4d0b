//! A skill's behaviour cases: `evals/*.yaml`, and skill-creator's `evals/evals.json`.

use syntax::parse::yaml::{self, Node, Value};
use syntax::text::lines::line_at;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, WorkspacePath, excerpt, pattern};

const ASSERTIONS: [(&str, Test); 5] = [
    ("must_invoke_script", Test::Invokes),
    ("must_not_invoke_script", Test::AvoidsScript),
    ("output_contains", Test::Contains),
    ("output_not_contains", Test::Omits),
    ("rubric", Test::Rubric),
];
const JSON_ASSERTIONS: [(&str, Test); 2] = [("expectations", Test::Rubric), ("assertions", Test::Rubric)];
const OTHER_KEYS: [&str; 5] = ["prompt", "files", "id", "name", "agent"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Invokes,
    AvoidsScript,
    Contains,
    Omits,
    Rubric,
}

impl Test {
    pub fn key(self) -> &'static str {
        ASSERTIONS.iter().find(|(_, test)| *test == self).map_or("", |(key, _)| key)
    }
}

#[derive(Debug, Default)]
pub struct Evals {
    pub cases: Vec<Case>,
    pub faults: Vec<(Span, String)>,
}

#[derive(Debug, Default)]
pub struct Case {
    pub prompt: String,
    /// Which of the tree's agents it is about. It is only a label.
    pub agent: Option<String>,
    pub span: Span,
    pub assertions: Vec<(Test, String, Span)>,
    pub files: Vec<(String, Span)>,
}

impl Case {
    /// What the case needs to be there, relative to the skill. A forbidden script may well be gone.
    pub fn paths(&self) -> impl Iterator<Item = (&str, Span)> {
        let scripts = self.assertions.iter().filter(|(test, ..)| *test == Test::Invokes);
        let files = self.files.iter().map(|(file, span)| (&**file, *span));
        scripts.map(|(_, script, span)| (&**script, *span)).chain(files)
    }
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

/// A file in another tool's format has neither cases nor faults.
pub fn read(file: &WorkspacePath, text: &str) -> Evals {
    let is_json = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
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
    fn case(&mut self, node: &Node, assertions: &[(&'static str, Test)], is_json: bool) {
        let span = node.entries().first().map_or(node.span, |(key, _)| key.span);
        let agent = node.get("agent").and_then(Node::text).map(String::from);
        let mut case = Case { span, agent, ..Case::default() };
        let known = || assertions.iter().map(|(key, _)| *key).chain(OTHER_KEYS);
        let mut is_prompt_misspelt = false;

        for (key, value) in node.entries() {
            let name = key.text().unwrap_or_default();
            let test = assertions.iter().find(|(key, _)| *key == name).map(|(_, test)| *test);
            if test.is_some() || name == "files" {
                for item in value.items() {
                    let worded = || ["text", "description"].iter().find_map(|key| item.get(key)?.text());
                    let text = item.text().or_else(|| worded().filter(|_| is_json));
                    match (text.filter(|text| !text.trim().is_empty()), test) {
                        (Some(text), Some(test)) => {
                            case.assertions.push((test, text.trim().into(), item.inner()))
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
            case.assertions.push((Test::Rubric, text.into(), span));
        }

        match node.get("prompt").and_then(Node::text).map(str::trim).filter(|text| !text.is_empty()) {
            Some(prompt) => self.cases.push(Case { prompt: prompt.into(), ..case }),
            None if is_prompt_misspelt => {}
            None => self.faults.push((span, "a case needs a `prompt`".into())),
        }
    }
}
