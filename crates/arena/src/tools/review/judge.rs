//! Asking the judge: quickly about every position, and then deeply about those of the suspects.

use std::collections::BTreeSet;
use std::sync::{Arc, atomic::AtomicBool};

use oteai_core::sgf::Record;
use oteai_core::{Color, Game, Move};
use oteai_gtp::{Appraisal, wire::reading_order};
use oteai_mcts::{Bot, Config, Kind, Request};

use crate::game::review::{Reviewed, Sight, Standing, Step, Survey};
use crate::tools::budget::{self, Budget};
use crate::tools::teacher::{Teacher, Tuition};
use crate::{Error, Result};

/// The visits a move of a network whose spec gives no budget. At 6 ms each, a game on 19x19 takes a minute.
const VISITS: f64 = 32.0;
/// A quick look and a deep one, as multiples of the budget.
const QUICK: f64 = 1.0 / 3.0;
const DEEP: f64 = 4.0;
/// A deep look changes who the suspects are, so they are chosen this many times.
const ROUNDS: usize = 3;
/// However short the game, each round may look at this many positions.
const LEAST_IN_A_ROUND: usize = 4;
/// The moves of a variation that are kept.
const LONGEST_LINE: usize = 12;

pub(super) struct Judge {
    teacher: Teacher,
    /// Whether every position gets just the budget.
    is_even: bool,
    stop: Arc<AtomicBool>,
}

/// Where a position is in a record.
#[derive(Clone, Copy)]
struct Place {
    /// The moves before it.
    played: usize,
    /// It is the one that the last of them leaves, before any stones are set up or the turn is changed.
    is_left: bool,
    /// The positions of one stretch follow from each other by moves.
    stretch: usize,
}

/// The judge with the budget of its deepest look.
pub(super) fn deepened(mut tuition: Tuition, is_even: bool) -> Result<Tuition> {
    let factor = if is_even { 1.0 } else { DEEP };
    if let Some(mut own) = Budget::of(&tuition.player) {
        if own.is_default && own.name == "visits" {
            own.amount = VISITS;
        }
        tuition.player = budget::with(&tuition.player, own.name, &own.times(factor))?;
    }
    Ok(Tuition { time: tuition.time.mul_f64(factor), ..tuition })
}

impl Judge {
    pub(super) fn new(deepened: &Tuition, is_even: bool, stop: &Arc<AtomicBool>) -> Result<Judge> {
        Ok(Judge { teacher: Teacher::for_review(deepened)?, is_even, stop: stop.clone() })
    }

    /// Fills in a game's moves and mistakes. `tick` is told of each share of the work that is done.
    pub(super) fn review(
        &mut self,
        game: &mut Reviewed,
        given: usize,
        tick: impl Fn(f64),
    ) -> Result<()> {
        let (steps, places) = lay_out(&game.record, given);
        let mut survey = Survey { record: &game.record, steps, sights: Vec::new() };
        // A game so short that the rounds could look at all of it needs none.
        let is_even = self.is_even || places.len() <= ROUNDS * LEAST_IN_A_ROUND;
        let (share, work) = if is_even { (1.0, 1.0) } else { (QUICK / DEEP, QUICK) };
        self.look(&game.record, game.id, &places, share, 0..places.len(), |_, sight| {
            survey.sights.push(sight);
            tick(work / places.len() as f64);
        })?;
        let in_a_round = (places.len() as f64 * (1.0 - QUICK) / DEEP) as usize / ROUNDS;
        let mut deep = BTreeSet::new();
        for round in (1..=ROUNDS).filter(|_| !is_even) {
            let chosen =
                suspects(&survey, &deep, round * in_a_round.max(LEAST_IN_A_ROUND) - deep.len());
            let keep = |at: usize, sight| survey.sights[at] = sight;
            self.look(&game.record, game.id, &places, 1.0, chosen.iter().copied(), keep)?;
            deep.extend(chosen);
            tick((1.0 - work) / ROUNDS as f64);
        }
        game.moves = survey.moves();
        game.mistakes = survey.mistakes(&game.moves);
        Ok(())
    }

