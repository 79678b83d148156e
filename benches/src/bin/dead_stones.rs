//! Compares Oteai's dead stones with GNU Go's, on finished games whose truth neither supplies.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use clap::Parser;
use oteai_core::{Bitset, Game, Komi, Move, Point, Rules, Size, score, sgf};
use oteai_mcts::{Judge, Network, finish};
use oteai_system::thread_cpu_time;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Compare the dead stones of Oteai and GNU Go
#[derive(Parser)]
struct Args {
    /// GNU Go's binary
    #[arg(long, default_value = "/usr/games/gnugo")]
    gnugo: PathBuf,
    /// A folder of records with counted results, such as /usr/share/goban
    #[arg(long, value_name = "DIR")]
    records: Option<PathBuf>,
    /// Keeps GNU Go's answers for the records, which take minutes, from run to run
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Use the half of the records that is for development, not the held-out half
    #[arg(long)]
    development: bool,
    /// playouts, network or search
    #[arg(long, default_value = "playouts")]
    judge: Judge,
    /// The judge's network, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Let the network play the last moves before Oteai counts
    #[arg(long, conflicts_with = "self_play")]
    finish: bool,
    /// 9x9 games for GNU Go to play against itself, and then to play out
    #[arg(long, value_name = "N", default_value_t = 0)]
    self_play: u64,
}

/// A finished game with GNU Go's dead stones and the CPU seconds they took.
struct Case {
    name: String,
    game: Game,
    theirs: (Bitset, f64),
    truth: Truth,
}

enum Truth {
    /// The stones that were captured when the game was played out.
    Stones(Bitset),
    /// Black's lead in the record. A wrong stone moves a count by two points or more, while a
    /// connection that the record leaves out moves it by one.
    Margin(f64),
}

impl Case {
    fn error(&self, game: &Game, dead: Bitset) -> f64 {
        match self.truth {
            Truth::Stones(stones) => 2.0 * (stones ^ dead).len() as f64,
            Truth::Margin(margin) => (score::count(game, dead).margin() - margin).abs(),
        }
    }
}

struct GnuGo(Child, BufReader<ChildStdout>);

impl GnuGo {
    fn start(binary: &Path, seed: u64) -> Result<GnuGo> {
        let mut command = Command::new(binary);
        command.args(["--mode", "gtp", "--never-resign", "--seed", &seed.to_string()]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or("no pipe")?);
        Ok(GnuGo(child, output))
    }

    fn ask(&mut self, command: &str) -> Result<String> {
        writeln!(self.0.stdin.as_ref().ok_or("no pipe")?, "{command}")?;
        let mut answer = String::new();
        while self.1.read_line(&mut answer)? > 1 {}
        Ok(answer.strip_prefix('=').ok_or(format!("{command}: {answer}"))?.trim().into())
    }

    fn dead_stones(&mut self) -> Result<(Bitset, f64)> {
        let before: f64 = self.ask("cputime")?.parse()?;
        let dead = vertices(self.ask("final_status_list dead")?.split_whitespace())?;
        Ok((dead, self.ask("cputime")?.parse::<f64>()? - before))
    }

    /// Plays both sides until two passes.
    fn play_out(&mut self, game: &mut Game, command: &str) -> Result<()> {
        let start = game.moves().len();
        while !game.is_over() || game.moves().len() < start + 2 {
            let mv: Move = self.ask(&format!("{command} {}", game.to_play()))?.parse()?;
            game.play(game.to_play(), mv)?;
        }
        Ok(())
    }
}

impl Drop for GnuGo {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn vertices<'a>(words: impl Iterator<Item = &'a str>) -> Result<Bitset> {
    Ok(words.map(str::parse::<Point>).collect::<std::result::Result<_, _>>()?)
}

