//! A 3x3 convolution of two rows at once, with four rows of products in place of six.
//!
//! This is Winograd's F(2, 3), down the columns. With input rows a, b, c, d and kernel rows x, y, z:
//!
//! ```text
//! p = (a - c) x     q = (b + c)(x + y + z)     r = (c - b)(x - y + z)     s = (d - b) z
//! upper = (q + r) / 2 + p                      lower = (q - r) / 2 + s
//! ```
//!
//! An activation has seven bits, so each sum of two fits a byte, and the results are exactly those of
//! the plain convolution. The products overflow 16 bits, so it suits only a kernel that adds in 32.

use super::kernels::Sums;
use super::{Conv3, Image, Kernel, LANES, QUADS_IN_A_RUN as QUADS, Quad, TILE, Write};

/// What is added to the inputs of p, q, r and s, to keep them from going below zero.
const LIFTS: [u8; 4] = [LIFT, 0, LIFT, LIFT];
const LIFT: u8 = 128;

/// For each 16 outputs of a layer, the weights of p, q, r and s, if the processor can use them.
pub(super) struct Paired {
    terms: Vec<[Term; 4]>,
}

struct Term {
    runs: Vec<[Quad; QUADS]>,
    /// What the few weights that overflow a byte have left over, with the place of their inputs.
    rests: Vec<(usize, [Quad; 1])>,
    /// Cancels the lift.
    start: [i32; LANES],
}

impl Term {
    /// The sum of a kernel's three rows, each times its factor.
    fn new(rows: &[Quad], factors: [i32; 3], lift: u8) -> Term {
        let length = rows.len() / 3;
        let (mut quads, mut rests, mut start) = (Vec::new(), Vec::new(), [0; LANES]);
        for at in 0..length {
            let mut left = [0; 4 * LANES];
            for (row, factor) in factors.into_iter().enumerate() {
                let weights = rows[row * length + at].0.as_flattened();
                left.iter_mut().zip(weights).for_each(|(sum, &it)| *sum += factor * i32::from(it));
            }
            for (start, four) in start.iter_mut().zip(left.as_chunks::<4>().0) {
                *start -= i32::from(lift) * four.iter().sum::<i32>();
            }
            quads.push(take_bytes(&mut left));
            while left != [0; 4 * LANES] {
                rests.push((4 * at, [take_bytes(&mut left)]));
            }
        }
        Term { runs: quads.as_chunks().0.to_vec(), rests, start }
    }
}

/// One term's sums in each group, at the points whose inputs begin at `starts`.
#[inline(always)]
fn sums<const GROUPS: usize>(
    kernel: impl Kernel,
    (groups, term): (&[[Term; 4]; GROUPS], usize),
    bytes: &[u8],
    starts: [usize; TILE],
) -> [Sums; GROUPS] {
    let count = groups[0][term].runs.len();
    let (mut sums, mut weights) =
        ([[[0; LANES]; TILE]; GROUPS], [&groups[0][term].runs[..]; GROUPS]);
    let mut windows = [bytes; TILE];
    for point in 0..TILE {
        windows[point] = &bytes[starts[point]..][..4 * QUADS * count];
    }
    for group in 0..GROUPS {
        let Term { runs, rests, start } = &groups[group][term];
        (sums[group], weights[group]) = ([*start; TILE], &runs[..count]);
        for (start, rest) in rests {
            kernel.add_run(rest, super::inputs(windows, *start), &mut sums[group]);
        }
    }
    for along in 0..count {
        let runs = weights.map(|runs| &runs[along]);
        kernel.add_runs(runs, super::inputs(windows, 4 * QUADS * along), &mut sums);
    }
    sums
}

/// Takes from each weight as much as a byte holds.
fn take_bytes(weights: &mut [i32; 4 * LANES]) -> Quad {
    let mut quad = Quad([[0; 4]; LANES]);
    for (byte, weight) in quad.0.as_flattened_mut().iter_mut().zip(weights) {
        *byte = (*weight).clamp(-128, 127) as i8;
        *weight -= i32::from(*byte);
    }
    quad
}

impl Paired {
    pub(super) fn new(plain: &Conv3) -> Paired {
        const FACTORS: [[i32; 3]; 4] = [[1, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 1]];
        let terms = |runs: &[[Quad; QUADS]]| {
            std::array::from_fn(|term| Term::new(runs.as_flattened(), FACTORS[term], LIFTS[term]))
        };
        let is_useful = super::Instructions::Avx512.is_available();
        Paired { terms: plain.groups().filter(|_| is_useful).map(terms).collect() }
    }

