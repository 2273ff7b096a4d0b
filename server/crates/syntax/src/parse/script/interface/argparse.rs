//! argparse: follows each parser from where it is made to `parse_args`, through the file's own functions.

use std::collections::{HashMap, HashSet};

use super::super::grammar::{Node, only};
use super::{Command, LEFT_OUT, Takes, Term};

const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 300_000;

/// The parser that each variable holds. A group stands for its parser.
type Scope<'a> = HashMap<&'a str, usize>;

#[derive(Default)]
struct Reader<'a> {
    functions: HashMap<&'a str, Node<'a>>,
    globals: Scope<'a>,
    commands: Vec<Command>,
    followed: HashSet<usize>,
    parsed: Option<usize>,
    /// A parser was handed to a function whose body an outline has left out.
    has_left_out: bool,
    depth: usize,
    steps: usize,
}

pub(super) fn read(root: Node) -> Option<Vec<Command>> {
    let calls = root.all_with("parse_", &["call"]);
    let parsers =
        calls.iter().filter(|it| it.callee().starts_with("parse_") && it.callee().ends_with("_args"));
    let parse = *only(parsers.filter(|it| it.receiver().is_some() && !is_given_a_list(**it)))?;
    let home = parse.ancestors().find(|it| it.kind() == "function_definition");

    // A list that is worked on first may no longer be the command line.
    let is_untouched = |list: Node| {
        let uses = home
            .unwrap_or(root)
            .all_with(list.text(), &["identifier"])
            .into_iter()
            .filter(|it| it.text() == list.text());
        list.text() == "sys.argv[1:]"
            || (home.is_some_and(|it| it.text_of("parameters").contains(list.text())) && uses.count() <= 3)
    };
    if !parse.arguments().first().copied().or(parse.keyword("args")).is_none_or(is_untouched) {
        return None;
    }

    let functions = root.all_with("def", &["function_definition"]).into_iter();
    let functions = functions.filter(|it| it.ancestors().all(|around| around.kind() != "class_definition"));
    let functions = functions.map(|it| (it.text_of("name"), it)).collect();
    let (mut reader, mut scope) = (Reader { functions, ..Reader::default() }, Scope::new());
    for statement in root.children() {
        reader.follow(statement, &mut scope)?;
        reader.globals = scope.clone();
    }
    if let Some(home) = home.filter(|_| reader.parsed.is_none()) {
        reader.follow(home.field("body")?, &mut scope)?;
    }

    let calls = root.all_with("add_", &["call"]);
    let mut additions = calls.iter().filter(|it| ["add_argument", "add_parser"].contains(&it.callee()));
    let first = reader.parsed.filter(|_| additions.all(|it| reader.followed.contains(&it.id())))?;
    let mut commands = reader.commands;
    commands.insert(0, Command { is_whole_in_an_outline: !reader.has_left_out, ..commands[first].clone() });
    commands.iter_mut().flat_map(|it| &mut it.subcommands).for_each(|(_, at)| *at += 1);
    Some(commands)
}

impl<'a> Reader<'a> {
    /// The parser that the node gives, if any. The outer `None` means that a parser went out of sight.
    fn follow(&mut self, node: Node<'a>, scope: &mut Scope<'a>) -> Option<Option<usize>> {
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        if self.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return None;
        }

