//! Paths with forward slashes, as authors and archives write them. A place in the workspace is a
//! [`WorkspacePath`](super::WorkspacePath).

use super::places::{is, u8x16};

#[inline]
pub fn parent(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

#[inline]
pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// Names are too short for `rfind` to repay its set-up, and most are within the last sixteen bytes.
#[inline]
fn last_slash(path: &str) -> Option<usize> {
    let mut rest = path.as_bytes();

    while let Some((before, last)) = rest.split_last_chunk() {
        match is(u8x16::from_array(*last), b'/').to_bitmask().checked_ilog2() {
            Some(at) => return Some(before.len() + at as usize),
            None => rest = before,
        }
    }
    rest.iter().rposition(|&byte| byte == b'/')
}

/// Without a leading `./`.
#[inline]
pub fn without_dot(mut path: &str) -> &str {
    // `trim_start_matches` would first set up a search for the string.
    while let Some(rest) = path.strip_prefix("./") {
        path = rest;
    }
    path
}

#[inline]
pub fn extension(path: &str) -> Option<&str> {
    let name = file_name(path);
    name.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0).map(|dot| &name[dot + 1..])
}

#[inline]
pub fn parts(path: &str) -> impl Iterator<Item = &str> + Clone {
    super::split_at_each(path, b'/')
}

#[inline]
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { [folder, name].concat() } else { [folder, "/", name].concat() }
}

/// What is left of `path` below `folder`; empty for the folder itself.
#[inline]
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }

    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

#[inline]
pub fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// Globs, slots and the stand-in names that documentation uses.
pub fn is_placeholder(path: &str) -> bool {
    let has_sign = path.as_bytes().iter().enumerate().any(|(at, byte)| match byte {
        b'<' | b'>' | b'{' | b'}' | b'[' | b']' | b'*' | b'$' | b'%' | b'|' | b'?' => true,
        b'.' => path[at..].starts_with("..."),
        b'/' => path[..at].ends_with("path") && path[at..].starts_with("/to"),
        0xe2 => path[at..].starts_with('…'),
        _ => false,
    });
    has_sign || parts(path).any(is_stand_in)
}

fn is_stand_in(part: &str) -> bool {
    let stem = &part[..part.bytes().position(|byte| byte == b'.').unwrap_or(part.len())];
    let mut words = stem.split(['-', '_']);

    // Documents are often named in capitals, but code is not.
    let is_shouted_code = || {
        stem.len() > 1
            && stem.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
            && matches!(extension(part), Some("py" | "sh" | "js" | "ts"))
    };

    matches!(
        stem,
        "foo" | "bar" | "baz" | "filename" | "file" | "name" | "NAME" | "x" | "X" | "N" | "xyz" | "slug"
    ) || ["your-", "your_", "my-skill", "my_script", "my-script", "some-"].iter().any(|p| stem.starts_with(p))
        || ["skill-name", "skill_name", "script-name", "script_name", "file-name"].contains(&stem)
        || words.any(|word| matches!(word, "xxx" | "XXX" | "YYYY" | "NNN" | "NNNN" | "NN" | "N" | "XX"))
        || is_shouted_code()
}

/// Text of this many bytes is no link's target.
pub const LINK_LIMIT: usize = 500;

/// Git writes a link's target as the whole text of a file, where the system has no links.
pub fn link_target(text: &str) -> Option<&str> {
    let target = text.trim();
    let is_a_word = text.len() < LINK_LIMIT && !target.contains(char::is_whitespace);
    (is_a_word && (target.contains('/') || target.ends_with(".md"))).then_some(target)
}

/// Escapes what would end a Markdown link or a table cell.
pub fn for_link(file: &str) -> String {
    let escape = |c: char| if "% ()|#?<>".contains(c) { format!("%{:02X}", c as u8) } else { c.into() };
    file.chars().map(escape).collect()
}

/// Pictures, sounds, fonts and archives, which are not worth opening to learn that they are no text.
pub fn is_media(file: &str) -> bool {
    const MEDIA: &str = "png jpg jpeg gif webp avif ico icns pdf zip gz xz mp3 mp4 mov webm wav otf ttf woff woff2 docx pptx xlsx";
    extension(file).is_some_and(|it| MEDIA.split(' ').any(|known| it.eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_slash_is_found_at_any_distance_from_either_end() {
        for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after))) {
            for path in ["/", "a/b/", "é"].map(|middle| ["a".repeat(before), "b".repeat(after)].join(middle))
            {
                assert_eq!(super::last_slash(&path), path.rfind('/'), "{path}");
            }
        }
    }
}
