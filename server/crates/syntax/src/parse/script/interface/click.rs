//! click and typer, whose commands are decorated functions.

use super::super::grammar::{Node, only};
use super::{Command, Takes, Term};
use crate::text::pattern;

/// The methods that put one command under another.
const JOINS: [&str; 2] = ["add_command", "add_typer"];

pub(super) fn read(root: Node) -> Option<Vec<Command>> {
    let widens = pattern!(
        r"ignore_unknown_options|allow_extra_args|allow_interspersed|token_normalize|help_option_names|\bcls\s*=|\bcommands\s*=|\bchain\s*=|\bparams\s*=|\.params\b|\.(?:command|callback)\([^()]*\)\("
    );
    if widens.is_match(root.text()) {
        return None;
    }

    let mut functions = Vec::new();
    for decorated in root.all_with("@", &["decorated_definition"]) {
        let decorators = decorated.children().into_iter().filter(|it| it.kind() == "decorator");
        let decorators: Vec<Node> = decorators.flat_map(Node::children).collect();
        let is_maker = |it: &&Node| pattern!(r"^(?:\w+\.)?(?:command|group|callback)\b").is_match(it.text());
        if let Some(&maker) = decorators.iter().find(is_maker) {
            let maker = (maker.kind() == "call").then_some(maker)?;
            functions.push(Function { definition: decorated.field("definition")?, maker, decorators });
        }
    }

    let calls = root.all(&["call"]);
    if let Some(run) = only(calls.iter().filter(|it| it.text_of("function") == "typer.run")) {
        let name = run.arguments().first()?.text();
        let main = only(root.children().into_iter().filter(|it| it.text_of("name") == name))?;
        return Some(vec![from_parameters(main)?]);
    }

    // Each mention must be a call, or a group may gain commands out of sight.
    let joins: Vec<Node> = calls.iter().copied().filter(|it| JOINS.contains(&it.callee())).collect();
    if joins.len() != JOINS.iter().map(|it| root.text().matches(it).count()).sum::<usize>() {
        return None;
    }

    let apps: Vec<Node> = calls.into_iter().filter(|it| it.callee() == "Typer").collect();
    if apps.is_empty() { click(root, &functions, &joins) } else { typer(root, &apps, &functions, &joins) }
}

struct Function<'a> {
    definition: Node<'a>,
    /// The decorator that makes it a command.
    maker: Node<'a>,
    decorators: Vec<Node<'a>>,
}

impl<'a> Function<'a> {
    fn name(&self) -> &'a str {
        self.definition.text_of("name")
    }

    fn owner(&self) -> &'a str {
        self.maker.receiver().map_or("", Node::text)
    }

    /// Releases differ in how they derive a name, so each way counts.
    fn names(&self) -> Option<Vec<Term>> {
        let docstring = self.definition.field("body")?.children().first().and_then(|it| only(it.children()));
        let help = self.maker.keyword("help").or(docstring);
        if let Some(name) = self.maker.arguments().first().copied().or(self.maker.keyword("name")) {
            return Some(vec![Term::new(name.string()?, name, help)]);
        }

        let place = self.definition.field("name")?;
        let term = Term::new(place.text().to_lowercase().replace('_', "-"), place, help);
        Some(vec![term.spelled(pattern!(r"-(?:command|cmd|group|grp)$").replace(&term.name, "")), term])
    }
}

/// Code elsewhere may add to a group that it is handed.
fn is_passed_on(root: Node, name: &str) -> bool {
    let is_it = |it: &Node| it.field("value").unwrap_or(*it).text() == name;
    let mut lists = root.all_with(name, &["argument_list"]).into_iter();
    lists.any(|list| {
        list.children().iter().any(is_it) && list.parent().is_some_and(|call| !JOINS.contains(&call.callee()))
    })
}

/// The variable whose command a call puts under another.
fn joined(join: Node<'_>) -> &str {
    join.arguments().first().map_or("", |it| it.text())
}

fn click(root: Node, functions: &[Function], joins: &[Node]) -> Option<Vec<Command>> {
    let is_first =
        |it: &&Function| it.owner() == "click" && !joins.iter().any(|&join| joined(join) == it.name());
    let first = only(functions.iter().filter(is_first))?;
    let others = functions.iter().filter(|it| !is_first(it));
    let functions: Vec<&Function> = [first].into_iter().chain(others).collect();

    let mut commands = Vec::new();
    for function in &functions {
        let mut command =
            from_decorators(function).unwrap_or(Command { is_open: true, ..Command::default() });
        let name = function.name();
        for (at, child) in functions.iter().enumerate().filter(|(_, it)| it.owner() == name) {
            command.subcommands.extend(child.names()?.into_iter().map(|name| (name, at)));
        }
        command.is_open |= function.maker.callee() == "group" && is_passed_on(root, name);
        commands.push(command);
    }

    let position = |name: &str| only((0..functions.len()).filter(|&at| functions[at].name() == name));
    for &join in joins {
        let parent = &mut commands[position(join.receiver()?.text())?];
        let Some(at) = position(joined(join)) else {
            parent.is_open = true;
            continue;
        };

        let mut names = functions[at].names()?;
        if let Some(name) = join.arguments().get(1).copied().or(join.keyword("name")) {
            names = vec![Term { help: names.pop()?.help, ..Term::new(name.string()?, name, None) }];
        }
        parent.subcommands.extend(names.into_iter().map(|name| (name, at)));
    }

    for (command, function) in commands.iter_mut().zip(functions) {
        command.is_open |= function.maker.callee() == "group" && command.subcommands.is_empty();
    }
    Some(commands)
}

