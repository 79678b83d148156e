//! Joining run folders of one experiment.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use crate::common::terminal::counted;
use crate::experiment::Experiment;
use crate::report::{Summary, json::objects, page};
use crate::run::GameQueue;
use crate::store::{Changes, Claim, Folder, Library, Provenance, Writer, read_rounds};
use crate::{Error, Result};

const MAX_LISTED_IN_JSON: usize = 100_000;
const MAX_LISTED_RANGES: usize = 20;

/// What copying games into a folder did.
#[derive(Debug, Default)]
pub(super) struct Copied {
    added: u64,
    duplicates: u64,
}

objects! {
    Merged(copied: &Copied, missing: u64, first_missing: Vec<u64>) {
        merged: u64 = copied.added,
        duplicates: u64 = copied.duplicates,
        missing: u64 = missing,
        missing_games: Vec<u64> = first_missing,
    }
}

pub(super) fn queue_of(folder: &Path, experiment: &Experiment) -> Result<GameQueue> {
    GameQueue::load(experiment, Some(folder), &AtomicBool::new(false))
}

/// Adds the games of `sources` to `out`. Gives the standings, and whether the run is now whole.
pub(crate) fn merge(sources: &[PathBuf], out: &Path, changes: Changes) -> Result<(Summary, bool)> {
    let mut runs = Vec::new();
    for path in sources {
        runs.push((path.as_path(), Folder::open(path)?.experiment));
    }
    // Refusing strangers before the claim leaves no empty folder behind.
    widest(&runs)?;
    let claim = Claim::take(out)?;
    runs.extend(Folder::played(out)?.map(|experiment| (out, experiment)));
    let experiment = widest(&runs)?;
    let (_writer, copied) = copy(sources, claim, &experiment, changes)?;
    conclude(out, &copied)
}

/// The most extended of the experiments, if all the others are stages of it.
fn widest(runs: &[(&Path, Experiment)]) -> Result<Experiment> {
    let extent =
        |(_, run): &&(&Path, Experiment)| (run.players.len(), run.games, run.earlier.len());
    let (first, widest) = runs.iter().rev().max_by_key(extent).expect("there is a folder to merge");
    for (path, other) in runs {
        let stranger = |error: Error| {
            error
                .at(path.display())
                .hint(format!("compared with {}; nothing was merged", first.display()))
        };
        widest.continuing(other).map_err(stranger)?;
        if other.players.iter().zip(&widest.players).any(|(a, b)| a.name() != b.name()) {
            return Err(stranger(Error::input(
                "its players are in another order, so its games have other ids",
            )));
        }
    }
    let games = runs.iter().map(|(_, run)| run.games).max().unwrap_or(widest.games);
    let mut widest = widest.clone();
    widest.event.games = games;
    Ok(widest)
}

/// Checks every row of every folder, and only then copies the games that the claimed one lacks.
pub(super) fn copy(
    sources: &[PathBuf],
    claim: Claim,
    experiment: &Experiment,
    changes: Changes,
) -> Result<(Writer, Copied)> {
    let out = claim.path().to_owned();
    let sources: Vec<&PathBuf> =
        sources.iter().filter(|path| path.canonicalize().ok() != out.canonicalize().ok()).collect();
    let queue = queue_of(&out, experiment)?;
    let mut provenance = if queue.stored.ids.is_empty() {
        Provenance::default()
    } else {
        Provenance::read(&out, experiment)?
    };
    for path in &sources {
        if !queue_of(path, experiment)?.stored.ids.is_empty() {
            provenance
                .join(Provenance::read(path, experiment)?, changes)
                .map_err(|error| error.at(path.display()))?;
        }
    }
    if !queue.schedule.is_fixed() {
        refuse_forks([&out].into_iter().chain(sources.iter().copied()), experiment)?;
    }

    let mut writer = claim.into_writer(experiment, &provenance, &queue.stored)?;
    let (is_fixed, mut decisions) = (queue.schedule.is_fixed(), queue.decisions);
    let (mut ids, mut copied) = (queue.stored.ids, Copied::default());
    for path in sources {
        // Rows first: a run that is still going has by then stored the SGF and the positions of each.
        let finished = Folder::rows_of(path, experiment)?.finish()?.ids;
        writer.copy_positions(path, &finished)?;
        let mut news = Vec::new();
        read_rounds(path, |round| news.extend(decisions.recall(round.clone()).then_some(round)))?;
        writer.add_rounds(&news)?;
        let mut library = Library::open(path, |game| !ids.contains(game))?;
        for record in Folder::rows_of(path, experiment)?.take(finished.len() as usize) {
            let record = record?;
            if ids.insert(record.game) {
                writer.add(&record, library.get(record.game).as_deref(), None)?;
                copied.added += 1;
            } else {
                copied.duplicates += 1;
            }
        }
    }
    if !is_fixed {
        // The next round is decided here, once, for all the shards that will play it.
        writer.add_rounds(&queue_of(&out, experiment)?.decisions.take_fresh())?;
    }
    writer.pack()?;
    writer.syncer()?()?;
    Ok((writer, copied))
}

