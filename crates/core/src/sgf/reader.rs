//! From the nodes of a main line to a [`Record`].

use super::record::Setup;
use super::syntax::{MainLine, Property};
use super::values::{could_be_hundredths, server_komi};
use super::writer::{APPLICATION, EXACT_RULES, win_rate_line};
use super::{GameInfo, Note, Record, SgfError};
use crate::parse::digits;
use crate::{
    Bitset, Color, Komi, Move, Outcome, Rules, Size, Victory, amount, handicap, rule_names,
};

pub(super) fn record(line: &MainLine<'_>) -> Result<Record, SgfError> {
    if let Some(game) =
        line.find("GM").filter(|game| game.leading_number().is_some_and(|n| n != 1.0))
    {
        return Err(game.error("is a game other than Go, which is `GM[1]`"));
    }
    let size = line.find("SZ").map_or(Ok(Size::MAX), |size| {
        size.raw.parse().map_err(|_| size.error("is not a square board from 2x2 to 19x19"))
    })?;
    let mut record = Record::empty(size);
    if line.cut_short.is_some() {
        record.warnings.push("the game has no closing `)`; the file may be cut short".into());
    }
    record.read_info(line);
    record.read_komi(line);
    for node in &line.nodes {
        let lists = record.lists_of_stones(node);
        record.read_setup(node, lists)?;
        record.read_moves(node, lists)?;
    }
    record.read_handicap(line);
    record.read_rules(line);
    record.read_margin_in_stones(line);
    Ok(record)
}

impl<'a> MainLine<'a> {
    /// The first value of a property that is not blank. Game information may be in any node.
    fn find(&self, name: &str) -> Option<&Property<'a>> {
        self.nodes.iter().flatten().find(|found| found.name == name && !found.raw.trim().is_empty())
    }

    /// gogui-twogtp leaves `RE` out unless both programs give the very same result. Its first
    /// comment has each one's.
    fn result_of_twogtp(&self) -> Option<Outcome> {
        let comment = self.nodes.first()?.iter().find(|it| it.name == "C")?.text();
        let said_by = |who: &str| {
            let label = format!("Result[{who}]:");
            comment.lines().find_map(|line| line.strip_prefix(&label)?.parse::<Outcome>().ok())
        };
        said_by("Referee").or(match (said_by("Black"), said_by("White")) {
            (Some(one), Some(other)) if one != other => {
                let winner = one.winner().filter(|&winner| other.winner() == Some(winner));
                winner.map(|winner| Outcome::Win(winner, Victory::Unspecified))
            }
            (one, other) => one.or(other),
        })
    }

    /// Sina and Cyberoro put it in `KO`, which in SGF proper has no value.
    fn komi(&self) -> Option<&Property<'a>> {
        self.find("KM").or_else(|| self.find("KO").filter(|it| it.leading_number().is_some()))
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
            result: match text("RE").filter(|result| result != "?") {
                Some(result) => result.parse().ok(),
                None => line.result_of_twogtp(),
            },
            main_time: line.find("TM").and_then(|time| digits(time.raw)),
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
        let Some(property) = line.komi() else { return };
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

    /// A Chinese count is in stones, worth two points. No margin in points ends in a quarter, and
    /// Fox gives the margin in the unit of the komi.
    fn read_margin_in_stones(&mut self, line: &MainLine<'_>) {
        let (Some(property), Some(Outcome::Win(winner, Victory::Points(margin)))) =
            (line.find("RE"), self.info.result)
        else {
            return;
        };
        let is_bare = property.raw.split_once('+').and_then(|it| digits(it.1)) == Some(margin);
        let is_quarter = |number: f64| (4.0 * number).abs() % 2.0 == 1.0;
        let fox_counts_stones = match line.komi().and_then(Property::leading_number) {
            Some(0.0) | None => self.rules == Some(Rules::Chinese),
            Some(komi) => is_quarter(komi) || is_quarter(komi / 100.0),
        };
        if is_bare && (is_quarter(margin) || fox_counts_stones && line.is_written_by("foxwq")) {
            let points = 2.0 * margin;
            self.info.result = Some(Outcome::Win(winner, Victory::Points(points)));
            self.warn(property, &format!("is taken as stones, which make {points} points"));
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

    /// For each colour, whether its move in this node is really a list of set-up stones, as
    /// Online-Go.com wrote those of a forked game.
    fn lists_of_stones(&mut self, node: &[Property<'_>]) -> [bool; 2] {
        ["B", "W"].map(|name| {
            let is_list = |pair: &&[Property]| {
                pair[1].name == name && pair[1].is_listed && pair[0].raw != pair[1].raw
            };
            let list = node.windows(2).find(is_list).filter(|_| self.moves.is_empty());
            list.inspect(|it| {
                self.warn(&it[0], "and the points after it are taken as set-up stones")
            })
            .is_some()
        })
    }

    fn read_setup(&mut self, node: &[Property<'_>], lists: [bool; 2]) -> Result<(), SgfError> {
        let nothing = Setup { after: self.moves.len(), ..Setup::default() };
        let mut setup = nothing.clone();
        for property in node {
            match (&*property.name, property.raw.trim()) {
                ("AB", _) => setup.added[Color::Black.index()] |= property.as_points(self.size)?,
                ("AW", _) => setup.added[Color::White.index()] |= property.as_points(self.size)?,
                ("B", _) if lists[0] => setup.added[0] |= property.as_points(self.size)?,
                ("W", _) if lists[1] => setup.added[1] |= property.as_points(self.size)?,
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

    fn read_moves(&mut self, node: &[Property<'_>], lists: [bool; 2]) -> Result<(), SgfError> {
        let first = self.moves.len();
        let mut note = Note::default();
        for property in node {
            match &*property.name {
                "B" if !lists[0] => self.read_move(Color::Black, property, first)?,
                "W" if !lists[1] => self.read_move(Color::White, property, first)?,
                "C" => append(&mut note.comment, &property.text()),
                "N" => note.name = property.line_of_text(),
                "TE" | "BM" | "WV" => note.is_good = Some(property.name == "TE"),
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
        } else {
            // Some servers record the stones as Black's first moves, and some leave them out.
            let is_stone = |turn: &&(Color, Move)| matches!(turn, (Color::Black, Move::Play(_)));
            let turns = self.moves.iter().filter(|&&turn| turn != (Color::White, Move::Pass));
            stones = turns.take_while(is_stone).take(claimed.unwrap_or(0) as usize).count() as u32;
            let in_a_row = self.moves.iter().take_while(is_stone).count();
            let is_answered = matches!(self.moves.get(in_a_row), Some((Color::White, _)));
            let is_edited =
                self.setups.iter().any(|it| it.after <= in_a_row && !it.cleared.is_empty());
            if is_answered && !is_edited && !line.is_written_by(APPLICATION) {
                stones = stones.max(in_a_row as u32).min(handicap::max_free(self.size));
            }
            if let (0, Some(claimed), Some(property)) = (stones, claimed, property)
                && let Ok(points) = handicap::fixed(self.size, claimed)
            {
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
