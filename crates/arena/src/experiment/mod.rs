//! What to play: the board, the players and the kind of run.
//!
//! - This file: [`Experiment`], and how it is read from and written to TOML.
//! - `plan`: what a kind of run must supply.

mod plan;

use std::{path::Path, sync::Arc};

use oteai_core::{Komi, Rules, Size, handicap};
pub(crate) use plan::{Length, Plan, RunKind, Schedule};

use crate::error::{Error, Result};
use crate::player::PlayerSpec;
use crate::referee::Conditions;
use crate::schedule::KINDS;
use crate::settings::{Draft, Section, Table, Value, count_value};
use crate::setup::{GameSetup, derive_seed};

/// The version of the run folder's format that this release writes.
pub(crate) const FORMAT: u64 = 1;
pub(crate) const MAX_GAMES: u64 = 10_000_000;
pub(crate) const MAX_PLAYERS: usize = 1000;

/// A checked experiment, with every default filled in.
#[derive(Debug, Clone)]
pub struct Experiment {
    pub(crate) size: Size,
    pub(crate) komi: Komi,
    pub(crate) handicap: u32,
    pub(crate) rules: Rules,
    /// Games a pair in a tournament; the budget of an adaptive run.
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) conditions: Conditions,
    pub(crate) players: Vec<PlayerSpec>,
    pub(crate) kind: &'static RunKind,
    pub(crate) plan: Arc<dyn Plan>,
    /// What the run was before each time that it was extended, oldest first. A schedule whose
    /// choices depend on the budget or the players plays these stages in turn, then the present one.
    pub(crate) earlier: Vec<Stage>,
}

/// The extent of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stage {
    pub(crate) games: u64,
    /// The stage had this many of the first players: added ones always come last.
    pub(crate) players: usize,
}

impl Experiment {
    /// Reads an experiment file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Draft::open(path.as_ref())?)
    }

    pub(crate) fn read(draft: &Draft) -> Result<Self> {
        let mut top = draft.root();
        let format = top.count("format", 1..=u64::MAX)?.unwrap_or(FORMAT);
        let version = top.text("version")?.unwrap_or_else(|| "of a later release".to_owned());
        if format > FORMAT {
            let cause = format!("this is format {format}, written by oteai {version}");
            return Err(top.error("format", cause).hint(format!(
                "oteai {} reads formats up to {FORMAT}: install a newer release",
                env!("CARGO_PKG_VERSION")
            )));
        }
        let (kind, table) = read_kind(&mut top)?;
        let size = top.get("size")?.unwrap_or(Size::new(9).expect("9 is a size"));
        let stones = if kind.table == "handicap" { 0 } else { read_handicap(&mut top, size)? };
        let default_komi = Komi::from_half_points(if stones > 0 { 1 } else { 15 });
        let games = top.count("games", 1..=MAX_GAMES)?;
        let mut experiment = Self {
            size,
            komi: top.get("komi")?.unwrap_or(default_komi),
            handicap: stones,
            rules: top.get("rules")?.unwrap_or(Rules::Chinese),
            games: games.unwrap_or(kind.default_games),
            seed: top.count("seed", 0..=u64::MAX)?.unwrap_or(1),
            conditions: Conditions::read(&mut top)?,
            players: Vec::new(),
            kind,
            plan: Arc::new(plan::Unread),
            earlier: read_stages(&mut top)?,
        };
        let players = top.section("players")?;
        top.finish()?;
        experiment.players = read_players(players.ok_or_else(|| {
            top.error("players", "the experiment has no players")
                .hint("add a [players] table, with lines like quick = \"mcts:playouts=300\"")
        })?)?;
        let empty = Draft::default();
        let mut table = table.unwrap_or_else(|| empty.root());
        let plan = (kind.read)(&mut table, &experiment);
        experiment.plan = plan.map_err(|error| top.locate(kind.table, error))?;
        table.finish()?;
        Ok(experiment)
    }

    /// The experiment as a run folder stores it.
    pub(crate) fn to_table(&self) -> Table {
        let mut table = Table::new();
        let mut put = |key: &str, value: Value| table.insert(key.to_owned(), value);
        put("format", count_value(FORMAT));
        put("version", env!("CARGO_PKG_VERSION").into());
        put("size", count_value(self.size.get() as u64));
        put("komi", self.komi.points().into());
        put("handicap", self.handicap.into());
        put("rules", self.rules.to_string().into());
        put("games", count_value(self.games));
        put("seed", count_value(self.seed));
        if !self.earlier.is_empty() {
            let pair =
                |stage: &Stage| vec![count_value(stage.games), count_value(stage.players as u64)];
            put("earlier", self.earlier.iter().map(pair).collect::<Vec<_>>().into());
        }
        table.extend(self.conditions.to_table());
        // A [handicap] table takes the place of the key: a search chooses its own stones.
        table.insert(self.kind.table.to_owned(), self.plan.to_table().into());
        let entry = |spec: &PlayerSpec| (spec.name().to_owned(), spec.recipe().to_table().into());
        table
            .insert("players".to_owned(), self.players.iter().map(entry).collect::<Table>().into());
        table
    }

    /// A game on the experiment's board. Games `2n` and `2n + 1` share an opening.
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
            extra: Vec::new(),
        }
    }

    /// The player of this name.
    pub(crate) fn player(&self, name: &str) -> Result<&PlayerSpec> {
        self.players.iter().find(|spec| spec.name() == name).ok_or_else(|| {
            let names: Vec<&str> = self.players.iter().map(PlayerSpec::name).collect();
            Error::input(format!("no player is named `{name}`")).suggest(name, &names)
        })
    }

    pub(crate) fn schedule(&self) -> Result<Box<dyn Schedule>> {
        self.plan.schedule(self)
    }
}

/// The kind of run is the one whose table is there; with none, it is the first kind.
fn read_kind<'a>(top: &mut Section<'a>) -> Result<(&'static RunKind, Option<Section<'a>>)> {
    let mut found: Option<(&RunKind, Option<Section>)> = None;
    for kind in KINDS {
        let Some(value) = top.value(kind.table) else { continue };
        if kind.table == "handicap" && !value.is_table() {
            continue;
        }
        if let Some((first, _)) = found {
            let cause = format!("[{}] and [{}] are two kinds of run", first.table, kind.table);
            return Err(top
                .error(kind.table, cause)
                .hint("keep one, and give the other its own file"));
        }
        found = Some((kind, top.section(kind.table)?));
    }
    Ok(found.unwrap_or((&KINDS[0], None)))
}

fn read_handicap(top: &mut Section, size: Size) -> Result<u32> {
    let stones = top.count("handicap", 0..=360)?.unwrap_or(0) as u32;
    if stones >= 2 {
        handicap::fixed(size, stones as _).map_err(|cause| top.error("handicap", cause))?;
    }
    Ok(stones)
}

fn read_players(mut table: Section) -> Result<Vec<PlayerSpec>> {
    let names = table.keys();
    if let Some(extra) = names.get(MAX_PLAYERS) {
        return Err(table.error(extra, format!("a run may have at most {MAX_PLAYERS} players")));
    }
    names.into_iter().map(|name| PlayerSpec::read(&mut table, name)).collect()
}

fn read_stages(top: &mut Section) -> Result<Vec<Stage>> {
    let Some(value) = top.value("earlier") else { return Ok(Vec::new()) };
    let pairs: Vec<(u64, usize)> = (value.clone().try_into())
        .map_err(|_| top.error("earlier", "`earlier` must be a list of [games, players] pairs"))?;
    Ok(pairs.into_iter().map(|(games, players)| Stage { games, players }).collect())
}
