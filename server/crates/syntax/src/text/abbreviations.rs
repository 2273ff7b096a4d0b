//! The short forms that people use in the names of skills and lanes.

use super::phrase::normalize;

#[rustfmt::skip]
const LONG_FORMS: [(&str, &str); 46] = [
    ("a11y", "accessibility"), ("app", "application"), ("arch", "architecture"), ("auth", "authentication"),
    ("calc", "calculator"), ("cfg", "configuration"), ("cmd", "command"), ("config", "configuration"),
    ("db", "database"), ("dep", "dependency"), ("dev", "development"), ("dir", "directory"),
    ("doc", "documentation"), ("e2e", "end to end"), ("env", "environment"), ("eval", "evaluation"),
    ("fmt", "format"), ("gen", "generator"), ("gh", "github"), ("golang", "go"),
    ("i18n", "internationalization"), ("img", "image"), ("info", "information"), ("infra", "infrastructure"),
    ("init", "initialize"), ("js", "javascript"), ("k8s", "kubernetes"), ("kb", "knowledge base"),
    ("kube", "kubernetes"), ("l10n", "localization"), ("md", "markdown"), ("mgmt", "management"),
    ("ml", "machine learning"), ("mr", "merge request"), ("msg", "message"), ("perf", "performance"),
    ("pg", "postgres"), ("pkg", "package"), ("postgresql", "postgres"), ("pr", "pull request"),
    ("prod", "production"), ("py", "python"), ("repo", "repository"), ("spec", "specification"),
    ("tf", "terraform"), ("ts", "typescript"),
];

/// The name, normalized, with each short form written out. A plural comes out as a singular.
pub fn written_out(name: &str) -> String {
    let long_form = |word: &str| {
        let mut alike = LONG_FORMS.iter().filter(|(short, _)| short.bytes().next() == word.bytes().next());
        alike.find(|(short, _)| *short == word || word.strip_suffix('s') == Some(short))
    };

    let normal = normalize(name);
    let words = normal.split(' ').map(|word| long_form(word).map_or(word, |(_, long)| long));
    words.collect::<Vec<_>>().join(" ")
}

/// Whether a name that is written out has a short form.
pub fn has_short_form(written_out: &str) -> bool {
    LONG_FORMS.iter().any(|(_, long)| *long == written_out)
}
