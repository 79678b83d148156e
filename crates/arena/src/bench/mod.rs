//! Playouts a second on this machine. This file measures; `compare` sets two measurements side by side.

pub(crate) mod compare;

use std::time::{Duration, Instant};

use oteai_core::{Komi, Size};
use oteai_mcts::speed::{self, Sample};
use oteai_mcts::{Config, Kernel, Kind, Policy};
use serde::{Deserialize, Serialize};

use crate::stats::columns::{header, table};
use crate::stats::distribution::student_95;

/// A case's time is cut into slices, taken in turn with the other cases' so that all meet the same
/// disturbances. Their spread is the noise.
const SLICES: u32 = 8;
const FORMAT: u32 = 1;

/// One thing to time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Case {
    pub(crate) size: Size,
    pub(crate) komi: Komi,
    pub(crate) policy: Policy,
    pub(crate) kernel: Kernel,
    pub(crate) threads: u32,
    pub(crate) batch: u32,
    pub(crate) search: bool,
}

/// What `bench` prints and saves.
#[derive(Serialize, Deserialize)]
pub(crate) struct Measurement {
    format: u32,
    version: String,
    cpu: String,
    cores: usize,
    runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    size: usize,
    komi: f64,
    policy: String,
    kernel: String,
    threads: u32,
    #[serde(default = "first_batch")]
    batch: u32,
    search: bool,
    playouts: u64,
    seconds: f64,
    playouts_per_second: f64,
    /// Half the 95% interval of that, as a share of it.
    noise: f64,
    mean_moves: f64,
    black_win_rate: f64,
}

/// The batch of the files that were saved before it could be chosen.
fn first_batch() -> u32 {
    96
}

impl Case {
    fn slice(&self, seed: u64, time: Duration) -> (Sample, f64) {
        let mut config = Config::new(Kind::Mcts);
        for (name, value) in [
            ("policy", self.policy.to_string()),
            ("kernel", self.kernel.to_string()),
            ("threads", self.threads.to_string()),
            ("batch", self.batch.to_string()),
        ] {
            config.set(name, &value).expect("the flags have the parameters' ranges");
        }
        let measure = if self.search { speed::search } else { speed::playouts };
        let began = Instant::now();
        (measure(&config, self.size, self.komi, seed, time), began.elapsed().as_secs_f64())
    }

    fn sum_up(&self, slices: &[(Sample, f64)]) -> Run {
        let total: Sample = slices.iter().map(|slice| slice.0).sum();
        let (playouts, seconds): (f64, f64) =
            (total.playouts as f64, slices.iter().map(|slice| slice.1).sum());
        let deviations = slices.iter().map(|(sample, time)| {
            (sample.playouts as f64 / time / (playouts / seconds) - 1.0).powi(2)
        });
        let freedom = f64::from(SLICES - 1);
        Run {
            size: self.size.get(),
            komi: self.komi.points(),
            policy: self.policy.to_string(),
            kernel: self.kernel.to_string(),
            threads: self.threads,
            batch: self.batch,
            search: self.search,
            playouts: total.playouts,
            seconds,
            playouts_per_second: playouts / seconds,
            noise: student_95(freedom)
                * (deviations.sum::<f64>() / freedom / f64::from(SLICES)).sqrt(),
            mean_moves: total.moves as f64 / playouts,
            black_win_rate: total.black_wins / playouts,
        }
    }
}

/// Times each case for about `time`.
pub(crate) fn measure(cases: &[Case], time: Duration, seed: u64) -> Measurement {
    // The first playout loads the weights, which is not what is being timed.
    for case in cases {
        case.slice(seed, Duration::ZERO);
    }
    let mut slices = vec![Vec::new(); cases.len()];
    for slice in 0..SLICES {
        for (case, done) in cases.iter().zip(&mut slices) {
            done.push(
                case.slice(
                    seed.wrapping_mul(SLICES.into()).wrapping_add(slice.into()),
                    time / SLICES,
                ),
            );
        }
    }
    Measurement {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        cpu: cpu_name(),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        runs: cases.iter().zip(&slices).map(|(case, slices)| case.sum_up(slices)).collect(),
    }
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

impl Run {
    const NAME_COLUMNS: [&str; 5] = ["board", "what", "policy", "kernel", "threads"];

    fn name(&self) -> Vec<String> {
        let what = if self.search { "search" } else { "playouts" };
        vec![
            format!("{0}x{0}", self.size),
            what.to_owned(),
            self.policy.clone(),
            self.kernel.clone(),
            self.threads.to_string(),
        ]
    }
}

impl std::fmt::Display for Measurement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut rows = vec![header(
            &[&Run::NAME_COLUMNS[..], &["playouts/s", "noise", "moves", "Black wins"]].concat(),
        )];
        rows.extend(self.runs.iter().map(|run| {
            let figures = [
                format!("{:.0}", run.playouts_per_second),
                format!("±{:.1}%", 100.0 * run.noise),
                format!("{:.1}", run.mean_moves),
                format!("{:.3}", run.black_win_rate),
            ];
            [run.name(), figures.into()].concat()
        }));
        let best = Kernel::Auto.resolve();
        write!(
            f,
            "{}, {} cores; the fastest kernel is {best}.\n\n{}",
            self.cpu,
            self.cores,
            table("llll", &rows)
        )
    }
}
