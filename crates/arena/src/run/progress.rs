//! Progress on standard error: a bar with live standings on a terminal, and plain lines in a log.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};

use super::source::Source;
use crate::common::terminal::{note, warn};
use crate::schedule::Length;

const STANDINGS_LINES: usize = 12;
const FIRST_LOG_LINE: Duration = Duration::from_secs(10);
const LONGEST_LOG_GAP: Duration = Duration::from_secs(300);

pub(super) struct Progress {
    bar: Option<ProgressBar>,
    start: Instant,
    /// When the standings or the log are next brought up to date; never, in a quiet run.
    due: Option<Instant>,
    done: u64,
    new: u64,
    left: Length,
    standings: String,
}

impl Progress {
    pub(super) fn new(shown: bool) -> Self {
        let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let bar = (shown && std::io::stderr().is_terminal() && !dumb).then(|| {
            let style = ProgressStyle::with_template("{bar:20} {prefix}{msg}");
            ProgressBar::new(1).with_style(style.expect("the template is valid"))
        });
        let start = Instant::now();
        let due = shown.then(|| if bar.is_some() { start } else { start + FIRST_LOG_LINE });
        Self {
            bar,
            start,
            due,
            done: 0,
            new: 0,
            left: Length::Exactly(0),
            standings: String::new(),
        }
    }

    /// Takes the figures from `source`. The workers wait meanwhile.
    pub(super) fn look(&mut self, source: &Source) {
        (self.done, self.new, self.left) =
            (source.queue.played.max(source.new), source.new, source.left());
        let now = Instant::now();
        if self.bar.is_some() && self.done > 0 && self.due.is_some_and(|due| due <= now) {
            let status = source
                .queue
                .schedule
                .glance()
                .as_ref()
                .map(crate::report::status)
                .unwrap_or_default();
            self.standings =
                status.lines().take(STANDINGS_LINES).flat_map(|line| ["\n", line]).collect();
            // However large the field, fitting its ratings takes at most 1% of the time.
            self.due = Some(now + (now.elapsed() * 100).max(Duration::from_secs(1)));
        }
    }

    pub(super) fn show(&mut self, warnings: &[String]) {
        let line = || line(self.done, self.new, self.left, self.start.elapsed());
        if let Some(bar) = &self.bar {
            warnings.iter().for_each(|warning| bar.suspend(|| warn(warning)));
            bar.set_length(self.done + self.left.games());
            bar.set_position(self.done);
            bar.set_prefix(line());
            bar.set_message(self.standings.clone());
            return;
        }
        warnings.iter().for_each(warn);
        if self.due.is_some_and(|due| due <= Instant::now()) {
            note(line());
            self.due = Some(Instant::now() + self.start.elapsed().min(LONGEST_LOG_GAP));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// The pace counts only the `new` games, so that a resumed run does not seem fast.
fn line(done: u64, new: u64, left: Length, elapsed: Duration) -> String {
    let bound = left.bound();
    let count = format!("{done} of {bound}{} games", done + left.games());
    if new == 0 {
        return count;
    }
    let seconds_a_game = elapsed.as_secs_f64() / new as f64;
    let wait = Duration::from_secs((seconds_a_game * left.games() as f64).ceil() as u64);
    format!("{count}, {}, {bound}{} left", pace(new, elapsed), FormattedDuration(wait))
}

pub(super) fn pace(games: u64, elapsed: Duration) -> String {
    match games as f64 / elapsed.as_secs_f64().max(1e-6) {
        rate if rate >= 100.0 => format!("{rate:.0} games/s"),
        rate if rate >= 10.0 => format!("{rate:.1} games/s"),
        rate if rate >= 0.1 => format!("{rate:.2} games/s"),
        rate => format!("{:.1} games/h", rate * 3600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_comes_from_the_games_of_this_runner() {
        let minute = Duration::from_secs(60);
        assert_eq!(
            line(530, 30, Length::Exactly(90), minute),
            "530 of 620 games, 0.50 games/s, 00:03:00 left"
        );
        assert_eq!(
            line(1, 1, Length::AtMost(9), minute),
            "1 of at most 10 games, 60.0 games/h, at most 00:09:00 left"
        );
        assert_eq!(line(500, 0, Length::Exactly(120), minute), "500 of 620 games");
    }
}
