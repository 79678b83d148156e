#[path = "../../tests/dialogue/mod.rs"]
mod dialogue;

use oteai_core::{Action, Move};

use super::*;
use dialogue::{expect, talk};

/// Plays the first empty point, and reports it as sure to win.
struct Plain;

impl Engine for Plain {
    fn choose(&mut self, game: &Game, request: Request) -> Result<Action, String> {
        let mv = game.board().empty().iter().next().map_or(Move::Pass, Move::Play);
        let best =
            Candidate { mv, visits: 4, win_rate: 1.0, score: 2.5, prior: 0.25, pv: vec![mv] };
        (request.report)(&Report { moves: vec![best], ..Report::default() });
        Ok(Action::Move(mv))
    }

    fn commands(&self) -> &[&str] {
        &["echo"]
    }

    fn answer(&mut self, _: &str, args: &[String]) -> Response {
        Ok(args.join(" "))
    }
}

fn engine() -> Server {
    Server::new("Plain", "1", Plain)
}

#[test]
fn a_run_of_black_moves_is_a_handicap_and_a_resignation_is_taken() {
    // Black has all 25 points, less komi and a point for each of the two stones.
    expect(
        &mut engine(),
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
fn errors_are_worded_as_the_protocol_says() {
    expect(
        &mut engine(),
        "7 protocol_version         -> =7 2
         8 frobnicate               -> ?8 unknown command
         known_command lz-analyze   -> = true
         known_command frobnicate   -> = false
         boardsize 25               -> ? unacceptable size
         boardsize 265              -> ? unacceptable size
         boardsize nine             -> ? syntax error
         boardsize 9 13             -> ? unacceptable size
         rectangular_boardsize 13 9 -> ? unacceptable size
         boardsize 9 9 9            -> ? syntax error
         boardsize 9 9              -> =
         lz-analyze 5 avoid b K10 1 -> ? syntax error
         lz-analyze 5 allow b C3    -> ? syntax error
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
    assert_eq!(talk(&mut engine(), "# hello\n\n1 quit\nname\n"), ["=1"]);
}

#[test]
fn a_line_past_the_limit_is_refused_and_the_next_is_answered() {
    let input = format!("{}\nname\n", "x".repeat(3 * wire::MAX_LINE));
    let answers = talk(&mut engine(), &input);
    assert_eq!(answers, ["? line too long: more than 64 KiB at once", "= Plain"]);
}

#[test]
fn stones_are_in_seki_only_when_the_board_is_settled() {
    let mut engine = engine();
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
    let mut engine = engine();
    let answers = talk(&mut engine, "boardsize 9\nreg_genmove b\ngenmove w\ngenmove w\n");
    let played: Vec<String> = engine.game.moves().iter().map(|(_, mv)| format!("= {mv}")).collect();
    assert_eq!(played, answers[2..]);
    assert_eq!(engine.game.board().stones(oteai_core::Color::White).len(), 2);
}

#[test]
fn time_commands_set_the_clock_that_the_search_sees() {
    let mut engine = engine();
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

#[test]
fn rules_are_set_and_given_in_katagos_terms() {
    let japanese = r#"{"friendlyPassOk":true,"hasButton":false,"ko":"SIMPLE","scoring":"TERRITORY","suicide":false,"tax":"SEKI","whiteHandicapBonus":"0"}"#;
    let mut engine = engine();
    expect(&mut engine, &format!("kata-set-rules korean -> =\nkata-get-rules -> = {japanese}"));
    for (name, rules) in
        [("chinese-kgs", Rules::Chinese), ("bga", Rules::Aga), ("chinese-ogs", Rules::Chinese)]
    {
        assert_eq!(talk(&mut engine, &format!("kata-set-rules {name}")), ["="]);
        assert_eq!(engine.game.rules(), rules);
    }
    for rules in Rules::all() {
        let said = talk(&mut self::engine(), &format!("oteai-rules {rules}\nkata-get-rules"));
        talk(&mut engine, &format!("kata-set-rules {}", said[1][2..].replace(',', ", ")));
        assert_eq!(engine.game.rules(), rules);
    }
    // Black has all 25 points.
    expect(
        &mut engine,
        r#"kata-set-rules stone-scoring        -> ? unknown rules
           kata-set-rules aga-button           -> ? unknown rules
           kata-set-rules {"tax":"ALL"}        -> ? unknown rules: no rule set has `tax` "ALL"
           kata-set-rules {"scoring":"AREA","tax":"SEKI"} -> ? unknown rules: no rule set has these terms together
           kata-set-rules {"scoring"           -> ? syntax error
           kata-set-rules {"scoring":"AREA","ko":"SIMPLE","suicide":false,"tax":"NONE","whiteHandicapBonus":"0"} -> =
           boardsize 5                         -> =
           komi 0.5                            -> =
           set_free_handicap B2 D4 C3          -> =
           final_score                         -> = B+24.5
           kata-set-rule whiteHandicapBonus N-1 -> =
           final_score                         -> = B+22.5
           kata-set-rules chinese              -> =
           final_score                         -> = B+21.5
           get_komi                            -> = 0.5"#,
    );
}

#[test]
fn an_engine_that_only_chooses_gets_the_rest_from_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let (mut engine, file) = (engine(), folder.path().join("game.sgf"));
    let file = file.display();
    expect(
        &mut engine,
        &format!(
            "known_command echo     -> = true
             echo a b               -> = a b
             boardsize 9            -> =
             place_free_handicap 2  -> = C3 G7
             lz-analyze w           -> ? this player does not search
             lz-genmove_analyze w   -> = / info move A1 visits 4 winrate 10000 prior 2500 lcb 5000 order 0 pv A1 / play A1
             printsgf {file}        -> =
             clear_board            -> =
             loadsgf {file}         -> =
             genmove b              -> = B1"
        ),
    );
    assert!(talk(&mut engine, &format!("printsgf {file}"))[0].starts_with("? cannot write file"));
}
