//! `rate` for a club: its ranks, its page, and the files that it keeps.

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::records::zip;

/// Four ranks apart.
const MEMBERS: [(&str, i32); 4] = [("Ann", 21), ("Bo", 17), ("Cy", 13), ("=Di <b>", 9)];
const LIST: &str = "name,rank\nAnn,2d\nBo,3k\nCy,7k\n=Di <b>,11k\n";

/// Ten months of games in which the stones are right, and each pair shares the wins. `date` spells
/// a day of the month and a month.
fn season(date: impl Fn(u32, u32) -> String) -> String {
    let mut text = "date,black,white,size,handicap,komi,result\n".to_owned();
    for (month, day) in (1..=10).flat_map(|month| [(month, 4), (month, 11)]) {
        for (black, white) in
            [(1, 0), (2, 1), (3, 2), (2, 0), (3, 1)].map(|it| (MEMBERS[it.0], MEMBERS[it.1]))
        {
            for result in ["B+R", "W+3.5"] {
                let (date, stones) = (date(day, month), white.1 - black.1 + 1);
                text += &format!("{date},{},{},19,{stones},6.5,{result}\n", black.0, white.0);
            }
        }
    }
    text
}

fn club() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("season.csv", season(|day, month| format!("2024-{month:02}-{day:02}")));
    sandbox.write("members.csv", LIST);
    sandbox
}

fn each(rated: &Value, key: &str) -> Value {
    rated["players"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn handicaps_by_rank_give_ranks_unless_elo_is_asked_for() {
    let sandbox = club();
    let plain = sandbox.json("rate season.csv");
    let above = |at: usize| plain["players"][at]["ranks_above_average"].as_f64().unwrap().round();
    assert_eq!([0, 1, 2, 3].map(above), [6.0, 2.0, -2.0, -6.0]);
    assert!(plain["players"][0]["elo_low"].as_f64().unwrap() > 0.0 && plain["strongest"] == "Ann");
    assert_eq!(
        each(&sandbox.json("rate season.csv --anchor Cy=22k"), "rank"),
        json!(["14k", "18k", "22k", "26k"])
    );
    assert_eq!(each(&sandbox.json("rate season.csv --elo"), "elo"), json!([0.0, 0.0, 0.0, 0.0]));
    sandbox.refused("rate season.csv --ranks members.csv --elo", &["--ranks", "--elo"]);
    sandbox.refused("rate season.csv --anchor Anne=2d", &["did you mean `Ann`"]);
}

#[test]
fn programs_keep_their_elo_whatever_their_handicaps() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "handicap a=random b=heuristic c=mcts:playouts=10 --size 7 --grid 3 --games 6 --out run",
    );
    for paths in ["run", "run/games.csv", "run/sgf"] {
        let rated = sandbox.json(&format!("rate {paths}"));
        assert_eq!(rated, sandbox.json(&format!("rate {paths} --elo")));
    }
    assert!(sandbox.json("rate run --ranks none")["boards"].is_array());
}

#[test]
fn games_overrule_a_declared_rank() {
    let sandbox = club();
    sandbox.write(
        "members.csv",
        "Our club\n\nRank;Name\n2 dan;ANN\n9k;Bo\n7k;Cy\n11k;=Di <b>\n30k;Una\n;Guest\n",
    );
    let rated = sandbox.json("rate season.csv --ranks members.csv");
    assert_eq!(each(&rated, "rank"), json!(["2d", "3k", "7k", "11k", "30k"]));
    assert_eq!(each(&rated, "declared"), json!(["2d", "9k", "7k", "11k", "30k"]));
    assert_eq!(each(&rated, "contradicted"), json!([false, true, false, false, false]));
    assert!(rated["answer"].as_str().unwrap().contains("Bo (9k, plays as 3k)"));
    assert_eq!(rated["players"][0]["course"][9]["date"], "2024-10");

    sandbox.write("members.csv", LIST.replace("Ann", "Anne"));
    assert!(
        sandbox.ok("rate season.csv --ranks members.csv").stderr.contains("`Anne` has no game")
    );
    for (list, parts) in [
        (LIST.replace("3k", "3"), ["line 3", "`rank` cannot be `3`"]),
        (format!("{LIST}Bo,1k\n"), ["line 6", "as 3k and as 1k"]),
        ("name,age\nAnn,9\n".into(), ["members.csv", "`name` and `rank`"]),
    ] {
        sandbox.write("members.csv", list);
        sandbox.refused("rate season.csv --ranks members.csv", &parts);
    }
    sandbox.refused("rate season.csv --ranks records", &["nobody has a declared rank"]);
}

