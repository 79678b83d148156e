//! `oteai show`

use std::path::PathBuf;

use oteai_core::diagram::{Coordinates, Diagram};
use oteai_core::{Color, Game, Move, Point};
use oteai_mcts::{Judge, ownership::Ownership};
use serde_json::{Map, Value, json};

use super::output;
use crate::Result;
use crate::common::terminal::warn;
use crate::report::json::objects;
use crate::tools::position::{Position, PositionFlags, judge, network, svg, text};

/// Print the position of an SGF game or a diagram
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai show game.sgf --move 10
  oteai show game.sgf --ownership --svg > game.svg")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    /// Show who is likely to own each point, and the dead stones
    #[arg(long)]
    ownership: bool,
    /// Who says that: network, playouts or search [default: network in the middle of a game, else search]
    #[arg(long, value_parser = judge, requires = "ownership")]
    judge: Option<Judge>,
    /// The judge's network, ours or KataGo's, in place of the built-in one
    #[arg(long, value_name = "FILE", requires = "ownership")]
    model: Option<PathBuf>,
    /// The kind of diagram and its coordinates: classic or gtp [default: the file's own]
    #[arg(long)]
    style: Option<Coordinates>,
    /// Print an SVG picture
    #[arg(long, conflicts_with = "json")]
    svg: bool,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let position = args.position.load()?;
    position.warnings.iter().for_each(warn);
    let game = &position.game;
    let coordinates = args.style.unwrap_or(position.coordinates);
    // The network knows more of what is still in play, but alone it misjudges the last life and death.
    let is_over = game.is_over() || position.info.result.is_some_and(|it| it.margin().is_some());
    let usual = if is_over || game.moves().is_empty() { Judge::Search } else { Judge::Network };
    let judge = args.judge.unwrap_or(usual);
    let estimate = || {
        network(args.model.as_deref(), args.judge)
            .map(|it| it.map_or_else(|| judge.estimate(game), |it| judge.estimate_with(&it, game)))
    };
    let ownership = args.ownership.then(estimate).transpose()?;
    if args.json {
        return output::print_json(&json!(Shown::of(&position, ownership.as_ref())));
    }
    if args.svg {
        return output::print(svg::draw(game, coordinates, ownership.as_ref()));
    }
    let mut diagram = Diagram::of(game, coordinates);
    // Black to play goes without saying, so a diagram prints just as it was read.
    diagram.to_play =
        Some(game.to_play()).filter(|&color| color == Color::White || position.moves > 0);
    if let Some(&(color, mv)) = game.moves().last() {
        let name = coordinates.name(mv, game.size());
        output::print(format_args!("Move {}: {} {name}", position.moves, color.name()))?;
    }
    match ownership {
        Some(ownership) => output::print(text::ownership(&diagram, &ownership)),
        None => output::print(diagram),
    }
}

objects! {
    Shown(Position { game, moves, info, .. }: &Position, ownership: Option<&Ownership>) {
        size: usize = game.size().get(),
        moves: usize = *moves,
        black: Vec<String> = text::vertices(game.board().stones(Color::Black)),
        white: Vec<String> = text::vertices(game.board().stones(Color::White)),
        captured_black: u32 = game.captured(Color::Black),
        captured_white: u32 = game.captured(Color::White),
        to_play: String = game.to_play().to_string(),
        last_move: Option<String> = game.moves().last().map(|(_, mv)| Move::to_string(mv)),
        komi: f64 = game.komi().points(),
        handicap: u32 = game.handicap(),
        rules: &'static str = game.rules().name(),
        black_player: Option<String> = info.black.clone(),
        white_player: Option<String> = info.white.clone(),
        #[serde(flatten)] owners: Option<Owners> = ownership.map(|it| Owners::of(game, it)),
    }

    Owners(game: &Game, found: &Ownership)
        let share = |point| (f64::from(found.share(Color::Black, point)) * 100.0).round() / 100.0;
        let entry = |point: Point| (point.to_string(), share(point).into());
    {
        ownership: Map<String, Value> = game.size().area().iter().map(entry).collect(),
        dead: Vec<String> = text::vertices(found.dead()),
    }
}