/// Two adaptive runs of one experiment part ways as soon as a result differs, as it may with a
/// clock or an outside engine. Their games cannot be one run's.
fn refuse_forks<'a>(
    folders: impl Iterator<Item = &'a PathBuf>,
    experiment: &Experiment,
) -> Result<()> {
    let mut keys = HashMap::new();
    for path in folders {
        let mut rows = Folder::rows_of(path, experiment)?;
        while let Some(record) = rows.next().transpose()? {
            let (key, first) = *keys.entry(record.game).or_insert((record.key(0), path));
            if key != record.key(0) {
                let cause =
                    format!("game {} was set up differently in {}", record.game, first.display());
                return Err(rows
                    .locate(Error::input(cause))
                    .hint("these are two separate runs; nothing was merged"));
            }
        }
    }
    Ok(())
}

/// Writes the report, and sums up the folder with what it still lacks.
pub(super) fn conclude(out: &Path, copied: &Copied) -> Result<(Summary, bool)> {
    let folder = Folder::open(out)?;
    let mut queue = queue_of(out, &folder.experiment)?;
    let (findings, summary) = queue.results(Some(out));
    page::of_run(&folder, &findings, &summary, queue.unfinished(), page::Files::default())?;

    let mut listed: Vec<u64> =
        queue.playable().take(MAX_LISTED_IN_JSON).map(|setup| setup.id).collect();
    let missing = (listed.len() + queue.playable().count()) as u64;
    listed.sort_unstable();
    let (added, duplicates) =
        (counted(copied.added, "game"), counted(copied.duplicates, "duplicate"));
    let lacking = format!("{}: {}", counted(missing, "game"), list(&listed));
    let state = match missing {
        0 => "No game is missing.".to_owned(),
        _ if queue.schedule.is_fixed() => format!("Missing {lacking}."),
        _ => format!("The run goes on. Its next round is missing {lacking}."),
    };
    let said = format!("Merged {added} into {}, and dropped {duplicates}. {state}", out.display());
    Ok((summary.followed_by(said, Merged::of(copied, missing, listed)), missing == 0))
}

/// Sorted numbers as runs, like `1-3` and `7`.
pub(super) fn ranges(numbers: &[u64]) -> impl Iterator<Item = String> {
    numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    })
}

fn list(ids: &[u64]) -> String {
    let mut runs = ranges(ids);
    let mut shown: Vec<String> = runs.by_ref().take(MAX_LISTED_RANGES).collect();
    shown.extend(runs.next().map(|_| "and more (see --json)".to_owned()));
    shown.join(", ")
}

#[test]
fn ids_are_listed_as_ranges() {
    assert_eq!(list(&[1, 2, 3, 7, 9, 10]), "1-3, 7, 9-10");
    assert!(
        list(&(0..50).map(|id| 2 * id).collect::<Vec<_>>()).ends_with("38, and more (see --json)")
    );
}
