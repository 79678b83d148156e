//! rounds.jsonl: what an adaptive run has decided, a round to a line.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

use super::{RESUMABLE, ROUNDS};
use crate::schedule::Round;
use crate::{Error, Result};

/// Calls `each` with every round in a folder, and gives the length of the file up to the end of the
/// last. A line without an end is what a kill left, and is passed over.
pub(crate) fn read_rounds(folder: &Path, mut each: impl FnMut(Round)) -> Result<u64> {
    let path = folder.join(ROUNDS);
    let mut reader = match File::open(&path) {
        Ok(file) => BufReader::new(file),
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(0),
        Err(cause) => return Err(Error::reading(&path, cause)),
    };
    let (mut line, mut number, mut length) = (Vec::new(), 0, 0);
    loop {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(|cause| Error::reading(&path, cause))?;
        if !line.ends_with(b"\n") {
            return Ok(length);
        }
        (number, length) = (number + 1, length + line.len() as u64);
        let text = oteai_core::Encoding::text(&line);
        if !text.trim().is_empty() {
            each(serde_json::from_str(&text).map_err(|cause| {
                Error::input(format!("this is not a round: {cause}")).at_line(&path, number).hint(
                    "delete the line or the file: the games that were played are all in games.csv",
                )
            })?);
        }
    }
}

/// Adds rounds to a claimed folder, whose file is `open` from then on. A run that decides nothing has none.
pub(super) fn add_rounds(folder: &Path, open: &mut Option<File>, rounds: &[Round]) -> Result<()> {
    if rounds.is_empty() {
        return Ok(());
    }
    let path = folder.join(ROUNDS);
    let failed = |cause| Error::writing(&path, cause).hint(RESUMABLE);
    let mut file = match open.take() {
        Some(file) => file,
        None => {
            let sound = read_rounds(folder, drop)?;
            let file = File::options().append(true).create(true).open(&path).map_err(failed)?;
            oteai_system::files::cut(&path, sound).map(|()| file).map_err(failed)?
        }
    };
    let lines: String = rounds.iter().map(|it| serde_json::json!(it).to_string() + "\n").collect();
    file.write_all(lines.as_bytes()).map_err(failed)?;
    *open = Some(file);
    Ok(())
}
