//! The `[league]` kind of run: a pool that grows, in which each newcomer is placed among the rest.
//!
//! This file has the settings and the schedule, `stats::placing` chooses the opponents, and `season`
//! says what the games show.

mod season;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

pub(crate) use season::{Season, Version};

use crate::common::settings::{Section, Table, count_value};
use crate::game::record::GameRecord;
use crate::player::PlayerSpec;
use crate::schedule::{Decisions, Event, Findings, GameSetup, Length, Plan, RunKind, Schedule};
use crate::stats::placing::{BLOCK, Pool};
use crate::stats::{Ratings, Score, Standings};
use crate::{Error, Result};

pub(super) const KIND: RunKind = RunKind {
    table: "league",
    default_games: 2000,
    may_change: &["precision", "references", "round"],
    read,
};

/// Stored games are taken in this many at a time.
const REPLAYED_AT_ONCE: usize = 4096;

#[derive(Clone, Debug)]
struct Settings {
    /// In Elo.
    precision: f64,
    /// The players who are yardsticks, and not versions of the bot that is followed.
    references: Vec<String>,
    round: u64,
}

fn read(table: &mut Section, event: &Event) -> Result<Arc<dyn Plan>> {
    if event.handicap > 0 {
        return Err(Error::input("a league plays even games").hint("leave `handicap` out"));
    }
    let references = table.list("references")?.unwrap_or_default();
    for name in &references {
        event.player(name).map_err(|error| table.locate("references", error))?;
    }
    Ok(Arc::new(Settings {
        precision: table.number("precision", 1.0..=1000.0)?.unwrap_or(30.0),
        references,
        round: table.count("round", BLOCK..=100_000)?.unwrap_or(2 * BLOCK),
    }))
}

impl Plan for Settings {
    fn to_table(&self) -> Table {
        let entries = [
            ("precision", self.precision.into()),
            ("references", self.references.clone().into()),
            ("round", count_value(self.round)),
        ];
        entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    fn schedule(&self, event: &Event) -> Box<dyn Schedule> {
        let (names, count) = (|| event.players.iter().map(|spec| spec.name()), event.players.len());
        Box::new(League {
            settings: self.clone(),
            event: event.clone(),
            numbers: names().map(str::to_owned).zip(0..).collect(),
            pool: Pool::new(count),
            standings: Standings::new(names()),
            spent: vec![0; count],
            present: vec![None; count],
            // References that open the league are measured by the versions' games.
            placing: names()
                .take_while(|name| self.references.iter().any(|it| it == name))
                .count()
                .max(1),
            stored: None,
            next_id: 0,
        })
    }
}

struct League {
    settings: Settings,
    event: Event,
    numbers: HashMap<String, usize>,
    pool: Pool,
    standings: Standings,
    /// Each player's games against earlier ones, void ones included.
    spent: Vec<u64>,
    /// Whether each player can play, once that has been asked.
    present: Vec<Option<bool>>,
    /// The first player who may need more games.
    placing: usize,
    /// The ids of the stored games that are still to be handed out, the played ones first.
    stored: Option<VecDeque<u64>>,
    next_id: u64,
}

impl League {
    fn needs_games(&self, player: usize) -> bool {
        self.spent[player] < self.event.games && self.pool.margin(player) > self.settings.precision
    }

    fn stored_round(&mut self, decisions: &Decisions) -> Vec<GameSetup> {
        let League { stored, event, numbers, present, next_id, .. } = self;
        let stored = stored.get_or_insert_with(|| {
            *next_id = decisions.among(0..u64::MAX).next_back().map_or(0, |last| last + 1);
            let (played, unplayed): (Vec<_>, Vec<_>) =
                decisions.among(0..u64::MAX).partition(|&id| decisions.is_played(id));
            played.into_iter().chain(unplayed).collect()
        });
        let played =
            stored.iter().take(REPLAYED_AT_ONCE).take_while(|&&id| decisions.is_played(id)).count();
        let game = |id: u64| {
            let decided = decisions.game(id)?;
            let sides = [*numbers.get(&decided.black)?, *numbers.get(&decided.white)?];
            let is_possible = played > 0 || sides.iter().all(|&it| can_play(event, present, it));
            is_possible.then(|| event.game(id, &event.players[sides[0]], &event.players[sides[1]]))
        };
        stored.drain(..if played > 0 { played } else { stored.len() }).filter_map(game).collect()
    }

