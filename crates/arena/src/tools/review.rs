//! Reviewing games: finding them, asking a judge about each position, and the book of the worst.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};

use indicatif::ProgressBar;
use oteai_core::sgf::{self, GameInfo, Record};
use oteai_core::{Color, Game};
use oteai_gtp::Appraisal;

use super::teacher::{Teacher, Tuition, side_by_side};
use crate::common::corpus::{Corpus, RecordFlags};
use crate::common::seeds::{derive_seed, sha256};
use crate::common::terminal::{counted, warn};
use crate::game::referee::fingerprint;
use crate::game::review::{Judged, Mistake, Review, Reviewed, Standing};
use crate::store::Folder;
use crate::{Error, Result, Span};

/// The moves of a variation that are kept.
const LONGEST_LINE: usize = 12;
/// An opening of the book ends with this many real moves, which a ko and a network's inputs need.
const BOOK_MOVES: usize = 2;
/// In the comment on each opening of the book.
const BEFORE_MOVE: &str = ", before move ";

#[derive(clap::Args)]
pub(crate) struct Reviewing {
    /// An SGF file, an archive or a folder of them, or a run folder
    pub(crate) path: PathBuf,
    /// The judge: `net`, `mcts` or a GTP engine that analyses
    #[arg(long = "with", value_name = "SPEC", default_value = "net:visits=40")]
    judge: String,
    /// How long an engine searches each position
    #[arg(long, value_name = "TIME", default_value = "0.5s")]
    time: Span,
    /// Only this game: its id in a run, or else its number from 1
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The most games to review, drawn at random
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    games: u32,
    /// Only this player's games and moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The costliest moves to list, of a game or of each player
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    worst: u16,
    #[command(flatten)]
    terms: RecordFlags,
    #[arg(skip)]
    pub(crate) stop: Arc<AtomicBool>,
}

/// A game with no move judged yet, and the moves at its start that its players did not choose.
type Waiting = (Reviewed, usize);

/// A random sample of the items given, which is the same in any order.
struct Sample<T> {
    kept: BTreeMap<(u64, u64), T>,
    seen: u64,
}

/// The games to review, and a judge for each thread.
pub(crate) struct Chosen {
    teachers: Vec<Teacher>,
    waiting: Vec<Waiting>,
    /// With no game yet.
    review: Review,
    /// The same for a later review that may take this one's place.
    pub(crate) subject: String,
}

impl Reviewing {
    pub(crate) fn choose(&self, threads: usize) -> Result<Chosen> {
        let mut corpus = self.terms.encoding.corpus();
        let judge = Tuition::new(&self.judge, "--with", None, self.time)?;
        let teachers = (0..threads).map(|_| Teacher::for_review(&judge));
        let mut teachers = teachers.collect::<Result<Vec<Teacher>>>()?;
        let found = match Folder::is_one(&self.path) {
            true => self.of_run(&mut corpus),
            false => self.of_files(&mut corpus),
        };
        let warnings = corpus.warnings();
        let (waiting, available) = found?;
        warnings.iter().for_each(warn);
        if waiting.is_empty() {
            let cause = match (self.game, &self.player) {
                (Some(game), _) => format!("there is no game {game} to review"),
                (_, Some(name)) => format!("there is no game of `{name}` to review"),
                _ => "there is no game to review".to_owned(),
            };
            return Err(Error::input(cause).at(self.path.display()));
        }
        // A folder is the same as it gains games. A file is known by its games, whatever its name.
        let mut subject = match self.path.is_dir() {
            true => {
                format!("{:?} {:?} {:?}", self.path.canonicalize().ok(), self.game, self.player)
            }
            false => String::new(),
        };
        for (game, _) in waiting.iter().filter(|_| !self.path.is_dir()) {
            let mut play = game.record.clone();
            (play.komi, play.rules) = (None, None);
            let text = play.write(&GameInfo::between(&game.names[0], &game.names[1]), &[]);
            // What comes before the size names the release.
            subject += &text[text.find("SZ[").unwrap_or(0)..];
        }
        teachers.truncate(waiting.len());
        let (judge, player, listed) =
            (judge.player.name().into(), self.player.clone(), self.worst.into());
        let (games, chosen) = (Vec::new(), waiting.len());
        let review = Review { judge, games, available, player, listed, chosen, warnings };
        Ok(Chosen { teachers, waiting, review, subject: sha256(subject) })
    }

    /// Gives the games that were finished, and what cut the review short if anything did.
    pub(crate) fn run(
        &self,
        games: Chosen,
        progress: &ProgressBar,
    ) -> Result<(Review, Option<Error>)> {
        let Chosen { mut teachers, waiting, mut review, .. } = games;
        progress.set_length(
            waiting.iter().map(|(it, given)| (it.record.moves().len() - given) as u64).sum(),
        );
        let (done, games) = mpsc::channel();
        let ended = side_by_side(
            &mut teachers,
            waiting.into_iter(),
            &self.stop,
            |teacher, (mut game, given)| {
                self.judge_game(teacher, &mut game, given, progress).map(|()| _ = done.send(game))
            },
        );
        review.games.extend(games.try_iter());
        review.games.sort_by_key(|game| game.id);
        match ended {
            Err(error) if review.games.is_empty() => Err(error),
            _ => Ok((review, ended.err())),
        }
    }

