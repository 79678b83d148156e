//! A games.csv that was begun in format 2 lacks `opening_moves`, the last column but one. In format 1
//! it also lacks `started`, before that. It is continued as it is, so that no stored row is ever rewritten.

use std::borrow::Cow;

use crate::game::record::GameRecord;

/// The columns of one games.csv.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// How many it lacks before the last.
    lacks: usize,
}

impl Layout {
    pub(crate) const ALL: [Layout; 3] =
        [Layout { lacks: 0 }, Layout { lacks: 1 }, Layout { lacks: 2 }];

    /// Gives a row of this file an empty cell for each column that it lacks.
    pub(crate) fn fill(self, cells: &mut Vec<Cow<str>>) {
        (0..self.lacks).for_each(|_| cells.insert(cells.len().saturating_sub(1), "".into()));
    }

    /// Today's header or row, without the cells that this file has no column for.
    pub(crate) fn fit(self, line: String) -> String {
        if self.lacks == 0 {
            return line;
        }
        let cells = Vec::from_iter(line.rsplitn(self.lacks + 2, ','));
        format!("{},{}", cells[self.lacks + 1], cells[0])
    }
}

/// Gives a game the length of its opening, where that follows from the length of the run's random ones.
pub(crate) fn fill_opening_moves(record: &mut GameRecord, random: Option<u32>) {
    record.opening_moves = record.opening_moves.or(record.opening.map_or(Some(0), |_| random));
}
