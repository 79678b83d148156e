use rustix::process::Signal;
use serde_json::json;

use super::{Background, games, stored, wait_until};
use crate::common::{OTEAI, Sandbox, repository};

const FIRST: &str = "v1=heuristic:temperature=1.5 v2=heuristic:temperature=1 --reference heuristic:temperature=2 --size 7 --precision 50";

#[test]
fn a_newcomer_plays_only_its_own_games_and_a_regression_is_flagged() {
    let sandbox = Sandbox::new();
    let first = sandbox.json(&format!("league pool {FIRST}"));
    assert!(first["versions"][1]["gain"]["elo_low"].as_f64().unwrap() > 0.0, "{first:#}");
    assert!(first["versions"].as_array().unwrap().iter().all(|it| it["regression"].is_null()));
    let before = games(&sandbox, "pool");
    assert_eq!(sandbox.json("league pool v2=heuristic:temperature=1"), first);

    let second = sandbox.json("league pool v3=heuristic:temperature=1.7");
    let after = games(&sandbox, "pool");
    assert_eq!(after[..before.len()], before);
    assert!(after[before.len()..].iter().all(|row| row["black"] == "v3" || row["white"] == "v3"));
    let newest = &second["versions"][2];
    assert_eq!(
        (&newest["games"], &newest["regression"]["over"]),
        (&json!(after.len() - before.len()), &json!("v2"))
    );
    assert!((47.0..=50.0).contains(&newest["precision"].as_f64().unwrap()), "{newest}");
    assert!(second["answer"].as_str().unwrap().starts_with("Regression: v3 is"));
    assert!(sandbox.read("pool/report.html").contains("weaker than v2</title>"));
    assert_eq!(second["players"][0]["elo"], sandbox.json("rate pool")["players"][0]["elo"]);

    sandbox.refused("league pool v3=random", &["player `v3`"]);
    sandbox.refused("league pool v4=random --size 9", &["size was 7"]);
    sandbox.refused("league nowhere", &["no league here"]);
    sandbox.ok("match random heuristic --games 2 --out match");
    sandbox.refused("league match random", &["another kind of run"]);
    assert_eq!(games(&sandbox, "pool"), after);
}

#[test]
fn kills_change_no_game() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("league whole {FIRST}"));
    for part in 1..6 {
        let run = Background::start(&sandbox, &format!("league killed {FIRST} --threads 1"));
        wait_until("games are stored", || stored(&sandbox, "killed") >= 50 * part);
        run.stop(Signal::KILL);
    }
    sandbox.ok("run killed");
    assert_eq!(games(&sandbox, "killed"), games(&sandbox, "whole"));
}

fn model() -> Vec<u8> {
    std::fs::read(repository("results/learning/zero-9x9/model.safetensors")).unwrap()
}

#[test]
fn a_player_whose_file_has_gone_or_changed_stays_rated_and_plays_no_more() {
    let sandbox = Sandbox::new();
    sandbox.write("model", model());
    for name in ["gone.sh", "changed.sh"] {
        sandbox.write(name, format!("exec {} gtp heuristic", shell_words::quote(OTEAI)));
    }
    let players = "kept=heuristic net=net:model=model,visits=1 'gone=gtp:sh gone.sh' 'changed=gtp:sh changed.sh'";
    sandbox.ok(&format!("league pool {players} --size 5 --komi 20 --games 8"));
    let before = games(&sandbox, "pool").len();
    ["model", "gone.sh"]
        .into_iter()
        .for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    sandbox.write("changed.sh", "exit 1");
    let found = sandbox.json("league pool new=heuristic");
    assert_eq!(
        (&found["absent"], found["players"].as_array().unwrap().len()),
        (&json!(["net", "gone", "changed"]), 5)
    );
    let new = &games(&sandbox, "pool")[before..];
    assert!(
        new.len() == 8 && new.iter().all(|row| row["black"] == "kept" || row["white"] == "kept")
    );
    sandbox.ok("report pool");
}

#[test]
fn watching_enters_each_whole_file_once() {
    let sandbox = Sandbox::new();
    sandbox.write("nets/a 1.safetensors", model());
    sandbox.write("nets/b.safetensors", &model()[..1000]);
    let command = "league pool --reference heuristic --size 5 --games 4 --watch 'nets/*.safetensors' --as 'net:model={},visits=1'";
    let run = Background::start(&sandbox, command);
    wait_until("the first is placed", || stored(&sandbox, "pool") == 4);
    sandbox.write("nets/c.safetensors", model());
    wait_until("the next is placed", || stored(&sandbox, "pool") == 8);
    sandbox.write("nets/b.safetensors", model());
    wait_until("the mended one is placed", || stored(&sandbox, "pool") == 12);
    let ran = run.stop(Signal::TERM);
    assert!(
        ran.status == Some(130) && ran.stderr.contains("b is left out until its file changes"),
        "{ran:?}"
    );
    let found = sandbox.json("league pool");
    assert_eq!([0, 1, 2].map(|at| found["versions"][at]["name"].clone()), ["a 1", "c", "b"]);
}

