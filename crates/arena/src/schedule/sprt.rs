//! The `[sprt]` kind of run: a match that stops as soon as the answer is known.
//!
//! The test reads pairs in the order of their ids, never in the order that they end, so short
//! games get no head start. Games that were under way at the verdict are rated, but not tested.

use std::sync::Arc;

use serde_json::json;

use crate::error::{Error, Result};
use crate::experiment::{Experiment, Length, Plan, RunKind, Schedule};
use crate::record::GameRecord;
use crate::settings::{Draft, Section, Table, count_value};
use crate::setup::GameSetup;
use crate::stats::sprt::{Hypotheses, Sprt, Verdict};
use crate::stats::{Standings, columns::paragraphs, fixed, rounded};
use crate::summary::Summary;
use crate::terminal::counted;

pub(super) const KIND: RunKind =
    RunKind { table: "sprt", default_games: 100_000, may_change: &["round"], read };

const LARGEST_OWN_ROUND: u64 = 256;
const MOST_PATH_POINTS: usize = 512;

/// The flags that turn `match` into a sequential test.
#[derive(Debug, clap::Args)]
pub(crate) struct SprtFlags {
    /// Stop as soon as it is known which of two leads in Elo the first player has, as in 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The chance of accepting ELO1 when ELO0 is true [default: 0.05]
    #[arg(long, requires = "sprt")]
    alpha: Option<String>,
    /// The chance of accepting ELO0 when ELO1 is true [default: 0.05]
    #[arg(long, requires = "sprt")]
    beta: Option<String>,
    /// The fewest games of the test to start together; raise it to fill many cores [default: 4]
    #[arg(long, value_name = "N", requires = "sprt")]
    round: Option<String>,
}

impl SprtFlags {
    pub(crate) fn apply(&self, draft: &mut Draft) -> Result<()> {
        let Some(text) = &self.sprt else { return Ok(()) };
        let (elo0, elo1) = text.split_once(',').or(text.split_once("..")).ok_or_else(|| {
            Error::input(format!("`{text}` is not two leads in Elo"))
                .at("--sprt")
                .hint("write it as in 0,20")
        })?;
        draft.set(&["sprt", "elo0"], elo0, "--sprt");
        draft.set(&["sprt", "elo1"], elo1, "--sprt");
        draft.flag(&["sprt", "alpha"], &self.alpha);
        draft.flag(&["sprt", "beta"], &self.beta);
        draft.flag(&["sprt", "round"], &self.round);
        Ok(())
    }
}

#[derive(Debug)]
struct Test {
    hypotheses: Hypotheses,
    round: u64,
}

fn read(table: &mut Section, experiment: &Experiment) -> Result<Arc<dyn Plan>> {
    let hypotheses = Hypotheses {
        elo0: table.number("elo0", -1000.0..=1000.0)?.unwrap_or(0.0),
        elo1: table.number("elo1", -1000.0..=1000.0)?.unwrap_or(20.0),
        alpha: table.number("alpha", 0.000_001..=0.4)?.unwrap_or(0.05),
        beta: table.number("beta", 0.000_001..=0.4)?.unwrap_or(0.05),
    };
    let Hypotheses { elo0, elo1, .. } = hypotheses;
    if elo1 <= elo0 {
        let cause = format!("the second lead, {elo1} Elo, must be greater than the first, {elo0}");
        return Err(table
            .error("elo1", cause)
            .hint("0,20 asks whether the first player is stronger"));
    }
    if experiment.players.len() != 2 {
        let count = experiment.players.len();
        return Err(Error::input(format!("a sequential test compares two players, not {count}")));
    }
    Ok(Arc::new(Test { hypotheses, round: table.count("round", 2..=100_000)?.unwrap_or(4) }))
}

impl Plan for Test {
    fn to_table(&self) -> Table {
        let Hypotheses { elo0, elo1, alpha, beta } = self.hypotheses;
        let numbers = [("elo0", elo0), ("elo1", elo1), ("alpha", alpha), ("beta", beta)];
        let mut table = Table::from_iter(numbers.map(|(key, number)| (key.into(), number.into())));
        table.insert("round".into(), count_value(self.round));
        table
    }

    fn schedule(&self, experiment: &Experiment) -> Result<Box<dyn Schedule>> {
        Ok(Box::new(Pairs {
            experiment: experiment.clone(),
            round: self.round,
            asked: 0,
            first_of_pair: None,
            test: Sprt::new(self.hypotheses),
            path: vec![(0, 0.0)],
            stride: 1,
            standings: Standings::new(experiment.players.iter().map(|spec| spec.name())),
        }))
    }
}

struct Pairs {
    experiment: Experiment,
    round: u64,
    asked: u64,
    /// The first player's points in the latest even-numbered game, unless it was void.
    first_of_pair: Option<f64>,
    test: Sprt,
    /// The ratio after every `stride` pairs, by games.
    path: Vec<(u64, f64)>,
    stride: u64,
    standings: Standings,
}

