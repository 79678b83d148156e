//! The built-in players: `random`, `heuristic`, `mcts`, `net` and `rank`.

use std::{fmt::Display, path::Path, sync::Arc};

use oteai_core::{Bitset, Game, Point};
use oteai_mcts::{Bot, Config, Decision, Kind, Network, Queue, Request, Weights};
use serde::{Serialize, Serializer};

use super::agent::Values;
use super::recipe::{Recipe, Setting};
use crate::common::files;
use crate::common::seeds::{checksum, sha256};
use crate::common::settings::{Section, Value};
use crate::game::{Choosing, Fault, Player, Start};
use crate::{Error, Result};

#[derive(Debug, Clone)]
pub(crate) struct Builtin {
    pub(super) config: Config,
    /// Of the weights file or the model, so that a run is not continued with other weights under one name.
    pub(crate) checksum: Option<String>,
    names_its_version: bool,
}

pub(super) const CHECKSUM: &str = "weights_checksum";
const MAX_WEIGHTS_BYTES: usize = 256 << 20;

impl Builtin {
    pub(super) fn new(kind: Kind) -> Self {
        Self { config: Config::new(kind), checksum: None, names_its_version: false }
    }

    pub(super) fn with_values(mut self, values: &[(String, String)], base: &Path) -> Result<Self> {
        let mut values = Vec::from_iter(values);
        values.sort_by_key(|(key, _)| !self.comes_first(key));
        values.iter().try_for_each(|(key, value)| self.set(key, value, base)).map(|()| self)
    }

    /// A model is read in its precision, and would be read again if that changed.
    fn comes_first(&self, key: &str) -> bool {
        self.config.param(key).is_ok_and(|param| param.name == "precision")
    }

    /// Reads every key of a table but `others`.
    pub(super) fn read(mut self, table: &mut Section, others: &[&str]) -> Result<Self> {
        let stored = table.text(CHECKSUM)?;
        let mut keys = table.keys();
        keys.sort_by_key(|key| !self.comes_first(key));
        for key in keys.into_iter().filter(|&key| {
            !key.eq_ignore_ascii_case("kind") && key != CHECKSUM && !others.contains(&key)
        }) {
            let value = table.text(key)?.unwrap_or_default();
            let set = match table.is_archived() {
                true => self.config.set(key, &value).map_err(Error::input),
                false => self.set(key, &value, &table.base(key)),
            };
            set.map_err(|error| table.locate(key, error))?;
        }
        if table.is_archived() {
            self.checksum = stored;
        } else if stored.is_some() && stored != self.checksum {
            return Err(table.error(CHECKSUM, "the weights file has changed since this was written")
                .hint("put the old file back, or delete this line to start a new run with the new one"));
        }
        Ok(self)
    }

    /// A rung or a `net` that leaves its version unsaid continues a `stored` one in that one's version.
    pub(super) fn inherit(&self, stored: &Recipe) -> Option<Self> {
        let version = stored.builtin()?.config.get("version")?;
        let mut heir = self.clone();
        let is_due = !self.names_its_version && self.config.get("version")? != version;
        (is_due && heir.config.set("version", &version).is_ok()).then_some(heir)
    }

    /// The parameters that differ from their defaults.
    pub(crate) fn changes(&self) -> Values {
        let defaults = Config::new(self.config.kind()).with_defaults_of(&self.config);
        let values = self.config.values().into_iter();
        let changed = values.filter(|(key, value)| defaults.get(key).as_ref() != Some(value));
        changed.map(|(key, value)| (key.to_owned(), value)).collect()
    }

    pub(super) fn setting(&self, name: &str) -> Result<Setting> {
        let param = self.config.param(name).map_err(Error::input)?;
        let value = self.config.get(param.name).expect("the player has this parameter");
        Ok(Setting { name: param.name.to_owned(), range: Some(param.range), value })
    }

    /// Sets a parameter, and loads the weights file or the model if that is what it names.
    pub(super) fn set(&mut self, key: &str, value: &str, base: &Path) -> Result<()> {
        let file = |config: &Config| {
            let path = config.weights_file().or(config.model_file());
            path.map(|path| (path.to_owned(), config.precision()))
        };
        let before = file(&self.config);
        self.config.set(key, value).map_err(Error::input)?;
        self.names_its_version |= self.config.param(key).is_ok_and(|it| it.name == "version");
        let new = file(&self.config).filter(|file| Some(file) != before.as_ref());
        let Some((path, precision)) = new.map(|(file, it)| (base.join(file), it)) else {
            return Ok(());
        };
        // The message names the file, so that the place can be the line that asks for it.
        let unusable = |cause: &dyn Display| Error::input(format!("{}: {cause}", path.display()));
        if self.config.kind() == Kind::Net {
            let bytes = files::read_model(&path).map_err(Error::input)?;
            self.config = self
                .config
                .clone()
                .with_network(Network::read_as(&bytes, precision).map_err(|it| unusable(&it))?);
            self.checksum = Some(sha256(&bytes));
        } else {
            let bytes = files::read(&path, MAX_WEIGHTS_BYTES).map_err(Error::input)?;
            let weights = oteai_core::Encoding::text(&bytes).parse::<Weights>();
            self.config.set_weights(Arc::new(weights.map_err(|it| unusable(&it))?));
            self.checksum = Some(format!("{:012x}", checksum(&String::from_utf8_lossy(&bytes))));
        }
        let absolute = oteai_system::files::resolve(&path).unwrap_or(path);
        let key = if self.config.kind() == Kind::Net { "model" } else { "weights" };
        self.config.set(key, &absolute.to_string_lossy()).map_err(Error::input)
    }
}

/// A parameter's value as experiment.toml stores it.
pub(super) fn typed(text: &str) -> Value {
    match (text.parse(), text.parse::<f64>()) {
        (Ok(whole), _) => Value::Integer(whole),
        (_, Ok(real)) if real.is_finite() => Value::Float(real),
        _ => text.parse().map_or_else(|_| text.into(), Value::Boolean),
    }
}

impl Serialize for Builtin {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let kind = ("kind", self.config.kind().to_string().into());
        let values = self.config.values().into_iter().map(|(key, text)| (key, typed(&text)));
        let checksum = self.checksum.as_deref().map(|sum| (CHECKSUM, sum.into()));
        to.collect_map([kind].into_iter().chain(values).chain(checksum))
    }
}

impl Player for Bot {
    fn start(&mut self, _: &Game, start: &Start) -> Result<(), Fault> {
        self.reset(start.seed);
        Ok(())
    }

    fn place_handicap(&mut self, game: &Game, stones: u32) -> Result<Option<Vec<Point>>, Fault> {
        Ok(Some(Bot::place_handicap(self, game.size(), stones)))
    }

    fn choose(&mut self, game: &Game, request: &Request) -> Result<Decision, Fault> {
        Ok(self.think(game, request))
    }

    fn config(&self) -> Option<&Config> {
        Some(Bot::config(self))
    }

    fn choose_in<'a>(
        &'a mut self,
        queue: &'a Queue,
        game: &'a Game,
        request: &'a Request,
    ) -> Choosing<'a> {
        Box::pin(async { Ok(self.think_in(queue, game, request).await) })
    }

    fn dead_stones(&mut self, game: &Game) -> Result<Option<Bitset>, Fault> {
        Ok(Bot::dead_stones(self, game))
    }

    fn cpu_seconds(&mut self) -> Option<f64> {
        Some(self.helper_cpu_seconds())
    }
}
