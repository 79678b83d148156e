//! What played a run: the engines and files behind the names in experiment.toml.
//!
//! A rebuilt program or an overwritten network is another player under the old name. Its games must
//! not be added to the old ones unnoticed.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::time::SystemTime;

use oteai_core::Size;
use oteai_mcts::{Kind, Weights};
use serde::{Deserialize, Serialize};

use super::PROVENANCE;
use crate::common::seeds::{sha256, sha256_of_file};
use crate::common::terminal::warn;
use crate::experiment::Experiment;
use crate::player::PlayerSpec;
use crate::{Error, Result, upgrade};

/// The contents of provenance.json. What is not recorded agrees with anything.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Provenance {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) openings: Option<String>,
    pub(crate) players: BTreeMap<String, Origin>,
    /// The changes that the user has allowed, each with its time.
    pub(crate) changes: Vec<String>,
}

/// What stands behind one player's name. Checksums are SHA-256.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    built_in_weights: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
    /// The code and the data of a Python player.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    parts: BTreeMap<String, String>,
}

/// What to do when something that played a run has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Changes {
    #[default]
    Refuse,
    Allow,
}

impl Changes {
    pub(crate) fn allowed_if(flag: bool) -> Self {
        if flag { Self::Allow } else { Self::Refuse }
    }
}

fn differ(old: &Option<String>, new: &Option<String>) -> bool {
    old.is_some() && new.is_some() && old != new
}

impl Origin {
    /// What can be known of a player without starting it.
    pub(crate) fn of(spec: &PlayerSpec, size: Size) -> Origin {
        let built_in = spec.recipe().config().and_then(|it| match it.kind() {
            Kind::Heuristic | Kind::Mcts if it.weights_file().is_none() => {
                let weights = Weights::built_in_text(size).as_bytes();
                Some(sha256([weights, it.priors_file(size).unwrap_or_default()].concat()))
            }
            Kind::Net if it.model_file().is_none() => Some(sha256(it.built_in_file())),
            _ => None,
        });
        // A program may be ours to run but not to read.
        let checksum = |(word, path)| Some((word, sha256_of_file(path).ok()?));
        Origin {
            built_in_weights: built_in,
            files: spec.recipe().files().into_iter().filter_map(checksum).collect(),
            parts: spec.recipe().parts().cloned().unwrap_or_default(),
            ..Origin::default()
        }
    }

    /// How `new` differs, in words.
    pub(crate) fn differences(&self, new: &Origin) -> Vec<String> {
        let mut found = Vec::new();
        for (what, old, new) in
            [("name", &self.name, &new.name), ("version", &self.version, &new.version)]
        {
            if let Some((old, new)) = old.as_ref().zip(new.as_ref()).filter(|(old, new)| old != new)
            {
                found.push(format!("its {what} was `{old}`, and is now `{new}`"));
            }
        }
        if differ(&self.built_in_weights, &new.built_in_weights) {
            found.push("the built-in weights have changed".to_owned());
        }
        for (what, old, new) in
            [("the file", &self.files, &new.files), ("its", &self.parts, &new.parts)]
        {
            let changed =
                old.iter().filter(|(key, old)| new.get(*key).is_some_and(|it| it != *old));
            found.extend(changed.map(|(key, _)| format!("{what} `{key}` has changed")));
        }
        found
    }
}

impl Provenance {
    /// The record of a folder in which `experiment`, or a part of it, was played.
    pub(crate) fn read(folder: &Path, experiment: &Experiment) -> Result<Self> {
        let path = folder.join(PROVENANCE);
        let bytes = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|cause| Error::reading(&path, cause))?,
        };
        let read = serde_json::from_slice(&bytes).and_then(|mut stored| {
            upgrade::secrets::hide_in_provenance(&mut stored, &experiment.players);
            serde_json::from_value(stored)
        });
        read.map_err(|cause| {
            Error::reading(&path, cause).hint("mend it, or delete it to go on without its checks")
        })
    }

    /// Whether a player has all the files that are on record for it, unchanged.
    pub(crate) fn knows(&self, spec: &PlayerSpec, size: Size) -> bool {
        self.players.get(spec.name()).is_none_or(|old| {
            let new = Origin::of(spec, size);
            old.differences(&new).is_empty()
                && old.files.keys().all(|word| new.files.contains_key(word))
        })
    }

    /// Without the built-in weights: a later release still gives a finished run's result.
    pub(crate) fn of_own_files(mut self) -> Provenance {
        self.players.values_mut().for_each(|origin| origin.built_in_weights = None);
        self
    }

    pub(super) fn to_text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Takes in what has played, or is about to play, more games of the run.
    pub(crate) fn join(&mut self, new: Provenance, changes: Changes) -> Result<()> {
        let mut found = Vec::new();
        if differ(&self.openings, &new.openings) {
            found.push("the opening book has changed".to_owned());
        }
        self.openings = new.openings.or(self.openings.take());
        for (name, new) in new.players {
            let old = self.players.entry(name.clone()).or_insert_with(|| new.clone());
            // A file that was not on record is watched from now on, once the engine has been started
            // and so has shown which files it writes.
            for (file, checksum) in new.files.iter().filter(|_| new.name.is_some()) {
                old.files.entry(file.clone()).or_insert_with(|| checksum.clone());
            }
            let differences = old.differences(&new);
            if !differences.is_empty() {
                *old = new;
            } else if old.parts.is_empty() {
                old.parts = new.parts;
            }
            found.extend(differences.iter().map(|what| format!("player `{name}`: {what}")));
        }
        if !found.is_empty() && changes == Changes::Refuse {
            let cause = format!(
                "these games were not played by the same programs and files:\n    {}",
                found.join("\n    ")
            );
            return Err(Error::input(cause).hint(
                "put the old ones back, or give another --out; --allow-changes counts the games together all the same",
            ));
        }
        let now = humantime::format_rfc3339_seconds(SystemTime::now());
        found.iter().for_each(warn);
        for change in
            new.changes.into_iter().chain(found.iter().map(|what| format!("{what} ({now})")))
        {
            if !self.changes.contains(&change) {
                self.changes.push(change);
            }
        }
        Ok(())
    }
}
