//! `rank`, and the rungs as players.

use std::collections::HashSet;

use oteai_stats::spacing::Spacing;

use crate::common::{Sandbox, games, repository};

fn column(sandbox: &Sandbox, run: &str, title: &str) -> Vec<String> {
    games(sandbox, run).iter().map(|row| row[title].clone()).collect()
}

#[test]
fn a_rung_is_found_at_its_own_rank_with_the_fair_game_against_another() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("rank rank:12k --size 9 --precision 3 --against 5k,99k --out run");
    let [low, high] = ["low", "high"].map(|end| found[format!("among_rungs_{end}")].as_f64());
    let (low, high) = (low.unwrap(), high.unwrap());
    assert!(low < 8.0 && 8.0 < high && high - low < 6.02, "{found}");
    let (rank, answer) = (found["rank"].as_str().unwrap(), found["answer"].as_str().unwrap());
    assert!(answer.starts_with(&format!("rank:12k is {} on 9x9", rank.replace('k', " kyu"))));
    assert!(answer.contains(&format!("even with the rung {}", found["rung"].as_str().unwrap())));
    assert!(
        answer.contains("Fair game against the rung 5k: rank:12k takes Black with"),
        "{answer}"
    );
    assert!(found["fair"][1]["handicap"].is_null() && answer.contains("no handicap is large"));
    let [people, most, error] = ["ranks_above_20k", "ranks_above_20k_high", "scale_error"]
        .map(|key| found[key].as_f64().unwrap());
    assert!(found["among_rungs"] == people && most - people > error && error > 3.0, "{found}");
    assert!(column(&sandbox, "run", "handicap").iter().any(|stones| stones != "0"));
    assert!(sandbox.read("run/report.html").contains("against the rungs"));
    assert_eq!(sandbox.json("run run")["answer"], found["answer"]);
}

/// The result of a run that results/kyu-ladder keeps.
fn kept(name: &str) -> serde_json::Value {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("run")).unwrap();
    for file in ["experiment.toml", "games.csv"] {
        let kept = repository(&format!("results/kyu-ladder/{name}/{file}"));
        std::fs::copy(kept, sandbox.path("run").join(file)).unwrap();
    }
    sandbox.json("merge run --out copy")
}

#[test]
fn ranks_among_people_lie_on_the_line_through_the_anchors_own_games() {
    let published = [
        ("katrain-18k", 3.0),
        ("gnugo", 13.5),
        ("katrain-10k", 9.0),
        ("katrain-2k", 20.0),
        ("katago-b6", 15.0),
        ("pachi", 17.0),
        ("katago-b10", 20.0),
    ];
    let figure = |result: &serde_json::Value, key| result.pointer(key).unwrap().as_f64().unwrap();
    // Pachi met only 2 dan of version 1, and that rung met 5 dan of version 2.
    let pachi = figure(&kept("version-1/rank-pachi"), "/players/0/stones");
    let between = figure(&kept("versions"), "/players/0/stones");
    let of_pachi = [21.0 + pachi, Spacing::of_rungs(2, 19).above(24.0, pachi - between)];
    for (folder, of_pachi) in ["version-1", "."].into_iter().zip(of_pachi) {
        let found = published
            .map(|(name, _)| (name != "pachi").then(|| kept(&format!("{folder}/rank-{name}"))));
        let heights = found
            .each_ref()
            .map(|it| it.as_ref().map_or(of_pachi, |it| figure(it, "/among_rungs")));
        let mean = |term: fn(f64, f64) -> f64| {
            let terms = heights.iter().zip(published).map(|(&x, (_, y))| term(x, y));
            terms.sum::<f64>() / heights.len() as f64
        };
        let (x, y) = (mean(|x, _| x), mean(|_, y| y));
        let slope = (mean(|x, y| x * y) - x * y) / (mean(|x, _| x * x) - x * x);
        let above_5k = mean(|x, y| (x - 15.0).max(0.0) * (y - 15.0))
            / mean(|x, _| (x - 15.0).max(0.0).powi(2));
        let expected = |height: f64| match folder {
            "version-1" => y + slope * (height - x),
            _ => height.min(15.0 + above_5k * (height - 15.0)),
        };
        // The weakest, and one of the strongest.
        for at in [0, 4] {
            let people = figure(found[at].as_ref().unwrap(), "/ranks_above_20k");
            assert!((people - expected(heights[at])).abs() < 0.03, "{:?}", found[at]);
        }
    }
}

#[test]
fn a_beginner_gets_a_number_too() {
    let found = Sandbox::new().json("rank random --size 9 --precision 25");
    assert!(found["among_rungs_high"].as_f64().unwrap() < -20.0, "{found}");
    assert!(
        found["rank"].is_null() && found["rank_low"].is_null() && found["among_people"].is_null()
    );
    assert!(found["answer"].as_str().unwrap().contains("kyu or weaker on 9x9"), "{found}");
}

#[test]
fn a_run_that_is_extended_plays_the_games_of_one_that_was_not() {
    let sandbox = Sandbox::new();
    let run = |more: &str| sandbox.json(&format!("rank heuristic --size 9 {more}"));
    assert!(run("--games 1 --out parts")["rank"].is_null());
    run("--games 13 --out parts --threads 1");
    let parts = run("--games 30 --out parts --precision 0.5");
    assert_eq!(parts["levels"], run("--games 30 --out whole")["levels"]);
    let games = |run| column(&sandbox, run, "fingerprint");
    assert!(games("parts") == games("whole") && games("whole").len() == 30);
}

