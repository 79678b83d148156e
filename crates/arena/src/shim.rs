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
pub struct Request;
pub struct Decision;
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
        Decision
    }
    pub fn place_handicap(&mut self, _: Size, _: u32) -> Vec<Point> {
        vec![]
    }
}
