use super::{LEAGUE, games, league, rows};
use crate::common::Sandbox;

#[test]
fn a_file_as_people_write_it_plays_the_same_games() {
    let sandbox = league();
    sandbox.ok("run league.toml --rules japanese --out clean");
    let messy = "\u{feff}Size = \"5x5\"\nrules = \"Japanese\"\nkomi = \"25\"\ngames = \"6\"\nseed = 7.0\n\n\
        [Players]\na = \" Random \"\nb = { Kind = \"heuristic\" }\n\n[Players.c]\nkind = \"MCTS\"\nplayouts = \"0.02k\"\n"
        .replace('\n', "\r\n");
    sandbox.write("windows.toml", &messy);
    sandbox
        .write("wide.toml", messy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    for name in ["windows", "wide"] {
        sandbox.ok(&format!("run {name}.toml --out {name}"));
        assert_eq!(games(&sandbox, name), games(&sandbox, "clean"));
        assert_eq!(
            sandbox.read(&format!("{name}/experiment.toml")),
            sandbox.read("clean/experiment.toml")
        );
    }
}

#[test]
fn a_mistake_is_refused_with_its_line_and_the_nearest_spelling() {
    let mistakes: [(&str, &str, &[&str]); 13] = [
        ("games", "gmaes", &["line 2", "`gmaes`", "did you mean `games`"]),
        ("games = 6", "games = 0", &["line 2", "from 1 to"]),
        ("games = 6", "games = \"1e9\"", &["line 2", "10000000"]),
        ("size = 5", "size = 25", &["line 1", "19"]),
        ("size = 5", "size = 9x9", &["line 1", "size = \"9x9\""]),
        ("seed = 7", "rules = \"japanes\"", &["line 3", "japanese"]),
        ("seed = 7", "handicap = 9", &["line 3", "5x5"]),
        ("seed = 7", "threads = 100000", &["line 3", "4096"]),
        ("[players]", "[player]", &["line 5", "did you mean `players`"]),
        ("\"heuristic\"", "\"heurestic\"", &["line 7", "did you mean `heuristic`"]),
        ("playouts", "playout", &["line 8", "`playouts`"]),
        (
            "c = \"mcts:playouts=20\"",
            "[players.c]\nkind = \"mcts\"\npolicy = \"lihgt\"",
            &["line 10", "light"],
        ),
        (
            "[players]",
            "[tournament]\ngauntlet = \"d\"\n[players]",
            &["line 6", "no player is named `d`"],
        ),
    ];
    let sandbox = Sandbox::new();
    for (good, bad, parts) in mistakes {
        sandbox.write("bad.toml", LEAGUE.replace(good, bad));
        sandbox.refused("run bad.toml", &[&["bad.toml, line"], parts].concat());
        assert!(!sandbox.path("runs").exists());
    }
}

#[test]
fn a_bad_flag_or_spec_is_named() {
    let sandbox = league();
    sandbox.refused("run league.toml --size 1", &["--size"]);
    sandbox.refused("run league.toml --threads 0", &["--threads"]);
    sandbox.refused("run league.toml --shard 0/3", &["K/N"]);
    sandbox.refused("run league.toml --shard 4/3", &["K/N"]);
    sandbox.write("search.toml", format!("{LEAGUE}[handicap]"));
    sandbox.refused("run search.toml --handicap 2", &["--handicap", "--grid"]);
    sandbox.refused("run nothing.toml", &["nothing.toml"]);
    sandbox.refused("match random mtcs", &["`mtcs`", "did you mean `mcts`"]);
    sandbox.refused("match random mcts:playouts", &["key=value"]);
    sandbox.refused("match random mcts:playouts=1,playouts=2", &["twice"]);
    sandbox.refused("match random", &["two players"]);
    sandbox.refused("match a=random a=heuristic", &["two players are named `a`"]);
    sandbox.refused("match random 'gtp:engine --level {level}'", &["{level}"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    let field = |count: usize| {
        (0..count).fold("[players]\n".to_owned(), |text, n| text + &format!("p{n} = \"random\"\n"))
    };
    sandbox.write("crowd.toml", field(1001));
    sandbox.refused("run crowd.toml", &["line 1002", "at most 1000 players"]);
    sandbox.write("long.toml", field(100));
    sandbox.refused("run long.toml --games 10M", &["at most 1000000000"]);
    sandbox.write("large.toml", "#".repeat(5 << 20));
    sandbox.refused("run large.toml", &["4 MiB"]);
    sandbox.write("deep.toml", format!("size = {}", "[".repeat(100_000)));
    sandbox.refused("run deep.toml", &["line 1"]);
}

#[test]
fn a_name_stays_text_and_reads_back_unchanged() {
    let names = [
        "=SUM(A1:A9)",
        "Shusaku, \"the Invincible\"",
        "本因坊 ../$(x)",
        "<script>a]b\\",
        "'quoted'",
    ];
    let players: toml::Table =
        names.iter().map(|&name| (name.to_owned(), "random".into())).collect();
    let sandbox = Sandbox::new();
    sandbox.write("names.toml", format!("size = 5\ngames = 2\n[players]\n{players}"));
    sandbox.ok("run names.toml --out out");
    assert!(rows(&sandbox, "out").iter().all(|row| !row["black"].starts_with('=')));
    assert!(!sandbox.read("out/report.html").contains("<script>a"));
    for command in [
        "run names.toml --out out --games 4",
        "rate out",
        "rate out/games.csv",
        "rate out/sgf",
        "merge out --out copy",
    ] {
        let result = sandbox.json(command);
        let players = result["players"].as_array().unwrap();
        assert_eq!((players.len(), &result["games"]), (names.len(), &40.into()), "{command}");
        assert!(
            names.iter().all(|name| players.iter().any(|player| player["name"] == *name)),
            "{command}"
        );
    }
}

#[test]
fn paths_start_from_the_experiment_file() {
    let sandbox = Sandbox::new();
    sandbox.write("study/book/one.sgf", "(;SZ[5];B[cc];W[bc])");
    sandbox.write("study/league.toml", format!("openings = \"book\"\nout = \"results\"\n{LEAGUE}"));
    sandbox.ok("run study/league.toml --games 2");
    assert!(rows(&sandbox, "study/results").iter().all(|row| row["opening"] == "0"));
}
