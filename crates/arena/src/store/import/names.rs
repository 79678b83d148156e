//! Who is who: aliases, and different bots that share a name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::cells::name;
use crate::common::settings::{Table, table_of};
use crate::schedule::Kind;
use crate::store::{Folder, Origin, Provenance};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Names {
    /// As written, since either name may hold `=` signs of its own.
    aliases: Vec<String>,
    used: HashSet<usize>,
    /// For each run folder, the names that its players must go by to stay apart from others.
    apart: HashMap<PathBuf, HashMap<String, String>>,
    /// The run folder that the file being read lies in.
    run: Option<PathBuf>,
    pub(super) warnings: Vec<String>,
}

/// The words of a name, whatever their case, the width of their letters or a closing stop.
pub(super) fn plain_words(name: &str) -> Vec<String> {
    let narrow = name.nfkc().collect::<String>().to_lowercase();
    narrow.trim_end_matches(['.', ',', ';', '。']).split_whitespace().map(str::to_owned).collect()
}

/// What a run knows of one of its players.
struct Bot {
    settings: Table,
    origin: Origin,
    label: String,
}

impl Bot {
    fn is(&self, other: &Bot) -> bool {
        self.settings == other.settings && self.origin.differences(&other.origin).is_empty()
    }
}

/// The run folder that a path is, or that it belongs to as its games.csv or one of its records.
fn run_of(path: &Path) -> Option<&Path> {
    path.ancestors()
        .take(4)
        .find(|folder| folder.join(crate::store::GAMES).is_file() && Folder::is_one(folder))
}

fn bots(path: &Path) -> Result<Vec<(String, Bot)>> {
    let experiment = Folder::open(path)?.experiment;
    let provenance = Provenance::read(path, &experiment)?;
    let bot = |name: String, mut settings: Table| {
        settings.retain(|key, _| !["log", "dir", "evaluations"].contains(&key));
        let origin = provenance.players.get(&name).cloned().unwrap_or_default();
        let label = format!("{name} ({})", path.display());
        Some((self::name(&name)?.into_owned(), Bot { settings, origin, label }))
    };
    let mut bots = Vec::new();
    for spec in &experiment.players {
        bots.extend(bot(spec.name().to_owned(), table_of(spec.recipe())));
        // What a tuning run makes of a player depends on all of that run's settings.
        for part in
            ["candidate", "rival", "tuned"].iter().filter(|_| experiment.plan.kind() == Kind::Tune)
        {
            bots.extend(bot(format!("{} ({part})", spec.name()), table_of(&experiment)));
        }
    }
    Ok(bots)
}

impl Names {
    pub(super) fn new<'a>(paths: impl Iterator<Item = &'a Path>, aliases: &[String]) -> Names {
        let aliases = aliases.iter().map(|it| name(it).unwrap_or_default().into_owned()).collect();
        let mut names = Names { aliases, ..Names::default() };
        let mut all: BTreeMap<String, Vec<(PathBuf, Bot)>> = BTreeMap::new();
        for folder in paths.filter_map(run_of) {
            if names.apart.insert(folder.to_owned(), HashMap::new()).is_none() {
                // A damaged folder says so if it is read itself; its games.csv alone still rates.
                for (name, bot) in bots(folder).unwrap_or_default() {
                    all.entry(name).or_default().push((folder.to_owned(), bot));
                }
            }
        }
        for (name, bots) in all {
            let mut different: Vec<&Bot> = Vec::new();
            bots.iter().for_each(|(_, bot)| {
                if !different.iter().any(|other| other.is(bot)) {
                    different.push(bot);
                }
            });
            if different.len() == 1 || names.alias(&name).is_some() {
                continue;
            }
            for (folder, bot) in &bots {
                let first =
                    different.iter().find(|other| other.is(bot)).map_or(&bot.label, |it| &it.label);
                names.apart.entry(folder.clone()).or_default().insert(name.clone(), first.clone());
            }
            names.warnings.push(format!(
                "different players are named `{name}`, and are rated apart as {}; `--alias {}` counts them as one",
                crate::common::columns::listed(different.iter().map(|bot| &bot.label)),
                oteai_system::shell::quote(&format!("{name}={name}")),
            ));
        }
        names
    }

    pub(super) fn enter(&mut self, path: &Path) {
        self.run = run_of(path).map(Path::to_owned);
    }

    fn alias(&mut self, name: &str) -> Option<String> {
        let new = |(place, alias): (usize, &String)| {
            let new = alias.strip_prefix(name)?.trim_start().strip_prefix('=')?.trim();
            (!new.is_empty()).then(|| (place, new.to_owned()))
        };
        let (place, new) = self.aliases.iter().enumerate().find_map(new)?;
        self.used.insert(place);
        Some(new)
    }

    /// The name to rate a player by, if it is not the one that the file gives.
    pub(super) fn renamed(&mut self, name: &str) -> Option<String> {
        let mut new = self.run.as_ref().and_then(|run| self.apart.get(run)?.get(name)).cloned();
        // One alias may lead to another.
        for _ in 0..self.aliases.len() {
            let Some(next) = self.alias(new.as_deref().unwrap_or(name)) else { break };
            new = Some(next);
        }
        new
    }

    /// Refuses an alias that changed nothing, which is most likely misspelt.
    pub(super) fn check(&self, players: &[String]) -> Result<()> {
        if let Some((_, alias)) =
            self.aliases.iter().enumerate().find(|(it, _)| !self.used.contains(it))
        {
            let error = match alias.split_once('=') {
                Some((old, new)) if !new.trim().is_empty() => {
                    Error::input(format!("no player is named `{}`", old.trim()))
                        .suggest(old.trim(), if players.len() <= 200 { players } else { &[] })
                }
                _ => Error::input(format!("`{alias}` is not an alias")).hint("write OLD=NEW"),
            };
            return Err(error.at("--alias"));
        }
        Ok(())
    }
}
