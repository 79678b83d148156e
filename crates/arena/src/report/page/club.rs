//! The page for a club's wall: the ranks, their courses, and the fair game for any two.

use minijinja::{Value, context};
use oteai_stats::club::{Board, Club, Member, Stage};
use oteai_stats::stones::Terms;
use serde_json::json;

use super::markup::{decimal, grouped, labels, script_json, shorten};
use super::template;
use crate::report::Summary;
use crate::report::club::{declared, first_rank, interval, most_active, periods, rank};

/// The page lists this many members, and a grid of every two holds this many.
const MOST_LISTED: usize = 500;
const MOST_IN_GRID: usize = 30;
/// The size of a course's picture, in pixels.
const COURSE: [f64; 2] = [120.0, 30.0];

pub(crate) fn of_club(club: &Club, summary: &Summary) -> String {
    let members =
        Vec::from_iter(most_active(club, MOST_LISTED).into_iter().map(|it| &club.members[it]));
    let frame = Frame::of(&members);
    let row = |&member: &&Member| {
        context! {
            name => shorten(&member.name, 100),
            rank => rank(club, member.rank().value),
            interval => interval(club, member.rank()),
            declared => declared(member),
            is_contradicted => member.is_contradicted,
            course => frame.map(|frame| frame.course(member)),
            start => first_rank(member).map(|it| rank(club, it)),
            score => member.score.to_string(),
        }
    };
    let widest = members[0].tenths() - members[members.len() - 1].tenths();
    let page = context! {
        terms => [periods(club).last().map(|it| format!("games up to {it}")).unwrap_or_default()],
        is_anchored => club.is_anchored,
        is_dated => frame.is_some(),
        has_contradicted => members.iter().any(|it| it.is_contradicted),
        members => Vec::from_iter(members.iter().map(row)),
        left_out => (members.len() < club.members.len()).then(|| grouped((club.members.len() - members.len()) as u64)),
        sizes => Vec::from_iter(club.boards.iter().map(size)),
        grids => Vec::from_iter(club.boards.iter().filter(|_| members.len() <= MOST_IN_GRID).map(|it| grid(it, &members))),
        apart => Vec::from_iter((0..=(widest / 10 + 1).min(30)).map(|gap| {
            Vec::from_iter(club.boards.iter().map(|board| in_words(board.worth().fair_game(gap.into()))))
        })),
        data => script_json(&json!({
            "members": Vec::from_iter(members.iter().map(|it| json!([it.tenths(), it.scale()]))),
            "games": Vec::from_iter(club.boards.iter().map(|board| {
                let game = |tenths: i32| in_words(board.worth().fair_game(f64::from(tenths) / 10.0));
                Vec::from_iter((0..=widest.min(1000)).map(game))
            })),
        })),
        club_style => include_str!("assets/club.css"),
    };
    let answer = format!("Ranks and handicaps\n{}", summary.answer);
    template::render(
        "club",
        &Summary { answer, notes: summary.notes.clone(), ..Summary::default() },
        page,
    )
}

fn size(board: &Board) -> String {
    format!("{0}×{0}", board.lines)
}

fn in_words(terms: Option<Terms>) -> String {
    terms.map_or("too far apart".to_owned(), |terms| terms.to_string().replace('-', "−"))
}

/// The fair games of every member against every other, on one board.
fn grid(board: &Board, members: &[&Member]) -> Value {
    let names = labels(&Vec::from_iter(members.iter().map(|it| it.name.as_str())), 18);
    let cell = |row: usize, column: usize| {
        let game = board.fair_game(members[row.max(column)], members[row.min(column)]);
        game.filter(|_| row != column).map(|Terms { handicap, komi }| {
            context! { handicap, komi => decimal(komi.points(), 1), is_black => row > column }
        })
    };
    let rows =
        (0..members.len()).map(|row| Vec::from_iter((0..members.len()).map(|it| cell(row, it))));
    context! { size => size(board), games => board.games, names, rows => Vec::from_iter(rows) }
}

/// The scales that the pictures of all courses share.
#[derive(Clone, Copy)]
struct Frame {
    years: [f64; 2],
    ranks: f64,
}

impl Frame {
    fn of(members: &[&Member]) -> Option<Frame> {
        let times = || {
            members.iter().flat_map(|it| &it.course).flat_map(|it| it.period).map(|it| it.time())
        };
        let years = [times().reduce(f64::min)?, times().reduce(f64::max)?];
        let ranks = members.iter().map(|it| Frame::reach(it)).map(|[low, high]| high - low + 5.0);
        (years[1] > years[0]).then(|| Frame { years, ranks: ranks.fold(0.0, f64::max) })
    }

    fn reach(member: &Member) -> [f64; 2] {
        let ranks = || member.course.iter().map(|it| it.rank.value);
        [ranks().fold(f64::MAX, f64::min), ranks().fold(f64::MIN, f64::max)]
    }

    /// The line of a member's rank, and the band of its interval, as SVG's lists of points.
    fn course(self, member: &Member) -> Value {
        let ([low, high], [width, height]) = (Frame::reach(member), COURSE);
        let point = |stage: &Stage, rank: f64| {
            let across = (stage.period.map_or(0.0, |it| it.time()) - self.years[0])
                / (self.years[1] - self.years[0]);
            let up = (rank - (low + high) / 2.0) / self.ranks;
            format!("{:.1},{:.1} ", width * across, height * (0.5 - up))
        };
        let stages = || member.course.iter();
        let band = stages()
            .map(|it| point(it, it.rank.high))
            .chain(stages().rev().map(|it| point(it, it.rank.low)));
        context! {
            width, height,
            line => String::from_iter(stages().map(|it| point(it, it.rank.value))),
            band => String::from_iter(band),
        }
    }
}
