//! Rewrites what a page says of one skill, the model, so that it says the same of another.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxHashMap;

use crate::fixes::route::entry::first_sentence;
use crate::fixes::route::markdown::escaped;
use analysis::index::FileId;
use analysis::index::document::Document;
use analysis::workspace::Workspace;
use syntax::text::commands::word_in;
use syntax::text::phrase::normalize;
use syntax::text::{Span, WorkspacePath, one_line, pattern};

const NOT_IN_A_LINK: &AsciiSet =
    &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'#').add(b'|').add(b'%');

/// A skill that is to be written into a page.
pub(super) struct Newcomer<'a> {
    pub workspace: &'a Workspace,
    pub page: &'a WorkspacePath,
    /// The page's.
    pub text: &'a str,
    pub skill: &'a Document,
}

/// The first, among equals.
pub(super) fn commonest(all: impl IntoIterator<Item = String>) -> Option<String> {
    let all = Vec::from_iter(all);
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    all.iter().for_each(|it| *counts.entry(it).or_default() += 1);
    all.iter().rev().max_by_key(|it| counts[it.as_str()]).cloned()
}

/// Whether it can be copied as it is. Brackets cannot: they make a link that needs a definition.
fn is_wordless(gap: &str) -> bool {
    !pattern!(r"(?i)<br */?>")
        .replace_all(gap, "")
        .contains(|c: char| c.is_alphanumeric() || "`[]".contains(c))
}

