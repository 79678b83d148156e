//! A named player, as a command line or an experiment file gives it.

use std::{fmt, path::Path, str::FromStr, sync::Arc, sync::OnceLock};

use oteai_mcts::{Kind, Rung};

use super::builtin::Builtin;
use super::read::{self, PlayerKind};
use super::recipe::{Launch, Recipe};
use super::student::{Lessons, Mix};
use crate::common::settings::{Draft, Section, Value, table_of};
use crate::game::Named;
use crate::game::Player;
use crate::{Error, Result};

const MAX_NAME_CHARS: usize = 1000;
/// Those of a search that was stored before a network could give them. The boost has no effect on
/// them, but tells it from a player that was asked for them, and so must be asked again.
pub(crate) const EARLIER_PRIORS: [(&str, &str); 2] = [("priors", "weights"), ("prior_boost", "1")];

/// A player's name and settings: `KIND`, `KIND:key=value,key=value` or `NAME=SPEC`.
///
/// ```
/// let spec: oteai_arena::PlayerSpec = "quick=mcts:playouts=2k".parse()?;
/// assert_eq!(spec.name(), "quick");
/// assert_eq!(spec.to_string(), "quick=mcts:playouts=2000");
/// # Ok::<(), oteai_arena::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PlayerSpec {
    name: Arc<str>,
    recipe: Arc<Recipe>,
}

impl PlayerSpec {
    /// Your own player. For one with parameters, see [`Agent`]. `make` is called once for each worker that needs the player.
    pub fn custom<P: Player + 'static>(
        name: &str,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, Recipe::Custom(Some(Box::new(move || Box::new(make())))))
    }

    fn new(name: &str, recipe: Recipe) -> Self {
        Self { name: name.into(), recipe: Arc::new(recipe) }
    }

    pub(crate) fn of_rung(rung: Rung, version: u32) -> Self {
        let values = [("rung", rung.to_string()), ("version", version.to_string())];
        let values = values.map(|(key, value)| (key.to_owned(), value));
        let player = Builtin::new(Kind::Rank).with_values(&values, Path::new("."));
        let recipe = Recipe::Builtin(player.expect("a rung is a player"));
        Self::new(&recipe.spec(), recipe)
    }

    /// The name that results give the player.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Whether the two have the same settings, whatever their names.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.recipe, &other.recipe)
            || table_of(self.recipe()) == table_of(other.recipe())
    }

    pub(crate) fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), recipe: self.recipe.clone() }
    }

    /// The same player as it plays itself, searching by `config`.
    pub(crate) fn as_student(&self, config: oteai_mcts::Config, mix: Mix) -> Self {
        Self::new(&self.name, Recipe::SelfPlay(Lessons { player: self.clone(), config, mix }))
    }

    /// The same name, with parameters set or placeholders filled.
    pub(crate) fn with_values(&self, values: &[(String, String)]) -> Result<Self> {
        Ok(Self::new(&self.name, self.recipe.with_values(values, Path::new("."))?))
    }

    /// The player that continues `stored`, if that is not this one as it stands.
    pub(crate) fn inherit(&self, stored: &Self) -> Option<Self> {
        let heir = match self.recipe() {
            Recipe::Agent(own) => own.inherit(stored.recipe()).map(Recipe::Agent),
            Recipe::Builtin(own) => own.inherit(stored.recipe()).map(Recipe::Builtin),
            _ => None,
        };
        let has = |spec: &Self, (key, value): (&str, &str)| {
            spec.recipe().setting(key).is_ok_and(|it| it.value == value)
        };
        let keeps_its_priors =
            EARLIER_PRIORS.iter().all(|&it| has(stored, it)) && !has(self, ("priors", "network"));
        let values = EARLIER_PRIORS.map(|(key, value)| (key.to_owned(), value.to_owned()));
        let own = heir.as_ref().unwrap_or(self.recipe());
        let with_priors = keeps_its_priors.then(|| own.with_values(&values, Path::new(".")).ok());
        with_priors.flatten().or(heir).map(|recipe| Self::new(&self.name, recipe))
    }

    pub(crate) fn refuse_placeholders(&self) -> Result<()> {
        let Some(hole) = self.recipe.placeholders().into_iter().next() else { return Ok(()) };
        let cause = format!("nothing fills the placeholder {{{hole}}} of player `{}`", self.name);
        Err(Error::input(cause).hint("put a value in its place, or tune it with --param"))
    }

    /// Makes a player outside any run.
    pub(crate) fn build(&self) -> Box<dyn Player> {
        self.recipe.build(&Launch::default())
    }

    /// Splits `NAME=SPEC`. A name ends at the first `=` that a kind of player follows.
    pub(crate) fn split_name(text: &str) -> (Option<&str>, &str) {
        if is_spec(text) {
            return (None, text.trim());
        }
        let mut signs = text.match_indices('=').map(|(at, _)| at);
        let before_colon = text.find('=').filter(|&at| !text[..at].contains(':'));
        match signs.find(|&at| is_spec(&text[at + 1..])).or(before_colon) {
            Some(at) => (Some(text[..at].trim()), text[at + 1..].trim()),
            None => (None, text.trim()),
        }
    }

    /// Reads a spec that has no `NAME=`.
    pub(crate) fn from_text(name: &str, spec: &str) -> Result<Self> {
        check_name(name)?;
        Ok(Self::new(name, read::spec(spec, &std::env::current_dir().unwrap_or_default())?))
    }

    /// Reads the player under the key `name`: a spec, or a table with a `kind`. In a league, the
    /// files of one that is stored need not be there until it plays.
    pub(crate) fn read(players: &mut Section, name: &str, is_league: bool) -> Result<Self> {
        let mut read = || {
            check_name(name)?;
            if !players.value(name).is_some_and(Value::is_table) {
                return read::spec(&players.text(name)?.unwrap_or_default(), &players.base(name));
            }
            let mut table = players.section(name)?.expect("it is a table");
            if !(is_league && table.is_stored()) {
                return read::table(&mut table);
            }
            let described =
                read::table(&mut Draft::stored(table.table().clone()).archived().root())?;
            Ok(Recipe::Stored(Box::new(described), OnceLock::new()))
        };
        read().map(|recipe| Self::new(name, recipe)).map_err(|error| players.locate(name, error))
    }
}

fn is_spec(text: &str) -> bool {
    text.split(':').next().unwrap_or_default().parse::<PlayerKind>().is_ok()
}

/// A name may hold anything that fits on one line of games.csv.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        Err(Error::input("a player's name cannot be empty"))
    } else if name.chars().count() > MAX_NAME_CHARS {
        Err(Error::input(format!("a player's name may have at most {MAX_NAME_CHARS} characters"))
            .hint("give a shorter one, as in NAME=SPEC"))
    } else if name.contains(char::is_control) {
        Err(Error::input(format!(
            "the name {name:?} has a line break or another control character"
        )))
    } else if name != name.trim() {
        Err(Error::input(format!("the name {name:?} begins or ends with a space")))
    } else {
        Ok(())
    }
}

impl Named for PlayerSpec {
    fn name(&self) -> &str {
        &self.name
    }
}

impl From<Rung> for PlayerSpec {
    fn from(rung: Rung) -> Self {
        Self::of_rung(rung, Rung::VERSION)
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, spec) = Self::split_name(text);
        Self::from_text(name.unwrap_or(spec), spec)
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !is_spec(&self.name) {
            write!(f, "{}=", self.name)?;
        }
        f.write_str(&self.recipe.spec())
    }
}
