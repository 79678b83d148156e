//! What a judge made of some games.
//!
//! - `survey`: from its opinions of positions to what each move lost, and to the mistakes.
//! - `kinds`, with `ladder`: what kind of mistake a move is.
//! - `accounts`: each player's losses over the games.

mod accounts;
mod kinds;
mod ladder;
mod survey;

use oteai_core::{Color, Game, Move, Size, sgf::Record};

pub(crate) use accounts::{Account, Change, Comparison, Tally};
pub(crate) use kinds::Kind;
pub(crate) use survey::{Sight, Step, Survey};

/// The middle game and the endgame begin after this many moves for each hundred points of the board.
const PHASE_STARTS: [usize; 2] = [15, 45];
pub(crate) const PHASES: [&str; 3] = ["opening", "middle game", "endgame"];

pub(crate) struct Review {
    pub(crate) judge: String,
    pub(crate) games: Vec<Reviewed>,
    /// The games that there were to choose from.
    pub(crate) available: u64,
    /// The players whose moves count, if not all do: one, or an old version and a new one.
    pub(crate) players: Vec<String>,
    /// The mistakes to list, of a game or a player.
    pub(crate) listed: usize,
    /// The games that were chosen, of which fewer are here if the review was cut short.
    pub(crate) chosen: usize,
    /// What was left out or guessed in reading them.
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Reviewed {
    /// Its id in its run, or else its number among the games given, from 1.
    pub(crate) id: u64,
    pub(crate) names: [String; 2],
    /// With the terms of the flags, and with none where nothing gave them.
    pub(crate) record: Record,
    /// Those that the players chose, in order.
    pub(crate) moves: Vec<Judged>,
    /// The worst first.
    pub(crate) mistakes: Vec<Mistake>,
}

pub(crate) struct Judged {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) color: Color,
    pub(crate) played: Move,
    /// The judge's own move, and what would follow.
    pub(crate) line: Vec<Move>,
    /// If the move is costly: the judge's own, and those about as good.
    pub(crate) answers: Vec<Move>,
    pub(crate) before: Standing,
    pub(crate) after: Standing,
    /// False in a decided game, and for a pass when nothing is left.
    pub(crate) counts: bool,
    phase: usize,
    kind: Kind,
}

/// Black's chance of winning, and its lead if the judge knows points.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) win_rate: f64,
    pub(crate) score: Option<f64>,
}

/// One side's part in some moves about the same thing. Places are among the game's `moves`.
pub(crate) struct Mistake {
    /// Its first.
    at: usize,
    /// Those of both sides, in order.
    pub(crate) members: Vec<usize>,
    pub(crate) kind: Kind,
    pub(crate) loss: f64,
}

/// A mistake, with its game and its first move.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) game: &'a Reviewed,
    pub(crate) mistake: &'a Mistake,
    pub(crate) first: &'a Judged,
}

/// Set-up stones count as moves, so that a game from a book begins in the right phase.
fn phase(size: Size, moves: usize) -> usize {
    phase_starts(size).iter().filter(|&&start| moves >= start).count()
}

/// The moves before the middle game, and before the endgame.
pub(crate) fn phase_starts(size: Size) -> [usize; 2] {
    PHASE_STARTS.map(|start| (start * size.points()).div_ceil(100))
}

impl Standing {
    /// What a side loses: in points, or else in per cent of win rate.
    fn fall_to(self, after: Standing, color: Color) -> f64 {
        let points = self.score.zip(after.score).map(|(before, after)| before - after);
        let fall = points.unwrap_or(100.0 * (self.win_rate - after.win_rate));
        if color == Color::Black { fall } else { -fall }
    }
}

impl Judged {
    /// A fall in the judge's opinion after its own move is the judge's slip, and a rise is nobody's.
    fn lost(&self, before: Standing) -> f64 {
        let is_blamed = self.counts && self.played != self.line[0];
        if is_blamed { before.fall_to(self.after, self.color).max(0.0) } else { 0.0 }
    }