#[test]
fn a_built_in_player_plays_the_same_games_whether_or_not_it_resigns() {
    let sandbox = Sandbox::new();
    let games = [("resign_below=0.5", "quits"), ("resign=false", "stays")].map(|(how, out)| {
        sandbox.ok(&format!("rank a=net:visits=2,{how} --size 9 --games 12 --out {out}"));
        column(&sandbox, out, "fingerprint")
    });
    assert_eq!(games[0], games[1]);
    sandbox.ok("match a=net:visits=2,resign_below=0.5 rank:3d --size 9 --games 6 --out match");
    assert!(column(&sandbox, "match", "reason").contains(&"resign".to_owned()));
}

#[test]
fn the_board_is_19x19_unless_another_is_named() {
    let found = Sandbox::new().json("rank random --games 1 --out run");
    assert!(found["size"] == 19 && found["forfeits"] == 0);
}

/// If this fails, ranks no longer mean what they did. Keep the old games, or add a version.
#[test]
fn the_rungs_of_version_1_play_the_games_that_they_were_measured_by() {
    let sandbox = Sandbox::new();
    let players = "rank:15k,version=1 rank:60k,version=1";
    sandbox.ok(&format!("match {players} --size 19 --games 1 --handicap 9 --out large"));
    let players = "rank:6k,version=1 rank:1d,version=1";
    sandbox.ok(&format!("match {players} --size 9 --games 2 --rules japanese --out small"));
    let games = ["large", "small"].map(|run| column(&sandbox, run, "fingerprint")).concat();
    assert_eq!(games, ["d0b26fdff088e59d", "693ec4619727d3fc", "c73acb49b91a6f89"]);
}

#[test]
fn the_rungs_play_the_games_that_they_were_measured_by_at_any_komi() {
    let sandbox = Sandbox::new();
    let mut runs = 0..;
    let mut games = |black: &str, white: &str, flags: &str| {
        let run = format!("run{}", runs.next().unwrap());
        sandbox.ok(&format!("match rank:{black} rank:{white} {flags} --out {run}"));
        column(&sandbox, &run, "fingerprint")
    };
    let found = [
        games("35k", "12k", "--size 19 --games 1 --handicap 9"),
        games("20k", "1d", "--size 13 --games 1"),
        games("8k", "3d", "--size 9 --games 2 --rules japanese"),
    ];
    let kept = ["4bbd851909228316", "a42ad06d4da199f0", "3a8b30dfe5bf28a0", "94e822ce9c4e3c8a"];
    assert_eq!(found.concat(), kept);
    assert_eq!(games("20k,kernel=portable", "1d", "--size 13 --games 1 --komi=-20"), found[1]);
}

/// People of these ranks win about nine games in ten, and plain imitations of them 64%.
#[test]
fn a_rung_mostly_beats_one_ten_ranks_below() {
    let sandbox = Sandbox::new();
    sandbox.ok("match strong=rank:1k weak=rank:11k --size 9 --games 400 --out run");
    let [black, winner] = ["black", "winner"].map(|title| column(&sandbox, "run", title));
    let wins = black
        .iter()
        .zip(&winner)
        .filter(|(black, winner)| (*black == "strong") == (*winner == "B"));
    assert!((300..=388).contains(&wins.count()));
}

/// As they are among people. Rungs that only lost as many points a move as people were under six apart.
#[test]
fn weak_rungs_nine_ranks_apart_are_about_nine_stones_apart() {
    let sandbox = Sandbox::new();
    // Nine stones are an advantage of eight, and Chinese rules give White a point for each.
    sandbox.ok("match rank:22k rank:13k --size 19 --handicap 9 --komi=-16.5 --games 80 --out run");
    let wins = column(&sandbox, "run", "winner").iter().filter(|it| *it == "B").count();
    assert!((28..=52).contains(&wins), "{wins}");
}

#[test]
fn even_the_steadiest_rungs_vary_their_games() {
    let sandbox = Sandbox::new();
    for (rung, out) in [("rank:2k", "new"), ("rank:4k,version=1", "old")] {
        sandbox.ok(&format!("match a={rung} b={rung} --size 9 --games 30 --out {out}"));
        assert_eq!(HashSet::<_>::from_iter(column(&sandbox, out, "fingerprint")).len(), 30);
    }
}

#[test]
fn what_cannot_be_ranked_is_refused_before_any_game() {
    let sandbox = Sandbox::new();
    for (command, parts) in [
        ("rank heuristic --size 7", &["9x9"][..]),
        ("rank heuristic --handicap 3", &["stones itself"]),
        ("rank heuristic --against 0k", &["--against", "0k"]),
        ("rank heuristic --precision 0", &["--precision"]),
        ("rank \"rung 8k=heuristic\"", &["name of an opponent"]),
        ("rank heuristic --programs", &["--programs"]),
        ("rank rank", &["rank:8k"]),
        ("rank rank:9d", &["9d", "to 7d"]),
        ("rank rank:8k,visits=4", &["visits"]),
        ("rank rank:8k,version=3", &["version"]),
        ("rank rank:8k,imitates=3k", &["imitate", "give the rank, or those"]),
        ("rank rank:visits=4,people_share=0.5", &["`people_share`", "imitates=8k"]),
    ] {
        sandbox.refused(command, parts);
    }
}
