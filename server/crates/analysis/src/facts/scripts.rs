//! How a skill's text uses its scripts, and the markers that a scaffold leaves behind.

use super::references::after_skill_variable;
use crate::cues;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::parse::script::Language;
use syntax::text::lines::{line_at, line_ending, line_start, lines};
use syntax::text::places::{is, is_between, places};
use syntax::text::{Span, finder, path, pattern};

pub const STUB_MARKER: &str = "SKILLIFY_STUB:";
/// What opens the variable part of a script's name, as in `check_*.py` or `scripts/<name>.sh`.
pub const PATTERN_MARKS: [char; 4] = ['*', '<', '{', '$'];
/// No file system has longer names.
const MAX_NAME_BYTES: usize = 255;
/// Each `scripts` in a word is followed to the word's end, so an endless word would take the square of its length.
const MAX_PATH_BYTES: usize = 1024;
pub(super) const SHELLS: [&str; 6] = ["", "bash", "sh", "shell", "zsh", "console"];

/// Something that only works if a script is a certain way.
#[derive(Debug)]
pub struct Use {
    /// As written, from the skill's folder or one above it. An import may leave out the extension.
    pub path: Box<str>,
    pub span: Span,
    pub need: Need,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Need {
    ExecuteBit,
    Imported(Box<str>),
    /// Listed under `exports`.
    Exported(Box<str>),
    /// The words after its path in a command.
    Accepts(Vec<(Box<str>, Span)>),
}

/// Whether a file may be a skill's script, going by its path alone.
pub fn is_script(file: &str) -> bool {
    let (name, folder) = (path::file_name(file), path::parent(file));
    let is_code = match path::extension(name) {
        Some(_) => Language::from_file_name(name).is_some(),
        None => {
            path::file_name(folder) == "scripts"
                && !name.starts_with('.')
                && !name.starts_with(char::is_uppercase)
        }
    };
    is_code && path::parts(folder).any(|part| part == "scripts" || part == "skills")
}

/// A crontab, or a workflow that may have a schedule.
pub fn is_schedule(file: &str) -> bool {
    let (name, folder) = (path::file_name(file), path::parent(file));
    let is_crontab = ["crontab", "crontab.txt"].iter().any(|known| name.eq_ignore_ascii_case(known))
        || matches!(path::extension(name), Some("cron" | "crontab"))
        || path::file_name(folder) == "cron.d";
    is_crontab
        || (folder.ends_with(".github/workflows") && matches!(path::extension(name), Some("yml" | "yaml")))
}

/// Stands for the scripts that a pattern such as `scripts/check_*.py` covers.
pub const ANY_STEM: &str = "*";

/// A file's name without its extension, as [`stems_named`] gives it.
pub fn stem_of(file: &str) -> &str {
    let name = path::file_name(file);
    name.split('.').next().unwrap_or(name)
}

/// The stem of each script that a text names, by an extension or after `scripts/`. Sorted, each once.
pub fn stems_named(text: &str) -> Vec<Box<str>> {
    let is_in_a_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let by_extension = extensions(text).map(|dot| {
        let before = &text[text.ceil_char_boundary(dot.saturating_sub(MAX_NAME_BYTES))..dot];
        stem_of(&before[before.trim_end_matches(is_in_a_name).len()..])
    });

    let by_folder = finder!("scripts").find_iter(text.as_bytes()).filter_map(|at| {
        let rest = text[at + "scripts".len()..].strip_prefix(['/', '.'])?;
        let rest = &rest[..rest.floor_char_boundary(MAX_PATH_BYTES)];
        let (written, after) =
            rest.split_at(rest.find(|c| !is_in_a_name(c) && c != '/').unwrap_or(rest.len()));
        Some(if after.starts_with(PATTERN_MARKS) { ANY_STEM } else { stem_of(written) })
    });

    let mut stems: Vec<&str> = by_extension.chain(by_folder).filter(|stem| !stem.is_empty()).collect();
    stems.sort_unstable();
    stems.dedup();
    stems.into_iter().map(Box::from).collect()
}

/// The dot of each script's extension in a text.
pub(super) fn extensions(text: &str) -> impl Iterator<Item = usize> {
    places(text, |[dot, letter]| is(dot, b'.') & is_between(letter, b'a', b'z')).filter(|&dot| {
        let rest = match &text.as_bytes()[dot + 1..] {
            [b'p', b'y', rest @ ..] | [b's', b'h', rest @ ..] | [b'b', b'a', b's', b'h', rest @ ..] => rest,
            [b'j' | b't', b's', rest @ ..] | [b'c' | b'm', b'j' | b't', b's', rest @ ..] => rest,
            _ => return false,
        };
        !rest.first().is_some_and(|&next| next.is_ascii_alphanumeric() || next == b'_')
    })
}

/// Each marker that opens a comment. In Markdown, one in a code block or span is only being talked about.
pub fn stubs(text: &str, body: Option<&Markdown>) -> Vec<Span> {
    let opens_comment = |&at: &usize| {
        let before = &text[line_start(text, at)..at];
        let is_quoted = ['"', '\'', '`'].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
        match body {
            Some(body) if body.in_comment(at) => text[..at].trim_end().ends_with("<!--"),
            Some(body) => {
                before.trim() == "#"
                    && body.headings_over(at).next().is_none()
                    && body.code_block_at(at).is_none()
            }
            None => !is_quoted && pattern!(r"(?:^|\s)(?:#+|//+|/?\*+|<!--|--)\s*$").is_match(before),
        }
    };

    let found = finder!(STUB_MARKER).find_iter(text.as_bytes()).take(200).filter(opens_comment);
    found.map(|at| Span::new(at, at + STUB_MARKER.len() - 1)).collect()
}

/// Whether a script, test or eval is still a skeleton.
pub fn is_stub(text: &str) -> bool {
    !stubs(text, None).is_empty()
}

/// The first line of a shell script, if it ends in CRLF. A shell takes the CR for part of each command.
pub fn crlf_line(file: &str, text: &str) -> Option<Span> {
    let language = Language::from_shebang(text).or(Language::from_file_name(file));
    (language == Some(Language::Shell) && line_ending(text) == "\r\n").then(|| line_at(text, 0))
}

pub fn uses(text: &str, frontmatter: &Frontmatter, body: &Markdown) -> Vec<Use> {
    let mut uses = Vec::new();
    for (script, names) in frontmatter.get("exports").map_or(&[][..], |exports| exports.entries()) {
        let Some(script) = script.text() else { continue };
        let listed =
            names.comma_separated().map(|(name, span)| (name.split('(').next().unwrap_or(name).trim(), span));
        uses.extend(listed.map(|(name, span)| Use {
            path: script.into(),
            span,
            need: Need::Exported(name.into()),
        }));
    }

    for block in &body.code_blocks {
        let code = block.span.slice(text);
        if SHELLS.contains(&&*block.language) {
            let mut continues = false;
            for line in lines(code) {
                if !std::mem::replace(&mut continues, line.ends_with('\\')) {
                    uses.extend(direct_calls(line, text, false));
                }
            }
        }

        uses.extend(imports(code, text));
    }

    let spans = inline_code(text, body);
    // Beside a full command that names the interpreter, a script's name in a sentence is only shorthand.
    let is_shorthand = |call: &Use| {
        text.match_indices(&*call.path).take(50).any(|(at, _)| {
            pattern!(r"\b(?:python3?|bash|sh|node|run|bun|tsx) \S*$")
                .is_match(&text[line_start(text, at)..at])
                && body.code_block_at(at).is_some()
        })
    };
    uses.extend(spans.flat_map(|code| direct_calls(code, text, true)).filter(|call| !is_shorthand(call)));
    if uses.iter().any(|found| found.need == Need::ExecuteBit) && text.contains("chmod ") {
        uses.retain(|found| found.need != Need::ExecuteBit);
    }

    uses.extend(super::script_calls::find(text, body));
    uses.shrink_to_fit();
    uses
}

/// The insides of the code spans that could name a script. Most are one word.
pub(super) fn inline_code<'a>(text: &'a str, body: &Markdown) -> impl Iterator<Item = &'a str> {
    let spans = body.code_spans.iter().map(|span| span.slice(text));
    spans
        .filter(|code| code.bytes().any(|byte| matches!(byte, b'.' | b'/')))
        .map(|code| code.trim_matches('`'))
}

