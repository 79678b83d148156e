//! Reviewing games.
//!
//! - This file: choosing them, and sharing them out.
//! - `judge`: asking about their positions.
//! - `folder`: where the review goes. `export`: its mistakes as an opening book or a suite.

pub(crate) mod export;
pub(crate) mod folder;
mod judge;

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};

use indicatif::ProgressBar;
use oteai_core::sgf::GameInfo;

use super::sample::{Drawn, Wanted};
use super::teacher::{Tuition, side_by_side};
use crate::common::corpus::RecordFlags;
use crate::common::seeds::sha256;
use crate::common::terminal::warn;
use crate::game::review::{Review, Reviewed};
use crate::{Error, Result, Span};
use judge::Judge;

#[derive(clap::Args)]
pub(crate) struct Reviewing {
    /// An SGF file, an archive or a folder of them, or a run folder
    pub(crate) path: PathBuf,
    /// The judge: `net`, `mcts` or a GTP engine that analyses. Its budget is a move's on average: 32 visits, unless it gives another
    #[arg(long = "with", value_name = "SPEC", default_value = "net")]
    judge: String,
    /// How long an engine searches a move, on average
    #[arg(long, value_name = "TIME", default_value = "0.5s")]
    time: Span,
    /// Give every position the whole budget, in place of a quick look at all and a deep one at the suspects
    #[arg(long)]
    evenly: bool,
    /// Only this game: its id in a run, or else its number from 1
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The most games to review, drawn at random
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    games: u32,
    /// Only this player's games and moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only these two versions' games and moves, and which kinds of mistake changed [default: the two, if there are no others]
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set, conflicts_with = "player")]
    compare: Vec<String>,
    /// The mistakes to list, of a game or of each player
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    worst: u16,
    #[command(flatten)]
    terms: RecordFlags,
    #[arg(skip)]
    pub(crate) stop: Arc<AtomicBool>,
}

/// A game with no move judged yet, and the moves at its start that its players did not choose.
type Waiting = (Reviewed, usize);

/// The games to review, and a judge for each thread.
pub(crate) struct Chosen {
    judges: Vec<Judge>,
    waiting: Vec<Waiting>,
    /// With no game yet.
    review: Review,
    /// The same for a later review that may take this one's place.
    pub(crate) subject: String,
}

impl Reviewing {
    pub(crate) fn choose(&self, threads: usize) -> Result<Chosen> {
        let mut corpus = self.terms.encoding.corpus();
        let judge = Tuition::new(&self.judge, "--with", None, self.time)?;
        let judge = judge::deepened(judge, self.evenly)?;
        let judges = (0..threads).map(|_| Judge::new(&judge, self.evenly, &self.stop));
        let mut judges = judges.collect::<Result<Vec<Judge>>>()?;
        let groups = |names: [&str; 2], _| {
            let has_one = self.players().any(|it| names.contains(&&**it));
            Vec::from_iter((has_one || self.players().count() == 0).then_some(()))
        };
        let (most, only, terms) = (self.games as usize, self.game, self.terms);
        let found = Wanted { groups: &groups, most, only, terms }.draw(&self.path, &mut corpus);
        let warnings = corpus.warnings();
        let (drawn, available) = found?;
        let waiting =
            Vec::from_iter(drawn.into_iter().map(|Drawn { id, names, record, given }| {
                (Reviewed { id, names, record, moves: Vec::new(), mistakes: Vec::new() }, given)
            }));
        warnings.iter().for_each(warn);
        let players = Vec::from_iter(self.players().cloned());
        let absent =
            players.iter().find(|name| !waiting.iter().any(|it| it.0.names.contains(name)));
        if waiting.is_empty() || absent.is_some() {
            let cause = match (self.game, absent) {
                (Some(game), _) if waiting.is_empty() => {
                    format!("there is no game {game} to review")
                }
                (_, Some(name)) => format!("there is no game of `{name}` to review"),
                _ => "there is no game to review".to_owned(),
            };
            return Err(Error::input(cause).at(self.path.display()));
        }
        // A folder is the same as it gains games. A file is known by its games, whatever its name.
        let mut subject = match self.path.is_dir() {
            true => {
                let player = players.iter().cloned().reduce(|old, new| format!("{old}\n{new}"));
                format!("{:?} {:?} {player:?}", self.path.canonicalize().ok(), self.game)
            }
            false => String::new(),
        };
        for (game, _) in waiting.iter().filter(|_| !self.path.is_dir()) {
            let mut play = game.record.clone();
            (play.komi, play.rules) = (None, None);
            let text = play.write(&GameInfo::between(&game.names[0], &game.names[1]), &[]);
            // What comes before the size names the release.
            subject += &text[text.find("SZ[").unwrap_or(0)..];
        }
        judges.truncate(waiting.len());
        let (judge, listed) = (judge.player.name().into(), self.worst.into());
        let (games, chosen) = (Vec::new(), waiting.len());
        let review = Review { judge, games, available, players, listed, chosen, warnings };
        Ok(Chosen { judges, waiting, review, subject: sha256(subject) })
    }

    /// Gives the games that were finished, and what cut the review short if anything did.
    pub(crate) fn run(
        &self,
        games: Chosen,
        progress: &ProgressBar,
    ) -> Result<(Review, Option<Error>)> {
        let Chosen { mut judges, waiting, mut review, .. } = games;
        progress.set_length(
            waiting.iter().map(|(it, given)| (it.record.moves().len() - given) as u64).sum(),
        );
        let (done, games) = mpsc::channel();
        let ended = side_by_side(
            &mut judges,
            waiting.into_iter(),
            &self.stop,
            |judge, (mut game, given)| {
                let (moves, so_far) = ((game.record.moves().len() - given) as f64, Cell::new(0.0));
                let tick = |share: f64| {
                    let before = so_far.replace(so_far.get() + share * moves);
                    progress.inc(so_far.get().round() as u64 - before.round() as u64);
                };
                judge.review(&mut game, given, tick).map(|()| _ = done.send(game))
            },
        );
        review.games.extend(games.try_iter());
        review.games.sort_by_key(|game| game.id);
        match ended {
            Err(error) if review.games.is_empty() => Err(error),
            _ => Ok((review, ended.err())),
        }
    }

    /// Those whose games are wanted, if not all are.
    fn players(&self) -> impl Iterator<Item = &String> {
        self.player.iter().chain(&self.compare)
    }
}
