//! A game as a file tells it, and its replay.

use std::hash::{Hash, Hasher};

use crate::{Bitset, Board, Color, Game, IllegalMove, Komi, Move, Outcome, Rules, Size};

/// Who played, where, and how it ended.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GameInfo {
    /// Black's name (`PB`).
    pub black: Option<String>,
    /// White's name (`PW`).
    pub white: Option<String>,
    /// Black's rank, as written (`BR`).
    pub black_rank: Option<String>,
    /// White's rank, as written (`WR`).
    pub white_rank: Option<String>,
    /// The result (`RE`).
    pub result: Option<Outcome>,
    /// The game's name (`GN`).
    pub name: Option<String>,
    /// The tournament (`EV`).
    pub event: Option<String>,
    /// The date, as written (`DT`).
    pub date: Option<String>,
    /// Each player's main time, in seconds (`TM`).
    pub main_time: Option<f64>,
    /// The overtime, as written (`OT`).
    pub overtime: Option<String>,
    /// A comment on the whole game (`C` before the first move).
    pub comment: Option<String>,
}

impl GameInfo {
    /// The information that names these players and says nothing else.
    pub fn between(black: impl Into<String>, white: impl Into<String>) -> GameInfo {
        GameInfo { black: Some(black.into()), white: Some(white.into()), ..GameInfo::default() }
    }
}

/// What a record says about one move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// Black's chance of winning, from 0 to 1 (`SBKV`, which Sabaki draws as a graph).
    pub black_win_rate: Option<f64>,
    /// A comment (`C`).
    pub comment: Option<String>,
    /// The node's name (`N`). It is read, and not written.
    pub name: Option<String>,
    /// Whether the move is marked as good (`TE`) or bad (`BM`, `WV`). It is read, and not written.
    pub is_good: Option<bool>,
    /// Another move in its place, and what follows. It is written as a branch, and not read back.
    pub variation: Vec<Move>,
}

impl Note {
    /// The note for a move whose player gave itself this chance of winning.
    pub fn from_win_rate(mover: Color, win_rate: Option<f64>) -> Note {
        let for_black = |rate| if mover == Color::Black { rate } else { 1.0 - rate };
        Note { black_win_rate: win_rate.map(for_black), ..Note::default() }
    }
}

/// Stones added and removed outside play, after the first `after` moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Setup {
    pub(super) after: usize,
    pub(super) cleared: Bitset,
    pub(super) added: [Bitset; 2],
    pub(super) to_play: Option<Color>,
}

/// The main line of one game in an SGF file. Its moves are checked by [`Record::replay`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The players and the result.
    pub info: GameInfo,
    /// The board's size; 19 if the file gives none.
    pub size: Size,
    /// The komi, if the file gives one.
    pub komi: Option<Komi>,
    /// The rule set that the file names, or the nearest to it.
    pub rules: Option<Rules>,
    /// The number of handicap stones that Black really got: 0, or 2 and more.
    pub handicap: u32,
    /// What was odd about the file, and how it was taken.
    pub warnings: Vec<String>,
    /// Whether one of the warnings is of text that did not fit the encoding.
    pub has_misfits: bool,
    pub(super) moves: Vec<(Color, Move)>,
    pub(super) notes: Vec<Note>,
    pub(super) setups: Vec<Setup>,
    pub(super) allows_suicide: bool,
}

/// A move in a record that its rules forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({} {mv}) is illegal: {reason}", color.name())]
#[non_exhaustive]
pub struct ReplayError {
    /// The move's number, from 1.
    pub number: usize,
    /// Who played it.
    pub color: Color,
    /// The move.
    pub mv: Move,
    /// The rule that it breaks.
    pub reason: IllegalMove,
}

impl Record {
    pub(super) fn empty(size: Size) -> Record {
        Record {
            info: GameInfo::default(),
            size,
            komi: None,
            rules: None,
            handicap: 0,
            warnings: Vec::new(),
            has_misfits: false,
            moves: Vec::new(),
            notes: Vec::new(),
            setups: Vec::new(),
            allows_suicide: false,
        }
    }

    /// The moves of the main line.
    pub fn moves(&self) -> &[(Color, Move)] {
        &self.moves
    }

