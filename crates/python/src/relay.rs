//! Python's players and models, as the referee and the search see them. Each passes its questions
//! to the thread that made the call, and waits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use oteai_arena::{Action, Agent, Clock, Decision, Fault, Player, Reason, Request, Start};
use oteai_core::{Color, Game};
use oteai_mcts::{Inputs, Model, Network, Prediction};
use pyo3::prelude::*;

use crate::game::{Game as PyGame, read_move};

/// Work for the caller's thread, which is given the `Callbacks`.
type Work = Box<dyn FnOnce(&Bound<PyAny>) -> PyResult<()> + Send>;

pub(crate) enum Question {
    Call(Work),
    Predict(Batch),
    /// The run has ended.
    None,
}

/// One worker's positions for one model.
pub(crate) struct Batch {
    pub(crate) player: usize,
    /// The most positions that the model takes at once.
    pub(crate) most: usize,
    pub(crate) count: usize,
    pub(crate) side: usize,
    /// As Python is given them. The worker unpacks them, so that the one thread that serves all does not.
    pub(crate) planes: Vec<u8>,
    pub(crate) globals: Vec<f32>,
    /// For the answer, with the place in it of the first of these positions.
    pub(crate) reply: SyncSender<(Arc<Answer>, usize)>,
}

/// What a model said of the batches that were joined for it.
pub(crate) struct Answer {
    /// The policies, values, scores and ownerships, each flat.
    pub(crate) parts: [Vec<f32>; 4],
    pub(crate) seconds: f64,
}

impl Answer {
    fn fill_in(&self, prediction: &mut Prediction, at: usize) {
        let [policy, value, score, ownership] = &self.parts;
        let count = value.len();
        for (own, all) in [(&mut prediction.policy, policy), (&mut prediction.ownership, ownership)]
        {
            let each = all.len() / count;
            all[at * each..][..each].clone_into(own);
        }
        (prediction.value, prediction.score) = (value[at], score[at]);
        prediction.outside_seconds = self.seconds / count as f64;
    }
}

/// The way to the thread that made the call.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) questions: Sender<Question>,
    /// How many the run has, once that is known.
    pub(crate) workers: Arc<OnceLock<usize>>,
}

impl Caller {
    /// There is no answer once Python has raised an exception. The run is then told to stop, and
    /// keeps none of the games under way.
    fn ask<T>(&self, question: impl FnOnce(SyncSender<T>) -> Question) -> Option<T> {
        let (reply, answers) = sync_channel(1);
        self.questions.send(question(reply)).ok()?;
        answers.recv().ok()
    }
}

struct PythonPlayer {
    /// Which of the call's players it is, and which worker's copy of that.
    player: usize,
    copy: usize,
    caller: Caller,
    seconds: f64,
    /// How long its next move may take, and how long its last question waited for its turn.
    limit: Duration,
    queued: Duration,
}

impl PythonPlayer {
    fn new(player: usize, caller: Caller) -> PythonPlayer {
        static COPIES: AtomicUsize = AtomicUsize::new(0);
        let (copy, (limit, queued)) = (COPIES.fetch_add(1, Relaxed), Default::default());
        PythonPlayer { player, copy, caller, seconds: 0.0, limit, queued }
    }

    /// `work` has no answer if the player takes longer than it may.
    fn ask<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Bound<PyAny>) -> PyResult<Option<T>> + Send + 'static,
    ) -> Result<T, Fault> {
        let asked = Instant::now();
        let answer = self.caller.ask(|reply| {
            Question::Call(Box::new(move |callbacks| {
                let began = Instant::now();
                work(callbacks)
                    .map(|answer| _ = reply.send((answer, began.elapsed().as_secs_f64())))
            }))
        });
        let (answer, seconds) = answer.ok_or_else(|| Fault::new(Reason::Crash, "was stopped"))?;
        self.seconds += seconds;
        self.queued = asked.elapsed().saturating_sub(Duration::from_secs_f64(seconds));
        let late = || format!("gave no answer in {:.1} s", self.limit.as_secs_f64());
        answer.ok_or_else(|| Fault::new(Reason::Time, late()))
    }
}

impl Player for PythonPlayer {
    fn start(&mut self, game: &Game, start: &Start) -> Result<(), Fault> {
        self.limit = start.timeout;
        let color = if start.color == Color::Black { "B" } else { "W" };
        let (game, limit) = (PyGame::from(game.clone()), self.limit.as_secs_f64());
        let args = (self.player, self.copy, game, color, start.seed, limit);
        self.ask(|callbacks| Ok(callbacks.call_method1("start", args)?.is_truthy()?.then_some(())))
    }

    fn see_clock(&mut self, clock: &Clock) {
        self.limit = clock.allowance();
    }

    fn choose(&mut self, game: &Game, _: &Request) -> Result<Decision, Fault> {
        let (args, game) =
            ((self.copy, PyGame::from(game.clone()), self.limit.as_secs_f64()), game.clone());
        self.ask(move |callbacks| {
            let answer: Option<(Bound<PyAny>,)> =
                callbacks.call_method1("choose", args)?.extract()?;
            let Some((answer,)) = answer else { return Ok(None) };
            let resigns =
                answer.extract::<String>().is_ok_and(|it| it.eq_ignore_ascii_case("resign"));
            Ok(Some(if resigns {
                Action::Resign.into()
            } else {
                read_move(&game, &answer)?.into()
            }))
        })
    }

    fn time_in_queue(&self) -> Duration {
        self.queued
    }

    fn cpu_seconds(&mut self) -> Option<f64> {
        Some(self.seconds)
    }

    fn is_relay(&self) -> bool {
        true
    }
}

#[derive(Clone)]
struct PythonModel {
    player: usize,
    most: usize,
    caller: Caller,
}

impl Model for PythonModel {
    fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]) {
        let PythonModel { player, most, ref caller } = *self;
        let (count, points) = (inputs.len(), inputs[0].planes.len());
        let mut planes = vec![0; count * Inputs::PLANES * points];
        for (inputs, bytes) in inputs.iter().zip(planes.chunks_mut(Inputs::PLANES * points)) {
            inputs.unpack(bytes);
        }
        let (side, globals) = (points.isqrt(), inputs.iter().flat_map(|it| it.globals).collect());
        let batch =
            |reply| Question::Predict(Batch { player, most, count, side, planes, globals, reply });
        match caller.ask(batch) {
            Some((answer, first)) => {
                predictions.iter_mut().zip(first..).for_each(|(it, at)| answer.fill_in(it, at));
            }
            None => predictions.iter_mut().for_each(|it| it.policy = vec![0.0; points + 1]),
        }
    }

    /// The workers make two batches between them, so that one is gathered while Python has the other.
    fn batch(&self) -> usize {
        self.most.min((2 * self.most).div_ceil(*self.caller.workers.get().unwrap_or(&1)))
    }
}

/// One of the call's players as a kind that specs can name. It is a model if it has a `batch`.
pub(crate) fn agent(player: usize, name: &str, batch: Option<usize>, caller: Caller) -> Agent {
    let Some(most) = batch else {
        return Agent::player(name, move |()| PythonPlayer::new(player, caller.clone()));
    };
    // One for all values of the parameters, so that a tuner's games share their batches.
    let model = PythonModel { player, most, caller };
    let network = Network::new(move |_, _| model.clone());
    Agent::net(name, move |config, ()| config.with_network(network.clone()))
}
