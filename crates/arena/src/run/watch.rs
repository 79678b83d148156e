//! Forfeits as they happen, and players that keep failing.

use std::collections::HashMap;

use crate::game::record::{GameRecord, Reason, Winner};
use crate::store::{IdSet, Rows};
use crate::{Error, Result};

/// Forfeits and void games that get a warning each; the rest are only counted.
const WARNINGS: u64 = 10;
/// Forfeits in a row that stop the run, for a player that has never finished a game.
const FAILURES_AT_FIRST: usize = 5;
/// The same for one that has, which a flaky engine should not reach by bad luck.
const FAILURES_LATER: usize = 20;
/// Panics in a row that stop the run.
const PANICS: u32 = 10;

/// Sees each game as it ends.
#[derive(Default)]
pub(crate) struct Watch {
    /// Whether the schedule deals with such players itself.
    is_lenient: bool,
    mishaps: u64,
    panics_in_a_row: u32,
    players: HashMap<String, Health>,
}

#[derive(Default)]
struct Health {
    has_finished: bool,
    /// The games that it has forfeited since it last finished one.
    failures: Vec<u64>,
}

impl Health {
    fn is_broken(&self) -> bool {
        self.failures.len() >= if self.has_finished { FAILURES_LATER } else { FAILURES_AT_FIRST }
    }
}

impl Watch {
    pub(crate) fn new(is_lenient: bool) -> Watch {
        Watch { is_lenient, ..Watch::default() }
    }

    /// Gives a warning to print, or an error that ends the run.
    pub(crate) fn observe(&mut self, record: &GameRecord) -> Result<Option<String>> {
        // A panic is no player's fault.
        if (record.winner, record.reason) == (Winner::Void, Reason::Crash) {
            self.panics_in_a_row += 1;
            return match self.panics_in_a_row {
                ..PANICS => Ok(Some(format!("game {} is void: {}", record.game, record.note))),
                _ => Err(Error::failed(format!(
                    "{PANICS} games in a row ended in a {}",
                    record.note
                ))),
            };
        }
        self.panics_in_a_row = 0;
        if record.reason.is_mishap() {
            if !self.is_lenient {
                self.blame(record)?;
            }
            self.mishaps += 1;
            let more = if self.mishaps == WARNINGS { " (see games.csv for any more)" } else { "" };
            let warning = format!("game {}: {}{more}", record.game, record.note);
            return Ok((self.mishaps <= WARNINGS).then_some(warning));
        }
        for name in [&record.black, &record.white] {
            *self.health(name) = Health { has_finished: true, failures: Vec::new() };
        }
        Ok(None)
    }

    /// The forfeits with which a broken player ended a run. They say nothing of its strength.
    pub(crate) fn breakdowns(rows: Rows) -> Result<IdSet> {
        let mut watch = Watch::default();
        for record in rows {
            _ = watch.observe(&record?);
        }
        let broken = watch.players.values().filter(|it| it.is_broken());
        Ok(broken.flat_map(|it| &it.failures).collect())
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
        health.failures.push(record.game);
        if !health.is_broken() {
            return Ok(());
        }
        let count = health.failures.len();
        let cause = format!("player `{loser}` fails every time: {count} games in a row");
        Err(Error::failed(cause).hint(format!(
            "the last was game {}: {}\nonce it is mended, the same command plays those games \
             again; an engine's logs are in logs/",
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
