//! Conversations, and the proposals that come of them.

use super::{Limits, Reflection, page};
use crate::ledger::Ledger;
use crate::transcripts::{Agent, Call, Conversation, Event, EventKind, Outcome};
use analysis::testing::Tree;
use analysis::workspace::Mode;
use syntax::text::WorkspacePath;

const TREE: &str = "
-- skills/tides/ --
description: Predicts the tide at a port.
triggers: [high water]
---
Run it, then `grep` the result. Ports are in `references/ports.md`.

```sh
python3 scripts/tides.py \\
  --day DAY
```
-- skills/tides/scripts/tides.py --
-- skills/knots/ --
";
const RUN: &str = "$ python3 scripts/tides.py --day fri";

/// `> user`, `< reply`, `+ skill`, and `$ command` or `@ file`, which fail with ` ! status output`.
fn event(line: u64, step: &str) -> Event {
    let (mark, text) = step.split_at(2);
    let (written, failure) =
        text.split_once(" ! ").map_or((text, None), |(written, failure)| (written, failure.split_once(' ')));
    let kind = match mark {
        "> " => EventKind::User(text.into()),
        "< " => EventKind::Reply(text.into()),
        "+ " => EventKind::Load(text.into()),
        _ => EventKind::Call(Call {
            command: (mark == "$ ").then(|| written.into()),
            path: (mark == "@ ").then(|| written.into()),
            digest: analysis::index::digest::hash(written),
            outcome: failure.map_or(Outcome::Succeeded, |(status, _)| Outcome::Failed(status.parse().ok())),
            output: failure.map_or("", |(_, output)| output).into(),
            ..Call::default()
        }),
    };
    Event { line, time: None, kind }
}

fn reflect(tree: &Tree, conversations: &[&[&str]]) -> Ledger {
    let workspace = tree.open(Mode::Once);
    let view = workspace.view();
    let mut reflection = Reflection::new(&view, vec![WorkspacePath::new("skills")], None);

    for (number, steps) in conversations.iter().enumerate() {
        let events = (1..).zip(*steps).map(|(line, step)| event(line, step)).collect();
        reflection.take(&Conversation {
            stop_reason: String::new(),
            agent: Agent::Codex,
            id: number.to_string(),
            source: "/t.jsonl".into(),
            cwd: None,
            events,
        });
    }

    let mut ledger = Ledger::default();
    reflection.conclude(&mut ledger, &Limits { conversations: 4, proposals: 10 });
    ledger
}

fn asked<'a>(steps: &[&'a str]) -> Vec<&'a str> {
    [&["> When is high water?", "+ tides"], steps, &["< At six."]].concat()
}

fn changes(conversations: &[&[&str]]) -> Vec<String> {
    let describe = |proposal: &analysis::field_notes::Proposal| {
        format!(
            "{:?} {} {}",
            proposal.target.as_ref().map(|target| target.line),
            proposal.change.summary,
            proposal.change.snippet.as_deref().unwrap_or("")
        )
    };
    reflect(&Tree::new(TREE), conversations).open().map(describe).collect()
}

#[test]
fn what_is_not_the_skills_fault_is_set_aside_with_a_reason() {
    for (step, reason) in [
        ("$ python3 scripts/tides.py --when fri ! 2 unknown flag --when", Some("does not give")),
        ("$ python3 scripts/tides.py --day fri ! 1 connection refused", Some("succeeded later")),
        ("$ python3 scripts/tides.py --day never ! 2 error: invalid day 'never'", Some("agent chose")),
        ("$ python3 /x/scripts/tides.py ! 2 can't open file '/x/scripts/tides.py'", Some("looked elsewhere")),
        (
            "$ python3 scripts/tides.py --day x ! 2 error: argument --day: invalid choice: 'x'",
            Some("agent chose"),
        ),
        ("$ make ! 2 no rule", Some("no loaded skill")),
        ("$ cat out | grep 06 ! 1 ", None),
    ] {
        let ledger = reflect(&Tree::new(TREE), &[&asked(&[step, RUN])]);
        assert_eq!(page::render(&ledger).lines().count(), 3, "{step}");
        let found = ledger.digest.set_aside.first().map(|item| item.reason.as_str());
        assert!(
            found.is_some() == reason.is_some() && found.unwrap_or("").contains(reason.unwrap_or("")),
            "{step}: {found:?}"
        );
    }
}

