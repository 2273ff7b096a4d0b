//! `check --against`: a change's review, in each format.

use serde_json::{Value, json};

use super::markdown::{self, code, prose, section};
use super::shown::{Report, Selection, is_under};
use super::terminal::{self, harmless};
use super::{github, rivals, route};
use analysis::capabilities::{Capability, Kind};
use analysis::routing::moves::{Effect, Move};
use analysis::routing::rivals::Pair;
use analysis::settings::Severity;
use lifecycle::change::Review;
use syntax::text::{WorkspacePath, counted, excerpt, one_line, secrets};

const MAX_OF_A_KIND: usize = 6;

/// A review, with the findings that are new.
pub struct Page<'a> {
    /// As the user wrote it.
    pub name: &'a str,
    pub commit: &'a str,
    pub review: &'a Review,
    pub report: &'a Report<'a>,
    pub verbose: bool,
}

/// Leaves out what lies outside the paths that were asked for.
pub fn narrow(review: &mut Review, report: &Report, shown: &Selection) {
    let view = report.workspace.view();
    let is_shown = |file: &WorkspacePath| shown.paths.iter().any(|folder| file.is_within(folder));

    review.moved.retain(|it| is_shown(&it.file) || it.edits.iter().any(|edit| is_shown(&edit.file)));
    review.rivals.retain(|pair| pair.skills.iter().any(|&id| is_under(&view, id, &shown.paths)));

    // A skill's own file stands for its whole folder.
    let is_of_a_shown_skill =
        |file: &WorkspacePath| view.skill_around(file).is_some_and(|id| is_under(&view, id, &shown.paths));
    review.capabilities.retain(|(_, it)| is_shown(&it.file) || is_of_a_shown_skill(&it.file));
}

impl Page<'_> {
    pub fn text(&self, is_concise: bool) -> String {
        let findings = if is_concise { terminal::concise } else { terminal::findings };
        findings(self.report, self.verbose) + &harmless(&self.beside_findings())
    }

    pub fn github(&self) -> String {
        let lines = self.beside_findings();
        let lines =
            lines.lines().filter(|line| !line.is_empty()).map(|line| format!("| {}\n", github::plain(line)));
        github::annotations(self.report, self.verbose) + &String::from_iter(lines)
    }

    pub fn markdown(&self) -> String {
        let view = self.report.workspace.view();
        let skill = |name: &Option<String>| name.as_deref().map_or("no skill".into(), code);

        let moved = |same: &[Move]| {
            let (first, more) = (&same[0], same.len() - 1);
            let more =
                if more == 0 { String::new() } else { format!(" and {}", counted(more, "other request")) };
            let (effect, intent, cause) =
                (first.effect.name(), code(&excerpt(&first.intent)), route::against::cause(first));
            format!(
                "**{effect}** {intent}{more}: from {} to {}, because {}",
                skill(&first.before),
                skill(&first.after),
                prose(&cause)
            )
        };
        let rivals = |pair: &Pair| {
            let [one, other] = pair.skills.map(|id| code(view.title(id)));
            let example =
                pair.evidence.first().map(|it| format!(", as for {}", code(&excerpt(&it.request.intent))));
            format!("{one} and {other} compete{}", example.unwrap_or_default())
        };
        let gained = |same: &[(String, Capability)]| {
            let texts = Vec::from_iter(same.iter().take(MAX_OF_A_KIND).map(|(_, it)| code(&shown(it))));
            let more = same.len() - texts.len();
            let more = if more == 0 { String::new() } else { format!(" and {more} more") };
            format!("{}, {}: {}{more}", code(&same[0].0), same[0].1.kind.name(), texts.join(", "))
        };

        let mut capabilities =
            Vec::from_iter(self.review.capabilities.chunk_by(|a, b| (&a.0, a.1.kind) == (&b.0, b.1.kind)));
        // Where the list is cut, a script matters less than a right to run one.
        capabilities.sort_by_key(|same| matches!(same[0].1.kind, Kind::Script | Kind::Host));

        [
            format!("**skillsight** {}\n", self.summary(&code(self.name))),
            section("New findings", markdown::findings(self.report, self.verbose)),
            section("New capabilities", capabilities.into_iter().map(gained).collect()),
            section("Requests that moved", route::against::groups(&self.review.moved).map(moved).collect()),
            section("New rivals", self.review.rivals.iter().map(rivals).collect()),
        ]
        .concat()
    }

    /// The keys beside those of a plain check.
    pub fn json(&self) -> Value {
        let (view, review) = (self.report.workspace.view(), self.review);
        let capability = |(name, it): &(String, Capability)| json!({ "skill": name, "kind": it.kind.name(), "text": shown(it), "path": it.file });

        json!({
            "commit": self.commit,
            "moved": Value::from_iter(review.moved.iter().map(route::against::to_json)),
            "rivals": Value::from_iter(review.rivals.iter().map(|pair| rivals::to_json(&view, pair, None))),
            "capabilities": Value::from_iter(review.capabilities.iter().map(capability)),
            "listing": { "before": review.listing[0], "after": review.listing[1] },
        })
    }

    fn beside_findings(&self) -> String {
        let (view, review) = (self.report.workspace.view(), self.review);
        let mut page = route::against::describe(&review.moved);
        page.extend(
            review.rivals.iter().map(|pair| format!("new rivals: {}", rivals::describe(&view, pair, None))),
        );

        for same in review.capabilities.chunk_by(|a, b| a.0 == b.0) {
            page += &format!("new capabilities of {}\n", one_line(&same[0].0));
            page.extend(same.iter().map(|(_, it)| format!("  {:<12}  {}\n", it.kind.name(), shown(it))));
            page.push('\n');
        }
        page + &self.summary(&one_line(self.name)) + "\n"
    }

    fn summary(&self, name: &str) -> String {
        let (report, review) = (self.report, self.review);
        let regressed = review.moved.iter().filter(|it| it.effect == Effect::Regressed).count();

        let counts = [
            (report.count(Severity::Error), "new error", "new errors"),
            (report.count(Severity::Warning), "new warning", "new warnings"),
            (if self.verbose { report.count(Severity::Info) } else { 0 }, "new info", "new info"),
            (regressed, "request regressed", "requests regressed"),
            (review.moved.len() - regressed, "request moved", "requests moved"),
            (review.rivals.len(), "new pair of rivals", "new pairs of rivals"),
            (review.capabilities.len(), "new capability", "new capabilities"),
        ];
        let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
        let counts = Vec::from_iter(
            counts.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many })),
        );
        let verdict = if counts.is_empty() { "nothing to review".into() } else { counts.join(", ") };

        match review.listing {
            [before, after] if before == after => format!("Since {name}: {verdict}."),
            [before, after] => {
                format!("Since {name}: {verdict}. The listing goes from {before} to {after} characters.")
            }
        }
    }
}

/// A review ends up in logs and on pull requests.
fn shown(capability: &Capability) -> String {
    secrets::without_passwords(&one_line(&capability.text))
}
