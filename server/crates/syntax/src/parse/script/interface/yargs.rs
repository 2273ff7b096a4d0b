//! yargs, where it is strict. Otherwise it takes any word.

use super::super::grammar::{Node, only};
use super::javascript::{chain, entries, key_of};
use super::{Command, Takes, Term};
use crate::text::{Captures, pattern};

const MAX_COMMANDS: usize = 200;

pub(super) fn read(calls: &[Node]) -> Option<Vec<Command>> {
    let methods = chain(*only(calls.iter().filter(|it| it.text_of("function") == "yargs"))?);
    let last = methods.last()?;
    let is_parsed = last.callee().starts_with("parse") || last.parent()?.text_of("property") == "argv";
    let has = |method: &str| methods.iter().any(|it| it.callee() == method);
    if !is_parsed || !(has("strict") || has("strictOptions")) {
        return None;
    }

    let mut commands = vec![Command::default()];
    for name in ["help", "version"] {
        add_flag(&mut commands[0], &Term::new(name, methods[0].field("arguments")?, None));
    }
    methods.iter().try_for_each(|&call| apply(call, &mut commands, 0))?;

    // A command's flags also work after its subcommands, and theirs work before them.
    let own = commands.clone();
    for (at, command) in own.iter().enumerate() {
        for below in descendants(&own, at) {
            commands[below].flags.extend(command.flags.iter().cloned());
            commands[at].flags.extend(own[below].flags.iter().cloned());
        }
        commands[at].has_operands |= !has("strict");
        let help = command.subcommands.first().map(|it| Term { help: None, ..it.0.spelled("help") });
        commands[at].subcommands.extend(help.map(|term| (term, own.len())));
    }
    commands.push(Command { is_open: true, ..Command::default() });
    Some(commands)
}

fn descendants(commands: &[Command], at: usize) -> Vec<usize> {
    let mut children: Vec<usize> = commands[at].subcommands.iter().map(|it| it.1).collect();
    children.dedup();
    children.into_iter().flat_map(|child| descendants(commands, child).into_iter().chain([child])).collect()
}

/// `None` for a method that may change what is taken in a way that is not followed.
fn apply(call: Node, commands: &mut Vec<Command>, at: usize) -> Option<()> {
    let arguments = call.arguments();
    match (call.callee(), &arguments[..]) {
        ("option" | "options" | "positional", &[name, option]) => {
            add_option(&mut commands[at], name.string()?, name, option)?
        }
        ("option" | "options", &[all]) => add_options(&mut commands[at], all)?,
        ("alias" | "help" | "version" | "boolean" | "string" | "number" | "array" | "count", _) => {
            for &argument in &arguments {
                terms(argument, None)?.iter().for_each(|term| add_flag(&mut commands[at], term));
            }
        }
        ("command", &[module]) => {
            let module = entries(module)?;
            let help = help_in(&module);
            let mut names = terms(*module.get("command")?, help)?;
            names.extend(module.get("aliases").map_or(Some(Vec::new()), |&it| terms(it, help))?);
            add_command(commands, at, &names, module.get("builder").copied())?;
        }
        ("command", &[names, help, ..]) => {
            add_command(commands, at, &terms(names, Some(help))?, arguments.get(2).copied())?
        }
        ("strict" | "strictOptions" | "parse" | "parseSync" | "parseAsync" | "recommendCommands", [])
        | ("usage", [_])
        | ("scriptName" | "example" | "epilog" | "epilogue" | "wrap" | "demandCommand" | "check", _) => {}
        _ => return None,
    }
    Some(())
}

