//! A review finds the flaw that has been planted in a bot.

use oteai_arena::{Decision, Fault, Player, PlayerSpec, Request, Run, Start};
use oteai_core::{Ban, Bitset, Game, Move, Point};
use oteai_mcts::{Bot, Config, Kind};

use crate::common::Sandbox;

/// It may make a move in the bot's place, or forbid the bot some.
type Flaw = fn(&Game, &mut Request) -> Option<Move>;

struct Flawed(Bot, Flaw);

impl Player for Flawed {
    fn start(&mut self, game: &Game, start: &Start) -> Result<(), Fault> {
        self.0.start(game, start)
    }

    fn choose(&mut self, game: &Game, request: &Request) -> Result<Decision, Fault> {
        let mut request = request.clone();
        Ok(self.1(game, &mut request).map_or_else(|| self.0.think(game, &request), Decision::from))
    }
}

fn player(name: &str, flaw: Flaw) -> PlayerSpec {
    let mut config = Config::new(Kind::Net);
    config.set("visits", "4").unwrap();
    // The games stay the same when the judge gets a new network.
    config.set("version", "1").unwrap();
    PlayerSpec::custom(name, move || Flawed(Bot::new(config.clone(), 0), flaw))
}

/// The flawed bot plays the sound one, and the default judge compares them.
fn assert_found(flaw: Flaw, kind: &str, size: u8, games: u32) {
    let sandbox = Sandbox::new();
    let run = Run::new().set("size", size).set("games", games).set("openings", "random");
    let run = run.player(player("sound", |_, _| None)).player(player("flawed", flaw));
    run.out(sandbox.path("run")).play().unwrap();
    let found = sandbox.json("review run --compare sound flawed");
    let changes = found["comparison"]["kinds"].as_array().unwrap();
    let size = |it: &serde_json::Value| it["change"].as_f64().unwrap().abs();
    println!("{kind}: {}", serde_json::json!(changes));
    assert!(changes[0]["kind"] == kind && changes[0]["changed"] == true, "{changes:#?}");
    assert!(changes[1..].iter().all(|it| size(it) < size(&changes[0])), "{changes:#?}");
}

/// It takes two liberties for safety, and an atari for a capture, and so runs and chases without reading.
#[test]
fn blind_to_ladders() {
    let flaw: Flaw = |game, _| {
        let (board, color) = (game.board(), game.to_play());
        let last = game.moves().last()?.1.point()?;
        let liberties_after = |moves: &[Point], stone: Point| {
            let mut game = game.clone();
            moves.iter().try_for_each(|&it| game.play(game.to_play(), it)).ok()?;
            Some([stone, moves[0]].map(|it| game.board().liberties(it).len()))
        };
        let mut own = board.size().neighbors(last).filter(|&it| board.get(it) == Some(color));
        let run = own.find_map(|stone| {
            let way_out =
                board.liberties(stone).first().filter(|_| board.liberties(stone).len() == 1)?;
            (liberties_after(&[way_out], stone)?[0] == 2).then_some(way_out)
        });
        let chase = || {
            let [a, b] = Vec::from_iter(board.liberties(last))[..] else { return None };
            let leads_on = |moves: &[Point; 2]| {
                liberties_after(moves, last).is_some_and(|it| it[0] == 2 && it[1] > 1)
            };
            [[a, b], [b, a]].into_iter().find(leads_on).map(|it| it[0])
        };
        run.or_else(chase).map(Move::Play)
    };
    assert_found(flaw, "ladder", 13, 60);
}

/// It never plays by its own stones on a point that they or the edge close on two sides, as eyes are made.
#[test]
fn never_defends_its_eyes() {
    let flaw: Flaw = |game, request| {
        let (board, color) = (game.board(), game.to_play());
        let (own, size) = (board.stones(color), game.size());
        let walls = |point| 4 - size.neighbors(point).filter(|&it| !own.contains(it)).count();
        let is_near = |point: Point| {
            size.neighbors(point).chain(size.diagonals(point)).any(|it| own.contains(it))
        };
        let points: Bitset =
            board.empty().iter().filter(|&it| is_near(it) && walls(it) >= 2).collect();
        request.bans.push(Ban { color, points, pass: false, depth: 1 });
        None
    };
    assert_found(flaw, "group-died", 9, 40);
}

/// It passes once the board is a third full.
#[test]
fn passes_early() {
    let flaw: Flaw =
        |game, _| (3 * game.board().occupied().len() > game.size().points()).then_some(Move::Pass);
    assert_found(flaw, "early-pass", 9, 20);
}
