//! The model's columns: one for each player, and three for each board, less those that the
//! games cannot tell apart.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Effect, Gap, Term, circles::Circles};
use crate::stats::{
    Estimate, Pairing, Score, Setting, Tally,
    linalg::Matrix,
    logistic::{self, Fit, Observations, Prior},
};

/// So wide that it moves no rating that the games measure, yet keeps every number finite.
const VAGUE: f64 = 100.0;

/// Games without a recorded komi get terms of their own, as nothing says how they compare.
type BoardKey = (Option<u8>, bool);

fn board_key(setting: &Setting) -> BoardKey {
    (setting.size, setting.komi().is_some())
}

#[derive(Clone, Debug)]
pub(super) struct Board {
    /// The commonest of the most even conditions. Komi and stones are counted from here.
    pub(super) usual: Setting,
    pub(super) games: u64,
}

pub(super) struct Design<'a> {
    pub(super) tally: &'a Tally,
    pub(super) circles: &'a Circles,
    pub(super) boards: Vec<Board>,
    /// Whether each column is fitted. The others are held at zero.
    free: Vec<bool>,
    /// For each of the boards' columns, why it says nothing by itself, if so.
    gaps: Vec<Option<Gap>>,
}

impl<'a> Design<'a> {
    pub(super) fn new(tally: &'a Tally, circles: &'a Circles) -> Design<'a> {
        let mut seen: BTreeMap<BoardKey, BTreeMap<Setting, u64>> = BTreeMap::new();
        for (Pairing { setting, .. }, score) in tally.cells() {
            *seen.entry(board_key(setting)).or_default().entry(*setting).or_default() +=
                score.games();
        }
        let (mut boards, mut gaps) = (Vec::new(), Vec::new());
        for counts in seen.values() {
            let order = |&(each, &games): &(&Setting, &u64)| (each.extra_stones, Reverse(games));
            let Some((&usual, _)) = counts.iter().min_by_key(order) else { continue };
            boards.push(Board { usual, games: counts.values().sum() });
            gaps.extend(Effect::ALL.map(|effect| {
                let constant = counts.keys().all(|each| effect.amount(each, &usual) == 0.0);
                constant.then_some(Gap::Constant)
            }));
        }
        let mut free = vec![true; tally.names().len() + gaps.len()];
        // Only differences count, so one player of each circle stays at zero.
        circles.members.iter().for_each(|members| free[members[0]] = false);
        let mut design = Design { tally, circles, boards, free, gaps };
        design.drop_aliases();
        design.mark_uneven_sweeps();
        design
    }

    pub(super) fn columns(&self) -> usize {
        self.free.len()
    }

    fn players(&self) -> usize {
        self.tally.names().len()
    }

    pub(super) fn within_circle(&self, pairing: &Pairing) -> bool {
        self.circles.of[pairing.black as usize] == self.circles.of[pairing.white as usize]
    }

    pub(super) fn is_free(&self, column: usize) -> bool {
        self.free[column]
    }

    /// Replaces `row` with the fitted features of a pairing, from Black's side.
    pub(super) fn features(&self, pairing: &Pairing, row: &mut Vec<(usize, f64)>) {
        self.all_features(pairing, row);
        row.retain(|&(column, amount)| self.free[column] && amount != 0.0);
    }

    fn all_features(&self, pairing: &Pairing, row: &mut Vec<(usize, f64)>) {
        let (black, white) = ((pairing.black as usize, 1.0), (pairing.white as usize, -1.0));
        let key = board_key(&pairing.setting);
        let board = self.boards.partition_point(|board| board_key(&board.usual) < key);
        row.clear();
        row.extend(if black.0 < white.0 { [black, white] } else { [white, black] });
        for (place, effect) in Effect::ALL.into_iter().enumerate() {
            let amount = effect.amount(&pairing.setting, &self.boards[board].usual);
            row.push((self.players() + Effect::ALL.len() * board + place, amount));
        }
    }

    /// Fixes each board term that earlier columns explain. Those earlier columns then carry its
    /// effect as well as their own, so they no longer measure what their names say.
    fn drop_aliases(&mut self) {
        let mut products = Matrix::zeros(self.columns());
        self.each(|row, _, _| products.add_outer(row, 1.0));
        let (factor, products) = (products.cholesky_skipping(1e-9), products.mirrored());
        let players = self.players();
        for column in (players..self.columns()).filter(|&column| !factor.keeps(column)) {
            self.free[column] = false;
            let shares = factor.solve(products.row(column));
            let carriers = || (0..column).filter(|&carrier| shares[carrier].abs() > 1e-6);
            let gap = match carriers().next() {
                None => Gap::OneSided,
                Some(carrier) if carrier < players => Gap::InRatings,
                Some(_) => Gap::Entangled,
            };
            for term in carriers().chain([column]).filter_map(|c| c.checked_sub(players)) {
                self.gaps[term].get_or_insert(gap);
            }
        }
    }

    /// Games between circles are not fitted. If one side mostly enjoyed a term that is not fitted
    /// either, the bound that those games set includes it.
    fn mark_uneven_sweeps(&mut self) {
        let mut sums: BTreeMap<(usize, usize, usize), (f64, f64)> = BTreeMap::new();
        let mut row = Vec::new();
        for (pairing, score) in
            self.tally.cells().iter().filter(|cell| !self.within_circle(&cell.0))
        {
            self.all_features(pairing, &mut row);
            let (one, side) = row[0];
            for &(column, amount) in row[2..].iter().filter(|entry| !self.free[entry.0]) {
                let (net, gross) = sums.entry((one, row[1].0, column)).or_default();
                *net += side * amount * score.games() as f64;
                *gross += amount.abs() * score.games() as f64;
            }
        }
        let players = self.players();
        for ((.., column), (net, gross)) in sums {
            if net.abs() > gross / 2.0 {
                self.gaps[column - players] = Some(Gap::InRatings);
            }
        }
    }

    /// The maximum-likelihood fit and the inverse of its curvature. A term that runs away (Black
    /// won every handicap game, say) would take the ratings with it, so it is reined in.
    pub(super) fn fit(&mut self) -> (Vec<f64>, Matrix) {
        let players = self.players();
        let mut priors = vec![Prior { mean: 0.0, deviation: VAGUE }; self.columns()];
        loop {
            let Fit { coefficients, precision } = logistic::fit(self, &priors, None);
            let inverse = precision.inverse();
            let mut settled = true;
            for (term, effect) in Effect::ALL.iter().cycle().take(self.gaps.len()).enumerate() {
                let (column, plausible) = (players + term, effect.plausible());
                if self.free[column] && inverse[(column, column)].sqrt() > 4.0 * plausible {
                    priors[column].deviation = plausible;
                    self.gaps[term].get_or_insert(Gap::OneSided);
                    settled = false;
                }
            }
            if settled {
                return (coefficients, inverse);
            }
        }
    }

    /// Every board term, with `measure(column)` where the games tell it.
    pub(super) fn terms(&self, measure: impl Fn(usize) -> Estimate) -> Vec<Term> {
        let all = self.boards.iter().flat_map(|board| Effect::ALL.map(|effect| (board, effect)));
        let term = |(place, (board, effect)): (usize, (&Board, Effect))| {
            let column = self.players() + place;
            let elo = self.gaps[place].map_or_else(|| Ok(measure(column)), Err);
            Term { effect, usual: board.usual, games: board.games, elo, column }
        };
        all.enumerate().map(term).collect()
    }

    /// Visits the pairings that lie within a circle: `(cell, features, Black's score)`.
    pub(super) fn each_cell(&self, mut visit: impl FnMut(usize, &[(usize, f64)], Score)) {
        let mut row = Vec::new();
        for (cell, (pairing, score)) in self.tally.cells().iter().enumerate() {
            if self.within_circle(pairing) {
                self.features(pairing, &mut row);
                visit(cell, &row, *score);
            }
        }
    }
}

impl Observations for Design<'_> {
    fn each(&self, mut visit: impl FnMut(&[(usize, f64)], f64, f64)) {
        self.each_cell(|_, row, score| visit(row, score.points(), score.games() as f64));
    }
}

impl Effect {
    const ALL: [Effect; 3] = [Effect::FirstMove, Effect::Stone, Effect::KomiPoint];

    /// How much of the effect Black enjoys, beyond the usual.
    fn amount(self, setting: &Setting, usual: &Setting) -> f64 {
        let points = |setting: &Setting| setting.points_for_white().unwrap_or(0.0);
        match self {
            Effect::FirstMove => 1.0,
            Effect::Stone => f64::from(setting.extra_stones) - f64::from(usual.extra_stones),
            Effect::KomiPoint => points(usual) - points(setting),
        }
    }

    /// A typical size, in log odds.
    fn plausible(self) -> f64 {
        match self {
            Effect::FirstMove => 1.0,
            Effect::Stone => 2.0,
            Effect::KomiPoint => 0.5,
        }
    }
}
