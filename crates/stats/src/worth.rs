//! What a rank, a stone and a point are worth, and how fast people change. All of it is measured:
//! see results/stones for the rungs, and results/club for people. A level is in ranks above 20 kyu.

use oteai_core::Komi;

use crate::ELO_PER_LOGIT;
use crate::stones::Terms;

/// The boards that were measured. Each of the next lists has a figure for each.
pub const BOARDS: [u8; 3] = [9, 13, 19];
/// The ranks that a stone is worth between the rungs of version 1.
const STONE_AMONG_RUNGS: [f64; 3] = [5.7, 2.2, 1.0];
/// The ranks that a stone and a point are worth between people, and the Elo of a rank at 10 kyu.
const STONE: [f64; 3] = [4.1, 2.2, 1.0];
const POINT: [f64; 3] = [0.48, 0.17, 0.08];
const ELO: [f64; 3] = [33.0, 39.0, 48.0];
/// How far one club may be from those, as the deviation of a logarithm.
const STONE_DOUBT: [f64; 3] = [0.35, 0.25, 0.15];
pub(crate) const POINT_DOUBT: f64 = 0.25;
pub(crate) const ELO_DOUBT: f64 = 0.3;
/// The deviation of Black's edge in an even game, in points.
pub(crate) const EDGE_DOUBT: f64 = 2.0;
/// Each rank is worth this share more Elo than the one below.
const GROWTH: f64 = 0.035;
/// The level of 10 kyu.
pub(crate) const MIDDLE: f64 = 10.0;
/// The komi of an even game between people.
pub const EVEN_KOMI: f64 = 6.5;

/// At some levels: the mean and the deviation of a year's change, in ranks.
const PACE: [(f64, [f64; 2]); 4] =
    [(7.0, [2.3, 2.4]), (12.0, [0.8, 1.75]), (17.0, [0.2, 1.55]), (22.0, [0.2, 1.45])];
/// The share of a change of declared rank that shows in results.
pub(crate) const PROMOTION: f64 = 0.7;

/// Beside the boards that are measured, a figure follows a power of the lines.
pub(crate) fn on_board(figures: [f64; 3], lines: usize) -> f64 {
    let (lines, middle) = (lines as f64, f64::from(BOARDS[1]));
    let other = if lines < middle { 0 } else { 2 };
    let power = (figures[other] / figures[1]).ln() / (f64::from(BOARDS[other]) / middle).ln();
    figures[1] * (lines / middle).powf(power)
}

/// The ranks that a stone is worth between programs, on a board of this many lines.
pub fn ranks_per_stone(lines: usize) -> f64 {
    (100.0 * on_board(STONE_AMONG_RUNGS, lines)).round() / 100.0
}

pub(crate) fn stone_doubt(lines: u8) -> f64 {
    on_board(STONE_DOUBT, lines.into())
}

/// The mean and the deviation of a year's change at this level.
pub(crate) fn pace(level: f64) -> [f64; 2] {
    let above = PACE.iter().position(|it| it.0 > level).unwrap_or(PACE.len() - 1).max(1);
    let (low, high) = (PACE[above - 1], PACE[above]);
    let share = ((level - low.0) / (high.0 - low.0)).clamp(0.0, 1.0);
    [0, 1].map(|at| low.1[at] + share * (high.1[at] - low.1[at]))
}

/// What things are worth between people on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    /// The ranks that make up for a handicap stone.
    pub stone: f64,
    /// The ranks that make up for a point of komi.
    pub point: f64,
    /// The Elo of a rank at 10 kyu.
    pub elo: f64,
}

impl Worth {
    /// As measured, for a board of this many lines.
    pub fn on(lines: u8) -> Worth {
        let [stone, point, elo] = [STONE, POINT, ELO].map(|it| on_board(it, lines.into()));
        Worth { stone, point, elo }
    }

    /// The log odds of a rank at this level.
    pub(crate) fn slope(&self, level: f64) -> f64 {
        self.elo / ELO_PER_LOGIT * (GROWTH * (level.clamp(-10.0, 28.0) - MIDDLE)).exp()
    }

    /// The fair game between two players so many ranks apart, with a komi that ends in a half. It
    /// has the nearest number of stones, up to nine, and the komi makes up the rest. There is none
    /// if the komi would have to stand in for more than twelve further stones.
    pub fn fair_game(&self, gap: f64) -> Option<Terms> {
        let extra = (gap / self.stone - 0.5).ceil().clamp(0.0, 8.0);
        let rest = gap - extra * self.stone;
        let komi = Komi::from_points((EVEN_KOMI - rest / self.point).floor() + 0.5).ok()?;
        let handicap = if extra == 0.0 { 0 } else { extra as u32 + 1 };
        (rest <= 12.0 * self.stone).then_some(Terms { handicap, komi })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stone_is_worth_what_was_measured_and_more_on_each_smaller_board() {
        assert_eq!(BOARDS.map(|lines| ranks_per_stone(lines.into())), STONE_AMONG_RUNGS);
        assert!((2..19).all(|lines| ranks_per_stone(lines) > ranks_per_stone(lines + 1)));
    }

    #[test]
    fn a_rank_is_a_stone_and_half_a_rank_is_the_komi() {
        let game = |gap| Worth::on(19).fair_game(gap).map(|it| it.to_string());
        let games = [0.0, 0.49, 1.0, 2.49, 10.0].map(|gap| game(gap).unwrap());
        let (none, nine) = ("no stones, komi", "9 stones, komi -18.5");
        assert_eq!(games[..2], [format!("{none} 6.5"), format!("{none} 0.5")]);
        assert_eq!(games[2..], ["2 stones, komi 6.5", "3 stones, komi 0.5", nine]);
        assert_eq!(game(20.1), None);
    }
}
