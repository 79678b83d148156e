//! A model file: safetensors, with 32-bit floats in PyTorch's layouts.

use std::collections::BTreeSet;

use safetensors::{Dtype, SafeTensors};

/// The key of the file's metadata that holds the version of the format.
const FORMAT_KEY: &str = "oteai_format";
const FORMAT: u32 = 1;
/// The size of the largest model file.
pub const MAX_BYTES: usize = 256 << 20;
/// The most channels of a layer.
const MAX_CHANNELS: usize = 1024;
/// With weights no larger than this, no sum overflows a float.
const MAX_WEIGHT: f32 = 1e6;

/// Why some bytes are not a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub(crate) String);

fn refuse<T>(cause: String) -> Result<T, ModelError> {
    Err(ModelError(cause))
}

/// The tensors of a file, each of which must be taken.
pub(crate) struct Tensors<'a> {
    file: SafeTensors<'a>,
    left: BTreeSet<String>,
}

impl<'a> Tensors<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, ModelError> {
        if bytes.len() > MAX_BYTES {
            return refuse(format!("a model may have at most {} MiB", MAX_BYTES >> 20));
        }
        let damaged = |cause| {
            ModelError(format!(
                "this is not a safetensors file, or it is damaged or cut short ({cause})"
            ))
        };
        let (length, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let Some(format) = header.metadata().as_ref().and_then(|keys| keys.get(FORMAT_KEY)) else {
            return refuse(format!(
                "this safetensors file is not one of Oteai's models: its metadata has no `{FORMAT_KEY}`"
            ));
        };
        if *format != FORMAT.to_string() {
            return refuse(format!(
                "this model has format {}, and this release reads format {FORMAT}: install a newer one",
                format.escape_debug()
            ));
        }
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        if let Some(sign) = crate::damage::find(&header, bytes, size_of::<u64>() + length) {
            return refuse(format!(
                "this model is damaged or only partly copied, as {sign}: copy it again"
            ));
        }
        Ok(Tensors { left: file.names().into_iter().map(str::to_owned).collect(), file })
    }

    pub(crate) fn has(&self, layer: &str) -> bool {
        self.left.contains(&format!("{layer}.weight"))
    }

    /// A layer's numbers of outputs and inputs.
    pub(crate) fn channels(&self, layer: &str) -> Result<[usize; 2], ModelError> {
        let name = format!("{layer}.weight");
        match *self.view(&name)?.shape() {
            [outputs @ 1..=MAX_CHANNELS, inputs, ..]
                if (1..=3 * MAX_CHANNELS).contains(&inputs) =>
            {
                Ok([outputs, inputs])
            }
            ref shape => refuse(format!(
                "`{name}` has the shape {shape:?}, and a layer has from 1 to {MAX_CHANNELS} channels"
            )),
        }
    }

    fn view(&self, name: &str) -> Result<safetensors::tensor::TensorView<'a>, ModelError> {
        self.file.tensor(name).or_else(|_| refuse(format!("the model has no tensor `{name}`")))
    }

    pub(crate) fn take(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelError> {
        let view = self.view(name)?;
        if view.dtype() != Dtype::F32 {
            return refuse(format!("`{name}` holds {}, and must hold F32", view.dtype()));
        }
        if view.shape() != shape {
            return refuse(format!(
                "`{name}` has the shape {:?}, and must have {shape:?}",
                view.shape()
            ));
        }
        let values: Vec<f32> =
            view.data().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        if let Some(wild) = values.iter().find(|it| !(-MAX_WEIGHT..=MAX_WEIGHT).contains(*it)) {
            return refuse(format!(
                "`{name}` holds {wild:e}: the file is damaged, or its training diverged"
            ));
        }
        self.left.remove(name);
        Ok(values)
    }

    /// A tensor that no layer took belongs to another architecture, which would be misread.
    pub(crate) fn finish(self) -> Result<(), ModelError> {
        self.left.first().map_or(Ok(()), |name| {
            refuse(format!(
                "the model has a tensor `{}` that format {FORMAT} has no place for",
                name.escape_debug()
            ))
        })
    }
}
