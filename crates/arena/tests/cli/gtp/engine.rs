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

#[test]
fn kata_analyze_gives_the_movers_score_and_ownership_from_the_top_left() {
    let mut engine =
        Sandbox::new().command("gtp").current_dir(".").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    // Black has the top four rows and White the bottom three.
    let walls: String =
        "ABCDEFG".chars().map(|it| format!("play b {it}4\nplay w {it}3\n")).collect();
    write!(
        input,
        "boardsize 7\nkomi 0.5\n{walls}kata-analyze w 5 ownership true rootInfo true maxmoves 2\n"
    )
    .unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.starts_with("info")).unwrap();
    drop(input);
    lines.for_each(drop);
    assert!(engine.wait().unwrap().success());
    let after = |key: &str| -> Vec<f64> {
        line.rsplit_once(key)
            .unwrap()
            .1
            .split_whitespace()
            .map_while(|it| it.parse().ok())
            .collect()
    };
    let owners = after("ownership");
    assert!(
        owners.len() == 49
            && owners[..28].iter().all(|&it| it < 0.0)
            && owners[28..].iter().all(|&it| it > 0.0),
        "{line}"
    );
    assert!(
        after("winrate")[0] < 0.4
            && after("scoreLead")[0] < -2.0
            && line.matches("info move").count() <= 2,
        "{line}"
    );
}

#[test]
fn pondering_leaves_a_tree_for_the_next_move() {
    let mut engine = Sandbox::new()
        .command("gtp net:visits=2 --ponder")
        .current_dir(".")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    crate::common::wait_until("it has pondered", || {
        input.write_all(b"boardsize 5\ngenmove b\n").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100));
        input.write_all(b"lz-genmove_analyze w\n").unwrap();
        let report = lines.find(|line| line.starts_with("info")).unwrap();
        report.split(' ').nth(4).unwrap().parse::<u32>().unwrap() > 20
    });
    drop(input);
    lines.for_each(drop);
    assert!(engine.wait().unwrap().success());
}

#[test]
fn a_hosted_engines_evaluations_are_kept_unless_they_are_turned_off() {
    let sandbox = Sandbox::new();
    let engine = format!("kind = 'gtp'\ncommand = ['{OTEAI}', 'gtp', 'mcts:playouts=50']");
    sandbox.write("run.toml", format!("size = 5\nkomi = -20\ngames = 2\n[players.told]\n{engine}\n[players.mute]\n{engine}\nevaluations = false"));
    sandbox.ok("run run.toml --out run");
    for game in 0..2 {
        let record =
            oteai_core::sgf::read(sandbox.read(&format!("run/sgf/{game}.sgf")).as_bytes()).unwrap();
        let [told, mute] = [game, 1 - game].map(|at| &record.notes()[at]);
        assert!(
            told.black_win_rate.unwrap() > 0.5
                && told.comment.as_ref().unwrap().starts_with("Black's lead")
        );
        assert_eq!(mute.black_win_rate, None);
    }
}

#[test]
fn it_answers_to_the_name_that_a_viewer_looks_for() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "name\n");
    let input = std::fs::File::open(sandbox.path("input")).unwrap();
    let said = sandbox.command("gtp random --name KataGo").stdin(input).output().unwrap().stdout;
    assert_eq!(said, b"= KataGo\n\n");
}

#[test]
fn in_a_rank_run_an_engine_that_resigns_is_shown_the_game_afresh_and_asked_again() {
    let sandbox = Sandbox::new();
    let hosted = format!("'quitter=gtp:\"{OTEAI}\" gtp net:visits=2,resign_below=0.5'");
    let found = sandbox.json(&format!("rank {hosted} --size 9 --games 16 --threads 1 --out run"));
    let rows = games(&sandbox, "run");
    let helped = rows.iter().filter(|it| it["note"].contains("play on") && it["reason"] == "score");
    assert_eq!(found["played_on"], helped.count());
    assert!(found["played_on"] != 0 && found["forfeits"] == 0, "{found}");
    let log = sandbox.read("run/logs/quitter-1.gtp.log");
    for after in log.split("resign\n").skip(1) {
        let before_a_move = after.split("> play ").next().unwrap();
        assert!(before_a_move == after || before_a_move.contains("> clear_board"), "{after}");
    }
    assert!(log.contains("resign\n"));
}
