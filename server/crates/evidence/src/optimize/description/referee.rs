//! Says whether each request goes where it should, with the description that the workspace now holds.

use anyhow::ensure;

use crate::calls::Caller;
use crate::eval::listing;
use crate::eval::picker::{Picker, pick};
use crate::optimize::trial::by_rank;
use analysis::index::FileId;
use analysis::routing::answer::scope_around;
use analysis::routing::moves::is_right;
use analysis::routing::rank::Profiles;
use analysis::routing::requests::Request;
use analysis::workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
pub enum Scoring {
    Ranker,
    Model,
    Agent,
}

pub struct Referee<'a> {
    caller: &'a Caller,
    /// `None` for the local ranker.
    picker: Option<Picker>,
    repeats: usize,
    profiles: Profiles,
}

impl<'a> Referee<'a> {
    pub fn new(caller: &'a Caller, scoring: Scoring, repeats: usize) -> anyhow::Result<Referee<'a>> {
        let picker = match scoring {
            Scoring::Ranker => None,
            Scoring::Model => Some(Picker::model(caller)?),
            Scoring::Agent => Some(Picker::Agent(caller.agent()?)),
        };
        Ok(Referee { caller, picker, repeats, profiles: Profiles::default() })
    }

    pub fn judge(
        &self,
        workspace: &Workspace,
        id: FileId,
        requests: &[Request],
    ) -> anyhow::Result<Vec<bool>> {
        let view = workspace.view();
        let Some(picker) = &self.picker else {
            return Ok(by_rank(workspace, view.path(id), requests, &self.profiles));
        };

        let host = listing::host(&view, None)?;
        let listing = listing::of(workspace, self.caller, None, &scope_around(&view, id))?;
        let name = listing::name_in(&view, host, id);
        ensure!(listing.offers(&name), "{} would not list `{name}`", host.name);

        let asks =
            Vec::from_iter(requests.iter().flat_map(|it| (0..self.repeats).map(move |repeat| (it, repeat))));
        let replies = self.caller.each(&asks, |(request, repeat)| {
            picker.ask(self.caller, &listing, &request.intent, "pick a skill", *repeat)
        });

        let picks = replies
            .into_iter()
            .map(|reply| Ok(pick(&reply?, &listing)))
            .collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(
            picks.iter().flatten().count() * 2 > picks.len(),
            "too few replies of {picker} were readable"
        );

        let is_mostly_right = |(request, picks): (&Request, &[Option<Option<String>>])| {
            let expected = request.skill.map(|id| listing::name_in(&view, host, id));
            let right =
                picks.iter().flatten().filter(|pick| is_right(request, expected.as_deref(), pick.as_deref()));
            right.count() * 2 > picks.len()
        };
        Ok(requests.iter().zip(picks.chunks(self.repeats)).map(is_mostly_right).collect())
    }
}
