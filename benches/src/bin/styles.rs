//! Reads games from standard input, one a line, and prints each side's style for scripts/networks/fit_ranks.py.

use std::error::Error;
use std::io::{self, Write};

use oteai_core::sgf;
use oteai_mcts::people::{Style, styles};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    for (number, line) in io::stdin().lines().enumerate() {
        let Ok(record) = sgf::read(line?.as_bytes()) else { continue };
        let Ok(both) = styles(&record, 0) else { continue };
        for (side, Style { moves, traits, matched, surprise, .. }) in both.iter().enumerate() {
            let figures =
                [surprise].into_iter().chain(matched).chain(traits).map(|it| format!(" {it:.6}"));
            writeln!(out, "{number} {side} {moves}{}", String::from_iter(figures))?;
        }
    }
    Ok(())
}
