//! Cutting a stream of bytes into games, and decoding each.
//!
//! Decoding comes before parsing, because in Shift JIS, GBK and Big5 the second byte of a character
//! can be `]` or `\`. But only parsing shows where a game ends, and the next may declare another
//! encoding. So a window is decoded and parsed, and doubled until it holds a whole game.

use std::borrow::Cow;
use std::io::{Chain, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::servers::Format;
use super::syntax::{self, Broken, MainLine, Place};
use super::{MAX_BYTES, Record, SgfError, reader};
use crate::Encoding;

/// This many bytes are read at a time, and `CA` must come within them.
const CHUNK: usize = 1 << 16;
/// A window is stretched this far to end at a `)`. Most games end at their first.
const STRETCH: usize = 4096;
/// What a game can begin with, and a variation does not.
const ROOT_PROPERTIES: [&[u8]; 10] =
    [b"GM[", b"FF[", b"CA[", b"AP[", b"SZ[", b"KM[", b"PB[", b"PW[", b"GN[", b"EV["];

/// The games of a file of any length, read one at a time. There is always at least one item.
///
/// A game that cannot be read is one error among the others.
pub struct Reader<R> {
    source: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    bytes: Vec<u8>,
    /// How many of the `bytes` are done with, and the line that they end in.
    start: usize,
    line: usize,
    is_all_read: bool,
    /// The encoding of the whole file, or else that of the games without `CA`.
    whole: Option<Encoding>,
    otherwise: Encoding,
    needs_players: bool,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    AtStart,
    BetweenGames,
    /// Inside a game that broke the grammar.
    Lost,
    Ended,
}

/// The text of one game.
struct Tree<'a> {
    text: &'a str,
    start: Place,
    /// If some bytes did not fit: the encoding, in words.
    misfit: Option<String>,
    needs_players: bool,
}

impl<R: Read> Reader<R> {
    /// A game's encoding is the one that the file's byte order mark declares, or else its `CA`,
    /// or else `encoding`.
    pub fn new(mut source: R, encoding: Encoding) -> Result<Self, SgfError> {
        let mut first = Vec::new();
        source.by_ref().take(3).read_to_end(&mut first)?;
        // UTF-16 has no `CA` that could be found before it is decoded.
        let is_wide = |it: &Encoding| it.0.output_encoding() != it.0;
        let whole = Encoding::of_mark(&first).or(Some(encoding).filter(is_wide));
        Ok(Reader {
            source: whole.unwrap_or_default().transcoder(Cursor::new(first).chain(source)),
            bytes: Vec::new(),
            start: 0,
            line: 1,
            is_all_read: false,
            whole: whole.map(|_| Encoding::default()),
            otherwise: encoding,
            needs_players: true,
            state: State::AtStart,
        })
    }

    /// For when only the play matters: names, ranks and results that do not fit the encoding are
    /// then no worse than such comments.
    pub fn ignoring_players(self) -> Self {
        Reader { needs_players: false, ..self }
    }

    /// Gives `visit` every line of play, from the root to a leaf, with the number of its game tree
    /// from 0. The first error ends the reading, and so does a tree that is cut short.
    pub fn variations<E: From<SgfError>>(
        mut self,
        mut visit: impl FnMut(usize, Record) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(record) = self.server_record()? {
            return visit(0, record);
        }
        for number in 0.. {
            let visited = self.next_tree(|tree, main_line| {
                if let Some(line) = main_line.cut_short {
                    let problem = "the game has no closing `)`; is the file cut short?";
                    return Err(SgfError::at(line, problem).into());
                }
                let mut visited = Ok(());
                let parsed = syntax::next_game(tree.text, tree.start, &mut |line| {
                    visited = tree.record(line).map_err(E::from).and_then(|it| visit(number, it));
                    visited.is_ok()
                });
                visited.and(parsed.map(drop).map_err(|broken| broken.error.into()))
            });
            let Some(visited) = visited? else { break };
            visited?;
        }
        Ok(())
    }

