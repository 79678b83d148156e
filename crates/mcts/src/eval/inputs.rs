//! What a network is shown of a position. Models and training data depend on every detail of it.

use std::hash::{Hash, Hasher};

use oteai_core::{Color, Game, Move, Point, Rules, Size};

use super::{area_komi, toward};
use crate::position::{Cell, Position, Spot};

const BOARD: u16 = 1;
const OWN: u16 = 1 << 1;
const ENEMY: u16 = 1 << 2;
/// The next two are for two and three liberties.
const ONE_LIBERTY: u16 = 1 << 3;
const ILLEGAL: u16 = 1 << 6;
const LAST: u16 = 1 << 7;
const BEFORE_LAST: u16 = 1 << 8;
const IN_LADDER: u16 = 1 << 9;
const STARTS_LADDER: u16 = 1 << 10;
const CAPTURES: u16 = 1 << 11;
const SELF_ATARI: u16 = 1 << 12;
const ENEMY_SELF_ATARI: u16 = 1 << 13;
const EYE: u16 = 1 << 14;
const ENEMY_EYE: u16 = 1 << 15;

/// A network's view of a position, from the side of the player to move. docs/networks.md lists its parts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inputs {
    /// For each point, row by row from the top, a bit for each plane.
    pub planes: Vec<u16>,
    /// The komi, the rules, and whether the opponent has just passed.
    pub globals: [f32; Inputs::GLOBALS],
}

/// Bit for bit, as they are hashed.
impl PartialEq for Inputs {
    fn eq(&self, other: &Inputs) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Inputs {}

/// Every bit, as the cache knows them by this alone.
impl Hash for Inputs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl Inputs {
    /// The number of planes.
    pub const PLANES: usize = 16;
    /// The number of globals.
    pub const GLOBALS: usize = 8;

    /// The position that a game has reached.
    pub fn of(game: &Game) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.set_game(game, &Position::from_game(game));
        inputs
    }

    /// A move's place in a policy: the points row by row from the top, and then the pass.
    #[inline]
    pub fn index(size: Size, mv: Move) -> usize {
        mv.point().map_or(size.points(), |point| {
            (size.get() - 1 - point.row()) * size.get() + point.col()
        })
    }

    /// The move at a place in a policy, if there is such a place.
    #[inline]
    pub fn move_at(size: Size, index: usize) -> Option<Move> {
        let (side, points) = (size.get(), size.points());
        let point = || Move::Play(Point::new(index % side, side - 1 - index / side));
        (index <= points).then(|| if index == points { Move::Pass } else { point() })
    }

    /// Writes the planes one after another, as a 0 or a 1 for each point.
    ///
    /// # Panics
    ///
    /// If `bytes` does not have room for exactly that.
    pub fn unpack(&self, bytes: &mut [u8]) {
        assert_eq!(bytes.len(), Inputs::PLANES * self.planes.len());
        // Bytes fill a vector twice as well.
        let (mut low, mut high) = ([0; 361], [0; 361]);
        for ((low, high), bits) in low.iter_mut().zip(&mut high).zip(&self.planes) {
            [*low, *high] = bits.to_le_bytes();
        }
        for (plane, bytes) in bytes.chunks_exact_mut(self.planes.len()).enumerate() {
            let (half, mask) = (if plane < 8 { &low } else { &high }, 1 << (plane % 8));
            bytes.iter_mut().zip(half).for_each(|(byte, bits)| *byte = u8::from(bits & mask != 0));
        }
    }

    fn bits(&self) -> (&[u16], [u32; Inputs::GLOBALS]) {
        let Inputs { planes, globals } = self;
        (planes, globals.map(f32::to_bits))
    }

    /// Whether a point is empty, and neither a simple ko nor a suicide.
    #[inline]
    pub(crate) fn is_open(bits: u16) -> bool {
        bits & (OWN | ENEMY | ILLEGAL) == 0
    }

    /// The same, and worth a search: an own eye is filled only to save a chain in atari.
    pub(super) fn is_move(position: &Position, spot: Spot, bits: u16) -> bool {
        Inputs::is_open(bits)
            && (bits & EYE == 0 || position.contact(spot, position.to_play()).in_atari() != 0)
    }

    pub(crate) fn set_game(&mut self, game: &Game, position: &Position) {
        self.set(position, area_komi(game), game.rules(), has_passed(game));
    }

