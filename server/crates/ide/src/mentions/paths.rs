//! Words that are paths to something that exists.

use percent_encoding::percent_decode_str;

use super::{Page, PathMention};
use analysis::facts::references::{after_skill_variable, word_around};
use analysis::index::link::Lookup;
use syntax::text::phrase::is_unspaced;
use syntax::text::{Span, WorkspacePathBuf, pattern};

pub(super) fn find(page: &Page) -> Vec<PathMention> {
    let (text, mut found, mut from) = (page.text, Vec::new(), 0);
    let lookup = Lookup::new(page.view, page.file.parent());
    let is_resolver = page.indexed.is_some_and(|(_, document)| document.facts.resolver.is_some());

    // Only a resolver may write a path from a catalog that it is not in.
    let bases = &lookup.bases
        [..if is_resolver { lookup.bases.len() } else { page.file.parent().ancestors().count() }];

    while let Some(sign) = pattern!(r"/|\]\(").find_at(text, from) {
        let word = word_around(text, from.max(sign.end() * usize::from(sign.len() == 2)), sign.end());
        from = word.end().max(sign.end());

        // A link's label may be a path too, with its destination right behind it.
        let word = word
            .slice(text)
            .split(['#', '?', ']'])
            .next()
            .unwrap_or(&text[..0])
            .trim_start_matches(['*', '[', '@', '!']);

        let word = word.trim_end_matches(['.', ':', '\\']);
        let word = pattern!(r"(?::\d+(?:-\d+)?)+$").find(word).map_or(word, |line| &word[..line.start()]);
        let lead = |word| resolve(page, bases, word).or_else(|| skill_folder_of(page, bases, word));

        match lead(word) {
            // Chinese and Japanese put no space around a Latin path.
            None if !word.is_ascii() => {
                found.extend(word.split(is_unspaced).filter(|part| part.contains('/')).filter_map(lead))
            }
            whole => found.extend(whole),
        }

        from -=
            usize::from(text[..from].ends_with(']') && text[from..].starts_with('(') && from > sign.end());
    }

    found
}

/// Of a path to a file that is yet to be written, the part that leads to a skill.
fn skill_folder_of(page: &Page, bases: &[WorkspacePathBuf], word: &str) -> Option<PathMention> {
    // One folder's name alone could be anybody's.
    let ends = word.trim_start_matches("./").match_indices('/').skip(1).take(8);
    let lead = word.len() - word.trim_start_matches("./").len();
    let mut folders = ends.filter_map(|(end, _)| resolve(page, bases, &word[..=lead + end]));
    folders.find(|folder| folder.target != folder.base && page.view.skill_in(&folder.target).is_some())
}

fn resolve(page: &Page, bases: &[WorkspacePathBuf], word: &str) -> Option<PathMention> {
    let opens_link = |at: usize| ["](", "](<"].iter().any(|opening| page.text[..at].ends_with(opening));

    // A link that starts with a slash leads from the root.
    if let Some(rooted) = word.strip_prefix('/').filter(|_| opens_link(Span::of(word, page.text).start())) {
        let found = resolve(page, &[WorkspacePathBuf::default()], rooted)?;
        return Some(PathMention { is_link: true, ..found });
    }

    let word = after_skill_variable(word)
        .unwrap_or(word.trim_start_matches('<'))
        .trim_start_matches("${CLAUDE_PLUGIN_ROOT}/");

    // Of `skills/steep/**` or `skills/steep/<file>`, the fixed folders count.
    let fixed = word
        .find(['*', '<', '>', '{', '$'])
        .map_or(word, |slot| &word[..word[..slot].rfind('/').map_or(0, |at| at + 1)]);

    let fixed = if fixed.len() < word.trim_end_matches(['*', '>']).len()
        || word.ends_with("/*")
        || word.ends_with("/**")
    {
        fixed
    } else {
        word.trim_end_matches(['*', '>'])
    };

    if !fixed.contains(char::is_alphanumeric)
        || fixed.starts_with(['/', '~'])
        || fixed.contains(':')
        || fixed.len() > 1024
    {
        return None;
    }

    let span = Span::of(fixed, page.text);
    let is_link = opens_link(span.start());
    let quotes = ['`', '"', '\''];
    let is_enclosed =
        page.text[..span.start()].ends_with(quotes) && page.text[span.end()..].starts_with(quotes);
    let written =
        if is_link { percent_decode_str(fixed).decode_utf8().ok()?.into_owned() } else { fixed.to_owned() };

    let mut candidates = bases.iter().filter_map(|base| Some((base, base.join(&written)?)));
    let (base, target) = candidates.find(|(_, target)| page.view.exists(target))?;
    Some(PathMention { span, written, base: base.clone(), target, is_link, is_enclosed })
}
