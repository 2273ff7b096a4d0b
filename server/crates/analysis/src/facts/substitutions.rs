//! Text in a body that Claude Code replaces or runs as it loads a skill, to its author's surprise.

use std::collections::HashMap;

use crate::cues;
use syntax::parse::markdown::Markdown;
use syntax::parse::script::{Language, shell};
use syntax::text::lines::{line_at, line_start};
use syntax::text::{Span, finder, pattern};

/// One finding shows them all, and a price list can have hundreds.
const MOST: usize = 10;

#[derive(Debug, Default)]
pub struct Substitutions {
    pub arguments: Vec<FalseArgument>,
    pub uses_arguments: bool,
    /// Examples of `` !`command` `` that really run.
    pub commands: Vec<Span>,
    /// Commands that are meant to run, but that Claude Code cannot check first.
    pub uncheckable: Vec<(Span, Box<str>)>,
}

/// A `$` and one digit.
#[derive(Clone, Copy, Debug)]
pub struct FalseArgument {
    pub span: Span,
    pub digit: char,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Amount,
    FunctionParameter,
    /// It may be meant for the skill's own argument after all, if the skill takes any.
    ScriptParameter,
}

/// The literal parts of each script in a code block, by where the script starts.
type Literals = HashMap<usize, Vec<Span>>;

pub fn find(text: &str, start: usize, body: &Markdown) -> Substitutions {
    let bytes = &text.as_bytes()[start..];
    if memchr::memchr2(b'$', b'!', bytes).is_none() {
        return Substitutions::default();
    }

    let dollars = memchr::memchr_iter(b'$', bytes).map(|at| start + at);
    let marks = finder!("!`").find_iter(bytes).map(|at| start + at);

    let running = marks.take(MOST * 10).filter_map(|at| inline_command(text, at));
    let (examples, meant): (Vec<_>, Vec<_>) = running.partition(|span| is_example(text, body, span.start()));

    let inline = meant.into_iter().map(|span| (span, &text[span.start() + 2..span.end() - 1]));
    let fenced = finder!("```!").find_iter(bytes).take(MOST).filter_map(|at| {
        let (command, _) = text[start + at + 4..].split_once("```")?;
        let is_opening = body.code_block_at(start + at + 3).is_some_and(|block| &*block.language == "!");
        is_opening.then(|| (Span::of(command.trim(), text), command.trim()))
    });
    let uncheckable = inline.chain(fenced).filter(|(_, command)| is_uncheckable(command));

    let mut literals = Literals::new();
    Substitutions {
        uncheckable: uncheckable.take(MOST).map(|(span, command)| (span, command.into())).collect(),
        uses_arguments: finder!("$ARGUMENTS").find(bytes).is_some(),
        arguments: dollars
            .filter(|&at| is_replaced(text, at))
            .take(MOST * 10)
            .filter_map(|at| false_argument(text, body, at, &mut literals))
            .take(MOST)
            .collect(),
        commands: examples.into_iter().take(MOST).collect(),
    }
}

/// Every command that runs as the body loads, whether or not it was meant to.
pub fn commands(body: &str) -> Vec<&str> {
    let marks = finder!("!`").find_iter(body.as_bytes()).filter(|&at| opens_a_command(body, at));
    let inline = marks.filter_map(|at| Some(body[at + 2..].split_once('`')?.0));

    let fences = finder!("```!").find_iter(body.as_bytes());
    let fenced = fences.filter_map(|at| Some(body[at + 4..].split_once("```")?.0));
    inline.chain(fenced).filter(|command| !command.trim().is_empty()).collect()
}

/// Claude Code leaves `$10`, `$1.50`, `$1,000`, `$1k`, `US$1` and `\$1` alone.
fn is_replaced(text: &str, at: usize) -> bool {
    text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit)
        && !pattern!(r"(?-u)^(?:\w|\.\d|,\d{3})").is_match(&text[at + 2..])
        && !text[..at].ends_with(|before: char| before == '\\' || before.is_ascii_uppercase())
}

