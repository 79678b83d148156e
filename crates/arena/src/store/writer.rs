//! Locking a run folder, and adding games to it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use oteai_system::files::{Lock, cut, lock};

use super::archive::Archive;
use super::data::{DATA, Data, Packed};
use super::rounds::add_rounds;
use super::rows::End;
use super::{
    EXPERIMENT, Folder, GAMES, IdSet, LOGS, PROVENANCE, Provenance, RESUMABLE, ROUNDS, Singles, row,
};
use crate::common::settings::Draft;
use crate::common::terminal::{note, warn};
use crate::common::writing;
use crate::experiment::Experiment;
use crate::game::positions::Positions;
use crate::game::record::GameRecord;
use crate::schedule::Round;
use crate::upgrade::games::Layout;
use crate::{Error, Result};

const LOCK: &str = ".lock";
/// A process that has just been killed may hold its lock this much longer.
const A_MOMENT: Duration = Duration::from_millis(100);
/// A copy of experiment.toml as it was last played, by which an edit to that file is noticed.
pub(super) const PLAYED: &str = ".played.toml";

/// The sole right to write to a run folder. The system takes it back when the process ends.
pub(crate) struct Claim {
    path: PathBuf,
    packed: OnceLock<Packed>,
    _lock: Lock,
}

impl Claim {
    pub(crate) fn take(path: &Path) -> Result<Self> {
        Self::wait_for(path, A_MOMENT)
    }

    pub(crate) fn wait_for(path: &Path, patience: Duration) -> Result<Self> {
        Folder::check_is_ours(path)?;
        Self::lock(path, |waited| waited < patience)
    }

    /// Waits for its turn, however long that takes, unless `stop` is set.
    pub(crate) fn in_turn(path: &Path, stop: &AtomicBool) -> Result<Self> {
        let mut has_said = false;
        Folder::check_is_ours(path)?;
        Self::lock(path, |waited| {
            if waited > A_MOMENT && !std::mem::replace(&mut has_said, true) {
                note(format_args!(
                    "Waiting for another command to finish with {}.",
                    path.display()
                ));
            }
            !stop.load(Ordering::Relaxed)
        })
        .map_err(|error| if stop.load(Ordering::Relaxed) { Error::interrupted() } else { error })
    }

    /// For a folder that is not a run's. The caller has checked that it may write there.
    pub(crate) fn of_checked(path: &Path) -> Result<Self> {
        Self::lock(path, |waited| waited < A_MOMENT)
    }

