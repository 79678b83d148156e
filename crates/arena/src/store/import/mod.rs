//! Results from anywhere, folded into one tally: run folders, SGF files and anyone's CSV.
//!
//! - This file: which files a path stands for, and run folders.
//! - `sheet`: finds the table in a CSV file; `columns` reads a game from each of its rows.
//! - `records`: SGF. `twogtp`: the results of GoGui's twogtp.
//! - `names`: aliases, and different bots that share a name.
//! - `ledger`: counts each game once, however often it is given.

mod columns;
mod ledger;
mod names;
mod records;
mod sheet;
mod twogtp;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use self::ledger::{Entry, Ledger};
use crate::common::corpus;
use crate::game::record::GameRecord;
use crate::stats::incidents::{Course, Incidents};
use crate::stats::{Setting, Tally};
use crate::store::Folder;
use crate::{Error, Result};

/// Everything that some paths hold.
pub(crate) struct Imported {
    pub(crate) tally: Tally,
    pub(crate) incidents: Incidents,
    /// Games that were left out because they had been given before.
    pub(crate) duplicates: u64,
    pub(crate) warnings: Vec<String>,
}

/// In the order of reading. An SGF file says least of a game, so another copy should come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Run,
    Sheet,
    /// A CSV file that was not named but found in a folder, and may be about anything.
    FoundSheet,
    Twogtp,
    Sgf,
}

/// Is shown each game of a run folder that counts, under the names that its players are rated by.
pub(crate) type Witness<'a> = &'a mut dyn FnMut(&Path, GameRecord);

pub(crate) fn read(paths: &[PathBuf], aliases: &[String], witness: Witness) -> Result<Imported> {
    let mut sources = Vec::new();
    for path in paths {
        let before = sources.len();
        if !path.is_dir() {
            let source = match path {
                _ if records::is_sgf(path) => Source::Sgf,
                _ if twogtp::is_one(path) => Source::Twogtp,
                _ => Source::Sheet,
            };
            sources.push((source, path.clone()));
            continue;
        }
        sources
            .extend(corpus::walk(path, Folder::is_one)?.into_iter().filter_map(found_in_a_folder));
        if sources.len() == before {
            let cause = "this folder holds no run, no .csv file and no .sgf file";
            return Err(Error::input(cause).at(path.display()));
        }
    }
    sources.sort_by_key(|(source, _)| *source);
    let mut ledger = Ledger::default();
    ledger.names = names::Names::new(sources.iter().map(|(_, path)| &**path), aliases);
    for (source, path) in &sources {
        ledger.names.enter(path);
        let read = match source {
            Source::Run => read_run(path, &mut ledger, witness),
            Source::Sheet | Source::FoundSheet => {
                sheet::read(path, *source == Source::Sheet, &mut ledger)
            }
            Source::Twogtp => twogtp::read(path, &mut ledger),
            Source::Sgf => records::read(path, &mut ledger),
        };
        read.map_err(|error| error.at(path.display()))?;
        ledger.end_file();
    }
    let mut imported = ledger.close()?;
    imported.warnings.extend(lookalikes(imported.tally.names()));
    Ok(imported)
}

fn found_in_a_folder(path: PathBuf) -> Option<(Source, PathBuf)> {
    match &path {
        path if corpus::is_sgf(path) => Some(Source::Sgf),
        path if corpus::ends_in(path, &["csv", "tsv"]) => Some(Source::FoundSheet),
        path => Folder::is_one(path).then_some(Source::Run),
    }
    .map(|source| (source, path))
}

fn read_run(path: &Path, ledger: &mut Ledger, witness: Witness) -> Result<()> {
    for record in Folder::open(path)?.records()? {
        let record = record?;
        let [black, white] =
            [&record.black, &record.white].map(|it| columns::name(it).unwrap_or_default());
        let (setting, course) = (Setting::of(&record), Course::of(&record));
        let entry = Entry {
            black: &black,
            white: &white,
            setting,
            winner: record.winner,
            opening: record.opening,
            course,
        };
        let identity = match record.fingerprint {
            Some(moves) => ledger::by_moves(record.game, moves),
            None => ledger::by_seed(record.game, record.seed, record.moves.into()),
        };
        let duplicates = ledger.duplicates();
        ledger.add(&entry, identity)?;
        if ledger.duplicates() == duplicates {
            let [black, white] = [black, white]
                .map(|name| ledger.names.renamed(&name).unwrap_or_else(|| name.into_owned()));
            witness(path, GameRecord { black, white, ..record });
        }
    }
    Ok(())
}

/// Names are taken as written, but two that differ only in case or spacing are likely one player.
fn lookalikes(names: &[String]) -> Vec<String> {
    let mut plain: HashMap<String, &String> = HashMap::new();
    let twins = names.iter().filter_map(|name| {
        let first = plain.insert(name.to_lowercase().split_whitespace().collect(), name)?;
        Some(format!("`{first}` and `{name}` are rated as two players"))
    });
    twins.take(10).collect()
}
