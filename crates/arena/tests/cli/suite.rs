//! `oteai suite`.

use serde_json::{Value, json};

use crate::common::{OTEAI, Sandbox};

/// White's three stones have only E3 left, and Black is to play.
pub(crate) const ATARI: &str =
    "SZ[7]KM[0]AB[bd][cc][dc][ec][fd][ce][fe][de]AW[cd][dd][ed][ef][ff][df][cf][bf][gf][af]";

/// An engine that knows these commands, and gives these moves in turn, from the first on each new board.
/// It notes all that it hears.
fn engine(sandbox: &Sandbox, commands: &str, moves: &str) -> &'static str {
    let script = format!(
        r#"set -- {moves}
while read -r name rest; do
  echo "$name $rest" >> heard
  case $name in
    protocol_version) answer=2;;
    list_commands) answer=$(printf '%s\n' name play genmove {commands});;
    genmove|reg_genmove) answer=$1; shift; [ "$answer" = crash ] && exit 7;;
    status) answer="dead $rest";;
    nonsense) printf '? unknown command\n\n'; continue;;
    loadsgf) answer=; [ -f "${{rest% *}}" ] || {{ printf '? cannot load file\n\n'; continue; }};;
    *) answer=;;
  esac
  printf '= %s\n\n' "$answer"
done"#
    );
    sandbox.write("engine.sh", script);
    sandbox.write("heard", "");
    "'gtp:sh engine.sh' --threads 1"
}

fn column(found: &Value, key: &str) -> Value {
    found["problems"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn a_script_is_sent_as_it_is_and_only_a_new_failure_fails_the_check() {
    let sandbox = Sandbox::new();
    sandbox.write("my tests/games/a.sgf", format!("(;{ATARI})"));
    let script = "# A remark\nlevel 3\nloadsgf games/a.sgf 1\n1 reg_genmove black\n#? [E3]\n\n\
        2 reg_genmove black # again\n#? [E3|A1]*\n3 reg_genmove b\n#? [!PASS]*\n4 status C4\n#? [dead (C4|D4)]\n\
        5 status A1\n#? [alive]&\n6 status A1\n";
    sandbox.write("my tests/a.tst", script);
    let player = engine(&sandbox, "loadsgf reg_genmove", "e3 A12 B2");
    let found = sandbox.json(&format!("suite {player} 'my tests' --check"));
    assert_eq!(column(&found, "id"), json!([1, 2, 3, 4, 6]));
    assert_eq!(column(&found, "passed"), json!([true, false, true, true, true]));
    assert_eq!(column(&found, "got"), json!(["e3", "A12", "B2", "dead C4", "dead A1"]));
    let counts = ["passed", "failed", "new_failures", "new_passes"].map(|key| &found[key]);
    assert_eq!(counts, [4, 1, 0, 1]);
    let heard = sandbox.read("heard");
    assert!(
        heard.contains("level 3\nloadsgf /") && !heard.contains("komi") && !heard.contains("seed"),
        "{heard}"
    );

    // An error is no answer, a missing record no position, and no crash is expected.
    let more = "7 nonsense\n#? [!A1]\n8 reg_genmove w\n#? [A1]*\n9 status B2\n#? [dead B2]\nloadsgf gone.sgf\n10 status A1\n#? [.*]";
    sandbox.write("my tests/a.tst", script.to_owned() + more);
    let player = engine(&sandbox, "loadsgf reg_genmove", "E3 A1 B2 crash");
    sandbox.ok(&format!("suite {player} 'my tests/a.tst'"));
    let ran = sandbox.run(&format!("suite {player} 'my tests/a.tst' --check --json"));
    let found: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.status, &found["new_failures"]), (Some(3), &json!(3)), "{ran:?}");
    assert_eq!(column(&found, "passed").as_array().unwrap()[5..], [false, false, true, false]);
    assert!(sandbox.read("heard").contains("version \nlevel 3\nloadsgf /"));
    assert!(ran.stderr.contains("line 22: `loadsgf gone.sgf` got `? cannot load file`"), "{ran:?}");
    let page = sandbox.read("suites/a/suite.html");
    assert!(
        page.contains("exited with status 7") && page.matches("<svg class=\"board\"").count() == 2
    );
}

