//! Turns a draft into a checked experiment of the right kind.

use oteai_core::{Komi, Rules, Size};

use super::{Experiment, FORMAT, VERSION};
use crate::common::settings::{Draft, Section};
use crate::game::referee::Conditions;
use crate::player::{PlayerSpec, check_name};
use crate::schedule::{Event, KINDS, MAX_GAMES, RunKind, Stage};
use crate::{Error, Result};

const MAX_PLAYERS: usize = 1000;
const MAX_IN_A_LEAGUE: usize = 5000;
const MAX_GAMES_IN_ALL: u64 = 1_000_000_000;
const MAX_THREADS: u64 = 4096;

impl Experiment {
    pub(crate) fn read(draft: &Draft) -> Result<Self> {
        Self::read_with(draft, Vec::new())
    }

    /// Reads a draft, and adds players that no file can describe.
    pub(crate) fn read_with(draft: &Draft, added: Vec<PlayerSpec>) -> Result<Self> {
        let mut top = draft.root();
        let format = top.count("format", 1..=u64::MAX)?.unwrap_or(FORMAT);
        let version = top.text("version")?.unwrap_or_else(|| "(version unknown)".to_owned());
        if format > FORMAT {
            let cause = format!("this is format {format}, written by oteai {version}");
            return Err(top.error("format", cause).hint(format!(
                "oteai {VERSION} reads formats up to {FORMAT}: install a newer release"
            )));
        }
        let (kind, table) = read_kind(&mut top)?;
        let usual = Size::new(if kind.table == "rank" { 19 } else { 9 }).expect("both are sizes");
        let size = top.get("size")?.unwrap_or(usual);
        let conditions = Conditions::read(&mut top, format, size)?;
        let stones = if kind.table == "handicap" { 0 } else { read_handicap(&mut top)? };
        conditions.check_handicap(size, stones).map_err(|error| top.locate("handicap", error))?;
        let default_komi = Komi::from_half_points(if stones > 0 { 1 } else { 15 });
        let games = top.count("games", 1..=MAX_GAMES)?;
        let mut event = Event {
            size,
            komi: top.get("komi")?.unwrap_or(default_komi),
            handicap: stones,
            rules: top.get("rules")?.unwrap_or(Rules::Chinese),
            games: games.unwrap_or(kind.default_games),
            seed: top.count("seed", 0..=u64::MAX)?.unwrap_or(1),
            players: Vec::new(),
            earlier: read_stages(&mut top)?,
            vetting: None,
        };
        let threads = top.count("threads", 1..=MAX_THREADS)?.map(|threads| threads as usize);
        let out = top.path("out")?;
        let version = if top.is_archived() { version } else { VERSION.to_owned() };
        let players = top.section("players")?;
        top.finish()?;
        event.players =
            players.map(|table| read_players(table, kind)).transpose()?.unwrap_or_default();
        for spec in added {
            check_name(spec.name())?;
            if event.player(spec.name()).is_ok() {
                return Err(Error::input(format!("two players are named `{}`", spec.name())));
            }
            event.players.push(spec);
        }
        if event.players.is_empty() {
            let hint = "add a [players] table, with lines like quick = \"mcts:playouts=300\"";
            return Err(top.error("players", "the experiment has no players").hint(hint));
        }
        for name in conditions.clock_owners() {
            event.player(name).map_err(|error| top.locate("clocks", error))?;
        }
        let empty = Draft::default();
        let mut table = table.unwrap_or_else(|| empty.root());
        let plan =
            (kind.read)(&mut table, &event).map_err(|error| top.locate(kind.table, error))?;
        let experiment = Self { event, conditions, kind, plan, version, threads, out };
        table.finish()?;
        if experiment.plan.keeps_positions() && experiment.conditions.adjudicates() {
            return Err(top
                .error("adjudicate", "self-play is not adjudicated")
                .hint("it resigns, and checks that with `play_out`"));
        }
        // Only a run that has columns for values can fill any in.
        if experiment.plan.columns().is_empty()
            && let Some(players) = top.section("players")?
        {
            for spec in &experiment.players {
                spec.refuse_placeholders().map_err(|error| players.locate(spec.name(), error))?;
            }
        }
        let games = experiment.schedule().length().games();
        if games > MAX_GAMES_IN_ALL {
            let cause =
                format!("that makes {games} games, and a run may have at most {MAX_GAMES_IN_ALL}");
            return Err(top.error("games", cause));
        }
        Ok(experiment)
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

fn read_handicap(top: &mut Section) -> Result<u32> {
    Ok(top.count("handicap", 0..=360)?.unwrap_or(0) as u32)
}

fn read_players(mut table: Section, kind: &RunKind) -> Result<Vec<PlayerSpec>> {
    let (names, is_league) = (table.keys(), kind.table == "league");
    let most = if is_league { MAX_IN_A_LEAGUE } else { MAX_PLAYERS };
    if let Some(extra) = names.get(most) {
        return Err(table.error(extra, format!("this run may have at most {most} players")));
    }
    let read =
        if is_league && table.is_stored() { PlayerSpec::read_veteran } else { PlayerSpec::read };
    names.into_iter().map(|name| read(&mut table, name)).collect()
}

fn read_stages(top: &mut Section) -> Result<Vec<Stage>> {
    let Some(value) = top.value("earlier") else { return Ok(Vec::new()) };
    let pairs: Vec<(u64, usize)> = (value.clone().try_into())
        .map_err(|_| top.error("earlier", "`earlier` must be a list of [games, players] pairs"))?;
    Ok(pairs.into_iter().map(|(games, players)| Stage { games, players }).collect())
}
