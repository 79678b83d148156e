//! When to pass, and what to play instead.

use oteai_core::{Bitset, Color, Game, Move, Point, score};

use super::Ownership;
use super::playout::{Playout, is_sensible};
use crate::position::{Position, Spot};

/// A point is settled when one side's share of it is above this.
const SETTLED: f32 = 0.75;
/// Playouts that must agree on a point before the whole board is worth a survey.
const GLANCES: usize = 6;

/// The move to make for the side to play, given a player's legal moves, best first.
///
/// That is the player's first choice, unless it passes too early or plays on for nothing.
pub(crate) fn finish(game: &Game, ranked: impl IntoIterator<Item = Move>, cleanup: bool) -> Move {
    let mut ranked = ranked.into_iter().peekable();
    let first = ranked.peek().copied().unwrap_or(Move::Pass);
    let color = game.to_play();
    let must_capture = cleanup || !game.rules().removes_dead_stones();
    let stones_cost = game.rules().counts_territory() && !must_capture;
    let can_end = game.moves().last() == Some(&(color.opponent(), Move::Pass));
    if let Move::Play(point) = first
        && !can_end
        && !(stones_cost && looks_settled(game, point))
    {
        return first;
    }

    let view = View::new(game);
    let mut urgent = view.open_border();
    if must_capture && urgent.is_empty() {
        urgent = view.playable(view.dead_enemy_liberties());
    }
    if urgent.is_empty() && can_end && view.wins() {
        return Move::Pass;
    }
    let worthwhile = if stones_cost { urgent | view.contested() } else { game.board().empty() };
    if first.point().is_some_and(|point| worthwhile.contains(point) || view.answers_invasion(point))
    {
        return first;
    }
    let wanted = if stones_cost { urgent | view.playable(worthwhile) } else { urgent };
    let mut choices =
        ranked.take_while(|&mv| mv != Move::Pass || !urgent.is_empty()).filter_map(Move::point);
    choices.find(|&point| wanted.contains(point)).or(urgent.first()).map_or(Move::Pass, Move::Play)
}

/// A cheap test that spares most moves the survey.
fn looks_settled(game: &Game, point: Point) -> bool {
    let board = game.board();
    if board.occupied().len() * 5 < board.size().points() {
        return false;
    }
    let mut playout = Playout::new(board, board.size().area());
    let mut owners = Color::BOTH
        .into_iter()
        .cycle()
        .take(GLANCES)
        .map(|first| playout.run(first)[0].contains(point));
    let owner = owners.next();
    owners.all(|other| Some(other) == owner)
}

/// The board as the referee would see it, from the side of the player to move.
struct View<'a> {
    game: &'a Game,
    color: Color,
    position: Position,
    ownership: Ownership,
}

impl View<'_> {
    fn new(game: &Game) -> View<'_> {
        let (color, ownership) = (game.to_play(), super::estimate(game));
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

    fn contested(&self) -> Bitset {
        let is_contested = |&point: &Point| self.ownership.share(self.color, point).abs() < SETTLED;
        self.game.board().empty().iter().filter(is_contested).collect()
    }

    /// The points to play where neither side has enclosed the space: the gaps themselves if
    /// possible, so that no stone goes into what will be territory.
    fn open_border(&self) -> Bitset {
        let living = self.game.board().without(self.ownership.dead);
        let beside = Color::BOTH.map(|color| living.stones(color).adjacent());
        let reach = beside.map(|beside| beside.flood(living.empty()));
        let neutral = living.empty() - (reach[0] ^ reach[1]);
        let is_safe =
            |&point: &Point| self.position.liberties_after(Spot::of(point), self.color) > 1;
        let open: Bitset = self.playable(neutral).iter().filter(is_safe).collect();
        [open & self.contested(), open & beside[self.color.opponent().index()], open]
            .into_iter()
            .find(|points| !points.is_empty())
            .unwrap_or_default()
    }

    fn dead_enemy_liberties(&self) -> Bitset {
        (self.ownership.dead & self.game.board().stones(self.color.opponent())).adjacent()
    }

    /// A stone thrown into our territory is a prisoner, which pays for one answer beside it.
    fn answers_invasion(&self, point: Point) -> bool {
        let Some(&(_, Move::Play(last))) = self.game.moves().last() else { return false };
        let board = self.game.board();
        let near = board.chain(last).adjacent().adjacent();
        let in_atari =
            |next| board.get(next) == Some(self.color) && board.liberties(next).len() == 1;
        let matters = near.contains(point) || board.size().neighbors(point).any(in_atari);
        matters
            && self.ownership.dead.contains(last)
            && self.ownership.share(self.color, point) < 1.0
    }
}
