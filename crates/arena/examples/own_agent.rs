//! Your own agent in a tournament: `cargo run --release --example own_agent`

use oteai_arena::{Decision, Fault, Player, PlayerSpec, Request, Result, Run};
use oteai_core::{Game, Move};

/// Plays wherever its stones end up with the most liberties, and passes if nothing gains any.
struct Breather;

impl Player for Breather {
    fn choose(&mut self, game: &Game, _: &Request) -> Result<Decision, Fault> {
        let me = game.to_play();
        let breath = |mv: Move| {
            let mut after = game.clone();
            after.play(me, mv).expect("the move is legal");
            let board = after.board();
            board.stones(me).iter().map(|stone| board.liberties(stone).len()).sum::<usize>()
        };
        let moves = game.legal_points(me).iter().map(Move::Play).chain([Move::Pass]);
        Ok(moves.max_by_key(|&mv| breath(mv)).unwrap_or(Move::Pass).into())
    }
}

fn main() -> Result<()> {
    let summary = Run::new()
        .set("size", 7)
        .set("games", 40)
        .set("openings", "random")
        .player(PlayerSpec::custom("breather", || Breather))
        .player("random".parse()?)
        .player("heuristic".parse()?)
        .out("runs/own-agent")
        .show_progress()
        .play()?;
    println!("{summary}");
    Ok(())
}
