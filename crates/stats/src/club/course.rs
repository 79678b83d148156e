//! One player's rank through time, given where the opponents stand.
//!
//! Most declared ranks are nearly right and a few are far out. Most people change slowly, and a few
//! shoot up. So the course is worked out for each kind of error and each pace, as a normal random
//! walk, and the results are mixed by how well each explains the games.

use super::layout::{Claim, Layout, Moment, Track};
use crate::distribution::{boundary, normal_below};
use crate::{Estimate, worth};

/// Each kind, with its share of the players before any game is seen. First, the deviation of a
/// declared rank's error.
const ERRORS: [(f64, f64); 4] = [(0.4, 0.4), (1.2, 0.4), (4.0, 0.18), (10.0, 0.02)];
/// The same for a player who declares no rank, from the rank that the handicaps imply.
const SPREADS: [(f64, f64); 4] = [(1.0, 0.25), (2.5, 0.25), (6.0, 0.35), (12.0, 0.15)];
/// Multiples of the measured pace of change: of its mean, and of its deviation.
const PACES: [([f64; 2], f64); 3] = [([0.0, 0.15], 0.55), ([0.5, 0.8], 0.35), ([3.0, 2.0], 0.1)];
/// Those shares count for as much as this many players of the club itself.
const PRIOR_PLAYERS: f64 = 5.0;
/// The deviation of an anchor.
const CERTAIN: f64 = 0.01;
/// The deviation of a change of strength, as a share of the change of declared rank that goes with it.
const PROMOTION_DOUBT: f64 = 0.4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Normal {
    pub(super) mean: f64,
    pub(super) variance: f64,
}

/// What a period's games say: the slope and the curvature of their log likelihood.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    pub(super) pull: f64,
    pub(super) precision: f64,
}

/// How likely one player's games are for each kind of claim and each pace, in proportion.
pub(super) struct Likelihoods(Claim, [[f64; PACES.len()]; ERRORS.len()]);

/// The shares of the kinds of player in this club.
pub(super) struct Shares {
    errors: [f64; ERRORS.len()],
    spreads: [f64; SPREADS.len()],
    paces: [f64; PACES.len()],
}

impl Shares {
    pub(super) fn prior() -> Shares {
        let [errors, spreads] = [ERRORS, SPREADS].map(|kinds| kinds.map(|it| it.1));
        Shares { errors, spreads, paces: PACES.map(|it| it.1) }
    }

    fn chances(&self, Likelihoods(claim, table): &Likelihoods) -> [[f64; 3]; 4] {
        let kinds = if claim.rank().is_none() { self.spreads } else { self.errors };
        let mut chances = *table;
        for (row, share) in chances.iter_mut().zip(kinds) {
            row.iter_mut().zip(self.paces).for_each(|(it, pace)| *it *= share * pace);
        }
        let all: f64 = chances.as_flattened().iter().sum();
        chances.map(|row| row.map(|it| it / all))
    }

    /// One step of expectation and maximisation.
    pub(super) fn learn(&mut self, players: &[Likelihoods]) {
        let mut counts = Shares::prior();
        for player in players {
            for (kind, row) in self.chances(player).iter().enumerate() {
                for (pace, chance) in row.iter().enumerate() {
                    counts.paces[pace] += chance / PRIOR_PLAYERS;
                    match player.0 {
                        Claim::Declared(_) => counts.errors[kind] += chance / PRIOR_PLAYERS,
                        Claim::Implied(_) => counts.spreads[kind] += chance / PRIOR_PLAYERS,
                        Claim::Anchor(_) => {}
                    }
                }
            }
        }
        for shares in [&mut counts.errors[..], &mut counts.spreads, &mut counts.paces] {
            let all: f64 = shares.iter().sum();
            shares.iter_mut().for_each(|it| *it /= all);
        }
        *self = counts;
    }
}

/// A normal random walk, less the ranks that it is worked out around.
#[derive(Clone)]
pub(super) struct Walk {
    /// From each period to the next.
    pub(super) steps: Vec<Normal>,
    /// What is believed of one period before the games.
    pub(super) claim: Normal,
    claimed_at: usize,
}

