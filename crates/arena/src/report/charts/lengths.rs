//! The lengths of the games.

use super::{Chart, forms};
use crate::report::findings::Findings;
use crate::report::plot::Ink;

pub(super) fn charts(findings: &Findings) -> Option<Chart> {
    let lengths = &findings.survey.lengths;
    Some(Chart {
        name: "lengths".into(),
        title: "Game lengths".into(),
        caption: format!("The median game has {} moves.", forms::median(lengths)?),
        plot: forms::histogram("Moves, passes included", lengths, 1.0, |_| Ink::Main),
    })
}
