//! Numbered headings that skip or repeat a number.

use syntax::parse::markdown::Markdown;
use syntax::text::Span;

/// Other words, such as "Week" or "Level", count things that may well have gaps.
const WORDS: [&str; 13] = [
    "step",
    "phase",
    "stage",
    "part",
    "schritt",
    "paso",
    "passo",
    "fase",
    "etapa",
    "Étape",
    "Шаг",
    "步骤",
    "ステップ",
];
/// A title with one of these is another way through the same step, or more of it.
const BRANCHES: [&str; 8] =
    ["alternat", "option", "continued", "cont.", "fallback", "variant", "(if ", "(for "];
const MAX_MISSTEPS: usize = 50;

#[derive(Debug)]
pub struct Misstep {
    pub title: Span,
    pub number: u32,
    /// The title before it, and that one's number.
    pub earlier: (Span, u32),
}

#[derive(Clone, Copy)]
struct Step {
    title: Span,
    word: &'static str,
    number: u32,
    /// Not `2b`, `2.5`, `2-3` or `2 (by hand)`.
    is_plain: bool,
    /// No sign follows the number, as in "Step 2 checklist", which may only be about the step.
    runs_on: bool,
}

pub fn find(text: &str, body: &Markdown) -> Vec<Misstep> {
    let mut missteps = Vec::new();
    let mut last_at_level: [Option<Step>; 7] = [None; 7];

    for heading in &body.headings {
        last_at_level[heading.level + 1..].fill(None);
        let Some(step) = read(text, heading.title) else { continue };

        if let Some(earlier) = last_at_level[heading.level].replace(step)
            && missteps.len() < MAX_MISSTEPS
            && is_amiss(text, earlier, step)
        {
            missteps.push(Misstep {
                title: step.title,
                number: step.number,
                earlier: (earlier.title, earlier.number),
            });
        }
    }
    missteps
}

fn read(text: &str, title: Span) -> Option<Step> {
    title.slice(text).bytes().find(u8::is_ascii_digit)?;

    let written = title.slice(text).trim_start_matches(|c: char| !c.is_alphanumeric());
    let opens = |word: &&str| written.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let word = WORDS.into_iter().find(opens).unwrap_or("");

    let numbered = written[word.len()..].trim_start();
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = numbered[..numbered.len() - rest.len()].parse().ok().filter(|&number| number < 100)?;

    let name = rest.trim_start_matches(['.', '-', '–', '+', '/', '&', ',', '>', '→', ' ']);
    let is_compound = rest.starts_with(|c: char| c.is_ascii_alphabetic())
        || name.starts_with(|c: char| c.is_ascii_digit() || c == '(')
        || (rest.starts_with(['.', '-']) && !rest[1..].starts_with([' ', '*']) && rest.len() > 1);
    let is_marked = !word.is_empty() || rest.starts_with(['.', ')', ':']);
    let runs_on = rest.trim_start().starts_with(char::is_alphabetic);
    (is_marked || is_compound).then_some(Step {
        title,
        word,
        number,
        runs_on,
        is_plain: is_marked && !is_compound,
    })
}

fn is_amiss(text: &str, earlier: Step, step: Step) -> bool {
    let last_word = |step: Step| step.title.slice(text).rsplit(' ').next();
    let is_about_one =
        step.runs_on != earlier.runs_on || (step.runs_on && last_word(step) == last_word(earlier));
    if earlier.word != step.word || is_about_one || !earlier.is_plain || !step.is_plain {
        return false;
    }

    match step.number.checked_sub(earlier.number) {
        // Markdown's own lists may have 1 throughout.
        Some(0) => {
            let titles = [earlier.title.slice(text), step.title.slice(text)].concat().to_lowercase();
            (step.number > 1 || !step.word.is_empty()) && !BRANCHES.iter().any(|word| titles.contains(word))
        }
        // After a wider gap, the numbers are somebody else's.
        Some(2 | 3) => {
            let between = text[earlier.title.start()..step.title.start()].to_lowercase();
            !is_told(&between, &step.word.to_lowercase(), earlier.number + 1)
        }
        _ => false,
    }
}

/// Whether a step without a heading of this level is there in another form, or is said to be elsewhere.
fn is_told(between: &str, word: &str, number: u32) -> bool {
    let forms = match word {
        "" => [format!("# {number}."), format!("**{number}."), format!("step {number}")],
        _ => [format!("{word} {number}"), format!("{word}s {number}"), format!("{word}{number}")],
    };
    forms.iter().any(|form| between.contains(form))
}
