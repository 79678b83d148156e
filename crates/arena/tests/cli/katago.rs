//! A network in KataGo's format works wherever `net` does.

use std::io::Write;

use crate::common::{OTEAI, Sandbox, games, repository, rows};

const NET: &str = "net:model=random.bin.gz,visits=3";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let network = std::fs::read(repository("crates/net/fixtures/random.bin.gz")).unwrap();
    sandbox.write("cut.bin.gz", &network[..3000]);
    sandbox.write("random.bin.gz", network);
    sandbox.write(
        "game.sgf",
        "(;SZ[5]KM[0.5]RU[Chinese]PB[a]PW[b]RE[B+R];B[cc];W[bb];B[cb];W[bc];B[bd];W[ad])",
    );
    sandbox
}

#[test]
fn its_games_repeat_and_are_stored_with_their_precision() {
    let sandbox = sandbox();
    let line = format!(
        "match a={NET} b=net:precision=float,model=random.bin.gz,visits=2 --size 5 --games 6"
    );
    sandbox.ok(&format!("{line} --threads 1 --out one"));
    sandbox.ok(&format!("{line} --threads 2 --out two"));
    assert_eq!(games(&sandbox, "one"), games(&sandbox, "two"));
    assert!(rows(&sandbox, "one").iter().all(|row| row["black_playouts"] != "0"));
    assert!(sandbox.read("one/experiment.toml").contains("precision = \"float\""));
    assert_eq!(sandbox.json("run one")["games"], 6);
}

#[test]
fn every_command_takes_it() {
    let sandbox = sandbox();
    for line in [
        format!("league league v1={NET} --reference random --size 5 --precision 400"),
        format!("handicap {NET} random --size 7 --games 8"),
        format!("tune {NET} --param uncertainty=0..1 --size 5 --games 16"),
        format!("selfplay {NET},select=gumbel --size 5 --games 2 --out self"),
        format!("review game.sgf --with {NET} --out review"),
        format!("convert game.sgf --teacher {NET} --out data"),
        format!("bench {NET} --size 5 --seconds 0.05"),
        "show game.sgf --ownership --model random.bin.gz".to_owned(),
    ] {
        sandbox.ok(&line);
    }
    let owners =
        |flags| sandbox.json(&format!("show game.sgf --ownership {flags}"))["ownership"].clone();
    assert_ne!(owners("--model random.bin.gz"), owners(""));
}

#[test]
fn it_plays_over_gtp() {
    let sandbox = sandbox();
    let engine = format!(
        "[players.engine]\nkind = 'gtp'\ncommand = '\"{}\" gtp {NET}'",
        OTEAI.replace('\\', "/")
    );
    sandbox.write(
        "gtp.toml",
        format!("size = 5\ngames = 2\n{engine}\n[players.random]\nkind = 'random'"),
    );
    sandbox.ok("run gtp.toml --out run");
    let rows = rows(&sandbox, "run");
    assert!(
        rows.len() == 2 && rows.iter().all(|row| ["score", "resign"].contains(&&*row["reason"]))
    );
}

#[test]
fn a_packed_model_of_our_own_is_not_taken_for_one() {
    let sandbox = sandbox();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(oteai_mcts::Network::built_in_file()).unwrap();
    sandbox.write("ours.safetensors.gz", packed.finish().unwrap());
    let shown = |flags| sandbox.json(&format!("show game.sgf --ownership {flags}"));
    assert_eq!(shown("--model ours.safetensors.gz"), shown(""));
}

#[test]
fn what_it_cannot_do_is_refused() {
    let sandbox = sandbox();
    sandbox
        .refused("match net:model=cut.bin.gz random", &["cut.bin.gz", "damaged or cut short at `"]);
    sandbox.refused(
        "match net:precision=float random",
        &["`precision=float` is for a network in KataGo's format"],
    );
    sandbox
        .refused("score game.sgf --model cut.bin.gz", &["cut.bin.gz", "damaged or cut short at `"]);
    sandbox.write("old.txt", "g103 5 22 14 trunk\n");
    sandbox.refused("match net:model=old.txt random", &["old.txt", "version 5 of KataGo's format"]);
    sandbox.refused("score game.sgf --judge playouts --model random.bin.gz", &["asks no network"]);
}

#[test]
fn a_border_that_the_record_leaves_open_is_closed_before_the_count() {
    let sandbox = sandbox();
    let walls = "AB[da][db][dc][de][df][dg][cc][ce]AW[ea][eb][ec][ed][ee][ef][eg]";
    sandbox.write("open.sgf", format!("(;SZ[7]KM[0.5]RU[Japanese]{walls}PL[B])"));
    let open = sandbox.run("score open.sgf --json");
    assert!(open.stderr.contains("--finish"), "{}", open.stderr);
    let closed = sandbox.json("score open.sgf --finish");
    assert_eq!((&closed["result"], &closed["finish"][0]), (&"B+4.5".into(), &"D4".into()));
}
