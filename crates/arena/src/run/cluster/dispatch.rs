//! Sending a run to Slurm: a job array of shards, and a merge that waits for it.
//!
//! Each task plays on top of the run folder, into a folder of its own, so no two processes write
//! to one file. The merge moves their games in. For an adaptive run it then submits the next round.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::jobs::Jobs;
use super::merge::{self, Copied};
use super::options::Options;
use super::scripts::Scripts;
use crate::common::terminal::counted;
use crate::experiment::Experiment;
use crate::report::{Summary, json::objects};
use crate::run::{Forecast, Runner, Shard};
use crate::store::{Changes, Claim, Folder, IdSet, SHARDS, SLURM, Writer};
use crate::{Error, Result};

/// Long enough for a cancelled task, or the command that submitted this job, to end.
const PATIENCE: Duration = Duration::from_secs(30);

/// A request to play a run through Slurm.
pub(crate) struct Dispatch<'a> {
    pub(crate) out: &'a Path,
    pub(crate) shards: u64,
    pub(crate) options: &'a Options,
    pub(crate) changes: Changes,
}

/// What can be played now, and is neither played nor queued.
#[derive(Default)]
pub(super) struct Missing {
    games: u64,
    /// The shards that have any of those games.
    tasks: BTreeSet<u64>,
    /// The games that the folder will hold once these and the queued ones are merged.
    expected: u64,
}

impl Missing {
    fn in_words(&self) -> String {
        format!("{} in {}", counted(self.games, "game"), counted(self.tasks.len() as u64, "task"))
    }
}

objects! {
    Preview(missing: &Missing, commands: Vec<String>, task: String, merge: String) {
        games: u64 = missing.games,
        tasks: Vec<u64> = missing.tasks.iter().copied().collect(),
        commands: Vec<String> = commands,
        script: String = task,
        merge_script: String = merge,
    }

    Submitted(missing: &Missing, arrays: Vec<u64>, merge: u64) {
        games: u64 = missing.games,
        tasks: Vec<u64> = missing.tasks.iter().copied().collect(),
        job: Option<u64> = arrays.first().copied(),
        jobs: Vec<u64> = arrays,
        merge_job: u64 = merge,
    }
}

