//! "Did you mean".

/// The one candidate that is a slip of the keyboard away from `word`; `None` if two are equally near.
pub fn near_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distance = distance_from(word);
    let mut near: Vec<(usize, &str)> =
        candidates.into_iter().filter_map(|it| Some((distance(it)?, it))).collect();

    near.sort_unstable();
    near.dedup();
    match near.as_slice() {
        [(best, _), (next, _), ..] if best == next => None,
        _ => near.first().map(|(_, candidate)| *candidate),
    }
}

/// Gives the number of slips between `word` and a candidate that is near enough.
pub fn distance_from(word: &str) -> impl Fn(&str) -> Option<usize> {
    let allowed = if word.len() >= 10 { 2 } else { 1 };
    let word = folded(word);
    let (is_ascii, own_letters) = (word.is_ascii(), letters_in(&word));

    move |candidate| {
        let is_folded = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        let letters = |text: &str| Vec::from_iter(text.chars());

        (candidate.len().abs_diff(word.len()) <= allowed).then_some(())?;
        match is_ascii && candidate.bytes().fold(true, |all, byte| all & is_folded(byte)) {
            // A slip takes one letter away and brings one, at most.
            true if (letters_in(candidate) ^ own_letters).count_ones() as usize > 2 * allowed => None,
            true => slips(word.as_bytes(), candidate.as_bytes(), allowed),
            false => slips(&letters(&word), &letters(&folded(candidate)), allowed),
        }
    }
}

/// A bit for each. Some share one.
fn letters_in(word: &str) -> u32 {
    word.bytes().fold(0, |letters, byte| letters | 1 << (byte % 32))
}

/// How many letters must be added, dropped, changed or swapped to make one word of the other, if `allowed` will do.
fn slips<Letter: PartialEq>(one: &[Letter], other: &[Letter], allowed: usize) -> Option<usize> {
    let same = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[same..], &other[same..]);
    if one.is_empty() || other.is_empty() {
        return Some(one.len() + other.len()).filter(|&rest| rest <= allowed);
    }

    let allowed = allowed.checked_sub(1)?;
    let is_swapped = one.get(1) == other.first() && one.first() == other.get(1);
    let steps = [(1, 1), (1, 0), (0, 1)].into_iter().chain(is_swapped.then_some((2, 2)));
    steps.filter_map(|(a, b)| slips(&one[a..], &other[b..], allowed)).min().map(|rest| rest + 1)
}

/// The closest candidate, however far.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = folded(&word[..word.floor_char_boundary(200)]);
    let similarity = |candidate: &str| strsim::jaro_winkler(&word, &folded(candidate));
    candidates.into_iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}

fn folded(word: &str) -> String {
    let lower = word.to_lowercase();
    if lower.contains(['_', ' ']) { lower.replace(['_', ' '], "-") } else { lower }
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_slips_may_each_bring_a_new_letter() {
        let distance = super::distance_from("harbour-tides");
        assert_eq!(["harbour-ticks", "harbour-tocks"].map(distance), [Some(2), None]);
    }

    #[test]
    fn slips_are_the_edit_distance() {
        // Each word of up to five letters, out of three.
        let word = |number: usize| -> Vec<char> {
            let rests = std::iter::successors(Some(number), |rest| Some(rest.checked_sub(1)? / 3));
            rests.take_while(|&rest| rest > 0).map(|rest| ['a', 'b', 'é'][rest % 3]).collect()
        };

        for (one, other) in (0..364).flat_map(|a| (0..=a).map(move |b| (word(a), word(b)))) {
            let distance = strsim::osa_distance(&String::from_iter(&one), &String::from_iter(&other));
            assert_eq!(
                super::slips(&one, &other, 2),
                (distance <= 2).then_some(distance),
                "{one:?} {other:?}"
            );
        }
    }
}
