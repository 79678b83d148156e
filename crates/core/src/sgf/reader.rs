//! From the nodes of a main line to a [`Record`].

use super::record::Setup;
use super::syntax::{MainLine, Property};
use super::values::{could_be_hundredths, server_komi};
use super::writer::{APPLICATION, EXACT_RULES, win_rate_line};
use super::{GameInfo, Note, Record, SgfError};
use crate::parse::decimal;
use crate::{Bitset, Color, Komi, Move, Rules, Size, amount, handicap, rule_names};

pub(super) fn record(line: &MainLine<'_>) -> Result<Record, SgfError> {
    if let Some(game) =
        line.find("GM").filter(|game| game.leading_number().is_some_and(|n| n != 1.0))
    {
        return Err(game.error("is a game other than Go, which is `GM[1]`"));
    }
    let size = line.find("SZ").map_or(Ok(Size::MAX), |size| {
        size.raw.parse().map_err(|_| size.error("is not a square board from 2x2 to 19x19"))
    })?;
    let mut record = Record {
        info: GameInfo::default(),
        size,
        komi: None,
        rules: None,
        handicap: 0,
        warnings: Vec::new(),
        moves: Vec::new(),
        notes: Vec::new(),
        setups: Vec::new(),
        allows_suicide: false,
    };
    if line.cut_short {
        record.warnings.push("the game has no closing `)`; the file may be cut short".into());
    }
    record.read_info(line);
    record.read_komi(line);
    for node in &line.nodes {
        record.read_setup(node)?;
        record.read_moves(node)?;
    }
    record.read_handicap(line);
    record.read_rules(line);
    Ok(record)
}

impl<'a> MainLine<'a> {
    /// The first value of a property that is not blank. Game information may be in any node.
    fn find(&self, name: &str) -> Option<&Property<'a>> {
        self.nodes.iter().flatten().find(|found| found.name == name && !found.raw.trim().is_empty())
    }

    fn is_written_by(&self, program: &str) -> bool {
        self.find("AP").is_some_and(|found| found.raw.contains(program))
    }
}

impl Record {
    fn warn(&mut self, property: &Property<'_>, remark: &str) {
        self.warnings.push(property.error(remark).to_string());
    }

    fn read_info(&mut self, line: &MainLine<'_>) {
        let text = |name| line.find(name).and_then(Property::line_of_text);
        self.info = GameInfo {
            black: text("PB"),
            white: text("PW"),
            black_rank: text("BR"),
            white_rank: text("WR"),
            name: text("GN"),
            event: text("EV"),
            date: text("DT"),
            result: text("RE").and_then(|result| result.parse().ok()),
            main_time: line.find("TM").and_then(|time| decimal(time.raw)),
            overtime: text("OT"),
            comment: None,
        };
        if let Some(result) = line.find("RE").filter(|result| result.raw.trim() != "?")
            && self.info.result.is_none()
        {
            self.warn(result, "is not a result such as `B+3.5` or `W+R`; taken as unknown");
        }
    }

    fn read_komi(&mut self, line: &MainLine<'_>) {
        let Some(property) = line.find("KM") else { return };
        let understood = amount::points(&property.text());
        let number = understood.or_else(|| property.leading_number());
        let ours = line.is_written_by(APPLICATION);
        self.komi = number.and_then(|number| match ours {
            true => Komi::from_points(number).ok(),
            false => server_komi(number, line.is_written_by("foxwq")),
        });
        let Some(komi) = self.komi else {
            return self.warn(property, "is not a komi in whole or half points; ignored");
        };
        let taken = format!("is taken as a komi of {komi} points");
        if understood.is_none() {
            self.warn(property, &format!("is only partly understood, and {taken}"));
        } else if Some(komi.points()) != number {
            self.warn(property, &taken);
        } else if !ours && could_be_hundredths(komi.points()) {
            self.warn(property, &format!("{taken}, though some servers mean hundredths"));
        }
    }

    fn read_rules(&mut self, line: &MainLine<'_>) {
        let Some(property) = line.find("RU") else { return };
        let Some(named) = rule_names::read(&property.text(), self.handicap) else {
            return self.warn(property, "is not a known rule set; ignored");
        };
        // An editor that changes `RU` keeps our own property, which is then out of date.
        let exact = line.find(EXACT_RULES).and_then(|exact| exact.raw.parse().ok());
        self.rules = exact.filter(|_| named.rules == Rules::Japanese).or(Some(named.rules));
        self.allows_suicide = named.allows_suicide;
        if !named.is_exact {
            let remark = format!("is not a supported rule set; the nearest is {}", named.rules);
            self.warn(property, &remark);
        }
    }

