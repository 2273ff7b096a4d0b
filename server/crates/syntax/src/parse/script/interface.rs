//! The flags and subcommands that a script's own parser takes, and what it would refuse of a call.

mod argparse;
mod click;
mod javascript;
mod shell;
mod yargs;

use super::Language;
use super::grammar::Node;
use crate::text::{Span, pattern};

/// Stands for a function's body in an outline.
pub(super) const LEFT_OUT: &str = "__left_out__";

/// The script itself is the first command.
pub struct Interface(Vec<Command>);

/// A flag or a subcommand.
#[derive(Clone, Debug)]
pub struct Term {
    pub name: String,
    /// Where the script declares it. For one that the library adds, such as `--help`, where the parser is made.
    pub span: Span,
    pub help: Option<String>,
}

impl Term {
    fn new(name: impl Into<String>, place: Node, help: Option<Node>) -> Term {
        Term { name: name.into(), span: place.span(), help: help.and_then(Node::wording) }
    }

    fn spelled(&self, name: impl Into<String>) -> Term {
        Term { name: name.into(), ..self.clone() }
    }
}

#[derive(Clone, Default)]
struct Command {
    flags: Vec<(Term, Takes)>,
    /// Each with its command's position.
    subcommands: Vec<(Term, usize)>,
    /// Not all that it takes is known.
    is_open: bool,
    abbreviates: bool,
    /// A word may be something other than a subcommand.
    has_operands: bool,
    ends_at_operand: bool,
    /// No function whose body an outline has left out could change it.
    is_whole_in_an_outline: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Value,
    /// Any number of words that are not flags.
    Unknown,
    Rest,
}

pub struct Refusal<'a> {
    /// The word's position in the call.
    pub at: usize,
    /// Without any `=value`.
    pub name: &'a str,
    /// The subcommand that it follows.
    pub after: Option<&'a str>,
    /// What could stand there.
    pub known: Vec<&'a str>,
}

impl Interface {
    /// A quick test, which spares most scripts from being parsed.
    pub fn may_be_in(language: Language, text: &str) -> bool {
        match language {
            Language::Python if text.contains("ArgumentParser") => text.contains("parse_args"),
            Language::Python => ["import click", "from click", "import typer", "from typer"]
                .iter()
                .any(|it| text.contains(it)),
            Language::Shell => text.contains("esac") && text.contains("exit"),
            _ => {
                let imports =
                    |module: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{module}{quote}")));
                imports("commander") || imports("yargs") || (text.contains("parseArgs") && imports("util"))
            }
        }
    }

    pub(super) fn read(language: Language, root: Node) -> Option<Self> {
        let commands = match language {
            Language::Python if reads_argv_itself(root) => None,
            Language::Python if root.text().contains("ArgumentParser") => argparse::read(root),
            Language::Python => click::read(root),
            Language::Shell => shell::read(root),
            Language::JavaScript | Language::TypeScript => javascript::read(root),
        };
        commands.map(Interface)
    }

    pub(super) fn is_whole_in_an_outline(&self) -> bool {
        self.0[0].is_whole_in_an_outline
    }

    /// The flags and subcommands that may follow the words. None may where a flag's value is due.
    pub fn terms_after(&self, words: &[&str]) -> impl Iterator<Item = &Term> + use<'_> {
        let (mut command, mut words, mut is_due) = (&self.0[0], words.iter(), false);
        while let Some(word) = words.next() {
            if word.starts_with('-') && !word.contains('=') && command.takes(word) == Some(Takes::Value) {
                is_due = words.next().is_none();
            } else if let Some(next) = command.subcommand(word) {
                command = &self.0[next];
            }
        }

        let all = command.flags.iter().map(|it| &it.0).chain(command.subcommands.iter().map(|it| &it.0));
        all.filter(move |_| !is_due)
    }

    /// Reads the words up to the first whose part in the call is not clear.
    pub fn refusals<'a>(&'a self, words: &[&'a str]) -> Vec<Refusal<'a>> {
        let (mut command, mut after, mut pending) = (&self.0[0], None, Takes::Nothing);
        let mut refusals = Vec::new();

        for (at, &word) in words.iter().enumerate() {
            if command.is_open || pending == Takes::Rest || word == "--" {
                break;
            }

            let name = word.split('=').next().unwrap_or(word);
            if pending == Takes::Value {
                pending = Takes::Nothing;
            } else if is_a_flag(name) && !word.contains(' ') {
                let takes = command.takes(name);
                if takes.is_none() {
                    if ["-h", "--help"].contains(&name) {
                        break;
                    }
                    let known = command.flags.iter().map(|(term, _)| &*term.name).collect();
                    refusals.push(Refusal { at, name, after, known });
                }
                pending = if name == word { takes.unwrap_or(Takes::Unknown) } else { Takes::Nothing };
            } else if let Some(next) = command.subcommand(word) {
                (command, after, pending) = (&self.0[next], Some(word), Takes::Nothing);
            } else if !command.subcommands.is_empty() {
                if may_be_a_subcommand(word) && pending == Takes::Nothing && !command.has_operands {
                    let known = command.subcommands.iter().map(|(term, _)| &*term.name).collect();
                    refusals.push(Refusal { at, name, after, known });
                }
                break;
            } else if command.ends_at_operand {
                break;
            }
        }
        refusals
    }
}

impl Command {
    fn add(&mut self, flag: Term, takes: Takes) {
        self.flags.push((flag, takes));
    }

    fn subcommand(&self, word: &str) -> Option<usize> {
        self.subcommands.iter().find(|it| it.0.name == word).map(|it| it.1)
    }

    fn takes(&self, written: &str) -> Option<Takes> {
        let find = |fits: &dyn Fn(&str) -> bool| self.flags.iter().find(|it| fits(&it.0.name)).map(|it| it.1);
        find(&|name| name == written)
            .or_else(|| find(&|name| self.abbreviates && name.starts_with(written)))
            // `-n5` and `-xvf` start with a short flag.
            .or_else(|| find(&|name| name.len() == 2 && written.starts_with(name)).map(|_| Takes::Unknown))
    }
}

pub(super) fn is_a_flag(word: &str) -> bool {
    pattern!(r"^--?[a-zA-Z][a-zA-Z0-9_-]*$").is_match(word)
}

pub(super) fn may_be_a_subcommand(word: &str) -> bool {
    pattern!(r"^[a-z][a-z0-9_:-]*$").is_match(word)
}

/// Such a Python script may act on a word, or drop it, before its parser sees it.
fn reads_argv_itself(root: Node) -> bool {
    let is_harmless = |argv: Node| {
        let Some(parent) = argv.parent() else { return false };
        let call = parent.parent().and_then(Node::parent).map_or("", Node::callee);
        parent.text() == "sys.argv[0]"
            || parent.parent().is_some_and(|call| call.callee() == "len")
            || (parent.text() == "sys.argv[1:]" && ["main", "parse_args"].contains(&call))
    };
    root.all_with("sys.argv", &["attribute"])
        .into_iter()
        .any(|it| it.text() == "sys.argv" && !is_harmless(it))
}
