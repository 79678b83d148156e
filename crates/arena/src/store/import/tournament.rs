//! What the files of `egf` and `gotha` share: one tournament's games, round by round.

use oteai_stats::Setting;

use super::ledger::{Entry, Identity, Ledger, hash};
use super::people::Details;
use super::remarks::Place;
use crate::Result;
use crate::game::incidents::Course;
use crate::game::record::Winner;

/// Why a game that is in the file is not rated.
pub(super) const BY_DEFAULT: &str = "a game that was won by default";
pub(super) const NO_WINNER: &str = "a game that both players won, or both lost";
pub(super) const NO_RESULT: &str = "a game without a result";

pub(super) struct Tournament<'a> {
    /// The whole file.
    pub(super) text: &'a str,
    pub(super) name: &'a str,
    pub(super) date: &'a str,
    pub(super) size: u8,
    /// Of its even games.
    pub(super) komi: Option<f64>,
}

pub(super) struct Game<'a> {
    /// From 1.
    pub(super) round: usize,
    /// Black's name and rank, and White's.
    pub(super) players: [(&'a str, &'a str); 2],
    /// 1 is a game without komi.
    pub(super) handicap: u32,
    pub(super) winner: Result<Winner, &'static str>,
}

impl Tournament<'_> {
    /// Gives the function that counts each of its games.
    pub(super) fn counter<'l>(
        &self,
        ledger: &'l mut Ledger,
        file: Place,
    ) -> impl FnMut(Game, Place) -> Result<()> + use<'l> {
        let people = ledger.people.as_mut().filter(|_| !self.date.is_empty());
        let date = people.and_then(|people| people.lone_date(self.date, file));
        // With a date, it is the same tournament in either format.
        let key = if self.date.is_empty() { hash(self.text) } else { hash((self.date, self.name)) };
        let (size, even_komi) = (Some(self.size), self.komi);
        move |Game { round, players, handicap, winner }, here| {
            let winner = match winner {
                Ok(winner) => winner,
                Err(what) => {
                    ledger.skip(what, here);
                    return Ok(());
                }
            };
            let ranks = players.map(|(_, rank)| ledger.people.as_mut()?.rank(rank, here));
            let komi = if handicap == 0 { even_komi } else { Some(0.5) };
            let entry = Entry {
                black: players[0].0,
                white: players[1].0,
                setting: Setting::new(size, handicap, komi, 0),
                winner,
                opening: None,
                course: Course::default(),
                details: Details { date, ranks, ..Details::default() },
            };
            ledger.add(&entry, Identity::Certain(hash((key, round))))
        }
    }
}
