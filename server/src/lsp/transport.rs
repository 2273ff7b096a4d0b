//! Connects stdin and stdout to the server's thread through tower-lsp.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::task::{Context, Poll};

use futures::channel::mpsc::{Receiver, channel};
use futures::channel::oneshot;
use futures::future::{BoxFuture, FutureExt};
use lsp_types::MessageType;
use tokio::io::{AsyncWrite, AsyncWriteExt, DuplexStream, Stdout};
use tower_lsp::Loopback;
use tower_lsp::jsonrpc::{Error, Request, Response};

use super::framing;
use super::peer::Peer;
use super::server::{Message, Server};

const PENDING_REQUESTS: usize = 1024;
const UNSENT_MESSAGES: usize = 64;
/// How far reading may run ahead of the server. Beyond that, the client's writes wait.
const READ_AHEAD_BYTES: usize = 4 << 20;
/// Roughly what even the shortest message takes once it is parsed.
const MESSAGE_OVERHEAD_BYTES: usize = 1 << 10;
/// Parsed messages that tower-lsp has yet to take.
const UNCLAIMED_MESSAGES: usize = 16;
/// tower-lsp takes only bytes, and would parse a message again. So it reads this in the place of each one.
const TICKET: &[u8] = b"Content-Length: 33\r\n\r\n{\"jsonrpc\":\"2.0\",\"method\":\"next\"}";

pub fn serve() -> anyhow::Result<ExitCode> {
    let (outgoing, to_client) = channel(UNSENT_MESSAGES);
    let (inbox, messages) = mpsc::channel();
    let (tickets, input) = tokio::io::duplex(1 << 16);
    let (parsed, unclaimed) = mpsc::sync_channel(UNCLAIMED_MESSAGES);
    let peer = Peer::new(outgoing);
    let server = Server::new(peer.clone(), inbox.clone());
    std::thread::Builder::new()
        .name("server".into())
        .stack_size(16 << 20)
        .spawn(move || server.run(&messages))?;

    let markers = inbox.clone();
    std::thread::Builder::new()
        .name("stdin".into())
        .spawn(move || read_stdin(tickets, &parsed, &peer, &markers))?;
    let service = Forwarder { unclaimed, inbox, is_shut_down: false };
    let transport = tower_lsp::Server::new(input, Output(tokio::io::stdout()), Outgoing(to_client))
        .concurrency_level(PENDING_REQUESTS);
    tokio::runtime::Builder::new_current_thread().build()?.block_on(transport.serve(service));

    // The client went without saying `exit`.
    Ok(ExitCode::FAILURE)
}

/// Returns once the server has handled all that is in its inbox.
pub fn wait_for_server(inbox: &Sender<Message>) {
    let (marker, reached) = oneshot::channel();
    _ = inbox.send(Message::Marker(marker));
    _ = futures::executor::block_on(reached);
}

fn read_stdin(mut tickets: DuplexStream, parsed: &SyncSender<Request>, peer: &Peer, inbox: &Sender<Message>) {
    let mut ahead = 0;
    let mut stdin = std::io::stdin().lock();
    while let Some(body) = framing::next_body(&mut stdin) {
        if ahead > READ_AHEAD_BYTES {
            wait_for_server(inbox);
            ahead = 0;
        }

        ahead += body.len() + MESSAGE_OVERHEAD_BYTES;
        match framing::parse(&body) {
            Ok(Some(request)) => {
                if parsed.send(request).is_err()
                    || futures::executor::block_on(tickets.write_all(TICKET)).is_err()
                {
                    return;
                }
            }
            Ok(None) => {}
            Err(cause) => {
                peer.log(MessageType::ERROR, format!("Skipped a message that is not JSON: {cause}"))
            }
        }
    }

    drop(tickets);

    // Replies to a client that has stopped reading would keep the process alive for ever.
    std::thread::sleep(std::time::Duration::from_secs(5));
    std::process::exit(1);
}

/// Enqueues each message before any await, which is what keeps edits in order.
struct Forwarder {
    /// Each is here before its ticket is.
    unclaimed: mpsc::Receiver<Request>,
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

    fn call(&mut self, _ticket: Request) -> Self::Future {
        let Ok(request) = self.unclaimed.try_recv() else { return futures::future::ok(None).boxed() };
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

struct Outgoing(Receiver<Request>);

impl Loopback for Outgoing {
    type RequestStream = Receiver<Request>;
    type ResponseSink = futures::sink::Drain<Response>;

    fn split(self) -> (Self::RequestStream, Self::ResponseSink) {
        (self.0, futures::sink::drain())
    }
}

/// Ends the process once nobody can read it. tower-lsp would run on, and panic at the next reply.
struct Output(Stdout);

impl AsyncWrite for Output {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(cx, bytes).map_err(|_| std::process::exit(1))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(cx).map_err(|_| std::process::exit(1))
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(cx)
    }
}