    fn judge_game(
        &self,
        teacher: &mut Teacher,
        game: &mut Reviewed,
        given: usize,
        progress: &ProgressBar,
    ) -> Result<()> {
        let appraise = |teacher: &mut Teacher, position: &Game| {
            let Appraisal { win_rate, score, line, .. } =
                teacher.appraise(position, 1.0, &self.stop)?;
            Error::if_stopped(&self.stop)?;
            let standing = match position.to_play() {
                Color::Black => Standing { win_rate, score },
                Color::White => Standing { win_rate: 1.0 - win_rate, score: score.map(|it| -it) },
            };
            Ok::<_, Error>((standing, line))
        };
        let mut last = None;
        game.record.walk::<Error>(|at| {
            let Some((color, played)) = at.next.filter(|_| at.played >= given) else {
                return Ok(());
            };
            // What a move leaves is the next one's position, unless stones are set up or the same
            // side moves again.
            let (before, mut line) = match last.take() {
                Some((mover, opinion)) if mover != color && !at.is_set_up => opinion,
                _ => {
                    teacher.begin(at.game, game.id, &self.stop)?;
                    appraise(teacher, at.game)?
                }
            };
            let (after, next) = appraise(teacher, &at.after()?)?;
            last = Some((color, (after, next)));
            line.truncate(LONGEST_LINE);
            game.moves.push(Judged { number: at.played + 1, color, played, line, before, after });
            progress.inc(1);
            Ok(())
        })?;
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
            if sample.kept.len() > self.games as usize {
                sample.kept.pop_last();
            }
        }
    }

    fn of_run(&self, corpus: &mut Corpus) -> Result<(Vec<Waiting>, u64)> {
        let (folder, mut sample) =
            (Folder::open(&self.path)?, Sample { kept: BTreeMap::new(), seen: 0 });
        for row in folder.records()? {
            let row = row?;
            let terms = (&row.black, &row.white, row.komi, row.size);
            if self.game.is_none()
                && row.fingerprint.is_some_and(|it| corpus.is_repeat((it, terms)))
            {
                continue;
            }
            self.offer(&mut sample, row.game, [&row.black, &row.white], || row.clone());
        }
        let referee = folder
            .experiment
            .referee()
            .inspect_err(|_| warn("the opening book has gone, so its moves count as the players'"))
            .ok();
        let texts = folder.sgf(&Vec::from_iter(sample.kept.keys().map(|key| key.1)))?;
        let mut waiting = Vec::new();
        for row in sample.kept.into_values() {
            let text = texts.get(&row.game).ok_or("the folder has no record of it".to_owned());
            let record =
                text.and_then(|text| sgf::read(text.as_bytes()).map_err(|why| why.to_string()));
            let given = referee.as_ref().map_or(0, |it| it.opening_moves(row.opening));
            match record
                .and_then(|record| self.prepare(row.game, [row.black, row.white], record, given))
            {
                Ok(game) => waiting.push(game),
                Err(cause) => {
                    corpus.skip(&format!("{}, game {}", self.path.display(), row.game), cause)
                }
            }
        }
        Ok((waiting, sample.seen))
    }

    fn of_files(&self, corpus: &mut Corpus) -> Result<(Vec<Waiting>, u64)> {
        let (mut sample, mut id) = (Sample { kept: BTreeMap::new(), seen: 0 }, 0);
        corpus.all_games(std::slice::from_ref(&self.path), |corpus, found| {
            if found.file != self.path && found.record.as_ref().is_ok_and(is_from_our_book) {
                return Ok(());
            }
            id += 1;
            let place = found.place();
            match found.record {
                _ if self.game.is_some_and(|only| only != id) => {}
                Ok(record) if corpus.is_copy(&record) => {}
                Ok(record) => {
                    let name = |name: &Option<String>, color: Color| {
                        name.as_deref().unwrap_or(color.name()).replace(char::is_control, " ")
                    };
                    let names = [
                        name(&record.info.black, Color::Black),
                        name(&record.info.white, Color::White),
                    ];
                    self.offer(&mut sample, id, [&names[0], &names[1]], || {
                        (place, names.clone(), record)
                    });
                }
                Err(cause) => corpus.skip(&place, cause),
            }
            Ok(())
        })?;
        let mut waiting = Vec::new();
        for ((_, id), (place, names, record)) in sample.kept {
            corpus.doubt(&place, &record);
            match self.prepare(id, names, record, 0) {
                Ok(game) => waiting.push(game),
                Err(cause) => corpus.skip(&place, cause),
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
        (record.rules, record.komi) =
            (self.terms.rules.or(record.rules), self.terms.komi.or(record.komi));
        record.replay().map_err(|why| why.to_string())?;
        if record.moves().len() <= given {
            return Err("its players made no move".to_owned());
        }
        Ok((Reviewed { id, names, record, moves: Vec::new() }, given))
    }
}

/// Whether [`book`] wrote it.
fn is_from_our_book(record: &Record) -> bool {
    let comment = record.info.comment.as_deref().unwrap_or_default();
    record.info.black.is_none()
        && comment.starts_with("Game ")
        && comment.contains(BEFORE_MOVE)
        && comment.ends_with(" was better.")
}

/// The positions before these moves, as an SGF collection that `--openings` reads, and their number.
pub(crate) fn book(mistakes: &[Mistake]) -> (String, usize) {
    let (mut text, mut seen, mut left_out) = (String::new(), HashSet::new(), 0);
    for (game, judged) in mistakes {
        let (end, size) = (judged.number - 1, game.record.size);
        // Set-up stones begin a game's own list of moves again.
        let first = end - game.position(end).moves().len().min(BOOK_MOVES);
        let start = game.position(first);
        let mut opening =
            Game::from_position(*start.board(), start.to_play(), start.rules(), start.komi());
        let last = &game.record.moves()[first..end];
        let is_legal = last.iter().all(|&(color, mv)| opening.play(color, mv).is_ok());
        let mut info = GameInfo::default();
        info.comment = Some(format!(
            "Game {}{BEFORE_MOVE}{}: {} played {}, and {} was better.",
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
