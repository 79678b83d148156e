//! The games still to play: a schedule, with the stored decisions and games given back to it.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::watch::Watch;
use crate::experiment::Experiment;
use crate::game::record::GameRecord;
use crate::report::Summary;
use crate::schedule::GameSetup;
use crate::schedule::{Decisions, Findings, Length, Schedule};
use crate::store::{End, Folder, Rows, read_rounds};
use crate::{Error, Result};

/// Hands out games and takes in results, keeping to the order that [`Schedule`] promises.
pub(crate) struct Queue {
    pub(crate) schedule: Box<dyn Schedule>,
    pub(crate) decisions: Decisions,
    /// What games.csv held at the start.
    pub(crate) stored: End,
    /// The games that count so far. An extended run may have stored others that no longer do.
    pub(crate) played: u64,
    pub(super) watch: Watch,
    ready: VecDeque<GameSetup>,
    /// The ids of each round that is out, oldest first, if the schedule is adaptive.
    rounds: VecDeque<Vec<u64>>,
    /// Results that wait for the rest of their round.
    results: HashMap<u64, GameRecord>,
    replay: Option<Replay>,
    /// The schedule has been asked for all that it can give before it gets the next round.
    asked: bool,
}

impl Queue {
    /// Replays the games in `folder`, and refuses any that the experiment would not have played.
    pub(crate) fn load(
        experiment: &Experiment,
        folder: Option<&Path>,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let mut queue = Self {
            schedule: experiment.schedule(),
            decisions: Decisions::default(),
            stored: End::default(),
            played: 0,
            watch: Watch::default(),
            ready: VecDeque::new(),
            rounds: VecDeque::new(),
            results: HashMap::new(),
            replay: None,
            asked: false,
        };
        if let Some(folder) = folder {
            if queue.schedule.is_fixed() {
                queue.load_fixed(experiment, folder, stop)?;
            } else {
                let mut rows = Folder::rows_of(folder, experiment)?;
                for record in &mut rows {
                    let record = record?;
                    queue.watch.recall(&record);
                    queue.decisions.recall_game(record);
                    check(stop)?;
                }
                queue.stored = rows.finish()?;
                if queue.stored.ids.len() > 0 || Folder::has_begun(folder, &experiment.to_text()) {
                    read_rounds(folder, |round| _ = queue.decisions.recall(round))?;
                }
                let rows = Folder::rows_of(folder, experiment)?;
                queue.replay = Some(Replay { rows, early: HashMap::new() });
            }
        }
        while !queue.schedule.is_fixed() && queue.advance()? {
            check(stop)?;
        }
        Ok(queue)
    }

    /// Rows come in any order, so they are checked in flat memory by one sum of hashes over the
    /// rows and one over the schedule. Only if those differ is the guilty row looked for.
    fn load_fixed(
        &mut self,
        experiment: &Experiment,
        folder: &Path,
        stop: &AtomicBool,
    ) -> Result<()> {
        let mut rows = Folder::rows_of(folder, experiment)?;
        let (mut sum, results) = (0u64, experiment.plan.result_columns());
        for record in &mut rows {
            let record = record?;
            sum = sum.wrapping_add(record.key(results));
            self.schedule.record(&record);
            self.watch.recall(&record);
            check(stop)?;
        }
        self.stored = rows.finish()?;
        let ids = &self.stored.ids;
        self.played = ids.len();
        let expected = || {
            let games = experiment.fixed_games().filter(|setup| ids.contains(setup.id));
            games.take(ids.len() as usize).map(|setup| (setup.id, setup.key(results)))
        };
        if expected().fold(0u64, |sum, (_, hash)| sum.wrapping_add(hash)) == sum {
            return Ok(());
        }
        let expected: HashMap<u64, u64> = expected().collect();
        let mut rows = Folder::rows_of(folder, experiment)?;
        while let Some(record) = rows.next().transpose()? {
            if expected.get(&record.game) != Some(&record.key(results)) {
                return Err(rows.locate(stranger(record.game)));
            }
        }
        Err(changed_meanwhile(rows.path()))
    }

