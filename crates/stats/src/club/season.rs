//! What a club knows: its games, their dates, and the ranks that its members declare.

use std::fmt;

use foldhash::HashMap;
use oteai_core::RankName;

use crate::worth::EVEN_KOMI;
use crate::{Error, Pairing, Score, Setting};

/// When a game was played, as far as that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date {
    /// In full, as in 2024.
    pub year: u16,
    /// From 1, or 0 if it is not known.
    pub month: u8,
    /// From 1, or 0 if it is not known.
    pub day: u8,
}

/// A month or a whole year, during which a rank is taken to stand still. Prints as `2024-03` or `2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Period(
    /// Its middle, in half months. That of a month is odd.
    u32,
);

impl Period {
    pub(super) fn of(Date { year, month, .. }: Date) -> Period {
        Period(24 * u32::from(year) + if month == 0 { 12 } else { 2 * u32::from(month) - 1 })
    }

    pub(super) fn whole_year(self) -> Period {
        Period(self.0 / 24 * 24 + 12)
    }

    /// Its middle, in years: 2024.5 for the year 2024.
    pub fn time(self) -> f64 {
        f64::from(self.0) / 24.0
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 24, self.0 % 24) {
            (year, 12) => write!(f, "{year}"),
            (year, half) => write!(f, "{year}-{:02}", half.div_ceil(2)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Played {
    pub(super) pairing: Pairing,
    pub(super) date: Option<Date>,
    /// Black's points, in halves.
    pub(super) halves: u8,
}

/// The ranks that one player declared on one date.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Declared {
    pub(super) sum: f64,
    pub(super) count: f64,
}

/// Games and declared ranks. Players are numbered as in a [`Tally`](crate::Tally).
#[derive(Clone, Debug, Default)]
pub struct Season {
    pub(super) games: Vec<Played>,
    pub(super) declared: HashMap<(u32, Option<Date>), Declared>,
    pub(super) anchors: HashMap<u32, RankName>,
}

/// What a game gave Black beyond an even one. A game with no size is on 19x19, and one with no komi
/// has the usual komi for its handicap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Advantage {
    pub(super) lines: u8,
    pub(super) stones: f64,
    pub(super) points: f64,
}

impl Advantage {
    pub(super) fn of(setting: Setting) -> Advantage {
        let usual = if setting.extra_stones == 0 { EVEN_KOMI } else { 0.5 };
        Advantage {
            lines: setting.size.unwrap_or(19),
            stones: setting.extra_stones.into(),
            points: EVEN_KOMI - setting.points_for_white().unwrap_or(usual),
        }
    }
}

impl Season {
    /// Adds one game, with Black's score in it.
    pub fn play(&mut self, pairing: Pairing, black: Score, date: Option<Date>) {
        if pairing.black != pairing.white {
            self.games.push(Played { pairing, date, halves: (2.0 * black.points()) as u8 });
        }
    }

    /// Adds a rank that a player claims, and that the games may overrule. Without a date, it is
    /// taken to be from the middle of the last twelve months of games.
    pub fn declare(&mut self, player: u32, rank: RankName, date: Option<Date>) {
        let Declared { sum, count } = self.declared.entry((player, date)).or_default();
        (*sum, *count) = (*sum + f64::from(rank.0), *count + 1.0);
    }

    /// Gives the player of this `name`, among all `names`, a rank that is not in doubt. It holds at
    /// the time of the last game.
    pub fn anchor(&mut self, names: &[String], name: &str, rank: RankName) -> Result<(), Error> {
        let player = names.iter().position(|it| it == name);
        let player = player.ok_or_else(|| Error::UnknownPlayer(name.to_owned()))?;
        self.anchors
            .insert(player as u32, rank)
            .map_or(Ok(()), |_| Err(Error::GivenTwice(name.to_owned())))
    }

    /// Whether there is no game.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// Whether anyone has declared a rank.
    pub fn has_ranks(&self) -> bool {
        !self.declared.is_empty()
    }
}
