//! `handicap`.

use serde_json::Value;

use crate::common::Sandbox;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[test]
fn equal_players_are_no_stones_apart() {
    let result = Sandbox::new().json("handicap a=heuristic b=heuristic --size 7 --precision 0.4");
    let pair = &result["pairs"][0];
    let (low, high) = (number(&pair["stones_low"]), number(&pair["stones_high"]));
    // Each end is rounded to a thousandth of a stone.
    assert!(low <= 0.0 && 0.0 <= high && high - low <= 0.801, "{pair}");
}

#[test]
fn a_gap_that_the_board_cannot_hold_is_not_extrapolated() {
    let sandbox = Sandbox::new();
    for players in ["heuristic random", "random heuristic"] {
        let result = sandbox.json(&format!("handicap {players} --size 6"));
        let pair = &result["pairs"][0];
        assert_eq!([&pair["stronger"], &pair["weaker"]], ["heuristic", "random"]);
        assert_eq!([&pair["stones"], &pair["stones_low"]], [0.5, 0.5]);
        assert!(pair["stones_high"].is_null() && pair["fair"].is_null());
        assert!(result["answer"].as_str().unwrap().contains("more than 0.50 stones"));
    }
}

#[test]
fn a_ladder_sorts_its_players_checks_itself_and_takes_an_anchor() {
    let command = "handicap a=heuristic random b=heuristic c=heuristic --precision 0.7";
    let sandbox = Sandbox::new();
    let steps = sandbox.json(&format!("{command} --out run"));
    assert_eq!(steps["players"][3]["name"], "random");
    assert!(steps["players"][0].get("rank").is_none() && steps["additivity"]["p_value"].is_f64());
    let ranks = sandbox.json(&format!("{command} --out run --anchor a=15k"));
    let players = ranks["players"].as_array().unwrap();
    assert_eq!(players.iter().find(|player| player["name"] == "a").unwrap()["rank"], "15k");
    assert_eq!(players[3]["rank"], "below 20k");
    assert_eq!(ranks["pairs"], steps["pairs"]);
}

#[test]
fn a_ranked_player_is_the_anchor_on_19x19_only() {
    let (sandbox, command) = (Sandbox::new(), "handicap mine=heuristic mcts:rank=14k --games 4");
    let large = sandbox.json(&format!("{command} --size 19 --out large"));
    assert_eq!(large["anchor"]["rank"], "14k");
    assert!(large["answer"].as_str().unwrap().contains("If mcts:rank=14k is 14k, mine is "));
    // No move of the ranked player takes more than its 18 playouts.
    for row in sandbox.read("large/games.csv").lines().skip(1) {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap_or(0.0)).collect();
        assert!((1.0..=18.0).contains(&((cells[14] + cells[15]) / (cells[11] / 2.0 + 1.0))));
    }
    let small = sandbox.json(&format!("{command} --size 7"));
    assert!(small["anchor"].is_null() && small["notes"].to_string().contains("only on 19x19"));
}

#[test]
fn a_rung_is_the_anchor_on_any_board_and_another_rung_gets_its_own_name() {
    let sandbox = Sandbox::new();
    let command = "handicap rank:18k other=rank:4k --precision 0.15 --out run";
    let result = sandbox.json(command);
    assert!(result["anchor"]["rank"] == "18k" && result["notes"].to_string().contains("people"));
    let figure =
        |result: &serde_json::Value, key: &str| result["players"][0][key].as_f64().unwrap();
    assert!((figure(&result, "ranks_above_20k") - 16.0).abs() < 2.0, "{result}");
    let given = sandbox.json(&format!("{command} --anchor rank:18k=18k --ranks-per-stone 2"));
    assert!(
        (figure(&given, "ranks_above_20k") - 2.0 - 2.0 * figure(&given, "stones")).abs() < 0.01
    );
    let earlier = sandbox.json("handicap mine=heuristic rank:18k,version=1 --games 4");
    assert!(earlier["anchor"]["rank"] == "18k" && earlier["anchor"]["ranks_per_stone"] == 5.7);
}

#[test]
fn a_search_that_is_extended_ends_as_if_it_had_been_asked_for_at_once() {
    let sandbox = Sandbox::new();
    let run = |more: &str| sandbox.json(&format!("handicap a=random b=random --size 7 {more}"));
    run("--precision 2 --games 21 --out run");
    run("--precision 2 --out run");
    assert_eq!(run("--precision 0.8 --out run")["pairs"], run("--precision 0.8")["pairs"]);
}

#[test]
fn a_grid_plays_each_handicap_alike_and_gives_the_stones_to_the_first_player() {
    let sandbox = Sandbox::new();
    let command = "handicap random heuristic --grid 0,2..3 --games 12 --komi 7 --rules japanese";
    let levels = sandbox.json(&format!("{command} --out run"))["pairs"][0]["levels"].take();
    let level = |level: &Value| (number(&level["advantage"]), number(&level["games"]));
    let levels: Vec<_> = levels.as_array().unwrap().iter().map(level).collect();
    assert_eq!(levels, [(0.0, 4.0), (1.464, 4.0), (2.464, 4.0)]);
    assert_eq!(sandbox.read("run/games.csv").matches(",heuristic,random,").count(), 2);
}

#[test]
fn fresh_matches_change_hands_across_the_fair_komi() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("handicap heuristic --size 7 --precision 1.5")["fair_komi"][0].take();
    let black_ahead = |komi: f64| {
        let fresh =
            format!("match heuristic heuristic --size 7 --komi {komi} --games 600 --seed 2");
        number(&sandbox.json(&fresh)["terms"][0]["elo"]) > 0.0
    };
    // Area scores move two points at a time, so each side is tried a step beyond the interval.
    assert!(black_ahead(number(&found["komi_low"]).floor() - 2.0), "{found}");
    assert!(!black_ahead(number(&found["komi_high"]).ceil() + 2.0), "{found}");
}

#[test]
fn settings_that_make_no_sense_are_refused_before_any_game() {
    let sandbox = Sandbox::new();
    for (flags, parts) in [
        ("--grid 0..9 --size 7", &["--grid", "2 to 4"][..]),
        ("--grid 5..2", &["--grid", "0..5"]),
        ("--precision 0", &["--precision"]),
        ("--komi 0", &["fair komi"]),
        ("--handicap 3", &["--grid 3"]),
        ("--anchor heuristc=8k", &["--anchor", "did you mean `heuristic`"]),
        ("--anchor heuristic=8k --fair-komi", &["--anchor"]),
    ] {
        sandbox.refused(&format!("handicap random heuristic {flags}"), parts);
    }
}
