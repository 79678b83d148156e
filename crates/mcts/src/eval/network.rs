//! A network that players share: a model file's, or a user's own.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use oteai_core::Size;
use oteai_net::{Instructions, Runner, katago};

use super::cache::{Cache, Slot};
use super::model::Modelled;
use super::{Evaluator, Inputs, KataGoModel, Model, Prediction};
use crate::math::exp;
use crate::params::{Kernel, Parts, Precision};

/// A network, ready to play: it makes a [`Model`] for each thread, and has one cache for them all.
///
/// It is cheap to clone. Players with clones of one network share its batches, and each has its own
/// entries in its cache.
#[derive(Clone)]
pub struct Network(Arc<Shared>);

struct Shared {
    source: Source,
    cache: Slot,
    /// The cache's misses and hits.
    lookups: [AtomicU64; 2],
}

type Make = dyn Fn(Size, Kernel) -> Box<dyn Model> + Send + Sync;

enum Source {
    Models(Box<Make>),
    KataGo(katago::Network),
}

/// Why some bytes are not a [`Network`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NetworkError(String);

impl Network {
    /// The size of the largest model file.
    pub const MAX_BYTES: usize = katago::MAX_BYTES;

    /// A network of your own. Every model that `make` gives must say the same of the same inputs.
    pub fn new<M: Model + 'static>(
        make: impl Fn(Size, Kernel) -> M + Send + Sync + 'static,
    ) -> Network {
        let make = Box::new(move |size, kernel| Box::new(make(size, kernel)) as _);
        Network::of(Source::Models(make))
    }

    fn of(source: Source) -> Network {
        Network(Arc::new(Shared { source, cache: Slot::default(), lookups: Default::default() }))
    }

    /// The model file of the built-in network.
    pub fn built_in_file() -> &'static [u8] {
        include_bytes!("../../net.safetensors")
    }

    /// The network that `net` plays with, unless it is given another.
    pub fn built_in() -> &'static Network {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            Network::read(Network::built_in_file()).expect("the built-in file is a model")
        });
        &NETWORK
    }

    pub(crate) fn first_file() -> &'static [u8] {
        include_bytes!("../../rungs-1.safetensors")
    }

    /// Version 1 of the built-in network. The `rank` players, and ranks from records, were measured with it.
    pub(crate) fn first() -> &'static Network {
        static NETWORK: LazyLock<Network> =
            LazyLock::new(|| Network::read(Network::first_file()).expect("the file is a model"));
        &NETWORK
    }

    /// Reads the bytes of a model file: one of Oteai's, or one in KataGo's format.
    pub fn read(bytes: &[u8]) -> Result<Network, NetworkError> {
        Network::read_as(bytes, Precision::Integer)
    }

    /// The same, to be run in this precision.
    pub fn read_as(bytes: &[u8], precision: Precision) -> Result<Network, NetworkError> {
        let unusable = |cause: oteai_net::ModelError| NetworkError(cause.to_string());
        if katago::Network::is_format_of(bytes) {
            let precision = match precision {
                Precision::Integer => katago::Precision::Int16,
                Precision::Float => katago::Precision::Float,
            };
            let network = katago::Network::read(bytes, precision).map_err(unusable)?;
            return Ok(Network::of(Source::KataGo(network)));
        }
        let network = oteai_net::Network::read(bytes).map_err(unusable)?;
        if precision == Precision::Float {
            let cause = "Oteai's own models run in integers, and `precision=float` is for KataGo's";
            return Err(NetworkError(cause.to_owned()));
        }
        let (shape, network) = (network.shape(), Arc::new(network));
        match [shape.globals, shape.point_outputs, shape.whole_outputs] {
            [Inputs::GLOBALS, 2, 3] => Ok(Network::new(move |size, kernel| {
                Running(Runner::new(network.clone(), size.get(), instructions(kernel)), size)
            })),
            [globals, points, whole] => Err(NetworkError(format!(
                "this model has {globals} global inputs, {points} outputs at a point and {whole} for the board, \
                 and a player needs {}, 2 and 3",
                Inputs::GLOBALS
            ))),
        }
    }

    /// The network on boards of one size, without the cache, unless it is in KataGo's format.
    /// Every kernel gives the same predictions.
    pub fn model(&self, size: Size, kernel: Kernel) -> Option<Box<dyn Model>> {
        let Source::Models(make) = &self.0.source else { return None };
        Some(make(size, kernel))
    }

    /// The same for a network that is in KataGo's format, and so takes other inputs.
    pub fn katago(&self, size: Size, kernel: Kernel) -> Option<KataGoModel> {
        let Source::KataGo(network) = &self.0.source else { return None };
        Some(KataGoModel::new(network, size, kernel))
    }

    /// Whether it is in KataGo's format.
    pub fn is_katago(&self) -> bool {
        matches!(self.0.source, Source::KataGo(..))
    }

    pub(crate) fn evaluator(&self, parts: &Parts, size: Size) -> Box<dyn Evaluator> {
        let kernel = parts.machine().kernel;
        match &self.0.source {
            Source::Models(make) => {
                let model = (make(size, kernel), Inputs::default());
                Box::new(Modelled::new(self, model, parts, size))
            }
            Source::KataGo(network) => {
                let model = KataGoModel::new(network, size, kernel);
                Box::new(Modelled::new(self, model, parts, size))
            }
        }
    }

    pub(super) fn cache(&self) -> Arc<Cache> {
        self.0.cache.get()
    }

    /// The positions that its cache has lacked so far, and those that it had.
    pub fn misses_and_hits(&self) -> [u64; 2] {
        self.0.lookups.each_ref().map(|count| count.load(Relaxed))
    }

    pub(super) fn count_lookup(&self, is_hit: bool) {
        self.0.lookups[usize::from(is_hit)].fetch_add(1, Relaxed);
    }
}

/// A network equals only its clones.
impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a network")
    }
}

pub(crate) fn instructions(kernel: Kernel) -> Option<Instructions> {
    match kernel {
        Kernel::Avx2 => Some(Instructions::Avx2),
        Kernel::Portable | Kernel::Scalar => Some(Instructions::Portable),
        _ => None,
    }
}

/// One position fills the vectors already, so it asks for no batch.
struct Running(Runner, Size);

impl Model for Running {
    fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]) {
        let tanh = |x: f32| 1.0 - 2.0 / (exp(2.0 * x) + 1.0);
        for (inputs, prediction) in inputs.iter().zip(predictions) {
            let output = self.0.run(&inputs.planes, &inputs.globals);
            prediction.policy.clear();
            prediction.policy.extend(output.points[0].iter().chain(&output.whole[2..]));
            (prediction.value, prediction.score) =
                (tanh(output.whole[0]), output.whole[1] * self.1.get() as f32);
            prediction.ownership.clear();
            prediction.ownership.extend(output.points[1].iter().map(|&it| tanh(it)));
        }
    }
}
