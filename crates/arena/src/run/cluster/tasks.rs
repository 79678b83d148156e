//! Sending any numbered tasks to Slurm, with a last job that waits for them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::jobs::Jobs;
use super::options::Options;
use super::scripts::Scripts;
use crate::Result;
use crate::common::terminal::counted;
use crate::report::{Summary, json::objects};

/// Work that is no run of games, such as the training of a study.
#[derive(Clone, Debug)]
pub struct Tasks {
    /// The scripts, the logs and the record of the jobs go into `slurm/` here.
    pub folder: PathBuf,
    /// The words of a task's command. Its number is added.
    pub command: Vec<String>,
    /// The tasks that are yet to be done, from 1. A number must always mean the same task.
    pub numbers: BTreeSet<u64>,
    /// The command that follows once they have ended, in any way.
    pub last: Vec<String>,
    /// The CPUs for each task.
    pub threads: usize,
    /// The user's options for `sbatch`.
    pub options: Vec<String>,
}

objects! {
    Sent(answer: &str, tasks: &BTreeSet<u64>, arrays: Vec<u64>, last: Option<u64>) {
        answer: String = answer.to_owned(),
        tasks: Vec<u64> = tasks.iter().copied().collect(),
        jobs: Vec<u64> = arrays,
        last_job: Option<u64> = last,
    }
}

impl Tasks {
    /// The scripts, and the commands that would submit them.
    pub fn preview(&self) -> Result<Summary> {
        let options = Options::read(&self.options)?;
        let (_, details) = Scripts::of_tasks(self, &options)?.preview(&self.numbers);
        let answer = format!("This would submit {}.", counted(self.numbers.len() as u64, "task"));
        let object = Sent::of(&answer, &self.numbers, Vec::new(), None);
        Ok(Summary::new(answer, details, object))
    }

    /// Submits those that are not queued already.
    pub fn submit(&self) -> Result<Summary> {
        let (options, mut jobs) = (Options::read(&self.options)?, Jobs::read(&self.folder)?);
        let missing = &self.numbers - &jobs.refresh()?;
        let (arrays, last) =
            jobs.send(&self.folder, &Scripts::of_tasks(self, &options)?, &missing)?;
        let answer = match missing.len() as u64 {
            0 if self.numbers.is_empty() => "No task is left.".to_owned(),
            0 => "Every task that is left is queued already.".to_owned(),
            count => format!("Submitted {} as {}.", counted(count, "task"), Jobs::named(&arrays)),
        };
        let answer =
            format!("{answer} Job {last} will finish the work in {}.", self.folder.display());
        let object = Sent::of(&answer, &missing, arrays, Some(last));
        Ok(Summary::new(answer, String::new(), object))
    }
}
