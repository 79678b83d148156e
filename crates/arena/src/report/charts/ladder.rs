//! The players of a handicap search on one scale: of ranks if there is an anchor, else of stones.

use oteai_core::Rank;

use super::{Chart, forms};
use crate::report::findings::{Findings, Measure, list, text};
use crate::report::plot::Axis;

pub(super) fn charts(findings: &Findings) -> Option<Chart> {
    let players = list(findings.json, "players");
    let ranked = players.iter().any(|player| player["rank"].is_string());
    let row = |player| {
        let place = Measure::read(player, if ranked { "ranks_above_20k" } else { "stones" })?;
        let [rank, low, high] = ["rank", "rank_low", "rank_high"].map(|key| text(player, key));
        let figure = match ranked {
            true if place.is_bounded() && low != high => format!("{rank} ({low} to {high})"),
            true => rank.to_owned(),
            false => place.words(2),
        };
        Some((
            text(player, "name").to_owned(),
            figure,
            if ranked { on_the_scale(place) } else { place },
        ))
    };
    let rows: Vec<_> = players.iter().filter_map(row).collect();
    let (title, axis, reading) = if ranked {
        let name = |steps: f64| Some(Rank::WEAKEST.stronger_by(steps as i32)?.to_string());
        let axis = Axis::steps(format!("Rank, from games on {}", findings.board()), name);
        (
            "The kyu ladder",
            axis,
            "Each rank is counted from the anchor's, and shares any error in it.",
        )
    } else {
        let axis = Axis::linear(format!("Handicap stones on {}", findings.board()));
        ("The ladder", axis, "The gap between two players is the handicap that evens their games.")
    };
    let (plot, remark) = forms::intervals(axis, &rows);
    let chart = Chart {
        name: "ladder".into(),
        title: title.into(),
        caption: format!("{reading} {remark}"),
        plot,
    };
    // The ladder of one pair in stones would only repeat the answer.
    (rows.len() > if ranked { 0 } else { 2 }).then_some(chart)
}

/// A player far beyond 20 kyu or 9 dan is drawn just past the end, so as not to squeeze the rest.
fn on_the_scale(place: Measure) -> Measure {
    let (below, above) = (-1.0, f64::from(Rank::STRONGEST.steps_above(Rank::WEAKEST)) + 1.0);
    match place {
        Measure { high, .. } if high < below => {
            Measure { low: f64::NEG_INFINITY, high: below, ..place }
        }
        Measure { low, .. } if low > above => Measure { low: above, high: f64::INFINITY, ..place },
        _ => place,
    }
}
