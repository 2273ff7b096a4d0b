//! The log that `SKILLSIGHT_LOG` asks for. It goes to stderr, since stdout carries results or the protocol.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "SKILLSIGHT_LOG";

pub fn start() {
    let Some(wanted) = std::env::var(VARIABLE).ok().filter(|wanted| !wanted.trim().is_empty()) else {
        return;
    };

    match wanted.trim().parse::<Targets>() {
        Ok(targets) => {
            let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
            tracing_subscriber::registry().with(lines).with(targets).init();
        }
        Err(error) => super::note(&format!("warning: {VARIABLE} is ignored: {error}")),
    }
}
