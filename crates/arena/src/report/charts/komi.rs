//! Black's win rate against komi, and the komi that is fair.

use super::{Chart, forms};
use crate::report::findings::{Findings, Measure, list, text};
use crate::report::markup::shorten;
use crate::report::plot::Axis;

pub(super) fn charts(findings: &Findings) -> Vec<Chart> {
    let chart = |(number, player)| {
        let fair = Measure::read(player, "komi")?;
        let x = Axis::linear(format!("Komi on {}, in points", findings.board()));
        Some(Chart {
            name: format!("komi-{number}"),
            title: format!("Fair komi for {}", shorten(text(player, "name"), 60)),
            caption: format!("The fair komi is {}. {}", fair.words(1), forms::EVEN_POINT),
            plot: forms::even_point(x, Axis::percent("Won by Black"), player, "komi", fair),
        })
    };
    let players = list(findings.json, "fair_komi");
    (1..).zip(players).filter_map(chart).take(forms::MOST_OF_A_KIND).collect()
}
