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

    /// Writes `output` from `input`, or without one from itself.
    pub(super) fn apply(&self, instructions: Instructions, input: Option<&Map>, output: &mut Map) {
        let Map { points, channels, .. } = *input.unwrap_or(output);
        output.reshape(points, channels);
        // The commonest gets a loop of its own, with no branch in it.
        in_vectors!(instructions, |simd| match self.activation {
            Activation::Relu => self.in_vectors(simd, Activation::Relu, input, output),
            other => self.in_vectors(simd, other, input, output),
        });
    }

    #[inline(always)]
    fn in_vectors(
        &self,
        simd: impl Simd,
        activation: Activation,
        input: Option<&Map>,
        output: &mut Map,
    ) {
        let (points, channels, groups) = (output.points, output.channels as f32, output.groups());
        let shrink = |sum: f32, epsilon: f32| 1.0 / (sum / channels + epsilon).sqrt();
        let mut factor = 1.0;
        if let Spread::AllPoints { epsilon } = self.spread {
            let all = &input.unwrap_or(output).values[..points * groups];
            factor = shrink(squares(simd, all) / points as f32, epsilon);
        }
        let (scales, shifts) = (&self.scales[..groups], &self.shifts[..groups]);
        for point in 0..points {
            let from = input.map(|input| &input.values[point * groups..][..groups]);
            let to = &mut output.values[point * groups..][..groups];
            if let Spread::EachPoint { epsilon } = self.spread {
                factor = shrink(squares(simd, from.unwrap_or(to)), epsilon);
            }
            let mut sums = Vector::all(simd, 0.0);
            for index in 0..groups {
                let scaled = Vector::load(simd, &from.unwrap_or(to)[index].0)
                    * factor
                    * Vector::load(simd, &scales[index].0);
                let value = activation.of(scaled + Vector::load(simd, &shifts[index].0));
                (to[index].0, sums) = (value.lanes(), sums + value * value);
            }
            output.squares.push(sums.total());
        }
    }
}
