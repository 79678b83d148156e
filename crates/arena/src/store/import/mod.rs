//! Results from anywhere, folded into one tally: run folders, game records and anyone's tables.
//!
//! - This file: which files a path stands for, and run folders.
//! - `sheet` and `workbook`: find the table in a CSV file or in Excel's; `columns` reads its titles,
//!   `rows` its games, and `cells` their values.
//! - `records`: SGF and its like. `twogtp`: the results of GoGui's twogtp. `egf` and `gotha`: a `tournament`.
//! - `names`: aliases, and different bots that share a name.
//! - `ledger`: counts each game once, however often it is given, and keeps the `remarks`.
//! - `people`: the `dates` and the declared ranks that a club needs, some from a list of `members`.

mod cells;
mod columns;
mod dates;
mod egf;
mod gotha;
mod ledger;
mod members;
mod names;
mod people;
mod records;
mod remarks;
mod rows;
mod sheet;
mod tournament;
mod twogtp;
mod workbook;

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use oteai_stats::Tally;

pub(crate) use self::dates::Order;
use self::ledger::{Entry, Ledger};
use self::people::Details;
pub(crate) use self::people::People;
use crate::common::corpus::Corpus;
use crate::common::files::same_file;
use crate::common::kinds::{Kind, walk};
use crate::common::packing::{self, Member, Stop};
use crate::game::incidents::{Course, Incidents};
use crate::game::record::{GameRecord, Winner};
use crate::store::Folder;
use crate::{Error, Result};

/// Everything that some paths hold.
pub(crate) struct Imported {
    pub(crate) tally: Tally,
    /// If it was given to be filled, and the games can be a club's.
    pub(crate) people: Option<People>,
    pub(crate) incidents: Incidents,
    /// Games that were left out because they had been given before.
    pub(crate) duplicates: u64,
    /// The files in formats that are not read, and the SGF games that cannot be.
    pub(crate) unread_files: Vec<String>,
    pub(crate) unread_games: u64,
    pub(crate) warnings: Vec<String>,
}

/// In the order of reading. An SGF file says least of a game, so another copy should come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Run,
    Sheet,
    /// A table that was not named but found in a folder, and may be about anything.
    FoundSheet,
    /// What an archive holds besides SGF.
    ArchivedTables,
    /// It can be read only once, for whatever it holds.
    Pipe,
    Sgf,
}

/// Is shown each game of a run folder that counts, under the names that its players are rated by.
pub(crate) type Witness<'a> = &'a mut dyn FnMut(&Path, GameRecord);

/// What to read besides the games' results.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    pub(crate) aliases: &'a [String],
    pub(crate) people: Option<People>,
    /// A list of the members' ranks.
    pub(crate) members: Option<&'a Path>,
}

pub(crate) fn read(
    paths: &[PathBuf],
    Extras { aliases, people, members }: Extras,
    mut corpus: Corpus,
    witness: Witness,
) -> Result<Imported> {
    let sources = sources(paths, &mut corpus)?;
    let (mut ledger, mut twogtp_matches) = (Ledger::default(), HashSet::new());
    ledger.names = names::Names::new(sources.iter().map(|(_, path)| &**path), aliases);
    ledger.people = people;
    for &(source, ref path) in &sources {
        ledger.names.enter(path);
        if source == Source::Run {
            read_run(path, &mut ledger, witness).map_err(|error| error.at(path.display()))?;
            continue;
        }
        let unread = corpus.unread.len();
        corpus.members(path, |corpus, kind, mut member| {
            let (path, encoding) = (member.path, corpus.encoding);
            let is_named = matches!(source, Source::Sheet | Source::Pipe) && !member.is_archived;
            let read = match (kind, source) {
                (Kind::Sgf, Source::ArchivedTables) => Ok(()),
                (Kind::Sgf, _)
                    if twogtp::match_of(path).is_some_and(|it| twogtp_matches.contains(&it)) =>
                {
                    ledger.leave_out_a_copy();
                    Ok(())
                }
                (Kind::Sgf, _) => {
                    return corpus.games_of(member, |_, found| {
                        Ok(records::read(&found, &mut ledger)
                            .map_err(|it| it.at(path.display()))?)
                    });
                }
                (_, Source::Sgf) => Ok(()),
                (Kind::Twogtp, _) => {
                    twogtp_matches.insert(path.with_extension(""));
                    twogtp::read(&mut member, encoding, &mut ledger)
                }
                (Kind::Egf, _) => egf::read(&mut member, encoding, &mut ledger),
                (Kind::Gotha, _) => gotha::read(&mut member, encoding, &mut ledger),
                // It may lie among the games.
                _ if !is_named
                    && members.is_some_and(|list| same_file(list, path))
                    && !member.head.starts_with(b"PK") =>
                {
                    Ok(())
                }
                _ => sheet::read::<rows::Rows>(&mut member, encoding, is_named, &mut ledger),
            };
            ledger.end_file();
            Ok(read.map_err(|error| error.at(path.display()))?)
        })?;
        if source == Source::ArchivedTables {
            // They are met again with its SGF files.
            corpus.unread.truncate(unread);
        }
    }
    if let Some(path) = members {
        let encoding = corpus.encoding;
        packing::members(path, &mut |mut file| {
            let read = sheet::read::<members::List>(&mut file, encoding, true, &mut ledger);
            Ok(read.map_err(|error| error.at(path.display()))?)
        })?;
        members::declare(&mut ledger)?;
    }
    let mut imported = ledger.close()?;
    imported
        .warnings
        .extend(corpus.warnings().into_iter().chain(lookalikes(imported.tally.names())));
    imported.unread_files = corpus.unread;
    Ok(imported)
}

