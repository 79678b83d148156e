//! Attention among the points, with rotary positions in two dimensions. Several heads may share keys and values.

use super::MAX_SIDE;
use super::blocks;
use super::file::{File, MAX_CHANNELS, Result};
use super::map::Map;
use super::matrix::{Bench, Conv};
use super::norm::Norm;
use super::number::Number;
use crate::Instructions;
use crate::conv::kernels::Line;
use crate::conv::kernels::floats::{Plain, Simd, Vector, in_vectors};
use crate::conv::{LANES, Write};

pub(super) struct Attention<N: Number> {
    heads: usize,
    key_heads: usize,
    key_width: usize,
    value_width: usize,
    /// Of the queries, the keys and the values.
    projections: [Conv<N>; 3],
    pub(super) output: Conv<N>,
    /// For each point of the largest square, key head and pair of channels: its angle's sine and cosine.
    turns: Vec<(f32, f32)>,
}

/// What one head works in. Its products are of two activations, and are always in floats.
pub(super) struct Room {
    bench: Bench<f32>,
    maps: [Map; 3],
}

impl Room {
    pub(super) fn new(side: usize, instructions: Instructions) -> Room {
        Room { bench: Bench::new(side, instructions), maps: Default::default() }
    }
}

/// For each key head and pair of channels, the angle of one step across and of one down.
fn read_angles(file: &mut File, heads: usize, pairs: usize, are_learned: bool) -> Result<Vec<f32>> {
    file.begin()?;
    if are_learned {
        [heads, pairs, 2].into_iter().try_for_each(|length| file.exactly(length, "shape"))?;
        return file.floats(2 * heads * pairs);
    }
    let base = file.positive()?;
    let angle = |step: usize| 1.0 / libm::powf(base, (2 * step) as f32 / pairs as f32);
    let of_pair = |pair: usize| match pair.checked_sub(pairs / 2) {
        None => [0.0, angle(pair)],
        Some(step) => [angle(step), 0.0],
    };
    Ok((0..heads).flat_map(|_| 0..pairs).flat_map(of_pair).collect())
}

impl<N: Number> Attention<N> {
    pub(super) fn read(file: &mut File, width: usize) -> Result<(Norm, Self)> {
        let (heads, key_heads) = (file.count("heads")?, file.count("heads of keys")?);
        let (key_width, value_width) = (file.count("channels")?, file.count("channels")?);
        let (is_rotary, is_learned) = (file.flag("position")?, file.flag("position")?);
        if !heads.is_multiple_of(key_heads)
            || is_rotary && !key_width.is_multiple_of(2)
            || heads * key_width.max(value_width) > MAX_CHANNELS
        {
            return file.refuse(format!(
                "has {heads} heads and {key_heads} of keys, with {key_width} and {value_width} channels"
            ));
        }
        let norm = Norm::bare_rms(file, width)?;
        let mut layer = |from, to| file.matrix(from, Some(to)).map(Conv::from);
        let projections = [
            layer(width, heads * key_width)?,
            layer(width, key_heads * key_width)?,
            layer(width, key_heads * value_width)?,
        ];
        let output = layer(heads * value_width, width)?;
        let angles = is_rotary.then(|| read_angles(file, key_heads, key_width / 2, is_learned));
        let angles = angles.transpose()?.unwrap_or_default();
        let of_point = |point: usize| {
            let (x, y) = ((point % MAX_SIDE) as f32, (point / MAX_SIDE) as f32);
            angles
                .as_chunks()
                .0
                .iter()
                .map(move |[across, down]| libm::sincosf(x * across + y * down))
        };
        let turns = (0..MAX_SIDE * MAX_SIDE).flat_map(of_point).collect();
        Ok((
            norm,
            Attention { heads, key_heads, key_width, value_width, projections, output, turns },
        ))
    }

