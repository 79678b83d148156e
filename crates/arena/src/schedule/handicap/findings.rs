//! What a handicap run shows: each pair's gap and the ladder that they make, or the fair komi.

use oteai_stats::even::{Curve, Levels};
use oteai_stats::ladder::{Additivity, Ladder, Measurement};
use oteai_stats::ranks::{Anchor, Placing};
use oteai_stats::spacing::Spacing;
use oteai_stats::stones::{Scale, Terms};
use oteai_stats::{ELO_PER_LOGIT, Estimate, Score};

use super::contest::{Contest, Field};
use crate::player::PlayerSpec;
use crate::schedule::Findings;

/// How far a run has come.
pub(crate) struct Extent {
    pub(crate) scale: Scale,
    pub(crate) games: u64,
    pub(crate) void: u64,
    /// The precision asked for, if a search has yet to reach it.
    pub(crate) unreached: Option<f64>,
}

pub(crate) struct Gaps {
    pub(crate) extent: Extent,
    pub(crate) is_grid: bool,
    pub(crate) anchor: Option<Anchor>,
    pub(crate) spacing: Spacing,
    /// Whether any player is an `mcts:rank=`.
    pub(crate) has_budgeted: bool,
    /// That of the rungs, if the anchor is a rung or an `mcts:rank=`.
    pub(crate) version: Option<u32>,
    pub(crate) entrants: usize,
    /// The measured pairs, and the players that they place, strongest first.
    pub(crate) pairs: Vec<Gap>,
    pub(crate) players: Vec<Height>,
    /// The strongest, the weakest and the stones between them, once the ladder joins them.
    pub(crate) span: Option<([String; 2], Estimate)>,
    pub(crate) additivity: Option<Additivity>,
    pub(crate) triples: Vec<Triple>,
}

/// The gap between two players.
pub(crate) struct Gap {
    pub(crate) stronger: String,
    pub(crate) weaker: String,
    pub(crate) stones: Estimate,
    /// The even game, in which the weaker takes Black.
    pub(crate) fair: Option<Terms>,
    pub(crate) elo_per_stone: Option<Estimate>,
    /// The weaker player's, by its advantage.
    pub(crate) wins: Wins,
}

/// One side's results at each level, and the chances fitted to them, both from the lowest level up.
pub(crate) struct Wins {
    pub(crate) levels: Vec<(f64, Score)>,
    pub(crate) curve: Vec<(f64, f64)>,
}

/// A player's stones above the anchor, or else above the weakest.
pub(crate) struct Height {
    pub(crate) name: String,
    pub(crate) stones: Estimate,
    pub(crate) rank: Option<Placing>,
}

/// Three neighbours, strongest first, with the sum of their two gaps and the whole gap as measured.
pub(crate) struct Triple {
    pub(crate) names: [String; 3],
    pub(crate) sum: Estimate,
    pub(crate) direct: Estimate,
}

pub(crate) struct Komis {
    pub(crate) extent: Extent,
    pub(crate) players: Vec<FairKomi>,
}

pub(crate) struct FairKomi {
    pub(crate) name: String,
    pub(crate) komi: Estimate,
    pub(crate) elo_per_point: Option<Estimate>,
    /// Black's, by komi.
    pub(crate) wins: Wins,
}

impl Wins {
    /// With each advantage turned into a `level`, and seen from the other side if `reversed`.
    pub(crate) fn of(levels: &Levels, level: impl Fn(f64) -> f64, reversed: bool) -> Wins {
        let played = |&(x, score): &(f64, Score)| {
            (level(x), if reversed { score.reversed() } else { score })
        };
        let fitted =
            |(x, chance): (f64, f64)| (level(x), if reversed { 1.0 - chance } else { chance });
        let mut wins = Wins {
            levels: levels.all().iter().map(played).collect(),
            curve: levels.fit().iter().flat_map(Curve::outline).map(fitted).collect(),
        };
        wins.levels.sort_by(|a, b| a.0.total_cmp(&b.0));
        wins.curve.sort_by(|a, b| a.0.total_cmp(&b.0));
        wins
    }

    pub(crate) fn games(&self) -> u64 {
        self.levels.iter().map(|level| level.1.games()).sum()
    }
}

pub(super) fn of(field: &Field) -> Findings {
    let settings = &field.settings;
    let is_open = |contest: &Contest| contest.chosen && !field.is_settled(contest);
    let is_short = settings.grid.is_empty() && field.contests.iter().any(is_open);
    let unreached = is_short.then_some(settings.precision);
    let extent =
        Extent { scale: settings.scale, games: field.games(), void: field.void, unreached };
    if !settings.fair_komi {
        return Findings::Gaps(gaps(field, extent));
    }
    let players = field.contests.iter().filter_map(|contest| fair_komi(field, contest)).collect();
    Findings::Komis(Komis { extent, players })
}

