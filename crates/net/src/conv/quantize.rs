//! Turning one output channel's weights into bytes. This is part of the file format: any change
//! would change the games of every stored model.

/// The most that the positive weights of a 16-bit sum may add up to, and likewise the negative
/// ones. Each is multiplied by at most 127.
const MOST_IN_A_SUM: i32 = i16::MAX as i32 / 127;

/// What one unit is worth, and the weights in those units. Each `run` of weights has two 16-bit
/// sums: one of the first two of every four weights, and one of the last two.
pub(super) fn quantize(weights: &[f32], run: usize) -> (f32, Vec<i8>) {
    let largest = weights.iter().fold(1e-20, |most: f32, weight| most.max(weight.abs()));
    let mut unit = (largest / 127.0).max(largest_sum(weights, run) / MOST_IN_A_SUM as f32);
    loop {
        let whole: Vec<f32> = weights.iter().map(|weight| (weight / unit).round()).collect();
        if largest_sum(&whole, run) <= MOST_IN_A_SUM as f32 {
            return (unit, whole.into_iter().map(|weight| weight as i8).collect());
        }
        // Rounding went up too often.
        unit *= 1.005;
    }
}

fn largest_sum(weights: &[f32], run: usize) -> f32 {
    let of_run = |run: &[f32]| {
        let mut sums = [0.0; 4];
        for (at, weight) in run.iter().enumerate() {
            sums[at & 2 | usize::from(*weight < 0.0)] += weight.abs();
        }
        sums
    };
    weights.chunks(run).flat_map(of_run).fold(0.0, f32::max)
}
