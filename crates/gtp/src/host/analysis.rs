//! An engine's opinion of a position, by the analysis commands of KataGo and Leela Zero.

use std::collections::HashMap;
use std::time::Duration;

use oteai_core::{Color, Game, Move};

use super::Host;
use super::board::letter;
use super::failure::{Cause, Result};
use super::session::Session;
use crate::wire::reading_order;

/// A command that asks for an opinion. It prints and reads as its name.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Analyser {
    /// KataGo's network, without a search.
    KataRawNn,
    /// A search, with the score and the ownership.
    KataAnalyze,
    /// A search, with win rates alone.
    LzAnalyze,
}

/// What a search makes of a position, for the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Appraisal {
    /// The chance of winning.
    pub win_rate: f64,
    /// The lead in points, if the engine gives it.
    pub score: Option<f64>,
    /// The best move, and what would follow.
    pub line: Vec<Move>,
    /// The hold on each point from -1 to 1, row by row from the top left, if the engine gives it.
    pub ownership: Option<Vec<f32>>,
    /// The same figures for the next best moves, best first, without their ownership.
    pub others: Vec<Appraisal>,
}

impl Appraisal {
    /// The most `others`. Later moves have had too few visits for their figures to mean much.
    pub const OTHERS: usize = 5;
}

/// All that an engine thinks of a position. Points are listed row by row from the top left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opinion {
    /// The share of each point, and then of the pass. They add up to 1 over the legal moves.
    pub policy: Vec<f32>,
    /// The outcome that the side to move expects, from -1 to 1.
    pub value: f32,
    /// Black's lead in points, if the engine gives it.
    pub score: Option<f32>,
    /// Black's hold on each point, from -1 to 1, if the engine gives it.
    pub ownership: Option<Vec<f32>>,
}

impl Analyser {
    /// All the commands, the quickest first.
    pub const ALL: [Analyser; 3] =
        [Analyser::KataRawNn, Analyser::KataAnalyze, Analyser::LzAnalyze];
    /// Those that search.
    pub const SEARCHES: [Analyser; 2] = [Analyser::KataAnalyze, Analyser::LzAnalyze];

    /// The win rate of a sure win.
    fn certainty(self) -> f32 {
        if self == Analyser::LzAnalyze { 1e4 } else { 1.0 }
    }

    /// Reads the best move of a search's report.
    pub(super) fn appraisal(self, report: &str) -> Option<Appraisal> {
        let words: Vec<&str> =
            report.split_whitespace().skip(1).take_while(|word| *word != "info").collect();
        let given = number(&words, "winrate").filter(|it| (0.0..=self.certainty()).contains(it))?;
        let is_turned = is_turned(&words);
        let (rate, lead) = (
            f64::from(given / self.certainty()),
            number(&words, "scoreLead").filter(|it| it.is_finite()),
        );
        let after = |key: &str| {
            words
                .iter()
                .skip_while(move |word| **word != key)
                .skip(1)
                .map_while(|word| word.parse().ok())
                .collect::<Vec<Move>>()
        };
        Some(Appraisal {
            win_rate: if is_turned { 1.0 - rate } else { rate },
            score: lead.map(|lead| f64::from(if is_turned { -lead } else { lead })),
            line: [after("pv"), after("move")].into_iter().find(|line| !line.is_empty())?,
            ownership: report.split_once(" ownership ").map(|(_, shares)| {
                let shares = shares.split_whitespace().map_while(|word| word.parse::<f32>().ok());
                shares.map(|share| if is_turned { -share } else { share }).collect()
            }),
            others: Vec::new(),
        })
    }

    /// Reads a whole answer, keeps the moves that are legal here, and makes their shares add up to 1.
    fn opinion(self, game: &Game, answer: &str) -> Option<Opinion> {
        let words = Vec::from_iter(answer.split_whitespace());
        let mut opinion = match self {
            Analyser::KataRawNn => read_raw(game, &words),
            _ => read_info(game, &words, self.certainty()),
        }?;
        for (share, mv) in opinion.policy.iter_mut().zip(reading_order(game.size())) {
            *share = if game.check(game.to_play(), mv).is_ok() { share.max(0.0) } else { 0.0 };
        }
        let total: f32 = opinion.policy.iter().sum();
        opinion.policy.iter_mut().for_each(|share| *share /= total);
        (total.is_normal() && opinion.value.abs() <= 1.001).then_some(opinion)
    }
}

/// How often a search that has reported nothing is asked again, each time for twice as long.
const RETRIES: u32 = 8;

impl Host {
    /// The first of these commands that the engine knows.
    pub fn analyser(&mut self, game: &Game, choices: &[Analyser]) -> Result<Analyser> {
        let known = self.with_engine(game, |engine| {
            Ok(choices.iter().copied().find(|it| engine.session.knows(&it.to_string())))
        })?;
        let names = || choices.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>().join(" or ");
        known.ok_or_else(|| Cause::Crash.of(format!("does not know {}", names())))
    }

