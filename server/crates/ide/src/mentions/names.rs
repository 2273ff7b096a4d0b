//! Words that are a skill's name, where their place or markup shows that the skill is meant.

use std::cell::OnceCell;

use super::{NameMention, Page};
use analysis::cues;
use analysis::facts::resolver::Evidence;
use analysis::facts::resolver::targets::Form;
use analysis::index::FileId;
use analysis::index::link::Lookup;
use analysis::settings;

use analysis::index::references::NameTarget;
use syntax::parse::markdown;
use syntax::text::lines::line_at;
use syntax::text::phrase::is_unspaced;
use syntax::text::{Span, pattern};

pub(super) fn find(page: &Page) -> Vec<NameMention> {
    let mut found = structured(page);
    found.retain(|mention| page.covers(mention.span));

    let lookup = Lookup::new(page.view, page.file.parent());
    let triggers = trigger_spans(page);
    let is_trigger = |span: Span| {
        triggers
            .get(triggers.partition_point(|trigger| trigger.end() <= span.start()))
            .is_some_and(|trigger| trigger.contains(span.start()))
    };

    let body = OnceCell::new();
    let in_fence = |at: usize| body.get_or_init(|| markdown::scan(page.text, 0)).code_block_at(at).is_some();
    let word =
        pattern!(r"[\p{Alphabetic}0-9_](?:[-.]*[\p{Alphabetic}0-9_]|[\u{300}-\u{36f}\u{3099}\u{309a}])*");
    let words = page.regions.iter().flat_map(|region| word.find_iter(region.slice(page.text)));
    let is_name = |word: &&str| page.view.named(word).next().is_some();

    // Chinese and Japanese put no space around a Latin name.
    let names = words.flat_map(|word| {
        let is_whole = is_name(&word.as_str());
        word.as_str().split(move |c| !is_whole && is_unspaced(c)).filter(is_name)
    });

    for name in names {
        let span = Span::of(name, page.text);
        if (!is_trigger(span) || page.text[..span.start()].ends_with('/')) && is_meant(page, span, &in_fence)
        {
            let is_binding = !page.file.to_ascii_lowercase().ends_with(".md");
            found.extend(
                nearest(page, &lookup, name)
                    .map(|skill| NameMention { is_binding, ..mention(page, span, skill) }),
            );
        }
    }

    found
}

pub(super) fn nearest(page: &Page, lookup: &Lookup, name: &str) -> Option<FileId> {
    let own = page.view.named_in(page.catalog, name).next();
    own.or_else(|| lookup.by_name(name, None).skills().first().copied())
}

fn mention(page: &Page, span: Span, skill: FileId) -> NameMention {
    NameMention { span, written: span.slice(page.text).into(), skill, is_binding: true }
}

/// What the index already knows: the skill's own name, matrix rows, routes and the graph's references.
fn structured(page: &Page) -> Vec<NameMention> {
    let Some((id, document)) = page.indexed else { return Vec::new() };
    let mut found = Vec::new();
    if let Some(skill) = document.skill() {
        found.extend(skill.name().map(|_| mention(page, skill.anchor, id)));
        let rows = skill.matrix.iter().filter(|row| row.skill.is_some());
        found
            .extend(rows.filter_map(|row| Some(mention(page, row.skill_span, page.view.owner_of(id, row)?))));
    }

    for (reference, target) in page.view.follow_names(id) {
        if let NameTarget::Skill(skill) = target {
            found.push(mention(page, reference.span, skill));
        }
    }

    let routes = document.facts.resolver.iter().flat_map(|resolver| &resolver.routes);
    let routes = routes.zip(page.view.links(id).into_iter().flat_map(|links| &links.outcomes));
    for (route, outcomes) in routes.filter(|(route, _)| page.covers(route.span)) {
        for (target, outcome) in route.targets.iter().zip(outcomes) {
            let Some(&skill) = outcome.skills().first() else { continue };

            // Of an install path or `shelf--book`, only the skill's own part is its name.
            let is_whole = page.view.named(target.name()).any(|named| named == skill);
            let name = if is_whole {
                target.name()
            } else {
                target
                    .name()
                    .rsplit(['/'])
                    .next()
                    .and_then(|name| name.rsplit("--").next())
                    .unwrap_or(target.name())
            };

            let span = Span::of(name, &target.text).shifted(target.span.start());
            if target.form != Form::FlatFile && span.slice(page.text) == name {
                found.push(NameMention {
                    is_binding: target.evidence != Evidence::Doubtful,
                    ..mention(page, span, skill)
                });
            }
        }
    }

    found
}

/// Sorted. A trigger is what users say, whatever the skill is called.
fn trigger_spans(page: &Page) -> Vec<Span> {
    let Some((_, document)) = page.indexed else { return Vec::new() };
    let routed = document
        .facts
        .resolver
        .iter()
        .flat_map(|resolver| &resolver.routes)
        .filter(|route| page.covers(route.span))
        .flat_map(|route| &route.triggers);

    let routed = routed.filter(|trigger| !trigger.text.contains("dispatcher for"));
    let mut spans: Vec<Span> = document
        .skill()
        .iter()
        .flat_map(|skill| &skill.triggers)
        .chain(routed)
        .map(|trigger| trigger.span)
        .collect();

    spans.sort_unstable();
    spans
}

