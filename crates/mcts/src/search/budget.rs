//! When a search stops.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use oteai_core::{Game, Size};

use super::tree::{Access, MOST_VISITS, Node};
use super::{Config, Request, TimeLeft};
use crate::params::{Kind, PuctParams, Select, Tuned};

const DEFAULT_PLAYOUTS: u32 = 3000;
const DEFAULT_VISITS: u32 = 400;
/// Playouts between looks at the clock and the tree.
const CHECK_EVERY: u32 = 8;
/// The mean reward of a game that is as good as won.
const SURE: f32 = 0.93;
/// The same as a win rate, for the built-in network, whose rewards are largely for points.
const SURE_WIN: f32 = 0.98;
/// Kept back on a clock for everything but the search.
const LAG: Duration = Duration::from_millis(30);

pub(super) struct Budget<'a> {
    playouts: u32,
    time: Option<Duration>,
    pub(super) stop_early: bool,
    /// With a mean reward above this, an eighth of the budget is enough.
    sure: f32,
    /// The playouts before it may. A reused tree can lead at once, but the win rate needs some of its own.
    least: u32,
    /// At 1 it stops when the best move is sure not to be overtaken, and above that when it is unlikely to be.
    haste: f32,
    /// With `caution`, a lead in visits is not enough while another move would be played.
    cautious: Option<&'a PuctParams>,
    /// A rung stops early whatever the settings say, and plays a won game with its usual care.
    is_rung: bool,
    /// Whether it is a part of the usual budget, and so too small to explore with.
    pub(super) is_quick: bool,
    request: &'a Request,
    /// A power of two.
    check_every: u32,
    began: Instant,
    started: AtomicU32,
    spent: AtomicBool,
    /// The playouts that the time allows in all, at the pace so far.
    in_time: AtomicU32,
    /// Evaluations made before the first playout.
    charged: u32,
}

impl<'a> Budget<'a> {
    /// The budget for choosing a move.
    pub(super) fn for_move(
        config: &'a Config,
        request: &'a Request,
        game: &Game,
        began: Instant,
    ) -> Budget<'a> {
        let (parts, given) = (&config.parts, config.parts.budget());
        let from_clock = request.clock.as_ref().map(|clock| share_of_clock(clock, game));
        let time = given.seconds.0.map(Duration::from_secs_f32).into_iter().chain(from_clock).min();
        let playouts = most_playouts(config, game.size(), time.is_some());
        let share = request.share_of_budget.filter(|share| (0.0..1.0).contains(share));
        let part = |playouts: u32| {
            share.map_or(playouts, |it| (f64::from(playouts) * it).ceil().max(1.0) as u32)
        };
        let endless = Budget::until_stopped(request, None);
        Budget {
            playouts: playouts.map_or(endless.playouts, part),
            time: time.map(|time| share.map_or(time, |it| time.mul_f64(it))),
            is_quick: share.is_some(),
            check_every: if config.kind().has_network() { 1 } else { CHECK_EVERY },
            stop_early: given.stop_early,
            sure: match config.tuned {
                Tuned::BuiltIn => SURE_WIN + parts.goal().margin_weight * (0.5 - SURE_WIN),
                _ => SURE,
            },
            least: if config.trusts_network() { 3 } else { endless.least },
            haste: given.haste,
            cautious: Some(parts.puct())
                .filter(|it| parts.tree().select == Select::Puct && it.caution > 0.0),
            is_rung: config.kind() == Kind::Rank,
            began,
            ..endless
        }
    }

    pub(super) fn until_stopped(request: &'a Request, time: Option<Duration>) -> Budget<'a> {
        Budget {
            playouts: MOST_VISITS / 2,
            time,
            stop_early: false,
            sure: SURE,
            least: 32,
            haste: 1.0,
            cautious: None,
            is_rung: false,
            is_quick: false,
            check_every: CHECK_EVERY,
            request,
            began: Instant::now(),
            started: AtomicU32::new(0),
            spent: AtomicBool::new(false),
            in_time: AtomicU32::new(u32::MAX),
            charged: 0,
        }
    }

    /// Counts the evaluation of the root itself, unless it `is_paid` for. One visit is always the bare policy.
    pub(super) fn charge_root(&mut self, is_paid: bool) {
        self.charged = u32::from(!is_paid || self.playouts == 1);
        *self.started.get_mut() = self.charged;
    }

    /// The visits that the root's moves are expected to get in all.
    #[inline]
    pub(super) fn expected(&self) -> u32 {
        self.playouts.min(self.in_time.load(Relaxed)).saturating_sub(self.charged)
    }

    /// Claims one playout, if any is left. The first is always given.
    #[inline]
    pub(super) fn take(&self, root: &Node, access: Access) -> bool {
        if self.spent.load(Relaxed) {
            return false;
        }
        let started = access.count(&self.started);
        let spent = started >= self.playouts
            || (started > 0
                && started & (self.check_every - 1) == 0
                && self.is_over(started, root));
        if spent {
            self.spent.store(true, Relaxed);
        }
        !spent
    }

    fn is_over(&self, started: u32, root: &Node) -> bool {
        let mut left = (self.playouts - started) as f32;
        if let Some(time) = self.time {
            let used = self.began.elapsed().as_secs_f32() / time.as_secs_f32();
            left = left.min(started as f32 * (1.0 - used).max(0.0) / used);
            self.in_time.store(started + left as u32, Relaxed);
        }
        let (finished, rewards) = root.results.read();
        let won = rewards > self.sure * finished && started as f32 * 7.0 > left;
        let leads = || {
            self.haste * root.lead() as f32 > left && self.cautious.is_none_or(|it| root.agrees(it))
        };
        let decided = match self.is_rung {
            true => 2.0 * root.lead() as f32 > left,
            false => self.stop_early && started >= self.least && (won || leads()),
        };
        decided || left <= 0.0 || self.request.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
    }
}

/// The most playouts or visits of a move. A search that has a time has no default for those.
pub(crate) fn most_playouts(config: &Config, size: Size, has_time: bool) -> Option<u32> {
    let (parts, given) = (&config.parts, config.parts.budget());
    let (most, default) = match config.kind() {
        Kind::Net => (given.visits.0, DEFAULT_VISITS),
        Kind::Rank => (Some(parts.manner(size).visits), 1),
        _ => (given.rank.0.map(|it| it.1).or(given.playouts.0), DEFAULT_PLAYOUTS),
    };
    most.or((!has_time).then_some(default))
}

/// The most leaves under way after so many results. Choosing without theirs costs most while the
/// tree is small.
#[inline]
pub(crate) fn leaves_under_way(batch: usize, results: usize) -> usize {
    batch.min(16 + results / 16)
}

/// The time for this move, of all that is left.
fn share_of_clock(clock: &TimeLeft, game: &Game) -> Duration {
    // A game ends with about a third of the board empty. Searches often stop early, so the share is
    // generous; the floor keeps a reserve for games that run long.
    let points = game.size().points() as f64;
    let moves_left =
        ((game.board().empty().len() as f64 - points / 4.0) / 3.0).max(points / 12.0).max(8.0);
    let overtime = clock.period / clock.stones.max(1);
    let wanted = clock.main.div_f64(moves_left) + clock.increment + overtime;
    let most =
        (clock.main / 2 + overtime).min(clock.longest_move.unwrap_or(Duration::MAX)).mul_f64(0.9);
    let time = wanted.min(most);
    time.saturating_sub(LAG).max(time / 4).max(Duration::from_micros(100))
}
