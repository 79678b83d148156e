//! A study of ways to learn.

use oteai_stats::study::{Checkpoint, Study};
use oteai_stats::{Estimate, rounded};

use super::figures::Lead;
use crate::report::Summary;
use crate::report::study::{Compared, Trained};

/// A curve's points are evenly spaced in the logarithm of compute.
const CURVE_STEPS: u32 = 40;

objects! {
    /// Every Elo is above the mean of all checkpoints.
    StudyResult(trained: &Trained, study: &Study, compared: &[Compared], said: &Summary)
    {
        answer: String = said.answer.clone(),
        unit: String = trained.unit.clone(),
        games: u64 = study.ratings.games,
        arms: Vec<Arm> = (0..trained.arms.len()).map(|arm| Arm::of(trained, study, arm)).collect(),
        comparisons: Vec<ArmComparison> = compared.iter().map(|it| ArmComparison::of(trained, it)).collect(),
        references: Vec<Reference> =
            trained.references.iter().filter_map(|name| Some(Reference::of(name, study.player(name)?))).collect(),
        notes: Vec<String> = said.notes.clone(),
    }

    /// Its Elo is the mean of its seeds' on the most compute that they all had.
    Arm(trained: &Trained, study: &Study, arm: usize)
        let (name, seeds) = &trained.arms[arm];
        let [first, last] = study.span(arm);
        let at = |compute: f64| AtCompute::of(compute, study.strength(arm, compute));
        let steps = if first < last { CURVE_STEPS } else { 0 };
        let step = |step: u32| at(last * (first / last).powf(f64::from(step) / f64::from(CURVE_STEPS)));
    {
        name: String = name.clone(),
        seeds: usize = seeds.len(),
        #[serde(flatten)] last: AtCompute = at(last),
        curve: Vec<AtCompute> = (0..=steps).rev().map(step).collect(),
        checkpoints: Vec<RatedCheckpoint> = (seeds.iter().zip(1..))
            .flat_map(|(own, seed)| own.iter().map(move |it| RatedCheckpoint::of(study, seed, it)))
            .collect(),
    }

    AtCompute(compute: f64, elo: Estimate) {
        compute: f64 = rounded(compute, 7),
        #[serde(flatten)] elo: Lead = Lead::of(elo, 1),
    }

    RatedCheckpoint(study: &Study, seed: usize, Checkpoint { name, compute }: &Checkpoint) {
        name: String = name.clone(),
        seed: usize = seed,
        #[serde(flatten)] at: AtCompute =
            AtCompute::of(*compute, study.player(name).expect("every checkpoint is measured")),
    }

    Reference(name: &str, elo: Estimate) {
        name: String = name.to_owned(),
        #[serde(flatten)] elo: Lead = Lead::of(elo, 1),
    }

    /// The arm's lead on equal compute, and the share of the other's that it needs to be as strong.
    ArmComparison(trained: &Trained, Compared { arms, found }: &Compared)
        let short = |share: Option<f64>| share.map(|it| rounded(it, 4));
    {
        arm: String = trained.arms[arms[0]].0.clone(),
        other: String = trained.arms[arms[1]].0.clone(),
        different: bool = found.is_different,
        #[serde(flatten)] lead: AtCompute = AtCompute::of(found.compute, found.lead),
        reached: bool = found.reach.is_reached,
        share: Option<f64> = short(found.reach.share),
        share_low: Option<f64> = short(found.reach.low),
        share_high: Option<f64> = short(found.reach.high),
    }
}
