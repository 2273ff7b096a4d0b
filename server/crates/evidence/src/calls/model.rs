//! An OpenAI-compatible or Anthropic endpoint.

mod terms;
mod trust;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use url::Url;

use super::reply::{self, Fault};
use super::{Failure, Shape};
use syntax::text::pattern;
use syntax::text::secrets::{quotable, without_keys};
use terms::{Api, Terms};

const ATTEMPTS: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// What Ollama gives a model on most machines, whatever the model could take.
const OLLAMA_CONTEXT: usize = 4096;
const CHAT_ROUTE: &str = "chat/completions";
const PROVIDERS: [(&str, &str); 6] = [
    ("openai", "https://api.openai.com/v1"),
    ("anthropic", "https://api.anthropic.com/v1"),
    ("deepseek", "https://api.deepseek.com/v1"),
    ("gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    ("openrouter", "https://openrouter.ai/api/v1"),
    ("ollama", "http://127.0.0.1:11434/v1"),
];

/// Holds no key: that is read for each call, and goes nowhere but its header.
#[derive(Clone, Debug)]
pub struct Model {
    pub provider: String,
    pub name: String,
    pub host: String,
    url: Url,
    needs_key: bool,
    /// Those of the last call that was answered.
    terms: Arc<Mutex<Terms>>,
}

pub struct Ask<'a> {
    /// For progress.
    pub label: &'a str,
    pub system: &'a str,
    pub user: &'a str,
    pub shape: &'a Shape,
    /// Tells equal calls apart.
    pub repeat: usize,
}

/// Until when each host has asked all callers to wait.
#[derive(Default)]
pub(super) struct Pause(Mutex<Vec<(String, Instant)>>);

enum CallError {
    Final(String),
    /// With the wait that the host asks for.
    Passing(String, Option<Duration>),
    TimedOut,
    /// Worth asking again at once, on these terms.
    Unsuited(Terms),
}

impl Model {
    pub(super) fn parse(spec: &str) -> anyhow::Result<Model> {
        let parts = pattern!(r"^([A-Za-z][\w-]*):(.+?)(?:@(https?://.+))?$").captures(spec.trim());
        let parts = parts
            .with_context(|| format!("`{}` is not PROVIDER:NAME or PROVIDER:NAME@URL", quotable(spec, 80)))?;
        let provider = parts[1].to_lowercase();
        let known = PROVIDERS.iter().find(|(name, _)| *name == provider).map(|(_, url)| *url);
        let base = parts
            .get(3)
            .map(|url| url.as_str())
            .or(known)
            .with_context(|| format!("add @URL: the address of `{provider}` is not known"))?;

        let (api, route) =
            if provider == "anthropic" { (Api::Anthropic, "messages") } else { (Api::Chat, CHAT_ROUTE) };
        let mut url =
            Url::parse(base).with_context(|| format!("the address of `{provider}` is not a URL"))?;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "put the key for `{provider}` in the environment, not in its address"
        );

        let path = match url.path().trim_end_matches('/').trim_end_matches(route).trim_end_matches('/') {
            "" => format!("/v1/{route}"),
            path => format!("{path}/{route}"),
        };

