//! The fair komi of each player against itself.

use serde_json::{Value, json};

use super::contest::{Contest, Field};
use crate::stats::{ELO_PER_LOGIT, Score, fixed, rounded};
use crate::summary::Summary;
use crate::terminal::counted;

pub(super) fn summary(field: &Field) -> Summary {
    let found = field.contests.iter().filter_map(|contest| finding(field, contest));
    let (sentences, findings): (Vec<String>, Vec<Value>) = found.unzip();
    let answer =
        if sentences.is_empty() { "No game has ended yet.".into() } else { sentences.join("\n") };
    let notes = field.shortfalls();
    let json = json!({
        "answer": answer,
        "games": field.games(),
        "void": field.void,
        "size": field.settings.scale.size.get(),
        "pairs": [],
        "fair_komi": findings,
        "notes": notes,
    });
    Summary::new(answer, notes.join("\n"), json)
}

fn finding(field: &Field, contest: &Contest) -> Option<(String, Value)> {
    let curve = contest.levels.fit()?;
    let komi = curve.even_point().times(-field.points_per_stone()).plus(field.komi_for(0.0));
    let (name, games) = (field.name(contest.first), contest.levels.games());
    let (lines, rules) = (field.settings.scale.size.get(), field.settings.scale.rules);
    let (value, range) = match komi.bound {
        None => (fixed(komi.value, 1), format!(": {}", komi.range(1))),
        Some(_) if komi.floor().or(komi.ceiling()).is_some() => (komi.range(1), String::new()),
        Some(_) => ("not known yet".to_owned(), format!(": {}", komi.range(1))),
    };
    let sentence = format!(
        "Fair komi for {name} on {lines}x{lines} under {rules} rules is {value} (95%{range}; {}).",
        counted(games, "game")
    );
    let at = |advantage| rounded(field.komi_for(advantage), 2);
    let level = |&(advantage, score): &(f64, Score)| json!({ "komi": at(advantage), "games": score.games(), "points": score.points() });
    let mut object = json!({ "name": name, "games": games });
    komi.describe_in(&mut object, "komi", 2);
    if komi.bound.is_none() {
        let elo = curve.steepness().times(ELO_PER_LOGIT / field.points_per_stone());
        elo.describe_in(&mut object, "elo_per_point", 1);
    }
    object["levels"] = contest.levels.all().iter().rev().map(level).collect();
    object["curve"] =
        curve.outline().rev().map(|(x, chance)| json!([at(x), rounded(chance, 4)])).collect();
    Some((sentence, object))
}
