//! The page of a review.

use std::collections::{BTreeSet, HashMap};

use minijinja::context;
use oteai_core::sgf::{Note, Record};
use oteai_core::{Outcome, Victory};
use oteai_stats::rounded;
use serde_json::{Value, json};

use super::charts::Chart;
use super::games::{Index, replay, spell};
use super::markup::{decimal, script_json};
use super::plot::{Axis, Ink, Mark, Plot};
use super::tables::name;
use super::template::{figure, render};
use crate::game::review::{
    Account, Entry, Judged, Kind, Review, Reviewed, Standing, Tally, phase_starts,
};
use crate::report::{Summary, review};

pub(crate) fn of_review(found: &Review, accounts: &[Account], summary: &Summary) -> String {
    let (mistakes, mut index) = (found.mistakes(accounts), Index::default());
    let charts = if let [game] = &found.games[..] { charts(game, &mistakes) } else { Vec::new() };
    found.games.iter().for_each(|game| list(game, &mut index));
    let mut games = index.json(|_, _| 0);
    games["games"] = found.games.iter().map(with_opinions).collect();
    games["unit"] = review::unit(found).into();
    let mistake = |entry @ Entry { game, mistake, first }: &Entry| {
        context! {
            player => name(entry.player()),
            game => game.id,
            number => first.number,
            span => review::span(entry).replace('-', "–"),
            played => format!("{} {}", first.color.letter(), first.played),
            loss => decimal(mistake.loss, 1),
            kind => review::words(mistake.kind)[0],
            better => first.line[0].to_string(),
        }
    };
    let kind = |Tally { kind, count, loss, examples }: &Tally| {
        let [title, _, advice] = review::words(*kind);
        let loss = review::with_range(loss.value, loss.interval, 1);
        context! { title, advice, loss, count => *count, examples => Vec::from_iter(examples.iter().map(mistake)) }
    };
    let comparison = found.comparison(accounts);
    let profile = |it: &Account| {
        (
            name(it.name),
            it.games,
            Vec::from_iter(it.kinds.iter().filter(|it| it.count > 0).map(kind)),
        )
    };
    let profiles = review::profiles(accounts, comparison.as_ref()).into_iter().map(profile);
    let changes = comparison.as_ref().map(|it| review::kind_table(accounts, Some(it)));
    let sizes = BTreeSet::from_iter(found.games.iter().map(|it| it.record.size));
    let losses = review::loss_table(accounts);
    let page = context! {
        terms => Vec::from_iter(["Review".to_owned(), format!("judged by {}", found.judge)].into_iter().chain(terms(found))),
        unit => review::unit(found),
        is_one => found.games.len() == 1,
        charts => Vec::from_iter(charts.iter().map(figure)),
        titles => losses[0][2..].to_vec(),
        losses => Vec::from_iter(losses[1..].iter().map(|row| (name(&row[0]), row[2..].to_vec()))),
        mistakes => Vec::from_iter(mistakes.iter().map(mistake)),
        profiles => Vec::from_iter(profiles),
        changes => changes.unwrap_or_default(),
        phases => Vec::from_iter(sizes.into_iter().map(|it| (it.get(), phase_starts(it).to_vec()))),
        data => script_json(&games),
    };
    render("review", summary, page)
}

/// The rules and the komi, each if all the games share it.
fn terms(found: &Review) -> impl Iterator<Item = String> {
    let shared = |term: fn(&Record) -> String| {
        let mut terms = found.games.iter().map(|game| term(&game.record));
        terms.next().filter(|first| terms.all(|other| other == *first))
    };
    let rules = shared(|record| format!("{} rules", record.rules.unwrap_or_default()));
    rules.into_iter().chain(shared(|record| format!("komi {}", record.komi.unwrap_or_default())))
}

fn list(game: &Reviewed, index: &mut Index) {
    let (start, result) = (game.position(0), game.record.info.result);
    let reason = match result {
        Some(Outcome::Win(_, Victory::Resignation)) => "resign",
        Some(Outcome::Win(_, Victory::Time)) => "time",
        Some(Outcome::Win(_, Victory::Points(_)) | Outcome::Draw) => "score",
        _ => "other",
    };
    let result = match result {
        Some(Outcome::Draw) => "draw".to_owned(),
        Some(Outcome::Void) => "void".to_owned(),
        other => other.map_or("?".to_owned(), |it| it.to_string()),
    };
    let terms =
        (start.size().get(), start.komi().half_points(), start.handicap(), start.rules().name());
    let moves = game.record.moves().len();
    index.list((0, game.id), game.names.each_ref(), terms, (result, reason.to_owned()), moves);
}

