//! Monte Carlo tree search.
//!
//! A search is made from a `config`, and answers a `request`. Its leaves wait on a `queue`.
//!
//! `worker` is the loop: descend, evaluate, update. `select` chooses the move of the `tree` to
//! descend by, `komi` says what a leaf is worth and `budget` when to stop. `team` has the threads,
//! `result` reads off what they found, and `blur` weakens it. This file sets a search up, and keeps the tree from one move
//! to the next.

mod blur;
mod budget;
mod config;
mod komi;
mod queue;
mod request;
mod result;
mod select;
mod team;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use oteai_core::{Board, Color, Game, Move, Size};
use pollster::block_on;

pub use config::Config;
pub use queue::Queue;
pub use request::{Action, Analysis, Ban, Candidate, Decision, Progress, Request, TimeLeft};
pub(crate) use result::SearchResult;
pub use select::{Needs, Selection};
pub use tree::{Edge, Node};

use crate::eval::{Evaluation, Leaf};
use crate::params::VarietyParams;
use crate::people::Imitator;
use crate::playout::Sample;
use crate::position::{Position, Spot};
use crate::random::{Dice, Random};
use budget::{Budget, leaves_under_way, most_playouts};
use komi::DynamicKomi;
use queue::Ticket;
use result::Root;
use team::Team;
use tree::{Access, MOST_VISITS, by_weight};
use worker::{Shared, Task, Worker};

/// The memory of a typical node.
pub(crate) const NODE_BYTES: usize = size_of::<Node>() + select::LIKELY_MOVES * size_of::<Edge>();

/// What a player is asked.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) game: &'a Game,
    pub(crate) request: &'a Request,
    /// The queue of other searches, if it may wait with them.
    pub(crate) queue: Option<&'a Queue>,
}

impl<'a> Query<'a> {
    pub(crate) fn alone(game: &'a Game, request: &'a Request) -> Self {
        Query { game, request, queue: None }
    }

    /// A search that goes by time must not wait for others, and one with threads cannot.
    fn join(self, own: &'a Queue, config: &Config) -> Ticket<'a> {
        let size = self.game.size();
        let is_steady = self.request.clock.is_none() && config.fixed_budget().is_some();
        let shared = self.queue.filter(|_| is_steady && config.shares_evaluator(config, size));
        let mut ticket = shared.unwrap_or(own).join(config, size);
        ticket.must_yield &= shared.is_some();
        ticket
    }
}

/// Who wants more of a search than its move.
pub(crate) enum Listener<'a> {
    Nobody,
    /// Its progress, at each interval and at the end.
    Every(Duration, &'a mut dyn FnMut(&Progress)),
    /// Every move and the ownership, in the result.
    AtTheEnd,
}

impl<'a> Listener<'a> {
    pub(crate) fn every(interval: Duration, report: &'a mut dyn FnMut(&Progress)) -> Self {
        if interval < Duration::MAX { Listener::Every(interval, report) } else { Listener::Nobody }
    }

    fn tell(&mut self, root: &Root, workers: &[Worker]) {
        if let Listener::Every(_, report) = self {
            report(&root.progress(workers));
        }
    }
}

/// A search that lasts a game.
#[derive(Default)]
pub(crate) struct TreeSearch {
    kept: Option<Kept>,
    team: Team,
    /// Where it waits when it shares no queue.
    queue: Queue,
    /// The selection rule, and the board that it and the team were made for.
    parts: Option<(Size, Box<dyn Selection>)>,
    /// For each colour, as one bot may play both.
    komi: [DynamicKomi; 2],
    /// The lead of Black's that a trusted network expects, roughly. The kept tree's rewards are measured from it.
    centre: f32,
    /// For a rung that plays like people.
    imitator: Option<Imitator>,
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
        (to_play == game.to_play() && node.visits() < MOST_VISITS / 2).then_some(node)
    }
}

impl TreeSearch {
    /// Forgets the game.
    pub(crate) fn reset(&mut self) {
        (self.kept, self.komi, self.centre) = Default::default();
    }

    pub(crate) fn outside_seconds(&self) -> f64 {
        self.team.outside_seconds()
    }

    /// Searches for a move within the budget, and waits for nobody.
    pub(crate) fn choose_alone(
        &mut self,
        config: &Config,
        game: &Game,
        random: &mut Random,
    ) -> SearchResult {
        let request = Request::default();
        block_on(self.choose(config, Query::alone(game, &request), random, Listener::Nobody))
    }

    /// Searches for a move within the budget.
    pub(crate) async fn choose(
        &mut self,
        config: &Config,
        query @ Query { game, request, .. }: Query<'_>,
        random: &mut Random,
        listener: Listener<'_>,
    ) -> SearchResult {
        let budget = Budget::for_move(config, request, game, Instant::now());
        let result = self.run(config, query, budget, random, listener).await;
        self.komi[game.to_play().index()].adapt(game, config.parts.goal(), result.value);
        result
    }

    /// Searches until the request says stop, or the time is up.
    pub(crate) fn grow(
        &mut self,
        config: &Config,
        query: Query,
        time: Option<Duration>,
        random: &mut Random,
        listener: Listener,
    ) {
        let budget = Budget::until_stopped(query.request, time);
        block_on(self.run(config, query, budget, random, listener));
    }

    /// Judges another position of the game that has just been searched.
    pub(crate) async fn look(
        &mut self,
        config: &Config,
        query: Query<'_>,
        seed: u64,
    ) -> Evaluation {
        let mut ticket = query.join(&self.queue, config);
        ticket.submit(Leaf::of(query.game, &mut Position::from_game(query.game), seed));
        let mut evaluation = Evaluation::default();
        ticket.collect(&mut evaluation).await;
        self.team.workers[0].outside_seconds += evaluation.outside_seconds;
        evaluation
    }

