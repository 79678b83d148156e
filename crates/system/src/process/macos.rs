//! The CPU time of a process group, from macOS's `libproc`.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::io;

use mach2::mach_time::mach_timebase_info;

const MOST_PROCESSES: usize = 4096;
const MOST_TRIES: usize = 5;

#[derive(Default)]
pub(super) struct Meter {
    /// The total as it was last read, in the system's ticks.
    last: u64,
    /// The system keeps nothing of an orphan that ends, so it counts as it was last seen.
    vanished: u64,
}

impl Meter {
    /// Of our `child` and all else in its `group`, with the children that they have waited for.
    pub(super) fn seconds(&mut self, group: u32, child: u32) -> io::Result<f64> {
        for _ in 0..MOST_TRIES {
            let before = members(group, child)?;
            let total = before.iter().map(|&pid| ticks(pid)).sum();
            // One that was waited for meanwhile may have been counted twice, or not at all.
            if members(group, child)? == before {
                self.vanished += self.last.saturating_sub(total);
                self.last = total;
                break;
            }
        }
        let mut tick = mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: it fills in the structure that it is given.
        unsafe { mach_timebase_info(&mut tick) };
        Ok((self.last + self.vanished) as f64 * f64::from(tick.numer) / f64::from(tick.denom) / 1e9)
    }
}

fn members(group: u32, child: u32) -> io::Result<BTreeSet<i32>> {
    let mut pids = [0_i32; MOST_PROCESSES];
    let bytes = size_of_val(&pids) as i32;
    // SAFETY: it writes no more than `bytes`.
    let count = unsafe { libc::proc_listpgrppids(group as i32, pids.as_mut_ptr().cast(), bytes) };
    let count = usize::try_from(count).map_err(|_| io::Error::last_os_error())?;
    Ok(pids.into_iter().take(count).filter(|&pid| pid != 0).chain([child as i32]).collect())
}

/// Those of a process that is gone, or not ours to see, are 0.
fn ticks(pid: i32) -> u64 {
    // SAFETY: the structure holds only numbers, and is the one that `RUSAGE_INFO_V1` asks for.
    let usage = unsafe {
        let mut usage: libc::rusage_info_v1 = std::mem::zeroed();
        libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V1, (&raw mut usage).cast());
        usage
    };
    usage.ri_user_time
        + usage.ri_system_time
        + usage.ri_child_user_time
        + usage.ri_child_system_time
}
