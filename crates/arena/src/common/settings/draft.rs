//! An experiment before it is checked: a TOML table, and the place of each key in it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::{Section, Table, Value};
use crate::common::files;
use crate::{Error, Result};

const MAX_FILE_BYTES: usize = 4 << 20;

/// Where a value came from.
#[derive(Debug, Clone)]
enum Place {
    Line(u64),
    Flag(String),
}

/// The keys of a file, with those of flags or keywords laid over them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Draft {
    table: Table,
    places: HashMap<Vec<String>, Place>,
    file: Option<PathBuf>,
    text: String,
    stored: bool,
    archived: bool,
}

impl Draft {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        let (text, has_misfits) = oteai_core::Encoding::default().decode(&bytes);
        let draft = Self::parse(&text, path);
        let matters = |draft: &Self| draft.table.to_string().contains('\u{fffd}');
        let is_spoilt = has_misfits && draft.as_ref().map_or(true, matters) || text.contains('\0');
        let is_at_fault = |line: &str| !line.starts_with('#') && line.contains(['\u{fffd}', '\0']);
        match text.lines().position(is_at_fault).filter(|_| is_spoilt) {
            Some(line) => Err(Error::input("this is not UTF-8 text")
                .at_line(path, line as u64 + 1)
                .hint("save the file as UTF-8, as TOML requires")),
            None => draft,
        }
    }

    /// Reads `text` as if it were the file at `path`.
    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| ends.partition_point(|&end| end < offset) as u64 + 1;
        let syntax = |error: toml::de::Error| {
            let line = line_of(error.span().map_or(0, |span| span.start));
            let source = text.lines().nth(line as usize - 1).unwrap_or_default();
            if is_in_env(text.lines().take(line as usize).collect()) {
                let cause = format!("cannot read this line: {}", error.message().trim());
                let hint = "put each value of `env` in straight quotes, as in NAME = 'value'";
                return Error::input(cause).hint(hint).at_line(path, line);
            }
            syntax_error(error.message(), source).at_line(path, line)
        };
        let spanned = DeTable::parse(&text).map_err(syntax)?;
        let table = text.parse().map_err(syntax)?;
        let mut draft =
            Self { table, file: Some(path.to_owned()), text: text.clone(), ..Self::default() };
        draft.note_lines(spanned.get_ref(), &[], &line_of);
        Ok(draft)
    }

    fn note_lines(&mut self, table: &DeTable, above: &[String], line_of: &dyn Fn(usize) -> u64) {
        for (key, value) in table {
            let keys = [above, &[key.get_ref().to_string()]].concat();
            if let DeValue::Table(inner) = value.get_ref() {
                self.note_lines(inner, &keys, line_of);
            }
            self.places.insert(keys, Place::Line(line_of(key.span().start)));
        }
    }

    /// Sets the value at a path of keys, such as `["sprt", "alpha"]`. Errors about it name `flag`.
    pub(crate) fn set(&mut self, keys: &[&str], value: impl Into<Value>, flag: &str) {
        let keys: Vec<String> = keys.iter().map(|&key| key.to_owned()).collect();
        let Some((last, above)) = keys.split_last() else { return };
        self.places.retain(|known, _| !known.starts_with(&keys));
        self.places.insert(keys.clone(), Place::Flag(flag.to_owned()));
        let mut table = &mut self.table;
        for key in above {
            let slot = table.entry(key).or_insert_with(|| Table::new().into());
            if !slot.is_table() {
                *slot = Table::new().into();
            }
            table = slot.as_table_mut().expect("it was just made a table");
        }
        table.insert(last.clone(), value.into());
    }

    /// A table that the program itself made.
    pub(crate) fn of(table: Table) -> Self {
        Self { table, ..Self::default() }
    }

    /// A table that a run wrote.
    pub(crate) fn stored(table: Table) -> Self {
        Self { stored: true, ..Self::of(table) }
    }

    pub(super) fn is_stored(&self, keys: &[String]) -> bool {
        (self.stored || self.table.contains_key("format"))
            && !matches!(self.nearest_place(keys), Some(Place::Flag(_)))
    }

    /// Marks this as the record of a run, read to look at its results and not to play.
    pub(crate) fn archived(self) -> Self {
        Self { archived: true, ..self }
    }

    pub(super) fn is_archived(&self) -> bool {
        self.archived
    }

    /// The text of the file.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn table_mut(&mut self) -> &mut Table {
        &mut self.table
    }

    /// A reader of the top-level keys.
    pub(crate) fn root(&self) -> Section<'_> {
        Section::new(self, &self.table, Vec::new())
    }

    fn nearest_place(&self, keys: &[String]) -> Option<&Place> {
        (1..=keys.len()).rev().find_map(|length| self.places.get(&keys[..length]))
    }

    /// Gives `error` the place of a key, or of the nearest table around it that has one.
    pub(super) fn locate(&self, keys: &[String], error: Error) -> Error {
        match (self.nearest_place(keys), &self.file) {
            (Some(Place::Flag(flag)), _) => error.at(flag),
            (Some(Place::Line(line)), Some(file)) => error.at_line(file, *line),
            (_, Some(file)) => error.at(file.display()),
            (_, None) => error,
        }
    }

    /// The folder that a relative path under this key starts from.
    pub(super) fn base(&self, keys: &[String]) -> PathBuf {
        let folder = match (self.nearest_place(keys), &self.file) {
            (Some(Place::Flag(_)), _) | (_, None) => Path::new("."),
            (_, Some(file)) => files::folder_of(file),
        };
        oteai_system::files::resolve(folder).unwrap_or_else(|_| folder.to_owned())
    }
}

/// Whether the last of these lines may hold a value of an engine's `env`, which no message quotes.
fn is_in_env(lines: Vec<&str>) -> bool {
    let names_env = |line: &&str| {
        let keys = line.match_indices(['=', ']']).map(|(end, _)| &line[..end]);
        let keys = keys.filter_map(|it| it.trim_end().rsplit([' ', '{', ',', '[']).next());
        keys.flat_map(|it| it.split('.'))
            .any(|it| it.trim_matches(['"', '\'']).eq_ignore_ascii_case("env"))
    };
    // A table's heading, or the start of a table in braces that goes on over several lines.
    let opens = |line: &&&str| line.trim_start().starts_with('[') || line.trim_end().ends_with('{');
    lines.last().into_iter().chain(lines.iter().rfind(opens)).any(names_env)
}

fn syntax_error(message: &str, line: &str) -> Error {
    let shown: String = line.trim().chars().filter(|c| !c.is_control()).take(100).collect();
    let error = Error::input(format!("cannot read `{shown}`: {}", message.trim()));
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        return error.hint("the line has a no-break or wide space: type a plain one");
    }
    let Some((key, value)) = line.split_once('=') else { return error };
    let (key, value) = (key.trim(), value.split('#').next().unwrap_or_default().trim());
    let bare = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if line.contains(['“', '”', '‘', '’']) {
        error.hint("use straight quotes: \"")
    } else if !key.starts_with(['"', '\'']) && !key.chars().all(bare) {
        error.hint(format!("put the name in quotes: \"{key}\" = {value}"))
    } else if value.starts_with('"') && value.contains('\\') {
        error.hint("put text with backslashes in single quotes")
    } else if format!("key = {value}").parse::<Table>().is_err()
        && value.starts_with(char::is_alphanumeric)
    {
        error.hint(format!("put the value in quotes: {key} = \"{value}\""))
    } else {
        error
    }
}
