//! A network's value with a playout's mixed in, as in AlphaGo (Silver and others, 2016).

use oteai_core::Color;

use super::{Evaluation, Evaluator, Leaf};
use crate::playout::PatternPolicy;
use crate::search::Goal;

pub(crate) struct Mixed {
    network: Box<dyn Evaluator>,
    policy: PatternPolicy,
    /// The playout's.
    share: f32,
    playout: Evaluation,
}

impl Mixed {
    /// The network must judge one leaf at a time.
    pub(crate) fn new(network: Box<dyn Evaluator>, policy: PatternPolicy, share: f32) -> Mixed {
        Mixed { network, policy, share, playout: Evaluation::default() }
    }
}

impl Evaluator for Mixed {
    fn submit(&mut self, leaf: Leaf) {
        self.network.submit(Leaf { position: &mut *leaf.position, ..leaf });
        Leaf { wants_ownership: false, ..leaf }.play_out(&mut self.policy, &mut self.playout);
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        self.network.collect(evaluation);
        if let Some(chance) = &mut evaluation.black_wins {
            *chance += self.share * (Goal::win(&self.playout, Color::Black) - *chance);
            evaluation.score += self.share * (self.playout.score - evaluation.score);
        }
    }

    fn outside_seconds(&self) -> f64 {
        self.network.outside_seconds()
    }
}
