//! A model file, evaluated on arrays.

use std::ops::{BitOrAssign, Shl};

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2, PyReadonlyArray4, PyUntypedArrayMethods};
use oteai_core::Size;
use oteai_mcts::{Inputs, KataGoInputs, Kernel, Prediction};
use pyo3::prelude::*;

use crate::game::{Arrays, Game};
use crate::{bad, parse};

#[pyclass(frozen)]
pub(crate) struct Network(oteai_mcts::Network);

#[pymethods]
impl Network {
    #[classattr]
    const MAX_BYTES: usize = oteai_mcts::Network::MAX_BYTES;

    #[new]
    fn new(data: &[u8], precision: &str) -> PyResult<Network> {
        oteai_mcts::Network::read_as(data, parse(precision)?).map(Network).map_err(bad)
    }

    /// What it is shown of a game's position.
    fn inputs<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Arrays<'py>> {
        let size = game.game.size();
        let Some(model) = self.0.katago(size, Kernel::Auto) else { return game.inputs(py, None) };
        let KataGoInputs { planes, globals, .. } = model.inputs(&game.game);
        let mut bytes = Vec::with_capacity(KataGoInputs::PLANES * planes.len());
        for plane in 0..KataGoInputs::PLANES {
            bytes.extend(planes.iter().map(|bits| (bits >> plane & 1) as u8));
        }
        let planes = PyArray1::from_vec(py, bytes);
        let shape = [KataGoInputs::PLANES, size.get(), size.get()];
        Ok((planes.reshape(shape)?, PyArray1::from_slice(py, &globals)))
    }

    /// The policies, values, scores and ownerships, each as one flat array.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        planes: PyReadonlyArray4<u8>,
        globals: PyReadonlyArray2<f32>,
        kernel: &str,
    ) -> PyResult<[Bound<'py, PyArray1<f32>>; 4]> {
        let (&[count, depth, side, across], kernel) = (planes.shape(), parse(kernel)?) else {
            unreachable!("it has four axes")
        };
        let (wanted, width) = match self.0.is_katago() {
            true => (KataGoInputs::PLANES, KataGoInputs::GLOBALS),
            false => (Inputs::PLANES, Inputs::GLOBALS),
        };
        if (depth, across) != (wanted, side) || globals.shape() != [count, width] {
            return Err(bad(format!(
                "the shapes must be (N, {wanted}, size, size) and (N, {width}), not {:?} and {:?}: \
                 `Network.inputs` gives this network's",
                planes.shape(),
                globals.shape()
            )));
        }
        let (size, planes, globals): (Size, _, _) =
            (parse(side)?, planes.as_slice()?, globals.as_slice()?);
        let mut all: [Vec<f32>; 4] = Default::default();
        py.detach(|| {
            let (mut ours, mut katago) = (self.0.model(size, kernel), self.0.katago(size, kernel));
            for (planes, globals) in planes.chunks(depth * size.points()).zip(globals.chunks(width))
            {
                let mut said = [Prediction::default()];
                if let Some(model) = &mut ours {
                    let mut inputs = Inputs::default();
                    inputs.planes = pack(planes, size);
                    inputs.globals.copy_from_slice(globals);
                    model.predict(&[inputs], &mut said);
                } else if let Some(model) = &mut katago {
                    let mut inputs = KataGoInputs::default();
                    inputs.planes = pack(planes, size);
                    inputs.globals.copy_from_slice(globals);
                    said = [model.predict(&inputs)];
                }
                let [Prediction { policy, value, score, ownership, .. }] = said;
                let parts = [&policy[..], &[value], &[score], &ownership];
                all.iter_mut().zip(parts).for_each(|(all, one)| all.extend(one));
            }
        });
        Ok(all.map(|values| PyArray1::from_vec(py, values)))
    }
}

/// For each point, a bit for each plane.
fn pack<T: Copy + From<bool> + BitOrAssign + Shl<usize, Output = T>>(
    planes: &[u8],
    size: Size,
) -> Vec<T> {
    let mut points = vec![T::from(false); size.points()];
    for (bit, plane) in planes.chunks(size.points()).enumerate() {
        points.iter_mut().zip(plane).for_each(|(bits, &byte)| *bits |= T::from(byte != 0) << bit);
    }
    points
}
