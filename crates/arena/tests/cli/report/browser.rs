//! The page in headless Chromium, driven by `driver.js`.

use std::process::Command;

use oteai_core::{Color, sgf};
use serde_json::{Value, json};

use crate::common::Sandbox;

/// What the driver saw of `run/report.html`, or `None` if there is no Chromium.
fn drive(sandbox: &Sandbox) -> Option<Value> {
    // A frame can be as narrow as a phone, which a headless window cannot.
    let page = Value::from(sandbox.read("run/report.html")).to_string().replace('<', "\\u003c");
    let driver = include_str!("driver.js");
    sandbox.write(
        "driven.html",
        format!("<meta charset=utf-8><body><script>const PAGE = {page};\n{driver}</script>"),
    );
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--virtual-time-budget=20000", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let Ok(output) = chromium.arg(sandbox.path("driven.html")).output() else {
        crate::common::skip("there is no `chromium` on PATH, and CHROMIUM names none");
        return None;
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.rsplit_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    let errors = String::from_utf8_lossy(&output.stderr);
    Some(serde_json::from_str(seen.unwrap_or_else(|| panic!("no result: {errors}")).0).unwrap())
}

#[test]
fn the_page_works_in_a_browser_whatever_the_players_are_called() {
    let sandbox = Sandbox::new();
    let name = "</script><img src=x onerror=\"top.hacked=1\">&amp; 秀策 <!--";
    let players = format!("'{name}' = 'mcts:playouts=16'\na = 'random'\nb = 'random'");
    let terms = "size = 7\ngames = 6\nhandicap = 2\nrules = 'tromp-taylor'";
    sandbox.write("run.toml", format!("{terms}\n[players]\n{players}"));
    sandbox.ok("run run.toml --out run");
    let Some(seen) = drive(&sandbox) else { return };

    assert_eq!(seen["errors"], json!([]));
    assert_eq!([&seen["hacked"], &seen["loads"]], [0, 0], "nothing is run or fetched");
    assert!(seen["names"].as_array().unwrap().contains(&json!(name)), "{}", seen["names"]);
    assert_eq!(seen["widths"], json!({ "page": 0, "viewer": 0 }), "nothing overflows a phone");
    assert!(seen["smallest_text"].as_f64().unwrap() >= 10.0, "{}", seen["smallest_text"]);
    assert_eq!(seen["saved"], json!({ "file": "ratings.svg", "root": "svg", "faults": 0 }));
    assert_eq!(seen["steps"], json!([0, 1, 2, 1, 11, 1, 0]));
    assert_eq!(seen["graph_lines"], 1, "one of the two players has win rates");
    assert_eq!(seen["filtered"], 12);

    let lengths: Vec<u64> = serde_json::from_value(seen["sorted"].clone()).unwrap();
    assert!(lengths.len() == 18 && lengths.iter().rev().is_sorted(), "{lengths:?}");

    // The viewer has its own code for captures and suicide, which must agree with the referee's.
    let boards = seen["boards"].as_object().unwrap();
    assert_eq!(boards.len(), 18);
    for (id, stones) in boards {
        let record = sgf::read(sandbox.read(&format!("run/sgf/{id}.sgf")).as_bytes()).unwrap();
        let game = record.replay().unwrap();
        let ours = Color::BOTH.map(|color| {
            game.board().stones(color).iter().map(|point| point.to_string()).collect::<Vec<_>>()
        });
        assert_eq!(stones, &json!(ours), "game {id}");
    }
}
