//! Axes: their ranges and their ticks.

use crate::report::page::markup::{decimal, grouped, significant};

pub(in crate::report) struct Axis {
    pub(super) title: String,
    kind: Kind,
}

enum Kind {
    Linear,
    /// Whole numbers, each with its own name.
    Steps(fn(f64) -> Option<String>),
    Count,
    Percent,
    Log,
    /// Row `n` is at `n`, from the top, with a name on its left and a figure on its right.
    Rows(Vec<[String; 2]>),
}

impl Axis {
    fn of(title: impl Into<String>, kind: Kind) -> Self {
        Self { title: title.into(), kind }
    }

    pub(in crate::report) fn linear(title: impl Into<String>) -> Self {
        Self::of(title, Kind::Linear)
    }

    pub(in crate::report) fn steps(
        title: impl Into<String>,
        name: fn(f64) -> Option<String>,
    ) -> Self {
        Self::of(title, Kind::Steps(name))
    }

    /// Whole numbers, from zero.
    pub(in crate::report) fn count(title: impl Into<String>) -> Self {
        Self::of(title, Kind::Count)
    }

    /// Shares from 0 to 1.
    pub(in crate::report) fn percent(title: impl Into<String>) -> Self {
        Self::of(title, Kind::Percent)
    }

    pub(in crate::report) fn log(title: impl Into<String>) -> Self {
        Self::of(title, Kind::Log)
    }

    pub(in crate::report) fn rows(rows: Vec<[String; 2]>) -> Self {
        Self::of("", Kind::Rows(rows))
    }

    pub(super) fn row_texts(&self) -> &[[String; 2]] {
        if let Kind::Rows(rows) = &self.kind { rows } else { &[] }
    }

    /// Fits the axis to these values, with room for about this many ticks.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>, room: f64) -> Scale {
        let log = matches!(self.kind, Kind::Log);
        let values = values.map(|v| if log { v.log10() } else { v }).filter(|v| v.is_finite());
        let extent = values.map(|v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = extent.unwrap_or_default();
        let pad = if most > least { (most - least) * 0.06 } else { 0.5 };
        let (low, high) = match &self.kind {
            Kind::Count => (0.0, most + pad),
            Kind::Percent => (-0.03, 1.03),
            Kind::Rows(rows) => (rows.len() as f64 - 0.5, -0.5),
            Kind::Steps(_) => (least - pad.max(1.0), most + pad.max(1.0)),
            Kind::Linear | Kind::Log => (least - pad, most + pad),
        };
        let step = round_step((high - low) / room);
        let named = |step: f64, name: &dyn Fn(f64) -> Option<String>| {
            multiples(low, high, step).filter_map(|v| Some((v, name(v)?))).collect()
        };
        let ticks = match self.kind {
            Kind::Linear => named(step, &|v| Some(tick(v, step))),
            Kind::Count => named(step.max(1.0), &|v| Some(tick(v, step.max(1.0)))),
            Kind::Steps(name) => named(step.max(1.0), &name),
            Kind::Percent => named(0.25, &|v| Some(format!("{}%", v * 100.0))),
            Kind::Log => log_ticks(low, high, room),
            Kind::Rows(_) => Vec::new(),
        };
        Scale { low, high, log, ticks }
    }
}

/// An axis fitted to its data.
pub(super) struct Scale {
    low: f64,
    high: f64,
    log: bool,
    pub(super) ticks: Vec<(f64, String)>,
}

impl Scale {
    /// How far along the axis a value lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = if self.log { value.max(0.0).log10() } else { value };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }
}

/// The least of 1, 2 and 5 times a power of ten that reaches `rough`.
pub(in crate::report) fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0) * power
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |n| n as f64 * step)
}

fn tick(value: f64, step: f64) -> String {
    if value >= 10_000.0 && step >= 1.0 {
        return grouped(value as u64);
    }
    decimal(value, (-step.log10().floor()).max(0.0) as usize)
}

/// The densest of the usual sets of ticks that has room. `low` and `high` are exponents.
fn log_ticks(low: f64, high: f64, room: f64) -> Vec<(f64, String)> {
    let range = 10f64.powf(low)..=10f64.powf(high);
    let at = |factors: &[f64], every: f64| -> Vec<f64> {
        let powers = multiples(low - 1.0, high, every).map(|exponent| 10f64.powf(exponent));
        let all = powers.flat_map(|power| factors.iter().map(move |factor| factor * power));
        all.filter(|value| range.contains(value)).collect()
    };
    let values = if high - low < 0.7 {
        let (low, high) = range.clone().into_inner();
        multiples(low, high, round_step((high - low) / room)).collect()
    } else {
        let sets = [at(&[1.0, 2.0, 5.0], 1.0), at(&[1.0, 3.0], 1.0), at(&[1.0], 1.0)];
        let fitting = sets.into_iter().find(|set| set.len() as f64 <= room);
        fitting.unwrap_or_else(|| at(&[1.0], ((high - low) / room).ceil()))
    };
    values.into_iter().map(|value| (value, significant(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: Axis, values: &[f64]) -> String {
        let scale = axis.fit(values.iter().copied(), 6.0);
        scale.ticks.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_an_open_end_does_not_stretch_the_axis() {
        assert_eq!(ticks(Axis::linear(""), &[-130.0, 310.0, f64::INFINITY]), "−100 0 100 200 300");
        assert_eq!(ticks(Axis::linear(""), &[0.1, 0.3]), "0.10 0.15 0.20 0.25 0.30");
        assert_eq!(ticks(Axis::count(""), &[2.0]), "0 1 2");
        assert_eq!(ticks(Axis::log(""), &[0.0, 0.002, 0.3]), "0.003 0.01 0.03 0.1 0.3");
        assert_eq!(ticks(Axis::linear(""), &[]), "−0.4 −0.2 0.0 0.2 0.4");
    }
}
