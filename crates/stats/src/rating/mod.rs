//! One Bradley-Terry model of all games:
//!
//! ```text
//! log odds that Black wins = Black - White + first move + stone x stones - point x komi
//! ```
//!
//! [`Ratings::of`] takes five steps: `components` finds who can be compared, `design` fits what can
//! be measured, `spread` gives it intervals, `perfect` places the rest as bounds, and `order` ranks
//! everyone by evidence. Then `anchor` turns the result into ranks.

mod anchor;
mod components;
mod design;
mod order;
mod perfect;
mod spread;
mod superiority;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use anchor::{Basis, Conversion, Given, Pin, RankedBy};
use serde::Serialize;
pub use spread::FEWEST_OPENINGS;

use self::{components::Components, design::Design, spread::Spread};
use super::{Bound, ELO_PER_LOGIT, Estimate, Score, Setting, Tally, ranks::Placing};

/// The most players to rate at once. The fit takes about 20 kB of memory a player.
pub const MOST_PLAYERS: usize = 50_000;

/// What the games say of the players and the conditions.
#[derive(Clone, Debug)]
pub struct Ratings {
    /// By group, then in order of evidence. Other methods name players by their place here.
    pub players: Vec<Rated>,
    /// Players without a rated game, and how many of their games were void.
    pub unrated: Vec<(String, u64)>,
    /// The worth of colour, stones and komi on each board.
    pub terms: Vec<Term>,
    /// Games that count.
    pub games: u64,
    /// Games that were void.
    pub void: u64,
    /// Games with one player on both sides, which do not count either.
    pub against_self: u64,
    /// The different openings that games began from.
    pub openings: u64,
    /// The players whose rating or rank was given.
    pub anchors: Vec<Given>,
    /// How Elo was turned into ranks, if it was.
    pub ranked_by: Option<RankedBy>,
    /// The games of each pair who met, seen from the higher player.
    pub meetings: BTreeMap<(usize, usize), Meeting>,
    spread: Spread,
}

/// The games of two players against each other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    /// The higher player's score.
    pub score: Score,
    as_black: u64,
    /// If the score is perfect and sets only a bound: its games, less repeats of an opening.
    evidence: f64,
}

/// One line of the standings.
#[derive(Clone, Debug)]
pub struct Rated {
    /// The player.
    pub name: String,
    /// Its score against everyone.
    pub score: Score,
    /// Its void games.
    pub void: u64,
    /// Above the average of the group's measured players, unless an anchor has moved the zero.
    pub elo: Estimate,
    /// The rating drawn towards the middle of the field, which decides the order.
    pub shrunk_elo: f64,
    /// From 0. Ratings in different groups cannot be compared.
    pub group: usize,
    /// Its rank, if its group has an anchor.
    pub rank: Option<Placing>,
    /// The players in its group.
    pub field: usize,
    component: usize,
    column: usize,
}

/// Something other than the players that sways a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Having Black under the board's usual conditions.
    FirstMove,
    /// One more handicap stone, with White's points unchanged.
    Stone,
    /// One point less for White.
    KomiPoint,
}

/// Why the games do not measure an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// It was the same in every game.
    Constant,
    /// It always went with the same players, whose ratings include it.
    InRatings,
    /// It always changed together with another effect.
    Entangled,
    /// The games that bear on it are too few or too one-sided.
    OneSided,
}

/// The worth of an effect on one board.
#[derive(Clone, Debug)]
pub struct Term {
    /// What is measured.
    pub effect: Effect,
    /// The board, and the conditions that komi and stones are counted from.
    pub usual: Setting,
    /// On this board.
    games: u64,
    /// Its worth to Black, or why the games do not tell it.
    pub elo: Result<Estimate, Gap>,
    column: usize,
}

impl Ratings {
    /// Fits the model to some games.
    pub fn of(tally: &Tally) -> Ratings {
        Self::fit(tally, crate::covariance::MOST_EXACT)
    }

    fn fit(tally: &Tally, most_exact: usize) -> Ratings {
        let (components, shared) = (Components::find(tally), tally.shared());
        let mut design = Design::new(tally, &components);
        let spread = Spread::new(&mut design, &shared, most_exact);
        let mut scores = vec![Score::default(); tally.names().len()];
        for (pairing, score) in &tally.cells {
            scores[pairing.black as usize] += *score;
            scores[pairing.white as usize] += score.reversed();
        }
        let evidence = perfect::evidence(&design, &shared);
        let strengths = perfect::strengths(&design, &spread, &evidence, &scores);
        let shrunk = order::shrunk(&design, &spread.coefficients);
        let rated = |column: usize| Rated {
            name: tally.names()[column].clone(),
            score: scores[column],
            void: tally.voids[column],
            elo: strengths[column].times(ELO_PER_LOGIT),
            group: components.group[components.of[column]],
            shrunk_elo: shrunk[column] * ELO_PER_LOGIT,
            rank: None,
            field: 0,
            component: components.of[column],
            column,
        };
        let (mut players, idle): (Vec<_>, Vec<_>) =
            (0..scores.len()).map(rated).partition(|player| player.score.games() > 0);
        put_in_order(&mut players);

        let mut places = vec![0; scores.len()];
        players.iter().enumerate().for_each(|(place, player)| places[player.column] = place);
        let mut meetings: BTreeMap<_, Meeting> = BTreeMap::new();
        for (cell, (pairing, score)) in tally.cells.iter().enumerate() {
            let (black, white) = (places[pairing.black as usize], places[pairing.white as usize]);
            let meeting = meetings.entry((black.min(white), black.max(white))).or_default();
            meeting.score += if black < white { *score } else { score.reversed() };
            meeting.as_black += if black < white { score.games() } else { 0 };
            meeting.evidence += evidence.get(&cell).unwrap_or(&0.0);
        }
        let worth = |column| spread.estimate(&[(column, 1.0)]).times(ELO_PER_LOGIT);
        Ratings {
            players,
            unrated: idle.into_iter().map(|player| (player.name, player.void)).collect(),
            terms: design.terms(worth),
            games: tally.cells.iter().map(|(_, score)| score.games()).sum(),
            void: tally.void,
            against_self: tally.against_self,
            openings: shared.chunk_by(|a, b| a.opening == b.opening).count() as u64,
            anchors: Vec::new(),
            ranked_by: None,
            meetings,
            spread,
        }
    }

