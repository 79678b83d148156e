//! The manual is true: the commands in README.md and docs/ run, and so do the starter files.
//!
//! In a page, these count:
//!
//! | in the page | in this test |
//! |---|---|
//! | a line of a `sh` block, or after `$ ` in a `console` block, that starts with `oteai` | is run, and must succeed |
//! | a `toml` block whose first line is `# NAME.toml` | is saved under that name, and run |
//! | `<!-- file: NAME -->` above a block | the block is saved under that name |
//! | `<!-- not run: reason -->` above a block | its commands' flags are only checked |
//!
//! Each page has a folder of its own, with experiments/, results/ and a game.sgf in it. Commands
//! that play are cut down to a few quick games on a small board.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::common::{Ran, Sandbox, repository};

const PLAYING: [&str; 5] = ["match", "run", "league", "handicap", "tune"];
const QUICK: &str = "--size 7 --games 4 --time 0.001s/move --lag 60s";
const QUICK_RANK: &str = "--size 9 --games 4 --time 0.001s/move --lag 60s";
const GAME: &str = "(;GM[1]FF[4]SZ[9]KM[7.5]RU[Chinese]PB[Black]PW[White]RE[B+1.5]
;B[ee];W[fe];B[ed];W[fd];B[ef];W[ff];B[ec];W[fc];B[eg];W[fg];B[eb];W[fb];B[eh];W[fh];B[ea];W[fa]
;B[ei];W[fi];B[cc];W[hc];B[cg];W[hg];B[ce];W[he];B[];W[])";

#[derive(Debug, PartialEq)]
enum Step {
    Save { name: String, text: String },
    Run(Vec<String>),
    Check(Vec<String>),
}

/// The `oteai` commands of a block, as words after `oteai`, with any `> file` left on.
fn commands(language: &str, text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\\\n", " ");
    let lines = text.lines().filter_map(|line| match language {
        "sh" | "bash" => Some(line),
        "console" => line.strip_prefix("$ "),
        _ => None,
    });
    let mut commands = Vec::new();
    for line in lines.filter(|line| line.trim_start().starts_with("oteai ")) {
        let words = shell_words::split(line).unwrap_or_else(|error| panic!("{line}: {error}"));
        let parts = words.split(|word| ["&&", "|", "&", ";"].contains(&word.as_str()));
        commands.extend(
            parts.filter_map(|part| part.strip_prefix(&["oteai".to_owned()])).map(<[_]>::to_vec),
        );
    }
    commands
}

fn steps(page: &str) -> Vec<Step> {
    let (mut steps, mut lines, mut above) = (Vec::new(), page.lines(), "");
    while let Some(line) = lines.next() {
        let Some(language) = line.trim_start().strip_prefix("```") else {
            above = if line.trim().is_empty() { above } else { line.trim() };
            continue;
        };
        let text: String = lines
            .by_ref()
            .take_while(|line| line.trim() != "```")
            .flat_map(|line| [line, "\n"])
            .collect();
        let heading = text.lines().next().and_then(|line| line.strip_prefix("# "));
        let experiment = heading
            .filter(|name| language == "toml" && name.ends_with(".toml") && !name.contains(' '));
        let file = above.strip_prefix("<!-- file:").map(|name| name.trim_end_matches("-->").trim());
        let mut commands = commands(language, &text);
        commands.extend(experiment.map(|name| {
            ["run", name, "--out", &format!("{name}.run")].map(str::to_owned).to_vec()
        }));
        steps.extend(
            file.or(experiment)
                .map(|name| Step::Save { name: name.to_owned(), text: text.clone() }),
        );
        steps.extend(commands.into_iter().map(if above.starts_with("<!-- not run:") {
            Step::Check
        } else {
            Step::Run
        }));
        above = "";
    }
    steps
}

/// The command with these flags in place of its own, ahead of any words passed through.
fn with_flags(words: &[String], flags: &str) -> Vec<String> {
    let flags: Vec<String> = flags.split(' ').map(str::to_owned).collect();
    let (own, passed) =
        words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    let replaced = |at: usize| own[at].starts_with("--") && flags.contains(&own[at]);
    let kept = (0..own.len()).filter(|&at| !(replaced(at) || at > 0 && replaced(at - 1)));
    kept.map(|at| own[at].clone())
        .chain(flags.iter().cloned())
        .chain(passed.iter().cloned())
        .collect()
}

