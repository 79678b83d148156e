use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use oteai_core::{Bitset, Komi, Move};
use oteai_mcts::{Action, Decision, Request};

use super::*;
use crate::common::settings::Draft;
use crate::game::parse_vertices;
use crate::game::{Fault, Player};
use crate::schedule::GameSetup;

/// Plays its list of moves, and then passes.
#[derive(Default)]
struct Scripted {
    moves: VecDeque<&'static str>,
    /// Its opinion of what is dead, of which it names what is still on the board.
    dead: Option<&'static str>,
    handicap: Option<&'static str>,
    /// The komi of each game that it was shown.
    komis: Vec<f64>,
}

fn script(moves: &'static str) -> Scripted {
    Scripted { moves: moves.split_whitespace().collect(), ..Default::default() }
}

impl Player for Scripted {
    fn place_handicap(
        &mut self,
        _: &Game,
        _: u32,
    ) -> Result<Option<Vec<oteai_core::Point>>, Fault> {
        Ok(self.handicap.and_then(parse_vertices))
    }

    fn choose(&mut self, game: &Game, _: &Request) -> Result<Decision, Fault> {
        self.komis.push(game.komi().points());
        let action = match self.moves.pop_front().unwrap_or("pass") {
            "resign" => Action::Resign,
            "crash" => return Err(Fault::new(Reason::Crash, "crashed")),
            "dawdle" => {
                std::thread::sleep(Duration::from_millis(1100));
                Action::Move(Move::Pass)
            }
            mv => Action::Move(mv.parse().unwrap()),
        };
        let mut decision = Decision::from(action);
        (decision.win_rate, decision.playouts) = (Some(0.25), 10);
        Ok(decision)
    }

    fn dead_stones(&mut self, _: &Game) -> Result<Option<Bitset>, Fault> {
        Ok(self.dead.and_then(parse_vertices).map(Bitset::from_iter))
    }
}

struct Fixture {
    referee: Referee,
    setup: GameSetup,
}

/// A referee with these keys, for games on 7x7 with half a point of komi.
fn fixture(keys: &str, rules: Rules) -> Result<Fixture> {
    let size = Size::new(7).unwrap();
    let draft = Draft::parse(&format!("size = 7\n{keys}"), Path::new("test.toml"))?;
    let setup = GameSetup {
        id: 0,
        black: "b=random".parse()?,
        white: "w=random".parse()?,
        size,
        komi: Komi::from_half_points(1),
        handicap: 0,
        rules,
        seed: 1,
        opening: 0,
        varies: false,
        extra: Vec::new(),
        notebook: None,
        plays_on: None,
    };
    Ok(Fixture {
        referee: Referee::new(
            &Conditions::read(&mut draft.root(), size)?.checked(&draft.root())?,
            size,
            rules,
            1,
        )?,
        setup,
    })
}

impl Fixture {
    fn play(&self, mut black: Scripted, mut white: Scripted) -> Played {
        let players: [&mut dyn Player; 2] = [&mut black, &mut white];
        pollster::block_on(self.referee.play(&self.setup, players, None, &Arc::default())).unwrap()
    }
}

fn play(keys: &str, black: &'static str, white: &'static str) -> Played {
    fixture(keys, Rules::Chinese).unwrap().play(script(black), script(white))
}

// - - - x O - -
// - - - x O - -
// - - - x O - -
// O - - x O - -
// - - - x O - -
// - - - x O - -
// - - - x O - -
const BLACK_WALL: &str = "D1 D2 D3 D4 D5 D6 D7 pass pass";
const WHITE_WALL: &str = "E1 E2 E3 E4 E5 E6 E7 A4 pass";

#[test]
fn a_dead_stone_is_taken_off_except_under_tromp_taylor() {
    let margins =
        [Rules::Chinese, Rules::Japanese, Rules::TrompTaylor, Rules::Territory].map(|rules| {
            let played = fixture("", rules).unwrap().play(script(BLACK_WALL), script(WHITE_WALL));
            let reread = sgf::read(played.sgf.unwrap().as_bytes()).unwrap();
            assert_eq!(reread.info.result.and_then(Outcome::margin), played.record.margin);
            (rules.name(), played.record.margin.unwrap())
        });
    let expected =
        [("chinese", 6.5), ("japanese", 7.5), ("tromp-taylor", -15.5), ("territory", 7.5)];
    assert_eq!(margins, expected);
}

