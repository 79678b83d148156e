//! Ranks from records.

use oteai_stats::ranks;

use super::figures::Above20k;
use crate::game::ranking::{Placed, Ranks};

objects! {
    /// Players' ranks among people, from their moves.
    RecordRanks(found: &Ranks, answer: &str, notes: &[String]) {
        answer: String = answer.to_owned(),
        games: u64 = found.games,
        available: u64 = found.available,
        players: Vec<PlacedPlayer> = found.players.iter().map(PlacedPlayer::of).collect(),
        notes: Vec<String> = notes.to_vec(),
        warnings: Vec<String> = found.warnings.clone(),
    }

    /// `rank` is None for a player who is off the scale.
    PlacedPlayer(player @ &Placed { rank, .. }: &Placed) {
        name: String = player.name.clone(),
        size: usize = player.size.get(),
        server: &'static str = player.server,
        games: usize = player.games,
        moves: u64 = player.moves,
        rank: Option<String> = rank.bound.is_none().then(|| ranks::name(rank.value)),
        rank_low: Option<String> = rank.floor().map(ranks::name),
        rank_high: Option<String> = rank.ceiling().map(ranks::name),
        #[serde(flatten)] height: Above20k = Above20k::of(rank, 2),
        program: bool = player.is_program,
    }
}