    fn read_setup(&mut self, node: &[Property<'_>]) -> Result<(), SgfError> {
        let nothing = Setup { after: self.moves.len(), ..Setup::default() };
        let mut setup = nothing.clone();
        for property in node {
            match (&*property.name, property.raw.trim()) {
                ("AB", _) => setup.added[Color::Black.index()] |= property.as_points(self.size)?,
                ("AW", _) => setup.added[Color::White.index()] |= property.as_points(self.size)?,
                ("AE", _) => setup.cleared |= property.as_points(self.size)?,
                ("PL", "1") => setup.to_play = Some(Color::Black),
                ("PL", "2") => setup.to_play = Some(Color::White),
                ("PL", color) => setup.to_play = color.parse().ok(),
                _ => {}
            }
        }
        if setup != nothing {
            self.setups.push(setup);
        }
        Ok(())
    }

    fn read_moves(&mut self, node: &[Property<'_>]) -> Result<(), SgfError> {
        let first = self.moves.len();
        let mut note = Note::default();
        for property in node {
            match &*property.name {
                "B" => self.read_move(Color::Black, property, first)?,
                "W" => self.read_move(Color::White, property, first)?,
                "C" => append(&mut note.comment, &property.text()),
                "SBKV" => {
                    let percent = property.leading_number().filter(|n| (0.0..=100.0).contains(n));
                    note.black_win_rate = percent.map(|percent| percent / 100.0);
                }
                _ => {}
            }
        }
        // The writer repeats the win rate in the comment, for viewers that know no `SBKV`.
        if let (Some(rate), Some(comment)) = (note.black_win_rate, &note.comment)
            && let Some(rest) = comment.strip_prefix(&win_rate_line(rate))
        {
            note.comment = rest.strip_prefix('\n').map(String::from);
        }
        self.notes.resize(self.moves.len(), Note::default());
        let has_move = self.moves.len() > first;
        match (self.notes.last_mut(), note.comment.as_deref()) {
            (Some(last), _) if has_move => *last = note,
            (Some(last), Some(comment)) => append(&mut last.comment, comment),
            (None, Some(comment)) => append(&mut self.info.comment, comment),
            (_, None) => {}
        }
        Ok(())
    }

    /// Adds a move to those from `first` on, which share its node.
    fn read_move(
        &mut self,
        color: Color,
        property: &Property<'_>,
        first: usize,
    ) -> Result<(), SgfError> {
        let mv = property.as_move(self.size).map_err(|error| match error {
            SgfError::Invalid { line, problem } => {
                SgfError::at(line, format!("move {}: {problem}", self.moves.len() + 1))
            }
            other => other,
        })?;
        match self.moves[first..].iter().find(|(earlier, _)| *earlier == color) {
            None => self.moves.push((color, mv)),
            Some(&(_, earlier)) if earlier == mv => {}
            Some(_) => return Err(property.error("is a second move by one side in one node")),
        }
        Ok(())
    }

    /// The stones on the board decide, because `HA` is often missing, text or wrong.
    fn read_handicap(&mut self, line: &MainLine<'_>) {
        let property = line.find("HA");
        let stated = property.and_then(Property::leading_number).map(|stones| stones as u32);
        let at_start = || self.setups.iter().take_while(|setup| setup.after == 0);
        let [black, white] = [0, 1].map(|side| {
            at_start().fold(Bitset::EMPTY, |all, setup| (all - setup.cleared) | setup.added[side])
        });
        let named_turn = at_start().filter_map(|setup| setup.to_play).last();
        let opener = self.moves.first().map(|&(color, _)| color).or(named_turn);
        let claimed = stated.filter(|&stones| stones >= 2);
        let mut stones = 0;
        if !white.is_empty() {
            // A position in mid-game: its handicap stones can no longer be told from the others.
            stones = claimed.unwrap_or(0).min(handicap::max_free(self.size));
        } else if !black.is_empty() {
            let is_problem = opener != Some(Color::White)
                || stated.is_some() && named_turn.is_some()
                || line.is_written_by(APPLICATION);
            if claimed.is_some() || !is_problem {
                stones = black.len() as u32;
            }
        } else if let (Some(claimed), Some(property)) = (claimed, property) {
            // Some servers record the stones as Black's first moves, and some leave them out.
            let is_stone = |turn: &&(Color, Move)| matches!(turn, (Color::Black, Move::Play(_)));
            let turns = self.moves.iter().filter(|&&turn| turn != (Color::White, Move::Pass));
            stones = turns.take_while(is_stone).take(claimed as usize).count() as u32;
            if let (0, Ok(points)) = (stones, handicap::fixed(self.size, claimed)) {
                let added = [points.into_iter().collect(), Bitset::EMPTY];
                self.setups.insert(0, Setup { added, ..Setup::default() });
                self.warn(property, "comes with no stones; they are put on the fixed points");
                stones = claimed;
            }
        }
        self.handicap = if stones >= 2 { stones } else { 0 };
        if self.handicap > 0 && white.is_empty() && opener.is_none() {
            self.setups.push(Setup { to_play: Some(Color::White), ..Setup::default() });
        }
        if let Some(property) = property.filter(|_| claimed.unwrap_or(0) != self.handicap) {
            let remark = format!("disagrees with the stones; the handicap is {}", self.handicap);
            self.warn(property, &remark);
        }
    }
}

fn append(comment: &mut Option<String>, more: &str) {
    match comment {
        _ if more.is_empty() => {}
        Some(text) => text.extend(["\n", more]),
        None => *comment = Some(more.to_string()),
    }
}
