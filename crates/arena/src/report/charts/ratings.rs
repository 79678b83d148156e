//! Elo ratings with their intervals.

use super::{Chart, forms};
use crate::report::findings::{Findings, Measure, count, list, text};
use crate::report::plot::Axis;

pub(super) fn charts(findings: &Findings) -> Vec<Chart> {
    // Players who are not linked by games share no scale, so each group has its own chart.
    let groups = count(findings.json, "groups").max(1);
    (1..=groups).take(forms::MOST_OF_A_KIND).filter_map(|n| chart(findings, n, groups)).collect()
}

fn chart(findings: &Findings, group: u64, groups: u64) -> Option<Chart> {
    let row = |player| {
        let elo =
            Measure::read(player, "elo").filter(|_| count(player, "group").max(1) == group)?;
        Some((text(player, "name").to_owned(), elo.words(0), elo))
    };
    let rows: Vec<_> = list(findings.json, "players").iter().filter_map(row).collect();
    let axis = Axis::linear(format!("Elo rating on {}", findings.board()));
    let (plot, caption) = forms::intervals(axis, &rows);
    let (name, title) = match groups {
        1 => ("ratings".to_owned(), "Ratings".to_owned()),
        _ => (format!("ratings-{group}"), format!("Ratings in group {group}")),
    };
    (!rows.is_empty()).then_some(Chart { name, title, caption, plot })
}