        let mut given = None;
        match node.kind() {
            "function_definition" | "class_definition" | "string" => {}
            "identifier" => given = scope.get(node.text()).copied(),
            "call" => given = self.call(node, scope)?,
            "attribute" => _ = self.follow(node.field("object")?, scope)?,
            "keyword_argument" => given = self.follow(node.field("value")?, scope)?,
            "assignment" => {
                let left = node.field("left")?;
                match node.field("right").map_or(Some(None), |right| self.follow(right, scope))? {
                    Some(parser) => scope.insert((left.kind() == "identifier").then(|| left.text())?, parser),
                    None => scope.remove(left.text()),
                };
            }
            kind => {
                for child in node.children() {
                    match (self.follow(child, scope)?, kind) {
                        (None, _) | (_, "expression_statement") => {}
                        (parser, "return_statement" | "block") => given = parser,
                        _ => return None,
                    }
                }
            }
        }
        self.depth -= 1;
        Some(given)
    }

    fn call(&mut self, call: Node<'a>, scope: &mut Scope<'a>) -> Option<Option<usize>> {
        if call.callee() == "ArgumentParser" {
            return self.make(call, scope).map(Some);
        }
        if let Some(receiver) = call.receiver()
            && let Some(parser) = self.follow(receiver, scope)?
        {
            return self.method(parser, call, scope);
        }

        let function = self.functions.get(call.text_of("function")).copied();
        let parameters =
            function.and_then(|it| it.field("parameters")).map(Node::children).unwrap_or_default();
        let mut passed = Scope::new();
        for (at, argument) in call.field("arguments")?.children().into_iter().enumerate() {
            if let Some(parser) = self.follow(argument, scope)? {
                let name =
                    argument.field("name").or(parameters.get(at).copied()).filter(|_| function.is_some())?;
                passed.insert(name.all(&["identifier"]).first()?.text(), parser);
            }
        }

        match function.filter(|it| !passed.is_empty() || it.text().contains("ArgumentParser(")) {
            Some(function) => {
                self.has_left_out |= function.text_of("body") == LEFT_OUT;
                let mut inner = self.globals.clone();
                inner.extend(passed);
                self.follow(function.field("body")?, &mut inner)
            }
            None => Some(None),
        }
    }

    fn make(&mut self, call: Node<'a>, scope: &mut Scope<'a>) -> Option<usize> {
        let mut command = Command {
            abbreviates: call.keyword("allow_abbrev").is_none_or(|it| it.text() != "False"),
            is_open: call.keyword("prefix_chars").is_some() || has_splat(call),
            ..Command::default()
        };
        command.add(Term::new("--help", call, None), Takes::Rest);

        if let Some(parents) = call.keyword("parents") {
            for parent in (parents.kind() == "list").then(|| parents.children())? {
                let parent = self.follow(parent, scope)??;
                let parent = &self.commands[parent];
                command.flags.extend(parent.flags.iter().cloned());
                command.is_open |= parent.is_open || !parent.subcommands.is_empty();
                command.has_operands |= parent.has_operands;
            }
        }
        self.commands.push(command);
        Some(self.commands.len() - 1)
    }

    fn method(&mut self, parser: usize, call: Node<'a>, scope: &mut Scope<'a>) -> Option<Option<usize>> {
        self.followed.insert(call.id());
        match call.callee() {
            "add_argument" => {
                let is_read = add_argument(&mut self.commands[parser], call).is_some();
                self.commands[parser].is_open |= !is_read;
            }
            "add_parser" => {
                let child = self.make(call, scope)?;
                let mut names = Vec::from_iter(call.arguments().first().copied());
                if let Some(aliases) = call.keyword("aliases") {
                    names.extend(["list", "tuple"].contains(&aliases.kind()).then(|| aliases.children())?);
                }

                let term = |name: Node| Some(Term::new(name.string()?, name, call.keyword("help")));
                let names: Option<Vec<Term>> = names.into_iter().map(term).collect();
                let command = &mut self.commands[parser];
                command.is_open |= names.as_ref().is_none_or(Vec::is_empty);
                command.subcommands.extend(names.into_iter().flatten().map(|name| (name, child)));
                return Some(Some(child));
            }
            "add_subparsers" if call.keyword("parser_class").is_none() => return Some(Some(parser)),
            "add_argument_group" | "add_mutually_exclusive_group" => return Some(Some(parser)),
            "parse_args" if is_given_a_list(call) => {}
            "parse_args" => self.parsed = Some(parser),
            "set_defaults" | "error" | "exit" | "print_help" | "print_usage" | "format_help"
            | "format_usage" => {}
            _ => return None,
        }
        Some(None)
    }
}

/// As in `parse_args([name, "-h"])`, which prints a subcommand's help.
fn is_given_a_list(call: Node) -> bool {
    call.arguments().first().is_some_and(|it| it.kind() == "list")
}

fn has_splat(call: Node) -> bool {
    call.arguments().iter().any(|it| it.kind().ends_with("_splat"))
}

fn add_argument(command: &mut Command, call: Node) -> Option<()> {
    let action = call.keyword("action").map_or("store", |it| it.string().unwrap_or(it.text()));
    let count = call.keyword("nargs").map(|it| it.string().unwrap_or(it.text()));
    let negates = action.ends_with("BooleanOptionalAction");
    let takes = match (action, count) {
        (_, Some(count)) if !["?", "*", "+"].contains(&count) && count.parse::<u8>().is_err() => return None,
        ("help" | "version", _) => Takes::Rest,
        ("store" | "append" | "extend", None) => Takes::Value,
        ("store" | "append" | "extend", Some(_)) => Takes::Unknown,
        ("store_true" | "store_false" | "store_const" | "append_const" | "count", _) => Takes::Nothing,
        _ if negates => Takes::Nothing,
        // An action of the script's own may add names.
        _ => return None,
    };

    for place in call.arguments() {
        let name = place.string()?;
        if !name.starts_with('-') {
            command.has_operands = true;
            continue;
        }

        let flag = Term::new(name, place, call.keyword("help"));
        command.add(flag.clone(), takes);
        if negates {
            command.add(flag.spelled(name.replacen("--", "--no-", 1)), takes);
        }
    }
    Some(())
}
