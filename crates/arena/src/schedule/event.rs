//! What every kind of run is given: who plays, on what board, and for how long.

use std::fmt;
use std::sync::Arc;

use oteai_core::{Komi, Rules, Size};

use super::Kind;
use crate::common::seeds::derive_seed;
use crate::common::settings::{Section, setting, settings};
use crate::game::Setup;
use crate::player::PlayerSpec;
use crate::{Error, Result};

/// The most that `games` may be. A tournament's ids depend on it, so it must never change.
pub(crate) const MAX_GAMES: u64 = 10_000_000;

/// A game to play. Make one with [`Event::game`], and then change what differs.
pub(crate) type GameSetup = Setup<PlayerSpec>;

settings! {
    /// The board, the budget and the players of an experiment.
    pub struct Event(table, kind: Kind) {
        /// Board size, from 2 to 19 [default: 9]
        pub(crate) size: Size = Size::new(if kind == Kind::Rank { 19 } else { 9 }).expect("both are sizes"),
            .flag("--size SIZE");
        /// Handicap stones; the first player named takes them, and Black, in every game
        pub(crate) handicap: u32 = 0, in 0..=360, .flag("--handicap STONES");
        /// Points given to White [default: 7.5, the fair one up to 5x5, or 0.5 with a handicap]
        pub(crate) komi: Komi = Komi::usual(size, handicap), .flag("--komi KOMI");
        /// chinese, japanese, aga, new-zealand, tromp-taylor or territory [default: chinese]
        pub(crate) rules: Rules = Rules::Chinese, .flag("--rules RULES");
        /// Games a pair in a tournament; the most games of a test, a search, a tuning run or a league's newcomer
        pub(crate) games: u64 = kind.default_games(), in 1..=MAX_GAMES, .flag("--games N").may_change();
        /// The same seed gives the same games [default: 1]
        pub(crate) seed: u64 = 1, .flag("--seed N");
        /// What the run was before each time that it was extended, oldest first
        pub(crate) earlier: Vec<Stage> = Vec::new(), .may_change();
    }
    derived {
        pub(crate) names_its_komi: bool = table.value("komi").is_some();
        /// The experiment adds them.
        pub(crate) players: Vec<PlayerSpec> = Vec::new();
        pub(crate) vetting: Option<Vetting> = None;
    }
}

/// Says whether a stored player's files are still those that it played with.
#[derive(Clone)]
pub(crate) struct Vetting(pub(crate) Arc<dyn Fn(&PlayerSpec) -> bool + Send + Sync>);

impl fmt::Debug for Vetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Vetting")
    }
}

/// The extent of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stage {
    pub(crate) games: u64,
    /// The stage had this many of the first players: added ones always come last.
    pub(crate) players: usize,
}

fn read_stages(table: &mut Section, key: &str) -> Result<Option<Vec<Stage>>> {
    let Some(value) = table.value(key) else { return Ok(None) };
    let pairs: Vec<(u64, usize)> = (value.clone().try_into()).map_err(|_| {
        table.error(key, format!("`{key}` must be a list of [games, players] pairs"))
    })?;
    Ok(Some(pairs.into_iter().map(|(games, players)| Stage { games, players }).collect()))
}

setting!(Vec<Stage>, "list[tuple[int, int]]", read_stages, |stages| {
    let pairs = Vec::from_iter(stages.iter().map(|stage| (stage.games, stage.players)));
    Value::try_from(pairs).ok().filter(|_| !stages.is_empty())
});

impl Event {
    /// A game on the event's board. Games `2n` and `2n + 1` share an opening.
    pub(crate) fn game(&self, id: u64, black: &PlayerSpec, white: &PlayerSpec) -> GameSetup {
        GameSetup {
            id,
            black: black.clone(),
            white: white.clone(),
            size: self.size,
            komi: self.komi,
            handicap: self.handicap,
            rules: self.rules,
            seed: derive_seed(self.seed, id),
            opening: id / 2,
            varies: false,
            extra: Vec::new(),
            notebook: None,
            plays_on: None,
        }
    }

    /// A league's stored player cannot once its files have gone or changed.
    pub(crate) fn can_play(&self, spec: &PlayerSpec) -> bool {
        let recipe = spec.recipe();
        !recipe.is_stored()
            || recipe.is_present() && self.vetting.as_ref().is_none_or(|it| it.0(spec))
    }

    /// Refuses a name under `key` that is no player's.
    pub(super) fn check_names(&self, table: &Section, key: &str, names: &[String]) -> Result<()> {
        names
            .iter()
            .try_for_each(|name| self.player(name).map(drop).map_err(|it| table.locate(key, it)))
    }

    /// The player of this name.
    pub(crate) fn player(&self, name: &str) -> Result<&PlayerSpec> {
        self.players.iter().find(|spec| spec.name() == name).ok_or_else(|| {
            let names: Vec<&str> = self.players.iter().map(PlayerSpec::name).collect();
            Error::input(format!("no player is named `{name}`")).suggest(name, &names)
        })
    }
}
