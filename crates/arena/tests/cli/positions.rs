//! `score`, `show` and `play`.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::common::{Ran, Sandbox};

/// Black's a2 stone is dead, and e1 is a ko.
const DIAGRAM: &str = "\
a b c d e f g
- - O x - x - 1
x - O O x x - 2
- - O x x - x 3
O O O x - x - 4
- O O x x - - 5
O - O x - - - 6
- O O x - - - 7
Captured Stones: O- 1
x- 2
";

fn with_diagram() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", DIAGRAM);
    sandbox
}

#[test]
fn a_diagram_is_shown_as_it_was_read_and_played_on_in_its_own_coordinates() {
    let sandbox = with_diagram();
    assert_eq!(sandbox.ok("show board.txt").stdout, DIAGRAM);
    let shown = sandbox.json("show board.txt --to-play white --moves e1");
    assert_eq!((&shown["last_move"], &shown["captured_black"]), (&json!("E7"), &json!(3)));
    sandbox.write(
        "next.txt",
        sandbox.ok("show board.txt --to-play white --moves e1 --style gtp").stdout,
    );
    let again = sandbox.json("show next.txt");
    for key in ["size", "black", "white", "captured_black", "captured_white", "to_play"] {
        assert_eq!(again[key], shown[key], "{key}");
    }
    sandbox.refused("show board.txt --to-play white --moves 'e1 d1'", &["move 2 (Black d1)", "ko"]);
    sandbox.refused("show board.txt --moves a5", &["suicide"]);
    sandbox.refused("show board.txt --moves h1", &["from a to g"]);
}

#[test]
fn score_finds_dead_stones_and_counts_by_each_rule_set() {
    let sandbox = with_diagram();
    for (rules, black, white, dead) in [
        ("chinese", 27, 22.5, json!(["A6"])),
        ("japanese", 14, 12.5, json!(["A6"])),
        ("tromp-taylor", 28, 16.5, json!([])),
    ] {
        let count = sandbox.json(&format!("score board.txt --moves e1 --komi 0.5 --rules {rules}"));
        assert_eq!(
            [&count["black"], &count["white"], &count["dead"]],
            [&json!(black), &json!(white), &dead]
        );
    }
    let ran = sandbox.ok("score board.txt --moves e1");
    assert!(ran.stdout.starts_with("B+5: ") && ran.stdout.contains("Dead stones: a2"), "{ran:?}");
    assert!(ran.stderr.contains("assuming chinese rules (--rules) and no komi"), "{ran:?}");
    assert_eq!(sandbox.json("score board.txt --moves e1 --dead ''")["result"], "B+12");
    sandbox.refused("score board.txt --dead a1", &["no stone at a1"]);
}

#[test]
fn ownership_and_pictures_mark_the_dead_stone() {
    let sandbox = with_diagram();
    assert!(sandbox.ok("show board.txt --ownership").stdout.contains("W w O O x x b 2"));
    assert_eq!(sandbox.json("show board.txt --ownership")["ownership"]["A3"], -1.0);
    assert_eq!(sandbox.json("score board.txt --moves e1 --judge network")["dead"], json!(["A6"]));
    let picture = sandbox.ok("show board.txt --ownership --svg").stdout;
    assert!(picture.starts_with("<svg") && picture.ends_with("</svg>\n"));
    assert_eq!((picture.matches("r=\"14\"").count(), picture.matches("opacity").count()), (27, 1));
}

#[test]
fn a_record_can_be_stopped_picked_and_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("games.sgf", "(;SZ[9]RE[B+R];B[cc];W[gg];B[cg])\n(;SZ[5];B[aa];W[aa])\n(;B[zz])");
    let shown = sandbox.json("show games.sgf --move 2 --moves J1");
    assert_eq!((&shown["moves"], &shown["black"]), (&json!(3), &json!(["C7", "J1"])));
    let warnings = sandbox.ok("score games.sgf").stderr;
    for part in ["--game N", "unfinished", "own result is B+R"] {
        assert!(warnings.contains(part), "{warnings}");
    }
    sandbox.refused("show games.sgf --move 4", &["no move 4", "has 3"]);
    sandbox.refused("show games.sgf --game 2", &["move 2 (White A5)", "occupied", "--move 1"]);
    sandbox.refused("show games.sgf --game 3", &["games.sgf, line 3", "off the 19x19 board"]);
    sandbox.refused("show missing.sgf", &["missing.sgf", "cannot read"]);
    sandbox.write("notes.txt", "nothing here");
    sandbox.refused("score notes.txt", &["neither an SGF record nor a diagram"]);
}

fn play(sandbox: &Sandbox, arguments: &str, typed: &str) -> String {
    let mut child = sandbox.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout
}

#[test]
fn a_person_can_slip_undo_save_and_resign() {
    let sandbox = Sandbox::new();
    let typed = "undo\nZ9\nE5\nE5\nundo\nC3\nsave early.sgf\nsave early.sgf\nresign\nD4\n";
    let said = play(&sandbox, "play random --seed 1 --out all.sgf", typed);
    for part in [
        "no move to take back",
        "`Z9` is not",
        "E5 is illegal",
        "Took back E5",
        "exists already",
        "W+R",
        "game is over",
    ] {
        assert!(said.contains(part), "no `{part}` in {said}");
    }
    let shown = sandbox.json("show early.sgf");
    assert_eq!((&shown["moves"], &shown["black"]), (&json!(2), &json!(["C3"])));
    assert!(sandbox.read("all.sgf").contains("PB[Human]PW[random]RE[W+R]"));
    sandbox.refused("play --out all.sgf", &["exists already"]);
    sandbox.refused("play --size 5 --handicap 2", &["--handicap", "7x7"]);
}

#[test]
fn atari_is_announced_and_two_passes_bring_the_count() {
    // On 2x2, Black's second stone leaves every chain with one liberty, wherever White is.
    let said = play(&Sandbox::new(), "play random --size 2 --seed 1", "A1\nA2\nB1\n");
    assert!(said.contains("Atari! "), "{said}");
    let said = play(
        &Sandbox::new(),
        "play heuristic --size 5 --komi 7.5 --color white",
        &"pass\n".repeat(30),
    );
    assert!(said.contains("B+17.5: Black wins"), "{said}");
}

#[test]
fn a_person_goes_on_from_a_file_and_asks_for_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.write("game.sgf", "(;SZ[7]KM[7]AB[bd][cc][dc][ec][fd][ce][fe][de]AW[cd][dd][ed][ef][ff][df][cf][bf]PL[W];W[af];B[aa])");
    let said =
        play(&sandbox, "play --rank 15k --from game.sgf --move 1 --out next.sgf", "hint\nE3\n");
    assert!(
        said.contains("You are Black against rank:15k")
            && said.contains("Hint: E3.")
            && said.contains("captures 3 stones"),
        "{said}"
    );
    assert_eq!(sandbox.json("show next.sgf")["moves"], 3);
    sandbox.refused("play --rank 9d", &["--rank", "9d"]);
}