/// The records with a komi and a counted result, split in two by the hash of the last position.
fn recorded_games(args: &Args, folder: &Path) -> Result<Vec<Case>> {
    let mut kept = args.answers.iter().flat_map(fs::read_to_string).collect::<String>();
    let known: HashMap<String, String> = kept
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(a, b)| (a.into(), b.into()))
        .collect();
    let mut paths: Vec<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let (mut cases, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let Ok(record) = sgf::read(&fs::read(&path)?) else { continue };
        let margin = record.info.result.and_then(|result| result.margin());
        let (Ok(mut game), Some(margin), Some(_)) = (record.replay(), margin, record.komi) else {
            continue;
        };
        if game.position_hash().is_multiple_of(2) != args.development
            || !seen.insert(game.position_hash())
        {
            continue;
        }
        game.set_rules(record.rules.unwrap_or(Rules::Japanese));
        let name = path.file_name().unwrap_or_default().to_string_lossy().replace(' ', "_");
        let theirs = if let Some(line) = known.get(&name) {
            let mut words = line.split_whitespace();
            let seconds = words.next().unwrap_or_default().parse()?;
            (vertices(words)?, seconds)
        } else {
            let mut gnugo = GnuGo::start(&args.gnugo, 1)?;
            gnugo.ask(&format!("loadsgf {}", path.display()))?;
            let (dead, seconds) = gnugo.dead_stones()?;
            let dead_list: String = dead.iter().map(|stone| format!(" {stone}")).collect();
            kept += &format!("{name} {seconds:.3}{dead_list}\n");
            args.answers.iter().try_for_each(|file| fs::write(file, &kept))?;
            (dead, seconds)
        };
        cases.push(Case { name, game, theirs, truth: Truth::Margin(margin) });
    }
    Ok(cases)
}

/// A game from a scattered opening, which brings fights, at GNU Go's quickest level.
fn played_game(args: &Args, seed: u64) -> Result<Case> {
    let mut gnugo = GnuGo::start(&args.gnugo, seed)?;
    let mut game = Game::new(Size::new(9)?, Rules::Japanese, Komi::ZERO);
    gnugo.ask("boardsize 9")?;
    let mut state = seed;
    while game.moves().len() < 8 {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let point = Point::new(1 + (state >> 33) as usize % 7, 1 + (state >> 48) as usize % 7);
        let color = game.to_play();
        if game.play(color, point).is_ok() {
            gnugo.ask(&format!("play {color} {point}"))?;
        }
    }
    gnugo.ask("level 0")?;
    gnugo.play_out(&mut game, "genmove")?;
    gnugo.ask("level 10")?;
    let theirs = gnugo.dead_stones()?;
    let mut after = game.clone();
    gnugo.ask("level 0")?;
    gnugo.play_out(&mut after, "kgs-genmove_cleanup")?;
    let gone = |&stone: &Point| after.board().get(stone) != game.board().get(stone);
    let truth = Truth::Stones(game.board().occupied().iter().filter(gone).collect());
    Ok(Case { name: format!("seed {seed}"), game, theirs, truth })
}

fn compare(title: &str, cases: &[Case], args: &Args) -> Result<()> {
    let network = match &args.model {
        Some(file) => &Network::read(&fs::read(file)?)?,
        None => Network::built_in(),
    };
    let before = thread_cpu_time();
    let judged = |case: &Case| {
        let game = if args.finish { finish(network, &case.game) } else { case.game.clone() };
        (args.judge.count_with(network, &game).dead(), game)
    };
    let ours = Vec::from_iter(cases.iter().map(judged));
    let seconds =
        [(thread_cpu_time() - before).as_secs_f64(), cases.iter().map(|case| case.theirs.1).sum()];
    let (mut right, mut nearer, mut same) = ([0; 2], [0; 2], 0);
    println!("{title}: {} games", cases.len());
    for (case, &(dead, ref game)) in cases.iter().zip(&ours) {
        let errors = [case.error(game, dead), case.error(&case.game, case.theirs.0)];
        for side in 0..2 {
            right[side] += u32::from(errors[side] <= 1.0);
            nearer[side] += u32::from(errors[side] < errors[1 - side]);
        }
        if dead == case.theirs.0 {
            same += 1;
        } else {
            println!("  {}: Oteai is {} points off, GNU Go {}", case.name, errors[0], errors[1]);
        }
    }
    println!("  the same stones in {same}");
    for (side, name) in ["Oteai", "GNU Go"].into_iter().enumerate() {
        let each = 1000.0 * seconds[side] / cases.len() as f64;
        println!(
            "  {name}: right in {}, nearer in {}, {each:.1} CPU ms a game",
            right[side], nearer[side]
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let args = Args::parse();
    if args.records.is_none() && args.self_play == 0 {
        return Err("give --records, --self-play or both".into());
    }
    if let Some(folder) = &args.records {
        compare("records", &recorded_games(&args, folder)?, &args)?;
    }
    if args.self_play > 0 {
        let cases = (1..=args.self_play).map(|game| played_game(&args, 2000 + game));
        compare("self-play", &cases.collect::<Result<Vec<_>>>()?, &args)?;
    }
    Ok(())
}