impl Walk {
    /// Each period's rank given all the evidence, and the log likelihood of that evidence. The
    /// equations are tridiagonal: one pass forward eliminates, and one back solves.
    fn smoothed(&self, evidence: &[Evidence]) -> (Vec<Normal>, f64) {
        let mut rows = evidence.to_vec();
        let mut twice_log = 0.0;
        let mut believe = |at: usize, Normal { mean, variance }, sign: f64| {
            rows[at].pull += sign * mean / variance;
            rows[at].precision += 1.0 / variance;
            twice_log -= if sign > 0.0 { mean * mean / variance + variance.ln() } else { 0.0 };
        };
        believe(self.claimed_at, self.claim, 1.0);
        for (at, &step) in self.steps.iter().enumerate() {
            believe(at, step, -1.0);
            believe(at + 1, step, 1.0);
        }
        for (at, step) in self.steps.iter().enumerate() {
            let share = 1.0 / (step.variance * rows[at].precision);
            rows[at + 1].pull += share * rows[at].pull;
            rows[at + 1].precision -= share / step.variance;
        }
        let (mut course, mut next) = (vec![Normal::default(); rows.len()], Normal::default());
        for (at, &Evidence { pull, precision }) in rows.iter().enumerate().rev() {
            twice_log += pull * pull / precision - precision.ln();
            let share = self.steps.get(at).map_or(0.0, |step| 1.0 / (step.variance * precision));
            let variance = 1.0 / precision + share * share * next.variance;
            next = Normal { mean: pull / precision + share * next.mean, variance };
            course[at] = next;
        }
        (course, twice_log / 2.0)
    }

    pub(super) fn variances(&self, evidence: &[Evidence]) -> impl Iterator<Item = f64> + use<> {
        self.smoothed(evidence).0.into_iter().map(|it| it.variance)
    }
}

/// What one kind of player would make of the games.
struct Part {
    chance: f64,
    walk: Walk,
    course: Vec<Normal>,
}

/// All that is believed of one player, less the ranks that it is worked out around.
pub(super) struct Course {
    parts: Vec<Part>,
    pub(super) likelihoods: Likelihoods,
}

impl Course {
    /// `ranks` and `evidence` are this player's. `shift` is that of all implied ranks.
    pub(super) fn new(
        (layout, track): (&Layout, &Track),
        ranks: &[f64],
        evidence: &[Evidence],
        shift: f64,
        shares: &Shares,
    ) -> Course {
        let claimed_at = track.claimed_at - track.columns.start;
        let (claimed, kinds) = match track.claim {
            Claim::Anchor(rank) => (rank, [(CERTAIN, 0.0); 4]),
            Claim::Declared(rank) => (rank, ERRORS),
            Claim::Implied(rank) => (rank + shift, SPREADS),
        };
        let paces = PACES.map(|(pace, _)| steps((layout, track), ranks, pace));
        let (mut parts, mut logs) = (Vec::new(), Vec::new());
        for (deviation, _) in kinds {
            for steps in &paces {
                let claim =
                    Normal { mean: claimed - ranks[claimed_at], variance: deviation.powi(2) };
                let walk = Walk { steps: steps.clone(), claim, claimed_at };
                let (course, log) = walk.smoothed(evidence);
                parts.push(Part { chance: 0.0, walk, course });
                logs.push(log);
            }
        }
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        let row = |kind: usize| {
            std::array::from_fn(|pace| (logs[kind * PACES.len() + pace] - best).exp())
        };
        let likelihoods = Likelihoods(track.claim, std::array::from_fn(row));
        let chances = shares.chances(&likelihoods);
        parts.iter_mut().zip(chances.as_flattened()).for_each(|(part, &it)| part.chance = it);
        Course { parts, likelihoods }
    }

    fn expected(&self, value: impl Fn(&Part) -> f64) -> f64 {
        self.parts.iter().map(|part| part.chance * value(part)).sum()
    }

    /// The mean and the variance in one period.
    pub(super) fn at(&self, period: usize) -> Normal {
        let mean = self.expected(|it| it.course[period].mean);
        let square = |it: Normal| it.variance + (it.mean - mean).powi(2);
        Normal { mean, variance: self.expected(|it| square(it.course[period])) }
    }

