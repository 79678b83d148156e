//! `oteai rate`

use std::path::PathBuf;

use oteai_core::{Encoding, RankName};
use oteai_stats::Ratings;
use oteai_stats::club::Club;
use oteai_stats::rating::{Conversion, Pin};

use super::{Command, flags::Flags, output};
use crate::common::corpus::Corpus;
use crate::common::settings::{Pairs, Section, setting, settings};
use crate::common::terminal;
use crate::report::{Summary, club::wall};
use crate::store::import::{self, Extras, Imported, Order, People};
use crate::{Error, Result};

/// Rate the players of run folders, tables of results and game records, or give a club its ranks
#[derive(clap::Args)]
#[command(after_help = "\
A table needs the columns black, white, and winner or result (B+R, W+3.5, 0).
The columns size, komi, handicap, date, rules, opening and game are used if they are there.
Games whose handicaps are set by rank, as in a club, give ranks. Others give Elo.

Examples:
  oteai rate runs/monday runs/tuesday
  oteai rate results.csv games/ --anchor gnugo=8k
  oteai rate season.xlsx --ranks members.csv --out wall")]
pub(super) struct Args {
    /// Run folders, tables (CSV, .xlsx, EGF, OpenGotha, twogtp), game records, or folders or archives of any of these
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags<{ Command::Rate as usize }>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

settings! {
    pub(super) struct Settings(table) {
        /// A player of known rank (gnugo=8k) or Elo (gnugo=1800); repeat it for several
        anchor: Pairs = Pairs::default(), .flag("--anchor NAME=RANK");
        /// Count the games of one name under another; repeat it for several
        alias: Pairs = Pairs::default(), .flag("--alias OLD=NEW");
        /// Give ranks, from those declared in a table of `name` and `rank`, in the `records`, or `none`
        ranks: Option<Declared> = None, .flag("--ranks FILE");
        /// Give ranks, and write a page for the wall and its tables into this folder
        out: Option<PathBuf> = None, .flag("--out DIR");
        /// The order of day, month and year: dmy, mdy, ymd, or none to do without dates [default: as the dates show]
        dates: Option<Order> = None, .flag("--dates ORDER");
        /// Give plain Elo, even if the handicaps are set by rank
        elo: bool = false, .flag("--elo");
        /// The Elo between ranks [default: from the anchors or the games' handicap stones, or else 70]
        elo_per_rank: Option<f64> = None, in 0.01..=10_000.0, .flag("--elo-per-rank ELO").needs("anchor");
        /// The ranks that a stone is worth [default: as measured, 5.7 on 9x9 and 2.2 on 13x13]
        ranks_per_stone: Option<f64> = None, in 0.01..=10_000.0,
            .flag("--ranks-per-stone RANKS").needs("anchor").excludes("elo-per-rank");
        /// The encoding of files that declare none, such as shift_jis, gbk or windows-1252 [default: utf-8]
        encoding: Encoding = Encoding::default(), .flag("--encoding NAME");
    }
}

setting!(Encoding);
setting!(Order);
setting!(Declared, "str | PathLike[str]", Declared::read, |_| None);

/// Where the ranks that players declare come from.
#[derive(Debug, Clone)]
pub(super) enum Declared {
    List(PathBuf),
    Records,
    None,
}

impl Declared {
    fn read(table: &mut Section, key: &str) -> Result<Option<Declared>> {
        Ok(table.text(key)?.map(|text| match text.as_str() {
            "records" => Declared::Records,
            "none" => Declared::None,
            _ => Declared::List(text.into()),
        }))
    }
}

impl Settings {
    /// The first flag that asks for a club's ranks.
    fn for_ranks(&self) -> Option<&'static str> {
        self.ranks.as_ref().map(|_| "--ranks").or(self.out.as_ref().map(|_| "--out"))
    }

    /// The first that makes sense only with plain Elo.
    fn for_elo(&self) -> Option<&'static str> {
        let is_in_elo = |text: &String| matches!(text.parse(), Ok(Pin::Elo(..)));
        let flags = [
            ("--elo", self.elo),
            ("--elo-per-rank", self.elo_per_rank.is_some()),
            ("--ranks-per-stone", self.ranks_per_stone.is_some()),
            ("--anchor NAME=ELO", self.anchor.0.iter().any(is_in_elo)),
        ];
        flags.into_iter().find(|flag| flag.1).map(|flag| flag.0)
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let settings = Settings::read(&mut args.flags.arguments(&[], &[]).own()?.root())?;
    output::print_summary(&summary(&args.paths, &settings)?, args.json)
}

