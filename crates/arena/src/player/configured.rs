//! A user's agent with a value for each parameter, as specs and experiment files give it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oteai_mcts::{Bot, Config, Kind, params::Param};
use serde::{Serialize, Serializer};

use super::agent::{Agent, KEY, Make, OWN, Values};
use super::builtin::{Builtin, CHECKSUM, typed};
use super::recipe::{RUST, Recipe, Setting};
use crate::common::settings::{Section, Table, table_of};
use crate::game::Player;
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Configured {
    pub(super) name: String,
    /// Without it, a stored run can be rated and reported on, but not played.
    agent: Option<Arc<Agent>>,
    values: Values,
    named: Vec<String>,
    /// The parameters of the search, and the same with the agent's parts in it.
    search: Option<Builtin>,
    pub(super) config: Option<Config>,
}

impl Configured {
    pub(super) fn new(agent: Arc<Agent>) -> Self {
        Configured::starting(agent, |param| param.default)
    }

    fn starting(agent: Arc<Agent>, start: fn(&Param) -> &'static str) -> Self {
        let value =
            |it: &Param| (it.name.to_owned(), (agent.read)(it.name, start(it)).unwrap_or_default());
        Configured {
            name: agent.name.clone(),
            values: agent.params.iter().map(value).collect(),
            named: Vec::new(),
            search: agent.base().map(Builtin::new),
            config: None,
            agent: Some(agent),
        }
    }

    pub(super) fn with_values(mut self, values: &[(String, String)], base: &Path) -> Result<Self> {
        values
            .iter()
            .try_for_each(|(key, value)| self.set(key, value, base))
            .map(|()| self.finish())
    }

    /// Reads a table. A stored one has the agent's own parameters in an inner table.
    pub(super) fn read(name: &str, table: &mut Section) -> Result<Self> {
        let mut given = Values::new();
        if let Some(mut own) = table.section(OWN)? {
            for key in own.keys() {
                given.push((key.to_owned(), own.text(key)?.unwrap_or_default()));
            }
        }
        // The agent's code may have moved on, and its stored games must still be read.
        let fits =
            |agent: &Arc<Agent>| given.iter().all(|(key, text)| (agent.read)(key, text).is_some());
        let agent = if table.is_stored() { Agent::registered(name) } else { Agent::find(name) };
        let mut new = match agent.filter(|agent| fits(agent) || !table.is_archived()) {
            Some(agent) if table.is_stored() => Configured::starting(agent, |param| param.earlier),
            Some(agent) => Configured::new(agent),
            None if table.is_archived() => Configured {
                name: name.to_owned(),
                agent: None,
                values: given.clone(),
                named: Vec::new(),
                search: [("playouts", Kind::Mcts), ("visits", Kind::Net)].into_iter().find_map(
                    |(key, kind)| table.keys().contains(&key).then(|| Builtin::new(kind)),
                ),
                config: None,
            },
            None => {
                let error =
                    table.error(KEY, format!("`{name}` is an agent written in Rust or Python"));
                return Err(error.hint("only the program that it is part of can play it"));
            }
        };
        let mut others = vec![KEY, OWN];
        for key in table.keys() {
            if !["kind", KEY, OWN, CHECKSUM].contains(&key)
                && new.own(key).map_err(|it| table.locate(key, it))?.is_some()
            {
                given.push((key.to_owned(), table.text(key)?.unwrap_or_default()));
                others.push(key);
            }
        }
        for (key, value) in given {
            new.set(&key, &value, Path::new(".")).map_err(|error| table.locate(&key, error))?;
        }
        new.search = new.search.map(|search| search.read(table, &others)).transpose()?;
        Ok(new.finish())
    }

