//! The HTML pages, of runs, reviews, suites and clubs: one file each, which needs nothing else.
//!
//! - `sources`: what a report shows: the findings, and a `survey` of the games.
//! - `charts`: one file a chart, described with `plot`.
//! - `tables`, `games`: the cells of the tables, and the data of the game list.
//! - `layout`, `review`, `suite`, `club`: each fills in its page of `assets/`.
//! - `template`: what those share, with the style sheet and the scripts.
//! - `markup`: escaping, and numbers for reading. `order`: how names sort.

mod charts;
mod club;
mod games;
mod layout;
mod markup;
mod order;
mod plot;
mod review;
mod sources;
mod suite;
mod survey;
mod tables;
mod template;

use std::path::{Path, PathBuf};

pub(super) use club::of_club;
pub(crate) use review::of_review;
pub(crate) use suite::of_suite;

use oteai_stats::Ratings;

use crate::Result;
use crate::common::terminal::warn;
use crate::common::writing;
use crate::report::Summary;
use crate::schedule::{Findings, Length};
use crate::store::{Folder, import};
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
    let imported =
        import::read(&paths, Default::default(), Default::default(), &mut |path, record| {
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
    let mut files = vec![(page.to_owned(), layout::html(sources, summary, &charts, page)?)];
    writing::check_file(page, "a report of Oteai's", is_our_page)?;
    if let Some(svg_folder) = svg_folder {
        for (_, chart) in &charts {
            let path = svg_folder.join(format!("{}.svg", chart.name));
            writing::check_file(&path, "a chart as Oteai wrote it", is_our_chart)?;
            files.push((path, chart.plot.svg(&chart.title, WIDTH)));
        }
    }
    files.into_iter().map(|(path, text)| writing::replace(&path, text).map(|()| path)).collect()
}

/// Whether a file begins as the reports of every release do.
pub(crate) fn is_our_page(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    head.starts_with("<!doctype html>") && head.contains("<span class=\"logo\">Oteai</span>")
}

/// A drawing program that saves a chart begins it otherwise.
fn is_our_chart(head: &[u8]) -> bool {
    head.starts_with(b"<svg xmlns=")
        && String::from_utf8_lossy(head).contains("<rect class=\"paper\"")
}
