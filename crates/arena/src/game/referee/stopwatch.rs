//! The wall-clock and CPU time of each move, at a cost that the fastest players do not feel.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::time::{Duration, Instant};

use oteai_system::thread_cpu_time;

/// Reading the CPU clock is a system call, and takes as long as a random player's move. In less than
/// this a thread cannot have been put to sleep, so its wall time is its CPU time.
const SHORT: Duration = Duration::from_micros(20);

/// The wall clock, and this thread's CPU time. All of a worker's games share the last reading.
fn now() -> (Instant, Duration) {
    thread_local!(static LAST: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) });
    let wall = Instant::now();
    let cpu = match LAST.get() {
        Some((then, cpu)) if wall - then < SHORT => cpu + (wall - then),
        // A clock with long ticks may lag, and the time that it went back would be counted twice.
        last => thread_cpu_time().max(last.map_or(Duration::ZERO, |it| it.1)),
    };
    LAST.set(Some((wall, cpu)));
    (wall, cpu)
}

pub(super) struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

pub(super) struct Lap {
    pub(super) wall: Duration,
    /// The CPU time of the calling thread alone.
    pub(super) cpu: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        let (wall, cpu) = now();
        Self { wall, cpu }
    }

    /// Leaves out of the lap the CPU time that passes while `work` waits.
    pub(super) async fn pausing<T>(&mut self, work: impl Future<Output = T>) -> T {
        let (mut work, mut paused) = (pin!(work), None);
        poll_fn(|context| {
            if let Some(since) = paused {
                self.cpu += now().1.saturating_sub(since);
            }
            let poll = work.as_mut().poll(context);
            paused = poll.is_pending().then(|| now().1);
            poll
        })
        .await
    }

    /// The time since the last lap.
    pub(super) fn lap(&mut self) -> Lap {
        let before = std::mem::replace(self, Stopwatch::start());
        Lap { wall: self.wall - before.wall, cpu: self.cpu.saturating_sub(before.cpu) }
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll, Waker};

    use super::*;

    #[test]
    fn sleep_is_wall_time_but_not_cpu_time() {
        let mut stopwatch = Stopwatch::start();
        std::thread::sleep(Duration::from_millis(50));
        let lap = stopwatch.lap();
        assert!(lap.wall >= Duration::from_millis(50));
        assert!(lap.cpu < lap.wall / 2);
    }

    #[test]
    fn work_done_during_a_pause_is_not_charged() {
        let spin = |millis| {
            let end = thread_cpu_time() + Duration::from_millis(millis);
            while thread_cpu_time() < end {}
        };
        let mut stopwatch = Stopwatch::start();
        {
            let mut work = pin!(stopwatch.pausing(poll_fn(|_| {
                spin(2);
                Poll::<()>::Pending
            })));
            let mut context = Context::from_waker(Waker::noop());
            assert!(work.as_mut().poll(&mut context).is_pending());
            spin(100);
            assert!(work.as_mut().poll(&mut context).is_pending());
        }
        assert!((4..100).contains(&stopwatch.lap().cpu.as_millis()));
    }
}
