//! Keeping an engine's board in step with the game.

use std::time::Duration;

use oteai_core::{Board, Color, Game, Komi, Move, Point};

use super::dialect::{self, Shown, Timing};
use super::failure::Result;
use super::session::Session;
use crate::wire::{parse_vertices, vertices};

/// A running engine, and what it has been told of the game.
pub(super) struct EngineBoard {
    pub(super) session: Session,
    /// How many of the game's moves it has, or `None` before it has the set-up stones.
    moves: Option<usize>,
    /// The stones from which those moves start, and the game's own komi, once it has been shown a game.
    start: Option<(Board, Komi)>,
    /// Engines differ in what a resignation does to their board, so one that is asked again starts afresh.
    pub(super) has_resigned: bool,
    /// Whose turn it takes it to be.
    turn: Color,
    /// The komi that it was last told.
    komi: Option<Komi>,
    /// How it was told of the clock, if it was.
    pub(super) timing: Option<Timing>,
}

impl EngineBoard {
    pub(super) fn new(session: Session) -> Self {
        Self {
            session,
            moves: None,
            start: None,
            has_resigned: false,
            turn: Color::Black,
            komi: None,
            timing: None,
        }
    }

    pub(super) fn new_game(&mut self, game: &Game) -> Result<()> {
        (self.moves, self.start, self.turn, self.komi) = (None, None, Color::Black, None);
        self.has_resigned = false;
        self.session.require(&format!("boardsize {}", game.size().get()))?;
        self.session.require("clear_board")?;
        let shown =
            if self.session.knows("set_free_handicap") { Shown::Handicap } else { Shown::Moves };
        self.tell_komi(game, self.session.terms.handicap, shown)?;
        let mut commands = self.session.terms.time.map(dialect::time_commands).unwrap_or_default();
        commands.retain(|(_, timing)| self.session.known.counts_periods || !timing.periods);
        self.timing = self.session.offer_first(commands)?;
        if let Some(line) = dialect::seed_command(&self.session.program, self.session.terms.seed) {
            self.session.offer(line)?;
        }
        Ok(())
    }

    fn tell_komi(&mut self, game: &Game, stones: u32, shown: Shown) -> Result<()> {
        let komi = self.session.komi(game, stones, shown);
        if self.komi.replace(komi) != Some(komi) {
            self.session.require(&format!("komi {komi}"))?;
        }
        Ok(())
    }

    /// Tells the engine whatever it has not yet heard of the game.
    pub(super) fn catch_up(&mut self, game: &Game) -> Result<()> {
        // Set-up stones in the middle of a record start its moves afresh.
        let start = (*game.initial_board(), game.komi());
        if self.has_resigned || self.start.is_some_and(|known| known != start) {
            self.new_game(game)?;
        }
        self.start = Some(start);
        let known = match self.moves {
            Some(known) => known,
            None => self.set_up(game).map(|()| 0)?,
        };
        for &(color, mv) in game.moves().iter().skip(known) {
            self.turn = color.opponent();
            if self.session.ask(&play(color, mv))?.is_err() {
                // The move is legal here but not by the engine's own rules, as with suicide.
                self.session.require("clear_board")?;
                self.turn = Color::Black;
                self.tell_komi(game, game.handicap(), Shown::Position)?;
                self.lay(game.board())?;
                if let Some(&(color, Move::Pass)) = game.moves().last() {
                    self.play(color, Move::Pass)?;
                }
                break;
            }
        }
        self.moves = Some(game.moves().len());
        Ok(())
    }

    fn play(&mut self, color: Color, mv: Move) -> Result<()> {
        self.turn = color.opponent();
        self.session.require(&play(color, mv)).map(drop)
    }

    /// GTP has no command for whose turn it is, and `kata-raw-nn` takes no colour. KataGo turns to the
    /// side that an analysis names. A pass would do too, but it is a move, which the network sees.
    pub(super) fn give_turn(&mut self, color: Color) -> Result<()> {
        if self.turn == color || !self.session.knows("kata-raw-nn") {
            return Ok(());
        }
        if !self.session.knows("kata-analyze") {
            return self.play(self.turn, Move::Pass);
        }
        self.turn = color;
        self.session
            .listen_for(&format!("kata-analyze {} 100", letter(color)), Duration::ZERO)
            .map(drop)
    }

    /// Puts down the handicap or the set-up stones.
    fn set_up(&mut self, game: &Game) -> Result<()> {
        let board = game.initial_board();
        // Not `fixed_handicap`: engines differ over its points on some boards.
        let handicap = format!("set_free_handicap {}", vertices(board.stones(Color::Black).iter()));
        if game.handicap() >= 2 && self.session.offer(handicap)? {
            self.turn = Color::White;
            return self.tell_komi(game, game.handicap(), Shown::Handicap);
        }
        self.tell_komi(game, game.handicap(), Shown::Moves)?;
        self.lay(board)
    }

    /// Puts a position on the empty board. No part of a legal position captures another.
    fn lay(&mut self, board: &Board) -> Result<()> {
        if self.session.known.guesses_handicap && !board.occupied().is_empty() {
            self.play(Color::White, Move::Pass)?;
        }
        for color in Color::BOTH {
            for point in board.stones(color).iter() {
                self.play(color, point.into())?;
            }
        }
        Ok(())
    }

    /// Lets the engine choose the handicap stones, if it can.
    pub(super) fn place_handicap(
        &mut self,
        game: &Game,
        stones: u32,
    ) -> Result<Option<Vec<Point>>> {
        if !self.session.knows("place_free_handicap") {
            return Ok(None);
        }
        let line = format!("place_free_handicap {stones}");
        self.tell_komi(game, stones, Shown::Handicap)?;
        let answer = self.session.require(&line)?;
        let points =
            parse_vertices(&answer).ok_or_else(|| self.session.nonsense(&line, &answer))?;
        if points.len() < stones as usize {
            // GTP allows that. The referee adds the rest, so the engine is shown them all.
            self.new_game(game)?;
        } else {
            (self.moves, self.turn) = (Some(0), Color::White);
        }
        Ok(Some(points))
    }

    /// Notes that the engine plays the game's next move itself.
    pub(super) fn has_moved(&mut self, game: &Game) {
        (self.moves, self.turn) = (Some(game.moves().len() + 1), game.to_play().opponent());
    }
}

pub(super) fn letter(color: Color) -> char {
    color.letter().to_ascii_lowercase()
}

fn play(color: Color, mv: Move) -> String {
    format!("play {} {mv}", letter(color))
}
