//! What the client can do, and what the server offers.

use serde_json::{Value, json};

use super::actions::FIX_ALL;
use super::commands::{
    APPLY_EDIT, CONVERT_TO_UTF8, DECIDE, EXPLAIN_SKILL, MAKE_EXECUTABLE, REMOVE, SELECT, SHOW_ROUTES,
    USE_LINE_FEEDS,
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
    /// It lets the user tick single edits of a rename.
    pub confirms_edits: bool,
    pub shows_lenses: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub resolves_edits: bool,
    pub wants_change_notices: bool,
    /// It has a command that asks for the details of a new skill.
    pub asks_for_new_skill: bool,
    pub shows_documents: bool,
    pub shows_markdown: bool,
    pub nests_symbols: bool,
    pub prepares_renames: bool,
    /// It takes code actions only as commands, whose edits the server then asks it to apply.
    pub needs_commands: bool,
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
        let resolves_edits =
            listed("/textDocument/codeAction/resolveSupport/properties").any(|property| property == "edit");
        let takes_actions = resolves_edits
            || capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object();

        Client {
            unit: unit.unwrap_or(Unit::Utf16),
            shows_progress: is_set("/window/workDoneProgress"),
            // Neovim takes them without saying so.
            takes_document_changes: creates_files || is_set("/workspace/workspaceEdit/documentChanges"),
            creates_files,
            moves_files: listed("/workspace/workspaceEdit/resourceOperations").any(|kind| kind == "rename"),
            strands_buffers: initialize["clientInfo"]["name"] == "helix",
            moves_first: initialize["initializationOptions"]["movesFirst"] == true,
            // Neovim asks once for the whole rename.
            confirms_edits: capabilities["workspace"]["workspaceEdit"]["changeAnnotationSupport"].is_object()
                && is_set("/workspace/workspaceEdit/documentChanges")
                && initialize["clientInfo"]["name"] != "Neovim",
            // Neovim can show them, but does not unless asked to.
            shows_lenses: capabilities["textDocument"]["codeLens"].is_object()
                && initialize["clientInfo"]["name"] != "Neovim",
            refreshes_lenses: is_set("/workspace/codeLens/refreshSupport"),
            refreshes_hints: is_set("/workspace/inlayHint/refreshSupport"),
            wants_change_notices: initialize["initializationOptions"]["notifyChanges"] == true,
            asks_for_new_skill: initialize["initializationOptions"]["asksForNewSkill"] == true,
            resolves_edits,
            shows_documents: is_set("/window/showDocument/support"),
            shows_markdown: listed("/textDocument/hover/contentFormat").any(|format| format == "markdown"),
            nests_symbols: is_set("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            prepares_renames: is_set("/textDocument/rename/prepareSupport"),
            // Without `applyEdit` no command could make a fix, so the action itself must carry the edit.
            needs_commands: !takes_actions && is_set("/workspace/applyEdit"),
        }
    }

    pub fn initialize_result(self) -> Value {
        let actions =
            json!({ "codeActionKinds": ["quickfix", "refactor", FIX_ALL], "resolveProvider": true });
        json!({
            "serverInfo": { "name": "skillsight", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": match self.unit {
                    Unit::Bytes => "utf-8",
                    Unit::Utf16 => "utf-16",
                    Unit::Chars => "utf-32",
                },
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "codeActionProvider": if self.needs_commands { json!(true) } else { actions },
                "codeLensProvider": {},
                "completionProvider": { "triggerCharacters": ["/", "`", "[", "(", "\"", " ", "-"] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentLinkProvider": {},
                "documentSymbolProvider": true,
                "executeCommandProvider": { "commands": [CONVERT_TO_UTF8, DECIDE, SHOW_ROUTES, MAKE_EXECUTABLE, USE_LINE_FEEDS, EXPLAIN_SKILL, SELECT, APPLY_EDIT, REMOVE] },
                "foldingRangeProvider": true,
                "hoverProvider": true,
                "inlayHintProvider": true,
                "referencesProvider": true,
                "renameProvider": if self.prepares_renames { json!({ "prepareProvider": true }) } else { json!(true) },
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