    /// Spends this share of a deep look on each `wanted` place, in ascending order.
    fn look(
        &mut self,
        record: &Record,
        seed: u64,
        places: &[Place],
        share: f64,
        wanted: impl Iterator<Item = usize>,
        mut keep: impl FnMut(usize, Sight),
    ) -> Result<()> {
        let (mut wanted, mut stretch) = (wanted.peekable(), None);
        let walked = record.walk::<Error>(|moment| {
            let is_here =
                |&at: &usize| places[at].played == moment.played + usize::from(places[at].is_left);
            while let Some(at) = wanted.next_if(is_here) {
                if stretch.replace(places[at].stretch) != Some(places[at].stretch) {
                    self.teacher.begin(moment.game, seed, &self.stop)?;
                }
                let game = if places[at].is_left { &moment.after()? } else { moment.game };
                let appraisal = self.teacher.appraise(game, share, &self.stop)?;
                Error::if_stopped(&self.stop)?;
                keep(at, sight(game, appraisal));
            }
            Ok(())
        });
        walked.map(drop)
    }
}

/// The moves after the `given` ones, and their positions.
fn lay_out(record: &Record, given: usize) -> (Vec<Step>, Vec<Place>) {
    let (mut steps, mut places) = (Vec::<Step>::new(), Vec::<Place>::new());
    let walked = record.walk::<Error>(|at| {
        let Some((color, mv)) = at.next.filter(|_| at.played >= given) else { return Ok(()) };
        // What a move leaves is the next one's position, unless stones are set up or the same side moves again.
        let last =
            steps.last().filter(|_| !at.is_set_up && record.moves()[at.played - 1].0 != color);
        let stretch = places.last().map_or(0, |it| it.stretch) + usize::from(last.is_none());
        let mut add = |played, is_left| {
            places.push(Place { played, is_left, stretch });
            places.len() - 1
        };
        let before = last.map_or_else(|| add(at.played, false), |it| it.after);
        // Two passes lead back to where they began, and a judge has little to say of a game that is over.
        let after = match last.filter(|_| [mv, record.moves()[at.played - 1].1] == [Move::Pass; 2])
        {
            Some(last) => last.before,
            None => add(at.played + 1, true),
        };
        steps.push(Step { number: at.played + 1, before, after });
        Ok(())
    });
    walked.expect("the record has been replayed");
    (steps, places)
}

/// About `most` places that have not had a deep look: those of the worst mistakes' first and costliest moves.
fn suspects(survey: &Survey, deep: &BTreeSet<usize>, most: usize) -> BTreeSet<usize> {
    let (moves, mut chosen) = (survey.moves(), BTreeSet::new());
    for mistake in survey.mistakes(&moves) {
        for step in
            [mistake.costliest(&moves, |_| true), mistake.members[0]].map(|at| &survey.steps[at])
        {
            if chosen.len() + 2 > most {
                return chosen;
            }
            chosen.extend([step.before, step.after].into_iter().filter(|it| !deep.contains(it)));
        }
    }
    chosen
}

fn sight(game: &Game, mut appraisal: Appraisal) -> Sight {
    let is_black = game.to_play() == Color::Black;
    let standing = |&Appraisal { win_rate, score, .. }: &Appraisal| match is_black {
        true => Standing { win_rate, score },
        false => Standing { win_rate: 1.0 - win_rate, score: score.map(|it| -it) },
    };
    let ownership = appraisal.ownership.take().unwrap_or_else(|| own_guess(game));
    appraisal.line.truncate(LONGEST_LINE);
    Sight {
        standing: standing(&appraisal),
        others: appraisal.others.iter().map(|it| (it.line[0], standing(it))).collect(),
        line: appraisal.line,
        size: game.size(),
        ownership: ownership.into_iter().map(|it| if is_black { it } else { -it }).collect(),
    }
}

/// The built-in network's ownership, for a judge that gives none.
fn own_guess(game: &Game) -> Vec<f32> {
    let mut config = Config::new(Kind::Net);
    config.set("visits", "8").expect("it is in range");
    let ownership = Bot::new(config, 0).search(game, &Request::default()).ownership;
    reading_order(game.size())
        .filter_map(Move::point)
        .map(|it| ownership.share(game.to_play(), it))
        .collect()
}
