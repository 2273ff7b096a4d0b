//! The routing map and its health as one HTML page, for `skillsight report` and the editor.
//! Each part gathers its own rows and draws them; maud escapes every text that it is given.

mod cost;
mod findings;
mod fixtures;
mod pairs;
mod routes;
mod skills;
mod summary;
mod widgets;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use syntax::text::lines::Unit;
use syntax::text::{Span, WorkspacePath};

/// How every report begins, by which an earlier one is known.
pub const OPENING: &str = "<!DOCTYPE html><!-- skillsight report -->";

/// The part of a workspace that the page is about.
struct Scope<'a> {
    workspace: &'a Workspace,
    view: View<'a>,
    shows_path: &'a dyn Fn(&WorkspacePath) -> bool,
}

impl Scope<'_> {
    fn shows(&self, file: FileId) -> bool {
        self.view.copies(file).iter().any(|&copy| (self.shows_path)(self.view.path(copy)))
    }

    fn may_quote(&self, file: FileId) -> bool {
        self.view.document(file).is_some_and(|document| !document.is_outside())
    }

    /// `path:line`.
    fn place(&self, file: FileId, span: Span) -> String {
        let path = self.view.path(file);
        match self.workspace.source(path) {
            Some(source) => format!("{path}:{}", source.position(span.start(), Unit::Chars).0 + 1),
            None => path.to_string(),
        }
    }
}

pub fn title(workspace: &Workspace) -> String {
    workspace.root().file_name().map_or("Skills".into(), |name| name.to_string_lossy().into())
}

pub fn page(workspace: &Workspace, shows_path: &dyn Fn(&WorkspacePath) -> bool) -> String {
    let scope = Scope { workspace, view: workspace.view(), shows_path };
    let skills = skills::Skills::gather(&scope);
    let map = routes::Map::gather(&scope, &skills);
    let pairs = pairs::Pairs::gather(&scope, &skills);
    let fixtures = fixtures::Results::gather(&scope);
    let body = html! {
        (summary::draw(&title(workspace), &skills, &map, &pairs, &fixtures))
        nav {
            input #search type="search" placeholder="Search skills, triggers, scripts, findings" aria-label="Search" hidden;
            output #matches for="search" {}
            a href="#map" { "Map" }
            a href="#pairs" { "Overlaps" }
            a href="#fixtures" { "Fixtures" }
            a href="#cost" { "Cost" }
            a href="#findings" { "Findings" }
        }

        main {
            (map.draw(&scope, &skills))
            (pairs.draw(&scope, &skills))
            (fixtures.draw(&scope, &skills))
            (cost::draw(&skills))
            (findings::draw(&scope))
        }
        footer { "Made by skillsight " (env!("CARGO_PKG_VERSION")) }
    };

    // A file's name may hold control characters, and the page may be printed to a terminal.
    document(&title(workspace), &body).replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

fn document(title: &str, body: &Markup) -> String {
    // A browser hashes these with LF line ends, whatever a checkout gave them.
    let [style, script] = [include_str!("report/page.css"), include_str!("report/page.js")]
        .map(|text| text.replace("\r\n", "\n"));
    let [style_hash, script_hash] =
        [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; base-uri 'none'; form-action 'none'"
    );

    let page = html! {
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · skillsight report" }
                style { (PreEscaped(style)) }
            }
            body { (body) script { (PreEscaped(script)) } }
        }
    };
    format!("{OPENING}\n{}\n", page.into_string())
}
