//! The tables: the cross table, the players, and the forfeits.

use std::collections::HashMap;

use serde_json::Value;

use super::findings::{Findings, Measure, count, list, text};
use super::markup::{Text, grouped, paragraphs, percent, shorten, significant};
use super::survey::{Effort, MISHAPS_LISTED};
use crate::referee::is_mishap;

const MOST_IN_CROSS_TABLE: usize = 30;
const NAME_CHARS: usize = 80;

/// A name that can wrap after the punctuation of a spec, which keeps numbers whole on a phone.
fn name(name: &str) -> String {
    let name = shorten(name, NAME_CHARS);
    let parts = name.split_inclusive([':', '=', ',']).map(|part| Text(part).to_string());
    parts.collect::<Vec<_>>().join("<wbr>")
}

/// A table under its title, with `after` below it. All of these are markup.
fn section(id: &str, title: &str, caption: &str, [head, rows, after]: [&str; 3]) -> String {
    format!(
        "<section id=\"{id}\"><h2>{title}</h2><p class=\"caption\">{caption}</p>\
         <div class=\"scroll\"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>\
         </div>{after}</section>\n"
    )
}

/// What each player scored against each other, strongest first.
pub(super) fn cross(findings: &Findings) -> Option<String> {
    let mut scores = HashMap::new();
    for pair in list(findings.json, "pairs").iter().filter(|pair| pair["opponent"].is_string()) {
        let (player, opponent) = (text(pair, "player"), text(pair, "opponent"));
        let [wins, losses, draws] = ["wins", "losses", "draws"].map(|key| count(pair, key));
        scores.insert((player, opponent), [wins, losses, draws]);
        scores.insert((opponent, player), [losses, wins, draws]);
    }
    let players = list(findings.json, "players");
    let names: Vec<&str> =
        players.iter().take(MOST_IN_CROSS_TABLE).map(|player| text(player, "name")).collect();
    let (mut head, mut rows) = ("<th class=\"name\">Player</th>".to_owned(), String::new());
    for (number, &player) in (1..).zip(&names) {
        head += &format!("<th title=\"{}\">{number}</th>", Text(shorten(player, NAME_CHARS)));
        let cells: String = names.iter().map(|&other| cell(scores.get(&(player, other)))).collect();
        rows +=
            &format!("<tr><th class=\"name\"><b>{number}</b> {}</th>{cells}</tr>", name(player));
    }
    let mut caption =
        "Each row's score against each column, then its wins, losses and any draws.".to_owned();
    if names.len() < players.len() {
        caption += &format!(" These are the first {} of {} players.", names.len(), players.len());
    }
    (!scores.is_empty()).then(|| section("cross", "Cross table", &caption, [&head, &rows, ""]))
}

fn cell(score: Option<&[u64; 3]>) -> String {
    let Some(&[wins, losses, draws]) = score.filter(|score| **score != [0; 3]) else {
        return "<td></td>".into();
    };
    let share = (wins as f64 + draws as f64 / 2.0) / (wins + losses + draws) as f64;
    let draws = if draws > 0 { format!("–{}", grouped(draws)) } else { String::new() };
    format!(
        "<td class=\"{}\" style=\"--lead:{:.2}\">{}<small>{}–{}{draws}</small></td>",
        if share >= 0.5 { "ahead" } else { "behind" },
        (2.0 * share - 1.0).abs(),
        Text(percent(share)),
        grouped(wins),
        grouped(losses)
    )
}

