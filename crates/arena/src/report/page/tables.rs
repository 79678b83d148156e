//! The cells of the page's tables: the findings, the cross table, the players, and the forfeits.

use std::collections::HashMap;

use minijinja::{Value, context};
use oteai_stats::{Estimate, Score};

use super::markup::{grouped, in_words, percent, shorten, significant};
use super::order;
use super::sources::Sources;
use super::survey::{Effort, Key, MISHAPS_LISTED};
use crate::common::columns::header;
use crate::game::record::GameRecord;
use crate::report::tune;
use crate::schedule::{Findings, league::Version};

const MOST_IN_CROSS_TABLE: usize = 30;
const MOST_VERSIONS: usize = 1000;

/// A name, cut after the punctuation of a spec. It wraps there, which keeps numbers whole on a phone.
pub(super) fn name(name: &str) -> Vec<String> {
    shorten(name, 200).split_inclusive([':', '=', ',']).map(str::to_owned).collect()
}

fn row(player: &str, cells: impl Iterator<Item: Into<Value>>) -> Value {
    context! { name => name(player), cells => Value::from_iter(cells) }
}

/// The figures behind the answer, where its charts do not give them. `names` is the title of the
/// first column, and `columns` has each other's, with its class.
pub(super) fn details(sources: &Sources) -> Option<Value> {
    let (title, caption, names, classes, rows) = match sources.findings {
        Findings::Tuned(found) if found.has_evidence && found.calibration.is_none() => {
            let (rows, note) = tune::effects(found);
            (
                "Parameters",
                note,
                "Parameter",
                &["", "", "minor", "minor", "minor", "minor"][..],
                rows,
            )
        }
        Findings::League(season) if season.versions.iter().any(|it| it.gain.is_some()) => {
            let lead = |lead: &Option<(String, Estimate)>| match lead {
                Some((other, lead)) => [shorten(other, 200), in_words(*lead, 0)],
                None => Default::default(),
            };
            let row = |it: &Version| {
                [&[it.name.clone()][..], &lead(&it.gain), &lead(&it.regression)].concat()
            };
            let titles = header(&["", "Follows", "Elo over that", "Weaker than", "Elo gap"]);
            let newest =
                season.versions.iter().rev().filter(|it| it.gain.is_some()).take(MOST_VERSIONS);
            let mut caption = "Each version against the one before it, and against an earlier one \
                               that is shown to be stronger, with 95% intervals."
                .to_owned();
            if season.versions.len() > MOST_VERSIONS + 1 {
                caption += &format!(" These are the newest {}.", grouped(MOST_VERSIONS as u64));
            }
            let rows = [titles].into_iter().chain(newest.map(row)).collect();
            ("Versions", caption, "Version", &["name", "roomy", "name minor", "minor"][..], rows)
        }
        _ => return None,
    };
    let capital = |title: &String| title[..1].to_uppercase() + &title[1..];
    let columns = Value::from_iter(rows[0][1..].iter().map(capital).zip(classes.iter().copied()));
    let rows = Value::from_iter(rows[1..].iter().map(|it| row(&it[0], it[1..].iter())));
    Some(context! { title, caption, names, columns, rows })
}

/// What each player scored against each other, strongest first.
pub(super) fn cross(sources: &Sources) -> Option<Value> {
    let ratings = sources.findings.ratings().filter(|ratings| !ratings.players.is_empty())?;
    let meeting = |score: Score| {
        let share = score.points() / score.games() as f64;
        let counts =
            [score.wins, score.losses].into_iter().chain(Some(score.draws).filter(|&it| it > 0));
        context! {
            is_ahead => share >= 0.5,
            // From 0, even, to 1, a perfect score for either side.
            lead => format!("{:.2}", (2.0 * share - 1.0).abs()),
            share => percent(share),
            counts => Value::from_iter(counts.map(grouped)),
        }
    };
    let shown = 0..ratings.players.len().min(MOST_IN_CROSS_TABLE);
    let rows = shown.clone().map(|one| {
        let meetings = shown.clone().map(|other| ratings.score(one, other).map(meeting));
        row(&ratings.players[one].name, meetings)
    });
    Some(context! { rows => Value::from_iter(rows), players => ratings.players.len() })
}

