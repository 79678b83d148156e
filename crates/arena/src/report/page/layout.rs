//! The report itself: the answer first, then what bears it out, then the games and the experiment.

use std::path::Path;

use minijinja::{Value, context};

use super::charts::{Chart, Part};
use super::markup::{grouped, percent, shorten, significant};
use super::sources::Sources;
use super::template::{figure, render};
use super::{Unfinished, games, tables};
use crate::Result;
use crate::common::settings::Table;
use crate::experiment::Experiment;
use crate::game::record::Reason;
use crate::player::gtp::hide_env;
use crate::report::Summary;
use crate::schedule::{Findings, Kind, sprt::Tested};

/// The moves of the games get what the rest of the page leaves of this many bytes.
const MAX_BYTES: usize = 4_500_000;
/// The most characters shown of the experiment, and of the terminal's output.
const MAX_QUOTED: usize = 100_000;

pub(super) fn html(
    sources: &Sources,
    summary: &Summary,
    charts: &[(Part, Chart)],
    path: &Path,
) -> Result<String> {
    let figures =
        |part| Value::from_iter(charts.iter().filter(|it| it.0 == part).map(|it| figure(&it.1)));
    let experiments = sources.runs.iter().map(|(folder, _)| {
        (folder.path.display().to_string(), quote(&without_env(&folder.text), sources.runs.len()))
    });
    let page = context! {
        terms => terms(sources),
        unfinished => unfinished(sources),
        gain => gain(sources),
        facts => (sources.survey.games > 0).then(|| facts(sources)),
        answer_charts => figures(Part::Answer),
        game_charts => figures(Part::Games),
        details => tables::details(sources),
        cross => tables::cross(sources),
        players => tables::players(sources),
        forfeits => tables::forfeits(sources),
        experiments => Value::from_iter(experiments),
        printed => quote(&summary.to_string(), 1),
    };
    let spent = render("report", summary, context! { data => "", ..page.clone() }).len();
    let (data, replayed) = games::listed(sources, path, MAX_BYTES.saturating_sub(spent))?;
    Ok(render("report", summary, context! { data, sample => sample(sources, replayed), ..page }))
}

fn without_env(experiment: &str) -> String {
    let mut table: Table = experiment.parse().expect("the folder was opened with this text");
    match hide_env(&mut table) {
        true => format!("# The values of `env` are left out of this copy.\n{table}"),
        false => experiment.to_owned(),
    }
}

/// A sequential test answers with its verdict alone.
fn gain(sources: &Sources) -> Option<String> {
    let Findings::Test(Tested { names: [one, other], ratings, .. }) = sources.findings else {
        return None;
    };
    let lead = ratings.lead(ratings.find(one)?, ratings.find(other)?)?;
    let [one, other] = [one, other].map(|name| shorten(name, 200));
    Some(format!("The gain of {one} over {other} is {}.", lead.describe(0, "Elo")))
}

fn unfinished(sources: &Sources) -> Vec<String> {
    let words = |(number, (_, unfinished)): (usize, &(_, Unfinished))| {
        let (played, length) = (*unfinished)?;
        let run =
            if sources.runs.len() > 1 { format!("Run {number}") } else { "This run".to_owned() };
        let bound = length.bound();
        Some(format!(
            "{run} is not finished: it has {} of {bound}{} games, and its figures may change.",
            grouped(played),
            grouped(length.games())
        ))
    };
    (1..).zip(&sources.runs).filter_map(words).collect()
}

/// As much of a text as is shown, when so many share the room, and whether there is more.
fn quote(text: &str, sharing: usize) -> (String, bool) {
    let mut rest = text.chars();
    (rest.by_ref().take(MAX_QUOTED / sharing).collect(), rest.next().is_some())
}

fn terms(sources: &Sources) -> Vec<String> {
    let experiment: &Experiment = match sources.runs[..] {
        [(only, _)] => &only.experiment,
        _ => return vec![format!("{} runs", sources.runs.len()), sources.board()],
    };
    let kind = match experiment.plan.kind() {
        Kind::Sprt => "Sequential test",
        Kind::Handicap => "Handicap search",
        Kind::Tune => "Tuning run",
        Kind::Rank => "Rank search",
        Kind::League => "League",
        Kind::Selfplay => "Self-play",
        Kind::Tournament if experiment.players.len() == 2 => "Match",
        Kind::Tournament => "Tournament",
    };
    let mut terms = vec![
        kind.to_owned(),
        sources.board(),
        format!("{} rules", capitalised(experiment.rules.name())),
    ];
    if !matches!(experiment.plan.kind(), Kind::Handicap | Kind::Rank) {
        terms.push(format!("komi {}", significant(experiment.komi.points())));
    }
    if experiment.handicap > 0 {
        terms.push(format!("handicap {}", experiment.handicap));
    }
    terms
}

fn capitalised(name: &str) -> String {
    if name == "aga" {
        return name.to_uppercase();
    }
    let word = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('-').map(word).collect::<Vec<_>>().join("-")
}

fn facts(sources: &Sources) -> Vec<(&'static str, String)> {
    let survey = &sources.survey;
    let cpu = match survey.players.values().map(|effort| effort.seconds).sum::<f64>() {
        seconds @ ..120.0 => format!("{} s", significant(seconds)),
        seconds @ ..7200.0 => format!("{} min", significant(seconds / 60.0)),
        seconds => format!("{} h", significant(seconds / 3600.0)),
    };
    let ended = |reason| survey.reasons.get(&reason).copied().unwrap_or_default();
    let share = |games: u64| percent(games as f64 / survey.games as f64);
    let mishaps = survey.reasons.iter().filter(|it| it.0.is_mishap()).map(|it| it.1).sum();
    let mut facts = vec![
        ("games played", grouped(survey.games)),
        ("CPU time", cpu),
        ("won by Black", share(survey.black_wins)),
        ("resigned", share(ended(Reason::Resign))),
        (if mishaps > 0 { "forfeited or void" } else { "forfeits" }, grouped(mishaps)),
    ];
    if let games @ 1.. = ended(Reason::Adjudicated) {
        facts.push(("adjudicated", share(games)));
    }
    facts
}

/// What the list lacks, if anything.
fn sample(sources: &Sources, replayed: usize) -> String {
    let (survey, mut words) = (&sources.survey, String::new());
    let (listed, all) = (survey.index.len() as u64, grouped(survey.games));
    if listed < survey.games {
        words += &format!("The list has the first {} of the {all} games. ", grouped(listed));
    }
    if (replayed as u64) < survey.games {
        words += &format!(
            "A sample of {} of the {all} games can be replayed here, and the rest link to their files. ",
            grouped(replayed as u64)
        );
    }
    words
}