    /// The place of one of the agent's own parameters, or `None` for one of the search.
    fn own(&self, key: &str) -> Result<Option<usize>> {
        let name = match &self.agent {
            Some(agent) => {
                let of_search = self.search.iter().flat_map(|search| search.config.params());
                let all: Vec<&Param> =
                    agent.params.iter().chain(of_search.map(|it| it as _)).collect();
                Param::find(&self.name, all.into_iter(), key).map_err(Error::input)?.name
            }
            None => key,
        };
        match self.values.iter().position(|(own, _)| own == name) {
            None if self.search.is_none() => {
                Err(Error::input(format!("`{}` has no parameter `{key}`", self.name)))
            }
            place => Ok(place),
        }
    }

    fn set(&mut self, key: &str, text: &str, base: &Path) -> Result<()> {
        let Some(place) = self.own(key)? else {
            return self.search.iter_mut().try_for_each(|search| search.set(key, text, base));
        };
        let (name, value) = &mut self.values[place];
        *value = match &self.agent {
            Some(agent) => (agent.read)(name, text.trim())
                .ok_or_else(|| Error::input(agent.params[place].refusal(text)))?,
            None => text.to_owned(),
        };
        self.named.push(name.clone());
        Ok(())
    }

    fn finish(mut self) -> Self {
        self.config = self.search.as_ref().map(|search| match self.agent.as_deref() {
            Some(Agent { make: Make::Search(_, make), .. }) => {
                make(search.config.clone(), &self.values)
            }
            _ => search.config.clone(),
        });
        // What is stored must be what plays.
        if let Some((search, made)) = self.search.as_mut().zip(self.config.as_ref()) {
            search.config = search.config.clone().with_defaults_of(made);
        }
        self
    }

    pub(super) fn build(&self) -> Box<dyn Player> {
        match &self.agent.as_ref().expect("an archived experiment is never played").make {
            Make::Player(make) => make(&self.values),
            Make::Search(..) => Box::new(Bot::new(self.config.clone().expect("it is a search"), 0)),
        }
    }

    /// The agent's code is part of this program, so a rebuilt one may be another player.
    pub(super) fn files(&self) -> Vec<(String, PathBuf)> {
        let named = |path: PathBuf| Some((path.file_name()?.to_string_lossy().into_owned(), path));
        let program = std::env::current_exe().ok().filter(|_| self.parts().is_none());
        program.and_then(named).into_iter().collect()
    }

    pub(super) fn parts(&self) -> Option<&BTreeMap<String, String>> {
        self.agent.as_ref()?.parts.as_ref()
    }

    /// Its own parameters, and those of the search that differ from their defaults.
    pub(super) fn changes(&self) -> Values {
        self.values.iter().cloned().chain(self.search.iter().flat_map(Builtin::changes)).collect()
    }

    pub(super) fn setting(&self, name: &str) -> Result<Setting> {
        let Some(place) = self.own(name)? else {
            return self.search.as_ref().expect("the parameter is one of the search").setting(name);
        };
        let (name, value) = self.values[place].clone();
        Ok(Setting {
            name,
            range: self.agent.as_ref().map(|agent| agent.params[place].range),
            value,
        })
    }

    /// The player that continues a stored one, if a parameter that the user leaves unsaid was
    /// added since with a default that plays otherwise.
    pub(super) fn inherit(&self, stored: &Recipe) -> Option<Self> {
        let is_due = |param: &&Param| {
            let had =
                stored.setting(param.name).is_ok_and(|it| typed(&it.value) == typed(param.earlier));
            had && param.earlier != param.default && !self.named.iter().any(|it| it == param.name)
        };
        let due = self.agent.as_ref()?.params.iter().filter(is_due);
        let values: Values = due.map(|it| (it.name.to_owned(), it.earlier.to_owned())).collect();
        self.clone().with_values(&values, Path::new(".")).ok().filter(|_| !values.is_empty())
    }
}

impl Serialize for Configured {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let own: Table =
            self.values.iter().map(|(name, value)| (name.clone(), typed(value))).collect();
        let mut table = self.search.as_ref().map(table_of).unwrap_or_default();
        let entries = [("kind", RUST.into()), (KEY, self.name.clone().into()), (OWN, own.into())];
        table.extend(entries.map(|(key, value)| (key.to_owned(), value)));
        table.serialize(to)
    }
}
