//! A hosted engine as a [`Player`].

use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use oteai_core::time::Clock;
use oteai_core::{Bitset, Game, Point};
use oteai_gtp::{Cause, Choice, Failure, Host, Terms};
use oteai_mcts::{Decision, Request};

use crate::game::record::Reason;
use crate::game::{Fault, Player, Start};

pub(super) struct Hosted {
    pub(super) host: Host,
    clock: Option<Clock>,
    /// That of the game's [`Start`].
    trouble: Arc<OnceLock<String>>,
}

impl Hosted {
    pub(super) fn new(host: Host) -> Hosted {
        Hosted { host, clock: None, trouble: Arc::default() }
    }

    /// Trouble that is no fault of the engine's stops the run, and the game is not stored.
    fn fault(&self, Failure { cause, detail, .. }: Failure) -> Fault {
        if cause == Cause::Host {
            self.trouble.get_or_init(|| detail.clone());
        }
        Fault::new(if cause == Cause::Time { Reason::Time } else { Reason::Crash }, detail)
    }
}

impl Player for Hosted {
    fn start(&mut self, game: &Game, start: &Start) -> Result<(), Fault> {
        let Start { color, seed, time, timeout, stop, handicap, trouble, .. } = start.clone();
        (self.clock, self.trouble) = (None, trouble);
        let (now, color) = (humantime::format_rfc3339_seconds(SystemTime::now()), color.name());
        self.host.remark(&match start.game {
            Some(id) => format!("game {id} starts at {now}, as {color}, with seed {seed}"),
            None => format!("a check before the first game, at {now}"),
        });
        let terms = Terms { seed, handicap, time, timeout, stop };
        self.host.start(game, terms).map_err(|it| self.fault(it))
    }

    fn place_handicap(&mut self, game: &Game, stones: u32) -> Result<Option<Vec<Point>>, Fault> {
        self.host.place_handicap(game, stones).map_err(|it| self.fault(it))
    }

    fn see_clock(&mut self, clock: &Clock) {
        self.clock = Some(clock.clone());
    }

    fn choose(&mut self, game: &Game, request: &Request) -> Result<Decision, Fault> {
        let choice = self.host.genmove(game, self.clock.as_ref(), request.cleanup);
        let Choice { action, appraisal, visits, .. } = choice.map_err(|it| self.fault(it))?;
        let mut decision = Decision::from(action);
        decision.playouts = visits.unwrap_or(0);
        if let Some(appraisal) = appraisal {
            (decision.win_rate, decision.score) = (Some(appraisal.win_rate), appraisal.score);
        }
        Ok(decision)
    }

    fn dead_stones(&mut self, game: &Game) -> Result<Option<Bitset>, Fault> {
        self.host.dead_stones(game).map_err(|it| self.fault(it))
    }

    fn finish(&mut self) {
        self.host.finish();
    }

    fn cpu_seconds(&mut self) -> Option<f64> {
        self.host.cpu_seconds().map_err(|it| self.fault(it)).ok()
    }

    fn is_relay(&self) -> bool {
        true
    }
}
