//! The CPU time of a process group, from `/proc`.

use std::fs;
use std::io::{self, ErrorKind};

use rustix::io::Errno;
use rustix::process::{Pid, WaitOptions, waitpid};

#[derive(Default)]
pub(super) struct Meter {
    /// The CPU time of orphans that have ended.
    ended_ticks: u64,
}

impl Meter {
    /// Of our `child`, its descendants, and the orphans of its `group`.
    pub(super) fn seconds(&mut self, group: u32, child: u32) -> io::Result<f64> {
        let us = std::process::id();
        let mut ticks = family_ticks(child)?;
        // The system gives orphans to our first thread.
        for orphan in children(us, [us])?.into_iter().filter(|pid| ![group, child].contains(pid)) {
            let Some(stat) = Stat::of(orphan)?.filter(|stat| stat.group == group) else { continue };
            let reap = || waitpid(Pid::from_raw(orphan as i32), WaitOptions::NOHANG);
            if stat.has_ended && reap().is_ok_and(|status| status.is_some()) {
                self.ended_ticks += stat.ticks;
            } else {
                ticks += family_ticks(orphan)?;
            }
        }
        Ok((ticks + self.ended_ticks) as f64 / rustix::param::clock_ticks_per_second() as f64)
    }
}

/// A process or a file that is not there, or not ours to see, is no error. Any other failure is.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            Ok(None)
        }
        Err(error) if Errno::from_io_error(&error) == Some(Errno::SRCH) => Ok(None),
        other => other.map(Some),
    }
}

/// Programs are often started by a script, so the work is done by a child or grandchild.
fn family_ticks(pid: u32) -> io::Result<u64> {
    let Some(own) = Stat::of(pid)? else { return Ok(0) };
    let children = children(pid, numbered(&format!("/proc/{pid}/task"))?)?;
    Ok(own.ticks + children.into_iter().map(family_ticks).sum::<io::Result<u64>>()?)
}

fn numbered(folder: &str) -> io::Result<Vec<u32>> {
    let entries = unless_gone(fs::read_dir(folder))?.into_iter().flatten().flatten();
    Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
}

/// The children of these threads of a process.
fn children(pid: u32, threads: impl IntoIterator<Item = u32>) -> io::Result<Vec<u32>> {
    let list =
        |thread| unless_gone(fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")));
    if let Some(lists) =
        threads.into_iter().map(list).collect::<io::Result<Option<Vec<String>>>>()?
    {
        return Ok(lists.join(" ").split_whitespace().filter_map(|id| id.parse().ok()).collect());
    }
    // Some kernels keep no such lists.
    let mut found = Vec::new();
    for other in numbered("/proc")? {
        found.extend(Stat::of(other)?.filter(|stat| stat.parent == pid).map(|_| other));
    }
    Ok(found)
}

/// What is needed of `/proc/PID/stat`.
struct Stat {
    has_ended: bool,
    parent: u32,
    group: u32,
    /// User and system time, of the process and of the children that it has waited for.
    ticks: u64,
}

impl Stat {
    fn of(pid: u32) -> io::Result<Option<Self>> {
        let bytes = unless_gone(fs::read(format!("/proc/{pid}/stat")))?;
        Ok(bytes.and_then(|bytes| Self::parse(&String::from_utf8_lossy(&bytes))))
    }

    fn parse(line: &str) -> Option<Self> {
        // The program's name, in brackets, may itself hold spaces and brackets.
        let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
        let times = fields.get(11..15)?.iter().map(|field| field.parse::<u64>().ok());
        Some(Self {
            has_ended: fields[0] == "Z",
            parent: fields[1].parse().ok()?,
            group: fields[2].parse().ok()?,
            ticks: times.sum::<Option<u64>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_found_whatever_the_program_is_called() {
        let line = "77 (my (bot) 2) S 41 77 77 0 -1 4194304 9 0 0 0 1000 200 30 4 20 0 1 0 5";
        let stat = Stat::parse(line).unwrap();
        assert_eq!((stat.parent, stat.group, stat.ticks), (41, 77, 1234));
    }
}
