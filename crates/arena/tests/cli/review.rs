//! `oteai review`.

use oteai_core::{Color, sgf};
use serde_json::Value;

use crate::common::{OTEAI, Sandbox};
use crate::suite::ATARI;

/// White's three stones at C4 have only E3 left once Black has played D3 and White has gone elsewhere.
/// Black plays in the corner, and they connect and cut Black's stones off.
const BLUNDER: &str = "(;SZ[7]KM[0]RU[Chinese]PB[careless]PW[careful]
AB[bd][cc][dc][ec][fd][ce][fe]AW[cd][dd][ed][ef][ff][df][cf][bf][gf]PL[B]
;B[de]C[a remark];W[af];B[aa];W[ee])";

#[test]
fn a_blunder_is_found_by_each_kind_of_judge_and_becomes_a_branch() {
    let sandbox = Sandbox::new();
    sandbox.write("game.sgf", BLUNDER);
    let engine = format!("'gtp:\"{OTEAI}\" gtp mcts' --time 0.05s");
    for judge in ["mcts:playouts=2000", "net:visits=60", &engine] {
        let found = sandbox.json(&format!("review game.sgf --with {judge} --worst 1"));
        let worst = &found["moves"][found["costliest"][0].as_u64().unwrap() as usize - 1];
        assert!(
            worst["move"] == 3 && worst["best"] == "E3" && worst["loss"].as_f64().unwrap() > 8.0,
            "{judge}: {found:#}"
        );
        assert!(
            worst["color"] == "black"
                && worst["vertex"] == "A7"
                && worst["score"].as_f64().unwrap() < found["moves"][1]["score"].as_f64().unwrap()
        );
        let mut lines = Vec::new();
        let text = sandbox.read("reviews/game/review.sgf");
        sgf::Reader::new(text.as_bytes(), Default::default())
            .unwrap()
            .variations(|_, line| {
                line.replay()
                    .map(|game| lines.push(game.moves()[2].1.to_string()))
                    .map_err(|_| sgf::SgfError::NoGame)
            })
            .unwrap();
        assert!(
            lines == ["A7", "E3"] && text.contains("a remark") && text.contains("Better: E3"),
            "{text}"
        );
    }
    sandbox.refused("review game.sgf --with heuristic", &["--with", "does not search"]);
    sandbox.refused("review game.sgf --player nobody", &["no game of `nobody`"]);
    sandbox.refused("review reviews/game/review.sgf --out reviews/game", &["written over"]);
    sandbox.refused("review game.sgf --openings game.sgf", &["exists already"]);
}

#[test]
fn a_runs_weaker_player_loses_more_and_its_worst_positions_become_openings() {
    let sandbox = Sandbox::new();
    sandbox.ok("match good=mcts:playouts=300 bad=heuristic:temperature=2 --size 7 --games 6 --openings random --out run");
    let command = "review run --with mcts:playouts=100 --worst 4";
    let found = sandbox.json(&format!("{command} --threads 1"));
    assert_eq!(found, sandbox.json(&format!("{command} --threads 3")));
    let [good, bad] = [0, 1].map(|at| &found["players"][at]);
    assert!(
        bad["name"] == "bad"
            && good["all"]["loss"].as_f64().unwrap() < bad["all"]["loss_low"].as_f64().unwrap(),
        "{found:#}"
    );
    let moves = |phase: &str| bad[phase]["moves"].as_u64().unwrap();
    assert_eq!(moves("opening") + moves("middle") + moves("endgame"), moves("all"));
    assert_eq!(
        moves("opening"),
        12,
        "moves 5 to 8 of six games, as the first four were not the players' own"
    );

    let only = sandbox.json(&format!("{command} --player bad --openings book.sgf"));
    assert_eq!(only["players"], Value::from(vec![bad.clone()]));
    let book = sandbox.read("book.sgf");
    for (opening, worst) in sgf::read_all(book.as_bytes()).zip(bad["worst"].as_array().unwrap()) {
        let record =
            sgf::read(sandbox.read(&format!("run/sgf/{}.sgf", worst["game"])).as_bytes()).unwrap();
        let (there, here) = (
            record.replay_to(worst["move"].as_u64().unwrap() as usize - 1).unwrap(),
            opening.unwrap().replay().unwrap(),
        );
        assert_eq!((here.board(), here.to_play()), (there.board(), there.to_play()));
    }
    assert_eq!(
        sandbox.json("match random heuristic --size 7 --games 8 --openings book.sgf")["openings"],
        4
    );
}

