//! Game records as training data, with the moves that were played or with a `teacher`'s opinions.

mod teacher;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::ProgressBar;
use oteai_core::sgf::{self, Record};
use oteai_core::{Outcome, Rules, Victory};
use oteai_mcts::ownership;
use serde_json::{Value, json};

use crate::common::seeds::{derive_seed, sha256};
use crate::common::{corpus, files, terminal};
use crate::game::positions::{End, Positions, toward};
use crate::store::{Claim, Data, Folder, Origin, data_files, replace};
use crate::{Error, Result};
use teacher::Teacher;
pub(crate) use teacher::Tuition;

/// What the folder was made from. Only the same conversion may continue it.
const SOURCES: &str = "sources.json";
/// Game n of file f has the id f times this, plus n.
const IDS_A_FILE: u64 = 10_000_000;
const MOST_WARNINGS: u64 = 5;

pub(crate) struct Conversion {
    pub(crate) files: Vec<PathBuf>,
    /// For the records that name none.
    pub(crate) rules: Rules,
    pub(crate) tuition: Option<Tuition>,
    pub(crate) threads: usize,
    pub(crate) out: PathBuf,
    pub(crate) stop: Arc<AtomicBool>,
}

#[derive(Default)]
pub(crate) struct Converted {
    pub(crate) games: u64,
    pub(crate) positions: u64,
    pub(crate) skipped: u64,
    pub(crate) files: Vec<String>,
}

impl Conversion {
    pub(crate) fn run(&self, progress: &ProgressBar) -> Result<Converted> {
        let teachers = (0..self.threads).map(|_| Teacher::new(self.tuition.as_ref()));
        let mut teachers = teachers.collect::<Result<Vec<Teacher>>>()?;
        let sources = self.sources()?;
        let _claim = Claim::take(&self.out)?;
        self.continue_from(&sources)?;
        let shared = Mutex::new((Data::open(&self.out, |_| true)?, Converted::default()));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let games =
            Mutex::new(self.files.iter().zip(0..).flat_map(|(path, file)| games_of(path, file)));
        let next = || games.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |teacher: &mut Teacher| {
            while let Some((id, place, record)) = next().transpose()? {
                let usable =
                    record.map_err(|why| why.to_string()).and_then(|record| self.usable(record));
                let (record, outcome) = match usable {
                    Ok(usable) => usable,
                    Err(cause) => {
                        let skipped = &mut lock().1.skipped;
                        *skipped += 1;
                        if *skipped <= MOST_WARNINGS {
                            progress.suspend(|| {
                                terminal::warn(format_args!("{place}: skipped: {cause}"))
                            });
                        }
                        continue;
                    }
                };
                let is_new = !lock().0.has(id);
                let positions = is_new
                    .then(|| self.positions(id, &record, outcome, teacher))
                    .transpose()
                    .map_err(|error| error.at(place))?;
                let (data, done) = &mut *lock();
                positions.iter().try_for_each(|positions| data.add(id, positions))?;
                (done.games, done.positions) =
                    (done.games + 1, done.positions + record.moves().len() as u64);
                progress.inc(record.moves().len() as u64);
                if data.is_due() {
                    data.pack()?;
                }
            }
            Ok(())
        };
        let ended = self.side_by_side(&mut teachers, work);
        let (mut data, done) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        ended.and(data.pack())?;
        Ok(Converted { files: data_files(&self.out), ..done })
    }

    /// The first failure stops the others, and is the one that is given.
    fn side_by_side(
        &self,
        teachers: &mut [Teacher],
        work: impl Fn(&mut Teacher) -> Result<()> + Sync,
    ) -> Result<()> {
        let first = std::sync::OnceLock::new();
        std::thread::scope(|scope| {
            for teacher in teachers {
                scope.spawn(|| {
                    if let Err(error) = work(teacher) {
                        first.get_or_init(|| {
                            if self.stop.swap(true, Relaxed) { Error::interrupted() } else { error }
                        });
                    }
                });
            }
        });
        first.into_inner().map_or(Ok(()), Err)
    }