impl Schedule for Pairs {
    fn next_round(&mut self) -> Vec<GameSetup> {
        if self.test.verdict.is_some() {
            return Vec::new();
        }
        // Two rounds are out at once, so each takes half of the pairs that are sure to be needed.
        let size = self.round.max(self.test.pairs_surely_needed().min(LARGEST_OWN_ROUND));
        let experiment = &self.experiment;
        let ids = self.asked..experiment.games.min(self.asked + size / 2 * 2);
        self.asked = ids.end;
        let game = |id: u64| {
            let black = if experiment.handicap == 0 { id as usize % 2 } else { 0 };
            experiment.game(id, &experiment.players[black], &experiment.players[1 - black])
        };
        ids.map(game).collect()
    }

    fn record(&mut self, record: &GameRecord) {
        self.standings.add(record);
        let points = record.score_of(self.experiment.players[0].name());
        if record.game.is_multiple_of(2) {
            self.first_of_pair = points;
        } else if let (Some(first), Some(second), None) =
            (self.first_of_pair, points, self.test.verdict)
        {
            self.test.add(first + second);
            self.extend_path();
        }
    }

    fn length(&self) -> Length {
        Length::AtMost(self.experiment.games)
    }

    fn status(&self) -> String {
        format!("{}\n{}", self.ratio(), self.standings.status())
    }

    fn summary(&self) -> Summary {
        let Summary { answer: lead, details, mut json, .. } = self.standings.summary();
        let Sprt { hypotheses, pairs, llr, verdict } = self.test;
        let (Hypotheses { elo0, elo1, alpha, beta }, (lower, upper)) =
            (hypotheses, hypotheses.bounds());
        let tested = 2 * self.test.pairs_played();
        let mut path: Vec<_> = self.path.iter().filter(|point| point.0 < tested).copied().collect();
        path.push((tested, rounded(llr, 3)));
        json["answer"] = json!(self.answer());
        json["sprt"] = json!({
            "elo0": elo0, "elo1": elo1, "alpha": alpha, "beta": beta,
            "llr": rounded(llr, 3), "lower": rounded(lower, 3), "upper": rounded(upper, 3),
            "verdict": verdict, "pairs": tested / 2, "pentanomial": pairs, "path": path,
        });
        let counts = pairs.map(|count| count.to_string()).join(", ");
        let test = format!("{}\nPairs worth 0, 0.5, 1, 1.5 and 2 points: {counts}.", self.ratio());
        let caution =
            "A test stops when the lead looks extreme: for an unbiased Elo, play a plain match.";
        let lead = if verdict.is_some() { format!("{lead}\n{caution}") } else { lead };
        Summary::new(self.answer(), paragraphs([test, lead, details]), json)
    }
}

impl Pairs {
    fn extend_path(&mut self) {
        let pairs = self.test.pairs_played();
        if pairs.is_multiple_of(self.stride) {
            self.path.push((2 * pairs, rounded(self.test.llr, 3)));
        }
        if self.path.len() >= MOST_PATH_POINTS {
            self.path = self.path.iter().step_by(2).copied().collect();
            self.stride *= 2;
        }
    }

    fn ratio(&self) -> String {
        let (lower, upper) = self.test.hypotheses.bounds();
        let [llr, lower, upper] = [self.test.llr, lower, upper].map(|ratio| fixed(ratio, 2));
        format!("Log likelihood ratio (LLR) {llr}: H0 is accepted at {lower}, H1 at {upper}.")
    }

    fn answer(&self) -> String {
        let Hypotheses { elo0, elo1, alpha, beta } = self.test.hypotheses;
        let [one, other] = [0, 1].map(|player| self.experiment.players[player].name());
        let games = counted(2 * self.test.pairs_played(), "game");
        let basis = format!("SPRT {elo0},{elo1}; alpha {alpha}, beta {beta}; {games}");
        let compared = |elo: f64, ahead: &str, behind: &str| match elo < 0.0 {
            true => format!("{behind} {} Elo weaker than", -elo),
            false => format!("{ahead} {elo} Elo stronger than"),
        };
        match self.test.verdict {
            Some(Verdict::H1) if elo0 == 0.0 => {
                format!("H1 accepted: {one} is stronger than {other} ({basis}).")
            }
            Some(Verdict::H0) if elo1 == 0.0 => {
                format!("H0 accepted: {one} is weaker than {other} ({basis}).")
            }
            Some(Verdict::H1) => {
                format!(
                    "H1 accepted: {one} is {} {other} ({basis}).",
                    compared(elo0, "more than", "not as much as")
                )
            }
            Some(Verdict::H0) => {
                format!(
                    "H0 accepted: {one} is {} {other} ({basis}).",
                    compared(elo1, "not as much as", "more than")
                )
            }
            None => format!(
                "No verdict yet on {one} against {other} ({basis}).\nMore games continue the test."
            ),
        }
    }
}
