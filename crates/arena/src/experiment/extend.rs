//! Whether an experiment may continue the one that a folder holds.

use super::Experiment;
use crate::common::settings::{Key, Table, Value, table_of};
use crate::game::referee::Source;
use crate::schedule::{Event, Kind, Plan, Stage};
use crate::{Error, Result};

const MAX_SHOWN: usize = 12;

impl Experiment {
    /// This experiment as a continuation of `stored`. It may ask for more games and more players;
    /// any other difference is an error that lists what differs.
    pub(crate) fn continuing(&self, stored: &Experiment) -> Result<Experiment> {
        let mut joined = self.clone();
        joined.event.games = self.games.max(stored.games);
        let (kind, stored_kind) = (self.plan.kind(), stored.plan.kind());
        // A run that left its komi unsaid keeps it, though a small board's default has changed.
        let mut has_inherited = !self.names_its_komi
            && self.komi != stored.komi
            && (self.size, self.handicap, stored.komi.points()) == (stored.size, 0, 7.5);
        if has_inherited {
            joined.event.komi = stored.komi;
        }
        for spec in &mut joined.event.players {
            let old = stored.players.iter().find(|old| old.name() == spec.name());
            if let Some(heir) = old.and_then(|old| spec.inherit(old)) {
                (*spec, has_inherited) = (heir, true);
            }
        }
        if let (Plan::Rank(new), Plan::Rank(old)) = (&mut joined.plan, &stored.plan) {
            new.inherit(old);
        }
        if has_inherited {
            // A plan may hold players and a komi of its own.
            joined.plan = joined.plan.for_event(&joined.event)?;
        }
        let mut before = stored.clone();
        if let (Plan::Tune(new), Plan::Tune(old)) = (&mut joined.plan, &mut before.plan) {
            new.narrow(old);
        }
        // Game ids follow the order of the players, so those who have played keep their places.
        let place = |name: &str| stored.players.iter().position(|other| other.name() == name);
        joined.event.players.sort_by_cached_key(|spec| place(spec.name()).unwrap_or(usize::MAX));

        let mut found = Vec::new();
        if kind == stored_kind {
            differences("", &before.identity(stored), &joined.identity(stored), &mut found);
        } else {
            found.push(format!("the kind of run was {stored_kind}, and is now {kind}"));
        }
        for old in &stored.players {
            let name = old.name();
            let Some(new) = joined.players.iter().find(|new| new.name() == name) else {
                found.push(format!("player `{name}` is gone"));
                continue;
            };
            let is_known_by_its_parts = new.recipe().parts().is_some();
            let (mut old, mut new) = (table_of(old.recipe()), table_of(new.recipe()));
            // Its agent's name depends on who else is in the call.
            if is_known_by_its_parts && old.remove("agent").is_some() {
                new.remove("agent");
            }
            // A model that has moved is known by its checksum.
            if old.contains_key("weights_checksum") && new.contains_key("weights_checksum") {
                _ = (old.remove("model"), new.remove("model"));
            }
            let prefix = format!("player `{name}`: ");
            if old.get("kind") == new.get("kind") {
                differences(&prefix, &old, &new, &mut found);
            } else {
                found.push(change(&format!("{prefix}kind"), old.get("kind"), new.get("kind")));
            }
        }
        // Elsewhere the order has a meaning: who takes the stones, or who is tested against whom.
        let moved = self.players.iter().zip(&joined.players).any(|(a, b)| a.name() != b.name());
        if moved && found.is_empty() && (self.handicap > 0 || kind != Kind::Tournament) {
            let names: Vec<&str> = stored.players.iter().map(|spec| spec.name()).collect();
            found.push(format!(
                "the players must start with `{}`, in that order",
                names.join("`, `")
            ));
        }
        if !found.is_empty() {
            let more = found.len().saturating_sub(MAX_SHOWN);
            found.truncate(MAX_SHOWN);
            found.extend((more > 0).then(|| format!("and {more} more")));
            return Err(Error::input(format!(
                "its games are of a different experiment:\n    {}",
                found.join("\n    ")
            )));
        }

        joined.event.earlier = stored.earlier.clone();
        if joined.stage() != stored.stage() {
            // A shard or a copy may have been through stages that this folder has not.
            let ahead = self.earlier.starts_with(&stored.earlier)
                && self.earlier.get(stored.earlier.len()) == Some(&stored.stage());
            if ahead {
                joined.event.earlier = self.earlier.clone()
            } else {
                joined.event.earlier.push(stored.stage())
            }
        }
        Ok(joined)
    }

    pub(crate) fn stage(&self) -> Stage {
        Stage { games: self.games, players: self.players.len() }
    }

    /// The settings, other than the players, that games must share to continue the `stored` run.
    fn identity(&self, stored: &Experiment) -> Table {
        let mut shared = self.clone();
        shared.event.players.clear();
        shared.conditions.clocks.retain(|name, _| stored.player(name).is_ok());
        if shared.conditions.openings == Source::Auto {
            shared.conditions.openings = Source::None;
        }
        let (mut table, kind) = (table_of(&shared), self.plan.kind());
        let stays =
            |keys: &[Key], name: &str| !keys.iter().any(|it| it.may_change && it.name == name);
        table.retain(|name, _| stays(Event::KEYS, name));
        if let Some(Value::Table(own)) = table.get_mut(kind.into()) {
            own.retain(|name, _| stays(kind.keys(), name));
        }
        table
    }
}

fn differences(prefix: &str, old: &Table, new: &Table, found: &mut Vec<String>) {
    for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
        match (old.get(key), new.get(key)) {
            (Some(Value::Table(old)), Some(Value::Table(new))) => {
                differences(&format!("{prefix}{key}."), old, new, found);
            }
            // Its values may be secrets.
            (old, new) if old != new && (key == "env" || prefix.ends_with(": env.")) => {
                found.push(format!("{prefix}{key} has changed"));
            }
            (old, new) if old != new => found.push(change(&format!("{prefix}{key}"), old, new)),
            _ => {}
        }
    }
}

fn change(what: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    let show = |value: Option<&Value>| value.map_or_else(|| "not set".to_owned(), Value::to_string);
    format!("{what} was {}, and is now {}", show(old), show(new))
}
