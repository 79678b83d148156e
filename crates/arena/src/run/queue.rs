//! The games still to play: a schedule, with the stored decisions and games given back to it.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::variety::Variety;
use crate::experiment::Experiment;
use crate::game::incidents::{Course, Incidents};
use crate::game::record::GameRecord;
use crate::report::Summary;
use crate::schedule::GameSetup;
use crate::schedule::{Decisions, Findings, Length, Schedule};
use crate::store::{Data, End, Folder, Rows, read_rounds};
use crate::{Error, Result};

/// An adaptive run that has nothing else for this long will learn no more.
const MOST_REPEATS_IN_A_ROW: u64 = 200;

/// Hands out games and takes in results, keeping to the order that [`Schedule`] promises.
pub(crate) struct GameQueue {
    pub(crate) schedule: Box<dyn Schedule>,
    pub(crate) decisions: Decisions,
    /// What games.csv held at the start.
    pub(crate) stored: End,
    /// The games that count so far. An extended run may have stored others that no longer do.
    pub(crate) played: u64,
    pub(super) has_forfeits: bool,
    incidents: Incidents,
    /// Unless the run has openings of its own, or is to have none.
    variety: Option<Variety>,
    has_openings: bool,
    /// Since this process began.
    repeats_in_a_row: u64,
    ready: VecDeque<GameSetup>,
    /// The ids of each round that is out, oldest first, if the schedule is adaptive.
    rounds: VecDeque<Vec<u64>>,
    /// Results that wait for the rest of their round.
    results: HashMap<u64, GameRecord>,
    replay: Option<Replay>,
    /// The schedule has been asked for all that it can give before it gets the next round.
    asked: bool,
}

impl GameQueue {
    /// Replays the games in `folder`, and refuses any that the experiment would not have played.
    pub(crate) fn load(
        experiment: &Experiment,
        folder: Option<&Path>,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let schedule = experiment.schedule();
        let mut queue = Self {
            variety: experiment
                .varies_openings()
                .then(|| Variety::new(schedule.games_follow_ids())),
            has_openings: experiment.conditions.has_openings(),
            schedule,
            decisions: Decisions::default(),
            stored: End::default(),
            played: 0,
            has_forfeits: false,
            incidents: Incidents::default(),
            repeats_in_a_row: 0,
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
                    queue.notice(&record);
                    queue.decisions.recall_game(record);
                    Error::if_stopped(stop)?;
                }
                queue.stored = rows.finish()?;
                if !queue.stored.ids.is_empty() || Folder::has_begun(folder, &experiment.to_text())
                {
                    read_rounds(folder, |round| _ = queue.decisions.recall(round))?;
                }
                let rows = Folder::rows_of(folder, experiment)?;
                queue.replay = Some(Replay { rows, early: HashMap::new() });
            }
        }
        while !queue.schedule.is_fixed() && queue.advance()? {
            Error::if_stopped(stop)?;
        }
        queue.repeats_in_a_row = 0;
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
            self.notice(&record);
            self.record(record);
            Error::if_stopped(stop)?;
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
        if self.is_exhausted() { None } else { self.ready.pop_front() }
    }

    /// Whether the players have run out of new games, so that an adaptive run would never end.
    pub(super) fn is_exhausted(&self) -> bool {
        self.repeats_in_a_row >= MOST_REPEATS_IN_A_ROW
            && !self.schedule.is_fixed()
            && !self.schedule.sets_players_aside()
    }

    /// Settles the opening of a game that this process is about to play. A game that may yet have
    /// to vary begins without one, so that no core waits.
    pub(super) fn begin(&mut self, setup: &mut GameSetup) {
        if let Some(variety) = self.staged_variety() {
            let names = [setup.black.name(), setup.white.name()];
            setup.varies = variety.varies(setup.id, names) == Some(true);
            if !setup.varies {
                variety.send(setup);
            }
        }
    }

    /// Whether a game that has ended is to be kept. If not, it is put back, to be played with an
    /// opening. `None` means that it must wait for games that are still out.
    pub(super) fn keeps(&mut self, setup: &GameSetup, record: &GameRecord) -> Option<bool> {
        let Some(variety) = self.staged_variety().filter(|_| !setup.varies) else {
            return Some(true);
        };
        let varies = variety.varies(record.game, [&record.black, &record.white])?;
        variety.take_back(record);
        if varies {
            self.ready.push_front(setup.clone());
        }
        Some(!varies)
    }

    fn staged_variety(&mut self) -> Option<&mut Variety> {
        self.variety.as_mut().filter(|it| it.is_staged)
    }

    /// Takes note of a game as soon as it is stored, ahead of its round.
    pub(super) fn notice(&mut self, record: &GameRecord) {
        self.has_forfeits |= record.is_forfeit();
        self.staged_variety().into_iter().for_each(|variety| variety.add(record));
    }

    /// Every game reaches the schedule through here, so that none counts a repeat.
    fn record(&mut self, mut record: GameRecord) {
        let names = [&*record.black, &*record.white];
        record.is_repeat = self.incidents.add(names, record.winner, Course::of(&record));
        self.incidents.varied += u64::from(record.opening.is_some() && !self.has_openings);
        self.repeats_in_a_row = if record.is_repeat { self.repeats_in_a_row + 1 } else { 0 };
        self.variety.iter_mut().filter(|it| !it.is_staged).for_each(|it| it.add(&record));
        self.schedule.record(&record);
    }

    pub(crate) fn finish(&mut self, record: GameRecord) -> Result<()> {
        self.played += 1;
        if self.schedule.is_fixed() {
            self.record(record);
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
            for mut setup in round {
                if let Some(variety) = self.variety.as_ref().filter(|it| !it.is_staged) {
                    let wanted = variety.varies(setup.id, [setup.black.name(), setup.white.name()]);
                    setup.varies = self.decisions.vary(setup.id, wanted == Some(true));
                }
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
                let record = self.results.remove(&id).expect("ids are unique");
                self.record(record);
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
            found.positions = Data::count(folder);
        }
        let summary = Summary::of(&findings, &self.incidents);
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
