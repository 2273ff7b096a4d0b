//! Finds the files in which a rename would leave the old name, because they cannot be read well enough.

use super::RenameError;
use crate::fixes::edit::{Operation, edited};
use crate::mentions;
use analysis::disk::MAX_FILE_BYTES;
use analysis::index::FileId;
use analysis::index::document::Document;
use analysis::workspace::Workspace;
use syntax::parse::frontmatter;
use syntax::text::accents::are_same;
use syntax::text::{Match, pattern};

const LFS_POINTER: &str = "version https://git-lfs.";

/// `old` are the names that `operations` are to replace.
pub fn require_none(
    workspace: &Workspace,
    id: FileId,
    old: &[&str],
    operations: &[Operation],
) -> Result<(), RenameError> {
    let view = workspace.view();
    let copies = mentions::copies_of(&view, id).into_iter().filter_map(|copy| view.document(copy));
    let own = copies.filter_map(|copy| Some((copy, own_cause(workspace, copy, old, operations)?)));

    let others = workspace.index().documents().map(|(_, other)| other);
    let others = others.filter_map(|other| Some((other, referrers_cause(workspace, other, old)?)));

    match own.chain(others).next() {
        Some((document, cause)) => Err(RenameError::Unreadable(document.path.to_string(), cause)),
        None => Ok(()),
    }
}

fn own_cause(
    workspace: &Workspace,
    skill: &Document,
    old: &[&str],
    operations: &[Operation],
) -> Option<String> {
    let Some(source) = workspace.source(&skill.path) else {
        return Some(skill.facts.limit.as_ref().map_or("it is changing".into(), |(_, cause)| cause.clone()));
    };
    if source.text.starts_with(LFS_POINTER) {
        return Some("it is a Git LFS pointer, whose file was not fetched".into());
    }
    if skill.facts.link_target().is_some() {
        return Some("it is a link that was checked out as text".into());
    }

    let after = edited(skill.real_inside()?, &source.text, operations);
    keeps_name(&after, old).then(|| "its `name` is written in a way that cannot be changed safely".into())
}

/// By the look of the lines, since the frontmatter may not parse.
fn keeps_name(text: &str, old: &[&str]) -> bool {
    let head = frontmatter::parse(text);
    let (lines, key) = match head.absence {
        None if head.body_start > 0 => {
            (&text[..head.body_start], pattern!(r#"(?mR)^["']?name["']?\s*:\s*(\*|\W*([\w-]+))"#))
        }
        _ => (text, pattern!(r#"(?mR)^\W*name["']?\s*:\s*(\*|\W*([\w-]+))"#)),
    };

    // An alias has no word of its own to change.
    let is_old = |word: Match| old.iter().any(|old| are_same(old, word.as_str()));
    key.captures_iter(lines).any(|found| found.get(2).is_none_or(is_old))
}

/// For a file that cannot be read as text, and whose bytes spell an old name.
fn referrers_cause(workspace: &Workspace, other: &Document, old: &[&str]) -> Option<String> {
    let disk = Some(workspace.disk()).filter(|_| other.text_length == 0)?;
    let cause = disk.read(&other.path).err()?;

    // UTF-16 and UTF-32 put zeros between Latin letters.
    let mut bytes = disk.bytes_inside(&other.path, MAX_FILE_BYTES)?;
    bytes.retain(|&byte| byte != 0);

    let text = String::from_utf8_lossy(&bytes);
    let mut words = pattern!(r"[\w-]+").find_iter(&text);
    words.any(|word| old.contains(&word.as_str())).then(|| cause.to_string())
}
