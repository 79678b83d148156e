//! The first moves of each game, chosen for the players so that their games differ.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use oteai_core::{Game, Point, Rules, Size, sgf};
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::conditions::Source;
use super::fingerprint;
use crate::common::corpus;
use crate::common::files;
use crate::common::seeds::{derive_seed, sha256};
use crate::{Error, Result};

const MAX_OPENINGS: usize = 100_000;
/// Many variations may begin with one opening.
const MAX_VARIATIONS: usize = 1_000_000;
/// Sets the openings' random numbers apart from those of every game.
const STREAM: u64 = u64::MAX;

pub(super) enum Openings {
    Random { moves: usize, seed: u64 },
    Book(Vec<Game>),
}

impl Openings {
    pub(super) fn load(source: &Source, size: Size, rules: Rules, seed: u64) -> Result<Self> {
        let (path, moves, variations) = match source {
            &Source::Random { moves } => {
                return Ok(Self::Random { moves, seed: derive_seed(seed, STREAM) });
            }
            Source::Sgf { path, moves, variations } => (path, *moves, variations.unwrap_or(true)),
        };
        let (mut book, mut lines) = (Vec::new(), 0);
        for file in sgf_files(path)? {
            let mut seen = HashSet::new();
            let mut add = |tree: usize, record: sgf::Record| {
                // Variations that part only after the opening are one opening.
                let game = opening_of(&record, moves, size, rules)?;
                book.extend(seen.insert((tree, fingerprint(&game))).then_some(game));
                lines += 1;
                match (book.len() > MAX_OPENINGS, lines > MAX_VARIATIONS) {
                    (true, _) => {
                        Err(Error::input(format!("there are more than {MAX_OPENINGS} openings")))
                    }
                    (_, true) => Err(Error::input(format!(
                        "there are more than {MAX_VARIATIONS} variations"
                    ))),
                    _ => Ok(()),
                }
            };
            let bytes = files::read(&file, sgf::MAX_BYTES)?;
            let read = match variations {
                true => sgf::read_variations(&bytes, add),
                false => sgf::read_all(&bytes)
                    .enumerate()
                    .try_for_each(|(tree, record)| add(tree, record?)),
            };
            read.map_err(|error| error.at(file.display()))?;
        }
        if book.is_empty() {
            return Err(
                Error::input("there is no .sgf file to take openings from").at(path.display())
            );
        }
        Ok(Self::Book(book))
    }

    /// Of a book's stones and moves, so that comments and file names may change.
    pub(super) fn checksum(&self) -> Option<String> {
        let Self::Book(book) = self else { return None };
        let line = |game: &Game| format!("{} {}\n", fingerprint(game), game.to_play());
        sha256(book.iter().map(line).collect::<String>().as_bytes()).ok()
    }

    fn book_entry(book: &[Game], index: u64) -> usize {
        (index % book.len() as u64) as usize
    }

    pub(super) fn length(&self, index: u64) -> usize {
        match self {
            Self::Book(book) => book[Self::book_entry(book, index)].moves().len(),
            &Self::Random { moves, .. } => moves,
        }
    }

    /// Plays opening number `index` on `game`, and returns its id. A book that is used up starts
    /// again, and so do its ids.
    pub(super) fn apply(&self, index: u64, game: &mut Game) -> u64 {
        match self {
            Self::Book(book) => {
                let (id, komi) = (Self::book_entry(book, index), game.komi());
                *game = book[id].clone();
                game.set_komi(komi);
                id as u64
            }
            &Self::Random { moves, seed } => {
                let mut rng = Pcg64Mcg::seed_from_u64(derive_seed(seed, index));
                (0..moves).for_each(|_| play_at_random(game, &mut rng));
                index
            }
        }
    }
}

/// Keeps off the first two lines where the board has room: a stone there nearly decides the game.
fn play_at_random(game: &mut Game, rng: &mut impl RngCore) {
    let (color, lines) = (game.to_play(), game.size().get());
    let edge = (lines.saturating_sub(3) / 2).min(2);
    let inside = |line: usize| (edge..lines - edge).contains(&line);
    let legal: Vec<Point> = game.legal_points(color).iter().collect();
    let inner: Vec<Point> =
        legal.iter().copied().filter(|point| inside(point.col()) && inside(point.row())).collect();
    let choices = if inner.is_empty() { legal } else { inner };
    if !choices.is_empty() {
        let point = choices[rng.next_u32() as usize % choices.len()];
        game.play(color, point).expect("the point is legal");
    }
}

/// The file itself, or a folder's SGF files in order of name.
fn sgf_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).map_err(|cause| {
        Error::reading(path, cause).hint("openings are `random`, or a folder of SGF files")
    })?;
    let is_sgf = |file: &PathBuf| {
        let hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && corpus::is_sgf(file)
    };
    let mut files: Vec<PathBuf> = entries.flatten().map(|e| e.path()).filter(is_sgf).collect();
    files.sort();
    Ok(files)
}

fn opening_of(
    record: &sgf::Record,
    moves: Option<usize>,
    size: Size,
    rules: Rules,
) -> Result<Game> {
    let (theirs, ours, length) = (record.size, size, record.moves().len());
    if theirs != ours {
        let cause =
            format!("this opening is for {theirs}x{theirs}, and the run is on {ours}x{ours}");
        return Err(Error::input(cause));
    }
    if record.handicap > 0 {
        return Err(Error::input("a handicap game cannot be an opening"));
    }
    if moves.is_none() && length > size.points() / 2 {
        return Err(Error::input(format!("{length} moves are a whole game, not an opening"))
            .hint("say how many to take, as in `--opening-moves 8`"));
    }
    let read = record.replay_to(moves.unwrap_or(length).min(length)).map_err(Error::input)?;
    let first = read.moves().first().map_or(read.to_play(), |&(color, _)| color);
    let mut game = Game::from_position(*read.initial_board(), first, rules, read.komi());
    for (number, &(color, mv)) in (1..).zip(read.moves()) {
        game.play(color, mv).map_err(|why| {
            Error::input(format!("move {number}, {mv}, is illegal under {rules} rules: {why}"))
        })?;
    }
    Ok(game)
}
