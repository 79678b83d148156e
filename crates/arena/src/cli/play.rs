//! `oteai play`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use oteai_core::{Color, Game, Komi, Size};
use oteai_mcts::Rung;

use super::output;
use crate::common::corpus::RecordFlags;
use crate::common::terminal::warn;
use crate::common::writing::{check_new, create, replace};
use crate::player::PlayerSpec;
use crate::tools::position::{PositionFlags, Session};
use crate::{Error, Result};

/// Play against a player in the terminal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai play
  oteai play --rank 12k --size 13 --handicap 4 --out mine.sgf
  oteai play net:visits=1 --from mine.sgf --move 20")]
#[command(mut_arg("komi", |it| it.help("Points given to White [default: the file's, or 7.5, the fair one up to 5x5, or 0.5 with a handicap]")))]
pub(super) struct Args {
    /// Your opponent
    #[arg(default_value = "net")]
    spec: String,
    /// Play an opponent that plays like people of this rank, such as 12k
    #[arg(long, conflicts_with = "spec")]
    rank: Option<Rung>,
    /// Go on from an SGF record or a diagram
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "handicap"])]
    from: Option<PathBuf>,
    /// Go on after this many of the record's moves [default: all]
    #[arg(long = "move", value_name = "N", requires = "from")]
    stop: Option<usize>,
    /// Your colour: black or white [default: black, or with --from the side to move]
    #[arg(long, alias = "colour")]
    color: Option<Color>,
    /// Board size, from 2 to 19
    #[arg(long, default_value = "9")]
    size: Size,
    /// Handicap stones for Black
    #[arg(long, value_name = "STONES", default_value = "0")]
    handicap: u32,
    #[command(flatten)]
    terms: RecordFlags,
    /// The same seed and moves give the same answers [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A new SGF file that holds the game after every move
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.out.as_deref().map_or(Ok(()), check_new)?;
    let mut session = begin(&args)?;
    let mut lines = io::stdin().lock().split(b'\n');
    let (mut out, mut saved) = (args.out.as_deref(), None);
    loop {
        if let Some(path) = out
            && !save(path, session.sgf(), &mut saved)?
        {
            let path = path.display();
            warn(format_args!("{path} has been edited, and is left as it is; use `save FILE`"));
            out = None;
        }
        output::print(session.take_output())?;
        let _ = write!(io::stdout(), "{}", session.prompt()).and_then(|()| io::stdout().flush());
        let Some(Ok(line)) = lines.next() else { return output::print("") };
        match String::from_utf8_lossy(&line).trim() {
            word if ["quit", "exit", "q"].contains(&word.to_lowercase().as_str()) => return Ok(()),
            line => session.obey(line)?,
        }
    }
}

/// Writes the game, unless the file no longer holds what was last `saved`. Says whether it did.
fn save(path: &Path, sgf: String, saved: &mut Option<String>) -> Result<bool> {
    match (saved.as_ref(), std::fs::read(path)) {
        (Some(saved), Ok(now)) if now != saved.as_bytes() => return Ok(false),
        (Some(_), Ok(_)) => replace(path, &sgf)?,
        _ => create(path, &sgf)?,
    }
    *saved = Some(sgf);
    Ok(true)
}

fn begin(args: &Args) -> Result<Session> {
    let spec: PlayerSpec = match args.rank {
        Some(rung) => rung.into(),
        None => args.spec.parse()?,
    };
    spec.refuse_placeholders()?;
    let game = first_position(args)?;
    let person =
        args.color.unwrap_or(if args.from.is_some() { game.to_play() } else { Color::Black });
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    Session::begin(game, person, &spec, seed)
}

fn first_position(args: &Args) -> Result<Game> {
    if let Some(file) = &args.from {
        if file.as_os_str() == "-" {
            return Err(Error::input("your moves come from standard input, so the game cannot")
                .at("--from"));
        }
        let position = PositionFlags::of_record(file.clone(), args.stop, args.terms).load()?;
        position.warnings.iter().for_each(warn);
        return Ok(position.game);
    }
    let komi = args.terms.komi.unwrap_or(Komi::usual(args.size, args.handicap));
    let game =
        Game::with_handicap(args.size, args.terms.rules.unwrap_or_default(), komi, args.handicap);
    game.map_err(|cause| Error::input(cause).at("--handicap"))
}
