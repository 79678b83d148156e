//! The HTML report: one file that needs nothing else.
//!
//! - `sources`: what is shown: the run's findings, and a `survey` of its games.
//! - `charts`: one file a chart, described with `plot`.
//! - `tables`, `games`: the cells of the tables, and the data of the game list.
//! - `layout`: fills in `assets/page.html`, which takes in the style sheet and the scripts.
//! - `markup`: escaping, and numbers for reading.

mod charts;
mod games;
mod layout;
mod markup;
mod plot;
mod sources;
mod survey;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use crate::report::Summary;
use crate::schedule::Findings;
use crate::store::Folder;
use crate::{Error, Result};
use sources::Sources;

/// The width of a chart in pixels.
const WIDTH: f64 = 760.0;

/// Writes report.html into the folder. Every run that has a folder ends with this.
pub(crate) fn write(folder: &Folder, findings: &Findings, summary: &Summary) -> Result<()> {
    write_with_charts(folder, findings, summary, None).map(drop)
}

/// Writes report.html, and each chart as a file in `svg_folder` if given. Returns the files' paths.
pub(crate) fn write_with_charts(
    folder: &Folder,
    findings: &Findings,
    summary: &Summary,
    svg_folder: Option<&Path>,
) -> Result<Vec<PathBuf>> {
    let survey = survey::Survey::of(folder.records()?)?;
    let sources = Sources { experiment: &folder.experiment, findings, survey };
    let charts = charts::all(&sources);
    let page = layout::html(folder, summary, &sources, &charts)?;
    let mut written = vec![replace(folder.path.join("report.html"), &page)?];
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
