//! AVX2, and AVX-512 with VNNI.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::*;

#[target_feature(enable = "avx2,fma")]
pub(super) fn with_avx2(work: impl Work) {
    work.run(Avx2(()));
}

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub(super) fn with_avx512(work: impl Work) {
    work.run(Avx512);
}

/// Writes signed bytes as activations.
#[inline]
#[target_feature(enable = "avx2")]
fn store(mut result: __m128i, write: Write, bytes: &mut [u8; LANES]) {
    // SAFETY: any bits are a valid array of bytes or vector.
    unsafe {
        if write == Write::Add {
            result = _mm_adds_epi8(result, transmute::<[u8; LANES], __m128i>(*bytes));
        }
        *bytes = transmute::<__m128i, [u8; LANES]>(_mm_max_epi8(result, _mm_setzero_si128()));
    }
}

/// A loop over the quads of a run, written out. The compiler would leave it, at a cost of 4%.
macro_rules! unrolled {
    ($at:ident in 0..$count:ident $body:block) => {
        const { assert!($count <= 12) };
        unrolled!($at $count $body 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($at:ident $count:ident $body:block $($each:literal)*) => {$(
        let $at = $each;
        if $at < $count $body
    )*};
}

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    /// Runs `work`, which must be inlined, as a function of its own. A small one keeps more in registers.
    #[inline(always)]
    pub(crate) fn apart(self, work: impl FnOnce()) {
        #[inline(never)]
        #[target_feature(enable = "avx2,fma")]
        fn run(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `self` proves these features.
        unsafe { run(work) }
    }
}

/// A pair of inputs, as one lane.
#[inline(always)]
fn word(inputs: &[i16; LANES], at: usize) -> i32 {
    // SAFETY: any bits are a valid integer.
    unsafe { transmute::<Pair, i32>(inputs.as_chunks().0[at]) }
}

/// Given the intrinsics, the compiler reorders the additions and runs out of registers.
#[inline]
#[target_feature(enable = "avx2")]
fn add_pairs(mut sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
    // SAFETY: it touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpmaddwd {products}, {a}, {b}",
            "vpaddd {sums}, {sums}, {products}",
            sums = inout(ymm_reg) sums,
            a = in(ymm_reg) a,
            b = in(ymm_reg) b,
            products = out(ymm_reg) _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// The same for one point's four bytes and 16 outputs, in 16 bits. It needs only two registers of its own.
#[inline]
#[target_feature(enable = "avx2")]
fn add_bytes(
    [mut low, mut high]: [__m256i; 2],
    four: __m256i,
    weights: [__m256i; 2],
) -> [__m256i; 2] {
    // SAFETY: it touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpmaddubsw {products}, {four}, {x}",
            "vpmaddubsw {four}, {four}, {y}",
            "vpaddw {low}, {low}, {products}",
            "vpaddw {high}, {high}, {four}",
            low = inout(ymm_reg) low,
            high = inout(ymm_reg) high,
            four = inout(ymm_reg) four => _,
            x = in(ymm_reg) weights[0],
            y = in(ymm_reg) weights[1],
            products = out(ymm_reg) _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    [low, high]
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn as_avx2(self) -> Option<Avx2> {
        Some(self)
    }

    #[inline(always)]
    fn dot(self, bytes: &[[u8; 8]], weights: &[[f32; 8]]) -> f32 {
        // SAFETY: `self` proves AVX2, and any bits are a valid array of numbers or vector.
        unsafe {
            let mut sums = _mm256_setzero_ps();
            for (&bytes, &weights) in bytes.iter().zip(weights) {
                let whole = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(bytes)));
                let weights: __m256 = transmute(weights);
                sums = _mm256_add_ps(sums, _mm256_mul_ps(_mm256_cvtepi32_ps(whole), weights));
            }
            let four = _mm_add_ps(_mm256_castps256_ps128(sums), _mm256_extractf128_ps::<1>(sums));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
    }

    #[inline(always)]
    fn floats(self) -> impl floats::Simd {
        floats::Avx2(())
    }

    #[inline(always)]
    fn round(self, values: Lanes, scale: f32) -> [i16; LANES] {
        // SAFETY: `self` proves AVX2, and any bits are a valid array of numbers or vector.
        unsafe {
            let [low, high]: [__m256; 2] = transmute(values);
            let scale = _mm256_set1_ps(scale);
            let (low, high) = (_mm256_mul_ps(low, scale), _mm256_mul_ps(high, scale));
            let words = _mm256_packs_epi32(_mm256_cvtps_epi32(low), _mm256_cvtps_epi32(high));
            transmute::<__m256i, [i16; LANES]>(_mm256_permute4x64_epi64::<0b11_01_10_00>(words))
        }
    }

    #[inline(always)]
    fn sum_pairs<'a, const ROWS: usize>(
        self,
        weights: &[Line<Pair>],
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]> + Clone,
        mut each: impl FnMut(),
        mut put: impl FnMut(usize, [i32; LANES]),
    ) {
        // SAFETY: as above.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
            for (weights, inputs) in weights.as_chunks::<PAIRS>().0.iter().zip(inputs) {
                each();
                unrolled!(at in 0..PAIRS {
                    let weights: [__m256i; 2] = transmute(weights[at % PAIRS]);
                    for row in 0..ROWS {
                        let pair = _mm256_set1_epi32(word(&inputs[row], at % PAIRS));
                        for half in 0..2 {
                            sums[row][half] = add_pairs(sums[row][half], pair, weights[half]);
                        }
                    }
                });
            }
            for (row, sums) in sums.into_iter().enumerate() {
                put(row, transmute::<[__m256i; 2], [i32; LANES]>(sums));
            }
        }
    }

    #[inline(always)]
    fn to_floats(self, sums: [i32; LANES]) -> Lanes {
        // SAFETY: as above.
        unsafe {
            let [low, high]: [__m256i; 2] = transmute(sums);
            transmute::<[__m256; 2], Lanes>([_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)])
        }
    }

    #[inline(always)]
    fn add_run<const N: usize>(self, run: &[Quad; N], inputs: Inputs<N>, sums: &mut Sums) {
        // SAFETY: `self` proves AVX2, and any bits are a valid array of integers or vector.
        unsafe {
            let mut pairs = [[_mm256_setzero_si256(); 2]; TILE];
            unrolled!(at in 0..N {
                let weights: [__m256i; 2] = transmute(run[at]);
                for point in 0..TILE {
                    let four = _mm256_set1_epi32(i32::from_le_bytes(inputs[point][at]));
                    pairs[point] = match at {
                        0 => weights.map(|it| _mm256_maddubs_epi16(four, it)),
                        _ => add_bytes(pairs[point], four, weights),
                    };
                }
            });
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
    fn activate(self, sums: &[i32; LANES], units: &Units, write: Write, bytes: &mut [u8; LANES]) {
        // SAFETY: as above.
        unsafe {
            let mut whole: [__m256i; 2] = transmute(*sums);
            let scales: [__m256; 2] = transmute(units.scales);
            let bias: [__m256; 2] = transmute(units.bias);
            for half in 0..2 {
                let scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(whole[half]), scales[half]);
                // What is too low converts to the lowest integer, as it should. What is too high would too.
                let value = _mm256_min_ps(_mm256_add_ps(scaled, bias[half]), _mm256_set1_ps(TOP));
                whole[half] = _mm256_cvtps_epi32(value);
            }
            let words =
                _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(whole[0], whole[1]));
            let result = _mm_packs_epi16(
                _mm256_castsi256_si128(words),
                _mm256_extracti128_si256::<1>(words),
            );
            store(result, write, bytes);
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512;

/// Given the intrinsic, the compiler splits it into a product and a sum.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn add_wide_pairs(mut sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
    // SAFETY: it touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpdpwssd {sums}, {a}, {b}",
            sums = inout(zmm_reg) sums,
            a = in(zmm_reg) a,
            b = in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Kernel for Avx512 {
    const ADDS_IN_32_BITS: bool = true;

    #[inline(always)]
    fn dot(self, bytes: &[[u8; 8]], weights: &[[f32; 8]]) -> f32 {
        Avx2(()).dot(bytes, weights)
    }

    #[inline(always)]
    fn join(self, [q, r, own]: [&[i32; LANES]; 3], is_lower: bool) -> [i32; LANES] {
        // SAFETY: `self` proves AVX-512, and any bits are a valid array of integers or vector.
        unsafe {
            let [q, r, own]: [__m512i; 3] = transmute([*q, *r, *own]);
            let both = if is_lower { _mm512_sub_epi32(q, r) } else { _mm512_add_epi32(q, r) };
            transmute::<__m512i, [i32; LANES]>(_mm512_add_epi32(own, _mm512_srai_epi32::<1>(both)))
        }
    }

    #[inline(always)]
    fn floats(self) -> impl floats::Simd {
        floats::Avx512(())
    }

    #[inline(always)]
    fn round(self, values: Lanes, scale: f32) -> [i16; LANES] {
        // SAFETY: `self` proves AVX-512, and any bits are a valid array of numbers or vector.
        unsafe {
            let scaled = _mm512_mul_ps(transmute::<Lanes, __m512>(values), _mm512_set1_ps(scale));
            transmute::<__m256i, [i16; LANES]>(_mm512_cvtepi32_epi16(_mm512_cvtps_epi32(scaled)))
        }
    }

    #[inline(always)]
    fn cross_inputs<'a, const ROWS: usize>(
        self,
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]>,
    ) -> Option<[i32; ROWS]> {
        // AMD's processors, which alone have SSE4a, can add in two units while two others multiply. Intel's cannot.
        if !is_x86_feature_detected!("sse4a") {
            return None;
        }
        // SAFETY: as above.
        unsafe {
            let mut sums = [_mm_setzero_si128(); ROWS];
            for inputs in inputs {
                for row in 0..ROWS {
                    let [a, b]: [__m128i; 2] = transmute(inputs[row]);
                    sums[row] = _mm_add_epi32(sums[row], _mm_madd_epi16(a, b));
                }
            }
            let mut totals = [0; ROWS];
            for row in 0..ROWS {
                totals[row] =
                    _mm_cvtsi128_si32(sums[row]).wrapping_add(_mm_extract_epi32::<1>(sums[row]));
            }
            Some(totals)
        }
    }

    #[inline(always)]
    fn multiply_pairs<'a, const ROWS: usize>(
        self,
        weights: [&[Line<Pair>]; ABREAST],
        inputs: impl Iterator<Item = &'a [[i16; LANES]; ROWS]> + Clone,
        crossed: Option<[i32; ROWS]>,
        mut each: impl FnMut(),
        mut put: impl FnMut(usize, usize, Lanes),
    ) {
        // SAFETY: `self` proves AVX-512 with VNNI, and any bits are a valid array of numbers or vector.
        unsafe {
            // An instruction takes four cycles, and two can begin in each. So few rows need two sums each.
            let ways = if ROWS * ABREAST < 8 { 2 } else { 1 };
            let mut sums = [[[_mm512_setzero_si512(); 2]; ABREAST]; ROWS];
            let (left, right) = (weights[0].as_chunks::<PAIRS>(), weights[1].as_chunks::<PAIRS>());
            let steps = left.0.iter().zip(right.0).zip(inputs);
            macro_rules! add {
                ($step:ident, $($at:literal $(crossing $other:literal)?),+) => {{
                    let ((left, right), inputs) = $step;
                    each();
                    each();
                    $(for row in 0..ROWS {
                        for (group, weights) in [left, right].into_iter().enumerate() {
                            let a = _mm512_set1_epi32(word(&inputs[row], $at));
                            let x = transmute::<Line<Pair>, __m512i>(weights[$at]);
                            $(
                                let a = _mm512_add_epi16(a, transmute::<Line<Pair>, __m512i>(weights[$other]));
                                let x = _mm512_add_epi16(x, _mm512_set1_epi32(word(&inputs[row], $other)));
                            )?
                            let sum = &mut sums[row][group][$at % ways];
                            *sum = add_wide_pairs(*sum, a, x);
                        }
                    })+
                }};
            }
            if let Some(crossed) = crossed {
                for row in 0..ROWS {
                    for (group, xy) in [left.1[0], right.1[0]].into_iter().enumerate() {
                        let xy = transmute::<Line<Pair>, __m512i>(xy);
                        sums[row][group][0] = _mm512_sub_epi32(xy, _mm512_set1_epi32(crossed[row]));
                    }
                }
                for step in steps {
                    add!(step, 0 crossing 4, 3, 2, 1 crossing 5, 6, 7);
                }
            } else {
                for step in steps {
                    add!(step, 0, 1, 2, 3, 4, 5, 6, 7);
                }
            }
            for (row, sums) in sums.iter().enumerate() {
                for (group, &[even, odd]) in sums.iter().enumerate() {
                    let whole = _mm512_add_epi32(even, odd);
                    put(group, row, transmute::<__m512, Lanes>(_mm512_cvtepi32_ps(whole)));
                }
            }
        }
    }

    #[inline(always)]
    fn add_runs<const N: usize, const GROUPS: usize>(
        self,
        runs: [&[Quad; N]; GROUPS],
        inputs: Inputs<N>,
        sums: &mut [Sums; GROUPS],
    ) {
        // SAFETY: `self` proves AVX-512 with VNNI, and any bits are a valid array of integers or vector.
        unsafe {
            let mut wide = [[_mm512_setzero_si512(); TILE]; GROUPS];
            for group in 0..GROUPS {
                wide[group] = transmute::<Sums, [__m512i; TILE]>(sums[group]);
            }
            for at in 0..N {
                for point in 0..TILE {
                    let four = _mm512_set1_epi32(i32::from_le_bytes(inputs[point][at]));
                    for group in 0..GROUPS {
                        let weights: __m512i = transmute(runs[group][at]);
                        wide[group][point] = _mm512_dpbusd_epi32(wide[group][point], four, weights);
                    }
                }
            }
            for group in 0..GROUPS {
                sums[group] = transmute::<[__m512i; TILE], Sums>(wide[group]);
            }
        }
    }

    #[inline(always)]
    fn add_run<const N: usize>(self, run: &[Quad; N], inputs: Inputs<N>, sums: &mut Sums) {
        // SAFETY: `self` proves AVX-512 with VNNI, and any bits are a valid array of integers or vector.
        unsafe {
            // Two sums for each point, as an instruction takes several cycles to finish.
            let mut wide: [[__m512i; TILE]; 2] =
                [transmute::<Sums, [__m512i; TILE]>(*sums), [_mm512_setzero_si512(); TILE]];
            for pair in 0..N.div_ceil(2) {
                for (wide, at) in wide.iter_mut().zip(2 * pair..N) {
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
    fn activate(self, sums: &[i32; LANES], units: &Units, write: Write, bytes: &mut [u8; LANES]) {
        // SAFETY: as above.
        unsafe {
            let sums: __m512i = transmute(*sums);
            let [scales, bias]: [__m512; 2] = transmute([units.scales, units.bias]);
            let value = _mm512_add_ps(_mm512_mul_ps(_mm512_cvtepi32_ps(sums), scales), bias);
            let whole = _mm512_cvtps_epi32(_mm512_min_ps(value, _mm512_set1_ps(TOP)));
            store(_mm512_cvtsepi32_epi8(whole), write, bytes);
        }
    }
}
