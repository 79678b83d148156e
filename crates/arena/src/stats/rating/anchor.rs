//! Fixing the scale to one player: a given Elo, or a given rank.

use std::str::FromStr;

use super::{Effect, Ratings, Term};
use crate::error::{Error, Result};
use crate::stats::{
    Bound, Estimate,
    distribution::boundary,
    fixed,
    ranks::{self, Anchor, Placing, TRADITIONAL_ELO_PER_RANK},
};

/// What is given of one player: `gnugo=8k` or `gnugo=1800`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pin {
    Rank(Anchor),
    Elo(String, f64),
}

impl FromStr for Pin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let elo = |(name, value): (&str, &str)| {
            let elo = value.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6)?;
            Some(Pin::Elo(name.trim().to_string(), elo))
        };
        text.rsplit_once('=').and_then(elo).map_or_else(|| text.parse().map(Pin::Rank), Ok)
    }
}

/// The user's own rates of exchange, where given.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conversion {
    pub(crate) elo_per_rank: Option<f64>,
    pub(crate) ranks_per_stone: Option<f64>,
}

/// How Elo was turned into ranks.
#[derive(Clone, Debug)]
pub(super) struct RankedBy {
    pub(super) anchor: Anchor,
    pub(super) elo_per_rank: f64,
    pub(super) measured: bool,
    pub(super) words: String,
}

impl Ratings {
    /// Fixes the scale of the pinned player's group. Other groups stay as they are.
    pub(crate) fn pin(&mut self, pin: &Pin, conversion: Conversion) -> Result<()> {
        let (Pin::Rank(Anchor { name, .. }) | Pin::Elo(name, _)) = pin;
        let origin = self.find(name).ok_or_else(|| {
            let names: Vec<&str> = self.players.iter().map(|player| &*player.name).collect();
            Error::input(format!("no rated player is named `{name}`"))
                .suggest(name, if names.len() <= 200 { &names } else { &[] })
        })?;
        let leads: Vec<_> = (0..self.players.len()).map(|one| self.lead(one, origin)).collect();
        let leads = leads.into_iter().enumerate().filter_map(|(one, lead)| Some((one, lead?)));
        match pin {
            Pin::Elo(_, elo) => {
                leads.for_each(|(one, lead)| self.players[one].elo = lead.plus(*elo));
                self.origin = Some(origin);
            }
            Pin::Rank(anchor) => {
                let stone = self.measured_stone().filter(|_| conversion.elo_per_rank.is_none());
                let ranked_by = ranked_by(anchor, stone.as_ref(), conversion);
                for (one, lead) in leads {
                    let elo = match &stone {
                        Some((term, worth, _)) => self.widened(one, origin, lead, term, worth),
                        None => lead,
                    };
                    let steps = elo.times(1.0 / ranked_by.elo_per_rank);
                    self.players[one].rank = Some(Placing::above(anchor.rank, steps));
                }
                self.ranked_by = Some(ranked_by);
            }
        }
        Ok(())
    }

    /// The stone of the most played board on which one is shown to be worth something.
    fn measured_stone(&self) -> Option<(Term, Estimate, usize)> {
        let stones = self.terms.iter().filter(|term| term.effect == Effect::Stone);
        let shown = stones.filter_map(|term| {
            Some((
                term.clone(),
                term.elo.ok().filter(|elo| elo.low > 0.0)?,
                term.usual.size?.into(),
            ))
        });
        shown.max_by_key(|(term, ..)| term.games)
    }

    /// A lead whose interval, once divided by the stone's worth, also covers the doubt about that
    /// worth. This is Fieller's interval: the ratios that the games do not refute.
    fn widened(
        &self,
        one: usize,
        origin: usize,
        lead: Estimate,
        term: &Term,
        worth: &Estimate,
    ) -> Estimate {
        let (a, b) = (self.players[one].column, self.players[origin].column);
        if lead.bound.is_some() {
            let smallest = |end: f64| end / if end > 0.0 { worth.high } else { worth.low };
            let (low, high) = (smallest(lead.low), -smallest(-lead.high));
            let stones = Estimate { value: lead.value / worth.value, low, high, bound: lead.bound };
            return stones.times(worth.value);
        }
        let possible = |stones: f64| {
            let weights = [(a, 1.0), (b, -1.0), (term.column, -stones)];
            self.spread.estimate(&weights, &[a, b, term.column]).allows(0.0)
        };
        const FAR: f64 = 1e3;
        let value = lead.value / worth.value;
        let [low, high] = [-FAR, FAR].map(|far| boundary(value, value + far, 1e-6, possible));
        let bound = Bound::from_ends(!possible(value - FAR), !possible(value + FAR));
        Estimate { value, low, high, bound }.times(worth.value)
    }
}

fn ranked_by(
    anchor: &Anchor,
    stone: Option<&(Term, Estimate, usize)>,
    given: Conversion,
) -> RankedBy {
    let (elo_per_rank, words) = match (given.elo_per_rank, stone) {
        (Some(elo), _) => (elo, format!("a rank is taken as {elo} Elo")),
        (None, Some(&(_, worth, lines))) => {
            let ranks = given.ranks_per_stone.unwrap_or(ranks::ranks_per_stone(lines));
            let (stone, elo) = (ranks::conversion(lines, ranks), fixed(worth.value, 0));
            (worth.value / ranks, format!("{stone}, and measures {elo} Elo in these games"))
        }
        (None, None) => (
            TRADITIONAL_ELO_PER_RANK,
            format!(
                "these games do not measure a stone, so a rank is taken as the traditional \
                 {TRADITIONAL_ELO_PER_RANK} Elo.\nThat is only a label, and the intervals leave \
                 its error out: `oteai handicap` measures stones"
            ),
        ),
    };
    let words = format!("Ranks: {} is given as {}; {words}.", anchor.name, anchor.rank);
    RankedBy { anchor: anchor.clone(), elo_per_rank, measured: stone.is_some(), words }
}
