//! Plays one game between two players.
//!
//! - This file: [`Referee`], which sets a game up and writes it down.
//! - `conditions`, `openings`: the user's say in that.
//! - `live`: the moves and the count, with `counting` for a disputed one, and `adjudication`
//!   for a game that both players think is decided.
//! - `seat`, `stopwatch`: each player's clock and CPU time.
//! - `playing_on`: getting a move from a player who resigns in a rank run.

mod adjudication;
mod conditions;
mod counting;
mod live;
mod openings;
mod playing_on;
mod seat;
mod stopwatch;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

pub(crate) use conditions::{Conditions, RANDOM_OPENING_MOVES, Source};
use oteai_core::time::{Clock, TimeControl};
use oteai_core::{Color, Game, Outcome, Rules, Score, Size, Victory, handicap, sgf};
use oteai_mcts::Queue;

use crate::common::seeds::derive_seed;
use crate::game::positions::Positions;
use crate::game::record::{GameRecord, Reason, Winner};
use crate::game::vertices;
use crate::game::{Named, Setup};
use crate::game::{Player, Start};
use crate::{Error, Result};
use conditions::Placement;
use live::{Ending, LiveGame, Step, forfeit};
use openings::Openings;
use playing_on::PlayingOn;
use seat::Seat;

/// How the comment that opens a game's record introduces its dead stones.
pub(crate) const DEAD_STONES: &str = "Dead stones: ";

/// A finished game.
pub(crate) struct Played {
    pub(crate) record: GameRecord,
    /// Until it is stored.
    pub(crate) sgf: Option<String>,
    /// The training data of a self-play game.
    pub(crate) positions: Option<Positions>,
}

/// One for a run, shared by its workers.
pub(crate) struct Referee {
    conditions: Conditions,
    openings: Option<Openings>,
    /// For the games that are to vary, where there are no others.
    spare: Openings,
}

impl Referee {
    pub(crate) fn new(
        conditions: &Conditions,
        size: Size,
        rules: Rules,
        seed: u64,
    ) -> Result<Self> {
        let openings = Openings::of(conditions, size, rules, seed)?;
        let spare = Openings::random(RANDOM_OPENING_MOVES, seed);
        Ok(Self { conditions: conditions.clone(), openings, spare })
    }

    /// A checksum of the opening book, if there is one.
    pub(crate) fn book_checksum(&self) -> Option<String> {
        self.openings.as_ref()?.checksum()
    }

    /// The moves of a game that were made for its players.
    pub(crate) fn opening_moves(&self, opening: Option<u64>) -> usize {
        opening.map_or(0, |id| self.openings.as_ref().unwrap_or(&self.spare).length(id))
    }

    pub(crate) fn has_clock(&self, player: &str) -> bool {
        self.conditions.time_of(player).is_some()
    }

    /// What a player is told before a game.
    pub(crate) fn start(
        &self,
        player: &str,
        color: Color,
        game_seed: u64,
        handicap: u32,
        stop: &Arc<AtomicBool>,
    ) -> Start {
        let (time, timeout) = (self.conditions.time_of(player), self.conditions.timeout.0);
        let seed = derive_seed(game_seed, color.index() as u64);
        Start { time, timeout, stop: Arc::clone(stop), ..Start::casual(color, seed, handicap) }
    }

    /// Plays the game. An error ends the run, and nothing is stored: `Error::interrupted` on `stop`.
    /// It waits only if the players have a `queue` to wait on.
    pub(crate) async fn play<'a>(
        &self,
        setup: &Setup<impl Named>,
        [black, white]: [&'a mut dyn Player; 2],
        queue: Option<&'a Queue>,
        stop: &'a Arc<AtomicBool>,
    ) -> Result<Played> {
        let conditions = &self.conditions;
        conditions.check_handicap(setup.size, setup.handicap)?;
        let times = Color::BOTH.map(|color| conditions.time_of(setup.player(color).name()));
        let [of_black, of_white] = times.map(|time| Some(Clock::new(time?, conditions.lag)));
        let mut live = LiveGame {
            game: Game::new(setup.size, setup.rules, setup.komi),
            seats: [Seat::new(black, queue, of_black), Seat::new(white, queue, of_white)],
            notes: Vec::with_capacity(2 * setup.size.points()),
            move_limit: conditions.move_limit,
            adjudication: conditions.adjudication(),
            playing_on: setup.plays_on.map(PlayingOn::new),
            stop,
        };
        let mut record = setup.record(Winner::Void, Reason::Score);
        record.started = Some(SystemTime::now());
        let notebook = setup.notebook.clone().map(|empty| Arc::new(Mutex::new(empty)));
        let starts = Color::BOTH.map(|color| Start {
            game: Some(setup.id),
            notebook: notebook.clone(),
            ..self.start(setup.player(color).name(), color, setup.seed, setup.handicap, stop)
        });
        let counted = match self.begin(setup, &starts, &mut live, &mut record) {
            Ok(()) => live.play_out().await,
            Err(ending) => Err(ending),
        };
        // A search that was cut short may have resigned or passed for no good reason.
        Error::if_stopped(stop)?;
        let score = counted.as_ref().ok().cloned();
        let mut played = write_down(setup, times, &mut live, counted, record);
        if let Some(Ok(mut notebook)) = notebook.as_deref().map(Mutex::lock) {
            played.positions = std::mem::take(&mut *notebook).close(
                &live.game,
                score.as_ref(),
                &mut played.record,
            );
        }
        for start in &starts {
            if let Some(trouble) = start.trouble.get() {
                let cause = format!(
                    "game {}: player `{}` {trouble}",
                    setup.id,
                    setup.player(start.color).name()
                );
                return Err(Error::failed(cause).hint(
                    "that is no fault of the player's, so the game is not stored\n\
                     if open files, memory or processes ran short, lower --threads or raise the limit (ulimit)",
                ));
            }
        }
        Ok(played)
    }

