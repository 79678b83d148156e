//! The one error type: a place, a cause, a way out, and an exit status.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fmt, io, path::Path};

use oteai_core::sgf::{ReplayError, SgfError};
use oteai_core::spelling::nearest;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that stopped a command, worded for the person who ran it.
#[derive(Debug, Clone)]
pub struct Error {
    status: u8,
    place: Option<String>,
    cause: String,
    hint: Option<String>,
}

impl Error {
    fn new(status: u8, cause: impl fmt::Display) -> Self {
        Self { status, place: None, cause: cause.to_string(), hint: None }
    }

    /// Bad usage or bad input: exit status 2.
    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self::new(2, cause)
    }

    /// The request was sound, but could not be carried out: exit status 1.
    pub(crate) fn failed(cause: impl fmt::Display) -> Self {
        Self::new(1, cause)
    }

    /// The command did its work, and `--check` does not like the answer: exit status 3.
    pub(crate) fn bad_verdict(cause: impl fmt::Display) -> Self {
        Self::new(3, cause).at("--check")
    }

    /// Stopped by Ctrl-C or SIGTERM: exit status 130.
    pub(crate) fn interrupted() -> Self {
        Self::new(130, "interrupted")
    }

    /// That, once `stop` is set.
    pub(crate) fn if_stopped(stop: &AtomicBool) -> Result<()> {
        if stop.load(Relaxed) { Err(Self::interrupted()) } else { Ok(()) }
    }

    /// A file that the user named cannot be read.
    pub(crate) fn reading(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(format!("cannot read it: {cause}")).at(path.display())
    }

    /// A file or folder cannot be written.
    pub(crate) fn writing(path: &Path, cause: io::Error) -> Self {
        Self::failed(format!("cannot write it: {cause}")).at(path.display())
    }

    /// Names the place: a file, a line or a flag. The first place given is the most exact, and stays.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    /// Names a line of a file as the place.
    pub(crate) fn at_line(self, path: &Path, line: u64) -> Self {
        self.at(format_args!("{}, line {line}", path.display()))
    }

    /// Adds the way out.
    pub(crate) fn hint(mut self, hint: impl fmt::Display) -> Self {
        self.hint = Some(hint.to_string());
        self
    }

    /// Adds the way out of a misspelt `word`: the nearest of the `known` ones, or else all of them.
    pub(crate) fn suggest<S: AsRef<str>>(self, word: &str, known: &[S]) -> Self {
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        match nearest(word, &known) {
            Some(near) => self.hint(format!("did you mean `{near}`?")),
            None if known.is_empty() => self,
            None => self.hint(format!("the choices are `{}`", known.join("`, `"))),
        }
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.status == 130
    }

    /// The exit status of the `oteai` command: 1 failed, 2 bad usage or input, 3 a bad verdict
    /// under `--check`, 130 interrupted.
    pub fn exit_status(&self) -> u8 {
        self.status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)?;
        self.hint.iter().flat_map(|hint| hint.lines()).try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Error {}

impl From<SgfError> for Error {
    fn from(cause: SgfError) -> Self {
        Self::input(cause)
    }
}

impl From<ReplayError> for Error {
    fn from(cause: ReplayError) -> Self {
        Self::input(cause)
    }
}
