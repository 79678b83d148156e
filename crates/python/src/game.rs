//! One game, and SGF.

use std::borrow::Cow;
use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use oteai_core::diagram::{Coordinates, Diagram};
use oteai_core::{Color, Komi, Move, sgf};
use oteai_mcts::{Inputs, boards::margin};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::{bad, parse, pickle};

/// A game of Go. A move is a vertex such as "D4", "pass", or its index in a policy.
#[pyclass(module = "oteai")]
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) game: oteai_core::Game,
    info: sgf::GameInfo,
}

impl From<oteai_core::Game> for Game {
    fn from(game: oteai_core::Game) -> Game {
        Game { game, info: sgf::GameInfo::default() }
    }
}

pub(crate) type Arrays<'py> = (Bound<'py, PyArray3<u8>>, Bound<'py, PyArray1<f32>>);

pub(crate) fn read_move(game: &oteai_core::Game, value: &Bound<PyAny>) -> PyResult<Move> {
    if let Ok(text) = value.extract::<String>() {
        return parse(text);
    }
    let index: i64 = value.extract().map_err(|_| {
        PyTypeError::new_err(format!("a move is a vertex such as 'D4' or an index, not {value:?}"))
    })?;
    let found = usize::try_from(index).ok().and_then(|index| Inputs::move_at(game.size(), index));
    found.ok_or_else(|| {
        bad(format!("a move's index is from 0 to {}, not {index}", game.size().points()))
    })
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (size = 9, komi = None, rules = "chinese", handicap = 0))]
    fn new(size: i64, komi: Option<f64>, rules: &str, handicap: u32) -> PyResult<Game> {
        let size = parse(size)?;
        let komi = komi.map_or(Ok(Komi::usual(size, handicap)), parse)?;
        Ok(oteai_core::Game::with_handicap(size, parse(rules)?, komi, handicap)
            .map_err(bad)?
            .into())
    }

    #[getter]
    fn size(&self) -> usize {
        self.game.size().get()
    }

    #[getter]
    fn komi(&self) -> f64 {
        self.game.komi().points()
    }

    #[getter]
    fn rules(&self) -> &'static str {
        self.game.rules().name()
    }

    #[getter]
    fn handicap(&self) -> u32 {
        self.game.handicap()
    }

    /// "B" or "W".
    #[getter]
    fn to_play(&self) -> char {
        self.game.to_play().letter()
    }

    /// Each move's colour and vertex.
    #[getter]
    fn moves(&self) -> Vec<(char, String)> {
        self.game.moves().iter().map(|&(color, mv)| (color.letter(), mv.to_string())).collect()
    }

    /// Whether the last two moves were passes.
    #[getter]
    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// What its SGF record said: the players' names and the result, such as "B+R".
    #[getter]
    fn black(&self) -> Option<&str> {
        self.info.black.as_deref()
    }

    #[getter]
    fn white(&self) -> Option<&str> {
        self.info.white.as_deref()
    }

    #[getter]
    fn result(&self) -> Option<String> {
        self.info.result.map(|result| result.to_string())
    }

    /// The stones, row by row from the top: 1 is Black, -1 is White and 0 is empty.
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let size = self.game.size();
        let points = (0..size.points()).filter_map(|at| Inputs::move_at(size, at)?.point());
        let stones = points.map(|point| {
            self.game.board().get(point).map_or(0, |it| if it == Color::Black { 1 } else { -1 })
        });
        PyArray1::from_iter(py, stones).reshape([size.get(); 2])
    }

    /// The planes and the globals that a network is shown. With "B" or "W", as if that side were to play.
    #[pyo3(signature = (color = None))]
    pub(crate) fn inputs<'py>(
        &self,
        py: Python<'py>,
        color: Option<&str>,
    ) -> PyResult<Arrays<'py>> {
        let mut game = Cow::Borrowed(&self.game);
        if let Some(color) = color {
            game.to_mut().set_to_play(parse(color)?);
        }
        let (inputs, side) = (Inputs::of(&game), self.size());
        let mut planes = vec![0; Inputs::PLANES * side * side];
        inputs.unpack(&mut planes);
        Ok((
            PyArray1::from_vec(py, planes).reshape([Inputs::PLANES, side, side])?,
            PyArray1::from_slice(py, &inputs.globals),
        ))
    }

    /// The legal moves of the side to play. The pass is last.
    fn legal_moves(&self) -> Vec<String> {
        let points = self.game.legal_points(self.game.to_play()).iter();
        points.map(Move::Play).chain([Move::Pass]).map(|mv| mv.to_string()).collect()
    }

    /// A move's index in a policy: the points row by row from the top, and then the pass.
    fn index(&self, r#move: &Bound<PyAny>) -> PyResult<usize> {
        match read_move(&self.game, r#move)? {
            Move::Play(point) if !self.game.size().contains(point) => {
                Err(bad(format!("{point} is off the board")))
            }
            mv => Ok(Inputs::index(self.game.size(), mv)),
        }
    }

    /// A move's vertex.
    fn vertex(&self, r#move: &Bound<PyAny>) -> PyResult<String> {
        Ok(read_move(&self.game, r#move)?.to_string())
    }

    /// Plays for the side to move. An illegal move raises ValueError, and changes nothing.
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        let mv = read_move(&self.game, r#move)?;
        self.game
            .play(self.game.to_play(), mv)
            .map_err(|why| bad(format!("{mv} is illegal: {why}")))?;
        self.info.result = None;
        Ok(())
    }

    /// Takes back the last move.
    fn undo(&mut self) -> PyResult<()> {
        self.game.undo().ok_or_else(|| bad("there is no move to take back"))?;
        self.info.result = None;
        Ok(())
    }

    /// Black's lead in points, as the referee counts it. Without `remove_dead`, every stone is alive.
    #[pyo3(signature = (*, remove_dead = true))]
    fn score(&self, py: Python, remove_dead: bool) -> f64 {
        py.detach(|| margin(&self.game, remove_dead))
    }

    /// The text of an SGF file.
    fn to_sgf(&self) -> String {
        sgf::write(&self.game, &self.info, &[])
    }

    fn copy(&self) -> Game {
        self.clone()
    }

    fn __copy__(&self) -> Game {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Game {
        self.clone()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, Bound<'py, PyTuple>, pickle::State) {
        (py.get_type::<Game>(), PyTuple::empty(py), pickle::pack(&self.game, self.info.clone()))
    }

    fn __setstate__(&mut self, state: pickle::State) -> PyResult<()> {
        (self.game, self.info) = pickle::unpack(state)?;
        Ok(())
    }

    fn __str__(&self) -> String {
        Diagram::of(&self.game, Coordinates::GTP).to_string()
    }

    /// A notebook shows this picture.
    fn _repr_svg_(&self) -> String {
        oteai_arena::call::picture(&self.game)
    }

    fn __repr__(&self) -> String {
        let (size, moves) = (self.size(), self.game.moves().len());
        format!("<oteai.Game on {size}x{size} after {moves} moves, {} to play>", self.to_play())
    }
}

/// A game at the end of its main line and what was guessed in reading it, or else what is wrong with it.
type Read = (Option<Game>, Vec<String>);

fn replayed(record: Result<sgf::Record, impl ToString>) -> Read {
    let record = match record {
        Ok(record) => record,
        Err(why) => return (None, vec![why.to_string()]),
    };
    match record.replay() {
        Ok(game) => {
            let mut doubts = record.warnings;
            let lacks_komi = record.komi.is_none() && record.handicap == 0;
            doubts.extend(lacks_komi.then(|| "it gives no komi, which is taken as 0".to_owned()));
            (Some(Game { game, info: record.info }), doubts)
        }
        Err(why) => (None, vec![why.to_string()]),
    }
}

/// Each game in the bytes of an SGF file.
#[pyfunction]
pub(crate) fn parse_sgf(py: Python, data: &[u8], encoding: &str) -> PyResult<Vec<Read>> {
    let encoding = parse(encoding)?;
    py.detach(|| Ok(sgf::Reader::new(data, encoding).map_err(bad)?.map(replayed).collect()))
}

/// Each game that the commands find under a path, and warnings of the files that they leave out.
#[pyfunction]
pub(crate) fn read_sgf(
    py: Python,
    path: PathBuf,
    encoding: &str,
) -> PyResult<(Vec<Read>, Vec<String>)> {
    let (encoding, mut games) = (parse(encoding)?, Vec::new());
    let read = || oteai_arena::read_records(&path, encoding, |record| games.push(replayed(record)));
    let warnings = py.detach(read).map_err(bad)?;
    Ok((games, warnings))
}