#[test]
fn watching_enters_a_network_of_katagos_once_it_is_whole() {
    let sandbox = Sandbox::new();
    let network = std::fs::read(repository("crates/net/fixtures/random.bin.gz")).unwrap();
    sandbox.write("nets/a.bin.gz", &network);
    sandbox.write("nets/b.bin.gz", &network[..3000]);
    let command = "league pool --reference heuristic --size 5 --games 4 --watch 'nets/*.bin.gz' --as 'net:model={},visits=1'";
    let run = Background::start(&sandbox, command);
    wait_until("the whole one is placed", || stored(&sandbox, "pool") == 4);
    sandbox.write("nets/b.bin.gz", &network);
    wait_until("the mended one is placed", || stored(&sandbox, "pool") == 8);
    assert_eq!(run.stop(Signal::TERM).status, Some(130));
    assert_eq!(versions(&sandbox), ["a.bin", "b.bin"]);
}

fn versions(sandbox: &Sandbox) -> Vec<String> {
    let table: toml::Table = sandbox.read("pool/experiment.toml").parse().unwrap();
    table["players"].as_table().unwrap().keys().skip(1).cloned().collect()
}

#[test]
fn watching_waits_for_a_copy_follows_an_overwritten_file_and_shares_the_league() {
    let sandbox = Sandbox::new();
    let engine = |spec: &str| format!("exec {} gtp {spec}\n", shell_words::quote(OTEAI));
    // Half of this one would run, as another player.
    sandbox.write("bots/slow.sh", engine("random"));
    let copying = std::fs::File::options().append(true).open(sandbox.path("bots/slow.sh")).unwrap();
    sandbox.write("bots/latest.sh", engine("heuristic"));
    let command =
        "league pool --reference heuristic --size 5 --games 4 --watch 'bots/*.sh' --as 'gtp:sh {}'";
    let run = Background::start(&sandbox, command);
    wait_until("the first is placed", || stored(&sandbox, "pool") == 4);
    sandbox.ok("league pool other=random");
    sandbox.write("bots/latest.sh", engine("mcts:playouts=10"));
    wait_until("the overwritten one is placed", || stored(&sandbox, "pool") == 12);
    let [first, second, third] = &versions(&sandbox)[..] else {
        panic!("{:?}", versions(&sandbox))
    };
    assert!(first == "latest" && second == "other" && third.starts_with("latest-"));
    drop(copying);
    sandbox.write("bots/latest.sh", engine("mcts:playouts=20"));
    wait_until("both are placed", || stored(&sandbox, "pool") == 20);
    assert_eq!(run.stop(Signal::TERM).status, Some(130));
    assert_eq!(versions(&sandbox)[3], "slow");
    assert_eq!(sandbox.json("league pool new=heuristic --games 40")["absent"], json!(["latest"]));
}

#[test]
fn a_broken_engine_is_set_aside_and_bends_no_rating() {
    let sandbox = Sandbox::new();
    let engine = "while read -r line; do case $line in *genmove*) [ -n \"$1\" ] && exit 3; printf '= pass\\n\\n';; *) printf '=\\n\\n';; esac; done";
    sandbox.write("engine.sh", engine);
    let first = sandbox
        .json("league pool v1=heuristic --reference heuristic:temperature=1 --size 7 --games 16");
    let ran = sandbox.run("league pool 'v2=gtp:sh engine.sh fail'");
    assert!(ran.status == Some(1) && ran.stderr.contains("`v2` fails every time"), "{ran:?}");
    assert!(ran.stdout.starts_with("v2 is not placed"), "{ran:?}");
    let forfeits = stored(&sandbox, "pool") - 16;
    for found in [sandbox.json("league pool"), sandbox.json("rate pool")] {
        for key in ["name", "elo", "elo_low", "games"] {
            assert_eq!(found["players"][0][key], first["players"][0][key]);
        }
    }
    let found = sandbox.json("league pool v3=heuristic");
    assert!(found["broken"] == json!(["v2"]) && found["forfeits"] == forfeits && forfeits <= 8);
    assert!(found["versions"][2]["games"] == 16 && found["versions"][2]["gain"]["over"] == "v1");
}

#[test]
fn an_old_version_that_breaks_down_is_passed_over_until_it_is_mended() {
    let sandbox = Sandbox::new();
    let engine =
        format!("[ -d broken ] && exit 3; exec {} gtp heuristic", shell_words::quote(OTEAI));
    sandbox.write("engine.sh", engine);
    sandbox.ok("league pool v1=heuristic 'v2=gtp:sh engine.sh' --size 7 --games 48");
    std::fs::create_dir(sandbox.path("broken")).unwrap();
    let found = sandbox.json("league pool v3=heuristic");
    assert!(
        found["broken"] == json!(["v2"]) && found["versions"][2]["games"].as_u64() >= Some(24),
        "{found}"
    );
    let of_v2 = found["players"].as_array().unwrap().iter().find(|it| it["name"] == "v2");
    assert_eq!(of_v2.unwrap()["games"], 48);
    std::fs::remove_dir(sandbox.path("broken")).unwrap();
    assert_eq!(sandbox.json("league pool v4=heuristic")["broken"], json!([]));
}
