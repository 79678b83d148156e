//! A user's own parts and players: in the examples' programs, and from Rust.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use oteai_arena::{Agent, Decision, Fault, Player, Request, Run};
use oteai_core::{Game, Move};
use oteai_mcts::params::Range;
use serde_json::Value;

use crate::common::{OTEAI, Sandbox, repository, skip};

/// What an example's program prints, if it has been built, as `cargo test` does.
fn example(sandbox: &Sandbox, name: &str, arguments: &str, input: &str) -> Option<String> {
    let path = Path::new(OTEAI).with_file_name("examples").join(name);
    if !path.exists() {
        skip(format_args!("the example `{name}` is not built"));
        return None;
    }
    let mut command = Command::new(path);
    command.args(arguments.split(' ')).current_dir(sandbox.path(""));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

#[test]
fn each_example_is_short_and_works_in_every_command() {
    for (name, agent, param) in
        [("selection_rule", "variance", "spread"), ("playout_policy", "greedy", "greed")]
    {
        let source =
            std::fs::read_to_string(repository(&format!("crates/arena/examples/{name}.rs")));
        assert!(source.unwrap().lines().count() < 60);
        let (sandbox, spec) = (Sandbox::new(), format!("{agent}:playouts=60"));
        let Some(moves) =
            example(&sandbox, name, &format!("gtp {spec}"), "boardsize 5\ngenmove b\n")
        else {
            return;
        };
        assert!(
            moves.trim_end().rsplit("= ").next().unwrap().parse::<oteai_core::Point>().is_ok(),
            "{moves}"
        );
        let json = |arguments: String| -> Value {
            example(&sandbox, name, &format!("{arguments} --json"), "").unwrap().parse().unwrap()
        };
        assert_eq!(json(format!("match {spec} random --size 7 --games 20"))["strongest"], *spec);
        assert_eq!(
            json(format!("handicap {spec} random --size 7 --games 16"))["pairs"][0]["stronger"],
            *spec
        );
        assert!(
            json(format!("bench {spec} --size 7 --seconds 0.05"))["runs"][0]["visits_per_second"]
                .as_f64()
                .unwrap()
                > 0.0
        );
        assert_eq!(json(format!("params {agent}"))["params"][0]["name"], param);
        let tune =
            format!("tune {spec} --param {param}=0..1 prior_power=0.5..2 --size 5 --out tuned");
        json(format!("{tune} --games 40"));
        let tuned = json("run tuned --games 60".to_owned());
        // The plain command lacks the agent's code, and reads its games all the same.
        assert_eq!(sandbox.json("merge tuned --out copy")["spec"], tuned["spec"]);
        sandbox.refused("run tuned", &[agent, "only the program"]);
    }
}

oteai_mcts::parameters! {
    struct Old {
        /// The moves that it makes before it passes
        stones: u32 = "3", Range::int(0, 9);
    }
}

oteai_mcts::parameters! {
    struct New {
        /// The moves that it makes before it passes
        stones: u32 = "3", Range::int(0, 9);
        /// Whether it resigns at once
        gives_up: bool = "true", Range::Switch, earlier "false";
    }
}

impl Player for New {
    fn choose(&mut self, game: &Game, _: &Request) -> Result<Decision, Fault> {
        let point = game
            .legal_points(game.to_play())
            .first()
            .filter(|_| game.moves().len() < 2 * self.stones as usize);
        Ok(if self.gives_up {
            oteai_arena::Action::Resign.into()
        } else {
            point.map_or(Move::Pass, Move::Play).into()
        })
    }
}

#[test]
fn a_parameter_that_a_stored_run_does_not_name_keeps_the_behaviour_it_had() {
    let sandbox = Sandbox::new();
    let play = |spec: &str, games: u32, out: &str| {
        let run = Run::new()
            .set("size", 5)
            .set("games", games)
            .set("players.mine", spec)
            .set("players.other", "random");
        run.out(sandbox.path(out))
            .play()
            .map(|_| sandbox.read(&format!("{out}/games.csv")).matches("resign").count())
    };
    Agent::player("evolving", |old: Old| New { stones: old.stones, gives_up: false }).register();
    assert_eq!(play("evolving", 2, "old").unwrap(), 0);
    sandbox.write("copy.toml", sandbox.read("old/experiment.toml"));
    Agent::player("evolving", |new: New| new).register();
    assert_eq!(play("evolving", 4, "old").unwrap(), 0);
    assert_eq!(play("evolving", 4, "new").unwrap(), 4);
    let refused = play("evolving:gives_up=true", 6, "old").unwrap_err().to_string();
    assert!(refused.contains("gives_up was false, and is now true"), "{refused}");
    Run::open(sandbox.path("copy.toml")).unwrap().out(sandbox.path("repeat")).play().unwrap();
    assert!(!sandbox.read("repeat/games.csv").contains("resign"));
    assert!(
        play("evolving:stone=1", 2, "bad")
            .unwrap_err()
            .to_string()
            .contains("did you mean `stones`?")
    );
}

#[test]
fn players_are_timed_saved_and_compared() {
    let sandbox = Sandbox::new();
    let found = sandbox
        .json("bench quick=mcts:select=uct heuristic --size 2,9 --seconds 0.05 --save then.json");
    assert_eq!(
        (&found["runs"][2]["player"], &found["runs"][2]["size"]),
        (&"quick".into(), &9.into())
    );
    assert_eq!(
        sandbox.json("bench --compare then.json --seconds 0.05")["changes"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    sandbox.refused("bench gtp:true", &["not a built-in player"]);
}
