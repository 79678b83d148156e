//! The rules, tested through the public interface. `reference` is the plain board that the fast
//! one is held to. The arena's `outside` tests compare them with GNU Go's.

mod counting;
mod diagrams;
mod life;
mod moves;
mod reference;
mod servers;
mod sgf_files;
mod spelling;

use oteai_core::diagram::Diagram;
use oteai_core::{Bitset, Game, Komi, Move, Point, Rules};
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

fn position(rules: Rules, diagram: &str) -> Game {
    diagram.parse::<Diagram>().unwrap().game(rules, Komi::ZERO)
}

fn at(vertex: &str) -> Point {
    vertex.parse().unwrap()
}

fn points(vertices: &str) -> Bitset {
    vertices.split_whitespace().map(at).collect()
}

/// Plays GTP vertices in turn.
#[track_caller]
fn play(game: &mut Game, moves: &str) {
    for mv in moves.split_whitespace() {
        game.play(game.to_play(), mv.parse::<Move>().unwrap()).expect(mv);
    }
}

/// Any legal move. Eyes get filled, so that large groups keep being captured.
fn random_move(game: &Game, rng: &mut Pcg64) -> Move {
    let legal: Vec<Point> = game.legal_points(game.to_play()).iter().collect();
    legal.choose(rng).map_or(Move::Pass, |&point| point.into())
}
