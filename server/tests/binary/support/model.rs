//! A model on loopback that speaks both APIs.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

pub enum Reply {
    Text(String),
    /// Its body quotes the request's headers, as careless hosts do.
    Status(u16),
    Hang,
    /// The whole body.
    Raw(String),
    /// A status, and the whole body.
    Error(u16, Value),
}

pub struct Model {
    port: u16,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Model {
    /// `script` gets each request's body, with its `headers` added, and how many came before it.
    pub fn start(script: impl Fn(&Value, usize) -> Reply + Send + Sync + 'static) -> Model {
        Model::listen(None, script)
    }

    /// The same over TLS. The files are PEM.
    pub fn with_certificate(
        [certificate, key]: [&Path; 2],
        script: impl Fn(&Value, usize) -> Reply + Send + Sync + 'static,
    ) -> Model {
        let chain = vec![CertificateDer::from_pem_file(certificate).unwrap()];

        #[expect(deprecated, reason = "the program uses ring too")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let config = config.unwrap().with_no_client_auth();
        let config = config.with_single_cert(chain, PrivateKeyDer::from_pem_file(key).unwrap()).unwrap();
        Model::listen(Some(Arc::new(config)), script)
    }

    fn listen(
        tls: Option<Arc<ServerConfig>>,
        script: impl Fn(&Value, usize) -> Reply + Send + Sync + 'static,
    ) -> Model {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Model { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (script, requests) = (Arc::new(script), model.requests.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (script, requests) = (script.clone(), requests.clone());
                let session = tls.clone().map(|config| ServerConnection::new(config).unwrap());
                std::thread::spawn(move || match session {
                    Some(session) => serve(StreamOwned::new(session, stream), &*script, &requests),
                    None => serve(stream, &*script, &requests),
                });
            }
        });
        model
    }

    pub fn spec(&self, provider: &str, name: &str) -> String {
        format!("{provider}:{name}@http://127.0.0.1:{}/v1", self.port)
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(
    stream: impl Read + Write,
    script: &dyn Fn(&Value, usize) -> Reply,
    requests: &Mutex<Vec<Value>>,
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())?;
    let mut body = vec![0; length];

    reader.read_exact(&mut body).ok()?;
    let mut request: Value = serde_json::from_slice(&body).ok()?;
    request["headers"] = json!(head);

    let count = {
        let mut requests = requests.lock().unwrap();
        requests.push(request.clone());
        requests.len() - 1
    };

    let (status, body) = match script(&request, count) {
        Reply::Text(text) if head[0].contains("/messages") => {
            (200, json!({ "content": [{ "type": "text", "text": text }] }).to_string())
        }
        Reply::Text(text) => (200, json!({ "choices": [{ "message": { "content": text } }] }).to_string()),
        Reply::Status(status) => (
            status,
            json!(
                head.iter().filter(|line| line.contains("auth") || line.contains("key")).collect::<Vec<_>>()
            )
            .to_string(),
        ),
        Reply::Raw(body) => (200, body),
        Reply::Error(status, body) => (status, body.to_string()),
        Reply::Hang => return reader.read_to_end(&mut Vec::new()).ok().map(drop),
    };

    write!(
        reader.get_mut(),
        "HTTP/1.1 {status} X\r\nretry-after: 0\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
    .ok()
}
