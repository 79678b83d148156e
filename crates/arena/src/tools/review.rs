//! Reviewing games: finding them, asking a judge about each position, and the book of the worst.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::ProgressBar;
use oteai_core::sgf::{self, GameInfo, Record};
use oteai_core::{Color, Game, Komi, Rules};

use super::convert::records_under;
use super::teacher::{Teacher, Tuition, side_by_side};
use crate::common::files;
use crate::common::seeds::derive_seed;
use crate::common::terminal::{counted, warn};
use crate::game::referee::fingerprint;
use crate::gtp::host::Appraisal;
use crate::stats::review::{Judged, Mistake, Review, Reviewed, Standing};
use crate::store::Folder;
use crate::{Error, Result};

/// The moves of a variation that are kept.
const LONGEST_LINE: usize = 12;
/// An opening of the book ends with this many real moves, which a ko and a network's inputs need.
const BOOK_MOVES: usize = 2;
const MOST_WARNINGS: u64 = 5;

pub(crate) struct Reviewing {
    pub(crate) path: PathBuf,
    pub(crate) judge: Tuition,
    /// One game, by its id in a run or its number from 1.
    pub(crate) game: Option<u64>,
    pub(crate) most_games: usize,
    pub(crate) player: Option<String>,
    pub(crate) listed: usize,
    pub(crate) rules: Option<Rules>,
    pub(crate) komi: Option<Komi>,
    pub(crate) threads: usize,
    pub(crate) stop: Arc<AtomicBool>,
}

/// A game with no move judged yet, and the moves at its start that its players did not choose.
type Waiting = (Reviewed, usize);

/// A random sample of the items given, which is the same in any order.
struct Sample<T> {
    kept: BTreeMap<(u64, u64), T>,
    seen: u64,
}

impl Reviewing {
    /// Gives the games that were finished, and what cut the review short if anything did.
    pub(crate) fn run(&self, progress: &ProgressBar) -> Result<(Review, Option<Error>)> {
        let mut teachers = vec![Teacher::for_review(&self.judge)?];
        let (waiting, available) =
            if Folder::is_one(&self.path) { self.of_run()? } else { self.of_files()? };
        if waiting.is_empty() {
            let cause = match (self.game, &self.player) {
                (Some(game), _) => format!("there is no game {game} to review"),
                (_, Some(name)) => format!("there is no game of `{name}` to review"),
                _ => "there is no game to review".to_owned(),
            };
            return Err(Error::input(cause).at(self.path.display()));
        }
        while teachers.len() < self.threads.min(waiting.len()) {
            teachers.push(Teacher::for_review(&self.judge)?);
        }
        progress.set_length(
            waiting.iter().map(|(it, given)| (it.record.moves().len() - given) as u64).sum(),
        );
        let desk = Mutex::new((waiting.into_iter(), Vec::new()));
        let lock = || desk.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().0.next();
        let ended = side_by_side(&mut teachers, &self.stop, |teacher| {
            while let Some((mut game, given)) = next() {
                self.judge_game(teacher, &mut game, given, progress)?;
                lock().1.push(game);
            }
            Ok(())
        });
        let mut games = std::mem::take(&mut lock().1);
        games.sort_by_key(|game| game.id);
        let (judge, player) = (self.judge.player.name().to_owned(), self.player.clone());
        match ended {
            Err(error) if games.is_empty() => Err(error),
            _ => Ok((Review { judge, games, available, player, listed: self.listed }, ended.err())),
        }
    }

    fn judge_game(
        &self,
        teacher: &mut Teacher,
        game: &mut Reviewed,
        given: usize,
        progress: &ProgressBar,
    ) -> Result<()> {
        let first = game.position(given);
        teacher.begin(&first, game.id, &self.stop)?;
        let mut appraise = |position: &Game| {
            let Appraisal { win_rate, score, line } = teacher.appraise(position, &self.stop)?;
            let standing = match position.to_play() {
                _ if self.stop.load(Relaxed) => return Err(Error::interrupted()),
                Color::Black => Standing { win_rate, score },
                Color::White => Standing { win_rate: 1.0 - win_rate, score: score.map(|it| -it) },
            };
            Ok((standing, line))
        };
        let (mut before, mut line) = appraise(&first)?;
        for (number, &(color, played)) in (1..).zip(game.record.moves()).skip(given) {
            let (after, next) = appraise(&game.position(number))?;
            line.truncate(LONGEST_LINE);
            game.moves.push(Judged { number, color, played, line, before, after });
            (before, line) = (after, next);
            progress.inc(1);
        }
        Ok(())
    }

    fn offer<T>(
        &self,
        sample: &mut Sample<T>,
        id: u64,
        names: [&str; 2],
        item: impl FnOnce() -> T,
    ) {
        if self.game.is_none_or(|only| only == id)
            && self.player.as_ref().is_none_or(|it| names.contains(&&**it))
        {
            sample.seen += 1;
            sample.kept.insert((derive_seed(0, id), id), item());
            if sample.kept.len() > self.most_games {
                sample.kept.pop_last();
            }
        }
    }

