//! The routing map and its health as one HTML page, for `skillsight report` and the editor.
//! Each part gathers its own rows and draws them; maud escapes every text that it is given.

mod agents;
mod capabilities;
mod cost;
mod findings;
mod fixtures;
mod others;
mod pairs;
mod rivals;
mod routes;
mod scripts;
mod skills;
mod summary;
mod widgets;

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use sha2::{Digest, Sha256};

use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use syntax::text::lines::Unit;
use syntax::text::{Span, WorkspacePath};

/// How every report begins, by which an earlier one is known.
pub const OPENING: &str = "<!DOCTYPE html><!-- skillsight report -->";

const NOT_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The part of a workspace that the page is about.
struct Scope<'a> {
    workspace: &'a Workspace,
    view: View<'a>,
    shows_path: &'a dyn Fn(&WorkspacePath) -> bool,
    /// The root as a URL relative to the page, ending in a slash.
    root_url: String,
}

impl Scope<'_> {
    fn shows(&self, file: FileId) -> bool {
        self.view.copies(file).iter().any(|&copy| (self.shows_path)(self.view.path(copy)))
    }

    fn may_quote(&self, file: FileId) -> bool {
        self.view.document(file).is_some_and(|document| !document.is_outside())
    }

    fn line(&self, file: &WorkspacePath, span: Span) -> usize {
        let source = (span.start() > 0).then(|| self.workspace.source(file)).flatten();
        source.map_or(0, |source| source.position(span.start(), Unit::Chars).0) + 1
    }

    /// `path:line`, leading there.
    fn place(&self, file: FileId, span: Span) -> Markup {
        let path = self.view.path(file);
        self.link(path, span, html! { (path) ":" (self.line(path, span)) })
    }

    /// `page.js` hands such a link to an editor.
    fn link(&self, file: &WorkspacePath, span: Span, content: Markup) -> Markup {
        let (url, line) = (utf8_percent_encode(file, NOT_IN_URL), self.line(file, span));
        html! { a href={ (self.root_url) (url) "#L" (line) } data-file=(file) data-line=(line) { (content) } }
    }
}

pub fn title(workspace: &Workspace) -> String {
    workspace.root().file_name().map_or("Skills".into(), |name| name.to_string_lossy().into())
}

/// `to_root` leads from the folder that the page is saved in to the workspace's root.
pub fn page(workspace: &Workspace, shows_path: &dyn Fn(&WorkspacePath) -> bool, to_root: &Path) -> String {
    let steps = Path::new(".").iter().chain(to_root);
    let root_url =
        steps.map(|step| format!("{}/", percent_encode(step.as_encoded_bytes(), NOT_IN_URL))).collect();
    let scope = Scope { workspace, view: workspace.view(), shows_path, root_url };
    let skills = skills::Skills::gather(&scope);
    let map = routes::Map::gather(&scope, &skills);
    let pairs = pairs::Pairs::gather(&scope, &skills);
    let fixtures = fixtures::Results::gather(&scope);
    let (agents, scripts) = (agents::draw(&scope, &skills), scripts::draw(&scope, &skills));
    let capabilities = capabilities::draw(&scope, &skills);
    let body = html! {
        (summary::draw(&title(workspace), &skills, &map, &pairs, &fixtures))
        nav {
            input #search type="search" placeholder="Search skills, scripts and findings" aria-label="Search" hidden;
            output #matches for="search" {}
            a href="#map" { "Map" }
            a href="#pairs" { "Overlaps" }
            @if agents.is_some() { a href="#agents" { "Agents" } }
            @if scripts.is_some() { a href="#scripts" { "Scripts" } }
            @if capabilities.is_some() { a href="#capabilities" { "Capabilities" } }
            a href="#rivals" { "Rivals" }
            a href="#fixtures" { "Fixtures" }
            a href="#cost" { "Cost" }
            a href="#findings" { "Findings" }
            label #editor hidden { input type="checkbox" autocomplete="off"; " Open files in VS Code" }
        }

        main {
            (map.draw(&scope, &skills))
            (pairs.draw(&scope, &skills))
            @for part in agents.iter().chain(&scripts).chain(&capabilities) { (part) }
            (rivals::draw(&scope, &skills))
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
