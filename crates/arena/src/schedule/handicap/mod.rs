//! The `[handicap]` kind of run: the stones between players, or the fair komi, found by playing.
//!
//! - This file: the table of settings.
//! - `contest`: one pair's games, and how an advantage becomes a game and back.
//! - `rounds`: the two schedules, a search and a grid.
//! - `findings`: what the games show.

mod contest;
mod findings;
mod rounds;

use std::collections::BTreeSet;

pub(crate) use findings::{Extent, FairKomi, Gap, Gaps, Height, Komis, Triple, Wins};
use oteai_core::handicap;
use oteai_mcts::Rung;
use oteai_stats::ranks::{self, Anchor};
use oteai_stats::spacing::Spacing;
use oteai_stats::stones::Scale;

use crate::common::settings::{Pairs, Section, setting, settings};
use crate::player::PlayerSpec;
use crate::schedule::{Event, Schedule};
use crate::{Error, Result};

/// Sorting the players takes a few games between every two of them.
const MOST_PLAYERS: usize = 100;

settings! {
    pub(crate) struct Settings(table, event: &Event) {
        /// Find the fair komi of each player against itself [default with one player]
        pub(super) fair_komi: bool = event.players.len() == 1, .flag("--fair-komi");
        /// Stop when the 95% interval reaches this far each way [default: 0.25 stones, or 1 point of komi]
        precision: f64 = if fair_komi { 1.0 } else { 0.25 }, in 0.01..=100.0, .flag("--precision STONES").may_change();
        /// Play these handicaps instead of searching, as in 0,2,4 or 0..5; name the weaker player first
        grid: Vec<i32> = Vec::new(), .flag("--grid STONES").excludes("precision");
        /// A player of known rank, as in gnugo=8k, which turns stones into ranks
        anchor: Option<Anchor> = ranked_player(event).filter(|_| !fair_komi), .flag("--anchor NAME=RANK").may_change();
        /// The ranks that a stone is worth [default: as between the rungs if one is the anchor, or else 5.7 on 9x9 and 2.2 on 13x13]
        ranks_per_stone: Option<f64> = None, in 0.01..=100.0,
            .flag("--ranks-per-stone RANKS").needs("anchor").may_change();
        /// Play only neighbours, without checking that stones add up
        check: bool = true, .flag("--no-check");
        /// The fewest games a pair to start together; raise it to fill many cores [default: 4]
        round: u64 = 4, in 2..=100_000, .flag("--round N");
    }
    derived {
        scale: Scale = Scale::new(event.size, event.rules, event.komi).map_err(Error::input)?;
    }
}

/// The first player that has a rank of its own.
fn ranked_player(event: &Event) -> Option<Anchor> {
    event.players.iter().find_map(|player| Some(own_rank(player, event)?.0))
}

/// That of a rung from 20 kyu up, or of `mcts:rank=` and nothing else on 19x19, and the version of the rungs.
fn own_rank(player: &PlayerSpec, event: &Event) -> Option<(Anchor, u32)> {
    let (rank, version) = match &player.recipe().builtin()?.changes()[..] {
        [(key, rank)] if key == "rung" || key == "rank" && event.size.get() == 19 => {
            (rank.parse().ok()?, Rung::VERSION)
        }
        [(key, rank), (other, version)] if key == "rung" && other == "version" => {
            (rank.parse().ok()?, version.parse().ok()?)
        }
        _ => return None,
    };
    Some((Anchor { name: player.name().to_owned(), rank }, version))
}

fn read_anchor(table: &mut Section, key: &str) -> Result<Option<Anchor>> {
    match &table.get::<Pairs>(key)?.unwrap_or_default().0[..] {
        [] => Ok(None),
        [pair] => pair.parse().map(Some).map_err(|cause| table.error(key, cause)),
        _ => Err(table.error(key, "a handicap run takes one anchor")),
    }
}

setting!(Anchor, "Mapping[str, str] | str", read_anchor, |it| it.to_string().written());

/// Handicaps, such as `[0, 2, 3]` or `"0,2..5"`. The later player takes the negative ones.
fn read_grid(table: &mut Section, key: &str) -> Result<Option<Vec<i32>>> {
    let mut grid = BTreeSet::new();
    for item in table.list(key)?.unwrap_or_default().iter().flat_map(|text| text.split(',')) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let [first, last] = [first, last].map(|stones| stones.trim().parse::<i8>().ok());
        let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) else {
            let cause = format!("`{item}` is not a handicap or a range of them");
            return Err(table.error(key, cause).hint("write it as in 0,2,4 or 0..5"));
        };
        grid.extend(i32::from(first)..=i32::from(last));
    }
    Ok(Some(grid.into_iter().collect()))
}

setting!(Vec<i32>, "Iterable[int] | str", read_grid, |grid| Some(grid.clone().into()));

impl Settings {
    pub(super) fn checked(self, table: &Section, event: &Event) -> Result<Self> {
        let players = event.players.len();
        if !(1..=MOST_PLAYERS).contains(&players) {
            return Err(Error::input(format!("a handicap run takes 1 to {MOST_PLAYERS} players")));
        }
        for stones in self.grid.iter().map(|it| it.unsigned_abs()).filter(|&it| it >= 2) {
            handicap::fixed(event.size, stones).map_err(|cause| table.error("grid", cause))?;
        }
        if let Some(anchor) = &self.anchor {
            event.player(&anchor.name).map_err(|error| table.locate("anchor", error))?;
        }
        for (key, given) in [("grid", !self.grid.is_empty()), ("anchor", self.anchor.is_some())] {
            if self.fair_komi && given {
                let cause =
                    format!("a player against itself gives the fair komi, which takes no `{key}`");
                return Err(table.error(key, cause).hint("name two players to measure stones"));
            }
        }
        if players == 1 && !self.fair_komi {
            let cause = "stones lie between two players, and there is only one";
            return Err(table.error("fair_komi", cause));
        }
        Ok(self)
    }

    /// The version of the rungs, if the anchor has its own rank on their scale.
    fn version(&self, event: &Event) -> Option<u32> {
        let mut ranked = event.players.iter().filter_map(|player| own_rank(player, event));
        Some(ranked.find(|it| Some(&it.0) == self.anchor.as_ref())?.1)
    }

    fn spacing(&self, event: &Event) -> Spacing {
        let lines = event.size.get();
        match (self.ranks_per_stone, self.version(event)) {
            (None, Some(version)) => Spacing::of_rungs(version, lines),
            (given, _) => Spacing::even(given.unwrap_or(ranks::ranks_per_stone(lines).min(100.0))),
        }
    }

    pub(super) fn keeps_the_board_empty(&self) -> bool {
        self.fair_komi && self.scale.size.get() < 9
    }

    pub(super) fn schedule(&self, event: &Event) -> Box<dyn Schedule> {
        let field = contest::Field::new(self.clone(), event.clone());
        match self.grid.is_empty() {
            true => Box::new(rounds::Searching::new(field)),
            false => Box::new(rounds::Grid::new(field)),
        }
    }
}
