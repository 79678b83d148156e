//! Guessing what a misspelt word was meant to be. The other Oteai crates share it; it is no part of
//! the public interface.

/// The known word that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let distance = |other: &str| strsim::damerau_levenshtein(&word, &other.to_lowercase());
    let best = known.iter().copied().min_by_key(|other| distance(other))?;
    let shares_a_part = |other: &&str| {
        word.len().min(other.len()) >= 3 && (other.contains(&word) || word.contains(other))
    };
    let close = distance(best) <= best.len().div_ceil(3);
    close.then_some(best).or_else(|| known.iter().copied().find(shares_a_part))
}