fn is_meant(page: &Page, span: Span, in_fence: &dyn Fn(usize) -> bool) -> bool {
    let from = page.text.ceil_char_boundary(span.start().saturating_sub(400));
    let near = &page.text[from..page.text.floor_char_boundary(span.end() + 100)];
    let line = line_at(near, span.start() - from).shifted(from);
    let (before, after) =
        (&page.text[line.start()..span.start()], &page.text[span.end()..line.end().max(span.end())]);
    let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);

    match page.file.extension().map(str::to_ascii_lowercase).as_deref() {
        // A permission, in a host's settings or in `allowed-tools`.
        _ if pattern!(r"\bSkill\((?:[\w-]+:)?$").is_match(before) && after.starts_with([')', ' ', ':']) => {
            true
        }
        _ if pattern!(r"--skill[ =]$").is_match(before) => true,
        _ if pattern!(r"([\w-]+):$")
            .captures(before)
            .is_some_and(|plugin| page.view.has_plugin(&plugin[1])) =>
        {
            true
        }
        Some("md" | "mdc")
            if cues::mentions::OTHER_KIND_AFTER.is_match(after)
                || cues::mentions::OTHER_KIND_BEFORE.is_match(before) =>
        {
            false
        }
        Some("md" | "mdc") => {
            let name = span.slice(page.text);
            is_command(page, name, before, after, || in_fence(span.start()))
                || is_meant_in_prose(page, name, before, after)
        }
        Some("toml") => {
            is_quoted
                && page.file.file_name() == settings::FILE
                && names_skills(&page.text[..span.start()], pattern!(r"(?m)^\s*([\w-]+)\s*="))
        }
        Some("json" | "jsonl") if is_quoted => {
            let is_manifest =
                pattern!(r"(?i)manifest|skill|plugin|marketplace").is_match(page.file.file_name());

            // In a manifest, `name` is a skill's only inside the `skills` list.
            let in_list = || {
                is_manifest
                    && page.text[..span.start()].contains("\"skills\"")
                    && pattern!(r#""(?:name|id|slug)"\s*:\s*"$"#).is_match(before)
            };

            // Anybody's data may have a key called `skills`.
            let is_about_ours = is_manifest
                || page.indexed.is_some()
                || !page.catalog.is_empty()
                || page.file.contains("eval");
            is_about_ours
                && !after[1..].trim_start().starts_with(':')
                && (in_list() || names_skills(&page.text[..span.start()], pattern!(r#""([\w-]+)"\s*:"#)))
        }
        Some("yaml" | "yml") => {
            page.indexed.is_none()
                && pattern!(r#"\b(?:expected|expected_skill|expectedSkill|skill)\s*:\s*["']?$"#)
                    .is_match(before)
        }
        _ => false,
    }
}

/// Whether the key that the text ends under takes names of skills.
fn names_skills(before: &str, keys: &regex::Regex) -> bool {
    let recent = &before[before.ceil_char_boundary(before.len().saturating_sub(8000))..];
    let naming = "always-on allow-overlap expected_skill expectedSkill expected ambiguous_with ambiguousWith not skill skills skill_name excluded_from_install";
    keys.captures_iter(recent).last().is_some_and(|key| naming.split(' ').any(|name| *name == key[1]))
}

/// `/name` or `$name`. In code these are as often a URL's path or a variable.
fn is_command(page: &Page, name: &str, before: &str, after: &str, in_fence: impl Fn() -> bool) -> bool {
    let Some(found) =
        pattern!(r#"(?:^|[\s`"'(*|[^\x00-\u{dff}]])([/$])(?:[a-zA-Z0-9_-]+:)?$"#).captures(before)
    else {
        return pattern!(r"\[skill: ?$").is_match(before);
    };

    let (lead, sigil) = (&before[..found.get(1).map_or(0, |sigil| sigil.start())], &found[1]);
    let in_resolver = page.indexed.is_some_and(|(_, document)| document.facts.resolver.is_some());
    let is_argument = lead.matches('`').count() % 2 == 1 && !lead.ends_with('`');
    let is_endpoint = cues::mentions::URL_OR_FOLDER.is_match(lead);
    let opens_line = sigil == "/" && matches!(lead.trim(), "" | ">");
    !after.starts_with('/')
        && !is_argument
        && !is_endpoint
        && (sigil == "/" || name.contains('-') || in_resolver)
        && (opens_line || !in_fence())
}

fn is_meant_in_prose(page: &Page, name: &str, before: &str, after: &str) -> bool {
    let is_called_a_skill =
        cues::mentions::SKILL_AFTER.is_match(after) || cues::mentions::SKILL_BEFORE.is_match(before);
    let is_label = pattern!(r"\[[`*]*$").is_match(before)
        && pattern!(r"^[`*]*\]\(").is_match(after)
        && ["/", ")"].iter().any(|end| after.contains(&format!("{name}{end}")));
    let is_wiki_link = before.ends_with("[[") && after.starts_with([']', '|']);
    let is_marked = ["`", "**"].iter().any(|mark| before.ends_with(mark) && after.starts_with(mark));

    let in_resolver = page.indexed.is_some_and(|(_, document)| document.facts.resolver.is_some());
    let is_path = before.ends_with(['/', '.', '@']) || after.starts_with('/');
    let is_argument = before.matches('`').count() % 2 == 1 && !is_marked;

    // One plain word, such as `query`, is as likely a tool or a verb.
    let is_distinct = name.contains('-');
    let is_referral = cues::mentions::POINTER_BEFORE.is_match(before) && page.indexed.is_some();
    let opens_item =
        matches!(before.trim(), "-" | "*") && [":", " —", " -"].iter().any(|dash| after.starts_with(dash));

    is_label
        || is_wiki_link
        || (is_distinct && opens_item && page.indexed.is_some())
        || (!is_path && is_called_a_skill && (is_marked || is_distinct || before.contains("dispatcher for")))
        || (is_marked && (is_distinct || in_resolver))
        || (is_distinct && !is_path && !is_argument && (in_resolver || is_referral))
}
