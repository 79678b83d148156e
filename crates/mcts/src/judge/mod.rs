//! The choice among the ways to tell whose each point is. `duel` is the one that searches,
//! and `finish` plays the moves that a record leaves out.

mod duel;
mod finish;

use oteai_core::{Game, Score};

pub use finish::finish;

use crate::ownership::{Ownership, count_by, estimate, judge};
use crate::{Config, Kind, Network};

/// Who says whose each point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Judge {
    /// The referee's judge, which [`ownership`](crate::ownership) has.
    Playouts,
    /// The built-in network. A later release may have a better one.
    Network,
    /// Both of those, and the network's search where they differ. It is for finished games, and takes ten times as long.
    Search,
}

impl Judge {
    /// As [`estimate`].
    pub fn estimate(self, game: &Game) -> Ownership {
        match self {
            Judge::Playouts => estimate(game),
            _ => self.estimate_with(Network::built_in(), game),
        }
    }

    /// As [`count`](crate::ownership::count).
    pub fn count(self, game: &Game) -> Score {
        count_by(game, |game| self.estimate(game))
    }

    /// The same as [`estimate`](Self::estimate), with another network in place of the built-in one.
    pub fn estimate_with(self, network: &Network, game: &Game) -> Ownership {
        let config = Config::new(Kind::Net).with_network(network.clone());
        match self {
            Judge::Playouts => estimate(game),
            Judge::Network => judge(game, &mut *config.evaluator(game.size())),
            Judge::Search => duel::settle(game, &config),
        }
    }

    /// The same as [`count`](Self::count), with another network.
    pub fn count_with(self, network: &Network, game: &Game) -> Score {
        count_by(game, |game| self.estimate_with(network, game))
    }
}
