//! Every command reads the same files, packed in the same ways.

use std::io::{Cursor, Write};

use serde_json::json;

use super::game;
use crate::common::Sandbox;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes).and_then(|()| packer.finish()).unwrap()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let methods = [zip::CompressionMethod::Deflated, zip::CompressionMethod::Stored];
    for (&(name, bytes), method) in files.iter().zip(methods.into_iter().cycle()) {
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        archive.start_file(name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The games `cc`, `cb` and `bb`, as the `xz` program packed them.
const XZ: &[u8] = include_bytes!("../../fixtures/three-games.sgf.xz");

#[test]
fn every_command_finds_three_games_however_they_are_packed() {
    let [a, b, c] = ["cc", "cb", "bb"].map(|first| game(first).into_bytes());
    let (packed, litter) = (gzip(&b), game("aa").into_bytes());
    let files: [(&str, &[u8]); 5] = [
        ("./games/a.sgf", &a),
        ("games/b.SGF.gz", &packed),
        ("games/c.txt", &c),
        ("__MACOSX/._a.sgf", &litter),
        ("README", b"Three games (;-)"),
    ];
    let sandbox = Sandbox::new();
    for (name, bytes) in [
        ("games.sgf.xz", XZ.to_vec()),
        ("games.zip", zip(&files)),
        ("games.tgz", gzip(&tar(&files))),
        ("games.tar", tar(&[("old.zip", &zip(&[("all.xz", XZ)]))])),
    ] {
        let (folder, file) = (format!("in-{name}"), format!("in-{name}/deep/{name}"));
        sandbox.write(&file, bytes);
        assert_eq!(sandbox.json(&format!("rate {file} {folder}"))["duplicates"], 3, "{name}");
        for command in [
            format!("rate {folder}"),
            format!("review {folder} --with mcts:playouts=5"),
            format!("convert {folder} --out data-{name}"),
            format!("learn {folder} --epochs 1 --out weights"),
        ] {
            assert_eq!(sandbox.json(&command)["games"], 3, "{command}");
        }
        assert_eq!(sandbox.json(&format!("show {file} --game 3"))["black"], json!(["B4"]));
        sandbox.refused(&format!("score {file} --game 4"), &["the games are 1 to 3"]);
        let book = format!("match random heuristic --size 5 --games 8 --openings {folder}");
        assert_eq!(sandbox.json(&book)["openings"], 3, "{name}");
        sandbox.write("commands", format!("loadsgf {file}\nplay b C3\n"));
        let mut engine = sandbox.command("gtp random");
        let said = engine.stdin(std::fs::File::open(sandbox.path("commands")).unwrap()).output();
        let said = String::from_utf8(said.unwrap().stdout).unwrap();
        assert!(said.starts_with('=') && said.contains("? illegal move"), "{said}");
    }
}

#[test]
fn an_archive_may_hold_tables_and_a_damaged_one_is_refused() {
    let sandbox = Sandbox::new();
    let (record, table) = (game("cc"), b"black,white,winner\nAnn,Bo,W\n");
    let files: [(&str, &[u8]); 2] = [("a.sgf", record.as_bytes()), ("club.csv", table)];
    sandbox.write("all.zip", zip(&files));
    assert_eq!(sandbox.json("rate all.zip")["games"], 2);
    let (whole, mut deep) = (gzip(&tar(&files)), record.clone().into_bytes());
    (0..7).for_each(|_| deep = gzip(&deep));
    for (name, bytes, cause) in [
        ("cut.tar.gz", &whole[..whole.len() - 4], "cannot read it"),
        ("cut.zip", &zip(&files)[..100], "cannot read it"),
        ("cut.sgf.xz", &XZ[..XZ.len() - 30], "cannot read it"),
        ("deep.sgf.gz", &deep, "more than 6 times"),
    ] {
        sandbox.write(&format!("in-{name}/{name}"), bytes);
        sandbox.write(&format!("in-{name}/good.sgf"), &record);
        sandbox.refused(&format!("rate in-{name}"), &[name, cause]);
        sandbox.refused(&format!("review in-{name}"), &[name, cause]);
    }
}

#[test]
fn files_in_other_formats_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("games/panda.ugz", "PP");
    sandbox.refused("convert games --out data", &["no SGF file", "panda.ugz"]);
    sandbox.refused("show games/panda.ugz", &["not read"]);
    sandbox.write("games/more.zip", zip(&[("a.sgf", game("cc").as_bytes()), ("b.ods", b"19")]));
    sandbox.write("games/b.sgf", game("bb"));
    for command in ["rate games", "review games", "convert games --out data", "learn games --out w"]
    {
        let ran = sandbox.ok(command);
        assert!(ran.stderr.contains("2 files") && ran.stderr.contains("more.zip/b.ods"), "{ran:?}");
    }
    let rated = sandbox.json("rate games");
    assert_eq!(rated["unread_files"], json!(["games/panda.ugz", "games/more.zip/b.ods"]));
    assert!(rated["answer"].as_str().unwrap().contains("leaves out 2 files"), "{rated}");
}

#[test]
fn a_server_s_own_format_is_read_wherever_sgf_is() {
    let sandbox = Sandbox::new();
    let ugf = "[Header]\nSize=5\nHdcp=0,0.5\nWinner=B,C\nPlayerB=Ann\nPlayerW=Bo\n[Data]\nCC,B1,1,0\nEE,W1,2,0\n";
    let ngf = "Game\n5\nBo\nAnn\n\n0\n0\n0\n20240304\n5\nBlack wins by resign!\n2\nPMABBCCCC\nPMACWFFFF\n";
    sandbox.write("games/unnamed", ugf);
    sandbox.write("games/more.zip", zip(&[("b.NGF", ngf.as_bytes())]));
    assert_eq!(sandbox.json("rate games")["games"], 2);
    assert_eq!(sandbox.json("review games")["games"], 2);
    assert_eq!(sandbox.json("show games/more.zip")["black"], json!(["B4"]));
    sandbox.ok("match random heuristic --size 5 --games 2 --openings games");
}

#[test]
fn a_record_that_declares_no_encoding_needs_the_flag_unless_only_a_comment_suffers() {
    let sandbox = Sandbox::new();
    let latin = |text: String| text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    sandbox.write("name.sgf", latin((game("cc") + &game("bb")).replace("Ann", "Zoë")));
    sandbox.write("comment.sgf", latin((game("cc") + &game("bb")).replace(";W", "C[olé];W")));
    for (at, command) in [
        "show",
        "score",
        "play random --from",
        "rate",
        "review",
        "convert --out data",
        "learn --out w",
    ]
    .iter()
    .enumerate()
    {
        let command = command.replace("data", &format!("data-{at}"));
        sandbox.refused(&format!("{command} name.sgf"), &["not UTF-8", "--encoding"]);
        sandbox.ok(&format!("{command} name.sgf --encoding windows-1252"));
        let command = command.replace("data", "other");
        assert!(
            sandbox.ok(&format!("{command} comment.sgf")).stderr.contains("--encoding"),
            "{command}"
        );
    }
    assert_eq!(sandbox.json("show name.sgf --encoding latin1")["black_player"], "Zoë");
    sandbox.ok("match random heuristic --size 5 --games 2 --openings name.sgf");
    sandbox.write("wide.sgf", Vec::from_iter(game("cc").encode_utf16().flat_map(u16::to_be_bytes)));
    sandbox.refused("show wide.sgf", &["NUL", "--encoding utf-16be"]);
    assert_eq!(sandbox.json("show wide.sgf --encoding utf-16be")["moves"], 2);
}

#[test]
fn an_experiment_file_is_utf_8_but_for_its_comments() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", b"# caf\xe9\n[players]\na = 'random'\nb = 'random'\n");
    sandbox.ok("run a.toml --dry-run");
    sandbox.write("a.toml", b"# caf\xe9\n[players]\n'Zo\xeb' = 'random'\nb = 'random'\n");
    sandbox.refused("run a.toml --dry-run", &["line 3", "not UTF-8"]);
}