#[test]
fn a_dispute_is_played_out_and_capturing_costs_no_territory() {
    for (rules, margin) in [(Rules::Chinese, 6.5), (Rules::Japanese, 7.5)] {
        let black = script("D1 D2 D3 D4 D5 D6 D7 pass pass A3 A5 B4");
        let white = Scripted { dead: Some(""), ..script(WHITE_WALL) };
        let played = fixture("", rules).unwrap().play(black, white);
        assert_eq!((played.record.margin, played.record.moves), (Some(margin), 25), "{rules}");
        assert!(played.sgf.unwrap().contains("Play goes on, to settle A4."));
    }
}

#[test]
fn the_referee_does_not_take_even_both_players_word() {
    let claim = |moves| Scripted { dead: Some("D4"), ..script(moves) };
    let played = fixture("", Rules::Chinese).unwrap().play(claim(BLACK_WALL), claim(WHITE_WALL));
    assert_eq!(played.record.margin, Some(6.5));
}

#[test]
fn each_ending_has_its_winner_reason_and_result() {
    for (keys, black, white, winner, reason, result) in [
        ("", "D4", "resign", Winner::Black, Reason::Resign, "RE[B+R]"),
        ("", "D4 D4", "C3", Winner::White, Reason::Illegal, "RE[W+F]"),
        ("", "D4", "T19", Winner::Black, Reason::Illegal, "RE[B+F]"),
        ("time = '1s/move'\nlag = 0", "D4", "dawdle", Winner::Black, Reason::Time, "RE[B+T]"),
        ("move_limit = 3", "D4 D5", "C3 C4", Winner::Void, Reason::MoveLimit, "RE[Void]"),
    ] {
        let Played { record, sgf, .. } = play(keys, black, white);
        assert_eq!((record.winner, record.reason, record.margin), (winner, reason, None));
        assert_eq!(record.note.is_empty(), reason == Reason::Resign, "{}", record.note);
        assert!(sgf.as_ref().unwrap().contains(result), "{sgf:?}");
        assert!(record.white_seconds < 0.5, "sleep is not CPU time");
    }
}

#[test]
fn the_record_has_blacks_win_rate_and_each_sides_playouts() {
    let played = play("", "D4 resign", "C3");
    let record = sgf::read(played.sgf.unwrap().as_bytes()).unwrap();
    let rates: Vec<_> = record.notes().iter().map(|note| note.black_win_rate).collect();
    assert_eq!(rates, [Some(0.25), Some(0.75)]);
    assert_eq!((played.record.black_playouts, played.record.white_playouts), (20, 10));
}

#[test]
fn handicap_stones_go_where_the_conditions_say() {
    let stones = |keys, wish| {
        let mut fixture = fixture(keys, Rules::Chinese).unwrap();
        fixture.setup.handicap = 2;
        let played = fixture.play(Scripted { handicap: wish, ..script("") }, script("resign"));
        let game = sgf::read(played.sgf.unwrap().as_bytes()).unwrap().replay().unwrap();
        (vertices(game.board().stones(Color::Black).iter()), played.record.reason)
    };
    assert_eq!(stones("", Some("A1 B2")), ("C3 E5".into(), Reason::Resign));
    assert_eq!(stones("placement = 'free'", Some("A1 B2")), ("A1 B2".into(), Reason::Resign));
    assert_eq!(stones("placement = 'free'", Some("A1 B2 C3")), (String::new(), Reason::Illegal));
    assert_eq!(stones("placement = 'free'", Some("A1 A1")), (String::new(), Reason::Illegal));
    assert_eq!(stones("placement = 'free'", None).0.split(' ').count(), 2);
}