fn fair_komi(field: &Field, contest: &Contest) -> Option<FairKomi> {
    let (curve, points) = (contest.search.levels.fit()?, field.settings.scale.points_per_stone());
    let komi = curve.even_point().times(-points).plus(field.komi_for(0.0));
    Some(FairKomi {
        name: field.name(contest.first).to_owned(),
        komi,
        elo_per_point: komi
            .bound
            .is_none()
            .then(|| curve.steepness().times(ELO_PER_LOGIT / points)),
        wins: Wins::of(&contest.search.levels, |advantage| field.komi_for(advantage), false),
    })
}

fn gap(field: &Field, contest: &Contest) -> Option<Gap> {
    let curve = contest.search.levels.fit()?;
    // The curve is the first player's.
    let reversed = (curve.even_point().value, curve.even) < (0.0, 0.0);
    let (stronger, weaker, sign) = if reversed {
        (contest.first, contest.second, -1.0)
    } else {
        (contest.second, contest.first, 1.0)
    };
    let stones = curve.even_point().times(sign);
    Some(Gap {
        stronger: field.name(stronger).to_owned(),
        weaker: field.name(weaker).to_owned(),
        stones,
        fair: stones.bound.is_none().then(|| field.settings.scale.terms(stones.value)),
        elo_per_stone: stones.bound.is_none().then(|| curve.steepness().times(ELO_PER_LOGIT)),
        wins: Wins::of(&contest.search.levels, |advantage| sign * advantage, reversed),
    })
}

fn gaps(field: &Field, extent: Extent) -> Gaps {
    let (order, ladder, settings) = (order(field), ladder(field), &field.settings);
    let name = |player: usize| field.name(player).to_owned();
    let chosen = field.contests.iter().filter(|contest| contest.chosen);
    let mut pairs: Vec<Gap> = chosen.filter_map(|contest| gap(field, contest)).collect();
    let place = |name: &str| order.iter().rev().position(|&other| field.name(other) == name);
    pairs.sort_by_cached_key(|gap| (place(&gap.stronger), place(&gap.weaker)));

    let (anchor, bottom, top) = (settings.anchor.as_ref(), order[0], order[order.len() - 1]);
    let spacing = settings.spacing(&field.event);
    let is_anchor = |&player: &usize| anchor.is_some_and(|it| it.name == field.name(player));
    let heights = ladder.above(order.iter().copied().find(is_anchor).unwrap_or(bottom));
    let height = |&player: &usize| {
        let stones = heights[player]?;
        let rank = anchor.map(|it| Placing(spacing.above_by(it.height(), stones)));
        Some(Height { name: name(player), stones, rank })
    };
    let triple = |trio: &[usize]| {
        let (sum, direct) = (sum_of_steps(field, trio)?, direct(field, trio[0], trio[2])?);
        Some(Triple { names: [trio[2], trio[1], trio[0]].map(name), sum, direct })
    };
    let is_budgeted =
        |player: &PlayerSpec| player.recipe().setting("rank").is_ok_and(|it| it.value != "none");
    Gaps {
        extent,
        is_grid: !settings.grid.is_empty(),
        anchor: anchor.cloned(),
        spacing,
        has_budgeted: field.event.players.iter().any(is_budgeted),
        version: settings.version(&field.event),
        entrants: order.len(),
        pairs,
        players: order.iter().rev().filter_map(height).collect(),
        span: ladder.above(bottom)[top].map(|stones| ([top, bottom].map(name), stones)),
        additivity: ladder.additivity,
        triples: order.windows(3).rev().filter_map(triple).collect(),
    }
}

fn measurement(contest: &Contest) -> Option<Measurement> {
    let stones = Some(contest).filter(|contest| contest.chosen)?.search.levels.fit()?.even_point();
    Some(Measurement { upper: contest.second, lower: contest.first, stones })
}

fn ladder(field: &Field) -> Ladder {
    let gaps: Vec<Measurement> = field.contests.iter().filter_map(measurement).collect();
    Ladder::fit(field.event.players.len(), &gaps)
}

/// The players, weakest first: by the ladder once it reaches everyone, until then by even games.
pub(super) fn order(field: &Field) -> Vec<usize> {
    let measured = ladder(field).above(0).into_iter().map(|place| Some(place?.value));
    let heights = measured.collect::<Option<Vec<f64>>>().unwrap_or_else(|| {
        let mut points = vec![0.0; field.event.players.len()];
        for contest in &field.contests {
            for (_, score) in contest.search.levels.all().iter().filter(|level| level.0 == 0.0) {
                points[contest.first] += score.points();
                points[contest.second] += score.reversed().points();
            }
        }
        points
    });
    let mut order: Vec<usize> = (0..heights.len()).collect();
    order.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
    order
}

/// The gap between two players, if they have measured it against each other.
fn direct(field: &Field, lower: usize, upper: usize) -> Option<Estimate> {
    let gap = measurement(&field.contests[Field::between(lower, upper)])?;
    let sign = if gap.upper == upper { 1.0 } else { -1.0 };
    gap.stones.bound.is_none().then(|| gap.stones.times(sign))
}

/// The gap from the first of three players to the last, by way of the middle one.
pub(super) fn sum_of_steps(field: &Field, trio: &[usize]) -> Option<Estimate> {
    Some(direct(field, trio[0], trio[1])?.minus(direct(field, trio[2], trio[1])?))
}
