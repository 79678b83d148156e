//! Runs an experiment. Every kind of run goes through here.
//!
//! - This file: a [`Runner`], from claiming the folder to writing the report.
//! - `queue`: gives the schedule the stored decisions and games, and hands out the rest.
//! - `variety`: random openings for players who repeat themselves.
//! - `shard`, `source`: the part of the queue that this process plays.
//! - `lineup`: the check of the players before the first game.
//! - `pool`, `worker`: the threads, and the games that each plays side by side.
//! - `progress`, `watch`: what the terminal shows meanwhile, and players that keep failing.
//! - `cluster`: merging shards, and Slurm.
//! - `library`: [`Run`], the way in from Rust.

pub(crate) mod cluster;
mod library;
mod lineup;
mod pool;
mod progress;
mod queue;
mod shard;
mod source;
mod variety;
mod watch;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use library::Run;
pub(crate) use queue::GameQueue;
pub(crate) use shard::{MAX_SHARDS, Shard};

use self::{progress::Progress, source::Source, watch::Watch, worker::Terms};
use crate::common::terminal::{counted, note, warn};
use crate::experiment::Experiment;
use crate::report::{Summary, page};
use crate::schedule::{Length, Vetting};
use crate::store::{Changes, Claim, End, Folder, IdSet, Origin, Provenance};
use crate::{Error, Result};

/// After Ctrl-C, a report of more games than this would keep the user waiting.
const MAX_GAMES_OF_A_HASTY_REPORT: u64 = 2000;

/// How one process takes part in a run. Nothing here changes any game.
#[derive(Debug, Clone, Default)]
pub(crate) struct Runner {
    pub(crate) out: Option<PathBuf>,
    pub(crate) shard: Option<Shard>,
    /// For a shard: the folder of the whole run, whose games count as played.
    pub(crate) base: Option<PathBuf>,
    pub(crate) changes: Changes,
    /// Whether to show progress and notes. Warnings are always shown.
    pub(crate) verbose: bool,
    pub(crate) stop: Arc<AtomicBool>,
}

/// How a runner ended.
pub(crate) struct Ending {
    pub(crate) summary: Summary,
    /// What cut it short, if anything did.
    pub(crate) error: Option<Error>,
    /// Whether that is only a league's newcomer that cannot play, or an engine that was replaced.
    pub(crate) only_a_player_failed: bool,
    /// What `--check` objects to.
    pub(crate) bad_verdict: Option<Error>,
}

/// What a runner would play.
pub(crate) struct Forecast {
    pub(crate) experiment: Experiment,
    pub(crate) played: u64,
    pub(crate) left: Length,
    /// The stored games that are among those left, as they are to be played again.
    again: IdSet,
}

impl Runner {
    pub(crate) fn forecast(&self, experiment: &Experiment) -> Result<Forecast> {
        let (experiment, source, _) = self.prepare(experiment)?;
        let referee = experiment.referee()?;
        let (mut played, mut left) = (source.queue.played, source.left());
        let again = self.games_to_replay(&experiment, &source.queue, None)?;
        let (Length::Exactly(games) | Length::AtMost(games)) = &mut left;
        (played, *games) = (played.saturating_sub(again.len()), *games + again.len());
        if left.games() > 0 {
            self.provenance(&experiment, lineup::on_paper(&experiment, &referee))?;
        }
        Ok(Forecast { experiment, played, left, again })
    }

    pub(crate) fn run(&self, experiment: &Experiment) -> Result<Ending> {
        self.run_in(None, experiment)
    }

