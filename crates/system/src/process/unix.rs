//! On Unix, a program's processes are a process group.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process_group, waitid, waitpgid,
};

use super::meter::Meter;
use super::{BURIAL, Exit};

/// A program and whatever it starts, in a process group that ends when this is dropped.
pub struct Process {
    child: Child,
    output: ChildStdout,
    /// Leads the group, and kills it when its input closes. Its input closes however this
    /// program ends, so even after `kill -9` nothing is left running.
    guard: Option<Child>,
    meter: Meter,
}

impl Process {
    /// Whether this system reports [`cpu_seconds`](Self::cpu_seconds).
    pub fn is_timed() -> bool {
        cfg!(any(target_os = "linux", target_os = "macos"))
    }

    /// Starts `command` with all three streams piped. The caller must keep its standard error flowing.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, ChildStderr)> {
        // A process that loses its parent then comes to us, and its CPU time with it.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let guard = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -KILL 0", "oteai-guard"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        // Without a shell on the system the program still runs, and leads the group itself.
        let is_absent =
            |it: &io::Error| matches!(it.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied);
        let mut guard = if guard.as_ref().is_err_and(is_absent) { None } else { Some(guard?) };
        let group = guard.as_ref().map_or(0, |guard| guard.id() as i32);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.process_group(group).spawn().inspect_err(|_| {
            // Waiting closes the guard's input, which ends it.
            let _ = guard.as_mut().map(Child::wait);
        })?;
        let (output, stderr) =
            child.stdout.take().zip(child.stderr.take()).expect("they are piped");
        let process = Self { child, output, guard, meter: Meter::default() };
        // A program that does not read would otherwise block us once its pipe is full.
        process.child.stdin.iter().try_for_each(|input| rustix::io::ioctl_fionbio(input, true))?;
        Ok((process, stderr))
    }

    /// Writes to its input, unless that is closed. A full pipe gives [`ErrorKind::WouldBlock`].
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().map_or(Ok(()), |input| input.write_all(bytes))
    }

    /// Shows it the end of its input.
    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// Whether no process is left to read its input.
    pub fn is_deaf(&self) -> bool {
        self.child.stdin.as_ref().is_some_and(|input| {
            // macOS tells nothing of a pipe unless it is asked about some event.
            let mut pipe = [PollFd::new(input, PollFlags::OUT)];
            poll(&mut pipe, Some(&Timespec::default())).is_ok()
                && pipe[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        })
    }

    /// Reads from its output, or gives `None` if neither bytes nor their end come within `patience`.
    pub fn read(&mut self, buffer: &mut [u8], patience: Duration) -> io::Result<Option<usize>> {
        let wait = Timespec::try_from(patience).map_err(io::Error::other)?;
        let is_ready = poll(&mut [PollFd::new(&self.output, PollFlags::IN)], Some(&wait))? > 0;
        is_ready.then(|| self.output.read(buffer)).transpose()
    }

    /// How the program ended, if it does so within `patience`. It is not reaped, so that its CPU
    /// time can still be read.
    pub fn exit(&self, patience: Duration) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let start = Instant::now();
        loop {
            match waitid(WaitId::Pid(Pid::from_child(&self.child)), options) {
                Ok(None) if start.elapsed() < patience => thread::sleep(Duration::from_millis(2)),
                status => {
                    let status = status.ok()??;
                    let signal = status.terminating_signal().map(Exit::Signal);
                    return status.exit_status().map(Exit::Status).or(signal);
                }
            }
        }
    }

    fn leader(&self) -> &Child {
        self.guard.as_ref().unwrap_or(&self.child)
    }

    /// The CPU time of the program, its threads and its descendants, if it [is timed](Self::is_timed).
    pub fn cpu_seconds(&mut self) -> io::Result<f64> {
        self.meter.seconds(self.leader().id(), self.child.id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let group = Pid::from_child(self.leader());
        let _ = kill_process_group(group, Signal::KILL);
        // The program may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = self.guard.as_mut().map(Child::wait);
        let start = Instant::now();
        while let Ok(reaped) = waitpgid(group, WaitOptions::NOHANG)
            && start.elapsed() < BURIAL
        {
            if reaped.is_none() {
                thread::sleep(Duration::from_millis(1));
            }
        }
    }
}
