//! What the words around a reference say of whether its target has to exist. They are read only once the
//! target has proved to be absent.

mod surroundings;

use super::paths::is_in_a_usual_folder;
use super::{Form, Reference};
use crate::cues::{self, excuses as cue};
use surroundings::Clause;
use syntax::parse::markdown::Markdown;
use syntax::text::{Pattern, Span};

pub const SHELLS: [&str; 8] = ["", "bash", "sh", "shell", "zsh", "console", "powershell", "!"];

pub struct Wording<'a> {
    pub text: &'a str,
    pub body: &'a Markdown,
}

/// Words that let one mention's target be absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excuse {
    pub ground: Ground,
    pub words: Span,
    /// The words may not be about this reference, so evidence overrides them.
    pub is_vague: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Optional,
    /// The agent makes the file.
    Written,
    /// A command looks whether the file is there.
    Tested,
    Past,
    Forbidden,
    /// It is the user's, another pack's, or yet to be written.
    Elsewhere,
    Example,
    /// It stands in code that is shown and not run.
    Shown,
}

impl<'a> Wording<'a> {
    pub fn excuse(&self, reference: &Reference) -> Option<Excuse> {
        let clause = self.clause(reference.span);
        let is_code = self.body.code_block_at(reference.span.start()).is_some();

        let in_clause = match reference.form.is_name() {
            true => self.of_name(reference, &clause, is_code),
            false if is_code => self.of_path_in_code(reference, &clause),
            false if reference.form.is_task() => self.of_task(&clause),
            false => self.of_path(&clause),
        };
        let as_old = || self.found(&cue::PAST_COLUMN, self.column_title(reference.span)?, Ground::Past);
        let own = in_clause
            .or_else(|| self.in_note(reference, &clause))
            .or_else(as_old)
            .or_else(|| self.in_row(reference));
        let excuse = own.or_else(|| self.by_its_place(reference, &clause))?;

        // Nobody writes a link to a skill's usual files only to show one.
        let is_sure = reference.form == Form::Link && is_in_a_usual_folder(&reference.text);
        (!(is_sure && excuse.is_vague)).then_some(excuse)
    }

    /// Whether the agent is meant to use the path as it stands.
    pub fn is_used(&self, span: Span) -> bool {
        let clause = self.clause(span);
        let is_used = match self.body.code_block_at(span.start()) {
            Some(block) => SHELLS.contains(&&*block.language) && !clause.before.trim_start().starts_with('#'),
            None => self.of_path(&clause).is_none() && !cues::filing::NEGATION.is_match(clause.before),
        };
        is_used && self.in_a_sample(span).is_none()
    }

    fn of_path(&self, clause: &Clause) -> Option<Excuse> {
        let Clause { before, after } = *clause;
        let governing = |cue: &Pattern, ground| {
            let found = cue.find_iter(before).last()?;
            (!cue::POINTS.is_match(&before[found.end()..])).then(|| self.sure(ground, found.as_str()))
        };

        self.found(&cue::OPTIONAL_AFTER, after, Ground::Optional)
            .or_else(|| self.found(&cue::OPTIONAL_BEFORE, before, Ground::Optional))
            .or_else(|| self.found(&cue::THEIRS_BEFORE, before, Ground::Elsewhere))
            .or_else(|| self.found(&cue::THEIRS_AFTER, after, Ground::Elsewhere))
            .or_else(|| self.found(&cue::FORBIDDEN, before, Ground::Forbidden))
            .or_else(|| self.of_the_past(clause))
            .or_else(|| governing(&cue::WRITTEN_BEFORE, Ground::Written))
            .or_else(|| self.found(&cue::WRITTEN_AFTER, after, Ground::Written))
            .or_else(|| self.as_example(before))
            .or_else(|| self.quotation(clause).map(|quote| vague(self.sure(Ground::Example, quote))))
    }

    /// The words about a task stand before its runner.
    fn of_task(&self, clause: &Clause) -> Option<Excuse> {
        let before = &clause.before[..clause.before.rfind('`').map_or(0, |at| at + 1)];
        let excuse = self.of_path(&Clause { before, after: clause.after });
        excuse.filter(|excuse| excuse.ground != Ground::Written)
    }

