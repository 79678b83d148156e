//! A handicap run, in words and in tables. `pair` has one gap, and `komi` the fair komi.

pub(super) mod komi;
mod pair;

use oteai_stats::{fixed, ranks::Placing};

use super::Summary;
use super::rank::conversion;
use crate::common::columns::{header, paragraphs, table};
use crate::common::terminal::counted;
use crate::schedule::handicap::{Extent, Gaps, Triple};

pub(super) fn status(found: &Gaps) -> String {
    found.pairs.iter().take(10).map(|gap| pair::answer(found, gap)).collect::<Vec<_>>().join("\n")
}

pub(super) fn summary(found: &Gaps) -> Summary {
    let (player_table, games) = (player_table(found), found.extent.games);
    let (verdict, trio_table) = additivity(found);
    let (answer, mut tables) = match &found.pairs[..] {
        [] => ("No gap has been measured yet.".to_owned(), Vec::new()),
        [only] if found.entrants == 2 => {
            let ranked = found.anchor.as_ref().map(|_| player_table).unwrap_or_default();
            let lines = [pair::answer(found, only), pair::advice(found, only)];
            let lines: Vec<_> = lines.into_iter().chain(rank_of_other(found)).collect();
            // A search has too many levels to list.
            let levels = if found.is_grid { pair::level_table(only) } else { String::new() };
            (lines.join("\n"), vec![ranked, levels])
        }
        pairs => {
            let span = match &found.span {
                Some(([top, bottom], stones)) => {
                    pair::sentence(found, [top, bottom], *stones, games)
                }
                None => format!("The ladder is not joined up yet ({}).", counted(games, "game")),
            };
            (format!("{span}\n{verdict}"), vec![player_table, pair::gap_table(pairs), trio_table])
        }
    };
    let notes = notes(found);
    tables.push(notes.join("\n"));
    Summary { answer, details: paragraphs(tables), notes, ..Summary::default() }
}

/// Of two players, the rank of the one that is not the anchor.
fn rank_of_other(found: &Gaps) -> Option<String> {
    let anchor = found.anchor.as_ref()?;
    let other = found.players.iter().find(|player| player.name != anchor.name)?;
    let (place, [rank, ..]) = (other.rank?.0, other.rank?.cells());
    let range = match (place.floor().map(Placing::name), place.ceiling().map(Placing::name)) {
        (Some(low), Some(high)) if low != high => format!(" (95%: {low} to {high})"),
        _ => String::new(),
    };
    Some(format!("If {} is {}, {} is {rank}{range}.", anchor.name, anchor.rank, other.name))
}

fn player_table(found: &Gaps) -> String {
    let mut rows = vec![header(&["player", "stones", "95% interval"])];
    rows[0].extend(found.anchor.iter().flat_map(|_| header(&["rank", "95% interval", "chess"])));
    for player in &found.players {
        let cells = [player.name.clone()].into_iter().chain(pair::cells(&player.stones));
        rows.push(cells.chain(player.rank.iter().flat_map(Placing::cells)).collect());
    }
    table("lrrllr", &rows)
}

/// Whether stones add up: in a sentence, and as a table of each three neighbours.
fn additivity(found: &Gaps) -> (String, String) {
    let Some(additivity) = found.additivity else {
        let verdict =
            "Whether stones add up is not known: no three players have all their gaps measured.";
        return (verdict.to_owned(), String::new());
    };
    let mut rows =
        vec![header(&["stronger", "by way of", "weaker", "sum", "direct", "excess, 95%"])];
    for Triple { names, sum, direct } in &found.triples {
        let figures = [fixed(sum.value, 2), fixed(direct.value, 2), direct.minus(*sum).range(2)];
        rows.push([names.clone(), figures].concat());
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
    (verdict, if rows.len() > 1 { table("lll", &rows) } else { String::new() })
}

fn notes(found: &Gaps) -> Vec<String> {
    let scale = &found.extent.scale;
    let mut notes = vec![format!(
        "Komi {} is taken as fair, so a stone is {} points ({} rules).",
        scale.fair,
        2.0 * scale.fair.points(),
        scale.rules
    )];
    notes.extend(found.anchor.iter().map(|anchor| {
        let conversion = conversion(scale.size.get(), found.spacing, anchor.height());
        format!("Ranks: {} is given as {}; {conversion}.", anchor.name, anchor.rank)
    }));
    if let Some(version) = found.version {
        notes.push(format!("{} No interval includes that.", super::rank::scale_remark(version)));
    } else if found.has_budgeted {
        let limit = "`mcts:rank=` gives ranks only on 19x19, with its other parameters unchanged.";
        notes.push(limit.to_owned());
    }
    notes.extend((found.entrants > 2).then(|| {
        "A pair's stones come from its own games alone, and a player's from all the games."
            .to_owned()
    }));
    notes.extend(shortfalls(&found.extent));
    notes
}

/// Remarks on games that did not count, and on searches that have not reached their precision.
pub(super) fn shortfalls(extent: &Extent) -> Vec<String> {
    let unreached = extent.unreached.map(|wanted| {
        format!(
            "The precision asked for ({wanted}) is not reached: more games continue the search."
        )
    });
    let void =
        (extent.void > 0).then(|| format!("Not counted: {}.", counted(extent.void, "void game")));
    unreached.into_iter().chain(void).collect()
}
