//! The floats between two layers.

use crate::conv::LANES;
use crate::conv::kernels::Line;
use crate::conv::kernels::floats::{Simd, Vector};

/// Sixteen channels.
pub(super) type Group = Line<f32>;

/// The sixteen of some `values` that make a group. Those that there are not are 0.
#[inline(always)]
pub(super) fn group(values: &[f32], index: usize) -> Group {
    let rest = values.get(index * LANES..).unwrap_or_default();
    let padded = || std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
    Line(rest.first_chunk().copied().unwrap_or_else(padded))
}

pub(super) fn groups(values: &[f32]) -> Vec<Group> {
    (0..values.len().div_ceil(LANES)).map(|index| group(values, index)).collect()
}

#[inline(always)]
pub(super) fn squares(simd: impl Simd, groups: &[Group]) -> f32 {
    let mut sums = Vector::all(simd, 0.0);
    for group in groups {
        let values = Vector::load(simd, &group.0);
        sums = sums + values * values;
    }
    sums.total()
}

/// The channels of each point, row by row, and then a point of zeros. Channels that fill a group are 0.
#[derive(Default)]
pub(super) struct Map {
    pub(super) values: Vec<Group>,
    pub(super) points: usize,
    pub(super) channels: usize,
    /// If a norm wrote it: the sum of each point's squares.
    pub(super) squares: Vec<f32>,
}

impl Map {
    /// Leaves the values to be written.
    pub(super) fn reshape(&mut self, points: usize, channels: usize) {
        (self.points, self.channels) = (points, channels);
        self.squares.clear();
        let (groups, zeros) = (self.groups(), Line([0.0; LANES]));
        self.values.resize(self.values.len().max((points + 1) * groups), zeros);
        self.values[points * groups..][..groups].fill(zeros);
    }

    #[inline(always)]
    pub(super) fn groups(&self) -> usize {
        self.channels.div_ceil(LANES)
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, Group> {
        self.values[..self.points * self.groups()].chunks_exact(self.groups())
    }

    #[inline(always)]
    pub(super) fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, Group> {
        let groups = self.groups();
        self.values[..self.points * groups].chunks_exact_mut(groups)
    }

    #[inline(always)]
    pub(super) fn get(&self, point: usize, channel: usize) -> f32 {
        self.values[point * self.groups() + channel / LANES].0[channel % LANES]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, point: usize, channel: usize, value: f32) {
        let at = point * self.groups() + channel / LANES;
        self.values[at].0[channel % LANES] = value;
    }

    pub(super) fn first_channel(&self) -> impl Iterator<Item = f32> {
        self.rows().map(|row| row[0].0[0])
    }

    /// Each channel's mean, then each mean times a measure of the square's size, and then `third`
    /// of the mean, that measure and the maximum.
    #[inline(always)]
    pub(super) fn pool(&self, simd: impl Simd, third: impl Fn(f32, f32, f32) -> f32) -> Vec<f32> {
        let (channels, size) = (self.channels, ((self.points as f32).sqrt() - 14.0) * 0.1);
        let mut pooled = vec![0.0; 3 * channels];
        for index in 0..self.groups() {
            let (mut sums, mut tops) = (Vector::all(simd, 0.0), Vector::all(simd, -1.0));
            for row in self.rows() {
                let values = Vector::load(simd, &row[index].0);
                (sums, tops) = (sums + values, tops.larger(values));
            }
            let (sums, tops) = (sums.lanes(), tops.lanes());
            for (lane, channel) in (index * LANES..channels).take(LANES).enumerate() {
                let mean = sums[lane] / self.points as f32;
                pooled[channel] = mean;
                pooled[channels + channel] = mean * size;
                pooled[2 * channels + channel] = third(mean, size, tops[lane]);
            }
        }
        pooled
    }
}
