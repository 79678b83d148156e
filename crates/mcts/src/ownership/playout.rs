//! Playouts that keep a finished position's status: they answer threats, leave seki alone and
//! spoil no eye space. The search's playouts are tuned to win games and take a user's settings; a
//! referee's may do neither.

use oteai_core::{Bitset, Board, Color};

use super::answers::{self, Answers, is_sensible, spoils_eye_space};
use crate::position::{Cell, Grid, Position, Spot};
use crate::random::Random;

/// A way to answer the last move.
type Rule = fn(&Position, Spot) -> Answers;

/// The rules in the order they are asked, each with the chance that it is.
const URGENT_RULES: [(Rule, f32); 2] = [(answers::ataris, 0.95), (answers::vital_points, 0.9)];
const CHANCE_TO_REMEMBER: f32 = 0.9;
const OTHER_RULES: [(Rule, f32); 4] = [
    (answers::two_liberties, 0.8),
    (answers::races, 0.8),
    (answers::connections, 0.9),
    (answers::contacts, 0.7),
];
/// The share of playouts that try sacrifices which have not paid so far.
const DARING: f32 = 0.08;

/// Plays one position out many times, and learns from each time.
pub(super) struct Playout {
    starts: [Position; 2],
    /// Where moves are made, other than answers.
    field: Bitset,
    field_spots: Vec<Spot>,
    random: Random,
    /// For each side and move, the last answer that won the points of both.
    replies: [Grid<Spot>; 2],
    /// For each side and point, how well giving up real stones there has paid. It pays when it
    /// kills the group around them, and never in a seki.
    credit: [Grid<f32>; 2],

    position: Position,
    first: Color,
    moves: Vec<Spot>,
    passes: u32,
    sacrifices: Vec<(Color, Spot)>,
    daring: bool,
}

impl Playout {
    pub(super) fn new(board: &Board, field: Bitset) -> Playout {
        let starts = Color::BOTH.map(|color| Position::from_board(board, color));
        Playout {
            position: starts[0].clone(),
            starts,
            field,
            field_spots: field.iter().map(Spot::of).collect(),
            random: Random::new(0),
            replies: [Grid::filled(Spot::NONE); 2],
            credit: [Grid::filled(1.5); 2],
            first: Color::Black,
            moves: Vec::new(),
            passes: 0,
            sacrifices: Vec::new(),
            daring: false,
        }
    }

    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    pub(super) fn moves(&self) -> &[Spot] {
        &self.moves
    }

    /// Plays one game from the start, and returns Black's and White's area.
    pub(super) fn run(&mut self, first: Color) -> [Bitset; 2] {
        self.restart(first);
        self.play_out()
    }

    pub(super) fn restart(&mut self, first: Color) {
        self.position.load(&self.starts[first.index()]);
        self.moves.clear();
        self.sacrifices.clear();
        (self.first, self.passes, self.daring) = (first, 0, self.random.happens(DARING));
    }

    pub(super) fn play(&mut self, spot: Spot) {
        if spot != Spot::NONE && self.gives_up_real_stones(spot) {
            self.sacrifices.push((self.position.to_play(), spot));
        }
        // A pass that waits for a ko does not help to end the game.
        let ends = spot == Spot::NONE && self.position.ko() == Spot::NONE;
        self.passes = if ends { self.passes + 1 } else { 0 };
        self.position.play(spot);
        self.moves.push(spot);
    }

    pub(super) fn is_over(&self) -> bool {
        self.passes >= 2 || self.moves.len() >= 3 * self.field_spots.len() + 20
    }

    /// Plays on to the end, and returns Black's and White's area.
    pub(super) fn play_out(&mut self) -> [Bitset; 2] {
        let mut random = Random::new(self.random.bits());
        while !self.is_over() {
            let spot = self.answer(&mut random).or_else(|| self.any_move(&mut random));
            self.play(spot.unwrap_or(Spot::NONE));
        }
        let stones = self.position.stones();
        let empty = self.position.size().area() - stones[0] - stones[1];
        let reach = stones.map(|stones| stones.adjacent().flood(empty));
        let areas = [stones[0] | (reach[0] - reach[1]), stones[1] | (reach[1] - reach[0])];
        self.learn(areas);
        areas
    }

