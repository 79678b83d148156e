//! The keys that `rate` adds when it gives a club its ranks.

use oteai_stats::club::{self, Club};
use oteai_stats::ranks;

use super::figures::{Above20k, AboveAverage, EloPerRank, Ranked, RanksPerPoint, RanksPerStone};
use crate::report::club::{FairGame, declared, fair_games};

objects! {
    /// `course` has each month, or each year, in which the player has a game or a declared rank.
    Member(club: &Club, member: &club::Member) {
        #[serde(flatten)] above_average: Option<AboveAverage> =
            (!club.is_anchored).then(|| AboveAverage::of(member.rank(), 2)),
        declared: Option<String> = declared(member),
        contradicted: bool = member.is_contradicted,
        course: Vec<Stage> = member.course.iter().filter_map(|it| Some(Stage::of(club, it, it.period?))).collect(),
    }

    Stage(club: &Club, stage: &club::Stage, period: club::Period) {
        date: String = period.to_string(),
        games: u64 = stage.games,
        #[serde(flatten)] above_20k: Option<Above20k> = club.is_anchored.then(|| Above20k::of(stage.rank, 2)),
        #[serde(flatten)] above_average: Option<AboveAverage> =
            (!club.is_anchored).then(|| AboveAverage::of(stage.rank, 2)),
    }

    /// The Elo is that of a rank at 10 kyu.
    BoardWorth(board: &club::Board) {
        size: u8 = board.lines,
        games: u64 = board.games,
        #[serde(flatten)] stone: RanksPerStone = RanksPerStone::of(board.stone, 3),
        #[serde(flatten)] point: RanksPerPoint = RanksPerPoint::of(board.point, 3),
        #[serde(flatten)] elo: EloPerRank = EloPerRank::of(board.elo, 2),
    }

    FairPairing((black, white, board, terms): FairGame) {
        black: String = black.name.clone(),
        white: String = white.name.clone(),
        size: u8 = board.lines,
        handicap: Option<u32> = terms.map(|it| it.handicap),
        komi: Option<f64> = terms.map(|it| it.komi.points()),
    }

    ClubTables(club: &Club) {
        boards: Vec<BoardWorth> = club.boards.iter().map(BoardWorth::of).collect(),
        handicaps: Vec<FairPairing> = fair_games(club).into_iter().map(FairPairing::of).collect(),
    }
}

/// People's ranks go on below 20 kyu.
pub(super) fn ranked(member: &club::Member) -> Ranked {
    let rank = member.rank();
    let [name, low, high] = [rank.value, rank.low, rank.high].map(ranks::name);
    Ranked::of(ranks::Placing(rank)).named(name, low, high)
}
