//! What every kind of run has: its settings, a schedule and its findings.

use std::fmt;

use oteai_stats::Ratings;

use super::{Event, handicap, league, rank, selfplay, sprt, tournament, tune};
use crate::common::settings::{Draft, Key, Section, table_of};
use crate::common::terminal::counted;
use crate::game::Odds;
use crate::game::notebook::Notebook;
use crate::game::record::GameRecord;
use crate::schedule::Decisions;
use crate::schedule::GameSetup;
use crate::{Error, Result};

/// Declares the kinds of run. Each module has `Settings`, which `checked` makes into the type named
/// here, and that has a `schedule`.
macro_rules! kinds {
    ($($kind:ident($module:ident::$type:ident), $games:literal;)+) => {
        /// A kind of run. It prints as the name of its table in an experiment file.
        #[derive(Debug, Clone, Copy, PartialEq, strum::Display, strum::EnumIter, strum::IntoStaticStr)]
        #[strum(serialize_all = "lowercase")]
        pub(crate) enum Kind {
            $($kind),+
        }

        /// A kind of run with its checked settings.
        #[derive(Debug, Clone, serde::Serialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum Plan {
            $($kind(Box<$module::$type>)),+
        }

        impl Kind {
            pub(crate) fn keys(self) -> &'static [Key] {
                match self { $(Kind::$kind => $module::Settings::KEYS),+ }
            }

            pub(super) fn default_games(self) -> u64 {
                match self { $(Kind::$kind => $games),+ }
            }

            /// Reads its table, and refuses what does not fit the rest of the experiment.
            pub(crate) fn read(self, table: &mut Section, event: &Event) -> Result<Plan> {
                match self {$(Kind::$kind => {
                    let settings = $module::Settings::read(table, event)?;
                    // A misspelt key explains a missing one, so it is reported first.
                    table.finish()?;
                    Ok(Plan::$kind(Box::new(settings.checked(table, event)?)))
                })+}
            }
        }

        impl Plan {
            pub(crate) fn kind(&self) -> Kind {
                match self { $(Plan::$kind(_) => Kind::$kind),+ }
            }

            /// A schedule that has seen no game yet.
            pub(crate) fn schedule(&self, event: &Event) -> Box<dyn Schedule> {
                match self { $(Plan::$kind(own) => own.schedule(event)),+ }
            }
        }
    };
}

// With the default of `games`.
kinds! {
    Tournament(tournament::Settings), 100;
    Sprt(sprt::Settings), 100_000;
    Handicap(handicap::Settings), 2000;
    Tune(tune::Tuning), 1000;
    Selfplay(selfplay::Settings), 100;
    League(league::Settings), 2000;
    Rank(rank::Settings), 2000;
}

impl Plan {
    /// The same settings for an event whose players have changed.
    pub(crate) fn for_event(&self, event: &Event) -> Result<Plan> {
        let (draft, kind) = (Draft::of(table_of(self)), self.kind());
        kind.read(&mut draft.root().section(kind.into())?.expect("a plan is its table"), event)
    }

    /// The columns that it adds to games.csv. `GameSetup::extra` holds their cells.
    pub(crate) fn columns(&self) -> Vec<String> {
        match self {
            Plan::Selfplay(_) => Notebook::COLUMNS.map(str::to_owned).into(),
            Plan::Tune(tuning) => tuning.columns(),
            _ => Vec::new(),
        }
    }

    /// How many of those, at the end, are filled in by the game itself.
    pub(crate) fn result_columns(&self) -> usize {
        if self.keeps_positions() { Notebook::COLUMNS.len() - 1 } else { 0 }
    }

    /// Whether the run folder has training data.
    pub(crate) fn keeps_positions(&self) -> bool {
        self.kind() == Kind::Selfplay
    }

    /// Whether random openings would decide its games, and so hide its answer.
    pub(crate) fn keeps_the_board_empty(&self) -> bool {
        matches!(self, Plan::Handicap(own) if own.keeps_the_board_empty())
    }

