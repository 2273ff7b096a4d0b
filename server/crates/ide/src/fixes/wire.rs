//! Names a gate in an agent's directives, after the last gate that they name.

use super::edit::Operation;
use super::{Fix, Safety, Site};
use analysis::index::FileId;
use syntax::text::lines::line_at;
use syntax::text::{Span, pattern};

pub(super) fn gate(site: &Site, directives: FileId, neighbour: Span) -> Option<Fix> {
    let file = site.view.path(directives);
    let text = &site.workspace.source(file)?.text;
    let (line, gate) = (line_at(text, neighbour.start()), site.document);

    // In a subagent's `skills` key only the bare name will do, and a sentence would break the YAML.
    let body_start = syntax::parse::frontmatter::parse(text).body_start;
    let item = pattern!(r"^([ \t]*)(?:([-*+])|(\d+)([.)])) ").captures(line.slice(text));
    let rest = &text[line.end().max(body_start)..];
    let paragraph_end = text.len() - rest.len() + pattern!(r"\r?\n[ \t]*\r?\n|\s*$").find(rest)?.start();

    let (at, added) = match item {
        Some(item) if neighbour.start() < body_start => {
            (line.end(), format!("\n{}{}", &item[0], gate.folder_name))
        }
        _ if neighbour.start() < body_start => {
            (text.trim_end().len(), format!("\n\nAlso pass `{}`.", gate.path))
        }
        Some(item) => {
            // The item may run on, in lines that are indented.
            let run_on = pattern!(r"^(?:\r?\n[ \t]+[^\s\-*+\d][^\r\n]*)*").find(rest)?.end();
            let number = item.get(3).and_then(|number| number.as_str().parse::<u32>().ok());
            let marker = number
                .map_or(item[0].to_owned(), |number| format!("{}{}{} ", &item[1], number + 1, &item[4]));
            (line.end() + run_on, format!("\n{marker}`{}`", gate.path))
        }
        None => (paragraph_end, format!("\n\nAlso pass `{}`.", gate.path)),
    };

    let edit = Operation::edit(file, text, Span::at(at), &added);
    Some(Fix::new(format!("Name {} in {file}", gate.folder_name), Safety::Manual, vec![edit]))
}
