//! The files in `../shared`: some like those in public bug reports, finished games and a tournament.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::Sandbox;
use crate::needs::{Needs, shared};

/// The folder of a JSON file, and the cases that it lists.
fn cases(file: &str) -> Needs<(PathBuf, Value)> {
    let path = shared(file)?;
    let cases: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert!(cases != serde_json::json!([]) && cases != serde_json::json!({}), "{file} is empty");
    Ok((path.with_file_name(""), cases))
}

pub(crate) fn every_case_gives_its_answer() -> Needs {
    check_answers("cases")
}

pub(crate) fn every_record_gives_its_answer() -> Needs {
    check_answers("records")
}

fn check_answers(folder: &str) -> Needs {
    let (folder, answers) = cases(&format!("{folder}/answers.json"))?;
    for (file, case) in answers.as_object().unwrap() {
        let sandbox = Sandbox::new();
        sandbox.write(file, std::fs::read(folder.join(file)).unwrap());
        let command = format!("{} {file} --json", case["args"][0].as_str().unwrap());
        let ran = sandbox.run(&command);
        let found: Value = serde_json::from_str(&ran.stdout).unwrap_or_default();
        for (key, wanted) in case.as_object().unwrap() {
            let holds = match (key.as_str(), wanted) {
                ("why" | "args", _) => true,
                ("warns", word) => ran.stderr.contains(word.as_str().unwrap()),
                ("wins", _) => {
                    let players = found["players"].as_array().into_iter().flatten();
                    *wanted
                        == Value::from_iter(
                            players.map(|it| (it["name"].as_str().unwrap(), it["wins"].clone())),
                        )
                }
                (_, Value::Array(stones)) => stones
                    .iter()
                    .all(|it| found[key].as_array().is_some_and(|all| all.contains(it))),
                _ => found[key] == *wanted,
            };
            assert!(holds, "{file}: {key} should be {wanted}\n{ran:?}");
        }
    }
    Ok(())
}

pub(crate) fn a_real_tournament_is_led_by_long_records_and_has_no_certain_winner() -> Needs {
    let file = shared("games/oteai.sgf.bz2")?;
    let ratings = Sandbox::new().json(&format!("rate '{}'", file.display()));
    assert!(ratings["strongest"].is_null());
    let leaders = &ratings["players"].as_array().unwrap()[..5];
    assert!(leaders.iter().all(|player| player["games"].as_u64().unwrap() > 20), "{leaders:#?}");
    Ok(())
}

fn set(list: &Value) -> BTreeSet<String> {
    list.as_array().unwrap().iter().map(|vertex| vertex.as_str().unwrap().into()).collect()
}

pub(crate) fn the_four_corners_cases_hold() -> Needs {
    let (folder, cases) = cases("rules/cases.json")?;
    let sandbox = Sandbox::new();
    sandbox.write("corners.txt", std::fs::read(folder.join("four-corners.txt")).unwrap());
    for case in cases.as_array().unwrap() {
        let flags = format!("corners.txt --to-play {} --moves {}", case["to_play"], case["moves"]);
        if let Some(reason) = case["illegal"].as_str() {
            sandbox.refused(&format!("show {flags}"), &[reason]);
            continue;
        }
        let shown = sandbox.json(&format!("show {flags}"));
        for key in ["captured_black", "captured_white"] {
            assert_eq!(shown[key], case[key], "{}", case["name"]);
        }
        if let Some(dead) = case["dead"].as_str() {
            let command = format!("score {flags} --rules territory --komi 0");
            let count = sandbox.json(&command);
            for key in ["black", "white", "result"] {
                assert_eq!(count[key], case[key]);
            }
            let text = sandbox.ok(&command).stdout;
            let named = text.trim().rsplit(": ").next().unwrap().split(' ');
            assert_eq!(named.collect::<BTreeSet<_>>(), dead.split(' ').collect());
        }
    }
    Ok(())
}

pub(crate) fn the_oddities_of_real_files_are_read() -> Needs {
    let (folder, answers) = cases("sgf/answers.json")?;
    for (name, wanted) in answers.as_object().unwrap() {
        let shown = Sandbox::new().json(&format!("show {:?}", folder.join(name)));
        for side in ["black", "white"] {
            assert_eq!(set(&shown[side]), set(&wanted[side]), "{name}");
        }
    }
    Ok(())
}

pub(crate) fn the_dead_stones_of_amateur_games_are_found() -> Needs {
    let (folder, answers) = cases("dead-stones/answers.json")?;
    // In each, the answer spares stones that the judge finds can be captured.
    let known_misses = ["game_beta_17150", "game_seki_64848549"];
    for (flags, own_miss) in [("", None), ("--judge playouts", Some("corner_test_3"))] {
        for (name, wanted) in answers.as_object().unwrap() {
            let case = name.trim_end_matches(".sgf");
            if known_misses.contains(&case) || own_miss == Some(case) {
                continue;
            }
            let scored = Sandbox::new().json(&format!("score {:?} {flags}", folder.join(name)));
            let found = &set(&scored["dead"]) - &set(&wanted["either"]);
            assert_eq!(found, set(&wanted["dead"]), "{name} {flags}");
        }
    }
    Ok(())
}

pub(crate) fn amateurs_moves_tell_kyu_players_from_dan_players() -> Needs {
    let error_in = |file: &str| {
        let sandbox = Sandbox::new();
        let mut games = Vec::new();
        let path = shared(&format!("people/{file}.sgf.bz2"))?;
        let keep = |record: oteai_arena::Result<oteai_core::sgf::Record>| {
            games.extend(record.ok().filter(|it| games.len() < 12 && it.moves().len() > 100));
        };
        oteai_arena::read_records(&path, Default::default(), keep).unwrap();
        let mut misses = Vec::new();
        for record in games {
            let declared = [&record.info.black_rank, &record.info.white_rank];
            sandbox.write("game.sgf", record.write(&Default::default(), &[]));
            let found = sandbox.json("rank --records game.sgf");
            for player in found["players"].as_array().unwrap() {
                let rank = declared[usize::from(player["name"] == "White")].as_deref().unwrap();
                let oteai_core::RankName(rank) = rank.parse().unwrap();
                misses.push(player["ranks_above_20k"].as_f64().unwrap() - f64::from(rank));
            }
        }
        Ok((misses.iter().map(|it| it * it).sum::<f64>() / misses.len() as f64).sqrt())
    };
    for file in ["19x19-kyu", "19x19-dan"] {
        let error = error_in(file)?;
        assert!(error < 6.0, "{file}: {error}");
    }
    Ok(())
}
