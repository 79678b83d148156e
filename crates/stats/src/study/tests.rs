//! Whole studies in simulation: seeds with curves of their own, and a league that plays their games.

use super::*;
use crate::placing::Pool;
use crate::simulation::{Dice, share};
use crate::{ELO_PER_LOGIT, Setting, logistic::sigmoid};

/// Elo against the doublings of compute that are still to come. It flattens, as real curves do.
fn learned(to_come: f64) -> f64 {
    -100.0 * to_come - 12.0 * to_come * to_come
}

#[derive(Clone, Copy)]
struct Arm {
    seeds: usize,
    /// How many times as fast it learns.
    speed: f64,
    /// The deviation of a seed's strength, in Elo. Its checkpoints each have half as much again.
    scatter: f64,
}

const PLAIN: Arm = Arm { seeds: 5, speed: 1.0, scatter: 40.0 };

impl Arm {
    fn elo(&self, compute: f64) -> f64 {
        learned(-(compute * self.speed).log2())
    }
}

fn normal(dice: &mut Dice) -> f64 {
    (0..12).map(|_| dice.between(0.0, 1.0)).sum::<f64>() - 6.0
}

/// The study, and the true mean of its checkpoints. Each of these plays about `games` games.
fn simulate(arms: &[Arm], checkpoints: i32, games: u64, dice: &mut Dice) -> (Study, f64) {
    let (mut entered, mut all) = (Vec::new(), Vec::new());
    for (number, arm) in arms.iter().enumerate() {
        let seed = |seed: usize| {
            let luck = arm.scatter * normal(dice);
            let checkpoint = |step: i32| {
                let compute = 2f64.powf(-3.0 * f64::from(step) / f64::from(checkpoints - 1));
                let name = format!("{number}/{seed}/{step}");
                let elo = arm.elo(compute) + luck + arm.scatter / 2.0 * normal(dice);
                entered.push((-step, seed, name.clone(), elo));
                Checkpoint { name, compute }
            };
            Vec::from_iter((0..checkpoints).rev().map(checkpoint))
        };
        all.push(Vec::from_iter((0..arm.seeds).map(seed)));
    }
    entered.sort_by_key(|it| (it.0, it.1));
    let (mut pool, mut tally) = (Pool::new(entered.len()), Tally::default());
    for player in 1..entered.len() {
        for _ in 0..2 {
            for other in pool.opponents(player, &pool.strengths(), 1e3, games / 2, |_| true) {
                for [black, white] in [[player, other], [other, player]].repeat(2) {
                    let lead = entered[black].3 - entered[white].3 + 30.0;
                    let score = dice.game(sigmoid(lead / ELO_PER_LOGIT));
                    pool.add(black, white, score);
                    let pairing =
                        tally.pairing(&entered[black].2, &entered[white].2, Setting::default());
                    tally.count(pairing, Some(score), None);
                }
            }
        }
    }
    let zero = entered.iter().map(|it| it.3).sum::<f64>() / entered.len() as f64;
    (Study::new(&tally, &all).unwrap(), zero)
}

fn holds(reach: Reach, truth: f64) -> bool {
    reach.low.is_none_or(|low| low <= truth) && reach.high.is_none_or(|high| truth <= high)
}

