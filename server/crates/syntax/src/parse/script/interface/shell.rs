//! Shell: a `case` over the script's words, or over what `getopts` finds, whose default fails.

use super::super::grammar::{Node, only};
use super::{Command, Takes, Term};
use crate::text::pattern;

pub(super) fn read(root: Node) -> Option<Vec<Command>> {
    let commands = root.all(&["command"]);
    let rewrites = |it: &Node| pattern!(r"^(?:(?:eval )?set --|getopt\s)").is_match(it.text());
    if commands.iter().any(rewrites) {
        return None;
    }

    let reads_words = |case: &Node| {
        let Some(function) = case.ancestors().find(|it| it.kind() == "function_definition") else {
            return true;
        };
        let call = format!("{} \"$@\"", function.text_of("name"));
        let is_sure = |it: &Node| match it.parent() {
            Some(parent) if parent.kind() == "compound_statement" => {
                parent.parent().is_some_and(|it| it.text_of("name") == "main")
                    && !parent.text().contains("shift")
            }
            parent => parent.is_some_and(|it| it.kind() == "program"),
        };
        commands.iter().any(|it| it.text() == call && is_sure(it))
    };
    let cases = root.all_with("esac", &["case_statement"]).into_iter().filter(reads_words);
    let (case, source) = only(cases.filter_map(|case| Some((case, source_of(case)?))))?;

    // Under a condition, it may be the parser of only some calls.
    if case.ancestors().any(|it| ["if_statement", "case_item", "list"].contains(&it.kind())) {
        return None;
    }

    let items: Vec<Node> = case.children().into_iter().filter(|it| it.kind() == "case_item").collect();
    let defaults: &[&str] =
        if matches!(source, Source::Getopts(_)) { &["*", "?", "\\?"] } else { &["*", "-*"] };
    let default = items.iter().position(|&it| patterns(it).iter().any(|it| defaults.contains(&&**it)))?;
    if !fails(root, items[default]) {
        return None;
    }

    let mut command = Command::default();
    let shifts = commands.iter().filter(|it| it.text_of("name") == "shift");
    let is_shifted = shifts.into_iter().any(|&it| it.span().start() < case.span().start());
    if is_shifted {
        return None;
    }

    // A test elsewhere may deal with a word first.
    let tested =
        root.all(&["test_command"]).into_iter().filter(|it| pattern!(r"\$\{?[1@*]").is_match(it.text()));
    let mut names = Vec::new();
    for test in tested {
        let words = pattern!(r#"[=~]\s*["' ^(]*([\w-]+)"#).captures_iter(test.text());
        names.extend(words.map(|it| (Term::new(&it[1], test, None), Takes::Rest)));
    }

    if let Source::Getopts(letters) = source {
        command.ends_at_operand = true;
        for letter in pattern!(r"([^:])(:?)").captures_iter(letters) {
            let item = items.iter().find(|&&it| patterns(it).iter().any(|it| *it == letter[1]));
            command.add(
                Term::new(format!("-{}", &letter[1]), item.unwrap_or(&case).field("value")?, None),
                if letter[2].is_empty() { Takes::Nothing } else { Takes::Value },
            );
        }
    } else {
        for &item in &items[..default] {
            let takes = match item.text() {
                text if pattern!(r"\b(?:break|exec|while)\b|\$[@*]|shift [3-9]").is_match(text) => {
                    Takes::Rest
                }
                text if pattern!(r"\$\{?[12]|shift 2").is_match(text) => Takes::Value,
                _ => Takes::Nothing,
            };
            for (name, place) in patterns(item).into_iter().zip(item.fields("value")) {
                let name = name.strip_suffix("=*").unwrap_or(&name);
                let name = (!name.contains(['*', '?', '[', '$', '('])).then_some(name)?;
                names.push((Term::new(name, place, None), takes));
            }
        }
        command.ends_at_operand = matches!(source, Source::First)
            || items[default..].iter().any(|it| pattern!(r"\b(?:break|exec)\b|\$[@*]").is_match(it.text()));
    }

    for (term, takes) in names.into_iter().filter(|(term, _)| !term.name.is_empty()) {
        match (term.name.starts_with('-'), &source) {
            (true, Source::First) => command.add(term, Takes::Rest),
            (true, _) => command.add(term, takes),
            (false, Source::First) => command.subcommands.push((term, 1)),
            (false, _) => command.ends_at_operand |= takes != Takes::Nothing,
        }
    }
    command.has_operands = !patterns(items[default]).iter().any(|it| it == "*");
    Some(vec![command, Command { is_open: true, ..Command::default() }])
}

enum Source<'a> {
    First,
    Each,
    Getopts(&'a str),
}

fn source_of(case: Node<'_>) -> Option<Source<'_>> {
    let variable =
        pattern!(r#"^"?\$\{?(\w+)(?::?-[^}]*)?\}?"?$"#).captures(case.text_of("value"))?.get(1)?.as_str();
    let Some(cycle) = case.ancestors().find(|it| ["while_statement", "for_statement"].contains(&it.kind()))
    else {
        return (variable == "1").then_some(Source::First);
    };

    let getopts = pattern!(r#"^getopts\s+["']?([\w:]+)["']?\s+(\w+)$"#).captures(cycle.text_of("condition"));
    if let Some(found) = getopts {
        return (&found[2] == variable).then_some(Source::Getopts(found.get(1)?.as_str()));
    }

    // Anything else in the loop may take a word before the `case` does.
    let is_first = cycle.field("body")?.children().first()?.id() == case.id();
    let is_each = match cycle.kind() {
        "for_statement" => {
            cycle.text_of("variable") == variable && ["", "\"$@\""].contains(&cycle.text_of("value"))
        }
        _ => variable == "1",
    };
    (is_first && is_each).then_some(Source::Each)
}

fn patterns(item: Node) -> Vec<String> {
    item.fields("value").into_iter().map(|it| it.text().replace(['"', '\''], "")).collect()
}

/// Whether it always ends the script with an error, itself or through a function such as `usage`.
fn fails(root: Node, item: Node) -> bool {
    let steps = |block: Node<'_>| -> Vec<String> {
        let steps = block
            .children()
            .into_iter()
            .map(|it| it.field("body").filter(|_| it.kind() == "redirected_statement").unwrap_or(it));
        steps.filter(|it| it.kind() == "command").map(|it| it.text().to_owned()).collect()
    };
    let exits = |step: &String| pattern!(r"^exit\s+[1-9]").is_match(step);
    let functions = root.all(&["function_definition"]);
    let calls_exit = |step: &String| {
        let called = functions.iter().filter(|it| step.split(' ').next() == Some(it.text_of("name")));
        called.filter_map(|it| it.field("body")).any(|body| steps(body).iter().any(exits))
    };

    let is_plain =
        item.all(&["if_statement", "list", "case_statement"]).is_empty() && !item.text().contains("$@");
    is_plain && steps(item).iter().any(|step| exits(step) || calls_exit(step))
}
