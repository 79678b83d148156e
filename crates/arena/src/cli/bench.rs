//! `oteai bench`

use std::path::PathBuf;
use std::time::Duration;

use oteai_core::{Komi, Size};
use oteai_mcts::{Kernel, Policy};

use super::output::print_summary;
use crate::report::Summary;
use crate::tools::bench::{self, Case, Measurement, PlayerCase, compare};
use crate::{Error, PlayerSpec, Result};

/// Measure playouts a second on this machine, or the whole search of players
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai bench
  oteai bench mcts mcts:select=puct --size 9
  oteai bench --batch 1024
  oteai bench --size 9 --kernel all --threads 1,2
  oteai bench --search --policy light,pattern --save before.json
  oteai bench --compare before.json")]
pub(super) struct Args {
    /// Players whose searches to time, from positions throughout a game; without any, playouts
    #[arg(value_name = "SPEC", conflicts_with_all = ["policy", "kernel", "threads", "batch", "search"])]
    players: Vec<String>,
    /// Board sizes [default: 9,13,19]
    #[arg(long, value_delimiter = ',')]
    size: Vec<Size>,
    /// The komi at which Black's wins are counted
    #[arg(long, default_value = "7.5", allow_negative_numbers = true)]
    komi: Komi,
    /// light, pattern or both [default: light, or pattern with --search]
    #[arg(long, value_delimiter = ',')]
    policy: Vec<Policy>,
    /// Kernels of light playouts: auto, avx512, avx2, portable, scalar, or all [default: auto]
    #[arg(long, value_delimiter = ',')]
    kernel: Vec<String>,
    /// Thread counts; with --search the threads share one tree [default: 1]
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=1024))]
    threads: Vec<u32>,
    /// Light playouts under way at once; 1024 fills the wide kernel [default: 96, as in a search]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=4096))]
    batch: Option<u32>,
    /// The time for each row
    #[arg(long, default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Time whole searches from the empty board, each an eighth of the row's time
    #[arg(long)]
    search: bool,
    /// Seeds the playouts
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also write the figures to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Show the change since --save wrote this file; with no other flag, time what it timed
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("it is a number above 0, and at most 86400")
}

fn or_default<T: Clone>(given: &[T], default: &[T]) -> Vec<T> {
    if given.is_empty() { default } else { given }.to_vec()
}

impl Args {
    fn names_cases(&self) -> bool {
        self.search
            || !self.players.is_empty()
            || self.batch.is_some()
            || self.size.len() + self.policy.len() + self.kernel.len() + self.threads.len() > 0
    }

    fn sizes(&self) -> Vec<Size> {
        or_default(&self.size, &[9, 13, 19].map(|lines| Size::new(lines).expect("these are sizes")))
    }

    fn players(&self) -> Result<Vec<PlayerCase>> {
        let specs =
            self.players.iter().map(|text| text.parse()).collect::<Result<Vec<PlayerSpec>>>()?;
        let on = |size| specs.iter().map(move |spec| (spec.clone(), size, self.komi));
        Ok(self.sizes().into_iter().flat_map(on).collect())
    }

    fn cases(&self) -> Result<Vec<Case>> {
        let mut kernels = Vec::new();
        for name in or_default(&self.kernel, &["auto".to_owned()]) {
            match name.parse() {
                Ok(Kernel::Auto) => kernels.push(Kernel::Auto.resolve()),
                Ok(kernel) => kernels.push(kernel),
                Err(_) if name.eq_ignore_ascii_case("all") => kernels.extend(Kernel::available()),
                Err(cause) => return Err(Error::input(cause).at("--kernel")),
            }
        }
        let usual = if self.search { Policy::Pattern } else { Policy::Light };
        let mut cases = Vec::new();
        for size in self.sizes() {
            for policy in or_default(&self.policy, &[usual]) {
                let kernels =
                    if policy == Policy::Light { &kernels[..] } else { &[Kernel::Scalar] };
                for kernel in kernels {
                    let case = |threads: u32| Case {
                        size: size.get() as u8,
                        komi: self.komi.points(),
                        policy: policy.to_string(),
                        kernel: kernel.to_string(),
                        threads,
                        batch: self.batch.unwrap_or(96),
                        search: self.search,
                    };
                    cases.extend(or_default(&self.threads, &[1]).into_iter().map(case));
                }
            }
        }
        Ok(cases)
    }
}

/// The keys that `--compare` adds.
#[derive(serde::Serialize)]
struct Compared {
    changes: Vec<compare::Change>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let saved = args.compare.as_deref().map(Measurement::open).transpose()?;
    let (cases, players) = match &saved {
        Some(saved) if !args.names_cases() => saved.cases()?,
        _ => (args.cases()?, args.players()?),
    };
    if let Some((spec, ..)) = players.iter().find(|(spec, ..)| !spec.recipe().has_params()) {
        return Err(Error::input(format!("`{}` is not a built-in player", spec.name()))
            .hint("a GTP program does not tell its visits; `oteai match` gives its CPU time"));
    }
    let names: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
    if let Some(case) = cases.iter().find(|case| !names.contains(&case.kernel)) {
        let error = Error::input(format!("this processor cannot run the {} kernel", case.kernel));
        return Err(error.hint(format!("it can run {}", names.join(", "))));
    }
    if let Some(path) =
        args.save.as_deref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
    {
        Measurement::open(path)
            .map_err(|error| error.hint("--save replaces only a saved benchmark"))?;
    }

    let measurement = match players.is_empty() {
        true => bench::measure(cases, args.seconds, args.seed)?,
        false => bench::measure_players(&players, args.seconds, args.seed)?,
    };
    let mut summary = Summary::new(measurement.to_string(), String::new(), &measurement);
    let stored = format!("{:#}\n", summary.json);
    if let Some(changes) = saved.map(|saved| measurement.since(&saved)) {
        summary = summary.followed_by(compare::describe(&changes), Compared { changes });
    }
    print_summary(&summary, args.json)?;
    args.save.iter().try_for_each(|path| crate::common::writing::replace(path, &stored))
}
