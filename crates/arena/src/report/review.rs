//! A review of games: in words, as JSON and as SGF.

use std::path::PathBuf;

use oteai_core::sgf::{Note, Record};
use oteai_core::{Color, Move, Rules};
use oteai_stats::{Estimate, Mean, fixed, rounded};
use serde_json::json;

use super::{Summary, json};
use crate::common::columns::{header, paragraphs, table};
use crate::common::kinds::REVIEWED_BY;
use crate::common::terminal::counted;
use crate::game::review::{
    Account, Comparison, Entry, Kind, PHASES, Review, Reviewed, Standing, Tally,
};

/// The terminal lists this many of each player's worst mistakes, when there are several games.
const WORST_PRINTED: usize = 3;
/// The kinds are shown for this many players, those with most games.
const MOST_PROFILES: usize = 4;
/// Before a change that is more than chance.
const SHOWN: &str = "*";

pub(super) fn unit(review: &Review) -> &'static str {
    if review.has_points() { "points" } else { "per cent of win rate" }
}

/// Where a review is written.
pub(crate) struct Files {
    pub(crate) page: Option<PathBuf>,
    pub(crate) sgf: Option<PathBuf>,
    pub(crate) openings: Option<PathBuf>,
    pub(crate) suite: Option<PathBuf>,
}

/// A kind's name, the same in a sentence, and what to do about it.
pub(super) fn words(kind: Kind) -> [&'static str; 3] {
    match kind {
        Kind::Ladder => [
            "ladder",
            "misread ladders",
            "Read a ladder to its end before running, chasing or playing elsewhere.",
        ],
        Kind::GroupDied => [
            "group died",
            "groups that died",
            "Make sure of a group's eyes or its connection before playing elsewhere.",
        ],
        Kind::GroupLetLive => [
            "group let live",
            "groups that it let live",
            "Look for the vital point of the opponent's weak groups, and answer when a dead one stirs.",
        ],
        Kind::CapturingRace => [
            "capturing race",
            "capturing races",
            "Where two weak groups touch, count both sides' liberties, and fill the outside ones first.",
        ],
        Kind::Ko => {
            ["ko", "kos", "Weigh a ko against the threats, and take it back when the rules allow."]
        }
        Kind::SelfAtari => {
            ["self-atari", "self-ataris", "Count the liberties that a move leaves its own chain."]
        }
        Kind::EarlyPass => [
            "early pass",
            "early passes",
            "Pass only when the borders are closed and no move gains anything.",
        ],
        Kind::Endgame => [
            "endgame slip",
            "endgame slips",
            "Play the largest border first, and moves that must be answered before those.",
        ],
        Kind::Other => [
            "other",
            "other mistakes",
            "No group plainly changes hands: most are slow moves and wrong directions.",
        ],
    }
}

pub(crate) fn summary(review: &Review, accounts: &[Account], files: &Files) -> Summary {
    let (unit, mistakes) = (unit(review), review.mistakes(accounts));
    let losses = format!("Lost a move, in {unit}:\n{}", table("l", &loss_table(accounts)));
    let comparison = review.comparison(accounts);
    let (answer, details) = if review.games.len() == 1 {
        (answer_for_one(review, mistakes.first()), vec![mistake_text(&mistakes, false), losses])
    } else {
        let kinds = match &kind_table(accounts, comparison.as_ref())[..] {
            [_] => String::new(),
            rows => format!("Lost a game, in {unit}:\n{}", table("l", rows)),
        };
        let key = if comparison.iter().flat_map(|it| &it.changes).any(|it| it.is_shown) {
            format!("\n{SHOWN} is more than chance.")
        } else {
            String::new()
        };
        let worst = Vec::from_iter(
            accounts.iter().flat_map(|it| it.worst.iter().copied().take(WORST_PRINTED)),
        );
        (
            answer_for_many(review, accounts, comparison.as_ref()),
            vec![kinds + &key, losses, mistake_text(&worst, true)],
        )
    };
    let (done, chosen) = (review.games.len(), review.chosen);
    let answer = match done < chosen {
        true => format!("{answer}\nThe review was cut short after {done} of its {chosen} games."),
        false => answer,
    };
    let warnings = [assumptions(review), review.warnings.clone()].concat();
    let said = Summary { answer, details: paragraphs(details), warnings, ..Summary::default() };
    Summary { json: json!(json::review::Review::of(review, accounts, files, &said)), ..said }
}

/// What the judge played by, where neither a record nor a flag said.
pub(crate) fn assumptions(review: &Review) -> Vec<String> {
    let lacking = |lacks: fn(&Record) -> bool| match &review.games[..] {
        [only] => lacks(&only.record).then(|| "The record gives".to_owned()),
        all => match all.iter().filter(|game| lacks(&game.record)).count() {
            0 => None,
            1 => Some(format!("1 of the {} records gives", all.len())),
            some => Some(format!("{some} of the {} records give", all.len())),
        },
    };
    let komi = lacking(|record| record.komi.is_none()).map(|records| {
        format!("{records} no komi, so the scores and win rates are for a komi of 0 (--komi).")
    });
    let rules = lacking(|record| record.rules.is_none()).map(|records| {
        format!("{records} no rules, so the judge played by {} rules (--rules).", Rules::default())
    });
    komi.into_iter().chain(rules).collect()
}

