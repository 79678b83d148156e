//! Results from SGF files.

use std::io::Read;
use std::path::Path;

use oteai_core::{Outcome, Victory, sgf};

use super::ledger::{self, Entry, Identity, Ledger, hash};
use crate::Result;
use crate::common::corpus;
use crate::common::files;
use crate::game::record::Winner;
use crate::game::referee::fingerprint;
use crate::stats::{Setting, incidents::Course};

/// Two games between the same players that agree for this long are one, whatever their labels.
const TELLING_MOVES: usize = 20;

/// Whether a file is SGF, by its name or else by its first characters.
pub(super) fn is_sgf(path: &Path) -> bool {
    let starts_a_tree = || {
        let mut start = [0; 16];
        let read = files::open(path).and_then(|mut file| file.read(&mut start)).unwrap_or(0);
        start[..read].iter().filter(|byte| byte.is_ascii_graphic()).take(2).eq(b"(;")
    };
    // What is read from a pipe would be lost to the reader.
    corpus::is_sgf(path) || (path.is_file() && starts_a_tree())
}

pub(super) fn winner(outcome: Outcome) -> Winner {
    match outcome {
        Outcome::Win(color, _) => color.into(),
        Outcome::Draw => Winner::Draw,
        Outcome::Void => Winner::Void,
    }
}

pub(super) fn course(outcome: Outcome) -> Course {
    Course {
        forfeit: matches!(outcome, Outcome::Win(_, Victory::Time | Victory::Forfeit)),
        ..Course::default()
    }
}

pub(super) fn read(path: &Path, ledger: &mut Ledger) -> Result<()> {
    let bytes = files::read(path, sgf::MAX_BYTES)?;
    for (index, record) in sgf::read_all(&bytes).enumerate() {
        let place = || format!("{}, game {}", path.display(), index + 1);
        let record = match record {
            Ok(record) => record,
            Err(cause) => {
                // One odd file should not stop the rating of an archive of thousands.
                ledger.skip("SGF that cannot be read", || format!("{}: {cause}", path.display()));
                continue;
            }
        };
        let name = |name: &Option<String>| Some(super::columns::name(name.as_ref()?)?.into_owned());
        let (Some(black), Some(white)) = (name(&record.info.black), name(&record.info.white))
        else {
            ledger.skip("a game without both names (PB and PW)", place);
            continue;
        };
        let Some(outcome) = record.info.result else {
            ledger.skip("a game without a result", place);
            continue;
        };
        let given = record.rules.map_or(0, |rules| rules.handicap_compensation(record.handicap));
        let komi = record.komi.map(|komi| komi.points());
        let setting = Setting::new(Some(record.size.get() as u8), record.handicap, komi, given);
        if let Some(warning) = record.warnings.first() {
            ledger.doubt("a record is not read as it is written", || {
                format!("{}: {warning}", place())
            });
        }
        let (identity, moves) = identity(&record, path, index);
        let course = Course::new(course(outcome).forfeit, moves, setting);
        let entry = Entry {
            black: &black,
            white: &white,
            setting,
            winner: winner(outcome),
            opening: None,
            course,
        };
        ledger.add(&entry, identity)?;
    }
    Ok(())
}

/// What tells the game from others, and its fingerprint if it is from a run folder.
fn identity(record: &sgf::Record, path: &Path, index: usize) -> (Identity, Option<u64>) {
    let info = &record.info;
    // A game from a run folder is known by the same marks as its row in games.csv.
    let number = info.name.as_ref().and_then(|name| name.strip_prefix("game ")?.parse().ok());
    if let Some(number) = number
        && let Ok(game) = record.replay()
    {
        let moves = fingerprint(&game);
        return (ledger::by_moves(number, moves), Some(moves));
    }
    let labels =
        (&info.name, &info.event, &info.date, info.result.map(|result| result.to_string()));
    let key = match record.moves().len() {
        0 => hash((path.canonicalize().ok(), index)),
        1..TELLING_MOVES => hash((record.moves(), labels)),
        _ => hash(record.moves()),
    };
    (Identity::Certain(key), None)
}
