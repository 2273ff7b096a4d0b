//! Tells which library a script parses its words with, and reads Node's `parseArgs` and commander.

use std::collections::HashMap;

use super::super::grammar::{Node, only};
use super::{Command, Takes, Term};
use crate::text::pattern;

pub(super) fn read(root: Node) -> Option<Vec<Command>> {
    let calls = root.all(&["call_expression"]);
    let required = calls.iter().filter(|it| it.callee() == "require").flat_map(|it| it.arguments());
    let imported = root.children().into_iter().filter_map(|it| it.field("source"));
    let modules: Vec<&str> = imported.chain(required).filter_map(Node::string).collect();

    // A script that looks at the words itself may act before its parser does.
    let uses = pattern!(r"process\.argv(?:\[[01]\]|\.length)?").find_iter(root.text());
    let own_uses = uses.filter(|it| it.as_str() == "process.argv").count();
    let handed = pattern!(
        r"(?:args:\s*|(?:hideBin|yargs|\.parse|\.parseAsync)\()process\.argv(?:\.slice\(2\))?\s*[,)}]"
    );
    if own_uses > handed.find_iter(root.text()).count() {
        None
    } else if modules.contains(&"commander") {
        commander(root, &calls)
    } else if modules.iter().any(|it| ["yargs", "yargs/yargs"].contains(it)) {
        super::yargs::read(&calls)
    } else if modules.iter().any(|it| ["util", "node:util"].contains(it)) {
        let is_own = root
            .all_with("parseArgs", &["function_declaration"])
            .iter()
            .any(|it| it.text_of("name") == "parseArgs");
        parse_args(root, *only(calls.iter().filter(|it| it.callee() == "parseArgs" && !is_own))?)
    } else {
        None
    }
}

/// The key that a value stands under.
pub(super) fn key_of(value: Node) -> Option<Node> {
    value.ancestors().find(|it| it.bare().id() != value.id())?.field("key")
}

/// Those of an object that is written out in full.
pub(super) fn entries<'a>(object: Node<'a>) -> Option<HashMap<&'a str, Node<'a>>> {
    let entry = |it: Node<'a>| match it.field("key") {
        Some(key) if key.kind() == "property_identifier" => Some((key.text(), it.field("value")?.bare())),
        Some(key) => Some((key.string()?, it.field("value")?.bare())),
        None => (it.kind() == "shorthand_property_identifier").then(|| (it.text(), it)),
    };
    let object = object.bare();
    (object.kind() == "object").then(|| object.children())?.into_iter().map(entry).collect()
}

fn parse_args(root: Node, call: Node) -> Option<Vec<Command>> {
    let config = entries(*call.arguments().first()?)?;
    let is_not = |key: &str, text: &str| config.get(key).is_some_and(|it| it.text() != text);
    if is_not("strict", "true") || is_not("args", "process.argv.slice(2)") {
        return None;
    }

    let mut options = *config.get("options")?;
    if options.kind() != "object" {
        let uses = root.all(&["identifier", "shorthand_property_identifier"]).into_iter();
        let declared = only(uses.filter(|it| it.text() == options.text() && it.id() != options.id()))?;
        options = declared.parent()?.field("value")?;
    }

    let mut command = Command::default();
    for (name, option) in entries(options)? {
        let place = key_of(option).unwrap_or(option);
        let option = entries(option)?;
        let flag = Term::new(format!("--{name}"), place, option.get("description").copied());
        let takes = if option.get("type")?.string()? == "string" { Takes::Value } else { Takes::Nothing };
        command.add(flag.clone(), takes);
        if let Some(short) = option.get("short") {
            command.add(flag.spelled(format!("-{}", short.string()?)), takes);
        }
        if name.len() == 1 {
            command.add(flag.spelled(format!("-{name}")), takes);
        }
        if is_not("allowNegative", "false") {
            command.add(flag.spelled(format!("--no-{name}")), takes);
        }
    }
    command.flags.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    Some(vec![command])
}

/// The calls of methods on `start`, each on the result of the last.
pub(super) fn chain(start: Node) -> Vec<Node> {
    let calls = std::iter::successors(Some(start), |node| {
        node.parent()?.parent().filter(|call| call.receiver().is_some_and(|it| it.id() == node.id()))
    });
    calls.skip(1).collect()
}

