//! Keys that the tools' files have gained, with the values that held before.

use serde_json::{Value, json};

use crate::player::PlayerSpec;

fn supply(object: &mut Value, key: &str, value: Value) {
    object.as_object_mut().map(|object| object.entry(key).or_insert(value));
}

/// A saved benchmark. The search's batch was 96 before it could be chosen.
pub(crate) fn benchmark(saved: &mut Value) {
    let runs = saved.get_mut("runs").and_then(Value::as_array_mut).into_iter().flatten();
    runs.for_each(|run| supply(run, "batch", 96.into()));
}

/// A conversion's sources.json. Before `--komi`, records that gave none were taken to have none.
pub(crate) fn conversion(sources: &mut Value) {
    supply(sources, "komi", 0.0.into());
    if let Some(teacher) = sources.pointer_mut("/teacher/player")
        && let Ok(mut table) = serde_json::from_value(teacher.clone())
    {
        super::experiment::player(&mut table, 2);
        let mut upgraded = json!(table);
        // Teachers are compared key by key, so it needs those that have been added since.
        if let Some(Ok(plain)) = teacher["kind"].as_str().map(str::parse::<PlayerSpec>) {
            for (key, default) in json!(plain.recipe()).as_object().into_iter().flatten() {
                let is_new = teacher.get(key).is_none();
                if upgraded.get(key).is_none() || (is_new && key == "prior_boost") {
                    upgraded[key] = default.clone();
                }
            }
        }
        *teacher = upgraded;
    }
}
