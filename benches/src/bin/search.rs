//! What the search itself costs, with an evaluator that costs nothing.

use clap::Parser;
use futures_util::future::join_all;
use oteai_core::{Action, Game, Komi, Move, Rules, Size};
use oteai_mcts::{Bot, Config, Evaluation, Evaluator, Inputs, Kind, Leaf, Model, Prediction};
use oteai_mcts::{Queue, Request, Spot};
use oteai_system::thread_cpu_time;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Time whole games of self-play whose leaves are judged by chance, on one core
#[derive(Parser)]
struct Args {
    /// The board
    #[arg(long, default_value = "9")]
    size: Size,
    /// The CPU seconds for each row
    #[arg(long, default_value_t = 2.0)]
    seconds: f64,
    /// Only the rows that have this in their name
    #[arg(default_value = "")]
    filter: String,
}

/// The pass's logit. Before a pass the player checks by playouts that the game is over, which is no part of the search.
const PASS: f32 = -30.0;

/// Numbers from -1 to 1. With equal priors and values, a tree would be flatter than any real one.
struct Noise(u32);

impl Noise {
    fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0 as i32 as f32 / i32::MAX as f32
    }
}

/// It is shown a network's inputs, in batches, as a user's model is.
impl Model for Noise {
    fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]) {
        for (inputs, prediction) in inputs.iter().zip(predictions) {
            prediction.policy =
                inputs.planes.iter().map(|_| 4.0 * self.next()).chain([PASS]).collect();
            prediction.value = 0.3 * self.next();
            prediction.ownership = vec![0.0; inputs.planes.len()];
        }
    }

    fn batch(&self) -> usize {
        GAMES
    }
}

/// It is shown the board alone. Like the model it gives an ownership, or playouts would be made for one.
struct Bare(Noise, std::collections::VecDeque<Vec<(Spot, f32)>>, Size);

impl Evaluator for Bare {
    fn submit(&mut self, leaf: Leaf) {
        let (position, Bare(noise, waiting, _)) = (leaf.position(), self);
        let open = position.moves();
        waiting.push_back(
            open.map(|it| (it, 4.0 * noise.next())).chain([(Spot::PASS, PASS)]).collect(),
        );
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        evaluation.priors = self.1.pop_front().expect("a leaf was submitted");
        evaluation.black_wins = Some(0.5 + 0.15 * self.0.next());
        evaluation.ownership.resize(self.2.points(), 0.0);
    }

    fn capacity(&self) -> usize {
        GAMES
    }
}

/// The games that are played side by side.
const GAMES: usize = 40;

/// Plays as many moves as a real game has, and gives the leaves that were judged.
async fn play(config: &Config, size: Size, queue: &Queue, seed: u64) -> u64 {
    let mut game = Game::new(size, Rules::Chinese, Komi::usual(size, 0));
    let (mut bot, mut leaves) = (Bot::new(config.clone(), seed), 0);
    for _ in 0..size.points() * 2 / 3 {
        let decision = bot.search_in(queue, &game, &Request::default()).await.decision;
        let mv = if let Action::Move(mv) = decision.action { mv } else { Move::Pass };
        game.play(game.to_play(), mv).expect("a search plays legal moves");
        leaves += decision.playouts;
        if game.is_over() {
            break;
        }
    }
    leaves
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("| evaluator | search | leaves a CPU second |\n|---|---|--:|");
    let net = || Config::new(Kind::Net);
    for (evaluator, config) in [
        ("the board alone", net().with_evaluator(|size| Bare(Noise(1), Default::default(), size))),
        ("a network's inputs", net().with_model(|_, _| Noise(1))),
    ] {
        for (select, visits) in [("gumbel", "32"), ("puct", "32"), ("puct", "400")] {
            let (name, mut config) =
                (format!("{evaluator} | {select}, {visits} visits"), config.clone());
            if !name.contains(&args.filter) {
                continue;
            }
            for (key, value) in [
                ("select", select),
                ("visits", visits),
                ("stop_early", "false"),
                ("trust", "false"),
            ] {
                config.set(key, value)?;
            }
            let (began, mut leaves, mut seed) = (thread_cpu_time(), 0, 0);
            while (thread_cpu_time() - began).as_secs_f64() < args.seconds {
                let queue = Queue::default();
                let games =
                    (seed..seed + GAMES as u64).map(|it| play(&config, args.size, &queue, it));
                leaves += pollster::block_on(join_all(games)).iter().sum::<u64>();
                seed += GAMES as u64;
            }
            println!(
                "| {name} | {:.0} |",
                leaves as f64 / (thread_cpu_time() - began).as_secs_f64()
            );
        }
    }
    Ok(())
}