    /// Turns each pair of the queries' or the keys' channels by its point's angle.
    fn turn(&self, map: &mut Map, side: usize) {
        if self.turns.is_empty() {
            return;
        }
        let (pairs, sharing) = (self.key_width / 2, map.channels / self.key_width / self.key_heads);
        for (point, row) in map.rows_mut().enumerate() {
            let place = (point / side * MAX_SIDE + point % side) * self.key_heads * pairs;
            let mut channels = row.iter_mut().flat_map(|group| group.0.as_chunks_mut().0);
            for turns in self.turns[place..][..self.key_heads * pairs].chunks_exact(pairs) {
                for _ in 0..sharing {
                    for (&(sin, cos), [a, b]) in turns.iter().zip(&mut channels) {
                        (*a, *b) = (*a * cos - *b * sin, *a * sin + *b * cos);
                    }
                }
            }
        }
    }

    /// The input of `output`.
    pub(super) fn attend(&self, input: Map, room: &mut blocks::Room<N>) -> Map {
        let [mut queries, mut keys, values] =
            self.projections.each_ref().map(|layer| room.convolved(layer, &input));
        self.turn(&mut queries, room.side);
        self.turn(&mut keys, room.side);
        let (points, mut found) = (input.points, input);
        found.reshape(points, self.heads * self.value_width);
        found.values.fill(Line([0.0; LANES]));
        let Room { bench, maps: [query, weights, mixed] } = &mut room.heads;
        let (mut by_key, mut by_value) = (
            Conv::empty(self.key_width, points, false),
            Conv::empty(points, self.value_width, false),
        );
        let (sharing, scale) = (self.heads / self.key_heads, 1.0 / (self.key_width as f32).sqrt());
        for head in 0..self.heads {
            if head.is_multiple_of(sharing) {
                let first = head / sharing * self.key_width;
                // The point after the last has zeros.
                by_key.fill(Plain, self.key_width, |channel, index| {
                    let point = |lane: usize| (index * LANES + lane).min(points);
                    Line(std::array::from_fn(|lane| scale * keys.get(point(lane), first + channel)))
                });
                let first = head / sharing * self.value_width;
                by_value.fill(Plain, points, |point, index| {
                    part(&values, point, first, self.value_width, index)
                });
            }
            query.reshape(points, self.key_width);
            for (point, row) in query.rows_mut().enumerate() {
                for (index, group) in row.iter_mut().enumerate() {
                    *group = part(&queries, point, head * self.key_width, self.key_width, index);
                }
            }
            by_key.apply(bench, query, Write::Replace, weights);
            let mut shares = Vec::with_capacity(points);
            in_vectors!(bench.instructions, |simd| for row in weights.rows_mut() {
                shares.push(1.0 / exponentiate(simd, row, points));
            });
            by_value.apply(bench, weights, Write::Replace, mixed);
            for (point, share) in shares.into_iter().enumerate() {
                for channel in 0..self.value_width {
                    found.set(
                        point,
                        head * self.value_width + channel,
                        share * mixed.get(point, channel),
                    );
                }
            }
        }
        [values, keys, queries].into_iter().for_each(|map| room.give(map));
        found
    }
}

/// One group of a head's channels, which begin at the `first`.
#[inline(always)]
fn part(map: &Map, point: usize, first: usize, width: usize, index: usize) -> Line<f32> {
    if first.is_multiple_of(LANES) && (index + 1) * LANES <= width {
        return map.values[point * map.groups() + first / LANES + index];
    }
    Line(std::array::from_fn(|lane| match index * LANES + lane {
        channel if channel < width => map.get(point, first + channel),
        _ => 0.0,
    }))
}

/// A softmax of `count` numbers, less the division. Gives their sum.
#[inline(always)]
fn exponentiate(simd: impl Simd, row: &mut [Line<f32>], count: usize) -> f32 {
    let last = row.len() - 1;
    row[last].0[count - last * LANES..].fill(f32::MIN);
    let (mut tops, mut sums) = (Vector::all(simd, f32::MIN), Vector::all(simd, 0.0));
    for group in &*row {
        tops = tops.larger(Vector::load(simd, &group.0));
    }
    let top = tops.lanes().into_iter().fold(f32::MIN, f32::max);
    for group in row {
        let powers = (Vector::load(simd, &group.0) - top).exp();
        (group.0, sums) = (powers.lanes(), sums + powers);
    }
    sums.total()
}