#[test]
fn ranks_come_from_columns_and_from_records() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "Black,Rank,White,Rank,Result\nBo,25k,Ann,2d,W+R\nCy,4k,Ann,2d,W+F\n");
    sandbox.write("b.csv", "black,white,result,black_rank,white_rank\nBo,Ann,W+R,25 kyu,2D\n");
    sandbox.write("c.sgf", "(;PB[Bo]BR[25k?]PW[Ann]WR[2d*]RE[W+R])");
    for file in ["a.csv", "b.csv", "c.sgf"] {
        let rated = sandbox.json(&format!("rate {file} --ranks records"));
        assert_eq!(
            (each(&rated, "rank"), &rated["games"]),
            (json!(["2d", "25k"]), &json!(1)),
            "{file}"
        );
    }
}

#[test]
fn dates_are_read_as_typed_and_matter_only_to_a_club() {
    let sandbox = club();
    let clean = sandbox.json("rate season.csv");
    sandbox.write("dots.csv", season(|day, month| format!("{day}.{month}.2024")));
    sandbox.write("us.csv", season(|day, month| format!("{month}/{day}/2024")));
    assert_eq!(sandbox.json("rate dots.csv"), clean);
    assert_eq!(sandbox.json("rate us.csv --dates mdy"), clean);
    sandbox.refused("rate us.csv", &["us.csv, line 2", "ambiguous", "--dates mdy"]);
    sandbox.write("odd.csv", season(|day, _| format!("week {day}")));
    sandbox.refused("rate odd.csv", &["line 2", "`week 4`", "--dates none"]);
    assert_eq!(sandbox.json("rate odd.csv --dates none")["players"][0]["course"], json!([]));
    assert_eq!(sandbox.ok("rate odd.csv --elo").stderr, "");
}

#[test]
fn the_wall_has_a_page_and_tables_and_replaces_only_its_own() {
    let sandbox = club();
    let command = "rate season.csv --ranks members.csv --out wall";
    let rated = sandbox.json(command);
    let (ranks, games) = (sandbox.read("wall/ranks.csv"), sandbox.read("wall/handicaps.csv"));
    assert!(ranks.contains("\nAnn,2d,") && ranks.contains("\n'=Di <b>,11k,"), "{ranks}");
    assert_eq!((games.lines().count(), rated["handicaps"].as_array().unwrap().len()), (19, 18));
    assert!(games.contains("\nBo,Ann,19,5,") && games.contains("\nBo,Ann,9,2,"), "{games}");
    let page = sandbox.read("wall/ranks.html");
    assert!(
        page.contains("=Di &lt;b&gt;")
            && !page.contains("<b>")
            && page.contains("Handicaps on 13×13")
    );
    assert_eq!(sandbox.json(command), rated);

    // This season's ranks are the next one's list.
    assert_eq!(
        each(&sandbox.json("rate season.csv --ranks wall/ranks.csv"), "declared"),
        each(&rated, "rank")
    );
    sandbox.refused("rate season.csv --ranks wall/ranks.csv --out wall", &["is read"]);
    sandbox.refused("rate season.csv --out .", &["other files"]);
    sandbox.write("wall/ranks.csv", LIST);
    sandbox.refused(command, &["ranks.csv", "not replaced"]);
}