/// The paths that stand where a shell expects a command.
fn direct_calls(line: &str, text: &str, is_inline: bool) -> Vec<Use> {
    if !line.contains('/') || line.trim_start().starts_with('#') {
        return Vec::new();
    }

    let is_told_to_run = || {
        let at = Span::of(line, text).start();
        cues::paths::TOLD_TO_RUN.is_match(&text[text.floor_char_boundary(at.saturating_sub(16))..at])
    };

    let call = |command: &str| {
        let command = command.trim_start();
        let command = command.strip_prefix("$ ").unwrap_or(command);
        let (word, arguments) = command.split_once(' ').unwrap_or((command, ""));
        let word = Some(word.trim_matches('"')).filter(|word| word.contains('/'))?;
        let local = after_skill_variable(word).unwrap_or(word);
        let script = path::without_dot(local);

        // A bare path, alone or with a note beside it, may be a listing.
        let has_arguments = pattern!(r#"^(?:--?[a-zA-Z]|[<"'$]\w|[a-z]\S*$)"#).is_match(arguments);
        let is_call = has_arguments || (script.len() < word.len() && (!is_inline || is_told_to_run()));
        let is_code = Language::from_file_name(script).is_some() || path::extension(script).is_none();
        (is_call
            && is_code
            && !script.starts_with(['/', '~'])
            && !path::is_placeholder(script)
            && !script.contains('='))
        .then(|| Use { path: script.into(), span: Span::of(script, text), need: Need::ExecuteBit })
    };

    pattern!(r"&&| \| |; ").split(line).filter_map(call).collect()
}

fn imports(code: &str, text: &str) -> Vec<Use> {
    // Each pattern has a word that most code lacks.
    let has = |word: &memchr::memmem::Finder| word.find(code.as_bytes()).is_some();
    if !has(finder!("import")) && !has(finder!("require(")) {
        return Vec::new();
    }

    let python = pattern!(r#"(?mR)(?:^|["';])\s*from ([a-zA-Z_][\w.]*) import (\([\w\s,]*\)|[\w ,]+)"#)
        .captures_iter(if has(finder!(" import ")) { code } else { "" });
    let python =
        python.filter_map(|found| Some((format!("{}.py", found[1].replace('.', "/")), found.get(2)?)));
    let javascript = pattern!(
        r#"(?:import(?: \w+,)?|const|let|var)\s*\{([\w\s,:$]*)\}\s*(?:from\s*|=\s*(?:require|await import)\()["']([^"'\s]*/[^"'\s]+)["']"#
    );

    let javascript = javascript
        .captures_iter(if code.contains('/') { code } else { "" })
        .filter_map(|found| Some((found[2].to_owned(), found.get(1)?)));
    let each = python.chain(javascript).flat_map(|(module, names)| {
        let names = names.as_str().trim_matches(['(', ')']).split(',');
        let names = names.filter_map(|name| {
            name.split(|c: char| c.is_whitespace() || c == ':').find(|word| !word.is_empty())
        });
        let module: Box<str> = after_skill_variable(&module).unwrap_or(&module).into();
        names.filter(|name| !["type", "default"].contains(name)).map(move |name| Use {
            path: module.clone(),
            span: Span::of(name, text),
            need: Need::Imported(name.into()),
        })
    });
    each.collect()
}