/// How each player did and what it spent, in the summary's order where it has one.
pub(super) fn players(findings: &Findings) -> Option<String> {
    let rated = list(findings.json, "players");
    let place: HashMap<&str, usize> = rated.iter().map(|it| text(it, "name")).zip(0..).collect();
    let mut efforts: Vec<_> = findings.survey.players.iter().collect();
    efforts.sort_by_key(|&(name, _)| (place.get(name.as_str()).unwrap_or(&usize::MAX), name));
    let elo = |player: &str| {
        let elo = Measure::read(&rated[*place.get(player)?], "elo")?;
        Some(elo.words(0) + if elo.is_bounded() { "" } else { " *" })
    };
    let mut superiority = HashMap::new();
    for pair in list(findings.json, "pairs") {
        let [one, other] = ["player", "opponent"].map(|key| place.get(text(pair, key)));
        if let (Some(&one), Some(&other), Some(los)) = (one, other, pair["los"].as_f64()) {
            superiority.extend([((one, other), los), ((other, one), 1.0 - los)]);
        }
    }
    let los = |player: &str| {
        let at = *place.get(player)?;
        Some(percent(superiority.get(&(at, at + 1))?.clamp(1e-9, 1.0 - 1e-9)))
    };
    let columns: [Column; 6] = [
        ("Elo (95%)", "minor", &|player, _| elo(player)),
        ("LOS", "minor", &|player, _| los(player)),
        ("Games", "", &|_, it| Some(grouped(it.games))),
        ("CPU seconds a game", "", &|_, it| Some(significant(it.seconds / it.sides as f64))),
        ("Playouts a move", "", &|_, it| {
            (it.playouts > 0).then(|| significant(it.per_move(it.playouts as f64).round()))
        }),
        ("Forfeits", "", &|_, it| (it.forfeits > 0).then(|| grouped(it.forfeits))),
    ];
    let mut head = "<th class=\"name\">Player</th>".to_owned();
    let opening =
        |(player, _): &(&String, _)| format!("<tr><th class=\"name\">{}</th>", name(player));
    let mut rows: Vec<String> = efforts.iter().map(opening).collect();
    for (title, class, cell) in columns {
        let cells: Vec<_> = efforts.iter().map(|(player, effort)| cell(player, effort)).collect();
        if cells.iter().any(Option::is_some) {
            head += &format!("<th class=\"{class}\">{title}</th>");
            for (row, cell) in rows.iter_mut().zip(cells) {
                *row += &format!("<td class=\"{class}\">{}</td>", Text(cell.unwrap_or_default()));
            }
        }
    }
    let notes = paragraphs("note", list(findings.json, "notes").iter().filter_map(Value::as_str));
    let caption = "CPU time is what each player spent choosing its moves.";
    let parts = [&*head, &(rows.join("</tr>") + "</tr>"), &notes];
    (!efforts.is_empty()).then(|| section("players", "Players", caption, parts))
}

/// A title, a class, and each player's cell. A column with no cell is left out.
type Column<'a> = (&'a str, &'a str, &'a dyn Fn(&str, &Effort) -> Option<String>);

/// The games that did not end on the board.
pub(super) fn forfeits(findings: &Findings) -> Option<String> {
    let survey = &findings.survey;
    let mut reasons: Vec<_> = survey.reasons.iter().filter(|(it, _)| is_mishap(**it)).collect();
    reasons.sort_by_key(|(reason, _)| reason.to_string());
    let total: u64 = reasons.iter().map(|(_, count)| **count).sum();
    let each: Vec<_> =
        reasons.iter().map(|(it, count)| format!("{it} {}", grouped(**count))).collect();
    let mut caption =
        format!("{} of {} games: {}.", grouped(total), grouped(survey.games), each.join(", "));
    if total > MISHAPS_LISTED as u64 {
        caption += &format!(" These are the first {MISHAPS_LISTED}.");
    }
    let row = |record: &crate::record::GameRecord| {
        let (game, note) = (record.game, Text(shorten(&record.note, 400)));
        format!(
            "<tr><td><a href=\"#game-{game}\">{game}</a></td><td class=\"words\">{}</td>\
             <td class=\"words long\">{note}</td></tr>",
            record.reason
        )
    };
    let head = "<th>Game</th><th class=\"words\">Reason</th><th class=\"words\">What happened</th>";
    let rows: String = survey.mishaps.values().map(row).collect();
    (total > 0).then(|| section("forfeits", "Forfeits and void games", &caption, [head, &rows, ""]))
}
