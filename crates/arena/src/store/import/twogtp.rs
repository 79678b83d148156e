//! Results from the `.dat` file of GoGui's `gogui-twogtp`.
//!
//! Its two programs are called Black and White. Where `ALT` is 1 they swapped colours, but `B` in a
//! result still means the program called Black.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use oteai_core::{Encoding, Outcome};
use oteai_stats::Setting;

use super::cells::{name, number};
use super::ledger::{Entry, Identity, Ledger, hash};
use super::people::Details;
use super::records::{course, winner};
use crate::common::corpus::NAME_THE_ENCODING;
use crate::common::packing::Member;
use crate::game::record::Winner;
use crate::{Error, Result};

/// The games of `NAME.dat` are saved again as `NAME-0.sgf`, `NAME-1.sgf` and so on.
pub(super) fn match_of(record: &Path) -> Option<PathBuf> {
    let (name, number) = record.file_stem()?.to_str()?.rsplit_once('-')?;
    number.parse::<u64>().ok().map(|_| record.with_file_name(name))
}

pub(super) fn read(file: &mut Member, encoding: Encoding, ledger: &mut Ledger) -> Result<()> {
    let (path, bytes) = (file.path, super::whole(file)?);
    let (text, has_misfits) = encoding.decode(&bytes);
    let text = text.replace("\r\n", "\n");
    let (mut about, mut titles) = (HashMap::new(), Vec::new());
    for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
        if line.starts_with("#GAME") {
            titles = line[1..].split_whitespace().collect();
        } else if let Some(remark) = line.strip_prefix('#') {
            let Some((key, value)) = remark.split_once(':') else { continue };
            let is_name = ["Black", "White"].contains(&key.trim().trim_end_matches("Label"));
            if is_name && has_misfits && value.contains('\u{fffd}') {
                let error = Error::input(format!("this name is not {encoding} text"));
                return Err(error.at_line(path, number).hint(NAME_THE_ENCODING));
            }
            about.insert(key.trim(), value.trim());
        } else if !line.is_empty() {
            let cells: Vec<&str> = if line.contains('\t') {
                line.split('\t').collect()
            } else {
                line.split_whitespace().collect()
            };
            let row = titles.iter().copied().zip(cells.into_iter().map(str::trim)).collect();
            let left_out = read_row(&about, &row, line, ledger)
                .map_err(|error| error.at_line(path, number))?;
            left_out
                .inspect(|what| ledger.skip(what, || format!("{}, line {number}", path.display())));
        }
    }
    Ok(())
}

type Cells<'a> = HashMap<&'a str, &'a str>;

/// Counts a game, or says what is left out.
fn read_row(
    about: &Cells,
    row: &Cells,
    line: &str,
    ledger: &mut Ledger,
) -> Result<Option<&'static str>> {
    let program = |key: &str| {
        let found =
            [format!("{key}Label").as_str(), key].iter().find_map(|key| name(about.get(key)?));
        found.ok_or_else(|| {
            Error::input(format!("no line above names the program {key}"))
                .hint(format!("add `# {key}: NAME`"))
        })
    };
    let (first, second) = (program("Black")?, program("White")?);
    let swapped = match (row.get("ALT"), row.get("DUP"), row.get("ERR")) {
        (_, _, None) => return Ok(Some("a row that was cut short")),
        (_, _, Some(&error)) if error != "0" => return Ok(Some("a game that ended in an error")),
        (_, Some(&earlier), _) if earlier != "-" => return Ok(Some("a game that repeats another")),
        (Some(&"0"), ..) => false,
        (Some(&"1"), ..) => true,
        _ => return Err(Error::input("`ALT` must be 0 or 1")),
    };
    let [one, other, referee] =
        ["RES_B", "RES_W", "RES_R"].map(|key| row.get(key)?.parse::<Outcome>().ok());
    if referee.is_none() && one.zip(other).is_some_and(|(one, other)| winner(one) != winner(other))
    {
        return Ok(Some("a game on whose winner the programs disagree"));
    }
    let Some(outcome) = referee.or(one).or(other) else {
        return Ok(Some("a game without a result"));
    };
    let (black, white, winner) = match (swapped, winner(outcome)) {
        (false, winner) => (&first, &second, winner),
        (true, Winner::Black) => (&second, &first, Winner::White),
        (true, Winner::White) => (&second, &first, Winner::Black),
        (true, winner) => (&second, &first, winner),
    };
    let [size, komi] = ["Size", "Komi"].map(|key| number(about.get(key)?));
    let setting = Setting::new(size.map(|lines| lines as u8), 0, komi, 0);
    let entry = Entry {
        black,
        white,
        setting,
        winner,
        opening: None,
        course: course(outcome),
        details: Details::OF_PROGRAMS,
    };
    ledger.add(&entry, Identity::Certain(hash((about.get("Date"), line))))?;
    Ok(None)
}
