//! The two job scripts, and the `sbatch` arguments that submit them.
//!
//! A script holds only quoted paths and options. Players stay in experiment.toml.

use std::path::{Path, PathBuf};

use shell_words::{join, quote};

use super::merge::ranges;
use crate::error::{Error, Result};
use crate::store::{SHARDS, SLURM};

pub(super) struct Scripts<'a> {
    program: String,
    out: String,
    shards: u64,
    threads: Option<usize>,
    options: &'a [String],
}

/// A script, and where it is kept.
pub(super) struct Script {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(
        out: &Path,
        shards: u64,
        threads: Option<usize>,
        options: &'a [String],
    ) -> Result<Self> {
        let text = |path: std::io::Result<PathBuf>| {
            let path = path.map_err(|cause| {
                Error::failed(format!("cannot find a path for the job: {cause}"))
            })?;
            let unfit =
                || Error::input("a job script needs this path to be UTF-8 text").at(path.display());
            path.to_str().map(str::to_owned).ok_or_else(unfit)
        };
        Ok(Self {
            program: text(std::env::current_exe())?,
            out: text(std::path::absolute(out))?,
            shards,
            threads,
            options,
        })
    }

    fn script(&self, name: &str, comment: &str, arguments: &str) -> Script {
        let (program, out) = (quote(&self.program), quote(&self.out));
        Script {
            path: Path::new(&self.out).join(SLURM).join(name),
            text: format!(
                "#!/bin/sh\n# {comment}\nrun={out}\nexec {program} run \"$run\" {arguments}\n"
            ),
        }
    }

    pub(super) fn task(&self) -> Script {
        let (task, count) = ("$SLURM_ARRAY_TASK_ID", self.shards);
        let cores = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"";
        let threads = self.threads.map_or(cores.to_owned(), |threads| threads.to_string());
        let arguments = format!(
            "--shard \"{task}/{count}\" --base \"$run\" \\\n  --out \"$run/{SHARDS}/{task}\" --threads {threads}"
        );
        self.script("task.sh", "Plays one shard of the games that the run lacks.", &arguments)
    }

    pub(super) fn merge(&self) -> Script {
        let threads = self.threads.map_or(String::new(), |threads| format!(" --threads {threads}"));
        let arguments = format!(
            "--out \"$run\" --slurm {} --after-round{threads} -- {}",
            self.shards,
            join(self.options)
        );
        let comment = "Merges the shards, and submits the next round if the run has one.";
        self.script("merge.sh", comment, arguments.trim_end())
    }

    /// Later options win: so the user's override the defaults, but not what the run depends on.
    fn arguments(&self, defaults: &[String], needed: &[String], script: &Script) -> Vec<String> {
        let folder = ["--parsable".to_owned(), format!("--chdir={}/{SLURM}", self.out)];
        [&folder, defaults, self.options, needed, &[script.path.display().to_string()]].concat()
    }

    pub(super) fn submit_tasks(&self, tasks: &[u64]) -> Vec<String> {
        // Each round of an adaptive run adds to one log a task, rather than leaving a file behind.
        let mut defaults = ["--job-name=oteai", "--output=task-%a.log", "--open-mode=append"]
            .map(String::from)
            .to_vec();
        defaults.extend(self.threads.map(|threads| format!("--cpus-per-task={threads}")));
        let tasks: Vec<String> = ranges(tasks).collect();
        self.arguments(&defaults, &[format!("--array={}", tasks.join(","))], &self.task())
    }

    /// The merge waits for the arrays to end in any way, so that a cancelled task's games are kept.
    pub(super) fn submit_merge(&self, arrays: &[String]) -> Vec<String> {
        let defaults = ["--job-name=oteai-merge", "--output=merge.log", "--open-mode=append"]
            .map(String::from);
        self.arguments(
            &defaults,
            &[format!("--dependency=afterany:{}", arrays.join(":"))],
            &self.merge(),
        )
    }
}
