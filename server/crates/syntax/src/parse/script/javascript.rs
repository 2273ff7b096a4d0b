//! JavaScript and TypeScript: ES module and CommonJS exports that are visibly functions.

use std::collections::HashSet;

use super::{line_end, string_end};

/// How many tokens a type or a parameter list may take, so that unclosed brackets stay cheap.
const LOOKAHEAD: usize = 400;

pub(super) fn exported_functions(text: &str) -> Vec<String> {
    let tokens = tokens(text);
    let local: HashSet<&str> = (0..tokens.len()).filter_map(|at| declared_function(&tokens[at..])).collect();
    let is_callable =
        |value: &[&str]| is_function(value) || reference(value).is_some_and(|name| local.contains(name));
    let mut names = Vec::new();

    for at in 0..tokens.len() {
        let object = match &tokens[at..] {
            ["export", "{", list @ ..] => {
                for entry in entries(list) {
                    if let [name, "as", alias, ..] | [name @ alias, ..] = entry
                        && local.contains(name)
                    {
                        names.push(if *alias == "default" { *name } else { *alias });
                    }
                }
                continue;
            }
            ["export", "default" | "=", "{", object @ ..]
            | ["module", ".", "exports", "=", "{", object @ ..] => object,
            ["export", "default" | "=", value @ ..] | ["module", ".", "exports", "=", value @ ..] => {
                if is_callable(value) {
                    names.push(declared_function(value).or(reference(value)).unwrap_or("default"));
                }
                continue;
            }
            ["export", declaration @ ..] => {
                names.extend(declared_function(declaration));
                continue;
            }
            ["exports", ".", name, "=", value @ ..] if is_callable(value) => {
                names.push(name);
                continue;
            }
            _ => continue,
        };

        names.extend(entries(object).into_iter().filter_map(|entry| match entry {
            [name] if local.contains(name) => Some(*name),
            [name, ":", value @ ..] if is_callable(value) => Some(name),
            [name, "(", ..] | ["async" | "*", name, "(", ..] | ["async", "*", name, "(", ..] => Some(name),
            _ => None,
        }));
    }

    names.into_iter().filter(|name| is_name(name)).map(str::to_owned).collect()
}

pub(super) fn may_define(text: &str, name: &str) -> bool {
    let tokens = tokens(text);
    let is_member =
        |entry: &&[&str]| entry.iter().take(3).any(|token| [name, ".", "\"", "["].contains(token));
    let exports_it = |at: usize| match &tokens[at..] {
        ["export", "*", ..] | ["exports", "[" | ",", ..] => true,
        ["export", "{", list @ ..] | ["export", "type", "{", list @ ..] => {
            entries(list).iter().any(|entry| entry.last() == Some(&name))
        }
        ["exports", "=", "{", object @ ..] => entries(object).iter().any(is_member),
        ["exports", "=", ..] => true,
        ["exports", ".", exported, "=", ..] => *exported == name,
        ["export", "const" | "let" | "var", rest @ ..] => {
            let statement: Vec<_> =
                rest.iter().take(LOOKAHEAD).take_while(|token| !opens_statement(token)).collect();
            rest.first() == Some(&name)
                || statement.windows(2).any(|pair| matches!(*pair[0], "," | "{") && *pair[1] == name)
        }
        ["export", declaration @ ..] => declaration
            .iter()
            .take_while(|token| !matches!(**token, "(" | "{" | "="))
            .take(5)
            .any(|token| *token == name),
        _ => false,
    };
    (0..tokens.len()).any(exports_it) || exported_functions(text).iter().any(|function| function == name)
}

fn declared_function<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    match tokens.strip_prefix(&["async"]).unwrap_or(tokens) {
        ["function", "*", name, ..] | ["function", name, ..] => is_name(name).then_some(name),
        ["const" | "let" | "var", name, rest @ ..] if matches!(rest.first(), Some(&("=" | ":"))) => {
            let mut header = rest.iter().take(LOOKAHEAD).take_while(|token| !opens_statement(token));
            is_function(&rest[header.position(|token| *token == "=")? + 1..]).then_some(name)
        }
        _ => None,
    }
}

fn is_function(value: &[&str]) -> bool {
    match value.strip_prefix(&["async"]).unwrap_or(value) {
        ["function", ..] | [_, "=>", ..] | ["<", ..] => true,
        ["(", rest @ ..] => {
            let mut depth = 1;
            let close = rest.iter().take(LOOKAHEAD).position(|token| {
                depth += nesting(token);
                depth == 0
            });
            // A colon opens the return type.
            matches!(close.and_then(|at| rest.get(at + 1)), Some(&("=>" | ":")))
        }
        _ => false,
    }
}