/// A title, a class, and each player's cell. A column with no cell is left out.
type Column<'a> = (&'static str, &'static str, &'a dyn Fn(&str, &Effort) -> Option<String>);

/// How each player did and what it spent, in the order of the findings where they have one.
pub(super) fn players(sources: &Sources) -> Option<Value> {
    let ratings = sources.findings.ratings();
    let place: HashMap<&str, usize> = match sources.findings {
        Findings::Gaps(found) => found.players.iter().map(|it| &*it.name).zip(0..).collect(),
        _ => ratings.iter().flat_map(|it| &it.players).map(|it| &*it.name).zip(0..).collect(),
    };
    let mut efforts: Vec<_> = sources.survey.players.iter().collect();
    efforts.sort_by_cached_key(|&(name, _)| {
        (place.get(name.as_str()).unwrap_or(&usize::MAX), order::of_name(name))
    });
    let elo = |player: &str| {
        let elo = ratings?.players[*place.get(player)?].elo;
        Some(in_words(elo, 0) + if elo.bound.is_none() { "" } else { " *" })
    };
    let los = |player: &str| {
        let (ratings, at) = (ratings?, *place.get(player)?);
        let chance = ratings.players.get(at + 1).and_then(|_| ratings.superiority(at, at + 1))?;
        Some(percent(chance.clamp(1e-9, 1.0 - 1e-9)))
    };
    let columns: [Column; 6] = [
        ("Elo (95%)", "roomy", &|player, _| elo(player)),
        ("LOS", "", &|player, _| los(player)),
        ("Games", "minor", &|_, it| Some(grouped(it.games))),
        ("CPU seconds a game", "minor", &|_, it| Some(significant(it.seconds / it.sides as f64))),
        ("Playouts a move", "minor", &|_, it| {
            it.playouts_a_move.mean().filter(|&mean| mean > 0.0).map(|it| significant(it.round()))
        }),
        ("Forfeits", "minor", &|_, it| (it.forfeits > 0).then(|| grouped(it.forfeits))),
    ];
    let mut columns = columns.to_vec();
    columns.retain(|(.., cell)| efforts.iter().any(|(player, it)| cell(player, it).is_some()));
    let rows = Value::from_iter(efforts.iter().map(|(player, it)| {
        row(player, columns.iter().map(|(.., cell)| cell(player, it).unwrap_or_default()))
    }));
    let columns = Value::from_iter(columns.iter().map(|&(title, class, _)| (title, class)));
    (!efforts.is_empty()).then(|| context! { columns, rows })
}

/// The games that did not end on the board: each one's name in the list, its reason and its note.
pub(super) fn forfeits(sources: &Sources) -> Option<Value> {
    let survey = &sources.survey;
    let mut reasons: Vec<_> = survey.reasons.iter().filter(|(it, _)| it.is_mishap()).collect();
    reasons.sort_by_key(|(reason, _)| reason.to_string());
    let total: u64 = reasons.iter().map(|(_, count)| **count).sum();
    let each: Vec<_> =
        reasons.iter().map(|(it, count)| format!("{it} {}", grouped(**count))).collect();
    let mut caption =
        format!("{} of {} games: {}.", grouped(total), grouped(survey.games), each.join(", "));
    if total > MISHAPS_LISTED as u64 {
        caption += &format!(" These are the first {MISHAPS_LISTED}.");
    }
    let row = |(&(run, id), it): (&Key, &GameRecord)| {
        let name =
            if sources.runs.len() > 1 { format!("{}-{id}", run + 1) } else { id.to_string() };
        (name, it.reason.to_string(), shorten(&it.note, 400))
    };
    (total > 0)
        .then(|| context! { caption, rows => Vec::from_iter(survey.mishaps.iter().map(row)) })
}
