//! The result of one game: a row of games.csv.

use std::{str::FromStr, time::SystemTime};

use oteai_core::{Color, Komi, Rules, Size};
use oteai_stats::{Score, Setting};
use strum::{VariantArray, VariantNames};

use crate::Error;

/// The result of one game.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The game's id, unique within its run.
    pub game: u64,
    /// The name of the player who took Black.
    pub black: String,
    /// The name of the player who took White.
    pub white: String,
    /// The board.
    pub size: Size,
    /// White's extra points.
    pub komi: Komi,
    /// Black's handicap stones.
    pub handicap: u32,
    /// The rule set.
    pub rules: Rules,
    /// The seed of every random choice in the game.
    pub seed: u64,
    /// Who won.
    pub winner: Winner,
    /// Black's lead in points, if the game was counted.
    pub margin: Option<f64>,
    /// How the game ended.
    pub reason: Reason,
    /// Moves played, passes included.
    pub moves: u32,
    /// Black's thinking time: CPU seconds where the system reports them.
    pub black_seconds: f64,
    /// White's thinking time.
    pub white_seconds: f64,
    /// Black's playouts over the whole game.
    pub black_playouts: u64,
    /// White's playouts over the whole game.
    pub white_playouts: u64,
    /// The opening that the game started from, if there was one.
    pub opening: Option<u64>,
    /// How many of its moves that opening made for the players, if that is known.
    pub opening_moves: Option<u32>,
    /// A hash of the moves: equal for a repeated game.
    pub fingerprint: Option<u64>,
    /// When the game began, if that was recorded.
    pub started: Option<SystemTime>,
    /// What went wrong, in a forfeited or void game. In another: that a player who resigned was asked to play on.
    pub note: String,
    /// The columns that the kind of run adds, such as the values being tuned.
    pub extra: Vec<String>,
    /// Whether the run has had this very game before, so that it is no evidence. It is not stored.
    pub(crate) is_repeat: bool,
}

impl GameRecord {
    /// A counted game without handicap, at komi 7.5 under Chinese rules. Set any field afterwards.
    pub fn new(black: &str, white: &str, size: Size, winner: Winner) -> Self {
        Self {
            game: 0,
            black: black.to_owned(),
            white: white.to_owned(),
            size,
            komi: Komi::from_half_points(15),
            handicap: 0,
            rules: Rules::Chinese,
            seed: 0,
            winner,
            margin: None,
            reason: Reason::Score,
            moves: 0,
            black_seconds: 0.0,
            white_seconds: 0.0,
            black_playouts: 0,
            white_playouts: 0,
            opening: None,
            opening_moves: Some(0),
            fingerprint: None,
            started: None,
            note: String::new(),
            extra: Vec::new(),
            is_repeat: false,
        }
    }

    /// The moves that the players chose themselves, if that is known.
    pub(crate) fn chosen_moves(&self) -> Option<u32> {
        self.moves.checked_sub(self.opening_moves?)
    }

    /// Whether it was lost by a crash, an illegal move or the clock.
    pub(crate) fn is_forfeit(&self) -> bool {
        self.reason.is_mishap() && self.winner != Winner::Void
    }

    /// Whether a player resigned, and the game was then decided on the board.
    pub(crate) fn was_played_on(&self) -> bool {
        matches!(self.reason, Reason::Score | Reason::Adjudicated) && !self.note.is_empty()
    }

    /// What it was played under, as the ratings see it.
    pub(crate) fn setting(&self) -> Setting {
        let given = self.rules.handicap_compensation(self.handicap);
        Setting::new(Some(self.size.get() as u8), self.handicap, Some(self.komi.points()), given)
    }

    /// What the named player scored: 1, 1/2 or 0. A void game, or another's game, has no score.
    pub fn score_of(&self, name: &str) -> Option<f64> {
        let black = self.winner.black_score()?;
        if self.black == name { Some(black) } else { (self.white == name).then_some(1.0 - black) }
    }
}

/// Who won a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Winner {
    /// `B`
    #[strum(serialize = "B")]
    Black,
    /// `W`
    #[strum(serialize = "W")]
    White,
    /// `draw`
    Draw,
    /// `void`: the game says nothing about the players.
    Void,
}

impl Winner {
    /// What Black scored: 1, 1/2 or 0, and nothing in a void game.
    pub fn black_score(self) -> Option<f64> {
        self.for_black().map(Score::points)
    }

    /// The same, as a count of one game.
    pub(crate) fn for_black(self) -> Option<Score> {
        match self {
            Self::Black => Some(Score::WIN),
            Self::White => Some(Score::LOSS),
            Self::Draw => Some(Score::DRAW),
            Self::Void => None,
        }
    }
}

impl From<Color> for Winner {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Both passed, and the board was counted.
    Score,
    /// The loser resigned.
    Resign,
    /// The loser ran out of time, or hung.
    Time,
    /// The loser played an illegal move.
    Illegal,
    /// A player crashed or answered nonsense.
    Crash,
    /// The game reached the move limit.
    MoveLimit,
    /// Both players agreed on who was winning, and the referee ended the game.
    Adjudicated,
}

impl Reason {
    /// Whether a game that ended like this was forfeited or void.
    pub(crate) fn is_mishap(self) -> bool {
        !matches!(self, Self::Score | Self::Resign | Self::Adjudicated)
    }
}

/// The value that prints as `text`.
fn spelled<T: VariantArray + VariantNames + Copy>(text: &str, what: &str) -> Result<T, Error> {
    let names = <T as VariantNames>::VARIANTS;
    let place = names.iter().position(|name| *name == text);
    let unknown = || Error::input(format!("`{text}` is not a {what}")).suggest(text, names);
    place.map(|place| <T as VariantArray>::VARIANTS[place]).ok_or_else(unknown)
}

impl FromStr for Winner {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        spelled(text, "winner")
    }
}

impl FromStr for Reason {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        spelled(text, "reason")
    }
}
