//! Reads requests with their expected skills, in each of the spellings that authors use.

use serde_json::Value as Json;

use crate::cues;
use crate::facts::fixtures::{Case, LineFault};
use syntax::parse::yaml::{self, Node, Value};
use syntax::text::lines::lines;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, path, phrase, without_bom};

const INTENT_KEYS: [&str; 3] = ["intent", "query", "prompt"];
const EXPECTED_KEYS: [&str; 5] = ["expected_skill", "expectedSkill", "expected", "skills", "skill"];
const LIST_KEYS: [&str; 5] = ["cases", "queries", "evals", "fixtures", "skills"];
const OWNER_KEYS: [&str; 2] = ["skill", "skill_name"];

/// Where other tools keep the requests that should and should not fire a skill.
pub const TRIGGER_SETS: [&str; 3] = ["evals/triggers.json", "evals/eval_queries.json", "eval_queries.json"];

/// The usual names of lists that cover many skills.
pub const SHARED_LISTS: [&str; 4] =
    ["resolver-eval.jsonl", "resolver_cases.jsonl", "resolver-fixtures.yaml", "skill-trigger-corpus.json"];

/// Whose cases they are, where a case does not say.
#[derive(Clone, Copy, Default)]
pub struct Owner<'a> {
    /// Wins over the name in the file's wrapper.
    pub chosen: Option<&'a str>,
    /// The skill whose folder holds the file.
    pub around: Option<&'a str>,
}

/// It is shown after the name of its file and a colon.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {cause}")]
pub struct Fault {
    line: usize,
    cause: String,
}

pub fn read(file: &str, text: &str, owner: Owner) -> Result<Vec<Case>, Fault> {
    let text = without_bom(text);
    let starts: Vec<usize> = lines(text).map(|line| Span::of(line, text).start()).collect();
    let line_of = |offset: usize| starts.partition_point(|&start| start <= offset).max(1);
    let mut reader = Reader { owner, line_of: &line_of, cases: Vec::new() };
    let extension = path::extension(file).unwrap_or_default().to_ascii_lowercase();

    if matches!(&*extension, "yaml" | "yml") {
        let root = yaml::parse(text, Span::new(0, text.len())).map_err(|error| Fault {
            line: line_of(error.offset),
            cause: format!("it is not YAML ({})", error.cause),
        })?;
        reader.whole(&root)?;
    } else if extension == "json" || (extension != "jsonl" && serde_json::from_str::<Json>(text).is_ok()) {
        reader.whole(&json(text, line_of)?)?;
    } else if serde_json::from_str::<Json>(text).is_ok_and(|whole| whole.is_array()) {
        return Err(Fault { line: 1, cause: LineFault::Array.to_string() });
    } else {
        for (number, line) in (1..).zip(lines(text).map(str::trim)) {
            if !(line.is_empty() || line.starts_with("//") || line.starts_with('#')) {
                let mut one = Reader { owner, line_of: &|_| number, cases: Vec::new() };
                one.entry(&json(line, |_| number)?, owner.chosen.or(owner.around))?;
                reader.cases.append(&mut one.cases);
            }
        }
    }

    if reader.cases.is_empty() {
        Err(Fault { line: 1, cause: "it holds no cases".into() })
    } else {
        Ok(reader.cases)
    }
}

fn json(text: &str, line_of: impl Fn(usize) -> usize) -> Result<Node, Fault> {
    yaml::parse_json(text).map_err(|error| Fault {
        line: line_of(error.offset),
        cause: format!("it is not JSON ({})", error.cause),
    })
}

struct Reader<'a> {
    owner: Owner<'a>,
    line_of: &'a dyn Fn(usize) -> usize,
    cases: Vec<Case>,
}

