//! The `[rank]` kind of run: one player moves along the rungs until its rank is known.
//!
//! [`Climb`] chooses the games.

use std::collections::BTreeMap;

use oteai_core::{Color, Rank};
use oteai_mcts::Rung;
use oteai_stats::even::{Climb, EvenSearch, Rungs, Step};
use oteai_stats::spacing::Spacing;
use oteai_stats::stones::{Scale, Terms};
use oteai_stats::{Estimate, Score, ranks};

use super::even::{self, Backlog, Series, Sides};
use super::handicap::{Extent, Wins};
use crate::common::settings::{Section, settings};
use crate::game::record::{GameRecord, Reason};
use crate::player::PlayerSpec;
use crate::schedule::{Decisions, Event, Findings, GameSetup, Length, Schedule};
use crate::{Error, Result};

/// On a smaller board the rungs are too much alike.
const SMALLEST_BOARD: usize = 9;
/// The games call a rung `rung 8k`, so that `rank:8k` can be ranked too.
const RUNG: &str = "rung ";

settings! {
    pub(crate) struct Settings(table, event: &Event) {
        /// Stop when the 95% interval reaches this far each way [default: 1.5]
        precision: f64 = 1.5, in 0.05..=100.0, .flag("--precision RANKS").may_change();
        /// Give the fair game against these ranks, as in 3k or 12k,1d
        against: Vec<String> = Vec::new(), .flag("--against RANK").may_change();
        /// The fewest games to start together; raise it to fill many cores [default: 8]
        round: u64 = 8, in 4..=100_000, .flag("--round N");
        /// The edition of the rungs
        version: u32 = Rung::VERSION, in 1..=Rung::VERSION;
    }
    derived {
        names_its_version: bool = table.value("version").is_some();
        scale: Scale = scale_of(event)?;
        /// Those of `against`, in ranks above 20 kyu.
        heights: Vec<i32> = (against.iter().flat_map(|text| text.split(',')).map(height_of))
            .collect::<Result<_>>()
            .map_err(|error| table.locate("against", error))?;
    }
}

/// Refuses an event that cannot give a rank.
fn scale_of(event: &Event) -> Result<Scale> {
    let [player] = &event.players[..] else {
        let error = Error::input("a rank run takes one player");
        return Err(error.hint("give each a run, or compare them with `oteai handicap`"));
    };
    if rung_named(player.name()).is_some() {
        return Err(Error::input(format!("`{}` is the name of an opponent", player.name())));
    }
    if event.handicap > 0 {
        let error = Error::input("a rank run chooses each game's stones itself");
        return Err(error.hint("leave `handicap` out"));
    }
    if event.size.get() < SMALLEST_BOARD {
        return Err(Error::input("ranks need a board of 9x9 or more"));
    }
    Scale::new(event.size, event.rules, event.komi).map_err(Error::input)
}

fn height_of(rank: &str) -> Result<i32> {
    let of_people = |_| rank.parse().map(|rank: Rank| rank.steps_above(Rank::WEAKEST));
    rank.parse().map(Rung::ranks_above_20k).or_else(of_people).map_err(Error::input)
}

fn rung_named(name: &str) -> Option<Rung> {
    name.strip_prefix(RUNG)?.parse().ok()
}

impl Settings {
    /// A run that leaves the version unsaid goes on with the rungs that it has met.
    pub(crate) fn inherit(&mut self, stored: &Self) {
        if !self.names_its_version {
            self.version = stored.version;
        }
    }

    fn spacing(&self) -> Spacing {
        Spacing::of_rungs(self.version, self.scale.size.get())
    }

    fn rungs(&self) -> Rungs {
        let height = |at| Rung::nearest(at).ranks_above_20k();
        let is_cheap = |&rung: &Rung| {
            let player = PlayerSpec::of_rung(rung, self.version);
            player.recipe().config().is_some_and(|it| it.fixed_budget() == Some(1))
        };
        let cheap = Rung::all().rfind(is_cheap).expect("the low rungs do not search");
        Rungs {
            bottom: height(f64::MIN),
            cheap: cheap.ranks_above_20k(),
            top: height(f64::MAX),
            lines: self.scale.size.get(),
            spacing: self.spacing(),
            largest: self.scale.largest(),
        }
    }

    pub(super) fn checked(self, _: &Section, _: &Event) -> Result<Self> {
        Ok(Self {
            against: self.heights.iter().map(|&it| ranks::name(it.into())).collect(),
            ..self
        })
    }

    pub(super) fn schedule(&self, event: &Event) -> Box<dyn Schedule> {
        Box::new(Climbing {
            settings: self.clone(),
            event: event.clone(),
            climb: Climb::new(self.rungs()),
            opponents: BTreeMap::new(),
            met: BTreeMap::new(),
            void: 0,
            resigned: 0,
            played_on: 0,
            series: Series::new(0),
            backlog: Backlog::default(),
        })
    }
}

/// What a rank run has found. Heights are in ranks above 20 kyu.
pub(crate) struct Ranked {
    pub(crate) name: String,
    pub(crate) extent: Extent,
    pub(crate) version: u32,
    pub(crate) spacing: Spacing,
    pub(crate) height: Option<Estimate>,
    /// The player's, by opposition.
    pub(crate) wins: Wins,
    /// The player's results against each rung, weakest first: in even games, and in the others.
    pub(crate) met: Vec<(Rung, [Score; 2])>,
    /// The games that the player lost by resigning, and those that it finished when it was asked again.
    pub(crate) resigned: u64,
    pub(crate) played_on: u64,
    pub(crate) against: Vec<i32>,
}

