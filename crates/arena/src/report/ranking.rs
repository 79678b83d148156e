//! Ranks from records, in words and in a table.

use std::cmp::Reverse;

use super::Summary;
use super::json::ranking::RecordRanks;
use super::rank::{name_among_people, sentence};
use crate::common::columns::{header, paragraphs, table};
use crate::common::terminal::counted;
use crate::game::ranking::{Placed, Ranks};

/// The table has the players with the most games.
const MOST_ROWS: usize = 50;

fn row(player: &Placed) -> Vec<String> {
    let Placed { name, size, games, rank, is_program, .. } = player;
    let [value, interval] =
        match (rank.floor().map(name_among_people), rank.ceiling().map(name_among_people)) {
            (Some(low), Some(high)) => [name_among_people(rank.value), format!("{low} to {high}")],
            (Some(low), None) => [String::new(), format!("{low} or stronger")],
            (None, high) => [String::new(), format!("{} or weaker", high.unwrap_or_default())],
        };
    let (board, mark) = (format!("{0}x{0}", size.get()), if *is_program { "*" } else { "" });
    vec![name.clone(), board, games.to_string(), value, interval + mark]
}

pub(crate) fn summary(found: &Ranks) -> Summary {
    let mut shown = Vec::from_iter(found.players.iter().enumerate());
    shown.sort_by_key(|(_, it)| Reverse(it.games));
    // A lone game has two players, and one's own archive has one who is in every game.
    let leads = match &shown[..] {
        [] | [_] | [_, _] => shown.len(),
        [first, second, ..] => usize::from(first.1.games > second.1.games),
    };
    let said =
        |(_, it): &(usize, &Placed)| sentence(&it.name, Some(it.rank), it.size, it.games as u64);
    let answer = match leads {
        0 => format!(
            "These are the ranks of {} players, from {}.",
            shown.len(),
            counted(found.games, "game")
        ),
        _ => Vec::from_iter(shown[..leads].iter().map(said)).join("\n"),
    };
    let mut notes = Vec::new();
    if shown.len() > MOST_ROWS {
        notes.push(format!(
            "The table has the {MOST_ROWS} players with the most games, and --json has all."
        ));
    }
    shown.truncate(MOST_ROWS);
    shown.sort_by_key(|it| it.0);
    let mut rows = vec![header(&["player", "board", "games", "rank", "95% interval"])];
    rows.extend(shown.iter().map(|it| row(it.1)));
    let listing = if shown.len() > leads { table("lrrrr", &rows) } else { String::new() };

    let mut scales = Vec::from_iter(found.players.iter().map(|it| (it.server, it.size.get())));
    scales.dedup();
    let scales =
        Vec::from_iter(scales.iter().map(|(server, side)| format!("{server} on {side}x{side}")));
    notes.push(format!(
        "The ranks are people's, on the scale of {}, and come from the moves alone.",
        scales.join(" and ")
    ));
    if found.players.iter().any(|it| it.is_program) {
        notes.push(match listing.is_empty() {
            true => "A program, or a player whose moves are unlike people's, gets a wider interval.",
            false => "* A program, or a player whose moves are unlike people's, gets a wider interval.",
        }.to_owned());
    }
    if found.players.iter().any(|it| !it.is_program) {
        notes.push(
            "If these are programs, give --programs: their moves tell less than people's do."
                .to_owned(),
        );
    }
    if found.games < found.available {
        notes.push(format!(
            "It read {} of {}; --games reads more.",
            found.games,
            counted(found.available, "game")
        ));
    }
    let object = RecordRanks::of(found, &answer, &notes);
    Summary::new(answer, paragraphs([listing, notes.join("\n")]), object)
}
