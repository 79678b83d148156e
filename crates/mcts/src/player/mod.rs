//! A built-in player, [`Bot`]. `searchless` has `random` and `heuristic`.

mod searchless;
#[cfg(test)]
mod tests;

use std::time::Duration;

use oteai_core::{Bitset, Color, Game, Komi, Move, Point, Rules, Size, handicap};
use pollster::block_on;

use crate::eval::toward;
use crate::ownership::{self, Ownership};
use crate::params::Kind;
use crate::random::Random;
use crate::search::{
    Action, Analysis, Config, Decision, Listener, Progress, Query, Queue, Request, SearchResult,
    TreeSearch,
};

/// Fewer playouts than this can all lose by chance.
const PLAYOUTS_TO_RESIGN: u64 = 30;
/// The komi from which a `rank` player reckons its lead, whatever the real one.
const FAIR_HALF_POINTS: i32 = 15;
/// The opponent may have left the board.
const LONGEST_PONDER: Duration = Duration::from_secs(60);

/// A built-in player: `random`, `heuristic`, `mcts`, `net` or `rank`.
///
/// With a playout budget and one thread, its moves depend on the seed and the game alone.
pub struct Bot {
    config: Config,
    random: Random,
    search: TreeSearch,
    /// For each colour, the searches in a row that saw no hope.
    hopeless: [u32; 2],
    /// The komi at which a `rank` player last saw the game as even.
    even_komi: Option<Komi>,
}

impl Bot {
    /// A player that has seen no game.
    pub fn new(config: Config, seed: u64) -> Bot {
        Bot {
            config,
            random: Random::new(seed),
            search: TreeSearch::default(),
            hopeless: [0; 2],
            even_komi: None,
        }
    }

    /// What it was made from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Makes it as new, for the next game.
    pub fn reset(&mut self, seed: u64) {
        (self.random, self.hopeless, self.even_komi) = (Random::new(seed), [0; 2], None);
        self.search.reset();
    }

    /// Chooses a legal move for the side to move, or resigns.
    pub fn think(&mut self, game: &Game, request: &Request) -> Decision {
        self.think_aloud(game, request, Duration::MAX, &mut |_| {})
    }

    /// Makes the same choice as [`think`](Self::think), but waits its turn on a [`Queue`] that other
    /// searches share. One that goes by time, has threads or plays by a policy answers at once.
    pub async fn think_in(&mut self, queue: &Queue, game: &Game, request: &Request) -> Decision {
        match self.without_search(game, request) {
            Some(mv) => mv.into(),
            None => {
                self.by_search(Query { game, request, queue: Some(queue) }, Listener::Nobody).await
            }
        }
    }

    /// Chooses as [`think`](Self::think) does. A player that searches also reports the best moves at
    /// each interval, and once more at the end.
    pub fn think_aloud(
        &mut self,
        game: &Game,
        request: &Request,
        interval: Duration,
        report: &mut dyn FnMut(&Progress),
    ) -> Decision {
        match self.without_search(game, request) {
            Some(mv) => mv.into(),
            None => block_on(
                self.by_search(Query::alone(game, request), Listener::every(interval, report)),
            ),
        }
    }

    /// The move of a player that does not search.
    fn without_search(&mut self, game: &Game, request: &Request) -> Option<Move> {
        let is_allowed = |&mv: &Move| request.allows(game.to_play(), mv, 0);
        match self.config.kind() {
            Kind::Random if !game.rules().counts_territory() => {
                let mut moves = searchless::random_moves(game, &mut self.random);
                moves.find(is_allowed).or(Some(Move::Pass))
            }
            Kind::Random | Kind::Heuristic => {
                let moves: &mut dyn Iterator<Item = Move> = match self.config.kind() {
                    Kind::Random => &mut searchless::random_moves(game, &mut self.random),
                    _ => &mut searchless::heuristic_moves(&self.config, game, &mut self.random),
                };
                let mut moves = moves.filter(is_allowed).peekable();
                let first = moves.peek().copied().unwrap_or(Move::Pass);
                let finished = ownership::finish(game, moves, request.cleanup);
                Some(finished).filter(is_allowed).or(Some(first))
            }
            Kind::Mcts | Kind::Net | Kind::Rank => None,
        }
    }