    /// The opponents of the next player who needs games and can have them.
    fn next_opponents(&mut self) -> Vec<usize> {
        let mut strengths = None;
        while self.placing < self.spent.len() {
            if self.needs_games(self.placing) {
                let League { settings, event, pool, present, placing, .. } = self;
                let strengths = strengths.get_or_insert_with(|| pool.strengths());
                let opponents = pool.opponents(
                    *placing,
                    strengths,
                    settings.precision,
                    settings.round,
                    |other| can_play(event, present, other),
                );
                if !opponents.is_empty() && can_play(event, present, *placing) {
                    return opponents;
                }
            }
            self.placing += 1;
        }
        Vec::new()
    }

    fn season(&self, ratings: Ratings) -> Findings {
        let entry = |(number, spec): (usize, &PlayerSpec)| Version {
            name: spec.name().to_owned(),
            games: self.spent[number],
            margin: self.pool.margin(number),
            ..Version::default()
        };
        let is_version = |it: &Version| !self.settings.references.contains(&it.name);
        let players = || self.event.players.iter().enumerate();
        let absent = players().filter(|&(number, _)| self.present[number] == Some(false));
        Findings::League(Season::new(
            ratings,
            players().map(entry).filter(is_version).collect(),
            self.settings.precision,
            self.settings.references.clone(),
            absent.map(|(_, spec)| spec.name().to_owned()).collect(),
        ))
    }
}

fn can_play(event: &Event, present: &mut [Option<bool>], player: usize) -> bool {
    *present[player].get_or_insert_with(|| event.can_play(&event.players[player]))
}

impl Schedule for League {
    fn next_round(&mut self, decisions: &mut Decisions) -> Vec<GameSetup> {
        while self.stored.as_ref().is_none_or(|ids| !ids.is_empty()) {
            let games = self.stored_round(decisions);
            if !games.is_empty() {
                return games;
            }
        }
        let opponents = self.next_opponents();
        let Some(newcomer) = self.event.players.get(self.placing) else { return Vec::new() };
        // The two games of an opening stay together.
        let left = (self.event.games - self.spent[self.placing]).next_multiple_of(2);
        let seats =
            opponents.iter().flat_map(|&other| [&self.event.players[other]; BLOCK as usize]);
        let first = self.next_id.next_multiple_of(2);
        let game = |(id, other)| match id % 2 {
            0 => self.event.game(id, newcomer, other),
            _ => self.event.game(id, other, newcomer),
        };
        let games: Vec<GameSetup> = (first..first + left).zip(seats).map(game).collect();
        self.next_id = first + games.len() as u64;
        decisions.note_games(&games);
        games
    }

    fn record(&mut self, record: &GameRecord) {
        let [black, white] = [&record.black, &record.white].map(|name| self.numbers[name]);
        self.spent[black.max(white)] += 1;
        self.standings.add(record);
        if let Some(score) = Score::of_black(record.winner) {
            self.pool.add(black, white, score);
        }
    }

    fn rounds_ahead(&self) -> usize {
        1
    }

    fn length(&self) -> Length {
        let waiting = (self.placing..self.spent.len()).filter(|&player| self.needs_games(player));
        let left: u64 = waiting.map(|player| self.event.games - self.spent[player]).sum();
        Length::AtMost(self.spent.iter().sum::<u64>() + left)
    }

    fn findings(&self) -> Findings {
        self.season(self.standings.ratings())
    }

    fn glance(&self) -> Option<Findings> {
        self.standings.quick_ratings().map(|ratings| self.season(ratings))
    }
}
