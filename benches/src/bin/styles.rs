//! Reads games from standard input, one a line, for scripts/networks/fit_ranks.py. It writes a row of 32-bit
//! floats for each move: the line, the side, the surprise, whether each policy matched it, and its traits.

use std::error::Error;
use std::io::{self, BufWriter, Write};

use oteai_core::sgf;
use oteai_mcts::people::{self, Seen};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    for (number, line) in io::stdin().lines().enumerate() {
        let Ok(record) = sgf::read(line?.as_bytes()) else { continue };
        for (color, Seen { traits, surprise, matched, .. }) in
            people::moves(&record, 0).unwrap_or_default()
        {
            let first = [number as f32, color.index() as f32, surprise];
            for figure in first.into_iter().chain(matched.map(f32::from)).chain(traits) {
                out.write_all(&figure.to_le_bytes())?;
            }
        }
    }
    Ok(out.flush()?)
}