    /// The one game of a file that is in a server's own format.
    fn server_record(&mut self) -> Result<Option<Record>, SgfError> {
        if self.state != State::AtStart {
            return Ok(None);
        }
        self.state = State::Ended;
        self.fill(CHUNK)?;
        let Some(format) = Format::of(self.rest()) else {
            self.state = State::AtStart;
            return Ok(None);
        };
        self.fill(usize::MAX)?;
        format.read(self.rest(), (self.whole, self.otherwise), self.needs_players).map(Some)
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    /// Reads on until this many bytes are waiting, or the file ends.
    fn fill(&mut self, wanted: usize) -> Result<(), SgfError> {
        while self.rest().len() < wanted && !self.is_all_read {
            if self.rest().len() > MAX_BYTES + 2 * CHUNK {
                return Err(SgfError::TooLarge);
            }
            self.bytes.drain(..std::mem::take(&mut self.start));
            let read = self.source.by_ref().take(CHUNK as u64).read_to_end(&mut self.bytes)?;
            self.is_all_read = read < CHUNK;
        }
        Ok(())
    }

    /// The first place at or after `from` that holds a `wanted` byte.
    fn find(
        &mut self,
        mut from: usize,
        wanted: fn(&u8) -> bool,
    ) -> Result<Option<usize>, SgfError> {
        loop {
            self.fill(from + 1)?;
            let Some(unseen @ [_, ..]) = self.rest().get(from..) else { return Ok(None) };
            match unseen.iter().position(wanted) {
                Some(at) => return Ok(Some(from + at)),
                None => from += unseen.len(),
            }
        }
    }

    /// The length of a window of at least `least` bytes. It ends in `)` or `;`, which the parser
    /// never looks past to understand what came before.
    fn window(&mut self, least: usize) -> Result<usize, SgfError> {
        self.fill(least + STRETCH + 1)?;
        let near = self.rest().iter().skip(least).take(STRETCH).position(|&byte| byte == b')');
        let last = match near {
            Some(at) => Some(least + at),
            None => self.find(least, |byte| b");".contains(byte))?,
        };
        Ok(last.map_or(self.rest().len(), |last| last + 1))
    }

    fn skip_to_a_root(&mut self) -> Result<(), SgfError> {
        let mut from = 0;
        while let Some(bracket) = self.find(from, |&byte| byte == b'(')? {
            self.fill(bracket + STRETCH)?;
            let node = self.rest()[bracket + 1..].trim_ascii_start().strip_prefix(b";");
            let node = node.unwrap_or_default().trim_ascii_start();
            if ROOT_PROPERTIES.iter().any(|name| node.starts_with(name)) {
                self.line += self.rest()[..bracket].iter().filter(|&&byte| byte == b'\n').count();
                self.start += bracket;
                return Ok(());
            }
            from = bracket + 1;
        }
        self.start = self.bytes.len();
        Ok(())
    }

    /// What `take` makes of the next game and its main line.
    fn next_tree<T>(
        &mut self,
        take: impl FnOnce(&Tree, &MainLine) -> T,
    ) -> Result<Option<T>, SgfError> {
        let state = std::mem::replace(&mut self.state, State::Ended);
        match state {
            State::Ended => return Ok(None),
            State::Lost => self.skip_to_a_root()?,
            State::AtStart | State::BetweenGames => {}
        }
        self.fill(CHUNK)?;
        let declared = self.whole.or_else(|| declared(self.rest()));
        let encoding = declared.unwrap_or(self.otherwise);
        let in_words = || match declared {
            Some(_) => format!("{encoding} text, as the file declares"),
            None => format!("{encoding} text"),
        };
        let (start, mut length) = (Place { offset: 0, line: self.line }, 0);
        loop {
            if length > MAX_BYTES {
                return Err(SgfError::TooLarge);
            }
            length = self.window((2 * length).min(MAX_BYTES))?;
            let window = &self.bytes[self.start..][..length];
            let is_last = self.is_all_read && length == self.rest().len();
            let (text, has_misfits) = encoding.0.decode_without_bom_handling(window);
            let measure = |end: Place| match text {
                Cow::Borrowed(_) => (end.offset, false),
                _ if end.offset == text.len() => (length, has_misfits),
                _ => bytes_behind(end.offset, window, encoding),
            };
            match syntax::next_game(&text, start, &mut |_| false) {
                Ok(Some((main_line, end))) if is_last || !main_line.ran_out => {
                    let (used, has_misfits) = measure(end);
                    let (text, misfit) = (&text[..end.offset], has_misfits.then(in_words));
                    let tree = Tree { text, start, misfit, needs_players: self.needs_players };
                    (self.start, self.line) = (self.start + used, end.line);
                    self.state = State::BetweenGames;
                    return Ok(Some(take(&tree, &main_line)));
                }
                Ok(None) if is_last && length > MAX_BYTES => return Err(SgfError::TooLarge),
                Ok(None) if is_last && state == State::AtStart => return Err(SgfError::NoGame),
                Ok(None) if is_last => return Ok(None),
                Err(Broken { error, place, ran_out }) if is_last || !ran_out => {
                    let (used, had_misfits) = measure(place);
                    (self.start, self.line) = (self.start + used, place.line);
                    self.state = if ran_out { State::Ended } else { State::Lost };
                    if had_misfits || has_misfits && ran_out {
                        let problem = format!("the game is not {}", in_words());
                        return Err(SgfError::Misfit { line: place.line, problem });
                    }
                    return Err(error);
                }
                _ => {}
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, SgfError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.server_record().transpose().or_else(|| {
            let tree = self.next_tree(|tree, main_line| tree.record(main_line));
            tree.unwrap_or_else(|it| Some(Err(it)))
        })
    }
}

impl Tree<'_> {
    fn record(&self, line: &MainLine) -> Result<Record, SgfError> {
        let Some(encoding) = &self.misfit else { return reader::record(line) };
        // The `\` may be half of a character. If it is, the value has swallowed what follows it.
        if let Some(at) = syntax::doubtful_escape(self.text) {
            let line = self.start.line + self.text[..at].matches('\n').count();
            let problem = format!("a value is not {encoding}, so its end cannot be found");
            return Err(SgfError::Misfit { line, problem });
        }
        let misfits = || line.nodes.iter().flatten().filter(|it| it.raw.contains('\u{fffd}'));
        let matters = |name: &str| match name {
            "PB" | "PW" | "BR" | "WR" | "RE" => self.needs_players,
            other => ["SZ", "KM", "KO", "HA", "RU", "B", "W", "AB", "AW", "AE"].contains(&other),
        };
        if let Some(property) = misfits().find(|it| matters(&it.name)) {
            let problem = format!("{} is not {encoding}", property.quoted());
            return Err(SgfError::Misfit { line: property.line, problem });
        }
        let mut record = reader::record(line)?;
        if let Some(property) = misfits().next() {
            record.has_misfits = true;
            let remark = format!("is not {encoding}; the moves are not affected");
            record.warnings.push(property.error(&remark).to_string());
        }
        Ok(record)
    }
}

/// How many bytes of a window make this much of its text, and whether any of them did not fit.
fn bytes_behind(text_length: usize, window: &[u8], encoding: Encoding) -> (usize, bool) {
    let mut decoder = encoding.0.new_decoder_without_bom_handling();
    let (mut used, mut made, mut has_misfits) = (0, 0, false);
    while made < text_length && used < window.len() {
        let (_, _, more, misfit) =
            decoder.decode_to_utf8(&window[used..=used], &mut [0; 32], false);
        (used, made, has_misfits) = (used + 1, made + more, has_misfits || misfit);
    }
    (used, has_misfits)
}

/// The encoding that `CA` names in the first game of these bytes, before any variation.
fn declared(bytes: &[u8]) -> Option<Encoding> {
    let bytes = &bytes[..bytes.len().min(CHUNK)];
    let bracket = bytes.iter().position(|&byte| byte == b'(')?;
    let mut is_in_root = false;
    for at in bracket..bytes.len() {
        let sides = || (bytes[..at].trim_ascii_end(), bytes[at + 1..].trim_ascii_start());
        match bytes[at] {
            b'[' => match sides() {
                ([.., before, b'C', b'A'], value) if !before.is_ascii_uppercase() => {
                    let name = &value[..value.iter().take(40).position(|&byte| byte == b']')?];
                    let named: Encoding = str::from_utf8(name).ok()?.parse().ok()?;
                    // A file in which this can be read is not UTF-16, whatever it says.
                    return Some(Encoding(named.0.output_encoding()));
                }
                _ => is_in_root = true,
            },
            b'(' if is_in_root && matches!(sides(), (_, [b';', ..]) | ([.., b']', b')'], _)) => {
                break;
            }
            _ => {}
        }
    }
    None
}