    /// As [`Conv3::apply`], with `rows` to work in.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        kernel: impl Kernel,
        (plain, input, rows): (&Conv3, &Image, &mut Rows),
        bias: &[f32],
        write: Write,
        output: &mut Image,
    ) {
        rows.fill(input);
        let mut done = 0;
        while done < self.terms.len() {
            let job = (kernel, &*rows, bias, write, &mut *output);
            // Several groups share each load of an input.
            done += match self.terms.len() - done {
                1 => self.sweep::<1>(plain, done, job),
                2 | 4 => self.sweep::<2>(plain, done, job),
                _ => self.sweep::<3>(plain, done, job),
            };
        }
    }

    /// Computes `GROUPS` groups of 16 outputs from the `first`, and returns `GROUPS`.
    #[inline(always)]
    fn sweep<const GROUPS: usize>(
        &self,
        plain: &Conv3,
        first: usize,
        (kernel, rows, bias, write, output): (impl Kernel, &Rows, &[f32], Write, &mut Image),
    ) -> usize {
        let (side, row_bytes) = (output.side, (output.side + 2) * rows.channels);
        let groups = self.terms[first..].first_chunk::<GROUPS>().expect("there are so many");
        let units: [_; GROUPS] = std::array::from_fn(|group| plain.units(first + group, bias));
        for tile in rows.points.as_chunks::<TILE>().0 {
            let starts = tile.map(|it| 4 * it.pair * row_bytes + it.col * rows.channels);
            let q = sums(kernel, (groups, 1), &rows.bytes[row_bytes..], starts);
            let r = sums(kernel, (groups, 2), &rows.bytes[2 * row_bytes..], starts);
            // The last row of an odd square has no lower one.
            for half in 0..(side - 2 * tile[0].pair).min(2) {
                let own =
                    sums(kernel, (groups, 3 * half), &rows.bytes[3 * half * row_bytes..], starts);
                for (at, point) in tile.iter().enumerate() {
                    let bytes = output.groups::<GROUPS>(point.places[half], first);
                    for (group, units) in units.iter().enumerate() {
                        let sums =
                            kernel.join([&q[group][at], &r[group][at], &own[group][at]], half == 1);
                        kernel.activate(&sums, units, write, &mut bytes[group]);
                    }
                }
            }
        }
        GROUPS
    }
}

/// The inputs of p, q, r and s for each pair of rows of a square.
pub(super) struct Rows {
    bytes: Vec<u8>,
    channels: usize,
    points: Vec<Point>,
}

#[derive(Clone, Copy)]
struct Point {
    pair: usize,
    col: usize,
    /// Where the upper and lower results go. Those that only fill a tile go to the spare place.
    places: [usize; 2],
}

impl Rows {
    pub(super) fn new(side: usize) -> Rows {
        let count = side.div_ceil(2) * side;
        let point = |at: usize| {
            let real = at.min(count - 1);
            let (pair, col) = (real / side, real % side);
            let place = |row: usize| match at == real && row < side {
                true => Image::place(side, row, col),
                false => Image::spare(side),
            };
            Point { pair, col, places: [2 * pair, 2 * pair + 1].map(place) }
        };
        Rows {
            bytes: Vec::new(),
            channels: 0,
            points: (0..count.next_multiple_of(TILE)).map(point).collect(),
        }
    }

    #[inline(always)]
    fn fill(&mut self, input: &Image) {
        let (pairs, length) = (input.side.div_ceil(2), (input.side + 2) * input.channels);
        self.channels = input.channels;
        if self.bytes.len() < 4 * pairs * length {
            self.bytes.resize(4 * pairs * length, 0);
        }
        for pair in 0..pairs {
            let range = |rows: usize| rows * length..(rows + 4) * length;
            let from = input.bytes[range(2 * pair)].as_chunks::<LANES>().0;
            let to = self.bytes[range(4 * pair)].as_chunks_mut::<LANES>().0;
            let step = length / LANES;
            for at in 0..step {
                let [a, b, c, d] =
                    [from[at], from[step + at], from[2 * step + at], from[3 * step + at]];
                to[at] = lifted(a, c);
                to[step + at] = std::array::from_fn(|lane| b[lane].wrapping_add(c[lane]));
                to[2 * step + at] = lifted(c, b);
                to[3 * step + at] = lifted(d, b);
            }
        }
    }
}

#[inline(always)]
fn lifted(mut first: [u8; LANES], second: [u8; LANES]) -> [u8; LANES] {
    for lane in 0..LANES {
        first[lane] = first[lane].wrapping_sub(second[lane]).wrapping_add(LIFT);
    }
    first
}
