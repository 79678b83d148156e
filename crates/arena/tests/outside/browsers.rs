//! The pages in headless Chromium and Firefox, driven by `driver.js` from a server on this machine.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use oteai_core::{Color, sgf};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::needs::{Needs, program};

const NAME: &str = "</script><img src=x onerror=\"top.hacked=1\">&amp; 秀策 ] <!--";

/// A GET is for a file of the folder, and a POST is what the driver saw.
fn answer(stream: TcpStream, folder: &std::path::Path, seen: &Sender<Vec<u8>>) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let length =
        head.iter().find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    if head.first()?.starts_with("POST") {
        return seen.send(body).ok();
    }
    let text =
        std::fs::read_to_string(folder.join(&head[0].split(' ').nth(1)?[1..])).unwrap_or_default();
    let text = text.replacen(
        "<head>",
        "<head><script>onerror = (it) => top.seen.errors.push(it)</script>",
        1,
    );
    write!(&stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{text}").ok()
}

fn drive(sandbox: &Sandbox, mut browser: Command) -> Value {
    sandbox.write("driver.html", format!("<body><script>{}</script>", include_str!("driver.js")));
    let (server, (sender, seen)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let (address, folder) =
        (format!("http://{}/driver.html", server.local_addr().unwrap()), sandbox.path(""));
    std::thread::spawn(move || {
        for stream in server.incoming().flatten() {
            let (folder, sender) = (folder.clone(), sender.clone());
            std::thread::spawn(move || answer(stream, &folder, &sender));
        }
    });
    browser.arg(address).env("HOME", sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = browser.process_group(0).spawn().unwrap();
    let seen = seen.recv_timeout(Duration::from_secs(180));
    kill_process_group(Pid::from_child(&child), Signal::KILL).unwrap();
    child.wait().unwrap();
    serde_json::from_slice(&seen.expect("the driver reports")).unwrap()
}

pub(crate) fn the_pages_work_in_chromium() -> Needs {
    let sandbox = Sandbox::new();
    let mut chromium =
        Command::new(program(&std::env::var("CHROMIUM").unwrap_or("chromium".into()))?);
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--remote-debugging-port=0",
    ]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    check(&sandbox, chromium);
    Ok(())
}

pub(crate) fn the_pages_work_in_firefox() -> Needs {
    let sandbox = Sandbox::new();
    // This keeps it from calling on any other host.
    sandbox.write("profile/user.js", "user_pref(\"network.dns.disabled\", true);");
    let mut firefox = Command::new(program(&std::env::var("FIREFOX").unwrap_or("firefox".into()))?);
    firefox.args(["--headless", "--no-remote", "--profile"]).arg(sandbox.path("profile"));
    check(&sandbox, firefox);
    Ok(())
}

fn check(sandbox: &Sandbox, browser: Command) {
    let players = format!("'{NAME}' = 'mcts:playouts=16'\na = 'random'\nb = 'mcts:playouts=4'");
    let terms = "size = 7\ngames = 6\nhandicap = 2\nrules = 'tromp-taylor'";
    sandbox.write("run.toml", format!("{terms}\n[players]\n{players}"));
    sandbox.ok("run run.toml --out run");
    sandbox.ok("league league v1=heuristic v2=heuristic:temperature=3 --reference random --size 5 --komi 7.5 --games 40");
    sandbox.ok("handicap a=random b=random --size 7 --games 30 --out stones");
    sandbox
        .ok("tune heuristic --param temperature=0.1..3 --size 5 --komi 7.5 --games 40 --out tuned");
    sandbox.ok("match rank:9k rank:1d rank:10k --size 3 --komi 7.5 --games 2 --out rungs");
    sandbox.ok("report run league --out both.html");
    let stones = "AB[bd][cc][dc][ec][fd][ce][fe][de]AW[cd][dd][ed][ef][ff][df][cf][bf][gf][af]";
    sandbox.write("game.sgf", format!("(;SZ[7]{stones};B[aa];W[ee])"));
    let review = sandbox.json("review game.sgf --out review");
    sandbox.write("a.sgf", "(;SZ[5]AB[aa]AW[ee](;B[bb]C[RIGHT])(;B[cc];W[bb]))");
    sandbox.ok("suite mcts:playouts=1000 a.sgf --seeds 1 --out suite");
    let seen = drive(sandbox, browser);

    assert_eq!(seen["errors"], json!([]));
    assert_eq!([&seen["hacked"], &seen["loads"]], [0, 0], "nothing is run or fetched");
    assert!(seen["names"].as_array().unwrap().contains(&json!(NAME)), "{}", seen["names"]);
    assert_eq!(seen["faults"], json!([]), "on a phone nothing is clipped or too small");
    assert_eq!(seen["saved"], json!({ "file": "ratings.svg", "root": "svg", "has_key": true }));
    assert_eq!(seen["steps"], json!([0, 1, 2, 1, 11, 1, 0]));
    assert_eq!(seen["graph_lines"], 1, "one of the two players has win rates");
    assert_eq!(seen["opinions"], json!(["as Black saw it", "as White saw it"]));
    assert_eq!(
        seen["addresses"],
        json!({
            "opened": "#game-0", "after_back": "", "after_close": ["", false],
            "linked": "Game 1, Move 3", "missing": "This page has no game 77.", "of_two_runs": "Game 2-5, Move 1",
        })
    );
    let worst = &review["mistakes"][0];
    assert_eq!(seen["review"]["address"], format!("#game-1/{}", worst["move"]));
    assert!(
        seen["review"]["advice"]
            .as_str()
            .unwrap()
            .contains(&format!("{} was better", worst["best"].as_str().unwrap()))
    );
    assert!(seen["review"]["numbered"].as_u64().unwrap() >= 1 || worst["best"] == "pass");

    let line = worst["variation"].as_array().unwrap();
    assert!(seen["review"]["advice"].as_str().unwrap().contains("E3, which captures 3"));
    let end = format!("Step {0} of {0}", line.len());
    assert!(seen["review"]["at_the_end"].as_str().unwrap().contains(&end), "{}", seen["review"]);
    assert!(
        seen["review"]["bottom"].as_f64() < Some(640.0),
        "the advice and the steps are on the first screen"
    );
    assert_eq!(seen["suite"], json!({ "stones": 4, "numbered": ["1", "2"], "marked": 1 }));

    let rungs = ["rank:10k", "rank:9k", "rank:1d"];
    assert_eq!(seen["rungs"], json!([rungs, rungs]), "the filter and the list go by strength");
    let lengths: Vec<u64> = serde_json::from_value(seen["sorted"].clone()).unwrap();
    assert!(lengths.len() == 18 && lengths.iter().rev().is_sorted(), "{lengths:?}");
    check_games(sandbox, &seen);
}

/// The viewer has its own code for captures, suicide and SGF, which must agree with the referee's.
fn check_games(sandbox: &Sandbox, seen: &Value) {
    let (games, mut lost_by_a) = (seen["games"].as_object().unwrap(), Vec::new());
    assert_eq!(games.len(), 18);
    for (id, shown) in games {
        let record = sgf::read(sandbox.read(&format!("run/sgf/{id}.sgf")).as_bytes()).unwrap();
        let game = record.replay().unwrap();
        let ours = Color::BOTH.map(|color| {
            Vec::from_iter(game.board().stones(color).iter().map(|it| it.to_string()))
        });
        assert_eq!(shown["stones"], json!(ours), "game {id}");
        let saved = sgf::read(shown["sgf"].as_str().unwrap().as_bytes()).unwrap();
        let terms = |it: &sgf::Record| {
            (
                it.komi,
                it.rules,
                it.handicap,
                it.info.result,
                it.info.black.clone(),
                it.info.white.clone(),
            )
        };
        assert_eq!(
            (terms(&saved), saved.moves(), saved.replay().unwrap().board()),
            (terms(&record), record.moves(), game.board())
        );
        let loser = record
            .info
            .result
            .unwrap()
            .winner()
            .map(|it| [&record.info.white, &record.info.black][it.index()].clone());
        lost_by_a.extend((loser.flatten().as_deref() == Some("a")).then_some(id.as_str()));
    }
    assert!(!lost_by_a.is_empty());
    assert_eq!(seen["lost_by_a"], json!(lost_by_a));
    assert_eq!(
        seen["returned"],
        json!({ "filters": ["a", "", "lost", ""], "listed": lost_by_a, "saved": lost_by_a })
    );
    assert_eq!((&seen["a_against_b"], &seen["void"]), (&json!(6), &json!(0)));
}
