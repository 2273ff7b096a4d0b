//! Python: top-level functions, narrowed by `__all__` or else by the underscore convention.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{blank, line_end, string_end};
use crate::text::pattern;

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:async[ \t]+)?def[ \t]+([_\p{XID_Start}]\p{XID_Continue}*)").unwrap()
});
/// Only a list of literals counts: a computed `__all__` cannot be known without running it.
static ALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^__all__(?:[^=\n(]*=\s*[\[(]|\.extend\(\s*[\[(]|\.append\()([\s"',]*)[\])]"#).unwrap()
});

pub(super) fn exported_functions(text: &str) -> Vec<String> {
    let code = code_only(text);
    let listed = listed_names(text, &code);
    FUNCTION
        .captures_iter(&code)
        .map(|found| found[1].to_owned())
        .filter(|name| listed.as_ref().map_or(!name.starts_with('_'), |all| all.contains(name.as_str())))
        .collect()
}

pub(super) fn may_define(text: &str, name: &str) -> bool {
    let code = code_only(text);
    let binding = pattern!(
        r"(?mR)\b(?:def|class)\s+(\w+)(\s*\(\s*(?:self|cls)\b)?|^\s*([\w, ()]+?)\s*(?::[^=\n]+)?=[^=]|\bimport\s+(\([^)]*\)|.*)"
    );
    binding.captures_iter(&code).filter(|found| found.get(2).is_none()).any(|found| {
        let bound =
            [1, 3, 4].into_iter().find_map(|group| found.get(group)).map_or("", |bound| bound.as_str());
        let mut names = bound.split(|c: char| !c.is_alphanumeric() && c != '_');
        bound.starts_with('*') || names.any(|bound| bound == name || bound == "__getattr__")
    })
}

fn listed_names<'a>(text: &'a str, code: &str) -> Option<HashSet<&'a str>> {
    let mut listed = None;
    for list in ALL.captures_iter(code).filter_map(|found| found.get(1)) {
        let quotes: Vec<_> =
            list.as_str().match_indices(['"', '\'']).map(|(at, _)| list.start() + at).collect();
        let names = quotes.chunks_exact(2).filter_map(|pair| text.get(pair[0] + 1..pair[1]));
        listed.get_or_insert_with(HashSet::new).extend(names);
    }

    listed
}

fn code_only(text: &str) -> String {
    let bytes = text.as_bytes();
    let (mut hidden, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        match bytes[at] {
            b'#' => {
                let end = line_end(bytes, at);
                hidden.push(at..end);
                at = end;
            }
            mark @ (b'"' | b'\'') => {
                let width = if bytes[at..].starts_with(&[mark; 3]) { 3 } else { 1 };
                let end = string_end(bytes, at + width, &bytes[at..at + width], width == 3);
                hidden.push(at + width..end);
                at = end + width;
            }
            _ => at += 1,
        }
    }

    blank(text, &hidden)
}

#[cfg(test)]
mod tests {
    use crate::parse::script::{Language, exported_functions};

    #[test]
    fn public_top_level_functions_are_exported() {
        let text = "\u{feff}def high(): pass\r\n'''\r\ndef quoted(): pass\r\n'''\r\n# it's def no():\r\n\
                    async def 潮(): pass\r\ndef _own(): pass\r\nclass A:\r\n    def method(self): pass\r\n\
                    def high(): pass\r\n";
        assert_eq!(exported_functions(Language::Python, text), ["high", "潮"]);
    }

    #[test]
    fn a_literal_all_decides() {
        let names = |all: &str| {
            exported_functions(Language::Python, &format!("{all}\ndef a(): 0\ndef _b(): 0\ndef c(): 0\n"))
        };
        assert_eq!(names("__all__: list[str] = [\n 'a', # 'c'\n]\n__all__ += (\"_b\",)"), ["a", "_b"]);
        assert_eq!(names("__all__ = [n for n in dir()]"), ["a", "c"]);
        assert!(names("__all__ = []").is_empty());
    }
}
