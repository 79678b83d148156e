//! What shows only over many games: repeats, and players that keep failing.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::record::{GameRecord, Reason, Winner};
use crate::stats::incidents::{Course, Incidents};

/// Forfeits and void games that get a warning each; the rest are only counted.
const WARNINGS: u64 = 10;
/// Forfeits in a row that stop the run, for a player that has never finished a game.
const FAILURES_AT_FIRST: u32 = 5;
/// The same for one that has, which a flaky engine should not reach by bad luck.
const FAILURES_LATER: u32 = 20;

/// Sees each game as it ends.
#[derive(Default)]
pub(crate) struct Watch {
    pub(crate) incidents: Incidents,
    mishaps: u64,
    players: HashMap<String, Health>,
}

#[derive(Default)]
struct Health {
    has_finished: bool,
    failures: u32,
}

impl Watch {
    /// Takes note of a game from before the run was resumed.
    pub(crate) fn recall(&mut self, record: &GameRecord) {
        self.is_repeat(record);
    }

    /// Gives a warning to print, or an error that ends the run.
    pub(crate) fn observe(&mut self, record: &GameRecord) -> Result<Option<String>> {
        // The runner reports a panic, which is no player's fault.
        if (record.winner, record.reason) == (Winner::Void, Reason::Crash) {
            return Ok(None);
        }
        let first = self.is_repeat(record) && self.incidents.all.repeats == 1;
        if is_mishap(record.reason) {
            self.blame(record)?;
            self.mishaps += 1;
            let more = if self.mishaps == WARNINGS { " (see games.csv for any more)" } else { "" };
            let warning = format!("game {}: {}{more}", record.game, record.note);
            return Ok((self.mishaps <= WARNINGS).then_some(warning));
        }
        for name in [&record.black, &record.white] {
            *self.health(name) = Health { has_finished: true, failures: 0 };
        }
        Ok(first.then(|| {
            format!(
                "game {} repeats an earlier game of `{}` and `{}` move for move, so it is no new \
                 evidence; `--openings random` makes games differ",
                record.game, record.black, record.white
            )
        }))
    }

    /// The warning to print under the results, if any is due.
    pub(crate) fn finish(&self) -> Option<String> {
        (self.incidents.all.repeats > 0).then(|| {
            format!(
                "{} of the games repeated an earlier one; if the players are deterministic, the \
                 intervals are too narrow, and `--openings random` is the cure",
                self.incidents.all.repeats
            )
        })
    }

    fn is_repeat(&mut self, record: &GameRecord) -> bool {
        self.incidents.add([&record.black, &record.white], record.winner, Course::of(record))
    }

    fn health(&mut self, name: &str) -> &mut Health {
        self.players.entry(name.to_owned()).or_default()
    }

    fn blame(&mut self, record: &GameRecord) -> Result<()> {
        let loser = match record.winner {
            Winner::Black => &record.white,
            Winner::White => &record.black,
            Winner::Draw | Winner::Void => return Ok(()),
        };
        let health = self.health(loser);
        health.failures += 1;
        if health.failures < if health.has_finished { FAILURES_LATER } else { FAILURES_AT_FIRST } {
            return Ok(());
        }
        let cause =
            format!("player `{loser}` fails every time: {} games in a row", health.failures);
        Err(Error::failed(cause).hint(format!(
            "the last was game {}: {}\nthe forfeits are stored, so use a new run folder once it is \
             mended; an engine's logs are in logs/",
            record.game, record.note
        )))
    }
}

/// Whether a game that ended like this was forfeited or void.
pub(crate) fn is_mishap(reason: Reason) -> bool {
    !matches!(reason, Reason::Score | Reason::Resign)
}
