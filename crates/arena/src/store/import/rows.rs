//! A game from each row of a results table.

use std::hash::{BuildHasher, Hash, Hasher};

use csv::ByteRecord;
use oteai_core::Rules;
use oteai_stats::Setting;

use super::cells::{code, is_blank, komi, name, number, outcome, refusal, size, text, whole};
use super::columns::{Columns, Field};
use super::dates::Typed;
use super::ledger::{self, Entry, Identity, Ledger, hash};
use super::people::{Details, People};
use super::remarks::Place;
use super::sheet::{Row, Table};
use crate::game::incidents::{Cost, Course};
use crate::game::record::Winner;
use crate::store::unguard;
use crate::{Error, Result};

/// The rows under one header, and what they have shown so far.
pub(super) struct Rows {
    columns: Columns,
    /// The first rows of the file.
    sample: Vec<ByteRecord>,
    /// Whether a winner has been given by name, and whether one could be a name or a colour.
    named_winner: bool,
    doubtful_winner: bool,
    /// Whether every margin so far could be Black's lead, White's lead, or the winner's.
    margin_signs: [bool; 3],
    /// People write an evening's date only beside its first game.
    date: Option<Typed>,
}

impl Table for Rows {
    const NEEDS: &str = "`black`, `white`, and `winner` or `result`";

    fn is_header(cells: &ByteRecord) -> bool {
        Columns::is_header(cells)
    }

    fn new(header: &ByteRecord, sample: Vec<ByteRecord>) -> Result<Rows> {
        let (columns, margin_signs) = (Columns::new(header, &sample)?, [true; 3]);
        Ok(Rows {
            columns,
            sample,
            named_winner: false,
            doubtful_winner: false,
            margin_signs,
            date: None,
        })
    }

    fn is_used(&self, place: usize) -> bool {
        self.columns.is_used(place)
    }

    fn read(&mut self, cells: &ByteRecord, ledger: &mut Ledger, here: Place) -> Result<Row> {
        let row = self.read_game(cells, ledger, here);
        // Files that were joined end to end have headers in their midst, maybe in another order.
        if !matches!(row, Ok(Row::Done | Row::Doubted(_))) && Columns::is_header(cells) {
            *self = Rows::new(cells, std::mem::take(&mut self.sample))?;
            return Ok(Row::Header(self.columns.unused()));
        }
        // An evening's date may also have a row to itself.
        if matches!(row, Ok(Row::Skipped(_))) {
            self.date = Typed::read(&self.columns.cell(cells, Field::Date)).or(self.date);
        }
        row
    }
}

impl Rows {
    fn read_game(&mut self, cells: &ByteRecord, ledger: &mut Ledger, here: Place) -> Result<Row> {
        let (black, white) =
            (self.columns.cell(cells, Field::Black), self.columns.cell(cells, Field::White));
        let (Some(black), Some(white)) = (name(unguard(&black)), name(unguard(&white))) else {
            if cells.iter().all(|cell| text(cell).is_empty()) {
                return Ok(Row::Done);
            }
            return Ok(Row::Skipped("a row without both names"));
        };
        if cells.iter().skip(self.columns.width).any(|cell| !text(cell).is_empty()) {
            let cause = format!(
                "this row has {} cells, and the header {}",
                cells.len(),
                self.columns.width
            );
            return Err(
                Error::input(cause).hint("put quotes around a cell that holds the separator")
            );
        }
        if self.columns.places[Field::Fingerprint as usize].is_some_and(|last| last >= cells.len())
        {
            return Ok(Row::Skipped("a row that was cut short"));
        }
        let was_doubtful = self.doubtful_winner;
        let Some(winner) = self.winner(cells, &black, &white)? else {
            return Ok(Row::Skipped("a game without a result"));
        };
        let opening = Some(self.columns.cell(cells, Field::Opening)).filter(|text| !is_blank(text));
        let (setting, opening) = (self.setting(cells)?, opening.map(|text| code(&text)));
        self.check_margin(cells, winner)?;
        let course = Course {
            cost: self.cost(cells),
            ..Course::new(self.is_forfeit(cells), self.fingerprint(cells), setting)
        };
        let identity = self.identity(cells);
        let details = Details {
            is_of_programs: matches!(identity, Identity::Certain(_)) || course.cost.is_some(),
            ..ledger
                .people
                .as_mut()
                .map(|it| self.details(cells, course, it, here))
                .unwrap_or_default()
        };
        let entry =
            Entry { black: &black, white: &white, setting, winner, opening, course, details };
        ledger.add(&entry, identity)?;
        Ok(match setting.komi() {
            _ if self.doubtful_winner && !was_doubtful => Row::Doubted(
                "a winner could be a colour or a player's name, and is taken as the colour",
            ),
            Some(325.0 | 375.0 | 550.0 | 650.0 | 750.0) if self.fingerprint(cells).is_none() => {
                Row::Doubted("a komi looks like hundredths of a point, but is taken as points")
            }
            _ if setting.handicap() > 1
                && !is_blank(&self.columns.cell(cells, Field::Rules))
                && self.rules(cells, setting.handicap()).is_none() =>
            {
                Row::Doubted(
                    "rules that are not known are taken to give White nothing for handicap stones",
                )
            }
            _ => Row::Done,
        })
    }

