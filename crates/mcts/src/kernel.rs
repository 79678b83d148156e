//! Choosing an instruction set at run time, so that a plain build gets the fast path.
#![allow(unsafe_code)]

use crate::params::Kernel;

impl Kernel {
    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        let all = [Kernel::Avx512, Kernel::Avx2, Kernel::Portable, Kernel::Scalar];
        all.into_iter().filter(|kernel| kernel.is_available()).collect()
    }

    /// The kernel that runs when this one is asked for: the fastest for `Auto`, and for one that the
    /// processor lacks. All give the same playouts.
    pub fn resolve(self) -> Kernel {
        if self.is_available() { self } else { Kernel::available()[0] }
    }

    #[inline(always)]
    pub(crate) fn is_available(self) -> bool {
        match self {
            Kernel::Portable | Kernel::Scalar => true,
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => x86::level() >= x86::AVX2,
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => x86::level() >= x86::AVX512,
            _ => false,
        }
    }

    /// Runs code compiled for this kernel's instruction set, or plainly if the processor lacks it.
    /// Only what is inlined gains, so mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            // SAFETY: the guards check for the features that each function is compiled with.
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 if Kernel::Avx512.is_available() => unsafe { x86::with_avx512(work) },
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 if Kernel::Avx2.is_available() => unsafe { x86::with_avx2(work) },
            _ => plainly(work),
        }
    }
}

/// Runs scalar code with the bit instructions that come with AVX2, if the processor has them.
/// AVX-512 makes such code no faster.
#[inline(always)]
pub(crate) fn fastest<R>(work: impl FnOnce() -> R) -> R {
    Kernel::Avx2.run(work)
}

#[inline(never)]
fn plainly<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    pub(super) const AVX2: u8 = 1;
    pub(super) const AVX512: u8 = 2;

    macro_rules! detected {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }

    #[inline(always)]
    pub(super) fn level() -> u8 {
        static LEVEL: LazyLock<u8> = LazyLock::new(|| {
            let avx2 = detected!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
            u8::from(avx2) + u8::from(avx2 && detected!("avx512f", "avx512bw", "avx512vl"))
        });
        *LEVEL
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl")]
    pub(super) fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
