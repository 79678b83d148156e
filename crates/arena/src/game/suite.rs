//! How a player did on some problems.

use std::path::PathBuf;

use oteai_core::{Game, Move};

pub(crate) struct Suite {
    pub(crate) player: String,
    pub(crate) seeds: usize,
    /// The parameter that was varied and its values, the least first, if one was.
    pub(crate) budgets: Option<(String, Vec<String>)>,
    /// Those that could be put to the player.
    pub(crate) problems: Vec<Graded>,
    /// The number that could not.
    pub(crate) skipped: u64,
    pub(crate) warnings: Vec<String>,
}

/// One problem, over all seeds and budgets.
pub(crate) struct Graded {
    pub(crate) title: Title,
    /// The seeds with which the player as given solved it.
    pub(crate) solved: usize,
    /// Whether most seeds solved it, at each of the budgets.
    pub(crate) by_budget: Vec<bool>,
    /// One of those attempts, which went as most did.
    pub(crate) attempt: Attempt,
}

/// What a file says of a problem, beside the question.
#[derive(Clone)]
pub(crate) struct Title {
    pub(crate) file: PathBuf,
    /// A test's own number, or else its line; a problem's number in its file, from 1.
    pub(crate) id: u64,
    /// A test's command, or a problem's comment.
    pub(crate) text: String,
    pub(crate) expects_failure: bool,
}

#[derive(Default)]
pub(crate) struct Attempt {
    pub(crate) passed: bool,
    /// The last answer. A refusal or a crash begins with `?`.
    pub(crate) got: String,
    /// The answers that would have done in its place.
    pub(crate) wanted: String,
    pub(crate) has_crashed: bool,
    /// The moves of a problem before that answer.
    pub(crate) line: Vec<Move>,
    /// Of a failure, if the position is known.
    pub(crate) scene: Option<Box<Scene>>,
}

/// Where a wrong answer was given.
pub(crate) struct Scene {
    pub(crate) game: Game,
    /// The move, if the answer was one, and its refutation, if the file has one.
    pub(crate) played: Vec<Move>,
    /// The moves that were wanted, or else the stones that the question names.
    pub(crate) marked: Vec<Move>,
}

impl Graded {
    pub(crate) fn passed(&self) -> bool {
        self.attempt.passed
    }

    /// No crash is expected.
    pub(crate) fn is_new_failure(&self) -> bool {
        !self.passed() && (!self.title.expects_failure || self.attempt.has_crashed)
    }

    pub(crate) fn is_new_pass(&self) -> bool {
        self.passed() && self.title.expects_failure
    }
}

impl Suite {
    pub(crate) fn count(&self, test: fn(&Graded) -> bool) -> usize {
        self.problems.iter().filter(|it| test(it)).count()
    }

    /// Of all the attempts at the player's own budget.
    pub(crate) fn share_solved(&self) -> f64 {
        let solved: usize = self.problems.iter().map(|it| it.solved).sum();
        solved as f64 / (self.seeds * self.problems.len()) as f64
    }

    /// The least budget that solves a problem.
    pub(crate) fn first_budget(&self, problem: &Graded) -> Option<&str> {
        Some(&self.budgets.as_ref()?.1[problem.by_budget.iter().position(|&it| it)?])
    }

    /// Each budget, and the problems that it solves.
    pub(crate) fn by_budget(&self) -> impl Iterator<Item = (&str, usize)> {
        let solved = |at: usize| self.problems.iter().filter(|it| it.by_budget[at]).count();
        let values = self.budgets.iter().flat_map(|it| &it.1).enumerate();
        values.map(move |(at, value)| (&**value, solved(at)))
    }
}
