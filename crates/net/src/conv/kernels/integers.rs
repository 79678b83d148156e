//! A whole number for each of 16 channels, in AVX2. Their arithmetic wraps around.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Mul, Shl, Sub};

use super::{Avx2, LANES};

macro_rules! vector {
    ($name:ident, $number:ty, $parts:literal, $all:ident, $add:ident, $sub:ident, $mul:ident, $shl:ident) => {
        /// Like an [`Avx2`], one of these proves that the processor has it.
        #[derive(Clone, Copy)]
        pub(crate) struct $name([__m256i; $parts]);

        impl $name {
            #[inline(always)]
            pub(crate) fn new(_: Avx2, lanes: [$number; LANES]) -> Self {
                // SAFETY: any bits are a valid vector.
                $name(unsafe { transmute::<[$number; LANES], [__m256i; $parts]>(lanes) })
            }

            #[inline(always)]
            pub(crate) fn lanes(self) -> [$number; LANES] {
                // SAFETY: any bits are valid integers.
                unsafe { transmute::<[__m256i; $parts], [$number; LANES]>(self.0) }
            }
        }

        vector!($name, $parts, Add<Self>, add, |a, b, part| $add(a, b.0[part]));
        vector!($name, $parts, Sub<Self>, sub, |a, b, part| $sub(a, b.0[part]));
        vector!($name, $parts, Mul<$number>, mul, |a, b, part| $mul(a, $all(b)));
        vector!($name, $parts, Shl<i32>, shl, |a, b, part| $shl(a, _mm_cvtsi32_si128(b)));
    };
    ($name:ident, $parts:literal, $Trait:ident<$Other:ty>, $method:ident, |$a:ident, $b:ident, $part:ident| $value:expr) => {
        impl $Trait<$Other> for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, $b: $Other) -> Self {
                for $part in 0..$parts {
                    let $a = self.0[$part];
                    // SAFETY: `self` proves AVX2.
                    self.0[$part] = unsafe { $value };
                }
                self
            }
        }
    };
}

vector!(
    Shorts,
    i16,
    1,
    _mm256_set1_epi16,
    _mm256_add_epi16,
    _mm256_sub_epi16,
    _mm256_mullo_epi16,
    _mm256_sll_epi16
);
vector!(
    Longs,
    i32,
    2,
    _mm256_set1_epi32,
    _mm256_add_epi32,
    _mm256_sub_epi32,
    _mm256_mullo_epi32,
    _mm256_sll_epi32
);

impl Shorts {
    #[inline(always)]
    pub(crate) fn of_bytes(_: Avx2, bytes: [u8; LANES]) -> Shorts {
        // SAFETY: the first argument proves AVX2, and any bits are a valid vector.
        Shorts([unsafe { _mm256_cvtepu8_epi16(transmute::<[u8; LANES], __m128i>(bytes)) }])
    }
}
