//! The moves that answer the last one, and the moves that nobody makes.

use crate::position::{Cell, Position, Spot, Spots};

/// Empty points for the side to move, not yet checked.
pub(super) type Answers = Spots<8>;

/// The most points of an eye space whose shape decides life and death.
const SMALL_SPACE: usize = 7;
/// The most liberties at which a chain starts to race its neighbours.
const RACE: u32 = 4;

fn gather(spots: impl IntoIterator<Item = Spot>) -> Answers {
    let mut answers = Answers::EMPTY;
    spots.into_iter().for_each(|spot| answers.push(spot));
    answers
}

fn beside(position: &Position, spot: Spot, cell: Cell) -> impl Iterator<Item = Spot> + '_ {
    spot.neighbours().into_iter().filter(move |&next| position.cell(next) == cell)
}

/// The stones of the side to move that touch a point.
pub(super) fn friends(position: &Position, spot: Spot) -> impl Iterator<Item = Spot> + '_ {
    beside(position, spot, Cell::of(position.to_play()))
}

/// What lies around a chain, with repeats.
fn around_chain(position: &Position, stone: Spot, cell: Cell) -> impl Iterator<Item = Spot> + '_ {
    position.chain(stone).flat_map(move |stone| beside(position, stone, cell))
}

/// Captures the last stone, or saves what it put in atari.
pub(super) fn ataris(position: &Position, last: Spot) -> Answers {
    let color = position.to_play();
    let mut spots = gather((position.liberties(last) == 1).then(|| position.last_liberty(last)));
    for stone in friends(position, last).filter(|&stone| position.liberties(stone) == 1) {
        position
            .counter_captures(stone, color.opponent())
            .iter()
            .for_each(|&spot| spots.push(spot));
        if spots.is_empty() && position.liberties_after(position.last_liberty(stone), color) > 1 {
            spots.push(position.last_liberty(stone));
        }
    }
    spots
}

/// Takes the point that decides between one eye and two.
pub(super) fn vital_points(position: &Position, last: Spot) -> Answers {
    gather(beside(position, last, Cell::Empty).filter_map(|start| position.vital_point(start)))
}

/// Catches the last stone in a ladder, or helps a chain that it left with two liberties.
pub(super) fn two_liberties(position: &Position, last: Spot) -> Answers {
    let (color, enemy) = (position.to_play(), position.to_play().opponent());
    let keeps = |least: u32| move |&spot: &Spot| position.liberties_after(spot, color) >= least;
    let mut spots = Answers::EMPTY;
    if position.liberties(last) == 2 {
        let ataris = position.two_liberties(last).into_iter().filter(keeps(2));
        spots = gather(ataris.filter(|&spot| position.atari_catches(last, enemy, spot)));
    }
    for stone in friends(position, last).filter(|&stone| position.liberties(stone) == 2) {
        if !spots.is_empty() {
            break;
        }
        spots = gather(position.two_liberties(stone).into_iter().filter(keeps(3)));
        for rival in around_chain(position, stone, Cell::of(enemy)) {
            match position.liberties(rival) {
                1 => spots.push(position.last_liberty(rival)),
                2 => position
                    .two_liberties(rival)
                    .into_iter()
                    .filter(keeps(2))
                    .for_each(|spot| spots.push(spot)),
                _ => {}
            }
        }
    }
    spots
}

/// Answers the loss of a liberty by taking one from the weakest neighbour, outside ones only.
pub(super) fn races(position: &Position, last: Spot) -> Answers {
    let enemy = Cell::of(position.to_play().opponent());
    let racers = friends(position, last).filter(|&stone| position.liberties(stone) <= RACE);
    let mut answers = racers.filter_map(|stone| {
        let can_be_beaten = |&rival: &Spot| {
            position.liberties(rival) <= position.liberties(stone) + 1
                && position.head(rival) != position.head(last)
        };
        let rivals = around_chain(position, stone, enemy).filter(can_be_beaten);
        let rival = rivals.min_by_key(|&rival| position.liberties(rival))?;
        let is_outside = |spot: &Spot| {
            spot.neighbours().iter().all(|&next| position.head(next) != position.head(stone))
        };
        Some(gather(around_chain(position, rival, Cell::Empty).filter(is_outside)))
    });
    answers.find(|spots| !spots.is_empty()).unwrap_or(Answers::EMPTY)
}

/// Joins two chains that the last move peeps between.
pub(super) fn connections(position: &Position, last: Spot) -> Answers {
    gather(beside(position, last, Cell::Empty).filter(|&spot| {
        let mut heads = friends(position, spot).map(|stone| position.head(stone));
        heads.next().is_some_and(|head| heads.any(|other| other != head))
    }))
}

/// Blocks the last stone from a point that a friend supports.
pub(super) fn contacts(position: &Position, last: Spot) -> Answers {
    let color = position.to_play();
    gather(beside(position, last, Cell::Empty).filter(|&spot| {
        let is_supported = spot.around().iter().any(|&next| position.cell(next) == Cell::of(color));
        is_supported && position.is_plainly_safe(spot, color)
    }))
}

/// Whether the side to move may play on this empty point, and neither fills an eye nor puts
/// itself in atari for nothing. Refusing such ataris is what keeps a seki alive.
pub(super) fn is_sensible(position: &Position, spot: Spot) -> bool {
    let color = position.to_play();
    if !position.is_legal(spot) {
        return false;
    }
    if position.is_eye(spot, color) {
        let saves = friends(position, spot).any(|stone| position.liberties(stone) == 1);
        return saves && position.liberties_after(spot, color) > 1;
    }
    !position.is_bad_self_atari(spot)
}

/// Whether the point is in a small space of the mover's own, and is not the one that splits it.
pub(super) fn spoils_eye_space(position: &Position, spot: Spot) -> bool {
    let own = Cell::of(position.to_play());
    // A point that the enemy's diagonals make false is no eye, and may be needed to connect.
    let mut ours = spot.around().map(|next| position.cell(next));
    for side in [1, 3, 4, 6] {
        ours[side] = own;
    }
    if !Cell::make_eye(ours, position.to_play()) {
        return false;
    }
    let mut space = Spots::<{ SMALL_SPACE + 1 }>::EMPTY;
    space.push(spot);
    let mut done = 0;
    while done < space.len() {
        for next in space[done].neighbours() {
            match position.cell(next) {
                Cell::Empty if !space.contains(&next) => space.push(next),
                Cell::Empty | Cell::Frame => {}
                cell if cell == own && position.liberties(next) > 1 => {}
                _ => return false,
            }
        }
        if space.len() > SMALL_SPACE {
            return false;
        }
        done += 1;
    }
    position.vital_point(spot) != Some(spot)
}
