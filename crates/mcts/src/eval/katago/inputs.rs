//! Version 7 of KataGo's inputs. docs/katago.md lists them.
//!
//! KataGo settles a game of territory by two more phases of play. Oteai's games end before those, so the
//! inputs that describe them are always 0.

use std::hash::{Hash, Hasher};

use oteai_core::life::pass_alive;
use oteai_core::{Bitset, Board, Color, Game, IllegalMove, KoRule, Move};

use super::ladders::ladders;
use crate::eval::inputs::komi_parity;
use crate::eval::{Inputs, area_komi, toward};

/// The next is the enemy's.
const OWN: u32 = 1;
/// The next two are for two and three liberties.
const ONE_LIBERTY: u32 = 3;
const KO: u32 = 6;
/// The next four are for earlier moves.
const LAST: u32 = 9;
/// The next two are for the boards of one and two moves ago.
const IN_LADDER: u32 = 14;
const STARTS_LADDER: u32 = 17;
/// The next is the enemy's.
const OWN_AREA: u32 = 18;
const HISTORY: usize = 5;

const KOMI: usize = 5;
const SUPERKO: usize = 6;
const KIND_OF_SUPERKO: usize = 7;
const SUICIDE: usize = 8;
const TERRITORY: usize = 9;
const NO_POINTS_IN_SEKI: usize = 10;
const PASS_ENDS: usize = 14;
const PARITY: usize = 18;

/// What a network in KataGo's format is shown of a position, from the side of the player to move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KataGoInputs {
    /// For each point, row by row from the top, a bit for each plane.
    pub planes: Vec<u32>,
    /// The recent passes, the komi and the rules.
    pub globals: [f32; KataGoInputs::GLOBALS],
}

/// Bit for bit, as they are hashed.
impl PartialEq for KataGoInputs {
    fn eq(&self, other: &KataGoInputs) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for KataGoInputs {}

/// Every bit, as the cache knows them by this alone.
impl Hash for KataGoInputs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl KataGoInputs {
    /// The number of planes.
    pub const PLANES: usize = oteai_net::katago::PLANES;
    /// The number of globals.
    pub const GLOBALS: usize = oteai_net::katago::GLOBALS;

    fn bits(&self) -> (&[u32], [u32; KataGoInputs::GLOBALS]) {
        (&self.planes, self.globals.map(f32::to_bits))
    }

    /// Only superko with area counting always ends a game.
    pub(super) fn may_have_no_result(&self) -> bool {
        self.globals[SUPERKO] == 0.0 || self.globals[TERRITORY] != 0.0
    }

