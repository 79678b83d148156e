//! Shapes that several charts share.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::report::findings::{Measure, count, curve, list};
use crate::report::markup::{decimal, grouped, percent, significant};
use crate::report::plot::{Axis, Ink, Mark, Plot, round_step};

const MOST_ROWS: usize = 100;
/// The most charts of one kind, for runs that have one for each pair or player.
pub(super) const MOST_OF_A_KIND: usize = 40;

/// A name, the figure to print beside it, and the interval to draw.
pub(super) type Row = (String, String, Measure);

/// One interval a row. Also gives a sentence to add to the caption.
pub(super) fn intervals(axis: Axis, rows: &[Row]) -> (Plot, String) {
    let shown = &rows[..rows.len().min(MOST_ROWS)];
    let texts = shown.iter().map(|(name, figure, _)| [name.clone(), figure.clone()]);
    let mut plot = Plot::new(axis, Axis::rows(texts.collect()));
    for (row, (name, figure, measure)) in shown.iter().enumerate() {
        let y = row as f64;
        plot.add(Mark::Interval { from: (measure.low, y), to: (measure.high, y) });
        if measure.is_bounded() {
            let tip = format!("{name}: {figure}");
            plot.add(Mark::Dot { at: (measure.value, y), weight: 0.8, tip });
        }
    }
    let mut remark = "Bars are 95% intervals.".to_owned();
    if shown.iter().any(|(.., measure)| !measure.is_bounded()) {
        remark += " An arrow means that the games set no limit on that side.";
    }
    if shown.len() < rows.len() {
        remark += &format!(" These are the first {MOST_ROWS} of {}.", rows.len());
    }
    (plot, remark)
}

/// Win rates at the `levels` of `object`, whose x is under `key`, with its fitted `curve` and the
/// point at which that is even.
pub(super) fn even_point(x: Axis, y: Axis, object: &Value, key: &str, even: Measure) -> Plot {
    let mut plot = Plot::new(x, y);
    plot.add(Mark::Strip { from: even.low, to: even.high });
    plot.add(Mark::Level { y: 0.5, label: String::new(), ink: Ink::Quiet });
    plot.add(Mark::Line { through: curve(object, "curve"), ink: Ink::Contrast });
    let levels = list(object, "levels");
    let most = levels.iter().map(|level| count(level, "games")).max().unwrap_or(1);
    for level in levels {
        let games = count(level, "games");
        let (Some(x), Some(points), 1..) = (level[key].as_f64(), level["points"].as_f64(), games)
        else {
            continue;
        };
        let (share, total) = (points / games as f64, grouped(games));
        let tip = format!("At {}: {} of {total} games", significant(x), percent(share));
        plot.add(Mark::Dot { at: (x, share), weight: games as f64 / most as f64, tip });
    }
    if even.is_bounded() {
        let label = format!("even at {}", decimal(even.value, 1));
        plot.add(Mark::Post { x: even.value, label, ink: Ink::Main });
    }
    plot
}

/// Games by a whole number of `unit`s, in about thirty bars of equal width.
pub(super) fn histogram(
    title: &str,
    games: &BTreeMap<i64, u64>,
    unit: f64,
    ink: fn(f64) -> Ink,
) -> Plot {
    let ends = games.first_key_value().zip(games.last_key_value());
    let extent = ends.map_or(0, |((least, _), (most, _))| most - least);
    let width = round_step((extent as f64 * unit / 40.0).max(1.0));
    let mut bars: BTreeMap<i64, u64> = BTreeMap::new();
    for (&value, &count) in games {
        // Bars are closed towards zero, so that both sides of a margin are binned alike.
        let bar = (value.abs() as f64 * unit / width).floor() as i64;
        *bars.entry(if value < 0 { -1 - bar } else { bar }).or_default() += count;
    }
    let mut plot = Plot::new(Axis::linear(title), Axis::count("Games"));
    plot.depth = 160.0;
    for (bar, count) in bars {
        let (from, to) = (bar as f64 * width, (bar + 1) as f64 * width);
        let tip = format!("{} to {}: {}", significant(from), significant(to), grouped(count));
        plot.add(Mark::Bar { from, to, height: count as f64, ink: ink(from), tip });
    }
    plot
}

/// The lower median of such games.
pub(super) fn median(games: &BTreeMap<i64, u64>) -> Option<i64> {
    let (total, mut below) = (games.values().sum::<u64>(), 0);
    let reaches_half = |(_, count): &(&i64, &u64)| {
        below += **count;
        2 * below >= total
    };
    games.iter().find(reaches_half).map(|(&value, _)| value)
}
