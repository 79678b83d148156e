//! The tables: the cross table, the players, and the forfeits.

use std::collections::HashMap;

use super::findings::{Findings, Measure, count, list, text};
use super::markup::{Text, grouped, percent, shorten, significant};
use super::survey::{MISHAPS_LISTED, is_mishap};

const MOST_IN_CROSS_TABLE: usize = 30;
const NAME_CHARS: usize = 80;

fn name(name: &str) -> Text<String> {
    Text(shorten(name, NAME_CHARS))
}

fn section(id: &str, title: &str, caption: &str, head: &str, rows: &str) -> String {
    format!(
        "<section id=\"{id}\"><h2>{title}</h2><p class=\"caption\">{caption}</p>\
         <div class=\"scroll\"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>\
         </div></section>\n"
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
        head += &format!("<th title=\"{}\">{number}</th>", name(player));
        let cells: String = names.iter().map(|&other| cell(scores.get(&(player, other)))).collect();
        rows +=
            &format!("<tr><th class=\"name\"><b>{number}</b> {}</th>{cells}</tr>", name(player));
    }
    let mut caption =
        "Each row's score against each column, then its wins, losses and any draws.".to_owned();
    if names.len() < players.len() {
        caption += &format!(" These are the first {} of {} players.", names.len(), players.len());
    }
    (!scores.is_empty()).then(|| section("cross", "Cross table", &caption, &head, &rows))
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

/// What each player spent, in the summary's order where it has one.
pub(super) fn players(findings: &Findings) -> Option<String> {
    let rated = list(findings.json, "players");
    let place: HashMap<&str, usize> = rated.iter().map(|it| text(it, "name")).zip(0..).collect();
    let mut efforts: Vec<_> = findings.survey.players.iter().collect();
    efforts.sort_by_key(|&(name, _)| (place.get(name.as_str()).unwrap_or(&usize::MAX), name));
    let elo = |player: &str| Measure::read(&rated[*place.get(player)?], "elo");
    let has_elo = efforts.iter().any(|(player, _)| elo(player).is_some());
    let row = |&(player, effort): &(&String, &super::survey::Effort)| {
        let cells = [
            has_elo.then(|| elo(player).map(|elo| elo.words(0)).unwrap_or_default()),
            Some(grouped(effort.games)),
            Some(significant(effort.seconds / effort.games as f64)),
            Some(significant(effort.per_move(effort.playouts as f64).round())),
            Some(grouped(effort.forfeits)),
        ];
        let cells: String = cells.iter().flatten().map(|it| format!("<td>{it}</td>")).collect();
        format!("<tr><th class=\"name\">{}</th>{cells}</tr>", name(player))
    };
    let head = format!(
        "<th class=\"name\">Player</th>{}<th>Games</th><th>CPU seconds a game</th>\
         <th>Playouts a move</th><th>Forfeits</th>",
        if has_elo { "<th>Elo (95%)</th>" } else { "" }
    );
    let rows: String = efforts.iter().map(row).collect();
    let caption = "Time is what each spent choosing moves. Only built-in players count playouts.";
    (!efforts.is_empty()).then(|| section("players", "Players", caption, &head, &rows))
}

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
    (total > 0).then(|| section("forfeits", "Forfeits and void games", &caption, head, &rows))
}
