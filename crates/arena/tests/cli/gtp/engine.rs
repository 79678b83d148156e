//! `oteai gtp`, driven as a GUI and as a referee would drive it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::games;
use crate::common::{OTEAI, Sandbox};

#[test]
fn analysis_streams_until_the_next_command() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.command("gtp mcts:playouts=50").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    input.write_all(b"boardsize 9\n5 lz-analyze B interval 2\n").unwrap();
    assert_eq!(lines.by_ref().take(3).collect::<Vec<_>>(), ["= ", "", "=5"]);
    let mut most_visits = 0;
    // An analysis goes on past the player's budget for a move.
    while most_visits <= 100 {
        let line = lines.next().unwrap();
        let words: Vec<&str> = line.split(' ').collect();
        let keys = [0, 1, 3, 5, 7, 9, 11, 13].map(|place| words[place]);
        assert_eq!(keys, ["info", "move", "visits", "winrate", "prior", "lcb", "order", "pv"]);
        assert_eq!(words[2], words[14], "the variation starts with the move");
        assert!(words[6].parse::<u32>().unwrap() <= 10_000);
        most_visits = words[4].parse().unwrap();
    }
    input.write_all(b"name\n").unwrap();
    drop(input);
    let rest: Vec<String> = lines.skip_while(|line| line.starts_with("info")).collect();
    assert_eq!(rest, ["", "= Oteai", ""]);
    assert!(engine.wait().unwrap().success());
}

#[test]
fn it_plays_hosted_games_under_every_rule_set_with_handicap_and_a_clock() {
    let sandbox = Sandbox::new();
    let hosted = format!("'hosted=gtp:\"{OTEAI}\" gtp mcts:playouts=50'");
    for rules in ["chinese", "japanese", "aga", "new-zealand", "tromp-taylor", "territory"] {
        let terms = format!("--rules {rules} --handicap 3 --placement free --time 1m+3x10s");
        sandbox.ok(&format!("match {hosted} random --size 7 --games 2 {terms} --out {rules}"));
        let rows = games(&sandbox, rules);
        assert!(rows.iter().all(|row| row["winner"] == "B" && row["note"].is_empty()), "{rows:?}");
        assert_ne!(rows[0]["fingerprint"], rows[1]["fingerprint"]);
    }
}

#[test]
fn only_a_built_in_player_can_be_the_engine() {
    Sandbox::new().refused("gtp gtp:gnugo", &["is not a built-in player"]);
}