fn from_decorators(function: &Function) -> Option<Command> {
    let mut command = Command::default();
    if function.maker.keyword("context_settings").is_some() {
        return None;
    }

    for &decorator in function.decorators.iter().filter(|it| it.id() != function.maker.id()) {
        match decorator.field("function").unwrap_or(decorator).text().strip_prefix("click.")? {
            "pass_context" | "pass_obj" => {}
            "argument" => command.has_operands = true,
            kind @ ("option" | "version_option") => {
                let names = decorator.arguments();
                let is_switch = ["is_flag", "count", "flag_value", "nargs"]
                    .iter()
                    .any(|it| decorator.keyword(it).is_some())
                    || names.iter().any(|name| name.text().contains('/'));
                let takes = if is_switch { Takes::Unknown } else { Takes::Value };
                add_names(&mut command, &names, decorator.keyword("help"), takes)?;
                if kind == "version_option" {
                    command.add(Term::new("--version", decorator, None), Takes::Rest);
                }
            }
            _ => return None,
        }
    }
    Some(command)
}

fn add_names(command: &mut Command, places: &[Node], help: Option<Node>, takes: Takes) -> Option<()> {
    for &place in places {
        let names = place.string()?.split('/').map(str::trim).filter(|name| name.starts_with('-'));
        names.for_each(|name| command.add(Term::new(name, place, help), takes));
    }
    Some(())
}

fn typer(root: Node, apps: &[Node], functions: &[Function], joins: &[Node]) -> Option<Vec<Command>> {
    let mut apps: Vec<(&str, Node)> =
        apps.iter().map(|&it| Some((it.parent()?.field("left")?.text(), it))).collect::<Option<_>>()?;
    let is_joined = |name: &str| joins.iter().any(|&join| joined(join) == name);
    let first = only((0..apps.len()).filter(|&at| !is_joined(apps[at].0)))?;
    apps.swap(0, first);

    let mut makers = apps.iter().map(|it| &it.1).chain(joins);
    if functions.is_empty() || makers.any(|it| it.keyword("callback").is_some()) {
        return None;
    }

    let position = |name: &str| only((0..apps.len()).filter(|&at| apps[at].0 == name));
    let mut commands = vec![Command::default(); apps.len()];
    for function in functions {
        let app = position(function.owner())?;
        let command = from_parameters(function.definition)
            .filter(|_| {
                function.decorators.len() == 1 && function.maker.keyword("context_settings").is_none()
            })
            .unwrap_or(Command { is_open: true, ..Command::default() });

        // A lone command is the script itself.
        if function.maker.callee() == "callback" || (functions.len() == 1 && joins.is_empty()) {
            commands[app] =
                Command { subcommands: std::mem::take(&mut commands[app].subcommands), ..command };
        } else {
            let at = commands.len();
            commands[app].subcommands.extend(function.names()?.into_iter().map(|name| (name, at)));
            commands.push(command);
        }
    }

    for &join in joins {
        // Releases differ in what they make of a group with no name.
        let group = || {
            let at = position(joined(join))?;
            let given = |key: &str| join.keyword(key).or(apps[at].1.keyword(key));
            let name = given("name")?;
            Some((Term::new(name.string()?, name, given("help")), at))
        };
        let parent = &mut commands[position(join.receiver()?.text())?];
        parent.is_open |= group().is_none();
        parent.subcommands.extend(group());
    }

    for (command, (name, _)) in commands.iter_mut().zip(&apps) {
        command.is_open |= is_passed_on(root, name);
    }
    commands[0].add(Term::new("--install-completion", functions[0].maker, None), Takes::Rest);
    commands[0].add(Term::new("--show-completion", functions[0].maker, None), Takes::Rest);
    Some(commands)
}

fn from_parameters(function: Node) -> Option<Command> {
    let mut command = Command::default();
    for parameter in function.field("parameters")?.children() {
        let place = *parameter.all(&["identifier"]).first()?;
        let name = place.text().to_lowercase().replace('_', "-");
        let (kind, calls) = (parameter.text_of("type"), parameter.all(&["call"]));
        let takes = if kind.contains("bool") || kind.is_empty() { Takes::Unknown } else { Takes::Value };
        let declared = calls.iter().find(|it| ["Option", "Argument"].contains(&it.callee()));

        // A type or a default that is defined elsewhere may carry names.
        let is_plain =
            pattern!(r"^(?:str|int|float|bool|Path|None|Optional|[lL]ist|(?:typer\.)?Context|[\[\]| ])*$")
                .is_match(kind)
                && parameter
                    .field("value")
                    .is_none_or(|it| !["identifier", "attribute", "call"].contains(&it.kind()));
        if declared.is_none() && !is_plain {
            return None;
        }

        let is_option = declared.map_or(parameter.field("value").is_some(), |it| it.callee() == "Option");
        if !is_option {
            command.has_operands |= !kind.ends_with("Context");
            continue;
        }

        let arguments = declared.map(|it| it.arguments()).unwrap_or_default();
        let defaults = usize::from(!kind.contains("Annotated"));
        let names = arguments.get(defaults..).unwrap_or_default();
        let help = declared.and_then(|it| it.keyword("help"));
        add_names(&mut command, names, help, takes)?;
        if names.is_empty() {
            command.add(Term::new(format!("--{name}"), place, help), takes);
            if takes == Takes::Unknown {
                command.add(Term::new(format!("--no-{name}"), place, help), takes);
            }
        }
    }
    Some(command)
}