    /// The place of the player with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.players.iter().position(|player| player.name == name)
    }

    /// The players of the first group over whom the first player's lead is not shown.
    pub fn rivals(&self) -> impl Iterator<Item = &Rated> {
        let is_behind =
            |place| self.lead(0, place).and_then(|it| it.floor()).is_some_and(|low| low > 0.0);
        let group = 1..self.players.first().map_or(0, |first| first.field);
        group.filter(move |&place| !is_behind(place)).map(|place| &self.players[place])
    }

    /// The player who is shown to be stronger than every other of the largest group, if there is one.
    pub fn strongest(&self) -> Option<&Rated> {
        self.players.first().filter(|_| self.rivals().next().is_none())
    }

    /// The first player's lead over the second.
    pub fn first_lead(&self) -> Option<Estimate> {
        self.players.get(1).and_then(|_| self.lead(0, 1))
    }

    /// How many groups there are that never met.
    pub fn groups(&self) -> usize {
        self.players.last().map_or(0, |last| last.group + 1)
    }

    /// One cell of the cross table: the first player's score, if the two met.
    pub fn score(&self, one: usize, other: usize) -> Option<Score> {
        let Meeting { score, .. } = self.meetings.get(&(one.min(other), one.max(other)))?;
        Some(if one < other { *score } else { score.reversed() })
    }

    /// The first player's lead in Elo, unless nothing links the two. Across a perfect score it is
    /// a bound: from their own games or from their ratings, whichever says more.
    pub fn lead(&self, one: usize, other: usize) -> Option<Estimate> {
        let (a, b) = (&self.players[one], &self.players[other]);
        if a.component == b.component {
            let weights = [(a.column, 1.0), (b.column, -1.0)];
            return Some(self.spread.estimate(&weights).times(ELO_PER_LOGIT));
        }
        let direct = self.sweep(one, other).and_then(Score::elo);
        // The ratings of two players alone are halves of one figure, not two independent ones.
        let rated = (a.group == b.group && a.field > 2).then(|| a.elo.minus(b.elo));
        let tighter = |rated: &Estimate, direct: &Estimate| match rated.bound {
            Some(Bound::Lower) => rated.low > direct.low,
            Some(Bound::Upper) => rated.high < direct.high,
            _ => false,
        };
        rated.filter(|rated| direct.is_none_or(|direct| tighter(rated, &direct))).or(direct)
    }

    /// Whether no perfect score parts the two.
    pub(crate) fn is_measured(&self, one: usize, other: usize) -> bool {
        self.players[one].component == self.players[other].component
    }

    /// A weighted sum of such players' ratings, by their places. The weights must add up to zero.
    pub(crate) fn sum(&self, weights: impl IntoIterator<Item = (usize, f64)>) -> Estimate {
        let mut columns = BTreeMap::new();
        for (place, weight) in weights {
            *columns.entry(self.players[place].column).or_default() += weight;
        }
        self.spread.estimate(&Vec::from_iter(columns)).times(ELO_PER_LOGIT)
    }

    /// The games between players of different components, less repeats of an opening.
    fn sweep(&self, one: usize, other: usize) -> Option<Score> {
        let &Meeting { evidence, .. } = self.meetings.get(&(one.min(other), one.max(other)))?;
        let sweep = Score { wins: evidence.round() as u64, draws: 0, losses: 0 };
        let won = self.score(one, other)?.wins > 0;
        (sweep.wins > 0).then_some(if won { sweep } else { sweep.reversed() })
    }
}

/// Sorts by group, the largest first, and by evidence, and numbers the groups in that order. Names
/// break ties, so that the order of the games never shows.
fn put_in_order(players: &mut [Rated]) {
    players.sort_by(|a, b| a.name.cmp(&b.name));
    players.sort_by_key(|player| (-100.0 * player.shrunk_elo).round() as i64);
    let mut groups: BTreeMap<usize, (i64, usize)> = BTreeMap::new();
    for (place, player) in players.iter().enumerate() {
        groups.entry(player.group).or_insert((0, place)).0 -= 1;
    }
    players.sort_by_key(|player| groups[&player.group]);
    for (number, group) in players.chunk_by_mut(|a, b| a.group == b.group).enumerate() {
        let field = group.len();
        group.iter_mut().for_each(|player| (player.group, player.field) = (number, field));
    }
}