    fn sources(&self) -> Result<Value> {
        let source = |path: &PathBuf| {
            let checksum =
                File::open(path).and_then(sha256).map_err(|cause| Error::reading(path, cause))?;
            Ok(
                json!({ "name": path.file_name().map(|name| name.to_string_lossy()), "sha256": checksum }),
            )
        };
        let teacher = self.tuition.as_ref().map(|Tuition { player, analyser, time }| {
            let files = Origin::of(player, oteai_core::Size::MAX).files;
            json!({
                "player": player.recipe().to_table(), "files": files,
                "command": analyser.map(|it| it.to_string()), "seconds": time.as_secs_f64(),
            })
        });
        let files = self.files.iter().map(source).collect::<Result<Vec<Value>>>()?;
        Ok(json!({ "rules": self.rules.name(), "teacher": teacher, "files": files }))
    }

    fn continue_from(&self, sources: &Value) -> Result<()> {
        let (path, text) = (self.out.join(SOURCES), format!("{sources:#}\n"));
        let is_other = Data::is_in(&self.out)
            && !fs::read(&path).is_ok_and(|stored| stored == text.as_bytes());
        if is_other || Folder::is_one(&self.out) {
            let cause =
                "this folder holds a run, or data from other files, other rules or another teacher";
            return Err(Error::input(cause).at(self.out.display()).hint("give another --out"));
        }
        replace(&path, &text).map_err(|cause| Error::writing(&path, cause))
    }

    /// The record with its rules, and Black's outcome; or else why it teaches nothing.
    fn usable(&self, mut record: Record) -> Result<(Record, i8), String> {
        record.rules.get_or_insert(self.rules);
        record.replay().map_err(|why| why.to_string())?;
        let outcome = match record.info.result {
            _ if record.moves().is_empty() => return Err("it has no moves".to_owned()),
            Some(Outcome::Win(_, Victory::Time | Victory::Forfeit) | Outcome::Void) | None => {
                return Err("it has no result that was reached on the board".to_owned());
            }
            Some(outcome) => outcome.winner().map_or(0, |color| toward(color) as i8),
        };
        Ok((record, outcome))
    }

    fn positions(
        &self,
        id: u64,
        record: &Record,
        outcome: i8,
        teacher: &mut Teacher,
    ) -> Result<Positions> {
        let after = |moves| record.replay_to(moves).expect("the record has been replayed");
        let (mut game, mut turns) = (after(0), Vec::new());
        teacher.begin(&game, derive_seed(1, id), &self.stop)?;
        for &(color, mv) in record.moves() {
            game.set_to_play(color);
            turns.push(teacher.turn(&game, mv, &self.stop)?);
            if self.stop.load(Relaxed) {
                return Err(Error::interrupted());
            }
            // A record may repeat a position that its rules forbid.
            if game.play(color, mv).is_err() {
                game = after(turns.len());
            }
        }
        let mut end = End::unknown(record.size);
        if let Some(margin) = record.info.result.and_then(Outcome::margin) {
            // Where our count differs, the record is unfinished or its dead stones were misjudged.
            let count = ownership::count(&game);
            end = if count.margin() == margin {
                End::counted(&game, &count)
            } else {
                End { score: margin as f32, ..end }
            };
        }
        Ok(Positions::of_game(id, record.size, &turns, outcome, &end))
    }
}

/// A game's id, its place in words, and its record.
type Found = (u64, String, Result<Record, sgf::SgfError>);

fn games_of(path: &Path, file: u64) -> Vec<Result<Found>> {
    let found = |(record, number)| {
        Ok((file * IDS_A_FILE + number, format!("{}, game {}", path.display(), number + 1), record))
    };
    match files::read(path, sgf::MAX_BYTES) {
        Ok(bytes) => sgf::read_all(&bytes).zip(0u64..).map(found).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// The SGF files under these paths, of which there must be one.
pub(crate) fn records_under(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let files = corpus::sgf_files(paths)?;
    let first = paths.first().map_or(Path::new("."), PathBuf::as_path);
    if files.is_empty() {
        Err(Error::input("there is no SGF file in it").at(first.display()))
    } else {
        Ok(files)
    }
}