/// A workbook of these sheets. A cell that is a number is stored as one, and in column A as a date.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |text: &str, column: u8, row: usize| match (text.parse::<f64>(), column as char) {
        (Ok(_), column) => {
            format!("<c r='{column}{row}' s='{}'><v>{text}</v></c>", u8::from(column == 'A'))
        }
        (_, column) => format!(
            "<c r='{column}{row}' t='inlineStr'><is><t>{}</t></is></c>",
            text.replace('<', "&lt;")
        ),
    };
    let (mut files, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for ((name, table), id) in sheets.iter().zip(1..) {
        let rows = table.lines().zip(1..).map(|(line, row)| {
            let cells = line.split(',').zip(b'A'..).filter(|it| !it.0.is_empty());
            format!(
                "<row r='{row}'>{}</row>",
                String::from_iter(cells.map(|it| cell(it.0, it.1, row)))
            )
        });
        let sheet =
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", String::from_iter(rows));
        files.push((format!("xl/worksheets/{id}.xml"), sheet));
        names += &format!("<sheet name='{name}' sheetId='{id}' r:id='r{id}'/>");
        links += &format!(
            "<Relationship Id='r{id}' Type='{RELATION}/worksheet' Target='worksheets/{id}.xml'/>"
        );
    }
    let root =
        format!("<Relationship Id='r' Type='{RELATION}/officeDocument' Target='xl/workbook.xml'/>");
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    files.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r='{RELATION}'><sheets>{names}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zip(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_bytes()))))
}

#[test]
fn a_workbook_reads_as_its_sheets_would() {
    let sandbox = club();
    // Day 45292 is the first of January 2024, and these stay within their months.
    let games = season(|day, month| (45_292 + 30 * (month - 1) + day + 4).to_string());
    let games = format!("Our season\n\n{}", games.replacen("B+R\n", "B+R,,a note\n", 1));
    let book = workbook(&[("Members", LIST), ("Games", &games), ("Cakes", "who,when")]);
    sandbox.write("club/2024.xlsx", &book);
    sandbox.write("club/~$2024.xlsx", "Excel's lock");
    sandbox.write("club.zip", zip(&[("2024.xlsx", &book)]));
    let clean = sandbox.json("rate season.csv --ranks members.csv");
    for path in ["club/2024.xlsx", "club", "club.zip"] {
        assert_eq!(sandbox.json(&format!("rate {path} --ranks club/2024.xlsx")), clean, "{path}");
    }
    let warning = sandbox.ok("rate club").stderr;
    assert!(warning.contains("`Cakes`") && !warning.contains("Members"), "{warning}");
    sandbox.write("bad.xlsx", workbook(&[("Games", &games.replacen("W+3.5", "1-0", 1))]));
    sandbox.refused("rate bad.xlsx", &["sheet `Games`, row 5", "`1-0`"]);
    sandbox.write("cut.xlsx", &book[..book.len() / 2]);
    sandbox.refused("rate cut.xlsx", &["cut.xlsx", "cannot read it"]);
}

const EGF: &str = "; EV[Spring]
; DT[2024-03-02,2024-03-03]
; KM[6.5]
; Pl Name Rk Co Club MMS
 1 Alder Ann     1d XX Aaaa 2=  2+/w0  3=/w4  4+!w9 |10000001
 2 Le_Birch Bo   1k XX Aaaa 1   1-/b0  0+     3+/w1 |10000002
 3 Cedar Cy      4k XX Bbbb 1=  4+/w5  1=/b4  2-/b1
 4 Dogwood Di    9k XX Bbbb 0   3-/b5  0-     1-!b9
";
const SAME: &str = "date,black,black_rank,white,white_rank,size,handicap,komi,result
2024-03-02,Le Birch Bo,1k,Alder Ann,1d,19,0,6.5,W
2024-03-02,Dogwood Di,9k,Cedar Cy,4k,19,5,0.5,W
2024-03-02,Cedar Cy,4k,Alder Ann,1d,19,4,0.5,0
2024-03-02,Cedar Cy,4k,Le Birch Bo,1k,19,1,0.5,W
";