fn commander(root: Node, calls: &[Node]) -> Option<Vec<Command>> {
    let made: Vec<Node> = root
        .all_with("Command", &["new_expression"])
        .into_iter()
        .filter(|it| it.callee() == "Command")
        .collect();
    let mut held: HashMap<&str, usize> = made.is_empty().then_some(("program", 0)).into_iter().collect();
    let (mut commands, mut options, mut is_parsed) = (vec![Command::default()], 0, false);

    for start in root.all(&["identifier", "new_expression", "shorthand_property_identifier"]) {
        let is_made = start.kind() == "new_expression" && start.callee() == "Command";
        let Some(mut at) = is_made.then_some(0).or(held.get(start.text()).copied()) else { continue };
        let methods = chain(start);
        for &call in &methods {
            let arguments = call.arguments();
            let text = |at: usize| arguments.get(at).and_then(|it| it.string());
            match call.callee() {
                "option" | "requiredOption" => {
                    options += 1;
                    add_usage(
                        &mut commands[at],
                        Term::new(text(0)?, arguments[0], arguments.get(1).copied()),
                    );
                }
                "version" => add_usage(
                    &mut commands[at],
                    Term::new(
                        arguments.get(1).map_or(Some("-V, --version"), |it| it.string())?,
                        call.field("arguments")?,
                        None,
                    ),
                ),
                "command" => {
                    let child = commands.len();
                    commands[at]
                        .subcommands
                        .push((Term::new(text(0)?.split(' ').next()?, arguments[0], None), child));
                    commands.push(Command::default());
                    at = (arguments.len() == 1).then_some(child)?;
                }
                "alias" => {
                    let parent = commands.iter_mut().find(|it| it.subcommands.iter().any(|it| it.1 == at))?;
                    parent.subcommands.push((Term::new(text(0)?, arguments[0], None), at));
                }
                "argument" | "arguments" | "action" => commands[at].has_operands = true,
                "parse" | "parseAsync" => is_parsed = true,
                "description" | "summary" => {
                    let names =
                        commands.iter_mut().flat_map(|it| &mut it.subcommands).filter(|it| it.1 == at);
                    names.for_each(|(term, _)| term.help = arguments.first().and_then(|it| it.wording()));
                }
                "name" | "usage" | "addHelpText" | "showHelpAfterError" => {}
                "opts" | "help" | "outputHelp" | "error" => break,
                _ => return None,
            }
        }

        let around = methods.last().unwrap_or(&start).parent()?;
        match around.kind() {
            _ if methods.iter().any(|it| it.callee() == "opts") => {}
            "variable_declarator" if around.field("name")?.id() != start.id() => {
                _ = held.insert(around.text_of("name"), at)
            }
            "variable_declarator" | "expression_statement" | "import_specifier" | "await_expression" => {}
            "member_expression" if around.text_of("property") == "args" => {}
            _ => return None,
        }
    }

    // A command's flags also work after its subcommands, and `help` is one of those.
    commands.push(Command { is_open: true, ..Command::default() });
    let help = commands.len() - 1;
    for at in 0..help {
        let Command { flags, subcommands, .. } = commands[at].clone();
        subcommands.iter().for_each(|&(_, child)| commands[child].flags.extend(flags.iter().cloned()));
        commands[at]
            .subcommands
            .extend(subcommands.first().map(|it| (Term { help: None, ..it.0.spelled("help") }, help)));
    }
    let written = calls.iter().filter(|it| ["option", "requiredOption"].contains(&it.callee())).count();
    (is_parsed && made.len() <= 1 && options == written).then_some(commands)
}

/// From text such as `-p, --port <number>`.
fn add_usage(command: &mut Command, declared: Term) {
    let usage = &declared.name;
    let takes = match (usage.contains('[') || usage.contains("..."), usage.contains('<')) {
        (true, _) => Takes::Unknown,
        (_, true) => Takes::Value,
        _ => Takes::Nothing,
    };
    usage
        .split([' ', ',', '|'])
        .filter(|it| it.starts_with('-'))
        .for_each(|name| command.add(declared.spelled(name), takes));
}