    fn of_path_in_code(&self, reference: &Reference, clause: &Clause) -> Option<Excuse> {
        let block = self.body.code_block_at(reference.span.start())?;
        let (before, form) = (self.line_before(reference.span), reference.form);
        let shown = self.sure(Ground::Shown, self.first_line(block.span));

        let by_command = self
            .found(&cue::TESTED, before, Ground::Tested)
            .or_else(|| self.found(&cue::REDIRECTED, before, Ground::Written))
            .or_else(|| self.found(&cue::STAGED, before, Ground::Written).filter(|_| form == Form::Project))
            .or_else(|| self.found(&cue::DRAWN, before, Ground::Shown))
            .or_else(|| self.found(&cue::PAST_AFTER, clause.after, Ground::Past));

        by_command.or_else(|| match form {
            Form::Variable => None,
            _ if !SHELLS.contains(&&*block.language) => Some(shown),
            // In a drawing of folders, a path counts from the one that it is indented under.
            _ if block.language.is_empty() && !before.is_empty() && before.trim().is_empty() => Some(shown),
            Form::References | Form::Assets => Some(vague(shown)),
            // With no language, a block is as often a command's output.
            _ if block.language.is_empty() && before.trim_end().ends_with(':') => Some(vague(shown)),
            _ => self.found(&cue::MAKES_FILES, before, Ground::Shown).filter(|_| !form.is_bundled()),
        })
    }

    fn of_name(&self, reference: &Reference, clause: &Clause, is_code: bool) -> Option<Excuse> {
        if reference.form < Form::Call {
            return None;
        }

        // `"Skill(steep)"` is a rule in somebody's settings.
        let opening = clause.before.rfind("\"Skill(").filter(|_| is_code && reference.form == Form::Call);
        let rule = opening.map(|at| vague(self.sure(Ground::Shown, &clause.before[at..])));

        // "Planned: `/steep`, `/pour`"
        let label = self.line_before(reference.span).split_once(':').map(|(label, _)| label);
        let label = label.filter(|label| label.len() < 20);

        self.of_the_past(clause)
            .or_else(|| self.found(&cue::NOT_CALLED, clause.before, Ground::Forbidden))
            .or_else(|| self.found(&cue::RULED_ON, clause.before, Ground::Forbidden))
            .or_else(|| self.found(&cue::THEIRS_BEFORE, clause.before, Ground::Elsewhere))
            .or_else(|| self.found(&cue::OPTIONAL_BEFORE, clause.before, Ground::Optional))
            .or_else(|| self.as_example(clause.before))
            .or_else(|| self.found(&cues::absence::IN_TITLE, label?, Ground::Elsewhere))
            .or(rule)
    }

    fn as_example(&self, before: &str) -> Option<Excuse> {
        let found = cue::EXAMPLE.find_iter(before).last()?;
        (!cue::EXAMPLE_ENDS.is_match(&before[found.end()..]))
            .then(|| vague(self.sure(Ground::Example, found.as_str())))
    }

    fn of_the_past(&self, clause: &Clause) -> Option<Excuse> {
        // In "moved to X", X is the present.
        let before = cue::PAST_BEFORE.find_iter(clause.before).last().filter(|found| {
            let between = &clause.before[found.end()..];
            !cue::POINTS.is_match(between) && !cue::SUCCEEDS.is_match(between)
        });
        let before = before.map(|found| self.sure(Ground::Past, found.as_str()));
        before.or_else(|| self.found(&cue::PAST_AFTER, clause.after, Ground::Past))
    }

    /// A remark such as "(planned)". An entry of a list is described by the whole rest of its line.
    fn in_note(&self, reference: &Reference, clause: &Clause) -> Option<Excuse> {
        let is_entry = matches!(reference.form, Form::Related | Form::TitledItem | Form::Item);
        let note = match reference.form {
            Form::Key | Form::Preload | Form::OwnPrompt => return None,
            form if form.is_bundled() => return None,
            _ if is_entry => self.line_after(reference.span),
            _ => clause.after,
        };

        // What follows the next path is said of that one.
        let note = note.split_once("/skills/").map_or(note, |(own, _)| own.trim_end_matches(|c| c != ' '));

        let is_adjacent = |excuse: &Excuse| excuse.words.start() <= reference.span.end() + 6;
        let remark = self.found(&cues::absence::IN_NOTE, note, Ground::Elsewhere);
        let others = [&cues::absence::ANOTHER_PACK, &cue::NOT_OURS].into_iter().filter(|_| is_entry);

        remark
            .map(|excuse| Excuse { is_vague: !is_adjacent(&excuse), ..excuse })
            .or_else(|| others.filter_map(|cue| self.found(cue, note, Ground::Elsewhere)).next().map(vague))
    }

