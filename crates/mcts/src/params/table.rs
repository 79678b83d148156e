//! The entries. Each becomes a row of [`table`] and a typed field of [`Settings`].

use super::Kind::{Heuristic, Mcts};
use super::Range::{self, Choice, File, Switch};
use super::rungs::{self, Rung};
use super::value::Value;
use super::{Auto, Kernel, Param, Policy};

macro_rules! parameters {
    ($(#[doc = $help:literal] $name:ident: $type:ty = $default:literal, $range:expr, $kinds:expr;)*) => {
        /// A value for every parameter.
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct Settings {
            $(#[doc = $help] pub(crate) $name: $type,)*
        }

        /// Every parameter of the built-in players.
        pub fn table() -> &'static [Param] {
            const TABLE: &[Param] = &[$(
                Param { name: stringify!($name), kinds: &$kinds, range: $range, default: $default, help: $help.trim_ascii() },
            )*];
            TABLE
        }

        impl Settings {
            pub(crate) fn new() -> Settings {
                Settings { $($name: Value::read($default, $range).expect("a default is in its range"),)* }
            }

            /// `None` if there is no such parameter or the text is not one of its values.
            pub(crate) fn set(&mut self, name: &str, text: &str) -> Option<()> {
                match name {
                    $(stringify!($name) => self.$name = Value::read(text, $range)?,)*
                    _ => return None,
                }
                Some(())
            }

            pub(crate) fn get(&self, name: &str) -> Option<String> {
                match name {
                    $(stringify!($name) => Some(self.$name.to_string()),)*
                    _ => None,
                }
            }
        }
    };
}

const fn int(min: i64, max: i64) -> Range {
    Range::Int { min, max }
}

const fn real(min: f64, max: f64) -> Range {
    Range::Real { min, max }
}

const CHANCE: Range = real(0.0, 1.0);

parameters! {
    /// The most playouts a move; auto is 3000 unless `seconds` or a clock sets the budget
    playouts: Auto<u32> = "auto", int(1, 100_000_000), [Mcts];
    /// The most time a move; with `playouts` too, whichever runs out first
    seconds: Auto<f32> = "auto", real(0.0001, 86_400.0), [Mcts];
    /// Plays with the playouts that give this rank on 19x19, if the rest keep their defaults
    rank: Rung = "none", Choice(rungs::NAMES), [Mcts];
    /// Threads that share one tree; with more than one, games are not repeatable
    threads: u32 = "1", int(1, 1024), [Mcts];
    /// Megabytes for the tree, which stops growing there
    memory: u32 = "512", int(1, 1_048_576), [Mcts];
    /// Uniform playouts in vector lanes, or playouts that know tactics and shape
    policy: Policy = "pattern", Choice(Policy::NAMES), [Mcts];
    /// The instruction set of light playouts; it changes their speed, never their result
    kernel: Kernel = "auto", Choice(Kernel::NAMES), [Mcts];
    /// The most light playouts under way at once, which keep the lanes full; hundreds are faster, but blunt a search
    batch: u32 = "96", int(1, 4096), [Mcts];
    /// A file from `oteai learn`, in place of the built-in weights
    weights: String = "", File, [Heuristic, Mcts];
    /// 0 always plays the move it likes best, 1 plays by its probabilities, more tends to random
    temperature: f32 = "0.3", real(0.0, 100.0), [Heuristic];

    /// Whether to resign a lost game
    resign: bool = "true", Switch, [Mcts];
    /// The win rate under which it resigns
    resign_below: f32 = "0.08", real(0.0, 0.5), [Mcts];
    /// Whether to keep the part of the tree that the game went into
    reuse: bool = "true", Switch, [Mcts];
    /// Whether to stop once the rest of the budget cannot change the move, or the game is as good as won
    stop_early: bool = "true", Switch, [Mcts];
    /// Points a handicap stone is taken to be worth at the start; 0 turns dynamic komi off
    dynamic_komi: f32 = "6", real(0.0, 20.0), [Mcts];
    /// The share of a playout's reward that comes from its margin
    margin_weight: f32 = "0.05", CHANCE, [Mcts];
    /// How far it plays for points, not for the win, until the middle game ends; auto is part of dynamic komi from 15x15 up
    points_first: Auto<f32> = "auto", CHANCE, [Mcts];

    /// How strongly the search tries moves in proportion to their priors
    exploration: f32 = "0.1757", real(0.0, 10.0), [Mcts];
    /// A bonus for likely moves that fades as they are visited
    prior_bias: f32 = "0.313", real(0.0, 10.0), [Mcts];
    /// The exponent of the priors: 0 makes them flat
    prior_power: f32 = "1.395", real(0.0, 3.0), [Mcts];
    /// The visits at which a move's own results weigh as much as its RAVE results
    rave: f32 = "127.2", real(0.01, 100_000.0), [Mcts];
    /// Playouts at the position's own value that each move's RAVE results start with
    rave_start: f32 = "57.6", real(0.1, 1000.0), [Mcts];
    /// Moves that a position considers for each doubling of its visits
    widening: f32 = "2", real(0.1, 400.0), [Mcts];
    /// The visits after which a leaf grows children; auto is 3, or 16 with light playouts
    expand_after: Auto<u32> = "auto", int(1, 1000), [Mcts];

    /// Playout rule: the chance of taking the vital point after a capture
    nakade: f32 = "0.8", CHANCE, [Mcts];
    /// Playout rule: the chance of capturing the last move's chain
    capture: f32 = "0.9", CHANCE, [Mcts];
    /// Playout rule: the chance of saving a chain that the last move put in atari
    escape: f32 = "0.9426", CHANCE, [Mcts];
    /// Playout rule: the chance of reading the ladder before running from atari
    ladder: f32 = "0.9", CHANCE, [Mcts];
    /// Playout rule: the chance of attacking or defending a two-liberty chain at the last move
    two_liberties: f32 = "0.645", CHANCE, [Mcts];
    /// Playout rule: the weight of 3x3 answers around the last move, against playing elsewhere
    shape: f32 = "46.9", real(0.0, 1000.0), [Mcts];
    /// Playout rule: the exponent of the answers' weights
    shape_power: f32 = "1.097", real(0.0, 3.0), [Mcts];
    /// Playout rule: the exponent of 3x3 weights for moves elsewhere; 0 is uniform
    elsewhere_power: f32 = "0.891", real(0.0, 3.0), [Mcts];
    /// Playout rule: the chance of refusing a self-atari that is no sacrifice, which also keeps seki
    self_atari: f32 = "1", CHANCE, [Mcts];
    /// Playout rule: the chance of refusing to put a lone stone in atari while other moves remain
    throw_in: f32 = "0.894", CHANCE, [Mcts];
}
