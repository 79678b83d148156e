//! An engine's processes: starting them, their CPU time, and making sure that they end.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};

/// An engine and whatever it starts, in a process group that ends when this is dropped.
pub(super) struct Process {
    pub(super) engine: Child,
    /// Leads the group, and kills it when its input closes. Its input closes however this
    /// program ends, so even after `kill -9` no engine is left thinking.
    guard: Option<Child>,
}

impl Process {
    /// Starts `command` with all three streams piped.
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        // Without a shell on the system the engine still runs, and leads the group itself.
        let mut guard = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -KILL 0", "oteai-guard"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        let group = guard.as_ref().map_or(0, |guard| guard.id() as i32);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        match command.process_group(group).spawn() {
            Ok(engine) => Ok(Self { engine, guard }),
            Err(error) => {
                // Waiting closes the guard's input, which ends it.
                let _ = guard.as_mut().map(Child::wait);
                Err(error)
            }
        }
    }

    /// How the engine ended, if it does so within `patience`.
    pub(super) fn exit_status(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.engine.try_wait() {
                Ok(None) if start.elapsed() < patience => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// The CPU time of the engine, its threads and its descendants, where the system reports it.
    pub(super) fn cpu_seconds(&self) -> Option<f64> {
        let ticks = family_ticks(self.engine.id())?;
        Some(ticks as f64 / rustix::param::clock_ticks_per_second() as f64)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let leader = self.guard.as_ref().unwrap_or(&self.engine);
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
        // The engine may have left the group.
        let _ = self.engine.kill();
        let _ = self.engine.wait();
        let _ = self.guard.as_mut().map(Child::wait);
    }
}

/// Engines are often started by a script, so the work is done by a child or grandchild.
fn family_ticks(pid: u32) -> Option<u64> {
    let own = Stat::of(pid)?.ticks;
    Some(own + children(pid).into_iter().filter_map(family_ticks).sum::<u64>())
}

fn children(pid: u32) -> Vec<u32> {
    let numbered = |folder: &str| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok())
    };
    let listed: Result<Vec<String>, _> = numbered(&format!("/proc/{pid}/task"))
        .map(|thread| fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")))
        .collect();
    match listed {
        Ok(lists) => lists.join(" ").split_whitespace().filter_map(|id| id.parse().ok()).collect(),
        // Some kernels keep no such lists.
        Err(_) => numbered("/proc")
            .filter(|&other| Stat::of(other).is_some_and(|stat| stat.parent == pid))
            .collect(),
    }
}

/// What is needed of `/proc/PID/stat`.
struct Stat {
    parent: u32,
    /// User and system time, of the process and of the children that it has waited for.
    ticks: u64,
}

impl Stat {
    fn of(pid: u32) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/stat")).ok()?))
    }

    fn parse(line: &str) -> Option<Self> {
        // The program's name, in brackets, may itself hold spaces and brackets.
        let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
        let times = fields.get(11..15)?.iter().map(|field| field.parse::<u64>().ok());
        Some(Self { parent: fields[1].parse().ok()?, ticks: times.sum::<Option<u64>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_found_whatever_the_program_is_called() {
        let line = "77 (my (bot) 2) S 41 77 77 0 -1 4194304 9 0 0 0 1000 200 30 4 20 0 1 0 5";
        let stat = Stat::parse(line).unwrap();
        assert_eq!((stat.parent, stat.ticks), (41, 1234));
    }
}