    /// `komi` is the lead in area at which the game is drawn.
    pub(super) fn set(&mut self, position: &Position, komi: f32, rules: Rules, passed: bool) {
        crate::kernel::fastest(
            #[inline(always)]
            || self.set_planes(position),
        );
        self.globals = Inputs::globals(position.size(), position.to_play(), komi, rules, passed);
    }

    #[inline]
    pub(crate) fn globals(
        size: Size,
        mover: Color,
        komi: f32,
        rules: Rules,
        passed: bool,
    ) -> [f32; Inputs::GLOBALS] {
        let toward_mover = toward(mover, -1.0);
        [
            (toward_mover * komi / 20.0).clamp(-10.0, 10.0),
            komi_parity(toward_mover * komi, size),
            f32::from(passed),
            f32::from(rules.counts_territory()),
            f32::from(!rules.removes_dead_stones()),
            f32::from(rules.allows_suicide()),
            f32::from(rules.forbids_repetition()),
            size.get() as f32 / 19.0,
        ]
    }

    #[inline(always)]
    fn set_planes(&mut self, position: &Position) {
        let (size, mover) = (position.size(), position.to_play());
        self.planes.clear();
        self.planes.resize(size.points() + 1, BOARD);
        let planes = &mut self.planes[..];
        let mut mark = |spot: Spot, bits: u16| planes[Inputs::index(size, spot.to_move())] |= bits;
        for &spot in position.empties() {
            if !(position.is_plainly_safe(spot, mover)
                & position.is_plainly_safe(spot, mover.opponent()))
            {
                mark(spot, crowded(position, spot));
            }
        }
        for (color, stones) in Color::BOTH.into_iter().zip(position.stones()) {
            let side = if color == mover { OWN } else { ENEMY };
            for stone in stones.iter().map(Spot::of) {
                let liberties = position.liberties(stone);
                mark(stone, side | (ONE_LIBERTY << liberties.min(4) >> 1) & !ILLEGAL);
                if (liberties > 2) | (position.head(stone) != stone) {
                    continue;
                }
                let mut is_caught = false;
                if liberties == 1 {
                    let last = position.last_liberty(stone);
                    mark(last, if color == mover || last == position.ko() { 0 } else { CAPTURES });
                    is_caught = position.counter_captures(stone, color.opponent()).is_empty()
                        && position.extension_fails(stone, color);
                } else if liberties == 2 {
                    for atari in position.two_liberties(stone) {
                        if position.atari_catches(stone, color, atari) {
                            is_caught = true;
                            mark(atari, if color == mover { 0 } else { STARTS_LADDER });
                        }
                    }
                }
                if is_caught {
                    position.chain(stone).for_each(|stone| mark(stone, IN_LADDER));
                }
            }
        }
        mark(position.last(), LAST);
        if position.cell(position.before_last()) != Cell::Frame {
            mark(position.before_last(), BEFORE_LAST);
        }
        self.planes.pop();
    }
}

/// How far a komi in the mover's favour lies above one that allows a draw, as a zigzag.
///
/// Without a seki, Black's lead in area is even or odd as the board is. So a komi just above
/// such a lead is as good as one just below the next.
pub(super) fn komi_parity(komi: f32, size: Size) -> f32 {
    let above_a_draw = (komi + size.points() as f32).rem_euclid(2.0);
    if (0.5..1.5).contains(&above_a_draw) {
        1.0 - above_a_draw
    } else {
        above_a_draw - 2.0 * (above_a_draw / 2.0).round()
    }
}

/// The planes of an empty point at which one side or both may be short of liberties.
#[inline(always)]
fn crowded(position: &Position, spot: Spot) -> u16 {
    let (mover, enemy) = (position.to_play(), position.to_play().opponent());
    let when = |condition: bool, bit: u16| u16::from(condition) * bit;
    let ataris = when(position.is_self_atari(spot, mover), SELF_ATARI)
        | when(position.is_self_atari(spot, enemy), ENEMY_SELF_ATARI);
    if position.has_empty_neighbour(spot) {
        return ataris;
    }
    ataris
        | when(!position.is_legal(spot), ILLEGAL)
        | when(position.is_eye(spot, mover), EYE)
        | when(position.is_eye(spot, enemy), ENEMY_EYE)
}

/// Whether the opponent of the side to move has just passed.
pub(crate) fn has_passed(game: &Game) -> bool {
    game.moves().last() == Some(&(game.to_play().opponent(), Move::Pass))
}