    fn of_run(&self) -> Result<(Vec<Waiting>, u64)> {
        let (folder, mut sample) =
            (Folder::open(&self.path)?, Sample { kept: BTreeMap::new(), seen: 0 });
        for row in folder.records()? {
            let row = row?;
            self.offer(&mut sample, row.game, [&row.black, &row.white], || row.clone());
        }
        let referee = folder
            .experiment
            .referee()
            .inspect_err(|_| warn("the opening book has gone, so its moves count as the players'"))
            .ok();
        let texts = folder.sgf(&Vec::from_iter(sample.kept.keys().map(|key| key.1)))?;
        let (mut waiting, mut skipped) = (Vec::new(), 0);
        for row in sample.kept.into_values() {
            let text = texts.get(&row.game).ok_or("the folder has no record of it".to_owned());
            let record =
                text.and_then(|text| sgf::read(text.as_bytes()).map_err(|why| why.to_string()));
            let given = referee.as_ref().map_or(0, |it| it.opening_moves(row.opening));
            match record
                .and_then(|record| self.prepare(row.game, [row.black, row.white], record, given))
            {
                Ok(game) => waiting.push(game),
                Err(cause) => skip(&mut skipped, &self.path, row.game, &cause),
            }
        }
        Ok((waiting, sample.seen))
    }

    fn of_files(&self) -> Result<(Vec<Waiting>, u64)> {
        let (mut sample, mut id, mut skipped) = (Sample { kept: BTreeMap::new(), seen: 0 }, 0, 0);
        let paths = records_under(std::slice::from_ref(&self.path))?;
        for path in &paths {
            for (record, number) in sgf::read_all(&files::read(path, sgf::MAX_BYTES)?).zip(1..) {
                id += 1;
                match record {
                    Ok(record) => {
                        let name = |name: &Option<String>, color: Color| {
                            name.as_deref().unwrap_or(color.name()).replace(char::is_control, " ")
                        };
                        let names = [
                            name(&record.info.black, Color::Black),
                            name(&record.info.white, Color::White),
                        ];
                        self.offer(&mut sample, id, [&names[0], &names[1]], || {
                            (path, number, names.clone(), record)
                        });
                    }
                    Err(cause) => skip(&mut skipped, path, number, &cause.to_string()),
                }
            }
        }
        let (mut waiting, is_alone) = (Vec::new(), sample.kept.len() == 1);
        for ((_, id), (path, number, names, record)) in sample.kept {
            if is_alone {
                record
                    .warnings
                    .iter()
                    .for_each(|warning| warn(format_args!("{}: {warning}", path.display())));
            }
            let lacks_komi = record.komi.or(self.komi).is_none();
            match self.prepare(id, names, record, 0) {
                Ok(game) => waiting.push(game),
                Err(cause) => skip(&mut skipped, path, number, &cause),
            }
            if lacks_komi && is_alone {
                warn("the file gives no komi, so assuming none (--komi)");
            }
        }
        Ok((waiting, sample.seen))
    }

    /// The game with the flags' terms, or else why it cannot be reviewed.
    fn prepare(
        &self,
        id: u64,
        names: [String; 2],
        mut record: Record,
        given: usize,
    ) -> Result<Waiting, String> {
        (record.rules, record.komi) = (self.rules.or(record.rules), self.komi.or(record.komi));
        let length = record.moves().len();
        if record.replay().map_err(|why| why.to_string())?.moves().len() < length {
            return Err("stones are set up in the middle of it".to_owned());
        }
        if length <= given {
            return Err("its players made no move".to_owned());
        }
        Ok((Reviewed { id, names, record, moves: Vec::new() }, given))
    }
}

fn skip(skipped: &mut u64, path: &Path, game: u64, cause: &str) {
    *skipped += 1;
    if *skipped <= MOST_WARNINGS {
        warn(format_args!("{}, game {game}: skipped: {cause}", path.display()));
    }
}

/// The positions before these moves, as an SGF collection that `--openings` reads, and their number.
pub(crate) fn book(mistakes: &[Mistake]) -> (String, usize) {
    let (mut text, mut seen, mut left_out) = (String::new(), HashSet::new(), 0);
    for (game, judged) in mistakes {
        let (end, size) = (judged.number - 1, game.record.size);
        let start = game.position(end.saturating_sub(BOOK_MOVES));
        let mut opening =
            Game::from_position(*start.board(), start.to_play(), start.rules(), start.komi());
        let last = &game.record.moves()[start.moves().len()..end];
        let is_legal = last.iter().all(|&(color, mv)| opening.play(color, mv).is_ok());
        let mut info = GameInfo::default();
        info.comment = Some(format!(
            "Game {}, before move {}: {} played {}, and {} was better.",
            game.id,
            judged.number,
            game.name(judged.color),
            judged.played,
            judged.line[0]
        ));
        let entry = sgf::write(&opening, &info, &[]);
        // A book has one size of board, and black stones alone would be read as a handicap.
        let fits = size == mistakes[0].0.record.size
            && sgf::read(entry.as_bytes()).is_ok_and(|it| it.handicap == 0);
        if !(is_legal && fits && opening.to_play() == judged.color && !opening.is_over()) {
            left_out += 1;
        } else if seen.insert(fingerprint(&opening)) {
            text += &entry;
        }
    }
    if left_out > 0 {
        warn(format_args!(
            "left out of the book: {} on another board, or that no opening can lead to",
            counted(left_out, "position")
        ));
    }
    (text, seen.len())
}
