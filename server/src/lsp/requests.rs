//! What the client asks of us.

use lsp_types::Url;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::capabilities::Client;
use super::refusal::Refusal;
use super::server::{Phase, Server};

const NOT_INITIALIZED: i64 = -32002;
const REQUEST_FAILED: i64 = -32803;

impl Server {
    pub(super) fn answer(&mut self, method: &str, params: Value) -> Result<Value> {
        match (&self.phase, method) {
            (Phase::Uninitialized, "initialize") => return Ok(self.initialize(&params)),
            (Phase::Uninitialized, _) => {
                return Err(error(NOT_INITIALIZED, "send `initialize` first".into()));
            }
            (Phase::ShutDown, _) | (_, "initialize") => return Err(Error::invalid_request()),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Value::Null);
            }
            _ => {}
        }

        self.catch_up();
        match method {
            "textDocument/codeAction" => reply(params, |params| self.code_actions(&params)),
            "codeAction/resolve" => try_reply(params, |action| self.resolve_action(action)),
            "textDocument/codeLens" => reply(params, |params| self.code_lenses(&params)),
            "textDocument/completion" => reply(params, |params| self.completion(&params)),
            "textDocument/definition" => reply(params, |params| self.definition(&params)),
            "textDocument/documentLink" => reply(params, |params| self.document_links(&params)),
            "textDocument/documentSymbol" => reply(params, |params| self.document_symbols(&params)),
            "textDocument/foldingRange" => reply(params, |params| self.folding_ranges(&params)),
            "textDocument/formatting" => reply(params, |params| self.formatting(&params)),
            "textDocument/hover" => reply(params, |params| self.hover(&params)),
            "textDocument/inlayHint" => reply(params, |params| self.inlay_hints(&params)),
            "textDocument/prepareRename" => reply(params, |params| self.prepare_rename(&params)),
            "textDocument/references" => reply(params, |params| self.references(&params)),
            "textDocument/selectionRange" => reply(params, |params| self.selection_ranges(&params)),
            "workspace/symbol" => reply(params, |params| self.workspace_symbols(&params)),
            "workspace/willRenameFiles" => reply(params, |params| self.will_rename_files(&params)),
            "textDocument/rename" => try_reply(params, |params| self.rename(&params)),
            "workspace/executeCommand" => try_reply(params, |params| self.execute(params)),
            "skillsight/list" => try_reply(params, |params| self.list(params)),
            "skillsight/why" => try_reply(params, |params| self.why(&params)),
            "skillsight/new" => try_reply(params, |params| self.new_skill(&params)),
            "skillsight/checkNew" => try_reply(params, |params| self.check_new(&params)),
            "skillsight/report" => Ok(self.reports()),
            "skillsight/overview" => Ok(self.overview()),
            "skillsight/route" => try_reply(params, |params| self.route(&params)),
            "skillsight/skill" => reply(params, |skill| self.skill_parts(&skill)),
            _ => Err(Error::method_not_found()),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let uri = |value: &Value| Url::parse(value.as_str()?).ok();
        let listed = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut folders: Vec<Url> = listed.filter_map(|folder| uri(&folder["uri"])).collect();

        if folders.is_empty() {
            folders.extend(uri(&params["rootUri"]));
        }

        self.client = Client::new(params);
        self.phase = Phase::Starting(folders);
        self.client.initialize_result()
    }
}

fn reply<P: DeserializeOwned, R: Serialize>(params: Value, handler: impl FnOnce(P) -> R) -> Result<Value> {
    try_reply(params, |params| Ok(handler(params)))
}

/// For handlers that can refuse. The editor shows the reason.
fn try_reply<P: DeserializeOwned, R: Serialize>(
    params: Value,
    handler: impl FnOnce(P) -> std::result::Result<R, Refusal>,
) -> Result<Value> {
    let params = serde_json::from_value(params).map_err(|cause| Error::invalid_params(cause.to_string()))?;
    let result = handler(params).map_err(|reason| error(REQUEST_FAILED, reason.to_string()))?;
    serde_json::to_value(result).map_err(|_| Error::internal_error())
}

fn error(code: i64, message: String) -> Error {
    Error { code: ErrorCode::ServerError(code), message: message.into(), data: None }
}