        url.set_path(&path);
        let needs_key = parts.get(3).is_none() && url.scheme() == "https";
        let terms = Arc::new(Mutex::new(Terms::new(api)));
        Ok(Model { provider, name: parts[2].into(), host: url.authority().into(), url, needs_key, terms })
    }

    /// What calling it gives away, and to whom.
    pub(super) fn exposure(&self) -> String {
        format!("skill text and ${} to {}", self.variable(), self.url)
    }

    /// Ollama drops what does not fit without a word, and this API cannot ask it for more room.
    pub(super) fn may_not_fit(&self, tokens: usize) -> Option<String> {
        let is_ollama = self.provider == "ollama" || self.url.port() == Some(11434);
        (is_ollama && tokens > OLLAMA_CONTEXT).then(|| {
            format!(
                "a request to {self} has about {tokens} tokens, and Ollama may keep only {OLLAMA_CONTEXT}; \
                 start its server with a larger OLLAMA_CONTEXT_LENGTH if you have not"
            )
        })
    }

    pub(super) fn require_key(&self) -> anyhow::Result<()> {
        ensure!(self.key().is_some() || !self.needs_key, "set {} to call {self}", self.variable());
        ensure!(
            self.key().is_none() || self.url.scheme() == "https" || self.is_local(),
            "{} is not sent to {} without https",
            self.variable(),
            self.host
        );

        Ok(())
    }

    pub(super) fn ask(&self, ask: &Ask, timeout: Duration, pause: &Pause) -> Result<String, Failure> {
        let (mut attempt, mut has_timed_out) = (1, false);
        let mut terms = *self.terms();
        loop {
            pause.wait(&self.host)?;
            let (cause, wait) = match self.post(ask, terms, timeout) {
                Ok(text) => {
                    *self.terms() = terms;
                    return Ok(text);
                }
                Err(CallError::Unsuited(other)) => {
                    terms = other;
                    continue;
                }
                Err(CallError::Final(cause)) => (cause, None),
                // Waiting out the limit twice is enough.
                Err(CallError::TimedOut) => (
                    format!("no answer in {} s", timeout.as_secs()),
                    (!std::mem::replace(&mut has_timed_out, true)).then_some(Duration::ZERO),
                ),
                Err(CallError::Passing(cause, Some(wait))) if wait > LONGEST_WAIT => {
                    (format!("it asks for a wait of {} s: {cause}", wait.as_secs()), None)
                }
                Err(CallError::Passing(cause, wait)) => {
                    (cause, Some(wait.unwrap_or(Duration::from_millis(250 << attempt))))
                }
            };

            match wait.filter(|_| attempt < ATTEMPTS) {
                Some(wait) => pause.extend(&self.host, wait),
                None => {
                    return Err(Failure::Error(format!(
                        "{self}: {}",
                        quotable(&self.without_key(&cause), 240)
                    )));
                }
            }
            attempt += 1;
        }
    }

    fn post(&self, ask: &Ask, terms: Terms, timeout: Duration) -> Result<String, CallError> {
        let setback = |error| match (trust::refusal(&error), error) {
            (Some(cause), _) => CallError::Final(cause),
            (None, ureq::Error::Timeout(_)) => CallError::TimedOut,
            (None, other) => CallError::Passing(other.to_string(), None),
        };

        let body = terms.body(self, ask).to_string();
        let mut response = self.request(terms.api, timeout).send(body).map_err(setback)?;
        let (status, text) =
            (response.status().as_u16(), response.body_mut().read_to_string().map_err(setback)?);
        tracing::debug!(model = %self, status, "a model replied");

        let header = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        let wait = reply::wait_in(header, &text);

        match reply::answer_in(status.into(), &text) {
            Ok(answer) => Ok(without_keys(&self.without_key(&answer))),
            Err(Fault::Final(cause)) => Err(CallError::Final(cause)),
            Err(Fault::Passing(cause)) => Err(CallError::Passing(cause, wait)),
            Err(Fault::Cut { cause, answer }) => {
                Err(terms.after_cut(ask, &answer).map_or(CallError::Final(cause), CallError::Unsuited))
            }
            Err(Fault::Status { cause, status }) => Err(match terms.after_refusal(ask, status, &text) {
                Some(other) => CallError::Unsuited(other),
                None if reply::may_pass(status, &text) => CallError::Passing(cause, wait),
                None => CallError::Final(cause),
            }),
        }
    }

    fn request(&self, api: Api, timeout: Duration) -> ureq::RequestBuilder<ureq::typestate::WithBody> {
        // A redirect would take the key to a host that nobody approved.
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            .max_redirects(0)
            .tls_config(trust::TLS.clone());
        let config = if self.is_local() { config.proxy(None) } else { config };

        let mut url = self.url.clone();
        if api == Api::Responses {
            url.set_path(&format!("{}responses", self.url.path().trim_end_matches(CHAT_ROUTE)));
        }

        let mut request = config.build().new_agent().post(url.as_str()).content_type("application/json");
        if api == Api::Anthropic {
            request = request.header("anthropic-version", "2023-06-01");
        }

        match self.key() {
            Some(key) if api == Api::Anthropic => request.header("x-api-key", key),
            Some(key) => request.header("authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    fn terms(&self) -> MutexGuard<'_, Terms> {
        self.terms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn variable(&self) -> String {
        format!("{}_API_KEY", self.provider.to_uppercase().replace('-', "_"))
    }

    fn key(&self) -> Option<String> {
        std::env::var(self.variable()).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty())
    }

    /// A host may quote the key back. One of a few letters is a placeholder for a local server.
    fn without_key(&self, text: &str) -> String {
        self.key().filter(|key| key.len() >= 8).map_or(text.into(), |key| text.replace(&key, "[masked]"))
    }

    fn is_local(&self) -> bool {
        matches!(self.url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    }
}

impl Pause {
    fn extend(&self, host: &str, wait: Duration) {
        self.0.lock().iter_mut().for_each(|pauses| pauses.push((host.into(), Instant::now() + wait)));
    }

    fn wait(&self, host: &str) -> Result<(), Failure> {
        let is_paused = || {
            self.0.lock().is_ok_and(|pauses| {
                pauses.iter().any(|(paused, until)| paused == host && *until > Instant::now())
            })
        };

        while is_paused() {
            if system::process::was_interrupted() {
                return Err(Failure::Interrupted);
            }
            std::thread::sleep(Duration::from_millis(25));
        }

        Ok(())
    }
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.provider, self.name)
    }
}