    /// How hard the games draw the player's claim upwards.
    pub(super) fn pull_on_claim(&self) -> f64 {
        self.expected(|Part { walk, course, .. }| {
            (course[walk.claimed_at].mean - walk.claim.mean) / walk.claim.variance
        })
    }

    /// The one walk that would answer to a change in the evidence most nearly as this mixture does.
    pub(super) fn nearest_walk(&self, evidence: &[Evidence]) -> Walk {
        let mut walk = self.parts[self.parts.len() - 1].walk.clone();
        for (at, step) in walk.steps.iter_mut().enumerate() {
            step.variance = self.expected(|it| it.walk.steps[at].variance);
        }
        let loosest = walk.smoothed(evidence).0[walk.claimed_at].variance;
        let missing = (1.0 / self.at(walk.claimed_at).variance - 1.0 / loosest).max(0.0);
        let tightest = self.parts[0].walk.claim.variance;
        walk.claim.variance = (1.0 / (1.0 / walk.claim.variance + missing)).max(tightest);
        walk
    }

    /// The rank in one period. Its variance is to be `more` than this course shows by itself, because
    /// of errors that it shares with other players.
    pub(super) fn belief(&self, period: usize, more: f64) -> Belief {
        let Normal { mean, variance } = self.at(period);
        let (added, scale) = (more.max(0.0), (1.0 + more / variance).clamp(1e-6, 1.0));
        let part = |part: &Part| {
            let own = part.course[period];
            let variance = scale * own.variance + added;
            (part.chance, Normal { mean: mean + scale.sqrt() * (own.mean - mean), variance })
        };
        let parts = self.parts.iter().filter(|part| part.chance > 1e-4).map(part).collect();
        Belief { whole: Normal { mean, variance: variance + added }, parts }
    }
}

/// A mixture of normal distributions.
pub(super) struct Belief {
    whole: Normal,
    parts: Vec<(f64, Normal)>,
}

impl Belief {
    /// The chance that the truth is on the other side of `rank` from the mean.
    pub(super) fn beyond(&self, rank: f64) -> f64 {
        let side = (rank - self.whole.mean).signum();
        let tail = |it: Normal| normal_below(side * (it.mean - rank) / it.variance.sqrt());
        self.parts.iter().map(|&(chance, part)| chance * tail(part)).sum()
    }

    pub(super) fn estimate(&self) -> Estimate {
        // No distribution has 2.5% further out than this.
        let (mean, reach) = (self.whole.mean, 6.5 * self.whole.variance.sqrt());
        let end = |reach| boundary(mean, mean + reach, 0.005, |it| self.beyond(it) > 0.025);
        Estimate { value: mean, low: end(-reach), high: end(reach), bound: None }
    }
}

/// What is expected of each step of a walk, at this multiple of the usual pace. Where the player's
/// declared rank is followed through time, its changes stand in for the usual improvement.
fn steps((layout, track): (&Layout, &Track), ranks: &[f64], pace: [f64; 2]) -> Vec<Normal> {
    let moments = &layout.moments[track.columns.clone()];
    let mut before = moments[0].declared;
    let step = |(pair, ranks): (&[Moment], &[f64])| {
        let [from, to] = [0, 1].map(|at| pair[at].period.map_or(0.0, |it| it.time()));
        let usual = worth::pace((ranks[0] + ranks[1]) / 2.0);
        let [gain, deviation] = [0, 1].map(|at| usual[at] * pace[at]);
        let change = pair[1].declared.zip(before).map(|(now, before)| now - before);
        before = pair[1].declared.or(before);
        // Nobody keeps up a beginner's gains for years on end.
        let mean = change.map_or(gain * (to - from).min(2.0), |it| it * worth::PROMOTION);
        let doubt = PROMOTION_DOUBT * change.unwrap_or(0.0);
        let variance = deviation * deviation * (to - from) + doubt * doubt;
        Normal { mean: mean - (ranks[1] - ranks[0]), variance }
    };
    moments.windows(2).zip(ranks.windows(2)).map(step).collect()
}
