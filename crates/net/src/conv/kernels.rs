//! The two steps of a convolution that each instruction set does in its own way.
#![allow(unsafe_code)]

use super::{LANES, Quad, TILE, TOP, Write};

/// An instruction set. They differ in speed, and never in results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Instructions {
    /// AVX-512 with VNNI, on x86-64.
    Avx512,
    /// AVX2, on x86-64.
    Avx2,
    /// Whatever the compiler makes of plain code.
    Portable,
}

type Inputs<'a, const QUADS: usize> = [&'a [[u8; 4]; QUADS]; TILE];
type Sums = [[i32; LANES]; TILE];

/// A value of such a type proves that the processor has its instructions.
pub(crate) trait Kernel: Copy {
    /// For each point of a tile and each output, adds the products of one run.
    fn add_run<const QUADS: usize>(
        self,
        run: &[Quad; QUADS],
        inputs: Inputs<QUADS>,
        sums: &mut Sums,
    );

    /// Turns one point's sums into activations.
    #[inline(always)]
    fn activate(
        self,
        sums: &[i32; LANES],
        scales: &[f32; LANES],
        bias: &[f32; LANES],
        write: Write,
        bytes: &mut [u8; LANES],
    ) {
        for lane in 0..LANES {
            let before = if write == Write::Add { f32::from(bytes[lane]) } else { 0.0 };
            let value = (sums[lane] as f32 * scales[lane] + bias[lane]).clamp(-TOP, TOP);
            // Adding this rounds to a whole number, a half to the even one, as x86 converts.
            const ROUND: f32 = (3 << 22) as f32;
            let whole = (value + ROUND) - ROUND;
            bytes[lane] = ((whole + before).clamp(0.0, TOP) + ROUND).to_bits() as u8;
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
        let all = [Self::Avx512, Self::Avx2, Self::Portable];
        all.into_iter().filter(|it| it.is_available()).collect()
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
            }
            #[cfg(not(target_arch = "x86_64"))]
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
            _ => work.run(Portable),
        }
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn add_run<const QUADS: usize>(
        self,
        run: &[Quad; QUADS],
        inputs: Inputs<QUADS>,
        sums: &mut Sums,
    ) {
        // Eight 16-bit numbers fill a vector on any processor.
        let mut weights = [[[0i16; 8]; LANES / 2]; QUADS];
        for (wide, quad) in weights.iter_mut().zip(run) {
            let pairs = wide.as_flattened_mut().iter_mut().zip(quad.0.as_flattened());
            pairs.for_each(|(wide, &weight)| *wide = weight.into());
        }
        for (inputs, sums) in inputs.into_iter().zip(sums) {
            let parts = products(&weights, inputs);
            for (sum, parts) in sums.iter_mut().zip(parts.as_flattened().as_chunks::<4>().0) {
                *sum += i32::from(parts[0] + parts[1]) + i32::from(parts[2] + parts[3]);
            }
        }
    }
}

