//! Ending a game whose players agree on who is winning.

use oteai_core::{Color, Game, sgf::Note};

use super::conditions::is_none;
use crate::Result;
use crate::common::settings::Section;

#[derive(Clone, Copy, Debug)]
pub(super) struct Adjudication {
    pub(super) chance: f64,
    /// In a row, of both sides.
    pub(super) moves: u32,
}

impl Adjudication {
    pub(super) fn read(top: &mut Section) -> Result<Option<Self>> {
        let is_off = is_none(top.text("adjudicate")?);
        let chance = if is_off { None } else { top.number("adjudicate", 0.6..=1.0)? };
        match (chance, top.count("adjudicate_moves", 2..=1000)?) {
            (None, Some(_)) => Err(top
                .error("adjudicate_moves", "`adjudicate_moves` needs `adjudicate`")
                .hint("set that to a chance of winning, such as 0.95")),
            (chance, moves) => {
                Ok(chance.map(|chance| Self { chance, moves: moves.unwrap_or(6) as u32 }))
            }
        }
    }

    /// The side that the last moves' `notes` all give the game to.
    pub(super) fn winner(self, game: &Game, notes: &[Note]) -> Option<Color> {
        let last = &notes[notes.len().checked_sub(self.moves as usize)?..];
        let leads = |&color: &Color| {
            let own = |rate: f64| if color == Color::Black { rate } else { 1.0 - rate };
            last.iter().all(|note| note.black_win_rate.is_some_and(|rate| own(rate) >= self.chance))
        };
        let winner = Color::BOTH.into_iter().find(leads)?;
        // Each player assumes that the other is its equal, so all agree at once that a handicap wins.
        let tenths = if game.handicap() >= 2 && winner == Color::Black { 6 } else { 3 };
        (10 * game.moves().len() >= tenths * game.size().points()).then_some(winner)
    }
}
