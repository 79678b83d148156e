//! The games that the page's list and viewer get, as compact JSON. `assets/games.js` reads it.

use std::collections::HashMap;

use oteai_core::{Color, Move, Point, sgf};
use serde_json::{Value, json};

use super::markup::{script_json, shorten};
use super::survey::Survey;
use crate::Result;
use crate::game::parse_vertices;
use crate::game::record::{GameRecord, Reason, Winner};
use crate::game::referee::DEAD_STONES;
use crate::store::Folder;

/// The list's JSON, of about `budget` bytes at most, and the number of games in it.
pub(super) fn listed(folder: &Folder, survey: &Survey, budget: usize) -> Result<(String, usize)> {
    let sample = survey.sample();
    let records = folder.sgf(&sample.iter().map(|record| record.game).collect::<Vec<_>>())?;
    let (mut games, mut names, mut bytes) = (Vec::new(), Vec::new(), 0);
    let mut numbers = HashMap::new();
    for record in sample {
        let [black, white] = [&record.black, &record.white].map(|name| {
            *numbers.entry(name).or_insert_with(|| {
                let short = Value::from(shorten(name, 80));
                bytes += script_json(&short).len();
                names.push(short);
                names.len() - 1
            })
        });
        let mut game = json!({
            "id": record.game,
            "black": black,
            "white": white,
            "size": record.size.get(),
            "komi": record.komi.points(),
            "handicap": record.handicap,
            "result": result(record),
            "margin": record.margin,
            "length": record.moves,
            "note": shorten(&record.note, 400),
        });
        if let Some(read) = records.get(&record.game).and_then(|it| sgf::read(it.as_bytes()).ok()) {
            game["record"] = replay(&read).unwrap_or_default();
        }
        bytes += script_json(&game).len() + 1;
        if bytes > budget {
            break;
        }
        games.push(game);
    }
    let count = games.len();
    let all = Value::from_iter([("names", Value::Array(names)), ("games", Value::Array(games))]);
    Ok((script_json(&all), count))
}

fn result(record: &GameRecord) -> String {
    match (record.winner, record.margin, record.reason) {
        (Winner::Draw | Winner::Void, ..) => record.winner.to_string(),
        (winner, Some(margin), _) => format!("{winner}+{}", margin.abs()),
        (winner, None, Reason::Resign) => format!("{winner}+R"),
        (winner, None, reason) => format!("{winner}+{reason}"),
    }
}

/// Two letters: the column, in upper case for White, and the row from the bottom. `z` is a pass.
fn spell(color: Color, mv: Move) -> [char; 2] {
    let (col, row) = mv.point().map_or((25, 25), |point| (point.col(), point.row()));
    let first = if color == Color::Black { b'a' } else { b'A' };
    [(first + col as u8).into(), (b'a' + row as u8).into()]
}

fn replay(record: &sgf::Record) -> Option<Value> {
    let start = record.replay_to(0).ok()?;
    let stones = Color::BOTH.into_iter().flat_map(|color| {
        start.board().stones(color).iter().flat_map(move |point| spell(color, point.into()))
    });
    let dead = record.info.comment.as_deref().and_then(|it| it.strip_prefix(DEAD_STONES));
    let dead: Vec<Point> = dead.and_then(parse_vertices).unwrap_or_default();
    // Two digits a move: Black's chance in per cent, up to 99, or dashes for none.
    let rate = |note: &sgf::Note| match note.black_win_rate {
        Some(rate) => format!("{:02.0}", (rate * 100.0).clamp(0.0, 99.0)),
        None => "--".into(),
    };
    let rates: String = record.notes().iter().map(rate).collect();
    Some(json!({
        "stones": stones.collect::<String>(),
        "moves": record.moves().iter().flat_map(|&(color, mv)| spell(color, mv)).collect::<String>(),
        "rates": rates.trim_end_matches('-'),
        "dead": dead.into_iter().flat_map(|it| spell(Color::Black, it.into())).collect::<String>(),
    }))
}
