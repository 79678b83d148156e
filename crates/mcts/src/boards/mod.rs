//! Many games, stepped together, as reinforcement learning wants them.
//!
//! A game is `stones` with their `history`, on the sets of `points`. If a network's inputs are wanted, a board from
//! 5x5 to 9x9 adds its `planes` and reads each `ladder` on those sets. Any other is `observed` through a search's position.

mod history;
mod ladder;
mod observed;
mod planes;
mod points;
mod stones;
#[cfg(test)]
mod tests;

use oteai_core::{Bitset, Game, IllegalMove, Komi, Move, Rules, Size, score};

use crate::kernel::fastest;
use crate::{Inputs, ownership};
use observed::Observed;
use planes::Marked;
use points::Packed;
use stones::Stones;

/// What is shown of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planes {
    /// Four planes: own stones, enemy stones, empty points, and whether the mover is Black.
    Stones,
    /// A network's [`Inputs`], which take several times as long.
    Network,
}

impl Planes {
    /// The number of planes, and that of globals.
    pub const fn counts(self) -> (usize, usize) {
        match self {
            Planes::Stones => (4, 0),
            Planes::Network => (Inputs::PLANES, Inputs::GLOBALS),
        }
    }
}

/// The boards after a step, one after another in each list.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Each plane, row by row from the top, for the side to move.
    pub planes: Vec<u8>,
    /// With [`Planes::Network`], the [`Inputs::globals`].
    pub globals: Vec<f32>,
    /// For each action, which is a move's [`Inputs::index`].
    pub legal: Vec<bool>,
    /// 1 for Black and -1 for White.
    pub to_play: Vec<i8>,
    /// Where the game ended: 1, 0 or -1 for the side that made its last move.
    pub reward: Vec<f32>,
    /// Where the game ended. The first four lists then show the next game's empty board.
    pub done: Vec<bool>,
}

/// Why actions were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ActionError(String);

/// Games that each begin again as soon as they end.
///
/// ```
/// use oteai_core::{Rules, Size};
/// use oteai_mcts::boards::{Boards, Planes};
///
/// let mut boards = Boards::new(2, Size::new(3)?, Rules::Chinese, "0.5".parse()?, Planes::Stones);
/// boards.step(&[4, 9])?;
/// assert!(boards.step(&[4, 9]).is_err());
/// let step = boards.step(&[9, 9])?;
/// assert_eq!((step.done, step.reward), (vec![false, true], vec![0.0, 1.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Boards {
    /// A game ends at two passes or after this many moves, by default two for each point.
    pub move_limit: usize,
    /// Whether dead stones are found before a game is counted, which is slow. By default all are alive.
    pub remove_dead: bool,
    empty: Game,
    games: Box<dyn Games>,
    /// By action.
    moves: Vec<Move>,
    /// Of the last step, to check the next one by.
    legal: Vec<bool>,
}

/// One game of many, which all begin as the same `empty` one.
trait Stepped: Clone + Send + Sync {
    const PLANES: Planes;

    fn restart(&mut self, empty: &Game);
    fn moves(&self) -> usize;
    /// Plays a legal move, and says whether it is the second pass.
    fn play(&mut self, mv: Move) -> bool;
    fn game(&self, empty: &Game) -> Game;
    fn observe(&mut self, empty: &Game, planes: &mut [u8], globals: &mut [f32], legal: &mut [bool]);

    /// Black's area less White's, if that is quicker to find than the `game`.
    fn area_lead(&self) -> Option<i32> {
        None
    }
}

/// The games, of whichever kind.
trait Games: Send + Sync {
    fn game(&self, index: usize, empty: &Game) -> Game;
    /// Plays legal moves; or, with none, begins every game again. The rest is as in [`Boards`].
    fn step(&mut self, moves: Option<&[Move]>, empty: &Game, ending: (usize, bool)) -> Step;
    /// Makes one of them this game, and gives its legal moves.
    fn set(&mut self, index: usize, game: &Game, empty: &Game, legal: &mut [bool]);
}

impl<T: Stepped> Games for Vec<T> {
    fn game(&self, index: usize, empty: &Game) -> Game {
        self[index].game(empty)
    }

    fn step(&mut self, moves: Option<&[Move]>, empty: &Game, ending: (usize, bool)) -> Step {
        let (count, points, (move_limit, remove_dead)) =
            (self.len(), empty.size().points(), ending);
        let (planes, globals) = T::PLANES.counts();
        let mut step = Step {
            planes: vec![0; count * planes * points],
            globals: vec![0.0; count * globals],
            legal: vec![false; count * (points + 1)],
            to_play: vec![0; count],
            reward: vec![0.0; count],
            done: vec![false; count],
        };
        let mover = |game: &T| if game.moves().is_multiple_of(2) { 1i8 } else { -1 };
        let shown = step.planes.chunks_mut(planes * points).zip(step.legal.chunks_mut(points + 1));
        for (at, (game, (planes, legal))) in self.iter_mut().zip(shown).enumerate() {
            let is_done = moves.is_some_and(|it| play(game, it[at]) || game.moves() >= move_limit);
            if is_done {
                let lead = f64::from(-mover(game)) * final_margin(game, empty, remove_dead);
                (step.done[at], step.reward[at]) =
                    (true, f32::from(lead > 0.0) - f32::from(lead < 0.0));
            }
            if is_done || moves.is_none() {
                game.restart(empty);
            }
            observe(game, empty, planes, &mut step.globals[at * globals..][..globals], legal);
            step.to_play[at] = mover(game);
        }
        step
    }

