//! Strength against CPU time.

use super::Chart;
use crate::report::findings::{Findings, Measure, count, list, text};
use crate::report::markup::significant;
use crate::report::plot::{Axis, Mark, Plot};

const MOST_PLAYERS: usize = 100;

pub(super) fn charts(findings: &Findings) -> Option<Chart> {
    let players = list(findings.json, "players");
    let in_stones = players.first()?["stones"].is_number();
    let (key, unit, decimals) = if in_stones { ("stones", "Stones", 2) } else { ("elo", "Elo", 0) };
    let point = |player| {
        let effort = findings.survey.players.get(text(player, "name"))?;
        let seconds = Some(effort.per_move(effort.seconds)).filter(|&seconds| seconds > 0.0)?;
        Some((text(player, "name"), 1000.0 * seconds, Measure::read(player, key)?))
    };
    let on_one_scale = players.iter().filter(|player| count(player, "group") <= 1);
    let points: Vec<_> = on_one_scale.filter_map(point).take(MOST_PLAYERS).collect();

    let x = Axis::log("CPU milliseconds a move (log scale)");
    let mut plot = Plot::new(x, Axis::linear(format!("{unit} on {}", findings.board())));
    for &(name, x, strength) in &points {
        plot.add(Mark::Interval { from: (x, strength.low), to: (x, strength.high) });
        if strength.is_bounded() {
            let tip = format!("{name}: {}, {} ms", strength.words(decimals), significant(x));
            plot.add(Mark::Dot { at: (x, strength.value), weight: 0.8, tip });
        }
    }
    for &(name, x, strength) in &points {
        let ends = [strength.low, strength.high].into_iter().find(|end| end.is_finite());
        let y = ends.filter(|_| !strength.is_bounded()).unwrap_or(strength.value);
        plot.add(Mark::Label { at: (x, y), text: name.to_owned() });
    }
    let mut caption =
        "Higher is stronger, and further left is cheaper. Bars are 95% intervals.".to_owned();
    if points.len() < players.len() {
        caption += &format!(" {} of the {} players are shown.", points.len(), players.len());
    }
    let title = "Strength against CPU time".into();
    (points.len() >= 2).then_some(Chart { name: "cost".into(), title, caption, plot })
}