/// The judge's win rates take the place of the players'. Each move also has Black's lead after it,
/// its cost, the better line if it cost anything, and a remark.
fn with_opinions(game: &Reviewed) -> Value {
    let (mut notes, mut opinions) =
        (vec![Note::default(); game.record.moves().len()], serde_json::Map::new());
    let mut remarks = HashMap::new();
    for entry in
        game.entries().filter(|it| it.mistake.members.len() > 1 || it.mistake.kind != Kind::Other)
    {
        let (kind, span) = (review::words(entry.mistake.kind)[0], review::span(&entry));
        let remark = match entry.last_number() > entry.first.number {
            true => format!(
                "Moves {span} are one mistake ({kind}), which lost {}.",
                decimal(entry.mistake.loss, 1)
            ),
            false => format!("Its kind: {kind}."),
        };
        remarks.extend(entry.numbers().map(|number| ((number, entry.first.color), remark.clone())));
    }
    for judged in &game.moves {
        notes[judged.number - 1].black_win_rate = Some(judged.after.win_rate);
        let (cost, colors) = (rounded(judged.cost(), 1), [judged.color, judged.color.opponent()]);
        let remark = match judged.counts {
            true => remarks.remove(&(judged.number, judged.color)).unwrap_or_default(),
            false => "Not judged: the game is decided or over.".to_owned(),
        };
        let line = colors.into_iter().cycle().zip(judged.line.clone()).filter(|_| cost > 0.0);
        let lead = judged.after.score.map(|it| rounded(it, 1));
        opinions.insert(judged.number.to_string(), json!([lead, cost, spell(line), remark]));
    }
    let mut record = replay(&game.position(0), &notes, game.record.info.comment.as_deref());
    record["moves"] = spell(game.record.moves().iter().copied()).into();
    record["setups"] = setups(game);
    json!({ "run": 0, "id": game.id, "note": "", "record": record, "opinions": opinions })
}

/// The whole board, after each move that is followed by set-up stones.
fn setups(game: &Reviewed) -> Value {
    let mut boards = serde_json::Map::new();
    let walked = game.record.walk::<crate::Error>(|at| {
        if at.is_set_up && at.played > 0 {
            boards
                .insert(at.played.to_string(), spell(at.game.initial_board().placements()).into());
        }
        Ok(())
    });
    walked.expect("the record has been replayed");
    boards.into()
}

fn charts(game: &Reviewed, mistakes: &[Entry]) -> Vec<Chart> {
    let chart =
        |name: &str, title: &str, axis: Axis, even: f64, figure: fn(Standing) -> Option<f64>| {
            let spot = |it: &Judged| Some((it.number as f64, figure(it.after)?));
            let mut plot = Plot::new(Axis::Count("Move".into()), axis);
            plot.depth = 180.0;
            let [black, white] = &game.names;
            plot.notes.push(format!("{black} (Black) against {white} (White)."));
            plot.add(Mark::Level { y: even, label: String::new(), ink: Ink::Quiet });
            plot.add(Mark::Line {
                through: game.moves.iter().map(spot).collect::<Option<_>>()?,
                ink: Ink::Main,
            });
            for Entry { first: it, .. } in mistakes {
                plot.add(Mark::Flag {
                    at: spot(it)?,
                    tip: format!("Move {}: {} {}", it.number, it.color.name(), it.played),
                });
            }
            let caption = "After each move. Rings mark where the worst mistakes begin.".to_owned();
            Some(Chart { name: name.into(), title: title.into(), caption, plot })
        };
    let lead =
        chart("score", "The score", Axis::Linear("Black's lead in points".into()), 0.0, |it| {
            it.score
        });
    let chance =
        chart("win-rate", "The win rate", Axis::Percent("Black's chance".into()), 0.5, |it| {
            Some(it.win_rate)
        });
    lead.into_iter().chain(chance).collect()
}
