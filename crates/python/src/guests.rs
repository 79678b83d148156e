//! Python's players and models, as the referee and the search see them. Each passes its questions
//! to the thread that made the call, and waits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, SyncSender, sync_channel};

use oteai_arena::{Action, Agent, Decision, Fault, Player, Reason, Request, Start};
use oteai_core::Game;
use oteai_mcts::params::{Param, Parameters};
use oteai_mcts::{Inputs, Model, Prediction};

/// An answer, and the seconds that it took.
pub(crate) type Reply<T> = SyncSender<(T, f64)>;

/// Which of the call's guests is meant, and which worker's copy of it.
pub(crate) type Seat = (usize, usize);

pub(crate) enum Question {
    Start(Seat, Box<Game>, Start, Reply<()>),
    Choose(Seat, Box<Game>, Reply<Action>),
    Predict(Leaf),
    /// The run has ended.
    None,
}

pub(crate) struct Leaf {
    pub(crate) guest: usize,
    pub(crate) inputs: Inputs,
    pub(crate) reply: Reply<Prediction>,
}

struct Guest {
    seat: Seat,
    desk: Sender<Question>,
    seconds: f64,
}

impl Guest {
    fn new(guest: usize, desk: &Sender<Question>) -> Guest {
        static COPIES: AtomicUsize = AtomicUsize::new(0);
        Guest { seat: (guest, COPIES.fetch_add(1, Relaxed)), desk: desk.clone(), seconds: 0.0 }
    }

    /// There is no answer once Python has raised an exception. The run is then told to stop, and
    /// keeps none of the games under way.
    fn ask<T>(&mut self, question: impl FnOnce(Seat, Reply<T>) -> Question) -> Option<T> {
        let (reply, answers) = sync_channel(1);
        self.desk.send(question(self.seat, reply)).ok()?;
        let (answer, seconds) = answers.recv().ok()?;
        self.seconds += seconds;
        Some(answer)
    }
}

fn gone() -> Fault {
    Fault::new(Reason::Crash, "was stopped")
}

impl Player for Guest {
    fn start(&mut self, game: &Game, start: &Start) -> Result<(), Fault> {
        self.ask(|seat, reply| Question::Start(seat, Box::new(game.clone()), start.clone(), reply))
            .ok_or_else(gone)
    }

    fn choose(&mut self, game: &Game, _: &Request) -> Result<Decision, Fault> {
        self.ask(|seat, reply| Question::Choose(seat, Box::new(game.clone()), reply))
            .map(Decision::from)
            .ok_or_else(gone)
    }

    fn cpu_seconds(&mut self) -> Option<f64> {
        Some(self.seconds)
    }

    fn is_relay(&self) -> bool {
        true
    }
}

impl Model for Guest {
    fn predict(&mut self, inputs: &Inputs, prediction: &mut Prediction) {
        let answer = self.ask(|(guest, _), reply| {
            Question::Predict(Leaf { guest, inputs: inputs.clone(), reply })
        });
        *prediction = answer.unwrap_or_default();
        prediction.policy.resize(inputs.planes.len() + 1, 0.0);
    }

    fn outside_seconds(&self) -> f64 {
        self.seconds
    }
}

#[derive(Clone, Default)]
struct NoParams;

impl Parameters for NoParams {
    const TABLE: &'static [Param] = &[];

    fn set(&mut self, _: &str, _: &str) -> Option<()> {
        None
    }

    fn get(&self, _: &str) -> Option<String> {
        None
    }
}

/// Makes a guest a kind of player that specs can name.
pub(crate) fn register(guest: usize, name: &str, is_model: bool, desk: Sender<Question>) {
    let agent = match is_model {
        true => Agent::net(name, move |config, NoParams| {
            let desk = desk.clone();
            config.with_model(move |_, _| Guest::new(guest, &desk))
        }),
        false => Agent::player(name, move |NoParams| Guest::new(guest, &desk)),
    };
    agent.register();
}
