//! The games that the page's list and viewer get, as compact JSON. `assets/games.js` reads it.
//!
//! Every game is a row of numbers in `index`. Those that can be replayed are in `games` too.

use std::path::Path;

use indexmap::IndexSet;
use oteai_core::sgf::{self, Note};
use oteai_core::{Color, Game, Move, Point};
use serde_json::{Value, json};

use super::markup::{script_json, shorten};
use super::order;
use super::sources::Sources;
use super::survey::Key;
use crate::Result;
use crate::game::parse_vertices;
use crate::game::record::{GameRecord, Reason, Winner};
use crate::game::referee::DEAD_STONES;
use crate::store::Library;

const MOST_INDEXED: usize = 1_000_000;

/// The size, the komi in half points, the handicap and the rules.
type Terms = (usize, i32, u32, &'static str);
/// The result as SGF has it, and the reason.
type Ending = (String, String);

/// What the list shows of each game. A value that many share is kept once, and a row has its place.
#[derive(Default)]
pub(super) struct Index {
    names: IndexSet<String>,
    settings: IndexSet<(usize, Terms)>,
    endings: IndexSet<Ending>,
    /// Each game's run and id; then its Black, White, setting, ending and moves.
    rows: Vec<(Key, [u32; 5])>,
}

impl Index {
    pub(super) fn add(&mut self, run: usize, it: &GameRecord) {
        let terms = (it.size.get(), it.komi.half_points(), it.handicap, it.rules.name());
        let ending = (result(it), it.reason.to_string());
        self.list((run, it.game), [&it.black, &it.white], terms, ending, it.moves as usize);
    }

    pub(super) fn list(
        &mut self,
        key: Key,
        names: [&String; 2],
        terms: Terms,
        ending: Ending,
        moves: usize,
    ) {
        if self.rows.len() < MOST_INDEXED {
            let [black, white] = names.map(|name| self.names.insert_full(name.clone()).0);
            let setting = self.settings.insert_full((key.0, terms)).0;
            let ending = self.endings.insert_full(ending).0;
            self.rows.push((key, [black, white, setting, ending, moves].map(|it| it as u32)));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// `collection` gives the number of the file that holds a game, or 0 if it has its own.
    pub(super) fn json(&self, collection: impl Fn(usize, u64) -> u32) -> Value {
        let row = |&((run, id), cells): &(Key, [u32; 5])| {
            [id].into_iter().chain(cells.into_iter().chain([collection(run, id)]).map(u64::from))
        };
        let mut in_order = Vec::from_iter(0..self.names.len());
        in_order.sort_by_cached_key(|&at| order::of_name(&self.names[at]));
        json!({
            "names": Vec::from_iter(&self.names),
            "order": in_order,
            "settings": Vec::from_iter(&self.settings),
            "endings": Vec::from_iter(&self.endings),
            "index": Vec::from_iter(self.rows.iter().flat_map(row)),
            "runs": [],
        })
    }
}

/// The list's JSON, and the number of games whose moves are in it. They get what is left of `budget`
/// bytes, and at least a fifth of it.
pub(super) fn listed(sources: &Sources, page: &Path, budget: usize) -> Result<(String, usize)> {
    let libraries = sources.runs.iter().map(|(folder, _)| Library::open(&folder.path, |_| true));
    let mut libraries = libraries.collect::<Result<Vec<Library>>>()?;
    let mut all = sources.survey.index.json(|run, id| libraries[run].collection(id).unwrap_or(0));
    all["runs"] =
        sources.runs.iter().map(|(folder, _)| link(page, &folder.path.join("sgf"))).collect();
    let (mut games, mut room) =
        (Vec::new(), budget.saturating_sub(script_json(&all).len()).max(budget / 5));
    for ((run, id), record) in sources.survey.sample() {
        let read = libraries[run].get(id).and_then(|text| sgf::read(text.as_bytes()).ok());
        let played = read.and_then(|read| {
            Some(replay(&read.replay().ok()?, read.notes(), read.info.comment.as_deref()))
        });
        let game =
            json!({ "run": run, "id": id, "note": shorten(&record.note, 400), "record": played });
        let Some(left) = room.checked_sub(script_json(&game).len() + 1) else { break };
        room = left;
        games.push(game);
    }
    let count = games.len();
    all["games"] = games.into();
    Ok((script_json(&all), count))
}

/// The way from a page to a folder, if that exists, as the names along it.
fn link(page: &Path, folder: &Path) -> Option<Vec<String>> {
    let from = std::path::absolute(page).ok()?.parent()?.canonicalize().ok()?;
    let to = folder.canonicalize().ok()?;
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(shared).map(|_| "..".to_owned());
    let down = to.iter().skip(shared).map(|name| name.to_string_lossy().into_owned());
    // No way leads to another drive.
    (shared > 0).then(|| up.chain(down).collect())
}

fn result(record: &GameRecord) -> String {
    match (record.winner, record.margin, record.reason) {
        (Winner::Draw | Winner::Void, ..) => record.winner.to_string(),
        (winner, Some(margin), _) => format!("{winner}+{}", margin.abs()),
        (winner, None, Reason::Resign) => format!("{winner}+R"),
        (winner, None, Reason::Time) => format!("{winner}+T"),
        (winner, None, Reason::Adjudicated) => format!("{winner}+"),
        (winner, None, _) => format!("{winner}+F"),
    }
}

/// Two letters a move: the column, in upper case for White, and the row from the bottom. `z` is a pass.
pub(super) fn spell(moves: impl IntoIterator<Item = (Color, Move)>) -> String {
    let letters = moves.into_iter().flat_map(|(color, mv)| {
        let (col, row) = mv.point().map_or((25, 25), |point| (point.col(), point.row()));
        [if color == Color::Black { b'a' } else { b'A' } + col as u8, b'a' + row as u8]
    });
    letters.map(char::from).collect()
}

/// `comment` is the record's own, which may list the dead stones.
pub(super) fn replay(game: &Game, notes: &[Note], comment: Option<&str>) -> Value {
    let dead = comment.and_then(|it| it.strip_prefix(DEAD_STONES));
    let dead: Vec<Point> = dead.and_then(parse_vertices).unwrap_or_default();
    // Two digits a move: Black's chance in per cent, up to 99, or dashes for none.
    let rate = |note: &Note| match note.black_win_rate {
        Some(rate) => format!("{:02.0}", (rate * 100.0).clamp(0.0, 99.0)),
        None => "--".into(),
    };
    let rates: String = notes.iter().map(rate).collect();
    json!({
        "stones": spell(game.initial_board().placements()),
        "moves": spell(game.moves().iter().copied()),
        "rates": rates.trim_end_matches('-'),
        "dead": spell(dead.into_iter().map(|it| (Color::Black, it.into()))),
    })
}
