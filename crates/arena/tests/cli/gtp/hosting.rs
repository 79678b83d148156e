//! What a hosted engine is told, and what is made of its answers.

use super::{games, sandbox};
use crate::common::Sandbox;

/// What the mock was sent by the last of its processes, on one line.
fn heard(sandbox: &Sandbox, file: &str) -> String {
    let lines: Vec<String> = sandbox.read(file).lines().map(|line| line.trim().into()).collect();
    lines.join("; ").rsplit("protocol_version; ").next().unwrap().to_owned()
}

/// Plays one game on 7x7, in which the mock has Black and these variables.
fn one_game(variables: &str, opponent: &str, flags: &str) -> Sandbox {
    let sandbox = sandbox();
    let mock = format!("'mock=gtp:env {variables} sh mock.sh'");
    sandbox.ok(&format!("match {mock} {opponent} --size 7 --games 1 --out run {flags}"));
    sandbox
}

/// An opponent that works in a folder of its own, so that it leaves `heard` alone.
fn other(moves: &str) -> String {
    format!("'gtp:env MOVES=\"{moves}\" sh -c \"mkdir -p other; cd other; sh ../mock.sh\"'")
}

#[test]
fn an_engine_has_its_own_folder_environment_start_up_aliases_and_logs() {
    let sandbox = sandbox();
    sandbox.write("lab/work/.keep", "");
    sandbox.write(
        "lab/match.toml",
        r#"size = 5
           games = 4
           [players]
           random = "random"
           [players.mock]
           kind = "gtp"
           command = ["sh", "../../mock.sh"]
           dir = "work"
           env = { GENMOVE = "think", MOVES = "resign", BANNER = "Mock 1.0" }
           startup = ["level 3", "", "style calm"]
           aliases = { genmove = "think" }"#,
    );
    sandbox.ok("run lab/match.toml --threads 1 --out run");
    assert!(games(&sandbox, "run").iter().all(|row| row["reason"] == "resign"));
    let heard = heard(&sandbox, "lab/work/heard");
    assert!(heard.contains("level 3; style calm; boardsize 5; clear_board; komi 25"), "{heard}");
    assert_eq!(heard.matches("think").count(), 4, "one process plays every game: {heard}");
    assert!(heard.ends_with("name; quit; farewell"), "{heard}");
    assert!(sandbox.read("run/logs/mock-1.gtp.log").contains("> think b\n= resign\n"));
    assert!(sandbox.read("run/logs/mock-1.stderr.log").contains("lab/work"));
    sandbox.ok("run run/experiment.toml --threads 1 --out again");
    assert_eq!(games(&sandbox, "again").len(), 4);
}

#[test]
fn a_refused_start_up_command_or_a_misspelt_key_is_reported() {
    let sandbox = sandbox();
    for (key, message) in [
        ("startup = 'refuse this'", "refused `refuse this`, saying `not today`"),
        ("start_up = 'level 1'", "did you mean `startup`?"),
        ("dir = 'nowhere'", "which is not a folder"),
    ] {
        let mock = format!("{{ kind = 'gtp', command = 'sh mock.sh', {key} }}");
        sandbox.write("match.toml", format!("[players]\nrandom = 'random'\nmock = {mock}"));
        sandbox.refused("run match.toml --out run", &[message]);
    }
}

#[test]
fn a_command_line_is_never_given_to_a_shell() {
    let sandbox = one_game("MOVES=resign A=$(touch>x);touch>y", "random", "");
    assert!(!sandbox.path("x").exists() && !sandbox.path("y").exists());
}

#[test]
fn each_time_control_is_told_in_the_best_words_that_the_engine_knows() {
    for (control, extension, told) in [
        ("5s/move", "", "time_settings 0 5 1; time_left b 5 1"),
        ("0.25s/move", "kata-time_settings", "canadian 0 0.25 1; time_left b 0.25 1"),
        ("10m", "", "time_settings 600 0 0; time_left b 600 0"),
        ("1m+2s", "", "time_settings 60 0 0; time_left b 60 0"),
        ("1m+2s", "kata-time_settings", "kata-time_settings fischer 60 2; time_left b 60 0"),
        ("0+3x9s", "", "time_settings 0 9 1; time_left b 9 1"),
        ("0+3x9s", "kgs-time_settings", "kgs-time_settings byoyomi 0 9 3; time_left b 9 3"),
        ("0+25/5m", "kgs-time_settings", "time_settings 0 300 25; time_left b 300 25"),
    ] {
        let variables = format!("MOVES=resign COMMANDS=\"time_settings time_left {extension}\"");
        let heard = heard(&one_game(&variables, "random", &format!("--time {control}")), "heard");
        assert!(heard.contains(&format!("{told}; genmove b")), "{control}: {heard}");
    }
}

#[test]
fn handicap_stones_reach_engines_with_and_without_handicap_commands() {
    for (variables, placement, told) in [
        ("COMMANDS=set_free_handicap", "fixed", "set_free_handicap C3 E5; play w D4"),
        ("", "fixed", "play b C3; play b E5; play w D4"),
        ("COMMANDS=place_free_handicap STONES=\"a1 g7\"", "free", "handicap 2; play w D4"),
    ] {
        let flags = format!("--handicap 2 --placement {placement}");
        let sandbox = one_game(&format!("MOVES=resign {variables}"), &other("D4"), &flags);
        let heard = heard(&sandbox, "heard");
        assert!(heard.contains(&format!("{told}; genmove b")), "{heard}");
    }
}

