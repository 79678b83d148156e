//! `rank --records`.

use serde_json::Value;

use crate::common::Sandbox;

/// Four games on 9x9 between a strong player and a hopeless one, in `run` and as the texts of their records.
fn played() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.ok("match strong=rank:3k weak=random --size 9 --games 4 --out run");
    let texts = (0..4).map(|game| sandbox.read(&format!("run/sgf/{game}.sgf"))).collect();
    (sandbox, texts)
}

fn column(found: &Value, key: &str) -> Vec<Value> {
    found["players"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn a_run_its_files_and_a_collection_give_the_same_ranks_whatever_the_records_declare() {
    let (sandbox, texts) = played();
    let found = sandbox.json("rank --records run");
    assert_eq!(column(&found, "name"), ["strong", "weak"]);
    assert!(column(&found, "games") == [4, 4] && column(&found, "program") == [true, true]);
    let [strong, weak] = [0, 1].map(|at| found["players"][at]["ranks_above_20k"].as_f64().unwrap());
    assert!(strong > weak + 10.0 && weak < 0.0, "{found}");

    let declared = texts.concat().replace("PB[", "BR[9d]WR[30k]PB[");
    sandbox.write("all.sgf", declared.replace("[strong]", "[30 kyu]"));
    for source in ["run/sgf --threads 1", "all.sgf", "run/sgf/0.sgf run/sgf"] {
        let again = sandbox.json(&format!("rank --programs --records {source}"));
        for key in ["games", "ranks_above_20k", "rank_low", "rank_high"] {
            assert_eq!(column(&again, key), column(&found, key), "{source}: {key}");
        }
    }
}

#[test]
fn one_player_and_fewer_games_can_be_asked_for() {
    let (sandbox, _) = played();
    let found = sandbox.json("rank --records run/sgf/0.sgf run/sgf --player strong --games 2");
    assert!(column(&found, "name") == ["strong"] && column(&found, "games") == [2], "{found}");
    let said = sandbox.ok("rank --records run --player strong --games 3").stdout;
    assert!(said.starts_with("strong is ") && said.contains("read 3 of 4 games"), "{said}");
}

#[test]
fn players_with_no_name_are_not_taken_for_one_person() {
    let (sandbox, texts) = played();
    let nameless = |text: &str| text.replace("PB[", "XB[").replace("PW[", "XW[");
    sandbox.write("one.sgf", nameless(&texts[0]));
    sandbox.write("all.sgf", nameless(&texts.concat()));
    assert_eq!(column(&sandbox.json("rank --records one.sgf"), "name"), ["Black", "White"]);
    assert_eq!(column(&sandbox.json("rank --records all.sgf"), "games"), [1; 8]);
}

#[test]
fn games_that_tell_nothing_are_left_out_with_the_cause() {
    let (sandbox, texts) = played();
    let others =
        "(;SZ[13];B[dd];W[jj])(;SZ[9]PB[x]PW[y];B[dd];W[dd])(;SZ[9]PB[x]PW[y];B[dd];W[ee])";
    sandbox.write("others.sgf", others);
    sandbox.write("mixed.sgf", format!("{others}{}", texts[0]));
    let found = sandbox.json("rank --records mixed.sgf");
    assert_eq!(column(&found, "name"), ["strong", "weak"]);
    let warnings = found["warnings"].to_string();
    assert!(warnings.contains("13x13") && warnings.contains("occupied"), "{warnings}");
    assert!(!found["notes"].to_string().contains("--games"), "{found}");
    for (words, parts) in [
        ("others.sgf", &["no game", "13x13", "5 moves"][..]),
        ("run --player nobody", &["`nobody`"]),
        ("run --size 19", &["no game"]),
        ("gone.sgf", &["gone.sgf"]),
        ("run --games 0", &["--games"]),
        ("run --against 3k", &["--against", "plays none"]),
        ("run --out elsewhere", &["--out"]),
    ] {
        sandbox.refused(&format!("rank --records {words}"), parts);
    }
}

#[test]
fn moves_far_worse_than_any_person_s_give_only_a_bound() {
    let sandbox = Sandbox::new();
    for (size, games) in [(9, 10), (19, 2)] {
        let terms = format!("--size {size} --games {games} --seed 77 --out run{size}");
        sandbox.ok(&format!("match random rank:85k {terms}"));
        let found = sandbox.json(&format!("rank --records run{size}"));
        assert_eq!(column(&found, "ranks_above_20k_bound"), ["upper"; 2], "{found}");
    }
}
