//! Asking an engine for its move.

use std::time::Duration;

use oteai_core::time::Clock;
use oteai_core::{Action, Game};

use super::analysis::visits;
use super::board::letter;
use super::failure::{Result, refusal};
use super::session::Session;
use super::{Analyser, Appraisal, Host, dialect};

/// An engine's move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// What it does. That may be illegal.
    pub action: Action,
    /// What it made of the position, if it has a command that gives that with the move.
    pub appraisal: Option<Appraisal>,
    /// The visits of its search, if that command tells them. They include any that it kept from its last search.
    pub visits: Option<u64>,
}

impl Host {
    /// The move of `game.to_play()`, within the time on its clock, if it has one. In `cleanup` it is
    /// to capture the dead stones before it passes.
    pub fn genmove(&mut self, game: &Game, clock: Option<&Clock>, cleanup: bool) -> Result<Choice> {
        let choice = self.with_engine(game, |engine| {
            engine.catch_up(game)?;
            let color = letter(game.to_play());
            if let Some(clock) = clock {
                let left = dialect::time_left(clock, engine.timing.unwrap_or_default());
                engine.session.offer(format!("time_left {color} {left}"))?;
            }
            engine.has_moved(game);
            let choice =
                generate(&mut engine.session, color, clock.map(Clock::allowance), cleanup)?;
            engine.has_resigned = choice.action == Action::Resign;
            Ok(choice)
        })?;
        if matches!(choice.action, Action::Move(mv) if game.check(game.to_play(), mv).is_err()) {
            // An engine whose board has gone wrong starts afresh.
            self.dismiss();
        }
        Ok(choice)
    }
}

fn generate(
    session: &mut Session,
    color: char,
    allowance: Option<Duration>,
    cleanup: bool,
) -> Result<Choice> {
    let cleanup = cleanup && session.known.judges_the_end && session.knows("kgs-genmove_cleanup");
    let line = format!("{} {color}", if cleanup { "kgs-genmove_cleanup" } else { "genmove" });
    let analysed = if cleanup { None } else { generate_aloud(session, color, allowance)? };
    let (answer, report) = match analysed {
        Some(analysed) => analysed,
        None => (session.ask_within(&line, allowance)?.map_err(|why| refusal(&line, &why))?, None),
    };
    let action = match answer.parse() {
        _ if answer.eq_ignore_ascii_case("resign") => Action::Resign,
        Ok(mv) => Action::Move(mv),
        Err(_) => return Err(session.nonsense(&line, &answer)),
    };
    let appraisal = report.as_ref().and_then(|(analyser, report)| analyser.appraisal(report));
    Ok(Choice { action, appraisal, visits: report.and_then(|(_, report)| visits(&report)) })
}

type Report = Option<(Analyser, String)>;

/// Its move and its last report, if it takes a command that gives both.
fn generate_aloud(
    session: &mut Session,
    color: char,
    allowance: Option<Duration>,
) -> Result<Option<(String, Report)>> {
    // Engines report once more at the end, and a report a minute keeps the response short.
    let commands = [
        ("kata-genmove_analyze", Analyser::KataAnalyze),
        ("lz-genmove_analyze", Analyser::LzAnalyze),
    ];
    let known = commands.into_iter().find(|it| session.program.evaluates() && session.knows(it.0));
    let Some((name, analyser)) = known else { return Ok(None) };
    let line = format!("{name} {color} 6000");
    let Ok(answer) = session.ask_within(&line, allowance)? else { return Ok(None) };
    let last = |start: &str| answer.lines().map(str::trim).rfind(|line| line.starts_with(start));
    let played = last("play ").ok_or_else(|| session.nonsense(&line, &answer))?;
    let report = last("info ").map(|report| (analyser, report.to_owned()));
    Ok(Some((played["play ".len()..].trim().to_owned(), report)))
}