    fn details(
        &mut self,
        cells: &ByteRecord,
        course: Course,
        people: &mut People,
        here: Place,
    ) -> Details {
        let cell = |field| self.columns.cell(cells, field);
        match &*cell(Field::Date) {
            "" | "\"" | "〃" => {}
            date if is_blank(date) => self.date = None,
            date => self.date = people.date(date, here),
        }
        let says_forfeit = |field| cell(field).parse().is_ok_and(super::records::is_unplayed);
        Details {
            date: self.date,
            ranks: [Field::BlackRank, Field::WhiteRank].map(|it| people.rank(&cell(it), here)),
            is_unplayed: course.forfeit
                && (cell(Field::Reason).eq_ignore_ascii_case("forfeit")
                    || [Field::Result, Field::Winner].into_iter().any(says_forfeit)),
            is_without_komi: whole(&cell(Field::Handicap), 1.0) == Some(1),
            is_of_programs: false,
        }
    }

    fn cost(&self, cells: &ByteRecord) -> Option<Cost> {
        let seconds =
            |field| number(&self.columns.cell(cells, field)).filter(|it| (0.0..1e12).contains(it));
        let seconds = [seconds(Field::BlackSeconds)? as f32, seconds(Field::WhiteSeconds)? as f32];
        let count = |field| whole(&self.columns.cell(cells, field), 1e6);
        let has_no_opening = is_blank(&self.columns.cell(cells, Field::Opening));
        let given = count(Field::OpeningMoves).or(has_no_opening.then_some(0));
        let moves = count(Field::Moves)?;
        Some(Cost { seconds, chosen_moves: given.and_then(|given| moves.checked_sub(given)) })
    }

    /// Files differ in whose lead a margin is, so it contradicts a winner only when no one way of
    /// reading it fits all the rows.
    fn check_margin(&mut self, cells: &ByteRecord, winner: Winner) -> Result<()> {
        let text = self.columns.cell(cells, Field::Margin);
        let Some(margin) = number(&text)
            .filter(|&it| it != 0.0 && winner != Winner::Void && !self.is_forfeit(cells))
        else {
            return Ok(());
        };
        let for_black = (winner == Winner::Black) == (margin > 0.0);
        for (possible, fits) in
            self.margin_signs.iter_mut().zip([for_black, !for_black, margin > 0.0])
        {
            *possible &= fits && winner != Winner::Draw;
        }
        if self.margin_signs.contains(&true) {
            return Ok(());
        }
        Err(Error::input(format!(
            "the margin {text} does not fit the winner, given the rows above"
        ))
        .hint("correct one, or clear the margin"))
    }

    fn is_forfeit(&self, cells: &ByteRecord) -> bool {
        let [reason, result, winner] =
            [Field::Reason, Field::Result, Field::Winner].map(|it| self.columns.cell(cells, it));
        let result = if result.is_empty() { winner } else { result };
        let words = ["time", "timeout", "time forfeit", "illegal", "crash", "forfeit"];
        words.iter().any(|word| reason.eq_ignore_ascii_case(word))
            || result.contains(['T', 'F', 't', 'f'])
                && result.parse().is_ok_and(|outcome| super::records::course(outcome).forfeit)
    }

