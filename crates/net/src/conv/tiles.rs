//! A 3x3 convolution of whole tiles, in 16-bit numbers, for AVX2.
//!
//! This is Winograd's F(3, 3) or F(4, 3), both across and down (Lavin and Gray, 2016). The inputs are `spread` into
//! terms, each term is a matrix product over the channels, and the results are `collect`ed. A tile of 3x3 outputs takes 25
//! products in place of 81, and one of 4x4 takes 36 in place of 144. That pays, though a vector holds half as many numbers.
//!
//! The method's fractions are cleared, and every term fits 16 bits. The sums wrap around, and the division at the end
//! leaves no remainder. So the results are exactly those of the plain convolution.

use std::sync::OnceLock;

use super::kernels::integers::{Longs, Shorts};
use super::kernels::{Avx2, Line, Pair};
use super::{Conv3, Image, Kernel, LANES, Units, Write};

/// The most tiles whose sums the registers hold.
const BLOCK: usize = 5;
/// Times nine, this wraps around to 1.
const NINTH: i32 = 0x38e3_8e39;

/// The method along one line, where `SPAN` inputs give `SIDE` outputs.
trait Method<const SIDE: usize, const SPAN: usize> {
    /// Each term's share of a kernel's three weights.
    const FILTER: [[i16; 3]; SPAN];
    /// A tile's results come out too large by nine times this power of two, which floats take off exactly.
    const POWER: f32;

    fn spread(inputs: [Shorts; SPAN]) -> [Shorts; SPAN];
    fn collect(sums: [Longs; SPAN]) -> [Longs; SIDE];
}

/// By the polynomials' values at 0, ±1, 2 and infinity.
struct Threes;

impl Method<3, 5> for Threes {
    const FILTER: [[i16; 3]; 5] = [[3, 0, 0], [-3, -3, -3], [-1, 1, -1], [1, 2, 4], [0, 0, 6]];
    const POWER: f32 = 4.0;

    #[inline(always)]
    fn spread([a, b, c, d, e]: [Shorts; 5]) -> [Shorts; 5] {
        let (odd, step) = (d - b, d - c);
        [((a - c) << 1) + odd, step - (b << 1), step + ((b - c) << 1), odd, e - c - (odd << 1)]
    }

    #[inline(always)]
    fn collect([a, b, c, d, e]: [Longs; 5]) -> [Longs; 3] {
        let even = b + c;
        [a + even + d, b - c + (d << 1), even + (d << 2) + e]
    }
}

/// At 0, ±1, ±2 and infinity.
struct Fours;

impl Method<4, 6> for Fours {
    const FILTER: [[i16; 3]; 6] =
        [[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 12]];
    const POWER: f32 = 64.0;

    #[inline(always)]
    fn spread([a, b, c, d, e, f]: [Shorts; 6]) -> [Shorts; 6] {
        let (near, far) = ((e - (c << 2), d - (b << 2)), (e - c, (d - b) << 1));
        [
            ((a - c) << 2) + far.0,
            near.0 + near.1,
            near.0 - near.1,
            far.0 + far.1,
            far.0 - far.1,
            // The weights have no room for this last doubling.
            (f - d - (far.1 << 1)) << 1,
        ]
    }

    #[inline(always)]
    fn collect([a, b, c, d, e, f]: [Longs; 6]) -> [Longs; 4] {
        let (even, odd) = ((b + c, d + e), (b - c, d - e));
        [
            a + even.0 + even.1,
            odd.0 + (odd.1 << 1),
            even.0 + (even.1 << 2),
            odd.0 + (odd.1 << 3) + f,
        ]
    }
}

/// A layer's weights for each size of tile: by 16 outputs, then by term, then by pair of inputs. They are made when first used.
#[derive(Default)]
pub(super) struct Tiled([OnceLock<Vec<Line<Pair>>>; 2]);

