//! What comes before a layer: each channel is scaled and shifted, and then activated.

use super::file::{File, Result};
use super::map::{Group, Map, groups, squares};
use crate::Instructions;
use crate::conv::kernels::floats::{Simd, Vector, in_vectors};

#[derive(Clone, Copy)]
pub(super) enum Activation {
    Identity,
    Relu,
    Mish,
    Silu,
}

impl Activation {
    pub(super) fn read(file: &mut File) -> Result<Activation> {
        file.begin()?;
        match if file.version >= 11 { file.word()? } else { "ACTIVATION_RELU" } {
            "ACTIVATION_IDENTITY" => Ok(Activation::Identity),
            "ACTIVATION_RELU" => Ok(Activation::Relu),
            "ACTIVATION_MISH" => Ok(Activation::Mish),
            "ACTIVATION_SILU" => Ok(Activation::Silu),
            other => {
                let cause = format!("is an activation, `{other}`, that Oteai does not know");
                file.refuse(cause)
            }
        }
    }

    #[inline(always)]
    pub(super) fn of<S: Simd>(self, x: Vector<S>) -> Vector<S> {
        match self {
            Activation::Identity => x,
            Activation::Relu => x.larger(Vector::all(x.0, 0.0)),
            Activation::Mish => {
                // This is x tanh(ln(1 + e^x)).
                let power = x.exp();
                let grown = power * (power + 2.0);
                x * (grown / (grown + 2.0))
            }
            Activation::Silu => x / ((x * -1.0).exp() + 1.0),
        }
    }
}

/// What is divided by its root mean square, first of all.
#[derive(Clone, Copy)]
enum Spread {
    Nothing,
    EachPoint { epsilon: f32 },
    AllPoints { epsilon: f32 },
}

pub(super) struct Norm {
    spread: Spread,
    scales: Vec<Group>,
    shifts: Vec<Group>,
    activation: Activation,
}

fn begin(file: &mut File, channels: usize) -> Result<f32> {
    file.begin()?;
    file.exactly(channels, "number of channels")?;
    file.positive()
}

impl Norm {
    fn new(spread: Spread, [scales, shifts]: [Vec<f32>; 2], activation: Activation) -> Norm {
        Norm { spread, scales: groups(&scales), shifts: groups(&shifts), activation }
    }

    /// Batch normalisation, and an activation.
    pub(super) fn batch(file: &mut File, channels: usize) -> Result<Norm> {
        let epsilon = begin(file, channels)?;
        let (has_scales, has_shifts) = (file.flag("scale")?, file.flag("bias")?);
        let (means, variances) = (file.floats(channels)?, file.floats(channels)?);
        if variances.iter().any(|variance| variance + epsilon <= 0.0) {
            return file.refuse("has a variance below zero");
        }
        let mut scales = if has_scales { file.floats(channels)? } else { vec![1.0; channels] };
        let mut shifts = if has_shifts { file.floats(channels)? } else { vec![0.0; channels] };
        for channel in 0..channels {
            scales[channel] /= (variances[channel] + epsilon).sqrt();
            shifts[channel] -= scales[channel] * means[channel];
        }
        Ok(Norm::new(Spread::Nothing, [scales, shifts], Activation::read(file)?))
    }

    /// RMS normalisation at the end of a trunk, and an activation.
    pub(super) fn rms(file: &mut File, channels: usize) -> Result<Norm> {
        let epsilon = begin(file, channels)?;
        let spread = match file.flag("normalisation")? {
            true => Spread::AllPoints { epsilon },
            false => Spread::EachPoint { epsilon },
        };
        file.exactly(0, "size of a group of channels")?;
        let terms = [file.floats(channels)?, file.floats(channels)?];
        Ok(Norm::new(spread, terms, Activation::read(file)?))
    }

    /// The same at the start of a transformer's block, with no shift and no activation.
    pub(super) fn bare_rms(file: &mut File, channels: usize) -> Result<Norm> {
        let spread = Spread::EachPoint { epsilon: begin(file, channels)? };
        Ok(Norm::new(spread, [file.floats(channels)?, vec![0.0; channels]], Activation::Identity))
    }

    pub(super) fn apply(&self, instructions: Instructions, input: &Map, output: &mut Map) {
        output.reshape(input.points, input.channels);
        in_vectors!(instructions, |simd| self.in_vectors(simd, input, output));
    }

    #[inline(always)]
    fn in_vectors(&self, simd: impl Simd, input: &Map, output: &mut Map) {
        let shrink = |sum: f32, epsilon: f32| 1.0 / (sum / input.channels as f32 + epsilon).sqrt();
        let mut factor = 1.0;
        if let Spread::AllPoints { epsilon } = self.spread {
            let all = &input.values[..input.points * input.groups()];
            factor = shrink(squares(simd, all) / input.points as f32, epsilon);
        }
        for (from, to) in input.rows().zip(output.rows_mut()) {
            if let Spread::EachPoint { epsilon } = self.spread {
                factor = shrink(squares(simd, from), epsilon);
            }
            let terms = self.scales.iter().zip(&self.shifts);
            for ((from, to), (scales, shifts)) in from.iter().zip(to).zip(terms) {
                let scaled = Vector::load(simd, &from.0) * factor * Vector::load(simd, &scales.0);
                to.0 = self.activation.of(scaled + Vector::load(simd, &shifts.0)).lanes();
            }
        }
    }
}
