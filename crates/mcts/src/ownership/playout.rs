//! Playouts that keep a finished position's status: they answer threats, leave seki alone and
//! spoil no eye space. The search's playouts are tuned to win games, and may change; a referee's
//! must not.

use oteai_core::{Bitset, Board, Color};

use crate::position::{Cell, Grid, Position, Spot, Spots};
use crate::random::Random;

/// The most points of an eye space whose shape decides life and death.
const SMALL_SPACE: usize = 7;

pub(super) struct Playout {
    starts: [Position; 2],
    position: Position,
    /// The points where moves can still change something.
    open: Grid<bool>,
    random: Random,
    /// For each side, the last answer to each move that kept its point.
    replies: [Grid<Spot>; 2],
    moves: Vec<Spot>,
    k: [f32; 6],
}

impl Playout {
    pub(super) fn new(board: &Board, open_points: Bitset) -> Playout {
        let starts = Color::BOTH.map(|color| Position::from_board(board, color));
        let mut open = Grid::filled(false);
        open_points.iter().for_each(|point| open[Spot::of(point)] = true);
        Playout {
            position: starts[0].clone(),
            starts,
            open,
            random: Random::new(0),
            replies: [Grid::filled(Spot::NONE); 2],
            moves: Vec::new(),
            k: [0.95, 0.9, 0.9, 0.8, 0.9, 0.7],
        }
    }

    /// Plays one game out, and returns Black's and White's area.
    pub(super) fn run(&mut self, first: Color) -> [Bitset; 2] {
        self.position.load(&self.starts[first.index()]);
        self.moves.clear();
        let size = self.position.size();
        while self.moves.len() < 3 * size.points() && !self.moves.ends_with(&[Spot::NONE; 3]) {
            let spot = self.answer().or_else(|| self.any_move()).unwrap_or(Spot::NONE);
            self.position.play(spot);
            self.moves.push(spot);
        }
        let stones = Color::BOTH.map(|color| self.position.all(Cell::of(color)));
        let empty = size.area() - stones[0] - stones[1];
        let reach = stones.map(|stones| stones.adjacent().flood(empty));
        let areas = [stones[0] | (reach[0] - reach[1]), stones[1] | (reach[1] - reach[0])];
        self.learn(first, areas);
        areas
    }

    fn learn(&mut self, first: Color, areas: [Bitset; 2]) {
        let mut side = first.index();
        for pair in self.moves.windows(2) {
            side ^= 1;
            let (threat, answer) = (pair[0], pair[1]);
            if threat == Spot::NONE || answer == Spot::NONE {
                continue;
            }
            let (a, b) = (threat.point(), answer.point());
            let near = a.col().abs_diff(b.col()) + a.row().abs_diff(b.row()) <= 3;
            let reply = &mut self.replies[side][threat];
            if near && areas[side].contains(a) && areas[side].contains(b) {
                *reply = answer;
            } else if *reply == answer && !areas[side].contains(b) {
                *reply = Spot::NONE;
            }
        }
    }

    fn answer(&mut self) -> Option<Spot> {
        let last = self.position.last();
        if last == Spot::NONE {
            return None;
        }
        let steps: [fn(&Playout, Spot) -> Spots<8>; 6] = [
            Self::ataris,
            Self::vital_points,
            Self::remembered,
            Self::liberty_races,
            Self::connections,
            Self::contacts,
        ];
        for (step, chance) in steps.into_iter().zip(self.k) {
            if self.random.happens(chance) {
                let spots = step(self, last);
                if let Some(spot) = self.pick(&spots) {
                    return Some(spot);
                }
            }
        }
        None
    }

    fn pick(&mut self, spots: &[Spot]) -> Option<Spot> {
        if spots.is_empty() {
            return None;
        }
        let (before, after) = spots.split_at(self.random.below(spots.len()));
        after
            .iter()
            .chain(before)
            .copied()
            .find(|&spot| self.open[spot] && is_sensible(&self.position, spot))
    }

    fn any_move(&mut self) -> Option<Spot> {
        let empties = self.position.empties();
        let is_good = |&spot: &Spot| {
            self.open[spot]
                && is_sensible(&self.position, spot)
                && !spoils_eye_space(&self.position, spot)
        };
        for _ in 0..3 {
            if let Some(spot) = self.random.pick(empties).filter(is_good) {
                return Some(spot);
            }
        }
        let (before, after) = empties.split_at(self.random.below(empties.len()));
        after.iter().chain(before).copied().find(is_good)
    }

