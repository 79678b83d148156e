//! The ranks that handicaps imply. Whoever sets a handicap has an opinion of the two players.

use foldhash::HashMap;

use super::season::{Advantage, Season};
use crate::linalg::{Curvature, along};
use crate::sparse::Sparse;
use crate::worth::Worth;

/// Two columns, Black's and White's, and the ranks that Black was given.
pub(super) type Gift = ([usize; 2], f64);

/// The ranks that Black is given in each of these games. Any usual komi makes an even game.
pub(super) fn gifts(games: impl Iterator<Item = ([usize; 2], Advantage)>) -> Vec<Gift> {
    let mut worths = HashMap::default();
    let gift = |(players, Advantage { lines, stones, points })| {
        let worth = worths.entry(lines).or_insert_with(|| Worth::on(lines));
        let points: f64 = if stones == 0.0 && points.abs() <= 3.0 { 0.0 } else { points };
        // A slip of the pen must not put anyone off the scale.
        (players, f64::clamp(stones * worth.stone + points * worth.point, -40.0, 40.0))
    };
    games.map(gift).collect()
}

fn row([black, white]: [usize; 2]) -> [(usize, f64); 2] {
    if black < white { [(black, -1.0), (white, 1.0)] } else { [(white, 1.0), (black, -1.0)] }
}

/// The ranks that make the games most nearly even, by least squares. Those that are `known` stay
/// as they are, and players who are linked to none of them lie around `middle`.
pub(super) fn ranks(gifts: &[Gift], known: &[Option<f64>], middle: f64) -> Vec<f64> {
    let links = gifts.iter().map(|&([black, white], _)| (black as u32, white as u32, 1.0));
    let (mut matrix, mut right) = (Sparse::zeros(known.len(), 0, links), vec![0.0; known.len()]);
    let start = Vec::from_iter(known.iter().map(|it| it.unwrap_or(middle)));
    for &(players, gift) in gifts {
        let rest = gift - along(&row(players), &start);
        matrix.add(&row(players), 1.0);
        row(players).iter().for_each(|&(column, sign)| right[column] += sign * rest);
    }
    for (column, known) in known.iter().enumerate() {
        matrix.add(&[(column, 1.0)], if known.is_some() { 1e9 } else { 1e-3 });
    }
    matrix
        .factor()
        .solve(&right, 1e-4)
        .iter()
        .zip(start)
        .map(|(step, start)| start + step)
        .collect()
}

impl Season {
    /// Whether handicaps are set by who plays, as in a club, so that the results alone cannot tell
    /// the players from the stones. That is so if they are typically worth half a rank or more,
    /// and if one number for each of the `players` explains two thirds of their sum of squares.
    pub fn handicaps_follow_players(&self, players: usize) -> bool {
        let gifts = gifts(self.games.iter().map(|game| {
            let players = [game.pairing.black, game.pairing.white].map(|it| it as usize);
            (players, Advantage::of(game.pairing.setting))
        }));
        let whole: f64 = gifts.iter().map(|it| it.1 * it.1).sum();
        if whole <= 0.2 * gifts.len() as f64 {
            return false;
        }
        let ranks = ranks(&gifts, &vec![None; players], 0.0);
        let square = |&(players, gift): &Gift| (gift - along(&row(players), &ranks)).powi(2);
        gifts.iter().map(square).sum::<f64>() < whole / 3.0
    }
}
