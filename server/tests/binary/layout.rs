//! The source is laid out as `docs/internals/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const SERVER: &str = env!("CARGO_MANIFEST_DIR");

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn source_folders() -> Vec<PathBuf> {
    let packages = children(&Path::new(SERVER).join("crates")).into_iter().chain([SERVER.into()]);
    packages.map(|package| package.join("src")).collect()
}

/// The code of a module and of those below it, without tests.
fn code_of(file: &Path) -> String {
    let own = fs::read_to_string(file).unwrap();
    let own = Regex::new(r"(?s)#\[cfg\(test\)\]\s*(pub\S* )?mod tests \{.*").unwrap().replace(&own, "");

    let below = children(&file.with_extension("")).into_iter();
    let below =
        below.filter(|file| file.extension().is_some_and(|end| end == "rs") && !file.ends_with("tests.rs"));
    below.fold(own.into_owned(), |code, file| code + &code_of(&file))
}

/// Each top-level module of a crate, with the others that it uses.
fn modules(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let files = children(source).into_iter().filter(|file| file.is_file());
    let named = files.map(|file| (file.file_stem().unwrap().to_str().unwrap().to_owned(), file));
    let import = Regex::new(r"crate::(\w+)|\nuse super::(\w+)").unwrap();

    let uses = |(name, file): (String, PathBuf)| {
        let (own, all) = (fs::read_to_string(&file).unwrap(), code_of(&file));
        let by_root = import.captures_iter(&all).filter_map(|found| found.get(1));
        let as_sibling = import.captures_iter(&own).filter_map(|found| found.get(2));

        // Only tests use `testing`.
        let used = by_root.chain(as_sibling).map(|used| used.as_str().to_owned());
        let used = used.filter(|used| *used != name && used != "testing").collect();
        (name, used)
    };
    named.filter(|(name, _)| !["lib", "main", "tests"].contains(&name.as_str())).map(uses).collect()
}

#[test]
fn no_modules_use_each_other() {
    for source in source_folders() {
        // Taking away each module that uses none of those left leaves only the cycles.
        let mut left = modules(&source);
        while let Some(free) =
            left.keys().find(|name| left[*name].iter().all(|used| !left.contains_key(used)))
        {
            left.remove(&free.clone());
        }

        assert!(left.is_empty(), "a cycle in {}: {left:#?}", source.display());
    }
}

#[test]
fn the_architecture_page_names_every_module() {
    let page = fs::read_to_string(Path::new(SERVER).join("../docs/internals/architecture.md")).unwrap();

    for name in source_folders().iter().flat_map(|source| modules(source).into_keys()) {
        assert!(page.contains(&format!("| `{name}` |")), "`{name}` is not on the page");
    }
}
