//! "Did you mean".

/// The one candidate that is a slip of the keyboard away from `word`; `None` if two are equally near.
pub fn near_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = if word.len() >= 10 { 2 } else { 1 };
    let word = folded(word);
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &folded(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .collect();

    near.sort_unstable();
    near.dedup();
    match near.as_slice() {
        [(best, _), (next, _), ..] if best == next => None,
        _ => near.first().map(|(_, candidate)| *candidate),
    }
}

/// The closest candidate, however far.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = folded(&word[..word.floor_char_boundary(200)]);
    let similarity = |candidate: &str| strsim::jaro_winkler(&word, &folded(candidate));
    candidates.into_iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}

fn folded(word: &str) -> String {
    word.to_lowercase().replace(['_', ' '], "-")
}
