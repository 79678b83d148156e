//! Statistics: pure functions of game records.

use crate::record::GameRecord;
use crate::summary::Summary;

/// The ratings of a tournament, in memory that does not grow with its games.
pub(crate) struct Standings {}

impl Standings {
    pub(crate) fn new<'a>(_names: impl IntoIterator<Item = &'a str>) -> Self {
        Self {}
    }

    /// Takes in a game. The order of the games makes no difference.
    pub(crate) fn add(&mut self, _record: &GameRecord) {}

    /// A few lines for the progress display.
    pub(crate) fn status(&self) -> String {
        String::new()
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary::default()
    }
}
