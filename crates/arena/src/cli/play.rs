//! `oteai play`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use oteai_core::{Color, Game, Komi, Rules, Size};

use super::output;
use crate::game::Start;
use crate::player::PlayerSpec;
use crate::tools::position::Session;
use crate::{Error, Result};

/// Play against a player in the terminal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai play
  oteai play mcts:playouts=1000 --size 13 --handicap 4 --out mine.sgf")]
pub(super) struct Args {
    /// Your opponent
    #[arg(default_value = "mcts")]
    spec: String,
    /// Your colour: black or white
    #[arg(long, alias = "colour", default_value = "black")]
    color: Color,
    /// Board size, from 2 to 19
    #[arg(long, default_value = "9")]
    size: Size,
    /// Points given to White [default: 7.5, or 0.5 with a handicap]
    #[arg(long, allow_negative_numbers = true)]
    komi: Option<Komi>,
    /// Handicap stones for Black
    #[arg(long, value_name = "STONES", default_value = "0")]
    handicap: u32,
    /// chinese, japanese, aga, new-zealand, tromp-taylor or territory
    #[arg(long, default_value = "chinese")]
    rules: Rules,
    /// The same seed and moves give the same answers [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A new SGF file that holds the game after every move
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    if let Some(path) = args.out.as_ref().filter(|path| path.exists()) {
        return Err(Error::input("it exists already")
            .at(path.display())
            .hint("give --out a new name"));
    }
    let mut session = begin(&args)?;
    let mut lines = io::stdin().lock().split(b'\n');
    loop {
        args.out.iter().try_for_each(|path| session.save(path))?;
        output::print(session.take_output())?;
        let _ = write!(io::stdout(), "{}", session.prompt()).and_then(|()| io::stdout().flush());
        let Some(Ok(line)) = lines.next() else { return output::print("") };
        match String::from_utf8_lossy(&line).trim() {
            word if ["quit", "exit", "q"].contains(&word.to_lowercase().as_str()) => return Ok(()),
            line => session.obey(line)?,
        }
    }
}

fn begin(args: &Args) -> Result<Session> {
    let spec: PlayerSpec = args.spec.parse()?;
    spec.refuse_placeholders()?;
    let komi = args.komi.unwrap_or(Komi::from_half_points(if args.handicap > 0 { 1 } else { 15 }));
    let game = Game::with_handicap(args.size, args.rules, komi, args.handicap);
    let game = game.map_err(|cause| Error::input(cause).at("--handicap"))?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let start = Start::casual(args.color.opponent(), seed, args.handicap);
    let mut opponent = spec.build();
    let started = opponent.start(&Game::new(args.size, args.rules, komi), &start);
    started.map_err(|fault| Error::failed(format!("{} {}", spec.name(), fault.detail)))?;
    Session::begin(game, args.color, opponent, spec.name())
}
