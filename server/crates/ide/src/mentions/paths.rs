//! Words that are paths to something that exists.

use percent_encoding::percent_decode_str;
use syntax::text::lines::line_start;

use super::names::nearest;
use super::{Page, PathMention};
use analysis::facts::references::{Form, after_skill_variable, word_around};
use analysis::index::link::Lookup;
use analysis::index::references::PathTarget;
use syntax::text::accents::are_same;
use syntax::text::phrase::is_unspaced;
use syntax::text::{Span, WorkspacePathBuf, path, pattern};

pub(super) fn find(page: &Page) -> Vec<PathMention> {
    let lookup = Lookup::new(page.view, page.file.parent());
    let written = page.regions.iter().flat_map(|&region| in_region(page, &lookup, region));
    written.chain(in_the_graph(page)).collect()
}

fn in_region(page: &Page, lookup: &Lookup, region: Span) -> Vec<PathMention> {
    let (text, mut found, mut from) = (&page.text[..region.end()], Vec::new(), region.start());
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
        let lead = |word| {
            resolve(page, bases, word)
                .or_else(|| skill_folder_of(page, bases, word))
                .or_else(|| installed_skill(page, lookup, word))
        };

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

fn in_the_graph<'a>(page: &'a Page) -> impl Iterator<Item = PathMention> + 'a {
    let references = page
        .indexed
        .into_iter()
        .flat_map(|(id, document)| document.facts.references.paths.iter().map(move |path| (id, path)));

    references.filter(|(_, reference)| page.covers(reference.span)).filter_map(|(id, reference)| {
        let PathTarget::Found { base, file: target } = page.view.follow_path(id, reference) else {
            return None;
        };
        let is_as_written = base.join(&reference.path).is_some_and(|file| are_same(&file, &target));
        let (span, written, is_link) =
            (reference.span, reference.path.to_string(), reference.form == Form::Link);
        is_as_written.then(|| PathMention {
            span,
            written,
            base,
            target,
            is_link,
            is_enclosed: is_enclosed(page.text, span),
        })
    })
}

/// The skill's name in `~/.claude/skills/steep/…`, which is where it will be once it is installed.
fn installed_skill(page: &Page, lookup: &Lookup, word: &str) -> Option<PathMention> {
    let (prefix, below) = word.split_once("/skills/").filter(|(prefix, _)| !prefix.contains("://"))?;
    let is_installed =
        prefix.starts_with(['~', '$', '/', '%', '{']) || path::file_name(prefix).starts_with('.');

    // A pack or a category may come first.
    let mut names = below.split('/').take(2).filter(|_| is_installed);
    let (name, skill) = names.find_map(|name| {
        Some((name, nearest(page, lookup, name).filter(|&skill| are_same(page.view.label(skill), name))?))
    })?;

    let target = page.view.path(skill).parent();

    // `/srv/app/skills/steep/list` may be anybody's, unless the skill has that file.
    let rest = below[Span::of(name, below).end()..].trim_matches('/');
    if prefix.starts_with('/')
        && !prefix.contains("/.")
        && (rest.is_empty() || !page.view.exists(&target.child(rest)))
    {
        return None;
    }

    Some(PathMention {
        span: Span::of(name, page.text),
        written: name.into(),
        base: target.parent().into(),
        target: target.into(),
        is_link: false,
        is_enclosed: true,
    })
}

fn is_enclosed(text: &str, span: Span) -> bool {
    let quotes = ['`', '"', '\''];
    text[..span.start()].ends_with(quotes) && text[span.end()..].starts_with(quotes)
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

    // In `.gitignore` and its kin, a slash at the start of a line anchors the pattern.
    let opens_pattern = |at: usize| {
        page.file.extension().is_none_or(|_| page.file.file_name().starts_with('.'))
            && line_start(page.text, at) + 1 >= at
    };
    if let Some(rooted) = word.strip_prefix('/').filter(|_| opens_pattern(Span::of(word, page.text).start()))
    {
        return resolve(page, bases, rooted);
    }

    // What a script puts before `/../` is its own folder.
    if let Some((_, climb)) = word
        .split_once('/')
        .filter(|(own, rest)| rest.starts_with("../") && (own.is_empty() || own.starts_with('$')))
    {
        return resolve(page, bases, climb);
    }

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
    let is_enclosed = is_enclosed(page.text, span);
    let written =
        if is_link { percent_decode_str(fixed).decode_utf8().ok()?.into_owned() } else { fixed.to_owned() };

    let mut candidates = bases.iter().filter_map(|base| Some((base, base.join(&written)?)));
    let (base, target) = candidates.find(|(_, target)| page.view.exists(target))?;
    let target = page.view.as_stored(&target).into_owned();
    Some(PathMention { span, written, base: base.clone(), target, is_link, is_enclosed })
}