    /// The next game to play. `None` means that there is none until more results are in.
    pub(crate) fn take(&mut self) -> Option<GameSetup> {
        while self.ready.is_empty() && self.schedule.is_fixed() {
            let round = self.schedule.next_round(&mut self.decisions);
            if round.is_empty() {
                break;
            }
            self.ready
                .extend(round.into_iter().filter(|setup| !self.stored.ids.contains(setup.id)));
        }
        self.ready.pop_front()
    }

    pub(crate) fn finish(&mut self, record: GameRecord) -> Result<()> {
        self.played += 1;
        if self.schedule.is_fixed() {
            self.schedule.record(&record);
        } else {
            self.results.insert(record.game, record);
            while self.advance()? {}
        }
        Ok(())
    }

    /// Tops up the rounds that are out, then gives the schedule the oldest if all of it is in.
    fn advance(&mut self) -> Result<bool> {
        while !self.asked && self.rounds.len() < self.schedule.rounds_ahead().max(1) {
            let round = self.schedule.next_round(&mut self.decisions);
            if round.is_empty() {
                break;
            }
            self.rounds.push_back(round.iter().map(|setup| setup.id).collect());
            for setup in round {
                match &mut self.replay {
                    Some(replay) if self.stored.ids.contains(setup.id) => {
                        self.results.insert(setup.id, replay.find(&setup)?);
                        self.played += 1;
                    }
                    _ => self.ready.push_back(setup),
                }
            }
        }
        // Games tend to end in order, so the last is the quickest to show a round unfinished.
        let all_in = |round: &Vec<u64>| round.iter().rev().all(|id| self.results.contains_key(id));
        self.asked = !self.rounds.front().is_some_and(all_in);
        if !self.asked {
            for id in self.rounds.pop_front().unwrap_or_default() {
                self.schedule.record(&self.results.remove(&id).expect("ids are unique"));
            }
        }
        Ok(!self.asked)
    }

    /// The games of an adaptive schedule that are out, and not yet handed to anyone.
    pub(crate) fn ready(&self) -> impl ExactSizeIterator<Item = &GameSetup> {
        self.ready.iter()
    }

    /// What the games so far show.
    pub(crate) fn results(&self, folder: Option<&Path>) -> (Findings, Summary) {
        let mut findings = self.schedule.findings();
        if let (Findings::SelfPlayed(found), Some(folder)) = (&mut findings, folder) {
            found.files = crate::store::data_files(folder);
        }
        let summary = Summary::of(&findings, &self.watch.incidents);
        (findings, summary)
    }

    /// The games so far and in all, unless the run is over.
    pub(crate) fn unfinished(&self) -> Option<(u64, Length)> {
        (!self.is_over()).then(|| (self.played, self.schedule.length()))
    }

    pub(crate) fn is_over(&self) -> bool {
        if self.schedule.is_fixed() {
            self.played >= self.schedule.length().games()
        } else {
            self.rounds.is_empty()
        }
    }

    /// Every game that can be played without waiting for a result.
    pub(crate) fn playable(&mut self) -> impl Iterator<Item = GameSetup> {
        std::iter::from_fn(|| self.take())
    }
}

/// Finds stored games for an adaptive schedule. It asks for them in nearly the order of the file,
/// so few are held at a time.
struct Replay {
    rows: Rows,
    early: HashMap<u64, (GameRecord, u64)>,
}

impl Replay {
    fn find(&mut self, setup: &GameSetup) -> Result<GameRecord> {
        loop {
            if let Some((record, line)) = self.early.remove(&setup.id) {
                let error = || stranger(setup.id).at_line(self.rows.path(), line);
                return if setup.key(0) == record.key(0) { Ok(record) } else { Err(error()) };
            }
            let Some(record) = self.rows.next().transpose()? else {
                return Err(changed_meanwhile(self.rows.path()));
            };
            self.early.insert(record.game, (record, self.rows.line()));
        }
    }
}

fn stranger(game: u64) -> Error {
    Error::input(format!("this row is not game {game} as this experiment plays it"))
        .hint("its players, board, seed or parameters differ; the file is left as it was")
}

fn changed_meanwhile(path: &Path) -> Error {
    Error::failed("the file changed while it was being read").at(path.display())
}

fn check(stop: &AtomicBool) -> Result<()> {
    if stop.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
}
