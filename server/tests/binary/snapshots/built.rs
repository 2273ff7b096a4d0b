//! The rules' trees that are too large, or not plain enough, to write out as text.

use crate::support::Scratch;
use crate::support::git::{committed, git};

const FILE: &str = "skills/tides/SKILL.md";
const SKILL: &str = "---\nname: tides\ndescription: About tides.\n---\n";

pub fn trees(rule: &str) -> Vec<(&'static str, Scratch)> {
    match rule {
        "orphan-skill" => vec![("Windows line endings", orphan_with_crlf())],
        "partial-resolver" => vec![("Five of twenty-one skills", barely_routed())],
        "invalid-field" => vec![("A long description", one(SKILL.replace("About", &"Tide ".repeat(205))))],
        "file-encoding" => {
            let utf_16: Vec<u8> = with_mark().encode_utf16().flat_map(u16::to_le_bytes).collect();
            vec![("A byte order mark", one(with_mark())), ("UTF-16", one(utf_16))]
        }
        "host-compat" => {
            let wordy = SKILL.replace(".\n", &format!(".\nwhen_to_use: {}\n", "At sea. ".repeat(200)));
            let large = format!("{SKILL}\n```\n{}```\n", format!("{}\n", "0".repeat(999)).repeat(256));
            vec![
                ("A byte order mark", hosted(one(with_mark()), "'spec', 'codex', 'gemini'")),
                ("A long `when_to_use`", hosted(one(wordy), "'claude-code'")),
                ("A large file", hosted(one(large), "'openclaw'")),
            ]
        }
        "listing-budget" => vec![
            ("Too many characters", hosted(catalog(9, 1000), "'claude-code', 'codex'")),
            ("Too many skills", hosted(catalog(151, 1), "'openclaw'")),
        ],
        "stale-path" => {
            let tree = Scratch::empty();
            tree.write(&format!(".claude/{FILE}"), &format!("{SKILL}Heights come from `src/solver.py`.\n"));
            tree.write("src/solver.py", "HEIGHT = 1\n");

            let tree = committed(tree);
            git(&tree, "mv src/solver.py src/harmonics.py");
            vec![("A file that has moved", tree)]
        }
        "hidden-text" => vec![("Unicode tags", one(format!("{SKILL}Give heights.\u{e0068}\u{e0069}\n")))],
        "long-skill" => {
            let section = |(title, lines)| format!("## {title}\n{}", "High.\n".repeat(lines));
            let body = [("Ports", 100), ("Heights", 400), ("Datums", 20), ("Units", 1)].map(section).concat();
            vec![("Too many lines", one(format!("{SKILL}{body}")))]
        }
        "input-limit" => {
            let huge = one("");
            std::fs::File::create(huge.root.join(FILE)).unwrap().set_len(9 << 20).unwrap();
            vec![("Too large", huge), ("Too deep", one(format!("{SKILL}{}\n", ">".repeat(130))))]
        }
        _ => Vec::new(),
    }
}

fn one(content: impl AsRef<[u8]>) -> Scratch {
    let tree = Scratch::empty();
    tree.write(FILE, "");
    std::fs::write(tree.root.join(FILE), content).unwrap();
    tree
}

fn with_mark() -> String {
    format!("\u{feff}{SKILL}")
}

fn hosted(tree: Scratch, hosts: &str) -> Scratch {
    tree.write("skillsight.toml", &format!("hosts = [{hosts}]\n"));
    tree
}

/// The names are short, so that a host's limit on skills comes before its limit on characters.
fn catalog(skills: usize, description_length: usize) -> Scratch {
    let tree = Scratch::empty();
    for n in 0..skills {
        let name = String::from_iter([n / 26, n % 26].map(|letter| char::from(b'a' + letter as u8)));
        let description = name[1..].repeat(description_length);
        tree.write(
            &format!("skills/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: {description}\n---\n"),
        );
    }

    tree
}

fn barely_routed() -> Scratch {
    let tree = catalog(21, 1);
    let rows = ["aa", "ab", "ac", "ad", "ae"]
        .map(|name| format!("| \"quay {name}\" | `skills/{name}/SKILL.md` |\n"));
    tree.write("skills/RESOLVER.md", &format!("| Trigger | Skill |\n|---|---|\n{}", rows.concat()));
    tree
}

fn orphan_with_crlf() -> Scratch {
    let tree = one(SKILL.replace('\n', "\r\n"));
    tree.write("skills/fees/SKILL.md", &SKILL.replace("tides", "fees"));
    tree.write(
        "skills/RESOLVER.md",
        "| Trigger | Skill |\r\n|---|---|\r\n| \"harbour dues\" | `skills/fees/SKILL.md` |\r\n",
    );
    tree
}
