//! The small network that turns a move's traits into its mark: a guess at the player's rank.

use std::sync::LazyLock;

use oteai_core::Size;
use safetensors::SafeTensors;

const LAYERS: usize = 3;

/// Its weights, an output after another, and its biases.
struct Layer(Vec<f32>, Vec<f32>);

/// For 9x9 and for 19x19.
static MARKERS: LazyLock<[[Layer; LAYERS]; 2]> = LazyLock::new(|| {
    let file = SafeTensors::deserialize(include_bytes!("../../marks.safetensors"));
    let file = file.expect("the fit wrote it");
    let floats = |name: String| {
        let tensor = file.tensor(&name).expect("the fit wrote it");
        tensor.data().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect()
    };
    let part = |side, layer, part| floats(format!("{side}.{layer}.{part}"));
    [9, 19].map(|side| {
        std::array::from_fn(|layer| Layer(part(side, layer, "weight"), part(side, layer, "bias")))
    })
});

/// Other boards get the nearer one's.
pub(super) fn mark(size: Size, traits: &[f32]) -> f32 {
    let mut values = traits.to_vec();
    for (at, Layer(weights, biases)) in MARKERS[usize::from(size.get() > 13)].iter().enumerate() {
        assert_eq!(weights.len(), values.len() * biases.len());
        let least = if at + 1 < LAYERS { 0.0 } else { f32::MIN };
        let output = |(row, bias): (&[f32], &f32)| {
            row.iter().zip(&values).fold(*bias, |sum, (a, b)| sum + a * b).max(least)
        };
        values = weights.chunks(values.len()).zip(biases).map(output).collect();
    }
    values[0]
}
