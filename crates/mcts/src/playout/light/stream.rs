//! The random numbers of a light playout, which both kernels compute in their own way.
//!
//! They come from a shift register with the primitive polynomial x⁶⁴ + x⁴⁷ + x²⁸ + x¹⁷ + 1, which is
//! stepped 64 times to give four words. An attempt takes the low bits of each word in turn as the
//! rank of its point, and refuses one that is too large. After four refusals it waits an attempt.

use crate::random::Random;

pub(super) const WORDS: usize = 4;
pub(super) const WORD_BITS: usize = 16;
pub(super) const STATE_BITS: usize = WORDS * WORD_BITS;
/// They lie far apart, so no two bits of one rank meet in a sum.
pub(super) const TAPS: [usize; 3] = [17, 28, 47];
/// The binary digits of a count of points.
pub(super) const RANK_BITS: usize = 9;

/// The first state, which must not be zero.
pub(super) fn state(seed: u64) -> u64 {
    Random::new(seed).bits() | 1
}
