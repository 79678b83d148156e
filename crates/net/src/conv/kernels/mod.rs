//! The steps of a convolution that each instruction set does in its own way, and its vectors of `floats`.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod arm;
pub(crate) mod floats;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{LANES, Quad, TILE, TOP, Units, Write};
use floats::Lanes;

/// An instruction set. They differ in speed, and never in results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Instructions {
    /// AVX-512 with VNNI, on x86-64.
    Avx512,
    /// AVX2, on x86-64.
    Avx2,
    /// NEON with dot products, on 64-bit Arm.
    Neon,
    /// Whatever the compiler makes of plain code.
    Portable,
}

pub(in crate::conv) type Inputs<'a, const N: usize> = [&'a [[u8; 4]; N]; TILE];
pub(in crate::conv) type Sums = [[i32; LANES]; TILE];

/// A line of the cache: one 32-bit word for each of 16 channels.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Line<T>(pub(crate) [T; LANES]);

/// The 16-bit numbers of two channels.
pub(crate) type Pair = [i16; 2];
/// The pairs of 16 channels.
const PAIRS: usize = LANES / 2;

/// Adding this rounds to a whole number, a half to the even one, as x86 converts.
const ROUND: f32 = (3 << 22) as f32;

/// The nearest whole number to one that is in range.
#[inline(always)]
pub(crate) fn nearest(value: f32) -> i16 {
    (value + ROUND).to_bits() as i16
}

/// A value of such a type proves that the processor has its instructions.
pub(crate) trait Kernel: Copy {
    /// Whether `add_run` is exact for any bytes, and not only for activations and quantized weights.
    const ADDS_IN_32_BITS: bool = false;

    /// For each point of a tile and each output, adds the products of one run of `N` quads.
    fn add_run<const N: usize>(self, run: &[Quad; N], inputs: Inputs<N>, sums: &mut Sums);

    /// The same for several groups of outputs.
    #[inline(always)]
    fn add_runs<const N: usize, const GROUPS: usize>(
        self,
        runs: [&[Quad; N]; GROUPS],
        inputs: Inputs<N>,
        sums: &mut [Sums; GROUPS],
    ) {
        for (run, sums) in runs.into_iter().zip(sums) {
            self.add_run(run, inputs, sums);
        }
    }

    /// Turns one point's sums into activations.
    #[inline(always)]
    fn activate(self, sums: &[i32; LANES], units: &Units, write: Write, bytes: &mut [u8; LANES]) {
        let Units { scales, bias } = units;
        for lane in 0..LANES {
            let before = if write == Write::Add { f32::from(bytes[lane]) } else { 0.0 };
            let value = (sums[lane] as f32 * scales[lane] + bias[lane]).clamp(-TOP, TOP);
            let whole = (value + ROUND) - ROUND;
            bytes[lane] = ((whole + before).clamp(0.0, TOP) + ROUND).to_bits() as u8;
        }
    }

    #[inline(always)]
    fn floats(self) -> impl floats::Simd {
        floats::Plain
    }

    /// As [`nearest`].
    #[inline(always)]
    fn round(self, values: Lanes) -> [i16; LANES] {
        values.map(nearest)
    }

    /// For each row of inputs and each output, the sum of their products. It must fit 32 bits.
    /// `each` is called for every 16 channels.
    #[inline(always)]
    fn multiply_pairs<const ROWS: usize>(
        self,
        weights: &[[Line<Pair>; PAIRS]],
        inputs: &[[[i16; LANES]; ROWS]],
        _each: impl FnMut(),
    ) -> [Lanes; ROWS] {
        std::array::from_fn(|row| {
            let mut sums = [0i32; LANES];
            for (weights, inputs) in weights.iter().zip(inputs) {
                for (weights, &[a, b]) in weights.iter().zip(inputs[row].as_chunks().0) {
                    for (sum, [x, y]) in sums.iter_mut().zip(weights.0) {
                        let (ax, by) = (i32::from(a) * i32::from(x), i32::from(b) * i32::from(y));
                        *sum = sum.wrapping_add(ax).wrapping_add(by);
                    }
                }
            }
            sums.map(|sum| sum as f32)
        })
    }

    /// Asks for a line that will soon be needed. Any address will do.
    #[inline(always)]
    fn prefetch<T>(self, _line: *const Line<T>) {
        // SAFETY: every x86-64 processor has the instruction, and it never faults.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_line.cast());
        }
    }
}

/// Code to be compiled for each instruction set. Mark `run` `#[inline(always)]`.
pub(crate) trait Work {
    fn run(self, kernel: impl Kernel);
}

impl Instructions {
    /// Those that this processor has, fastest first.
    pub fn available() -> Vec<Instructions> {
        let all = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];
        all.into_iter().filter(|it| it.is_available()).collect()
    }

    /// These, if they are given and the processor has them.
    pub(crate) fn or_fastest(wanted: Option<Instructions>) -> Instructions {
        wanted.filter(|it| it.is_available()).unwrap_or_else(|| Instructions::available()[0])
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")
            }
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("dotprod"),
            _ => false,
        }
    }

    pub(crate) fn run(self, work: impl Work) {
        match self {
            // SAFETY: the guards check for the features that each function is compiled with.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if self.is_available() => unsafe { x86::with_avx512(work) },
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if self.is_available() => unsafe { x86::with_avx2(work) },
            #[cfg(target_arch = "aarch64")]
            Self::Neon if self.is_available() => unsafe { arm::with_dot_products(work) },
            _ => work.run(portable::Portable),
        }
    }
}
