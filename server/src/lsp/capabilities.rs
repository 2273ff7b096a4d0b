//! What the client can do, and what the server offers.

use serde_json::{Value, json};

use super::actions::FIX_ALL;
use super::commands::{
    CONVERT_TO_UTF8, DECIDE, EXPLAIN_SKILL, MAKE_EXECUTABLE, SELECT, SHOW_ROUTES, USE_LINE_FEEDS,
};
use syntax::text::lines::Unit;

#[derive(Clone, Copy)]
pub struct Client {
    pub unit: Unit,
    pub shows_progress: bool,
    pub takes_document_changes: bool,
    pub creates_files: bool,
    pub moves_files: bool,
    /// Helix leaves the buffers of a moved folder at their old paths, where they cannot be saved.
    pub strands_buffers: bool,
    /// VS Code saves and undoes an edit by the file's path, so it loses track of one that moves afterwards.
    pub moves_first: bool,
    pub shows_lenses: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub resolves_edits: bool,
    pub wants_change_notices: bool,
}

impl Client {
    /// Read from raw JSON, so that one unfamiliar value cannot fail the whole handshake.
    pub fn new(initialize: &Value) -> Client {
        let capabilities = &initialize["capabilities"];
        let is_set = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let listed = |pointer: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
        };

        let unit = listed("/general/positionEncodings").find_map(|encoding| match encoding {
            "utf-8" => Some(Unit::Bytes),
            "utf-16" => Some(Unit::Utf16),
            "utf-32" => Some(Unit::Chars),
            _ => None,
        });

        let creates_files =
            listed("/workspace/workspaceEdit/resourceOperations").any(|kind| kind == "create");
        Client {
            unit: unit.unwrap_or(Unit::Utf16),
            shows_progress: is_set("/window/workDoneProgress"),
            // Neovim takes them without saying so.
            takes_document_changes: creates_files || is_set("/workspace/workspaceEdit/documentChanges"),
            creates_files,
            moves_files: listed("/workspace/workspaceEdit/resourceOperations").any(|kind| kind == "rename"),
            strands_buffers: initialize["clientInfo"]["name"] == "helix",
            moves_first: initialize["initializationOptions"]["movesFirst"] == true,
            // Neovim can show them, but does not unless asked to.
            shows_lenses: capabilities["textDocument"]["codeLens"].is_object()
                && initialize["clientInfo"]["name"] != "Neovim",
            refreshes_lenses: is_set("/workspace/codeLens/refreshSupport"),
            refreshes_hints: is_set("/workspace/inlayHint/refreshSupport"),
            wants_change_notices: initialize["initializationOptions"]["notifyChanges"] == true,
            resolves_edits: listed("/textDocument/codeAction/resolveSupport/properties")
                .any(|property| property == "edit"),
        }
    }

    pub fn initialize_result(self) -> Value {
        json!({
            "serverInfo": { "name": "skillsight", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": match self.unit {
                    Unit::Bytes => "utf-8",
                    Unit::Utf16 => "utf-16",
                    Unit::Chars => "utf-32",
                },
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor", FIX_ALL], "resolveProvider": true },
                "codeLensProvider": {},
                "completionProvider": { "triggerCharacters": ["/", "`", "[", "(", "\""] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentLinkProvider": {},
                "documentSymbolProvider": true,
                "executeCommandProvider": { "commands": [CONVERT_TO_UTF8, DECIDE, SHOW_ROUTES, MAKE_EXECUTABLE, USE_LINE_FEEDS, EXPLAIN_SKILL, SELECT] },
                "foldingRangeProvider": true,
                "hoverProvider": true,
                "inlayHintProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "selectionRangeProvider": true,
                "workspaceSymbolProvider": true,
                "workspace": {
                    "workspaceFolders": { "supported": true, "changeNotifications": true },
                    "fileOperations": { "willRename": { "filters": [{ "scheme": "file", "pattern": { "glob": "**" } }] } },
                },
            },
        })
    }
}
