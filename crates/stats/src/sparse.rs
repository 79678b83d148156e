//! The model's curvature, in memory that grows with the pairings and not with the square of the
//! players, and the solving of equations in it.
//!
//! A small matrix is factored. A large one is solved by conjugate gradients, which alone would
//! carry news of a result only one pairing further at each step. So each step also solves a small
//! model exactly, in which players who have met each other are merged into clusters.

use std::sync::Arc;

use foldhash::HashMap;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn, SVector};

use crate::linalg::Curvature;

/// Up to this many columns, factoring is the quicker.
const MOST_FACTORED: usize = 200;
const MOST_CLUSTERS: usize = 400;

/// Two players, and the weight of the games between them.
pub(crate) type Link = (u32, u32, f64);

/// A symmetric matrix with a column for each player, and then a few for terms.
#[derive(Clone)]
pub(crate) struct Sparse {
    pub(crate) diagonal: Vec<f64>,
    /// The entries between two players. One pair may have several, which add up.
    links: Vec<Link>,
    /// For each term, its entries with every earlier column.
    border: Vec<Vec<f64>>,
    /// Each column's cluster, if it is in one.
    clusters: Arc<[Option<usize>]>,
    /// Whether the strongest links are those between neighbouring columns.
    is_chained: bool,
}

impl Sparse {
    /// The zero matrix, for players who are linked like this.
    pub(crate) fn zeros(players: usize, terms: usize, links: impl Iterator<Item = Link>) -> Self {
        let mut clusters = match players + terms {
            ..=MOST_FACTORED => vec![None; players],
            _ => cluster(players, links.collect()),
        };
        let first = clusters.iter().flatten().max().map_or(0, |last| last + 1);
        clusters.extend((first..first + terms).map(Some));
        Sparse {
            diagonal: vec![0.0; players + terms],
            links: Vec::new(),
            border: (players..players + terms).map(|column| vec![0.0; column]).collect(),
            clusters: clusters.into(),
            is_chained: false,
        }
    }

    /// For columns that follow each player through time. The solver then takes each such chain whole.
    pub(crate) fn chained(self) -> Self {
        Sparse { is_chained: true, ..self }
    }

    /// The matrix of the diagonal and the chains alone, as `L D L'`: each column's pivot, and its
    /// multiple of the column before.
    fn chains(&self) -> Vec<(f64, f64)> {
        let mut chains = Vec::from_iter(self.diagonal.iter().map(|&entry| (entry, 0.0)));
        for &(column, before, entry) in self.links.iter().filter(|it| it.0 == it.1 + 1) {
            let multiple = entry / chains[before as usize].0;
            chains[column as usize] = (self.diagonal[column as usize] - multiple * entry, multiple);
        }
        chains
    }

    /// Every entry off the diagonal, from one of its two places.
    fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let links = self.links.iter().map(|&(one, other, it)| (one as usize, other as usize, it));
        let border = self.border.iter().flat_map(|entries| {
            entries.iter().enumerate().map(|(column, &entry)| (entries.len(), column, entry))
        });
        links.chain(border)
    }

    /// The dense matrix that results if each column is moved to `place(column)`, or dropped.
    fn gathered(&self, order: usize, place: impl Fn(usize) -> Option<usize>) -> DMatrix<f64> {
        let mut dense = DMatrix::zeros(order, order);
        for (column, entry) in self.diagonal.iter().enumerate() {
            place(column).inspect(|&at| dense[(at, at)] += entry);
        }
        for (one, other, entry) in self.entries() {
            if let Some((one, other)) = place(one).zip(place(other)) {
                dense[(one, other)] += entry;
                dense[(other, one)] += entry;
            }
        }
        dense
    }

    pub(crate) fn dense(&self) -> DMatrix<f64> {
        self.gathered(self.diagonal.len(), Some)
    }

    fn times<const N: usize>(&self, x: &[Lanes<N>], product: &mut [Lanes<N>]) {
        product.iter_mut().zip(x).zip(&self.diagonal).for_each(|((it, x), d)| *it = x * *d);
        self.entries().for_each(|(one, other, entry)| {
            product[one] += x[other] * entry;
            product[other] += x[one] * entry;
        });
    }
}

