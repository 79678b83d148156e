//! Another program's processes: their pipes, their CPU time, and making sure that they end.
//!
//! `unix` and `windows` each have a [`Process`], with the same methods. On Unix a `meter` times it.

#[cfg(unix)]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "linux.rs")]
mod meter;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fmt;
use std::time::Duration;

#[cfg(unix)]
pub use unix::Process;
#[cfg(windows)]
pub use windows::Process;

/// How long killed processes are given to end.
const BURIAL: Duration = Duration::from_millis(200);

/// How a program ended. It prints as in "exited with status 3".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// By itself, with this status. Windows tells of a crash by a negative one.
    Status(i32),
    /// By this signal.
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Exit::Status(code) => match code as u32 {
                0xC000_0135 => f.write_str("could not start, as a DLL that it needs is missing"),
                0xC000_0000..0xD000_0000 => write!(f, "crashed with status {code:#X}"),
                _ => write!(f, "exited with status {code}"),
            },
            Exit::Signal(signal) => write!(f, "was killed by signal {signal}"),
        }
    }
}

#[test]
fn a_crash_on_windows_is_told_by_the_number_that_its_manuals_use() {
    assert_eq!(Exit::Status(-1_073_741_819).to_string(), "crashed with status 0xC0000005");
    assert_eq!(Exit::Status(-1).to_string(), "exited with status -1");
}
