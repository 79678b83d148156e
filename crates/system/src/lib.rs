//! All that differs between Linux, macOS and Windows. A port of Oteai changes this crate alone, and
//! a test holds the other crates to that. Another Unix is taken for Linux, but times no engine.
//!
//! | part | job |
//! |---|---|
//! | [`Process`] | another program: its pipes, its CPU time and its end |
//! | [`files`] | locks, permissions, cutting and renaming, special paths, finding a program |
//! | [`shell`] | the words of a command line, their quotes and their wildcards |
//! | [`stop_on_signals`] | Ctrl-C |
//! | [`thread_cpu_time`], [`cpu_name`] | the processor |
//! | [`with_full_stack`] | the main thread |

mod cpu;
pub mod files;
mod process;
pub mod shell;
mod signals;

pub use cpu::{cpu_name, thread_cpu_time};
pub use process::{Exit, Process};
pub use signals::stop_on_signals;

/// Whether this system can submit Slurm's jobs, which are shell scripts that name its paths.
pub const SUITS_SLURM: bool = cfg!(unix);

/// Does the main thread's `work` with the 8 MiB of stack that it has on Unix. Windows gives it one.
pub fn with_full_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if cfg!(unix) {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
        let ended = thread.expect("the system gives a thread").join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
