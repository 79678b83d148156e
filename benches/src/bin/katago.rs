//! A network in KataGo's format, timed in Oteai and in KataGo. They take short turns, by CPU time.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Parser;
use oteai_core::{Game, Komi, Rules, Size};
use oteai_gtp::{Host, Program, Terms};
use oteai_mcts::{Action, Bot, Config, Kernel, Kind, Network, Precision, Request, speed};
use oteai_system::thread_cpu_time;

/// Time a network in Oteai and in KataGo, on one thread each
#[derive(Parser)]
struct Args {
    /// The network
    model: String,
    /// KataGo's binary
    #[arg(long, default_value = "katago")]
    katago: String,
    /// Its configuration
    #[arg(long, default_value = "experiments/katago-one-visit.cfg")]
    config: String,
    /// Oteai's kernel
    #[arg(long, default_value = "auto")]
    kernel: Kernel,
    /// Turns for each
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u64).range(1..))]
    turns: u64,
}

const TURN: Duration = Duration::from_millis(700);

/// A position from the middle of a game.
fn position(size: Size, seed: u64) -> Result<Game, Box<dyn Error>> {
    let mut game = Game::new(size, Rules::Chinese, Komi::from_half_points(15));
    let mut bot = Bot::new(Config::new(Kind::Heuristic), seed);
    while game.moves().len() < size.points() / 3
        && let Action::Move(mv) = bot.think(&game, &Request::default()).action
    {
        game.play(game.to_play(), mv)?;
    }
    Ok(game)
}

/// How often `work` is called in a turn.
fn repeat(mut work: impl FnMut()) -> f64 {
    let began = Instant::now();
    std::iter::repeat(()).take_while(|()| began.elapsed() < TURN).map(|()| work()).count() as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    let bytes = std::fs::read(&args.model)?;
    let networks = [Network::read(&bytes)?, Network::read_as(&bytes, Precision::Float)?];
    let line = [&args.katago, "gtp", "-config", &args.config, "-model", &args.model];
    let mut host = Host::new(Program::new(line.map(str::to_owned).into()));
    println!(
        "| board | KataGo, a second | Oteai | times | in floats | times | two threads, times one |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for size in [Size::new(19)?, Size::new(9)?] {
        let mut models = Vec::new();
        for network in &networks {
            models.push(network.katago(size, args.kernel).ok_or("it is not in KataGo's format")?);
        }
        let mut turns = Vec::new();
        for seed in 0..=args.turns {
            let game = position(size, seed)?;
            host.start(&game, Terms::default())?;
            // This command does not use KataGo's cache.
            let (before, mut answers) = (host.cpu_seconds()?, Vec::new());
            let count = repeat(|| answers.push(host.ask(&game, "kata-raw-nn 0")));
            let theirs = count / (host.cpu_seconds()? - before);
            answers
                .into_iter()
                .try_for_each(|answer| Ok::<_, Box<dyn Error>>(answer?.map(drop)?))?;
            let [integer, float] = [0, 1].map(|at| {
                let (model, before) = (&mut models[at], thread_cpu_time());
                let count = repeat(|| drop(black_box(model.predict(&model.inputs(&game)))));
                count / (thread_cpu_time() - before).as_secs_f64()
            });
            let [one, two] = ["1", "2"].map(|threads| {
                let mut config = Config::new(Kind::Net).with_network(networks[0].clone());
                config.set("kernel", &args.kernel.to_string()).expect("a network has a kernel");
                config.set("threads", threads).expect("a search has threads");
                let (time, began) =
                    (TURN.max(Duration::from_secs_f64(40.0 / integer)), Instant::now());
                let visits = speed::search(&config, size, game.komi(), seed, time).playouts;
                visits as f64 / began.elapsed().as_secs_f64()
            });
            // The first turn warms them up.
            if seed > 0 {
                turns.push([theirs, integer, integer / theirs, float, float / theirs, two / one]);
            }
        }
        let median = |at: usize| {
            let mut values = Vec::from_iter(turns.iter().map(|turn| turn[at]));
            values.sort_by(f64::total_cmp);
            format!("{:.2}", values[values.len() / 2])
        };
        println!("| {0}x{0} | {1} |", size.get(), [0, 1, 2, 3, 4, 5].map(median).join(" | "));
    }
    Ok(())
}