#[test]
fn a_player_without_a_scripts_commands_is_shown_the_position() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sgf", format!("(;{ATARI};B[aa];W[ee])"));
    let script = "loadsgf a.sgf 1\n1 reg_genmove black\n#? [E3]\n2 owl_attack C4\n#? [1 E3]\n\
        trymove b A7\n3 gg_genmove white\n#? [E3]\npopgo\n4 restricted_genmove b A1 G7\n#? [A1|G7]\n";
    sandbox.write("a.tst", script);
    let found = sandbox.json("suite mcts:playouts=1000 a.tst --budgets none --seeds 1");
    assert_eq!(
        (column(&found, "id"), &found["failed"], &found["skipped"]),
        (json!([1, 3, 4]), &json!(0), &json!(1))
    );
    assert!(found["warnings"][0].as_str().unwrap().contains("`owl_attack`"));
    let found = sandbox.json(&format!("suite {} a.tst", engine(&sandbox, "", "E3 B1")));
    assert_eq!(column(&found, "got"), json!(["E3", "B1"]));
    assert!(sandbox.read("heard").contains("play b A7\ngenmove w"));
    let ours =
        format!("suite 'gtp:\"{OTEAI}\" gtp mcts:playouts={{n}}' a.tst --budgets n=1000,500");
    let found = sandbox.json(&ours);
    assert_eq!(column(&found, "first_budget"), json!(["500", "500"]));
}

#[test]
fn every_reply_to_a_right_move_must_be_answered() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.sgf",
        "(;SZ[5]AB[aa]AW[ee]C[<b>Live</b>](;B[bb];W[cc]C[Wrong])
         (;B[cc](;W[bb];B[bc]C[RIGHT])(;W[dd](;B[cd]C[RIGHT])(;B[dc];W[cd]))))(;SZ[5];B[aa])",
    );
    for (moves, passed, got, after) in [
        ("C3 B3 C2", true, "C3", json!([])),
        ("C3 B3 D3", false, "D3", json!(["C3", "D2"])),
        ("C3 resign", false, "resign", json!(["C3", "B4"])),
        ("B4", false, "B4", json!([])),
    ] {
        let found = sandbox.json(&format!("suite {} a.sgf", engine(&sandbox, "", moves)));
        let problem = &found["problems"][0];
        assert_eq!(
            [&problem["passed"], &problem["got"], &problem["after"]],
            [&json!(passed), &json!(got), &after]
        );
        assert!(
            found["skipped"] == 1 && found["warnings"][0].as_str().unwrap().contains("problem 2")
        );
    }
    let page = sandbox.read("suites/a/suite.html");
    assert!(page.contains("&lt;b&gt;Live") && page.contains(r#""played":"bdCc""#), "{page}");
}

#[test]
fn a_player_that_varies_gets_a_share_a_budget_and_a_baseline() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sgf", format!("(;{ATARI};B[ee]C[RIGHT])(;{ATARI};B[aa]C[RIGHT])"));
    let command = "suite mcts:playouts=640 a.sgf";
    let found = sandbox.json(&format!("{command} --threads 1"));
    assert_eq!(found, sandbox.json(&format!("{command} --threads 3")));
    assert_eq!(column(&found, "share"), json!([1.0, 0.0]));
    assert!(
        found["problems"][0]["first_budget"].is_string()
            && found["problems"][1]["first_budget"].is_null()
    );
    assert_eq!([&found["budgets"][0]["budget"], &found["budgets"][6]["budget"]], ["10", "640"]);
    assert_eq!(sandbox.run(&format!("{command} --check")).status, Some(3));
    sandbox.write("old.json", found.to_string());
    sandbox.ok("suite mcts:playouts=640 ./a.sgf --check --baseline old.json");
    assert_eq!(sandbox.run("suite random a.sgf --check --baseline old.json").status, Some(3));

    // Kept near the stones, a random player has 24 points and not 359.
    sandbox.write("corner.sgf", "(;AB[ba]AW[dd];B[aa]C[RIGHT])");
    let share = |more: &str| {
        sandbox.json(&format!("suite random corner.sgf --seeds 1000 {more}"))["share"].as_f64()
    };
    assert!(share("") < Some(0.012) && (0.025..0.065).contains(&share("--local").unwrap()));
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    for (script, cause) in [
        ("1 genmove b\n#? [(A1]", "line 2: `(A1` is not a regular"),
        ("#? [A1]", "line 1: this answer follows no command"),
        ("1 genmove b\n#? A1", "line 2: an answer needs brackets"),
        ("genmove b", "no test"),
        ("1 attack A1\n#? [0]", "`attack`"),
    ] {
        sandbox.write("a.tst", script);
        sandbox.refused("suite random a.tst", &[cause]);
    }
    sandbox.write("a.sgf", "(;SZ[5];B[aa];W[bb])");
    sandbox.refused("suite random a.sgf", &["no problem", "marked as right"]);
    sandbox.refused("suite gtp:no-such-engine a.tst", &["was not found"]);
    sandbox.refused("suite random a.tst --baseline a.sgf", &["a.sgf", "--json"]);
    sandbox.refused("suite mcts a.tst --budgets visits=1,2", &["--budgets", "visits"]);
    sandbox.write("out/suite.html", "mine");
    sandbox.refused("suite random a.tst --out out", &["not replaced"]);
}
