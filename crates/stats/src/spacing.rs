//! How many handicap stones lie between two ranks. A height is in ranks above 20 kyu.

use crate::Estimate;
use crate::worth::{on_board, ranks_per_stone};

/// The heights at which one band of ranks ends and the next begins: 30 kyu, 18 kyu, 9 kyu and 1 dan.
const EDGES: [f64; 4] = [-10.0, 2.0, 11.0, 20.0];
const BANDS: usize = EDGES.len() + 1;
/// The ranks that a stone is worth between the rungs of each band, on 9x9, 13x13 and 19x19: see results/stones.
/// A stored rank run chose its games by these, so they are as frozen as the rungs.
const BETWEEN_RUNGS: [[f64; 3]; BANDS] =
    [[5.9, 2.4, 1.1], [8.4, 2.7, 0.95], [5.3, 2.3, 1.0], [6.3, 3.0, 1.2], [6.9, 2.5, 0.9]];

/// The ranks that a stone is worth, which may change with the height.
///
/// ```
/// use oteai_stats::spacing::Spacing;
///
/// let spacing = Spacing::of_rungs(2, 19);
/// let stones = spacing.stones(5.0, 20.0);
/// assert!((spacing.above(5.0, stones) - 20.0).abs() < 1e-9);
/// assert_eq!(Spacing::even(2.0).stones(5.0, 20.0), 7.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacing([f64; BANDS]);

impl Spacing {
    /// The same at every height.
    pub const fn even(ranks_per_stone: f64) -> Spacing {
        Spacing([ranks_per_stone; BANDS])
    }

    /// As measured between the rungs of this version, on a board of so many lines.
    pub fn of_rungs(version: u32, lines: usize) -> Spacing {
        match version {
            1 => Spacing::even(ranks_per_stone(lines)),
            _ => Spacing(BETWEEN_RUNGS.map(|band| on_board(band, lines))),
        }
    }

    /// Whether it is the same at every height.
    pub fn is_even(&self) -> bool {
        *self == Spacing::even(self.0[0])
    }

    /// The ranks that a stone is worth at a height.
    pub fn at(&self, height: f64) -> f64 {
        self.0[EDGES.partition_point(|&edge| edge <= height)]
    }

    /// The stones by which `to` is the stronger.
    pub fn stones(&self, from: f64, to: f64) -> f64 {
        let within = |band: usize| {
            let (low, high) = ends(band);
            (to.clamp(low, high) - from.clamp(low, high)) / self.0[band]
        };
        (0..BANDS).map(within).sum()
    }

    /// The height that is so many stones stronger.
    pub fn above(&self, height: f64, stones: f64) -> f64 {
        let within = |band: usize| {
            let (low, high) = ends(band);
            let start = height.clamp(low, high);
            (start + (stones - self.stones(height, start)) * self.0[band]).clamp(low, high) - start
        };
        height + (0..BANDS).map(within).sum::<f64>()
    }

    /// The same for stones that were measured.
    pub fn above_by(&self, height: f64, stones: Estimate) -> Estimate {
        let [value, low, high] =
            [stones.value, stones.low, stones.high].map(|it| self.above(height, it));
        Estimate { value, low, high, ..stones }
    }
}

/// Of a band. The first and the last are open.
fn ends(band: usize) -> (f64, f64) {
    let low = band.checked_sub(1).map_or(f64::NEG_INFINITY, |below| EDGES[below]);
    (low, EDGES.get(band).copied().unwrap_or(f64::INFINITY))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::Dice;

    #[test]
    fn stones_are_added_up_band_by_band() {
        let spacing = Spacing([1.0, 2.0, 3.0, 4.5, 0.5]);
        assert_eq!(spacing.stones(-12.0, 21.0), 2.0 + 6.0 + 3.0 + 2.0 + 2.0);
        assert_eq!([spacing.stones(5.0, 0.0), spacing.above(5.0, -2.0)], [-2.0, 0.0]);
        assert_eq!([-11.0, 2.0, 19.9, 30.0].map(|it| spacing.at(it)), [1.0, 3.0, 4.5, 0.5]);
    }

    #[test]
    fn the_stones_between_two_heights_lead_from_the_one_to_the_other() {
        let mut dice = Dice::new(1);
        for spacing in (2..=19).flat_map(|lines| [1, 2].map(|it| Spacing::of_rungs(it, lines))) {
            for _ in 0..100 {
                let [from, to] = [(); 2].map(|()| dice.between(-40.0, 40.0));
                assert!((spacing.above(from, spacing.stones(from, to)) - to).abs() < 1e-9);
                assert!((spacing.above(from, 0.0) - from).abs() < 1e-9);
            }
        }
    }
}
