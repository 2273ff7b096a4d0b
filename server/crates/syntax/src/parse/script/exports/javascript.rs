//! JavaScript and TypeScript: ES module and CommonJS exports.

use std::collections::HashSet;

use super::super::grammar::Node;
use super::Exports;

const DECLARATIONS: [&str; 3] =
    ["function_declaration", "generator_function_declaration", "variable_declarator"];
const FUNCTIONS: [&str; 6] = [
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
];

struct Reader<'a> {
    /// The functions that the script declares, exported or not.
    local: HashSet<&'a str>,
    exports: Exports,
}

pub(super) fn read(root: Node) -> Exports {
    let declared = root.all(&DECLARATIONS).into_iter();
    let local = declared.filter(|&it| FUNCTIONS.contains(&value_of(it).kind())).map(|it| it.text_of("name"));
    let mut reader = Reader { local: local.collect(), exports: Exports::default() };

    for node in root.all(&["export_statement", "member_expression", "identifier"]) {
        if node.kind() == "export_statement" {
            reader.statement(node);
        } else if ["exports", "module.exports"].contains(&node.text()) {
            reader.commonjs(node);
        }
    }
    reader.exports
}

fn value_of(node: Node) -> Node {
    node.field("value").unwrap_or(node).bare()
}

impl Reader<'_> {
    fn statement(&mut self, statement: Node) {
        if let Some(declaration) = statement.field("declaration") {
            let parts =
                if declaration.field("name").is_some() { vec![declaration] } else { declaration.children() };
            for part in parts {
                let kinds = ["identifier", "type_identifier", "shorthand_property_identifier_pattern"];
                let names = part.field("name").unwrap_or(part).all(&kinds);
                names.into_iter().for_each(|name| self.add(name.text(), value_of(part)));
            }
        } else if let Some(clause) = statement.children().into_iter().find(|it| it.kind() == "export_clause")
        {
            for entry in clause.children() {
                let Some(name) = entry.field("name") else { continue };
                self.add(
                    entry.field("alias").filter(|it| it.text() != "default").unwrap_or(name).text(),
                    name,
                );
            }
        } else if let Some(value) = statement.field("value") {
            self.whole(value.bare());
        } else {
            // This is `export *`, or TypeScript's `export =`.
            statement.children().into_iter().for_each(|value| self.whole(value));
            self.exports.is_open = true;
        }

        if statement.text().split_whitespace().nth(1) == Some("default")
            || statement.all(&["export_specifier"]).iter().any(|it| it.text_of("alias") == "default")
        {
            self.exports.names.insert("default".into());
        }
    }

    /// Any use of the object that holds the exports.
    fn commonjs(&mut self, object: Node) -> Option<()> {
        let around = object.parent()?;
        match around.kind() {
            "member_expression" => {
                let assignment = around.parent().filter(|it| it.text_of("left") == around.text())?;
                self.add(around.text_of("property"), assignment.field("right")?.bare());
            }
            "assignment_expression" if around.field("left")?.id() == object.id() => {
                let value = around.field("right")?.bare();
                self.exports.is_open |= value.kind() != "object";
                self.whole(value);
            }
            // These only test for it.
            "binary_expression" | "unary_expression" | "parenthesized_expression" => {}
            _ => self.exports.is_open = true,
        }
        Some(())
    }

    /// A value that stands for the module.
    fn whole(&mut self, value: Node) {
        if value.kind() != "object" {
            let name = if value.kind() == "identifier" { Some(value) } else { value.field("name") };
            return self.add(name.map_or("default", Node::text), value);
        }

        for entry in value.children() {
            let key = entry.field("key").or(entry.field("name")).unwrap_or(entry);
            match key.string().or(key.kind().ends_with("property_identifier").then(|| key.text())) {
                Some(name) => self.add(name, value_of(entry)),
                None => self.exports.is_open |= key.kind() != "number",
            }
        }
    }

    fn add(&mut self, name: &str, value: Node) {
        let is_function = FUNCTIONS.contains(&value.kind()) || self.local.contains(value.text());

        // A scaffold writes a function's name as code.
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$');
        self.exports.functions.extend((is_function && is_plain).then(|| name.into()));
        self.exports.names.insert(name.into());
    }
}

#[cfg(test)]
mod tests {
    use super::super::exported_functions;
    use crate::parse::script::Language;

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
