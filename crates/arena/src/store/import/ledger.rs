//! Counting each game once, however often it is given.
//!
//! Two rows that say only "A beat B" are two games. So a game is dropped only when something
//! identifies it, or when its whole file has been read before.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, HashSet, quality::FixedState};
use oteai_stats::rating::MOST_PLAYERS;
use oteai_stats::{Pairing, Setting, Tally};

use super::dates::Order;
use super::members::Member;
use super::people::{Details, People};
use super::remarks::Remarks;
use super::{Imported, names::Names};
use crate::game::incidents::{Cost, Course, Incidents};
use crate::game::record::Winner;
use crate::{Error, Result};

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// One game, as a reader found it.
pub(super) struct Entry<'a> {
    pub(super) black: &'a str,
    pub(super) white: &'a str,
    pub(super) setting: Setting,
    pub(super) winner: Winner,
    pub(super) opening: Option<u64>,
    pub(super) course: Course,
    pub(super) details: Details,
}

/// What tells a game from others with the same players, setting and winner.
#[derive(Clone, Copy)]
pub(super) enum Identity {
    /// A hash that means the same in any file.
    Certain(u64),
    /// A row's id, which may only be a line number, and a hash of its other cells.
    Row { id: Option<u64>, rest: u64 },
}

pub(super) fn by_moves(game: u64, fingerprint: u64) -> Identity {
    Identity::Certain(hash((game, fingerprint)))
}

pub(super) fn by_seed(game: u64, seed: u64, moves: u64) -> Identity {
    Identity::Certain(hash((game, seed, moves)))
}

/// A row that waits for the end of its file, which shows what its id is worth.
struct Held {
    /// 0 for none.
    id: u64,
    content: u64,
    pairing: Pairing,
    winner: Winner,
    opening: Option<u64>,
    forfeit: bool,
    cost: Option<Cost>,
    /// Most large tables have none.
    details: Option<Box<Details>>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) names: Names,
    pub(super) tally: Tally,
    /// Kept while the games may be a club's.
    pub(super) people: Option<People>,
    pub(super) members: Vec<Member>,
    incidents: Incidents,
    duplicates: u64,
    pub(super) unread_games: u64,
    /// Hashes of the games of certain identity, and of whole files.
    seen: HashSet<u64>,
    held: Vec<Held>,
    /// What each id stood for in earlier files.
    ids: HashMap<u64, u64>,
    remarks: Remarks,
}

impl Ledger {
    pub(super) fn duplicates(&self) -> u64 {
        self.duplicates
    }

    pub(super) fn leave_out_a_copy(&mut self) {
        self.duplicates += 1;
    }

    pub(super) fn add(&mut self, entry: &Entry, identity: Identity) -> Result<()> {
        let &Entry { black, white, setting, winner, opening, course, details } = entry;
        self.people.take_if(|people| !people.outlives(&details));
        // A copy of a game has the names that it was played under, wherever it lies.
        let game = hash((black, white, setting, winner));
        if matches!(identity, Identity::Certain(key) if !self.seen.insert(hash((key, game)))) {
            self.duplicates += 1;
            return Ok(());
        }
        let [black, white] = [black, white].map(|name| match self.names.renamed(name) {
            Some(new) => self.tally.player(&new),
            None => self.tally.player(name),
        });
        if self.tally.names().len() > MOST_PLAYERS {
            return Err(Error::input(format!(
                "at most {MOST_PLAYERS} players can be rated at once"
            ))
            .hint("leave out the players with the fewest games"));
        }
        let pairing = Pairing { black, white, setting };
        match identity {
            Identity::Certain(_) => {
                self.count(pairing, winner, opening, course, (details, Order::Ymd))
            }
            Identity::Row { id, rest } => {
                let (id, content, forfeit) =
                    (id.unwrap_or(0), hash((rest, game, opening)), course.forfeit);
                self.held.push(Held {
                    id,
                    content,
                    pairing,
                    winner,
                    opening,
                    forfeit,
                    cost: course.cost,
                    details: (self.people.is_some() && details != Details::default())
                        .then(|| details.into()),
                });
            }
        }
        Ok(())
    }

    fn count(
        &mut self,
        pairing: Pairing,
        winner: Winner,
        opening: Option<u64>,
        course: Course,
        (details, order): (Details, Order),
    ) {
        let names = [pairing.black, pairing.white].map(|it| &*self.tally.names()[it as usize]);
        let is_repeat = pairing.black != pairing.white && self.incidents.add(names, winner, course);
        if !is_repeat {
            self.tally.count(pairing, winner.for_black(), opening);
            if let Some((people, score)) = self.people.as_mut().zip(winner.for_black()) {
                people.count(pairing, score, details, order);
            }
        }
    }

    /// Notes that something is left out. `place` is asked for only the first time.
    pub(super) fn skip(&mut self, what: &'static str, place: impl FnOnce() -> String) {
        self.remarks.add("left out ", what, place);
    }

    /// The same for something that is counted, though it may be misread.
    pub(super) fn doubt(
        &mut self,
        what: impl Into<Cow<'static, str>>,
        place: impl FnOnce() -> String,
    ) {
        self.remarks.add("", what, place);
    }

    pub(super) fn end_file(&mut self) {
        let mut rows = std::mem::take(&mut self.held);
        let given = rows.len();
        let dates = rows.iter().filter_map(|row| row.details.as_ref()?.date);
        let people = self.people.as_mut().filter(|_| given > 0);
        let order = people.map_or(Order::None, |people| people.order_of(dates));
        let whole = rows.iter().fold(0, |sum, row| hash((sum, row.id, row.content)));
        if !self.seen.insert(whole) {
            rows.clear();
        }
        rows.sort_unstable_by_key(|row| row.id);
        // An id that stands for two different games is a round or a line number.
        let clash = |pair: &[Held]| pair[0].id == pair[1].id && pair[0].content != pair[1].content;
        if !rows.windows(2).any(|pair| pair[0].id != 0 && clash(pair)) {
            rows.dedup_by(|later, kept| later.id != 0 && later.id == kept.id);
            let agrees =
                |row: &Held| self.ids.get(&row.id).is_none_or(|known| *known == row.content);
            if rows.iter().all(agrees) {
                self.ids.reserve(rows.iter().filter(|row| row.id != 0).count());
                rows.retain(|row| row.id == 0 || self.ids.insert(row.id, row.content).is_none());
            }
        }
        self.duplicates += (given - rows.len()) as u64;
        for row in rows {
            self.count(
                row.pairing,
                row.winner,
                row.opening,
                Course { forfeit: row.forfeit, moves: None, cost: row.cost },
                (row.details.map(|it| *it).unwrap_or_default(), order),
            );
        }
    }

    pub(super) fn close(self) -> Result<Imported> {
        self.names.check(self.tally.names())?;
        let warnings = self.remarks.warnings().chain(self.names.warnings).collect();
        let Ledger { tally, people, incidents, duplicates, unread_games, .. } = self;
        Ok(Imported {
            tally,
            people,
            incidents,
            duplicates,
            unread_files: Vec::new(),
            unread_games,
            warnings,
        })
    }
}
