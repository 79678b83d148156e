//! The two job scripts, and the `sbatch` arguments that submit them.
//!
//! A script holds only quoted paths and options. Players stay in experiment.toml.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use oteai_system::shell::{join, quote};

use super::merge::ranges;
use super::{Dispatch, Options, Tasks, slurm};
use crate::store::{Changes, SHARDS, SLURM};
use crate::{Error, Result};

/// A task's number, to the shell.
const TASK: &str = "$((SLURM_ARRAY_TASK_ID + ${1:-0}))";

pub(super) struct Scripts<'a> {
    pub(super) options: &'a Options,
    /// The run's folder, from the root.
    out: String,
    threads: Option<usize>,
    pub(super) task: Script,
    /// The job that follows the tasks.
    pub(super) merge: Script,
}

/// The shards that one job array plays. Slurm limits task numbers, so a task's is its shard's less
/// the offset.
pub(super) struct Array {
    pub(super) offset: u64,
    tasks: Vec<u64>,
}

impl Array {
    pub(super) fn split(shards: &BTreeSet<u64>, largest: u64) -> Vec<Array> {
        let offset = |shard: &u64| (shard - 1) / largest * largest;
        let array = |part: &[u64]| {
            let offset = offset(&part[0]);
            Array { offset, tasks: part.iter().map(|shard| shard - offset).collect() }
        };
        Vec::from_iter(shards.iter().copied())
            .chunk_by(|a, b| offset(a) == offset(b))
            .map(array)
            .collect()
    }
}

/// A script, and where it is kept.
pub(super) struct Script {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

impl Script {
    fn new(out: &str, name: &str, comment: &str, lines: String) -> Script {
        let text = format!("#!/bin/sh\n# {comment}\n{}\n", lines.trim_end());
        Script { path: Path::new(out).join(SLURM).join(name), text }
    }
}

fn text_of(path: std::io::Result<PathBuf>) -> Result<String> {
    let path =
        path.map_err(|cause| Error::failed(format!("cannot find a path for the job: {cause}")))?;
    let unfit = || Error::input("a job script needs this path to be UTF-8 text").at(path.display());
    path.to_str().map(str::to_owned).ok_or_else(unfit)
}

impl<'a> Scripts<'a> {
    pub(super) fn of_run(dispatch: &'a Dispatch, threads: Option<usize>) -> Result<Self> {
        let &Dispatch { shards, options, changes, .. } = dispatch;
        let program = match super::PROGRAM.get() {
            Some(words) => join(words),
            None => join([text_of(std::env::current_exe())?]),
        };
        let out = text_of(std::path::absolute(dispatch.out))?;
        let allow = if changes == Changes::Allow { "--allow-changes " } else { "" };
        let run = format!("run={}\nexec {program} run \"$run\" {allow}", quote(&out));

        let cores = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"";
        let cores = threads.map_or(cores.to_owned(), |threads| threads.to_string());
        let lines = format!(
            "{run}--shard \"{TASK}/{shards}\" --base \"$run\" \\\n  --out \"$run/{SHARDS}/{TASK}\" --threads {cores}"
        );
        let task =
            Script::new(&out, "task.sh", "Plays one shard of the games that the run lacks.", lines);

        let flag = threads.map_or(String::new(), |threads| format!(" --threads {threads}"));
        let lines = format!(
            "{run}--out \"$run\" --slurm {shards} --after-round{flag} -- {}",
            join(&options.given)
        );
        let comment = "Merges the shards, and submits the next round if the run has one.";
        let merge = Script::new(&out, "merge.sh", comment, lines);
        Ok(Scripts { options, out, threads, task, merge })
    }

    pub(super) fn of_tasks(tasks: &Tasks, options: &'a Options) -> Result<Self> {
        let out = text_of(std::path::absolute(&tasks.folder))?;
        let lines = format!("exec {} \"{TASK}\"", join(&tasks.command));
        let task = Script::new(&out, "task.sh", "Does one task.", lines);
        let merge = Script::new(
            &out,
            "merge.sh",
            "Follows the tasks.",
            format!("exec {}", join(&tasks.last)),
        );
        Ok(Scripts { options, out, threads: Some(tasks.threads), task, merge })
    }

    /// The commands that would submit these tasks, and the same with the scripts.
    pub(super) fn preview(&self, tasks: &BTreeSet<u64>) -> (Vec<String>, String) {
        let spell = |arguments: Vec<String>| format!("sbatch {}", join(arguments));
        let (mut commands, mut ids) = (Vec::new(), Vec::new());
        for array in Array::split(tasks, slurm::largest_array(self.options.clusters.as_deref())) {
            commands.push(spell(self.submit_tasks(&array, &ids, None)));
            ids.push(match ids.len() {
                0 => "ARRAY_JOB_ID".to_owned(),
                earlier => format!("ARRAY_JOB_ID_{}", earlier + 1),
            });
        }
        let (merging, Scripts { task, merge, .. }) = (spell(self.submit_merge(&ids, None)), self);
        let details = format!("{}\n{}\n{merging}\n{}", commands.join("\n"), task.text, merge.text);
        commands.push(merging);
        (commands, details)
    }

    /// Later options win: so the user's override the defaults, but not what the run depends on.
    fn arguments(&self, defaults: &[String], needed: &[String], script: &Script) -> Vec<String> {
        let folder = ["--parsable".to_owned(), format!("--chdir={}/{SLURM}", self.out)];
        [&folder, defaults, &self.options.passed, needed, &[script.path.display().to_string()]]
            .concat()
    }

    /// Under a limit on tasks, an array waits for the `earlier` ones, so that it holds for them all.
    pub(super) fn submit_tasks(
        &self,
        array: &Array,
        earlier: &[String],
        cluster: Option<&str>,
    ) -> Vec<String> {
        // Each round of an adaptive run adds to one log a task, rather than leaving a file behind.
        let offset = (array.offset > 0).then(|| array.offset.to_string());
        let log = format!(
            "--output=task-{}%a.log",
            offset.as_ref().map_or(String::new(), |it| format!("{it}+"))
        );
        let mut defaults =
            vec!["--job-name=oteai".to_owned(), log, "--open-mode=append".to_owned()];
        defaults.extend(self.threads.map(|threads| format!("--cpus-per-task={threads}")));
        let tasks = ranges(&array.tasks).collect::<Vec<_>>().join(",");
        let limit = self.options.throttle.map(|limit| format!("%{limit}"));
        let mut needed = follow(if limit.is_some() { earlier } else { &[] }, cluster);
        needed.push(format!("--array={tasks}{}", limit.unwrap_or_default()));
        self.arguments(&defaults, &needed, &self.task).into_iter().chain(offset).collect()
    }

    /// The merge waits for the arrays to end in any way, so that a cancelled task's games are kept.
    pub(super) fn submit_merge(&self, arrays: &[String], cluster: Option<&str>) -> Vec<String> {
        let defaults = ["--job-name=oteai-merge", "--output=merge.log", "--open-mode=append"]
            .map(String::from);
        self.arguments(&defaults, &follow(arrays, cluster), &self.merge)
    }
}

/// The options that make a job wait for others, which it can do only on their own cluster.
fn follow(jobs: &[String], cluster: Option<&str>) -> Vec<String> {
    let wait = (!jobs.is_empty()).then(|| format!("--dependency=afterany:{}", jobs.join(":")));
    cluster.map(|name| format!("--clusters={name}")).into_iter().chain(wait).collect()
}
