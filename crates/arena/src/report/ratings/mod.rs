//! Ratings in `words`, in a `table` and as `json`.

mod json;
mod table;
mod words;

use super::Summary;
use crate::common::columns::paragraphs;
use crate::stats::{Ratings, incidents::Incidents};

pub(super) fn summary(ratings: &Ratings, incidents: &Incidents) -> Summary {
    let notes = ratings.remarks();
    let parts = [ratings.table(), ratings.cross_table(), ratings.effects(), notes.join("\n")];
    Summary { notes, ..Summary::new(ratings.answer(), paragraphs(parts), ratings.json(incidents)) }
}
