//! The host through its public face, on any system. The engine is this program too.

use std::path::Path;
use std::time::Duration;
use std::{env, io};

use libtest_mimic::{Arguments, Trial};
use oteai_core::time::{Clock, Span};
use oteai_core::{Action, Color, Game, Komi, Move, Rules, Size};
use oteai_gtp::{Cause, Failure, Host, Program, Terms};

/// An engine that behaves in this way when it is asked for a move, and accepts all else.
fn engine(way: &str) -> Program {
    Program::new(vec![
        env::current_exe().unwrap().display().to_string(),
        "engine".into(),
        way.into(),
    ])
}

/// It ends its lines as programs do on Windows.
fn be_engine(way: &str) {
    for line in io::stdin().lines() {
        match (line.unwrap().split(' ').next().unwrap(), way) {
            ("genmove", "plays") => print!("= C3\r\n\r\n"),
            ("genmove", "refuses") => print!("? bad {}\r\n\r\n", env::var("KEY").unwrap()),
            ("genmove", "crashes") => {
                eprint!("no memory\r\n");
                std::process::exit(3);
            }
            ("genmove", _) => {}
            ("list_commands", _) => print!("= time_settings\r\ntime_left\r\n\r\n"),
            _ => print!("=\r\n\r\n"),
        }
    }
}

fn empty() -> Game {
    Game::new(Size::new(9).unwrap(), Rules::Chinese, Komi::ZERO)
}

fn failure(program: Program, clock: Option<&Clock>) -> Failure {
    Host::new(program).genmove(&empty(), clock, false).unwrap_err()
}

fn traffic(stem: &Path) -> String {
    std::fs::read_to_string(stem.with_extension("gtp.log")).unwrap()
}

fn an_engine_is_told_its_clock_and_only_the_moves_that_it_has_not_heard() {
    let folder = tempfile::tempdir().unwrap();
    let (stem, mut game) = (folder.path().join("bot"), empty());
    let mut host = Host::new(engine("plays")).logging_to(&stem);
    let (control, c3) = ("10m+25/5m".parse().unwrap(), "C3".parse().unwrap());
    host.start(&game, Terms { time: Some(control), ..Terms::default() }).unwrap();
    let choice = host.genmove(&game, Some(&Clock::new(control, Span::default())), false);
    assert_eq!(choice.unwrap().action, Action::Move(c3));
    game.play(Color::Black, c3).unwrap();
    game.play(Color::White, Move::Pass).unwrap();
    assert_eq!(host.ask(&game, "hello").unwrap(), Ok(String::new()));
    drop(host);
    let log = traffic(&stem);
    let sent = log.lines().filter_map(|line| line.strip_prefix("> "));
    assert_eq!(
        Vec::from_iter(sent.skip_while(|line| *line != "boardsize 9")).join("; "),
        "boardsize 9; clear_board; komi 0; time_settings 600 300 25; time_left b 600 0; \
         genmove b; play w pass; hello; quit"
    );
}

fn a_failure_says_whose_it_is() {
    let crashed = failure(engine("crashes"), None);
    assert_eq!(crashed.cause, Cause::Crash);
    assert_eq!(
        crashed.to_string(),
        "the engine exited with status 3, saying `no memory`, after `genmove b`"
    );
    let mut clock = Clock::new("1s".parse().unwrap(), Span::default());
    clock.charge(Duration::from_secs(1));
    assert_eq!(failure(engine("hangs"), Some(&clock)).cause, Cause::Time);
    for line in ["no-such-engine", ""] {
        assert_eq!(failure(line.parse().unwrap(), None).cause, Cause::Host);
    }
}

fn a_failed_engine_is_started_again_and_its_secrets_are_not_shown() {
    let folder = tempfile::tempdir().unwrap();
    let env = [("KEY".into(), "open-sesame".into())].into();
    let program = Program { env, ..engine("refuses") };
    assert!(!format!("{program:?}").contains("sesame"));
    let stem = folder.path().join("bot");
    let mut host = Host::new(program).logging_to(&stem);
    for _ in 0..2 {
        let refused = host.genmove(&empty(), None, false).unwrap_err();
        assert_eq!(refused.detail, "refused `genmove b`, saying `bad $KEY`");
    }
    let log = traffic(&stem);
    assert_eq!((log.matches("# starting").count(), log.contains("sesame")), (2, false));
}

fn main() {
    if env::args().nth(1).is_some_and(|it| it == "engine") {
        return be_engine(&env::args().nth(2).unwrap());
    }
    macro_rules! trials {
        ($($test:ident),+) => {
            vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),+]
        };
    }
    let trials = trials![
        an_engine_is_told_its_clock_and_only_the_moves_that_it_has_not_heard,
        a_failure_says_whose_it_is,
        a_failed_engine_is_started_again_and_its_secrets_are_not_shown
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
