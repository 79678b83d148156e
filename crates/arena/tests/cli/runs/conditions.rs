use super::{games, rows};
use crate::common::Sandbox;

#[test]
fn a_player_with_its_own_clock_thinks_by_that_and_may_join_later() {
    let sandbox = Sandbox::new();
    let command = "match slow=mcts:playouts=3000,stop_early=false fast=mcts:playouts=3000,stop_early=false --size 5 --games 2 --lag 60s";
    sandbox.ok(&format!("{command} --clock fast=0.001s/move --out run"));
    for row in rows(&sandbox, "run") {
        let playouts = |name: &str| {
            row[if row["black"] == name { "black_playouts" } else { "white_playouts" }]
                .parse::<u64>()
                .unwrap()
        };
        assert!(playouts("slow") % 3000 == 0 && playouts("fast") < playouts("slow"), "{row:?}");
    }
    assert!(sandbox.read("run/sgf/0.sgf").contains("OT[Black none, White "));
    sandbox
        .ok(&format!("{command} third=random --clock fast=0.001s/move --clock third=1m --out run"));
    sandbox.refused(
        &format!("{command} third=random --clock fast=1s/move --clock third=1m --out run"),
        &["clocks.fast was"],
    );
    sandbox.refused(&format!("{command} --clock fats=1m"), &["no player is named `fats`", "fast"]);
    sandbox
        .refused(&format!("{command} --clock fast=1m --clock fast=2m"), &["`fast` is given twice"]);
}

#[test]
fn adjudication_cuts_games_short_only_when_both_players_agree() {
    let sandbox = Sandbox::new();
    let command = "match a=mcts:playouts=100,resign=false b=mcts:playouts=100,resign=false c=heuristic --size 7 --games 6";
    sandbox.ok(&format!("{command} --out whole"));
    let found =
        sandbox.json(&format!("{command} --adjudicate 0.9 --adjudicate-moves 4 --out short"));
    let mut cut = 0;
    for (whole, short) in games(&sandbox, "whole").into_iter().zip(games(&sandbox, "short")) {
        if short["reason"] != "adjudicated" {
            assert_eq!(whole, short);
            continue;
        }
        let record = oteai_core::sgf::read(
            sandbox.read(&format!("short/sgf/{}.sgf", short["game"])).as_bytes(),
        )
        .unwrap();
        let for_winner = |rate: f64| if short["winner"] == "B" { rate } else { 1.0 - rate };
        assert!(
            record
                .notes()
                .iter()
                .rev()
                .take(4)
                .all(|it| for_winner(it.black_win_rate.unwrap()) > 0.899)
        );
        assert!(record.moves().len() < whole["moves"].parse().unwrap());
        cut += 1;
    }
    assert!(cut >= 3 && found["forfeits"] == 0 && found["games"] == 18, "{cut}");
    sandbox.refused("selfplay mcts --adjudicate 0.9 --out data", &["not adjudicated"]);
}

#[test]
fn rate_gives_each_players_cpu_time_from_any_table_that_has_it() {
    let sandbox = Sandbox::new();
    sandbox.write("games.csv", "black,white,winner,moves,black_seconds,white_seconds\na,b,B,100,1,4\nb,a,W,60,2,0.6\na,b,B,,,\n");
    let players = &sandbox.json("rate games.csv")["players"];
    let times = |at: usize| {
        ["seconds_per_game", "seconds_per_move"]
            .map(|key| (players[at][key].as_f64().unwrap() * 1e3).round())
    };
    assert_eq!([times(0), times(1)], [[800.0, 20.0], [3000.0, 75.0]]);
}

#[test]
fn the_moves_of_an_opening_are_not_among_those_that_a_player_spent_its_time_on() {
    let sandbox = Sandbox::new();
    let times = |path: &str| {
        let players = &sandbox.json(&format!("rate {path}"))["players"];
        let a = players.as_array().unwrap().iter().find(|it| it["name"] == "a").unwrap();
        ["seconds_per_game", "seconds_per_move"].map(|key| a[key].as_f64())
    };
    let head = "black,white,winner,moves,black_seconds,white_seconds,opening,opening_moves\n";
    sandbox.write("unknown.csv", format!("{head}a,b,B,100,9,1,1,\n"));
    assert_eq!(times("unknown.csv"), [Some(9.0), None]);
    assert!(sandbox.ok("rate unknown.csv").stdout.contains(" unknown "));
    sandbox
        .write("all.csv", format!("{head}a,b,B,100,9,1,1,\na,b,B,100,2,1,2,60\nb,a,B,40,1,1,,\n"));
    assert_eq!(times("all.csv"), [Some(4.0), Some(0.075)]);

    sandbox.write("book.sgf", "(;SZ[7];B[dd])(;SZ[7];B[cc];W[ee];B[ce];W[ec];B[dd])");
    for (run, openings, lengths) in [
        ("none", "none", [0, 0]),
        ("random", "random --opening-moves 20", [20, 20]),
        ("book", "book.sgf", [1, 5]),
    ] {
        let player = "mcts:playouts=20,stop_early=false,reuse=false,resign=false";
        sandbox.ok(&format!(
            "match a={player} b={player} --size 7 --games 4 --openings {openings} --out {run}"
        ));
        let (mut seconds, mut playouts, mut moves) = (0.0, 0.0, 0.0);
        for row in rows(&sandbox, run) {
            let cell = |column: &str| row[column].parse::<f64>().unwrap();
            let given = f64::from(lengths[row["opening"].parse().unwrap_or(0)]);
            assert_eq!(cell("opening_moves"), given, "{run}");
            let side = if row["black"] == "a" { "black" } else { "white" };
            seconds += cell(&format!("{side}_seconds"));
            playouts += cell(&format!("{side}_playouts"));
            moves += (cell("moves") - given) / 2.0;
        }
        let shown = format!(">{}</td>", (playouts / moves).round());
        assert!(sandbox.read(&format!("{run}/report.html")).contains(&shown), "{run}: {shown}");
        let is_right =
            |path: &str| times(path)[1].map(|it| (it * moves / seconds - 1.0).abs() < 1e-3);
        assert_eq!([run, &format!("{run}/games.csv")].map(is_right), [Some(true); 2], "{run}");

        // As 0.3.0 wrote it: only a book's lengths are then lost.
        let text = sandbox.read(&format!("{run}/games.csv"));
        let older = text.lines().map(|line| Vec::from_iter(line.rsplitn(3, ',')));
        let older: String = older.map(|it| format!("{},{}\n", it[2], it[0])).collect();
        sandbox.write(&format!("{run}/games.csv"), older);
        assert_eq!(is_right(run), (run != "book").then_some(true), "{run}");
    }
}
