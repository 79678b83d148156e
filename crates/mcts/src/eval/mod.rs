//! Judging the leaves of the tree, which is the job of an [`Evaluator`].
//!
//! `playouts` has two built-in evaluators, and `priors` their priors. `model` has the one for a `network`, with a `cache` before it,
//! and `mixed` a mean of both kinds. `inputs` is what our networks see, `katago` has the same for KataGo's, and
//! `points` turns leads into results.

mod cache;
mod inputs;
mod katago;
mod mixed;
mod model;
mod network;
mod playouts;
mod points;
mod priors;
#[cfg(test)]
mod tests;

use oteai_core::{Bitset, Color, Game, Point};

pub use inputs::Inputs;
pub(crate) use inputs::has_passed;
pub use katago::{KataGoInputs, KataGoModel};
pub(crate) use mixed::Mixed;
pub use model::{Model, Prediction};
pub(crate) use network::instructions;
pub use network::{Network, NetworkError};
pub(crate) use playouts::{Light, Rollouts};
pub(crate) use points::{area_komi, area_komi_after, outcome, toward};
pub(crate) use priors::Priors;

use crate::playout::{Playout, PlayoutPolicy, play_out};
use crate::position::{Position, Spot};
use crate::random::Dice;

/// Gives a search its priors and its values. Give one to
/// [`Config::with_evaluator`](crate::Config::with_evaluator).
///
/// It can judge many leaves at a time. A search submits up to [`batch`](Self::batch) leaves before it
/// collects the first, and they are collected in the order in which they came.
///
/// ```
/// use oteai_core::{Game, Rules, Size};
/// use oteai_mcts::{Bot, Config, Evaluation, Evaluator, Kind, Leaf, Request};
///
/// /// Takes whoever has more stones to be ahead, and all moves to be equally likely.
/// #[derive(Default)]
/// struct StoneCounter(Evaluation);
///
/// impl Evaluator for StoneCounter {
///     fn submit(&mut self, leaf: Leaf) {
///         let [black, white] = leaf.position().stones().map(|stones| stones.len() as f32);
///         self.0.score = black - white - leaf.komi();
///         self.0.black_wins = Some(0.5 + 0.5 * (self.0.score / 10.0).tanh());
///         self.0.priors = leaf.position().moves().map(|spot| (spot, 0.0)).collect();
///     }
///
///     fn collect(&mut self, evaluation: &mut Evaluation) {
///         *evaluation = std::mem::take(&mut self.0);
///     }
/// }
///
/// let mut config = Config::new(Kind::Mcts).with_evaluator(|_| StoneCounter::default());
/// config.set("select", "puct")?;
/// let game = Game::new(Size::new(5)?, Rules::Chinese, "0".parse()?);
/// assert_eq!(Bot::new(config, 1).search(&game, &Request::default()).moves.len(), 26);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Evaluator: Send {
    /// Takes what it needs of a leaf.
    fn submit(&mut self, leaf: Leaf);

    /// Fills in the oldest leaf's evaluation, which arrives with no priors and no ownership.
    fn collect(&mut self, evaluation: &mut Evaluation);

    /// The most leaves that one search may have waiting.
    fn batch(&self) -> usize {
        1
    }

    /// How many leaves keep it busy. Above 1, the searches of a [`Queue`] submit theirs side by side,
    /// and it must take any number. A run then plays enough games at once to have so many waiting.
    fn capacity(&self) -> usize {
        1
    }

    /// The priors of a position, as in [`Evaluation::priors`], if they are found apart from its
    /// value. They are then asked for only once a leaf has had `expand_after` visits.
    fn priors(&mut self, _position: &Position) -> Option<&[(Spot, f32)]> {
        None
    }
}

/// A position to be judged.
pub struct Leaf<'a> {
    pub(crate) position: &'a mut Position,
    pub(crate) game: &'a Game,
    pub(crate) line: &'a [Spot],
    pub(crate) komi: f32,
    pub(crate) seed: u64,
    pub(crate) wants_ownership: bool,
    /// Whether a network judges a finished game too. If not, that is counted with every stone alive.
    pub(crate) judges_the_end: bool,
    /// Whose search it is from, or 0 if it is from none.
    pub(crate) player: u64,
}

/// An evaluator's view of a game as it stands, with its ownership.
pub(crate) fn look(evaluator: &mut dyn Evaluator, game: &Game, seed: u64) -> Evaluation {
    evaluator.submit(Leaf::of(game, &mut Position::from_game(game), seed));
    let mut evaluation = Evaluation::default();
    evaluator.collect(&mut evaluation);
    evaluation
}