fn answer_for_one(review: &Review, worst: Option<&Entry>) -> String {
    let Some(entry @ Entry { first, mistake, .. }) = worst else {
        return format!("{} finds no mistake.", review.judge);
    };
    let ([name, _, advice], side) = (words(mistake.kind), first.color.name());
    let kind = if mistake.kind == Kind::Other { String::new() } else { format!(" ({name})") };
    let mut answer = format!(
        "The worst mistake was {side} {}, move {}{kind}: it lost {} {}, and {} was better.\n",
        first.played,
        first.number,
        fixed(mistake.loss, 1),
        unit(review),
        first.line[0]
    );
    if entry.last_number() > first.number {
        answer += &format!("It went on until move {}. ", entry.last_number());
    }
    if mistake.kind != Kind::Other {
        answer += &format!("{advice} ");
    }
    answer + &format!("The judge was {}.", review.judge)
}

/// The players whose kinds are shown. The first is the one whom the advice is for: the new version,
/// or else the one with most games that loses most.
pub(super) fn profiles<'a, 'r>(
    accounts: &'a [Account<'r>],
    comparison: Option<&Comparison>,
) -> Vec<&'a Account<'r>> {
    let mut shown = Vec::from_iter(accounts.iter().rev());
    shown.sort_by_key(|it| {
        (comparison.is_some_and(|two| two.new != it.name), std::cmp::Reverse(it.games))
    });
    shown.truncate(MOST_PROFILES);
    shown
}

/// What to fix, and then who is the most accurate.
fn answer_for_many(
    review: &Review,
    accounts: &[Account],
    comparison: Option<&Comparison>,
) -> String {
    let (unit, mut lines) = (unit(review), Vec::new());
    let change = comparison.and_then(|two| Some((two, two.changes.iter().find(|it| it.is_shown)?)));
    if let Some((Comparison { old, new, .. }, change)) = change {
        let (word, by) = if change.by.value < 0.0 {
            ("less", change.by.times(-1.0))
        } else {
            ("more", change.by)
        };
        let (amount, [_, kind, advice]) = (fixed(by.value, 1), words(change.kind));
        lines.push(format!(
            "{new} loses {amount} {unit} a game {word} than {old} to {kind} (95%: {}).",
            by.range(1)
        ));
        lines.extend((word == "more").then(|| advice.to_owned()));
    }
    let Account { name, kinds, .. } = profiles(accounts, comparison)[0];
    let is_news = |it: &&Tally| {
        it.count > 0
            && change.is_none_or(|(_, change)| change.kind != it.kind || change.by.value < 0.0)
    };
    // One disaster can make a kind the costliest, so the advice goes by what is surely lost.
    let sure = |it: &&Tally| it.loss.interval.map_or(it.loss.value, |it| it.low);
    let surest =
        kinds.iter().filter(|it| it.kind != Kind::Other).max_by(|a, b| sure(a).total_cmp(&sure(b)));
    if let Some(Tally { kind, loss, .. }) = surest.filter(is_news) {
        let [_, kind, advice] = words(*kind);
        let range = loss.interval.map(|it| format!(" (95%: {})", it.range(1))).unwrap_or_default();
        lines
            .push(format!("{name} loses {} {unit} a game to {kind}{range}.", fixed(loss.value, 1)));
        lines.push(advice.to_owned());
    }
    if let Some(Comparison { old, new, .. }) = comparison.filter(|_| change.is_none()) {
        lines.push(format!("The games show no kind of mistake in which {new} differs from {old}."));
    }
    if review.players.len() == 2 && comparison.is_none() {
        lines.push("A comparison takes two players, with five games each.".to_owned());
    }
    lines.push(accuracy(review, &accounts[0]));
    lines.join("\n")
}

fn accuracy(review: &Review, best: &Account) -> String {
    let overall = best.losses[PHASES.len()];
    let amount = match overall.interval {
        Some(interval) => interval.describe(2, &format!("{} a move", unit(review))),
        None => format!("{} {} a move", fixed(overall.value.unwrap_or_default(), 2), unit(review)),
    };
    let games = match review.games.len() as u64 {
        all if all == review.available => counted(all, "game"),
        some => format!("{some} of the {} games", review.available),
    };
    let least = if review.players.len() == 1 { "" } else { " least," };
    format!("{} lost{least} {amount}, as {} judges {games}.", best.name, review.judge)
}

pub(super) fn with_range(value: f64, interval: Option<Estimate>, decimals: usize) -> String {
    let range = interval.map(|it| format!(" ({})", it.range(decimals)));
    fixed(value, decimals) + &range.unwrap_or_default()
}

