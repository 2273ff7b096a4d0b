//! Silences one finding: by a comment where one can stand, else in the settings.

use super::{Fix, Safety, Site, at_site, settings};
use analysis::facts::Kind;
use analysis::rules::Finding;
use analysis::workspace::Workspace;
use syntax::parse::markdown;
use syntax::text::Span;
use syntax::text::lines::{line_at, line_ending};

pub fn suppress(workspace: &Workspace, finding: &Finding) -> Option<Fix> {
    let rule = finding.rule.id.name();
    let fixes = at_site(workspace, finding, |site| {
        let fix = match comment(site) {
            Some((at, text)) => Some((
                if text.contains("ignore-file") { "in this file" } else { "here" },
                site.edit(Span::at(at), &text),
            )),
            None => settings::turn_off(workspace, rule, &site.document.path)
                .map(|edit| ("for this file, in the settings", edit)),
        };
        Vec::from_iter(fix.map(|(scope, edit)| {
            Fix::new(format!("Suppress {rule} {scope}"), Safety::Manual, vec![edit]).into()
        }))
    });
    fixes.into_iter().next()?.build(workspace)
}

fn comment(site: &Site) -> Option<(usize, String)> {
    let (text, rule, at) = (site.text, site.finding.rule.id, site.finding.span.start());
    let above = |offset: usize| {
        let line = line_at(text, offset);
        let indent = &line.slice(text)[..line.range().len() - line.slice(text).trim_start().len()];
        (line.start(), format!("{indent}# skillsight: ignore[{rule}]\n"))
    };

    match site.document.path.extension()?.to_ascii_lowercase().as_str() {
        _ if text.is_empty() || site.document.facts.limit.is_some() => return None,
        "json" => return None,
        _ if matches!(site.document.kind, Kind::Script | Kind::Tasks) => return None,
        "yaml" | "yml" | "jsonl" => return Some(above(at)),
        _ => {}
    }

    let frontmatter =
        site.skill().map(|skill| &skill.frontmatter).filter(|frontmatter| frontmatter.absence.is_none());
    match frontmatter {
        Some(frontmatter) if frontmatter.span.contains(at) => {
            // Inside a scalar, a comment would become part of its text.
            let field = frontmatter.fields.iter().rfind(|field| field.key_span.start() <= at);
            let is_item = |line: &str| line.trim_start().starts_with("- ");
            return match field {
                Some(field) if field.value.text().is_some() => Some(above(field.key_span.start())),
                Some(field)
                    if is_item(line_at(text, at).slice(text))
                        || line_at(text, at).contains(field.key_span.start()) =>
                {
                    Some(above(at))
                }
                _ => Some((frontmatter.span.end(), format!("# skillsight: ignore-file[{rule}]\n"))),
            };
        }
        Some(frontmatter) if at < frontmatter.span.start() => {
            return Some((frontmatter.span.end(), format!("# skillsight: ignore-file[{rule}]\n")));
        }
        _ => {}
    }

    let body = markdown::scan(text, frontmatter.map_or(0, |frontmatter| frontmatter.body_start));
    let line = line_at(text, at);
    if line.start() > 0
        && body.code_block_at(at).is_none()
        && !body.in_code_span(line.end())
        && !line.slice(text).ends_with('\\')
    {
        // At the end of the line, it breaks neither a table nor a list.
        return Some((
            line.start() + line.slice(text).trim_end().len(),
            format!(" <!-- skillsight: ignore[{rule}] -->"),
        ));
    }

    let is_in_open_fence = body
        .code_blocks
        .last()
        .is_some_and(|block| block.span.end() == text.len() && !text.trim_end().ends_with("```"));

    let gap = if text.ends_with(line_ending(text)) { "\n" } else { "\n\n" };
    (!is_in_open_fence).then(|| (text.len(), format!("{gap}<!-- skillsight: ignore-file[{rule}] -->\n")))
}
