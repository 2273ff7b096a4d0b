//! The yes that a skill needs if it runs something by itself, is granted a shell or hides text.

use std::collections::BTreeSet;

use crate::cli::calls::confirm;
use crate::cli::note;
use analysis::capabilities::Kind;
use lifecycle::bundle::gains::Gain;
use lifecycle::bundle::update::Update;

/// One sentence for each thing that needs it.
pub fn reasons(gains: &[Gain], update: &Update) -> Vec<String> {
    let of_gain = |gain: &Gain| {
        let kinds = gain.capabilities.iter().filter(|it| it.needs_approval()).map(|it| it.kind);
        let deeds = Vec::from_iter(BTreeSet::from_iter(kinds).into_iter().map(|kind| match kind {
            Kind::Tool => "is granted a shell",
            Kind::Hook => "has hooks",
            Kind::HiddenText => "hides text",
            _ => "runs a command as it loads",
        }));
        (!deeds.is_empty()).then(|| format!("{} needs approval: it {}.", gain.name, deeds.join(", and ")))
    };

    let replaced = update.other_sources.iter().map(|(folder, source)| {
        format!("{} needs approval: the one here came from another source, {source}.", folder.file_name())
    });
    gains.iter().filter_map(of_gain).chain(replaced).collect()
}

/// Asks at a terminal. Anywhere else the answer is no.
pub fn ask(verb: &str) -> std::io::Result<bool> {
    let answer = confirm("Do you approve?")?;
    match answer {
        Some(true) => {}
        Some(false) => note(&format!("Nothing was {verb}.")),
        None => {
            note(&format!("Nothing was {verb}. Read what is listed, and pass --approve if you accept it."))
        }
    }
    Ok(answer == Some(true))
}
