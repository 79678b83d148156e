//! `oteai convert`: its terms, and its folder.

use std::fs::{self, File};

use ndarray::ArrayD;
use ndarray_npy::{NpzReader, ReadableElement};
use oteai_core::sgf;
use oteai_mcts::Inputs;

use super::game;
use crate::common::Sandbox;

/// One array of all a folder's files, flattened.
fn stored<T: ReadableElement + Copy>(sandbox: &Sandbox, out: &str, name: &str) -> Vec<T> {
    let entries = fs::read_dir(sandbox.path(out).join("data")).unwrap();
    let mut files = Vec::from_iter(entries.map(|it| it.unwrap().path()).filter(|it| it.is_file()));
    files.sort();
    let array = |path| -> ArrayD<T> {
        NpzReader::new(File::open(path).unwrap()).unwrap().by_name(name).unwrap()
    };
    files.iter().flat_map(array).collect()
}

#[test]
fn a_missing_komi_is_asked_for_and_those_games_are_added_later() {
    let sandbox = Sandbox::new();
    let handicap = "(;SZ[5]RU[Chinese]HA[2]AB[bb][dd]RE[B+R];W[cc])";
    sandbox.write("given.sgf", game("cc") + handicap + &game("bb").replace("0.5", "6.5"));
    sandbox.write("games.sgf", game("cc") + handicap + &game("bb").replace("KM[0.5]", ""));
    let ran = sandbox.ok("convert games.sgf --out data");
    assert!(ran.stdout.contains("3 positions from 2 games. Skipped 1 game."), "{ran:?}");
    assert!(ran.stderr.contains("--komi") && ran.stderr.contains("1 handicap game"), "{ran:?}");
    assert_eq!(sandbox.json("convert games.sgf --komi 6.5 --out data")["positions"], 5);
    sandbox.ok("convert given.sgf --out given");
    let globals = |out| stored::<f32>(&sandbox, out, "globals");
    assert_eq!(globals("data"), globals("given"));
    sandbox.refused("convert games.sgf --komi 7 --out data", &["taken as 6.5"]);
}

#[test]
fn a_copy_counts_once_and_a_lost_file_is_made_again() {
    let sandbox = Sandbox::new();
    sandbox.write("games/b.sgf", game("cc") + &game("bb"));
    sandbox.write("games/copy.sgf", game("cc").replace(";W", "C[a remark];W"));
    let done = sandbox.json("convert games --out data");
    assert_eq!((&done["games"], &done["duplicates"]), (&2.into(), &1.into()));
    sandbox.write("games/a.sgf", game("dd"));
    sandbox.ok("convert games --out data");
    fs::remove_file(sandbox.path("data/data/000001.npz")).unwrap();
    assert_eq!(sandbox.json("convert games --out data")["positions"], 6);
    assert_eq!(stored::<i64>(&sandbox, "data", "game"), [20_000_000, 20_000_000, 0, 0, 1, 1]);
    sandbox.refused("convert games/a.sgf --out data", &["b.sgf is not given"]);
}

#[test]
fn a_conversion_of_an_earlier_release_goes_on_as_it_began() {
    let sandbox = Sandbox::new();
    for name in ["games.sgf", "data/sources.json", "data/data/000001.npz"] {
        let path = crate::common::repository("crates/arena/tests/fixtures/conversion").join(name);
        sandbox.write(name, fs::read(path).unwrap());
    }
    // Of its three games, one has no komi, and the file that had the last has gone.
    let ran = sandbox.ok("convert games.sgf --out data");
    assert!(ran.stdout.contains("5 positions from 3 games."), "{ran:?}");
    assert!(ran.stderr.contains("no komi, and took it as 0"), "{ran:?}");
    assert_eq!(stored::<i64>(&sandbox, "data", "game"), [0, 0, 1, 1, 2]);
}

#[test]
fn a_teacher_of_an_earlier_release_lacks_the_newer_parameters_and_goes_on() {
    let of_net =
        "version precision uncertainty recount_root prior_weight root_power own_weight minimax";
    for (teacher, newer) in [
        ("net:visits=1,version=1", &Vec::from_iter(of_net.split(' '))[..]),
        ("mcts:playouts=8,priors=weights", &["priors", "prior_boost"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("games.sgf", game("cc"));
        sandbox.ok(&format!("convert games.sgf --teacher {teacher} --out data"));
        let mut sources: serde_json::Value = sandbox.read("data/sources.json").parse().unwrap();
        let player = sources["teacher"]["player"].as_object_mut().unwrap();
        newer.iter().for_each(|&key| _ = player.remove(key).unwrap());
        sandbox.write("data/sources.json", sources.to_string());
        sandbox.refused("convert games.sgf --teacher mcts:playouts=8 --out data", &["teacher"]);
        sandbox.ok(&format!("convert games.sgf --teacher {teacher} --out data"));
    }
}

#[test]
fn other_peoples_files_are_not_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("games.sgf", game("cc") + &game("bb"));
    sandbox.write("mine/sources.json", r#"{"files": []}"#);
    sandbox.refused("convert games.sgf --out mine", &["other files", "sources.json"]);
    assert_eq!(fs::read_dir(sandbox.path("mine")).unwrap().count(), 1);
    sandbox.write("notes", "The file starts with oteai-weights 1.");
    sandbox.refused("learn games.sgf --out notes", &["not a weights file"]);
    sandbox.write("new.part", "mine");
    (0..2).for_each(|_| drop(sandbox.ok("learn games.sgf --epochs 1 --out new")));
    assert_eq!(sandbox.read("new.part"), "mine");
}

#[test]
fn stones_that_are_set_up_in_mid_game_are_in_the_data() {
    let sandbox = Sandbox::new();
    let record = game("cc").replace(";W[ee]", ";W[ee];AE[cc]AW[aa];B[bb]");
    sandbox.write("game.sgf", &record);
    sandbox.ok("convert game.sgf --out data");
    let mut last = vec![0; Inputs::PLANES * 25];
    Inputs::of(&sgf::read(record.as_bytes()).unwrap().replay_to(2).unwrap()).unpack(&mut last);
    assert!(stored::<u8>(&sandbox, "data", "planes").ends_with(&last));
    assert_eq!(stored::<i32>(&sandbox, "data", "move_number"), [0, 1, 2]);
}
