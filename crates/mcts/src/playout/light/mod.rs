//! Light playouts, many at once in vectors.
//!
//! There are two kernels. `rows` plays up to 32 games at a time. `slices` is about three times as fast,
//! when hundreds are waiting, as when several searches share a queue. Both are written over
//! `lanes`, filled by a `feed`, and give the same playout for the same `stream` of random numbers.
//! `reference` is the plain playout that the tests hold them to.

mod feed;
mod lanes;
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
use feed::{Boards, Feed};
use lanes::{Lanes, Portable};
use rows::Games;
use slices::Slices;

/// The waiting playouts that keep the widest kernel full.
pub(crate) const FULL: usize = 1536;

/// The attempts in a round. Games start only between rounds, so a game goes the same way whatever
/// the other lanes hold.
fn round(size: usize) -> usize {
    2 * size - 2
}

/// Playouts under way. Results come back in the order asked, each a function of its position and
/// seed alone, so that a search does not depend on how many are played at once.
pub(crate) trait Playouts: Send {
    fn submit(&mut self, position: &Position, seed: u64);

    /// The result of the oldest playout. There must be one.
    fn collect(&mut self) -> Playout;
}

pub(crate) fn playouts(kernel: Kernel, size: Size) -> Box<dyn Playouts> {
    match kernel.resolve() {
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx512 => lanes::avx512::playouts(size),
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx2 => lanes::avx2::playouts(size),
        Kernel::Scalar => boxed::<Portable<u16, 1>, Portable<u32, 1>>(size),
        _ => boxed::<Portable<u16, 16>, Portable<u32, 8>>(size),
    }
}

fn boxed<Narrow: Lanes, Wide: Lanes>(size: Size) -> Box<dyn Playouts> {
    let crowd = match Wide::KERNEL {
        Kernel::Avx2 => 80,
        Kernel::Avx512 => 208,
        _ => Slices::<Wide>::COUNT / 2,
    };
    if rows::is_narrow(size) {
        Box::new(Both::<Games<Narrow>, Slices<Wide>>::new(size, crowd))
    } else {
        Box::new(Both::<Games<Wide>, Slices<Wide>>::new(size, crowd))
    }
}

/// The two kernels as one.
struct Both<Few, Many> {
    size: Size,
    few: Feed<Few>,
    /// The waiting playouts from which `many` is the faster, though most of its lanes are idle.
    crowd: usize,
    /// Made when first needed, as a short search does not get there.
    many: Option<Feed<Many>>,
    /// For each playout that is waiting, whether `many` has it.
    routes: VecDeque<bool>,
}

impl<Few: Boards, Many: Boards> Both<Few, Many> {
    fn new(size: Size, crowd: usize) -> Self {
        Both { size, few: Feed::new(size), crowd, many: None, routes: VecDeque::new() }
    }

    fn kernel(&mut self, is_crowded: bool) -> &mut dyn Playouts {
        if is_crowded {
            self.many.get_or_insert_with(|| Feed::new(self.size))
        } else {
            &mut self.few
        }
    }
}

impl<Few: Boards, Many: Boards> Playouts for Both<Few, Many> {
    fn submit(&mut self, position: &Position, seed: u64) {
        // Those that a change leaves behind cost as much as a full kernel, so it is slow to change back.
        let was_crowded = self.routes.back() == Some(&true);
        let is_crowded = self.routes.len() >= self.crowd * if was_crowded { 3 } else { 4 } / 4;
        self.routes.push_back(is_crowded);
        self.kernel(is_crowded).submit(position, seed);
    }

    fn collect(&mut self) -> Playout {
        let is_crowded = self.routes.pop_front().expect("a playout was submitted");
        self.kernel(is_crowded).collect()
    }
}