    async fn by_search(&mut self, query: Query<'_>, listener: Listener<'_>) -> Decision {
        if self.config.kind() == Kind::Rank {
            return self.think_as_if_closer(query).await;
        }
        let result = self.search.choose(&self.config, query, &mut self.random, listener).await;
        self.decide(query, &result).await
    }

    /// Pretends a komi that hides half of the lead, so that it still plays for points when far ahead or
    /// behind.
    async fn think_as_if_closer(&mut self, query: Query<'_>) -> Decision {
        let game = query.game;
        let (mut closer, limit) = (game.clone(), game.size().points().min(280) as i32);
        let mut settling = if self.even_komi.is_some() { 0 } else { 2 };
        loop {
            let even = self.even_komi.map_or(FAIR_HALF_POINTS, Komi::half_points);
            let komi = Komi::from_half_points(even.midpoint(FAIR_HALF_POINTS));
            closer.set_komi(komi);
            let as_if = Query { game: &closer, ..query };
            let result =
                self.search.choose(&self.config, as_if, &mut self.random, Listener::Nobody).await;
            let lead = (2.0 * toward(game.to_play(), result.score)).round() as i32;
            self.even_komi =
                Some(Komi::from_half_points((komi.half_points() + lead).clamp(-limit, limit)));
            if settling == 0 {
                let mv = self.finish(query, &result).await;
                return Decision { playouts: result.sample.playouts, ..mv.into() };
            }
            settling -= 1;
        }
    }

