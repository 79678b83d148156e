//! What a handicap run shows: each pair's gap, and the ladder that they make.

use serde_json::{Value, json};

use super::contest::{Contest, Field};
use super::pair::Gap;
use crate::player::PlayerSpec;
use crate::stats::columns::{header, paragraphs, table};
use crate::stats::ladder::{Ladder, Rung};
use crate::stats::ranks::{self, Placing};
use crate::stats::{Estimate, fixed, rounded};
use crate::summary::Summary;
use crate::terminal::counted;

fn rung(contest: &Contest) -> Option<Rung> {
    let stones = Some(contest).filter(|contest| contest.chosen)?.levels.fit()?.even_point();
    Some(Rung { upper: contest.second, lower: contest.first, stones })
}

fn ladder(field: &Field) -> Ladder {
    let rungs: Vec<Rung> = field.contests.iter().filter_map(rung).collect();
    Ladder::fit(field.experiment.players.len(), &rungs)
}

/// The players, weakest first: by the ladder once it reaches everyone, until then by even games.
pub(super) fn order(field: &Field) -> Vec<usize> {
    let measured = ladder(field).above(0).into_iter().map(|place| Some(place?.value));
    let heights = measured.collect::<Option<Vec<f64>>>().unwrap_or_else(|| {
        let mut points = vec![0.0; field.experiment.players.len()];
        for contest in &field.contests {
            for (_, score) in contest.levels.all().iter().filter(|level| level.0 == 0.0) {
                points[contest.first] += score.points();
                points[contest.second] += score.reversed().points();
            }
        }
        points
    });
    let mut order: Vec<usize> = (0..heights.len()).collect();
    order.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
    order
}

/// The gap between two players, if they have measured it against each other.
fn direct(field: &Field, lower: usize, upper: usize) -> Option<Estimate> {
    let rung = rung(&field.contests[Field::between(lower, upper)])?;
    let sign = if rung.upper == upper { 1.0 } else { -1.0 };
    rung.stones.bound.is_none().then(|| rung.stones.times(sign))
}

/// The gap from the first of three players to the last, by way of the middle one.
pub(super) fn sum_of_steps(field: &Field, trio: &[usize]) -> Option<Estimate> {
    Some(direct(field, trio[0], trio[1])?.minus(direct(field, trio[2], trio[1])?))
}

/// The measured pairs, strongest first.
fn gaps<'a>(field: &'a Field, order: &[usize]) -> Vec<Gap<'a>> {
    let chosen = field.contests.iter().filter(|contest| contest.chosen);
    let mut gaps: Vec<Gap> = chosen.filter_map(|contest| Gap::of(field, contest)).collect();
    let place = |player| order.iter().rev().position(|&other| other == player);
    gaps.sort_by_key(|gap| (place(gap.stronger), place(gap.weaker)));
    gaps
}

pub(super) fn status(field: &Field) -> String {
    let gaps = gaps(field, &order(field));
    gaps.iter().take(10).map(Gap::sentence).collect::<Vec<_>>().join("\n")
}

pub(super) fn summary(field: &Field) -> Summary {
    let (order, ladder, settings) = (order(field), ladder(field), &field.settings);
    let gaps = gaps(field, &order);
    let (players, player_table) = players(field, &order, &ladder);
    let (additivity, verdict, trio_table) = additivity(field, &order, &ladder);
    let (answer, mut tables) = match &gaps[..] {
        [] => ("No gap has been measured yet.".to_owned(), Vec::new()),
        [only] if order.len() == 2 => {
            let ranked = settings.anchor.as_ref().map(|_| player_table).unwrap_or_default();
            let lines =
                [Some(only.sentence()), Some(only.advice()), rank_of_other(field, &players)];
            (
                Vec::from_iter(lines.into_iter().flatten()).join("\n"),
                vec![ranked, only.level_table()],
            )
        }
        _ => {
            let answer = format!("{}\n{verdict}", span(field, &order, &ladder));
            (answer, vec![player_table, Gap::table(&gaps), trio_table])
        }
    };
    let notes = notes(field);
    tables.push(notes.join("\n"));
    let json = json!({
        "answer": answer,
        "games": field.games(),
        "void": field.void,
        "size": settings.scale.size.get(),
        "komi": settings.scale.fair.points(),
        "largest": settings.scale.largest(),
        "pairs": Vec::from_iter(gaps.iter().map(Gap::json)),
        "players": players,
        "additivity": additivity,
        "anchor": settings.anchor.as_ref().map(|anchor| json!({
            "name": anchor.name,
            "rank": anchor.rank.to_string(),
            "ranks_per_stone": rounded(settings.ranks_per_stone, 3),
        })),
        "notes": notes,
    });
    Summary::new(answer, paragraphs(tables), json)
}

/// Of two players, the rank of the one that is not the anchor.
fn rank_of_other(field: &Field, players: &[Value]) -> Option<String> {
    let anchor = field.settings.anchor.as_ref()?;
    let other = players.iter().find(|player| player["name"] != *anchor.name)?;
    let range = match (other["rank_low"].as_str(), other["rank_high"].as_str()) {
        (Some(low), Some(high)) if low != high => format!(" (95%: {low} to {high})"),
        _ => String::new(),
    };
    let (name, rank) = (other["name"].as_str()?, other["rank"].as_str()?);
    Some(format!("If {} is {}, {name} is {rank}{range}.", anchor.name, anchor.rank))
}

