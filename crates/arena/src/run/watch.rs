//! What shows only over many games: repeats, and players that keep failing.

use std::collections::HashMap;

use crate::game::record::{GameRecord, Reason, Winner};
use crate::stats::incidents::{Course, Incidents};
use crate::{Error, Result};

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
        if record.reason.is_mishap() {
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
#[cfg(test)]
mod tests {
    use super::*;

    fn lost(reason: Reason, moves: u64) -> GameRecord {
        let game = GameRecord::new("b", "w", oteai_core::Size::MAX, Winner::Black);
        GameRecord { reason, fingerprint: Some(moves), ..game }
    }

    #[test]
    fn the_first_repeat_is_reported_and_all_are_counted() {
        let (game, other) = (lost(Reason::Resign, 1), lost(Reason::Resign, 2));
        let swapped = GameRecord { black: "w".into(), white: "b".into(), ..game.clone() };
        let mut watch = Watch::default();
        watch.recall(&game);
        let warned =
            [&other, &swapped, &game, &game].map(|it| watch.observe(it).unwrap().is_some());
        assert_eq!(warned, [false, false, true, false]);
        assert!(watch.finish().unwrap().starts_with("2 of the games repeated"));
    }

    #[test]
    fn a_player_is_given_up_on_only_if_it_keeps_failing() {
        let (good, bad) = (lost(Reason::Resign, 1), lost(Reason::Illegal, 1));
        let failures_borne =
            |watch: &mut Watch| (0..).take_while(|_| watch.observe(&bad).is_ok()).count();
        assert_eq!(failures_borne(&mut Watch::default()), 4);
        let mut watch = Watch::default();
        watch.observe(&good).unwrap();
        assert_eq!(failures_borne(&mut watch), 19);
    }
}
