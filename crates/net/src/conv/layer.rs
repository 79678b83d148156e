//! A 3x3 convolution, by whichever way is fastest for the kernel and the square.

use super::pairs::{Paired, Rows};
#[cfg(target_arch = "x86_64")]
use super::tiles::{Job, Terms, Tiled};
use super::{Conv3, Image, Kernel, Write};

pub(crate) struct Layer {
    plain: Conv3,
    paired: Paired,
    #[cfg(target_arch = "x86_64")]
    tiled: Tiled,
}

/// Where layers do their work, on squares of one size.
pub(crate) struct Room {
    rows: Rows,
    #[cfg(target_arch = "x86_64")]
    terms: Terms,
}

impl Room {
    pub(crate) fn new(side: usize) -> Room {
        Room {
            rows: Rows::new(side),
            #[cfg(target_arch = "x86_64")]
            terms: Terms::default(),
        }
    }
}

impl From<Conv3> for Layer {
    fn from(plain: Conv3) -> Layer {
        Layer {
            paired: Paired::new(&plain),
            #[cfg(target_arch = "x86_64")]
            tiled: Tiled::default(),
            plain,
        }
    }
}

impl Layer {
    pub(crate) fn bias(&self) -> &Vec<f32> {
        &self.plain.bias
    }

    /// As [`Conv3::apply`].
    #[inline(always)]
    pub(crate) fn apply<K: Kernel>(
        &self,
        kernel: K,
        (input, room): (&Image, &mut Room),
        bias: &[f32],
        write: Write,
        output: &mut Image,
    ) {
        let plain = &self.plain;
        if K::ADDS_IN_32_BITS {
            return self.paired.apply(kernel, (plain, input, &mut room.rows), bias, write, output);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = kernel.as_avx2()
            && self
                .tiled
                .apply(kernel, Job { plain, input, terms: &mut room.terms, bias, write, output })
        {
            return;
        }
        plain.apply(kernel, input, bias, write, output);
    }
}
