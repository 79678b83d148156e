#[path = "../../../../gtp/tests/dialogue/mod.rs"]
mod dialogue;

use oteai_mcts::Kind;

use super::*;
use dialogue::{expect, talk};

fn engine(kind: Kind) -> Server {
    let mut config = Config::new(kind);
    let _ = config.set("playouts", "200");
    Served::new(config, None, 1).named(NAME)
}

#[test]
fn lizzie_can_read_the_version_and_ask_for_a_move_with_analysis() {
    let said =
        talk(&mut engine(Kind::Mcts), "version\nboardsize 7\n3 lz-genmove_analyze b 1\nundo\n");
    // Lizzie splits at the dots, and wants a second number of 15 or more.
    let minor = said[0].split(' ').nth(1).unwrap().split('.').nth(1).unwrap();
    assert!(minor.parse::<u32>().unwrap() >= 15);
    let lines: Vec<&str> = said[2].lines().collect();
    assert!(lines[0] == "=3" && lines[1].starts_with("info move"), "{lines:?}");
    assert!(
        lines[lines.len() - 1].strip_prefix("play ").unwrap().parse::<oteai_core::Move>().is_ok()
    );
    assert_eq!(said[3], "=");
}

#[test]
fn a_loaded_game_is_counted_by_its_own_rules_with_its_dead_stone_off() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a game.sgf");
    // Black's wall on the D file, White's on the E file, and a white stone at A4.
    let record = "(;SZ[7]KM[0.5]RU[Japanese]AB[da:dg]AW[ea:eg][ad];B[];W[])";
    std::fs::write(&file, record).unwrap();
    expect(
        &mut engine(Kind::Random),
        &format!(
            "loadsgf {0}             -> =
             final_status_list dead  -> = A4
             final_score             -> = B+7.5
             kgs-rules chinese       -> =
             final_score             -> = B+6.5
             loadsgf {0} 2           -> =
             undo                    -> =
             undo                    -> ? cannot undo",
            file.display()
        ),
    );
}

/// Each listed move of the last report of a `genmove_analyze`, as its words, and the move played.
fn reported(engine: &mut Server, command: &str) -> (Vec<Vec<String>>, String) {
    let said = talk(engine, command).concat();
    let (report, played) = said.rsplit_once("\nplay ").unwrap_or_else(|| panic!("{said}"));
    let moves = report.lines().last().unwrap().split("info ").skip(1);
    (moves.map(|it| it.split(' ').map(str::to_owned).collect()).collect(), played.to_owned())
}

fn figure(words: &[String], key: &str) -> f64 {
    words[words.iter().position(|word| word == key).unwrap() + 1].parse().unwrap()
}

#[test]
fn allow_and_avoid_are_honoured_as_lizzie_and_lizzieyzy_send_them() {
    let mut engine = engine(Kind::Mcts);
    talk(&mut engine, "boardsize 5");
    let corners = "allow b A1,E5, 1 allow w A1,E5, 1 ownership true pvVisits true";
    let (moves, played) = reported(&mut engine, &format!("kata-genmove_analyze B 9999 {corners}"));
    let named = moves.iter().map(|words| &words[1]).chain([&played]);
    assert!(named.clone().all(|mv| mv == "A1" || mv == "E5"), "{moves:?}");

    talk(&mut engine, "clear_board");
    assert_eq!(reported(&mut engine, "lz-genmove_analyze b 9999").1, "C3");
    talk(&mut engine, "undo");
    let (moves, played) =
        reported(&mut engine, "lz-genmove_analyze 9999 avoid b C3 30 avoid w C3 30");
    assert!(
        played != "C3" && moves.len() > 1 && !moves.concat().contains(&"C3".into()),
        "{moves:?}"
    );
}

#[test]
fn the_highest_listed_figures_are_not_those_of_a_few_lucky_visits() {
    let (mut engine, mut left_out) = (engine(Kind::Mcts), 0);
    talk(&mut engine, "boardsize 9");
    for color in ["b", "w"].repeat(5) {
        let command = format!("kata-genmove_analyze {color} 9999 noResultValue true");
        let (moves, _) = reported(&mut engine, &command);
        let least = (figure(&moves[0], "visits") / 2.0).floor().max(10.0);
        for (words, key) in moves.iter().flat_map(|it| [(it, "winrate"), (it, "scoreLead")]) {
            let looks_better = figure(words, key) > figure(&moves[0], key);
            assert!(!looks_better || figure(words, "visits") >= least, "{moves:?}");
            assert_eq!(figure(words, "noResultValue"), 0.0);
        }
        let mut fresh = self::engine(Kind::Mcts);
        let mut count = |more: &str| {
            let plays =
                engine.game().moves().iter().map(|(side, mv)| format!("play {side} {mv}\n"));
            talk(
                &mut fresh,
                &format!("boardsize 9\n{}set_random_seed 1", String::from_iter(plays)),
            );
            reported(&mut fresh, &format!("lz-genmove_analyze 9999 {more}")).0.len()
        };
        left_out += count("minmoves 99") - count("");
    }
    assert!(left_out > 0, "`minmoves` lists the others too");
}

#[test]
fn a_viewer_can_read_the_parameters_and_limit_the_search() {
    let mut engine = engine(Kind::Mcts);
    expect(
        &mut engine,
        "kata-get-param playoutDoublingAdvantage    -> = 0.0
         kata-get-param analysisWideRootNoise       -> = 0.0
         kata-set-param analysisWideRootNoise 0     -> =
         kata-set-param playoutDoublingAdvantage 1  -> ? playoutDoublingAdvantage can only be 0
         kata-get-param colour                      -> ? unknown parameter; `kata-list-params` lists them
         kata-get-param numSearchThreads            -> = 1
         kata-set-param maxVisits 5                 -> =
         kata-set-param maxPlayouts 1125899906842624 -> =
         kata-get-param maxVisits                   -> = 5
         stop                                       -> =
         clear_cache                                -> =",
    );
    assert!(talk(&mut engine, "kata-set-param maxVisits -1")[0].starts_with('?'));
    let (moves, _) = reported(&mut engine, "kata-genmove_analyze b 9999 minmoves 99");
    assert_eq!(moves.iter().map(|words| figure(words, "visits")).sum::<f64>(), 5.0);
    expect(
        &mut engine,
        "kata-set-param maxVisits 1125899906842624 -> =
         kata-get-param maxVisits                  -> = 200",
    );
}

#[test]
fn printsgf_replaces_only_what_it_printed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a game.sgf");
    let (mut engine, command) = (engine(Kind::Random), format!("printsgf {}", file.display()));
    talk(&mut engine, "boardsize 9\nkomi 0.5\nfixed_handicap 2");
    for play in ["play w E5", "play b D4"] {
        let said = talk(&mut engine, &format!("{play}\n{command}\nprintsgf"));
        let written = std::fs::read_to_string(&file).unwrap();
        assert_eq!(said, ["=", "=", &format!("= {}", written.trim_end())]);
        let game = oteai_core::sgf::read(written.as_bytes()).unwrap().replay().unwrap();
        assert_eq!((game.board(), game.handicap()), (engine.game().board(), 2));
    }
    let noted = std::fs::read_to_string(&file).unwrap().replace(";W[ee]", ";W[ee]C[bold]");
    for other in ["my notes", "(;SZ[9]PB[me];B[ee])", &noted] {
        std::fs::write(&file, other).unwrap();
        assert!(talk(&mut engine, &command)[0].starts_with("? cannot write file"), "{other}");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), other);
    }
}