/// Where a block of tiles is worked on.
#[derive(Default)]
pub(super) struct Terms {
    /// By 16 channels, then by term.
    inputs: Vec<Inputs>,
    /// Of 16 outputs, by term.
    sums: Vec<Sums>,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Inputs([[i16; LANES]; BLOCK]);
type Sums = [Line<i32>; BLOCK];

fn weights<const SPAN: usize>(plain: &Conv3, filter: [[i16; 3]; SPAN]) -> Vec<Line<Pair>> {
    let mut lines = Vec::new();
    for runs in plain.groups() {
        let quads = runs.as_flattened();
        let each = quads.len() / 9;
        for term in 0..SPAN * SPAN {
            let first = lines.len();
            lines.resize(first + 2 * each, Line([[0; 2]; LANES]));
            for (at, quads) in quads.chunks_exact(each).enumerate() {
                let factor = filter[term / SPAN][at / 3] * filter[term % SPAN][at % 3];
                for (lines, quad) in lines[first..].as_chunks_mut::<2>().0.iter_mut().zip(quads) {
                    for (lane, four) in quad.0.iter().enumerate() {
                        for (input, &weight) in four.iter().enumerate() {
                            lines[input / 2].0[lane][input % 2] += factor * i16::from(weight);
                        }
                    }
                }
            }
        }
    }
    lines
}

pub(super) struct Job<'a> {
    pub(super) plain: &'a Conv3,
    pub(super) input: &'a Image,
    pub(super) terms: &'a mut Terms,
    pub(super) bias: &'a [f32],
    pub(super) write: Write,
    pub(super) output: &'a mut Image,
}

impl Tiled {
    /// Does the work of [`Conv3::apply`] if tiles are the faster way, and says whether they were.
    #[inline(always)]
    pub(super) fn apply(&self, kernel: Avx2, job: Job) -> bool {
        // What the terms cost is made up only where tiles save two thirds of the products.
        let side = job.input.side;
        let pays = |tile: usize| {
            let across = side.div_ceil(tile);
            across > 2 && (across * (tile + 2)).pow(2) <= 3 * side * side
        };
        match [3, 4].map(pays) {
            [_, true] => job.sweep::<Fours, 4, 6>(kernel, &self.0[0]),
            [true, _] => job.sweep::<Threes, 3, 5>(kernel, &self.0[1]),
            _ => return false,
        }
        true
    }
}

impl Job<'_> {
    #[inline(always)]
    fn sweep<M: Method<SIDE, SPAN>, const SIDE: usize, const SPAN: usize>(
        self,
        kernel: Avx2,
        kept: &OnceLock<Vec<Line<Pair>>>,
    ) {
        let Job { plain, input, terms: Terms { inputs, sums }, bias, write, output } = self;
        let lines = kept.get_or_init(|| weights(plain, M::FILTER));
        let (across, depth) = (input.side.div_ceil(SIDE), input.channels / LANES);
        inputs.resize(inputs.len().max(depth * SPAN * SPAN), Inputs([[0; LANES]; BLOCK]));
        sums.resize(SPAN * SPAN, [Line([0; LANES]); BLOCK]);
        let inputs = &mut inputs[..depth * SPAN * SPAN];
        let (mut left, mut next) = (across * across, [0, 0]);
        while left > 0 {
            // Every square from nine on is a sum of fours and fives.
            let mut corners = [next; BLOCK];
            let corners = &mut corners[..BLOCK - usize::from(!left.is_multiple_of(BLOCK))];
            for corner in &mut *corners {
                *corner = next;
                next[1] += SIDE;
                if next[1] >= input.side {
                    next = [next[0] + SIDE, 0];
                }
            }
            kernel.apart(
                #[inline(always)]
                || spread::<M, SIDE, SPAN>(kernel, input, corners, inputs),
            );
            for (group, lines) in lines.chunks_exact(inputs.len() * LANES / 2).enumerate() {
                kernel.apart(
                    #[inline(always)]
                    || match corners.len() {
                        BLOCK => multiply::<BLOCK, SPAN>(kernel, lines, inputs, sums),
                        _ => multiply::<{ BLOCK - 1 }, SPAN>(kernel, lines, inputs, sums),
                    },
                );
                kernel.apart(
                    #[inline(always)]
                    || {
                        let mut units = plain.units(group, bias);
                        units.scales.iter_mut().for_each(|scale| *scale /= M::POWER);
                        let to = (&units, write, &mut *output, group);
                        collect::<M, SIDE, SPAN>(kernel, sums, corners, to);
                    },
                );
            }
            left -= corners.len();
        }
    }
}