    /// The same, where the caller may have claimed the folder already.
    pub(crate) fn run_in(&self, claim: Option<Claim>, experiment: &Experiment) -> Result<Ending> {
        if experiment.plan.keeps_positions() && self.out.is_none() {
            return Err(Error::input("self-play needs a folder for its data").hint("add --out DIR"));
        }
        // A book that cannot be read should leave no folder behind.
        let mut referee = None;
        if [&self.base, &self.out].into_iter().flatten().all(|folder| !Folder::is_one(folder)) {
            referee = Some(experiment.referee()?);
        }
        // A task that is sent again may start while the one that it replaces is still ending.
        let take = |out| {
            if self.base.is_some() {
                Claim::wait_for(out, Duration::from_secs(10))
            } else {
                Claim::take(out)
            }
        };
        let claim = claim.map(Ok).or_else(|| self.out.as_deref().map(take)).transpose()?;
        let mut prepared = self.prepare(experiment)?;
        if let Some(claim) = &claim
            && self.take_back_games(
                claim,
                &prepared.0,
                &self.games_to_replay(&prepared.0, &prepared.1.queue, Some(claim))?,
            )?
        {
            prepared = self.prepare(experiment)?;
        }
        let (experiment, mut source, end) = prepared;
        let left = source.left();
        let referee = referee.map_or_else(|| experiment.referee(), Ok)?;
        let (present, stamps) = match left.games() {
            // A finished run must not pass its result off as that of a player who has changed.
            0 => (lineup::on_paper(&experiment, &referee).of_own_files(), Default::default()),
            _ => lineup::check(&experiment, &referee, self.out.as_deref(), &self.stop)?,
        };
        let provenance = self.provenance(&experiment, present)?;
        let mut writer =
            claim.map(|claim| claim.into_writer(&experiment, &provenance, &end)).transpose()?;
        writer.iter_mut().try_for_each(|it| it.add_rounds(&source.queue.decisions.take_fresh()))?;
        let workers = experiment.workers().min(left.games().max(1) as usize);
        self.announce(&experiment, &source, workers);

        let (start, files) = (Instant::now(), Arc::new(lineup::Files::new(provenance, &stamps)));
        let terms = Terms {
            files: (self.changes == Changes::Refuse).then_some(&files),
            referee: &referee,
            folder: self.out.as_deref(),
            stop: &self.stop,
        };
        let lookups = cache_lookups(&experiment);
        let error = pool::play(
            terms,
            workers,
            &mut source,
            writer.as_mut(),
            &mut Progress::new(self.verbose),
        )
        .err();
        // After a write that failed, the last game may have its positions and no row.
        let is_sound = error.as_ref().is_none_or(Error::is_interrupted);
        let error =
            writer.as_mut().filter(|_| is_sound).and_then(|writer| writer.pack().err()).or(error);
        if self.verbose && source.new > 0 {
            let (games, time) = (counted(source.new, "game"), start.elapsed());
            note(format_args!(
                "Played {games} in {:.1} s: {}.",
                time.as_secs_f64(),
                progress::pace(source.new, time)
            ));
            if let Some((before, after)) = lookups.zip(cache_lookups(&experiment))
                && let [misses, hits] = [0, 1].map(|at| after[at] - before[at])
                && hits > 0
            {
                let (all, share) = (misses + hits, 100.0 * hits as f64 / (misses + hits) as f64);
                note(format_args!(
                    "The cache had {share:.0}% of the network's {}.",
                    counted(all, "position")
                ));
            }
        }

        stamps.warn_of_changes();
        if source.queue.is_exhausted() && !source.queue.is_over() {
            warn(
                "the run stops here, as its players only repeat their games; it needs more openings",
            );
        }
        let (findings, summary) = source.queue.results(self.out.as_deref());
        let in_haste = error.is_some() && source.queue.played > MAX_GAMES_OF_A_HASTY_REPORT;
        let mut reported = Ok(());
        if let Some(out) = self.out.as_deref().filter(|_| self.base.is_none() && !in_haste) {
            reported = Folder::open(out).and_then(|folder| {
                page::of_run(
                    &folder,
                    &findings,
                    &summary,
                    source.queue.unfinished(),
                    page::Files::default(),
                )
                .map(drop)
            });
            if self.verbose && reported.is_ok() {
                note(format_args!("The games and report.html are in {}.", out.display()));
            }
        }
        let error = error.map(|error| self.advise(error)).or(reported.err());
        let failure = findings.failure().filter(|_| error.is_none());
        let is_replaced = files.has_changed.load(Ordering::Relaxed)
            && error.as_ref().is_some_and(|it| !it.is_interrupted());
        let only_a_player_failed = is_replaced || failure.is_some();
        let bad_verdict = findings.bad_verdict();
        Ok(Ending { summary, only_a_player_failed, bad_verdict, error: error.or(failure) })
    }

    /// The stored games that are to be played again: those whose training data has gone, and the
    /// forfeits of a player that broke down.
    fn games_to_replay(
        &self,
        experiment: &Experiment,
        queue: &GameQueue,
        claim: Option<&Claim>,
    ) -> Result<IdSet> {
        let Some(out) = self.out.as_deref() else { return Ok(IdSet::default()) };
        let may_have_broken = queue.has_forfeits || self.base.is_some();
        if experiment.plan.keeps_positions() {
            Folder::games_without_data(out, experiment, claim)
        } else if may_have_broken && !queue.schedule.sets_players_aside() {
            Watch::breakdowns(Folder::rows_of(out, experiment)?)
        } else {
            Ok(IdSet::default())
        }
    }

    /// Makes those games unplayed, if their players are still the same. Says whether there were any.
    fn take_back_games(
        &self,
        claim: &Claim,
        experiment: &Experiment,
        games: &IdSet,
    ) -> Result<bool> {
        if !games.is_empty() {
            self.provenance(experiment, lineup::on_paper(experiment, &experiment.referee()?))?;
            claim.remove_rows(experiment, games)?;
            let why = match experiment.plan.keeps_positions() {
                true => "whose training data has gone",
                false => "that a player forfeited when it broke down",
            };
            warn(format_args!("playing again {} {why}", counted(games.len(), "game")));
        }
        Ok(!games.is_empty())
    }