#[test]
fn a_random_opening_depends_on_its_number_and_not_on_the_game() {
    let mut fixture = fixture("openings = 'random'", Rules::Chinese).unwrap();
    let mut fingerprint = |seed, opening| {
        (fixture.setup.seed, fixture.setup.opening) = (seed, opening);
        let record = fixture.play(script("resign"), script("")).record;
        assert_eq!((record.moves, record.opening), (4, Some(opening)));
        record.fingerprint
    };
    assert_eq!(fingerprint(1, 5), fingerprint(2, 5));
    assert_ne!(fingerprint(1, 5), fingerprint(1, 6));
}

#[test]
fn a_book_is_read_in_order_and_a_bad_page_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    write("b.SGF", "(;SZ[7];B[cc];W[ee];B[ce])(;SZ[7]AB[aa]AW[gg];W[dd])");
    write("a.sgf", "(;SZ[7]KM[40];B[dd])");
    write("notes.txt", "not a game");
    let keys = format!("openings = {:?}\nopening_moves = 2", folder.path());
    let mut book = fixture(&keys, Rules::Chinese).unwrap();
    let boards = [0, 1, 2, 3].map(|opening| {
        book.setup.opening = opening;
        let played = book.play(script("resign"), script("resign"));
        let game = sgf::read(played.sgf.unwrap().as_bytes()).unwrap().replay().unwrap();
        assert_eq!(game.komi(), book.setup.komi);
        (played.record.opening.unwrap(), vertices(game.board().occupied().iter()))
    });
    let expected = [(0, "D4"), (1, "E3 C5"), (2, "G1 D4 A7"), (0, "D4")];
    assert_eq!(boards, expected.map(|(id, stones)| (id, stones.to_owned())));

    write("c.sgf", "(;SZ[9];B[dd])");
    let error = fixture(&keys, Rules::Chinese).err().unwrap().to_string();
    assert!(error.contains("c.sgf: this opening is for 9x9"), "{error}");
}

/// A game in which one side is to play on, and the komis that this side was shown.
fn play_on(color: Color, black: &'static str, white: &'static str) -> (Played, Vec<f64>) {
    let Fixture { referee, setup } = fixture("", Rules::Chinese).unwrap();
    let (setup, mut both) =
        (GameSetup { plays_on: Some(color), ..setup }, [black, white].map(script));
    let players = both.each_mut().map(|it| it as &mut dyn Player);
    let played = pollster::block_on(referee.play(&setup, players, None, &Arc::default())).unwrap();
    (played, both[color.index()].komis.clone())
}

#[test]
fn a_player_who_resigns_is_told_kinder_komis_until_it_moves_and_the_true_one_counts() {
    let quitter = "D1 resign resign resign resign D2 D3 D4 D5 D6 D7 pass pass";
    let (Played { record, sgf, .. }, komis) = play_on(Color::Black, quitter, WHITE_WALL);
    assert_eq!(komis[..10], [0.5, 0.5, 0.5, -0.5, -1.5, -4.5, -1.5, -0.5, 0.5, 0.5]);
    assert_eq!((record.reason, record.margin), (Reason::Score, Some(6.5)));
    assert_eq!(record.note, "b resigned at move 3 and was asked to play on");
    let read = sgf::read(sgf.unwrap().as_bytes()).unwrap();
    let rated = read.notes().iter().step_by(2).map(|note| note.black_win_rate.is_some());
    assert_eq!(Vec::from_iter(rated)[..5], [true, false, false, false, true]);
    assert!(record.was_played_on() && !play_on(Color::Black, "D4", "C3").0.record.was_played_on());
    assert_eq!(play_on(Color::White, "D4", "resign resign resign C3").1[..4], [0.5, 0.5, 1.5, 2.5]);
}

#[test]
fn a_resignation_stands_if_the_player_keeps_to_it_or_breaks_down_or_is_the_other_side() {
    for (black, white, winner, reason) in [
        ("resign resign resign resign resign resign resign", "", Winner::White, Reason::Resign),
        ("resign D4 crash", "C3", Winner::White, Reason::Resign),
        ("D4 crash", "C3", Winner::White, Reason::Crash),
        ("D4", "resign", Winner::Black, Reason::Resign),
    ] {
        let record = play_on(Color::Black, black, white).0.record;
        assert_eq!((record.winner, record.reason, record.was_played_on()), (winner, reason, false));
    }
}
