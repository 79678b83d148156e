//! What the columns of a results table mean, by their titles.

use std::borrow::Cow;

use csv::ByteRecord;

use super::cells::{is_blank, number, quotable, refusal, size, text};
use crate::common::columns::listed;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Black,
    White,
    Winner,
    Result,
    Size,
    Komi,
    Handicap,
    Rules,
    Opening,
    OpeningMoves,
    Id,
    Seed,
    Moves,
    Fingerprint,
    Margin,
    Reason,
    BlackSeconds,
    WhiteSeconds,
    // Only a club's ranks use these, so nothing that is wrong with them stops the rating.
    Date,
    BlackRank,
    WhiteRank,
}

/// The titles of each field, best first, in lower case and without spaces or punctuation.
const TITLES: [(Field, &[&str]); 21] = [
    (Field::Black, &["black", "blackplayer", "playerblack", "blackname", "pb"]),
    (Field::White, &["white", "whiteplayer", "playerwhite", "whitename", "pw"]),
    (Field::Winner, &["winner", "wonby"]),
    (Field::Result, &["result", "outcome", "re"]),
    (Field::Size, &["size", "boardsize", "sz", "gobansize", "goban", "board"]),
    (Field::Komi, &["komi", "km", "komipoints", "compensation"]),
    (
        Field::Handicap,
        &["handicap", "handicapstones", "ha", "hcp", "handi", "hcap", "hc", "hdcp", "stones"],
    ),
    (Field::Rules, &["rules", "ruleset", "ru", "rule"]),
    (Field::Opening, &["opening", "openingid"]),
    (Field::OpeningMoves, &["openingmoves"]),
    (Field::Id, &["gameid", "game", "id", "gamenumber", "gameno", "url"]),
    (Field::Seed, &["seed"]),
    (Field::Moves, &["moves"]),
    (Field::Fingerprint, &["fingerprint"]),
    (Field::Margin, &["margin"]),
    (Field::Reason, &["reason", "termination"]),
    (Field::BlackSeconds, &["blackseconds"]),
    (Field::WhiteSeconds, &["whiteseconds"]),
    (
        Field::Date,
        &[
            "date",
            "dateplayed",
            "gamedate",
            "playedon",
            "dt",
            "datum",
            "datetime",
            "timestamp",
            "started",
        ],
    ),
    (
        Field::BlackRank,
        &["blackrank", "rankblack", "blacksrank", "blackgrade", "brank", "rankb", "br"],
    ),
    (
        Field::WhiteRank,
        &["whiterank", "rankwhite", "whitesrank", "whitegrade", "wrank", "rankw", "wr"],
    ),
];

/// A column with one of these in its title is known to have no bearing on the ratings.
const BYSTANDERS: [&str; 20] = [
    "date",
    "day",
    "year",
    "started",
    "round",
    "table",
    "event",
    "tournament",
    "note",
    "comment",
    "remark",
    "rank",
    "rating",
    "club",
    "team",
    "country",
    "place",
    "file",
    "sgf",
    "link",
];

pub(super) struct Columns {
    pub(super) places: [Option<usize>; TITLES.len()],
    /// The other columns, in the order of their titles.
    pub(super) others: Vec<usize>,
    /// The titles, as they are written, of the columns that may matter and are not understood.
    unused: Vec<String>,
    pub(super) width: usize,
}

pub(super) fn title(cell: &[u8]) -> String {
    let text = text(cell);
    let before_unit = text.split(['(', '[']).next().unwrap_or_default();
    before_unit.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a column's cells suit the meaning that its title may have. `Board` also numbers the
/// boards of a match from 1, and `Stones` may be those that were played or captured.
fn suits<'a>(title: &str, cells: impl Iterator<Item = Cow<'a, str>>) -> bool {
    let mut cells = cells.filter(|cell| !is_blank(cell) && self::title(cell.as_bytes()) != title);
    match title {
        "board" => cells.all(|cell| {
            size(&cell).is_some_and(|lines| number(&cell).is_none() || lines >= 5 && lines % 2 == 1)
        }),
        "stones" => cells.all(|cell| number(&cell).is_none_or(|stones| stones <= 25.0)),
        _ => true,
    }
}

