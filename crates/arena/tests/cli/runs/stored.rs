//! Runs that another release played, and perhaps by other methods. Never write their files again.
//!
//! Each folder also has what `--json` printed then, and `FOLDER` in place of the path that it had.

use std::path::Path;

use serde_json::{Value, json};

use super::{ADAPTIVE, games, rows};
use crate::common::{Sandbox, repository};

/// Played by release 0.2.0.
const KINDS: [&str; 9] =
    ["sprt", "handicap", "grid", "komi", "model", "spsa", "sweep", "calibrate", "extended"];
/// Played by release 0.3.0, which also played all of the above. `files` has a book, the model of
/// `learning`, and some lines of every kind from the built-in weights of 0.2.0.
const LATER_KINDS: [&str; 8] =
    ["tournament", "conditions", "files", "rungs", "rank", "duel", "league", "selfplay"];
/// Played by release 0.4.0. `large` is on a board that has the other priors.
const KINDS_OF_FORMAT_3: [&str; 9] =
    ["sprt", "handicap", "tournament", "large", "rungs", "rank", "duel", "league", "selfplay"];

fn fixture(name: &str) -> std::path::PathBuf {
    repository("crates/arena/tests/fixtures").join(name)
}

/// A copy of a stored run, as `old`, and what it printed.
pub(super) fn copied(run: &str) -> (Sandbox, Value) {
    fn copy(sandbox: &Sandbox, from: &Path, to: &str) {
        if from.is_dir() {
            for entry in from.read_dir().unwrap().map(Result::unwrap) {
                copy(sandbox, &entry.path(), &format!("{to}/{}", entry.file_name().display()));
            }
        } else if to.ends_with(".toml") {
            let text = std::fs::read_to_string(from).unwrap();
            sandbox.write(to, text.replace("FOLDER", sandbox.path("old").to_str().unwrap()));
        } else {
            sandbox.write(to, std::fs::read(from).unwrap());
        }
    }
    let sandbox = Sandbox::new();
    copy(&sandbox, &fixture(run), "old");
    copy(&sandbox, &fixture("learning/model.safetensors"), "old/model.safetensors");
    let printed = sandbox.read("old/printed.json").replace("selfplay/data", "old/data");
    (sandbox, printed.parse().unwrap())
}

/// A run of format 1.
fn released(kind: &str) -> (Sandbox, Value) {
    let (sandbox, mut printed) = copied(&format!("format-1-kinds/{kind}"));
    if kind == "handicap" {
        // 0.2.0 made a player's interval on the ladder symmetric. Since 0.3.0, which prints these
        // ends for this folder, it leans as those of the pairs do, and is as wide as before.
        for (player, key, low, high) in [
            (1, "stones", -1.609, 0.208),
            (2, "stones", -2.491, -0.641),
            (1, "ranks_above_20k", -2.17, 5.93),
            (2, "ranks_above_20k", -6.1, 2.14),
        ] {
            let [old_low, old_high] = [("low", low), ("high", high)].map(|(end, new)| {
                let figure = &mut printed["players"][player][format!("{key}_{end}")];
                std::mem::replace(figure, json!(new)).as_f64().unwrap()
            });
            assert!(((high - low) / (old_high - old_low) - 1.0).abs() < 0.005, "{key}");
        }
    }
    if kind == "sprt" {
        // Game 28 repeats another, and so counts no longer. With other moves it counts as it did.
        let found = sandbox.json("merge old --out as-it-was");
        assert!(found["games"] == 39 && found["repeats"] == 1 && found["sprt"]["pairs"] == 19);
        let text = sandbox.read("old/games.csv");
        let (before, after) = text.rsplit_once("dbe9f637d9436e3e").unwrap();
        sandbox.write("old/games.csv", format!("{before}0000000000000028{after}"));
    }
    (sandbox, printed)
}

