//! Kyu and dan ranks.

use std::{fmt, str::FromStr};

use crate::ParseError;

/// One of the 29 amateur classes from 20 kyu to 9 dan, one handicap stone apart on 19x19.
/// Prints as `8k` or `3d`; a stronger rank compares as greater.
///
/// ```
/// use oteai_core::Rank;
///
/// let rank: Rank = "2 kyu".parse()?;
/// assert_eq!(rank.stronger_by(2), Some("1d".parse()?));
/// # Ok::<(), oteai_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rank(u8);

impl Rank {
    /// 20 kyu.
    pub const WEAKEST: Rank = Rank(0);
    /// 9 dan.
    pub const STRONGEST: Rank = Rank(28);
    const FIRST_DAN: u8 = 20;

    /// Every rank, weakest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Rank> {
        (Rank::WEAKEST.0..=Rank::STRONGEST.0).map(Rank)
    }

    /// How many ranks this one lies above `other`; negative if below.
    pub fn steps_above(self, other: Rank) -> i32 {
        i32::from(self.0) - i32::from(other.0)
    }

    /// The rank this many steps up (or down, if negative), unless that is off the scale.
    pub fn stronger_by(self, steps: i32) -> Option<Rank> {
        let index = u8::try_from(i32::from(self.0).checked_add(steps)?).ok()?;
        (index <= Rank::STRONGEST.0).then_some(Rank(index))
    }

    /// The chess rating that tradition compares it to: 1500 for 10 kyu and 70 points a rank.
    /// This is a label, not a measurement.
    pub fn chess_rating(self) -> u32 {
        800 + 70 * u32::from(self.0)
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0.checked_sub(Rank::FIRST_DAN) {
            Some(above) => format!("{}d", above + 1),
            None => format!("{}k", Rank::FIRST_DAN - self.0),
        })
    }
}

impl FromStr for Rank {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lower = text.trim().to_lowercase();
        let class = lower.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = lower[..lower.len() - class.len()].parse::<u8>();
        match (number, class.trim_start_matches([' ', '-'])) {
            (Ok(kyu @ 1..=20), "k" | "kyu") => Ok(Rank(Rank::FIRST_DAN - kyu)),
            (Ok(dan @ 1..=9), "d" | "dan") => Ok(Rank(Rank::FIRST_DAN + dan - 1)),
            _ => Err(ParseError::new(text, "a rank", "ranks run from 20k to 1k, then 1d to 9d")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(text: &str) -> Rank {
        text.parse().unwrap()
    }

    #[test]
    fn there_are_29_ranks_and_each_reads_back() {
        assert_eq!(Rank::all().count(), 29);
        assert!(Rank::all().all(|each| rank(&each.to_string()) == each));
        assert_eq!((rank("20 Kyu"), rank(" 9-dan ")), (Rank::WEAKEST, Rank::STRONGEST));
    }

    #[test]
    fn first_dan_follows_first_kyu_and_the_scale_has_ends() {
        assert_eq!(rank("1d").steps_above(rank("1k")), 1);
        assert_eq!(rank("9d").stronger_by(1), None);
        assert_eq!(rank("20k").stronger_by(-1), None);
        assert_eq!(rank("5k").stronger_by(i32::MAX), None);
        for text in ["0k", "21k", "10d", "3p", "k", "", "-1k", "1.5d"] {
            assert!(text.parse::<Rank>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_chess_comparison_follows_tradition() {
        assert_eq!((rank("10k").chess_rating(), rank("1d").chess_rating()), (1500, 2200));
    }
}
