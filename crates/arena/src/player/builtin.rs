//! The built-in players: `random`, `heuristic` and `mcts`.

use std::{path::Path, sync::Arc};

use oteai_core::{Game, Point};
use oteai_mcts::{Bot, Config, Decision, Kind, Request, Weights};

use super::contract::{Fault, Player, Start};
use super::recipe::{Launch, PlayerKind, Recipe};
use crate::error::{Error, Result};
use crate::files;
use crate::seeds::checksum;
use crate::settings::{Section, Table, Value};

macro_rules! player_kind {
    ($name:literal, $kind:expr) => {
        PlayerKind {
            name: $name,
            from_text: |text, base| Builtin::new($name, $kind).read_text(text, base),
            from_table: |table| Builtin::new($name, $kind).read_table(table),
        }
    };
}

pub(super) const RANDOM: PlayerKind = player_kind!("random", Kind::Random);
pub(super) const HEURISTIC: PlayerKind = player_kind!("heuristic", Kind::Heuristic);
pub(super) const MCTS: PlayerKind = player_kind!("mcts", Kind::Mcts);

#[derive(Debug, Clone)]
struct Builtin {
    name: &'static str,
    kind: Kind,
    config: Config,
    /// Of the weights file, so that a run is not continued with other weights under one name.
    checksum: Option<String>,
}

const CHECKSUM: &str = "weights_checksum";
const MAX_WEIGHTS_BYTES: usize = 256 << 20;

impl Builtin {
    fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, config: Config::new(kind), checksum: None }
    }

    fn read_text(mut self, text: &str, base: &Path) -> Result<Arc<dyn Recipe>> {
        let mut seen = Vec::new();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (key, value) = item.split_once('=').ok_or_else(|| {
                Error::input(format!("`{item}` is not of the form key=value"))
                    .hint("a spec looks like mcts:playouts=10k,policy=light")
            })?;
            if seen.contains(&key.trim()) {
                return Err(Error::input(format!("`{}` is given twice", key.trim())));
            }
            seen.push(key.trim());
            self.set(key.trim(), value.trim(), base)?;
        }
        Ok(Arc::new(self))
    }

    fn read_table(mut self, table: &mut Section) -> Result<Arc<dyn Recipe>> {
        let stored = table.text(CHECKSUM)?;
        for key in table
            .keys()
            .into_iter()
            .filter(|&key| !key.eq_ignore_ascii_case("kind") && key != CHECKSUM)
        {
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
        Ok(Arc::new(self))
    }

    /// Sets a parameter, and loads the weights file if that is what it names.
    fn set(&mut self, key: &str, value: &str, base: &Path) -> Result<()> {
        let before = self.config.weights_file().map(str::to_owned);
        self.config.set(key, value).map_err(Error::input)?;
        let new = self.config.weights_file().filter(|&file| Some(file) != before.as_deref());
        let Some(path) = new.map(|file| base.join(file)) else { return Ok(()) };
        // The message names the weights file, so that the place can be the line that asks for it.
        let bytes = files::read(&path, MAX_WEIGHTS_BYTES).map_err(Error::input)?;
        let text = String::from_utf8_lossy(&bytes);
        let unusable = |cause| Error::input(format!("{}: {cause}", path.display()));
        let weights: Weights = text.parse().map_err(unusable)?;
        let absolute = path.canonicalize().unwrap_or(path);
        self.config.set(key, &absolute.to_string_lossy()).map_err(Error::input)?;
        self.config.set_weights(Arc::new(weights));
        self.checksum = Some(format!("{:012x}", checksum(&text)));
        Ok(())
    }
}

impl Recipe for Builtin {
    fn build(&self, _: &Launch) -> Box<dyn Player> {
        Box::new(Bot::new(self.config.clone(), 0))
    }

    fn spec(&self) -> String {
        let defaults = Config::new(self.kind);
        let changed: Vec<String> = (self.config.values().into_iter())
            .filter(|(key, value)| defaults.get(key).as_ref() != Some(value))
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if changed.is_empty() {
            self.name.to_owned()
        } else {
            format!("{}:{}", self.name, changed.join(","))
        }
    }

    fn to_table(&self) -> Table {
        let typed = |text: String| match (text.parse(), text.parse::<f64>()) {
            (Ok(whole), _) => Value::Integer(whole),
            (_, Ok(real)) if real.is_finite() => Value::Float(real),
            _ => text.parse().map_or(Value::String(text), Value::Boolean),
        };
        let values =
            self.config.values().into_iter().map(|(key, text)| (key.to_string(), typed(text)));
        [("kind".to_owned(), self.name.into())]
            .into_iter()
            .chain(values)
            .chain(self.checksum.clone().map(|sum| (CHECKSUM.to_owned(), sum.into())))
            .collect()
    }

    fn with_values(&self, values: &[(String, String)]) -> Result<Arc<dyn Recipe>> {
        let mut changed = self.clone();
        values.iter().try_for_each(|(key, value)| changed.set(key, value, Path::new(".")))?;
        Ok(Arc::new(changed))
    }

    fn config(&self) -> Option<&Config> {
        Some(&self.config)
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

    fn cpu_seconds(&mut self) -> Option<f64> {
        Some(self.helper_cpu_seconds())
    }
}
