//! Confirms that two skills compete, by asking which one gets each contested request.

use std::fmt;

use serde::Serialize;

use super::listing;
use super::picker::{Picker, pick};
use crate::calls::{Caller, Options};
use analysis::index::FileId;
use analysis::routing::rivals::Pair;
use analysis::workspace::Workspace;
use syntax::text::counted;

/// Of a pair's evidence, so many requests are asked about.
const ASKED: usize = 3;

#[derive(Default, Serialize)]
pub struct Confirmation {
    /// The readable replies.
    pub picks: usize,
    /// The picks that went to the rival.
    pub taken: usize,
    pub error: Option<String>,
}

/// One for each pair. An agent is asked if the user named one, and else a model.
pub fn confirm(
    workspace: &Workspace,
    skills: &[FileId],
    pairs: &[Pair],
    repeats: u16,
    options: &Options,
) -> anyhow::Result<Vec<Confirmation>> {
    let (view, caller) = (workspace.view(), Caller::new(workspace, options)?);
    let picker =
        if options.given.agent.is_some() { Picker::Agent(caller.agent()?) } else { Picker::model(&caller)? };
    let host = listing::host(&view, None)?;
    let listing = listing::of(workspace, &caller, None, skills)?;

    let mut asks = Vec::new();
    for (at, pair) in pairs.iter().enumerate() {
        // A request that stands word for word in the listing says the least.
        let mut evidence = Vec::from_iter(&pair.evidence);
        evidence.sort_by_key(|challenge| challenge.request.source.is_own_text());

        for challenge in evidence.into_iter().take(ASKED) {
            let label = pair.skills.map(|id| view.label(id)).join(" or ");
            asks.extend((0..repeats).map(|repeat| (at, challenge, label.clone(), repeat.into())));
        }
    }

    let replies = caller.each(&asks, |(_, challenge, label, repeat)| {
        picker.ask(&caller, &listing, &challenge.request.intent, label, *repeat)
    });
    if replies.iter().all(Result::is_ok) {
        caller.finish();
    }

    let mut confirmations = Vec::from_iter(pairs.iter().map(|_| Confirmation::default()));
    for ((at, challenge, ..), reply) in asks.iter().zip(replies) {
        let confirmation = &mut confirmations[*at];
        match reply.map(|reply| pick(&reply, &listing)) {
            Ok(Some(picked)) => {
                confirmation.picks += 1;
                confirmation.taken +=
                    usize::from(picked == Some(listing::name_in(&view, host, challenge.rival)));
            }
            Ok(None) => {}
            Err(failure) => confirmation.error = Some(failure.to_string()),
        }
    }

    for (pair, confirmation) in pairs.iter().zip(&mut confirmations) {
        let mut names = pair.skills.iter().map(|&id| listing::name_in(&view, host, id));
        if let Some(name) = names.find(|name| !listing.offers(name)) {
            confirmation.error = Some(format!("{} would not list `{name}`", host.name));
        } else if confirmation.picks == 0 {
            confirmation.error.get_or_insert_with(|| "no reply was readable".into());
        }
    }
    Ok(confirmations)
}

impl fmt::Display for Confirmation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let picks = counted(self.picks, "pick");
        match (&self.error, self.taken) {
            (Some(error), _) => write!(out, "No verdict: {error}."),
            (None, 0) => write!(out, "Not confirmed: the rival took none of {picks}."),
            (None, taken) => write!(out, "Confirmed: the rival took {taken} of {picks}."),
        }
    }
}
