//! Calls of a project's package scripts, make targets and just recipes.

use super::wording::SHELLS;
use super::{Form, Reference};
use syntax::parse::markdown::Markdown;
use syntax::text::lines::lines;
use syntax::text::{Span, path, pattern, split_at_each};

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Calls that can only be of a task.
    Certain,
    /// Also those such as `yarn lint`, which are of a task if there is one.
    Possible,
}

/// Each has as its qualifier the folder that a `cd` before it has entered.
pub fn find(text: &str, start: usize, body: &Markdown, wanted: Wanted) -> Vec<Reference> {
    let has_runner = |code: &str| pattern!("(?:npm|yarn|bun|make|just) ").is_match(code);
    let mut found = Vec::new();

    for block in body.code_blocks.iter().filter(|block| SHELLS.contains(&&*block.language)) {
        let code = Some(block.span.slice(text)).filter(|code| has_runner(code));
        found.extend(
            code.into_iter().flat_map(|code| in_code(code, text, !block.language.is_empty(), wanted)),
        );
    }

    let is_inline =
        |code: &&str| has_runner(code) && body.code_block_at(Span::of(code, text).start()).is_none();
    let with_code = lines(&text[start..]).filter(|line| memchr::memchr(b'`', line.as_bytes()).is_some());
    let inline = with_code.flat_map(|line| split_at_each(line, b'`').skip(1).step_by(2)).filter(is_inline);
    found.extend(inline.flat_map(|code| in_code(code, text, true, wanted)));

    found.retain(|call| !body.in_comment(call.span.start()));
    found.sort_by_key(|call| call.span);
    found
}

/// In a block with no language, "make sure that it runs" is no call.
fn in_code(code: &str, text: &str, is_surely_code: bool, wanted: Wanted) -> Vec<Reference> {
    let (mut found, mut folder) = (Vec::new(), None);
    let commands =
        lines(code).flat_map(|line| pattern!(r"&&|[;|]").split(line.split('#').next().unwrap_or(line)));

    for command in commands {
        let words = command.split_whitespace().skip_while(|word| *word == "$" || word.contains('='));
        let words: Vec<&str> = words.take_while(|word| !word.contains(['>', '<', '&'])).collect();

        match words[..] {
            ["cd", to, ..] => folder = Some(path::child(folder.as_deref().unwrap_or(""), to)),
            [runner, ref rest @ ..] if is_surely_code || rest.len() == 1 || rest.first() == Some(&"run") => {
                let calls = called(runner, rest, wanted).into_iter().filter(|(_, name)| is_a_name(name));
                found.extend(
                    calls.map(|(form, name)| Reference::new(name, text, form).qualified(folder.as_deref())),
                );
            }
            _ => {}
        }
    }
    found
}

/// Nothing where a flag may choose another package or file, or where the word may be the runner's own command.
fn called<'a>(runner: &str, words: &[&'a str], wanted: Wanted) -> Vec<(Form, &'a str)> {
    let elsewhere = pattern!(
        r"^(?:-[wrCFfdg]|-ws|--(?:workspaces?|prefix|filter|recursive|cwd|dir|if-present|file|makefile|directory|justfile|working-directory)(?:=|$))"
    );
    let own = words.iter().copied().take_while(|word| *word != "--");
    if own.clone().any(|word| elsewhere.is_match(word)) {
        return Vec::new();
    }

    let plain: Vec<&str> = own.filter(|word| !word.starts_with('-') && !word.contains('=')).collect();
    match (runner, &plain[..]) {
        ("npm" | "pnpm", ["run" | "run-script", name, ..]) => vec![(Form::PackageScript, name)],
        // These run a package's program by its name too.
        ("yarn" | "bun" | "pnpm", ["run", name, ..] | [name, ..])
            if is_no_program(name) && !is_the_runners_own(runner, plain[0]) =>
        {
            vec![(Form::PackageScript, name)]
        }
        ("npm", [name @ ("test" | "start" | "stop" | "restart"), ..])
        | ("yarn" | "bun" | "pnpm", ["run", name, ..] | [name, ..])
            if wanted == Wanted::Possible && !is_the_runners_own(runner, plain[0]) =>
        {
            vec![(Form::PackageScript, name)]
        }
        ("make", targets) => targets.iter().map(|&target| (Form::MakeTarget, target)).collect(),
        ("just", [name, ..]) if words.first() == Some(name) => vec![(Form::JustRecipe, name)],
        _ => Vec::new(),
    }
}

fn is_no_program(name: &str) -> bool {
    let usual = ["build", "dev", "e2e", "format", "generate", "lint", "test", "type-check", "typecheck"];
    name.contains(':') || usual.contains(&name)
}

/// Commands that a script of the same name does not replace.
fn is_the_runners_own(runner: &str, word: &str) -> bool {
    ["install", "add", "remove", "publish"].contains(&word)
        || (runner == "bun" && ["test", "build"].contains(&word))
}

fn is_a_name(word: &str) -> bool {
    pattern!(r"^[a-zA-Z_](?:[\w:-]*\w)?$").is_match(word)
        && !word.contains("::")
        && !path::is_placeholder(word)
}
