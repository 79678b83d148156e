//! report.html and its charts as files.

use crate::common::Sandbox;

/// The names of a run's charts, each of which must be a sound SVG file and be on the page too.
fn charts(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let written = sandbox.json(&format!("report {run} --svg {run}-svg"));
    let page = sandbox.read(written["report"].as_str().unwrap());
    let name = |path: &serde_json::Value| {
        let svg = sandbox.read(path.as_str().unwrap());
        assert!(svg.starts_with("<svg xmlns=") && page.contains(&svg), "{path}");
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{path}: {svg}");
        path.as_str().unwrap().rsplit('/').next().unwrap().replace(".svg", "")
    };
    written["charts"].as_array().unwrap().iter().map(name).collect()
}

/// What a chart shows, without the texts that show only on hovering.
fn words(svg: &str) -> String {
    let texts = svg.split("<text ").skip(1).map(|it| it.split(['>', '<']).nth(1).unwrap().trim());
    texts.collect::<Vec<_>>().join(" ")
}

/// The part of a page from one mark to the next.
fn part<'a>(page: &'a str, from: &str, to: &str) -> &'a str {
    page.split_once(from).unwrap().1.split_once(to).unwrap().0
}

/// The number of games that the page lists, and those that it has details of.
fn listed(page: &str) -> (usize, Vec<serde_json::Value>) {
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    (data["index"].as_array().unwrap().len() / 7, data["games"].as_array().unwrap().clone())
}

#[test]
fn each_kind_of_run_opens_with_its_answer_and_has_its_charts() {
    let sandbox = Sandbox::new();
    let players = "a=random b=heuristic c=mcts:playouts=16";
    for (run, (command, first)) in [
        (format!("match {players} --games 4"), "ratings cost"),
        ("match heuristic random --sprt 0,100 --games 40".into(), "sprt ratings cost"),
        (format!("handicap {players} --games 40"), "ladder handicap-1"),
        ("handicap a=random b=heuristic --anchor b=15k --games 40".into(), "ladder handicap-1"),
        ("handicap random --games 60".into(), "komi-1"),
        (
            "tune mcts:playouts=8 --param playouts=4..32 --param policy=light,pattern --games 60"
                .into(),
            "effect-playouts effect-policy",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let printed = sandbox.ok(&format!("{command} --size 7 --out {run}")).stdout;
        let page = sandbox.read(&format!("{run}/report.html"));
        assert!(
            page.contains(&format!("<h1>{}</h1>", printed.lines().next().unwrap())),
            "{command}"
        );
        let names = charts(&sandbox, &run.to_string()).join(" ");
        for name in names.split(' ') {
            let shown = words(&sandbox.read(&format!("{run}-svg/{name}.svg")));
            let players = ["a", "b", "c", "heuristic", "random", "mcts:playouts=8"];
            let named = shown.split([' ', '.', ',']).filter(|word| players.contains(word));
            assert!(named.count() > 0, "{name}.svg of `{command}` names no player: {shown}");
        }
        assert!(names.starts_with(first) && names.ends_with("lengths"), "{command}: {names}");
        assert!(
            page == sandbox.read(&format!("{run}/report.html")),
            "`report` gives the same page"
        );
    }
}

#[test]
fn a_perfect_score_is_drawn_as_a_bound_and_not_as_a_rating() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "match mcts:playouts=200,policy=light,resign=false random --size 7 --games 6 --out run",
    );
    charts(&sandbox, "run");
    let svg = sandbox.read("run-svg/ratings.svg");
    assert!(
        svg.contains("at least") && svg.contains("at most") && !svg.contains("<circle"),
        "{svg}"
    );
}

