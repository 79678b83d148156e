//! `bench`, `params` and `learn`, and the built-in players in whole games.

use crate::common::Sandbox;

#[test]
fn bench_times_every_kernel_and_counts_its_playouts() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("bench --size 9 --kernel all --threads 1,2 --seconds 0.1");
    let runs = result["runs"].as_array().unwrap();
    assert!(runs.iter().any(|run| run["kernel"] == "portable" && run["threads"] == 2));
    for run in runs {
        let figure = |key: &str| run[key].as_f64().unwrap();
        assert!(
            (figure("playouts") / figure("seconds") / figure("playouts_per_second") - 1.0).abs()
                < 1e-9
        );
        assert!((figure("mean_moves") - 111.0).abs() < 6.0, "{run}");
        assert!((figure("black_win_rate") - 0.42).abs() < 0.15, "{run}");
    }
    sandbox.refused("bench --kernel avx3", &["did you mean `avx2`?"]);
    sandbox.refused("bench --seconds 0", &["above 0"]);
}

#[test]
fn bench_compares_with_what_it_saved() {
    let sandbox = Sandbox::new();
    let mut saved = sandbox.json("bench --size 7 --search --seconds 0.1 --save before.json");
    assert_eq!(
        saved,
        serde_json::from_str::<serde_json::Value>(&sandbox.read("before.json")).unwrap()
    );
    (saved["runs"][0]["playouts_per_second"], saved["runs"][0]["noise"]) =
        (0.001.into(), 0.0.into());
    sandbox.write("before.json", saved.to_string());
    let after = sandbox.json("bench --compare before.json --seconds 0.1");
    assert_eq!(
        (&after["runs"][0]["size"], &after["changes"][0]["verdict"]),
        (&7.into(), &"faster".into())
    );
    sandbox.write("notes.txt", "mine");
    sandbox.refused("bench --save notes.txt", &["notes.txt", "only a saved benchmark"]);
    assert_eq!(sandbox.read("notes.txt"), "mine");
}

#[test]
fn a_benchmark_saved_without_a_batch_is_compared_at_96() {
    let sandbox = Sandbox::new();
    let mut saved = sandbox.json("bench --size 9 --batch 1024 --seconds 0.1");
    assert!((saved["runs"][0]["mean_moves"].as_f64().unwrap() - 111.0).abs() < 1.0);
    assert_eq!(saved["runs"][0].as_object_mut().unwrap().remove("batch").unwrap(), 1024);
    sandbox.write("old.json", saved.to_string());
    let after = sandbox.json("bench --compare old.json --seconds 0.02");
    assert_eq!((&after["runs"][0]["batch"], &after["changes"][0]["run"]), (&96.into(), &0.into()));
}

#[test]
fn params_lists_what_a_spec_accepts() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("params mcts");
    let pairs = listed["params"].as_array().unwrap().iter().filter(|param| param["default"] != "");
    let pairs: Vec<String> = pairs
        .map(|param| {
            format!("{}={}", param["name"].as_str().unwrap(), param["default"].as_str().unwrap())
        })
        .collect();
    assert!(pairs.len() > 20);
    sandbox.ok(&format!("match random mcts:{} --dry-run", pairs.join(",")));
}

#[test]
fn weights_learned_from_a_run_play_like_their_teacher() {
    let sandbox = Sandbox::new();
    sandbox.ok("match a=heuristic b=heuristic --games 120 --size 7 --out lessons");
    let fit = sandbox.json("learn lessons --out pupil.weights");
    assert_eq!(fit["games"], 120);
    assert!(fit["accuracy"].as_f64().unwrap() > 0.3, "{fit}");
    let result =
        sandbox.json("match pupil=heuristic:weights=pupil.weights random --games 30 --size 7");
    assert_eq!(result["players"][0]["name"], "pupil");
    assert!(result["players"][0]["wins"].as_u64().unwrap() >= 26, "{result}");

    sandbox.refused("learn lessons/sgf/1.sgf --out few.weights", &["too few"]);
    sandbox.refused("learn lessons --out lessons/games.csv", &["not a weights file"]);
}

#[test]
fn every_kernel_plays_the_same_games() {
    let sandbox = Sandbox::new();
    let moves = |kernel: &str| {
        sandbox.ok(&format!("match a=mcts:policy=light,playouts=64,kernel={kernel} random --games 1 --size 7 --out {kernel}"));
        let record = sandbox.read(&format!("{kernel}/sgf/0.sgf"));
        record[record.find(";B[").unwrap()..].to_owned()
    };
    let scalar = moves("scalar");
    assert_eq!(moves("auto"), scalar);
    assert_eq!(moves("portable"), scalar);
}
