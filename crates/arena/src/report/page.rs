//! The page itself: the answer first, then what bears it out, then the games and the experiment.

use super::charts::{Chart, Part};
use super::findings::{Findings, list};
use super::markup::{Text, grouped, paragraphs, percent, shorten, significant};
use super::{WIDTH, games, tables};
use crate::error::Result;
use crate::record::Reason;
use crate::store::Folder;
use crate::summary::Summary;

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

pub(super) fn html(
    folder: &Folder,
    summary: &Summary,
    findings: &Findings,
    charts: &[(Part, Chart)],
) -> Result<String> {
    let figures = |part| -> String {
        charts.iter().filter(|(its, _)| *its == part).map(|(_, chart)| figure(chart)).collect()
    };
    let above = [
        Some(header(summary, findings)),
        Some(figures(Part::Answer)),
        tables::cross(findings),
        tables::players(findings),
        Some(figures(Part::Games)),
        tables::forfeits(findings),
    ];
    let above: String = above.into_iter().flatten().collect();
    let below = appendix(folder, summary);
    let spent = above.len() + below.len() + STYLE.len() + VIEWER.len() + SCRIPT.len();
    let (data, listed) = games::listed(folder, &findings.survey, MAX_BYTES.saturating_sub(spent))?;
    let (title, list) = (Text(shorten(headline(summary).0, 200)), game_list(findings, listed));
    Ok(format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta property="og:title" content="{title}"><link rel="icon" href="data:,">
<title>{title}</title>
<style>{STYLE}</style></head>
<body><main>
{above}{list}{below}</main>
{VIEWER}<script type="application/json" id="data">{data}</script>
<script>"use strict";
{SCRIPT}</script></body></html>
"#
    ))
}

/// The answer's first line, and the rest of it.
fn headline(summary: &Summary) -> (&str, &str) {
    let answer = summary.answer.trim();
    answer.split_once('\n').unwrap_or((answer, ""))
}

fn header(summary: &Summary, findings: &Findings) -> String {
    let (experiment, survey) = (findings.experiment, &findings.survey);
    let kind = match experiment.kind.table {
        "sprt" => "Sequential test",
        "handicap" => "Handicap search",
        "tune" => "Tuning run",
        _ if experiment.players.len() == 2 => "Match",
        _ => "Tournament",
    };
    let mut terms = vec![
        kind.to_owned(),
        findings.board(),
        format!("{} rules", capitalised(experiment.rules.name())),
    ];
    if experiment.kind.table != "handicap" {
        terms.push(format!("komi {}", significant(experiment.komi.points())));
    }
    if experiment.handicap > 0 {
        terms.push(format!("handicap {}", experiment.handicap));
    }
    let (first, rest) = headline(summary);
    let rest = paragraphs("lede", rest.lines());
    let warnings = list(findings.json, "warnings").iter().filter_map(|warning| warning.as_str());
    let notes = paragraphs("note warning", warnings);
    let facts = facts(findings);
    format!(
        "<header><p class=\"terms\"><span class=\"logo\">Oteai</span>{}</p><h1>{}</h1>{rest}{}{notes}\
         </header>\n",
        terms.join(" · "),
        Text(shorten(first, 2000)),
        if survey.games > 0 { &facts } else { "" },
    )
}

fn capitalised(name: &str) -> String {
    if name == "aga" {
        return name.to_uppercase();
    }
    let word = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('-').map(word).collect::<Vec<_>>().join("-")
}

fn facts(findings: &Findings) -> String {
    let survey = &findings.survey;
    let cpu = match survey.players.values().map(|effort| effort.seconds).sum::<f64>() {
        seconds @ ..120.0 => format!("{} s", significant(seconds)),
        seconds @ ..7200.0 => format!("{} min", significant(seconds / 60.0)),
        seconds => format!("{} h", significant(seconds / 3600.0)),
    };
    let ended = |reason| survey.reasons.get(&reason).copied().unwrap_or_default();
    let share = |games: u64| percent(games as f64 / survey.games as f64);
    let mishaps = survey.games - ended(Reason::Score) - ended(Reason::Resign);
    let facts = [
        ("games played", grouped(survey.games)),
        ("CPU time", cpu),
        ("won by Black", share(survey.black_wins)),
        ("resigned", share(ended(Reason::Resign))),
        (if mishaps > 0 { "forfeited or void" } else { "forfeits" }, grouped(mishaps)),
    ];
    let fact = |(name, value): &(&str, String)| {
        format!("<div><dt>{name}</dt><dd>{}</dd></div>", Text(value))
    };
    format!("<dl class=\"facts\">{}</dl>", facts.iter().map(fact).collect::<String>())
}

fn figure(Chart { name, title, caption, plot }: &Chart) -> String {
    format!(
        "<figure id=\"{name}\"><h2>{}</h2><button class=\"save\">Save SVG</button>\
         <div class=\"wide\">{}</div><div class=\"narrow\">{}</div>\
         <figcaption class=\"caption\">{}</figcaption></figure>\n",
        Text(title),
        plot.svg(title, WIDTH),
        plot.svg(title, PHONE_WIDTH),
        Text(caption)
    )
}

fn game_list(findings: &Findings, listed: usize) -> String {
    let survey = &findings.survey;
    let (shown, all) = (grouped(listed as u64), grouped(survey.games));
    let scope = match survey.mishaps.len().min(listed) {
        _ if survey.games == 0 => return String::new(),
        _ if listed as u64 == survey.games => String::new(),
        0 => format!("This list is a random sample of {shown} of the {all} games."),
        first => format!(
            "This list is a sample of {shown} of the {all} games: {first} forfeited or void ones, \
             and the rest drawn at random."
        ),
    };
    let rest = if scope.is_empty() { "" } else { " Everything above is from all of them. " };
    format!(
        "<section id=\"games\"><h2>Games</h2><p class=\"caption\">{scope}{rest}Choose a heading to \
         sort, or a game to replay it.</p><noscript>The list needs JavaScript.</noscript>\
         <input type=\"search\" placeholder=\"Filter by player or result\" aria-label=\"Filter\">\
         <div class=\"scroll\"><table><thead><tr></tr></thead><tbody></tbody></table></div>\
         <p class=\"more\"><button>Show more</button> <span class=\"caption\"></span></p></section>\n"
    )
}

fn appendix(folder: &Folder, summary: &Summary) -> String {
    let quote = |text: &str, whole: &str| match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => {
            format!("<pre>{}</pre><p>The rest is in {whole}.</p>", Text(&text[..end]))
        }
        None => format!("<pre>{}</pre>", Text(text)),
    };
    format!(
        "<section id=\"experiment\"><h2>The experiment</h2><p class=\"caption\">Save this as a \
         file and give it to <code>oteai run</code> to repeat the run.</p>{}\
         <details><summary>The result as the terminal showed it</summary>{}</details></section>\n",
        quote(&folder.text, "experiment.toml"),
        quote(&summary.to_string(), "the command's output"),
    )
}