/// Everything that was printed is printed still, but for the wording of sentences.
#[track_caller]
fn assert_holds(old: &Value, new: &Value, place: &str) {
    match old {
        Value::Object(keys) => keys.iter().for_each(|(key, old)| {
            assert!(new.get(key).is_some(), "{place}.{key} is gone");
            if !["answer", "notes", "warnings"].contains(&&**key) {
                assert_holds(old, &new[key], &format!("{place}.{key}"));
            }
        }),
        Value::Array(items) => {
            assert_eq!(items.len(), new.as_array().unwrap().len(), "{place}");
            items.iter().zip(0..).for_each(|(old, at)| assert_holds(old, &new[at], place));
        }
        // A figure on the edge between two roundings may fall to either.
        Value::Number(number) if number.is_f64() => {
            let gap = number.as_f64().unwrap() - new.as_f64().unwrap();
            assert!(gap.abs() < 0.0101, "{place}: {old} became {new}");
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn assert_opens_whole(kind: &str, (sandbox, mut printed): (Sandbox, Value)) {
    if kind == "rank" && printed.get("rung").is_none() {
        // 0.3.0 led with the rank among the rungs, and had that among people under other keys.
        printed["rung"] = printed["rank"].clone();
        for (end, name) in [("", "11k"), ("_low", "19k"), ("_high", "2k")] {
            let people = printed[format!("among_people{end}")].clone();
            printed[format!("among_rungs{end}")] =
                std::mem::replace(&mut printed[format!("ranks_above_20k{end}")], people);
            printed[format!("rank{end}")] = json!(name);
        }
    }
    if kind == "spsa" {
        // The same player must now name its priors.
        let spec = printed["spec"].as_str().unwrap();
        printed["spec"] =
            json!(spec.replace(",exploration", ",priors=weights,exploration") + ",prior_boost=1");
    }
    let before = sandbox.read("old/games.csv");
    sandbox.ok("rate old");
    sandbox.ok("report old");
    assert_holds(&printed, &sandbox.json("run old"), kind);
    if kind == "selfplay" {
        printed["files"] = json!(["copy/data/000001.npz"]);
    }
    assert_holds(&printed, &sandbox.json("merge old --out copy --require-all"), kind);
    assert_eq!(sandbox.read("old/games.csv"), before, "{kind}");
    let played = before.lines().count();
    sandbox.ok(&format!("run old --games {}", if played < 20 { 6 } else { 200 }));
    let after = sandbox.read("old/games.csv");
    assert!(after.starts_with(&before) && (after != before || kind == "sweep"), "{kind}");
}

#[test]
fn every_kind_of_format_1_gives_what_it_gave_and_is_rated_reported_merged_and_extended() {
    KINDS.iter().for_each(|kind| assert_opens_whole(kind, released(kind)));
}

#[test]
fn every_kind_of_format_2_gives_what_it_gave_and_is_rated_reported_merged_and_extended() {
    for kind in KINDS.iter().chain(&LATER_KINDS) {
        assert_opens_whole(kind, copied(&format!("format-2/{kind}")));
    }
}

#[test]
fn format_3_gives_what_it_gave_and_is_rated_reported_merged_and_extended() {
    for kind in KINDS_OF_FORMAT_3 {
        assert_opens_whole(kind, copied(&format!("format-3/{kind}")));
    }
}

/// If the built-in weights or network are replaced, this must still hold for `files` and `rungs`.
#[test]
fn every_kind_of_formats_2_and_3_goes_on_with_the_very_games_that_it_played() {
    let older = KINDS.iter().chain(&LATER_KINDS).map(|kind| format!("format-2/{kind}"));
    for kind in older.chain(KINDS_OF_FORMAT_3.map(|kind| format!("format-3/{kind}"))) {
        let (sandbox, _) = copied(&kind);
        let (played, text) = (games(&sandbox, "old"), sandbox.read("old/games.csv"));
        sandbox.write("old/games.csv", text.split_inclusive('\n').take(2).collect::<String>());
        sandbox.ok("run old");
        assert_eq!(games(&sandbox, "old"), played, "{kind}");
    }
}

#[test]
fn the_records_of_format_2_are_merged_and_replayed_in_the_page() {
    let (sandbox, _) = copied("format-2/conditions");
    sandbox.ok("merge old --out copy");
    assert_eq!(sandbox.read("copy/sgf/3.sgf"), sandbox.read("old/sgf/3.sgf"));
    assert_eq!(sandbox.read("copy/report.html").matches(r#""record":{"stones""#).count(), 4);
}

#[test]
fn an_engine_of_format_2_goes_on_without_the_values_of_its_env() {
    let (sandbox, printed) = copied("format-2/engine");
    let has_value = |file: &str| sandbox.read(file).contains("open-sesame");
    assert!(has_value("old/games.csv") && has_value("old/provenance.json"));
    assert_holds(&printed, &sandbox.json("merge old --out copy"), "engine");
    // The checksum of `sh` is that of another machine.
    sandbox.ok("run old --games 4 --allow-changes");
    assert_eq!(rows(&sandbox, "old").len(), 4);
    let changes = &sandbox.read("old/provenance.json").parse::<Value>().unwrap()["changes"];
    assert!(changes.as_array().unwrap().iter().all(|it| it.to_string().contains("`sh`")));
    for file in ["copy/games.csv", "copy/provenance.json", "old/provenance.json", "old/report.html"]
    {
        assert!(!has_value(file), "{file}");
    }
}

#[test]
fn stored_weights_are_read_to_their_last_line() {
    let text = std::fs::read_to_string(fixture("format-2/files/some.weights")).unwrap();
    assert_eq!(text.parse::<oteai_mcts::Weights>().unwrap().to_string(), text);
}

#[test]
fn every_kind_of_format_1_goes_on_after_an_interruption() {
    for kind in KINDS {
        let (sandbox, _) = released(kind);
        // Game 14 was still being played.
        let text = sandbox.read("old/games.csv");
        let kept: String =
            text.split_inclusive('\n').take(19).filter(|it| !it.starts_with("14,")).collect();
        sandbox.write("old/games.csv", &kept);
        sandbox.ok("report old");
        sandbox.ok("run old");
        assert!(sandbox.read("old/games.csv").starts_with(&kept));
        assert_eq!(sandbox.json("merge old --out copy")["missing"], 0, "{kind}");
    }
}

/// Rewrites a column of games.csv.
fn rewrite(sandbox: &Sandbox, column: &str, new: impl Fn(u64) -> String) {
    let text = sandbox.read("old/games.csv");
    let place = text.lines().next().unwrap().split(',').position(|it| it == column).unwrap();
    let line = |line: &str| {
        let mut cells: Vec<String> = line.split(',').map(str::to_owned).collect();
        if let Ok(game) = cells[0].parse() {
            cells[place] = new(game);
        }
        cells.join(",") + "\n"
    };
    sandbox.write("old/games.csv", text.lines().map(line).collect::<String>());
}

#[test]
fn games_that_today_would_never_be_chosen_all_count() {
    for kind in ["model", "sweep", "calibrate"] {
        let (sandbox, printed) = released(kind);
        let value = |game: u64| if game < 1000 { (game / 2 % 7) as f64 / 4.0 } else { 1.75 };
        rewrite(&sandbox, "param_temperature", |game| value(game).to_string());
        let found = sandbox.json("merge old --out copy");
        assert_eq!((&found["games"], &found["missing"]), (&printed["games"], &0.into()), "{kind}");
        assert_eq!(found["best"]["temperature"], 1.75, "{kind}");
    }
    let (sandbox, printed) = released("handicap");
    rewrite(&sandbox, "komi", |game| (game % 5).to_string());
    assert_eq!(sandbox.json("merge old --out copy")["games"], printed["games"]);
    // This test would have ended long before its 40 games.
    let (sandbox, _) = released("sprt");
    for file in ["old/experiment.toml", "old/.played.toml"] {
        sandbox.write(file, sandbox.read(file).replace("elo1 = 30.0", "elo1 = 200.0"));
    }
    rewrite(&sandbox, "winner", |game| ["W", "B"][game as usize % 2].to_owned());
    let found = sandbox.json("run old");
    assert!(found["games"] == 40 && found["sprt"]["pairs"].as_u64().unwrap() < 18, "{found}");
}

#[test]
fn a_round_that_was_decided_is_played_as_it_was_decided() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "tune heuristic --param temperature=0..2 --no-duel --size 5 --games 40 --round 8 --out old",
    );
    let text = sandbox.read("old/games.csv");
    sandbox.write("old/games.csv", text.split_inclusive('\n').take(5).collect::<String>());
    let mut rounds: Vec<Value> =
        sandbox.read("old/rounds.jsonl").lines().map(|it| it.parse().unwrap()).collect();
    rounds[2]["setups"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|it| it["cells"][1] = "1.234".into());
    // A kill cut the fourth round short.
    sandbox
        .write("old/rounds.jsonl", format!("{}\n{}\n{}\n{{\"fir", rounds[0], rounds[1], rounds[2]));
    sandbox.ok("run old");
    let played = games(&sandbox, "old");
    assert!(played[16..24].iter().all(|row| row["param_temperature"] == "1.234"));
    sandbox.ok("report old");
    sandbox.write("old/rounds.jsonl", "{}\n");
    sandbox.refused("report old", &["rounds.jsonl, line 1", "delete"]);
}

#[test]
fn the_rows_alone_give_the_same_result() {
    for command in ADAPTIVE {
        let sandbox = Sandbox::new();
        let first = sandbox.json(&format!("{command} --out old"));
        let played = rows(&sandbox, "old");
        std::fs::remove_file(sandbox.path("old/rounds.jsonl")).unwrap();
        assert_eq!(sandbox.json("run old"), first);
        assert_eq!(rows(&sandbox, "old"), played);
    }
}

#[test]
fn a_benchmark_that_was_saved_then_is_compared() {
    let sandbox = Sandbox::new();
    let saved = |name: &str| std::fs::read_to_string(fixture(name)).unwrap();
    let (playouts, players) = (saved("format-1-kinds/bench.json"), saved("format-2/bench.json"));
    // The earliest files have no batch.
    for (text, runs) in [(playouts.replace("\"batch\": 96,", ""), 2), (playouts, 2), (players, 1)] {
        sandbox.write("bench.json", text);
        let found = sandbox.json("bench --compare bench.json --seconds 0.01");
        assert_eq!(found["changes"].as_array().unwrap().len(), runs);
    }
}

#[test]
fn a_ranked_player_of_format_1_keeps_its_playouts() {
    let sandbox = Sandbox::new();
    let players = "[players.a]\nkind = \"mcts\"\nrank = \"18k\"\n[players.b]\nkind = \"random\"";
    sandbox.write("old.toml", format!("format = 1\nversion = \"0.2.0\"\ngames = 2\n{players}"));
    sandbox.ok("run old.toml --out old");
    sandbox.refused("match a=mcts:rank=18k b=random --out old", &["playouts was 16"]);
    sandbox.ok("run old --games 4");
    sandbox.ok("match a=mcts:playouts=16,priors=weights b=random --games 4 --out same");
    sandbox.ok("match a=mcts:rank=18k b=random --games 4 --out new");
    assert_eq!(games(&sandbox, "old"), games(&sandbox, "same"));
    assert_ne!(games(&sandbox, "old"), games(&sandbox, "new"));
}

#[test]
fn a_ranked_player_of_format_2_keeps_its_games_and_does_not_resign() {
    let sandbox = Sandbox::new();
    let played = |terms: &str, first: &str, column: &str, out: &str| {
        let players = format!("[players.b]\n{first}\n[players.a]\nkind = \"mcts\"\nrank = \"14k\"");
        sandbox.write("old.toml", format!("format = 2\nversion = \"0.3.0\"\n{terms}\n{players}"));
        sandbox.ok(&format!("run old.toml --out {out}"));
        Vec::from_iter(games(&sandbox, out).iter().map(|row| row[column].clone()))
    };
    let terms = "size = 15\nhandicap = 5\ngames = 1";
    assert_eq!(played(terms, "kind = \"heuristic\"", "fingerprint", "gives"), ["f98cfd8a0d4eeb0e"]);
    let strong = "kind = \"rank\"\nrung = \"3d\"\nversion = 1";
    assert_eq!(played("games = 4", strong, "reason", "loses"), ["score"; 4]);
}

#[test]
fn the_command_that_began_a_run_of_0_3_keeps_its_rungs_unless_it_names_others() {
    let (sandbox, _) = copied("format-2/rank");
    let more = sandbox.json("rank heuristic --size 9 --timeout 1m --games 32 --out old");
    assert!(more["games"] == 32 && more["version"] == 1 && more["ranks_per_stone"] == 5.7);
    let text = sandbox.read("old/experiment.toml");
    sandbox.write("new.toml", text.replace("version = 1", "version = 2"));
    sandbox.refused("run new.toml --out old", &["rank.version was 1, and is now 2"]);

    let (sandbox, _) = copied("format-2/rungs");
    let command = "match rank:30k rank:15k rank:6k rank:1d --gauntlet rank:30k --timeout 1m";
    sandbox.ok(&format!("{command} --games 4 --out old"));
    assert_eq!(sandbox.read("old/experiment.toml").matches("\nversion = 1\n").count(), 4);
    let text = sandbox.read("old/experiment.toml");
    sandbox.write("new.toml", text.replace("\nversion = 1\n", "\nversion = 2\n"));
    sandbox.refused("run new.toml --out old", &["version was 1, and is now 2"]);
}

#[test]
fn the_command_that_began_a_run_of_0_3_keeps_its_priors_but_a_later_one_must_name_them() {
    let sandbox = Sandbox::new();
    let players = "[players.a]\nkind = \"mcts\"\nplayouts = 8\n[players.b]\nkind = \"random\"";
    sandbox.write("old.toml", format!("format = 2\nversion = \"0.3.0\"\ngames = 2\n{players}"));
    sandbox.ok("run old.toml --out old");
    sandbox.ok("match a=mcts:playouts=8 b=random --games 4 --out old");
    sandbox.ok("match a=mcts:playouts=8,priors=weights b=random --games 6 --out old");
    sandbox.refused("match a=mcts:playouts=8,priors=network b=random --out old", &["priors was"]);
    sandbox.ok("match a=mcts:playouts=8,priors=weights b=random --games 6 --out same");
    assert_eq!(games(&sandbox, "old"), games(&sandbox, "same"));
    sandbox.refused("match a=mcts:playouts=8 b=random --out same", &["priors was"]);

    // The trainer names its references at every call.
    sandbox.write("old.toml", sandbox.read("old.toml") + "\n[league]\nreferences = [\"a\"]");
    sandbox.ok("run old.toml --out league");
    sandbox.ok("league league c=heuristic --reference a=mcts:playouts=8");
    assert!(sandbox.read("league/experiment.toml").contains("priors = \"weights\""));
}

#[test]
fn the_command_that_began_a_run_of_0_3_keeps_its_network_and_its_search() {
    let sandbox = Sandbox::new();
    let net = "kind = \"net\"\nvisits = 9\ncaution = 0.2";
    let players = format!("[players.a]\n{net}\n[players.b]\nkind = \"heuristic\"");
    sandbox.write("old.toml", format!("format = 2\nversion = \"0.3.0\"\ngames = 2\n{players}"));
    sandbox.ok("run old.toml --out old");
    sandbox.ok("match a=net:visits=9 b=heuristic --games 4 --out old");
    sandbox.refused("match a=net:visits=9,version=2 b=heuristic --out old", &["version was 1"]);
    for (version, is_same) in [(1, true), (2, false)] {
        let players = format!("a=net:visits=9,version={version} b=heuristic");
        sandbox.ok(&format!("match {players} --games 4 --out new-{version}"));
        assert_eq!(games(&sandbox, "old") == games(&sandbox, &format!("new-{version}")), is_same);
    }
}
