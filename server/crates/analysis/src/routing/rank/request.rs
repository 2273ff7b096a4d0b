//! A request as weighted terms.

use rustc_hash::FxHashMap;

use super::terms::{Term, Word, each_term};
use syntax::text::pattern;
use syntax::text::phrase::normalize;

/// People ask in their first sentence or in a question. The rest is mostly background.
const BACKGROUND: f32 = 0.5;

pub struct Asked {
    pub term: Term,
    pub weight: f32,
    /// In the request's own words.
    pub label: String,
}

#[derive(Default)]
pub struct Request {
    pub terms: Vec<Asked>,
    pub places: FxHashMap<Term, usize>,
    pub words: Vec<Word>,
}

impl Request {
    pub fn read(intent: &str) -> Request {
        let mut request = Request::default();
        for sentence in sentences(intent) {
            let asks = request.terms.is_empty() || sentence.trim_end().ends_with(['?', '？']);
            let normal = normalize(sentence);
            let written: Vec<&str> = normal.split_terminator(' ').collect();
            let words: Vec<Word> = written.iter().map(|word| Word::new(word)).collect();
            request.words.extend(&words);

            let add = |term: Term, from: usize, to: usize| {
                let place = *request.places.entry(term).or_insert(request.terms.len());
                if place == request.terms.len() {
                    let label = match to - from {
                        0 => written[to].to_owned(),
                        1 if words[from].is_character() && words[to].is_character() => {
                            written[from..=to].concat()
                        }
                        1 => written[from..=to].join(" "),
                        _ => format!("{} … {}", written[from], written[to]),
                    };
                    request.terms.push(Asked { term, weight: 0.0, label });
                }

                let weight = &mut request.terms[place].weight;
                *weight = weight.max(term.weight() * if asks { 1.0 } else { BACKGROUND });
            };
            each_term(&words, |_| true, add);
        }

        request
    }

    /// As if it were reworded with the same words, so that no skill gains by having their order too.
    pub fn in_any_order(mut self) -> Request {
        self.terms.retain(|asked| asked.term.is_a_word());
        self.places = self.terms.iter().map(|asked| asked.term).zip(0..).collect();
        self
    }

    pub fn weight_of(&self, word: Word) -> f32 {
        self.places.get(&Term::Word(word)).map_or(0.0, |&place| self.terms[place].weight)
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = pattern!(r"[.!?]\s+|[。！？]").find_iter(text).map(|end| end.end());
    let mut start = 0;
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end])
}