    /// Seats the players, and puts down the handicap and the opening.
    fn begin(
        &self,
        setup: &Setup<impl Named>,
        starts: &[Start],
        live: &mut LiveGame,
        record: &mut GameRecord,
    ) -> Step {
        for (start, seat) in starts.iter().zip(&mut live.seats) {
            seat.start(&live.game, start).map_err(forfeit(start.color))?;
        }
        if setup.handicap >= 2 && self.conditions.placement == Placement::Free {
            live.place_free_handicap(setup.handicap, setup.seed)?;
        } else if setup.handicap >= 2 {
            let points = handicap::fixed(setup.size, setup.handicap);
            points.and_then(|points| live.game.place_handicap(&points)).expect("it was checked");
        }
        let openings = self.openings.as_ref().or(setup.varies.then_some(&self.spare));
        record.opening = openings.map(|all| all.apply(setup.opening, &mut live.game));
        record.opening_moves = Some(live.game.moves().len() as u32);
        Ok(())
    }
}

fn write_down(
    setup: &Setup<impl Named>,
    times: [Option<TimeControl>; 2],
    live: &mut LiveGame,
    ending: Step<Score>,
    mut record: GameRecord,
) -> Played {
    let mut info = sgf::GameInfo::between(&record.black, &record.white);
    let outcome;
    (outcome, record.reason) = match ending {
        Ok(score) => {
            let dead = Some(score.dead()).filter(|dead| !dead.is_empty());
            info.comment = dead.map(|dead| format!("{DEAD_STONES}{}", vertices(dead.iter())));
            (score.outcome(), Reason::Score)
        }
        Err(Ending::Resigned(loser)) => {
            (Outcome::Win(loser.opponent(), Victory::Resignation), Reason::Resign)
        }
        Err(Ending::Adjudicated(winner)) => {
            info.comment = Some("Adjudicated: both players agreed on the winner.".to_owned());
            (Outcome::Win(winner, Victory::Unspecified), Reason::Adjudicated)
        }
        Err(Ending::Forfeited(loser, fault)) => {
            let detail = fault.detail.replace(char::is_control, " ");
            record.note = format!("{} {detail}", setup.player(loser).name());
            let how = if fault.reason == Reason::Time { Victory::Time } else { Victory::Forfeit };
            (Outcome::Win(loser.opponent(), how), fault.reason)
        }
        Err(Ending::MoveLimit | Ending::Interrupted) => {
            record.note = format!("the game reached the limit of {} moves", live.move_limit);
            (Outcome::Void, Reason::MoveLimit)
        }
    };
    record.winner = match outcome {
        Outcome::Win(color, _) => color.into(),
        Outcome::Draw => Winner::Draw,
        Outcome::Void => Winner::Void,
    };
    record.margin = outcome.margin();
    record.moves = live.game.moves().len() as u32;
    record.fingerprint = Some(fingerprint(&live.game));
    [record.black_seconds, record.white_seconds] = live.seats.each_mut().map(Seat::cpu_seconds);
    [record.black_playouts, record.white_playouts] = live.seats.each_ref().map(|s| s.playouts);
    live.seats.iter_mut().for_each(|seat| seat.player.finish());
    info.name = Some(format!("game {}", record.game));
    info.result = Some(outcome);
    let day =
        |time| humantime::format_rfc3339_seconds(time).to_string()[.."YYYY-MM-DD".len()].to_owned();
    info.date = record.started.map(day);
    if times[0] != times[1] {
        let [black, white] = times.map(|it| it.map_or("none".to_owned(), |it| it.to_string()));
        info.overtime = Some(format!("Black {black}, White {white}"));
    } else if let Some((main, overtime)) = times[0].map(TimeControl::as_in_sgf) {
        (info.main_time, info.overtime) = (Some(main), overtime);
    }
    if !record.note.is_empty() {
        info.comment = Some(record.note.clone());
    } else if let Some(it) = &live.playing_on {
        record.note = it.note(setup.player(it.color).name()).unwrap_or_default();
    }
    live.notes.resize(live.game.moves().len(), sgf::Note::default());
    Played { sgf: Some(sgf::write(&live.game, &info, &live.notes)), record, positions: None }
}

/// An FNV-1a hash of the set-up stones and the moves. Stored runs hold these: never change it.
pub(crate) fn fingerprint(game: &Game) -> u64 {
    let stones = game.initial_board().placements();
    stones.chain(game.moves().iter().copied()).fold(0xcbf2_9ce4_8422_2325, |hash, (color, mv)| {
        let point = mv.point().map_or(0, |point| 1 + 32 * point.row() + point.col());
        (hash ^ (2 * point + color.index()) as u64).wrapping_mul(0x100_0000_01b3)
    })
}
