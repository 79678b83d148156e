//! The check of the players before a run's first game, and the record of what they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use oteai_core::{Color, Game};

use crate::common::seeds::sha256_of_file;
use crate::common::terminal::warn;
use crate::experiment::Experiment;
use crate::game::referee::Referee;
use crate::player::{Launch, PlayerSpec};
use crate::store::{LOGS, Origin, Provenance};
use crate::{Error, Fault, Reason, Result};

/// Each player once. One with placeholders is taken as the first round fills them in.
fn players(experiment: &Experiment) -> Vec<PlayerSpec> {
    let is_made_up = !experiment.plan.columns().is_empty();
    let first = if is_made_up {
        experiment.schedule().next_round(&mut Default::default())
    } else {
        Vec::new()
    };
    let filled = first.iter().flat_map(|setup| [&setup.black, &setup.white]);
    let whole = experiment.players.iter().filter(|spec| spec.recipe().placeholders().is_empty());
    let mut seen = HashSet::new();
    let is_due =
        |spec: &&PlayerSpec| !spec.recipe().is_stored() && seen.insert(spec.name().to_owned());
    whole.chain(filled).filter(is_due).cloned().collect()
}

/// What would play, as far as it shows without starting any player.
pub(super) fn on_paper(experiment: &Experiment, referee: &Referee) -> Provenance {
    let origin = |spec: &PlayerSpec| (spec.name().to_owned(), Origin::of(spec, experiment.size));
    let players = players(experiment).iter().map(origin).collect();
    Provenance { openings: referee.book_checksum(), players, changes: Vec::new() }
}

/// Makes sure that every player can start a game, and warns of what it cannot be told.
pub(super) fn check(
    experiment: &Experiment,
    referee: &Referee,
    folder: Option<&Path>,
    stop: &Arc<AtomicBool>,
) -> Result<(Provenance, Stamps)> {
    let mut provenance = Provenance { openings: referee.book_checksum(), ..Provenance::default() };
    let mut all = Stamps::default();
    for spec in players(experiment) {
        let mut stamps = Stamps::of(&spec);
        spec.refuse_placeholders()?;
        let launch = Launch { log: log_of(&spec, folder, 0), file_check: None };
        let game = Game::new(experiment.size, experiment.rules, experiment.komi);
        let start = referee.start(spec.name(), Color::Black, 0, experiment.handicap, stop);
        let tried = spec.recipe().try_out(&launch, &game, &start, experiment.plan.odds());
        Error::if_stopped(stop)?;
        let introduction = tried.map_err(|fault| refusal(&spec, &fault))?;
        for caveat in introduction.caveats {
            warn(format_args!("player `{}` {caveat}", spec.name()));
        }
        let mut origin = Origin::of(&spec, experiment.size);
        (origin.name, origin.version) = (introduction.name, introduction.version);
        // A file that the engine has just written to is its output.
        stamps.0.retain(Stamp::holds);
        origin.files.retain(|word, _| stamps.0.iter().any(|stamp| stamp.word == *word));
        all.0.append(&mut stamps.0);
        provenance.players.insert(spec.name().to_owned(), origin);
    }
    Ok((provenance, all))
}

fn refusal(spec: &PlayerSpec, fault: &Fault) -> Error {
    Error::input(format!("player `{}` {}", spec.name(), fault.detail)).hint(match fault.reason {
        Reason::Time => {
            "an engine must speak GTP and flush its output; if it is just slow to start, raise `--timeout`"
        }
        _ => "run its command by hand and type `boardsize 9`: the answer must be `=`",
    })
}

/// The players' files as they were when a run began.
#[derive(Default)]
pub(super) struct Stamps(Vec<Stamp>);

struct Stamp {
    word: String,
    path: PathBuf,
    modified: Option<SystemTime>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl Stamp {
    fn holds(&self) -> bool {
        modified(&self.path) == self.modified
    }
}

impl Stamps {
    fn of(spec: &PlayerSpec) -> Stamps {
        let stamp =
            |(word, path): (String, PathBuf)| Stamp { word, modified: modified(&path), path };
        Stamps(spec.recipe().files().into_iter().map(stamp).collect())
    }

    /// An engine that was running all along may have read the new file by itself.
    pub(super) fn warn_of_changes(&self) {
        let changed = self.0.iter().filter(|stamp| !stamp.holds()).map(|stamp| &stamp.word);
        for word in changed.collect::<std::collections::BTreeSet<_>>() {
            warn(format_args!(
                "`{word}` was written to during the run, so its player may have changed"
            ));
        }
    }
}

/// Holds the engines that are started during a run to the files on its record.
pub(super) struct Files {
    provenance: Provenance,
    /// Each file that was found to be right, with its time of writing then.
    right: Mutex<HashSet<(PathBuf, Option<SystemTime>)>>,
    pub(super) has_changed: AtomicBool,
}

impl Files {
    pub(super) fn new(provenance: Provenance, checked: &Stamps) -> Files {
        let right = checked.0.iter().map(|it| (it.path.clone(), it.modified)).collect();
        Files { provenance, right: Mutex::new(right), has_changed: AtomicBool::new(false) }
    }

    /// A file of this player's that differs from the record.
    pub(super) fn changed(&self, spec: &PlayerSpec) -> Option<String> {
        let known = &self.provenance.players.get(spec.name())?.files;
        // The names are followed afresh, as one may lead to another file by now. Only a checksum is
        // worth waiting for, since no other worker then has to compute it.
        let files = spec.recipe().files();
        let mut right = self.right.lock().unwrap_or_else(PoisonError::into_inner);
        for (word, path) in files {
            let Some(checksum) = known.get(&word) else { continue };
            let stamp = (path.clone(), modified(&path));
            if !right.contains(&stamp) && sha256_of_file(path).is_ok_and(|it| it != *checksum) {
                self.has_changed.store(true, Ordering::Relaxed);
                return Some(word);
            }
            right.insert(stamp);
        }
        None
    }
}

/// Where a player logs. Workers count from 1, and 0 is the check before the first game.
pub(super) fn log_of(spec: &PlayerSpec, folder: Option<&Path>, worker: usize) -> Option<PathBuf> {
    Some(folder?.join(LOGS).join(format!("{}-{worker}", file_name(spec.name()))))
}

/// A name as part of a file name. One that had to be changed gains a hash, to stay distinct.
fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let plain = name.trim_start_matches('-').chars().take(40).map(safe).collect::<String>();
    if plain == name {
        plain
    } else {
        format!("{plain}_{:08x}", crate::common::seeds::checksum(name) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn names_become_safe_and_distinct_file_names() {
        assert_eq!(file_name("gnugo-10"), "gnugo-10");
        let names = ["../x", "__/x", "-rf", "秀策", "道策", "a.b", "a b"].map(file_name);
        for (index, name) in names.iter().enumerate() {
            assert!(!name.contains(['/', '.', ' ']) && !name.starts_with('-'), "{name}");
            assert!(!names[..index].contains(name), "{name}");
        }
    }
}
