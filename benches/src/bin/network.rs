//! How near the network comes to the core's peak, and a search to the bare network.
//!
//! All take short turns on one core. Each figure is the median over the turns.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use oteai_core::{Game, Komi, Rules, Size};

use oteai_mcts::{Config, Inputs, Kernel, Kind, Network, Prediction, speed};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Time a network beside the core's 8-bit multiply-add peak, and beside a search that uses it
#[derive(Parser)]
struct Args {
    /// A model file, in place of the built-in network
    model: Option<PathBuf>,
    /// Turns for each
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..))]
    turns: u64,
}

const TURN: Duration = Duration::from_millis(100);

/// Calls `work`, which says how much it did, for a turn. Gives the amount a second.
fn rate(mut work: impl FnMut() -> usize) -> f64 {
    let (began, mut done) = (Instant::now(), 0);
    while began.elapsed() < TURN {
        done += work();
    }
    done as f64 / began.elapsed().as_secs_f64()
}

/// Does nothing but multiply bytes and add them in pairs or fours. Gives the number of products.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn multiply(kernel: Kernel) -> usize {
    use std::arch::x86_64::*;
    const ROUNDS: usize = 10_000;

    #[target_feature(enable = "avx2")]
    fn avx2() -> usize {
        let (mut sums, weights) = black_box(([_mm256_set1_epi8(1); 12], _mm256_set1_epi8(1)));
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = _mm256_maddubs_epi16(*sum, weights);
            }
        }
        ROUNDS * size_of_val(&black_box(sums))
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn avx512() -> usize {
        let (mut sums, weights) = black_box(([_mm512_set1_epi8(1); 12], _mm512_set1_epi8(1)));
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = _mm512_dpbusd_epi32(*sum, weights, weights);
            }
        }
        ROUNDS * size_of_val(&black_box(sums))
    }

    // SAFETY: each guard checks for the features that its function is compiled with.
    match kernel {
        Kernel::Avx512 if is_x86_feature_detected!("avx512vnni") => unsafe { avx512() },
        Kernel::Avx512 | Kernel::Avx2 if is_x86_feature_detected!("avx2") => unsafe { avx2() },
        _ => 0,
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn multiply(_: Kernel) -> usize {
    0
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let args = Args::parse();
    let bytes = args.model.map_or(Ok(Network::built_in_file().to_vec()), std::fs::read)?;
    let (network, shape) = (Network::read(&bytes)?, oteai_net::Network::read(&bytes)?.shape());
    let products_a_point =
        shape.width * (9 * (Inputs::PLANES + 2 * shape.blocks * shape.width) + shape.head);
    let komi = Komi::from_half_points(15);
    println!(
        "| kernel | board | evaluations/s | share of the peak | a search, as a share of that speed |"
    );
    println!("|---|---|--:|--:|--:|");
    for kernel in Kernel::available().into_iter().filter(|&it| it != Kernel::Scalar) {
        let mut config = Config::new(Kind::Net).with_network(network.clone());
        config.set("kernel", &kernel.to_string())?;
        for size in [Size::new(9)?, Size::new(19)?] {
            let inputs = [Inputs::of(&Game::new(size, Rules::Chinese, komi))];
            let (mut model, mut prediction) = (
                network.model(size, kernel).ok_or("it is not one of Oteai's models")?,
                [Prediction::default()],
            );
            let turn = |seed| {
                let bare = rate(|| {
                    model.predict(black_box(&inputs), &mut prediction);
                    1
                });
                let search =
                    rate(|| speed::search(&config, size, komi, seed, TURN).playouts as usize);
                [bare, rate(|| multiply(kernel)), search]
            };
            let turns: Vec<[f64; 3]> = (0..args.turns).map(turn).collect();
            let products = (products_a_point * size.points()) as f64;
            let peak = median(turns.iter().map(|[bare, peak, _]| 100.0 * bare * products / peak));
            println!(
                "| {kernel} | {lines}x{lines} | {:.0} | {} | {:.0}% |",
                median(turns.iter().map(|it| it[0])),
                if peak.is_finite() { format!("{peak:.0}%") } else { String::new() },
                median(turns.iter().map(|[bare, _, search]| 100.0 * search / bare)),
                lines = size.get(),
            );
        }
    }
    Ok(())
}