/// All of a file that cannot be read as a stream.
fn whole(file: &mut Member) -> Result<Vec<u8>> {
    const MOST_BYTES: usize = 256 << 20;
    let (path, mut bytes) = (file.path, Vec::new());
    let read = file.contents().take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Error::reading(path, cause))? > MOST_BYTES {
        return Err(Error::input(format!("the file is larger than {} MiB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

fn sources(paths: &[PathBuf], corpus: &mut Corpus) -> Result<Vec<(Source, PathBuf)>> {
    let mut sources = Vec::new();
    for path in paths {
        if !path.is_dir() {
            let mut is_archive = false;
            if path.is_file() {
                packing::members(path, &mut |first| {
                    is_archive = first.is_archived;
                    Err(Stop::Enough)
                })?;
            }
            let passes: &[Source] = match Kind::of_file(path, corpus.encoding) {
                _ if !path.is_file() => &[Source::Pipe],
                _ if is_archive => &[Source::ArchivedTables, Source::Sgf],
                Kind::Sgf | Kind::Review => &[Source::Sgf],
                _ => &[Source::Sheet],
            };
            sources.extend(passes.iter().map(|&pass| (pass, path.clone())));
            continue;
        }
        let before = sources.len();
        for found in walk(path, Folder::is_one)? {
            let passes: &[Source] = match corpus.found_on_disk(&found) {
                _ if Folder::is_one(&found) => &[Source::Run],
                Kind::Sgf => &[Source::Sgf],
                Kind::Sheet | Kind::Twogtp | Kind::Egf | Kind::Gotha => &[Source::FoundSheet],
                Kind::Archive => &[Source::ArchivedTables, Source::Sgf],
                Kind::Review | Kind::Foreign | Kind::Other => &[],
            };
            sources.extend(passes.iter().map(|&pass| (pass, found.clone())));
        }
        if sources.len() == before {
            let cause = "this folder holds no run, no table of results and no .sgf file";
            return Err(corpus.nothing_in(path, cause));
        }
    }
    sources.sort_by_key(|(source, _)| *source);
    Ok(sources)
}

fn read_run(path: &Path, ledger: &mut Ledger, witness: Witness) -> Result<()> {
    let folder = Folder::open(path)?;
    for record in folder.records()? {
        let record = record?;
        let is_rated = folder.experiment.plan.rates_forfeits() || !record.is_forfeit();
        let [black, white] =
            [&record.black, &record.white].map(|it| cells::name(it).unwrap_or_default());
        let (setting, course) = (record.setting(), Course::of(&record));
        let entry = Entry {
            black: &black,
            white: &white,
            setting,
            winner: if is_rated { record.winner } else { Winner::Void },
            opening: record.opening,
            course,
            details: Details::OF_PROGRAMS,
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

/// Names are taken as written, but two that differ only in case, spacing, the width of their letters
/// or a closing stop are likely one player.
fn lookalikes(names: &[String]) -> Vec<String> {
    let mut plain: HashMap<String, &String> = HashMap::new();
    let twins = names.iter().filter_map(|name| {
        let first = plain.insert(names::plain_words(name).concat(), name)?;
        Some(format!("`{first}` and `{name}` are rated as two players"))
    });
    twins.take(10).collect()
}