#[test]
fn each_gap_has_its_change() {
    let has = |conversations: &[&[&str]], expected: &str| {
        let found = changes(conversations);
        assert!(found.len() == 1 && found[0].contains(expected), "{found:?}");
    };

    has(
        &[&asked(&[
            &format!("{RUN} ! 2 unknown flag --day"),
            "$ python3 scripts/tides.py --help",
            "$ python3 scripts/tides.py --date=fri",
        ])],
        "Some(10) Replace `--day` with `--date`",
    );

    has(
        &[&asked(&[
            RUN,
            "@ /w/skills/tides/references/ports.md ! - ports.md: No such file",
            "@ /w/skills/tides/data/ports.md",
        ])],
        "Some(6) Replace `references/ports.md` with `data/ports.md`",
    );

    has(&[&asked(&[&format!("{RUN} ! 1 Traceback KeyError")])], "crashes");
    has(
        &[&asked(&[&format!("{RUN} ! 2 error: --port is required"), &format!("{RUN} --port x")])],
        "Add `--port`",
    );

    has(&[&asked(&[])], "must_invoke_script: scripts/tides.py");
    has(&[&["> high water: when?", "< Soon."]], "prompt: \"high water: when?\"");
    has(&[&[&asked(&[RUN])[..], &["> No, I said Friday"]].concat()], "I said Friday");
    has(&[&["> Is the tide at Dover out?", "+ tides", RUN, "< Yes."]], "Add the trigger `tide at dover`");

    let outside = asked(&[RUN, "$ deploy ! 1 error: it's $(gone)"]);
    has(&[&outside, &outside], r#"--incident 'Running deploy fails: error: it'"'"'s $(gone)'"#);
    let (again, question) = (asked(&[RUN, RUN, RUN]), ["> When is high water?", "+ tides", "< Which port?"]);
    has(&[&again, &again], "again and again");
    has(&[&question, &question], "keeps having to ask");

    assert_eq!(
        changes(&[&again, &question, &[&asked(&[RUN])[..], &["> No, thanks a lot"]].concat()]),
        [""; 0]
    );
}

#[test]
fn a_gap_seen_twice_ranks_first_and_keys_are_masked() {
    let stale = format!("{RUN} --token hunter22 ! 2 unknown flag --day sk-abcdefghijklmnop1234 <b>`");
    let (stale, unused) = (asked(&[&stale]), asked(&[]));
    let ledger = reflect(&Tree::new(TREE), &[&unused, &stale, &stale]);
    assert_eq!(ledger.open().map(|proposal| proposal.signal.evidence.len()).collect::<Vec<_>>(), [2, 1]);
    let page = page::render(&ledger);
    assert!(!page.contains("hunter22") && !page.contains("sk-abc") && page.contains("<b>'`"), "{page}");
    assert!(page.ends_with("## Never fired\n\n`knots`\n"));
}

#[test]
fn only_a_correction_that_recurs_proposes_a_skill() {
    let watch = ["> How long until my next watch starts?", "< Soon.", "> Wrong, you guessed the timezone"];
    for (request, complaint, expected) in [
        ("> When is the next watch?", "> No, use the ship's timezone", "new next-watch "),
        ("> How long until my next watch starts", "> wtf", "--request 'How long until"),
        ("> Book the pilot boat", "> That's wrong, the timezone was guessed", ""),
        ("> When is my next watch?", "> That's wrong", "new next-watch "),
        ("> Book the pilot boat", "> Wrong, you forgot the fee", ""),
        ("> Who has the next watch?", "> No, Ana is ashore", ""),
        ("> yes, go ahead", "> Wrong, you guessed the timezone", ""),
        ("> /watch next", "> Wrong, you guessed the timezone", ""),
    ] {
        let found = changes(&[&watch, &[request, "< Soon.", complaint]]);
        assert_eq!(found.len(), usize::from(!expected.is_empty()), "{request}: {found:?}");
        assert!(found.concat().contains(expected), "{found:?}");
    }

    let vague = ["> Fix the error in this file", "< Done.", "> That's wrong, it still doesn't work"];
    let personal = [watch[0], "+ not-in-this-tree", watch[1], watch[2]];
    for conversations in [[&vague[..], &vague], [&personal, &personal], [&[watch, watch].concat(), &[]]] {
        assert_eq!(changes(&conversations), [""; 0]);
    }

    for complaints in [
        ["> No, keep it in src/utils/index.ts", "> Wrong, it is in src/utils/parse.ts"],
        ["> wtf, pay attention and follow my instructions"; 2],
    ] {
        let [one, other] =
            [["> Rename the button", "< Done.", complaints[0]], ["> Plan a menu", "< Done.", complaints[1]]];
        assert_eq!(changes(&[&one, &other]), [""; 0]);
    }

    let described = ["> Predict the tide for Dover", "< Soon.", "> Wrong, you guessed"];
    let found = changes(&[&described, &described]);
    assert!(found.len() == 1 && found[0].contains("skills/tides/evals/tides.yaml"), "{found:?}");
}

#[test]
fn a_check_passes_only_for_what_worked() {
    let holds = |steps: &[&str], trees: &[(String, bool)]| {
        let ledger = reflect(&Tree::new(TREE), &[steps]);
        let [proposal] = &ledger.digest.proposals[..] else { panic!("{steps:?}") };
        for (tree, expected) in trees {
            let is_done = Tree::new(tree).open(Mode::Once).view().reports().is_done(proposal);
            assert_eq!(is_done, *expected, "{}\n{tree}", proposal.change.summary);
        }
    };
    let flag = |new: &str| TREE.replace("--day DAY", new);
    let with = |file: &str, text: &str| format!("{TREE}-- skills/tides/{file} --\n{text}\n");
    let (unsaid, removed) =
        (TREE.replace("python3 scripts/tides.py", "true"), "-- skills/knots/ --\n".to_owned());

    let refused = format!("{RUN} ! 2 unknown flag --day");
    holds(
        &asked(&[&refused, "$ python3 scripts/tides.py --date fri"]),
        &[
            (flag("--date DAY"), true),
            (flag("--port PORT --date FRIDAY"), true),
            (flag("--banana DAY"), false),
            (flag("--banana DAY\nscripts/tides.py --date today"), false),
            (unsaid.clone(), false),
            (removed, false),
        ],
    );
    holds(
        &asked(&[&refused, "$ python3 scripts/tides.py fri"]),
        &[(flag("DAY"), true), (flag("--banana DAY"), false), (unsaid.clone(), false)],
    );

    let taking = |tree: String| tree.replace("tides.py --\n", "tides.py --\nadd_argument('--date')\n");
    holds(&asked(&[&refused]), &[(taking(flag("--date DAY")), true), (taking(flag("--banana DAY")), false)]);
    holds(
        &asked(&[&format!("{RUN} ! 2 error: --port is required"), &format!("{RUN} --port x")]),
        &[(flag("--day DAY --port PORT"), true), (unsaid.clone(), false)],
    );
    holds(
        &asked(&[&format!("{RUN} ! 1 Traceback KeyError")]),
        &[(taking(TREE.into()), true), (taking(unsaid), false)],
    );

    let missing = "@ /w/skills/tides/references/ports.md ! - ports.md: No such file";
    let moved = |to: &str| with("data/ports.md", "Dover").replace("references/ports.md", to);
    for steps in [&[RUN, missing][..], &[RUN, missing, "@ /w/skills/tides/data/ports.md"]] {
        holds(
            &asked(steps),
            &[(moved("data/ports.md"), true), (moved("docs/ports.md"), false), (moved("x"), false)],
        );
    }
    holds(&asked(&[RUN, missing]), &[(with("references/ports.md", "Dover"), true)]);

    let case = "cases:\n  - prompt: When is high water?";
    holds(
        &asked(&[]),
        &[
            (with("evals/a.yaml", &format!("{case}\n    output_contains: six")), true),
            (with("evals/a.yaml", case), false),
            (with("evals/notes.md", "When is high water?"), false),
        ],
    );

    let routed = |skill: &str| {
        let fixture = format!(r#"{{"intent": "Is the tide at Dover out?", "expected_skill": "{skill}"}}"#);
        with("routing-eval.jsonl", &fixture).replace("[high water]", "[tide at dover]")
    };
    holds(
        &["> Is the tide at Dover out?", "+ tides", RUN, "< Yes."],
        &[(routed("tides"), true), (routed("knots"), false)],
    );
}
