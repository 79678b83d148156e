//! Many games, stepped together.

use numpy::{PyArray1, PyArray2, PyArray4, PyArrayMethods, PyReadonlyArray1};
use oteai_core::Color;
use oteai_mcts::{Inputs, Observed};
use pyo3::prelude::*;

use crate::game::{Game, margin};
use crate::{bad, parse};

/// Each game takes about 40 kB.
const MOST_GAMES: usize = 1 << 18;

#[pyclass]
pub(crate) struct Boards {
    empty: Observed,
    games: Vec<Observed>,
    move_limit: usize,
    remove_dead: bool,
    /// Of the last step, to check the next one by.
    legal: Vec<bool>,
}

/// The planes, the globals, the legal moves, the side to play, the reward and whether a game ended.
type Step<'py> = (
    Bound<'py, PyArray4<u8>>,
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<bool>>,
    Bound<'py, PyArray1<i8>>,
    Bound<'py, PyArray1<f32>>,
    Bound<'py, PyArray1<bool>>,
);

#[pymethods]
impl Boards {
    #[new]
    fn new(
        count: i64,
        size: i64,
        komi: f64,
        rules: &str,
        move_limit: Option<usize>,
        remove_dead: bool,
    ) -> PyResult<Boards> {
        let count = usize::try_from(count).ok().filter(|count| (1..=MOST_GAMES).contains(count));
        let count =
            count.ok_or_else(|| bad(format!("there may be from 1 to {MOST_GAMES} boards")))?;
        let game = oteai_core::Game::new(parse(size)?, parse(rules)?, parse(komi)?);
        let (points, empty) = (game.size().points(), Observed::new(game));
        let (games, legal) = (vec![empty.clone(); count], vec![true; count * (points + 1)]);
        Ok(Boards {
            empty,
            games,
            move_limit: move_limit.unwrap_or(2 * points),
            remove_dead,
            legal,
        })
    }

    /// Plays a move on every board; or, with none, begins every game again.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Option<PyReadonlyArray1<i64>>,
    ) -> PyResult<Step<'py>> {
        let (count, size) = (self.games.len(), self.empty.game().size());
        let (actions, moves) = (actions.map(|it| it.as_array().to_vec()), size.points() + 1);
        actions.iter().try_for_each(|actions| self.check(actions))?;
        let planes = PyArray4::zeros(py, [count, Inputs::PLANES, size.get(), size.get()], false);
        let (mut globals, mut to_play) =
            (Vec::with_capacity(count * Inputs::GLOBALS), Vec::with_capacity(count));
        let (mut reward, mut done) = (vec![0.0; count], vec![false; count]);
        let mut borrowed = planes.readwrite();
        let bytes = borrowed.as_slice_mut()?.chunks_mut(Inputs::PLANES * size.points());
        py.detach(|| {
            let mut inputs = Inputs::default();
            for (at, (bytes, legal)) in bytes.zip(self.legal.chunks_mut(moves)).enumerate() {
                let board = &mut self.games[at];
                if let Some(mv) =
                    actions.as_ref().and_then(|actions| Inputs::move_at(size, actions[at] as usize))
                {
                    let toward_mover =
                        if board.game().to_play() == Color::Black { 1.0 } else { -1.0 };
                    board.play(mv).expect("the move was checked");
                    done[at] =
                        board.game().is_over() || board.game().moves().len() >= self.move_limit;
                    if done[at] {
                        let lead = toward_mover * margin(board.game(), self.remove_dead);
                        reward[at] = f32::from(lead > 0.0) - f32::from(lead < 0.0);
                    }
                }
                if done[at] || actions.is_none() {
                    board.clone_from(&self.empty);
                }
                board.observe(&mut inputs, legal);
                inputs.unpack(bytes);
                globals.extend(inputs.globals);
                to_play.push(if board.game().to_play() == Color::Black { 1 } else { -1 });
            }
        });
        drop(borrowed);
        Ok((
            planes,
            PyArray1::from_vec(py, globals).reshape([count, Inputs::GLOBALS])?,
            PyArray1::from_slice(py, &self.legal).reshape([count, moves])?,
            PyArray1::from_vec(py, to_play),
            PyArray1::from_vec(py, reward),
            PyArray1::from_vec(py, done),
        ))
    }

    fn game(&self, index: usize) -> Game {
        self.games[index].game().clone().into()
    }
}

impl Boards {
    fn check(&self, actions: &[i64]) -> PyResult<()> {
        let size = self.empty.game().size();
        if actions.len() != self.games.len() {
            return Err(bad(format!(
                "there are {} boards, but {} actions",
                self.games.len(),
                actions.len()
            )));
        }
        for (at, (&action, legal)) in
            actions.iter().zip(self.legal.chunks(size.points() + 1)).enumerate()
        {
            let index = usize::try_from(action).unwrap_or(usize::MAX);
            if legal.get(index) != Some(&true) {
                let game = self.games[at].game();
                let refusal = Inputs::move_at(size, index)
                    .and_then(|mv| game.check(game.to_play(), mv).err());
                let why = refusal
                    .map_or(format!("actions run from 0 to {}", size.points()), |why| {
                        why.to_string()
                    });
                return Err(bad(format!(
                    "action {action} is illegal on board {at}, so no move was played: {why}"
                )));
            }
        }
        Ok(())
    }
}
