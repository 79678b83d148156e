//! A club's list of its members and their ranks.

use std::collections::{HashMap, HashSet};

use csv::ByteRecord;
use oteai_core::{RankName, spelling};

use super::cells::{is_blank, name, refusal, text};
use super::columns::title;
use super::dates::Typed;
use super::ledger::Ledger;
use super::names::plain_words;
use super::remarks::Place;
use super::sheet::{Row, Table};
use crate::store::unguard;
use crate::{Error, Result};

/// The titles of the name, the rank, the date of that rank, and the first name if it stands apart.
const TITLES: [&[&str]; 4] = [
    &["name", "player", "member", "playername", "membername", "fullname", "surname", "lastname"],
    &["rank", "grade", "declaredrank", "currentrank", "declared", "kyudan", "level"],
    &["date", "rankdate"],
    &["firstname", "givenname"],
];
/// With more players than this, no misspelling is looked for.
const MOST_SUGGESTED: usize = 500;

pub(super) fn is_unranked(text: &str) -> bool {
    is_blank(text) || ["nr", "unranked", "unrated"].iter().any(|it| it.eq_ignore_ascii_case(text))
}

pub(super) struct Member {
    name: String,
    rank: RankName,
    date: Option<Typed>,
    place: String,
}

pub(super) struct List([Option<usize>; 4]);

impl List {
    fn of(header: &ByteRecord) -> List {
        let titles = Vec::from_iter(header.iter().map(title));
        List(TITLES.map(|all| all.iter().find_map(|one| titles.iter().position(|it| it == one))))
    }
}

impl Table for List {
    const NEEDS: &str = "`name` and `rank`";

    fn is_header(cells: &ByteRecord) -> bool {
        matches!(List::of(cells).0, [Some(_), Some(_), ..])
    }

    fn new(header: &ByteRecord, _: Vec<ByteRecord>) -> Result<List> {
        let list = List::of(header);
        super::columns::refuse_twins(header, list.0.into_iter().flatten())?;
        Ok(list)
    }

    fn is_used(&self, place: usize) -> bool {
        self.0.contains(&Some(place))
    }

    fn read(&mut self, cells: &ByteRecord, ledger: &mut Ledger, here: Place) -> Result<Row> {
        if List::is_header(cells) {
            *self = List::new(cells, Vec::new())?;
            return Ok(Row::Header(None));
        }
        let [last, rank, date, first] =
            self.0.map(|place| place.and_then(|it| cells.get(it)).map(text).unwrap_or_default());
        if is_unranked(&rank) {
            return Ok(Row::Done);
        }
        let whole = format!("{} {}", unguard(&first), unguard(&last));
        let Some(name) = name(&whole) else { return Ok(Row::Skipped("a rank without a name")) };
        let wanted = "kyu or dan, as in 12k or 2d, or leave it empty";
        let rank = RankName::of_player(&rank).ok_or_else(|| refusal("rank", &rank, wanted))?;
        let people = ledger.people.as_mut().filter(|_| !is_blank(&date));
        let date = people.and_then(|people| people.date(&date, here));
        let name = ledger.names.renamed(&name).unwrap_or_else(|| name.into_owned());
        ledger.members.push(Member { name, rank, date, place: here() });
        Ok(Row::Done)
    }
}

/// Gives the players of the games the ranks that were listed. A name is matched whatever its letter
/// case and the order of its words, and a member without games is entered.
pub(super) fn declare(ledger: &mut Ledger) -> Result<()> {
    let members = std::mem::take(&mut ledger.members);
    let Some(people) = &mut ledger.people else { return Ok(()) };
    let order = people.order_of(members.iter().flat_map(|it| it.date));
    let key = |name: &str| {
        let mut words = plain_words(&name.replace([',', '_'], " "));
        words.sort();
        words
    };
    let players = ledger.tally.names().to_vec();
    let mut alike: HashMap<_, Vec<&String>> = HashMap::new();
    players.iter().for_each(|name| alike.entry(key(name)).or_default().push(name));
    let listed = HashSet::<&String>::from_iter(members.iter().map(|it| &it.name));
    let (mut given, mut idle) = (HashMap::new(), Vec::new());
    for Member { name, rank, date, place } in &members {
        let player = match alike.get(&key(name)).map(Vec::as_slice) {
            Some([only]) if !listed.contains(only) => only,
            _ => name,
        };
        let (number, date) = (ledger.tally.player(player), date.and_then(|it| it.in_order(order)));
        idle.extend((number as usize >= players.len()).then_some((name, place)));
        match given.insert((number, date), *rank) {
            None => people.season.declare(number, *rank, date),
            Some(earlier) if earlier == *rank => {}
            Some(earlier) => {
                return Err(Error::input(format!("`{name}` is listed as {earlier} and as {rank}"))
                    .hint("keep one, or give each its `date`")
                    .at(place));
            }
        }
    }
    let is_listed = |number: usize| given.keys().any(|it| it.0 as usize == number);
    let few = players.iter().enumerate().filter(|_| players.len() <= MOST_SUGGESTED);
    let unlisted = Vec::from_iter(few.filter(|it| !is_listed(it.0)).map(|it| it.1.as_str()));
    for (name, place) in idle.into_iter().take(MOST_SUGGESTED) {
        if let Some(near) = spelling::nearest(name, &unlisted) {
            let what = format!("`{name}` has no game, and `{near}` no rank; --alias joins them");
            people.remarks.add("", what, || place.clone());
        }
    }
    Ok(())
}