    /// Its best move after a search of `time`, by one of [`Analyser::SEARCHES`].
    pub fn appraise(
        &mut self,
        game: &Game,
        analyser: Analyser,
        time: Duration,
    ) -> Result<Appraisal> {
        self.at_position(game, |session| {
            let report = search(session, game, analyser, time)?;
            let best = analyser.appraisal(&report);
            let best = best.ok_or_else(|| session.nonsense(&analyser.to_string(), &report))?;
            let moves = report.split(" ownership ").next().unwrap_or_default();
            let others = moves.match_indices(" info ").map(|(at, _)| &moves[at..]);
            Ok(Appraisal {
                ownership: best.ownership.filter(|it| it.len() == game.size().points()),
                others: others
                    .map_while(|it| analyser.appraisal(it))
                    .take(Appraisal::OTHERS)
                    .collect(),
                ..best
            })
        })
    }

    /// What it thinks of every move. A search gets `time`.
    pub fn opinion(&mut self, game: &Game, analyser: Analyser, time: Duration) -> Result<Opinion> {
        self.at_position(game, |session| {
            let answer = match analyser {
                Analyser::KataRawNn => session.require("kata-raw-nn 0")?,
                _ => search(session, game, analyser, time)?,
            };
            analyser
                .opinion(game, &answer)
                .ok_or_else(|| session.nonsense(&analyser.to_string(), &answer))
        })
    }

    /// Does `work` with an engine that has this game's position on its board, and the same side to move.
    fn at_position<T>(
        &mut self,
        game: &Game,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        self.with_engine(game, |engine| {
            engine.catch_up(game)?;
            engine.give_turn(game.to_play())?;
            work(&mut engine.session)
        })
    }
}

/// The last report of a search.
fn search(
    session: &mut Session,
    game: &Game,
    analyser: Analyser,
    time: Duration,
) -> Result<String> {
    for time in (0..=RETRIES).map(|retry| time * (1 << retry)) {
        let (color, centiseconds) = (letter(game.to_play()), (time.as_millis() / 45).max(1));
        let more = if analyser == Analyser::KataAnalyze { " ownership true" } else { "" };
        let answer =
            session.listen_for(&format!("{analyser} {color} {centiseconds}{more}"), time)?;
        if let Some(report) = answer.lines().rfind(|line| line.starts_with("info")) {
            return Ok(report.to_owned());
        }
    }
    Err(Cause::Crash.of(format!("reported nothing after `{analyser}`")))
}

/// The visits of a report's position: its own, and those of its moves.
pub(super) fn visits(report: &str) -> Option<u64> {
    let words = Vec::from_iter(report.split_whitespace());
    let moves = words.split(|word| *word == "info").skip(1);
    // KataGo lists the visits of a move again under each of its mirror images.
    moves.filter(|words| !words.contains(&"isSymmetryOf")).try_fold(1u64, |sum, words| {
        let count: u32 = words.iter().skip_while(|word| **word != "visits").nth(1)?.parse().ok()?;
        Some(sum + u64::from(count))
    })
}

/// The `count` numbers after a key.
fn numbers(words: &[&str], key: &str, count: usize) -> Option<Vec<f32>> {
    let start = words.iter().position(|word| *word == key)? + 1;
    words.get(start..start + count)?.iter().map(|word| word.parse().ok()).collect()
}

fn number(words: &[&str], key: &str) -> Option<f32> {
    numbers(words, key, 1)?.pop()
}

/// Whether a move's figures are for the side that does not make it, as KataGo can be set to report for
/// one colour. Then what it calls a lower bound lies above the win rate.
fn is_turned(info: &[&str]) -> bool {
    number(info, "lcb").zip(number(info, "winrate")).is_some_and(|(bound, rate)| bound > rate)
}

/// What turns Black's figure into the mover's, or back.
fn toward_mover(game: &Game) -> f32 {
    if game.to_play() == Color::Black { 1.0 } else { -1.0 }
}

/// All its figures are White's. An illegal move's policy is NAN.
fn read_raw(game: &Game, words: &[&str]) -> Option<Opinion> {
    let points = game.size().points();
    Some(Opinion {
        policy: [numbers(words, "policy", points)?, numbers(words, "policyPass", 1)?].concat(),
        value: toward_mover(game) * (number(words, "whiteLoss")? - number(words, "whiteWin")?),
        score: Some(-number(words, "whiteLead")?),
        ownership: Some(numbers(words, "whiteOwnership", points)?.iter().map(|it| -it).collect()),
    })
}

