//! `oteai score`

use std::path::PathBuf;

use oteai_core::{Bitset, Color, Game, Move, Score, score};
use oteai_mcts::{Judge, Network, finish};
use serde_json::{Number, json};

use super::output;
use crate::common::terminal::warn;
use crate::report::json::objects;
use crate::tools::position::{Position, PositionFlags, judge, network, text};
use crate::{Error, Result};

/// Count an SGF game or a diagram, finding the dead stones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai score game.sgf
  oteai score game.sgf --rules japanese --komi 6.5 --json")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    /// Who finds the dead stones: playouts, as for the referee; network; or search, which uses both
    #[arg(long, default_value = "search", value_parser = judge)]
    judge: Judge,
    /// The judge's network, ours or KataGo's, in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "dead")]
    model: Option<PathBuf>,
    /// Let the network play the last moves first, as most records leave out neutral points and some defences
    #[arg(long, conflicts_with = "dead")]
    finish: bool,
    /// Name the dead stones yourself: one of each dead chain, or "" for none
    #[arg(long, value_name = "POINTS")]
    dead: Option<String>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut position = args.position.load()?;
    let (recorded, judge) =
        (position.game.moves().len(), Some(args.judge).filter(|_| !args.finish));
    let network = network(args.model.as_deref(), judge)?;
    if args.finish {
        position.game =
            finish(network.as_ref().unwrap_or_else(|| Network::built_in()), &position.game);
    }
    let (game, added) = (&position.game, &position.game.moves()[recorded..]);
    let score = match &args.dead {
        Some(list) => score::count(game, chains(list, &position).map_err(|e| e.at("--dead"))?),
        None => {
            network.map_or_else(|| args.judge.count(game), |it| args.judge.count_with(&it, game))
        }
    };
    position.warnings.iter().chain(&doubts(&position, &score)).for_each(warn);
    if args.json {
        return output::print_json(&json!(Count::of(&position, &score, added)));
    }
    output::print(text::count(game, &score, position.coordinates))?;
    if !args.finish {
        return Ok(());
    }
    let name = |&(color, mv): &(Color, Move)| {
        format!("{color} {}", position.coordinates.name(mv, game.size()))
    };
    output::print(format_args!(
        "Played first: {}",
        Vec::from_iter(added.iter().map(name)).join(", ")
    ))
}

objects! {
    Count(Position { game, info, .. }: &Position, score: &Score, added: &[(Color, Move)]) {
        black: Number = number(score.points(Color::Black)),
        white: Number = number(score.points(Color::White)),
        result: String = score.outcome().to_string(),
        dead: Vec<String> = text::vertices(score.dead()),
        rules: &'static str = game.rules().name(),
        komi: Number = number(game.komi().points()),
        handicap: u32 = game.handicap(),
        territory_black: Vec<String> = text::vertices(score.territory(Color::Black)),
        territory_white: Vec<String> = text::vertices(score.territory(Color::White)),
        finish: Vec<String> = added.iter().map(|(_, mv)| mv.to_string()).collect(),
        recorded_result: Option<String> = info.result.map(|result| result.to_string()),
    }
}

/// Whole points have no decimals.
fn number(points: f64) -> Number {
    (points + 0.0).to_string().parse().expect("points are finite")
}

fn chains(list: &str, position: &Position) -> Result<Bitset> {
    let board = position.game.board();
    list.split([' ', ',']).filter(|word| !word.is_empty()).try_fold(Bitset::EMPTY, |dead, word| {
        let mv = position.coordinates.parse_move(word, board.size()).map_err(Error::input)?;
        let stone = mv.point().filter(|&point| board.get(point).is_some());
        let stone = stone.ok_or_else(|| Error::input(format!("there is no stone at {word}")))?;
        Ok(dead | board.chain(stone))
    })
}

/// Reasons not to trust the count.
fn doubts(position: &Position, score: &Score) -> Vec<String> {
    let mut doubts = Vec::new();
    if !position.assumed.is_empty() {
        doubts
            .push(format!("the file does not say, so assuming {}", position.assumed.join(" and ")));
    }
    if let open @ 1.. = unenclosed(&position.game, score) {
        doubts.push(format!(
            "the game looks unfinished: {open} points in open areas count for nobody (--finish plays on)"
        ));
    }
    if let Some(recorded) = position.info.result.filter(|&recorded| recorded != score.outcome()) {
        doubts.push(format!("the record's own result is {recorded}"));
    }
    doubts
}

/// The points of neutral areas that are too wide to be mere gaps between walls.
fn unenclosed(game: &Game, score: &Score) -> usize {
    let living = game.board().without(score.dead());
    let neutral = living.neutral();
    let inland = neutral - living.occupied().adjacent();
    neutral.components().filter(|&area| (area & inland).len() > 1).map(|area| area.len()).sum()
}
