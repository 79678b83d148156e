//! A position as a picture.

use oteai_core::diagram::Coordinates;
use oteai_core::{Color, Game, Point, handicap};
use oteai_mcts::{Analysis, ownership::Ownership};

/// The distance between lines, in pixels.
const STEP: usize = 30;
const INK: [&str; 2] = ["#111", "#fff"];

/// The most moves of a search that are marked.
const MOST_MARKED: usize = 8;

fn at(line: usize) -> usize {
    STEP * line + STEP * 3 / 2
}

fn centre_on(game: &Game, point: Point) -> (usize, usize) {
    (at(point.col()), at(game.size().get() - 1 - point.row()))
}

/// The same as [`draw`], with the visits of a search's best moves. The first has another colour.
pub(crate) fn of_search(game: &Game, found: &Analysis) -> String {
    let mut parts = parts(game, Coordinates::GTP, Some(&found.ownership));
    let tried = found.moves.iter().filter(|it| it.visits > 0 || it.mv == found.move_if_playing_on);
    for (point, it) in tried.filter_map(|it| Some((it.mv.point()?, it))).take(MOST_MARKED) {
        let fill = if it.mv == found.move_if_playing_on { "#6cc8f5" } else { "#c5e8b7" };
        let ((x, y), radius) = (centre_on(game, point), STEP / 2 - 1);
        let visits = match it.visits {
            ..10_000 => it.visits.to_string(),
            many => format!("{}k", many / 1000),
        };
        parts.push(format!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/><text x="{x}" y="{y}" dy="4" font-size="11">{visits}</text>"#
        ));
    }
    parts.join("\n") + "\n</svg>"
}

/// A self-contained SVG document. The last move has a ring. With `ownership`, dead stones are
/// faint and a square on each point grows with its owner's share.
pub(crate) fn draw(game: &Game, coordinates: Coordinates, ownership: Option<&Ownership>) -> String {
    parts(game, coordinates, ownership).join("\n") + "\n</svg>"
}

/// All but the closing tag.
fn parts(game: &Game, coordinates: Coordinates, ownership: Option<&Ownership>) -> Vec<String> {
    let (board, size, lines) = (game.board(), game.size(), game.size().get());
    let centre = |point: Point| centre_on(game, point);
    let circle = |point: Point, radius: usize, paint: &str| {
        let (x, y) = centre(point);
        format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#)
    };
    let (side, first, last) = (STEP * (lines + 2), at(0), at(lines - 1));
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 {side} {side}" role="img" font-family="sans-serif" font-size="13" text-anchor="middle">"#
        ),
        format!("<title>A {size}x{size} Go position, {} to play</title>", game.to_play().name()),
        format!(r##"<rect width="{side}" height="{side}" fill="#dcb35c"/>"##),
    ];
    for line in 0..lines {
        let here = at(line);
        parts.push(format!(
            r##"<path d="M{first} {here}H{last}M{here} {first}V{last}" stroke="#333"/>"##
        ));
        let (letter, number) =
            (coordinates.column_letter(line), coordinates.row_number(lines - 1 - line, size));
        for edge in [STEP * 3 / 5, side - STEP * 3 / 5] {
            parts.push(format!(r#"<text x="{here}" y="{edge}" dy="5">{letter}</text>"#));
            parts.push(format!(r#"<text x="{edge}" y="{here}" dy="5">{number}</text>"#));
        }
    }
    parts
        .extend(handicap::star_points(size).iter().map(|star| circle(star, 3, r##"fill="#333""##)));
    let dead = ownership.map(Ownership::dead).unwrap_or_default();
    for color in Color::BOTH {
        let ink = INK[color.index()];
        for stone in board.stones(color) {
            let faint = if dead.contains(stone) { r#" opacity="0.45""# } else { "" };
            parts.push(circle(
                stone,
                STEP / 2 - 1,
                &format!(r##"fill="{ink}" stroke="#111"{faint}"##),
            ));
        }
    }
    if let Some(&(color, mv)) = game.moves().last() {
        let ring =
            format!(r#"fill="none" stroke="{}" stroke-width="2""#, INK[color.opponent().index()]);
        parts.extend(mv.point().map(|point| circle(point, STEP / 4, &ring)));
    }
    for (color, point) in
        (board.empty() | dead).iter().flat_map(|point| Color::BOTH.map(|color| (color, point)))
    {
        let share = ownership.map_or(0.0, |ownership| ownership.share(color, point));
        let (half, (x, y)) = ((share * 6.0).round() as usize, centre(point));
        if half > 0 {
            let (x, y, width, ink) = (x - half, y - half, 2 * half, INK[color.index()]);
            parts.push(format!(
                r#"<rect x="{x}" y="{y}" width="{width}" height="{width}" fill="{ink}"/>"#
            ));
        }
    }
    parts
}
