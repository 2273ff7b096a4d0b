//! Python: top-level functions, narrowed by `__all__` or else by the underscore convention.

use std::collections::HashSet;

use super::super::grammar::Node;
use super::Exports;
use crate::text::pattern;

const BINDERS: [&str; 8] = [
    "function_definition",
    "class_definition",
    "assignment",
    "for_statement",
    "as_pattern_target",
    "import_statement",
    "import_from_statement",
    "wildcard_import",
];

pub(super) fn read(root: Node) -> Exports {
    let listed = listed_names(root);
    let is_public = |name: &&str| listed.as_ref().map_or(!name.starts_with('_'), |all| all.contains(name));
    let definitions = root.children().into_iter().map(|it| it.field("definition").unwrap_or(it));
    let functions = definitions.filter(|it| it.kind() == "function_definition").map(|it| it.text_of("name"));

    // A name that is bound anywhere counts, since `global` or a condition may put it at the top.
    let binders = root.all(&BINDERS);
    let bound = binders.iter().copied().flat_map(targets).flat_map(|it| it.all(&["identifier"]));
    let names: HashSet<String> = bound.map(|it| it.text().into()).collect();

    Exports {
        functions: functions.filter(is_public).map(String::from).collect(),
        is_open: names.contains("__getattr__") || binders.iter().any(|it| it.kind() == "wildcard_import"),
        names,
    }
}

fn targets(binder: Node) -> Vec<Node> {
    match binder.kind() {
        "assignment" | "for_statement" => {
            binder.fields("left").into_iter().filter(|it| it.kind() != "attribute").collect()
        }
        "as_pattern_target" => vec![binder],
        _ if pattern!(r"^\(\s*(?:self|cls)\b").is_match(binder.text_of("parameters")) => Vec::new(),
        _ => binder.fields("name"),
    }
}

/// Only literals count: a computed `__all__` cannot be known without running it.
fn listed_names(root: Node<'_>) -> Option<HashSet<&str>> {
    let statements = root.children().into_iter().filter(|it| it.text().starts_with("__all__"));
    let lists = statements.flat_map(Node::children).filter_map(|it| {
        let value = it
            .field("right")
            .or_else(|| it.arguments().first().copied().filter(|_| it.callee() != "remove"))?;
        let items = if ["list", "tuple"].contains(&value.kind()) { value.children() } else { vec![value] };
        items.into_iter().map(Node::string).collect::<Option<HashSet<_>>>()
    });
    lists.reduce(|all, more| &all | &more)
}

#[cfg(test)]
mod tests {
    use super::super::exported_functions;
    use crate::parse::script::Language;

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