/// With its header. Kinds that none of the players has shown are left out.
pub(super) fn kind_table(
    accounts: &[Account],
    comparison: Option<&Comparison>,
) -> Vec<Vec<String>> {
    let mut players = profiles(accounts, comparison);
    let mut titles = header(&["kind"]);
    let order = match comparison {
        Some(two) => {
            players.reverse();
            Vec::from_iter(two.changes.iter().map(|it| (it.kind, Some(it))))
        }
        None => Vec::from_iter(players[0].kinds.iter().map(|it| (it.kind, None))),
    };
    titles.extend(
        players.iter().map(|it| it.name.to_owned()).chain(comparison.map(|_| "change".to_owned())),
    );
    let mut rows = vec![titles];
    for (kind, change) in order {
        let tallies = Vec::from_iter(
            players.iter().flat_map(|it| it.kinds.iter().find(|it| it.kind == kind)),
        );
        let mut row = vec![words(kind)[0].to_owned()];
        row.extend(tallies.iter().map(|it| with_range(it.loss.value, it.loss.interval, 1)));
        row.extend(change.map(|it| {
            let sign = if rounded(it.by.value, 1) > 0.0 { "+" } else { "" };
            format!(
                "{}{sign}{}",
                if it.is_shown { SHOWN } else { "" },
                with_range(it.by.value, Some(it.by), 1)
            )
        }));
        rows.extend(tallies.iter().any(|it| it.count > 0).then_some(row));
    }
    rows
}

/// With its header.
pub(super) fn loss_table(accounts: &[Account]) -> Vec<Vec<String>> {
    let cell =
        |it: &Mean| it.value.map(|value| with_range(value, it.interval, 2)).unwrap_or_default();
    let row = |it: &Account| {
        [it.name.to_owned(), it.games.to_string()]
            .into_iter()
            .chain(it.losses.iter().map(cell))
            .collect()
    };
    let titles = header(&[&["player", "games"], &PHASES[..], &["all"]].concat());
    [titles].into_iter().chain(accounts.iter().map(row)).collect()
}

/// `22`, or `22-29`.
pub(super) fn span(entry: &Entry) -> String {
    match (entry.first.number, entry.last_number()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    }
}

fn mistake_text(mistakes: &[Entry], has_games: bool) -> String {
    let row = |entry @ Entry { game, mistake, first }: &Entry| {
        vec![
            entry.player().to_owned(),
            game.id.to_string(),
            span(entry),
            format!("{} {}", first.color.letter(), first.played),
            fixed(mistake.loss, 1),
            words(mistake.kind)[0].to_owned(),
            spell(&first.line[..first.line.len().min(6)]),
        ]
    };
    let titles = header(&["player", "game", "moves", "played", "lost", "kind", "better"]);
    let (mut rows, mut align): (Vec<_>, _) =
        ([titles].into_iter().chain(mistakes.iter().map(row)).collect(), "lrrlrll");
    if !has_games {
        rows.iter_mut().for_each(|row| drop(row.remove(1)));
        align = "lrlrll";
    }
    if mistakes.is_empty() { String::new() } else { table(align, &rows) }
}

pub(super) fn spell(line: &[Move]) -> String {
    line.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// The games with the judge's figures as comments, and a branch at the costliest move of each of the worst mistakes.
pub(crate) fn records(review: &Review) -> String {
    let unit = unit(review);
    let annotated = |game: &Reviewed| {
        let mut notes = game.record.notes().to_vec();
        // A win rate of the players' own would be drawn as the judge's.
        notes.iter_mut().for_each(|note| note.black_win_rate = None);
        for judged in &game.moves {
            let note = &mut notes[judged.number - 1];
            note.black_win_rate = Some(judged.after.win_rate);
            add_line(note, lead(judged.after));
        }
        for entry @ Entry { first, mistake, .. } in review.worst_of(game) {
            let ([kind, ..], loss) = (words(mistake.kind), fixed(mistake.loss, 1));
            let remark = format!(
                "Mistake ({kind}), at {}: it lost {loss} {unit}, and {} was better.",
                span(&entry),
                first.line[0]
            );
            add_line(&mut notes[first.number - 1], Some(remark));
            let worst = review.costliest(entry);
            let (note, loss) = (&mut notes[worst.number - 1], fixed(worst.cost(), 1));
            add_line(
                note,
                Some(format!("This lost {loss} {unit}. Better: {}", spell(&worst.line))),
            );
            note.variation = worst.line.clone();
        }
        let assumed = match game.record.komi {
            Some(_) => "",
            None => " The record gives no komi, and 0 was used.",
        };
        let mut info = game.record.info.clone();
        info.comment = Some(
            format!(
                "{REVIEWED_BY}{}.{assumed}\n{}",
                review.judge,
                info.comment.unwrap_or_default()
            )
            .trim_end()
            .to_owned(),
        );
        game.record.write(&info, &notes)
    };
    review.games.iter().map(annotated).collect()
}

fn lead(standing: Standing) -> Option<String> {
    let score = standing.score?;
    let leader = if score < 0.0 { Color::White } else { Color::Black };
    Some(format!("Review: {} leads by {}", leader.name(), fixed(score.abs(), 1)))
}

fn add_line(note: &mut Note, line: Option<String>) {
    note.comment =
        note.comment.take().into_iter().chain(line).reduce(|all, line| all + "\n" + &line);
}