/// The share of trials in which any two of these equal arms are told apart, by the verdict or by the
/// interval of their compute.
fn false_alarms(arms: &[Arm], checkpoints: i32, games: u64, trials: u64) -> f64 {
    share(trials, |dice| {
        let (study, _) = simulate(arms, checkpoints, games, dice);
        let mut pairs = (0..arms.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        pairs.any(|(one, other)| {
            let both = [(one, other), (other, one)].map(|(a, b)| study.compare(a, b).unwrap());
            both.iter().any(|it| it.is_different || arms.len() == 2 && !holds(it.reach, 1.0))
        })
    })
}

/// How often the intervals hold: the first arm's reach, the second's, the lead, and a final strength.
fn coverage(arms: [Arm; 2], checkpoints: i32, games: u64, trials: u64) -> [f64; 4] {
    let mut held = [0.0; 4];
    for trial in 0..trials {
        let (study, zero) = simulate(&arms, checkpoints, games, &mut Dice::new(trial));
        let [ahead, behind] = [(0, 1), (1, 0)].map(|(a, b)| study.compare(a, b).unwrap());
        let (ratio, [first, second]) = (arms[1].speed / arms[0].speed, arms.map(|it| it.elo(1.0)));
        let found = [
            holds(ahead.reach, ratio),
            holds(behind.reach, 1.0 / ratio),
            ahead.lead.allows(first - second),
            study.strength(0, 1.0).allows(first - zero),
        ];
        held.iter_mut().zip(found).for_each(|(sum, it)| *sum += f64::from(it) / trials as f64);
    }
    held
}

#[test]
fn equal_arms_are_seldom_told_apart() {
    // Here the seeds differ far more than the games' noise, which alone would part them every other time.
    let found = false_alarms(&[Arm { seeds: 4, scatter: 80.0, ..PLAIN }; 2], 3, 96, 150);
    assert!(found <= 0.06, "{found}");
}

#[test]
fn a_faster_arm_is_found_and_the_slower_one_gets_a_bound() {
    let fast = Arm { speed: 2.5, scatter: 15.0, ..PLAIN };
    let (study, _) = simulate(&[fast, Arm { speed: 1.0, ..fast }], 7, 400, &mut Dice::new(1));
    let [ahead, behind] = [(0, 1), (1, 0)].map(|(a, b)| study.compare(a, b).unwrap());
    let [share, low, high] =
        [ahead.reach.share, ahead.reach.low, ahead.reach.high].map(Option::unwrap);
    assert!(low < share && share < high && high < 2.0 * low, "{ahead:?}");
    assert!(ahead.is_different && holds(ahead.reach, 0.4) && ahead.lead.allows(fast.elo(1.0)));
    let never = Reach { share: None, low: Some(1.0), high: None, is_reached: false, tried: 1.0 };
    assert_eq!(behind.reach, never);
}

#[test]
fn one_seed_gives_no_interval_and_no_verdict() {
    let arms = [Arm { seeds: 1, speed: 4.0, ..PLAIN }, PLAIN];
    let (study, _) = simulate(&arms, 4, 400, &mut Dice::new(1));
    let found = study.compare(0, 1).unwrap();
    assert!(found.lead.value > 50.0 && found.lead.bound == Some(Bound::Unknown));
    assert!(!found.is_different && (found.reach.low, found.reach.high) == (None, None));
}

/// Arms whose seeds have one checkpoint each, and these wins in 100,000 games against a player `z`.
fn against_one(arms: &[&[u64]]) -> (Tally, Vec<Seeds>) {
    let mut tally = Tally::default();
    let mut seed = |&wins: &u64| {
        let name = wins.to_string();
        let score = Score { wins: wins / 2, draws: 0, losses: 50_000 - wins / 2 };
        for (pair, score) in [([&*name, "z"], score), (["z", &*name], score.reversed())] {
            let pairing = tally.pairing(pair[0], pair[1], Setting::default());
            tally.count(pairing, Some(score), None);
        }
        vec![Checkpoint { name, compute: 1.0 }]
    };
    let seeds = arms.iter().map(|arm| arm.iter().map(&mut seed).collect()).collect();
    (tally, seeds)
}

#[test]
fn with_many_games_the_leads_interval_is_that_of_two_samples() {
    let (tally, arms) = against_one(&[
        &[60_000, 70_000, 64_000, 76_000],
        &[50_000, 44_000, 52_000, 48_000, 40_000],
    ]);
    let lead = Study::new(&tally, &arms).unwrap().compare(0, 1).unwrap().lead;
    // By SciPy, from the Elo of those scores: 151.9 with an error of 32.18, at 3.65 degrees of freedom.
    assert!((lead.low - 59.1).abs() < 0.5 && (lead.high - 244.7).abs() < 0.5, "{lead:?}");
}

#[test]
fn a_seed_that_lost_every_game_still_counts_against_its_arm() {
    let (tally, mut arms) = against_one(&[&[50_000, 52_000], &[48_000, 54_000]]);
    arms[0].push(vec![Checkpoint { name: "ruin".into(), compute: 1.0 }]);
    assert_eq!(Study::new(&tally, &arms).unwrap_err(), Unfit::Apart("ruin".into()));
    // It may have met another checkpoint, or only a fixed player.
    for opponent in ["48000", "z"] {
        let mut tally = tally.clone();
        let pairing = tally.pairing("ruin", opponent, Setting::default());
        tally.count(pairing, Some(Score { wins: 0, draws: 0, losses: 40 }), None);
        let study = Study::new(&tally, &arms).unwrap();
        assert!(study.added_draws == 1 && study.compare(0, 1).unwrap().lead.value < -200.0);
    }
}

#[test]
#[ignore = "slow"]
fn studies_at_length() {
    const TRIALS: u64 = 1000;
    let seeds = |seeds| Arm { seeds, ..PLAIN };
    let scatter = |scatter| Arm { scatter, ..PLAIN };
    for (case, arms) in [
        ("5 seeds", &[PLAIN; 2][..]),
        ("2 seeds", &[seeds(2); 2]),
        ("3 seeds", &[seeds(3); 2]),
        ("seeds 100 Elo apart", &[scatter(100.0); 2]),
        ("seeds all alike", &[scatter(0.0); 2]),
        ("4 wild seeds and 8 steady ones", &[Arm { seeds: 4, ..scatter(100.0) }, seeds(8)]),
        ("three arms of 4 seeds", &[Arm { seeds: 4, ..scatter(100.0) }; 3]),
    ] {
        let found = false_alarms(arms, 4, 96, TRIALS);
        println!("equal arms, {case}: told apart in {:.1}%", 100.0 * found);
        assert!(found <= 0.06, "{case}");
    }
    for (count, speed, scatter) in [(5, 2.0, 40.0), (5, 1.2, 100.0), (3, 2.0, 40.0), (2, 2.0, 40.0)]
    {
        let slow = Arm { seeds: count, speed: 1.0, scatter };
        let found = coverage([Arm { speed, ..slow }, slow], 6, 96, TRIALS);
        let percent = found.map(|it| 100.0 * it);
        println!(
            "{count} seeds {scatter} Elo apart, {speed} times as fast: held in {percent:.1?}%"
        );
        assert!(found.iter().all(|&it| it >= 0.935));
    }
}