fn gotha() -> String {
    let players = [
        ("Alder", "Ann", "1D"),
        ("Le Birch", "Bo", "1K"),
        ("Cedar", "Cy", "4K"),
        ("Dogwood", "Di", "9K"),
    ];
    let games = [
        (1, "LEBIRCHBO", "ALDERANN", 0, "WHITEWINS"),
        (1, "DOGWOODDİ", "CEDARCY", 5, "WHITEWINS"),
        (2, "CEDARCY", "ALDERANN", 4, "EQUAL"),
        (3, "CEDARCY", "LEBIRCHBO", 1, "WHITEWINS"),
        (3, "DOGWOODDI", "ALDERANN", 9, "WHITEWINS_BYDEF"),
        (4, "CEDARCY", "ALDERANN", 4, "UNKNOWN"),
    ];
    let players = players.map(|(name, first, rank)| {
        format!("<Player name='{name}' firstName='{first}' rank='{rank}'/>\n")
    });
    let games = games.map(|(round, black, white, stones, result)| {
        format!("<Game roundNumber='{round}' blackPlayer='{black}' whitePlayer='{white}' handicap='{stones}' result='RESULT_{result}'/>\n")
    });
    let terms = "<GeneralParameterSet name='Spring' beginDate='2024-03-02' komi='6.5' size='19'/>";
    format!(
        "<Tournament><Players>{}</Players><Games>{}</Games>{terms}</Tournament>",
        players.concat(),
        games.concat()
    )
}

#[test]
fn a_tournament_is_the_same_in_each_format_and_counts_once() {
    let sandbox = Sandbox::new();
    sandbox.write("same.csv", SAME);
    sandbox.write("both/spring.h9", EGF);
    sandbox.write("both/spring.xml", gotha());
    sandbox.write("spring.txt", EGF.replace(" 3 Cedar", "   Cedar"));
    let players =
        |path: &str| sandbox.json(&format!("rate {path} --ranks records"))["players"].clone();
    for path in ["both/spring.h9", "both/spring.xml", "spring.txt", "both"] {
        assert_eq!(players(path), players("same.csv"), "{path}");
        assert!(sandbox.ok(&format!("rate {path}")).stderr.contains("won by default"));
    }
    // Without colours, the handicap is the difference of the ranks less the extension's digit.
    sandbox.write("short.h1", "1 Alder Ann 1d XX A 2+\n2 Cedar Cy 4k XX A 1-\n");
    sandbox.write("long.h9", "1 Alder Ann 1d XX A 2+/w3\n2 Cedar Cy 4k XX A 1-/b3\n");
    assert_eq!(players("short.h1"), players("long.h9"));
}

#[test]
fn a_tournament_that_contradicts_itself_is_refused() {
    let sandbox = Sandbox::new();
    for (from, to, parts) in [
        ("1-/b0", "1=/b0", ["line 5", "does not agree with `1=/b0` in line 6"]),
        ("1-/b0", "1-/w0", ["line 5", "does not agree"]),
        ("3-/b5", "3-/b6", ["line 7", "does not agree"]),
        ("2+/w0", "7+/w0", ["line 5", "names no other row"]),
        ("0+ ", "", ["line 6", "2 rounds"]),
        ("KM[6.5]", "KM[six]", ["KM", "six"]),
    ] {
        sandbox.write("bad.h9", EGF.replace(from, to));
        sandbox.refused("rate bad.h9", &parts);
    }
    sandbox.write("bad.xml", gotha().replace("LEBIRCHBO", "BO"));
    sandbox.refused("rate bad.xml", &["line 5", "`blackPlayer` cannot be `BO`"]);
    sandbox.write("cut.xml", &gotha()[..300]);
    sandbox.refused("rate cut.xml", &["damaged"]);
}