    fn lock(path: &Path, waits_on: impl FnMut(Duration) -> bool) -> Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| lock(&path.join(LOCK), waits_on))
            .map_err(|cause| {
                Error::writing(path, cause).hint("give --out a folder that you can write to")
            })?;
        match &lock {
            Lock::Held(_) => {}
            Lock::Busy => {
                let error =
                    Error::failed("this folder is in use: another oteai process has it locked");
                return Err(error
                    .at(path.display())
                    .hint("wait for that one to end, or give another --out"));
            }
            // Some cluster file systems have no locks, and runs must still work there.
            Lock::Unsupported(cause) => warn(format_args!(
                "{} cannot be locked ({cause}): start no second run on it",
                path.display()
            )),
        }
        Ok(Self { path: path.to_owned(), packed: OnceLock::new(), _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The training data as it was found. Nobody else can add to it, so it is read once.
    pub(super) fn packed(&self) -> Result<Packed> {
        let packed = self.packed.get().cloned().map_or_else(|| Packed::read(&self.path), Ok)?;
        Ok(self.packed.get_or_init(|| packed).clone())
    }

    /// Takes these games out of games.csv, so that they are played again.
    pub(crate) fn remove_rows(&self, experiment: &Experiment, games: &IdSet) -> Result<()> {
        let (mut rows, mut lines) = (Folder::rows_of(&self.path, experiment)?, HashSet::new());
        while let Some(record) = rows.next().transpose()? {
            lines.extend(games.contains(record.game).then(|| rows.line()));
        }
        let path = rows.path().to_owned();
        // Not every file system replaces a file that is open.
        drop(rows);
        let text = fs::read(&path).map_err(|cause| Error::reading(&path, cause))?;
        let numbered = text.split_inclusive(|&byte| byte == b'\n').zip(1..);
        let kept: Vec<&[u8]> =
            numbered.filter(|it| !lines.contains(&it.1)).map(|it| it.0).collect();
        writing::replace(&path, kept.concat())
    }

    /// Stores the experiment and what plays it, and opens games.csv, whose reader came to `end`, for appending.
    pub(crate) fn into_writer(
        self,
        experiment: &Experiment,
        provenance: &Provenance,
        end: &End,
    ) -> Result<Writer> {
        let text = experiment.to_text();
        let is_new = end.ids.is_empty() && !Folder::has_begun(&self.path, &text);
        if is_new && experiment.plan.keeps_positions() && !super::data_files(&self.path).is_empty()
        {
            return Err(Error::input("this folder holds training data, but none of its games")
                .at(self.path.display())
                .hint("give another --out"));
        }
        let has_secrets = experiment
            .players
            .iter()
            .filter_map(|it| it.recipe().program())
            .any(|it| !it.env.is_empty());
        let write = if has_secrets { writing::replace_privately } else { writing::replace };
        for name in [PLAYED, EXPERIMENT] {
            write(&self.path.join(name), &text)?;
        }
        writing::replace(&self.path.join(PROVENANCE), provenance.to_text())?;
        if is_new {
            // With no game played, the rounds may be those of another experiment.
            let _ = fs::remove_file(self.path.join(ROUNDS));
        }
        let path = self.path.join(GAMES);
        let open = || {
            let mut games = File::options().append(true).create(true).open(&path)?;
            if end.torn {
                cut(&path, end.sound_bytes)?;
                warn(format_args!(
                    "{}: the last row was cut short, and has been removed",
                    path.display()
                ));
            }
            if end.sound_bytes == 0 {
                games.write_all((row::header(&experiment.plan.columns()) + "\n").as_bytes())?;
            } else if end.lacks_line_end {
                games.write_all(b"\n")?;
            }
            Ok((games.metadata()?.len(), games))
        };
        let (bytes, games) = open().map_err(|cause| Error::writing(&path, cause))?;
        Ok(Writer {
            archive: Archive::open(&self.path, &end.ids)?,
            data: experiment
                .plan
                .keeps_positions()
                .then(|| Data::open(&self, |game| end.ids.contains(game)))
                .transpose()?,
            rounds: None,
            games,
            bytes,
            layout: end.layout,
            claim: self,
        })
    }
}

impl Folder {
    /// Refuses a folder that is not a run's, unless it is new or empty. Gives a run's experiment.
    fn check_is_ours(path: &Path) -> Result<Option<Draft>> {
        if !Self::is_one(path) {
            // An engine that failed its check has left its logs, and nothing else.
            let checked =
                writing::check_folder(path, |name| name == LOGS && path.join(LOCK).is_file());
            // Another process may have begun a run there meanwhile.
            if checked.is_ok() || !Self::is_one(path) {
                return checked.map(|()| None);
            }
        }
        let draft = crate::upgrade::open_experiment(&path.join(EXPERIMENT))?.archived();
        if !draft.table().contains_key("format") {
            let cause =
                "this folder holds an experiment.toml of your own, which a run would overwrite";
            return Err(Error::input(cause).at(path.display()).hint("give another --out"));
        }
        Ok(Some(draft))
    }

    /// The experiment that the games at `path` belong to, if there are any.
    pub(crate) fn played(path: &Path) -> Result<Option<Experiment>> {
        let Some(draft) = Self::check_is_ours(path)? else { return Ok(None) };
        let mut experiment = Experiment::read(&draft)?;
        if Self::is_edited(path, &draft) {
            experiment =
                Experiment::read(&crate::upgrade::open_experiment(&path.join(PLAYED))?.archived())?;
        }
        let has_games = |path: &Path| {
            Self::rows_of(path, &experiment).map_or(true, |mut rows| rows.next().is_some())
        };
        Ok((has_games(path) || Self::shards(path).iter().any(|shard| has_games(shard)))
            .then_some(experiment))
    }

    /// Whether experiment.toml has changed since it was played.
    pub(super) fn is_edited(path: &Path, draft: &Draft) -> bool {
        path.join(PLAYED).is_file() && !Self::has_begun(path, draft.text())
    }

    /// Whether the folder was last set up for the experiment with this text.
    pub(crate) fn has_begun(path: &Path, text: &str) -> bool {
        fs::read(path.join(PLAYED)).is_ok_and(|played| played == text.as_bytes())
    }

    /// Frees the space of a folder whose games are all stored elsewhere, as far as it can.
    pub(crate) fn remove_games(path: &Path) {
        let _ = fs::remove_dir_all(path.join("sgf"));
        let _ = fs::remove_dir_all(path.join(DATA));
        for name in [GAMES, EXPERIMENT, PROVENANCE, ROUNDS, PLAYED, LOCK] {
            let _ = fs::remove_file(path.join(name));
        }
    }
}

/// Adds games to a claimed folder.
pub(crate) struct Writer {
    claim: Claim,
    games: File,
    bytes: u64,
    layout: Layout,
    archive: Archive,
    data: Option<Data>,
    rounds: Option<File>,
}

impl Writer {
    /// Stores a game. Once this returns, the game survives any end of the process.
    pub(crate) fn add(
        &mut self,
        record: &GameRecord,
        sgf: Option<&str>,
        positions: Option<&Positions>,
    ) -> Result<()> {
        if let Some((data, positions)) = self.data.as_mut().zip(positions) {
            data.add(record.game, positions)?;
        }
        if let Some(sgf) = sgf {
            self.archive.add(record.game, sgf)?;
        }
        let line = self.layout.fit(row::format(record));
        if let Err(cause) = self.games.write_all(line.as_bytes()) {
            // If even this fails, the next run finds a torn row and cuts it off.
            let _ = cut(&self.claim.path.join(GAMES), self.bytes);
            return Err(self.failed(cause).hint(RESUMABLE));
        }
        self.bytes += line.len() as u64;
        if self.data.as_ref().is_some_and(Data::is_due) { self.pack() } else { Ok(()) }
    }

    /// Puts all the training data so far into the files that users read.
    pub(crate) fn pack(&mut self) -> Result<()> {
        self.data.as_mut().map_or(Ok(()), Data::pack)
    }

    /// Copies the training data of these games of another folder. Their rows must follow.
    pub(crate) fn copy_positions(&mut self, source: &Path, games: &IdSet) -> Result<()> {
        self.data.as_mut().map_or(Ok(()), |data| data.copy(source, games))
    }

    pub(crate) fn add_rounds(&mut self, rounds: &[Round]) -> Result<()> {
        add_rounds(&self.claim.path, &mut self.rounds, rounds)
    }

    pub(crate) fn singles(&self) -> Arc<Singles> {
        self.archive.singles.clone()
    }

    /// A call that makes the rows so far survive a power cut too. It does not hold up `add`.
    pub(crate) fn syncer(&self) -> Result<impl Fn() -> Result<()> + use<>> {
        let games = self.games.try_clone().map_err(|cause| self.failed(cause))?;
        let path = self.claim.path.join(GAMES);
        Ok(move || games.sync_data().map_err(|cause| Error::writing(&path, cause)))
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::writing(&self.claim.path.join(GAMES), cause)
    }
}
