//! The stones between players, or the fair komi.

use oteai_stats::stones::{Scale, Terms};
use oteai_stats::{Score, ladder, ranks, rounded};

use super::Mishaps;
use super::figures::{
    Direct, EloPerPoint, EloPerStone, Excess, Komi, Points, Ranked, Stones, Sum, curve,
};
use crate::game::incidents::Incidents;
use crate::report::Summary;
use crate::schedule::handicap::{self, Extent, Gaps, Komis};

objects! {
    /// It has either `pairs` and `players`, or `fair_komi`.
    HandicapResult(
        extent: &Extent, gaps: Option<&Gaps>, komis: Option<&Komis>, said: &Summary, incidents: &Incidents
    ) {
        answer: String = said.answer.clone(),
        games: u64 = extent.games,
        void: u64 = extent.void,
        size: usize = extent.scale.size.get(),
        #[serde(flatten)] scale: Option<StoneScale> = gaps.map(|_| StoneScale::of(extent.scale)),
        pairs: Vec<Gap> = gaps.iter().flat_map(|it| &it.pairs).map(Gap::of).collect(),
        #[serde(flatten)] ladder: Option<Ladder> = gaps.map(|it| Ladder::of(it, incidents)),
        #[serde(skip_serializing_if = "Option::is_none")]
        fair_komi: Option<Vec<FairKomi>> = komis.map(|it| it.players.iter().map(FairKomi::of).collect()),
        notes: Vec<String> = said.notes.clone(),
    }

    StoneScale(scale: Scale) {
        komi: f64 = scale.fair.points(),
        largest: f64 = scale.largest(),
    }

    Gap(gap: &handicap::Gap) {
        stronger: String = gap.stronger.clone(),
        weaker: String = gap.weaker.clone(),
        games: u64 = gap.wins.games(),
        #[serde(flatten)] stones: Stones = Stones::of(gap.stones, 3),
        fair: Option<FairGame> = gap.fair.map(|terms| FairGame::of(&gap.weaker, terms)),
        #[serde(flatten)] slope: Option<EloPerStone> = gap.elo_per_stone.map(|it| EloPerStone::of(it, 0)),
        levels: Vec<AtAdvantage> = gap.wins.levels.iter().map(AtAdvantage::of).collect(),
        curve: Vec<[f64; 2]> = curve(&gap.wins, 3),
    }

    FairGame(black: &str, terms: Terms) {
        black: String = black.to_owned(),
        handicap: u32 = terms.handicap,
        komi: f64 = terms.komi.points(),
        words: String = terms.to_string(),
    }

    AtAdvantage(&(advantage, score): &(f64, Score)) {
        advantage: f64 = rounded(advantage, 3),
        #[serde(flatten)] score: Points = Points::of(score),
    }

    Ladder(found: &Gaps, incidents: &Incidents) {
        players: Vec<Height> = found.players.iter().map(|it| Height::of(it, incidents)).collect(),
        additivity: Option<Additivity> = found.additivity.map(|it| Additivity::of(it, &found.triples)),
        anchor: Option<GivenRank> = found.anchor.as_ref().map(|it| GivenRank::of(it, found.spacing.at(it.height()))),
    }

    /// A player's stones above the anchor, which also gives it a rank; or else above the weakest.
    Height(player: &handicap::Height, incidents: &Incidents) {
        name: String = player.name.clone(),
        #[serde(flatten)] stones: Stones = Stones::of(player.stones, 3),
        #[serde(flatten)] rank: Option<Ranked> = player.rank.map(Ranked::of),
        #[serde(flatten)] mishaps: Mishaps = Mishaps::of(incidents.of(&player.name)),
    }

    Additivity(found: ladder::Additivity, triples: &[handicap::Triple]) {
        adds_up: bool = found.holds(),
        p_value: f64 = rounded(found.p_value, 6),
        triples: Vec<Triple> = triples.iter().map(Triple::of).collect(),
    }

    Triple(triple: &handicap::Triple) let [stronger, middle, weaker] = triple.names.clone(); {
        stronger: String = stronger,
        middle: String = middle,
        weaker: String = weaker,
        #[serde(flatten)] sum: Sum = Sum::of(triple.sum, 3),
        #[serde(flatten)] direct: Direct = Direct::of(triple.direct, 3),
        #[serde(flatten)] excess: Excess = Excess::of(triple.direct.minus(triple.sum), 3),
    }

    GivenRank(anchor: &ranks::Anchor, ranks_per_stone: f64) {
        name: String = anchor.name.clone(),
        rank: String = anchor.rank.to_string(),
        ranks_per_stone: f64 = rounded(ranks_per_stone, 3),
    }

    FairKomi(found: &handicap::FairKomi) {
        name: String = found.name.clone(),
        games: u64 = found.wins.games(),
        #[serde(flatten)] komi: Komi = Komi::of(found.komi, 2),
        #[serde(flatten)] slope: Option<EloPerPoint> = found.elo_per_point.map(|it| EloPerPoint::of(it, 1)),
        levels: Vec<AtKomi> = found.wins.levels.iter().map(AtKomi::of).collect(),
        curve: Vec<[f64; 2]> = curve(&found.wins, 2),
    }

    AtKomi(&(komi, score): &(f64, Score)) {
        komi: f64 = rounded(komi, 2),
        #[serde(flatten)] score: Points = Points::of(score),
    }
}
