//! The `[sprt]` kind of run: a match that stops as soon as the answer is known.
//!
//! The test reads pairs in the order of their ids, never in the order that they end, so short
//! games get no head start. Games that were under way at the verdict are rated, but not tested.

use oteai_stats::Ratings;
use oteai_stats::sprt::{Hypotheses, Sprt, Verdict};

use crate::common::settings::{Section, settings};
use crate::game::record::GameRecord;
use crate::schedule::GameSetup;
use crate::schedule::Round;
use crate::schedule::Standings;
use crate::schedule::{Decisions, Findings};
use crate::schedule::{Event, Length, Schedule};
use crate::{Error, Result};

const LARGEST_OWN_ROUND: u64 = 256;
const MOST_PATH_POINTS: usize = 512;

settings! {
    pub(crate) struct Settings(table, _event: &Event) {
        /// The lesser of the two leads that the first player may have
        elo0: f64 = 0.0, in -1000.0..=1000.0;
        /// The greater
        elo1: f64 = 20.0, in -1000.0..=1000.0;
        /// The chance of accepting ELO1 when ELO0 is true [default: 0.05]
        alpha: f64 = 0.05, in 0.000_001..=0.4, .flag("--alpha ALPHA").needs("sprt");
        /// The chance of accepting ELO0 when ELO1 is true [default: 0.05]
        beta: f64 = 0.05, in 0.000_001..=0.4, .flag("--beta BETA").needs("sprt");
        /// The fewest games of the test to start together; raise it to fill many cores [default: 4]
        round: u64 = 4, in 2..=100_000, .flag("--round N").needs("sprt").may_change();
    }
}

impl Settings {
    pub(super) fn checked(self, table: &Section, event: &Event) -> Result<Self> {
        let (Settings { elo0, elo1, .. }, count) = (&self, event.players.len());
        if elo1 <= elo0 {
            let cause =
                format!("the second lead, {elo1} Elo, must be greater than the first, {elo0}");
            let hint = "0,20 asks whether the first player is stronger";
            return Err(table.error("elo1", cause).hint(hint));
        }
        if count != 2 {
            return Err(Error::input(format!(
                "a sequential test compares two players, not {count}"
            )));
        }
        Ok(self)
    }

    pub(super) fn schedule(&self, event: &Event) -> Box<dyn Schedule> {
        let Settings { elo0, elo1, alpha, beta, round } = *self;
        Box::new(Pairs {
            event: event.clone(),
            round,
            asked: 0,
            recorded: 0,
            recovered: 0,
            first_of_pair: None,
            test: Sprt::new(Hypotheses { elo0, elo1, alpha, beta }),
            path: vec![(0, 0.0)],
            stride: 1,
            standings: Standings::new(event.players.iter().map(|spec| spec.name())),
        })
    }
}

/// How a sequential test stands.
pub(crate) struct Tested {
    /// The player under test, and its opponent.
    pub(crate) names: [String; 2],
    pub(crate) test: Sprt,
    /// The log likelihood ratio, by games.
    pub(crate) path: Vec<(u64, f64)>,
    pub(crate) ratings: Ratings,
}

impl Tested {
    pub(super) fn bad_verdict(&self) -> Option<crate::Error> {
        let [one, other] = &self.names;
        let cause = format!("the test of {one} against {other} has accepted H0");
        (self.test.verdict == Some(Verdict::H0)).then(|| crate::Error::bad_verdict(cause))
    }
}

struct Pairs {
    event: Event,
    round: u64,
    asked: u64,
    recorded: u64,
    /// The end of the games that were played in rounds of which there is no record.
    recovered: u64,
    /// The first player's points in the latest even-numbered game, unless it was void or a repeat.
    first_of_pair: Option<f64>,
    test: Sprt,
    /// The ratio after every `stride` pairs, by games.
    path: Vec<(u64, f64)>,
    stride: u64,
    standings: Standings,
}

impl Schedule for Pairs {
    fn next_round(&mut self, decisions: &mut Decisions) -> Vec<GameSetup> {
        let Some(size) = self.round_size(decisions) else { return Vec::new() };
        let event = &self.event;
        let ids = self.asked..event.games.min(self.asked.saturating_add(size));
        self.asked = ids.end;
        let game = |id: u64| {
            let black = if event.handicap == 0 { id as usize % 2 } else { 0 };
            event.game(id, &event.players[black], &event.players[1 - black])
        };
        ids.map(game).collect()
    }

    fn record(&mut self, record: &GameRecord) {
        self.recorded += 1;
        self.standings.add(record);
        let points = record.score_of(self.event.players[0].name()).filter(|_| !record.is_repeat);
        if record.game.is_multiple_of(2) {
            self.first_of_pair = points;
        } else if let (Some(first), Some(second), None) =
            (self.first_of_pair, points, self.test.verdict)
        {
            self.test.add(first + second);
            self.extend_path();
        }
    }

    fn games_follow_ids(&self) -> bool {
        true
    }

    fn length(&self) -> Length {
        Length::AtMost(self.event.games)
    }

    fn findings(&self) -> Findings {
        let tested = 2 * self.test.pairs_played();
        let before = self.path.iter().filter(|point| point.0 < tested).copied();
        Findings::Test(Tested {
            names: [0, 1].map(|player| self.event.players[player].name().to_owned()),
            test: self.test.clone(),
            path: before.chain([(tested, self.test.llr)]).collect(),
            ratings: self.standings.ratings(),
        })
    }
}

impl Pairs {
    /// The games of the next round, if there is to be one now.
    fn round_size(&mut self, decisions: &mut Decisions) -> Option<u64> {
        let first = Some(self.asked).filter(|&first| first < self.event.games)?;
        if let Some(size) = decisions.round_size(first).filter(|&size| size > 0) {
            return Some(size);
        }
        if let Some(last) = decisions.among(first..first + LARGEST_OWN_ROUND).next_back() {
            // A round is taken in only when it is whole, so one ends where a game is missing.
            let whole = (first..=last).take_while(|&id| decisions.is_played(id)).count() as u64;
            self.recovered = first + (whole / 2 * 2).max(2);
            return Some(self.recovered - first);
        }
        if self.test.verdict.is_some() || self.recorded < self.recovered {
            return None;
        }
        // Two rounds are out at once, so each takes half of the pairs that are sure to be needed.
        let games = self.round.max(self.test.pairs_surely_needed().min(LARGEST_OWN_ROUND)) / 2 * 2;
        decisions.note(Round { first, games, ..Round::default() });
        Some(games)
    }

    fn extend_path(&mut self) {
        let pairs = self.test.pairs_played();
        if pairs.is_multiple_of(self.stride) {
            self.path.push((2 * pairs, self.test.llr));
        }
        if self.path.len() >= MOST_PATH_POINTS {
            self.path = self.path.iter().step_by(2).copied().collect();
            self.stride *= 2;
        }
    }
}
