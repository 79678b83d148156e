//! A player's rank.

use oteai_mcts::Rung;
use oteai_stats::{Score, ranks, rounded};

use super::figures::{Above20k, AmongPeople, AmongRungs, Points, curve};
use crate::report::{Summary, rank};
use crate::schedule::rank::Ranked;

objects! {
    /// `rank` is among people, and `rung` among the rungs. Each is None unless it is bounded on both sides.
    RankResult(found: &Ranked, said: &Summary)
        let (height, both, listed) = (found.height, rank::among_people(found), rank::listed(found));
        let (people, bounded) = (both.map(|it| it.0), both.filter(|it| it.0.bound.is_none()));
    {
        answer: String = said.answer.clone(),
        name: String = found.name.clone(),
        games: u64 = found.extent.games,
        void: u64 = found.extent.void,
        resigned: u64 = found.resigned,
        played_on: u64 = found.played_on,
        size: usize = found.extent.scale.size.get(),
        komi: f64 = found.extent.scale.fair.points(),
        rank: Option<String> = bounded.map(|(it, _)| rank::name_among_people(it.value)),
        rank_low: Option<String> = people.and_then(|it| it.floor()).map(rank::name_among_people),
        rank_high: Option<String> = people.and_then(|it| it.ceiling()).map(rank::name_among_people),
        rung: Option<String> = rank::measured(found).map(|it| ranks::name(it.value)),
        // These three are there even when the figures below, which have them too, are not.
        ranks_above_20k: Option<f64> = people.map(|it| rounded(it.value, 2)),
        among_rungs: Option<f64> = height.map(|it| rounded(it.value, 2)),
        among_people: Option<f64> = bounded.map(|(it, _)| rounded(it.value, 2)),
        scale_error: Option<f64> = bounded.map(|(_, error)| rounded(error, 2)),
        ranks_per_stone: f64 = rounded(found.spacing.at(found.level()), 3),
        version: u32 = found.version,
        fair: Vec<FairTerms> =
            found.against.iter().chain(&listed).map(|&it| FairTerms::of(found, it)).collect(),
        rungs: Vec<RungMet> = found.met.iter().map(RungMet::of).collect(),
        #[serde(flatten)] above: Option<Above20k> = people.map(|it| Above20k::of(it, 2)),
        #[serde(flatten)] height: Option<AmongRungs> = height.map(|it| AmongRungs::of(it, 2)),
        #[serde(flatten)] people: Option<AmongPeople> = bounded.map(|(it, _)| AmongPeople::of(it, 2)),
        levels: Vec<AtOpposition> = found.wins.levels.iter().map(AtOpposition::of).collect(),
        curve: Vec<[f64; 2]> = curve(&found.wins, 2),
        notes: Vec<String> = said.notes.clone(),
    }

    /// The fair game against a rank. Its terms are None if there is none.
    FairTerms(found: &Ranked, other: i32) let game = found.fair_game(other); {
        against: String = ranks::name(other.into()),
        color: Option<&'static str> = game.map(|(is_black, _)| if is_black { "black" } else { "white" }),
        handicap: Option<u32> = game.map(|(_, terms)| terms.handicap),
        komi: Option<f64> = game.map(|(_, terms)| terms.komi.points()),
    }

    RungMet(&(rung, [even, other]): &(Rung, [Score; 2])) {
        rung: String = rung.to_string(),
        games: u64 = even.games() + other.games(),
        points: f64 = even.points() + other.points(),
        even_games: u64 = even.games(),
    }

    AtOpposition(&(opposition, score): &(f64, Score)) {
        opposition: f64 = rounded(opposition, 2),
        #[serde(flatten)] score: Points = Points::of(score),
    }
}