impl Reader<'_> {
    fn whole(&mut self, root: &Node) -> Result<(), Fault> {
        let named = first_of(root, &OWNER_KEYS).and_then(Node::text);
        let owner = self.owner.chosen.or(named).or(self.owner.around);
        let is_case = first_of(root, &INTENT_KEYS).is_some() || is_sorted_by_outcome(root);
        let list = first_of(root, &LIST_KEYS).filter(|_| !is_case).unwrap_or(root);
        let by_skill: Vec<_> =
            list.entries().iter().filter(|(_, lists)| is_sorted_by_outcome(lists)).collect();

        if by_skill.is_empty() {
            list.items().iter().try_for_each(|item| self.entry(item, owner))?;
        }

        by_skill.into_iter().try_for_each(|(name, lists)| self.entry(lists, name.text()))?;
        self.cases.iter_mut().for_each(|case| case.may_name_no_skill = root.get("fixtures").is_some());
        Ok(())
    }

    fn entry(&mut self, node: &Node, owner: Option<&str>) -> Result<(), Fault> {
        let line = (self.line_of)(node.span.start());
        let fault = |cause: &str| Fault { line, cause: cause.to_owned() };
        let owned = |owner: Option<&str>| {
            owner.map(|name| vec![skill_name(name)]).ok_or_else(|| {
                fault("it does not say which skill it is for; add `expected_skill`, or pass --skill NAME")
            })
        };

        if is_sorted_by_outcome(node) {
            let skill = owned(first_of(node, &["skill", "id", "name"]).and_then(Node::text).or(owner))?;

            // `overlap` requests span several skills, and have no one right answer.
            for key in ["positive", "negative"] {
                for (intent, span) in node.get(key).into_iter().flat_map(Node::strings) {
                    let line = (self.line_of)(span.start());
                    let mut case = Case { intent: intent.into(), line, ..Case::default() };
                    *(if key == "positive" { &mut case.expected } else { &mut case.not }) = skill.clone();
                    self.cases.push(case);
                }
            }

            return Ok(());
        }

        let intent = first_of(node, &INTENT_KEYS).and_then(Node::text);
        let intent = intent.filter(|intent| !phrase::normalize(intent).is_empty());
        let intent =
            intent.ok_or_else(|| fault("a case needs an `intent`, `query` or `prompt` with words in it"))?;
        let names = |keys: &[&str]| {
            let Some(listed) = first_of(node, keys) else { return Ok(None) };
            let names =
                listed.items().iter().map(|item| item.text().map(skill_name)).collect::<Option<Vec<_>>>();
            names.map(Some).ok_or_else(|| fault(&format!("`{}` must be a name or a list of names", keys[0])))
        };

        let (expected, not) = (names(&EXPECTED_KEYS)?, names(&["not"])?.unwrap_or_default());
        let expected = match expected {
            Some(names) => names,
            None if !not.is_empty() => Vec::new(),
            // In gbrain's spelling the key is required, so its absence is a slip.
            None if node.get("intent").is_some()
                && self.owner.chosen.is_none()
                && node.get("should_trigger").is_none() =>
            {
                return Err(fault("it needs an `expected_skill`: a skill's name, or `null` for none"));
            }
            None => owned(deferred_to(node).or(owner))?,
        };

        let mut keys = node.entries().iter().filter_map(|(key, _)| key.text());
        if let Some(key) =
            keys.find(|&key| key != "should_trigger" && near_miss(key, ["should_trigger"]).is_some())
        {
            return Err(fault(&format!("`{key}` should be `should_trigger`")));
        }

        let ambiguous_with = names(&["ambiguous_with", "ambiguousWith"])?.unwrap_or_default();
        let mut case = Case { intent: intent.into(), line, expected, not, ambiguous_with, ..Case::default() };
        if let Some(flag) = node.get("should_trigger")
            && !flag.boolean().ok_or_else(|| fault("`should_trigger` must be true or false"))?
        {
            case.not.append(&mut case.expected);
        }

        self.cases.push(case);
        Ok(())
    }
}

