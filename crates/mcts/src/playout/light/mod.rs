//! Light playouts, many at once in vectors.
//!
//! There are two kernels. `rows` plays up to 32 games at a time. `slices` is about twice as fast, but
//! only when hundreds are waiting, as when several searches form a `crowd`. Both are written over
//! `lanes`, fed by a `queue`, and give the same playout for the same `stream` of random numbers.
//! `reference` is the plain playout that the tests hold them to.

mod crowd;
mod lanes;
mod queue;
#[cfg(test)]
mod reference;
mod rows;
mod slices;
mod stream;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use oteai_core::Size;

use super::Playout;
use crate::params::Kernel;
use crate::position::Position;
pub use crowd::Crowd;
pub(crate) use crowd::Guest;
use lanes::{Lanes, Portable};
use queue::{Boards, Queue};
use rows::Games;
use slices::Slices;

/// The attempts in a round. Games start only between rounds, so a game goes the same way whatever
/// the other lanes hold.
fn round(size: usize) -> usize {
    2 * size - 2
}

/// A queue of playouts. Results come back in the order asked, each a function of its position and
/// seed alone, so that a search does not depend on how many are played at once.
pub(crate) trait Playouts: Send {
    /// How many playouts to keep in the queue.
    fn depth(&self) -> usize;

    fn submit(&mut self, position: &Position, seed: u64);

    /// The result of the oldest playout in the queue, which must not be empty.
    fn collect(&mut self) -> Playout;
}

pub(crate) fn queue(kernel: Kernel, size: Size, depth: usize) -> Box<dyn Playouts> {
    match kernel.resolve() {
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx512 => lanes::avx512::queue(size, depth),
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx2 => lanes::avx2::queue(size, depth),
        Kernel::Scalar => boxed::<Portable<u16, 1>, Portable<u32, 1>>(size, depth),
        _ => boxed::<Portable<u16, 16>, Portable<u32, 8>>(size, depth),
    }
}

fn boxed<Narrow: Lanes, Wide: Lanes>(size: Size, depth: usize) -> Box<dyn Playouts> {
    if rows::is_narrow(size) {
        Box::new(Both::<Games<Narrow>, Slices<Wide>>::new(size, depth))
    } else {
        Box::new(Both::<Games<Wide>, Slices<Wide>>::new(size, depth))
    }
}

/// The two kernels behind one queue.
struct Both<Few, Many> {
    size: Size,
    depth: usize,
    few: Queue<Few>,
    /// Made when first needed, as only a crowd or a large `batch` gets there.
    many: Option<Queue<Many>>,
    /// For each playout that is waiting, whether `many` has it.
    routes: VecDeque<bool>,
}

impl<Few: Boards, Many: Boards> Both<Few, Many> {
    fn new(size: Size, depth: usize) -> Self {
        Both { size, depth, few: Queue::new(size, depth), many: None, routes: VecDeque::new() }
    }

    fn queue(&mut self, is_crowded: bool) -> &mut dyn Playouts {
        if is_crowded {
            self.many.get_or_insert_with(|| Queue::new(self.size, self.depth))
        } else {
            &mut self.few
        }
    }
}

impl<Few: Boards, Many: Boards> Playouts for Both<Few, Many> {
    fn depth(&self) -> usize {
        self.depth
    }

    fn submit(&mut self, position: &Position, seed: u64) {
        // Slices pay once they are more than full. A few playouts on their own would cost as much as
        // all, so it is slow to change back.
        let was_crowded = self.routes.back() == Some(&true);
        let is_crowded = self.routes.len() >= Many::COUNT * if was_crowded { 2 } else { 3 } / 2;
        self.routes.push_back(is_crowded);
        self.queue(is_crowded).submit(position, seed);
    }

    fn collect(&mut self) -> Playout {
        let is_crowded = self.routes.pop_front().expect("the queue is not empty");
        self.queue(is_crowded).collect()
    }
}
