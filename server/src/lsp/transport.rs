//! Connects stdin and stdout to the server's thread through tower-lsp.

use std::convert::Infallible;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::task::{Context, Poll};

use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::channel::oneshot;
use futures::future::{BoxFuture, FutureExt};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tower_lsp::Loopback;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::lsp_types::MessageType;

use super::framing;
use super::peer::Peer;
use super::server::{Message, Server};

const PENDING_REQUESTS: usize = 1024;

pub fn serve() -> anyhow::Result<ExitCode> {
    let (outgoing, to_client) = unbounded();
    let (inbox, messages) = mpsc::channel();
    let (repaired, input) = tokio::io::duplex(1 << 16);
    let peer = Peer::new(outgoing);
    let server = Server::new(peer.clone(), inbox.clone());
    std::thread::Builder::new()
        .name("server".into())
        .stack_size(16 << 20)
        .spawn(move || server.run(&messages))?;
    std::thread::Builder::new().name("stdin".into()).spawn(move || read_stdin(repaired, &peer))?;
    let service = Forwarder { inbox, is_shut_down: false };
    let transport = tower_lsp::Server::new(input, tokio::io::stdout(), Outgoing(to_client))
        .concurrency_level(PENDING_REQUESTS);
    tokio::runtime::Builder::new_current_thread().build()?.block_on(transport.serve(service));
    // The client went without saying `exit`.
    Ok(ExitCode::FAILURE)
}

fn read_stdin(mut repaired: DuplexStream, peer: &Peer) {
    let mut stdin = std::io::stdin().lock();
    while let Some(body) = framing::next_body(&mut stdin) {
        match framing::parse(&body)
            .map(|request| request.and_then(|request| serde_json::to_string(&request).ok()))
        {
            Ok(Some(body)) => {
                let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
                if futures::executor::block_on(repaired.write_all(framed.as_bytes())).is_err() {
                    return;
                }
            }
            Ok(None) => {}
            Err(cause) => {
                peer.log(MessageType::ERROR, format!("Skipped a message that is not JSON: {cause}"))
            }
        }
    }
    drop(repaired);
    // Replies to a client that has stopped reading would keep the process alive for ever.
    std::thread::sleep(std::time::Duration::from_secs(5));
    std::process::exit(1);
}

/// Enqueues each message before any await, which is what keeps edits in order.
struct Forwarder {
    inbox: Sender<Message>,
    is_shut_down: bool,
}

impl tower_service::Service<Request> for Forwarder {
    type Response = Option<Response>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Option<Response>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let (method, id, params) = request.into_parts();
        if method == "exit" {
            std::process::exit(i32::from(!self.is_shut_down));
        }
        self.is_shut_down |= method == "shutdown";
        let (method, params) = (method.into_owned(), params.unwrap_or_default());
        let Some(id) = id else {
            _ = self.inbox.send(Message::Notification { method, params });
            return futures::future::ok(None).boxed();
        };
        let (reply, answer) = oneshot::channel();
        _ = self.inbox.send(Message::Request { id: id.clone(), method, params, reply });
        answer
            .map(|answer| Ok(Some(Response::from_parts(id, answer.unwrap_or(Err(Error::internal_error()))))))
            .boxed()
    }
}

struct Outgoing(UnboundedReceiver<Request>);

impl Loopback for Outgoing {
    type RequestStream = UnboundedReceiver<Request>;
    type ResponseSink = futures::sink::Drain<Response>;

    fn split(self) -> (Self::RequestStream, Self::ResponseSink) {
        (self.0, futures::sink::drain())
    }
}
