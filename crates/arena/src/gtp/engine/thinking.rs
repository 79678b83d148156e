//! Commands that ask the player what it thinks.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use oteai_core::{Bitset, Board, Color, Game, Move, life};
use oteai_mcts::{Action, Candidate, Request, ownership};

use super::inbox::Inbox;
use super::{Engine, arg, done, syntax_error};
use crate::game::vertices;
use crate::gtp::wire::{self, Command, Response};

/// How often to report the best moves during a search, and to whom.
type Listener<'a> = (Duration, &'a mut dyn FnMut(&[Candidate]));

impl Engine {
    /// The game with this side to move: GTP lets either move at any time.
    fn position_for(&self, color: Color) -> Game {
        let mut game = self.position();
        game.set_to_play(color);
        game
    }

    /// The move for this side, or `None` to resign.
    fn think(
        &mut self,
        color: Color,
        cleanup: bool,
        (interval, report): Listener,
    ) -> Result<Option<Move>, String> {
        let mut request = Request::default();
        request.clock = self.clocks[color.index()].as_ref().map(|clock| clock.time_left());
        request.cleanup = cleanup;
        let (game, clock) = (self.position_for(color), self.clocks[color.index()].as_ref());
        let action = match &mut self.agent {
            Some(agent) => agent
                .choose(&game, self.seed, clock, &request)
                .map_err(|fault| format!("the player {}", fault.detail))?,
            None => self.bot.think_aloud(&game, &request, interval, report).action,
        };
        Ok(if let Action::Move(mv) = action { Some(mv) } else { None })
    }

    fn generate(&mut self, color: Color, cleanup: bool, listener: Listener) -> Response {
        let start = Instant::now();
        let chosen = self.think(color, cleanup, listener)?;
        // `time_left` is optional, so the engine keeps its own time too.
        if let Some(clock) = &mut self.clocks[color.index()] {
            clock.charge(start.elapsed());
        }
        if let Some(mv) = chosen {
            self.game.play(color, mv).map_err(|why| format!("{mv} is illegal: {why}"))?;
        }
        Ok(spell(chosen))
    }
}

fn spell(chosen: Option<Move>) -> String {
    chosen.map_or("resign".into(), |mv| mv.to_string())
}

pub(super) fn genmove(engine: &mut Engine, args: &[String]) -> Response {
    engine.generate(arg(args, 0)?, false, (Duration::MAX, &mut |_| {}))
}

pub(super) fn genmove_cleanup(engine: &mut Engine, args: &[String]) -> Response {
    engine.generate(arg(args, 0)?, true, (Duration::MAX, &mut |_| {}))
}

pub(super) fn reg_genmove(engine: &mut Engine, args: &[String]) -> Response {
    Ok(spell(engine.think(arg(args, 0)?, false, (Duration::MAX, &mut |_| {}))?))
}

pub(super) fn set_random_seed(engine: &mut Engine, args: &[String]) -> Response {
    engine.seed = arg(args, 0)?;
    engine.bot.reset(engine.seed);
    done()
}

pub(super) fn final_score(engine: &mut Engine, _: &[String]) -> Response {
    Ok(ownership::count(&engine.position()).outcome().to_string())
}

/// Lists the stones of one status, a chain to a line.
pub(super) fn final_status_list(engine: &mut Engine, args: &[String]) -> Response {
    let (board, dead) = (engine.game.board(), ownership::count(&engine.game).dead());
    let seki = in_seki(&board.without(dead));
    let listed = match arg::<String>(args, 0)?.to_lowercase().as_str() {
        "dead" => dead,
        "seki" => seki,
        "alive" => board.occupied() - dead - seki,
        _ => return Err(syntax_error()),
    };
    let chains =
        Color::BOTH.into_iter().flat_map(|color| (listed & board.stones(color)).components());
    Ok(chains.map(|chain| vertices(chain.iter())).collect::<Vec<_>>().join("\n"))
}

/// A controller may ask at any time, and groups that face open space just have no eyes yet.
fn in_seki(board: &Board) -> Bitset {
    const MOST_SHARED_LIBERTIES: usize = 8;
    let reach = Color::BOTH.map(|color| board.stones(color).adjacent().flood(board.empty()));
    let open = (reach[0] & reach[1]).components().any(|space| space.len() > MOST_SHARED_LIBERTIES);
    if open { Bitset::EMPTY } else { life::seki(board) & board.occupied() }
}