impl Newcomer<'_> {
    /// The names and links at either end of `old` are respelled, and the words between give way to a summary.
    /// `None` if it neither starts nor ends with one of the model's.
    pub fn written_like(&self, old: &str, model: FileId) -> Option<String> {
        let model = self.workspace.index().document(model)?;

        // An emoji that no other entry has is the model's own.
        let emoji = pattern!(r"^[^\x00-\x7f\w]+ *").find(old).map_or("", |found| found.as_str());
        let old = if self.text.matches(emoji).nth(1).is_none() { &old[emoji.len()..] } else { old };

        let mut names = self.names_in(old, model).into_iter().peekable();

        let (mut head, mut from) = (String::new(), 0);
        while let Some((span, new)) = names.next_if(|(span, _)| is_wordless(&old[from..span.start()])) {
            head.extend([&old[from..span.start()], &new]);
            from = span.end();
        }

        let (mut tail, mut to) = (String::new(), old.len());
        for (span, new) in names.rev() {
            if !is_wordless(&old[span.end()..to]) {
                break;
            }
            tail = [&new, &old[span.end()..to], &tail].concat();
            to = span.start();
        }

        let words = &old[from..to];
        match (head.is_empty() && tail.is_empty(), is_wordless(words)) {
            (true, _) => None,
            (false, true) => Some(head + words + &tail),
            (false, false) => Some(head + &self.in_place_of(words, &tail)? + &tail),
        }
    }

    /// The summary, in the punctuation that stands around `words`.
    fn in_place_of(&self, words: &str, tail: &str) -> Option<String> {
        let before =
            pattern!(r"(?i)^[*_]*\)?[*_]*\s*(?:[:：—–→·-]+>?)?(?:[*_]*(?:\s*<br */?>\s*|\s*\\\n\s*|\s+))?");
        let (before, words) = words.split_at(before.find(words)?.end());
        let after = match tail {
            "" => pattern!(r"[.。]?$").find(words)?.as_str(),
            _ => self.lead_to(tail, words)?,
        };
        Some([before, &self.summary().unwrap_or_else(|| self.title()), after].concat())
    }

    /// The end of `words` that leads to the link in `tail`, and so stays with it.
    fn lead_to<'w>(&self, tail: &str, words: &'w str) -> Option<&'w str> {
        // A phrase such as "See" stays if other entries have it too.
        let phrase = pattern!(r"([.。]?\s*(?:\(|\n\s*|<br */?>\s*)|[.,;] +|。)(\w[^.。,;(<\n]{0,40})$");
        if let Some(found) = phrase.captures(words) {
            let with_link = found[2].to_owned() + &tail[..tail.ceil_char_boundary(1)];
            if self.text.matches(&with_link).nth(1).is_some() {
                return Some(found.get(0)?.as_str());
            }
            if found[2].trim_end().ends_with(char::is_alphanumeric) {
                return Some(found.get(1)?.as_str());
            }
        }

        // So does a label that opens the link's line, such as "Path:".
        let marks = pattern!(r"(?i)[.。]?(?: *<br */?>)?(?:\s*\n.{1,30}:[*_]* *|[\s:：—–→(-]*[*_]*)$");
        let marks = marks.find(words)?.as_str();
        Some(if marks == " " && tail.ends_with('.') { ". " } else { marks })
    }

    /// The first sentence of its description, without the full stop.
    pub fn summary(&self) -> Option<String> {
        let skill = self.skill.skill().filter(|_| !self.skill.is_outside())?;
        let sentence = first_sentence(&one_line(skill.description()));
        // A link in it would lead from the wrong folder.
        (!sentence.is_empty()).then(|| escaped(&sentence).replace("](", "\\]("))
    }

    pub fn title(&self) -> String {
        let capitalized = |word: &str| {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            first.to_uppercase() + rest
        };
        let words = self.skill.folder_name.split(['-', '_']).filter(|word| !word.is_empty());
        escaped(&Vec::from_iter(words.map(capitalized)).join(" "))
    }

    /// Each place where `old` names the model or links to it, with what to write there.
    fn names_in(&self, old: &str, model: &Document) -> Vec<(Span, String)> {
        let marked = pattern!(r"\[([^\]\n]*)\]\( *(?:<([^>#\n]*)[^>\n]*>|([^)\s#]*))[^)]*\)|`([^`\n]+)`");
        let marked = marked.captures_iter(old).filter_map(|found| {
            let new = match found.get(4) {
                Some(code) => format!("`{}`", self.code_like(code.as_str(), model)?),
                None => {
                    let path = self.path_like(found.get(2).or(found.get(3))?.as_str(), model)?;
                    let path = utf8_percent_encode(&path, NOT_IN_A_LINK);
                    let (open, close) = if found.get(2).is_some() { ("<", ">") } else { ("", "") };
                    format!("[{}]({open}{path}{close})", self.label_like(&found[1], model))
                }
            };
            Some((Span::from(found.get(0)?.range()), new))
        });

        // Other markup is common in a description, so it is a name only at the start.
        let opening = pattern!(r"^[^\w`\[*]*(?:\*\*([^*`\[\n]+?):?\*\*|[*_]*(\w[\w/.-]*\w/?(?: \w+)*))");
        let opening = opening.captures(old).and_then(|found| {
            if let Some(bold) = found.get(1) {
                return Some((Span::from(bold.range()), self.label_like(bold.as_str(), model)));
            }

            let words = found.get(2)?.as_str();
            let first = words.split(' ').next()?;
            let is_its_title = model.names().any(|name| normalize(name) == normalize(words));
            match self.code_like(first, model) {
                Some(new) => Some((Span::of(first, old), escaped(&new))),
                None => is_its_title.then(|| (Span::of(words, old), self.title())),
            }
        });
        opening.into_iter().chain(marked).collect()
    }

    /// A name, a path or a command. What follows the name in a command is the model's own.
    fn code_like(&self, code: &str, model: &Document) -> Option<String> {
        let is_a_path = code.trim_start_matches('/').contains('/') && !code.contains(' ');
        let path = is_a_path.then(|| self.path_like(code, model)).flatten();

        let new = path.or_else(|| {
            let (position, name) =
                model.names().enumerate().find_map(|(at, it)| Some((at, word_in(code, it)?)))?;
            let new = self.skill.names().take(position + 1).last()?;
            Some([&code[..Span::of(name, code).start()], new].concat())
        });
        new.filter(|new| !new.contains(['`', '\n']))
    }

    /// The text of a link, or a title in bold.
    fn label_like(&self, label: &str, model: &Document) -> String {
        let core = label.trim_matches(['`', '*', '_']);
        let is_shared = self.text.matches(&format!("[{label}](")).nth(1).is_some();

        match self.code_like(core, model) {
            _ if core.is_empty() => label.into(),
            Some(new) => label.replacen(core, &escaped(&new), 1),
            None if is_shared => label.into(),
            None => label.replacen(core, &self.title(), 1),
        }
    }

    /// `None` if `written` does not lead into the model's folder.
    fn path_like(&self, written: &str, model: &Document) -> Option<String> {
        let (here, folder) = (self.page.parent(), self.skill.folder());
        let target =
            here.join(written).filter(|it| !written.starts_with('/') && it.is_within(model.folder()));

        let (start, inside) = match &target {
            Some(target) => {
                let lead = if written.starts_with("./") { "./" } else { "" };
                (format!("{lead}{}", folder.relative_to(here)), target.below(model.folder()).unwrap_or(""))
            }
            // An address on the web, or where the skill is once installed.
            None => {
                let [old, new] = [model, self.skill].map(|it| it.folder().relative_to(it.catalog()));
                let whole = format!("{}/", written.trim_end_matches('/'));
                let at = whole.rfind(&format!("/{old}/"))?;
                let inside = written.get(at + old.len() + 2..).unwrap_or("").trim_end_matches('/');
                (format!("{}/{new}", &written[..at]), inside)
            }
        };

        Some(match inside {
            "" => start + if written.ends_with('/') { "/" } else { "" },
            _ if self.workspace.is_taken(&folder.child(inside)) => format!("{start}/{inside}"),
            _ => format!("{start}/{}", self.skill.path.file_name()),
        })
    }
}
