//! Win rate against handicap, with the fitted curve and the even point, for each pair.

use super::{Chart, forms};
use crate::report::page::markup::{grouped, shorten};
use crate::report::page::plot::Axis;
use crate::report::page::sources::{Measure, Sources};
use crate::schedule::{Findings, handicap::Gap};

pub(super) fn charts(sources: &Sources) -> Vec<Chart> {
    let Findings::Gaps(found) = sources.findings else { return Vec::new() };
    let chart = |(number, pair): (u32, &Gap)| {
        let gap = Measure::from(pair.stones);
        let [stronger, weaker] = [&pair.stronger, &pair.weaker].map(|name| shorten(name, 60));
        let x = Axis::linear(format!("Stones given to {weaker} on {}", sources.board()));
        let y = Axis::percent(format!("Won by {weaker}"));
        let mut caption = format!(
            "The gap in stones is {}, from {} games.",
            gap.words(2),
            grouped(pair.wins.games())
        );
        if let Some(fair) = pair.fair {
            caption += &format!(" Fair game: {fair}.");
        }
        Chart {
            name: format!("handicap-{number}"),
            title: format!("{weaker} against {stronger}"),
            caption: format!("{caption} {}", forms::EVEN_POINT),
            plot: forms::even_point(x, y, &pair.wins, gap),
        }
    };
    (1..).zip(&found.pairs).map(chart).take(forms::MOST_OF_A_KIND).collect()
}