    /// One note for each move.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The game after the last move.
    pub fn replay(&self) -> Result<Game, ReplayError> {
        self.replay_to(self.moves.len())
    }

    /// The game after this many moves, or after all of them if there are fewer.
    ///
    /// Without komi or rules in the file, the game has none and the default rules. Servers differ
    /// over superko, so under any rules the moves are held to simple ko alone. Set-up stones in
    /// mid-game start the game's own history again.
    pub fn replay_to(&self, moves: usize) -> Result<Game, ReplayError> {
        self.follow(moves, false, |_| Ok(()))
    }

    /// The first of this many moves that breaks the superko rule of the file's rule set.
    pub fn first_repetition(&self, moves: usize) -> Option<ReplayError> {
        self.rules?;
        let refusal = self.follow::<ReplayError>(moves, true, |_| Ok(())).err();
        refusal.filter(|refusal| refusal.reason == IllegalMove::Superko)
    }

    /// Replays the record, and shows `visit` the position before each move and that after the last.
    pub fn walk<E: From<ReplayError>>(
        &self,
        visit: impl FnMut(Moment) -> Result<(), E>,
    ) -> Result<Game, E> {
        self.follow(self.moves.len(), false, visit)
    }

    /// If it `is_strict`, moves are held to the rule set's own ko rule.
    fn follow<E: From<ReplayError>>(
        &self,
        moves: usize,
        is_strict: bool,
        mut visit: impl FnMut(Moment) -> Result<(), E>,
    ) -> Result<Game, E> {
        let mut game =
            Game::new(self.size, self.rules.unwrap_or_default(), self.komi.unwrap_or_default());
        game.set_handicap(self.handicap);
        let mut setups = self.setups.iter().peekable();
        for played in 0.. {
            let mut is_set_up = false;
            while let Some(setup) = setups.next_if(|setup| setup.after == played) {
                is_set_up |= setup.apply(&mut game);
            }
            let next = self.moves.get(played).copied();
            next.inspect(|&(color, _)| game.set_to_play(color));
            visit(Moment { game: &game, played, is_set_up, next })?;
            let Some((color, mv)) = next.filter(|_| played < moves) else { break };
            match is_strict {
                true => game.play(color, mv),
                false => game.play_recorded(color, mv, self.allows_suicide),
            }
            .map_err(|reason| ReplayError { number: played + 1, color, mv, reason })?;
        }
        Ok(game)
    }

    /// Hashes the board's size, the set-up stones and the moves.
    pub fn hash_play(&self, hasher: &mut impl Hasher) {
        (self.size, &self.moves).hash(hasher);
        for Setup { after, cleared, added, .. } in &self.setups {
            if !(*cleared | added[0] | added[1]).is_empty() {
                (after, cleared, added).hash(hasher);
            }
        }
    }
}

/// A record, part of the way through its moves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// Any stones before the next move are set up, and its player has the turn.
    pub game: &'a Game,
    /// The number of moves so far.
    pub played: usize,
    /// Whether stones have been set up or cleared since the last move.
    pub is_set_up: bool,
    /// The next move, unless this is the end.
    pub next: Option<(Color, Move)>,
}

impl Moment<'_> {
    /// The position that the next move leaves, before any stones are set up after it.
    pub fn after(&self) -> Result<Game, ReplayError> {
        let (mut game, number) = (self.game.clone(), self.played + 1);
        if let Some((color, mv)) = self.next {
            game.play_recorded(color, mv, true).map_err(|reason| ReplayError {
                number,
                color,
                mv,
                reason,
            })?;
        }
        Ok(game)
    }
}

impl Setup {
    /// Says whether the board changed.
    fn apply(&self, game: &mut Game) -> bool {
        let mut board: Board = game.board().without(self.cleared);
        for color in Color::BOTH {
            self.added[color.index()].iter().for_each(|point| board.set(point, Some(color)));
        }
        let changes = board != *game.board();
        if changes {
            game.restart_from(board, Color::BOTH.map(|color| game.captured(color)));
        }
        if let Some(color) = self.to_play {
            game.set_to_play(color);
        }
        changes
    }
}
