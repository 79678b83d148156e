//! The four passes over an image that `oteai/train/layer.py` makes a 3x3 layer of, for training on
//! a processor. Images are (position, row, column, channel), with channels in whole vectors.
//!
//! `winograd` has the convolution and its gradients, and `vector` the arithmetic under them.

mod vector;
mod winograd;

use numpy::{PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::bad;
use vector::{Avx2, Avx512, LANES, Lanes, Simd};
use winograd::{Dimensions, FILTER, SPAN};

type In<'py> = PyReadonlyArrayDyn<'py, f32>;
type Out<'py> = PyReadwriteArrayDyn<'py, f32>;

const TOP: f32 = 6.0;

fn fitting(found: &[usize], wanted: &[usize]) -> PyResult<()> {
    (found == wanted).then_some(()).ok_or_else(|| bad(format!("{found:?} must be {wanted:?}")))
}

fn read<'a>(array: &'a In, shape: &[usize]) -> PyResult<&'a [Lanes]> {
    fitting(array.shape(), shape)?;
    Ok(array.as_slice()?.as_chunks().0)
}

fn write<'a>(array: &'a mut Out, shape: &[usize]) -> PyResult<&'a mut [Lanes]> {
    fitting(array.shape(), shape)?;
    Ok(array.as_slice_mut()?.as_chunks_mut().0)
}

fn image(shape: &[usize]) -> PyResult<[usize; 4]> {
    match *shape {
        [count, side, across, channels]
            if side == across && side * channels > 0 && channels % LANES == 0 =>
        {
            Ok([count, side, side, channels])
        }
        _ => Err(bad(format!("{shape:?} is not the shape of an image"))),
    }
}

/// It exists only on processors with AVX2 and FMA.
#[pyclass(frozen)]
pub(crate) struct Passes(Avx2, Option<Avx512>);

/// Runs some code without the GIL, in the widest vectors that the passes have.
macro_rules! in_vectors {
    ($passes:expr, $py:expr, |$simd:ident| $code:expr) => {
        $py.detach(|| match *$passes {
            Passes(_, Some($simd)) => $simd.run(
                #[inline(always)]
                || $code,
            ),
            Passes($simd, None) => $simd.run(
                #[inline(always)]
                || $code,
            ),
        })
    };
}

#[pymethods]
impl Passes {
    /// A kernel w becomes `FILTER w FILTER'` before it is given to a pass.
    #[classattr]
    const FILTER: [[f32; 3]; SPAN] = FILTER;

    #[staticmethod]
    #[pyo3(signature = (widest = true))]
    fn here(widest: bool) -> Option<Passes> {
        Some(Passes(Avx2::here()?, Avx512::here().filter(|_| widest)))
    }

    /// Gives each channel's sum and sum of squares in `moments`, for each position.
    fn convolve(
        &self,
        py: Python,
        input: In,
        filters: In,
        mut raw: Out,
        mut moments: Out,
    ) -> PyResult<()> {
        let (from @ [count, side, _, inputs], [.., outputs]) =
            (image(input.shape())?, image(raw.shape())?);
        let (input, filters) =
            (read(&input, &from)?, read(&filters, &[SPAN, SPAN, inputs, outputs])?);
        let raw = write(&mut raw, &[count, side, side, outputs])?;
        let moments = write(&mut moments, &[count, 2, outputs])?;
        let dimensions =
            Dimensions { count, side, inputs: inputs / LANES, outputs: outputs / LANES };
        in_vectors!(self, py, |simd| winograd::forward(
            simd, dimensions, input, filters, raw, moments
        ));
        Ok(())
    }