fn cut_down(words: &[String]) -> Vec<String> {
    let has = |flag: &str| words.iter().any(|word| word == flag);
    match words[0].as_str() {
        "review" => with_flags(words, "--with net:visits=2 --games 2"),
        "rank" if !has("--records") => with_flags(words, QUICK_RANK),
        "rank" => words.to_vec(),
        "run" if words[1].contains("rank") => with_flags(words, QUICK_RANK),
        "bench" => with_flags(words, "--seconds 0.02"),
        command if PLAYING.contains(&command) => {
            let smaller = [("--handicap", " --handicap 2"), ("--confirm", " --confirm 2")];
            let more: String =
                smaller.iter().filter(|(flag, _)| has(flag)).map(|(_, less)| *less).collect();
            with_flags(words, &format!("{QUICK}{more}"))
        }
        _ => words.to_vec(),
    }
}

/// Debian keeps GNU Go off the usual path.
fn search_path() -> String {
    format!("{}:/usr/games", env::var("PATH").unwrap_or_default())
}

fn execute(sandbox: &Sandbox, words: &[String]) -> Result<String, String> {
    let line = shell_words::join(words);
    let ran = Ran::from(sandbox.command(&line).env("PATH", search_path()).output().unwrap());
    if ran.status == Some(0) {
        Ok(ran.stdout)
    } else {
        Err(format!("oteai {line}\n{}", ran.stderr))
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Follows a page from top to bottom, and says how many commands it ran.
fn follow(page: &str) -> Result<usize, String> {
    let sandbox = Sandbox::new();
    for folder in ["experiments", "results"] {
        copy(&repository(folder), &sandbox.path(folder));
    }
    sandbox.write("game.sgf", GAME);
    let has_gnugo = env::split_paths(&search_path()).any(|folder| folder.join("gnugo").exists());
    let names_gnugo = |word: &String| {
        word.contains("gnugo")
            || fs::read_to_string(sandbox.path(word)).is_ok_and(|text| text.contains("gnugo"))
    };
    let (mut ran, mut stuck) = (0, false);
    for step in steps(page) {
        let (words, run) = match step {
            Step::Save { name, text } => {
                sandbox.write(&name, text);
                continue;
            }
            Step::Run(words) => (words, true),
            Step::Check(words) => (words, false),
        };
        let (words, redirect) =
            words.split_at(words.iter().position(|word| word == ">").unwrap_or(words.len()));
        // Every flag ahead of --help is read, so this catches one that cutting down would remove.
        let variable = |word: &String| {
            if word.contains(['$', '{']) && !run { "1/1".to_owned() } else { word.clone() }
        };
        execute(&sandbox, &with_flags(&words.iter().map(variable).collect::<Vec<_>>(), "--help"))?;
        if run && !stuck && !has_gnugo && words.iter().any(names_gnugo) {
            // The harness would hide what `eprintln!` prints in a test that passes.
            let note = "without GNU Go, the rest of a page has only its flags checked";
            let _ = writeln!(std::io::stderr(), "{note}");
            stuck = true;
        }
        if run && !stuck {
            let printed = execute(&sandbox, &cut_down(words))?;
            redirect.get(1).inspect(|file| sandbox.write(file.trim_start_matches('/'), &printed));
            ran += 1;
        }
    }
    Ok(ran)
}

/// The repository's files that match these patterns, each of which must find some.
fn files(patterns: &[&str]) -> Vec<PathBuf> {
    let root = glob::Pattern::escape(repository("").to_str().unwrap());
    let matching = |pattern: &&str| {
        let found: Vec<_> = glob::glob(&format!("{root}{pattern}")).unwrap().flatten().collect();
        assert!(!found.is_empty(), "there is no {pattern}");
        found
    };
    patterns.iter().flat_map(matching).collect()
}

#[test]
fn the_commands_in_the_manual_run() {
    let (mut ran, mut failures) = (0, Vec::new());
    for path in files(&["*.md", "docs/*.md", "results/README.md"]) {
        match follow(&fs::read_to_string(&path).unwrap()) {
            Ok(count) => ran += count,
            Err(failure) => {
                failures.push(format!("{}: {failure}", path.file_name().unwrap().display()))
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(ran >= 10, "only {ran} commands were found");
}

#[test]
fn a_page_with_a_wrong_command_fails() {
    let page = |above: &str, command: &str| {
        follow(&format!("{above}\n```sh\n{command} # a comment\n```\n"))
    };
    assert_eq!(
        page("", "oteai match random \\\n  random --games 1M --out a && oteai rate a > b"),
        Ok(2)
    );
    assert_eq!(page("<!-- not run: no such player -->", "oteai match random rando"), Ok(0));
    assert!(page("", "oteai match random rando").is_err());
    assert!(page("<!-- not run: slow -->", "oteai match random random --gmaes 2").is_err());
    assert!(follow("```toml\n# a.toml\nsize = 9\n```\n").is_err());
}

#[test]
fn the_examples_in_the_help_use_real_flags() {
    let sandbox = Sandbox::new();
    let overview = sandbox.ok("--help").stdout;
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = listed.filter(|&name| name != "help").collect();
    assert!(names.contains(&"completions"), "{overview}");
    for name in names {
        let help = sandbox.ok(&format!("{name} --help")).stdout;
        assert!(help.contains(&format!("  oteai {name}")), "`{name}` has no example");
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert_eq!(follow(&format!("<!-- not run: help -->\n```sh\n{examples}\n```\n")), Ok(0));
    }
}

#[test]
fn every_shipped_experiment_can_be_read() {
    let sandbox = Sandbox::new();
    for path in files(&["experiments/*.toml", "results/**/*.toml"]) {
        let file = shell_words::quote(path.to_str().unwrap());
        let command = format!("run {file} --out unused --dry-run");
        if path.ends_with("tuning/example/experiment.toml") {
            sandbox.refused(&command, &["`variance`", "only the program"]);
        } else if file.contains("kyu-ladder/rank-katrain") {
            sandbox.refused(&command, &["`py-KaTrain`", "only the program"]);
        } else if path.parent().and_then(Path::parent).is_some_and(|it| it.ends_with("katago")) {
            // KataGo's networks are not kept here.
            sandbox.refused(&command, &[".bin.gz: cannot read it"]);
        } else {
            assert!(sandbox.json(&command)["games"].as_u64() > Some(0), "{file}");
        }
    }
}

/// The part of an address that leads to a heading, as GitHub makes it.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    kept.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_in_a_page_leads_to_a_file_or_a_heading() {
    let (mut followed, mut broken) = (0, Vec::new());
    for page in files(&["*.md", "docs/*.md", "results/**/*.md"]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let leads = match heading {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(has_heading),
            };
            followed += 1;
            broken.extend((!leads).then(|| format!("{}: {link}", page.display())));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(followed > 100, "only {followed} links were found");
}

#[test]
fn each_starter_file_runs_and_so_do_its_commented_settings() {
    let sandbox = Sandbox::new();
    let written = sandbox.json("init --out new");
    let mut kinds = Vec::new();
    for file in written["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap()) {
        let quick = if file.contains("rank") { QUICK_RANK } else { QUICK };
        assert!(sandbox.json(&format!("run {file} {quick}"))["games"].as_u64() > Some(0), "{file}");
        kinds.push(sandbox.json(&format!("run {file} --out unused --dry-run"))["kind"].clone());
        let text = sandbox.read(file);
        let is_setting =
            |line: &&str| line.starts_with("# ") && line.split(' ').nth(2) == Some("=");
        for line in text.lines().filter(is_setting) {
            sandbox.write("changed.toml", text.replace(line, &line[2..]));
            let ran = sandbox.run("run changed.toml --dry-run");
            assert_eq!(ran.status, Some(0), "{file} with {line}: {}", ran.stderr);
        }
    }
    assert_eq!(kinds, ["tournament", "sprt", "rank", "handicap", "tune", "tune", "selfplay"]);
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("tune.toml", "mine");
    sandbox.refused("init", &["tune.toml", "exists already"]);
    assert!(!sandbox.path("sprt.toml").exists());
    sandbox.refused("init turnament", &["tournament"]);
    sandbox.ok("init SPRT");
    assert!(sandbox.read("sprt.toml").contains("[sprt]"));
    assert_eq!(sandbox.read("tune.toml"), "mine");
}

#[test]
fn each_shell_is_given_the_flags_to_complete() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.ok(&format!("completions {shell}")).stdout.contains("opponent"), "{shell}");
    }
}
