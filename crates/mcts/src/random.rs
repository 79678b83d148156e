//! The random numbers of searches and playouts. Being written out here, they cannot change under
//! stored runs.

use crate::position::Spot;

/// SplitMix64, for seeds and for all that is not on the hot path.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

/// Fast random numbers, which follow from the game's seed. A part of the search that draws only
/// from these keeps games repeatable.
#[derive(Clone, Debug)]
pub struct Dice(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(seed)
    }

    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Dice for a purpose of their own, which leave this stream as it is.
    pub(crate) fn branch(&self, purpose: u64) -> Dice {
        Dice(Random(self.clone().bits() ^ purpose).bits())
    }
}

impl Dice {
    /// The seed should itself be random, as [`Leaf::seed`](crate::Leaf::seed) is.
    pub fn new(seed: u64) -> Dice {
        Dice(seed)
    }

    /// A linear congruential generator with Knuth's multiplier. Only its high bits are used.
    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        self.0
    }

    /// Between 0 and 1, and never either.
    fn open_fraction(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// A draw from the standard Gumbel distribution.
    pub(crate) fn gumbel(&mut self) -> f32 {
        -libm::log(-libm::log(self.open_fraction())) as f32
    }

    /// A draw from the gamma distribution of this shape (Marsaglia and Tsang, 2000).
    pub(crate) fn gamma(&mut self, shape: f64) -> f64 {
        let d = shape + 2.0 / 3.0;
        loop {
            let normal = (-2.0 * libm::log(self.open_fraction())).sqrt()
                * libm::cos(std::f64::consts::TAU * self.open_fraction());
            let root = 1.0 + normal / (9.0 * d).sqrt();
            let v = root * root * root;
            if v > 0.0
                && libm::log(self.open_fraction())
                    < normal * normal / 2.0 + d - d * v + d * libm::log(v)
            {
                return d * v * libm::pow(self.open_fraction(), 1.0 / shape);
            }
        }
    }
}

macro_rules! draws {
    ($($vis:vis $stream:ident),+) => {$(
        impl $stream {
            /// A whole number from 0 up to, but never, `count`.
            #[inline(always)]
            $vis fn below(&mut self, count: usize) -> usize {
                (((self.bits() >> 32) * count as u64) >> 32) as usize
            }

            /// A number from 0 up to, but never, 1.
            #[inline(always)]
            $vis fn fraction(&mut self) -> f32 {
                (self.bits() >> 40) as f32 / (1 << 24) as f32
            }

            /// True with this chance.
            #[inline(always)]
            $vis fn happens(&mut self, chance: f32) -> bool {
                self.fraction() < chance
            }

            /// One of the spots, unless there is none.
            #[inline(always)]
            $vis fn pick(&mut self, spots: &[Spot]) -> Option<Spot> {
                spots.get(self.below(spots.len())).copied()
            }
        }
    )+};
}

draws!(pub(crate) Random, pub Dice);

#[test]
fn gamma_and_gumbel_draws_have_their_published_moments() {
    let mut dice = Random::new(1).branch(0);
    let mut moments = |draw: &dyn Fn(&mut Dice) -> f64| {
        let draws: Vec<f64> = (0..200_000).map(|_| draw(&mut dice)).collect();
        let mean = draws.iter().sum::<f64>() / 2e5;
        (mean, draws.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 2e5)
    };
    for (found, (mean, variance)) in [
        (moments(&|dice| dice.gamma(0.13)), (0.13, 0.13)),
        (moments(&|dice| dice.gamma(2.5)), (2.5, 2.5)),
        (moments(&|dice| dice.gumbel().into()), (0.5772, 1.6449)),
    ] {
        assert!((found.0 / mean - 1.0).abs() < 0.02, "{found:?}");
        assert!((found.1 / variance - 1.0).abs() < 0.05, "{found:?}");
    }
}
