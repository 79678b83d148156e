//! A random sample of the games in some files or in a run folder, which is the same in any order of reading.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use oteai_core::sgf::{self, Record};
use oteai_core::{Color, Size};

use super::review::export;
use crate::Result;
use crate::common::corpus::{Corpus, RecordFlags};
use crate::common::seeds::derive_seed;
use crate::common::terminal::warn;
use crate::store::Folder;

/// Which games are wanted.
pub(crate) struct Wanted<'a, G> {
    /// The groups that a game of these players on this board belongs to. With none, it is left out.
    pub(crate) groups: &'a dyn Fn([&str; 2], Size) -> Vec<G>,
    /// The most games of a group.
    pub(crate) most: usize,
    /// Only the game with this id.
    pub(crate) only: Option<u64>,
    pub(crate) terms: RecordFlags,
}

/// A game that replays, and in which its players chose a move.
pub(crate) struct Drawn {
    /// Its id in its run, or else its number among the games given, from 1.
    pub(crate) id: u64,
    pub(crate) names: [String; 2],
    /// With the terms of the flags, and with none where nothing gave them.
    pub(crate) record: Record,
    /// The moves at its start that its players did not choose.
    pub(crate) given: usize,
}

/// A game's place in the random order, and its id.
type Lot = (u64, u64);

struct Draw<G, T> {
    kept: BTreeMap<G, BTreeMap<Lot, Rc<T>>>,
    seen: u64,
}

impl<G, T: Clone> Draw<G, T> {
    fn new() -> Self {
        Draw { kept: BTreeMap::new(), seen: 0 }
    }

    fn games(self) -> impl Iterator<Item = (u64, T)> {
        let all = BTreeMap::from_iter(self.kept.into_values().flatten());
        all.into_iter().map(|((_, id), item)| (id, Rc::unwrap_or_clone(item)))
    }
}

impl<G: Ord> Wanted<'_, G> {
    /// The sample in a random order, and the number of games that it was drawn from, less those
    /// that then proved to be of no use.
    pub(crate) fn draw(&self, path: &Path, corpus: &mut Corpus) -> Result<(Vec<Drawn>, u64)> {
        if Folder::is_one(path) { self.of_run(path, corpus) } else { self.of_files(path, corpus) }
    }

    fn offer<T>(&self, draw: &mut Draw<G, T>, id: u64, groups: Vec<G>, item: impl FnOnce() -> T) {
        if self.only.is_some_and(|only| only != id) || groups.is_empty() {
            return;
        }
        draw.seen += 1;
        let item = Rc::new(item());
        for group in groups {
            let kept = draw.kept.entry(group).or_default();
            kept.insert((derive_seed(0, id), id), item.clone());
            if kept.len() > self.most {
                kept.pop_last();
            }
        }
    }

    fn of_run(&self, path: &Path, corpus: &mut Corpus) -> Result<(Vec<Drawn>, u64)> {
        let (folder, mut draw) = (Folder::open(path)?, Draw::new());
        for row in folder.records()? {
            let row = row?;
            let terms = (&row.black, &row.white, row.komi, row.size);
            if self.only.is_none()
                && row.fingerprint.is_some_and(|it| corpus.is_repeat((it, terms)))
            {
                continue;
            }
            let groups = (self.groups)([&row.black, &row.white], row.size);
            self.offer(&mut draw, row.game, groups, || row);
        }
        let referee = std::cell::LazyCell::new(|| {
            let gone = "the opening book has gone, so its moves count as the players'";
            folder.experiment.referee().inspect_err(|_| warn(gone)).ok()
        });
        let (mut seen, rows) = (draw.seen, Vec::from_iter(draw.games()));
        let texts = folder.sgf(&Vec::from_iter(rows.iter().map(|it| it.0)))?;
        let mut drawn = Vec::new();
        for (id, row) in rows {
            let text = texts.get(&id).ok_or("the folder has no record of it".to_owned());
            let record =
                text.and_then(|text| sgf::read(text.as_bytes()).map_err(|why| why.to_string()));
            let given = match row.opening_moves {
                Some(moves) => moves as usize,
                None => referee.as_ref().map_or(0, |it| it.opening_moves(row.opening)),
            };
            let names = [row.black, row.white];
            match record.and_then(|record| self.checked(Drawn { id, names, record, given })) {
                Ok(game) => drawn.push(game),
                Err(cause) => {
                    corpus.skip(&format!("{}, game {id}", path.display()), cause);
                    seen -= 1;
                }
            }
        }
        Ok((drawn, seen))
    }

    fn of_files(&self, path: &Path, corpus: &mut Corpus) -> Result<(Vec<Drawn>, u64)> {
        let (mut draw, mut id) = (Draw::new(), 0);
        corpus.all_games(&[path.to_owned()], |corpus, found| {
            if found.file != path && found.record.as_ref().is_ok_and(export::is_ours) {
                return Ok(());
            }
            id += 1;
            let place = found.place();
            match found.record {
                _ if self.only.is_some_and(|only| only != id) => {}
                Ok(record) if corpus.is_copy(&record) => {}
                Ok(record) => {
                    let name = |name: &Option<String>, color: Color| {
                        name.as_deref().unwrap_or(color.name()).replace(char::is_control, " ")
                    };
                    let names = [
                        name(&record.info.black, Color::Black),
                        name(&record.info.white, Color::White),
                    ];
                    let groups = (self.groups)([&names[0], &names[1]], record.size);
                    self.offer(&mut draw, id, groups, || (place, names, record));
                }
                Err(cause) => corpus.skip(&place, cause),
            }
            Ok(())
        })?;
        let (mut seen, mut drawn) = (draw.seen, Vec::new());
        for (id, (place, names, record)) in draw.games() {
            corpus.doubt(&place, &record);
            match self.checked(Drawn { id, names, record, given: 0 }) {
                Ok(game) => drawn.push(game),
                Err(cause) => {
                    corpus.skip(&place, cause);
                    seen -= 1;
                }
            }
        }
        Ok((drawn, seen))
    }

    /// The game with the flags' terms, or else why it is of no use.
    fn checked(&self, mut game: Drawn) -> Result<Drawn, String> {
        let record = &mut game.record;
        (record.rules, record.komi) =
            (self.terms.rules.or(record.rules), self.terms.komi.or(record.komi));
        record.replay().map_err(|why| why.to_string())?;
        if record.moves().len() <= game.given {
            return Err("its players made no move".to_owned());
        }
        Ok(game)
    }
}