impl Dispatch<'_> {
    /// The scripts, and the commands that would submit them.
    pub(crate) fn preview(&self, asked: &Experiment) -> Result<Summary> {
        let experiment = self.runner().forecast(asked)?.experiment;
        let missing = self.missing(&experiment, &BTreeSet::new())?;
        let scripts = Scripts::of_run(self, experiment.local.threads)?;
        let (commands, details) = scripts.preview(&missing.tasks);
        let details = if missing.games == 0 { String::new() } else { details };
        let (task, merge) = (scripts.task.text, scripts.merge.text);
        let answer = format!("This would submit {}.", missing.in_words());
        Ok(Summary::new(answer, details, Preview::of(&missing, commands, task, merge)))
    }

    /// Submits the games that are neither played nor queued. With none left, sums the run up.
    pub(crate) fn submit(&self, asked: &Experiment) -> Result<Summary> {
        let claim = Claim::take(self.out)?;
        let Forecast { mut experiment, again, .. } = self.runner().forecast(asked)?;
        self.runner().take_back_games(&claim, &experiment, &again)?;
        let mut jobs = Jobs::read(self.out)?;
        let busy = jobs.refresh()?;
        let (_writer, copied) = if busy.is_empty() {
            move_in(claim, &experiment, PATIENCE, self.changes)?
        } else if jobs.shards == self.shards {
            // Even before any game has ended, the queued tasks are bound to the stored experiment.
            let stored = Folder::open(self.out)?.experiment;
            experiment =
                experiment.continuing(&stored).map_err(|error| error.at(self.out.display()))?;
            merge::copy(&[], claim, &experiment, self.changes)?
        } else {
            return Err(Error::input(format!(
                "this run is still queued in {}",
                counted(jobs.shards, "shard")
            ))
            .at("--slurm")
            .hint("give that number, or wait for its jobs to end"));
        };
        self.send(&experiment, jobs, &busy, &copied)
    }

    /// The work of the merge job.
    pub(crate) fn after_round(&self, experiment: &Experiment) -> Result<Summary> {
        let claim = Claim::wait_for(self.out, PATIENCE)?;
        let experiment = self.runner().forecast(experiment)?.experiment;
        let (_writer, copied) = move_in(claim, &experiment, PATIENCE, self.changes)?;
        let expected = Jobs::read(self.out)?.expected;
        let stored = Folder::rows_of(self.out, &experiment)?.finish()?.ids.len();
        if stored >= expected {
            return self.send(&experiment, Jobs::default(), &BTreeSet::new(), &copied);
        }
        // Going on would undo a deliberate `scancel`, or send a failing task for ever.
        merge::conclude(self.out, &copied)?;
        Err(Error::failed(format!(
            "the tasks ended with {} unplayed",
            counted(expected - stored, "game")
        ))
        .hint("their logs say why; the same `oteai run --slurm` command submits what is missing"))
    }

    fn runner(&self) -> Runner {
        Runner { out: Some(self.out.to_owned()), changes: self.changes, ..Runner::default() }
    }

    /// The `busy` shards are queued.
    fn missing(&self, experiment: &Experiment, busy: &BTreeSet<u64>) -> Result<Missing> {
        let mut unmerged = IdSet::default();
        for shard in Folder::shards(self.out) {
            for record in Folder::rows_of(&shard, experiment)? {
                unmerged.insert(record?.game);
            }
        }
        let mut queue = merge::queue_of(self.out, experiment)?;
        let mut missing = Missing { expected: queue.stored.ids.len(), ..Missing::default() };
        for setup in queue.playable() {
            missing.expected += 1;
            let shard = Shard::of(setup.id, self.shards).number;
            if !unmerged.contains(setup.id) && !busy.contains(&shard) {
                missing.games += 1;
                missing.tasks.insert(shard);
            }
        }
        Ok(missing)
    }

    fn send(
        &self,
        experiment: &Experiment,
        mut jobs: Jobs,
        busy: &BTreeSet<u64>,
        copied: &Copied,
    ) -> Result<Summary> {
        let missing = self.missing(experiment, busy)?;
        if missing.games == 0 && busy.is_empty() {
            jobs.cancel_merge()?;
            Jobs::default().write(self.out)?;
            return Ok(merge::conclude(self.out, copied)?.0);
        }

        if missing.games > 0 {
            (jobs.shards, jobs.expected) = (self.shards, missing.expected);
        }
        let scripts = Scripts::of_run(self, experiment.local.threads)?;
        let (arrays, merge) = jobs.send(self.out, &scripts, &missing.tasks)?;
        let mut answer = match missing.games {
            0 => "Every missing game is queued already.".to_owned(),
            _ => format!("Submitted {} as {}.", missing.in_words(), Jobs::named(&arrays)),
        };
        answer += &format!(" Job {merge} will merge them into {}.", self.out.display());
        Ok(Summary::new(answer, String::new(), Submitted::of(&missing, arrays, merge)))
    }
}

/// Moves in any games that Slurm's tasks left in `out`, so that a local run does not repeat them.
pub(crate) fn gather(out: &Path, changes: Changes) -> Result<()> {
    if !Folder::shards(out).is_empty() {
        let claim = Claim::take(out)?;
        if let Some(experiment) = Folder::played(out)? {
            move_in(claim, &experiment, Duration::ZERO, changes)?;
        }
    }
    Ok(())
}

/// Copies the tasks' games into the claimed folder, and then removes the tasks' folders.
fn move_in(
    claim: Claim,
    experiment: &Experiment,
    patience: Duration,
    changes: Changes,
) -> Result<(Writer, Copied)> {
    let out = claim.path().to_owned();
    let shards = Folder::shards(&out);
    let mut played = Vec::new();
    for shard in &shards {
        // No task starts while the merge runs, so a folder that is free once stays free.
        Claim::wait_for(shard, patience)?;
        if let Some(theirs) = Folder::played(shard)? {
            experiment.continuing(&theirs).map_err(|error| error.at(shard.display()))?;
            played.push(shard.clone());
        }
    }
    let copied = merge::copy(&played, claim, experiment, changes)?;
    // One rename makes the removal all or nothing. The last round's engine logs stay there.
    if !shards.is_empty() {
        let merged = out.join(SLURM).join("merged");
        let _ = fs::remove_dir_all(&merged);
        fs::rename(out.join(SHARDS), &merged).map_err(|cause| Error::writing(&merged, cause))?;
        for name in shards.iter().filter_map(|shard| shard.file_name()) {
            Folder::remove_games(&merged.join(name));
        }
    }
    Ok(copied)
}
