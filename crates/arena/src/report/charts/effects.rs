//! What each tuned parameter is worth.

use serde_json::Value;

use super::{Chart, forms};
use crate::report::findings::{Findings, Measure, list, text};
use crate::report::markup::significant;
use crate::report::plot::{Axis, Ink, Mark, Plot};

/// More points than this are a fitted curve; fewer are values that were each measured.
const MOST_DOTS: usize = 12;

pub(super) fn charts(findings: &Findings) -> Vec<Chart> {
    let target = findings.json["target"]["aim_elo"].as_f64();
    let base = if target.is_some() { "the opponent" } else { "the chosen value" };
    let elo = format!("Elo against {base} on {}", findings.board());
    let chart = |effect: &Value| {
        let (name, points) = (text(effect, "name"), list(effect, "curve"));
        points.first()?;
        let (plot, mut caption) = match effect.get("choices") {
            Some(_) => choice(points, &elo),
            None => number(effect, &elo, target),
        };
        if target.is_none() {
            caption += " It comes from the games that chose the value, so it flatters that value.";
        }
        let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
        Some(Chart {
            name: format!("effect-{}", name.chars().take(60).map(safe).collect::<String>()),
            title: format!("The effect of {name}"),
            caption,
            plot,
        })
    };
    list(findings.json, "params").iter().filter_map(chart).take(100).collect()
}

fn choice(points: &[Value], elo: &str) -> (Plot, String) {
    let row = |point| {
        let measure = Measure::read(point, "elo")?;
        let value = &point["value"];
        Some((
            value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            measure.words(0),
            measure,
        ))
    };
    forms::intervals(Axis::linear(elo), &points.iter().filter_map(row).collect::<Vec<_>>())
}

fn number(effect: &Value, elo: &str, target: Option<f64>) -> (Plot, String) {
    let name = text(effect, "name");
    let x = match effect["log"].as_bool() {
        Some(true) => Axis::log(format!("{name} (log scale)")),
        _ => Axis::linear(name),
    };
    let mut plot = Plot::new(x, Axis::linear(elo));
    let point = |point: &Value| point["value"].as_f64().zip(Measure::read(point, "elo"));
    let points: Vec<(f64, Measure)> = list(effect, "curve").iter().filter_map(point).collect();
    let caption = if points.len() > MOST_DOTS {
        plot.add(Mark::Band {
            steps: points.iter().map(|(x, it)| (*x, it.low, it.high)).collect(),
        });
        let through = points.iter().map(|(x, it)| (*x, it.value)).collect();
        plot.add(Mark::Line { through, ink: Ink::Main });
        "The line is the fitted effect, and the band its 95% interval."
    } else {
        for &(x, it) in &points {
            plot.add(Mark::Interval { from: (x, it.low), to: (x, it.high) });
            if it.is_bounded() {
                let tip = format!("{name} = {}: {}", significant(x), it.words(0));
                plot.add(Mark::Dot { at: (x, it.value), weight: 0.8, tip });
            }
        }
        "Bars are 95% intervals."
    };
    if let Some(y) = target {
        plot.add(Mark::Level { y, label: "target".into(), ink: Ink::Quiet });
    }
    for (key, word, ink) in [("best", "chosen", Ink::Contrast), ("start", "start", Ink::Quiet)] {
        if let Some(x) = effect[key].as_f64() {
            plot.add(Mark::Post { x, label: format!("{word}: {}", significant(x)), ink });
        }
    }
    (plot, caption.to_owned())
}
