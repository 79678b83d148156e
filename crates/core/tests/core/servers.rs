//! GIB, NGF and UGF, each held to the same game in SGF.

use oteai_core::sgf::{self, Reader, Record, SgfError};
use oteai_core::{Color, Encoding};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const SGF: &str =
    "(;SZ[19]HA[2]KM[0]PB[Ann Alder]PW[Bo]RE[W+3]DT[2024-03-04]AB[pd][dp];W[qp];B[cd];W[])";
const GIB: &str = r"\HS
\[GAMEWHITENAME=Bo (2D)\]
\[GAMEBLACKNAME=Ann Alder (1K)\]
\[GAMEINFOMAIN=GBKIND:3,GRLT:1,ZIPSU:30,DUM:0,GONGJE:0,TCNT:3\]
\[GAMEINFOSUB=GNAME:Free,GDATE:2024- 3- 4-19-29-25\]
\[WUSERINFO=WID:Bo,WLV:19\]
\HE
\GS
2 1 0
4 0 &4
INI 0 1 2 &4
STO 0 2 2 16 15
STO 0 3 1 2 3
SKI 0 4
\GE
";
const NGF: &str = "Club night
19
Bo          2D*
Ann Alder   1K*
club
2
0
0
20240304 [19:29]
5
White wins by 3!
3
PMABWRQQR
PMACBDEED
PMADWAAAA
";
const UGF: &str = "[Header]
Lang=SJIS
Date=2024/03/04,19:29:00,2024/03/04,20:00:00
Size=19
Hdcp=2,0.00
Winner=W,3.00
CoordinateType=IGS
PlayerB=Ann Alder,1k,,
PlayerW=Bo,2d,,
[Data]
PP,B1,0,0
DD,B1,0,0
QD,W1,1,0
CP,B1,2,0
YA,W1,3,0
[ReviewNode]
AA,B1,4,0
";

fn read(text: &str) -> Record {
    sgf::read(text.as_bytes()).unwrap()
}

#[test]
fn each_format_gives_the_game_that_sgf_does() {
    let facts = |record: &Record| {
        let (info, game) = (record.info.clone(), record.replay().unwrap());
        let play = (record.moves().to_vec(), *game.board(), record.komi, record.handicap);
        (play, info.black, info.white, info.result, info.date, record.warnings.clone())
    };
    for text in [GIB, NGF, UGF] {
        for text in [text.to_owned(), text.replace('\n', "\r\n"), format!("\u{feff}{text}\n\n")] {
            let record = read(&text);
            assert_eq!(facts(&record), facts(&read(SGF)), "{text}");
            assert_eq!(record.replay_to(0).unwrap().to_play(), Color::White);
            let ranks = [record.info.black_rank, record.info.white_rank];
            let ranks =
                ranks.map(|it| oteai_core::RankName::of_player(&it.unwrap()).unwrap().to_string());
            assert_eq!(ranks, ["1k", "2d"]);
        }
    }
}

#[test]
fn results_and_komis_are_read_as_each_server_writes_them() {
    for (text, result) in [
        (GIB.replace("GRLT:1", "GRLT:7"), "B+T"),
        (GIB.replace("GRLT:1", "GRLT:4"), "W+R"),
        (GIB.replace("GRLT:1", "GRLT:255"), ""),
        (NGF.replace("wins by 3!", "loses on time"), "B+T"),
        (NGF.replace("wins by 3!", "Win 6.5 >> White(63):Black(50)"), "W+6.5"),
        (NGF.replace("White wins by 3!", "黒中押し勝ち!"), "B+R"),
        (UGF.replace("W,3.00", "B,C"), "B+R"),
        (UGF.replace("W,3.00", "D,"), "0"),
    ] {
        assert_eq!(read(&text).info.result.map(|it| it.to_string()).unwrap_or_default(), result);
    }
    assert_eq!(read(&NGF.replace("2\n0\n0\n", "0\n0\n6\n")).komi.unwrap().points(), 6.5);
}

#[test]
fn the_third_stone_of_an_ngf_file_is_in_the_corner_that_nobody_plays() {
    for (reply, stone) in [("QQQQ", "D16"), ("EEEE", "Q4")] {
        let record = read(&NGF.replace("club\n2", "club\n3").replace("RQQR", reply));
        assert_eq!(record.replay().unwrap().board().get(super::at(stone)), Some(Color::Black));
    }
}

#[test]
fn a_name_is_in_the_encoding_that_is_declared_or_named() {
    let with_name = |text: &str, name: &[u8]| {
        let (before, after) = text.split_once("Ann Alder").unwrap();
        [before.as_bytes(), name, after.as_bytes()].concat()
    };
    let tanaka = b"\x93\x63\x92\x86";
    assert_eq!(sgf::read(&with_name(UGF, tanaka)).unwrap().info.black.unwrap(), "田中");
    for bytes in [GIB, NGF].map(|text| with_name(text, tanaka)) {
        assert!(matches!(sgf::read(&bytes), Err(SgfError::Misfit { .. })));
        let mut reader = Reader::new(&bytes[..], "shift_jis".parse::<Encoding>().unwrap()).unwrap();
        assert_eq!(reader.next().unwrap().unwrap().info.black.unwrap(), "田中");
    }
}

#[test]
fn a_damaged_record_is_refused_or_warned_of() {
    for (text, problem) in [
        (GIB.replace("16 15", "16 19"), "line 12: `STO 0 2 2 16 19` is off the 19x19 board"),
        (GIB.repeat(2), "second game"),
        (NGF.repeat(2), "second game"),
        (UGF.repeat(2), "second game"),
        (NGF.replace("club\n", ""), "twelve lines"),
        (NGF.replace("RQQR", "RQRR"), "not a move"),
        (UGF.replace("Hdcp=2,0.00", "Hdcp=0,6,5"), "not a handicap and a komi"),
        (UGF.replace("Size=19", "Crypt=9666,X"), "enciphered"),
    ] {
        let error = sgf::read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    for text in [GIB.replace("\\GE", ""), NGF.replace("\n3\n", "\n90\n")] {
        assert!(read(&text).warnings[0].contains("cut short"));
    }
}

#[test]
fn no_change_of_bytes_makes_a_reader_panic() {
    let mut rng = Pcg64::seed_from_u64(1);
    for text in [GIB, NGF, UGF].repeat(3000) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..3 {
            let at = rng.random_range(0..bytes.len());
            bytes[at] =
                if rng.random() { rng.random() } else { bytes[rng.random_range(0..bytes.len())] };
        }
        if let Ok(record) = sgf::read(&bytes) {
            assert_eq!(record.notes().len(), record.moves().len());
            drop(record.replay());
        }
    }
}