    fn set(&mut self, index: usize, game: &Game, empty: &Game, legal: &mut [bool]) {
        let own = &mut self[index];
        own.restart(empty);
        game.moves().iter().for_each(|&(_, mv)| _ = play(own, mv));
        let (planes, globals) = T::PLANES.counts();
        let mut planes = vec![0; planes * game.size().points()];
        observe(own, empty, &mut planes, &mut vec![0.0; globals], legal);
    }
}

// These two are compiled for each size of board, and so are kept to one copy for each instruction set.
#[inline(never)]
fn play(game: &mut impl Stepped, mv: Move) -> bool {
    fastest(
        #[inline(always)]
        || game.play(mv),
    )
}

#[inline(never)]
fn observe(
    game: &mut impl Stepped,
    empty: &Game,
    planes: &mut [u8],
    globals: &mut [f32],
    legal: &mut [bool],
) {
    fastest(
        #[inline(always)]
        || game.observe(empty, planes, globals, legal),
    );
}

fn final_margin(game: &impl Stepped, empty: &Game, remove_dead: bool) -> f64 {
    let rules = empty.rules();
    let is_plain = !remove_dead && !rules.counts_territory() && rules.counts_eyes_in_seki();
    match is_plain.then(|| game.area_lead()).flatten() {
        Some(lead) => f64::from(lead) - empty.komi().points(),
        None => margin(&game.game(empty), remove_dead),
    }
}

/// Black's lead. Without `remove_dead`, every stone counts as alive.
pub fn margin(game: &Game, remove_dead: bool) -> f64 {
    if remove_dead { ownership::count(game) } else { score::count(game, Bitset::EMPTY) }.margin()
}

impl Boards {
    /// So many empty boards.
    pub fn new(count: usize, size: Size, rules: Rules, komi: Komi, planes: Planes) -> Boards {
        let empty = Game::new(size, rules, komi);
        macro_rules! packed_on {
            ($($side:literal)+; with planes $($marked:literal)+) => {
                match (size.get(), planes) {
                    $(($side, Planes::Stones) => Box::new(vec![Stones::<Packed<$side>>::new(&empty); count]) as Box<dyn Games>,)+
                    $(($marked, Planes::Network) => Box::new(vec![Marked::<$marked>::new(&empty); count]),)+
                    (_, Planes::Stones) => Box::new(vec![Stones::<Bitset>::new(&empty); count]),
                    (_, Planes::Network) => Box::new(vec![Observed::new(empty.clone()); count]),
                }
            };
        }
        let (games, legal) = (
            packed_on!(2 3 4 5 6 7 8 9 10; with planes 5 6 7 8 9),
            vec![true; count * (size.points() + 1)],
        );
        let moves = (0..).map_while(|index| Inputs::move_at(size, index)).collect();
        Boards { move_limit: 2 * size.points(), remove_dead: false, empty, games, moves, legal }
    }

    /// Begins every game again.
    pub fn reset(&mut self) -> Step {
        self.advance(None)
    }

    /// Plays one action on each board, or none if any is illegal.
    pub fn step(&mut self, actions: &[i64]) -> Result<Step, ActionError> {
        let moves = self.check(actions).map_err(ActionError)?;
        Ok(self.advance(Some(&moves)))
    }

    /// A copy of the game on one board.
    ///
    /// # Panics
    ///
    /// Here and in [`Boards::set_game`], if there is no such board.
    pub fn game(&self, index: usize) -> Game {
        self.games.game(index, &self.empty)
    }

    /// Gives one board the moves of a game, if they are legal there.
    pub fn set_game(&mut self, index: usize, from: &Game) -> Result<(), IllegalMove> {
        let (mut game, actions) = (self.empty.clone(), self.empty.size().points() + 1);
        from.moves().iter().try_for_each(|&(_, mv)| game.play(game.to_play(), mv))?;
        self.games.set(index, &game, &self.empty, &mut self.legal[index * actions..][..actions]);
        Ok(())
    }

    fn advance(&mut self, moves: Option<&[Move]>) -> Step {
        let step = self.games.step(moves, &self.empty, (self.move_limit, self.remove_dead));
        self.legal.copy_from_slice(&step.legal);
        step
    }

    fn check(&self, actions: &[i64]) -> Result<Vec<Move>, String> {
        let (size, moves) = (self.empty.size(), &self.moves);
        let legal = self.legal.chunks(size.points() + 1);
        if actions.len() != legal.len() {
            return Err(format!("there are {} boards, but {} actions", legal.len(), actions.len()));
        }
        let is_legal = |action: i64, legal: &[bool]| {
            usize::try_from(action).is_ok_and(|at| legal.get(at) == Some(&true))
        };
        let refused = actions.iter().zip(legal).position(|(&it, legal)| !is_legal(it, legal));
        let Some(at) = refused else {
            return Ok(actions.iter().map(|&action| moves[action as usize]).collect());
        };
        let (game, action) = (self.game(at), actions[at]);
        let mv = usize::try_from(action).ok().and_then(|index| moves.get(index));
        let refusal = mv.and_then(|&mv| game.check(game.to_play(), mv).err());
        let why = refusal
            .map_or(format!("actions run from 0 to {}", size.points()), |why| why.to_string());
        Err(format!("action {action} is illegal on board {at}, so no move was played: {why}"))
    }
}
