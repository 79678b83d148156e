//! Forfeits, repeated games and CPU time, in words.

use oteai_stats::{Ratings, fixed, rounded};

use crate::common::columns::{header, table};
use crate::common::terminal::counted;
use crate::game::incidents::{Counts, Incidents};
use crate::game::referee::RANDOM_OPENING_MOVES;
use crate::schedule::Findings;

/// The remarks that an answer may rest on, and the others.
pub(super) fn remarks(incidents: &Incidents, findings: &Findings) -> (Vec<String>, Vec<String>) {
    // The answer of a tournament is about its first two players.
    let about: Vec<&str> = match findings {
        Findings::Ratings(found) => found.players.iter().take(2).map(|it| &*it.name).collect(),
        _ => Vec::new(),
    };
    let is_league = matches!(findings, Findings::League(_));
    let Counts { games, forfeits, repeats, .. } = incidents.all;
    let mut about: Vec<(&str, Counts)> = about.iter().map(|&it| (it, incidents.of(it))).collect();
    if about.is_empty() {
        about.extend(incidents.players());
        about.sort_by_key(|&(name, _)| name);
    }
    let parts = |verb: &str, count: fn(&Counts) -> u64| -> Vec<String> {
        let shown = about.iter().filter(|(_, it)| it.matter(count(it))).take(4);
        shown
            .map(|(name, it)| format!("{name} {verb} {} of {} games", count(it), it.games))
            .collect()
    };
    let mut forfeited = parts("lost", |it| it.forfeits);
    if incidents.players().count() > 2 && !is_league {
        forfeited.extend(parts("won", |it| it.gifts));
    }
    const HOW: &str = "by a crash, an illegal move or the clock";
    let (mut first, mut last) = (Vec::new(), Vec::new());
    if is_league && !forfeited.is_empty() {
        first.push(format!("Forfeits, {HOW}, are not rated: {}.", forfeited.join("; ")));
    } else if is_league && forfeits > 0 {
        last.push(format!("Forfeits, {HOW}, are not rated: {forfeits} of {games} games."));
    } else if !forfeited.is_empty() {
        first.push(format!("This rests in part on forfeits, {HOW}: {}.", forfeited.join("; ")));
    } else if forfeits > 0 {
        last.push(format!("Forfeits, {HOW}, count as losses: {forfeits} of {games} games."));
    }
    if repeats > 0 {
        let matter = about.iter().any(|(_, counts)| counts.matter(counts.repeats));
        let fate = match findings {
            Findings::SelfPlayed(_) => "",
            Findings::Komis(found) if found.extent.games + repeats > games => "",
            _ => ", and did not count again",
        };
        (if matter { &mut first } else { &mut last }).push(format!(
            "{repeats} of the {games} games repeated an earlier one move for move{fate}."
        ));
    }
    if incidents.varied > 0 {
        last.push(format!(
            "{} began with {RANDOM_OPENING_MOVES} random moves, as the players repeated themselves.",
            counted(incidents.varied, "game")
        ));
    }
    (first, last)
}

/// A player's CPU seconds a game and a move, where those are known.
pub(super) fn cpu_seconds(counts: Counts) -> [Option<f64>; 2] {
    let a_game = (counts.timed > 0).then(|| counts.seconds / counts.timed as f64);
    [a_game, counts.seconds_a_move.mean()].map(|seconds| Some(rounded(seconds?, 9)))
}

pub(super) fn cpu_table(ratings: &Ratings, incidents: &Incidents) -> String {
    let mut rows = vec![header(&["CPU time", "s a game", "ms a move", "games timed"])];
    for name in ratings.players.iter().map(|player| player.name.clone()) {
        let counts = incidents.of(&name);
        if let [Some(a_game), a_move] = cpu_seconds(counts) {
            rows.push(vec![
                name,
                fixed(a_game, 4),
                a_move.map_or("unknown".to_owned(), |it| fixed(1000.0 * it, 3)),
                counts.timed.to_string(),
            ]);
        }
    }
    if rows.len() > 1 { table("l", &rows) } else { String::new() }
}