    /// Searches as [`think`](Self::think) does, and gives all that it found. The players that do
    /// not search are given the default search for this.
    ///
    /// ```
    /// use oteai_core::{Game, Rules, Size};
    /// use oteai_mcts::{Bot, Config, Kind, Request};
    ///
    /// let game = Game::new(Size::new(5)?, Rules::Chinese, "7.5".parse()?);
    /// let analysis = Bot::new(Config::new(Kind::Mcts), 1).search(&game, &Request::default());
    /// assert_eq!(analysis.moves[0].mv.to_string(), "C3");
    /// assert!(analysis.score > 0.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&mut self, game: &Game, request: &Request) -> Analysis {
        block_on(self.analysis(Query::alone(game, request)))
    }

    /// Finds the same as [`search`](Self::search), and waits as [`think_in`](Self::think_in) does.
    pub async fn search_in(&mut self, queue: &Queue, game: &Game, request: &Request) -> Analysis {
        self.analysis(Query { game, request, queue: Some(queue) }).await
    }

    async fn analysis(&mut self, query: Query<'_>) -> Analysis {
        let result =
            self.search.choose(&self.config, query, &mut self.random, Listener::AtTheEnd).await;
        let decision = self.decide(query, &result).await;
        Analysis {
            decision,
            move_if_playing_on: match decision.action {
                Action::Move(mv) => mv,
                Action::Resign => self.finish(query, &result).await,
            },
            win_rate: result.win_rate.into(),
            score: result.score.into(),
            ownership: Ownership::from_search(query.game.board(), &result.ownership),
            moves: result.moves,
        }
    }

    async fn decide(&mut self, query: Query<'_>, result: &SearchResult) -> Decision {
        let may_resign = !query.request.cleanup && !query.request.plays_on;
        let action = if self.gives_up(query.game, result) && may_resign {
            Action::Resign
        } else {
            Action::Move(self.finish(query, result).await)
        };
        Decision {
            action,
            win_rate: Some(result.win_rate.into()),
            score: self.config.trusts_network().then_some(result.score.into()),
            playouts: result.sample.playouts,
        }
    }

    /// The search's move, unless that passes too early or plays on for nothing.
    async fn finish(&mut self, query: Query<'_>, result: &SearchResult) -> Move {
        let Query { game, request, .. } = query;
        let mv = if !self.config.trusts_network() || result.first_ownership.is_empty() {
            ownership::finish(game, result.ranked.iter().copied(), request.cleanup)
        } else {
            let now = Ownership::from_search(game.board(), &result.first_ownership);
            let look = async |game: &Game| {
                let (after, seed) = (Query { game, ..query }, self.random.bits());
                let seen = self.search.look(&self.config, after, seed).await;
                Ownership::from_search(game.board(), &seen.ownership)
            };
            ownership::conclude(game, &result.ranked, request.cleanup, now, look).await
        };
        if request.allows(game.to_play(), mv, 0) { mv } else { result.ranked[0] }
    }

    /// The stones that its network takes to be dead, if it trusts one. Any other player agrees with
    /// [`ownership::dead_stones`].
    pub fn dead_stones(&self, game: &Game) -> Option<Bitset> {
        let judge = || ownership::judge(game, &mut *self.config.evaluator(game.size())).dead();
        self.config.trusts_network().then(judge)
    }

    /// The CPU time that all its searches have spent on threads other than the caller's.
    pub fn helper_cpu_seconds(&self) -> f64 {
        self.search.outside_seconds()
    }

    /// Playouts misjudge single positions and know nothing of the opponent's strength, so it takes
    /// two hopeless searches in a row, past the opening, and in a handicap game past the middle.
    /// A network's win rate assumes good play, so it must also be too many points behind to hope for slips.
    fn gives_up(&mut self, game: &Game, result: &SearchResult) -> bool {
        let (resigning, goal) = (self.config.parts.resigning(), self.config.parts.goal());
        let gives_stones = game.handicap() >= 2 && game.to_play() == Color::White;
        let within_reach =
            game.board().empty().len() as f32 * if gives_stones { 0.25 } else { 0.05 };
        let hopeless = result.win_rate < resigning.resign_below
            && (result.score < -within_reach || !self.config.trusts_network())
            && result.value < 2.0 * resigning.resign_below + goal.margin_weight;
        let streak = &mut self.hopeless[game.to_play().index()];
        let is_sure =
            result.sample.playouts >= PLAYOUTS_TO_RESIGN || self.config.kind() == Kind::Net;
        *streak = if hopeless && is_sure { *streak + 1 } else { 0 };
        let earliest = game.size().points() * if gives_stones { 6 } else { 3 } / 10;
        // Playouts give up too soon against a rung, and that would lower the rank by several.
        resigning.resign
            && !self.config.keeps_a_rank()
            && *streak >= 2
            && game.moves().len().max(game.board().occupied().len()) >= earliest
    }

    /// Searches the position until `request.stop` is set, and reports the best moves at each interval.
    /// The players that do not search are given the default search for this.
    pub fn analyze(
        &mut self,
        game: &Game,
        request: &Request,
        interval: Duration,
        report: &mut dyn FnMut(&Progress),
    ) {
        let (query, listener) = (Query::alone(game, request), Listener::every(interval, report));
        self.search.grow(&self.config, query, None, &mut self.random, listener);
    }

    /// Searches in the opponent's time, until `request.stop` is set or for a minute. Its next move
    /// starts from what it found. A player that keeps no tree does nothing.
    pub fn ponder(&mut self, game: &Game, request: &Request) {
        if matches!(self.config.kind(), Kind::Mcts | Kind::Net) && self.config.parts.tree().reuse {
            let (query, time) = (Query::alone(game, request), Some(LONGEST_PONDER));
            self.search.grow(&self.config, query, time, &mut self.random, Listener::Nobody);
        }
    }

    /// Free handicap: the fixed points as far as they go, then the points that it likes best.
    /// Gives fewer stones than asked only if the board has no room for them.
    pub fn place_handicap(&mut self, size: Size, stones: u32) -> Vec<Point> {
        let mut points =
            handicap::fixed(size, stones.min(handicap::max_fixed(size))).unwrap_or_default();
        let mut board = oteai_core::Board::new(size);
        while points.len() < stones.min(handicap::max_free(size)) as usize {
            points.iter().for_each(|&point| board.set(point, Some(Color::Black)));
            let game =
                Game::from_position(board, Color::Black, Rules::Chinese, Komi::from_half_points(0));
            let mut liked = searchless::heuristic_moves(&self.config, &game, &mut self.random)
                .filter_map(Move::point);
            let apart = liked.find(|&point| !board.occupied().adjacent().contains(point));
            points.extend(apart.or(board.empty().first()));
        }
        points
    }
}
