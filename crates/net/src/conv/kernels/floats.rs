//! Sixteen floats at a time, in AVX-512, AVX2 or plain code. All give the same bits.

use std::ops::{Add, Div, Mul, Sub};
#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

use super::LANES;

pub(crate) type Lanes = [f32; LANES];

/// An instruction set. A value of such a type proves that the processor has it.
pub(crate) trait Simd: Copy {
    type Vector: Copy;
    /// How many sums a matrix product can keep in registers. It divides `LANES`.
    #[cfg(target_arch = "x86_64")]
    const ROWS: usize;

    /// Compiles `work`, which must be inlined, for these instructions.
    #[cfg(target_arch = "x86_64")]
    fn run(self, work: impl FnOnce());
    fn load(self, lanes: &Lanes) -> Self::Vector;
    fn lanes(self, vector: Self::Vector) -> Lanes;
    fn all(self, value: f32) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn times(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn over(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `if a > b { a } else { b }`
    fn larger(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Moves the lowest bits to the exponent.
    fn raise(self, a: Self::Vector) -> Self::Vector;
    /// Adds the upper half of the lanes to the lower, until one is left.
    fn total(self, a: Self::Vector) -> f32;
    /// `sum + a * b`
    fn plus(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// Runs some code with `$simd` for these [`Instructions`](super::Instructions). All that it calls must be inlined.
macro_rules! in_vectors {
    ($instructions:expr, |$simd:ident| $body:expr) => {{
        use $crate::conv::kernels::floats;
        match $instructions {
            #[cfg(target_arch = "x86_64")]
            $crate::Instructions::Avx512 => in_vectors!(@with floats::Avx512, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::Instructions::Avx2 => in_vectors!(@with floats::Avx2, $simd, $body),
            _ => {
                let $simd = floats::Plain;
                $body
            }
        }
    }};
    (@with $kind:ty, $simd:ident, $body:expr) => {{
        let $simd = <$kind>::here().expect("the processor has these instructions");
        floats::Simd::run(
            $simd,
            #[inline(always)]
            || $body,
        )
    }};
}

pub(crate) use in_vectors;

/// A vector with operators.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd>(pub(crate) S, pub(crate) S::Vector);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub(crate) fn load(simd: S, lanes: &Lanes) -> Self {
        Vector(simd, simd.load(lanes))
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Lanes {
        self.0.lanes(self.1)
    }

    #[inline(always)]
    pub(crate) fn all(simd: S, value: f32) -> Self {
        Vector(simd, simd.all(value))
    }

    #[inline(always)]
    pub(crate) fn larger(self, other: Self) -> Self {
        Vector(self.0, self.0.larger(self.1, other.1))
    }

    /// `self + other * factor`, rounded once.
    #[inline(always)]
    pub(crate) fn plus(self, other: Self, factor: f32) -> Self {
        Vector(self.0, self.0.plus(self.1, other.1, self.0.all(factor)))
    }

    /// The sum of the lanes, in one order whatever the instructions.
    #[inline(always)]
    pub(crate) fn total(self) -> f32 {
        self.0.total(self.1)
    }

    /// e to this power, to six digits. Powers beyond 30 either way are taken as 30.
    #[inline(always)]
    pub(crate) fn exp(self) -> Self {
        // Adding this leaves a whole number, with the exponent's bias, in the lowest bits.
        const ROUND: f32 = super::ROUND + 127.0;
        let least = Vector::all(self.0, -30.0);
        let power = (self.larger(least) * -1.0).larger(least) * -std::f32::consts::LOG2_E;
        let whole = power + ROUND;
        let rest = (power - (whole - ROUND)) * std::f32::consts::LN_2;
        let mut series = rest * (1.0 / 720.0) + 1.0 / 120.0;
        for factor in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series * rest + factor;
        }
        series * Vector(self.0, self.0.raise(whole.1))
    }
}

macro_rules! operators {
    ($($name:ident::$operator:ident = $method:ident),+) => {$(
        impl<S: Simd> $name for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $operator(self, other: Self) -> Self {
                Vector(self.0, self.0.$method(self.1, other.1))
            }
        }

        impl<S: Simd> $name<f32> for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $operator(self, other: f32) -> Self {
                self.$operator(Vector::all(self.0, other))
            }
        }
    )+};
}

operators!(Add::add = add, Sub::sub = sub, Mul::mul = times, Div::div = over);

/// Whatever the compiler makes of arrays.
#[derive(Clone, Copy)]
pub(crate) struct Plain;

macro_rules! lane_by_lane {
    ($($method:ident($($vector:ident),+) = $value:expr;)+) => {$(
        #[inline(always)]
        fn $method(self, $($vector: Lanes),+) -> Lanes {
            let mut result = [0.0; LANES];
            for lane in 0..LANES {
                $(let $vector = $vector[lane];)+
                result[lane] = $value;
            }
            result
        }
    )+};
}

impl Simd for Plain {
    type Vector = Lanes;
    #[cfg(target_arch = "x86_64")]
    const ROWS: usize = 2;

    #[cfg(target_arch = "x86_64")]
    fn run(self, work: impl FnOnce()) {
        work();
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Lanes {
        *lanes
    }

    #[inline(always)]
    fn all(self, value: f32) -> Lanes {
        [value; LANES]
    }

    #[inline(always)]
    fn total(self, a: Lanes) -> f32 {
        let four: [f32; 4] =
            std::array::from_fn(|at| (a[at] + a[at + 8]) + (a[at + 4] + a[at + 12]));
        (four[0] + four[2]) + (four[1] + four[3])
    }

    lane_by_lane! {
        lanes(a) = a;
        add(a, b) = a + b;
        sub(a, b) = a - b;
        times(a, b) = a * b;
        over(a, b) = a / b;
        larger(a, b) = if a > b { a } else { b };
        raise(a) = f32::from_bits(a.to_bits() << 23);
        plus(sum, a, b) = a.mul_add(b, sum);
    }
}

#[cfg(target_arch = "x86_64")]
macro_rules! simd {
    (
        $name:ident = [$part:ty; $parts:literal], features = [$($feature:tt),+], rows = $rows:literal;
        all = $all:ident;
        $($method:ident($($vector:ident),+) = $value:expr;)+
    ) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name(pub(super) ());

        impl $name {
            pub(crate) fn here() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }
        }

        // SAFETY, for each of these: `self` proves the features, and a vector is sixteen floats.
        impl Simd for $name {
            type Vector = [$part; $parts];
            const ROWS: usize = $rows;

            #[inline(always)]
            fn run(self, work: impl FnOnce()) {
                $(#[target_feature(enable = $feature)])+
                fn run(work: impl FnOnce()) {
                    work();
                }
                unsafe { run(work) }
            }

            #[inline(always)]
            fn load(self, lanes: &Lanes) -> Self::Vector {
                unsafe { transmute::<Lanes, Self::Vector>(*lanes) }
            }

            #[inline(always)]
            fn lanes(self, vector: Self::Vector) -> Lanes {
                unsafe { transmute::<Self::Vector, Lanes>(vector) }
            }

            #[inline(always)]
            fn all(self, value: f32) -> Self::Vector {
                [unsafe { $all(value) }; $parts]
            }

            #[inline(always)]
            fn total(self, a: Self::Vector) -> f32 {
                unsafe {
                    let [low, high] = transmute::<Lanes, [__m256; 2]>(self.lanes(a));
                    let [low, high] = transmute::<__m256, [__m128; 2]>(_mm256_add_ps(low, high));
                    let four = _mm_add_ps(low, high);
                    let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
                    _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
                }
            }

            $(
                #[inline(always)]
                fn $method(self, $($vector: Self::Vector),+) -> Self::Vector {
                    let mut result = self.all(0.0);
                    for part in 0..$parts {
                        $(let $vector = $vector[part];)+
                        result[part] = unsafe { $value };
                    }
                    result
                }
            )+
        }
    };
}

#[cfg(target_arch = "x86_64")]
simd! {
    Avx2 = [__m256; 2], features = ["avx2", "fma"], rows = 4;
    all = _mm256_set1_ps;
    add(a, b) = _mm256_add_ps(a, b);
    sub(a, b) = _mm256_sub_ps(a, b);
    times(a, b) = _mm256_mul_ps(a, b);
    over(a, b) = _mm256_div_ps(a, b);
    larger(a, b) = _mm256_max_ps(a, b);
    raise(a) = _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(a)));
    plus(sum, a, b) = _mm256_fmadd_ps(a, b, sum);
}

#[cfg(target_arch = "x86_64")]
simd! {
    Avx512 = [__m512; 1], features = ["avx512f"], rows = 16;
    all = _mm512_set1_ps;
    add(a, b) = _mm512_add_ps(a, b);
    sub(a, b) = _mm512_sub_ps(a, b);
    times(a, b) = _mm512_mul_ps(a, b);
    over(a, b) = _mm512_div_ps(a, b);
    larger(a, b) = _mm512_max_ps(a, b);
    raise(a) = _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(a)));
    plus(sum, a, b) = _mm512_fmadd_ps(a, b, sum);
}
