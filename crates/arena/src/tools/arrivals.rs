//! Files that appear while a league watches, as players.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use crate::common::terminal::note;
use crate::player::PlayerSpec;
use crate::{Error, Result};

/// A file is taken to be whole once it has not changed from one look to the next.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// When a file was last written, its path and its length. They sort oldest first.
type Stamp = (SystemTime, PathBuf, u64);

pub(crate) struct Arrivals {
    pattern: String,
    template: String,
    last_look: HashSet<Stamp>,
    offered: HashSet<Stamp>,
}

impl Arrivals {
    pub(crate) fn new(pattern: &str, template: &str) -> Result<Arrivals> {
        glob::Pattern::new(pattern).map_err(|cause| Error::input(cause).at("--watch"))?;
        if !template.contains("{}") || PlayerSpec::split_name(template).0.is_some() {
            return Err(Error::input("this must be a spec with no name, and with {} for the file")
                .at("--as")
                .hint("for example net:model={},visits=100"));
        }
        let (last_look, offered) = Default::default();
        Ok(Arrivals { pattern: pattern.into(), template: template.into(), last_look, offered })
    }

    /// Waits for a file that is not entered yet, and gives its name and its spec as a player.
    pub(crate) fn next(
        &mut self,
        is_entered: impl Fn(&str) -> bool,
        stop: &AtomicBool,
    ) -> Result<(String, String)> {
        let mut looks = 0;
        loop {
            let stamp = |path: PathBuf| {
                let file = path.metadata().ok().filter(|it| it.is_file())?;
                Some((file.modified().ok()?, path, file.len()))
            };
            let options = glob::MatchOptions {
                require_literal_leading_dot: true,
                ..glob::MatchOptions::new()
            };
            let paths = glob::glob_with(&self.pattern, options).into_iter().flatten().flatten();
            let new: HashSet<Stamp> = paths
                .filter(|path| !is_entered(&self.name(path)))
                .filter_map(stamp)
                .filter(|it| !self.offered.contains(it))
                .collect();
            let last_look = std::mem::replace(&mut self.last_look, new);
            if let Some(oldest) = self.last_look.intersection(&last_look).min().cloned() {
                let player = (self.name(&oldest.1), self.spec(&oldest.1));
                self.offered.insert(oldest);
                return Ok(player);
            }
            looks += 1;
            if looks == 2 {
                note(format_args!("Watching {}. Ctrl-C stops.", self.pattern));
            }
            let began = Instant::now();
            while began.elapsed() < BETWEEN_LOOKS {
                if stop.load(Ordering::Relaxed) {
                    return Err(Error::interrupted());
                }
                std::thread::sleep(BETWEEN_LOOKS / 20);
            }
        }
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
        match self.template.strip_prefix("gtp:").map(shell_words::split) {
            Some(Ok(words)) => {
                format!("gtp:{}", shell_words::join(words.iter().map(|word| fill(word))))
            }
            _ => fill(&self.template),
        }
    }
}
