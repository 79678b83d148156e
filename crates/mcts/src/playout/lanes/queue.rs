//! Moving playouts into free lanes, and their results out in the order asked.

use oteai_core::{Bitset, Color, Size};

use super::Lanes;
use super::games::{Games, MOST_ROWS, Row};
use crate::playout::{MOVES_PER_POINT, Playout, Playouts};
use crate::position::{Position, Spot};

/// What a lane needs to start a playout.
#[derive(Clone, Copy)]
pub(super) struct Start {
    own: Bitset,
    enemy: Bitset,
    ko: Spot,
    to_play: Color,
    seed: u64,
}

impl Start {
    #[inline(always)]
    pub(super) fn new(position: &Position, seed: u64) -> Start {
        let to_play = position.to_play();
        let stones = position.stones();
        let (own, enemy) = (stones[to_play.index()], stones[to_play.opponent().index()]);
        Start { own, enemy, ko: position.ko(), to_play, seed }
    }
}

impl<L: Lanes> Games<L> {
    pub(super) fn start(&mut self, lane: usize, start: &Start) {
        for (index, row) in self.rows[..self.size.min(MOST_ROWS)].iter_mut().enumerate() {
            row.own.set_lane(lane, start.own.row(index));
            row.enemy.set_lane(lane, start.enemy.row(index));
            for plane in [
                &mut row.immortal,
                &mut row.filled,
                &mut row.barred,
                &mut row.black_first,
                &mut row.white_first,
            ] {
                plane.set_lane(lane, 0);
            }
        }
        if start.ko != Spot::NONE {
            let ko = start.ko.point();
            self.rows[ko.row()].barred.set_lane(lane, 1 << ko.col());
        }
        self.streams.seed(lane, start.seed);
        for mask in [&mut self.busy, &mut self.playing, &mut self.barring] {
            mask.set_lane(lane, !0);
        }
        self.black.set_lane(lane, if start.to_play == Color::Black { !0 } else { 0 });
        self.passed.set_lane(lane, 0);
        self.moves.set_lane(lane, 0);
    }

    fn finish(&mut self, lane: usize) -> Playout {
        let (mut black_first, mut white_first) = ([0; MOST_ROWS], [0; MOST_ROWS]);
        for (index, row) in self.rows[..self.size.min(MOST_ROWS)].iter().enumerate() {
            (black_first[index], white_first[index]) =
                (row.black_first.lane(lane), row.white_first.lane(lane));
        }
        self.busy.set_lane(lane, 0);
        let lead = self.lead(lane);
        Playout {
            lead: if self.black.lane(lane) == 0 { -lead } else { lead },
            moves: self.moves.lane(lane),
            first: [Bitset::from_rows(black_first), Bitset::from_rows(white_first)],
        }
    }

    /// The area of the side to move, less the other's.
    fn lead(&self, lane: usize) -> i32 {
        let size = self.size.min(MOST_ROWS);
        let (full, rows) = ((1 << size) - 1, &self.rows[..size]);
        if self.moves.lane(lane) as usize != MOVES_PER_POINT * size * size {
            // After two passes each empty point is an eye, so any neighbour tells whose it is.
            let own_area = rows.iter().map(|row| {
                let (own, enemy) = (row.own.lane(lane), row.enemy.lane(lane));
                (own | (own << 1 | own >> 1) & full & !enemy).count_ones()
            });
            return 2 * own_area.sum::<u32>() as i32 - (size * size) as i32;
        }
        let plane = |of: fn(&Row<L>) -> L| {
            Bitset::from_rows(std::array::from_fn(|row| {
                rows.get(row).map_or(0, |row| of(row).lane(lane))
            }))
        };
        let (own, enemy) = (plane(|row| row.own), plane(|row| row.enemy));
        let empty = Bitset::from_rows(std::array::from_fn(|row| if row < size { full } else { 0 }))
            - own
            - enemy;
        let area = |stones: Bitset| (stones | stones.adjacent().flood(empty)).len() as i32;
        area(own) - area(enemy)
    }
}

#[derive(Clone, Copy)]
struct Job {
    start: Start,
    result: Option<Playout>,
}

pub(super) struct Queue<L> {
    games: Games<L>,
    /// A ring. The three counts below only grow: collected <= started <= submitted.
    jobs: Vec<Job>,
    collected: usize,
    started: usize,
    submitted: usize,
    depth: usize,
    /// A bit for each lane without a game, and the slot of each lane's job.
    free: u32,
    slots: [usize; 32],
}

impl<L: Lanes> Queue<L> {
    pub(super) fn new(size: Size, depth: usize) -> Queue<L> {
        let job = Job { start: Start::new(&Position::new(size), 0), result: None };
        Queue {
            games: Games::new(size.get()),
            jobs: vec![job; depth.next_power_of_two()],
            collected: 0,
            started: 0,
            submitted: 0,
            depth,
            free: u32::MAX >> (32 - L::COUNT),
            slots: [0; 32],
        }
    }

    fn slot(&self, count: usize) -> usize {
        count & (self.jobs.len() - 1)
    }
}

impl<L: Lanes> Playouts for Queue<L> {
    fn depth(&self) -> usize {
        self.depth
    }

    fn submit(&mut self, position: &mut Position, seed: u64) {
        assert!(self.submitted - self.collected < self.depth, "the queue is full");
        let slot = self.slot(self.submitted);
        self.jobs[slot].start = Start::new(position, seed);
        self.jobs[slot].result = None;
        self.submitted += 1;
    }

    fn collect(&mut self) -> Playout {
        assert!(self.collected < self.submitted, "the queue is empty");
        loop {
            if let Some(playout) = self.jobs[self.slot(self.collected)].result {
                self.collected += 1;
                return playout;
            }
            while self.free != 0 && self.started < self.submitted {
                let (lane, slot) = (self.free.trailing_zeros() as usize, self.slot(self.started));
                self.games.start(lane, &self.jobs[slot].start);
                (self.slots[lane], self.started) = (slot, self.started + 1);
                self.free &= self.free - 1;
            }
            let mut ended = L::run(&mut self.games);
            self.free |= ended;
            while ended != 0 {
                let lane = ended.trailing_zeros() as usize;
                self.jobs[self.slots[lane]].result = Some(self.games.finish(lane));
                ended &= ended - 1;
            }
        }
    }
}
