//! A measurement against a saved one.

use std::path::Path;

use serde::Serialize;

use super::{Case, FORMAT, Measurement, Run};
use crate::error::{Error, Result};
use crate::stats::columns::{header, table};
use crate::{files, terminal};

const MOST_BYTES: usize = 16 << 20;
/// Two runs of one program differ by more than the slices of one run do: clock speed, memory layout
/// and other work change between them. No smaller change is called real.
const LEAST_NOISE: f64 = 0.03;

/// How one case changed.
#[derive(Serialize)]
pub(crate) struct Change {
    /// Its index in `runs`.
    run: usize,
    #[serde(skip)]
    name: Vec<String>,
    before: f64,
    after: f64,
    ratio: f64,
    noise: f64,
    verdict: &'static str,
}

impl Measurement {
    pub(crate) fn open(path: &Path) -> Result<Measurement> {
        let bytes = files::read(path, MOST_BYTES)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let refuse = |cause: String| {
            Error::input(cause)
                .at(path.display())
                .hint("`oteai bench --save FILE` writes such a file")
        };
        let unreadable =
            |cause: serde_json::Error| refuse(format!("it is not a saved benchmark: {cause}"));
        let document: serde_json::Value = serde_json::from_str(&text).map_err(unreadable)?;
        if let Some(format) = document["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(refuse(format!(
                "it has format {format}, and this Oteai reads format {FORMAT}"
            )));
        }
        let saved: Measurement = serde_json::from_value(document).map_err(unreadable)?;
        match saved
            .runs
            .iter()
            .position(|run| run.case().is_none() || run.playouts_per_second <= 0.0)
        {
            Some(index) => Err(refuse(format!("run {} is damaged", index + 1))),
            None => Ok(saved),
        }
    }

    /// What was timed.
    pub(crate) fn cases(&self) -> Vec<Case> {
        self.runs.iter().filter_map(Run::case).collect()
    }

    /// The changes since `saved`, for the cases that both have.
    pub(crate) fn since(&self, saved: &Measurement) -> Vec<Change> {
        if self.cpu != saved.cpu {
            terminal::warn(format_args!(
                "the saved figures are from another processor: {}",
                saved.cpu.escape_debug()
            ));
        }
        let changes = self.runs.iter().enumerate().filter_map(|(index, run)| {
            let old = saved.runs.iter().find(|old| old.case() == run.case())?;
            let (ratio, noise) = (
                run.playouts_per_second / old.playouts_per_second,
                run.noise.hypot(old.noise).max(LEAST_NOISE),
            );
            let verdict = match ratio.ln() {
                change if change > noise => "faster",
                change if change < -noise => "slower",
                _ => "within the noise",
            };
            Some(Change {
                run: index,
                name: run.name(),
                before: old.playouts_per_second,
                after: run.playouts_per_second,
                ratio,
                noise,
                verdict,
            })
        });
        changes.collect()
    }
}

impl Run {
    fn case(&self) -> Option<Case> {
        Some(Case {
            size: self.size.to_string().parse().ok()?,
            komi: oteai_core::Komi::from_points(self.komi).ok()?,
            policy: self.policy.parse().ok()?,
            kernel: self.kernel.parse().ok()?,
            threads: Some(self.threads).filter(|threads| (1..=1024).contains(threads))?,
            batch: Some(self.batch).filter(|batch| (1..=4096).contains(batch))?,
            search: self.search,
        })
    }
}

pub(crate) fn describe(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "The saved file has none of these cases.".to_owned();
    }
    let mut rows = vec![header(
        &[&Run::NAME_COLUMNS[..], &["before", "after", "change", "noise", ""]].concat(),
    )];
    rows.extend(changes.iter().map(|change| {
        let figures = [
            format!("{:.0}", change.before),
            format!("{:.0}", change.after),
            format!("{:+.1}%", 100.0 * (change.ratio - 1.0)),
            format!("±{:.1}%", 100.0 * change.noise),
            change.verdict.to_owned(),
        ];
        [change.name.clone(), figures.into()].concat()
    }));
    table("llllrrrrrl", &rows)
        + "\n\nThe noise is from within each run. On a shared machine, confirm a change by running both again."
}
