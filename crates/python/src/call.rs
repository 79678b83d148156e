//! Runs a command on other threads. The caller's thread answers for Python's players and models, and
//! looks out for Ctrl-C. It holds the GIL only to do those.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use oteai_arena::{Error, Summary};
use oteai_mcts::Inputs;
use pyo3::exceptions::{PyBaseException, PyRuntimeError};
use pyo3::prelude::*;

use crate::arguments::Given;
use crate::game::Game;
use crate::relay::{Answer, Batch, Caller, Question, agent};

const SIGNALS_EVERY: Duration = Duration::from_millis(50);
/// How long the workers' batches wait to be joined by another's, unless they are enough already.
const PATIENCE: Duration = Duration::from_micros(500);

/// The parts of an evaluator's answer, and how far each may be from zero.
const LIMITS: [(&str, f32); 4] =
    [("policy", 1e30), ("value", 1.0), ("score", 1e4), ("ownership", 1.0)];

/// Takes off rounding's excess, and refuses any more.
fn confine(part: &mut [f32], (name, most): (&str, f32)) -> PyResult<()> {
    // Minus infinity is the usual way to mask a move.
    let least = if name == "policy" { f32::NEG_INFINITY } else { -most * 1.001 };
    if !part.iter().all(|it| (least..=most * 1.001).contains(it)) {
        let most = if name == "policy" { format!("{most:e}") } else { most.to_string() };
        return Err(crate::bad(format!(
            "the evaluator's {name} has a NaN, or a number outside -{most} to {most}"
        )));
    }
    part.iter_mut().for_each(|it| *it = it.clamp(-most, most));
    Ok(())
}

/// The JSON and the text.
pub(crate) fn said(summary: Summary) -> (String, String) {
    (summary.json.to_string(), summary.to_string())
}

pub(crate) fn raised(error: Error) -> PyErr {
    if error.exit_status() == 2 {
        crate::bad(error)
    } else {
        PyRuntimeError::new_err(error.to_string())
    }
}

/// Gives the JSON, the text, and the exception that cut the run short if one did.
///
/// `players` has the kind of each of Python's, its batch if it is a model, and its parts' checksums.
/// `callbacks` answers for them.
#[pyfunction]
pub(crate) fn call(
    py: Python,
    given: Given,
    players: Vec<(String, Option<usize>, BTreeMap<String, String>)>,
    callbacks: Py<PyAny>,
    progress: bool,
    position: Option<PyRef<Game>>,
) -> PyResult<(String, String, Option<Py<PyBaseException>>)> {
    let (sender, questions) = channel();
    let caller = Caller { questions: sender, workers: Arc::default() };
    let agents = players.into_iter().enumerate().map(|(player, (name, batch, parts))| {
        agent(player, &name, batch, caller.clone()).made_of(parts)
    });
    let call = given.read(agents.collect(), position.map(|it| it.game.clone()))?.map_err(raised)?;
    let timeout = call.timeout().unwrap_or_default().as_secs_f64();
    let workers = *caller.workers.get_or_init(|| call.workers());
    let (call, stop) =
        (if progress { call.show_progress() } else { call }, Arc::<AtomicBool>::default());
    let (ended, exception) = py.detach(move || {
        std::thread::scope(|scope| {
            let running = scope.spawn(|| {
                let ended = call.run(stop.clone());
                _ = caller.questions.send(Question::None);
                ended
            });
            let mut server =
                Server { callbacks: &callbacks, stop: &stop, timeout, batches: Vec::new() };
            let exception = server.serve(&questions, workers, || running.is_finished()).err();
            // Whoever waits for an answer now gets none.
            drop((server, questions));
            (running.join(), exception)
        })
    });
    match (ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), exception) {
        (Ok((summary, error)), exception) => {
            let exception = exception.or(error.map(raised)).map(|it| it.into_value(py));
            let (json, text) = said(summary);
            Ok((json, text, exception))
        }
        (Err(error), exception) => Err(exception.unwrap_or_else(|| raised(error))),
    }
}

/// Answers the workers' questions.
struct Server<'a> {
    callbacks: &'a Py<PyAny>,
    stop: &'a AtomicBool,
    /// The seconds that a batch may take.
    timeout: f64,
    /// A worker waits for one at a time.
    batches: Vec<Batch>,
}

impl Server<'_> {
    fn serve(
        &mut self,
        questions: &Receiver<Question>,
        workers: usize,
        is_over: impl Fn() -> bool,
    ) -> PyResult<()> {
        let mut looked = Instant::now();
        while !is_over() {
            let patience = if self.batches.is_empty() { SIGNALS_EVERY } else { PATIENCE };
            let question = questions.recv_timeout(patience);
            let is_quiet = question.is_err();
            match question {
                Ok(Question::None) => break,
                Ok(Question::Predict(batch)) => self.batches.push(batch),
                Ok(Question::Call(work)) => self.in_python(work)?,
                Err(_) => {}
            }
            self.answer_batches(is_quiet || self.batches.len() == workers)?;
            if looked.elapsed() >= SIGNALS_EVERY {
                self.in_python(|callbacks| callbacks.py().check_signals())?;
                looked = Instant::now();
            }
        }
        Ok(())
    }

    /// An exception stops the run before any game can hear of it.
    fn in_python<T>(&self, work: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> PyResult<T> {
        let result = Python::attach(|py| work(self.callbacks.bind(py)));
        result.inspect_err(|_| self.stop.store(true, Ordering::SeqCst))
    }

    /// Joins the workers' batches for each model as far as they fit. Answers those that are full, or `all`.
    fn answer_batches(&mut self, all: bool) -> PyResult<()> {
        let mut joined: Vec<Vec<Batch>> = Vec::new();
        let room = |it: &[Batch]| it[0].most - it.iter().map(|it| it.count).sum::<usize>();
        for batch in std::mem::take(&mut self.batches) {
            let fits = |it: &[Batch]| it[0].player == batch.player && room(it) >= batch.count;
            match joined.iter_mut().find(|it| fits(it)) {
                Some(others) => others.push(batch),
                None => joined.push(vec![batch]),
            }
        }
        for batches in joined {
            if !all && room(&batches) >= batches[0].count {
                self.batches.extend(batches);
                continue;
            }
            let (answer, mut first) = (Arc::new(self.predict(&batches)?), 0);
            for batch in batches {
                _ = batch.reply.send((answer.clone(), first));
                first += batch.count;
            }
        }
        Ok(())
    }

    fn predict(&self, batches: &[Batch]) -> PyResult<Answer> {
        let Batch { player, side, .. } = batches[0];
        let count = batches.iter().map(|it| it.count).sum();
        let planes = Vec::from_iter(batches.iter().map(|it| &it.planes[..])).concat();
        self.in_python(|callbacks| {
            let began = Instant::now();
            let planes = PyArray1::from_vec(callbacks.py(), planes);
            let globals = batches.iter().flat_map(|it| &it.globals).copied();
            let globals = PyArray1::from_iter(callbacks.py(), globals);
            let planes = planes.reshape([count, Inputs::PLANES, side, side])?;
            let args = (player, planes, globals.reshape([count, Inputs::GLOBALS])?, self.timeout);
            let answer: [PyReadonlyArray1<f32>; 4] =
                callbacks.call_method1("predict", args)?.extract()?;
            let mut parts = answer.map(|flat| flat.as_array().to_vec());
            parts.iter_mut().zip(LIMITS).try_for_each(|(part, limit)| confine(part, limit))?;
            Ok(Answer { parts, seconds: began.elapsed().as_secs_f64() })
        })
    }
}
