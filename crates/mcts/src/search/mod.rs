//! Monte Carlo tree search with RAVE, priors and progressive widening.
//!
//! `worker` is the loop: descend, play out, update. `tree` chooses the move to descend by, `komi`
//! says what a playout is worth and `budget` when to stop. This file sets a search up, and keeps
//! the tree from one move to the next.

mod budget;
mod komi;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use oteai_core::{Board, Color, Game, Move};

use crate::config::Config;
use crate::playout::Sample;
use crate::position::{Position, Spot};
use crate::random::Random;
use crate::request::{Candidate, Request};
use budget::Budget;
use komi::DynamicKomi;
use tree::{Edge, Node, Tally};
use worker::{Shared, Worker};

/// How often to report the best moves, and to whom.
type Listener<'a> = (Duration, &'a mut dyn FnMut(&[Candidate]));

/// What a search found.
pub(crate) struct Verdict {
    /// Most visited first.
    pub(crate) ranked: Vec<Move>,
    /// The share of the best move's playouts that won at the true komi.
    pub(crate) win_rate: f32,
    /// The best move's mean reward, which dynamic komi colours.
    pub(crate) value: f32,
    pub(crate) sample: Sample,
}

/// A search that lasts a game.
#[derive(Default)]
pub(crate) struct Search {
    kept: Option<Kept>,
    workers: Vec<Worker>,
    workers_size: usize,
    pub(crate) helper_time: Duration,
    /// For each colour, as one bot may play both.
    komi: [DynamicKomi; 2],
}

/// The last search's tree, and the game it belongs to.
struct Kept {
    root: Node,
    start: Board,
    moves: Vec<(Color, Move)>,
    to_play: Color,
    terms: (oteai_core::Komi, oteai_core::Rules),
}

impl Kept {
    /// The part of the tree for this game's position, if the game went on from the tree's.
    fn follow(self, game: &Game) -> Option<Node> {
        let same_game =
            self.start == *game.initial_board() && self.terms == (game.komi(), game.rules());
        let (mut node, mut to_play) = (self.root, self.to_play);
        for &(color, mv) in game.moves().strip_prefix(&self.moves[..]).filter(|_| same_game)? {
            node = node.into_child(Spot::of_move(mv)).filter(|_| color == to_play)?;
            to_play = color.opponent();
        }
        (to_play == game.to_play() && node.visits.load(Relaxed) < Tally::MOST_VISITS / 2)
            .then_some(node)
    }
}

impl Search {
    /// Forgets the game.
    pub(crate) fn reset(&mut self) {
        (self.kept, self.komi) = Default::default();
    }

    /// Searches for a move within the budget.
    pub(crate) fn choose(
        &mut self,
        config: &Config,
        game: &Game,
        request: &Request,
        random: &mut Random,
        interval: Duration,
        report: &mut dyn FnMut(&[Candidate]),
    ) -> Verdict {
        let (began, position) = (Instant::now(), Position::from_game(game));
        let budget = Budget::for_move(&config.settings, request, &position, began);
        let verdict = self.run(config, game, &position, budget, random, (interval, report));
        self.komi[game.to_play().index()].adapt(game, &config.settings, verdict.value);
        verdict
    }

    /// Searches until the request says stop, and reports the best moves at each interval.
    pub(crate) fn analyze(
        &mut self,
        config: &Config,
        game: &Game,
        request: &Request,
        random: &mut Random,
        interval: Duration,
        report: &mut dyn FnMut(&[Candidate]),
    ) {
        let position = Position::from_game(game);
        self.run(
            config,
            game,
            &position,
            Budget::until_stopped(request),
            random,
            (interval, report),
        );
    }