/// Both sides leave E3 for eight moves, and then the game is played out and passed.
#[test]
fn a_neglected_point_is_one_mistake_and_the_end_of_the_game_is_none() {
    let sandbox = Sandbox::new();
    let moves = ";B[aa];W[ag];B[ba];W[bg];B[ga];W[gg];B[fa];W[fg];B[ee];W[dg];B[ae];W[ge];B[gd];W[be];B[ad];W[];B[];W[]";
    sandbox.write("game.sgf", format!("(;{ATARI}{moves})"));
    let found = sandbox.json("review game.sgf");
    let mistakes = found["mistakes"].as_array().unwrap();
    let at_e3 = Vec::from_iter(mistakes.iter().filter(|it| it["best"] == "E3"));
    assert_eq!(at_e3, [&mistakes[0]], "{mistakes:#?}");
    assert_eq!([&at_e3[0]["move"], &at_e3[0]["last_move"]], [1, 8], "{mistakes:#?}");
    assert!(at_e3[0]["color"] == "black" && at_e3[0]["kind"] == "group-let-live", "{mistakes:#?}");
    let worst = found["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["loss"].as_f64().unwrap())
        .fold(0.0, f64::max);
    assert!(at_e3[0]["loss"].as_f64().unwrap() < 1.5 * worst, "what is given back is lost once");
    let end = &found["moves"].as_array().unwrap()[15..];
    assert!(end.iter().all(|it| it["counts"] == false && it["loss"] == 0.0), "{end:#?}");
    assert!(mistakes.iter().all(|it| it["last_move"].as_u64() < Some(16)), "{mistakes:#?}");

    // Black throws stones away, but White is dead whatever happens.
    let walls = "AB[ca:cg][ea:eg][da][dd][dg][ab][bb][af][bf][fd][gd]AW[ad]";
    sandbox.write(
        "won.sgf",
        format!("(;SZ[7]KM[0]RU[Japanese]{walls};B[db];W[];B[fb];W[ff];B[de];W[];B[])"),
    );
    let found = sandbox.json("review won.sgf --suite none.sgf");
    assert!(
        found["mistakes"] == Value::Array(vec![]) && !sandbox.path("none.sgf").exists(),
        "{found:#}"
    );
}

#[test]
fn mistakes_become_a_suite_that_keeps_the_komi_the_prisoners_and_the_ko() {
    let sandbox = Sandbox::new();
    // White has just taken a ko, and Black leaves E3.
    let record = format!(
        "(;{}RU[Japanese]PB[bot]AB[fa][gb]AW[ea][fb];W[ga];B[aa];W[ee])",
        ATARI.replace("KM[0]", "KM[6.5]")
    );
    sandbox.write("game.sgf", &record);
    let there = sgf::read(record.as_bytes()).unwrap().replay_to(1).unwrap();
    assert!(there.ko().is_some() && there.captured(Color::Black) == 1);
    for file in ["mine.sgf", "mine.tst"] {
        let found = sandbox.json(&format!("review game.sgf --player bot --suite {file}"));
        assert_eq!((&found["mistakes"][0]["move"], &found["suite"]), (&2.into(), &file.into()));
        let tried = sandbox.json(&format!("suite net:visits=200 {file} --budgets none --check"));
        assert_eq!(
            (&tried["passed"], &tried["problems"][0]["got"]),
            (&1.into(), &found["mistakes"][0]["best"])
        );
        assert_eq!(sandbox.run(&format!("suite random {file} --check")).status, Some(3));
    }
    assert_eq!(
        sgf::read(sandbox.read("mine.sgf").as_bytes()).unwrap().replay_to(1).unwrap(),
        there
    );
    let script = sandbox.read("mine.tst");
    assert!(
        script.contains("kgs-rules japanese")
            && script.contains("komi 6.5")
            && script.contains("play white G7\n1 reg_genmove black"),
        "{script}"
    );
    sandbox.refused("review game.sgf --suite mine.tst", &["exists already"]);
    sandbox.refused(
        "review game.sgf --suite a.sgf --openings ./a.sgf",
        &["another of the review's files"],
    );
    sandbox.refused("review game.sgf --compare bot nobody", &["no game of `nobody`"]);
}