/// Its views of the game in every way that the board can be turned.
pub(crate) fn look_all_ways(
    evaluator: &mut dyn Evaluator,
    game: &Game,
) -> impl ExactSizeIterator<Item = Evaluation> {
    (0..8u32).map(|way| look(evaluator, game, u64::from(way) << 32))
}

impl<'a> Leaf<'a> {
    /// A game as it stands, for its ownership.
    pub(crate) fn of(game: &'a Game, position: &'a mut Position, seed: u64) -> Leaf<'a> {
        let (komi, wants_ownership, judges_the_end) = (area_komi(game), true, true);
        Leaf { position, game, line: &[], komi, seed, wants_ownership, judges_the_end, player: 0 }
    }

    /// The position.
    pub fn position(&self) -> &Position {
        self.position
    }

    /// The game at the root of the search.
    pub fn game(&self) -> &Game {
        self.game
    }

    /// The moves from the root to here.
    pub fn line(&self) -> &[Spot] {
        self.line
    }

    /// The passes in a row that lead here, up to two. The root has one at most, as play goes on from it.
    pub(crate) fn passes(&self) -> usize {
        let earlier = self.line.iter().rev().map(|&spot| spot == Spot::PASS);
        earlier.chain([has_passed(self.game)]).take(2).take_while(|&is_pass| is_pass).count()
    }

    /// By how much Black's area must exceed White's for a draw: the komi, with what the rules add.
    pub fn komi(&self) -> f32 {
        self.komi
    }

    /// The seed for any random choice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether [`Evaluation::ownership`] would be used.
    pub fn wants_ownership(&self) -> bool {
        self.wants_ownership
    }

    /// Plays the position out by a policy, and writes down the result.
    #[inline(always)]
    pub fn play_out(self, policy: &mut impl PlayoutPolicy, evaluation: &mut Evaluation) {
        let playout = crate::kernel::fastest(
            #[inline(always)]
            || play_out(policy, self.position, &mut Dice::new(self.seed)),
        );
        evaluation.set_playout(&playout, self.komi);
        evaluation.ownership.clear();
        if self.wants_ownership {
            let (area, [black, white]) = (self.position.size().area(), self.position.stones());
            let reach = |stones: Bitset| stones | (stones.adjacent() & (area - black - white));
            evaluation.set_owners(area, [reach(black), reach(white)]);
        }
    }
}

/// What an [`Evaluator`] makes of a leaf. All of it is seen from Black's side.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluation {
    /// The points by which Black wins, after komi.
    pub score: f32,
    /// Black's chance of winning, from 0 to 1. Without it, the score decides, as in a playout.
    pub black_wins: Option<f32>,
    /// Legal moves, each once with the logarithm of its weight. If the pass is not among them, it
    /// is added as a very unlikely move.
    pub priors: Vec<(Spot, f32)>,
    /// Nothing, or for each point in the order of `Size::area` its owner: from 1, Black, to -1.
    pub ownership: Vec<f32>,
    /// How far it expects the next few moves to change its value, on a scale on which a loss is -1 and a win 1.
    /// PUCT gives less weight to what is less sure.
    pub error: Option<f32>,
    /// The time that other threads spent on it, which its player is charged.
    pub outside_seconds: f64,
    /// For RAVE: the points that each colour played before the other did.
    pub(crate) first: [Bitset; 2],
    pub(crate) moves: u32,
}

impl Evaluation {
    #[inline(always)]
    pub(crate) fn set_playout(&mut self, playout: &Playout, komi: f32) {
        (self.score, self.black_wins) = (playout.lead as f32 - komi, None);
        (self.first, self.moves) = (playout.first, playout.moves);
    }

    fn set_owners(&mut self, area: Bitset, [black, white]: [Bitset; 2]) {
        let owner = |point| f32::from(black.contains(point)) - f32::from(white.contains(point));
        self.ownership.extend(area.iter().map(owner));
    }

    /// Makes it as new, but keeps its memory.
    pub(crate) fn clear(&mut self) {
        (self.score, self.black_wins, self.moves, self.outside_seconds) = (0.0, None, 0, 0.0);
        (self.first, self.error) = ([Bitset::EMPTY; 2], None);
        self.priors.clear();
        self.ownership.clear();
    }

    /// Puts a move in front of the playout's own.
    pub(crate) fn prepend(&mut self, color: Color, point: Point) {
        self.first[color.index()].insert(point);
        self.first[color.opponent().index()].remove(point);
    }
}
