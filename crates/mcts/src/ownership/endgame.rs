//! When to pass, and what to play instead.

use std::cell::LazyCell;

use oteai_core::life::benson;
use oteai_core::{Bitset, Color, Game, Komi, Move, Point, Rules, score};

use super::answers::is_sensible;
use super::playout::Playout;
use super::shares::{Shares, chains_where};
use super::{Ownership, dead_stones, estimate, is_played_out};
use crate::eval::has_passed;
use crate::position::{Position, Spot};

/// A point is settled when one side's share of it is above this.
const SETTLED: f32 = 0.75;
/// A chain is at stake when neither side's share of it is above this.
const AT_STAKE: f32 = 0.5;
/// The playouts that decide whether the whole board is worth a survey.
const GLANCES: usize = 6;
/// More neutral points than this are not all in seki.
const MOST_IN_SEKI: usize = 12;
/// The moves that a network is asked about, in place of a pass.
const MOST_TRIED: usize = 4;

/// The move to make for the side to play, given a player's legal moves, best first.
///
/// That is the player's first choice, unless it passes too early or plays on for nothing.
pub(crate) fn finish(game: &Game, ranked: impl IntoIterator<Item = Move>, cleanup: bool) -> Move {
    let mut ranked = ranked.into_iter().peekable();
    let first = ranked.peek().copied().unwrap_or(Move::Pass);
    let must_capture = cleanup || !game.rules().removes_dead_stones();
    let stones_cost = game.rules().counts_territory() && !must_capture;
    let can_end = has_passed(game);
    match first {
        Move::Play(point) if !(can_end || stones_cost && looks_settled(game, point)) => {
            return first;
        }
        _ if is_played_out(game.board()) => return Move::Pass,
        _ => {}
    }

    let mut view = View::new(game, Ownership::surveyed(game.board()));
    let mut urgent = view.unfinished(must_capture);
    if can_end && urgent.is_empty() {
        // A pass would end the game, so see it exactly as the referee will.
        view.ownership = estimate(game);
        urgent = view.unfinished(must_capture);
        if urgent.is_empty() && view.wins() {
            return Move::Pass;
        }
    }
    if urgent.is_empty() && view.is_open_with_no_border() {
        urgent = view.playable(game.board().empty());
    }
    let wanted = urgent | view.playable(view.contested());
    if first
        .point()
        .is_some_and(|point| !stones_cost || wanted.contains(point) || view.defends(point))
    {
        return first;
    }
    // With nothing urgent, a move that the player ranks below passing is not worth making.
    let choices = ranked.take_while(|&mv| mv != Move::Pass || !urgent.is_empty());
    let choice = choices.filter_map(Move::point).find(|&point| wanted.contains(point));
    choice.or(urgent.first()).map_or(Move::Pass, Move::Play)
}

/// As [`finish`], for a player whose network knows the ownership: `now`, and by `look` in any other
/// position. Its first choice is overruled less often, as it sees more than playouts do.
pub(crate) async fn conclude(
    game: &Game,
    ranked: &[Move],
    cleanup: bool,
    now: Ownership,
    mut look: impl AsyncFnMut(&Game) -> Ownership,
) -> Move {
    let (board, color) = (game.board(), game.to_play());
    if ranked[0] != Move::Pass && board.without(now.dead).neutral().len() > MOST_IN_SEKI {
        return ranked[0];
    }
    let view = View::new(game, now);
    // A small network may take a seki for a capturing race. Playouts, which cost far more, do not.
    let dead = LazyCell::new(|| dead_stones(game));
    let breaks_seki = |point: Point| {
        let joined = Bitset::from(point).adjacent().flood(board.stones(color));
        joined.len() > 1
            && view.position.is_self_atari(Spot::of(point), color)
            && !joined.is_subset(*dead)
    };
    let is_safe = |mv: &Move| !mv.point().is_some_and(breaks_seki);
    let first = ranked.iter().copied().find(is_safe).unwrap_or(Move::Pass);
    let mut after = async |mv: Move| {
        let mut next = game.clone();
        next.play(color, mv).expect("the search ranks legal moves");
        (look(&next).await, *next.board())
    };
    let must_capture = cleanup || !game.rules().removes_dead_stones();
    let urgent = view.unfinished(must_capture);
    if first == Move::Pass {
        let choices = ranked.iter().filter_map(|mv| mv.point()).filter(|&it| urgent.contains(it));
        for point in choices.take(MOST_TRIED).filter(|&point| !breaks_seki(point)) {
            // A neutral point may belong to a seki, or be one that only the opponent can fill.
            let (then, next) = after(point.into()).await;
            if (next.stones(color) & then.dead & board.occupied()).is_subset(view.ownership.dead)
                && (must_capture || !then.dead.contains(point))
            {
                return point.into();
            }
        }
        return Move::Pass;
    }
    if !urgent.is_empty() {
        return first;
    }
    // A group that needs one more move looks safe while its side has the turn.
    let (then, _) = after(Move::Pass).await;
    let in_play = board.size().area() - view.neutral();
    let is_sure = |least: f32| {
        let owner = |point| view.ownership.share(color, point).signum();
        in_play.iter().all(|point| owner(point) * then.share(color, point) > least)
    };
    // After the opponent's pass, no answer can punish ours.
    let is_over =
        is_sure(SETTLED) || has_passed(game) && (is_sure(0.0) || view.wins() && !must_capture);
    if is_over { Move::Pass } else { first }
}