fn false_argument(text: &str, body: &Markdown, at: usize, literals: &mut Literals) -> Option<FalseArgument> {
    let line = line_at(text, at).slice(text);
    let found = |meaning| FalseArgument {
        span: Span::new(at, at + 2),
        digit: text.as_bytes()[at + 1].into(),
        meaning,
    };

    let Some(block) = body.code_block_at(at) else {
        let before = &text[line_start(text, at)..at];
        let is_money =
            cues::substitutions::BEFORE_MONEY.is_match(before) || cues::substitutions::MONEY.is_match(line);
        return (is_money && before.matches('`').count().is_multiple_of(2)).then(|| found(Meaning::Amount));
    };

    // In a bare command, `$1` may well be meant for the skill's own argument.
    let above = &text[block.span.start()..at];
    let meaning = match pattern!(r"(?m)^\s*(?:function \w|[\w-]+ ?\(\) ?\{)").is_match(above) {
        true => Meaning::FunctionParameter,
        false => above.contains("#!/").then_some(Meaning::ScriptParameter)?,
    };

    let is_shell = matches!(&*block.language, "" | "bash" | "sh" | "shell" | "zsh");
    (is_shell && is_shell_parameter(text, block.span, at, literals)).then(|| found(meaning))
}

/// In a quoted program, such as awk's, `$1` belongs to another language, where `${1}` would be an error.
fn is_shell_parameter(text: &str, block: Span, at: usize, literals: &mut Literals) -> bool {
    let (code, above) = (block.slice(text), &text[block.start()..at]);

    // A here-document may hold a whole script.
    let shebang = above.rfind("#!/");
    if shebang.is_some_and(|start| Language::from_shebang(&above[start..]) != Some(Language::Shell)) {
        return false;
    }

    let fence = pattern!(r"^\s*(?:```|~~~).*").find(above).map_or(0, |fence| fence.end());
    let script = code[shebang.unwrap_or(fence)..].trim_end_matches(['`', '~']);
    let start = Span::of(script, text).start();
    let parts = literals.entry(start).or_insert_with(|| shell::literal_parts(script));
    !parts.iter().any(|part| part.range().contains(&(at - start)))
}

/// Only the forms that were seen to be refused: a `case` statement, and an argument that is a `$(…)` or starts with
/// an unquoted one.
fn is_uncheckable(command: &str) -> bool {
    let tokens = pattern!(
        r#"(?m)(?<bad>(?:^|[;&|])\s*case\s.+?\sin\s|[ \t]\$\([^(]|[ \t]"\$\([^()]+\)"(?:[\s;|&]|$))|\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?:^|\s)\#.*|<<(?s:.*)"#
    );
    tokens.captures_iter(command).any(|token| token.name("bad").is_some())
}

fn inline_command(text: &str, at: usize) -> Option<Span> {
    let length = text[at + 2..line_at(text, at).end()].find('`').filter(|&length| length > 0)?;
    opens_a_command(text, at).then(|| Span::new(at, at + length + 3))
}

/// It runs after a space or at the start of a line, unless a single backtick has opened a code span.
fn opens_a_command(text: &str, at: usize) -> bool {
    let before = &text[line_start(text, at)..at];
    !before.ends_with(|last: char| !last.is_whitespace())
        && before.replace("``", "").matches('`').count().is_multiple_of(2)
}

fn is_example(text: &str, body: &Markdown, at: usize) -> bool {
    text[line_start(text, at)..at].matches("``").count() % 2 == 1
        || body.in_comment(at)
        || body.code_block_at(at).is_some_and(|block| {
            let lead_in = text[..block.span.start()].trim_end().rsplit('\n').next().unwrap_or("");
            matches!(&*block.language, "markdown" | "md" | "yaml")
                || cues::substitutions::TEACHES_SYNTAX.is_match(lead_in)
        })
}
