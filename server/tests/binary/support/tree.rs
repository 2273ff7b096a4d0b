//! Trees written as text, under `trees/`.
//!
//! `-- path --` opens a file and `-- path -> target --` is a link. Before the first of them, `$ arguments` is
//! a command to run once the tree stands. `== title ==` parts several trees in one file.

use std::path::{Path, PathBuf};

use super::Scratch;

pub fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/binary/trees/{name}.txt"))
}

pub fn one(name: &str) -> Scratch {
    build(&std::fs::read_to_string(file(name)).unwrap())
}

/// Each with its title.
pub fn several(name: &str) -> Vec<(String, Scratch)> {
    let text = std::fs::read_to_string(file(name)).unwrap();
    sections(&text, "==").into_iter().map(|(title, tree)| (title.to_owned(), build(&tree))).collect()
}

fn build(text: &str) -> Scratch {
    let scratch = Scratch::empty();
    for (heading, content) in sections(text, "--") {
        match heading.split_once(" -> ") {
            #[cfg(unix)]
            Some((link, target)) => {
                let link = scratch.root.join(link);
                std::fs::create_dir_all(link.parent().unwrap()).unwrap();
                std::os::unix::fs::symlink(target, link).unwrap();
            }
            _ => scratch.write(heading, &content),
        }
    }

    for command in text.lines().map_while(|line| line.strip_prefix("$ ")) {
        scratch.succeeds(&command.split(' ').collect::<Vec<_>>());
    }
    scratch
}

fn sections<'a>(text: &'a str, mark: &str) -> Vec<(&'a str, String)> {
    let heading =
        |line: &'a str| line.strip_prefix(mark)?.strip_suffix(mark)?.strip_prefix(' ')?.strip_suffix(' ');

    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match (heading(line), sections.last_mut()) {
            (Some(heading), _) => sections.push((heading, String::new())),
            (None, Some((_, content))) => content.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    sections
}
