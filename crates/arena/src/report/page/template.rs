//! What every page is made with: the templates, the style sheet and the scripts.

use minijinja::{Environment, Value, context};

use super::WIDTH;
use super::charts::Chart;
use super::markup::{Text, shorten};
use crate::report::Summary;

/// The width of a chart on a phone. A wide one scaled down would have unreadable text.
const PHONE_WIDTH: f64 = 360.0;
const TEMPLATES: [(&str, &str); 6] = [
    ("parts", include_str!("assets/parts.html")),
    ("base", include_str!("assets/base.html")),
    ("report", include_str!("assets/report.html")),
    ("review", include_str!("assets/review.html")),
    ("suite", include_str!("assets/suite.html")),
    ("club", include_str!("assets/club.html")),
];
const BOARD_SCRIPT: &str = include_str!("assets/board.js");
/// For a page that lists games.
const GAMES_SCRIPT: &str = concat!(
    include_str!("assets/save.js"),
    include_str!("assets/graph.js"),
    include_str!("assets/viewer.js"),
    include_str!("assets/games.js"),
    include_str!("assets/address.js"),
);

pub(super) fn figure(Chart { name, title, caption, plot }: &Chart) -> Value {
    let [wide, narrow] = [WIDTH, PHONE_WIDTH].map(|width| plot.svg(title, width));
    context! { name, title, caption, wide, narrow }
}

/// A page that opens with the summary's answer.
pub(super) fn render(template: &str, summary: &Summary, page: Value) -> String {
    let mut templates = Environment::new();
    templates.set_formatter(|out, _, value| match value.is_safe() {
        true => Ok(write!(out, "{value}")?),
        false => Ok(write!(out, "{}", Text(value.to_string()))?),
    });
    let answer = summary.answer.trim();
    let (headline, rest) = answer.split_once('\n').unwrap_or((answer, ""));
    let (viewer, script) = match template {
        "club" => ("", include_str!("assets/club.js").to_owned()),
        "suite" => ("", [BOARD_SCRIPT, include_str!("assets/suite.js")].concat()),
        _ => (include_str!("assets/viewer.html"), [BOARD_SCRIPT, GAMES_SCRIPT].concat()),
    };
    let page = context! {
        title => shorten(headline, 200),
        headline => shorten(headline, 2000),
        lede => paragraphs(rest.lines()),
        warnings => paragraphs(summary.warnings.iter().map(String::as_str)),
        notes => paragraphs(summary.notes.iter().map(String::as_str)),
        style => include_str!("assets/report.css"),
        viewer,
        script,
        ..page
    };
    let added =
        TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text));
    added
        .and_then(|()| templates.get_template(template)?.render(page))
        .expect("the templates are sound")
}

/// The first of these texts, each at a length that a page can bear.
fn paragraphs<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    texts.filter(|text| !text.trim().is_empty()).take(30).map(|text| shorten(text, 2000)).collect()
}
