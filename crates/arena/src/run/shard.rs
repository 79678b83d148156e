//! One of several disjoint parts of a run.

use std::{fmt, str::FromStr};

use crate::schedule::MAX_GAMES;

pub(crate) const MAX_SHARDS: u64 = 10_000;

/// Part `number` of `count`, counting from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) number: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// The part that a game falls in. It depends on the id alone, so extending a run moves no game.
    pub(crate) fn of(game: u64, count: u64) -> Self {
        // Games are dealt like cards. Each deal and each pair starts one seat further on, so no
        // part gets one colour, one handicap, or every pair's left-over game.
        let (pair, number) = (game / MAX_GAMES, game % MAX_GAMES);
        Self { number: (number + number / count + pair) % count + 1, count }
    }

    pub(crate) fn holds(self, game: u64) -> bool {
        Self::of(game, self.count) == self
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(k, n): (&str, &str)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((number, count)) if (1..=count).contains(&number) && count <= MAX_SHARDS => {
                Ok(Self { number, count })
            }
            _ => Err(format!("write K/N, like 2/3, with K from 1 to N and N at most {MAX_SHARDS}")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pairs_games_and_colours_are_shared_out_evenly() {
        for count in 1..=12 {
            for games in [1, 7, 40, 101] {
                let part =
                    |number| (0..games).filter(move |&game| Shard { number, count }.holds(game));
                for number in 1..=count {
                    let size = part(number).count() as u64;
                    assert!(size == games / count || size == games.div_ceil(count));
                    let black = part(number).filter(|game| game % 2 == 0).count() as u64;
                    assert!((2 * black).abs_diff(size) <= count + 1, "{number}/{count} of {games}");
                }
            }
        }
    }
}
