//! The ratings of a run in progress.

use super::Ratings;
use crate::record::GameRecord;
use crate::stats::Tally;
use crate::summary::Summary;

/// The ratings of a tournament, in memory that does not grow with its games.
pub(crate) struct Standings(Tally);

impl Standings {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut tally = Tally::default();
        for name in names {
            tally.player(name);
        }
        Self(tally)
    }

    /// Takes in a game. The order of the games makes no difference.
    pub(crate) fn add(&mut self, record: &GameRecord) {
        self.0.add(record);
    }

    pub(crate) fn ratings(&self) -> Ratings {
        Ratings::of(&self.0)
    }

    /// A few lines for the progress display; none when a fit would hold the games up.
    pub(crate) fn status(&self) -> String {
        if self.0.is_large() { String::new() } else { self.ratings().leaders(8) }
    }

    pub(crate) fn summary(&self) -> Summary {
        self.ratings().summary()
    }
}
