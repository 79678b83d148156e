//! Where a review is written. It replaces only an earlier review of the same games, untouched since.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::common::kinds::REVIEW_SGF;
use crate::common::seeds::{sha256, sha256_of_file};
use crate::common::writing;
use crate::{Error, Result};

pub(crate) const PAGE: &str = "review.html";
const LABEL: &str = ".review.json";
/// Within a folder that has a finished review, where one that was cut short goes.
const UNFINISHED: &str = "unfinished";

/// What a folder says of the review in it.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    subject: String,
    finished: bool,
    /// Of the files as they were written. A kill may leave the ones before, so theirs are here too.
    checksums: Vec<String>,
}

pub(crate) struct Destination<'a> {
    /// The folder that `--out` names.
    pub(crate) out: Option<&'a Path>,
    pub(crate) input: &'a Path,
    /// What tells this review's games from another's.
    pub(crate) subject: String,
}

fn label(folder: &Path) -> Option<Label> {
    serde_json::from_slice(&fs::read(folder.join(LABEL)).ok()?).ok()
}

/// The review's files that a folder has, each with its checksum.
fn present(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let paths = [PAGE, REVIEW_SGF].map(|name| folder.join(name));
    let summed = |path: PathBuf| match sha256_of_file(&path) {
        Ok(checksum) => Ok((path, checksum)),
        Err(cause) => Err(Error::reading(&path, cause)),
    };
    paths.into_iter().filter(|path| path.exists()).map(summed).collect()
}

impl Destination<'_> {
    /// The folder to write to: the one that was named, or else the first free `reviews/NAME`.
    pub(crate) fn choose(&self, is_finished: bool) -> Result<PathBuf> {
        let folder = match self.out {
            Some(out) => self.check(out).map(|()| out.to_owned())?,
            None => {
                let name = self.input.file_stem().unwrap_or("games".as_ref());
                self.first_free(&Path::new("reviews").join(name))
            }
        };
        let has_finished =
            label(&folder).is_some_and(|it| it.finished) && !present(&folder)?.is_empty();
        Ok(if has_finished && !is_finished {
            self.first_free(&folder.join(UNFINISHED))
        } else {
            folder
        })
    }

    fn first_free(&self, wanted: &Path) -> PathBuf {
        let numbered = (2..).map(|number| {
            let mut name = wanted.as_os_str().to_owned();
            name.push(format!("-{number}"));
            PathBuf::from(name)
        });
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|folder| self.check(folder).is_ok()).expect("the names do not end")
    }

    fn check(&self, folder: &Path) -> Result<()> {
        let refused = |path: &Path, cause: &str| {
            Err(Error::input(cause).at(path.display()).hint("give another --out"))
        };
        let (present, input) = (present(folder)?, self.input.canonicalize().ok());
        if present.iter().any(|(path, _)| path.canonicalize().ok() == input) {
            return refused(self.input, "the review would be written over this file");
        }
        let Some(label) = label(folder) else { return writing::check_folder(folder, |_| false) };
        match present.iter().find(|(_, checksum)| !label.checksums.contains(checksum)) {
            Some((path, _)) => {
                refused(path, "it has changed since it was written, so it is not replaced")
            }
            None if label.subject != self.subject && !present.is_empty() => {
                refused(folder, "this folder holds the review of other games")
            }
            None => Ok(()),
        }
    }

    /// Writes into a folder that has just been chosen.
    pub(crate) fn write(&self, folder: &Path, page: &str, sgf: &str, finished: bool) -> Result<()> {
        let new = [page, sgf].map(sha256);
        let checksums = present(folder)?.into_iter().map(|it| it.1).chain(new).collect();
        let label = Label { format: 1, subject: self.subject.clone(), finished, checksums };
        writing::replace(&folder.join(LABEL), serde_json::to_string(&label).expect("it is plain"))?;
        writing::replace(&folder.join(PAGE), page)?;
        writing::replace(&folder.join(REVIEW_SGF), sgf)
    }
}
