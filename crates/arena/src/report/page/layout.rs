//! The page itself: the answer first, then what bears it out, then the games and the experiment.

use minijinja::{Environment, Value, context};
use serde::Serialize;

use super::charts::{Chart, Part};
use super::markup::{Text, grouped, percent, shorten, significant};
use super::sources::Sources;
use super::{WIDTH, games, tables};
use crate::Result;
use crate::game::record::Reason;
use crate::report::Summary;
use crate::store::Folder;

/// The page stays under this many bytes: the list of games gets what the rest leaves.
const MAX_BYTES: usize = 4_500_000;
/// The most characters shown of the experiment, and of the terminal's output.
const MAX_QUOTED: usize = 100_000;
/// The width of a chart on a phone. A wide one scaled down would have unreadable text.
const PHONE_WIDTH: f64 = 360.0;
const STYLE: &str = include_str!("assets/report.css");
const VIEWER: &str = include_str!("assets/viewer.html");
const SCRIPT: &str = concat!(
    include_str!("assets/board.js"),
    include_str!("assets/viewer.js"),
    include_str!("assets/games.js"),
    include_str!("assets/save.js"),
);

#[derive(Serialize)]
struct Figure<'a> {
    name: &'a str,
    title: &'a str,
    caption: &'a str,
    wide: String,
    narrow: String,
}

pub(super) fn html(
    folder: &Folder,
    summary: &Summary,
    sources: &Sources,
    charts: &[(Part, Chart)],
) -> Result<String> {
    let figures =
        |part| Vec::from_iter(charts.iter().filter(|it| it.0 == part).map(|it| figure(&it.1)));
    let answer = summary.answer.trim();
    let (headline, rest) = answer.split_once('\n').unwrap_or((answer, ""));
    let page = context! {
        title => shorten(headline, 200),
        headline => shorten(headline, 2000),
        lede => paragraphs(rest.lines()),
        warnings => paragraphs(summary.warnings.iter().map(String::as_str)),
        notes => paragraphs(summary.notes.iter().map(String::as_str)),
        terms => terms(sources),
        facts => data((sources.survey.games > 0).then(|| facts(sources))),
        answer_charts => data(figures(Part::Answer)),
        game_charts => data(figures(Part::Games)),
        cross => data(tables::cross(sources)),
        players => data(tables::players(sources)),
        forfeits => data(tables::forfeits(sources)),
        experiment => data(quote(&folder.text)),
        printed => data(quote(&summary.to_string())),
        style => STYLE,
        viewer => VIEWER,
        script => SCRIPT,
    };
    let spent = render(context! { data => "", ..page.clone() }).len();
    let (data, listed) = games::listed(folder, &sources.survey, MAX_BYTES.saturating_sub(spent))?;
    Ok(render(context! { data, sample => sample(sources, listed), ..page }))
}

fn data(value: impl Serialize) -> Value {
    Value::from(minijinja::value::Serde(value))
}

fn render(page: Value) -> String {
    let mut templates = Environment::new();
    templates.set_formatter(|out, _, value| match value.is_safe() {
        true => Ok(write!(out, "{value}")?),
        false => Ok(write!(out, "{}", Text(value.to_string()))?),
    });
    templates.render_str(include_str!("assets/page.html"), page).expect("the template is sound")
}

fn figure(Chart { name, title, caption, plot }: &Chart) -> Figure<'_> {
    Figure {
        name,
        title,
        caption,
        wide: plot.svg(title, WIDTH),
        narrow: plot.svg(title, PHONE_WIDTH),
    }
}

/// The first of these texts, each at a length that a page can bear.
fn paragraphs<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    texts.filter(|text| !text.trim().is_empty()).take(30).map(|text| shorten(text, 2000)).collect()
}

/// As much of a text as is shown, and whether there is more.
fn quote(text: &str) -> (&str, bool) {
    text.char_indices().nth(MAX_QUOTED).map_or((text, false), |(end, _)| (&text[..end], true))
}

fn terms(sources: &Sources) -> Vec<String> {
    let experiment = sources.experiment;
    let kind = match experiment.kind.table {
        "sprt" => "Sequential test",
        "handicap" => "Handicap search",
        "tune" => "Tuning run",
        "selfplay" => "Self-play",
        _ if experiment.players.len() == 2 => "Match",
        _ => "Tournament",
    };
    let mut terms = vec![
        kind.to_owned(),
        sources.board(),
        format!("{} rules", capitalised(experiment.rules.name())),
    ];
    if experiment.kind.table != "handicap" {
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

fn facts(sources: &Sources) -> [(&'static str, String); 5] {
    let survey = &sources.survey;
    let cpu = match survey.players.values().map(|effort| effort.seconds).sum::<f64>() {
        seconds @ ..120.0 => format!("{} s", significant(seconds)),
        seconds @ ..7200.0 => format!("{} min", significant(seconds / 60.0)),
        seconds => format!("{} h", significant(seconds / 3600.0)),
    };
    let ended = |reason| survey.reasons.get(&reason).copied().unwrap_or_default();
    let share = |games: u64| percent(games as f64 / survey.games as f64);
    let mishaps = survey.games - ended(Reason::Score) - ended(Reason::Resign);
    [
        ("games played", grouped(survey.games)),
        ("CPU time", cpu),
        ("won by Black", share(survey.black_wins)),
        ("resigned", share(ended(Reason::Resign))),
        (if mishaps > 0 { "forfeited or void" } else { "forfeits" }, grouped(mishaps)),
    ]
}

/// Which games the list holds, unless it holds them all.
fn sample(sources: &Sources, listed: usize) -> Option<String> {
    let survey = &sources.survey;
    let (shown, all) = (grouped(listed as u64), grouped(survey.games));
    (listed as u64 != survey.games).then(|| match survey.mishaps.len().min(listed) {
        0 => format!("This list is a random sample of {shown} of the {all} games."),
        first => format!(
            "This list is a sample of {shown} of the {all} games: {first} forfeited or void ones, \
             and the rest drawn at random."
        ),
    })
}
