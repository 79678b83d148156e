//! The records of three servers that do not write SGF: Tygem's GIB, WBaduk's NGF and Pandanet's UGF.
//!
//! None of them has a published specification. What is known of them comes from real files, and from
//! the notes in Andries Brouwer's sgfutils. A file holds one game, and its main line is read.

mod gib;
mod ngf;
mod ugf;

use super::record::Setup;
use super::{MAX_NODES, Record, SgfError};
use crate::parse::excerpt;
use crate::{Bitset, Color, Encoding, Komi, Move, Point, Size, handicap};

/// A format shows within this many bytes.
const HEAD: usize = 2048;
const MISFIT: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Gib,
    Ngf,
    Ugf,
}

/// Whether a file that begins with this text is in GIB, NGF or UGF.
pub fn is_server_record(text: &str) -> bool {
    Format::of(text.as_bytes()).is_some()
}

impl Format {
    pub(super) fn of(bytes: &[u8]) -> Option<Format> {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]);
        let first = lines(&head).find(|it| !it.text.is_empty() && !it.text.starts_with('#'))?;
        match first.text {
            "\\HS" => Some(Format::Gib),
            "[Header]" => ["Hdcp=", "PlayerB=", "[Data]"]
                .iter()
                .any(|it| head.contains(it))
                .then_some(Format::Ugf),
            _ => ngf::is_one(&head).then_some(Format::Ngf),
        }
    }

    /// `whole` is the encoding of a byte order mark, and `otherwise` that of a file that declares none.
    pub(super) fn read(
        self,
        bytes: &[u8],
        (whole, otherwise): (Option<Encoding>, Encoding),
        needs_players: bool,
    ) -> Result<Record, SgfError> {
        let declared = matches!(self, Format::Ugf).then(|| ugf::encoding(bytes)).flatten();
        let encoding = whole.or(declared).unwrap_or(otherwise);
        let (text, _) = encoding.decode(bytes);
        let mut draft = Draft { record: Record::empty(Size::MAX), encoding, needs_players };
        match self {
            Format::Gib => gib::read(&text, &mut draft),
            Format::Ngf => ngf::read(&text, &mut draft),
            Format::Ugf => ugf::read(&text, &mut draft),
        }?;
        let Draft { mut record, .. } = draft;
        record.notes.resize(record.moves.len(), Default::default());
        Ok(record)
    }
}

/// Some or all of a line, without the space around it.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    number: usize,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let is_filler = |c: char| c.is_whitespace() || c.is_control();
    let texts = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    texts.zip(1..).map(move |(text, number)| Line { text: text.trim_matches(is_filler), number })
}

impl<'a> Line<'a> {
    fn with(self, text: &'a str) -> Line<'a> {
        Line { text: text.trim(), ..self }
    }

    fn error(self, problem: &str) -> SgfError {
        SgfError::at(self.number, format!("`{}` {problem}", excerpt(self.text)))
    }

    fn parsed<T: std::str::FromStr>(self, what: &str) -> Result<T, SgfError> {
        self.text.parse().map_err(|_| self.error(&format!("is not {what}")))
    }

    fn size(self) -> Result<Size, SgfError> {
        self.parsed("a board from 2x2 to 19x19")
    }

    fn komi(self, points: impl Fn(f64) -> f64) -> Result<Komi, SgfError> {
        Komi::from_points(points(self.parsed("a komi")?)).map_err(|_| self.error("is not a komi"))
    }
}

struct Draft {
    record: Record,
    encoding: Encoding,
    needs_players: bool,
}

impl Draft {
    fn warn(&mut self, line: Line, remark: &str) {
        self.record.warnings.push(line.error(remark).to_string());
    }

    /// A name, a rank or a result, which must fit the encoding unless only the play matters.
    fn text(&self, line: Line) -> Result<Option<String>, SgfError> {
        if self.needs_players && line.text.contains(MISFIT) {
            let problem = format!("`{}` is not {} text", excerpt(line.text), self.encoding);
            return Err(SgfError::Misfit { line: line.number, problem });
        }
        Ok(Some(line.text.replace(char::is_control, " ")).filter(|text| !text.is_empty()))
    }

    /// The game's title, which is dropped if it does not fit the encoding.
    fn event(&mut self, line: Line) {
        if line.text.contains(MISFIT) {
            self.record.has_misfits = true;
            self.warn(line, &format!("is not {} text; the moves are not affected", self.encoding));
        } else if !line.text.is_empty() {
            self.record.info.event = Some(line.text.replace(char::is_control, " "));
        }
    }

    fn player(&mut self, color: Color, name: Line, rank: Option<String>) -> Result<(), SgfError> {
        let (name, info) = (self.text(name)?, &mut self.record.info);
        match color {
            Color::Black => (info.black, info.black_rank) = (name, rank),
            Color::White => (info.white, info.white_rank) = (name, rank),
        }
        Ok(())
    }

    /// The date, from the first three numbers of the line or from eight digits together.
    fn date(&mut self, line: Line) {
        let numbers = line.text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        let [year, month, day] = match Vec::from_iter(numbers.take(3))[..] {
            [] => return,
            [all, ..] if all.len() == 8 => [&all[..4], &all[4..6], &all[6..]],
            [year, month, day] if year.len() == 4 => [year, month, day],
            _ => return self.warn(line, "is not a date; ignored"),
        };
        self.record.info.date = Some(format!("{year}-{month:0>2}-{day:0>2}"));
    }

    /// The point in this column and this row, both from 0 at the top left.
    fn point(&self, line: Line, across: i32, down: i32) -> Result<Point, SgfError> {
        let size = self.record.size;
        match [across, down].map(|it| usize::try_from(it).ok().filter(|&it| it < size.get())) {
            [Some(across), Some(down)] => Ok(Point::new(across, size.get() - 1 - down)),
            _ => Err(line.error(&format!("is off the {size}x{size} board"))),
        }
    }

    fn play(&mut self, line: Line, color: Color, mv: Move) -> Result<(), SgfError> {
        if self.record.moves.len() == MAX_NODES {
            return Err(SgfError::at(line.number, format!("the game has over {MAX_NODES} moves")));
        }
        self.record.moves.push((color, mv));
        Ok(())
    }

    /// Puts Black's stones on the board, with White to play.
    fn set_handicap(&mut self, stones: Bitset) {
        self.record.handicap = stones.len() as u32;
        let (added, to_play) = ([stones, Bitset::EMPTY], Some(Color::White));
        self.record.setups = vec![Setup { added, to_play, ..Setup::default() }];
    }

    /// The same for this many on the fixed points.
    fn fixed_handicap(&mut self, line: Line, stones: u32) -> Result<(), SgfError> {
        if stones >= 2 {
            let points = handicap::fixed(self.record.size, stones);
            let points = points.map_err(|cause| SgfError::at(line.number, cause.to_string()))?;
            self.set_handicap(points.into_iter().collect());
        }
        Ok(())
    }
}

fn second_game(line: Line) -> SgfError {
    line.error("begins a second game; keep each in a file of its own")
}
