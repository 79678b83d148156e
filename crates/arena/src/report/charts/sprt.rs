//! The path of a sequential test between its two bounds.

use super::Chart;
use crate::report::findings::{Findings, curve};
use crate::report::markup::{decimal, significant};
use crate::report::plot::{Axis, Ink, Mark, Plot};

pub(super) fn charts(findings: &Findings) -> Option<Chart> {
    let test = &findings.json["sprt"];
    let mut plot = Plot::new(Axis::count("Games"), Axis::linear("Log-likelihood ratio"));
    for (bound, hypothesis, elo) in [("upper", "H1", "elo1"), ("lower", "H0", "elo0")] {
        let label = format!("accept {hypothesis}: {} Elo", significant(test[elo].as_f64()?));
        plot.add(Mark::Level { y: test[bound].as_f64()?, label, ink: Ink::Contrast });
    }
    let through = [vec![(0.0, 0.0)], curve(test, "path")].concat();
    let at = *through.last()?;
    plot.add(Mark::Line { through, ink: Ink::Main });
    plot.add(Mark::Dot {
        at,
        weight: 0.8,
        tip: format!("{} after {} games", decimal(at.1, 2), at.0),
    });
    let caption = format!(
        "The evidence for H1 over H0, game by game. The test ends when it reaches a dashed line, \
         which it does wrongly with a chance of {}% under H0 and {}% under H1.",
        significant(100.0 * test["alpha"].as_f64()?),
        significant(100.0 * test["beta"].as_f64()?)
    );
    Some(Chart { name: "sprt".into(), title: "The path of the test".into(), caption, plot })
}