/// A sure win is `certainty`.
fn read_info(game: &Game, words: &[&str], certainty: f32) -> Option<Opinion> {
    let moves: Vec<&[&str]> = words.split(|word| *word == "info").skip(1).collect();
    let named = |words: &[&str], key: &str| {
        words.get(words.iter().position(|word| *word == key)? + 1)?.parse::<Move>().ok()
    };
    // KataGo searches one of a set of symmetric moves, and lists its visits under each.
    let searched = |words: &[&str]| named(words, "isSymmetryOf").or(named(words, "move"));
    let mut copies = HashMap::new();
    moves.iter().for_each(|words| *copies.entry(searched(words)).or_insert(0.0) += 1.0);
    let mut policy = vec![0.0; game.size().points() + 1];
    for words in &moves {
        let mv = named(words, "move")?;
        policy[reading_order(game.size()).position(|it| it == mv)?] =
            number(words, "visits")? / copies[&searched(words)];
    }
    let best = moves.first()?;
    let for_mover = if is_turned(best) { -1.0 } else { 1.0 };
    let for_black = |figure| for_mover * toward_mover(game) * figure;
    let ownership = numbers(words, "ownership", game.size().points());
    Some(Opinion {
        policy,
        value: for_mover * (2.0 * number(best, "winrate")? / certainty - 1.0),
        score: number(best, "scoreLead").map(for_black),
        ownership: ownership.map(|shares| shares.into_iter().map(for_black).collect()),
    })
}

#[cfg(test)]
mod tests {
    use oteai_core::{Komi, Rules, Size};

    use super::*;

    #[test]
    fn a_report_for_the_other_colour_is_turned_round() {
        let read = |report| {
            Analyser::KataAnalyze.appraisal(report).map(|it| (it.win_rate, it.score, it.line.len()))
        };
        assert_eq!(
            read(
                "info move D4 winrate 0.75 scoreLead 3 lcb 0.7 pv D4 pass info move C3 winrate 0 pv C3"
            ),
            Some((0.75, Some(3.0), 2))
        );
        assert_eq!(
            read("info move D4 winrate 0.25 scoreLead -3 lcb 0.3 pv D4 ownership 1"),
            Some((0.75, Some(3.0), 1))
        );
        assert_eq!(read("info move D4 winrate 7500 pv D4"), None);
    }

    #[test]
    fn a_search_has_one_visit_more_than_its_moves() {
        let report = "info move B1 visits 20 edgeVisits 20 pv B1 info move B2 visits 3 pv B2 \
                      info move A1 visits 3 isSymmetryOf B2 pv A1";
        assert_eq!(visits(report), Some(24));
        assert_eq!(visits("info move B1 visits 0 winrate 0.5 pv B1"), Some(1));
        assert_eq!(visits("info move B1 winrate 0.5 pv B1"), None);
    }

    #[test]
    fn each_command_gives_the_movers_value_and_blacks_end() {
        let mut game = Game::new(Size::MIN, Rules::Chinese, Komi::ZERO);
        game.play(Color::Black, "A2".parse::<Move>().unwrap()).unwrap();
        let raw = "symmetry 0\nwhiteWin 0.75\nwhiteLoss 0.25\nwhiteLead 2\npolicy\nNAN 0.25\n0.25 0.5\npolicyPass 0\nwhiteOwnership\n-1 0\n0 1";
        let kata = "info move B1 visits 8 winrate 0.75 scoreLead 2 pv B1 pass info move B2 visits 8 winrate 0.1 scoreLead 0 pv B2 \
                    info move A1 visits 8 winrate 0.1 scoreLead 0 isSymmetryOf B2 pv A1 ownership -1 0 0 1";
        let turned = kata
            .replace("0.75 scoreLead 2", "0.25 lcb 0.3 scoreLead -2")
            .replace("-1 0 0 1", "1 0 0 -1");
        let leela = "info move B1 visits 2 winrate 7500 pv B1 info move B2 visits 1 winrate 10 pv B2 info move A1 visits 1 winrate 10 pv A1";
        for (analyser, answer) in [
            (Analyser::KataRawNn, raw),
            (Analyser::KataAnalyze, kata),
            (Analyser::KataAnalyze, &turned),
            (Analyser::LzAnalyze, leela),
        ] {
            let Opinion { policy, value, score, ownership } =
                analyser.opinion(&game, answer).unwrap();
            assert_eq!((policy, value), (vec![0.0, 0.25, 0.25, 0.5, 0.0], 0.5));
            let end = (analyser != Analyser::LzAnalyze).then(|| (-2.0, vec![1.0, 0.0, 0.0, -1.0]));
            assert_eq!((score, ownership), end.unzip());
        }
        assert_eq!(Analyser::KataRawNn.opinion(&game, &raw[..60]), None);
        assert_eq!(Analyser::KataAnalyze.opinion(&game, "info move C3 visits 1 winrate 1"), None);
    }
}