    /// Sets `output` to `raw * scale + shift + residual`, clipped. Each position has its own shift.
    fn activate(
        &self,
        py: Python,
        raw: In,
        scale: In,
        shift: In,
        residual: Option<In>,
        mut output: Out,
    ) -> PyResult<()> {
        let shape @ [count, side, _, channels] = image(raw.shape())?;
        let (raw, scale, shift) =
            (read(&raw, &shape)?, read(&scale, &[channels])?, read(&shift, &[count, channels])?);
        let residual = residual.as_ref().map(|it| read(it, &shape)).transpose()?;
        let (output, width) = (write(&mut output, &shape)?, channels / LANES);
        in_vectors!(self, py, |simd| {
            for (position, shift) in shift.chunks_exact(width).enumerate() {
                for point in position * side * side..(position + 1) * side * side {
                    for (at, (scale, shift)) in (point * width..).zip(scale.iter().zip(shift)) {
                        let mut value =
                            simd.plus(simd.load(shift), simd.load(&raw[at]), simd.load(scale));
                        if let Some(residual) = residual {
                            value = simd.add(value, simd.load(&residual[at]));
                        }
                        let mut lanes = simd.lanes(value);
                        for lane in &mut lanes {
                            *lane = lane.clamp(0.0, TOP);
                        }
                        output[at] = lanes;
                    }
                }
            }
        });
        Ok(())
    }

    /// Sets `passed` to the gradient where `output` was not clipped, and `moments` to its sum and
    /// the sum of its products with `raw`, for each position.
    fn deactivate(
        &self,
        py: Python,
        gradient: In,
        output: In,
        raw: In,
        mut passed: Out,
        mut moments: Out,
    ) -> PyResult<()> {
        let shape @ [count, side, _, channels] = image(raw.shape())?;
        let (gradient, output, raw) =
            (read(&gradient, &shape)?, read(&output, &shape)?, read(&raw, &shape)?);
        let (passed, moments) =
            (write(&mut passed, &shape)?, write(&mut moments, &[count, 2, channels])?);
        let width = channels / LANES;
        moments.fill([0.0; LANES]);
        in_vectors!(self, py, |simd| {
            for (position, moments) in moments.chunks_exact_mut(2 * width).enumerate() {
                let (sums, products) = moments.split_at_mut(width);
                for point in position * side * side..(position + 1) * side * side {
                    for (at, (sum, product)) in
                        (point * width..).zip(sums.iter_mut().zip(&mut *products))
                    {
                        let mut value = gradient[at];
                        for (value, &output) in value.iter_mut().zip(&output[at]) {
                            *value = if (output > 0.0) & (output < TOP) { *value } else { 0.0 };
                        }
                        passed[at] = value;
                        *sum = simd.lanes(simd.add(simd.load(sum), simd.load(&value)));
                        *product = simd.lanes(simd.plus(
                            simd.load(product),
                            simd.load(&value),
                            simd.load(&raw[at]),
                        ));
                    }
                }
            }
        });
        Ok(())
    }

    /// The gradient of `raw` is `mix[0] * passed + mix[1] * raw + mix[2]`. From it, this sets the
    /// `gradients` of the filters and, if it is wanted, of the input. The filters come with their last
    /// two axes exchanged.
    fn unconvolve(
        &self,
        py: Python,
        input: In,
        filters: In,
        parts: [In; 3],
        gradients: (Out, Option<Out>),
    ) -> PyResult<()> {
        let ([passed, raw, mix], (mut of_filters, mut of_input)) = (parts, gradients);
        let (from @ [count, side, _, inputs], [.., outputs]) =
            (image(input.shape())?, image(raw.shape())?);
        let to = [count, side, side, outputs];
        let (input, filters) =
            (read(&input, &from)?, read(&filters, &[SPAN, SPAN, outputs, inputs])?);
        let parts = [read(&passed, &to)?, read(&raw, &to)?, read(&mix, &[3, outputs])?];
        let of_filters = write(&mut of_filters, &[SPAN, SPAN, inputs, outputs])?;
        let of_input = of_input.as_mut().map(|it| write(it, &from)).transpose()?;
        let dimensions =
            Dimensions { count, side, inputs: inputs / LANES, outputs: outputs / LANES };
        in_vectors!(self, py, |simd| winograd::backward(
            simd, dimensions, input, filters, parts, of_filters, of_input
        ));
        Ok(())
    }
}