impl Ranked {
    /// The height at which a stone's worth is stated: the player's, or else that of 10 kyu.
    pub(crate) fn level(&self) -> f64 {
        self.height.map_or(10.0, |it| it.value)
    }

    /// Whether the player takes Black against this height, and on what terms. There are none if its
    /// rank is not known, or no handicap is large enough.
    pub(crate) fn fair_game(&self, other: i32) -> Option<(bool, Terms)> {
        let height = self.height.filter(|it| it.bound.is_none())?.value;
        let stones = self.spacing.stones(height, other.into());
        let scale = self.extent.scale;
        (stones.abs() <= scale.largest()).then(|| (stones > 0.0, scale.terms(stones.abs())))
    }
}

struct Climbing {
    settings: Settings,
    event: Event,
    climb: Climb,
    opponents: BTreeMap<Rung, PlayerSpec>,
    met: BTreeMap<Rung, [Score; 2]>,
    void: u64,
    resigned: u64,
    played_on: u64,
    series: Series,
    backlog: Backlog,
}

impl Climbing {
    fn game(&mut self, rung: Rung, sides: Sides) -> GameSetup {
        let version = self.settings.version;
        let named = || PlayerSpec::of_rung(rung, version).renamed(&format!("{RUNG}{rung}"));
        let players = [&self.event.players[0], self.opponents.entry(rung).or_insert_with(named)];
        // The rungs make mistakes to the very end, so a player who resigned would come out ranks lower.
        let plays_on = Some(if sides.1 { Color::Black } else { Color::White });
        GameSetup { plays_on, ..self.series.game(&self.event, players, sides) }
    }

    fn stored_games(&mut self, decisions: &Decisions) -> Vec<GameSetup> {
        let mut games = Vec::new();
        for _ in self.series.asked..self.series.stored(&self.event, decisions) {
            let decided = self.series.decided(decisions);
            match decided.and_then(|(terms, it)| Some((terms, sides(&it.black, &it.white)?))) {
                Some((terms, (rung, is_black))) => games.push(self.game(rung, (terms, is_black))),
                // Where there are only rows, a game that never ended is left out.
                None => self.series.asked += 1,
            }
        }
        games
    }

    fn new_game(&mut self, step: Step) -> GameSetup {
        // Even games come two in every four, and each of the two gets both colours in turn.
        let is_its_turn = (self.series.asked + self.series.asked / 4).is_multiple_of(2);
        let sides = even::giving(self.settings.scale, step.advantage, is_its_turn);
        self.game(Rung::nearest(step.rung.into()), sides)
    }
}

/// A game's rung, and whether the player has Black.
fn sides(black: &str, white: &str) -> Option<(Rung, bool)> {
    rung_named(white).map(|rung| (rung, true)).or_else(|| Some((rung_named(black)?, false)))
}

impl Schedule for Climbing {
    fn next_round(&mut self, decisions: &mut Decisions) -> Vec<GameSetup> {
        let stored = self.stored_games(decisions);
        if let Some(games) = self.backlog.next_round(stored, decisions) {
            return games;
        }
        let asked = self.series.asked;
        if asked >= self.event.games || self.climb.is_done(self.settings.precision) {
            return Vec::new();
        }
        let size = EvenSearch::round_size(asked, self.settings.round).next_multiple_of(4);
        let round = self.climb.next(size).into_iter().map(|step| self.new_game(step)).collect();
        self.series.round(round, &self.event, decisions)
    }

    fn record(&mut self, record: &GameRecord) {
        let sides = sides(&record.black, &record.white).filter(|_| !record.is_repeat);
        let Some((rung, is_black)) = sides else { return };
        let Some((advantage, score)) = even::result(self.settings.scale, record, is_black) else {
            return self.void += 1;
        };
        self.resigned += u64::from(record.reason == Reason::Resign);
        self.played_on += u64::from(record.was_played_on());
        self.climb.add(Step { rung: rung.ranks_above_20k(), advantage }, score);
        self.met.entry(rung).or_default()[usize::from(advantage != 0.0)] += score;
    }

    fn rounds_ahead(&self) -> usize {
        1
    }

    fn length(&self) -> Length {
        Length::AtMost(self.event.games)
    }

    fn findings(&self) -> Findings {
        let (Settings { scale, precision, heights, version, .. }, levels) =
            (&self.settings, self.climb.levels());
        Findings::Ranked(Ranked {
            name: self.event.players[0].name().to_owned(),
            extent: Extent {
                scale: *scale,
                games: levels.games(),
                void: self.void,
                unreached: (!self.climb.is_done(*precision)).then_some(*precision),
            },
            version: *version,
            spacing: self.settings.spacing(),
            height: self.climb.height(),
            wins: Wins::of(levels, |level| self.climb.opposition(level), true),
            met: self.met.iter().map(|(&rung, &scores)| (rung, scores)).collect(),
            resigned: self.resigned,
            played_on: self.played_on,
            against: heights.clone(),
        })
    }
}