/// `lz-analyze [COLOR] [[interval] CENTISECONDS]`: one line of candidates each interval, until the
/// controller sends another line.
pub(super) fn analyze(
    engine: &mut Engine,
    command: &Command,
    inbox: &mut Inbox,
    output: &mut impl Write,
) -> io::Result<()> {
    if engine.agent.is_some() {
        return wire::write_response(
            output,
            command.id,
            &Err("this player does not search".into()),
        );
    }
    let (color, interval) = match analysis_options(&command.args) {
        Ok((color, interval)) => (color.unwrap_or(engine.game.to_play()), interval),
        Err(why) => return wire::write_response(output, command.id, &Err(why)),
    };
    writeln!(output, "{}", wire::header('=', command.id))?;
    output.flush()?;
    let (mut request, stop) = (Request::default(), inbox.has_more());
    request.stop = Some(stop.clone());
    let mut written = Ok(());
    engine.bot.analyze(&engine.position_for(color), &request, interval, &mut |candidates| {
        if !candidates.is_empty() && written.is_ok() {
            written = writeln!(output, "{}", info_line(candidates)).and_then(|()| output.flush());
            stop.fetch_or(written.is_err(), Ordering::Relaxed);
        }
    });
    written?;
    // A search that has nothing more to find must still leave the response open.
    inbox.wait();
    writeln!(output)?;
    output.flush()
}

/// `lz-genmove_analyze`, with the options of `lz-analyze`: lines of candidates, then `play MOVE`.
pub(super) fn genmove_analyze(
    engine: &mut Engine,
    command: &Command,
    output: &mut impl Write,
) -> io::Result<()> {
    let (color, interval) = match analysis_options(&command.args) {
        Ok((color, interval)) => (color.unwrap_or(engine.game.to_play()), interval),
        Err(why) => return wire::write_response(output, command.id, &Err(why)),
    };
    let mut written = writeln!(output, "{}", wire::header('=', command.id));
    let mut report = |candidates: &[Candidate]| {
        if !candidates.is_empty() && written.is_ok() {
            written = writeln!(output, "{}", info_line(candidates)).and_then(|()| output.flush());
        }
    };
    // The response has begun as a success, so a move that cannot be played must be a resignation.
    let chosen =
        engine.generate(color, false, (interval, &mut report)).unwrap_or_else(|_| spell(None));
    written?;
    writeln!(output, "play {chosen}\n")?;
    output.flush()
}

fn analysis_options(args: &[String]) -> Result<(Option<Color>, Duration), String> {
    let color = arg(args, 0).ok();
    let mut centiseconds: u32 = 100;
    let mut rest = &args[usize::from(color.is_some())..];
    while let [word, ..] = rest {
        let taken = match word.as_str() {
            "interval" => arg(rest, 1).map(|given| centiseconds = given).map(|()| 2)?,
            // Every move that has been searched is listed anyway.
            "minmoves" => arg::<u32>(rest, 1).map(|_| 2)?,
            "avoid" | "allow" => return Err(format!("`{word}` is not supported")),
            _ => arg(rest, 0).map(|given| centiseconds = given).map(|()| 1)?,
        };
        rest = &rest[taken..];
    }
    Ok((color, Duration::from_millis(10 * u64::from(centiseconds.max(1)))))
}

/// Leela Zero's format, in which chances run from 0 to 10,000.
fn info_line(candidates: &[Candidate]) -> String {
    let scaled = |chance: f64| (chance.clamp(0.0, 1.0) * 10_000.0).round() as u32;
    let info = |(order, candidate): (usize, &Candidate)| {
        let Candidate { mv, visits, win_rate, prior, pv, .. } = candidate;
        let lower_bound = win_rate - 1.0 / (*visits as f64).sqrt();
        let pv: Vec<String> = pv.iter().map(Move::to_string).collect();
        format!(
            "info move {mv} visits {visits} winrate {} prior {} lcb {} order {order} pv {}",
            scaled(*win_rate),
            scaled(*prior),
            scaled(lower_bound),
            pv.join(" ")
        )
    };
    candidates.iter().enumerate().map(info).collect::<Vec<_>>().join(" ")
}