/// The whole ladder in a sentence.
fn span(field: &Field, order: &[usize], ladder: &Ladder) -> String {
    let (bottom, top) = (order[0], order[order.len() - 1]);
    match ladder.above(bottom)[top] {
        Some(stones) => super::pair::sentence(field, top, bottom, stones, field.games()),
        None => format!("The ladder is not joined up yet ({}).", counted(field.games(), "game")),
    }
}

/// Everyone's stones above the anchor, or else above the weakest, as JSON and as a table.
fn players(field: &Field, order: &[usize], ladder: &Ladder) -> (Vec<Value>, String) {
    let (anchor, ranks_per_stone) = (&field.settings.anchor, field.settings.ranks_per_stone);
    let anchored = |&player: &usize| anchor.as_ref().is_some_and(|a| a.name == field.name(player));
    let heights = ladder.above(order.iter().copied().find(anchored).unwrap_or(order[0]));
    let (mut objects, mut rows) = (Vec::new(), vec![header(&["player", "stones", "95% interval"])]);
    rows[0].extend(anchor.iter().flat_map(|_| header(&["rank", "95% interval", "chess"])));
    for (player, stones) in order.iter().rev().filter_map(|&p| Some((p, heights[p]?))) {
        let mut object = json!({ "name": field.name(player) });
        stones.describe_in(&mut object, "stones", 3);
        let mut row = vec![field.name(player).to_owned()];
        row.extend(super::pair::cells(&stones));
        if let Some(anchor) = anchor {
            let placing = Placing::above(anchor.rank, stones.times(ranks_per_stone));
            placing.describe_in(&mut object);
            row.extend(placing.cells());
        }
        objects.push(object);
        rows.push(row);
    }
    (objects, table("lrrllr", &rows))
}

/// Whether stones add up: as JSON, in a sentence, and as a table of each three neighbours.
fn additivity(field: &Field, order: &[usize], ladder: &Ladder) -> (Value, String, String) {
    let Some(additivity) = ladder.additivity else {
        let verdict =
            "Whether stones add up is not known: no three players have all their gaps measured.";
        return (Value::Null, verdict.to_owned(), String::new());
    };
    let mut rows =
        vec![header(&["stronger", "by way of", "weaker", "sum", "direct", "excess, 95%"])];
    let mut triples = Vec::new();
    for trio in order.windows(3).rev() {
        let Some((sum, direct)) = sum_of_steps(field, trio).zip(direct(field, trio[0], trio[2]))
        else {
            continue;
        };
        let [weaker, middle, stronger] = [0, 1, 2].map(|place| field.name(trio[place]).to_owned());
        let mut object = json!({ "stronger": stronger, "middle": middle, "weaker": weaker });
        for (key, stones) in [("sum", sum), ("direct", direct), ("excess", direct.minus(sum))] {
            stones.describe_in(&mut object, key, 3);
        }
        triples.push(object);
        let figures = [fixed(sum.value, 2), fixed(direct.value, 2), direct.minus(sum).range(2)];
        rows.push([[stronger, middle, weaker], figures].concat());
    }
    let p = if additivity.p_value < 0.001 {
        "p < 0.001".into()
    } else {
        format!("p = {:.3}", additivity.p_value)
    };
    let checks = counted(additivity.checks as u64, "check");
    let verdict = match additivity.holds() {
        true => format!("Stones add up, as far as these games can tell ({checks}, {p})."),
        false => format!(
            "Stones do not add up ({checks}, {p}): the scale's intervals are widened for it."
        ),
    };
    let table = if triples.is_empty() { String::new() } else { table("lll", &rows) };
    let object = json!({
        "adds_up": additivity.holds(),
        "p_value": rounded(additivity.p_value, 6),
        "triples": triples,
    });
    (object, verdict, table)
}

fn notes(field: &Field) -> Vec<String> {
    let (settings, scale) = (&field.settings, &field.settings.scale);
    let mut notes = vec![format!(
        "Komi {} is taken as fair, so a stone is {} points ({} rules).",
        scale.fair,
        field.points_per_stone(),
        scale.rules
    )];
    notes.extend(settings.anchor.iter().map(|anchor| {
        let conversion = ranks::conversion(scale.size.get(), settings.ranks_per_stone);
        format!("Ranks: {} is given as {}; {conversion}.", anchor.name, anchor.rank)
    }));
    let is_ranked = |player: &PlayerSpec| player.recipe().spec().contains("mcts:rank=");
    if field.experiment.players.iter().any(is_ranked) {
        notes.push(match settings.anchor {
            None => "`mcts:rank=` gives ranks only on 19x19, with its other parameters unchanged.",
            Some(_) => "A rank of `mcts:rank=` may itself be two ranks out, or more below 15k. No interval includes that.",
        }.to_owned());
    }
    notes.extend((field.experiment.players.len() > 2).then(|| {
        "A pair's stones come from its own games alone, and a player's from all the games."
            .to_owned()
    }));
    notes.extend(field.shortfalls());
    notes
}