    /// Another cell of its row that says only "optional" or "planned".
    fn in_row(&self, reference: &Reference) -> Option<Excuse> {
        let cells = self.line_after(reference.span).split('|').skip(1).map(str::trim);
        let mut says = cells
            .filter_map(|cell| cell.split([',', ';']).next())
            .filter(|cell| cell.len() < 30 && cues::absence::IN_OTHER_CELL.is_match(cell));
        says.next().map(|cell| self.sure(Ground::Optional, cell))
    }

    /// What introduces its list, heads its column or titles its section. An order to read it outweighs these.
    fn by_its_place(&self, reference: &Reference, clause: &Clause) -> Option<Excuse> {
        let (span, form) = (reference.span, reference.form);
        if matches!(form, Form::Key | Form::Preload | Form::OwnPrompt | Form::Variable) {
            return None;
        }

        // An example gives orders too, but does not send the reader elsewhere for more.
        if let Some(order) = cue::TOLD_TO_READ.find(clause.before).filter(|_| form.is_path()) {
            let example = self.in_heading(span, &cue::EXAMPLE_TITLE, Ground::Example);
            return example.filter(|_| !cue::POINTER.is_match(order.as_str())).map(vague);
        }

        let by_lead_in = self.lead_in(span).and_then(|lead_in| match form.is_name() {
            true => self.found(&cue::NOT_OURS, lead_in, Ground::Elsewhere).filter(|_| form < Form::Call),
            false => {
                self.of_path(&Clause { before: lead_in, after: &lead_in[lead_in.len()..] }).or_else(|| {
                    self.found(
                        &cue::CONDITION,
                        Some(lead_in).filter(|it| cue::CONDITION_WORD.is_match(it))?,
                        Ground::Optional,
                    )
                })
            }
        });
        let by_column = || self.found(&cue::SAMPLE_COLUMN, self.column_title(span)?, Ground::Example);
        let by_heading = || {
            let is_entry = form.is_name() && form < Form::Call;
            let own = self.body.headings_over(span.start()).next().filter(|_| is_entry);
            let absent = self.in_heading(span, &cues::absence::IN_TITLE, Ground::Elsewhere);

            self.in_a_sample(span)
                .or(absent.filter(|_| !form.is_bundled()))
                .or_else(|| self.found(&cue::NOT_OURS, own?.title.slice(self.text), Ground::Elsewhere))
        };
        by_lead_in.or_else(by_column).or_else(by_heading).map(vague)
    }

    fn in_a_sample(&self, span: Span) -> Option<Excuse> {
        [&cue::EXAMPLE_TITLE, &cue::OUTPUT_TITLE]
            .into_iter()
            .find_map(|cue| self.in_heading(span, cue, Ground::Example))
    }

    fn in_heading(&self, span: Span, cue: &Pattern, ground: Ground) -> Option<Excuse> {
        let sections = self.body.headings_over(span.start()).filter(|heading| heading.level > 1);
        let title =
            sections.map(|heading| heading.title.slice(self.text)).find(|title| cue.is_match(title))?;
        Some(self.sure(ground, title))
    }

    /// `part` must be a slice of the text.
    fn found(&self, cue: &Pattern, part: &str, ground: Ground) -> Option<Excuse> {
        cue.find(part).map(|found| self.sure(ground, found.as_str()))
    }

    fn sure(&self, ground: Ground, words: &str) -> Excuse {
        Excuse { ground, words: Span::of(words, self.text), is_vague: false }
    }
}

fn vague(excuse: Excuse) -> Excuse {
    Excuse { is_vague: true, ..excuse }
}
