//! Stands in for oteai-mcts until it has players.
#![allow(missing_docs, unreachable_pub)]
use oteai_core::*;
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Random,
    Heuristic,
    Mcts,
}
#[derive(Debug, Clone)]
pub struct Config;
pub struct Weights;
#[derive(Default)]
#[non_exhaustive]
pub struct Request {
    pub clock: Option<TimeLeft>,
    pub stop: Option<std::sync::Arc<std::sync::atomic::AtomicBool>>,
    pub cleanup: bool,
}
pub struct TimeLeft {
    pub main: std::time::Duration,
    pub increment: std::time::Duration,
    pub period: std::time::Duration,
    pub stones: u32,
}
#[derive(Clone, Copy)]
pub enum Action {
    Move(Move),
    Resign,
}
pub struct Decision {
    pub action: Action,
    pub win_rate: Option<f64>,
    pub playouts: u64,
}
impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Self { action, win_rate: None, playouts: 0 }
    }
}
pub struct Candidate {
    pub mv: Move,
    pub visits: u32,
    pub win_rate: f64,
    pub prior: f64,
    pub pv: Vec<Move>,
}
pub mod ownership {
    pub fn dead_stones(_: &oteai_core::Game) -> oteai_core::Bitset {
        unimplemented!("oteai-mcts has not landed")
    }
}
pub struct Bot;
impl std::str::FromStr for Weights {
    type Err = String;
    fn from_str(_: &str) -> Result<Self, String> {
        Ok(Self)
    }
}
impl Config {
    pub fn new(_: Kind) -> Self {
        Self
    }
    pub fn set(&mut self, _: &str, _: &str) -> Result<(), String> {
        Ok(())
    }
    pub fn get(&self, _: &str) -> Option<String> {
        None
    }
    pub fn values(&self) -> Vec<(&'static str, String)> {
        vec![]
    }
    pub fn weights_file(&self) -> Option<&str> {
        None
    }
    pub fn set_weights(&mut self, _: std::sync::Arc<Weights>) {}
}
impl Bot {
    pub fn new(_: Config, _: u64) -> Self {
        Self
    }
    pub fn reset(&mut self, _: u64) {}
    pub fn think(&mut self, _: &Game, _: &Request) -> Decision {
        unimplemented!("oteai-mcts has not landed")
    }
    pub fn analyze(
        &mut self,
        _: &Game,
        _: &Request,
        _: std::time::Duration,
        _: &mut dyn FnMut(&[Candidate]),
    ) {
    }
    pub fn place_handicap(&mut self, _: Size, _: u32) -> Vec<Point> {
        vec![]
    }
}
