//! A club's ranks in words and in a table. `wall` writes them out as files.

pub(crate) mod wall;

use oteai_core::RankName;
use oteai_stats::club::{Board, Club, Member, Period};
use oteai_stats::{Estimate, fixed, ranks, rounded, stones::Terms};

use super::Summary;
use crate::common::columns::{header, listed, paragraphs, table};
use crate::common::terminal::counted;
use crate::store::import::People;

/// The fair games are listed pair by pair for this many members: those with the most games.
const MOST_PAIRED: usize = 100;
/// Games this many years from all the others may have a misspelt date.
const LONG_SILENCE: f64 = 5.0;

/// `8k`, or `+2.5` if ranks are counted from the average member.
pub(super) fn rank(club: &Club, value: f64) -> String {
    if club.is_anchored { ranks::name(value) } else { format!("{:+.1}", rounded(value, 1)) }
}

pub(super) fn interval(club: &Club, estimate: Estimate) -> String {
    match [estimate.low, estimate.high].map(|end| rank(club, end)) {
        [low, high] if low == high => low,
        [low, high] => format!("{low} to {high}"),
    }
}

/// The rank in the member's first period, if there are several.
pub(super) fn first_rank(member: &Member) -> Option<f64> {
    (member.course.len() > 1).then(|| member.course[0].rank.value)
}

pub(super) fn declared(member: &Member) -> Option<String> {
    member.declared.as_ref().map(RankName::to_string)
}

/// The places of at most so many members, those with the most games, the strongest first.
pub(super) fn most_active(club: &Club, most: usize) -> Vec<usize> {
    let mut places = Vec::from_iter(0..club.members.len());
    places.sort_by_key(|&place| std::cmp::Reverse(club.members[place].score.games()));
    places.truncate(most);
    places.sort_unstable();
    places
}

/// Black, White, the board, and the terms of a fair game if there is one.
pub(super) type FairGame<'a> = (&'a Member, &'a Member, &'a Board, Option<Terms>);

/// For every two of the most active members.
pub(super) fn fair_games(club: &Club) -> Vec<FairGame<'_>> {
    let (places, mut games) = (most_active(club, MOST_PAIRED), Vec::new());
    for (at, &white) in places.iter().enumerate() {
        for &black in &places[at + 1..] {
            let (black, white) = (&club.members[black], &club.members[white]);
            games.extend(
                club.boards.iter().map(|it| (black, white, it, it.fair_game(black, white))),
            );
        }
    }
    games
}

/// The periods with games, in order.
pub(super) fn periods(club: &Club) -> Vec<Period> {
    let stages = club.members.iter().flat_map(|it| &it.course).filter(|it| it.games > 0);
    Vec::from_iter(std::collections::BTreeSet::from_iter(stages.flat_map(|it| it.period)))
}

fn answer(club: &Club, people: &People) -> String {
    let (first, periods) = (&club.members[0], periods(club));
    let when = match &periods[..] {
        [] => String::new(),
        [only] => format!(" in {only}"),
        [from, .., to] => format!(" from {from} to {to}"),
    };
    let (name, range) = (&first.name, interval(club, first.rank()));
    let place = if club.strongest().is_some() { "is the strongest" } else { "ranks first" };
    let height = match club.is_anchored {
        true => format!("at {}", rank(club, first.rank().value)),
        false => format!("{} ranks above the average", fixed(first.rank().value, 1)),
    };
    let (players, games) =
        (counted(club.members.len() as u64, "player"), counted(club.games, "game"));
    let mut answer = format!("{name} {place}, {height} (95%: {range}; {players}, {games}{when}).");
    let wrong = club.members.iter().filter(|it| it.is_contradicted).map(|it| {
        format!(
            "{} ({}, plays as {})",
            it.name,
            declared(it).unwrap_or_default(),
            rank(club, it.rank().value)
        )
    });
    match listed(wrong) {
        names if !names.is_empty() => {
            answer += &format!("\nThe games contradict the declared rank of {names}.")
        }
        _ if people.season.has_ranks() => answer += "\nThe games contradict no declared rank.",
        _ => {}
    }
    answer
}

