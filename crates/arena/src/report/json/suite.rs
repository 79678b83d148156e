//! A suite of problems.

use std::path::Path;

use oteai_core::Move;
use oteai_stats::rounded;

use crate::game::suite::{self, Graded};

objects! {
    Suite(found: &suite::Suite, answer: &str, page: &Path) {
        answer: String = answer.to_owned(),
        player: String = found.player.clone(),
        passed: usize = found.count(Graded::passed),
        failed: usize = found.count(|it| !it.passed()),
        new_failures: usize = found.count(Graded::is_new_failure),
        new_passes: usize = found.count(Graded::is_new_pass),
        skipped: u64 = found.skipped,
        seeds: usize = found.seeds,
        share: f64 = rounded(found.share_solved(), 4),
        parameter: Option<String> = found.budgets.as_ref().map(|it| it.0.clone()),
        budgets: Vec<Budget> = found.by_budget().map(Budget::of).collect(),
        problems: Vec<Problem> = found.problems.iter().map(|it| Problem::of(found, it)).collect(),
        warnings: Vec<String> = found.warnings.clone(),
        page: String = page.display().to_string(),
    }

    Budget((budget, passed): (&str, usize)) {
        budget: String = budget.to_owned(),
        passed: usize = passed,
    }

    Problem(found: &suite::Suite, it: &Graded) {
        file: String = it.title.file.display().to_string(),
        id: u64 = it.title.id,
        passed: bool = it.passed(),
        expected_failure: bool = it.title.expects_failure,
        got: String = it.attempt.got.clone(),
        wanted: String = it.attempt.wanted.clone(),
        after: Vec<String> = it.attempt.line.iter().map(Move::to_string).collect(),
        share: f64 = rounded(it.solved as f64 / found.seeds as f64, 4),
        first_budget: Option<String> = found.first_budget(it).map(str::to_owned),
    }
}
