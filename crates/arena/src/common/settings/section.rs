//! Reading one table of a draft.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use oteai_core::spelling;
use strum::VariantNames;

use super::{Draft, Setting, Table, Value, items, text_of};
use crate::{Error, Result};

/// A reader of one table. Every getter gives `None` for an absent key, and puts the key's place in
/// its error. End with [`finish`](Self::finish).
pub(crate) struct Section<'a> {
    draft: &'a Draft,
    table: &'a Table,
    path: Vec<String>,
    asked: Vec<String>,
    taken: Option<&'static str>,
}

/// `Move-Limit` and `move_limit` are one key.
fn same_key(written: &str, key: &str) -> bool {
    written.replace('-', "_").eq_ignore_ascii_case(key)
}

impl<'a> Section<'a> {
    pub(super) fn new(draft: &'a Draft, table: &'a Table, path: Vec<String>) -> Self {
        Self { draft, table, path, asked: Vec::new(), taken: None }
    }

    /// The keys as written, in order: for a table whose keys the user chooses.
    pub(crate) fn keys(&self) -> Vec<&'a str> {
        self.table.keys().map(String::as_str).collect()
    }

    /// Whether this is the record of a run, perhaps from another machine. Then the files that it
    /// names need not exist.
    pub(crate) fn is_archived(&self) -> bool {
        self.draft.is_archived()
    }

    /// Whether a run wrote this table, with every parameter that there was at the time.
    pub(crate) fn is_stored(&self) -> bool {
        self.draft.is_stored(&self.path)
    }

    pub(crate) fn table(&self) -> &'a Table {
        self.table
    }

    fn entry(&self, key: &str) -> Option<(&'a String, &'a Value)> {
        let table = self.table;
        table.get_key_value(key).or_else(|| table.iter().find(|(other, _)| same_key(other, key)))
    }

    fn path_to(&self, key: &str) -> Vec<String> {
        let written = self.entry(key).map_or(key, |(written, _)| written);
        [&self.path[..], &[written.to_owned()]].concat()
    }

    /// Gives `error` the place of `key`, or of this table if the key is absent.
    pub(crate) fn locate(&self, key: &str, error: Error) -> Error {
        self.draft.locate(&self.path_to(key), error)
    }

    /// An input error at the place of `key`.
    pub(crate) fn error(&self, key: &str, cause: impl Display) -> Error {
        self.locate(key, Error::input(cause))
    }

    /// The raw value, for a key that takes several shapes.
    pub(crate) fn value(&mut self, key: &str) -> Option<&'a Value> {
        let entry = self.entry(key);
        self.asked.push(entry.map_or(key, |(written, _)| written).to_owned());
        entry.map(|(_, value)| value).filter(|_| self.taken != Some(key))
    }

    fn scalar(&self, key: &str, value: &Value) -> Result<String> {
        match value {
            Value::Array(_) | Value::Table(_) => {
                Err(self.error(key, format!("`{key}` takes one value, not a list or a table")))
            }
            other => Ok(text_of(other)),
        }
    }

    /// Any single value, as text.
    pub(crate) fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.value(key).map(|value| self.scalar(key, value)).transpose()
    }

    pub(crate) fn get<T: Setting>(&mut self, key: &str) -> Result<Option<T>> {
        T::read(self, key, None)
    }

    /// A value of any type that can be parsed. The type's own error is the message.
    pub(crate) fn parsed<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>> {
        let parsed = self.text(key)?.map(|text| text.trim().parse());
        parsed.transpose().map_err(|cause| self.error(key, cause))
    }

    /// A variant of an enum, in any letter case.
    pub(crate) fn word<T: FromStr + VariantNames>(&mut self, key: &str) -> Result<Option<T>> {
        self.choice(key, T::VARIANTS, |word| word.parse().ok())
    }

    pub(super) fn switch(&mut self, key: &str) -> Result<Option<bool>> {
        self.choice(key, &["true", "false"], spelling::switch)
    }

    /// A path, made absolute.
    pub(super) fn path(&mut self, key: &str) -> Result<Option<PathBuf>> {
        let path = self.text(key)?.map(|text| self.base(key).join(text));
        Ok(path.map(|path| oteai_system::files::resolve(&path).unwrap_or(path)))
    }

    fn choice<T>(
        &mut self,
        key: &str,
        words: &[&str],
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let unknown =
            || self.error(key, format!("`{key}` cannot be `{text}`")).suggest(&text, words);
        parse(&text.trim().to_lowercase()).map(Some).ok_or_else(unknown)
    }

    /// A list, as texts. A single value is a list of one.
    pub(crate) fn list(&mut self, key: &str) -> Result<Option<Vec<String>>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        items(value).iter().map(|item| self.scalar(key, item)).collect::<Result<_>>().map(Some)
    }

    /// The absolute folder that relative paths under `key` start from: that of the experiment
    /// file, or the current one for a flag.
    pub(crate) fn base(&self, key: &str) -> PathBuf {
        self.draft.base(&self.path_to(key))
    }

    /// An inner table.
    pub(crate) fn section(&mut self, key: &str) -> Result<Option<Section<'a>>> {
        match self.value(key) {
            None => Ok(None),
            Some(Value::Table(table)) => Ok(Some(Self::new(self.draft, table, self.path_to(key)))),
            Some(_) => Err(self.error(key, format!("`{key}` must be a table, like [{key}]"))),
        }
    }

    /// An inner table, which is then no longer among the keys: a setting of its name has its default.
    pub(crate) fn take_section(&mut self, key: &'static str) -> Result<Option<Section<'a>>> {
        self.section(key).inspect(|_| self.taken = Some(key))
    }

    /// Refuses any key that no getter asked for, and offers the nearest one that was.
    pub(crate) fn finish(&self) -> Result<()> {
        let Some(key) = self.table.keys().find(|key| !self.asked.contains(key)) else {
            return Ok(());
        };
        let mut known = self.asked.clone();
        known.sort();
        known.dedup();
        let within = if self.path.is_empty() {
            String::new()
        } else {
            format!(" in [{}]", self.path.join("."))
        };
        Err(self.error(key, format!("unknown key `{key}`{within}")).suggest(key, &known))
    }
}
