//! Python's arguments as a command's, and the flags that a command has.

use std::path::PathBuf;

use oteai_arena::call::{Arguments, Call, Command, Entry};
use oteai_arena::{Agent, Error};
use oteai_core::Game;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyMapping, PyString};
use toml::{Table, Value};

/// No setting has more tables or lists within one another.
const DEEPEST: usize = 4;

type Entries<'py> = Vec<(Option<String>, Bound<'py, PyAny>)>;

/// A command, its players, its yardsticks, its keywords and its paths.
#[derive(FromPyObject)]
pub(crate) struct Given<'py>(
    String,
    Entries<'py>,
    Entries<'py>,
    Bound<'py, PyMapping>,
    Vec<PathBuf>,
);

impl Given<'_> {
    /// With a `position`, the call is one search of it.
    pub(crate) fn read(
        self,
        agents: Vec<Agent>,
        position: Option<Game>,
    ) -> PyResult<Result<Call, Error>> {
        let Given(command, players, yardsticks, keywords, paths) = self;
        let entry = |(name, player)| Ok(Entry { name, player: value(&player, 0)? });
        let [players, yardsticks] =
            [players, yardsticks].map(|all| all.into_iter().map(entry).collect::<PyResult<_>>());
        let (command, flags) = (crate::parse(command)?, table(&keywords, 0)?);
        let arguments = Arguments { command, players: players?, yardsticks: yardsticks?, flags };
        Ok(match position {
            Some(position) => Call::search(position, &arguments, agents),
            None => Call::read(&arguments, paths, agents),
        })
    }
}

/// None is as good as leaving a key out.
fn table(mapping: &Bound<PyMapping>, depth: usize) -> PyResult<Table> {
    let items: Vec<(Bound<PyAny>, Bound<PyAny>)> = mapping.items()?.extract()?;
    let given = items.iter().filter(|(_, it)| !it.is_none());
    given.map(|(key, it)| Ok((key.to_string(), value(it, depth + 1)?))).collect()
}

/// What is not of a type that TOML has, such as a path, goes as it prints.
fn value(any: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    let may_hold = depth < DEEPEST && !any.is_instance_of::<PyString>();
    Ok(if let Ok(switch) = any.extract::<bool>() {
        switch.into()
    } else if let Ok(whole) = any.extract::<i64>() {
        whole.into()
    } else if let Ok(real) = any.cast::<PyFloat>() {
        real.value().into()
    } else if let (true, Ok(mapping)) = (may_hold, any.cast::<PyMapping>()) {
        table(mapping, depth)?.into()
    } else if let (true, Ok(items)) = (may_hold, any.try_iter()) {
        Value::Array(items.map(|item| value(&item?, depth + 1)).collect::<PyResult<_>>()?)
    } else if let Ok(path) = any.extract::<PathBuf>() {
        path.to_string_lossy().as_ref().into()
    } else {
        any.str()?.to_string().into()
    })
}

/// Each keyword of a command, with its type.
#[pyfunction]
pub(crate) fn keywords(command: &str) -> PyResult<Vec<(String, &'static str)>> {
    let flags = crate::parse::<Command>(command)?.flags();
    Ok(flags.iter().map(|flag| (flag.keyword(), flag.annotation())).collect())
}
