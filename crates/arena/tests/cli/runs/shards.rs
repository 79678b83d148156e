use super::{ADAPTIVE, games, league, rows, stored};
use crate::common::Sandbox;

fn play_shards(sandbox: &Sandbox, command: &str, numbers: &[u32]) {
    for number in numbers {
        sandbox.ok(&format!("{command} --shard {number}/3 --out {number}"));
    }
}

#[test]
fn three_shards_merge_into_the_unsharded_run() {
    for command in
        ["run league.toml", "handicap a=random b=heuristic --size 7 --grid 0,2,3 --games 6"]
    {
        let sandbox = league();
        sandbox.ok(&format!("{command} --out whole"));
        play_shards(&sandbox, command, &[1, 2, 3]);
        let all = stored(&sandbox, "whole");
        assert_eq!(["1", "2", "3"].map(|shard| stored(&sandbox, shard)), [all / 3; 3]);
        let merged = sandbox.json("merge 1 2 3 --out merged --require-all");
        assert_eq!((&merged["merged"], &merged["duplicates"]), (&all.into(), &0.into()));
        assert_eq!(games(&sandbox, "merged"), games(&sandbox, "whole"));
        for row in rows(&sandbox, "whole") {
            let sgf = |folder: &str| sandbox.read(&format!("{folder}/sgf/{}.sgf", row["game"]));
            assert_eq!(sgf("merged"), sgf("whole"));
        }
    }
}

#[test]
fn merge_lists_missing_games_and_drops_duplicates() {
    let sandbox = league();
    play_shards(&sandbox, "run league.toml", &[1, 2, 3]);
    let part = sandbox.json("merge 1 3 1 --out merged");
    let absent: Vec<u64> =
        games(&sandbox, "2").iter().map(|row| row["game"].parse().unwrap()).collect();
    assert_eq!(part["missing_games"], serde_json::json!(absent));
    assert_eq!(part["duplicates"], 6);
    let strict = sandbox.run("merge 1 --out merged --require-all");
    assert!(
        strict.status == Some(1) && strict.stdout.contains("Missing 6 games: 1, 3, "),
        "{strict:?}"
    );

    let whole = sandbox.json("merge merged 2 --out merged");
    assert_eq!((&whole["games"], &whole["missing"]), (&18.into(), &0.into()));
}

#[test]
fn merge_refuses_another_experiments_games() {
    let sandbox = league();
    play_shards(&sandbox, "run league.toml", &[1]);
    play_shards(&sandbox, "run league.toml --seed 8", &[2]);
    sandbox.refused("merge 1 2 --out merged", &["seed was 8, and is now 7"]);
    sandbox.refused("merge 1 nowhere --out merged", &["nowhere", "not a run folder"]);
    play_shards(
        &sandbox,
        "match b=heuristic a=random c=mcts:playouts=20 --size 5 --games 6 --seed 7",
        &[3],
    );
    sandbox.refused("merge 1 3 --out merged", &["another order"]);
    assert!(!sandbox.path("merged").exists());

    sandbox.write("2/experiment.toml", sandbox.read("1/experiment.toml"));
    sandbox.refused("merge 1 2 --out merged", &["seed was 8, and is now 7"]);
    assert_eq!(stored(&sandbox, "merged"), 0);
}

#[test]
fn extended_shards_merge_with_older_ones() {
    let sandbox = league();
    play_shards(&sandbox, "run league.toml --games 3", &[1, 2, 3]);
    play_shards(&sandbox, "run league.toml", &[2]);
    assert_eq!(sandbox.json("merge 1 2 3 --out merged")["missing"], 6);
    assert!(sandbox.ok("run merged").stderr.contains("Played 6 games"));
    sandbox.ok("run league.toml --out whole");
    assert_eq!(games(&sandbox, "merged"), games(&sandbox, "whole"));
}

#[test]
fn an_adaptive_run_is_sharded_round_by_round() {
    for command in ADAPTIVE {
        let sandbox = Sandbox::new();
        sandbox.refused(&format!("{command} --shard 1/3 --out 1"), &["--slurm", "--base"]);
        let finished = (0..50).any(|_| {
            play_shards(&sandbox, &format!("{command} --base merged"), &[1, 2, 3]);
            sandbox.json("merge 1 2 3 --out merged")["missing"] == 0
        });
        assert!(finished, "{command}");
        sandbox.ok(&format!("{command} --out whole"));
        assert_eq!(games(&sandbox, "merged"), games(&sandbox, "whole"), "{command}");
        let played: usize = ["1", "2", "3"].iter().map(|shard| stored(&sandbox, shard)).sum();
        assert_eq!(played, stored(&sandbox, "whole"));
    }
}