/// The name that `value` consists of, as opposed to a call or a member of it.
fn reference<'a>(value: &[&'a str]) -> Option<&'a str> {
    match value {
        [_, "(" | "." | "[" | "=>", ..] | ["async" | "function", ..] | [] => None,
        [name, ..] => is_name(name).then_some(name),
    }
}

/// The comma-separated entries up to the brace that closes the list.
fn entries<'a, 'b>(tokens: &'b [&'a str]) -> Vec<&'b [&'a str]> {
    let (mut entries, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += nesting(token);
        if depth < 0 || (depth == 0 && *token == ",") {
            entries.push(&tokens[start..at]);
            start = at + 1;
        }

        // Stopping at the next export keeps a file of unclosed lists linear.
        if depth < 0
            || matches!(tokens[at..], ["export", "{" | "default" | "=", ..] | ["exports", "=", "{", ..])
        {
            break;
        }
    }

    entries
}

fn nesting(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

fn opens_statement(token: &str) -> bool {
    matches!(token, "const" | "let" | "var" | "export" | "function")
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit())
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and punctuation. Comments are dropped, and each literal becomes one `"`.
fn tokens(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();

    // For each open brace, whether it is the `${` of a template.
    let mut braces = Vec::new();
    let mut at = if text.starts_with("#!") { line_end(bytes, 0) } else { 0 };

    while let Some(first) = text.get(at..).and_then(|rest| rest.chars().next()) {
        let rest = &text[at..];
        let ends_substitution = first == '}' && braces.pop() == Some(true);
        if first.is_whitespace() {
            at += first.len_utf8();
        } else if rest.starts_with("//") {
            at = line_end(bytes, at);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            at += comment.find("*/").map_or(rest.len(), |length| length + 4);
        } else if first == '`' || ends_substitution {
            at = template_end(bytes, at + 1) + 1;
            if bytes.get(at - 1) == Some(&b'$') {
                braces.push(true);
                at += 1;
            }
            tokens.push("\"");
        } else if first == '"' || first == '\'' {
            at = string_end(bytes, at + 1, &bytes[at..=at], false) + 1;
            tokens.push("\"");
        } else if first == '/' && tokens.last().is_none_or(|last| expects_value(last)) {
            at = pattern_end(bytes, at + 1) + 1;
            tokens.push("\"");
        } else {
            let length = match first {
                '=' if rest.starts_with("=>") || rest.starts_with("==") => 2,
                _ => rest.find(|c| !is_name_part(c)).unwrap_or(rest.len()).max(first.len_utf8()),
            };
            braces.extend((first == '{').then_some(false));
            tokens.push(&rest[..length]);
            at += length;
        }
    }

    tokens
}

/// Whether a slash after this token opens a regular expression, and is no division or JSX tag.
fn expects_value(token: &str) -> bool {
    matches!(token, "return" | "typeof" | "case" | "of" | "in" | "=>" | "==")
        || "(,=:[!&|?{;+".contains(token)
}

fn template_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && !matches!(bytes[at..], [b'`', ..] | [b'$', b'{', ..]) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at
}

fn pattern_end(bytes: &[u8], mut at: usize) -> usize {
    let mut in_class = false;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' => break,
            b'/' if !in_class => break,
            b'\\' => at += 1,
            b'[' | b']' => in_class = byte == b'[',
            _ => {}
        }
        at += 1;
    }

    at
}

#[cfg(test)]
mod tests {
    use crate::parse::script::{Language, exported_functions};

    fn names(text: &str) -> String {
        exported_functions(Language::TypeScript, text).join(" ")
    }

    #[test]
    fn module_exports_count_when_they_are_functions() {
        let text = "export async function* a() {}\nexport const b: F<() => void> = async (x = f()): R => x\n\
                    export const c = <T,>(x: T) => x, LIMIT = 3\nexport const SUM = (1 + 2) * 3\n\
                    const low = x => x; const N = 1; function own() {}\nexport { low as d, N, type T };\n\
                    export type F = () => void\nexport declare function no(): void\nexport default function e() {}";
        assert_eq!(names(text), "a b c d e");
        assert_eq!(names("export default async () => {}"), "default");
    }

    #[test]
    fn commonjs_exports_count() {
        let text = "function a() {}\nconst N = 1\nexports.b = function () {}\nmodule.exports.c = a\nexports.v = a()\n\
                    module.exports = { a, N, d: a, e: (x, y) => ({ no() {} }), async f() {}, g: 2, ...rest }";
        assert_eq!(names(text), "b c a d e f");
        assert_eq!(names("function main() {}\nmodule.exports = main;"), "main");
    }

    #[test]
    fn comments_strings_and_patterns_hold_no_exports() {
        let text = "// export function a() {}\n/* export function b() {} */ 'export function c() {}'\n\
                    `${ {x: `}`}.x }\nexport function d() {}`\nconst r = /[/`]/, q = 1 / 2; export function e() {}";
        assert_eq!(names(text), "e");
    }
}