fn add_command(
    commands: &mut Vec<Command>,
    parent: usize,
    usages: &[Term],
    builder: Option<Node>,
) -> Option<()> {
    let at = Some(commands.len()).filter(|&at| at < MAX_COMMANDS)?;
    commands.push(Command::default());

    for usage in usages {
        // A default command, `$0` or `*`, takes the words that no other does.
        let mut words = usage.name.split_whitespace();
        let name = words.next().filter(|it| it.starts_with(char::is_alphanumeric))?;
        commands[parent].subcommands.push((usage.spelled(name), at));

        // An operand can be given as a flag too.
        for operand in words.flat_map(|it| it.trim_matches(['<', '>', '[', ']', '.']).split('|')) {
            commands[at].has_operands = true;
            add_flag(&mut commands[at], &Term { help: None, ..usage.spelled(operand) });
        }
    }

    match builder {
        None => Some(()),
        Some(options) if options.kind() == "object" => add_options(&mut commands[at], options),
        Some(function) => methods_in(function)?.into_iter().try_for_each(|call| apply(call, commands, at)),
    }
}

/// What a builder calls on the parser that it is given. `None` if it hands the parser on.
fn methods_in(builder: Node) -> Option<Vec<Node>> {
    let body = builder.field("body").filter(|_| builder.kind().contains("function"))?;
    let parameters = builder.field("parameters").map(Node::children).unwrap_or_default();
    let Some(parameter) = builder.field("parameter").or(parameters.first().copied()) else {
        return Some(Vec::new()).filter(|_| body.children().is_empty());
    };
    let name =
        Some(parameter.field("pattern").unwrap_or(parameter)).filter(|it| it.kind() == "identifier")?.text();

    let mut methods = Vec::new();
    for start in body.all(&["identifier", "shorthand_property_identifier"]) {
        // The builder of a nested command often gives its own parser the same name.
        let home = start.ancestors().find(|it| it.kind().contains("function"))?;
        let declared = home.field("parameter").or(home.field("parameters"));
        let is_hidden = home.id() != builder.id()
            && declared.is_some_and(|it| it.all(&["identifier"]).iter().any(|it| it.text() == name));
        if start.text() != name || is_hidden {
            continue;
        }

        let calls = chain(start);
        let around = calls.last().unwrap_or(&start).parent()?;
        if around.id() != builder.id()
            && !["return_statement", "expression_statement"].contains(&around.kind())
        {
            return None;
        }
        methods.extend(calls);
    }
    Some(methods)
}

fn add_options(command: &mut Command, all: Node) -> Option<()> {
    let mut options = Vec::from_iter(entries(all)?);
    options.sort_by_key(|&(name, _)| name);
    options.into_iter().try_for_each(|(name, option)| add_option(command, name, key_of(option)?, option))
}

fn add_option(command: &mut Command, name: &str, place: Node, option: Node) -> Option<()> {
    let option = entries(option)?;
    let help = help_in(&option);
    add_flag(command, &Term::new(name, place, help));

    let aliases = option.get("alias").map_or(Some(Vec::new()), |&it| terms(it, help))?;
    aliases.iter().for_each(|alias| add_flag(command, alias));
    Some(())
}

fn help_in<'a>(entries: &std::collections::HashMap<&str, Node<'a>>) -> Option<Node<'a>> {
    ["describe", "description", "desc"].iter().find_map(|key| entries.get(key).copied())
}

/// In each way that yargs lets it be spelled.
fn add_flag(command: &mut Command, flag: &Term) {
    let dashed = pattern!(r"[A-Z]").replace_all(&flag.name, "-$0").to_lowercase();
    let camel = pattern!(r"-([a-z])").rewrite(&flag.name, |it: &Captures| it[1].to_uppercase());
    for spelling in [&*flag.name, &dashed, &camel] {
        let leads: &[&str] = if spelling.len() == 1 { &["-", "--", "--no-"] } else { &["--", "--no-"] };
        leads.iter().for_each(|lead| command.add(flag.spelled(format!("{lead}{spelling}")), Takes::Unknown));
    }
}

/// From a string, or a list of them.
fn terms(node: Node, help: Option<Node>) -> Option<Vec<Term>> {
    let items = if node.kind() == "array" { node.children() } else { vec![node] };
    items.into_iter().map(|it| Some(Term::new(it.string()?, it, help))).collect()
}