#[test]
fn the_winner_of_every_game_is_above_the_loser_however_few_they_are() {
    let sandbox = Sandbox::new();
    sandbox.ok("match winner=mcts:playouts=100 loser=random --size 7 --games 2 --out run");
    charts(&sandbox, "run");
    let svg = sandbox.read("run-svg/cost.svg");
    let depth = |name: &str| -> f64 {
        let before = svg.split_once(&format!(">{name}</text>")).unwrap().0;
        before.rsplit_once(" y=\"").unwrap().1.split('"').next().unwrap().parse().unwrap()
    };
    assert!(depth("winner") + 100.0 < depth("loser"), "{svg}");
}

#[test]
fn a_page_says_what_is_unfinished_and_what_a_test_leaves_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("match random heuristic --size 5 --games 10 --shard 1/2 --out half");
    assert!(
        sandbox.read("half/report.html").contains("This run is not finished: it has 5 of 10 games")
    );
    let test = sandbox.json("match heuristic random --size 7 --sprt 0,100 --round 40 --out test");
    let (page, tested) =
        (sandbox.read("test/report.html"), 2 * test["sprt"]["pairs"].as_u64().unwrap());
    let header = page.split_once("</header>").unwrap().0;
    let elo = |name: &str| {
        let player = test["players"].as_array().unwrap().iter().find(|it| it["name"] == name);
        ["elo", "elo_low"].map(|key| player.unwrap()[key].as_f64())
    };
    let gain = part(header, "The gain of heuristic over random is ", " Elo");
    match (elo("heuristic"), gain.strip_prefix("at least ")) {
        ([_, Some(low)], Some(bound)) => {
            assert!((bound.parse::<f64>().unwrap() - 2.0 * low).abs() < 1.0)
        }
        ([elo, _], _) => assert!((gain.parse::<f64>().unwrap() - 2.0 * elo.unwrap()).abs() < 1.0),
    }
    assert!(header.contains("for an unbiased Elo") && !header.contains("is not finished"));
    assert!(
        header.contains(&format!("The test counts {tested} games, and the Elo {}", test["games"]))
    );

    sandbox.ok("report half test test --out all.html");
    let (page, rated) = (sandbox.read("all.html"), sandbox.json("rate half test"));
    assert!(page.contains(&format!(
        "<h1>{}</h1>",
        rated["answer"].as_str().unwrap().lines().next().unwrap()
    )));
    assert!(page.contains("Run 1 is not finished") && rated["games"] == listed(&page).0);
    sandbox.refused("report half test --out half/games.csv", &["must end in .html"]);
}

