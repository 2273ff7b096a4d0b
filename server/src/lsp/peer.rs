//! Sends to the client, in order. A client that does not read holds up the sender, so nothing piles up.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use futures::SinkExt;
use futures::channel::mpsc::Sender;
use lsp_types::{self as lsp, MessageType, WorkDoneProgress, notification, request};
use tower_lsp::jsonrpc::Request;

static NEXT_ID: AtomicI64 = AtomicI64::new(1);

#[derive(Clone)]
pub struct Peer(Arc<Mutex<Sender<Request>>>);

impl Peer {
    pub fn new(outgoing: Sender<Request>) -> Peer {
        Peer(Arc::new(Mutex::new(outgoing)))
    }

    pub fn notify<N: notification::Notification>(&self, params: N::Params) {
        self.send(N::METHOD, None, serde_json::to_value(params));
    }

    pub fn ask<R: request::Request>(&self, params: R::Params) {
        self.send(R::METHOD, Some(NEXT_ID.fetch_add(1, Ordering::Relaxed)), serde_json::to_value(params));
    }

    pub fn log(&self, typ: MessageType, message: String) {
        self.notify::<notification::LogMessage>(lsp::LogMessageParams { typ, message });
    }

    pub fn show(&self, typ: MessageType, message: &str) {
        self.notify::<notification::ShowMessage>(lsp::ShowMessageParams {
            typ,
            message: format!("skillsight: {message}"),
        });
    }

    /// Shows progress while `work` runs. It returns the closing message.
    pub fn with_progress(&self, message: String, work: impl FnOnce() -> String) {
        let token = lsp::NumberOrString::String(format!(
            "skillsight/scan/{}",
            NEXT_ID.fetch_add(1, Ordering::Relaxed)
        ));

        let report = |progress| {
            let value = lsp::ProgressParamsValue::WorkDone(progress);
            self.notify::<notification::Progress>(lsp::ProgressParams { token: token.clone(), value });
        };

        self.ask::<request::WorkDoneProgressCreate>(lsp::WorkDoneProgressCreateParams {
            token: token.clone(),
        });

        let begin = lsp::WorkDoneProgressBegin {
            title: "Checking skills".into(),
            message: Some(message),
            ..Default::default()
        };

        report(WorkDoneProgress::Begin(begin));
        report(WorkDoneProgress::End(lsp::WorkDoneProgressEnd { message: Some(work()) }));
    }

    fn send(&self, method: &'static str, id: Option<i64>, params: serde_json::Result<serde_json::Value>) {
        let mut message = Request::build(method);
        if let Some(id) = id {
            message = message.id(id);
        }

        if let Some(params) = params.ok().filter(|params| !params.is_null()) {
            message = message.params(params);
        }

        let mut outgoing = self.0.lock().unwrap_or_else(PoisonError::into_inner);

        // It fails only once the client has gone.
        _ = futures::executor::block_on(outgoing.send(message.finish()));
    }
}
