//! Results from game records.

use oteai_core::sgf::{GameInfo, Record, SgfError};
use oteai_core::{Outcome, Victory};
use oteai_stats::Setting;

use super::ledger::{self, Entry, Identity, Ledger, hash};
use super::people::Details;
use crate::Result;
use crate::common::corpus::{self, Found};
use crate::game::incidents::Course;
use crate::game::record::Winner;
use crate::game::referee::fingerprint;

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

pub(super) fn is_unplayed(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Win(_, Victory::Forfeit))
}

pub(super) fn read(found: &Found, ledger: &mut Ledger) -> Result<()> {
    let place = || found.place();
    let record = match &found.record {
        Ok(record) => record,
        Err(cause) => {
            let what = match cause {
                SgfError::Misfit { .. } => "a game that does not fit its encoding",
                _ => "SGF that cannot be read",
            };
            // One odd file should not stop the rating of an archive of thousands.
            ledger.skip(what, || format!("{}: {cause}", found.file.display()));
            ledger.unread_games += 1;
            return Ok(());
        }
    };
    let name = |name: &Option<String>| Some(super::cells::name(name.as_ref()?)?.into_owned());
    let (Some(black), Some(white)) = (name(&record.info.black), name(&record.info.white)) else {
        ledger.skip("a game without both names (PB and PW)", place);
        return Ok(());
    };
    let Some(outcome) = record.info.result else {
        ledger.skip("a game without a result", place);
        return Ok(());
    };
    let given = record.rules.map_or(0, |rules| rules.handicap_compensation(record.handicap));
    let komi = record.komi.map(|komi| komi.points());
    let setting = Setting::new(Some(record.size.get() as u8), record.handicap, komi, given);
    if let Some(warning) = record.warnings.first() {
        ledger.doubt("a record is not read as it is written", || format!("{}: {warning}", place()));
    }
    let (identity, moves) = identity(record, found);
    let course = Course::new(course(outcome).forfeit, moves, setting);
    let winner = winner(outcome);
    let mut details = Details {
        is_unplayed: is_unplayed(outcome),
        is_of_programs: moves.is_some(),
        ..Details::default()
    };
    if let Some(people) = &mut ledger.people {
        let GameInfo { date, black_rank, white_rank, .. } = &record.info;
        // `1996-05,06` is a game of two months.
        let first = date.as_deref().map(|all| match all.split_once(',') {
            Some((first, _)) if first.contains('-') => first,
            _ => all,
        });
        details.date = first.and_then(|date| people.lone_date(date, &place));
        details.ranks = [black_rank, white_rank].map(|it| people.rank(it.as_ref()?, &place));
    }
    let entry =
        Entry { black: &black, white: &white, setting, winner, opening: None, course, details };
    ledger.add(&entry, identity)
}

/// What tells the game from others, and its fingerprint if it is from a run folder.
fn identity(record: &Record, found: &Found) -> (Identity, Option<u64>) {
    let info = &record.info;
    // A game from a run folder is known by the same marks as its row in games.csv.
    let number = info.name.as_ref().and_then(|name| name.strip_prefix("game ")?.parse().ok());
    if let Some(number) = number
        && let Ok(game) = record.replay()
    {
        let moves = fingerprint(&game);
        return (ledger::by_moves(number, moves), Some(moves));
    }
    let key = match record.moves() {
        [] => {
            let on_disk = found
                .file
                .ancestors()
                .find_map(|it| Some((it.canonicalize().ok()?, found.file.strip_prefix(it).ok()?)));
            hash((on_disk, found.number))
        }
        _ => corpus::identity(record),
    };
    (Identity::Certain(key), None)
}
