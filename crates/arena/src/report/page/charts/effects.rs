//! What each tuned parameter is worth.

use super::{Chart, forms};
use crate::report::page::markup::significant;
use crate::report::page::plot::{Axis, Ink, Mark, Plot};
use crate::report::page::sources::{Measure, Sources};
use crate::schedule::{Findings, tune::Effect};
use crate::stats::{Estimate, optimize::space::Domain};

/// More points than this are a fitted curve; fewer are values that were each measured.
const MOST_DOTS: usize = 12;

pub(super) fn charts(sources: &Sources) -> Vec<Chart> {
    let Findings::Tuned(found) = sources.findings else { return Vec::new() };
    let target = found.calibration.as_ref().map(|it| it.target.elo());
    let base = if target.is_some() { "the opponent" } else { "the chosen value" };
    let elo = format!("Elo against {base} on {}", sources.board());
    let chart = |effect: &Effect| {
        let name = &effect.param.name;
        effect.curve.first()?;
        let (plot, mut caption) = match effect.param.domain.options() {
            Some(_) => choice(effect, &elo),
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
    found.params.iter().filter_map(chart).take(100).collect()
}

fn choice(effect: &Effect, elo: &str) -> (Plot, String) {
    let row = |&(x, elo): &(f64, Estimate)| {
        (effect.param.domain.text(x), Measure::from(elo).words(0), elo.into())
    };
    forms::intervals(Axis::linear(elo), &effect.curve.iter().map(row).collect::<Vec<_>>())
}

fn number(effect: &Effect, elo: &str, target: Option<f64>) -> (Plot, String) {
    let (name, domain) = (&effect.param.name, &effect.param.domain);
    let x = match domain {
        Domain::Number { log: true, .. } => Axis::log(format!("{name} (log scale)")),
        _ => Axis::linear(name),
    };
    let mut plot = Plot::new(x, Axis::linear(elo));
    let points: Vec<(f64, Measure)> =
        effect.curve.iter().map(|&(x, elo)| (domain.number(x), elo.into())).collect();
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
    let (best, start) = (Some(domain.number(effect.best)), effect.param.start.parse().ok());
    for (x, word, ink) in [(best, "chosen", Ink::Contrast), (start, "start", Ink::Quiet)] {
        if let Some(x) = x {
            plot.add(Mark::Post { x, label: format!("{word}: {}", significant(x)), ink });
        }
    }
    (plot, caption.to_owned())
}
