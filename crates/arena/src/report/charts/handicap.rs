//! Win rate against handicap, with the fitted curve and the even point, for each pair.

use super::{Chart, forms};
use crate::report::findings::{Findings, Measure, count, list, text};
use crate::report::markup::{grouped, shorten};
use crate::report::plot::Axis;

pub(super) fn charts(findings: &Findings) -> Vec<Chart> {
    let played =
        list(findings.json, "pairs").iter().filter(|pair| !list(pair, "levels").is_empty());
    let chart = |(number, pair)| {
        let gap = Measure::read(pair, "stones")?;
        let [stronger, weaker] = ["stronger", "weaker"].map(|key| shorten(text(pair, key), 60));
        let x = Axis::linear(format!("Stones given to {weaker} on {}", findings.board()));
        let y = Axis::percent(format!("Won by {weaker}"));
        let mut caption = format!(
            "The gap in stones is {}, from {} games.",
            gap.words(2),
            grouped(count(pair, "games"))
        );
        if let Some(fair) = pair["fair"]["words"].as_str() {
            caption += &format!(" Fair game: {}.", fair.trim_end_matches('.'));
        }
        Some(Chart {
            name: format!("handicap-{number}"),
            title: format!("{weaker} against {stronger}"),
            caption: format!("{caption} {}", forms::EVEN_POINT),
            plot: forms::even_point(x, y, pair, "advantage", gap),
        })
    };
    (1..).zip(played).filter_map(chart).take(forms::MOST_OF_A_KIND).collect()
}
