//! One game, from the first stone to the result.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use oteai_core::{Bitset, Color, Game, Move, Point, Score, score, sgf::Note};
use oteai_mcts::{Action, Bot, Config, Kind, Request, ownership};

use super::adjudication::Adjudication;
use super::counting;
use super::playing_on::PlayingOn;
use super::seat::Seat;
use super::stopwatch::Stopwatch;
use crate::game::Fault;
use crate::game::positions::toward;
use crate::game::record::Reason;
use crate::game::vertices;

/// How a game ended without being counted.
pub(super) enum Ending {
    Resigned(Color),
    /// In favour of this side.
    Adjudicated(Color),
    Forfeited(Color, Fault),
    MoveLimit,
    Interrupted,
}

/// A step of a game, which may end it.
pub(super) type Step<T = ()> = Result<T, Ending>;

pub(super) fn forfeit(color: Color) -> impl Fn(Fault) -> Ending {
    move |fault| Ending::Forfeited(color, fault)
}

pub(super) struct LiveGame<'a> {
    pub(super) game: Game,
    /// Black's, then White's.
    pub(super) seats: [Seat<'a>; 2],
    /// One for each move.
    pub(super) notes: Vec<Note>,
    pub(super) move_limit: usize,
    pub(super) adjudication: Option<Adjudication>,
    pub(super) playing_on: Option<PlayingOn>,
    pub(super) stop: &'a Arc<AtomicBool>,
}

impl LiveGame<'_> {
    /// Lets Black place its stones. The built-in player adds any that are left out.
    pub(super) fn place_free_handicap(&mut self, stones: u32, seed: u64) -> Step {
        let black = &mut self.seats[Color::Black.index()].player;
        let wish = black.place_handicap(&self.game, stones).map_err(forfeit(Color::Black))?;
        let mut points = wish.unwrap_or_default();
        if points.len() < stones as usize {
            let mut spare = Bot::new(Config::new(Kind::Heuristic), seed)
                .place_handicap(self.game.size(), stones);
            let gap = |a: Point, b: Point| a.col().abs_diff(b.col()) + a.row().abs_diff(b.row());
            spare.sort_by_key(|&point| Reverse(points.iter().map(|&own| gap(own, point)).min()));
            points.extend(spare.into_iter().take(stones as usize - points.len()));
        }
        let placed = match points.len() {
            count if count != stones as usize => Err(format!("{count} are not {stones}")),
            _ => self.game.place_handicap(&points).map_err(|why| why.to_string()),
        };
        placed.map_err(|why| {
            let detail = format!("placed a bad handicap: {why}");
            forfeit(Color::Black)(Fault::new(Reason::Illegal, detail))
        })
    }

    /// Plays to two passes and counts. If anyone disputes the dead stones, play goes on to two
    /// more passes, and then the referee's word is final.
    pub(super) async fn play_out(&mut self) -> Step<Score> {
        self.notes.resize(self.game.moves().len(), Note::default());
        // Where every stone counts as alive, the players must capture before they pass.
        let all_alive = !self.game.rules().removes_dead_stones();
        self.play_to_two_passes(all_alive).await?;
        if all_alive {
            return Ok(score::count(&self.game, Bitset::EMPTY));
        }
        let dead = ownership::dead_stones(&self.game);
        let opinions = self.seats.iter_mut().filter_map(|seat| seat.opinion(&self.game));
        let disputed = opinions.fold(Bitset::EMPTY, |all, theirs| all | (theirs ^ dead));
        if disputed.is_empty() {
            return Ok(score::count(&self.game, dead));
        }
        if let Some(note) = self.notes.last_mut() {
            note.comment = Some(format!("Play goes on, to settle {}.", vertices(disputed.iter())));
        }
        let first = self.game.clone();
        self.adjudication = None;
        match self.play_to_two_passes(true).await {
            // A game that had ended is not made void by a dispute that will not.
            Err(ending) if !matches!(ending, Ending::MoveLimit) => Err(ending),
            _ => Ok(counting::after_playing_on(
                &first,
                &self.game,
                ownership::dead_stones(&self.game),
            )),
        }
    }

    async fn play_to_two_passes(&mut self, cleanup: bool) -> Step {
        let mut request = Request::default();
        (request.stop, request.cleanup) = (Some(Arc::clone(self.stop)), cleanup);
        let mut stopwatch = Stopwatch::start();
        let mut passes = 0;
        while passes < 2 {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Ending::Interrupted);
            }
            if self.game.moves().len() >= self.move_limit {
                return Err(Ending::MoveLimit);
            }
            let color = self.game.to_play();
            let seat = &mut self.seats[color.index()];
            let answer = match self.playing_on.as_mut().filter(|it| it.color == color) {
                Some(it) => it.choose(seat, &self.game, &request, &mut stopwatch).await,
                None => seat.choose(&self.game, &mut request, &mut stopwatch).await,
            };
            let decision = answer.map_err(forfeit(color))?;
            let Action::Move(mv) = decision.action else {
                return Err(Ending::Resigned(color));
            };
            self.game.play(color, mv).map_err(|why| {
                let detail = format!("played {mv}, which is illegal: {why}");
                forfeit(color)(Fault::new(Reason::Illegal, detail))
            })?;
            let mut note = Note::from_win_rate(color, decision.win_rate);
            note.comment = decision
                .score
                .map(|lead| format!("Black's lead {:.1}", f64::from(toward(color)) * lead));
            self.notes.push(note);
            passes = if mv == Move::Pass { passes + 1 } else { 0 };
            // A game that is about to be counted needs no verdict.
            if let Some(winner) = self
                .adjudication
                .filter(|_| passes == 0)
                .and_then(|it| it.winner(&self.game, &self.notes))
            {
                return Err(Ending::Adjudicated(winner));
            }
        }
        Ok(())
    }
}
