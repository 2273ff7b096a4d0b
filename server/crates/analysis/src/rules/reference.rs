//! The rules' own text as Markdown, for `skillsight rule` and `docs/reference/rules.md`.

use std::fmt::Write;

use super::Rule;
use syntax::text::path;

pub fn explain(rule: &Rule) -> String {
    let mut page = format!(
        "## {}\n\n{} Default: {}.\n\n{}\n",
        rule.id,
        rule.summary,
        rule.severity.name(),
        rule.explanation
    );

    for (title, files) in
        rule.example.iter().flat_map(|example| [("Reported", example.bad), ("Fixed", example.good)])
    {
        _ = write!(page, "\n**{title}:**\n");
        for (file, text) in sections(files) {
            let language = path::extension(file).filter(|extension| *extension != "md").unwrap_or("markdown");
            _ = write!(page, "\n`{file}`\n````{language}\n{text}````\n");
        }
    }

    page
}

/// The files of an example, as path and text.
pub fn sections(files: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in files.lines() {
        match (line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")), sections.last_mut()) {
            (Some(file), _) => sections.push((file, String::new())),
            (None, Some((_, text))) => text.extend([line, "\n"]),
            (None, None) => {}
        }
    }

    sections
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::ALL;
    use crate::testing::{Tree, assert_generated};

    #[test]
    fn each_id_has_one_rule() {
        assert_eq!(ALL.iter().map(|rule| rule.id).collect::<Vec<_>>(), crate::rules::RuleId::ALL);
    }

    #[test]
    fn the_reference_is_current() {
        let mut page = String::from(
            "# Rules\n\n<!-- Generated from server/crates/analysis/src/rules. `UPDATE_DOCS=1 cargo test` writes it again. -->\n\n\
             `skillsight rule ID` prints the same text. [Configuration](configuration.md) shows how to change a \
             level or silence a finding.\n\n| Rule | Default | Reports |\n|---|---|---|\n",
        );

        for rule in ALL {
            page += &format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.id, rule.severity.name(), rule.summary);
        }

        for rule in ALL {
            page += &format!("\n{}", explain(rule));
        }

        assert_generated("docs/reference/rules.md", &page);
    }

    #[test]
    fn each_example_shows_its_rule_alone_and_the_fixed_one_is_clean() {
        for (rule, example) in ALL.iter().filter_map(|rule| Some((rule, rule.example.as_ref()?))) {
            let tree = Tree::new(example.bad);
            let found = tree.findings();
            assert!(found.iter().any(|line| line.contains(rule.id.name())), "{}: {found:?}", rule.id);
            assert!(found.iter().all(|line| line.contains(rule.id.name())), "{}: {found:?}", rule.id);
            tree.add(example.good);
            assert_eq!(tree.findings(), [""; 0], "{}", rule.id);
        }
    }
}
