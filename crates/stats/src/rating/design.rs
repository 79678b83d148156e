//! The model's columns: one for each player, and three for each board, less those that the
//! games cannot tell apart.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Effect, Gap, Term, components::Components};
use crate::sparse::{Solver, Sparse};
use crate::{
    Estimate, Pairing, Score, Setting, Tally,
    linalg::{Curvature, along, dot},
    logistic::{self, Fit, Observations, Prior},
};

/// So wide that it moves nothing that the games measure, yet keeps a term finite.
const VAGUE: Prior = Prior { mean: 0.0, deviation: 100.0 };
/// A component's players stay finite by themselves, and any pull on thousands of them would add up.
const NO_PRIOR: Prior = Prior { mean: 0.0, deviation: 1e8 };
/// A column that is held at zero has only this, which keeps the curvature invertible.
const HELD: Prior = Prior { mean: 0.0, deviation: 1.0 };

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
    pub(super) components: &'a Components,
    pub(super) boards: Vec<Board>,
    /// Whether each column is fitted. The others are held at zero.
    pub(super) free: Vec<bool>,
    /// For each of the boards' columns, why it says nothing by itself, if so.
    gaps: Vec<Option<Gap>>,
    pub(super) priors: Vec<Prior>,
    /// The shape of the model's matrices.
    pub(super) zero: Sparse,
}

impl<'a> Design<'a> {
    pub(super) fn new(tally: &'a Tally, components: &'a Components) -> Design<'a> {
        let mut seen: BTreeMap<BoardKey, BTreeMap<Setting, u64>> = BTreeMap::new();
        for (Pairing { setting, .. }, score) in &tally.cells {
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
        let (players, columns) = (tally.names().len(), tally.names().len() + gaps.len());
        let within = tally.cells.iter().filter(|cell| components.hold(&cell.0));
        let links = within.map(|(it, score)| (it.black, it.white, score.games() as f64));
        let zero = Sparse::zeros(players, gaps.len(), links);
        let (free, priors) = (vec![false; columns], vec![HELD; columns]);
        let mut design = Design { tally, components, boards, free, gaps, priors, zero };
        // Only differences count, so one player of each component stays at zero.
        for &player in components.members.iter().flat_map(|members| &members[1..]) {
            (design.free[player], design.priors[player]) = (true, NO_PRIOR);
        }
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

    /// Replaces `row` with the fitted features of a pairing, from Black's side.
    pub(super) fn features(&self, pairing: &Pairing, row: &mut Vec<(usize, f64)>) {
        self.all_features(pairing, row);
        row.retain(|&(column, amount)| self.free[column] && amount != 0.0);
    }

    fn all_features(&self, pairing: &Pairing, row: &mut Vec<(usize, f64)>) {
        let key = board_key(&pairing.setting);
        let board = self.boards.partition_point(|board| board_key(&board.usual) < key);
        row.clear();
        row.extend(pairing.lead());
        for (place, effect) in Effect::ALL.into_iter().enumerate() {
            let amount = effect.amount(&pairing.setting, &self.boards[board].usual);
            row.push((self.players() + Effect::ALL.len() * board + place, amount));
        }
    }

    /// Frees the board terms one by one, except each that earlier columns explain. Those columns
    /// then carry its effect as well as their own, so they no longer measure what their names say.
    fn drop_aliases(&mut self) {
        let players = self.players();
        for column in players..self.columns() {
            if self.gaps[column - players] == Some(Gap::Constant) {
                continue;
            }
            let (mut products, mut overlaps) = (self.zero.clone(), vec![0.0; self.columns()]);
            let mut own = 0.0;
            self.free[column] = true;
            self.each_cell(|_, row, _| {
                let (amount, earlier) = match row.split_last() {
                    Some((last, earlier)) if last.0 == column => (last.1, earlier),
                    _ => (0.0, row),
                };
                products.add(earlier, 1.0);
                earlier.iter().for_each(|&(other, it)| overlaps[other] += amount * it);
                own += amount * amount;
            });
            products.diagonal.iter_mut().filter(|it| **it == 0.0).for_each(|it| *it = 1.0);
            let shares = Sparse::solve(&products.factor(), &overlaps);
            if own - dot(&shares, &overlaps) > 1e-8 * own {
                self.priors[column] = VAGUE;
                continue;
            }
            self.free[column] = false;
            let carriers = || (0..column).filter(|&carrier| shares[carrier].abs() > 1e-4);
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

    /// Games between components are not fitted. If one side mostly enjoyed a term that is not fitted
    /// either, the bound that those games set includes it.
    fn mark_uneven_sweeps(&mut self) {
        let mut sums: BTreeMap<(usize, usize, usize), (f64, f64)> = BTreeMap::new();
        let mut row = Vec::new();
        for (pairing, score) in
            self.tally.cells.iter().filter(|cell| !self.components.hold(&cell.0))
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

    /// The maximum-likelihood fit. A term that runs away (Black won every handicap game, say) would
    /// take the ratings with it, so it is reined in.
    pub(super) fn fit(&mut self) -> Fit<Solver> {
        let players = self.players();
        loop {
            let fit = logistic::fit(&self.zero, self, &self.priors, None);
            let error = |column: usize| {
                let unit =
                    Vec::from_iter((0..fit.coefficients.len()).map(|it| f64::from(it == column)));
                Sparse::solve(&fit.precision, &unit)[column].sqrt()
            };
            let mut settled = true;
            for (term, effect) in Effect::ALL.iter().cycle().take(self.gaps.len()).enumerate() {
                let (column, plausible) = (players + term, effect.plausible());
                if self.free[column] && error(column) > 4.0 * plausible {
                    self.priors[column].deviation = plausible;
                    self.gaps[term].get_or_insert(Gap::OneSided);
                    settled = false;
                }
            }
            if settled {
                return fit;
            }
        }
    }

    /// What colour, stones and komi give Black in a pairing, in log odds.
    pub(super) fn edge(
        &self,
        pairing: &Pairing,
        coefficients: &[f64],
        row: &mut Vec<(usize, f64)>,
    ) -> f64 {
        self.all_features(pairing, row);
        along(&row[2..], coefficients)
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

    /// Visits the pairings that lie within a component: `(cell, features, Black's score)`.
    pub(super) fn each_cell(&self, mut visit: impl FnMut(usize, &[(usize, f64)], Score)) {
        let mut row = Vec::new();
        for (cell, (pairing, score)) in self.tally.cells.iter().enumerate() {
            if self.components.hold(pairing) {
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