    /// In points, or else in per cent of win rate.
    pub(crate) fn cost(&self) -> f64 {
        self.lost(self.before)
    }

    pub(crate) fn points_lost(&self) -> Option<f64> {
        self.before.score.and(self.after.score).map(|_| self.cost())
    }

    pub(crate) fn chance_lost(&self) -> f64 {
        self.lost(Standing { score: None, ..self.before }) / 100.0
    }

    /// Below this, a loss is taken for the judge's noise. A mistake loses twice as much.
    fn least_cost(&self) -> f64 {
        if self.points_lost().is_some() { 1.0 } else { 2.5 }
    }

    fn is_costly(&self) -> bool {
        self.cost() >= self.least_cost()
    }
}

impl Mistake {
    /// The place of its costliest move by a side that passes a test, as its own side must.
    pub(crate) fn costliest(&self, moves: &[Judged], is_by: impl Fn(Color) -> bool) -> usize {
        let members = self.members.iter().copied().filter(|&at| is_by(moves[at].color));
        members.max_by(|&a, &b| moves[a].cost().total_cmp(&moves[b].cost())).unwrap_or(self.at)
    }
}

impl Entry<'_> {
    pub(crate) fn player(&self) -> &str {
        self.game.name(self.first.color)
    }

    /// The numbers of its moves and the opponent's, from its first.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = usize> {
        let members = self.mistake.members.iter().filter(|&&at| at >= self.mistake.at);
        members.map(|&at| self.game.moves[at].number)
    }

    pub(crate) fn last_number(&self) -> usize {
        self.numbers().last().expect("it has its first move")
    }
}

impl Reviewed {
    /// The game after this many moves.
    pub(crate) fn position(&self, moves: usize) -> Game {
        self.record.replay_to(moves).expect("the record has been replayed")
    }

    pub(crate) fn name(&self, color: Color) -> &str {
        &self.names[color.index()]
    }

    /// Each side's mistakes, the worst first.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.mistakes.iter().map(|mistake| Entry {
            game: self,
            mistake,
            first: &self.moves[mistake.at],
        })
    }
}

/// The worst first. Where both sides have a part in one mistake, that of the side that began it stays.
fn worst_first<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Vec<Entry<'a>> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|it| (it.game.id, it.mistake.members[0], it.mistake.at));
    entries.dedup_by_key(|it| (it.game.id, it.mistake.members[0]));
    entries.sort_by(|a, b| b.mistake.loss.total_cmp(&a.mistake.loss));
    entries
}

impl Review {
    pub(crate) fn has_points(&self) -> bool {
        self.games.iter().flat_map(|game| &game.moves).all(|it| it.points_lost().is_some())
    }

    fn counts(&self, name: &str) -> bool {
        self.players.is_empty() || self.players.iter().any(|it| it == name)
    }

    /// The worst mistakes of one game.
    pub(crate) fn worst_of<'a>(&self, game: &'a Reviewed) -> Vec<Entry<'a>> {
        let mut all = worst_first(game.entries().filter(|it| self.counts(it.player())));
        all.truncate(self.listed);
        all
    }

    /// The move of a mistake that lost most, of those by a player who counts.
    pub(crate) fn costliest<'a>(&self, Entry { game, mistake, .. }: Entry<'a>) -> &'a Judged {
        &game.moves[mistake.costliest(&game.moves, |color| self.counts(game.name(color)))]
    }

    /// Those that are listed: a lone game's worst, or else each player's.
    pub(crate) fn mistakes<'a>(&'a self, accounts: &[Account<'a>]) -> Vec<Entry<'a>> {
        match &self.games[..] {
            [game] => self.worst_of(game),
            _ => worst_first(accounts.iter().flat_map(|it| it.worst.iter().copied())),
        }
    }
}
