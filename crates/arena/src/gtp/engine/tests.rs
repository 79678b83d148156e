use std::io::Cursor;

use oteai_mcts::Kind;

use super::*;

fn engine(kind: Kind) -> Engine {
    let mut config = Config::new(kind);
    let _ = config.set("playouts", "200");
    Engine::new(config, None, 1)
}

/// The responses to these lines, without the empty line after each.
fn talk(engine: &mut Engine, input: &str) -> Vec<String> {
    let mut output = Vec::new();
    engine.serve(Cursor::new(input.to_owned()), &mut output).unwrap();
    let text = String::from_utf8(output).unwrap();
    text.split_terminator("\n\n").map(|response| response.trim_end().to_owned()).collect()
}

/// Checks a dialogue, in which each line is a command, `->` and its response.
#[track_caller]
fn expect(engine: &mut Engine, dialogue: &str) {
    for (command, response) in dialogue.lines().filter_map(|line| line.split_once("->")) {
        assert_eq!(
            talk(engine, command).concat().replace('\n', " / "),
            response.trim(),
            "{command}"
        );
    }
}

#[test]
fn a_run_of_black_moves_is_a_handicap_and_a_resignation_is_taken() {
    // Black has all 25 points, less komi and a point for each of the two stones.
    expect(
        &mut engine(Kind::Mcts),
        "boardsize 5         -> =
         komi 0.5            -> =
         play black B2       -> =
         play black D4       -> =
         play white pass     -> =
         play black pass     -> =
         final_score         -> = B+22.5
         play white resign   -> =
         kata-time_settings fischer-capped 10 1 20 -1 -> =
         kata-time_settings fischer-capped 10 1       -> ? syntax error",
    );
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
fn errors_are_worded_as_the_protocol_says() {
    expect(
        &mut engine(Kind::Random),
        "7 protocol_version         -> =7 2
         8 frobnicate               -> ?8 unknown command
         known_command lz-analyze   -> = true
         known_command frobnicate   -> = false
         boardsize 25               -> ? unacceptable size
         boardsize 265              -> ? unacceptable size
         boardsize nine             -> ? syntax error
         boardsize 9                -> =
         undo                       -> ? cannot undo
         komi nan                   -> ? syntax error
         fixed_handicap 10          -> ? invalid number of stones
         place_free_handicap 81     -> ? invalid number of stones
         set_free_handicap C3 C3    -> ? bad vertex list
         set_free_handicap C3 pass  -> ? bad vertex list
         fixed_handicap 2           -> = C3 G7
         fixed_handicap 2           -> ? board not empty
         undo                       -> ? cannot undo
         play w C3                  -> ? illegal move
         play w T19                 -> ? illegal move
         play purple D4             -> ? syntax error
         play WHITE d4              -> =
         undo                       -> =
         play b D4                  -> =
         final_status_list undead   -> ? syntax error
         lz-analyze b soon          -> ? syntax error",
    );
}

#[test]
fn nothing_is_answered_after_quit_or_for_a_comment() {
    assert_eq!(talk(&mut engine(Kind::Random), "# hello\n\n1 quit\nname\n"), ["=1"]);
}

#[test]
fn a_line_past_the_limit_is_refused_and_the_next_is_answered() {
    let input = format!("{}\nname\n", "x".repeat(3 * wire::MAX_LINE));
    let answers = talk(&mut engine(Kind::Random), &input);
    assert_eq!(answers, ["? line too long: more than 64 KiB at once", "= Oteai"]);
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

#[test]
fn stones_are_in_seki_only_when_the_board_is_settled() {
    let mut engine = engine(Kind::Random);
    expect(
        &mut engine,
        "boardsize 9              -> =
         play b C3                -> =
         play w G7                -> =
         final_status_list alive  -> = C3 / G7
         final_status_list seki   -> =",
    );
    let diagram: oteai_core::diagram::Diagram = "
        x - O
        x O O
        x - O"
        .parse()
        .unwrap();
    engine.game = diagram.game(Rules::Chinese, Komi::ZERO);
    expect(&mut engine, "final_status_list seki -> = A1 A2 A3 / C1 B2 C2 C3");
}

#[test]
fn genmove_plays_its_move_and_reg_genmove_does_not() {
    let mut engine = engine(Kind::Mcts);
    let answers = talk(&mut engine, "boardsize 9\nreg_genmove b\ngenmove w\ngenmove w\n");
    let played: Vec<String> = engine.game.moves().iter().map(|(_, mv)| format!("= {mv}")).collect();
    assert_eq!(played, answers[2..]);
    assert_eq!(engine.game.board().stones(oteai_core::Color::White).len(), 2);
}

#[test]
fn time_commands_set_the_clock_that_the_search_sees() {
    let mut engine = engine(Kind::Random);
    let mut left = |lines: &str| {
        assert!(talk(&mut engine, lines).iter().all(|answer| answer == "="), "{lines}");
        let left = engine.clocks[0].as_ref().map(Clock::time_left);
        left.map(|left| (left.main.as_secs(), left.period.as_secs(), left.stones))
    };
    assert_eq!(left("time_left b 40 0"), Some((40, 0, 0)));
    assert_eq!(left("time_settings 0 1 0"), None);
    assert_eq!(left("time_settings 300 60 10"), Some((300, 60, 10)));
    assert_eq!(left("time_left b 20 4"), Some((0, 20, 4)));
    assert_eq!(left("clear_board"), Some((300, 60, 10)));
    assert_eq!(left("kgs-time_settings byoyomi 60 30 5\ntime_left b 30 3"), Some((0, 30, 1)));
    assert_eq!(left("kgs-time_settings absolute 90\ntime_left b -2 0"), Some((0, 0, 0)));
    assert_eq!(left("kgs-time_settings none"), None);
}
