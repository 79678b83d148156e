//! The calls to Slurm's own commands.

use std::process::{Command, Stdio};

use crate::{Error, Result};

/// A job that Slurm has yet to finish: a whole one, or one task of an array.
#[derive(Debug, PartialEq)]
pub(super) struct Active {
    pub(super) job: u64,
    pub(super) task: Option<u64>,
}

fn call(program: &str, arguments: &[String]) -> Result<String> {
    let mut command = Command::new(program);
    // A job that submits the next round would otherwise pass on its own allocation as a request.
    let of_this_job = ["SLURM_CPU", "SLURM_MEM", "SLURM_TRES", "SLURM_NTASKS", "SLURM_NPROCS"];
    for (name, _) in std::env::vars_os() {
        if of_this_job.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    let output = command.args(arguments).stdin(Stdio::null()).output().map_err(|cause| {
        Error::failed(format!("cannot run `{program}`: {cause}")).hint(
            "--slurm needs Slurm's commands on the PATH; --dry-run shows what it would submit",
        )
    })?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(
            Error::failed(format!("`{program}` failed ({})", output.status)).hint(said.trim())
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Submits a job, and gives its id and, if Slurm names one, its cluster.
pub(super) fn submit(arguments: &[String]) -> Result<(u64, Option<String>)> {
    let said = call("sbatch", arguments)?;
    // Sites wrap sbatch in scripts that print banners.
    let job = said.lines().rev().find_map(|line| {
        let mut parts = line.split(';').map(str::trim);
        Some((parts.next()?.parse().ok()?, parts.next().map(str::to_owned)))
    });
    job.ok_or_else(|| Error::failed("`sbatch` gave no job id").hint(said.trim()))
}

fn on(cluster: Option<&str>, arguments: &[&str]) -> Vec<String> {
    let cluster = cluster.map(|name| format!("--clusters={name}"));
    cluster.into_iter().chain(arguments.iter().map(|word| word.to_string())).collect()
}

pub(super) fn cancel(job: u64, cluster: Option<&str>) -> Result<()> {
    call("scancel", &on(cluster, &[&job.to_string()])).map(drop)
}

/// The user's jobs that are waiting or running.
pub(super) fn active(cluster: Option<&str>) -> Result<Vec<Active>> {
    let arguments = ["--me", "--all", "--noheader", "--array", "--format=%F %K %T"];
    Ok(parse_queue(&call("squeue", &on(cluster, &arguments))?))
}

/// The highest task number that an array may have. Where Slurm does not say, its default holds.
pub(super) fn largest_array(cluster: Option<&str>) -> u64 {
    let config = call("scontrol", &on(cluster, &["show", "config"])).unwrap_or_default();
    let setting = |name: &str| {
        let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    let highest = setting("MaxArraySize").unwrap_or(1001).saturating_sub(1);
    highest.min(setting("max_array_tasks").unwrap_or(highest)).max(1)
}

fn parse_queue(text: &str) -> Vec<Active> {
    let job = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        // A completing job has been told to end, and plays no more.
        [job, task, state] if state != "COMPLETING" => {
            Some(Active { job: job.parse().ok()?, task: task.parse().ok() })
        }
        _ => None,
    };
    text.lines().filter_map(job).collect()
}

#[test]
fn a_cancelled_task_is_not_active() {
    let queue = parse_queue("7 1 RUNNING\n7 2 COMPLETING\n8 N/A PENDING\n");
    assert_eq!(queue, [Active { job: 7, task: Some(1) }, Active { job: 8, task: None }]);
}