    /// With the legal points. If the count `spares_the_dead`, nobody need capture them before passing.
    pub(super) fn of(game: &Game, spares_the_dead: bool, assumes_suicide: bool) -> (Self, Bitset) {
        let (board, mover, rules) = (game.board(), game.to_play(), game.rules());
        let mut planes = vec![1; game.size().points()];
        let mut mark = |plane: u32, points: Bitset| {
            for point in points {
                planes[Inputs::index(game.size(), point.into())] |= 1 << plane;
            }
        };
        let mut globals = [0.0; KataGoInputs::GLOBALS];

        for (side, color) in [(0, mover), (1, mover.opponent())] {
            mark(OWN + side, board.stones(color));
            for chain in board.stones(color).components() {
                if let liberties @ 1..=3 = (chain.adjacent() & board.empty()).len() as u32 {
                    mark(ONE_LIBERTY + liberties - 1, chain);
                }
            }
        }
        let mut legal = (board.empty() & board.empty().adjacent()) - game.vacated(mover);
        for point in board.empty() - legal {
            match game.check(mover, point) {
                Ok(()) => legal.insert(point),
                // The suicide of one stone repeats the position too, but is no ko.
                Err(IllegalMove::Ko | IllegalMove::Superko)
                    if board.removed_by(mover, point) != point.into() =>
                {
                    mark(KO, point.into());
                }
                Err(_) => {}
            }
        }
        if !rules.counts_territory() {
            let areas = areas(board, assumes_suicide || rules.allows_suicide());
            mark(OWN_AREA, areas[mover.index()]);
            mark(OWN_AREA + 1, areas[mover.opponent().index()]);
        }

        let history = history(game, spares_the_dead);
        for (age, mv) in history.iter().enumerate() {
            globals[age] = f32::from(*mv == Move::Pass);
            mark(LAST + age as u32, mv.point().into_iter().collect());
        }
        globals[PASS_ENDS] = globals[0];
        let (mut caught, ataris) = ladders(game);
        mark(IN_LADDER, caught);
        mark(STARTS_LADDER, ataris[mover.index()]);
        let mut earlier = game.clone();
        for age in 1..=2 {
            if history.len() >= age as usize {
                earlier.undo();
                caught = ladders(&earlier).0;
            }
            mark(IN_LADDER + age, caught);
        }

        // Our own networks are told of the half point that the next stone may cost, and these are not.
        let next_stone = if rules.counts_territory() { toward(mover, 0.5) } else { 0.0 };
        let most = game.size().points() as f32 + 20.0;
        let komi = toward(mover, next_stone - area_komi(game)).clamp(-most, most);
        globals[KOMI] = komi / 20.0;
        [globals[SUPERKO], globals[KIND_OF_SUPERKO]] = match rules.ko() {
            KoRule::Positional => [1.0, 0.5],
            KoRule::Situational => [1.0, -0.5],
            _ => [0.0; 2],
        };
        globals[SUICIDE] = rules.allows_suicide().into();
        globals[TERRITORY] = rules.counts_territory().into();
        globals[NO_POINTS_IN_SEKI] = (!rules.counts_eyes_in_seki()).into();
        if !rules.counts_territory() {
            globals[PARITY] = komi_parity(komi, game.size());
        }
        (KataGoInputs { planes, globals }, legal)
    }
}

/// The last moves that the network is shown, the latest first.
///
/// It was trained on games of area in which two passes left every stone alive. Where they would not,
/// it is not shown a pass, or it would answer with its own or capture first. Nor is it shown the end of a game.
fn history(game: &Game, spares_the_dead: bool) -> Vec<Move> {
    let colors = [game.to_play().opponent(), game.to_play()].into_iter().cycle();
    let in_turn = game.moves().iter().rev().zip(colors).take_while(|(mv, color)| mv.0 == *color);
    let mut moves = Vec::from_iter(in_turn.map(|(&(_, mv), _)| mv).take(HISTORY));
    let hides_a_pass = spares_the_dead && !game.rules().counts_territory();
    match moves.windows(2).position(|pair| pair == [Move::Pass; 2]) {
        Some(0) => moves.clear(),
        _ if hides_a_pass && moves.first() == Some(&Move::Pass) => moves.clear(),
        Some(end) => moves.truncate(end + 1),
        None => {}
    }
    moves
}

/// Each side's stones and the space that they alone reach, but for stones that are dead even if the opponent only passes.
fn areas(board: &Board, with_suicide: bool) -> [Bitset; 2] {
    let safe = Color::BOTH.map(|color| {
        let (alive, own) = (pass_alive(board, color, with_suicide), board.stones(color));
        let (others, inland) = (board.size().area() - own, board.size().area() - own.adjacent());
        let open = (own - alive).adjacent().flood(others);
        let regions = (alive.adjacent().flood(others) - open).components();
        // Two eyes would need two points that touch none of the wall.
        regions.filter(|&it| (it & inland).len() < 2).fold(Bitset::EMPTY, |all, it| all | it)
    });
    Color::BOTH.map(|color| {
        ((board.stones(color) | board.enclosed(color)) - safe[color.opponent().index()])
            | safe[color.index()]
    })
}
