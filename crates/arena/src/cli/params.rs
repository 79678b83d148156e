//! `oteai params`

use oteai_mcts::params::{self, Param, Range};
use oteai_mcts::{Config, Kind};
use serde_json::{Value, json};

use super::output::{note, print, print_json};
use crate::common::columns::{header, table};
use crate::{Agent, Error, PlayerSpec, Result};

/// List every parameter of the built-in players
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oteai params heuristic")]
pub(super) struct Args {
    /// Only this player's: random, heuristic, mcts, net, rank or an agent of this program
    kind: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (agents, agent) = (Agent::all(), args.kind.as_deref().and_then(Agent::find));
    let kind = match &agent {
        Some(agent) => agent.base().or(Some(Kind::Random)),
        None => args.kind.as_deref().map(str::parse).transpose().map_err(Error::input)?,
    };
    let own = agents
        .iter()
        .filter(|it| kind.is_none() || agent.as_ref().is_some_and(|own| own.name == it.name));
    let own =
        own.flat_map(|agent| agent.params.iter().map(|param| (param, vec![agent.name.clone()])));
    // An agent's network decides some defaults.
    let spec = agent.as_ref().map(|it| it.name.parse::<PlayerSpec>()).transpose()?;
    let made = spec.and_then(|it| it.recipe().config().cloned());
    let built_in: Vec<&Param> = match kind {
        Some(kind) => made.unwrap_or_else(|| Config::new(kind)).params().collect(),
        None => params::table().iter().collect(),
    };
    let params = own
        .chain(built_in.into_iter().map(|it| (it, it.kinds.iter().map(Kind::to_string).collect())));
    if args.json {
        return print_json(&json!({ "params": params.map(describe).collect::<Vec<_>>() }));
    }
    let mut rows = vec![header(&["name", "player", "default", "values", "what it does"])];
    rows.extend(params.map(|(param, players)| {
        let values = match param.range {
            Range::Int { min, max } => format!("{min}..{max}"),
            Range::Real { min, max } => format!("{min:?}..{max:?}"),
            Range::Choice(words) => words.join("|"),
            other => other.to_string(),
        };
        vec![
            param.name.to_owned(),
            players.join(", "),
            param.default.to_owned(),
            values,
            param.help.to_owned(),
        ]
    }));
    print(table("lllll", &rows))?;
    if kind.is_none() {
        note("Some have another default in `net`: see `oteai params net`.");
    }
    Ok(())
}

fn describe((param, players): (&Param, Vec<String>)) -> Value {
    let (kind, min, max, choices) = match param.range {
        Range::Int { min, max } => ("integer", json!(min), json!(max), None),
        Range::Real { min, max } => ("real", json!(min), json!(max), None),
        Range::Choice(words) => ("choice", Value::Null, Value::Null, Some(words)),
        Range::Switch => ("switch", Value::Null, Value::Null, None),
        Range::Rung => ("rank", Value::Null, Value::Null, None),
        _ => ("file", Value::Null, Value::Null, None),
    };
    json!({
        "name": param.name, "players": players, "type": kind, "min": min, "max": max,
        "choices": choices, "default": param.default, "help": param.help,
    })
}
