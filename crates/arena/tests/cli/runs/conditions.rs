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
