//! The random numbers of searches and pattern playouts.

use crate::position::Spot;

/// SplitMix64. Being written out here, its numbers cannot change under stored runs.
pub(crate) type Random = Stream<true>;

/// A linear congruential generator with Knuth's multiplier, for the five or so draws that each move
/// of a playout takes. Only its high bits are used, and its seed must itself be random.
pub(crate) type Dice = Stream<false>;

#[derive(Clone, Debug)]
pub(crate) struct Stream<const MIXED: bool>(u64);

impl<const MIXED: bool> Stream<MIXED> {
    pub(crate) fn new(seed: u64) -> Self {
        Stream(seed)
    }

    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        if !MIXED {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            return self.0;
        }
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    #[inline(always)]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    /// A number from 0 up to, but never, 1.
    #[inline(always)]
    pub(crate) fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    #[inline(always)]
    pub(crate) fn happens(&mut self, chance: f32) -> bool {
        self.fraction() < chance
    }

    #[inline(always)]
    pub(crate) fn pick(&mut self, spots: &[Spot]) -> Option<Spot> {
        spots.get(self.below(spots.len())).copied()
    }
}
