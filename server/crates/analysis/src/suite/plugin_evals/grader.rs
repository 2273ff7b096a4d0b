//! Reads one grader of a plugin's eval case.

use regex::{Regex, RegexBuilder};

use crate::facts::cases::{Action, Answer, Assertion, Tool, Want};
use syntax::parse::yaml::Node;
use syntax::text::{Span, excerpt, pattern};

enum GraderError {
    Fault(String),
    Unsupported(String),
}

type Keys<'a> = dyn Fn(&str) -> Option<&'a Node> + 'a;

/// The words of its pattern, if it wants a skill to be loaded.
pub(super) fn skill_words(grader: &Assertion) -> Vec<String> {
    let Want::Action(Action::Uses(Tool { name, input: Some(input) }, count)) = &grader.want else {
        return Vec::new();
    };
    let written = input.as_str().replace("\\-", "-");

    let words = pattern!(r"[\w-]+").find_iter(&written).map(|word| word.as_str().to_owned());
    words.filter(|_| name == "Skill" && *count.start() > 0).collect()
}

/// `body` is what follows the frontmatter of a grader that has a file of its own.
pub(super) fn read<'a>(name: &str, keys: &Keys<'a>, body: &str) -> Result<Assertion, String> {
    let want = match want(keys, body) {
        Ok(want) => want,
        Err(GraderError::Unsupported(cause)) => Want::Unsupported(cause),
        Err(GraderError::Fault(cause)) => return Err(format!("the grader `{}` {cause}", excerpt(name))),
    };
    Ok(Assertion { key: "grader", value: name.into(), span: Span::default(), want })
}

fn want<'a>(keys: &Keys<'a>, body: &str) -> Result<Want, GraderError> {
    let text = |key: &str| keys(key).and_then(Node::text);
    let needs = |key: &str| GraderError::Fault(format!("needs `{key}`"));
    let number = |key: &str, written: Option<&str>| {
        written
            .map(|it| {
                it.trim().parse().map_err(|_| GraderError::Fault(format!("needs a whole number for `{key}`")))
            })
            .transpose()
    };

    if ["target", "focus"].into_iter().filter_map(keys).any(|part| part.text() != Some("last_message")) {
        return Err(GraderError::Unsupported("only the last message can be looked at".into()));
    }

    Ok(match text("type").ok_or(needs("type"))? {
        "regex" => {
            let count = match text("match").unwrap_or("contains") {
                "not_contains" => 0..=0,
                other => number("count", other.strip_prefix("count:"))?
                    .map_or(1..=usize::MAX, |count| count..=count),
            };
            let pattern = regex(text("pattern").ok_or(needs("pattern"))?, text("flags").unwrap_or(""))?;
            Want::Answer(Answer::Matches(pattern, count))
        }
        "tool_used" => {
            let count =
                number("min", text("min"))?.unwrap_or(1)..=number("max", text("max"))?.unwrap_or(usize::MAX);
            Want::Action(Action::Uses(tool(text("tool").ok_or(needs("tool"))?, text("input_match"))?, count))
        }
        "tool_order" => {
            let side = |key: &str| {
                let node = keys(key).ok_or(needs(key))?;
                let inner = |key: &str| node.get(key).and_then(Node::text);
                tool(node.text().or(inner("tool")).ok_or(needs("tool"))?, inner("input_match"))
            };
            Want::Action(Action::Order(Box::new([side("before")?, side("after")?])))
        }
        "llm" => match text("criteria").unwrap_or(body).trim() {
            "" => return Err(needs("criteria")),
            criteria => Want::rubric(criteria.into()),
        },
        other @ ("file_exists" | "baseline") => {
            return Err(GraderError::Unsupported(format!("a `{other}` grader is not supported")));
        }
        other => return Err(GraderError::Fault(format!("has an unknown type, `{}`", excerpt(other)))),
    })
}

fn tool(name: &str, input: Option<&str>) -> Result<Tool, GraderError> {
    Ok(Tool { name: name.into(), input: input.map(|pattern| regex(pattern, "")).transpose()? })
}

/// The pattern is JavaScript's, which has look-around and backreferences too.
fn regex(pattern: &str, flags: &str) -> Result<Regex, GraderError> {
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(flags.contains('i')).multi_line(flags.contains('m')).crlf(true);
    builder.dot_matches_new_line(flags.contains('s'));
    builder
        .build()
        .map_err(|_| GraderError::Unsupported(format!("the pattern `{}` is not supported", excerpt(pattern))))
}
