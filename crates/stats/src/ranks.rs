//! Steps from an anchor, named as kyu and dan ranks.

use std::{fmt, str::FromStr};

use oteai_core::{Rank, RankName};

pub use crate::worth::ranks_per_stone;
use crate::{Error, Estimate, fixed};

/// The traditional comparison with chess. It is a label, not a measurement.
pub(crate) const TRADITIONAL_ELO_PER_RANK: f64 = 70.0;

/// The nearest rank to so many above 20 kyu. The names go on at both ends: `25k`, `10d`.
pub fn name(steps: f64) -> String {
    RankName(steps.round() as i32).to_string()
}

/// A player whose rank is given: `gnugo=8k`.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    /// The player.
    pub name: String,
    /// Its rank.
    pub rank: Rank,
}

impl Anchor {
    /// Its rank, counted above 20 kyu.
    pub fn height(&self) -> f64 {
        self.rank.steps_above(Rank::WEAKEST).into()
    }
}

impl FromStr for Anchor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // A name may be a whole spec, with `=` signs of its own.
        let (name, rank) = text.rsplit_once('=').ok_or_else(|| Error::NotAnAnchor(text.into()))?;
        Ok(Anchor { name: name.trim().to_string(), rank: rank.parse()? })
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.rank)
    }
}

/// Where a player stands, in ranks above 20 kyu. It may lie off either end of the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing(pub Estimate);

impl Placing {
    /// The rank nearest to so many above 20 kyu, if it is on the scale.
    pub fn class(steps: f64) -> Option<Rank> {
        Rank::WEAKEST.stronger_by(steps.round() as i32)
    }

    /// The class of so many ranks above 20 kyu, or else `below 20k` or `above 9d`.
    pub fn name(steps: f64) -> String {
        match Placing::class(steps) {
            Some(rank) => rank.to_string(),
            None if steps < 0.0 => format!("below {}", Rank::WEAKEST),
            None => format!("above {}", Rank::STRONGEST),
        }
    }

    /// The rank, its interval and the chess comparison, as three cells of a table.
    pub fn cells(&self) -> [String; 3] {
        let (low, high) = (self.0.floor().map(Placing::name), self.0.ceiling().map(Placing::name));
        let (rank, range) = match (low, high) {
            (Some(low), Some(high)) if low == high => (low, String::new()),
            (Some(low), Some(high)) => (Placing::name(self.0.value), format!("{low} to {high}")),
            (Some(low), None) if low.starts_with("above") => (low, String::new()),
            (None, Some(high)) if high.starts_with("below") => (high, String::new()),
            (Some(low), None) if !low.starts_with("below") => {
                (format!("{low} or stronger"), String::new())
            }
            (None, Some(high)) if !high.starts_with("above") => {
                (format!("{high} or weaker"), String::new())
            }
            _ => ("unknown".to_string(), String::new()),
        };
        [rank, range, self.chess().map(|rating| fixed(rating, 0)).unwrap_or_default()]
    }

    /// The traditional chess rating of a measured rank that is on the scale.
    pub fn chess(&self) -> Option<f64> {
        Placing::class(self.0.value).filter(|_| self.0.bound.is_none())?;
        let floor = f64::from(Rank::WEAKEST.chess_rating());
        Some((floor + TRADITIONAL_ELO_PER_RANK * self.0.value).round())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bound;

    fn cells(steps: Estimate) -> [String; 3] {
        Placing(steps.plus(10.0)).cells()
    }

    #[test]
    fn steps_from_an_anchor_become_ranks() {
        assert_eq!(cells(Estimate::around(10.0, 1.2)), ["1d", "1k to 2d", "2200"]);
        assert_eq!(cells(Estimate::around(0.0, 0.0)), ["10k", "", "1500"]);
    }

    #[test]
    fn nobody_is_squeezed_onto_the_scale() {
        assert_eq!(cells(Estimate::around(-11.0, 2.0)), ["below 20k", "below 20k to 19k", ""]);
        assert_eq!(cells(Estimate::around(30.0, 2.0)), ["above 9d", "", ""]);
        let bound = Estimate::around(5.0, 2.0).with_bound(Bound::Lower);
        assert_eq!(cells(bound), ["7k or stronger", "", ""]);
    }

    #[test]
    fn names_go_on_past_both_ends() {
        let names = [-5.4, 0.0, 19.4, 19.6, 29.0].map(name);
        assert_eq!(names, ["25k", "20k", "1k", "1d", "10d"]);
    }

    #[test]
    fn an_anchor_may_name_a_spec() {
        let anchor: Anchor = "mcts:playouts=1k=3 dan".parse().unwrap();
        assert_eq!((&*anchor.name, &*anchor.rank.to_string()), ("mcts:playouts=1k", "3d"));
    }
}
