//! Files that appear while a league watches, as players.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, atomic::AtomicBool};
use std::time::{Duration, Instant, SystemTime};

use oteai_system::files::{being_written, change_mark};

use crate::common::seeds::{sha256, sha256_of_file};
use crate::common::terminal::note;
use crate::common::writing;
use crate::experiment::Experiment;
use crate::player::PlayerSpec;
use crate::schedule::Vetting;
use crate::store::{EXPERIMENT, Folder, Provenance};
use crate::{Error, Result};

/// A file is taken to be whole once it has not changed from one look to the next, and no program
/// has it open for writing.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// The league's folder for its copies of files that are overwritten. No wildcard matches it.
const COPIES: &str = ".copies";

/// When a file was last written, its path, its length, and when it last changed in any way, which
/// no copy can set back. They sort oldest first.
type Stamp = (SystemTime, PathBuf, u64, (i64, i64));

pub(crate) struct Arrival {
    pub(crate) name: String,
    pub(crate) spec: String,
}

pub(crate) struct Arrivals {
    pattern: String,
    template: String,
    league: PathBuf,
    last_look: HashSet<Stamp>,
    offered: HashSet<Stamp>,
}

fn stamp(path: PathBuf) -> Option<Stamp> {
    let file = path.metadata().ok().filter(|it| it.is_file() && it.len() > 0)?;
    Some((file.modified().ok()?, path, file.len(), change_mark(&file)))
}

/// A league as it stands, which another command may change at any time.
struct Entered(Option<(Experiment, Arc<Provenance>)>);

impl Entered {
    fn read(league: &Path) -> Result<Entered> {
        if !Folder::is_one(league) {
            return Ok(Entered(None));
        }
        let draft = crate::upgrade::open_experiment(&league.join(EXPERIMENT))?;
        let mut experiment = Experiment::read(&draft)?;
        let provenance = Arc::new(Provenance::read(league, &experiment)?);
        let (known, size) = (provenance.clone(), experiment.size);
        experiment.event.vetting = Some(Vetting(Arc::new(move |spec| known.knows(spec, size))));
        Ok(Entered(Some((experiment, provenance))))
    }

    /// Whether the player of this name is the file with this checksum, if there is such a player.
    fn is(&self, name: &str, checksum: &str) -> Option<bool> {
        let (experiment, provenance) = self.0.as_ref()?;
        let player = experiment.players.iter().find(|it| it.name() == name)?;
        let files = provenance.players.get(name).into_iter().flat_map(|it| it.files.values());
        let mut known = files.chain(player.recipe().builtin().and_then(|it| it.checksum.as_ref()));
        Some(known.any(|it| it == checksum) || experiment.can_play(player))
    }
}

impl Arrivals {
    pub(crate) fn new(pattern: &str, template: &str, league: &Path) -> Result<Arrivals> {
        glob::Pattern::new(pattern).map_err(|cause| Error::input(cause).at("--watch"))?;
        if !template.contains("{}") || PlayerSpec::split_name(template).0.is_some() {
            return Err(Error::input("this must be a spec with no name, and with {} for the file")
                .at("--as")
                .hint("for example net:model={},visits=100"));
        }
        let (last_look, offered) = Default::default();
        let (pattern, template, league) = (pattern.into(), template.into(), league.into());
        Ok(Arrivals { pattern, template, league, last_look, offered })
    }

    /// Waits for a file that is not entered yet.
    pub(crate) fn next(&mut self, stop: &AtomicBool) -> Result<Arrival> {
        let mut looks = 0;
        loop {
            if let Some(arrival) = self.look()? {
                return Ok(arrival);
            }
            looks += 1;
            if looks == 2 {
                note(format_args!("Watching {}. Ctrl-C stops.", self.pattern));
            }
            let began = Instant::now();
            while began.elapsed() < BETWEEN_LOOKS {
                Error::if_stopped(stop)?;
                std::thread::sleep(BETWEEN_LOOKS / 20);
            }
        }
    }

    /// The oldest file that has stood still since the last look, and is new to the league.
    fn look(&mut self) -> Result<Option<Arrival>> {
        let options =
            glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let paths = glob::glob_with(&self.pattern, options).into_iter().flatten().flatten();
        let new = paths.filter_map(stamp).filter(|it| !self.offered.contains(it)).collect();
        let last_look = std::mem::replace(&mut self.last_look, new);
        let mut still: Vec<Stamp> = self.last_look.intersection(&last_look).cloned().collect();
        if still.is_empty() {
            return Ok(None);
        }
        still.sort();
        let (is_being_written, entered) = (being_written(), Entered::read(&self.league)?);
        for file in still {
            let path = &file.1;
            if is_being_written(path) {
                continue;
            }
            self.offered.insert(file.clone());
            let name = self.name(path);
            let Ok(checksum) = sha256_of_file(path) else {
                // Entering it gives the cause.
                return Ok(Some(Arrival { name, spec: self.spec(path) }));
            };
            let again = format!("{name}-{}", &checksum[..8]);
            match entered.is(&name, &checksum) {
                None => return Ok(Some(Arrival { name, spec: self.spec(path) })),
                Some(false) if entered.is(&again, &checksum).is_none() => {
                    if let Some(copy) = self.copy(path, &checksum)? {
                        return Ok(Some(Arrival { name: again, spec: self.spec(&copy) }));
                    }
                }
                Some(_) => {}
            }
        }
        Ok(None)
    }

    /// A file that was overwritten once will be again, so its player gets a copy. There is none if
    /// it has changed already.
    fn copy(&self, path: &Path, checksum: &str) -> Result<Option<PathBuf>> {
        let bytes = fs::read(path).ok().filter(|it| sha256(it) == checksum);
        let (Some(bytes), Some(name), Ok(file)) = (bytes, path.file_name(), path.metadata()) else {
            return Ok(None);
        };
        let copy = self.league.join(COPIES).join(&checksum[..16]).join(name);
        writing::replace(&copy, bytes)?;
        // It may be a program.
        fs::set_permissions(&copy, file.permissions()).map_err(|it| Error::writing(&copy, it))?;
        Ok(Some(copy))
    }

    /// The path from the pattern's first wildcard on, less an ending that the pattern fixes.
    fn name(&self, path: &Path) -> String {
        let is_fixed = |part: &std::ffi::OsStr| !part.to_string_lossy().contains(['*', '?', '[']);
        let pattern = Path::new(&self.pattern);
        let folder: PathBuf = pattern
            .parent()
            .into_iter()
            .flatten()
            .take_while(|part| is_fixed(part))
            .filter(|part| *part != ".")
            .collect();
        let path = path.strip_prefix(".").unwrap_or(path);
        let name = path.strip_prefix(folder).unwrap_or(path);
        let name = if pattern.extension().is_some_and(is_fixed) {
            name.with_extension("")
        } else {
            name.to_owned()
        };
        name.to_string_lossy().into_owned()
    }

    /// A path stays one word of an engine's command line, whatever it holds.
    fn spec(&self, path: &Path) -> String {
        let path = std::path::absolute(path).unwrap_or(path.to_owned());
        let fill = |text: &str| text.replace("{}", &path.to_string_lossy());
        match self.template.strip_prefix("gtp:").and_then(oteai_system::shell::split) {
            Some(words) => {
                format!("gtp:{}", oteai_system::shell::join(words.iter().map(|word| fill(word))))
            }
            _ => fill(&self.template),
        }
    }
}
