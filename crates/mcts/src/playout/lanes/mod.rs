//! Light playouts in vector lanes: one game a lane, one board row a vector.
//!
//! `games` holds the boards and plays them in rounds of move `attempt`s, with a `settle` between
//! rounds. All three are written once, over the [`Lanes`] trait; `avx512`, `avx2` and `portable`
//! supply its few primitives. `draw` has the random numbers, and `queue` moves games in and out.

mod attempt;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod draw;
mod games;
mod portable;
mod queue;
mod settle;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

use oteai_core::Size;

use super::Playouts;
use crate::params::Kernel;
use portable::Portable;
use queue::Queue;

/// A vector of unsigned words. A mask is a vector whose words are all ones or all zeros.
///
/// Every method must be `#[inline(always)]`, and code that is generic over this trait must use no
/// closure: only what is inlined into [`Lanes::run`] is compiled for the chosen instruction set.
trait Lanes:
    Copy + Send + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + 'static
{
    const COUNT: usize;
    /// 16 or 32.
    const BITS: u32;
    const ZERO: Self;

    fn splat(word: u32) -> Self;
    fn lane(&self, lane: usize) -> u32;
    fn set_lane(&mut self, lane: usize, word: u32);
    /// `self & !other`
    fn without(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    /// A sum that does not wrap round, for sums of a few rows.
    fn plus_capped(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn up(self, bits: u32) -> Self;
    fn down(self, bits: u32) -> Self;
    fn equals(self, other: Self) -> Self;
    /// Only for words whose top bit is clear.
    fn exceeds(self, other: Self) -> Self;
    fn count_ones(self) -> Self;
    fn any(self) -> bool;
    /// One bit for each lane of a mask.
    fn bitmap(self) -> u32;

    /// Calls [`games::Games::play`], compiled for this type's instruction set.
    fn run(games: &mut games::Games<Self>) -> u32 {
        games.play()
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(Self::ZERO)
    }
}

/// The word size that a board needs. It also chooses the random generator, so all kernels share it.
fn is_narrow(size: Size) -> bool {
    size.get() <= 16
}

impl Kernel {
    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        let mut kernels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            kernels.extend(avx512::is_available().then_some(Kernel::Avx512));
            kernels.extend(avx2::is_available().then_some(Kernel::Avx2));
        }
        kernels.extend([Kernel::Portable, Kernel::Scalar]);
        kernels
    }

    /// The kernel that runs when this one is asked for: the fastest for `Auto`, and for one that the
    /// processor lacks. All give the same playouts.
    pub fn resolve(self) -> Kernel {
        let available = Kernel::available();
        if available.contains(&self) { self } else { available[0] }
    }
}

pub(super) fn queue(kernel: Kernel, size: Size, depth: usize) -> Box<dyn Playouts> {
    match kernel.resolve() {
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx512 => avx512::queue(size, depth),
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx2 => avx2::queue(size, depth),
        Kernel::Scalar => boxed::<Portable<u16, 1>, Portable<u32, 1>>(size, depth),
        _ => boxed::<Portable<u16, 16>, Portable<u32, 8>>(size, depth),
    }
}

fn boxed<Narrow: Lanes, Wide: Lanes>(size: Size, depth: usize) -> Box<dyn Playouts> {
    if is_narrow(size) {
        Box::new(Queue::<Narrow>::new(size, depth))
    } else {
        Box::new(Queue::<Wide>::new(size, depth))
    }
}
