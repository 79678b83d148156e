//! The charts: one file each, with a function that gives none if the run has nothing for it.
//!
//! A new chart is a new file and one line in `charts!`. `forms` has the shapes that several share.

mod forms;

use super::plot::Plot;
use super::sources::Sources;

pub(super) struct Chart {
    /// The name of its file, less `.svg`: letters, digits and hyphens.
    pub(super) name: String,
    pub(super) title: String,
    /// How to read it.
    pub(super) caption: String,
    pub(super) plot: Plot,
}

/// Whether a chart bears out the answer, or describes the games.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Answer,
    Games,
}

macro_rules! charts {
    ($($module:ident: $part:ident,)+) => {
        $(mod $module;)+

        /// Every chart of this run, in the order of the page.
        pub(super) fn all(sources: &Sources) -> Vec<(Part, Chart)> {
            let mut all = Vec::new();
            $(all.extend($module::charts(sources).into_iter().map(|chart| (Part::$part, chart)));)+
            all
        }
    };
}

charts! {
    sprt: Answer,
    versions: Answer,
    effects: Answer,
    ladder: Answer,
    handicap: Answer,
    rank: Answer,
    komi: Answer,
    ratings: Answer,
    cost: Answer,
    margins: Games,
    lengths: Games,
}
