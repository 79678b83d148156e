//! Players' ranks among people, from the moves of their games.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{atomic::AtomicBool, mpsc};

use indicatif::ProgressBar;
use oteai_core::{Color, Size};
use oteai_mcts::people::{Style, styles};
use oteai_stats::records::{Evidence, LEAST_MOVES, Scale};

use super::sample::{Drawn, Wanted};
use super::teacher::side_by_side;
use crate::common::columns::listed;
use crate::common::corpus::RecordFlags;
use crate::game::ranking::{Placed, Ranks};
use crate::store::Folder;
use crate::{Error, Result};

/// What to rank.
pub(crate) struct Ranking {
    pub(crate) paths: Vec<PathBuf>,
    /// Only this player.
    pub(crate) player: Option<String>,
    /// Only the games on this board.
    pub(crate) size: Option<Size>,
    /// The most games of a player on one board.
    pub(crate) most: usize,
    /// Whether the players are known to be programs.
    pub(crate) are_programs: bool,
    pub(crate) terms: RecordFlags,
    pub(crate) threads: usize,
}

/// With whether it is of a run.
type Game = (Drawn, bool);

impl Ranking {
    fn wants(&self, name: &str) -> bool {
        self.player.as_ref().is_none_or(|it| it == name)
    }

    pub(crate) fn run(&self, progress: &ProgressBar) -> Result<Ranks> {
        let (games, available, warnings) = self.gather()?;
        progress.set_length(games.len() as u64);
        let (done, read) = mpsc::channel();
        let (mut threads, stop) = (vec![(); self.threads.min(games.len())], AtomicBool::new(false));
        side_by_side(&mut threads, games.iter().enumerate(), &stop, |(), (at, (game, _))| {
            let both = styles(&game.record, game.given).expect("the record has been replayed");
            progress.inc(1);
            _ = done.send((at, both));
            Ok(())
        })?;
        let players = self.place(&games, BTreeMap::from_iter(read.try_iter()).values());
        if players.is_empty() {
            let whose = self.player.as_ref().map(|it| format!(" of `{it}`")).unwrap_or_default();
            let error = Error::input(format!("there is no game{whose} to find a rank from"));
            let needs =
                format!("a game must be on 9x9 or 19x19, with {LEAST_MOVES} moves of the player");
            return Err(error.hint([warnings, vec![needs]].concat().join("\n  ")));
        }
        Ok(Ranks { players, games: games.len() as u64, available, warnings })
    }

    fn gather(&self) -> Result<(Vec<Game>, u64, Vec<String>)> {
        let (mut corpus, others) = (self.terms.encoding.corpus(), RefCell::new(BTreeSet::new()));
        let groups = |names: [&str; 2], size: Size| {
            let names = names.into_iter().filter(|it| self.wants(it));
            let mut groups = Vec::from_iter(names.map(|name| (size.get(), name.to_owned())));
            groups.retain(|_| self.size.is_none_or(|only| only == size));
            if Scale::of(size).is_none() {
                others.borrow_mut().extend(groups.drain(..).map(|it| it.0));
            }
            groups
        };
        let wanted = Wanted { groups: &groups, most: self.most, only: None, terms: self.terms };
        let (mut games, mut available) = (Vec::new(), 0);
        for path in &self.paths {
            let ((drawn, seen), is_run) = (wanted.draw(path, &mut corpus)?, Folder::is_one(path));
            games.extend(drawn.into_iter().map(|game| (game, is_run, path)));
            available += seen;
        }
        // Nothing says that the Black of one game is that of another.
        let is_alone = games.len() == 1;
        for (Drawn { id, names, record, .. }, _, path) in games.iter_mut().filter(|it| !it.1) {
            for (name, given) in names.iter_mut().zip([&record.info.black, &record.info.white]) {
                if given.is_none() && !is_alone && self.player.is_none() {
                    *name = format!("{name} in {}, game {id}", path.display());
                }
            }
        }
        // Each path has given its most.
        let mut counts = BTreeMap::new();
        games.retain(|(game, ..)| {
            let names = BTreeSet::from_iter(game.names.iter().filter(|it| self.wants(it)));
            let mut count = |name: &String| {
                *counts
                    .entry((game.record.size.get(), name.clone()))
                    .and_modify(|it| *it += 1)
                    .or_insert(1)
            };
            names.into_iter().map(&mut count).min().is_some_and(|least| least <= self.most)
        });
        let (mut warnings, others) = (corpus.warnings(), others.into_inner());
        if !others.is_empty() {
            let boards = listed(others.iter().map(|it| format!("{it}x{it}")));
            warnings.push(format!(
                "left out the games on {boards}, where people's ranks are not known"
            ));
        }
        Ok((games.into_iter().map(|it| (it.0, it.1)).collect(), available, warnings))
    }

    fn place<'a>(&self, games: &[Game], read: impl Iterator<Item = &'a [Style; 2]>) -> Vec<Placed> {
        let mut sides = BTreeMap::new();
        for (at, ((game, is_run), both)) in games.iter().zip(read).enumerate() {
            let size = game.record.size;
            let scale = Scale::of(size).expect("the other boards were left out");
            for (name, style) in Color::BOTH.map(|it| (&game.names[it.index()], &both[it.index()]))
            {
                if !self.wants(name) || style.moves < LEAST_MOVES {
                    continue;
                }
                let (.., evidence, games, is_program) =
                    sides.entry((size.get(), name)).or_insert_with(|| {
                        (size, scale, Evidence::new(scale), BTreeSet::new(), self.are_programs)
                    });
                if games.len() < self.most || games.contains(&at) {
                    evidence.add(style.moves, style.mark, style.surprise);
                    games.insert(at);
                    *is_program |= is_run;
                }
            }
        }
        let mut players = Vec::new();
        for ((_, name), (size, scale, evidence, games, is_program)) in sides {
            let is_program = is_program || evidence.is_unlike_people();
            players.push(Placed {
                name: name.clone(),
                size,
                server: scale.server(),
                games: games.len(),
                moves: evidence.moves(),
                rank: evidence.rank(is_program).expect("it has made moves"),
                is_program,
            });
        }
        players.sort_by(|a, b| {
            (b.size.get().cmp(&a.size.get())).then(b.rank.value.total_cmp(&a.rank.value))
        });
        players
    }
}
