//! What an edit cannot express.

use lsp_types::{self as lsp, MessageType, Url, request};
use serde_json::Value;

use super::convert;
use super::refusal::Refusal;
use super::server::Server;
use ide::fixes::bulk::Change;
use ide::fixes::edit::Conversion;
use ide::overview;

/// These three take the URIs of files. No workspace edit can make such a change, so the server saves them itself.
pub const CONVERT_TO_UTF8: &str = "skillsight.convertToUtf8";
pub const USE_LINE_FEEDS: &str = "skillsight.useLineFeeds";
pub const MAKE_EXECUTABLE: &str = "skillsight.makeExecutable";
/// These two take the URI of a skill.
pub const SHOW_ROUTES: &str = "skillsight.showRoutes";
pub const EXPLAIN_SKILL: &str = "skillsight.explainSkill";

/// Takes a location, and has the editor select it.
pub const SELECT: &str = "skillsight.select";

/// Takes a workspace edit, and has the editor apply it.
pub const APPLY_EDIT: &str = "skillsight.applyEdit";

/// Takes the URI of a skill, the id of a proposal, and `accept`, `defer` or `drop`.
pub const DECIDE: &str = "skillsight.decide";

/// Takes the URI of a skill, a subagent or a command, and perhaps that of the one which is to take its place.
pub const REMOVE: &str = "skillsight.remove";

/// The client's own command, if it says `asksForNewSkill`.
pub const NEW_SKILL: &str = "skillsight.new";

pub fn command_for(conversion: Conversion) -> &'static str {
    match conversion {
        Conversion::Utf8 => CONVERT_TO_UTF8,
        Conversion::LineFeeds => USE_LINE_FEEDS,
        Conversion::Executable => MAKE_EXECUTABLE,
    }
}

impl Server {
    pub(super) fn execute(&mut self, params: lsp::ExecuteCommandParams) -> Result<Value, Refusal> {
        if params.command == DECIDE {
            let (uri, id, decision) = serde_json::from_value(params.arguments.into())
                .map_err(|_| Refusal::Because("Give a URI, an id and a decision"))?;
            let root = self.at(&uri).ok_or(Refusal::NotASkill)?.project.workspace.root().to_owned();
            evidence::reflect::decide(&root, &[(id, decision)]).map_err(Refusal::Ledger)?;
            self.refresh(&[root.join(system::store::FOLDER)]);
            return Ok(Value::Null);
        }

        if params.command == SELECT {
            let (place,) = serde_json::from_value(params.arguments.into())
                .map_err(|_| Refusal::Because("Give a location"))?;
            self.select(place);
            return Ok(Value::Null);
        }

        if params.command == APPLY_EDIT {
            let (edit,) = serde_json::from_value(params.arguments.into())
                .map_err(|_| Refusal::Because("Give a workspace edit"))?;
            self.expect_moves(Some(&edit));
            self.peer.ask::<request::ApplyWorkspaceEdit>(lsp::ApplyWorkspaceEditParams { label: None, edit });
            return Ok(Value::Null);
        }

        let uris: Vec<Url> = serde_json::from_value(params.arguments.into())
            .map_err(|_| Refusal::Because("The arguments must be URIs"))?;
        if params.command == REMOVE {
            return self.remove(&uris).map(|()| Value::Null);
        }

        for uri in &uris {
            match params.command.as_str() {
                CONVERT_TO_UTF8 => self.convert(uri, Conversion::Utf8)?,
                USE_LINE_FEEDS => self.convert(uri, Conversion::LineFeeds)?,
                MAKE_EXECUTABLE => self.convert(uri, Conversion::Executable)?,
                SHOW_ROUTES => self.show_routes(uri).ok_or(Refusal::NotASkill)?,
                EXPLAIN_SKILL => self.show_why(uri)?,
                other => return Err(Refusal::UnknownCommand(other.into())),
            }
        }

        Ok(Value::Null)
    }

    fn convert(&mut self, uri: &Url, to: Conversion) -> Result<(), Refusal> {
        let at = self.at(uri).filter(|at| at.document().is_some()).ok_or(Refusal::NotASkill)?;
        let disk = &at.project.workspace.index().disk;
        let writer = self.writer(disk.root())?;

        let (text, _) = disk.read(&at.file)?;
        let mut change = Change::new(text.as_str().into(), text);
        change.convert(to);
        writer.save(&[(at.file.clone(), change)].into())?;

        let real = at.project.real_path(&at.file);
        if to != Conversion::Executable && self.buffers.of(&real).next().is_some() {
            let form = if to == Conversion::Utf8 { "UTF-8" } else { "LF" };
            self.peer.show(
                MessageType::INFO,
                &format!("{} is now {form}. Reload it, or saving may convert it back.", at.file),
            );
        }

        self.refresh(&[real]);
        Ok(())
    }

    fn select(&self, lsp::Location { uri, range }: lsp::Location) {
        if !self.client.shows_documents {
            let file = convert::path(&uri).map_or_else(|| uri.to_string(), |file| file.display().to_string());
            return self
                .peer
                .show(MessageType::INFO, &format!("see {file}:{}", u64::from(range.start.line) + 1));
        }

        let (take_focus, selection) = (Some(true), Some(range));
        self.peer.ask::<request::ShowDocument>(lsp::ShowDocumentParams {
            uri,
            external: None,
            take_focus,
            selection,
        });
    }

    fn show_routes(&self, uri: &Url) -> Option<()> {
        let at = self.at(uri)?;
        let (view, (id, _)) = (at.project.workspace.view(), at.document()?);
        if let Some(entity) = view.entities().of(id) {
            match view
                .calls_of(id)
                .first()
                .and_then(|&(file, span)| self.location(at.project, view.path(file), span))
            {
                Some(place) => self.select(place),
                None => {
                    self.peer.show(MessageType::INFO, &format!("nothing calls this {}", entity.kind.noun()))
                }
            }
            return Some(());
        }

        let routes = overview::parts(&at.project.workspace, id).routes;
        match routes.first().and_then(|route| self.location(at.project, &route.place.file, route.place.span))
        {
            Some(place) => self.select(place),
            None => self.peer.show(MessageType::INFO, "no route leads to this skill"),
        }

        Some(())
    }
}
