//! Playouts that know tactics and shape, one at a time on the scalar board.
//!
//! Each rule is a file with one function, which proposes a move or declines. A new rule is one more
//! file and one line in `rules!`.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use oteai_core::Size;

use super::{PlayoutPolicy, View};
use crate::features::Tables;
use crate::params::Settings;
use crate::player::Config;
use crate::position::{Position, Spot};
use crate::random::Dice;

macro_rules! rules {
    (answers: [$($answer:ident,)+], others: [$($other:ident,)+],) => {
        $(mod $answer;)+
        $(mod $other;)+

        impl PatternPolicy {
            /// A legal move for the side to move, or `Spot::NONE` to pass.
            #[inline(always)]
            fn apply_rules(&self, position: &mut Position, dice: &mut Dice) -> Spot {
                if position.last() != Spot::NONE {
                    $(if let Some(spot) = $answer::propose(self, position, dice) {
                        return spot;
                    })+
                }
                $(if let Some(spot) = $other::propose(self, position, dice) {
                    return spot;
                })+
                Spot::NONE
            }
        }
    };
}

// They are asked in this order. Answers to the last move are not asked after a pass.
rules! {
    answers: [
        atari,
        nakade,
        two_liberties,
        shape,
    ],
    others: [
        elsewhere,
    ],
}

/// The built-in playout policy. A policy of your own can leave to it the moves that it has no rule for.
pub struct PatternPolicy {
    settings: Settings,
    tables: Arc<Tables>,
    /// By level: an answer's weight, and the chance of accepting a move elsewhere.
    answer_weights: [u32; 256],
    acceptance: [f32; 256],
    far: crate::position::Spots<16>,
    far_next: usize,
}

impl PatternPolicy {
    /// With a player's parameters, and its weights for this board.
    pub fn new(config: &Config, size: Size) -> PatternPolicy {
        let (settings, weights) = (&config.settings, config.weights(size));
        PatternPolicy {
            far: crate::position::Spots::EMPTY,
            far_next: 0,
            settings: settings.clone(),
            tables: weights.tables(),
            answer_weights: Tables::weights(settings.shape_power)
                .map(|weight| shape::scaled(weight * settings.shape)),
            acceptance: Tables::weights(settings.elsewhere_power),
        }
    }
}

impl PlayoutPolicy for PatternPolicy {
    // A test plays its moves by the full rules on every size.
    const CHECKED: bool = false;

    fn begin(&mut self, position: &Position) {
        if self.settings.far_capture + self.settings.far_escape > 0.0 {
            self.far = crate::position::Spots::EMPTY;
            self.far_next = 0;
            let [b, w] = position.stones();
            for p in b | w {
                let s = Spot::of(p);
                if position.head(s) == s && position.liberties(s) == 1 {
                    self.far.push(s)
                }
            }
        }
    }

    #[inline(always)]
    fn choose(&mut self, view: &mut View, dice: &mut Dice) -> Spot {
        if self.settings.far_capture + self.settings.far_escape > 0.0 {
            let mover = view.to_play();
            let p = &mut *view.0;
            let last = p.last();
            let mut found = None;
            if last != Spot::NONE {
                found = atari::propose(self, p, dice).or_else(|| nakade::propose(self, p, dice));
                if self.far_next == self.far.len() {
                    self.far = crate::position::Spots::EMPTY;
                    self.far_next = 0;
                }
            }
            if found.is_none() && self.far_next < self.far.len() {
                let stone = self.far[self.far_next];
                self.far_next += 1;
                if p.liberties(stone) == 1 {
                    let exit = p.last_liberty(stone);
                    if p.stone(stone) != Some(mover) {
                        if exit != p.ko()
                            && dice.happens(self.settings.far_capture)
                            && p.liberties_after(exit, mover.opponent()) > 1
                        {
                            found = Some(exit)
                        }
                    } else if exit != p.ko()
                        && dice.happens(self.settings.far_escape)
                        && p.liberties_after(exit, mover) > 2
                    {
                        found = Some(exit)
                    }
                }
            }
            if last != Spot::NONE {
                let bits = p.contact(last, mover).in_atari();
                self.far.push_if(bits != 0, last.neighbour(bits.trailing_zeros()));
                self.far.push_if(p.liberties(last) == 1, last);
                if found.is_none() {
                    found = two_liberties::propose(self, p, dice)
                        .or_else(|| shape::propose(self, p, dice));
                }
            }
            return found.or_else(|| elsewhere::propose(self, p, dice)).unwrap_or(Spot::NONE);
        }
        self.apply_rules(view.0, dice)
    }
}
