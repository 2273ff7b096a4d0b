//! Shell: every function, since sourcing a script defines them all, less those marked `_private`.

use super::super::grammar::Node;
use super::Exports;

pub(super) fn read(root: Node) -> Exports {
    let definitions = root.all(&["function_definition"]);
    let names = definitions.iter().map(|it| it.text_of("name").to_owned());

    Exports {
        functions: names.clone().filter(|name| !name.starts_with('_')).collect(),
        names: names.collect(),
        is_open: root.all(&["command_name"]).iter().any(|it| ["source", ".", "eval"].contains(&it.text())),
    }
}

#[cfg(test)]
mod tests {
    use super::super::exported_functions;
    use crate::parse::script::Language;

    #[test]
    fn functions_are_found_outside_comments_strings_and_here_documents() {
        let text = r#"
# it's not() {
high() { echo "${#1} $# $(echo "it's")" $((1 << n)) "$((1 << n))"; }
function tide::low { cat <<<word; cat <<-'END'
inner() { don't
	END
}
awk '
function quoted(a) {}'
list=()
_own() { :; }; slack-water () { :; }
"#;

        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(exported_functions(Language::Shell, &text), ["high", "tide::low", "slack-water"]);
        }
    }
}