    fn fingerprint(&self, cells: &ByteRecord) -> Option<u64> {
        u64::from_str_radix(&self.columns.cell(cells, Field::Fingerprint), 16)
            .ok()
            .filter(|&moves| moves != 0)
    }

    /// The rules, which matter only with a handicap.
    fn rules(&self, cells: &ByteRecord, stones: u32) -> Option<Rules> {
        let name = (stones > 1)
            .then(|| self.columns.cell(cells, Field::Rules))
            .filter(|it| !it.is_empty())?;
        Rules::from_other_name(&name, stones)
    }

    fn setting(&self, cells: &ByteRecord) -> Result<Setting> {
        let size =
            self.columns.optional(cells, Field::Size, size, "a square board, as in 9 or 19x19")?;
        let komi = komi("komi", &self.columns.cell(cells, Field::Komi))?;
        let stones = |text: &str| whole(text, 360.0);
        let stones = self
            .columns
            .optional(cells, Field::Handicap, stones, "a number of stones")?
            .unwrap_or(0);
        let given =
            self.rules(cells, stones).map_or(0, |rules| rules.handicap_compensation(stones));
        Ok(Setting::new(size, stones, komi, given))
    }

    fn winner(&mut self, cells: &ByteRecord, black: &str, white: &str) -> Result<Option<Winner>> {
        const WANTED: &str =
            "B, W, draw, void, the winner's name, or a result such as B+R, W+3.5 or 0";
        let [winner, result] =
            [Field::Winner, Field::Result].map(|field| self.columns.cell(cells, field));
        let result_says = outcome(&result);
        let (column, text) =
            if is_blank(&winner) { ("result", &result) } else { ("winner", &winner) };
        let named = name(unguard(text)).unwrap_or_default();
        let is = |player: &str| named.eq_ignore_ascii_case(player);
        let by_name = match (is(black), is(white)) {
            (true, false) => Some(Winner::Black),
            (false, true) => Some(Winner::White),
            _ => None,
        };
        let by_colour = outcome(text);
        if by_name.is_some() && by_name == result_says {
            return Ok(by_name);
        }
        // With players called A and B, a `B` is a colour, unless an `A` shows that these are names.
        self.named_winner |= by_name.is_some() && by_colour.is_none();
        self.doubtful_winner |= by_name.zip(by_colour).is_some_and(|(name, colour)| name != colour);
        if self.named_winner && self.doubtful_winner {
            return Err(Error::input(format!(
                "`{column}` holds names, and one of them reads as a colour"
            ))
            .hint("write every winner as B or W, or rename that player"));
        }
        match by_colour.or(by_name) {
            None if is_blank(text) => Ok(None),
            None => Err(refusal(column, text, WANTED)),
            Some(said)
                if said != Winner::Void && result_says.is_some_and(|other| other != said) =>
            {
                Err(Error::input("`winner` and `result` disagree").hint("correct one, or clear it"))
            }
            said => Ok(said),
        }
    }

    fn identity(&self, cells: &ByteRecord) -> Identity {
        let [id, seed, moves] =
            [Field::Id, Field::Seed, Field::Moves].map(|field| self.columns.cell(cells, field));
        match (Some(id).filter(|id| !is_blank(id)), self.fingerprint(cells)) {
            (Some(id), Some(fingerprint)) => ledger::by_moves(code(&id), fingerprint),
            (Some(id), None) if !is_blank(&seed) => {
                ledger::by_seed(code(&id), code(&seed), code(&moves))
            }
            (id, _) => {
                let mut rest = foldhash::quality::FixedState::default().build_hasher();
                (seed, moves).hash(&mut rest);
                // The margin tells games apart, however it is spelt.
                let result = self.columns.cell(cells, Field::Result);
                result.bytes().filter(u8::is_ascii_digit).for_each(|digit| rest.write_u8(digit));
                self.columns
                    .others
                    .iter()
                    .for_each(|&place| cells.get(place).map(text).hash(&mut rest));
                Identity::Row { id: id.map(hash), rest: rest.finish() }
            }
        }
    }
}
