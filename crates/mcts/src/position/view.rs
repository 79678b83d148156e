//! The questions that are safe to ask of any spot. The crate's own are faster, and assume more.

use oteai_core::Color;

use super::{Cell, Position, Spot};

impl Position {
    /// The stone on a spot, if there is one.
    #[inline]
    pub fn stone(&self, spot: Spot) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.cell(spot) == Cell::of(color))
    }

    /// The opponent's last move, unless it passed.
    #[inline]
    pub fn last_move(&self) -> Option<Spot> {
        Some(self.last()).filter(|&spot| spot != Spot::NONE)
    }

    /// The point that simple ko forbids, if there is one.
    #[inline]
    pub fn ko_point(&self) -> Option<Spot> {
        Some(self.ko()).filter(|&spot| spot != Spot::NONE)
    }

    /// The two to four points beside a point.
    #[inline]
    pub fn neighbors(&self, spot: Spot) -> impl Iterator<Item = Spot> + '_ {
        spot.neighbours().into_iter().filter(|&next| self.cell(next) != Cell::Frame)
    }

    /// Whether the side to move may play here. It may always pass.
    #[inline(always)]
    pub fn can_play(&self, spot: Spot) -> bool {
        (spot == Spot::NONE) | ((self.cell(spot) == Cell::Empty) & self.is_legal(spot))
    }

    /// The legal moves that fill no own eye, without the pass.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Spot> + '_ {
        self.empties().iter().copied().filter(|&spot| self.is_move(spot))
    }

    /// Whether this empty point is a legal move that fills no own eye.
    #[inline(always)]
    pub(crate) fn is_move(&self, spot: Spot) -> bool {
        self.has_empty_neighbour(spot) || self.is_legal(spot) && !self.is_eye(spot, self.to_play())
    }

    /// The last liberty of this stone's chain, if it is in atari.
    #[inline]
    pub fn atari_liberty(&self, stone: Spot) -> Option<Spot> {
        (self.liberties(stone) == 1).then(|| self.last_liberty(stone))
    }

    /// The position after a move, if that is legal. It is a copy, and so too slow for a playout.
    pub fn after(&self, spot: Spot) -> Option<Position> {
        let mut after = self.can_play(spot).then(|| self.clone())?;
        after.play(spot);
        Some(after)
    }
}

#[test]
fn the_view_agrees_with_the_rules_at_every_point_of_random_games() {
    let mut random = crate::random::Random::new(3);
    for size in oteai_core::Size::all() {
        let game = super::tests::random_game(size, size.points(), &mut random);
        let (position, board) = (Position::from_game(&game), game.board());
        for point in oteai_core::Size::MAX.area() {
            let spot = Spot::of(point);
            if !size.contains(point) {
                assert!(!position.can_play(spot) && position.stone(spot).is_none());
                continue;
            }
            assert_eq!(position.stone(spot), board.get(point));
            assert_eq!(position.neighbors(spot).count(), size.neighbors(point).count());
            let liberties = board.get(point).map(|_| board.liberties(point));
            let last = liberties.filter(|it| it.len() == 1).and_then(|it| it.first());
            assert_eq!(position.atari_liberty(spot), last.map(Spot::of));
            let mut next = game.clone();
            let played = next.play(game.to_play(), oteai_core::Move::Play(point)).ok();
            let stones = played.map(|_| Color::BOTH.map(|color| next.board().stones(color)));
            assert_eq!(position.after(spot).map(|after| after.stones()), stones, "{point}");
        }
    }
}
