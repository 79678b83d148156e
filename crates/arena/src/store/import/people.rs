//! What a club's ranks need beyond the tally: each game's date, and the ranks that players declare.
//!
//! Whether the games are a club's shows only when all are read. Until then, nothing that is wrong
//! with a date or a rank stops the reading or is warned of.

use oteai_core::RankName;
use oteai_stats::club::Season;
use oteai_stats::{Pairing, Score, Setting};

use super::cells::quotable;
use super::dates::{Order, Typed, order_of};
use super::remarks::{Place, Remarks};
use crate::Error;

/// Of one game.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Details {
    pub(super) date: Option<Typed>,
    /// Black's and White's.
    pub(super) ranks: [Option<RankName>; 2],
    /// It was won by forfeit, which says nothing of strength.
    pub(super) is_unplayed: bool,
    /// It has a handicap of 1.
    pub(super) is_without_komi: bool,
    /// Its source is one that only programs' games have.
    pub(super) is_of_programs: bool,
}

impl Details {
    pub(super) const OF_PROGRAMS: Details = Details {
        date: None,
        ranks: [None; 2],
        is_unplayed: false,
        is_without_komi: false,
        is_of_programs: true,
    };
}

#[derive(Default)]
pub(crate) struct People {
    /// The games are to be ranked, even if programs played them.
    is_asked_for: bool,
    /// The ranks beside the games are to be used.
    takes_ranks: bool,
    order: Option<Order>,
    pub(crate) season: Season,
    /// The games that are left out as forfeits, and those that are taken to be on 19x19.
    pub(crate) unplayed: u64,
    pub(crate) sizeless: u64,
    /// The first thing that is wrong with the dates.
    pub(crate) refusal: Option<Error>,
    pub(crate) remarks: Remarks,
    /// Where the first date of this file is that could be in several orders.
    first_open: Option<String>,
}

impl People {
    pub(crate) fn new(is_asked_for: bool, takes_ranks: bool, order: Option<Order>) -> People {
        People { is_asked_for, takes_ranks, order, ..People::default() }
    }

    /// Whether there is still a use for all this, once such a game is seen.
    pub(super) fn outlives(&self, details: &Details) -> bool {
        self.is_asked_for || !details.is_of_programs
    }

    /// The date in a cell that is not blank.
    pub(super) fn date(&mut self, text: &str, here: Place) -> Option<Typed> {
        if self.order == Some(Order::None) {
            return None;
        }
        let typed = Typed::read(text);
        match typed {
            Some(Typed::Sure(_)) => {}
            Some(Typed::Open { .. }) => drop(self.first_open.get_or_insert_with(here)),
            None => drop(self.refusal.get_or_insert_with(|| {
                Error::input(format!("`{}` is not a date with a year", quotable(text)))
                    .hint("write it as in 2024-03-14, or give `--dates none` to do without dates")
                    .at(here())
            })),
        }
        typed
    }

    /// The date of a record or a tournament. One odd record should not stop thousands.
    pub(super) fn lone_date(&mut self, text: &str, here: Place) -> Option<Typed> {
        let typed = Typed::read(text);
        let date =
            typed.and_then(|it| self.order.map_or(it.by_itself(), |order| it.in_order(order)));
        if date.is_none() && self.order != Some(Order::None) {
            let place = || format!("{}: `{}`", here(), quotable(text));
            self.remarks.add("left out ", "a date that is not clear (--dates)", place);
        }
        date.map(Typed::Sure)
    }

    pub(super) fn rank(&mut self, text: &str, here: Place) -> Option<RankName> {
        let rank = (self.takes_ranks && !text.is_empty()).then(|| RankName::of_player(text))?;
        if rank.is_none() && !super::members::is_unranked(text) {
            let place = || format!("{}: `{}`", here(), quotable(text));
            self.remarks.add("left out ", "a rank that is not kyu or dan", place);
        }
        rank
    }

    /// The order of a file's dates, at its end.
    pub(super) fn order_of(&mut self, dates: impl Iterator<Item = Typed>) -> Order {
        let place = self.first_open.take();
        if self.order == Some(Order::None) {
            return Order::None;
        }
        let open = Vec::from_iter(dates.filter(|it| matches!(it, Typed::Open { .. })));
        order_of(&open, self.order).unwrap_or_else(|error| {
            self.refusal.get_or_insert(place.into_iter().fold(error, Error::at));
            Order::None
        })
    }

    pub(super) fn count(
        &mut self,
        mut pairing: Pairing,
        black: Score,
        details: Details,
        order: Order,
    ) {
        if details.is_unplayed {
            self.unplayed += 1;
            return;
        }
        if details.is_without_komi && pairing.setting.komi().is_none() {
            pairing.setting = Setting::new(pairing.setting.size, 0, Some(0.5), 0);
        }
        let date = details.date.and_then(|it| it.in_order(order));
        self.sizeless += u64::from(pairing.setting.size.is_none());
        self.season.play(pairing, black, date);
        for (player, rank) in [pairing.black, pairing.white].into_iter().zip(details.ranks) {
            rank.inspect(|&rank| self.season.declare(player, rank, date));
        }
    }
}
