//! Moving playouts into free lanes, and their results out in the order asked.

use oteai_core::{Bitset, Color, Size};

use super::Lanes;
use super::step::{Games, MOST_ROWS};
use crate::playout::{Playout, Playouts};
use crate::position::{Cell, Position, Spot};

type Rows = [u32; MOST_ROWS];

#[derive(Clone, Copy)]
struct Job {
    own: Bitset,
    enemy: Bitset,
    ko: Spot,
    to_play: Color,
    seed: u64,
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
        let job = Job {
            own: Bitset::EMPTY,
            enemy: Bitset::EMPTY,
            ko: Spot::NONE,
            to_play: Color::Black,
            seed: 0,
            result: None,
        };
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

    fn start(&mut self, lane: usize) {
        let slot = self.slot(self.started);
        self.started += 1;
        self.slots[lane] = slot;
        self.free &= !(1 << lane);
        let (job, games) = (&self.jobs[slot], &mut self.games);
        for (index, row) in games.rows[..games.size].iter_mut().enumerate() {
            row.own.set_lane(lane, job.own.row(index));
            row.enemy.set_lane(lane, job.enemy.row(index));
            row.barred.set_lane(lane, 0);
            row.played.set_lane(lane, 0);
            row.black_first.set_lane(lane, 0);
        }
        if job.ko != Spot::NONE {
            let ko = job.ko.point();
            games.rows[ko.row()].barred.set_lane(lane, 1 << ko.col());
        }
        games.streams.seed(lane, job.seed);
        games.busy.set_lane(lane, !0);
        games.barring.set_lane(lane, !0);
        games.black.set_lane(lane, if job.to_play == Color::Black { !0 } else { 0 });
        games.passed.set_lane(lane, 0);
        games.moves.set_lane(lane, 0);
    }

    fn finish(&mut self, lane: usize) {
        let games = &mut self.games;
        let [mut own, mut enemy, mut black_first, mut white_first]: [Rows; 4] = Default::default();
        for (index, row) in games.rows[..games.size.min(MOST_ROWS)].iter().enumerate() {
            own[index] = row.own.lane(lane);
            enemy[index] = row.enemy.lane(lane);
            black_first[index] = row.black_first.lane(lane);
            white_first[index] = row.played.lane(lane) ^ black_first[index];
        }
        let lead = area_lead(&own, &enemy, games.size);
        self.jobs[self.slots[lane]].result = Some(Playout {
            lead: if games.black.lane(lane) == 0 { -lead } else { lead },
            moves: games.moves.lane(lane),
            first: [Bitset::from_rows(black_first), Bitset::from_rows(white_first)],
        });
        games.busy.set_lane(lane, 0);
        self.free |= 1 << lane;
    }
}

impl<L: Lanes> Playouts for Queue<L> {
    fn depth(&self) -> usize {
        self.depth
    }

    fn submit(&mut self, position: &mut Position, seed: u64) {
        assert!(self.submitted - self.collected < self.depth, "the queue is full");
        let (slot, to_play) = (self.slot(self.submitted), position.to_play());
        let (own, enemy) =
            (position.all(Cell::of(to_play)), position.all(Cell::of(to_play.opponent())));
        self.jobs[slot] = Job { own, enemy, ko: position.ko(), to_play, seed, result: None };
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
                self.start(self.free.trailing_zeros() as usize);
            }
            let mut ended = L::run(&mut self.games);
            while ended != 0 {
                self.finish(ended.trailing_zeros() as usize);
                ended &= ended - 1;
            }
        }
    }
}

/// The first side's area less the second's.
fn area_lead(own: &Rows, enemy: &Rows, size: usize) -> i32 {
    let full = (1 << size) - 1;
    // Rows shifted by one, so that each has a row before and after it.
    let [mut own_reach, mut enemy_reach] = [[0; MOST_ROWS + 2]; 2];
    own_reach[1..=MOST_ROWS].copy_from_slice(own);
    enemy_reach[1..=MOST_ROWS].copy_from_slice(enemy);
    // After two passes every empty point touches a stone of one colour only, and one round settles
    // it. The move limit can leave larger regions.
    let (mut empty_before, mut wide) = (0, false);
    loop {
        let mut grew = false;
        for index in 0..size.min(MOST_ROWS) {
            let empty = full & !(own[index] | enemy[index]);
            wide |= empty & (empty >> 1 | empty_before) != 0;
            empty_before = empty;
            for reach in [&mut own_reach, &mut enemy_reach] {
                let here = reach[index + 1];
                reach[index + 1] |=
                    (here << 1 | here >> 1 | reach[index] | reach[index + 2]) & empty;
                grew |= reach[index + 1] != here;
            }
        }
        if !(wide && grew) {
            let count =
                |reach: &[u32]| reach.iter().map(|row| row.count_ones() as i32).sum::<i32>();
            return count(&own_reach[1..]) - count(&enemy_reach[1..]);
        }
    }
}
