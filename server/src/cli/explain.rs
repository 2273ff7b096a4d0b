//! `check --explain`: each reference in one file, with its verdict and the reason for that.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;
use serde_json::json;

use super::check::{locate, open};
use super::{print, terminal};
use analysis::workspace::Mode;
use syntax::text::lines::Unit;
use syntax::text::{Span, counted};

#[derive(Serialize)]
struct Row {
    text: String,
    line: usize,
    column: usize,
    firm: bool,
    verdict: &'static str,
    reason: String,
}

pub fn run(given: &Path, as_json: bool) -> anyhow::Result<()> {
    let (root, names) = locate(&[PathBuf::from(given)])?;
    ensure!(given.is_file(), "cannot explain `{}`: give one file, such as a `SKILL.md`", given.display());

    let workspace = open(root, Mode::Once)?;
    let file = names.iter().find(|name| workspace.disk().real_path(name).is_some());
    let file =
        file.with_context(|| format!("`{}` is outside the workspace, so it is not quoted", given.display()))?;
    let text = workspace.current_text(file).with_context(|| format!("cannot read `{file}`"))?;
    let source = workspace.source(file).with_context(|| format!("`{file}` is changing; try again"))?;

    let view = workspace.view();
    let referrer = view.referrer_at(file, text.clone());
    let rows = referrer.explained(&[Span::new(0, text.len())]).into_iter().map(|it| {
        let (line, column) = source.position(it.reference.span.start(), Unit::Chars);
        Row {
            text: it.reference.text.to_string(),
            line: line + 1,
            column: column + 1,
            firm: it.reference.form.is_firm(),
            verdict: it.verdict.name(),
            reason: it.verdict.reason(&view, &text),
        }
    });
    let (rows, is_checked): (Vec<Row>, _) = (rows.collect(), referrer.is_checked());

    if as_json {
        return print(&format!(
            "{:#}\n",
            json!({ "version": 1, "path": file, "checked": is_checked, "references": rows })
        ));
    }

    let mut page = String::new();
    for Row { text, line, column, verdict, reason, .. } in &rows {
        page += &format!("{file}:{line}:{column}: {verdict}: `{text}`. {reason}\n");
    }
    let missing = rows.iter().filter(|row| row.verdict == "missing").count();
    page += &format!("{}, {missing} missing.\n", counted(rows.len(), "reference"));

    if !is_checked {
        page += "Nothing is reported in this file. It is a record, a sample, a copy or no part of a live skill.\n";
    }
    print(&terminal::harmless(&page))
}