    fn answer(&self, random: &mut Random) -> Option<Spot> {
        let last = Some(self.position.last()).filter(|&last| last != Spot::NONE)?;
        let ask = |rules: &[(Rule, f32)], random: &mut Random| {
            rules.iter().find_map(|&(rule, chance)| {
                let spots = random.happens(chance).then(|| rule(&self.position, last))?;
                find_from_anywhere(&spots, random, |spot| self.allows(spot))
            })
        };
        let remembered = self.replies[self.position.to_play().index()][last];
        ask(&URGENT_RULES, random)
            .or_else(|| {
                (random.happens(CHANCE_TO_REMEMBER) && self.is_quiet_move(remembered))
                    .then_some(remembered)
            })
            .or_else(|| ask(&OTHER_RULES, random))
    }

    fn any_move(&self, random: &mut Random) -> Option<Spot> {
        let empties = self.position.empties();
        let spots =
            if self.field_spots.len() < empties.len() { &self.field_spots } else { empties };
        let is_good = |spot: Spot| self.field.contains(spot.point()) && self.is_quiet_move(spot);
        // A scan alone would favour the points that follow a run of bad ones.
        (0..3)
            .find_map(|_| random.pick(spots).filter(|&spot| is_good(spot)))
            .or_else(|| find_from_anywhere(spots, random, is_good))
    }

    fn is_quiet_move(&self, spot: Spot) -> bool {
        self.position.cell(spot) == Cell::Empty
            && self.allows(spot)
            && !spoils_eye_space(&self.position, spot)
    }

    fn allows(&self, spot: Spot) -> bool {
        let has_credit = self.daring || self.credit[self.position.to_play().index()][spot] > 0.0;
        is_sensible(&self.position, spot) && (has_credit || !self.gives_up_real_stones(spot))
    }

    /// Whether the move is a self-atari of stones that were there before the playout.
    fn gives_up_real_stones(&self, spot: Spot) -> bool {
        let (position, color) = (&self.position, self.position.to_play());
        let is_real = |stone| self.starts[0].cell(stone) == Cell::of(color);
        !position.is_plainly_safe(spot, color)
            && position.liberties_after(spot, color) <= 1
            && answers::friends(position, spot).flat_map(|next| position.chain(next)).any(is_real)
    }

    fn learn(&mut self, areas: [Bitset; 2]) {
        for &(color, spot) in &self.sacrifices {
            let paid = areas[color.index()].contains(spot.point());
            let credit = &mut self.credit[color.index()][spot];
            *credit = (*credit + if paid { 2.0 } else { -1.0 }).clamp(-1.0, 6.0);
        }
        let mut side = self.first.index();
        for pair in self.moves.windows(2) {
            side ^= 1;
            if pair.contains(&Spot::NONE) {
                continue;
            }
            let (threat, answer) = (pair[0].point(), pair[1].point());
            let is_near =
                threat.col().abs_diff(answer.col()) + threat.row().abs_diff(answer.row()) <= 3;
            let reply = &mut self.replies[side][pair[0]];
            if is_near && areas[side].contains(threat) && areas[side].contains(answer) {
                *reply = pair[1];
            } else if *reply == pair[1] && !areas[side].contains(answer) {
                *reply = Spot::NONE;
            }
        }
    }
}

fn find_from_anywhere(
    spots: &[Spot],
    random: &mut Random,
    is_good: impl Fn(Spot) -> bool,
) -> Option<Spot> {
    let (before, after) = spots.split_at(random.below(spots.len()));
    after.iter().chain(before).copied().find(|&spot| is_good(spot))
}
