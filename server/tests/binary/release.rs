//! What is published beside the program agrees with it.

use regex::Regex;

fn read(file: &str) -> String {
    std::fs::read_to_string(format!("{}/../{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Claude Code and the editors update what is installed only when its version changes.
#[test]
fn every_manifest_has_the_programs_version() {
    let version = Regex::new(r#"(?m)^\s*"?version"?\s*[:=]\s*"(.*?)""#).unwrap();

    for file in [
        "editors/claude-code/.claude-plugin/plugin.json",
        "editors/vscode/package.json",
        "editors/zed/Cargo.toml",
        "editors/zed/extension.toml",
        "server/crates/lifecycle/plugin/.claude-plugin/plugin.json",
    ] {
        assert_eq!(&version.captures(&read(file)).unwrap()[1], env!("CARGO_PKG_VERSION"), "{file}");
    }
}

/// A registry shows this page without the files around it.
#[test]
fn the_packages_page_has_no_relative_link() {
    let page = read("packaging/README.md");
    assert_eq!(page.matches("](").count(), page.matches("](https://").count());
}
