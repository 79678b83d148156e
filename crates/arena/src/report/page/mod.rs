//! The HTML pages, of runs and of reviews: one file each, which needs nothing else.
//!
//! - `sources`: what a report shows: the findings, and a `survey` of the games.
//! - `charts`: one file a chart, described with `plot`.
//! - `tables`, `games`: the cells of the tables, and the data of the game list.
//! - `layout`, `review`: fill in `assets/report.html` and `assets/review.html`.
//! - `template`: what those two share, with the style sheet and the scripts.
//! - `markup`: escaping, and numbers for reading.

mod charts;
mod games;
mod layout;
mod markup;
mod plot;
mod review;
mod sources;
mod survey;
mod tables;
mod template;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use review::of_review;

use crate::common::terminal::warn;
use crate::report::Summary;
use crate::schedule::{Findings, Length};
use crate::stats::Ratings;
use crate::store::{Folder, import};
use crate::{Error, Result};
use sources::Sources;
use survey::Survey;

/// The width of a chart in pixels.
const WIDTH: f64 = 760.0;

/// Where to write, beside or in place of a run's report.html.
#[derive(Clone, Copy, Default)]
pub(crate) struct Files<'a> {
    pub(crate) page: Option<&'a Path>,
    /// A folder for each chart as a file.
    pub(crate) svg_folder: Option<&'a Path>,
}

/// The games that a run has played and is to play, if it is not over.
pub(crate) type Unfinished = Option<(u64, Length)>;

/// Writes a run's report, and gives the files' paths. Every run that has a folder ends with this.
pub(crate) fn of_run(
    folder: &Folder,
    findings: &Findings,
    summary: &Summary,
    unfinished: Unfinished,
    files: Files,
) -> Result<Vec<PathBuf>> {
    let mut survey = Survey::default();
    for record in folder.records()? {
        survey.add(0, record?);
    }
    let sources = Sources { runs: vec![(folder, unfinished)], findings, survey };
    write(
        &sources,
        summary,
        files.page.unwrap_or(&folder.path.join("report.html")),
        files.svg_folder,
    )
}

/// Writes one report of all these runs' games, rated together as `oteai rate` would.
pub(crate) fn of_runs(runs: &[(Folder, Unfinished)], files: Files) -> Result<Vec<PathBuf>> {
    let (paths, mut survey) =
        (Vec::from_iter(runs.iter().map(|it| it.0.path.clone())), Survey::default());
    let imported = import::read(&paths, &[], &mut |path, record| {
        survey.add(paths.iter().position(|it| it == path).expect("it is one of them"), record);
    })?;
    imported.warnings.iter().for_each(warn);
    let findings = Findings::Ratings(Ratings::of(&imported.tally));
    let mut summary = Summary::of(&findings, &imported.incidents);
    summary.warnings.extend(imported.warnings);
    let runs = runs.iter().map(|(folder, unfinished)| (folder, *unfinished)).collect();
    let sources = Sources { runs, findings: &findings, survey };
    write(&sources, &summary, files.page.unwrap_or("report.html".as_ref()), files.svg_folder)
}

fn write(
    sources: &Sources,
    summary: &Summary,
    page: &Path,
    svg_folder: Option<&Path>,
) -> Result<Vec<PathBuf>> {
    let charts = charts::all(sources);
    let mut written =
        vec![replace(page.to_owned(), &layout::html(sources, summary, &charts, page)?)?];
    if let Some(svg_folder) = svg_folder {
        fs::create_dir_all(svg_folder).map_err(|cause| Error::writing(svg_folder, cause))?;
        for (_, chart) in &charts {
            let path = svg_folder.join(format!("{}.svg", chart.name));
            written.push(replace(path, &chart.plot.svg(&chart.title, WIDTH))?);
        }
    }
    Ok(written)
}

/// A reader sees the old file or the new one, even while a run and `oteai report` both write it.
fn replace(path: PathBuf, text: &str) -> Result<PathBuf> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    match fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)) {
        Ok(()) => Ok(path),
        Err(cause) => {
            let _ = fs::remove_file(&draft);
            Err(Error::writing(&path, cause))
        }
    }
}