    /// What has played the stored games, joined with what is about to play.
    fn provenance(&self, experiment: &Experiment, mut present: Provenance) -> Result<Provenance> {
        let mut is_new = true;
        for folder in [&self.base, &self.out].into_iter().flatten() {
            if Folder::played(folder)?.is_some() {
                let mut stored = Provenance::read(folder, experiment)?;
                stored.join(present, self.changes).map_err(|error| error.at(folder.display()))?;
                (present, is_new) = (stored, false);
            }
        }
        // A league's first player was entered before it had an opponent, and is what it is now.
        for spec in experiment.players.iter().filter(|it| is_new && it.recipe().is_stored()) {
            present.players.insert(spec.name().to_owned(), Origin::of(spec, experiment.size));
        }
        Ok(present)
    }

    /// Reads all that is stored, and changes nothing.
    fn prepare(&self, asked: &Experiment) -> Result<(Experiment, Source, End)> {
        let mut experiment = asked.clone();
        for folder in [&self.base, &self.out].into_iter().flatten() {
            experiment = continue_in(folder, &experiment)?;
        }
        if experiment.games > asked.games && self.verbose {
            note(format_args!(
                "This run was set to {} games before, and keeps that number.",
                experiment.games
            ));
        }
        let queue =
            GameQueue::load(&experiment, self.base.as_deref().or(self.out.as_deref()), &self.stop)?;
        if self.shard.is_some() && self.base.is_none() && !queue.schedule.is_fixed() {
            let cause = "this run chooses its games from the results so far, so it cannot be split in advance";
            return Err(Error::input(cause)
                .at("--shard")
                .hint("play it in rounds, with `oteai run --slurm` or with --base"));
        }
        let (end, own) = match (&self.base, &self.out) {
            (Some(_), Some(out)) => {
                let end = Folder::rows_of(out, &experiment)?.finish()?;
                (end.clone(), end.ids)
            }
            _ => (queue.stored.clone(), IdSet::default()),
        };
        let source = Source::new(&experiment, queue, self.shard, own);
        Ok((experiment, source, end))
    }

    fn announce(&self, experiment: &Experiment, source: &Source, workers: usize) {
        if !self.verbose {
            return;
        }
        if let Some(folder) =
            self.base.as_ref().or(self.out.as_ref()).filter(|_| source.queue.played > 0)
        {
            note(format_args!(
                "{} holds {} already.",
                folder.display(),
                counted(source.queue.played, "game")
            ));
        }
        let size = experiment.size.get();
        match source.left() {
            left if left.games() == 0 => note("No game is left to play."),
            left => note(format_args!("Playing {left} on {size}x{size}, {workers} at a time.")),
        }
    }

    fn advise(&self, error: Error) -> Error {
        match &self.out {
            _ if !error.is_interrupted() => error,
            Some(out) => error.hint(format!(
                "the finished games are in {}: the same command continues",
                out.display()
            )),
            None => error.hint("no game was kept: with --out DIR, a run can be continued"),
        }
    }
}

/// The misses and hits so far of the cache of a network that plays itself.
fn cache_lookups(experiment: &Experiment) -> Option<[u64; 2]> {
    let player = experiment.players.first().filter(|_| experiment.plan.keeps_positions())?;
    Some(player.recipe().config()?.network()?.misses_and_hits())
}

/// `experiment` as a continuation of whatever was played in `folder`.
pub(crate) fn continue_in(folder: &Path, experiment: &Experiment) -> Result<Experiment> {
    let Some(stored) = Folder::played(folder)? else { return Ok(experiment.clone()) };
    if stored.version != experiment.version {
        let (folder, old, new) = (folder.display(), &stored.version, &experiment.version);
        warn(format_args!(
            "{folder} was played by oteai {old}; the built-in players of {new} may differ"
        ));
    }
    let mut joined = experiment.continuing(&stored).map_err(|error| {
        error
            .at(folder.display())
            .hint("a run can only gain games and players: undo the change, or give another --out")
    })?;
    joined.event.vetting = Some(vetting(folder, experiment)?);
    Ok(joined)
}

pub(crate) fn vetting(folder: &Path, experiment: &Experiment) -> Result<Vetting> {
    let (provenance, size) = (Provenance::read(folder, experiment)?, experiment.size);
    Ok(Vetting(Arc::new(move |spec| provenance.knows(spec, size))))
}

/// Writes one page from the games of these runs. Gives the paths of the page and of any charts.
pub(crate) fn report(mut folders: Vec<Folder>, files: page::Files) -> Result<Vec<PathBuf>> {
    let mut queues = Vec::new();
    for Folder { path, experiment, .. } in &mut folders {
        // A run is still worth a page if its provenance is damaged.
        experiment.event.vetting = vetting(path, experiment).ok();
        queues.push(GameQueue::load(experiment, Some(path), &AtomicBool::new(false))?);
    }
    if let ([folder], [queue]) = (&folders[..], &queues[..]) {
        let (findings, summary) = queue.results(Some(&folder.path));
        return page::of_run(folder, &findings, &summary, queue.unfinished(), files);
    }
    page::of_runs(
        &Vec::from_iter(folders.into_iter().zip(queues.iter().map(GameQueue::unfinished))),
        files,
    )
}
