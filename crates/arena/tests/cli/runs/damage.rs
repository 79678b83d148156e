use std::process::Command;

use super::{games, league, stored};
use crate::common::{OTEAI, Ran, Sandbox};

#[test]
fn a_torn_end_is_repaired() {
    let sandbox = league();
    sandbox.ok("run league.toml --out out");
    let (whole, text) = (games(&sandbox, "out"), sandbox.read("out/games.csv"));
    let cut = |bytes: usize| text[..text.len() - bytes].to_owned();
    // A power cut can leave zeros where the last rows were to go.
    for torn in [
        cut(2),
        cut(18),
        cut(60),
        cut(60) + &"\0".repeat(4096),
        text[..20].to_owned(),
        String::new(),
    ] {
        sandbox.write("out/games.csv", &torn);
        sandbox.ok("run league.toml --out out");
        assert_eq!(games(&sandbox, "out"), whole);
        assert!(sandbox.read("out/games.csv").starts_with(&torn[..torn.rfind('\n').unwrap_or(0)]));
    }
}

#[test]
fn a_whole_last_row_without_a_line_end_is_kept() {
    let sandbox = league();
    sandbox.ok("run league.toml --out out");
    let text = sandbox.read("out/games.csv");
    sandbox.write("out/games.csv", text.trim_end());
    assert_eq!(sandbox.json("rate out")["games"], 18);
    sandbox.ok("run league.toml --games 7 --out out");
    assert!(sandbox.read("out/games.csv").starts_with(&text));
    assert_eq!(games(&sandbox, "out").len(), 21);
}

#[test]
fn other_damage_is_reported_with_its_line_and_left_alone() {
    let sandbox = league();
    sandbox.ok("run league.toml --threads 1 --out out");
    let (text, experiment) = (sandbox.read("out/games.csv"), sandbox.read("out/experiment.toml"));
    let lines: Vec<&str> = text.lines().collect();
    for (number, line, cause) in [
        (1, lines[0].replace("winner", "result"), "header"),
        (4, lines[3][..30].to_owned(), "cells"),
        (4, lines[3].replace("chinese", "chess"), "`rules` cannot be"),
        (4, lines[3].replace(",a,", ",\"a,"), "quote"),
        (4, lines[3].replace(",a,", ",stranger,"), "as this experiment plays it"),
        (4, lines[3].replace(",25,", ",6.5,"), "as this experiment plays it"),
        (4, format!("9{}", lines[3]), "as this experiment plays it"),
        (4, lines[1].to_owned(), "second time"),
        (19, "rubbish".to_owned(), "cells"),
    ] {
        let damaged = text.replacen(lines[number - 1], &line, 1);
        sandbox.write("out/games.csv", &damaged);
        sandbox.refused(
            "run league.toml --games 8 --out out",
            &[&format!("games.csv, line {number}:"), cause],
        );
        assert_eq!(sandbox.read("out/games.csv"), damaged);
        assert_eq!(sandbox.read("out/experiment.toml"), experiment);
    }
}

#[test]
fn a_deleted_row_is_played_again() {
    let sandbox = league();
    for (index, command) in ["run league.toml"].into_iter().chain(super::ADAPTIVE).enumerate() {
        let (out, file) = (index.to_string(), format!("{index}/games.csv"));
        sandbox.ok(&format!("{command} --out {out}"));
        let (whole, text) = (games(&sandbox, &out), sandbox.read(&file));
        sandbox.write(&file, text.replace(&format!("{}\n", text.lines().nth(3).unwrap()), ""));
        assert!(sandbox.ok(&format!("{command} --out {out}")).stderr.contains("Played 1 game "));
        assert_eq!(games(&sandbox, &out), whole);
    }
}

/// A limit on the size of files fails a write part-way through, as a full disk does.
#[test]
fn a_full_disk_stops_the_run_and_it_resumes_later() {
    let sandbox = league();
    let command = "match a=random b=random --size 5 --games 200";
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit -f 16; exec \"$0\" {command} --out out"), OTEAI]);
    let ran = Ran::from(limited.current_dir(sandbox.path(".")).output().unwrap());
    assert_eq!(ran.status, Some(1), "{ran:?}");
    assert!(
        ran.stderr.contains("games.csv: cannot write")
            && ran.stderr.contains("same command continues"),
        "{ran:?}"
    );
    assert!((1..200).contains(&stored(&sandbox, "out")));

    sandbox.ok(&format!("{command} --out out"));
    sandbox.ok(&format!("{command} --out whole"));
    assert_eq!(games(&sandbox, "out"), games(&sandbox, "whole"));
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let ran = league().run("run league.toml --out league.toml/out");
    assert_eq!(ran.status, Some(1));
    assert!(ran.stderr.contains("league.toml/out: cannot write"), "{}", ran.stderr);
}

#[test]
fn no_run_writes_into_a_folder_of_other_files() {
    let sandbox = Sandbox::new();
    sandbox.ok("match random heuristic --size 5 --games 2 --out ours");
    for file in ["report.html", "provenance.json", "sgf/0.sgf", "data/000001.npz", "notes.txt"] {
        sandbox.write(&format!("theirs/{file}"), "mine");
        for command in [
            "match random heuristic --size 5 --games 2 --out theirs",
            "league theirs random heuristic --size 5 --games 2",
            "rank random --size 9 --games 4 --out theirs",
            "selfplay mcts:playouts=4 --size 5 --games 1 --out theirs",
            "merge ours --out theirs",
        ] {
            sandbox.refused(command, &["holds other files", file.split('/').next().unwrap()]);
        }
        assert_eq!(std::fs::read_dir(sandbox.path("theirs")).unwrap().count(), 1);
        assert_eq!(sandbox.read(&format!("theirs/{file}")), "mine");
        std::fs::remove_dir_all(sandbox.path("theirs")).unwrap();
    }
    sandbox.write("empty/.gitkeep", "");
    sandbox.ok("merge ours --out empty");
}

#[test]
fn a_report_replaces_only_its_own_page_and_charts() {
    let sandbox = Sandbox::new();
    sandbox.ok("match random heuristic --size 5 --games 2 --out run");
    for _ in 0..2 {
        sandbox.ok("report run --out page.html --svg figures");
    }
    for file in ["page.html", "figures/lengths.svg"] {
        sandbox.write(file, "<!doctype html> my notes on Oteai");
        sandbox.refused("report run --out page.html --svg figures", &[file, "not replaced"]);
        assert_eq!(sandbox.read(file), "<!doctype html> my notes on Oteai");
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
}
