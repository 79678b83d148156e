//! One turn of each peer, as playouts a second. Programs are taken at their own word, so that the
//! time they need to start does not count against them.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use oteai_core::Size;

use crate::Result;

/// The number that comes before a word in a program's output.
fn figure_before(output: &Output, word: &str) -> Result<f64> {
    let text = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    let words: Vec<&str> = text.split([' ', '\n', '(']).collect();
    let figure =
        words.windows(2).rev().filter(|pair| pair[1] == word).find_map(|pair| pair[0].parse().ok());
    Ok(figure.ok_or_else(|| format!("no figure before `{word}` in:\n{text}"))?)
}

pub(crate) fn libego(path: &Path, size: Size) -> Result<f64> {
    let playouts = 2_500_000 / size.points();
    let output =
        Command::new(path).arg(format!("benchmark {playouts}")).stdin(Stdio::null()).output();
    Ok(1000.0
        * figure_before(&output.map_err(|cause| format!("{}: {cause}", path.display()))?, "kpps")?)
}

pub(crate) fn pachi(path: &Path, size: Size, playouts: u32) -> Result<f64> {
    let path = path.canonicalize().map_err(|cause| format!("{}: {cause}", path.display()))?;
    let mut child = Command::new(&path)
        .args(["--nodcnn", "--nojoseki", "-t", &format!("={playouts}"), "threads=1"])
        .current_dir(path.parent().ok_or("Pachi's path has no folder")?)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    write!(
        child.stdin.take().ok_or("no input")?,
        "boardsize {}\nclear_board\nkomi 7.5\ngenmove b\n",
        size.get()
    )?;
    figure_before(&child.wait_with_output()?, "games/s,")
}

/// Its own benchmark: 9x9, with 3x3 weights.
pub(crate) fn go_game_board() -> f64 {
    const PLAYOUTS: usize = 8000;
    let mut benchmark = go_game_board::Benchmark::new();
    let began = Instant::now();
    std::hint::black_box(benchmark.run(PLAYOUTS, None));
    PLAYOUTS as f64 / began.elapsed().as_secs_f64()
}
