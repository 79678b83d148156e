use std::time::Instant;

use rand::{Rng, SeedableRng};
use rustix::process::{Pid, Signal, test_kill_process};

use super::{ADAPTIVE, Background, games, league, rows, stored, wait_until};
use crate::common::Sandbox;

#[test]
fn a_signal_prints_the_standings_and_keeps_only_whole_games() {
    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = Sandbox::new();
        let command = "match a=mcts:playouts=100 b=heuristic --size 5";
        let run = Background::start(
            &sandbox,
            &format!("{command} --games 1M --threads 1 --out out --json"),
        );
        wait_until("games are stored", || stored(&sandbox, "out") >= 3);
        let ran = run.stop(signal);
        assert_eq!(ran.status, Some(130), "{ran:?}");
        let standings: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(standings["games"], stored(&sandbox, "out"));
        sandbox.ok(&format!("{command} --games {} --out whole", standings["games"]));
        assert_eq!(games(&sandbox, "out"), games(&sandbox, "whole"));
    }
}

/// Neither player would ever move, so the test ends only if the signal cuts them short.
#[test]
fn a_signal_stops_a_search_and_leaves_no_engine() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "slow.sh",
        "while read -r line; do case $line in *genmove*) echo $$ > pid; exec sleep 9999;; *) printf '=\\n\\n';; esac; done",
    );
    let run = Background::start(
        &sandbox,
        "match 'gtp:sh slow.sh' mcts:seconds=3000 --timeout 1h --threads 2 --out out",
    );
    let pid = || {
        std::fs::read_to_string(sandbox.path("pid"))
            .ok()?
            .trim()
            .parse()
            .ok()
            .and_then(Pid::from_raw)
    };
    wait_until("the engine is thinking", || pid().is_some());
    assert_eq!(run.stop(Signal::TERM).status, Some(130));
    assert!(test_kill_process(pid().unwrap()).is_err());
    assert_eq!(stored(&sandbox, "out"), 0);
}

/// Kills each kind of run `kills` times at random moments. Whenever a run gets to its end, it must
/// have the games of one that was left alone, and no row once written may change.
fn survive_kills(kills: u32) {
    let mut random = rand_pcg::Pcg32::seed_from_u64(9);
    for command in ["run league.toml --games 30"].into_iter().chain(ADAPTIVE) {
        let sandbox = league();
        let start = Instant::now();
        sandbox.ok(&format!("{command} --out whole"));
        let span = start.elapsed();
        let (mut killed, mut runs) = (0, 0);
        while killed < kills {
            runs += 1;
            let (out, mut kept) = (format!("out{runs}"), Vec::new());
            let command = format!("{command} --threads 3 --out {out}");
            for _ in 0..(kills - killed).min(5) {
                let run = Background::start(&sandbox, &command);
                std::thread::sleep(span.mul_f64(random.random_range(0.0..0.5)));
                let ran = run.stop(Signal::KILL);
                assert!(matches!(ran.status, None | Some(0)), "{ran:?}");
                killed += u32::from(ran.status.is_none());
                let now = std::fs::read(sandbox.path(&out).join("games.csv")).unwrap_or_default();
                assert!(now.starts_with(&kept), "{command}");
                kept = now[..now.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)].to_vec();
            }
            sandbox.ok(&command);
            assert_eq!(games(&sandbox, &out), games(&sandbox, "whole"), "{command}");
            for row in rows(&sandbox, &out) {
                let sgf = |folder: &str| sandbox.read(&format!("{folder}/sgf/{}.sgf", row["game"]));
                assert_eq!(sgf(&out), sgf("whole"));
            }
        }
        println!("{killed} kills over {runs} runs: oteai {command}");
    }
}

#[test]
fn every_kind_of_run_survives_kill_9() {
    survive_kills(5);
}

#[test]
#[ignore = "the large version"]
fn every_kind_of_run_survives_200_kills() {
    survive_kills(50);
}
