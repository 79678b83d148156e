//! Convolutions in integers.
//!
//! An activation is a float from 0 to 6, held as a byte from 0 to 127. A weight is a signed byte,
//! with one scale for each output channel. `quantize` chooses those, `kernels` has the sums for
//! each instruction set, and this file has the loop that they share. `pairs` and `tiles` have shorter
//! ways, and `layer` chooses among the three.

pub(crate) mod kernels;
mod layer;
mod pairs;
mod quantize;
#[cfg(target_arch = "x86_64")]
mod tiles;

pub use kernels::Instructions;
pub(crate) use kernels::{Kernel, Work};
pub(crate) use layer::{Layer, Room};

use crate::file::{ModelError, Tensors};

/// Output channels are computed this many at a time, and every image is padded to a multiple.
pub(crate) const LANES: usize = 16;
/// The byte of the largest activation.
const TOP: f32 = 127.0;
/// What one step of an activation's byte is worth.
pub(crate) const STEP: f32 = 6.0 / TOP;
/// Points are computed this many at a time.
const TILE: usize = 5;
/// Three points of 16 channels.
const QUADS_IN_A_RUN: usize = 12;

/// The weights of four input channels in each of 16 outputs.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Quad([[i8; 4]; LANES]);

/// The channels of each point of a square, row by row, inside a frame of zeros and above a few more rows of them.
pub(crate) struct Image {
    bytes: Vec<u8>,
    pub(crate) side: usize,
    channels: usize,
    /// Each point's place in the framed square. The last is repeated, to fill a tile.
    places: Vec<usize>,
}

impl Image {
    pub(crate) fn new(side: usize, channels: usize) -> Image {
        let (points, channels) = (side * side, channels.next_multiple_of(LANES));
        let place = |point: usize| Image::place(side, point / side, point % side);
        let places =
            (0..points.next_multiple_of(TILE)).map(|it| place(it.min(points - 1))).collect();
        Image { bytes: vec![0; (Image::spare(side) + 1) * channels], side, channels, places }
    }

    /// The channels of a point, by its number.
    #[inline(always)]
    pub(crate) fn point(&self, point: usize) -> &[u8] {
        &self.bytes[self.places[point] * self.channels..][..self.channels]
    }

    /// The sum and the largest of 16 channels, from the `first`.
    #[inline(always)]
    pub(crate) fn sums_and_tops(&self, first: usize) -> ([u32; LANES], [u8; LANES]) {
        let (mut sums, mut tops) = ([0; LANES], [0; LANES]);
        for place in &self.places[..self.side * self.side] {
            let values = &self.bytes[place * self.channels + first..][..LANES];
            for lane in 0..LANES {
                sums[lane] += u32::from(values[lane]);
                tops[lane] = tops[lane].max(values[lane]);
            }
        }
        (sums, tops)
    }

    fn place(side: usize, row: usize, col: usize) -> usize {
        (row + 1) * (side + 2) + col + 1
    }

    /// A place that nothing reads. A tile may reach three rows and three points past the frame.
    fn spare(side: usize) -> usize {
        (side + 5) * (side + 2) + 3
    }

    /// Groups of 16 channels at a place, from the `first`.
    #[inline(always)]
    fn groups<const GROUPS: usize>(
        &mut self,
        place: usize,
        first: usize,
    ) -> &mut [[u8; LANES]; GROUPS] {
        let groups = self.bytes[place * self.channels + first * LANES..].as_chunks_mut().0;
        groups.first_chunk_mut().expect("channels are padded")
    }

    /// Sets each point's first channels to the bits of its number, lowest first.
    #[inline(always)]
    pub(crate) fn set_bits(&mut self, points: &[u16]) {
        for (&bits, place) in points.iter().zip(&self.places) {
            // One multiplication spreads seven bits over seven bytes.
            let spread = |bits: u16| {
                let bits = u64::from(bits);
                (((bits & 0x7f) * 0x0000_0408_1020_4081) | ((bits & 0x80) << 49))
                    & 0x0101_0101_0101_0101
            };
            let bytes = u128::from(spread(bits)) | u128::from(spread(bits >> 8)) << 64;
            self.bytes[place * self.channels..][..LANES].copy_from_slice(&bytes.to_le_bytes());
        }
    }
}

/// A convolution of `SIDE` by `SIDE` points.
///
/// A run is `QUADS` quads of one kernel row, whose inputs are adjacent bytes. The weights are
/// scaled so that a run can be summed in 16 bits, which nearly doubles the speed of AVX2.
pub(crate) struct Conv<const SIDE: usize, const QUADS: usize> {
    /// By 16 outputs, then by kernel row, then along that row.
    runs: Vec<[Quad; QUADS]>,
    /// What one unit of each output's sum is worth, in steps of an activation.
    scales: Vec<f32>,
    pub(crate) bias: Vec<f32>,
}

