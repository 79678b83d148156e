//! Global pooling, and fully connected layers.

use crate::conv::{Image, LANES, STEP};
use crate::file::{ModelError, Tensors};

pub(crate) struct Dense {
    /// For each input, its weight in each output.
    pub(crate) weights: Vec<f32>,
    pub(crate) outputs: usize,
}

impl Dense {
    pub(crate) fn read(
        file: &mut Tensors,
        layer: &str,
        [outputs, inputs]: [usize; 2],
    ) -> Result<Dense, ModelError> {
        let rows = file.take(&format!("{layer}.weight"), &[outputs, inputs])?;
        let weights =
            (0..rows.len()).map(|at| rows[at % outputs * inputs + at / outputs]).collect();
        Ok(Dense { weights, outputs })
    }

    /// Adds the layer's result to the first of `sums`.
    #[inline(always)]
    pub(crate) fn add(&self, inputs: &[f32], sums: &mut [f32]) {
        // Input by input, so that vectors change no sum's order. The sums stay in registers, and two
        // vectors of them wait less for each other than one.
        let (twos, rest) = sums[..self.outputs].as_chunks_mut::<{ 2 * LANES }>();
        let (ones, rest) = rest.as_chunks_mut::<LANES>();
        for (at, sums) in twos.iter_mut().enumerate() {
            self.add_to(inputs, 2 * at * LANES, sums);
        }
        for sums in ones {
            self.add_to(inputs, 2 * twos.len() * LANES, sums);
        }
        for (at, sum) in (self.outputs - rest.len()..).zip(rest) {
            self.add_to(inputs, at, std::array::from_mut(sum));
        }
    }

    #[inline(always)]
    fn add_to<const N: usize>(&self, inputs: &[f32], first: usize, sums: &mut [f32; N]) {
        let mut kept = *sums;
        for (at, &input) in inputs.iter().enumerate() {
            let weights = &self.weights[at * self.outputs + first..][..N];
            for lane in 0..N {
                kept[lane] += input * weights[lane];
            }
        }
        *sums = kept;
    }
}

/// Each channel's mean, then each one's mean times a measure of the board's size, then each one's
/// maximum. The second lets one network count on every size (Wu, 2019).
#[inline(always)]
pub(crate) fn pool(image: &Image, channels: usize, pooled: &mut Vec<f32>) {
    pooled.resize(3 * channels, 0.0);
    let (share, size) =
        (STEP / (image.side * image.side) as f32, (image.side as f32 - 14.0) / 10.0);
    for first in (0..channels).step_by(LANES) {
        let (sums, tops) = image.sums_and_tops(first);
        for (lane, channel) in (first..channels.min(first + LANES)).enumerate() {
            let mean = sums[lane] as f32 * share;
            pooled[channel] = mean;
            pooled[channels + channel] = mean * size;
            pooled[2 * channels + channel] = f32::from(tops[lane]) * STEP;
        }
    }
}
