//! Many games, stepped together.

use numpy::ndarray::{Array, Dimension, IntoDimension};
use numpy::{Element, IntoPyArray, PyReadonlyArray1};
use oteai_core::Size;
use oteai_mcts::boards::{self, Planes};
use pyo3::prelude::*;

use crate::game::Game;
use crate::{bad, parse};

/// A game with a network's inputs takes up to 40 kB.
const MOST_GAMES: usize = 1 << 18;

#[pyclass]
pub(crate) struct Boards {
    boards: boards::Boards,
    count: usize,
    size: Size,
    planes: Planes,
}

fn array<T: Element, D: Dimension>(
    py: Python,
    shape: impl IntoDimension<Dim = D>,
    values: Vec<T>,
) -> Py<PyAny> {
    let array = Array::from_shape_vec(shape, values).expect("a step has these shapes");
    array.into_pyarray(py).into_any().unbind()
}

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
        for_network: bool,
    ) -> PyResult<Boards> {
        let count = usize::try_from(count).ok().filter(|count| (1..=MOST_GAMES).contains(count));
        let count =
            count.ok_or_else(|| bad(format!("there may be from 1 to {MOST_GAMES} boards")))?;
        let (size, planes) =
            (parse(size)?, if for_network { Planes::Network } else { Planes::Stones });
        let mut boards = boards::Boards::new(count, size, parse(rules)?, parse(komi)?, planes);
        (boards.move_limit, boards.remove_dead) =
            (move_limit.unwrap_or(boards.move_limit), remove_dead);
        Ok(Boards { boards, count, size, planes })
    }

    /// Plays a move on every board; or, with none, begins every game again. Gives the arrays of a `Step`.
    fn step(
        &mut self,
        py: Python,
        actions: Option<PyReadonlyArray1<i64>>,
    ) -> PyResult<[Py<PyAny>; 6]> {
        let (actions, boards) = (actions.map(|it| it.as_array().to_vec()), &mut self.boards);
        let step = py.detach(|| match actions {
            Some(actions) => boards.step(&actions),
            None => Ok(boards.reset()),
        });
        let (step, (planes, globals)) = (step.map_err(bad)?, self.planes.counts());
        let (count, side) = (self.count, self.size.get());
        Ok([
            array(py, [count, planes, side, side], step.planes),
            array(py, [count, globals], step.globals),
            array(py, [count, side * side + 1], step.legal),
            array(py, count, step.to_play),
            array(py, count, step.reward),
            array(py, count, step.done),
        ])
    }

    fn game(&self, index: usize) -> Game {
        self.boards.game(index).into()
    }

    /// Gives one board this game's moves.
    fn set_game(&mut self, index: usize, game: &Game) -> PyResult<()> {
        self.boards.set_game(index, &game.game).map_err(bad)
    }
}
