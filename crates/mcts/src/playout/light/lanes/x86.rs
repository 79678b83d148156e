//! What the AVX2 and AVX-512 lanes share: a type that wraps a register, from a list of intrinsics.

/// Defines a [`Lanes`](super::Lanes) type.
///
/// Its methods call intrinsics with no check of the processor. That is sound because the type is
/// private to a module whose `queue`, the only way to its use, asserts that `$kernel` is available.
macro_rules! register_lanes {
    (
        $name:ident($register:ty) = [$word:ty; $count:literal], $kernel:expr;
        $($operator:ident::$method:ident = $bitwise:ident;)*
        { $(fn $function:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)* }
        splat = $splat:ident, without = $and_not:ident, plus = $plus:ident, plus_capped = $capped:ident, minus = $minus:ident,
        up = $up:ident, down = $down:ident;
    ) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($register);

        $(impl std::ops::$operator for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $bitwise(self.0, other.0) })
            }
        })*

        impl $name {
            $(#[inline(always)] fn $function($($argument: $type),*) -> $output { unsafe { $body } })*
        }

        impl Lanes for $name {
            const KERNEL: Kernel = $kernel;
            const COUNT: usize = $count;
            const BITS: u32 = <$word>::BITS;
            // SAFETY: a register is plain bits.
            const ZERO: Self = unsafe { std::mem::zeroed() };

            #[inline(always)]
            fn lane(&self, lane: usize) -> u32 {
                // SAFETY: the register is `$count` words, and the index is less than that.
                unsafe { *std::ptr::from_ref(self).cast::<$word>().add(lane % $count) }.into()
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, word: u32) {
                // SAFETY: as in `lane`.
                unsafe { *std::ptr::from_mut(self).cast::<$word>().add(lane % $count) = word as $word }
            }

            #[inline(always)]
            fn splat(word: u32) -> Self {
                Self(unsafe { $splat(word as _) })
            }

            #[inline(always)]
            fn without(self, other: Self) -> Self {
                Self(unsafe { $and_not(other.0, self.0) })
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                Self(unsafe { $plus(self.0, other.0) })
            }

            #[inline(always)]
            fn plus_capped(self, other: Self) -> Self {
                Self(unsafe { $capped(self.0, other.0) })
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                Self(unsafe { $minus(self.0, other.0) })
            }

            #[inline(always)]
            fn up(self, bits: u32) -> Self {
                Self(unsafe { $up(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn down(self, bits: u32) -> Self {
                Self(unsafe { $down(self.0, _mm_cvtsi32_si128(bits as i32)) })
            }

            #[inline(always)]
            fn equals(self, other: Self) -> Self {
                Self(Self::equal(self.0, other.0))
            }

            #[inline(always)]
            fn exceeds(self, other: Self) -> Self {
                Self(Self::greater(self.0, other.0))
            }

            #[inline(always)]
            fn count_ones(self) -> Self {
                Self(Self::ones(self.0))
            }

            #[inline(always)]
            fn any(self) -> bool {
                any(self.0)
            }

            #[inline(always)]
            fn bitmap(self) -> u32 {
                Self::signs(self.0)
            }
        }
    };
}

pub(super) use register_lanes;

/// The number of ones in each value of a nibble, as two little-endian words for a byte shuffle.
pub(super) const NIBBLE_ONES: (i64, i64) = (0x0302_0201_0201_0100, 0x0403_0302_0302_0201);