    fn run(
        &mut self,
        config: &Config,
        game: &Game,
        position: &Position,
        budget: Budget,
        random: &mut Random,
        (interval, report): Listener,
    ) -> Verdict {
        let settings = &config.settings;
        let mut moves = Vec::new();
        config.weights(game.size()).rate_moves(position, &mut moves);
        moves.retain(|(spot, _)| game.check(game.to_play(), spot.point()).is_ok());
        let mut root = Node::new(&mut moves, usize::MAX, settings);
        if let Some(old) = self.kept.take().and_then(|kept| kept.follow(game)) {
            root.inherit(old);
        }
        if std::mem::replace(&mut self.workers_size, game.size().get()) != game.size().get() {
            self.workers = (0..settings.threads).map(|_| Worker::new(config, position)).collect();
        }

        let shared = &Shared {
            config,
            position,
            root: &root,
            goal: self.komi[game.to_play().index()].goal(game, settings),
            budget,
            bytes: AtomicUsize::new(root.bytes_with_descendants()),
            wins: root.edges.iter().map(|_| Tally::default()).collect(),
        };
        let (is_heard, mut last) = (interval < Duration::MAX, Instant::now());
        let mut tick = || {
            if is_heard && last.elapsed() >= interval {
                report(&candidates(shared));
                last = Instant::now();
            }
        };
        let (first, others) = self.workers.split_first_mut().expect("there is at least one thread");
        let sample = std::thread::scope(|scope| {
            let helpers = others.iter_mut().map(|worker| {
                let random = Random::new(random.bits());
                scope.spawn(move || cpu_time_of(|| worker.run(shared, random, &mut || {})))
            });
            let helpers: Vec<_> = helpers.collect();
            let own = first.run(shared, Random::new(random.bits()), &mut tick);
            let others = helpers.into_iter().map(|helper| {
                let (sample, time) =
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                self.helper_time += time;
                sample
            });
            others.chain([own]).sum()
        });

        if is_heard {
            report(&candidates(shared));
        }
        let mut ranked: Vec<&Edge> = root.edges.iter().collect();
        ranked.sort_by_key(|edge| std::cmp::Reverse(edge.own.visits()));
        let best = ranked[0];
        let wins = root
            .edges
            .iter()
            .zip(&shared.wins)
            .find(|(edge, _)| edge.spot == best.spot)
            .map(|(_, wins)| wins);
        let verdict = Verdict {
            ranked: ranked.iter().map(|edge| edge.spot.to_move()).collect(),
            win_rate: win_rate(best, wins.expect("the best move is one of the root's")),
            value: mean(&best.own),
            sample,
        };
        self.kept = settings.reuse.then(|| Kept {
            root,
            start: *game.initial_board(),
            moves: game.moves().to_vec(),
            to_play: game.to_play(),
            terms: (game.komi(), game.rules()),
        });
        verdict
    }
}

/// Runs the whole work of a new thread. Where the system does not report CPU time, it is wall time.
fn cpu_time_of(work: impl FnOnce() -> Sample) -> (Sample, Duration) {
    let began = Instant::now();
    let sample = work();
    #[cfg(unix)]
    if let Ok(time) = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into() {
        return (sample, time);
    }
    (sample, began.elapsed())
}

fn mean(tally: &Tally) -> f32 {
    let (visits, rewards) = tally.read();
    if visits > 0.0 { rewards / visits } else { 0.5 }
}

/// Of this search's playouts; an inherited move may have had none.
fn win_rate(edge: &Edge, wins: &Tally) -> f32 {
    mean(if wins.visits() > 0 { wins } else { &edge.own })
}

/// The visited moves of the root, most visited first.
fn candidates(shared: &Shared) -> Vec<Candidate> {
    let visited =
        shared.root.edges.iter().zip(&shared.wins).filter(|(edge, _)| edge.own.visits() > 0);
    let mut candidates: Vec<Candidate> = visited
        .map(|(edge, wins)| {
            let line = std::iter::successors(Some(edge), |edge| Some(edge.child.get()?.best()));
            Candidate {
                mv: edge.spot.to_move(),
                visits: edge.own.visits().into(),
                win_rate: win_rate(edge, wins).into(),
                prior: (edge.prior_root * edge.prior_root).into(),
                pv: line.map(|edge| edge.spot.to_move()).collect(),
            }
        })
        .collect();
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.visits));
    candidates
}
