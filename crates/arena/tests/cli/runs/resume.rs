use rustix::process::Signal;

use super::{ADAPTIVE, Background, LEAGUE, games, league, rows, stored, wait_until};
use crate::common::{Sandbox, repository};

#[test]
fn a_finished_run_plays_nothing_more() {
    let sandbox = league();
    for (index, command) in ["run league.toml"].into_iter().chain(ADAPTIVE).enumerate() {
        let (command, file) = (format!("{command} --out {index}"), format!("{index}/games.csv"));
        let (first, text) = (sandbox.ok(&command), sandbox.read(&file));
        let again = sandbox.ok(&command);
        assert_eq!(again.stdout.lines().next(), first.stdout.lines().next());
        assert!(again.stderr.contains("No game is left"), "{}", again.stderr);
        sandbox.ok(&format!("run {index}"));
        assert_eq!(sandbox.read(&file), text);
    }
}

#[test]
fn more_games_and_more_players_extend_a_run() {
    let sandbox = league();
    sandbox.ok("run league.toml --games 3 --out grown");
    let before = sandbox.read("grown/games.csv");
    sandbox.write("league.toml", LEAGUE.replace("a =", "d = \"random\"\na ="));
    sandbox.ok("run league.toml --out grown");
    assert!(sandbox.read("grown/games.csv").starts_with(&before));

    sandbox.ok("match a=random b=heuristic c=mcts:playouts=20 d=random --size 5 --games 6 --seed 7 --out whole");
    assert_eq!(games(&sandbox, "grown"), games(&sandbox, "whole"));
    assert_eq!(sandbox.json("run league.toml --games 2 --out grown")["games"], 36);
}

#[test]
fn a_larger_budget_extends_an_adaptive_run() {
    let sandbox = Sandbox::new();
    for (index, command) in ADAPTIVE.into_iter().enumerate() {
        let (command, _) = command.split_once(" --games").unwrap();
        let mut before = String::new();
        for budget in [25, 42, 70] {
            sandbox.ok(&format!("{command} --games {budget} --out {index}"));
            let after = sandbox.read(&format!("{index}/games.csv"));
            assert!(after.starts_with(&before) && after.len() > before.len(), "{command}");
            before = after;
        }
    }
}

#[test]
fn an_added_player_extends_a_handicap_search() {
    let sandbox = Sandbox::new();
    sandbox.ok("handicap a=random b=random --size 7 --games 30 --out out");
    let before = sandbox.read("out/games.csv");
    sandbox.ok("handicap a=random b=random c=heuristic --size 7 --games 80 --out out");
    assert!(sandbox.read("out/games.csv").starts_with(&before));
    assert!(rows(&sandbox, "out").iter().any(|row| row["white"] == "c" || row["black"] == "c"));
}

#[test]
fn a_changed_experiment_is_refused_with_the_difference() {
    let sandbox = league();
    sandbox.ok("run league.toml --out out");
    let files =
        || ["games.csv", "experiment.toml"].map(|name| sandbox.read(&format!("out/{name}")));
    let before = files();
    for (old, new, difference) in [
        ("playouts=20", "playouts=21", "player `c`: playouts was 20, and is now 21"),
        (
            "\"random\"",
            "\"heuristic\"",
            "player `a`: kind was \"random\", and is now \"heuristic\"",
        ),
        ("b = \"heuristic\"", "", "player `b` is gone"),
        ("seed = 7", "seed = 7\nkomi = 6.5", "komi was 25.0, and is now 6.5"),
        ("seed = 7", "seed = 8", "seed was 7, and is now 8"),
    ] {
        sandbox.write("changed.toml", LEAGUE.replace(old, new));
        sandbox.refused("run changed.toml --out out --games 10", &[difference]);
    }
    assert_eq!(files(), before);

    sandbox.write("out/experiment.toml", before[1].replace("playouts = 20", "playouts = 21"));
    sandbox.refused("run out --games 10", &["playouts was 20, and is now 21"]);
}

#[test]
fn a_run_that_never_began_can_be_mended() {
    let sandbox = Sandbox::new();
    sandbox.refused(
        "match random b=gtp:./no-such-engine --size 5 --games 2 --out out",
        &["no-such-engine"],
    );
    assert_eq!(sandbox.json("match random b=heuristic --size 5 --games 2 --out out")["games"], 2);
}

#[test]
fn files_that_are_not_a_runs_are_never_overwritten() {
    let sandbox = league();
    sandbox.write("mine/experiment.toml", LEAGUE);
    sandbox.refused("run mine/experiment.toml --out mine", &["of your own"]);
    assert_eq!(sandbox.read("mine/experiment.toml"), LEAGUE);
    sandbox.write("club/games.csv", "black,white,result");
    sandbox.refused("run league.toml --out club", &["other files", "games.csv"]);
    assert_eq!(sandbox.read("club/games.csv"), "black,white,result");
}

#[test]
fn a_live_folder_can_be_read_but_has_one_writer() {
    let sandbox = Sandbox::new();
    let command = "match a=mcts:playouts=200 b=random --size 7 --games 1M --threads 1 --out out";
    let first = Background::start(&sandbox, command);
    wait_until("games are stored", || stored(&sandbox, "out") >= 3);
    let second = sandbox.run(command);
    assert_eq!(second.status, Some(1));
    assert!(second.stderr.contains("in use"), "{}", second.stderr);
    assert!(sandbox.json("rate out")["games"].as_u64().unwrap() >= 3);
    sandbox.ok("report out");
    assert!(sandbox.path("out/report.html").is_file());
    assert_eq!(first.stop(Signal::INT).status, Some(130));
}

/// The fixture was written by the first release. Never write it again: add another beside it.
#[test]
fn a_folder_of_format_1_is_rated_reported_merged_and_extended() {
    let sandbox = Sandbox::new();
    let fixture = repository("crates/arena/tests/fixtures/format-1");
    for name in ["experiment.toml", "games.csv", "sgf/0.sgf"] {
        sandbox.write(&format!("old/{name}"), std::fs::read(fixture.join(name)).unwrap());
    }
    let before = sandbox.read("old/games.csv");
    assert_eq!(sandbox.json("rate old")["games"], 6);
    sandbox.ok("report old");
    assert_eq!(sandbox.json("merge old --out copy")["missing"], 0);
    assert_eq!(sandbox.read("copy/sgf/0.sgf"), sandbox.read("old/sgf/0.sgf"));
    assert_eq!(sandbox.json("run old --games 4")["games"], 12);
    assert!(sandbox.read("old/games.csv").starts_with(&before));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let sandbox = league();
    sandbox.ok("run league.toml --games 1 --out out");
    let newer =
        sandbox.read("out/experiment.toml").replace("format = 3", "format = 4\nnovelty = true");
    sandbox.write("out/experiment.toml", &newer);
    for command in
        ["run league.toml --out out", "run out", "rate out", "report out", "merge out --out copy"]
    {
        sandbox.refused(command, &["format 4", "newer release"]);
    }
    assert_eq!(sandbox.read("out/experiment.toml"), newer);
}