/// Refuses a header in which one of these columns has the title of another.
pub(super) fn refuse_twins(header: &ByteRecord, used: impl Iterator<Item = usize>) -> Result<()> {
    let mut titles = used.map(|place| title(&header[place]));
    match titles.find(|one| header.iter().filter(|it| title(it) == *one).count() > 1) {
        Some(twin) => {
            Err(Error::input(format!("two columns are named `{twin}`")).hint("rename one"))
        }
        None => Ok(()),
    }
}

impl Columns {
    fn find(titles: &[String]) -> [Option<usize>; TITLES.len()] {
        let place = |wanted: &&str| titles.iter().position(|title| title == wanted);
        TITLES.map(|(_, spellings)| spellings.iter().find_map(place))
    }

    pub(super) fn is_header(cells: &ByteRecord) -> bool {
        let [black, white, winner, result, ..] =
            Self::find(&Vec::from_iter(cells.iter().map(title)));
        black.and(white).and(winner.or(result)).is_some()
    }

    /// `sample` has the first rows of the file.
    pub(super) fn new(header: &ByteRecord, sample: &[ByteRecord]) -> Result<Columns> {
        let titles: Vec<String> = header.iter().map(title).collect();
        let mut places = Self::find(&titles).map(|place| {
            let rows = sample.iter().skip_while(|row| *row != header).skip(1);
            let rows = rows.take_while(|row| !Self::is_header(row) || *row == header);
            place.filter(|&at| suits(&titles[at], rows.filter_map(|row| row.get(at)).map(text)))
        });
        refuse_twins(header, places[..Field::Date as usize].iter().flatten().copied())?;
        // `Black, Rank, White, Rank`.
        for (player, rank) in [(Field::Black, Field::BlackRank), (Field::White, Field::WhiteRank)] {
            let is_rank =
                |&at: &usize| titles.get(at).is_some_and(|it| it == "rank" || it == "grade");
            let beside = places[player as usize].map(|at| at + 1).filter(is_rank);
            let are_two = (0..titles.len()).filter(is_rank).count() == 2;
            places[rank as usize] = places[rank as usize].or(beside.filter(|_| are_two));
        }
        if places[Field::BlackRank as usize..].contains(&None)
            && titles.iter().any(|it| it == "rank")
        {
            places[Field::BlackRank as usize..].fill(None);
        }
        let is_other = |place: &usize| {
            !places[..Field::Margin as usize].contains(&Some(*place)) && !titles[*place].is_empty()
        };
        let mut others: Vec<usize> = (0..titles.len()).filter(is_other).collect();
        others.sort_by_key(|&place| &titles[place]);
        // Our own games.csv has columns for the run's sake.
        let is_ours = [Field::Seed, Field::Margin, Field::Reason]
            .iter()
            .all(|&it| places[it as usize].is_some());
        let may_matter = |&at: &usize| {
            let is_bystander = BYSTANDERS.iter().any(|word| titles[at].contains(word));
            !(is_ours || is_bystander || titles[at].is_empty() || places.contains(&Some(at)))
        };
        let written = |at| quotable(&text(&header[at]));
        Ok(Columns {
            places,
            others,
            unused: (0..titles.len()).filter(may_matter).map(written).collect(),
            width: titles.len(),
        })
    }

    pub(super) fn is_used(&self, place: usize) -> bool {
        self.places[..Field::Date as usize].contains(&Some(place))
    }

    /// A warning of the columns that are not understood, if there are any.
    pub(super) fn unused(&self) -> Option<String> {
        let titles = listed(self.unused.iter().map(|title| format!("`{title}`")));
        (!self.unused.is_empty()).then(|| {
            format!("not used: {titles} (rename any that holds the `size`, `komi`, `handicap` or `rules`)")
        })
    }

    pub(super) fn cell<'a>(&self, cells: &'a ByteRecord, field: Field) -> Cow<'a, str> {
        self.places[field as usize].and_then(|place| cells.get(place)).map(text).unwrap_or_default()
    }

    /// The value of a cell that may be blank.
    pub(super) fn optional<T>(
        &self,
        cells: &ByteRecord,
        field: Field,
        parse: impl Fn(&str) -> Option<T>,
        wanted: &str,
    ) -> Result<Option<T>> {
        let text = self.cell(cells, field);
        if text.is_empty() {
            return Ok(None);
        }
        match parse(&text) {
            None if !is_blank(&text) => Err(refusal(TITLES[field as usize].1[0], &text, wanted)),
            value => Ok(value),
        }
    }
}
