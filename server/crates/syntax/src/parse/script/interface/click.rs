//! click and typer, whose commands are decorated functions.

use super::super::grammar::{Node, only};
use super::{Command, Takes, Term};
use crate::text::pattern;

pub(super) fn read(root: Node) -> Option<Vec<Command>> {
    let widens = pattern!(
        r"add_command|add_typer|ignore_unknown_options|allow_extra_args|allow_interspersed|token_normalize|help_option_names|\bcls\s*=|\bcommands\s*=|\bchain\s*=|\bparams\s*=|\.params\b|\.(?:command|callback)\([^()]*\)\("
    );
    if widens.is_match(root.text()) {
        return None;
    }

    let mut functions = Vec::new();
    for decorated in root.all(&["decorated_definition"]) {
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

    let apps: Vec<Node> = calls.into_iter().filter(|it| it.callee() == "Typer").collect();
    match apps[..] {
        [] => click(root, &functions),
        [app] if app.keyword("callback").is_none() => typer(root, app.parent()?.text_of("left"), &functions),
        _ => None,
    }
}

struct Function<'a> {
    definition: Node<'a>,
    /// The decorator that makes it a command.
    maker: Node<'a>,
    decorators: Vec<Node<'a>>,
}

impl<'a> Function<'a> {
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
    root.all(&["argument_list"]).into_iter().any(|list| list.children().iter().any(is_it))
}

fn click(root: Node, functions: &[Function]) -> Option<Vec<Command>> {
    let first = only(functions.iter().filter(|it| it.owner() == "click"))?;
    let others = functions.iter().filter(|it| it.owner() != "click");
    let functions: Vec<&Function> = [first].into_iter().chain(others).collect();

    let mut commands = Vec::new();
    for function in &functions {
        let mut command =
            from_decorators(function).unwrap_or(Command { is_open: true, ..Command::default() });
        let name = function.definition.text_of("name");
        for (at, child) in functions.iter().enumerate().filter(|(_, it)| it.owner() == name) {
            command.subcommands.extend(child.names()?.into_iter().map(|name| (name, at)));
        }
        command.is_open |= function.maker.callee() == "group"
            && (command.subcommands.is_empty() || is_passed_on(root, name));
        commands.push(command);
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

fn typer(root: Node, app: &str, functions: &[Function]) -> Option<Vec<Command>> {
    if functions.is_empty() || is_passed_on(root, app) || functions.iter().any(|it| it.owner() != app) {
        return None;
    }

    let mut commands = vec![Command::default()];
    for function in functions {
        let command = from_parameters(function.definition)
            .filter(|_| {
                function.decorators.len() == 1 && function.maker.keyword("context_settings").is_none()
            })
            .unwrap_or(Command { is_open: true, ..Command::default() });

        // A lone command is the script itself.
        if function.maker.callee() == "callback" || functions.len() == 1 {
            commands[0] = Command { subcommands: std::mem::take(&mut commands[0].subcommands), ..command };
        } else {
            let at = commands.len();
            commands[0].subcommands.extend(function.names()?.into_iter().map(|name| (name, at)));
            commands.push(command);
        }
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