#[test]
fn an_engine_that_refuses_a_legal_move_is_shown_the_position_afresh() {
    let sandbox = one_game("MOVES=\"C3 resign\" REFUSED=D4", &other("D4"), "");
    let heard = heard(&sandbox, "heard");
    assert!(heard.contains("play w D4; clear_board; play b C3; play w D4; genmove b"), "{heard}");
    assert_eq!(games(&sandbox, "run")[0]["reason"], "resign");
}

#[test]
fn an_engine_that_disputes_the_dead_stones_is_asked_to_prove_it() {
    let variables = "MOVES=C3 DEAD=E5 COMMANDS=\"final_status_list kgs-genmove_cleanup\"";
    let heard = heard(&one_game(variables, &other("E5"), ""), "heard");
    assert!(heard.contains("final_status_list dead; kgs-genmove_cleanup b"), "{heard}");
}

#[test]
fn a_repeated_game_counts_once_and_openings_prevent_it() {
    let sandbox = sandbox();
    let line = "match 'a=gtp:sh mock.sh' 'b=gtp:sh mock.sh' --games 6";
    let played = sandbox.json(&format!("{line} --openings none --out same"));
    for found in [
        played,
        sandbox.json("rate same"),
        sandbox.json("rate same/games.csv"),
        sandbox.json("rate same/sgf"),
    ] {
        assert!(found["games"] == 2 && found["repeats"] == 4, "{found}");
        let second = found["answer"].as_str().unwrap().lines().nth(1).unwrap();
        assert!(second.starts_with("4 of the 6 games repeated"), "{second}");
    }
    assert_eq!(sandbox.json(&format!("{line} --out varied --openings random"))["repeats"], 0);
    for pair in games(&sandbox, "varied").chunks(2) {
        assert_eq!(pair[0]["fingerprint"], pair[1]["fingerprint"]);
        assert_eq!(pair[0]["black"], pair[1]["white"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn seconds_are_cpu_seconds_and_include_the_engines_children() {
    let seconds = |fault: &str| {
        let sandbox = sandbox();
        sandbox.ok(&format!("match 'gtp:sh mock.sh {fault}' random --games 1 --out run"));
        games(&sandbox, "run")[0]["black_seconds"].parse::<f64>().unwrap()
    };
    let resting = seconds("rest");
    // The work is done by a child, by an engine that then crashes, and by an orphan.
    for working in ["work", "toil", "orphan"].map(seconds) {
        assert!(resting < working && resting < 0.5, "{working} at work, {resting} at rest");
    }
}

#[test]
fn komi_makes_up_for_what_an_engine_adds_for_handicap_stones() {
    for (name, commands, rules, komi) in [
        ("Pachi", "kgs-rules", "chinese", "0.5"),
        ("Pachi", "kgs-rules", "tromp-taylor", "-2.5"),
        ("Pachi", "kgs-rules", "aga", "0.5"),
        ("Fuego", "go_rules go_param_rules", "chinese", "3.5"),
        ("Fuego", "go_rules go_param_rules", "new-zealand", "0.5"),
        ("KataGo", "kata-set-rules kata-set-rule", "aga", "2.5"),
        ("Leela Zero", "", "tromp-taylor", "-2.5"),
    ] {
        let variables =
            format!("MOVES=resign NAME=\"{name}\" COMMANDS=\"set_free_handicap {commands}\"");
        let heard = heard(
            &one_game(&variables, "random", &format!("--handicap 3 --rules {rules}")),
            "heard",
        );
        assert!(heard.contains(&format!("komi {komi}; set_free")), "{name}, {rules}: {heard}");
    }
}

#[test]
fn what_an_engine_cannot_be_told_is_warned_of_before_the_first_game() {
    for (variables, flags, warning) in [
        ("NAME=\"Leela Zero\"", "--komi 5.5", "ignores komi"),
        ("", "--rules japanese", "cannot be told to play by japanese rules"),
        ("", "--handicap 2", "other points for handicap stones"),
        ("COMMANDS=time_settings", "--time 0.25s/move", "counts whole seconds"),
    ] {
        let said = sandbox()
            .ok(&format!("match 'gtp:env {variables} sh mock.sh' random --games 1 {flags}"))
            .stderr;
        assert!(said.split("Playing").next().unwrap().contains(warning), "{said}");
    }
}

#[test]
fn a_short_free_handicap_is_made_up_by_the_referee() {
    let variables = "MOVES=resign COMMANDS=place_free_handicap STONES=a1";
    let sandbox = one_game(variables, "random", "--handicap 3 --placement free");
    assert_eq!(games(&sandbox, "run")[0]["reason"], "resign");
    let game =
        oteai_core::sgf::read(sandbox.read("run/sgf/0.sgf").as_bytes()).unwrap().replay().unwrap();
    let stones = game.initial_board().occupied();
    assert!(stones.len() == 3 && stones.contains("A1".parse().unwrap()));
}

#[test]
fn a_book_may_be_one_tree_of_variations() {
    let sandbox = sandbox();
    sandbox.write("book.sgf", "(;SZ[7](;B[dd](;W[cc])(;W[cd]))(;B[cc];W[ee]))");
    sandbox.ok("match a=random b=random --size 7 --games 8 --openings book.sgf --out run");
    let openings: String = games(&sandbox, "run").iter().map(|row| &*row["opening"]).collect();
    assert_eq!(openings, "00112200");
    assert!(sandbox.read("run/sgf/2.sgf").replace('\n', "").contains(";B[dd];W[cd]"));
}
