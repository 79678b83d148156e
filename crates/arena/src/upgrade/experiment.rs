//! experiment.toml of formats 1 and 2.

use std::path::Path;

use crate::Result;
use crate::common::settings::{Draft, Table, Value};
use crate::experiment::FORMAT;
use crate::player::EARLIER_PRIORS;

/// The playouts that `mcts:rank=` stood for with a `rank_scale` of 1 and of 2, from 18 kyu up to 3 kyu.
const EARLIER_PLAYOUTS: [[u32; 16]; 2] = [
    [16, 21, 28, 38, 50, 67, 89, 110, 137, 170, 216, 275, 350, 441, 556, 701],
    [4, 8, 13, 21, 31, 44, 62, 84, 110, 150, 195, 250, 315, 400, 500, 625],
];

/// What `net` played by before it had these parameters.
const EARLIER_PUCT: [(&str, i64); 5] =
    [("caution", 0), ("prior_weight", 0), ("root_power", 1), ("own_weight", 1), ("minimax", 0)];

/// Opens an experiment file, which a run of any release may have written.
pub(crate) fn open_experiment(path: &Path) -> Result<Draft> {
    let mut draft = Draft::open(path)?;
    experiment(draft.table_mut());
    Ok(draft)
}

/// Rewrites the keys of an older format as today's keys for the same games.
pub(crate) fn experiment(top: &mut Table) {
    let Some(format @ (1 | 2)) = top.get("format").and_then(Value::as_integer) else { return };
    top["format"] = FORMAT.into();
    match top.get("openings").and_then(Value::as_str) {
        // That was the default, and not a wish for repeated games.
        Some("none") => top["openings"] = "auto".into(),
        Some("random") | None => {}
        Some(_) => _ = top.entry("opening_variations").or_insert((format > 1).into()),
    }
    let players = top.get_mut("players").and_then(Value::as_table_mut).into_iter().flatten();
    players.filter_map(|(_, it)| it.as_table_mut()).for_each(|it| player(it, format));
}

/// The same for a player's table. A parameter that is added with a default that plays otherwise
/// gets its earlier value here.
pub(super) fn player(table: &mut Table, format: i64) {
    if table.get("kind").and_then(Value::as_str) == Some("net") {
        for (key, value) in EARLIER_PUCT {
            table.entry(key).or_insert(value.into());
        }
        if table.get("model").and_then(Value::as_str).is_none_or(str::is_empty) {
            table.entry("version").or_insert(1.into());
        }
    }
    let scale = table.remove("rank_scale").map_or(Some(format), |scale| scale.as_integer());
    let kyu =
        table.get("rank").and_then(|it| it.as_str()?.strip_suffix('k')?.parse::<usize>().ok());
    let is_second = scale != Some(1);
    let budgets = &EARLIER_PLAYOUTS[usize::from(is_second)];
    if let Some(&playouts) = kyu.and_then(|kyu| budgets.get(18usize.checked_sub(kyu)?)) {
        table.extend(is_second.then(|| ("resign".to_owned(), false.into())));
        table.insert("rank".to_owned(), "none".into());
        table.insert("playouts".to_owned(), playouts.into());
        if table.get("points_first").is_none_or(|it| it.as_str() == Some("auto")) {
            table.insert("points_first".to_owned(), 0.into());
        }
    }
    // An agent that is built on `mcts` has its parameters too.
    let text = |key: &str| table.get(key).and_then(Value::as_str);
    let is_mcts = text("kind") == Some("mcts") || table.contains_key("prior_bias");
    if is_mcts && text("priors").is_none() {
        table.extend(EARLIER_PRIORS.map(|(key, value)| (key.to_owned(), value.into())));
    }
}
