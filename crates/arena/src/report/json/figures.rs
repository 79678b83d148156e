//! Groups of keys that several objects have.

use oteai_stats::{self as stats, Bound, Estimate, ranks::Placing, rounded};

use crate::schedule::handicap::Wins;

/// Declares the four keys of each measured number, which has a 95% interval. An open end is null.
macro_rules! figures {
    ($($name:ident: $value:ident $low:ident $high:ident $bound:ident;)+) => {
        objects! {$(
            $name(figure: Estimate, decimals: usize) {
                $value: f64 = rounded(figure.value, decimals),
                $low: Option<f64> = figure.floor().map(|low| rounded(low, decimals)),
                $high: Option<f64> = figure.ceiling().map(|high| rounded(high, decimals)),
                $bound: Option<Bound> = figure.bound,
            }
        )+}
    };
}

figures! {
    Lead: elo elo_low elo_high elo_bound;
    EloPerPoint: elo_per_point elo_per_point_low elo_per_point_high elo_per_point_bound;
    EloPerStone: elo_per_stone elo_per_stone_low elo_per_stone_high elo_per_stone_bound;
    Stones: stones stones_low stones_high stones_bound;
    Sum: sum sum_low sum_high sum_bound;
    Direct: direct direct_low direct_high direct_bound;
    Excess: excess excess_low excess_high excess_bound;
    Komi: komi komi_low komi_high komi_bound;
    Above20k: ranks_above_20k ranks_above_20k_low ranks_above_20k_high ranks_above_20k_bound;
    AboveAverage: ranks_above_average ranks_above_average_low ranks_above_average_high ranks_above_average_bound;
    RanksPerStone: ranks_per_stone ranks_per_stone_low ranks_per_stone_high ranks_per_stone_bound;
    RanksPerPoint: ranks_per_point ranks_per_point_low ranks_per_point_high ranks_per_point_bound;
    EloPerRank: elo_per_rank elo_per_rank_low elo_per_rank_high elo_per_rank_bound;
    AmongRungs: among_rungs among_rungs_low among_rungs_high among_rungs_bound;
    AmongPeople: among_people among_people_low among_people_high among_people_bound;
    Crossing: value value_low value_high value_bound;
}

objects! {
    Score(score: stats::Score) {
        games: u64 = score.games(),
        wins: u64 = score.wins,
        losses: u64 = score.losses,
        draws: u64 = score.draws,
    }

    Points(score: stats::Score) {
        games: u64 = score.games(),
        points: f64 = score.points(),
    }

    Ranked(place: Placing) let [rank, ..] = place.cells(); {
        rank: String = rank,
        rank_low: Option<String> = place.0.floor().map(Placing::name),
        rank_high: Option<String> = place.0.ceiling().map(Placing::name),
        #[serde(flatten)] steps: Above20k = Above20k::of(place.0, 2),
        chess: Option<f64> = place.chess(),
    }
}

impl Ranked {
    pub(super) fn named(self, rank: String, low: String, high: String) -> Ranked {
        Ranked { rank, rank_low: Some(low), rank_high: Some(high), ..self }
    }
}

/// Each level, with the chance that is fitted to it.
pub(super) fn curve(wins: &Wins, decimals: usize) -> Vec<[f64; 2]> {
    wins.curve.iter().map(|&(x, chance)| [rounded(x, decimals), rounded(chance, 4)]).collect()
}
