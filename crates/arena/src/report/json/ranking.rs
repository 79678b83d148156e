//! Ranks from records.

use super::figures::Above20k;
use crate::game::ranking::{Placed, Ranks};
use crate::report::rank::name_among_people;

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
        rank: Option<String> = rank.bound.is_none().then(|| name_among_people(rank.value)),
        rank_low: Option<String> = rank.floor().map(name_among_people),
        rank_high: Option<String> = rank.ceiling().map(name_among_people),
        #[serde(flatten)] height: Above20k = Above20k::of(rank, 2),
        program: bool = player.is_program,
    }
}
