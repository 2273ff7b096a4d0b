//! The results of `skillsight test`, in each format.

use maud::html;
use serde_json::{Map, Value, json};

use crate::cli::terminal::harmless;
use analysis::index::View;
use lifecycle::test_run::run::{Run, Status};
use syntax::text::counted;

const STATUSES: [Status; 5] =
    [Status::Passed, Status::Failed, Status::Unwritten, Status::Error, Status::None];
const SHOWN_LINES: usize = 200;
const SHOWN_NAMES: usize = 10;

pub fn text(runs: &[Run], untested: &[&Run]) -> String {
    let mut page = String::new();
    for run in runs.iter().filter(|run| run.status != Status::None) {
        page += &format!("{:<9}  {} {}: {}\n", run.status.name(), run.title, run.kind.name(), run.message);
        if run.status >= Status::Failed {
            let lines: Vec<_> = run.output.lines().collect();
            let hidden = lines.len().saturating_sub(SHOWN_LINES);
            if hidden > 0 {
                page += &format!("    ({} left out; see --format json)\n", counted(hidden, "line"));
            }
            page.extend(lines[hidden..].iter().map(|line| format!("    {line}\n")));
        }
    }

    if !untested.is_empty() {
        let names: Vec<_> = untested.iter().take(SHOWN_NAMES).map(|run| &*run.title).collect();
        let more = if untested.len() > SHOWN_NAMES { ", …" } else { "" };
        page += &format!(
            "No tests to run for {}: {}{more}\n",
            counted(untested.len(), "skill"),
            names.join(", ")
        );
    }

    let [passed, failed, unwritten, errors, _] = STATUSES.map(|status| count(runs, status));
    harmless(&format!(
        "{page}{passed} passed, {failed} failed, {unwritten} unwritten, {errors} could not run.\n"
    ))
}

pub fn json(view: &View, runs: &[Run]) -> String {
    let summary: Map<_, _> =
        STATUSES.iter().map(|&it| (it.name().to_owned(), count(runs, it).into())).collect();
    let entry = |run: &Run| {
        json!({
            "skill": run.skill,
            "path": view.path(run.id),
            "kind": run.kind.name(),
            "status": run.status.name(),
            "message": run.message,
            "files": run.files,
            "stubs": run.stubs,
            "seconds": run.time.as_millis() as f64 / 1000.0,
            "output": run.output,
        })
    };

    format!(
        "{:#}\n",
        json!({ "version": 1, "summary": summary, "results": runs.iter().map(entry).collect::<Value>() })
    )
}

/// A suite for each skill, and a case for each kind. `wanting` are runs that fail for having no tests.
pub fn junit(runs: &[Run], wanting: &[&Run]) -> String {
    let fails = |run: &Run| {
        matches!(run.status, Status::Failed | Status::Unwritten) || wanting.iter().any(|it| it.id == run.id)
    };
    let document = html! {
        testsuites name="skillsight" {
            @for runs in runs.chunk_by(|a, b| a.id == b.id) {
                testsuite name=(runs[0].skill) tests=(runs.len())
                    failures=(runs.iter().filter(|run| fails(run)).count())
                    errors=(count(runs, Status::Error))
                    skipped=(runs.iter().filter(|run| run.status == Status::None && !fails(run)).count())
                {
                    @for run in runs {
                        testcase classname=(run.skill) name=(run.kind.name()) time=(format!("{:.3}", run.time.as_secs_f64())) {
                            @if fails(run) { failure message=(run.message) { (run.output) } }
                            @else if run.status == Status::Error { error message=(run.message) { (run.output) } }
                            @else if run.status == Status::None { skipped message=(run.message) {} }
                            @else { system-out { (run.output) } }
                        }
                    }
                }
            }
        }
    };

    // XML has no way to write control characters, nor these two.
    let document = harmless(&document.into_string()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{document}\n")
}

fn count(runs: &[Run], status: Status) -> usize {
    runs.iter().filter(|run| run.status == status).count()
}
