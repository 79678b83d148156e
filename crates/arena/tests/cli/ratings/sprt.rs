//! `match --sprt`.

use crate::common::Sandbox;

#[test]
fn the_test_stops_at_either_verdict_long_before_its_budget() {
    let sandbox = Sandbox::new();
    for (players, verdict) in [("heuristic random", "h1"), ("random heuristic", "h0")] {
        let result = sandbox.json(&format!("match {players} --sprt -20,50 --size 7"));
        assert_eq!(result["sprt"]["verdict"], verdict);
        assert!(result["games"].as_u64().unwrap() < 100, "{result}");
    }
}

#[test]
fn check_fails_only_at_h0_and_still_prints_the_result() {
    let sandbox = Sandbox::new();
    let command = "match random heuristic --sprt -20,50 --size 7 --check --out run";
    sandbox.ok(&format!("{command} --games 2"));
    for command in [&format!("{command} --games 100"), "run run --check"] {
        let ran = sandbox.run(command);
        assert!(ran.status == Some(3) && ran.stdout.starts_with("H0 accepted"), "{ran:?}");
    }
    sandbox.ok("run run");
    sandbox.ok("match heuristic random --sprt -20,50 --size 7 --check");
    sandbox.refused("match random heuristic --check", &["--check", "no verdict"]);
}

#[test]
fn check_fails_a_league_only_for_a_new_regression() {
    let sandbox = Sandbox::new();
    let status = |players: &str| sandbox.run(&format!("league run {players} --check")).status;
    assert_eq!(status("v1=heuristic:temperature=1 --size 7 --precision 150 --games 60"), Some(0));
    assert_eq!([status("v2=random"), status("")], [Some(3); 2]);
    assert_eq!(status("v3=mcts:playouts=100"), Some(0));
}

#[test]
fn neither_workers_nor_rounds_nor_a_pause_change_the_path() {
    let sandbox = Sandbox::new();
    let test = |more: &str| {
        sandbox.json(&format!("match a=random b=random --sprt 0,60 --size 5 {more}"))["sprt"].take()
    };
    let alone = test("--threads 1");
    assert_eq!(test("--threads 3 --round 50"), alone);
    assert!(test("--games 7 --out run")["verdict"].is_null());
    assert_eq!(test("--out run"), alone);
}

#[test]
fn a_test_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refused("match random heuristic --sprt 20,0", &["--sprt", "greater"]);
    sandbox.refused("match random heuristic --sprt 20", &["--sprt", "0,20"]);
    sandbox.refused("match random heuristic --sprt 0,20 --alpha 5", &["--alpha"]);
    sandbox.refused("match random random heuristic --sprt 0,20", &["two players"]);
}
