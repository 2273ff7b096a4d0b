//! The names that a `package.json`, a Makefile or a justfile defines.

use super::references::Form;
use syntax::text::lines::lines;
use syntax::text::{pattern, without_bom};

#[derive(Default)]
pub struct Defined {
    pub names: Vec<String>,
    /// Files that define more, from this one's folder.
    pub includes: Vec<String>,
}

/// What the file that defines such tasks may be called.
pub fn names_for(form: Form) -> &'static [&'static str] {
    match form {
        Form::MakeTarget => &["GNUmakefile", "makefile", "Makefile"],
        Form::JustRecipe => &["justfile", "Justfile", ".justfile"],
        _ => &["package.json"],
    }
}

pub fn is_one(name: &str) -> bool {
    [Form::PackageScript, Form::MakeTarget, Form::JustRecipe]
        .iter()
        .any(|&form| names_for(form).contains(&name))
        || [".mk", ".just"].iter().any(|ending| name.ends_with(ending))
}

/// `None` where they cannot all be known.
pub fn read(form: Form, text: &str) -> Option<Defined> {
    match form {
        Form::MakeTarget => targets(without_bom(text)),
        Form::JustRecipe => recipes(without_bom(text)),
        _ => {
            let package: serde_json::Value = serde_json::from_str(without_bom(text)).ok()?;
            let names =
                package["scripts"].as_object().into_iter().flat_map(|scripts| scripts.keys().cloned());
            Some(Defined {
                names: names.chain(["start".into(), "env".into()]).collect(),
                includes: Vec::new(),
            })
        }
    }
}

fn targets(text: &str) -> Option<Defined> {
    let (joined, mut defined) = (pattern!(r"\\\r?\n").replace_all(text, " "), Defined::default());

    for line in
        lines(&joined).filter(|line| !line.starts_with('\t')).filter_map(|line| line.split('#').next())
    {
        if let Some(include) = pattern!(r"^\s*[-s]?include\s+(.*)").captures(line) {
            defined.includes.extend(include[1].split_whitespace().map(String::from));
        } else if line.contains("$(eval") {
            return None;
        } else if let Some(rule) = pattern!(r"^([^=:]+)::?(?:[^=:]|$)").captures(line) {
            defined.names.extend(rule[1].split_whitespace().map(String::from));
        }
    }

    // A pattern with an ending, such as `%.o`, makes files and no name that is checked.
    let is_open = |name: &String| {
        name.contains('$') || name == ".DEFAULT" || (name.contains('%') && !name.contains('.'))
    };
    let is_computed = |file: &String| file.contains(['$', '*']);
    (!defined.names.iter().any(is_open) && !defined.includes.iter().any(is_computed)).then_some(defined)
}

fn recipes(text: &str) -> Option<Defined> {
    let mut defined = Defined::default();

    for line in lines(text) {
        if pattern!(r"^set\s+fallback").is_match(line) {
            return None;
        } else if let Some(import) = pattern!(r#"^import\??\s+["']([^"']+)"#).captures(line) {
            defined.includes.push(import[1].into());
        } else if let Some(found) =
            pattern!(r"^(?:alias|mod\??)\s+([\w-]+)|^@?([\w-]+)[^:]*:(?:[^=]|$)").captures(line)
        {
            defined.names.extend(found.get(1).or(found.get(2)).map(|name| name.as_str().into()));
        }
    }
    Some(defined)
}
