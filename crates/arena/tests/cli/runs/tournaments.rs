use std::collections::BTreeMap;

use super::{games, league, rows};
use crate::common::{Sandbox, repository};

/// How often each player took Black against each other, as `ab` for a against b.
fn meetings(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for row in rows(sandbox, folder) {
        *counts.entry(format!("{}{}", row["black"], row["white"])).or_insert(0) += 1;
    }
    counts.iter().map(|(pair, count)| format!("{pair}:{count}")).collect()
}

#[test]
fn every_pair_meets_with_both_colours() {
    let sandbox = league();
    let result = sandbox.json("run league.toml");
    assert_eq!(meetings(&sandbox, "runs/league"), ["ab:3", "ac:3", "ba:3", "bc:3", "ca:3", "cb:3"]);
    assert_eq!(result["games"], 18);
    for player in result["players"].as_array().unwrap() {
        let won = |row: &&super::Row| {
            player["name"] == row["black"] && row["winner"] == "B"
                || player["name"] == row["white"] && row["winner"] == "W"
        };
        assert_eq!(player["wins"], rows(&sandbox, "runs/league").iter().filter(won).count());
    }
}

#[test]
fn a_run_folder_holds_what_the_format_promises() {
    let sandbox = league();
    sandbox.ok("run league.toml --komi 7.5 --out out");
    assert!(sandbox.read("out/games.csv").starts_with(
        "game,black,white,size,komi,handicap,rules,seed,winner,margin,reason,moves,\
         black_seconds,white_seconds,black_playouts,white_playouts,"
    ));
    for row in rows(&sandbox, "out") {
        let sgf = sandbox.read(&format!("out/sgf/{}.sgf", row["game"]));
        assert!(sgf.contains(&format!("PB[{}]", row["black"])), "{sgf}");
        assert!(sgf.contains(&format!("RE[{}+", row["winner"])), "{sgf}");
    }
    assert!(sandbox.path("out/report.html").is_file());
    sandbox.ok("run out/experiment.toml --out again");
    assert_eq!(games(&sandbox, "again"), games(&sandbox, "out"));
    assert_eq!(sandbox.read("again/experiment.toml"), sandbox.read("out/experiment.toml"));
}

#[test]
fn in_a_chain_each_player_meets_only_the_next() {
    let sandbox = Sandbox::new();
    let players = "[players]\na = 'random'\nb = 'random'\nc = 'random'\nd = 'random'";
    sandbox
        .write("chain.toml", format!("size = 5\ngames = 1\n[tournament]\nchain = true\n{players}"));
    sandbox.ok("run chain.toml --threads 1 --out out");
    let rows = sandbox.read("out/games.csv");
    let pairs = rows.lines().skip(1).map(|row| row.split(',').skip(1).take(2).collect::<String>());
    assert_eq!(pairs.collect::<Vec<_>>(), ["ab", "bc", "cd"]);
}

#[test]
fn in_a_gauntlet_the_others_do_not_meet() {
    let sandbox = Sandbox::new();
    sandbox.ok("match a=random b=random c=random --gauntlet --size 5 --games 2 --out out");
    assert_eq!(meetings(&sandbox, "out"), ["ab:1", "ac:1", "ba:1", "ca:1"]);
}

#[test]
fn with_a_handicap_the_first_named_keeps_black() {
    let sandbox = Sandbox::new();
    sandbox.ok("match z=random a=random --handicap 2 --games 3 --out out");
    assert_eq!(meetings(&sandbox, "out"), ["za:3"]);
    assert!(rows(&sandbox, "out").iter().all(|row| row["handicap"] == "2" && row["komi"] == "0.5"));
}

#[test]
fn games_depend_on_the_seed_and_not_on_the_threads() {
    let sandbox = league();
    for (index, command) in ["run league.toml"].into_iter().chain(super::ADAPTIVE).enumerate() {
        let play = |flags: &str| {
            let out = format!("{index}{}", flags.replace(' ', ""));
            sandbox.ok(&format!("{command} {flags} --out {out}"));
            games(&sandbox, &out)
        };
        let alone = play("--threads 1");
        assert_eq!(play("--threads 2"), alone, "{command}");
        assert_eq!(play("--threads 7"), alone, "{command}");
        assert_ne!(play("--seed 8")[0]["fingerprint"], alone[0]["fingerprint"], "{command}");
    }
}

#[test]
fn a_player_can_meet_itself_and_a_match_leaves_no_files() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("match random random --size 5 --games 4");
    let mut names: Vec<_> =
        result["players"].as_array().unwrap().iter().map(|p| p["name"].as_str().unwrap()).collect();
    names.sort();
    assert_eq!(names, ["random", "random (2)"]);
    assert_eq!(std::fs::read_dir(sandbox.path(".")).unwrap().count(), 0);
}

#[test]
fn piped_output_has_no_control_codes() {
    let ran = league().ok("run league.toml");
    assert!(ran.stdout.contains("Elo") && ran.stderr.contains("games/s"), "{ran:?}");
    assert!(!(ran.stdout + &ran.stderr).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_dry_run_counts_the_games_and_writes_nothing() {
    let sandbox = league();
    std::fs::copy(repository("experiments/quickstart.toml"), sandbox.path("quickstart.toml"))
        .unwrap();
    assert!(sandbox.ok("run quickstart.toml --dry-run").stdout.contains("400 games"));
    assert_eq!(sandbox.json("run league.toml --shard 2/3 --dry-run")["games"], 6);
    assert!(!sandbox.path("runs").exists());

    sandbox.ok("run league.toml");
    let before = sandbox.read("runs/league/experiment.toml");
    let more = sandbox.json("run league.toml --games 10 --dry-run");
    assert_eq!((&more["games"], &more["played"]), (&12.into(), &18.into()));
    assert_eq!(sandbox.read("runs/league/experiment.toml"), before);
}

#[test]
fn every_commands_help_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help").stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|&command| command != "help").collect();
    assert!(commands.len() >= 14, "{help}");
    for command in commands {
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("oteai {command}")), "{help}");
    }
}

/// Games with a clock are played one at a time.
#[test]
fn light_games_played_side_by_side_are_those_played_alone() {
    let sandbox = Sandbox::new();
    let play = |out: &str, flags: &str| {
        let light = "mcts:policy=light";
        sandbox.ok(&format!(
            "match a={light},playouts=200 b={light},playouts=60 c=mcts:playouts=20 d=net:visits=1 \
             --size 5 --games 30 {flags} --out {out}"
        ));
        games(&sandbox, out)
    };
    let alone = play("alone", "--threads 2 --time 10h");
    assert_eq!(play("one", "--threads 1"), alone);
    assert_eq!(play("three", "--threads 3"), alone);
}