    async fn run(
        &mut self,
        config: &Config,
        query @ Query { game, request, .. }: Query<'_>,
        mut budget: Budget<'_>,
        random: &mut Random,
        mut listener: Listener<'_>,
    ) -> SearchResult {
        let position = &Position::from_game(game);
        let (variety, mut dice) = (config.parts.variety(), random.branch(1));
        let manner = config.parts.manner(game.size());
        self.parts.take_if(|(size, _)| *size != game.size());
        let (_, selection) = self.parts.get_or_insert_with(|| {
            self.team.prepare(config, position);
            self.imitator =
                manner.imitating.map(|_| Imitator::new(game.size(), config.parts.machine().kernel));
            (game.size(), config.selection(game.size()))
        });
        let (is_trusted, mut ticket) = (config.trusts_network(), query.join(&self.queue, config));
        let mut task = Task {
            config,
            game,
            request,
            position,
            goal: self.komi[game.to_play().index()].goal(
                game,
                config.parts.goal(),
                config.keeps_a_rank(),
            ),
            needs: selection.needs(),
            wants_ownership: request.ownership || matches!(listener, Listener::AtTheEnd),
            judges_the_end: is_trusted && game.rules().removes_dead_stones() && !request.cleanup,
        };
        for worker in &mut self.team.workers {
            (worker.sample, worker.ownership) = (Sample::default(), Vec::new());
        }

        let first = &mut self.team.workers[0];
        let own = first.look_at_root(&task, &mut ticket, &mut dice).await;
        first.moves.retain(|(spot, _)| game.check(game.to_play(), spot.to_move()).is_ok());
        let last = game.moves().last().map_or(Spot::PASS, |&(_, mv)| Spot::of_move(mv));
        if let Some((imitator, how)) = self.imitator.as_mut().zip(manner.imitating) {
            imitator.imitate(&mut first.moves, game, how, &mut dice);
        }
        blur::blur(&mut first.moves, manner.blur, last, &mut dice);
        first.choose_moves(&task, 0, usize::MAX);
        if !budget.is_quick {
            add_noise(&mut first.moves, variety, &mut dice);
        }
        // Far from the centre a point adds next to nothing, and the search would stop caring for them.
        if let Some(own) = own.as_ref().filter(|_| is_trusted)
            && (own.score - self.centre).abs() > game.size().get() as f32 / 2.0
        {
            (self.centre, self.kept) = (own.score, None);
        }
        task.goal.centre = self.centre;
        let estimate = own.as_ref().map(|own| task.goal.reward(own, game.to_play()));
        let weight = own.as_ref().and_then(|own| task.weight(own));
        let mut root = Node::new(&first.moves, estimate).weighing(weight);
        // A tree that grew under other bans answers another question.
        let is_free = request.bans.is_empty();
        let old = self.kept.take().filter(|_| is_free).and_then(|kept| kept.follow(game));
        if own.is_some() {
            budget.charge_root(old.is_some() && !config.parts.budget().recount_root);
        }
        if let Some(old) = old {
            root.inherit(old);
        }
        selection.begin(&root, &mut dice);

        let is_early =
            variety.temperature_moves.0.is_none_or(|it| game.moves().len() < it as usize);
        let temperature = if is_early { variety.move_temperature } else { 0.0 };
        // A drawn move depends on all the visits, not only on which move has most.
        budget.stop_early &= !task.needs.whole_budget && temperature == 0.0;
        let shared = Shared {
            task,
            selection: &**selection,
            root: &root,
            budget,
            access: if config.parts.machine().threads > 1 { Access::Shared } else { Access::Alone },
            bytes: AtomicUsize::new(root.bytes_with_descendants()),
            inherited: root.edges.iter().map(Edge::outcomes).collect(),
        };
        let (so_far, mut told) = (Root(&shared, own.as_ref()), Instant::now());
        let mut tick = |first: &Worker| {
            if matches!(listener, Listener::Every(interval, _) if told.elapsed() >= interval) {
                listener.tell(&so_far, std::slice::from_ref(first));
                told = Instant::now();
            }
        };
        self.team.run(&shared, random, &mut ticket, &mut tick).await;
        listener.tell(&so_far, &self.team.workers);
        let result = so_far.result(&self.team.workers, temperature, &mut dice);

        self.kept = (config.parts.tree().reuse && is_free).then(|| Kept {
            root,
            start: *game.initial_board(),
            moves: game.moves().to_vec(),
            to_play: game.to_play(),
            terms: (game.komi(), game.rules()),
        });
        result
    }
}

/// Replaces a share of the root's weights by a draw from a Dirichlet distribution.
fn add_noise(moves: &mut [(Spot, f32)], variety: &VarietyParams, dice: &mut Dice) {
    if variety.root_noise == 0.0 {
        return;
    }
    let alpha = f64::from(variety.noise_alpha) / moves.len() as f64;
    let draws: Vec<f64> = moves.iter().map(|_| dice.gamma(alpha).max(1e-300)).collect();
    let (total, drawn) = (moves.iter().map(|it| it.1).sum::<f32>(), draws.iter().sum::<f64>());
    for ((_, weight), draw) in moves.iter_mut().zip(draws) {
        *weight += variety.root_noise * ((draw / drawn) as f32 * total - *weight);
    }
    moves.sort_unstable_by(by_weight);
}