/// A cheap test that spares most moves the survey.
fn looks_settled(game: &Game, point: Point) -> bool {
    let board = game.board();
    let stones = Color::BOTH.map(|color| board.stones(color).len());
    // In the opening, a lone stone encloses everything. A wall across the board takes a line's worth.
    if stones[0].max(stones[1]) < board.size().get() {
        return false;
    }
    if !board.neutral().contains(point) {
        return true;
    }
    if (stones[0] + stones[1]) * 5 < board.size().points() {
        return false;
    }
    let (mut playout, mut shares) = (Playout::new(board, board.size().area()), Shares::default());
    for first in Color::BOTH.into_iter().cycle().take(GLANCES) {
        shares.add(playout.run(first));
    }
    let living = board.without(shares.lost_stones(board, board.occupied()));
    shares.of(Color::Black, point).abs() > SETTLED || !living.neutral().contains(point)
}

/// The board and its owners, from the side of the player to move.
struct View<'a> {
    game: &'a Game,
    color: Color,
    position: Position,
    ownership: Ownership,
}

impl View<'_> {
    fn new(game: &Game, ownership: Ownership) -> View<'_> {
        let color = game.to_play();
        View { game, color, position: Position::from_board(game.board(), color), ownership }
    }

    fn wins(&self) -> bool {
        let removed = self.game.rules().removes_dead_stones().then_some(self.ownership.dead);
        score::count(self.game, removed.unwrap_or_default()).outcome().winner() == Some(self.color)
    }

    fn playable(&self, points: Bitset) -> Bitset {
        let is_playable = |&point: &Point| {
            self.game.check(self.color, point).is_ok()
                && is_sensible(&self.position, Spot::of(point))
        };
        (points & self.game.board().empty()).iter().filter(is_playable).collect()
    }

    fn neutral(&self) -> Bitset {
        self.game.board().without(self.ownership.dead).neutral()
    }

    /// In the opening, a few stones enclose the whole board if the other side has none that are likely to live.
    fn is_open_with_no_border(&self) -> bool {
        let board = self.game.board();
        Color::BOTH.iter().any(|&color| board.stones(color).is_subset(self.ownership.dead))
            && self.ownership.is_unfinished(board)
    }

    /// The points still worth a move. Playouts let more invasions live than players do, so
    /// enclosed space counts only beside stones whose life is at stake.
    fn contested(&self) -> Bitset {
        let (board, shares) = (self.game.board(), &self.ownership.shares);
        let at_stake = chains_where(board, board.occupied(), |color, chain| {
            shares.mean(color, chain).abs() < AT_STAKE
        });
        let in_play = self.neutral() | at_stake.adjacent().flood(board.empty());
        in_play.iter().filter(|&point| shares.of(self.color, point).abs() < SETTLED).collect()
    }

    /// Where to play before a pass is in order.
    fn unfinished(&self, must_capture: bool) -> Bitset {
        let border = self.open_border();
        let enemies = self.game.board().stones(self.color.opponent());
        if must_capture && border.is_empty() {
            return self.playable((self.ownership.dead & enemies).adjacent());
        }
        border
    }

    /// The points to play where neither side has enclosed the space: the gaps themselves if
    /// possible, so that no stone goes into what will be territory.
    fn open_border(&self) -> Bitset {
        let is_safe =
            |&point: &Point| self.position.liberties_after(Spot::of(point), self.color) > 1;
        let open: Bitset = self.playable(self.neutral()).iter().filter(is_safe).collect();
        let by_enemy =
            (self.game.board().stones(self.color.opponent()) - self.ownership.dead).adjacent();
        let choices = [open & self.contested(), open & by_enemy, open];
        choices.into_iter().find(|points| !points.is_empty()).unwrap_or_default()
    }

    /// Whether a stone inside our own territory is needed, or is paid for.
    fn defends(&self, point: Point) -> bool {
        let (board, enemy) = (self.game.board(), self.color.opponent());
        if self.ownership.share(self.color, point) < 0.0
            || benson(board, self.color).area().contains(point)
        {
            return false;
        }
        // A stone thrown in is a prisoner, which pays for one answer beside it.
        if let Some(&(_, Move::Play(last))) = self.game.moves().last()
            && self.ownership.dead.contains(last)
            && board.chain(last).adjacent().adjacent().contains(point)
        {
            return true;
        }
        let mut ignored = Game::from_position(*board, enemy, Rules::Japanese, Komi::ZERO);
        ignored.play(enemy, point).is_ok() && {
            let kept =
                ignored.board().stones(self.color) - Ownership::surveyed(ignored.board()).dead;
            !(board.stones(self.color) - self.ownership.dead).is_subset(kept)
        }
    }
}