#[test]
fn the_handicap_caption_follows_the_rules_and_the_margins_say_what_they_lack() {
    let sandbox = Sandbox::new();
    // A stone is worth 10 points, and two without komi are worth one and a half, less White's points.
    for (rules, place) in [("japanese", "1.5."), ("aga", "1.4, as"), ("chinese", "1.3, as")] {
        let terms = format!("--size 7 --komi 5 --rules {rules} --games 30 --out {rules}");
        let player = "mcts:playouts=40,priors=weights";
        sandbox.ok(&format!("handicap a={player} b={player},rave=0 {terms}"));
        let page = sandbox.read(&format!("{rules}/report.html"));
        assert!(page.contains(&format!("Two stones with komi 0 are at {place}")), "{rules}");
    }
    sandbox.ok("match a=mcts:playouts=40 b=heuristic --size 7 --games 20 --out run");
    charts(&sandbox, "run");
    let mut rows = csv::Reader::from_path(sandbox.path("run/games.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        rows.deserialize().flatten().collect();
    let [black, white] = ["B", "W"].map(|side| {
        rows.iter().filter(|it| it["reason"] == "resign" && it["winner"] == side).count()
    });
    let (shown, all) = (words(&sandbox.read("run-svg/margins.svg")), black + white);
    assert!(
        shown.contains(&format!("{all} resigned (Black won {black}, White {white})")),
        "{shown}"
    );
}

#[test]
fn a_tuning_page_has_its_table_and_no_line_that_peaks_elsewhere_by_chance() {
    let (sandbox, mut lines) = (Sandbox::new(), Vec::new());
    for seed in 1..=4 {
        let terms = format!("--size 5 --games 400 --seed {seed} --out {seed}");
        let found = sandbox.json(&format!("tune heuristic --param temperature=0.05..3 {terms}"));
        let (param, page) = (&found["params"][0], sandbox.read(&format!("{seed}/report.html")));
        let table = part(&page, "<section id=\"details\">", "</section>");
        assert!(table.contains(&format!("\"Best\">{}<", param["best"])), "{table}");
        let chart = part(&page, "<figure id=\"effect-temperature\">", "</svg>");
        assert!(words(chart).contains(&format!("chosen: {} ", param["best"])));
        let curve = param["curve"].as_array().unwrap();
        let rises = |key: &str| curve.iter().any(|it| it[key].as_f64().unwrap() >= 0.5);
        lines.push(chart.contains("stroke-linejoin"));
        assert_eq!(lines.last(), Some(&(!rises("elo") || rises("elo_low"))));
        assert_eq!(words(chart).contains("No value is shown to be better"), !rises("elo_low"));
    }
    assert!(lines.contains(&true) && lines.contains(&false), "{lines:?}");
}

#[test]
fn a_league_page_says_which_version_a_weak_one_is_weaker_than() {
    let sandbox = Sandbox::new();
    let found =
        sandbox.json("league run v1=mcts:playouts=30 v2=random v3=heuristic --size 5 --games 40");
    assert_eq!(found["versions"][1]["regression"]["over"], "v1");
    charts(&sandbox, "run");
    assert!(words(&sandbox.read("run-svg/versions.svg")).contains("v2 is weaker than v1."));
    let page = sandbox.read("run/report.html");
    let row = part(part(&page, "<section id=\"details\">", "</section>"), ">v2</th>", "</tr>");
    assert!(row.contains("\"Weaker than\">v1<"), "{row}");
}

#[test]
fn void_games_and_repeats_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.ok("match random heuristic --games 3 --move-limit 10 --out void");
    assert_eq!(charts(&sandbox, "void"), ["lengths"]);
    assert!(sandbox.read("void/report.html").contains("3 of 3 games: move-limit 3."));
    sandbox.ok("match random heuristic --size 2 --games 200 --out tiny");
    assert!(sandbox.read("tiny/report.html").contains("of the 200 games repeated an earlier one"));
}

#[test]
fn a_run_with_no_games_or_no_records_still_has_a_report() {
    let sandbox = Sandbox::new();
    sandbox.ok("match random heuristic --size 5 --games 2 --out run");
    std::fs::remove_dir_all(sandbox.path("run/sgf")).unwrap();
    sandbox.ok("report run");
    assert_eq!(listed(&sandbox.read("run/report.html")).0, 2);
    sandbox.write(
        "run/games.csv",
        format!("{}\n", sandbox.read("run/games.csv").lines().next().unwrap()),
    );
    assert!(charts(&sandbox, "run").is_empty());
    sandbox.refused("report nowhere", &["nowhere", "not a run folder"]);
}

/// Plays this many random games, and checks that the page is small and says what it left out.
fn assert_sampled(size: u32, games: u64, total: &str) {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("match a=random b=random --size {size} --games {games} --out run"));
    let page = sandbox.read("run/report.html");
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
    assert!(page.contains(&format!("sample of 5,000 of the {total} games")));
    let (all, listed) = listed(&page);
    assert_eq!(all as u64, games);
    assert!(listed.iter().all(|game| game["record"]["moves"].is_string()));
    let late = listed.iter().filter(|game| game["id"].as_u64().unwrap() >= games / 2).count();
    assert!((2350..2650).contains(&late), "{late} of the sample are from the second half");
    eprintln!("{total} games on {size}x{size}: {} bytes", page.len());
}

#[test]
fn a_long_list_is_sampled_evenly_and_says_so() {
    assert_sampled(5, 12_000, "12,000");
}

#[test]
#[ignore = "plays 100,000 games"]
fn a_hundred_thousand_games_stay_under_five_megabytes() {
    assert_sampled(9, 100_000, "100,000");
}