    fn ataris(&self, last: Spot) -> Spots<8> {
        let (position, color) = (&self.position, self.position.to_play());
        let mut spots = Spots::EMPTY;
        if position.liberties(last) == 1 {
            spots.push(position.last_liberty(last));
        }
        for stone in last.neighbours() {
            if position.cell(stone) == Cell::of(color) && position.liberties(stone) == 1 {
                position
                    .counter_captures(stone, color.opponent())
                    .iter()
                    .for_each(|&spot| spots.push(spot));
                if position.liberties_after(position.last_liberty(stone), color) > 1
                    && spots.is_empty()
                {
                    spots.push(position.last_liberty(stone));
                }
            }
        }
        spots
    }

    fn vital_points(&self, last: Spot) -> Spots<8> {
        let mut spots = Spots::EMPTY;
        for start in last.neighbours() {
            if self.position.cell(start) == Cell::Empty
                && let Some(spot) = self.position.vital_point(start)
            {
                spots.push(spot);
            }
        }
        spots
    }

    fn remembered(&self, last: Spot) -> Spots<8> {
        let mut spots = Spots::EMPTY;
        let reply = self.replies[self.position.to_play().index()][last];
        if self.position.cell(reply) == Cell::Empty && !spoils_eye_space(&self.position, reply) {
            spots.push(reply);
        }
        spots
    }

    fn liberty_races(&self, last: Spot) -> Spots<8> {
        let (position, color) = (&self.position, self.position.to_play());
        let mut spots = Spots::EMPTY;
        if position.liberties(last) == 2 {
            for spot in position.two_liberties(last) {
                if position.liberties_after(spot, color) > 1
                    && position.atari_catches(last, color.opponent(), spot)
                {
                    spots.push(spot);
                }
            }
        }
        for stone in last.neighbours() {
            if spots.is_empty()
                && position.cell(stone) == Cell::of(color)
                && position.liberties(stone) == 2
            {
                for spot in position.two_liberties(stone) {
                    if position.liberties_after(spot, color) > 2 {
                        spots.push(spot);
                    }
                }
                for next in position.chain(stone).flat_map(Spot::neighbours) {
                    if position.cell(next) == Cell::of(color.opponent()) {
                        match position.liberties(next) {
                            1 => spots.push(position.last_liberty(next)),
                            2 => position
                                .two_liberties(next)
                                .into_iter()
                                .filter(|&spot| position.liberties_after(spot, color) > 1)
                                .for_each(|spot| spots.push(spot)),
                            _ => {}
                        }
                    }
                }
            }
        }
        spots
    }

    fn connections(&self, last: Spot) -> Spots<8> {
        let position = &self.position;
        let own = Cell::of(position.to_play());
        let mut spots = Spots::EMPTY;
        for spot in last.neighbours().into_iter().filter(|&spot| position.cell(spot) == Cell::Empty)
        {
            let mut friends = spot
                .neighbours()
                .into_iter()
                .filter(|&next| position.cell(next) == own)
                .map(|next| position.head(next));
            if friends.next().is_some_and(|head| friends.any(|other| other != head)) {
                spots.push(spot);
            }
        }
        spots
    }

    fn contacts(&self, last: Spot) -> Spots<8> {
        let position = &self.position;
        let own = Cell::of(position.to_play());
        let mut spots = Spots::EMPTY;
        for spot in last.neighbours() {
            if position.cell(spot) == Cell::Empty
                && spot.around().into_iter().any(|next| position.cell(next) == own)
                && position.is_plainly_safe(spot, position.to_play())
            {
                spots.push(spot);
            }
        }
        spots
    }
}

/// Whether the side to move may play on this empty point, and neither fills an eye nor puts
/// itself in atari for nothing. Refusing such ataris is what keeps a seki alive.
pub(super) fn is_sensible(position: &Position, spot: Spot) -> bool {
    let color = position.to_play();
    if !position.is_legal(spot) {
        return false;
    }
    if position.is_eye(spot, color) {
        return spot
            .neighbours()
            .into_iter()
            .any(|next| position.cell(next) == Cell::of(color) && position.liberties(next) == 1)
            && position.liberties_after(spot, color) > 1;
    }
    position.is_plainly_safe(spot, color)
        || position.liberties_after(spot, color) > 1
        || position.captures(spot, color) > 0
        || position.is_sacrifice(spot, color)
}

/// Whether the point is in a small space of the mover's own, and is not the one that splits it.
fn spoils_eye_space(position: &Position, spot: Spot) -> bool {
    let own = Cell::of(position.to_play());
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
