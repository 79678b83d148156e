//! Settings as people write them, each with the place that it came from.
//!
//! A [`Draft`] is an experiment file with command-line flags laid over it, so that a flag and its
//! key share one reader and one set of messages. A [`Section`] reads one table of a draft.

mod draft;
mod section;

pub(crate) use draft::Draft;
pub(crate) use section::Section;
pub(crate) use toml::{Table, Value};

/// Reads a count as people write it: `10000`, `10k`, `1.5M`, `1e4`, `10_000` or `10,000`.
pub(crate) fn parse_count(text: &str) -> Option<u64> {
    let text = text.trim();
    let mut groups = text.split([',', '_', ' ']);
    let grouped = groups.next().is_some_and(|first| !first.contains('.'))
        && groups.all(|group| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit()));
    let text = if grouped { text.replace([',', '_', ' '], "") } else { text.to_owned() };
    if let Ok(count) = text.parse() {
        return Some(count);
    }
    let (digits, scale) = match text.char_indices().last()? {
        (end, 'k' | 'K') => (&text[..end], 1e3),
        (end, 'm' | 'M') => (&text[..end], 1e6),
        _ => (&*text, 1.0),
    };
    let count = digits.trim().parse::<f64>().ok()? * scale;
    let whole = (0.0..9e15).contains(&count) && (count - count.round()).abs() < 1e-6;
    whole.then_some(count.round() as u64)
}

/// A count as a TOML value. TOML's integers are signed, so the very largest become text.
pub(crate) fn count_value(count: u64) -> Value {
    i64::try_from(count).map_or_else(|_| count.to_string().into(), Value::Integer)
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn counts_are_read_as_people_write_them() {
        for text in ["10000", "10k", "10 K", "0.01M", "1e4", "10_000", "10,000", " 10000.0 "] {
            assert_eq!(parse_count(text), Some(10_000), "{text}");
        }
        for text in ["", "k", "-1", "1.5", "1,5", "1,5k", "nan", "inf", "ten", "1e30"] {
            assert_eq!(parse_count(text), None, "{text}");
        }
    }
}