pub(crate) type Conv3 = Conv<3, QUADS_IN_A_RUN>;
pub(crate) type Conv1 = Conv<1, 4>;

/// The scales and the biases of 16 outputs, in steps of an activation.
pub(crate) struct Units {
    scales: [f32; LANES],
    bias: [f32; LANES],
}

/// Whether a result is added to what the output holds, as at the end of a residual block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Write {
    Replace,
    Add,
}

impl<const SIDE: usize, const QUADS: usize> Conv<SIDE, QUADS> {
    /// Reads a layer. One step of its input's bytes is worth `step`.
    pub(crate) fn read(
        file: &mut Tensors,
        layer: &str,
        [outputs, inputs]: [usize; 2],
        step: f32,
    ) -> Result<Self, ModelError> {
        let weights = file.take(&format!("{layer}.weight"), &[outputs, inputs, SIDE, SIDE])?;
        let mut bias = file.take(&format!("{layer}.bias"), &[outputs])?;
        bias.resize(outputs.next_multiple_of(LANES), 0.0);
        let padded = inputs.next_multiple_of(LANES);
        let runs_an_output = SIDE * SIDE * padded / (4 * QUADS);
        let mut runs = vec![[Quad([[0; 4]; LANES]); QUADS]; bias.len() / LANES * runs_an_output];
        let mut scales = vec![0.0; bias.len()];
        for (output, weights) in weights.chunks_exact(inputs * SIDE * SIDE).enumerate() {
            let weight = |at: usize| weights.get(at % padded * SIDE * SIDE + at / padded).copied();
            let row: Vec<f32> =
                (0..SIDE * SIDE * padded).map(|at| weight(at).unwrap_or(0.0)).collect();
            let (unit, whole) = quantize::quantize(&row, 4 * QUADS);
            scales[output] = unit * step / STEP;
            let quads = runs[output / LANES * runs_an_output..].as_flattened_mut();
            for (quad, four) in quads.iter_mut().zip(whole.as_chunks().0) {
                quad.0[output % LANES] = *four;
            }
        }
        Ok(Conv { runs, scales, bias })
    }

    /// The runs of each 16 outputs.
    #[inline(always)]
    fn groups(&self) -> impl Iterator<Item = &[[Quad; QUADS]]> {
        self.runs.chunks_exact(self.runs.len() * LANES / self.scales.len())
    }

    #[inline(always)]
    fn units(&self, group: usize, bias: &[f32]) -> Units {
        let scales = self.scales.as_chunks().0[group];
        Units { scales, bias: bias.as_chunks().0[group].map(|bias| bias * (1.0 / STEP)) }
    }

    /// Convolves, adds `bias` in place of the layer's own, and clips to the range of an activation.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        kernel: impl Kernel,
        input: &Image,
        bias: &[f32],
        write: Write,
        output: &mut Image,
    ) {
        let runs_a_row = SIDE * input.channels / (4 * QUADS);
        let (row_bytes, corner) = ((input.side + 2) * input.channels, SIDE / 2 * (input.side + 3));
        let points = input.side * input.side;
        for (group, runs) in self.groups().enumerate() {
            let units = self.units(group, bias);
            for (tile, places) in input.places.as_chunks::<TILE>().0.iter().enumerate() {
                let mut windows = [&input.bytes[..]; TILE];
                let length = (SIDE - 1) * row_bytes + SIDE * input.channels;
                for point in 0..TILE {
                    windows[point] =
                        &input.bytes[(places[point] - corner) * input.channels..][..length];
                }
                let mut sums = [[0; LANES]; TILE];
                // The frame adds nothing.
                let above = usize::from((tile + 1) * TILE <= input.side);
                let below = usize::from(tile * TILE + input.side >= points);
                for row in SIDE / 2 * above..SIDE - SIDE / 2 * below {
                    for along in 0..runs_a_row {
                        let start = row * row_bytes + along * 4 * QUADS;
                        kernel.add_run(
                            &runs[row * runs_a_row + along],
                            inputs(windows, start),
                            &mut sums,
                        );
                    }
                }
                for (sums, place) in sums.iter().zip(places).take(points - tile * TILE) {
                    let [bytes] = output.groups(*place, group);
                    kernel.activate(sums, &units, write, bytes);
                }
            }
        }
    }
}

/// The inputs of a run at each point of a tile.
#[inline(always)]
fn inputs<const QUADS: usize>(windows: [&[u8]; TILE], start: usize) -> kernels::Inputs<'_, QUADS> {
    let mut inputs = [&[[0; 4]; QUADS]; TILE];
    for point in 0..TILE {
        let fours = windows[point][start..start + 4 * QUADS].as_chunks().0;
        inputs[point] = fours.try_into().expect("that is a run");
    }
    inputs
}
