//! A rank run, in words and in a table.

use oteai_core::{Rank, RankName, Size};
use oteai_mcts::Rung;
use oteai_stats::anchors::{ANCHOR_COUNT, Line};
use oteai_stats::spacing::Spacing;
use oteai_stats::{Estimate, ranks, rounded};

use super::Summary;
use super::handicap::shortfalls;
use crate::common::columns::{header, paragraphs, table};
use crate::common::terminal::counted;
use crate::schedule::rank::Ranked;

/// Where the fair games are listed if no rank is named, in stones from the player's rank.
const LISTED: [f64; 6] = [6.0, 4.0, 2.0, -2.0, -4.0, -6.0];

/// Whether anybody has that rank: a rung, or a person.
fn exists(steps: i32) -> bool {
    Rung::nearest(steps.into()).ranks_above_20k() == steps
        || Rank::WEAKEST.stronger_by(steps).is_some()
}

/// Nobody is ranked above 9 dan.
fn of_people(height: f64) -> RankName {
    RankName((height.round() as i32).min(Rank::STRONGEST.steps_above(Rank::WEAKEST)))
}

pub(super) fn name_among_people(height: f64) -> String {
    of_people(height).to_string()
}

/// What is known of a player's rank among people.
pub(super) fn sentence(name: &str, rank: Option<Estimate>, size: Size, games: u64) -> String {
    let (board, games) = (format!("on {0}x{0}", size.get()), counted(games, "game"));
    match rank.map(|it| (it.value, it.floor(), it.ceiling())) {
        Some((height, Some(low), Some(high))) => {
            let [low, high] = [low, high].map(of_people);
            format!("{name} is {:#} {board} (95%: {low} to {high}; {games}).", of_people(height))
        }
        Some((_, Some(low), None)) => {
            format!("{name} is {:#} or stronger {board} (95%; {games}).", of_people(low))
        }
        Some((_, None, Some(high))) => {
            format!("{name} is {:#} or weaker {board} (95%; {games}).", of_people(high))
        }
        _ => format!("The rank of {name} {board} is not known yet ({games})."),
    }
}

/// The rank among people, and then the narrower one of the games.
pub(super) fn answer(found: &Ranked) -> String {
    let people = among_people(found).map(|it| it.0);
    let first = sentence(&found.name, people, found.extent.scale.size, found.extent.games);
    let ends =
        |it: Estimate| [Some(it.value), it.floor(), it.ceiling()].map(|it| it.map(ranks::name));
    let among_rungs = match found.height.map(ends) {
        Some([Some(rung), Some(low), Some(high)]) => {
            format!("even with the rung {rung} (95%: {low} to {high})")
        }
        Some([_, Some(low), None]) => format!("above the rung {low} (95%)"),
        Some([_, None, Some(high)]) => format!("below the rung {high} (95%)"),
        _ => return first,
    };
    format!("{first}\nThat is among people. Among Oteai's own players it is {among_rungs}.")
}

/// The remark that goes with ranks that rest on the rungs.
pub(super) fn scale_remark(version: u32) -> String {
    let line = Line::of_the_anchors(version);
    let [low, high] = [0.0, 20.0].map(|it| name_among_people(line.at(it)));
    match line.bend().map(ranks::name) {
        Some(bend) => format!(
            "These are people's ranks up to {bend}, though style can move a bot by several. \
             A bot of 1d on this scale would be roughly {high} among people."
        ),
        None => format!(
            "Among people, a bot of 20k on this scale would be roughly {low}, and one of 1d {high}."
        ),
    }
}

/// The conversion, to be stated with every rank that rests on it.
pub(super) fn conversion(lines: usize, spacing: Spacing, height: f64) -> String {
    let ranks = rounded(spacing.at(height), 2);
    let plural = if ranks == 1.0 { "" } else { "s" };
    let place = match spacing.is_even() {
        true => String::new(),
        false => format!(" at {}, as between the rungs", ranks::name(height)),
    };
    format!("a stone on {lines}x{lines} is taken as {ranks} rank{plural}{place}")
}

/// The player's height among the rungs, if the games bound it on both sides.
pub(super) fn measured(found: &Ranked) -> Option<Estimate> {
    found.height.filter(|it| it.bound.is_none())
}

/// Its rank among people, and the error that the anchors alone leave.
pub(super) fn among_people(found: &Ranked) -> Option<(Estimate, f64)> {
    found.height.map(|height| Line::of_the_anchors(found.version).among_people(height))
}

/// The ranks whose fair games are listed unasked.
pub(super) fn listed(found: &Ranked) -> Vec<i32> {
    let near = |it: Estimate| LISTED.map(|by| found.spacing.above(it.value, by).round() as i32);
    let near = measured(found).filter(|_| found.against.is_empty()).into_iter().flat_map(near);
    near.filter(|&it| exists(it) && found.fair_game(it).is_some()).collect()
}

pub(super) fn summary(found: &Ranked) -> Summary {
    let fair = |&other: &i32| {
        let terms = match found.fair_game(other) {
            Some((true, terms)) => format!("{} takes Black with {terms}", found.name),
            Some((false, terms)) => format!("{} takes White with {terms}", found.name),
            None if measured(found).is_some() => "no handicap is large enough".to_owned(),
            None => "not known".to_owned(),
        };
        [ranks::name(other.into()), terms]
    };
    let named = found.against.iter().map(fair);
    let mut lines = vec![answer(found)];
    lines.extend(named.map(|[rank, terms]| format!("Fair game against the rung {rank}: {terms}.")));
    let mut rows = vec![header(&["rung", "fair game"])];
    rows.extend(listed(found).iter().map(|other| fair(other).to_vec()));
    let fair_table = if rows.len() > 1 { table("rl", &rows) } else { String::new() };
    let notes = notes(found);
    let details = paragraphs([fair_table, notes.join("\n")]);
    Summary { answer: lines.join("\n"), details, notes, ..Summary::default() }
}

fn people_remark(found: &Ranked) -> Option<String> {
    Some(match among_people(found)? {
        (Estimate { bound: None, .. }, error) => format!(
            "The rank among people rests on {ANCHOR_COUNT} bots with published ranks on 19x19. \
             Their disagreement is {error:.0} ranks either way, which more games cannot narrow."
        ),
        _ if measured(found).is_none() => return None,
        _ => "No bot of about that strength has a published rank, so its rank among people has only a bound."
            .to_owned(),
    })
}

fn notes(found: &Ranked) -> Vec<String> {
    let (scale, mut notes) = (found.extent.scale, Vec::new());
    notes.extend(people_remark(found));
    if found.played_on > 0 {
        notes.push(format!(
            "It resigned {}, and played on when it was asked again.",
            counted(found.played_on, "game")
        ));
    }
    if found.resigned * 10 > found.extent.games {
        notes.push(format!(
            "It lost {} by resigning. The rungs make mistakes to the very end, so it may rank higher with its resigning off.",
            counted(found.resigned, "game")
        ));
    }
    notes.push(format!(
        "Komi {} is taken as fair ({} rules), and {}.",
        scale.fair,
        scale.rules,
        conversion(scale.size.get(), found.spacing, found.level())
    ));
    notes.extend(shortfalls(&found.extent));
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_rank_among_people_is_named_above_9_dan() {
        let said = sentence("a", Some(Estimate::around(22.0, 9.0)), Size::new(19).unwrap(), 60);
        assert_eq!(said, "a is 3 dan on 19x19 (95%: 7k to 9d; 60 games).");
    }
}
