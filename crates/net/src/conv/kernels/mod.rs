//! The steps of a convolution that each instruction set does in its own way, and its vectors of `floats` and `integers`.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod arm;
pub(crate) mod floats;
#[cfg(target_arch = "x86_64")]
pub(crate) mod integers;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{LANES, Quad, TILE, TOP, Units, Write};
use floats::Lanes;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Avx2;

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
/// The groups of 16 outputs that a matrix product makes at once.
pub(crate) const ABREAST: usize = 2;
/// Of a group's pairs, the first two may be crossed with those that are this far on.
///
/// Crossing (Winograd, 1968) trades a product for two sums: `ax + by = (a + y)(b + x) - ab - xy`. The inputs' `ab`
/// serves every output, and the weights' `xy` every input. The result is exact, if the two sums fit 16 bits.
const CROSSED: usize = PAIRS / 2;

/// The line that follows a group's weights: their `xy` for each output, negated, as the two halves of an `i32`.
pub(crate) fn cross_weights(weights: &[Line<Pair>]) -> Line<Pair> {
    let mut sums = [0i32; LANES];
    for pairs in weights.as_chunks::<PAIRS>().0 {
        for (first, second) in pairs[..2].iter().zip(&pairs[CROSSED..]) {
            for ((sum, x), y) in sums.iter_mut().zip(first.0).zip(second.0) {
                let [low, high] = [0, 1].map(|at| i32::from(x[at]) * i32::from(y[at]));
                *sum = sum.wrapping_sub(low).wrapping_sub(high);
            }
        }
    }
    Line(sums.map(|sum| [sum as i16, (sum >> 16) as i16]))
}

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

    /// This kernel, if it is that one.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn as_avx2(self) -> Option<Avx2> {
        None
    }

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

    /// `own + (q + r) / 2` for the upper row of a [pair](super::pairs), and `own + (q - r) / 2` for the lower.
    #[inline(always)]
    fn join(self, [q, r, own]: [&[i32; LANES]; 3], is_lower: bool) -> [i32; LANES] {
        let both = |lane: usize| if is_lower { q[lane] - r[lane] } else { q[lane] + r[lane] };
        std::array::from_fn(|lane| own[lane] + (both(lane) >> 1))
    }

    /// In eight separate sums, so that vectors keep the order.
    #[inline(always)]
    fn dot(self, bytes: &[[u8; 8]], weights: &[[f32; 8]]) -> f32 {
        let mut sums = [0.0; 8];
        for (bytes, weights) in bytes.iter().zip(weights) {
            for lane in 0..8 {
                sums[lane] += f32::from(bytes[lane]) * weights[lane];
            }
        }
        let [a, b, c, d, e, f, g, h] = sums;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    #[inline(always)]
    fn floats(self) -> impl floats::Simd {
        floats::Plain
    }

    /// The nearest whole numbers to these times `scale`, which must be in range.
    #[inline(always)]
    fn round(self, values: Lanes, scale: f32) -> [i16; LANES] {
        values.map(|value| nearest(value * scale))
    }

    /// Each row's `ab`, if it pays to [cross](CROSSED) pairs on this processor.
    #[inline(always)]
    fn cross_inputs<'a, const ROWS: usize>(
        self,
        _inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]>,
    ) -> Option<[i32; ROWS]> {
        None
    }

    /// For each group of outputs and row of inputs, `put`s the sums of their products, which must fit 32 bits.
    /// `each` is called for every 16 channels of a group.
    #[inline(always)]
    fn multiply_pairs<'a, const ROWS: usize>(
        self,
        weights: [&[Line<Pair>]; ABREAST],
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]> + Clone,
        _crossed: Option<[i32; ROWS]>,
        mut each: impl FnMut(),
        mut put: impl FnMut(usize, usize, Lanes),
    ) {
        for (group, weights) in weights.into_iter().enumerate() {
            self.sum_pairs(
                weights,
                inputs.clone(),
                &mut each,
                #[inline(always)]
                |row, sums| put(group, row, self.to_floats(sums)),
            );
        }
    }

    /// The same for one group, with sums that wrap around.
    #[inline(always)]
    fn sum_pairs<'a, const ROWS: usize>(
        self,
        weights: &[Line<Pair>],
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]> + Clone,
        _each: impl FnMut(),
        mut put: impl FnMut(usize, [i32; LANES]),
    ) {
        for row in 0..ROWS {
            let mut sums = [0i32; LANES];
            for (weights, inputs) in weights.as_chunks::<PAIRS>().0.iter().zip(inputs.clone()) {
                for (weights, &[a, b]) in weights.iter().zip(inputs[row].as_chunks().0) {
                    for (sum, [x, y]) in sums.iter_mut().zip(weights.0) {
                        let (ax, by) = (i32::from(a) * i32::from(x), i32::from(b) * i32::from(y));
                        *sum = sum.wrapping_add(ax).wrapping_add(by);
                    }
                }
            }
            put(row, sums);
        }
    }

    #[inline(always)]
    fn to_floats(self, sums: [i32; LANES]) -> Lanes {
        sums.map(|sum| sum as f32)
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