/// Factors a matrix that is positive definite but for rounding.
pub(crate) fn factored(mut dense: DMatrix<f64>) -> Cholesky<f64, Dyn> {
    dense.set_diagonal(&(dense.diagonal() * (1.0 + 1e-13)));
    Cholesky::new_with_substitute(dense, 1e-9).expect("every pivot is made positive")
}

impl Curvature for Sparse {
    type Factor = Solver;

    fn add(&mut self, features: &[(usize, f64)], weight: f64) {
        let players = self.diagonal.len() - self.border.len();
        for (place, &(column, amount)) in features.iter().enumerate() {
            self.diagonal[column] += weight * amount * amount;
            for &(earlier, other) in &features[..place] {
                let entry = weight * amount * other;
                match column.checked_sub(players) {
                    Some(term) => self.border[term][earlier] += entry,
                    None => self.links.push((column as u32, earlier as u32, entry)),
                }
            }
        }
    }

    fn factor(mut self) -> Solver {
        self.links.sort_unstable_by_key(|link| u64::from(link.0) << 32 | u64::from(link.1));
        self.links.dedup_by(|later, kept| {
            let same = (later.0, later.1) == (kept.0, kept.1);
            kept.2 += if same { later.2 } else { 0.0 };
            same
        });
        let whole = self.diagonal.len() <= MOST_FACTORED;
        let order = self.clusters.iter().flatten().max().map_or(0, |last| last + 1);
        let small = if whole { self.dense() } else { self.gathered(order, |it| self.clusters[it]) };
        let chains = self.is_chained.then(|| self.chains());
        Solver { small: factored(small), whole, chains, matrix: self }
    }

    fn solve(solver: &Solver, right: &[f64]) -> Vec<f64> {
        solver.solve(right, 1e-9)
    }
}

/// One entry of each of several vectors, which are solved for side by side.
pub(crate) type Lanes<const N: usize> = SVector<f64, N>;

pub(crate) struct Solver {
    pub(crate) matrix: Sparse,
    /// The factor of the `whole` matrix, or else of that of the clusters.
    small: Cholesky<f64, Dyn>,
    whole: bool,
    chains: Option<Vec<(f64, f64)>>,
}

impl Solver {
    /// A large matrix is solved only to within `tolerance`.
    pub(crate) fn solve(&self, right: &[f64], tolerance: f64) -> Vec<f64> {
        if self.whole {
            return self.small.solve(&DVector::from_column_slice(right)).data.into();
        }
        let right = right.iter().map(|&entry| Lanes::<1>::new(entry)).collect();
        self.iterate(right, tolerance).iter().map(|lanes| lanes[0]).collect()
    }

    /// Conjugate gradients, until what is left of `right` is `tolerance` times its first size.
    pub(crate) fn iterate<const N: usize>(
        &self,
        mut right: Vec<Lanes<N>>,
        tolerance: f64,
    ) -> Vec<Lanes<N>> {
        let dot = |left: &[Lanes<N>], right: &[Lanes<N>]| -> Lanes<N> {
            left.iter().zip(right).map(|(left, right)| left.component_mul(right)).sum()
        };
        let ratio = |over: Lanes<N>, under| {
            over.zip_map(&under, |a, b: f64| if b > 0.0 { a / b } else { 0.0 })
        };
        let mut solution = vec![Lanes::zeros(); right.len()];
        let (mut direction, mut product) = (self.guess(&right), solution.clone());
        let mut size = dot(&right, &direction);
        let enough = size * tolerance * tolerance;
        for _ in 0..2 * right.len() {
            if size <= enough {
                break;
            }
            self.matrix.times(&direction, &mut product);
            let length = ratio(size, dot(&direction, &product));
            for column in 0..right.len() {
                solution[column] += direction[column].component_mul(&length);
                right[column] -= product[column].component_mul(&length);
            }
            let guess = self.guess(&right);
            let before = std::mem::replace(&mut size, dot(&right, &guess));
            let kept = ratio(size, before);
            direction
                .iter_mut()
                .zip(guess)
                .for_each(|(it, new)| *it = new + it.component_mul(&kept));
        }
        solution
    }

