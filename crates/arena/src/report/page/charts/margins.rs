//! The margins of the games that were counted.

use super::{Chart, forms};
use crate::report::page::markup::{grouped, significant};
use crate::report::page::plot::Ink;
use crate::report::page::sources::Sources;

pub(super) fn charts(sources: &Sources) -> Option<Chart> {
    let mut margins = sources.survey.margins.clone();
    let mut caption = format!(
        "{} of {} games were counted. Black's median lead is {}.",
        grouped(margins.values().sum()),
        grouped(sources.survey.games),
        significant(forms::median(&margins)? as f64 / 2.0)
    );
    if let Some(draws) = margins.remove(&0) {
        caption += &format!(" Draws ({}) have no bar.", grouped(draws));
    }
    let side = |lead: f64| if lead < 0.0 { Ink::Contrast } else { Ink::Main };
    let plot =
        forms::histogram("Black's lead in points (White wins on the left)", &margins, 0.5, side);
    Some(Chart { name: "margins".into(), title: "Score margins".into(), caption, plot })
}
