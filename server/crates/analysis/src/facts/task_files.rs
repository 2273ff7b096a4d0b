//! The tasks that a `package.json`, a Makefile or a justfile defines.

use syntax::text::Captures;

use super::references::Form;
use syntax::parse::yaml::{self, Node};
use syntax::text::lines::{line_start, lines};
use syntax::text::{Span, pattern, without_bom};

/// How much of a rule is kept to be shown.
const MAX_LINES: usize = 20;

/// What npm runs though no script has the name.
pub const IMPLIED_SCRIPTS: [&str; 2] = ["start", "env"];

#[derive(Clone)]
pub struct Task {
    pub name: String,
    /// That of the name.
    pub span: Span,
    pub command: String,
}

#[derive(Default)]
pub struct Defined {
    pub tasks: Vec<Task>,
    /// Files that define more, from this one's folder.
    pub includes: Vec<String>,
    /// It may define more than can be read from it.
    pub is_open: bool,
}

/// What such a task is called.
pub fn noun(form: Form) -> &'static str {
    match form {
        Form::MakeTarget => "target",
        Form::JustRecipe => "recipe",
        _ => "script",
    }
}

/// What the file that defines such tasks may be called.
pub fn names_for(form: Form) -> &'static [&'static str] {
    match form {
        Form::MakeTarget => &["GNUmakefile", "makefile", "Makefile"],
        Form::JustRecipe => &["justfile", "Justfile", ".justfile"],
        _ => &["package.json"],
    }
}

pub fn is_one(name: &str) -> bool {
    [Form::PackageScript, Form::MakeTarget, Form::JustRecipe]
        .iter()
        .any(|&form| names_for(form).contains(&name))
        || [".mk", ".just"].iter().any(|ending| name.ends_with(ending))
}

/// `None` if the file is broken.
pub fn read(form: Form, text: &str) -> Option<Defined> {
    match form {
        Form::MakeTarget => Some(targets(text)),
        Form::JustRecipe => Some(recipes(text)),
        _ => scripts(text),
    }
}

fn scripts(text: &str) -> Option<Defined> {
    let package = yaml::parse_json(text).ok()?;
    let task = |(name, command): &(Node, Node)| {
        Some(Task { name: name.text()?.into(), span: name.inner(), command: command.text()?.into() })
    };
    let tasks = package.get("scripts").into_iter().flat_map(Node::entries).filter_map(task).collect();
    Some(Defined { tasks, ..Defined::default() })
}

fn targets(text: &str) -> Defined {
    // Spaces of the same length keep each name in its place.
    let joined = pattern!(r"\\\r?\n").rewrite(text, |found: &Captures| " ".repeat(found[0].len()));
    let mut defined = Defined::default();

    let statements = lines(without_bom(&joined)).filter(|line| !line.starts_with('\t'));
    for line in statements.filter_map(|line| line.split('#').next()) {
        if let Some(include) = pattern!(r"^\s*[-s]?include\s+(.*)").captures(line) {
            defined.includes.extend(include[1].split_whitespace().map(String::from));
        } else if line.contains("$(eval") {
            defined.is_open = true;
        } else if let Some(rule) = pattern!(r"^([^=:]+)::?(?:[^=:]|$)").captures(line) {
            let names = rule.get(1).into_iter().flat_map(|names| names.as_str().split_whitespace());
            defined.tasks.extend(names.map(|name| rule_at(text, Span::of(name, &joined))));
        }
    }

    // A pattern with an ending, such as `%.o`, makes files and no name that is checked.
    let is_open = |Task { name, .. }: &Task| {
        name.contains('$') || name == ".DEFAULT" || (name.contains('%') && !name.contains('.'))
    };
    let is_computed = |file: &String| file.contains(['$', '*']);
    defined.is_open |= defined.tasks.iter().any(is_open) || defined.includes.iter().any(is_computed);
    defined
}

fn recipes(text: &str) -> Defined {
    let mut defined = Defined::default();

    for line in lines(without_bom(text)) {
        if pattern!(r"^set\s+fallback").is_match(line) {
            defined.is_open = true;
        } else if let Some(import) = pattern!(r#"^import\??\s+["']([^"']+)"#).captures(line) {
            defined.includes.push(import[1].into());
        } else if let Some(found) =
            pattern!(r"^(?:alias|mod\??)\s+([\w-]+)|^@?([\w-]+)[^:]*:(?:[^=]|$)").captures(line)
        {
            let name = found.get(1).or(found.get(2));
            defined.tasks.extend(name.map(|name| rule_at(text, Span::of(name.as_str(), text))));
        }
    }
    defined
}

/// The line of a target's or a recipe's name, and the indented ones below it.
fn rule_at(text: &str, name: Span) -> Task {
    let mut rest = lines(without_bom(&text[line_start(text, name.start())..]));
    let head = rest.next();
    let body = rest.take_while(|line| line.starts_with([' ', '\t'])).take(MAX_LINES);

    let command = Vec::from_iter(head.into_iter().chain(body)).join("\n");
    Task { name: name.slice(text).into(), span: name, command }
}