fn standings(club: &Club) -> String {
    let title = if club.is_anchored { "rank" } else { "ranks" };
    let titles = [
        "",
        "player",
        title,
        "95% interval",
        "declared",
        "at first",
        "games",
        "won",
        "drawn",
        "lost",
    ];
    let row = |(member, place): (&Member, usize)| {
        let (score, mark) = (member.score, if member.is_contradicted { "*" } else { " " });
        let cells = [
            place.to_string(),
            member.name.clone(),
            rank(club, member.rank().value),
            interval(club, member.rank()),
            declared(member).map(|it| it + mark).unwrap_or_default(),
            first_rank(member).map(|it| rank(club, it)).unwrap_or_default(),
        ];
        let counts =
            [score.games(), score.wins, score.draws, score.losses].map(|it| it.to_string());
        [&cells[..], &counts].concat()
    };
    let mut rows =
        Vec::from_iter([header(&titles)].into_iter().chain(club.members.iter().zip(1..).map(row)));
    for column in [5, 4] {
        if rows[1..].iter().all(|row| row[column].is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.remove(column)));
        }
    }
    table("rl", &rows)
}

fn boards(club: &Club) -> String {
    let titles = ["board", "games", "ranks a stone", "ranks a point", "Elo a rank at 10k"];
    let row = |board: &Board| {
        let figure = |it: Estimate, decimals| {
            format!("{} ({})", fixed(it.value, decimals), it.range(decimals))
        };
        let size = format!("{0}x{0}", board.lines);
        vec![
            size,
            board.games.to_string(),
            figure(board.stone, 1),
            figure(board.point, 2),
            figure(board.elo, 0),
        ]
    };
    table("l", &Vec::from_iter([header(&titles)].into_iter().chain(club.boards.iter().map(row))))
}

/// What a reader of the ranks should keep in mind.
fn notes(club: &Club, people: &People) -> Vec<String> {
    let names = |is: fn(&Member) -> bool| {
        listed(club.members.iter().filter(|it| is(it)).map(|it| &it.name))
    };
    let mut notes = Vec::new();
    let mut note = |holds: bool, text: String| notes.extend(holds.then_some(text));
    let (idle, adrift) = (names(|it| it.score.games() == 0), names(|it| !it.is_placed));
    let silent = names(|it| it.declared.is_none());
    note(
        people.season.has_ranks() && !silent.is_empty(),
        format!("No rank is declared for {silent}."),
    );
    note(!idle.is_empty(), format!("Without a game, the rank is only the declared one: {idle}."));
    note(
        club.is_anchored && !adrift.is_empty(),
        format!(
            "No chain of games leads to a declared rank from {adrift}, whose ranks are a guess."
        ),
    );
    note(
        !club.is_anchored && club.groups() > 1,
        format!(
            "There are {} groups that never met, and their ranks cannot be compared.",
            club.groups()
        ),
    );
    let games = |count| counted(count, "game");
    note(
        people.unplayed > 0,
        format!("Forfeits say nothing of strength, so this leaves out {}.", games(people.unplayed)),
    );
    note(
        people.sizeless > 0,
        format!("The board is taken as 19x19 in {} without a size.", games(people.sizeless)),
    );
    note(
        club.undated > 0,
        format!("The middle date is taken for {} without one.", games(club.undated)),
    );
    if let Some(pair) =
        periods(club).windows(2).find(|it| it[1].time() - it[0].time() >= LONG_SILENCE)
    {
        note(
            true,
            format!("There is no game between {} and {}. Is a date misspelt?", pair[0], pair[1]),
        );
    }
    notes
}

/// All but the JSON. `hints` say how to ask for something else, which is no matter for the wall.
pub(super) fn summary(club: &Club, people: &People, hints: &[&str]) -> Summary {
    let notes = notes(club, people);
    let remarks = Vec::from_iter(notes.iter().map(String::as_str).chain(hints.iter().copied()));
    let details = paragraphs([standings(club), boards(club), remarks.join("\n")]);
    Summary { answer: answer(club, people), details, notes, ..Summary::default() }
}