/// The skill that an eval's expected output hands its prompt to.
fn deferred_to(case: &Node) -> Option<&str> {
    let output = case.get("expected_output")?.text()?;
    Some(cues::descriptions::DEFERRAL.captures(output)?.get(1)?.as_str())
}

fn first_of<'a>(node: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().find_map(|key| node.get(key))
}

fn is_sorted_by_outcome(node: &Node) -> bool {
    first_of(node, &["positive", "negative"]).is_some_and(|list| matches!(list.value, Value::List(_)))
}

/// From `name`, `/name`, `$name` or `skills/name/SKILL.md`.
fn skill_name(written: &str) -> String {
    let written = written.trim().trim_start_matches(['/', '$']);
    written.strip_suffix("/SKILL.md").map_or(written, path::file_name).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(file: &str, text: &str) -> String {
        match read(file, text, Owner { chosen: None, around: Some("home") }) {
            Ok(cases) => {
                let one = |case: &Case| {
                    format!(
                        "{} {} +{} -{}",
                        case.line,
                        case.intent,
                        case.expected.join(","),
                        case.not.join(",")
                    )
                };
                cases.iter().map(one).collect::<Vec<_>>().join("; ")
            }
            Err(fault) => fault.to_string(),
        }
    }

    #[test]
    fn every_spelling_is_read() {
        for (file, text, expected) in [
            ("a.jsonl", "\u{feff}// note\r\n{\"intent\":\"x\",\"expected_skill\":\"a\"}\r\n", "2 x +a -"),
            ("a.jsonl", "# note\n{\"intent\":\"x\",\"expected\":\"a\",\"not\":[\"b\"]}", "2 x +a -b"),
            ("a.jsonl", r#"{"id":1,"query":"x","expected":null}"#, "1 x + -"),
            (
                "a.json",
                r#"[{"query":"x","should_trigger":true},{"query":"y","should_trigger":false}]"#,
                "1 x +home -; 1 y + -home",
            ),
            (
                "a.json",
                r#"{"skill":"a","queries":[{"query":"x \ud83c\udf0a","should_trigger":true}]}"#,
                "1 x 🌊 +a -",
            ),
            (
                "a.json",
                r#"{"skill_name":"a","evals":[{"id":1,"prompt":"x","expected_output":"y"}]}"#,
                "1 x +a -",
            ),
            (
                "a.json",
                r#"{"evals":[{"prompt":"x","expected_output":"Should defer to or cite the b-c skill."},
                    {"prompt":"y","expected_output":"Should not defer to the b-c skill."}]}"#,
                "1 x +b-c -; 2 y +home -",
            ),
            ("a.json", r#"{"skills":["a"],"query":"x"}"#, "1 x +a -"),
            (
                "a.json",
                r#"{"cases":[{"id":"a","positive":["x"],"negative":["y"],"overlap":["z"]}]}"#,
                "1 x +a -; 1 y + -a",
            ),
            ("a.json", r#"{"version":1,"a":{"positive":["x"]}}"#, "1 x +a -"),
            ("a.yaml", "fixtures:\n  - intent: x\n    expected: skills/a/SKILL.md\n", "2 x +a -"),
        ] {
            assert_eq!(summary(file, text), expected, "{text}");
        }
    }

    #[test]
    fn a_fault_has_its_line_and_cause() {
        for (file, text, expected) in [
            ("a.jsonl", "\n{oops", "2: it is not JSON"),
            ("a.jsonl", r#"{"intent":"x"}"#, "1: it needs an `expected_skill`"),
            ("a.json", "[\n{\"query\":\"x\",\"should_trigger\":\"maybe\"}]", "2: `should_trigger` must"),
            ("a.json", "[3]", "1: a case needs"),
            ("a.json", "[]", "1: it holds no cases"),
        ] {
            assert!(summary(file, text).starts_with(expected), "{}", summary(file, text));
        }
    }
}
