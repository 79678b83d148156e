//! Kyu and dan ranks.

use std::{fmt, str::FromStr};

use crate::{ParseError, amount};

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
        RankName(self.0.into()).fmt(f)
    }
}

impl FromStr for Rank {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let rank = text.parse().ok().and_then(|RankName(steps)| Rank::WEAKEST.stronger_by(steps));
        rank.ok_or_else(|| refusal(text))
    }
}

fn refusal(text: &str) -> ParseError {
    ParseError::new(text, "a rank", "ranks run from 20k to 1k, then 1d to 9d")
}

/// The name of so many ranks above 20 kyu. The names go on past both ends of the [`Rank`]s, as in
/// `25k` and `10d`. `{:#}` prints one in full, as `25 kyu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RankName(pub i32);

const FIRST_DAN: i32 = 20;

impl RankName {
    /// A person's rank as records and lists spell it: `5k`, `5 kyu`, `2d*`, `3k?`, `4d (EGF)`, `5級`,
    /// `初段`, `3단`. A professional is 7 dan at `1p`, and a rank more for every three of theirs.
    pub fn of_player(text: &str) -> Option<RankName> {
        let text = amount::plain(text).replace('初', "1");
        let text = text.trim().trim_start_matches(['ア', 'マ', '业', '余', '아', '마', ' ']);
        let class = text
            .trim_start_matches(|c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c));
        let number =
            amount::points(&text[..text.len() - class.len()]).filter(|&it| it >= 1.0)? as i32;
        let class = class.trim_start_matches([' ', '-', '.']);
        let class = ["st ", "nd ", "rd ", "th "]
            .iter()
            .fold(class, |it, end| it.strip_prefix(end).unwrap_or(it));
        let (class, rest) =
            class.split_at(class.find(|c: char| !c.is_alphabetic()).unwrap_or(class.len()));
        // `5k/4k` and `5k-4k` are two ranks.
        if rest.trim_start_matches(['/', '-', ' ']).starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let steps = match (class, number) {
            ("k" | "kyu" | "kyū" | "級" | "级" | "급", ..=50) => -number,
            ("p" | "dp" | "pro" | "段p" | "단p", ..=9) => 6 + (number - 1) / 3,
            ("d" | "dan" | "段" | "단", ..=10) => number - 1,
            _ => return None,
        };
        Some(RankName(FIRST_DAN + steps))
    }
}

impl fmt::Display for RankName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let above = i64::from(self.0) - i64::from(FIRST_DAN);
        let (number, class) = if above < 0 { (-above, "kyu") } else { (above + 1, "dan") };
        let name =
            if f.alternate() { format!("{number} {class}") } else { format!("{number}{class:.1}") };
        f.pad(&name)
    }
}

impl FromStr for RankName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lower = text.trim().to_lowercase();
        let class = lower.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = lower[..lower.len() - class.len()].parse::<u16>().map(i32::from);
        match (number, class.trim_start_matches([' ', '-'])) {
            (Ok(kyu @ 1..), "k" | "kyu") => Ok(RankName(FIRST_DAN - kyu)),
            (Ok(dan @ 1..), "d" | "dan") => Ok(RankName(FIRST_DAN + dan - 1)),
            _ => Err(refusal(text)),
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
    fn names_go_on_past_the_ends() {
        for (steps, short, full) in [(-5, "25k", "25 kyu"), (29, "10d", "10 dan")] {
            let name = RankName(steps);
            assert_eq!([format!("{name}"), format!("{name:#}")], [short, full]);
            assert_eq!([short, full].map(str::parse), [Ok(name), Ok(name)]);
        }
    }

    #[test]
    fn a_player_s_rank_is_read_as_records_spell_it() {
        let read = |text| RankName::of_player(text).map(|rank| rank.to_string());
        for text in
            ["5k", " 5 Kyu", "5. kyu", "5th kyu", "5K*", "5k?", "5k (EGF)", "５級", "五级", "5급"]
        {
            assert_eq!(read(text).as_deref(), Some("5k"), "{text}");
        }
        let strong = ["初段", "3-dan", "30k", "1p", "9DP"].map(|text| read(text).unwrap());
        assert_eq!(strong, ["1d", "3d", "30k", "7d", "9d"]);
        for text in ["", "?", "5", "0k", "2.5k", "5k/4k", "1500", "5 kings", "15d", "-3k"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn the_chess_comparison_follows_tradition() {
        assert_eq!((rank("10k").chess_rating(), rank("1d").chess_rating()), (1500, 2200));
    }
}