    /// Whether a forfeit is rated as a loss. In a league, a broken engine would hand wins to
    /// whoever met it, and bend every rating.
    pub(crate) fn rates_forfeits(&self) -> bool {
        self.kind() != Kind::League
    }

    /// What it changes from game to game, to even them out.
    pub(crate) fn odds(&self) -> Odds {
        match self {
            Plan::Handicap(own) if own.fair_komi => Odds::Komi,
            Plan::Handicap(_) | Plan::Rank(_) => Odds::Stones,
            Plan::Tune(tuning) if tuning.gives_stones() => Odds::Stones,
            _ => Odds::Fixed,
        }
    }
}

/// How many games a run plays in all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Exactly(u64),
    AtMost(u64),
}

impl Length {
    pub(crate) fn games(self) -> u64 {
        let (Self::Exactly(games) | Self::AtMost(games)) = self;
        games
    }

    /// What goes before a figure that follows from it: `at most `, or nothing.
    pub(crate) fn bound(self) -> &'static str {
        if matches!(self, Self::AtMost(_)) { "at most " } else { "" }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.bound(), counted(self.games(), "game"))
    }
}

/// Says what to play next, and takes in results. It starts no thread and touches no file.
///
/// An adaptive schedule sees the same calls in the same order, however many workers there are and
/// however often the run is interrupted:
///
/// 1. `next_round`, until `rounds_ahead` rounds are out or it gives an empty one;
/// 2. `record` for each game of the oldest round, in the order that the round listed them;
/// 3. back to 1. The run is over when a round is empty and none is out.
///
/// So an empty round means "wait for what is out". Resuming makes the same calls with the
/// stored results. The schedule must then give the games that its [`Decisions`] hold, whatever it
/// would choose today.
pub(crate) trait Schedule: Send {
    /// The next games. A fixed schedule should keep rounds small: each is held in memory.
    fn next_round(&mut self, decisions: &mut Decisions) -> Vec<GameSetup>;

    fn record(&mut self, record: &GameRecord);

    /// Whether the games are the same whatever the results. A fixed schedule can be sharded, and
    /// gets its records in any order, stored ones even before their rounds are asked for.
    fn is_fixed(&self) -> bool {
        false
    }

    /// Whether every game follows from its id, though the results may say how many there are.
    fn games_follow_ids(&self) -> bool {
        self.is_fixed()
    }

    /// How many rounds may be out at once. With two or more, no core idles while a round's last
    /// game ends; the price is that each round is chosen without the results of those still out.
    fn rounds_ahead(&self) -> usize {
        2
    }

    /// Whether it goes on without a player who keeps failing or repeating itself. Otherwise that
    /// ends the run.
    fn sets_players_aside(&self) -> bool {
        false
    }

    fn length(&self) -> Length;

    /// What the games so far show. It may be asked for at any time, even before the first game.
    fn findings(&self) -> Findings;

    /// As much of that as is cheap enough to show every second.
    fn glance(&self) -> Option<Findings> {
        Some(self.findings())
    }
}

/// What a run has found. The terminal's text, the JSON and the page are all made from this.
pub(crate) enum Findings {
    Ratings(Ratings),
    Test(sprt::Tested),
    Gaps(handicap::Gaps),
    Komis(handicap::Komis),
    League(league::Season),
    Ranked(rank::Ranked),
    Tuned(tune::Tuned),
    SelfPlayed(selfplay::SelfPlayed),
}

impl Findings {
    /// Why the command has failed, though its run came to an end.
    pub(crate) fn failure(&self) -> Option<Error> {
        if let Self::League(season) = self { season.failure() } else { None }
    }

    /// What `--check` objects to.
    pub(crate) fn bad_verdict(&self) -> Option<Error> {
        match self {
            Self::Test(found) => found.bad_verdict(),
            Self::League(season) => season.bad_verdict(),
            _ => None,
        }
    }

    /// The ratings, if the run gives any.
    pub(crate) fn ratings(&self) -> Option<&Ratings> {
        match self {
            Self::Ratings(ratings)
            | Self::Test(sprt::Tested { ratings, .. })
            | Self::League(league::Season { ratings, .. }) => Some(ratings),
            _ => None,
        }
    }
}
