//! One pair's gap, in words, in a table and as JSON.

use serde_json::{Value, json};

use super::contest::{Contest, Field};
use crate::stats::columns::{header, table};
use crate::stats::{
    Bound, ELO_PER_LOGIT, Estimate, Score, curve::Curve, fixed, rounded, stones::Terms,
};
use crate::terminal::counted;

/// The gap between two players, seen from the one who seems weaker.
pub(super) struct Gap<'a> {
    field: &'a Field,
    contest: &'a Contest,
    curve: Curve<'a>,
    pub(super) stronger: usize,
    pub(super) weaker: usize,
    stones: Estimate,
}

/// Stones are printed alike wherever they appear.
const DECIMALS: usize = 2;

/// A number of stones and its interval, as two cells. A bound has no value worth printing.
pub(super) fn cells(stones: &Estimate) -> [String; 2] {
    match stones.bound {
        None if stones.margin() == 0.0 => [fixed(stones.value, 2), String::new()],
        None => [fixed(stones.value, 2), stones.range(2)],
        Some(Bound::Lower) => [String::new(), format!("more than {}", fixed(stones.low, 2))],
        Some(Bound::Upper) => [String::new(), format!("less than {}", fixed(stones.high, 2))],
        Some(Bound::Unknown) => [String::new(), "not known".to_owned()],
    }
}

pub(super) fn sentence(
    field: &Field,
    stronger: usize,
    weaker: usize,
    stones: Estimate,
    games: u64,
) -> String {
    let (one, other, games) = (field.name(stronger), field.name(weaker), counted(games, "game"));
    let board = format!("on {0}x{0}", field.settings.scale.size.get());
    let [value, low] = [stones.value, stones.low].map(|each| fixed(each, DECIMALS));
    let range = stones.range(DECIMALS);
    match (stones.floor(), stones.ceiling()) {
        (Some(0.0..), Some(_)) => {
            format!(
                "{one} is {value} stones stronger than {other} {board} (95%: {range}; {games})."
            )
        }
        (Some(_), Some(_)) => {
            format!(
                "{one} leads {other} by {value} stones {board}, which may be luck (95%: {range}; {games})."
            )
        }
        (Some(0.0..), None) => {
            format!("{one} is more than {low} stones stronger than {other} {board} (95%; {games}).")
        }
        _ => format!(
            "The stones from {other} up to {one} {board} are not known yet (95%: {range}; {games})."
        ),
    }
}

impl<'a> Gap<'a> {
    pub(super) fn of(field: &'a Field, contest: &'a Contest) -> Option<Self> {
        let curve = contest.levels.fit()?;
        let (stones, first, second) = (curve.even_point(), contest.first, contest.second);
        let (stronger, weaker, stones) = match (stones.value, curve.even) < (0.0, 0.0) {
            true => (first, second, stones.times(-1.0)),
            false => (second, first, stones),
        };
        Some(Gap { field, contest, curve, stronger, weaker, stones })
    }

    pub(super) fn sentence(&self) -> String {
        sentence(self.field, self.stronger, self.weaker, self.stones, self.contest.levels.games())
    }

    fn fair(&self) -> Option<Terms> {
        self.stones.bound.is_none().then(|| self.field.settings.scale.terms(self.stones.value))
    }

    /// The fair game, or why there is none to give.
    pub(super) fn advice(&self) -> String {
        let (weaker, settings) = (self.field.name(self.weaker), &self.field.settings);
        let largest = settings.scale.largest();
        match self.fair() {
            Some(terms) => format!("Fair game: {weaker} takes Black with {terms}."),
            None if !settings.grid.is_empty() => {
                "The even point may lie outside the grid, whose stones go \
                to the player named first."
                    .to_owned()
            }
            None if self.stones.floor().is_some() && self.stones.high > largest - 0.05 => format!(
                "The largest handicap is worth {largest} stones ({}): a player between the two could bridge the gap.",
                settings.scale.terms(largest)
            ),
            None => "The games have not closed in on the even point yet.".to_owned(),
        }
    }

    /// Turns a point of the curve, which is the first player's, into the weaker player's.
    fn turn(&self) -> f64 {
        if self.weaker == self.contest.first { 1.0 } else { -1.0 }
    }

    /// The weaker player's results, by its advantage.
    fn levels(&self) -> Vec<(f64, Score)> {
        let levels = self.contest.levels.all().iter();
        match self.turn() > 0.0 {
            true => levels.copied().collect(),
            false => {
                levels.rev().map(|&(advantage, score)| (-advantage, score.reversed())).collect()
            }
        }
    }

    fn elo_per_stone(&self) -> Option<Estimate> {
        self.stones.bound.is_none().then(|| self.curve.steepness().times(ELO_PER_LOGIT))
    }

    /// A grid's results, handicap by handicap. A search has too many levels to list.
    pub(super) fn level_table(&self) -> String {
        if self.field.settings.grid.is_empty() {
            return String::new();
        }
        let name = self.field.name(self.weaker);
        let mut rows =
            vec![vec![format!("stones for {name}"), "score".to_owned(), "won".to_owned()]];
        rows.extend(self.levels().into_iter().map(|(advantage, score)| {
            let share = 100.0 * score.points() / score.games() as f64;
            vec![fixed(advantage, 2), score.to_string(), format!("{share:.0}%")]
        }));
        table("", &rows)
    }

    pub(super) fn table(gaps: &[Gap]) -> String {
        let titles = ["stronger", "weaker", "stones", "95% interval", "games", "fair game"];
        let row = |gap: &Gap| {
            let mut row =
                Vec::from([gap.stronger, gap.weaker].map(|p| gap.field.name(p).to_owned()));
            row.extend(cells(&gap.stones));
            row.push(gap.contest.levels.games().to_string());
            row.extend(gap.fair().map(|terms| terms.to_string()));
            row
        };
        table("llrrrl", &Vec::from_iter([header(&titles)].into_iter().chain(gaps.iter().map(row))))
    }

    pub(super) fn json(&self) -> Value {
        let (stronger, weaker) = (self.field.name(self.stronger), self.field.name(self.weaker));
        let games = self.contest.levels.games();
        let mut object = json!({ "stronger": stronger, "weaker": weaker, "games": games });
        self.stones.describe_in(&mut object, "stones", 3);
        object["fair"] = json!(self.fair().map(|terms| json!({
            "black": weaker,
            "handicap": terms.handicap,
            "komi": terms.komi.points(),
            "words": terms.to_string(),
        })));
        if let Some(elo) = self.elo_per_stone() {
            elo.describe_in(&mut object, "elo_per_stone", 0);
        }
        let level = |(advantage, score): (f64, Score)| json!({ "advantage": rounded(advantage, 3), "games": score.games(), "points": score.points() });
        object["levels"] = self.levels().into_iter().map(level).collect();
        let turned = |(x, chance): (f64, f64)| {
            [rounded(self.turn() * x, 3), rounded(0.5 + self.turn() * (chance - 0.5), 4)]
        };
        let mut curve: Vec<[f64; 2]> = self.curve.outline().map(turned).collect();
        curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
        object["curve"] = json!(curve);
        object
    }
}