    /// The preconditioner: each column, or chain, as if it were alone, plus its cluster as a whole.
    fn guess<const N: usize>(&self, right: &[Lanes<N>]) -> Vec<Lanes<N>> {
        let Sparse { diagonal, clusters, .. } = &self.matrix;
        let mut guess: Vec<_> = match &self.chains {
            Some(chains) => along_chains(chains, right.to_vec()),
            None => right.iter().zip(diagonal).map(|(it, own)| it / *own).collect(),
        };
        let members = || clusters.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)));
        let mut sums = DMatrix::zeros(self.small.l_dirty().nrows(), N);
        for (column, cluster) in members() {
            (0..N).for_each(|lane| sums[(cluster, lane)] += right[column][lane]);
        }
        self.small.solve_mut(&mut sums);
        for (column, cluster) in members() {
            (0..N).for_each(|lane| guess[column][lane] += sums[(cluster, lane)]);
        }
        guess
    }
}

fn along_chains<const N: usize>(chains: &[(f64, f64)], mut x: Vec<Lanes<N>>) -> Vec<Lanes<N>> {
    (1..x.len()).for_each(|at| x[at] = x[at] - x[at - 1] * chains[at].1);
    x.iter_mut().zip(chains).for_each(|(it, (pivot, _))| *it /= *pivot);
    (1..x.len()).rev().for_each(|at| x[at - 1] = x[at - 1] - x[at] * chains[at].1);
    x
}

/// Merges players in pairs, the most closely linked first, until few clusters are left. Of more
/// unlinked parts than that, only the largest become clusters.
fn cluster(players: usize, mut links: Vec<Link>) -> Vec<Option<usize>> {
    let mut leaders: Vec<u32> = (0..players as u32).collect();
    loop {
        let mut merged: HashMap<(u32, u32), f64> = HashMap::default();
        for (one, other, weight) in links.drain(..).filter(|link| link.0 != link.1) {
            *merged.entry((one.min(other), one.max(other))).or_default() += weight;
        }
        links.extend(merged.into_iter().map(|((one, other), weight)| (one, other, weight)));
        links.sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
        let mut joined: Vec<Option<u32>> = vec![None; players];
        for &(one, other, _) in &links {
            if joined[one as usize].or(joined[other as usize]).is_none() {
                (joined[one as usize], joined[other as usize]) = (Some(one), Some(one));
            }
        }
        // Whoever is left over joins a pair, as most players of a gauntlet must.
        for &(one, other, _) in &links {
            let either = joined[one as usize].or(joined[other as usize]);
            [one, other]
                .into_iter()
                .for_each(|it| joined[it as usize] = joined[it as usize].or(either));
        }
        if joined.iter().flatten().count() <= MOST_CLUSTERS {
            break;
        }
        let leader = |it: u32| joined[it as usize].unwrap_or(it);
        leaders.iter_mut().for_each(|it| *it = leader(*it));
        links.iter_mut().for_each(|link| *link = (leader(link.0), leader(link.1), link.2));
    }
    let mut sizes = vec![0; players];
    leaders.iter().for_each(|&leader| sizes[leader as usize] += 1);
    let mut largest: Vec<usize> = (0..players).filter(|&leader| sizes[leader] > 0).collect();
    largest.sort_by_key(|&leader| std::cmp::Reverse(sizes[leader]));
    let mut numbers = vec![None; players];
    largest
        .iter()
        .take(MOST_CLUSTERS)
        .enumerate()
        .for_each(|(it, &leader)| numbers[leader] = Some(it));
    leaders.iter().map(|&leader| numbers[leader as usize]).collect()
}