/// Parts of the 16-bit sums that `quantize` keeps in range. Inlined, this is not made vector code.
#[inline(never)]
fn products<const QUADS: usize>(
    weights: &[[[i16; 8]; LANES / 2]; QUADS],
    inputs: &[[u8; 4]; QUADS],
) -> [[i16; 8]; LANES / 2] {
    let mut twice = [[0i16; 8]; QUADS];
    for (twice, &four) in twice.iter_mut().zip(inputs) {
        *twice = (u64::from(u32::from_le_bytes(four)) * 0x1_0000_0001).to_le_bytes().map(i16::from);
    }
    let mut parts = [[0i16; 8]; LANES / 2];
    for (weights, twice) in weights.iter().zip(std::hint::black_box(&twice)) {
        for (parts, weights) in parts.iter_mut().zip(weights) {
            for lane in 0..8 {
                parts[lane] = parts[lane].wrapping_add(weights[lane].wrapping_mul(twice[lane]));
            }
        }
    }
    parts
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::*;

    #[target_feature(enable = "avx2")]
    pub(super) fn with_avx2(work: impl Work) {
        work.run(Avx2);
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub(super) fn with_avx512(work: impl Work) {
        work.run(Avx512);
    }

    #[derive(Clone, Copy)]
    struct Avx2;

    impl Kernel for Avx2 {
        #[inline(always)]
        fn add_run<const QUADS: usize>(
            self,
            run: &[Quad; QUADS],
            inputs: Inputs<QUADS>,
            sums: &mut Sums,
        ) {
            // SAFETY: `self` proves AVX2, and any bits are a valid array of integers or vector.
            unsafe {
                let mut pairs = [[_mm256_setzero_si256(); 2]; TILE];
                for at in 0..QUADS {
                    let weights: [__m256i; 2] = transmute(run[at]);
                    for point in 0..TILE {
                        let four = _mm256_set1_epi32(i32::from_le_bytes(inputs[point][at]));
                        for half in 0..2 {
                            let products = _mm256_maddubs_epi16(four, weights[half]);
                            pairs[point][half] = _mm256_add_epi16(pairs[point][half], products);
                        }
                    }
                }
                for point in 0..TILE {
                    let mut wide: [__m256i; 2] = transmute(sums[point]);
                    for half in 0..2 {
                        let whole = _mm256_madd_epi16(pairs[point][half], _mm256_set1_epi16(1));
                        wide[half] = _mm256_add_epi32(wide[half], whole);
                    }
                    sums[point] = transmute::<[__m256i; 2], [i32; LANES]>(wide);
                }
            }
        }

        #[inline(always)]
        fn activate(
            self,
            sums: &[i32; LANES],
            scales: &[f32; LANES],
            bias: &[f32; LANES],
            write: Write,
            bytes: &mut [u8; LANES],
        ) {
            // SAFETY: as above.
            unsafe {
                let mut whole: [__m256i; 2] = transmute(*sums);
                let scales: [__m256; 2] = transmute(*scales);
                let bias: [__m256; 2] = transmute(*bias);
                for half in 0..2 {
                    let scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(whole[half]), scales[half]);
                    // What is too low converts to the lowest integer, as it should. What is too high would too.
                    let value =
                        _mm256_min_ps(_mm256_add_ps(scaled, bias[half]), _mm256_set1_ps(TOP));
                    whole[half] = _mm256_cvtps_epi32(value);
                }
                let words = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(
                    whole[0], whole[1],
                ));
                let mut result = _mm_packs_epi16(
                    _mm256_castsi256_si128(words),
                    _mm256_extracti128_si256::<1>(words),
                );
                if write == Write::Add {
                    result = _mm_adds_epi8(result, transmute::<[u8; LANES], __m128i>(*bytes));
                }
                *bytes =
                    transmute::<__m128i, [u8; LANES]>(_mm_max_epi8(result, _mm_setzero_si128()));
            }
        }
    }

    #[derive(Clone, Copy)]
    struct Avx512;

    impl Kernel for Avx512 {
        #[inline(always)]
        fn add_run<const QUADS: usize>(
            self,
            run: &[Quad; QUADS],
            inputs: Inputs<QUADS>,
            sums: &mut Sums,
        ) {
            // SAFETY: `self` proves AVX-512 with VNNI, and any bits are a valid array of integers or vector.
            unsafe {
                // Two sums for each point, as an instruction takes several cycles to finish.
                let mut wide: [[__m512i; TILE]; 2] =
                    [transmute::<Sums, [__m512i; TILE]>(*sums), [_mm512_setzero_si512(); TILE]];
                for pair in 0..QUADS / 2 {
                    for (wide, at) in wide.iter_mut().zip([2 * pair, 2 * pair + 1]) {
                        let weights: __m512i = transmute(run[at]);
                        for point in 0..TILE {
                            let four = _mm512_set1_epi32(i32::from_le_bytes(inputs[point][at]));
                            wide[point] = _mm512_dpbusd_epi32(wide[point], four, weights);
                        }
                    }
                }
                for point in 0..TILE {
                    sums[point] = transmute::<__m512i, [i32; LANES]>(_mm512_add_epi32(
                        wide[0][point],
                        wide[1][point],
                    ));
                }
            }
        }

        #[inline(always)]
        fn activate(
            self,
            sums: &[i32; LANES],
            scales: &[f32; LANES],
            bias: &[f32; LANES],
            write: Write,
            bytes: &mut [u8; LANES],
        ) {
            // AVX-512 includes AVX2.
            Avx2.activate(sums, scales, bias, write, bytes);
        }
    }
}
