//! `oteai params`

use oteai_mcts::Kind;
use oteai_mcts::params::{self, Param, Range};
use serde_json::{Value, json};

use super::output::{print, print_json};
use crate::error::Result;
use crate::stats::columns::{header, table};

/// List every parameter of the built-in players
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oteai params heuristic")]
pub(super) struct Args {
    /// Only this player's: random, heuristic or mcts
    kind: Option<Kind>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let params = params::table()
        .iter()
        .filter(|param| args.kind.is_none_or(|kind| param.kinds.contains(&kind)));
    if args.json {
        return print_json(&json!({ "params": params.map(describe).collect::<Vec<_>>() }));
    }
    let mut rows = vec![header(&["name", "player", "default", "values", "what it does"])];
    rows.extend(params.map(|param| {
        let values = match param.range {
            Range::Int { min, max } => format!("{min}..{max}"),
            Range::Real { min, max } => format!("{min:?}..{max:?}"),
            Range::Choice(words) => words.join("|"),
            other => other.to_string(),
        };
        vec![
            param.name.to_owned(),
            kinds(param).join(", "),
            param.default.to_owned(),
            values,
            param.help.to_owned(),
        ]
    }));
    print(table("lllll", &rows))
}

fn kinds(param: &Param) -> Vec<String> {
    param.kinds.iter().map(Kind::to_string).collect()
}

fn describe(param: &Param) -> Value {
    let (kind, min, max, choices) = match param.range {
        Range::Int { min, max } => ("integer", json!(min), json!(max), None),
        Range::Real { min, max } => ("real", json!(min), json!(max), None),
        Range::Choice(words) => ("choice", Value::Null, Value::Null, Some(words)),
        Range::Switch => ("switch", Value::Null, Value::Null, None),
        _ => ("file", Value::Null, Value::Null, None),
    };
    json!({
        "name": param.name, "players": kinds(param), "type": kind, "min": min, "max": max,
        "choices": choices, "default": param.default, "help": param.help,
    })
}