/// A tile that overhangs the square reads other points there, and they cancel out of its outputs on the square.
#[inline(always)]
fn spread<M: Method<SIDE, SPAN>, const SIDE: usize, const SPAN: usize>(
    kernel: Avx2,
    input: &Image,
    corners: &[[usize; 2]],
    terms: &mut [Inputs],
) {
    let (bytes, depth) = (input.bytes.as_chunks::<LANES>().0, input.channels / LANES);
    let (down, zero) = ((input.side + 2) * depth, Shorts::new(kernel, [0; LANES]));
    let mut half = [[zero; SPAN]; SPAN];
    for (group, terms) in
        terms.as_chunks_mut::<SPAN>().0.as_chunks_mut::<SPAN>().0.iter_mut().enumerate()
    {
        for (tile, [top, left]) in corners.iter().enumerate().take(BLOCK) {
            for (row, half) in half.iter_mut().enumerate() {
                let from =
                    &bytes[(top + row) * down + left * depth + group..][..=(SPAN - 1) * depth];
                let mut line = [zero; SPAN];
                for (col, value) in line.iter_mut().enumerate() {
                    *value = Shorts::of_bytes(kernel, from[col * depth]);
                }
                *half = M::spread(line);
            }
            for col in 0..SPAN {
                for (terms, term) in terms.iter_mut().zip(M::spread(column(&half, col))) {
                    terms[col].0[tile] = term.lanes();
                }
            }
        }
    }
}

#[inline(always)]
fn multiply<const TILES: usize, const SPAN: usize>(
    kernel: Avx2,
    lines: &[Line<Pair>],
    inputs: &[Inputs],
    sums: &mut [Sums],
) {
    let groups = inputs.chunks_exact(SPAN * SPAN);
    let each = groups.len() * LANES / 2;
    for (term, sums) in sums[..SPAN * SPAN].iter_mut().enumerate() {
        let inputs =
            groups.clone().map(|it| it[term].0.first_chunk::<TILES>().expect("a block has them"));
        kernel.sum_pairs(
            &lines[term * each..][..each],
            inputs,
            || {},
            |tile, found| sums[tile].0 = found,
        );
    }
}

#[inline(always)]
fn collect<M: Method<SIDE, SPAN>, const SIDE: usize, const SPAN: usize>(
    kernel: Avx2,
    sums: &[Sums],
    corners: &[[usize; 2]],
    (units, write, output, group): (&Units, Write, &mut Image, usize),
) {
    let (sums, side, zero) = (&sums[..SPAN * SPAN], output.side, Longs::new(kernel, [0; LANES]));
    let mut half = [[zero; SIDE]; SPAN];
    for (tile, &[top, left]) in corners.iter().enumerate().take(BLOCK) {
        for (col, half) in half.iter_mut().enumerate() {
            let mut line = [zero; SPAN];
            for (row, sum) in line.iter_mut().enumerate() {
                *sum = Longs::new(kernel, sums[row * SPAN + col][tile].0);
            }
            *half = M::collect(line);
        }
        for row in 0..SIDE.min(side - top) {
            for (col, sums) in M::collect(column(&half, row)).into_iter().enumerate() {
                if left + col < side {
                    let [bytes] = output.groups(Image::place(side, top + row, left + col), group);
                    kernel.activate(&(sums * NINTH).lanes(), units, write, bytes);
                }
            }
        }
    }
}

#[inline(always)]
fn column<T: Copy, const ROWS: usize, const COLS: usize>(
    rows: &[[T; COLS]; ROWS],
    col: usize,
) -> [T; ROWS] {
    let mut column = [rows[0][col]; ROWS];
    for (value, row) in column.iter_mut().zip(rows) {
        *value = row[col];
    }
    column
}
