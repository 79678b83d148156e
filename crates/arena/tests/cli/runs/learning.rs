//! Models and self-play folders of format 1. Never write those files again. Python's tests read the arrays.

use oteai_core::{Game, Move, Rules, Size};
use oteai_mcts::{Inputs, Kernel, Network, Prediction};

use super::games;
use crate::common::{Sandbox, repository};

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(repository("crates/arena/tests/fixtures/learning").join(name)).unwrap()
}

#[test]
fn a_stored_model_says_exactly_what_it_said_with_every_kernel() {
    let mut game = Game::new(Size::new(9).unwrap(), Rules::Chinese, "7.5".parse().unwrap());
    for mv in "B3 B2 C2 A2 A3 G7 C1".split(' ') {
        game.play(game.to_play(), mv.parse::<Move>().unwrap()).unwrap();
    }
    let network = Network::read(&stored("model.safetensors")).unwrap();
    for kernel in Kernel::available() {
        let mut said = [Prediction::default()];
        network.model(game.size(), kernel).unwrap().predict(&[Inputs::of(&game)], &mut said);
        let [said] = said;
        let some = [said.value, said.score, said.policy[73], said.policy[81], said.ownership[64]];
        assert_eq!(some, [0.20339388, 4.7030854, 0.08879806, -1.7481499, -0.31950104], "{kernel}");
    }
}

#[test]
fn a_networks_self_play_depends_on_neither_the_workers_nor_the_kernel_nor_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.write("m", stored("model.safetensors"));
    for (out, kernel, cache, threads) in [("a", "auto", 0, 1), ("b", "portable", 32, 3)] {
        let player = format!("n=net:model=m,visits=6,kernel={kernel},cache={cache}");
        let ran = sandbox
            .ok(&format!("selfplay {player} --size 5 --games 6 --threads {threads} --out {out}"));
        assert_eq!(ran.stderr.contains("The cache had"), cache > 0);
    }
    assert_eq!(games(&sandbox, "a"), games(&sandbox, "b"));
    let data = |out: &str| std::fs::read(sandbox.path(&format!("{out}/data/000001.npz"))).unwrap();
    assert!(data("a") == data("b"));
}

#[test]
fn stored_self_play_is_merged_and_extended() {
    let sandbox = Sandbox::new();
    for name in ["experiment.toml", "games.csv", "data/000001.npz"] {
        sandbox.write(&format!("old/{name}"), stored(&format!("selfplay/{name}")));
    }
    let merged = sandbox.json("merge old --out copy");
    assert_eq!(
        (&merged["positions"], &merged["files"][0]),
        (&144.into(), &"copy/data/000001.npz".into())
    );
    assert_eq!(sandbox.json("run old --games 6")["files"].as_array().unwrap().len(), 2);
    sandbox.write("old/data/000002.npz", "PK");
    sandbox.refused("run old --games 8", &["000002.npz", "move it out"]);
}

#[test]
fn self_play_refuses_what_it_cannot_learn_from() {
    let sandbox = Sandbox::new();
    sandbox.refused("selfplay heuristic --out a", &["no search", "oteai convert"]);
    sandbox.refused("selfplay mcts", &["--out"]);
    sandbox.refused(
        "selfplay mcts --size 5 --handicap-share 0.5 --out a",
        &["--handicap-share", "no fixed"],
    );
    sandbox.refused("selfplay mcts --full-share 0 --out a", &["--full-share"]);
}

#[test]
fn positions_that_have_gone_are_not_counted_and_are_made_again() {
    let sandbox = Sandbox::new();
    let command = "selfplay mcts:playouts=10 --size 5 --out run --games";
    let first = sandbox.json(&format!("{command} 3"));
    let whole = sandbox.json(&format!("{command} 8"));
    let played = super::games(&sandbox, "run");
    std::fs::remove_file(sandbox.path("run/data/000002.npz")).unwrap();
    assert_eq!(sandbox.json("merge run --out copy")["positions"], first["positions"]);
    assert_eq!(sandbox.json(&format!("{command} 8 --dry-run"))["games"], 5);
    sandbox.refused(&format!("{command} 8 --seed 2"), &["different experiment"]);
    assert_eq!(super::games(&sandbox, "run"), played);
    assert_eq!(sandbox.json(&format!("{command} 8")), whole);
    assert_eq!(super::games(&sandbox, "run"), played);
}