pub(super) fn summary(paths: &[PathBuf], args: &Settings) -> Result<Summary> {
    if let (Some(ranks), Some(elo)) = (args.for_ranks(), args.for_elo()) {
        let cause = format!("`{ranks}` is for a club's ranks, and `{elo}` for plain Elo");
        return Err(Error::input(cause).hint("leave out one of them"));
    }
    let members = if let Some(Declared::List(path)) = &args.ranks { Some(&**path) } else { None };
    if let Some(folder) = &args.out {
        wall::check(folder, paths.iter().map(PathBuf::as_path).chain(members))?;
    }
    let takes_ranks = match args.ranks {
        Some(Declared::Records) => true,
        None => args.anchor.0.is_empty(),
        Some(_) => false,
    };
    let is_asked_for = args.for_ranks().is_some();
    let people =
        args.for_elo().is_none().then(|| People::new(is_asked_for, takes_ranks, args.dates));
    let extras = Extras { aliases: &args.alias.0, people, members };
    let mut imported = import::read(paths, extras, Corpus::new(args.encoding), &mut |_, _| {})?;
    imported.warnings.iter().for_each(terminal::warn);
    if imported.duplicates > 0 {
        let games = terminal::counted(imported.duplicates, "game");
        terminal::note(format_args!("note: left out {games} that had been given before"));
    }
    let players = imported.tally.names().len();
    // Between two players, a lead in Elo that includes the handicap misleads nobody.
    let is_a_club = |people: &mut People| {
        is_asked_for
            || (players > 2 || !args.anchor.0.is_empty())
                && people.season.handicaps_follow_players(players)
    };
    match imported.people.take_if(is_a_club) {
        Some(people) if !people.season.is_empty() => ranks(people, &imported, args),
        None if players > 0 || paths.iter().any(|path| crate::store::Folder::is_one(path)) => {
            imported.people = None;
            elo(&imported, args)
        }
        _ => {
            Err(Error::input("there is no game to rate")
                .hint("a game needs two names and a result"))
        }
    }
}

fn elo(imported: &Imported, args: &Settings) -> Result<Summary> {
    let pins: Result<Vec<Pin>, _> = args.anchor.0.iter().map(|text| text.parse()).collect();
    let pins = pins.map_err(|cause| Error::input(cause).at("--anchor"))?;
    let mut ratings = Ratings::of(&imported.tally);
    let (elo_per_rank, ranks_per_stone) = (args.elo_per_rank, args.ranks_per_stone);
    ratings
        .pin(&pins, Conversion { elo_per_rank, ranks_per_stone })
        .map_err(|cause| bad_anchor(cause, ratings.players.iter().map(|player| &player.name)))?;
    Ok(Summary::of_imported(ratings, imported))
}

fn bad_anchor<'a>(cause: oteai_stats::Error, names: impl Iterator<Item = &'a String>) -> Error {
    let error = Error::input(&cause).at("--anchor");
    let oteai_stats::Error::UnknownPlayer(name) = cause else { return error };
    let names = Vec::from_iter(names);
    error.suggest(&name, if names.len() <= 200 { &names } else { &[] })
}

fn ranks(mut people: People, imported: &Imported, args: &Settings) -> Result<Summary> {
    people.refusal.take().map_or(Ok(()), Err)?;
    people.remarks.warnings().for_each(terminal::warn);
    if matches!(args.ranks, Some(Declared::Records | Declared::List(_)))
        && !people.season.has_ranks()
    {
        let hint = "a list has the columns `name` and `rank`, a table of games `black_rank` and \
            `white_rank`, and SGF has BR and WR";
        return Err(Error::input("nobody has a declared rank").at("--ranks").hint(hint));
    }
    let names = imported.tally.names();
    for text in &args.anchor.0 {
        let mut anchor = || {
            let (name, rank) = text
                .rsplit_once('=')
                .ok_or_else(|| oteai_stats::Error::NotAnAnchor(text.clone()))?;
            people.season.anchor(names, name.trim(), rank.parse::<RankName>()?)
        };
        anchor().map_err(|cause| bad_anchor(cause, names.iter()))?;
    }
    let club = Club::of(&people.season, names);
    let hints = [
        (
            args.for_ranks().is_none(),
            "The handicaps are set by rank, so these are ranks. `--elo` gives plain Elo.",
        ),
        (
            args.ranks.is_none() && people.season.has_ranks(),
            "The declared ranks are those beside the games.",
        ),
        (
            !club.is_anchored,
            "For kyu and dan, give `--ranks members.csv`, or one known rank as in `--anchor NAME=8k`.",
        ),
        (
            args.out.is_none(),
            "`--out DIR` writes the stones and komi for any two, and a page for the wall.",
        ),
    ];
    let hints = Vec::from_iter(hints.into_iter().filter(|hint| hint.0).map(|hint| hint.1));
    let summary = Summary::of_club(&club, &people, imported, &hints);
    if let Some(folder) = &args.out {
        let page = wall::write(folder, &club, &summary)?;
        terminal::note(format_args!("The page for the wall is {}", page.display()));
    }
    Ok(summary)
}
