//! The schedule: the search's trials as pairs of games, and then the confirming match.

use std::collections::{HashSet, VecDeque};

use oteai_core::Color;

use super::settings::{Method, Tuning};
use super::target::Target;
use super::{calibrated, findings};
use crate::experiment::{Experiment, Length, MAX_GAMES, Schedule};
use crate::player::PlayerSpec;
use crate::record::{GameRecord, Reason};
use crate::seeds::derive_seed;
use crate::setup::GameSetup;
use crate::stats::{Estimate, Score, Standings};
use crate::summary::Summary;
use crate::tune::calibrate::Calibration;
use crate::tune::search::{Field, Rival, Search, Trial};
use crate::tune::space::Point;
use crate::tune::{model::Model, spsa::Spsa, sweep::Sweep};

enum Searcher {
    Best(Box<dyn Search>),
    Target(Calibration),
}

impl Searcher {
    fn new(tuning: &Tuning, seed: u64) -> Searcher {
        let (domains, opponents) = (tuning.domains(), tuning.opponents.len());
        let start: Point = tuning.params.iter().map(|param| param.origin()).collect();
        let field = if tuning.duel { Field::Duel } else { Field::Opponents(opponents) };
        match tuning.method {
            Method::Model => Searcher::Best(Box::new(Model::new(domains, &start, field, seed))),
            Method::Spsa => Searcher::Best(Box::new(Spsa::new(domains, &start, field, seed))),
            Method::Sweep(steps) => {
                Searcher::Best(Box::new(Sweep::new(&domains, steps, opponents, seed)))
            }
            Method::Calibrate(target, _) => {
                Searcher::Target(Calibration::new(domains[0].clone(), target.elo()))
            }
        }
    }

    fn get(&self) -> &dyn Search {
        match self {
            Searcher::Best(search) => search.as_ref(),
            Searcher::Target(search) => search,
        }
    }

    fn get_mut(&mut self) -> &mut dyn Search {
        match self {
            Searcher::Best(search) => search.as_mut(),
            Searcher::Target(search) => search,
        }
    }
}

/// The games of a run so far, as its summary needs them.
#[derive(Default)]
pub(super) struct Results {
    pub(super) trials: Vec<Trial>,
    /// Games of the search, and of the confirming match.
    pub(super) searched: u64,
    pub(super) confirmed: u64,
    /// The values that the search ended with, once it has.
    pub(super) chosen: Option<Point>,
    /// The chosen values' results in the confirming match, less the repeats.
    pub(super) score: Score,
    /// Confirming games that were move for move the same as an earlier one, and so no evidence.
    pub(super) repeats: u64,
    pub(super) void: u64,
    /// The confirming match and the chosen values' name in it, if it has openings.
    swapped: Option<(Standings, String)>,
}

impl Results {
    /// The chosen values' lead in the confirming match, in Elo.
    pub(super) fn lead(&self) -> Option<Estimate> {
        // The rating model knows that two games from one opening are one piece of evidence.
        let rated = self.swapped.as_ref().and_then(|(standings, name)| {
            let ratings = standings.ratings();
            let tuned = ratings.find(name)?;
            ratings.lead(tuned, 1 - tuned)
        });
        rated.or_else(|| self.score.elo())
    }
}

pub(super) struct Rounds {
    tuning: Tuning,
    experiment: Experiment,
    searcher: Searcher,
    /// The search's rounds that are out, oldest first, each with the id after its last game.
    out: VecDeque<(Vec<Trial>, u64)>,
    /// Games handed out: of the search, and of the confirming match.
    search_sent: u64,
    confirm_sent: u64,
    seen: HashSet<(Color, u64)>,
    results: Results,
}

impl Rounds {
    pub(super) fn new(tuning: Tuning, experiment: Experiment) -> Rounds {
        Rounds {
            searcher: Searcher::new(&tuning, derive_seed(experiment.seed, u64::MAX)),
            tuning,
            experiment,
            out: VecDeque::new(),
            search_sent: 0,
            confirm_sent: 0,
            seen: HashSet::new(),
            results: Results::default(),
        }
    }

    /// The colour that the candidate keeps, where a handicap stops colours from alternating.
    fn fixed_color(&self, id: u64) -> Option<Color> {
        match self.tuning.method {
            Method::Calibrate(Target::Stones(lead), Some(_)) => {
                Some(if lead > 0.0 { Color::White } else { Color::Black })
            }
            _ if self.experiment.handicap == 0 => None,
            Method::Calibrate(..) => Some(Color::Black),
            // Between two versions of one player, the stones must not pass for a gain.
            _ if self.tuning.duel || id >= MAX_GAMES => None,
            _ => Some(Color::Black),
        }
    }

    fn color(&self, id: u64) -> Color {
        self.fixed_color(id).unwrap_or(if id.is_multiple_of(2) {
            Color::Black
        } else {
            Color::White
        })
    }

    fn game(
        &self,
        id: u64,
        candidate: &PlayerSpec,
        rival: &PlayerSpec,
        cells: &[String],
    ) -> GameSetup {
        let (black, white) =
            if self.color(id) == Color::Black { (candidate, rival) } else { (rival, candidate) };
        let mut setup = self.experiment.game(id, black, white);
        if let Method::Calibrate(_, Some(terms)) = self.tuning.method {
            (setup.handicap, setup.komi) = (terms.handicap, terms.komi);
        }
        if self.fixed_color(id).is_some() {
            // Without a swap of colours, a shared opening would only repeat itself.
            setup.opening = id;
        }
        setup.extra = cells.to_vec();
        setup
    }

    fn cells<'a>(&self, stage: &str, points: impl Iterator<Item = &'a Point>) -> Vec<String> {
        let values = points.flat_map(|point| self.tuning.values(point)).map(|(_, value)| value);
        [stage.to_owned()].into_iter().chain(values).collect()
    }

    fn search_round(&mut self) -> Vec<GameSetup> {
        let (first, budget) = (self.search_sent, self.experiment.games - self.tuning.confirm);
        if first == budget {
            return Vec::new();
        }
        // A whole round is drawn even if only part is played, so that a longer run draws the same.
        let mut trials = self.searcher.get_mut().propose(self.tuning.round as usize / 2);
        let end = budget.min(first + 2 * trials.len() as u64);
        trials.truncate((end - first).div_ceil(2) as usize);
        let mut games = Vec::new();
        for (trial, id) in trials.iter().zip((first..).step_by(2)) {
            let candidate = self.tuning.player_at(&trial.point, "candidate");
            let rival = match &trial.rival {
                Rival::Opponent(index) => self.tuning.opponents[*index].clone(),
                Rival::Candidate(point) => self.tuning.player_at(point, "rival"),
            };
            let cells = self.cells("search", trial.points());
            games.extend((id..end.min(id + 2)).map(|id| self.game(id, &candidate, &rival, &cells)));
        }
        if !trials.is_empty() {
            self.out.push_back((trials, end));
        }
        self.search_sent = end;
        games
    }

    fn confirm_round(&mut self) -> Vec<GameSetup> {
        let best = self.results.chosen.get_or_insert_with(|| self.searcher.get().best()).clone();
        let tuned = self.tuning.player_at(&best, "tuned");
        let rival = match self.tuning.method {
            Method::Calibrate(..) => &self.tuning.opponents[0],
            _ if self.tuning.is_untuned(&best) => return Vec::new(),
            _ => &self.tuning.untuned,
        };
        let mut cells = self.cells("confirm", [&best].into_iter());
        if self.tuning.duel {
            cells.extend(self.tuning.params.iter().map(|param| param.start.clone()));
        }
        // Each length of search has its own block of ids, so a longer one gets a fresh match.
        let block = self.search_sent * MAX_GAMES;
        let first = self.confirm_sent;
        self.confirm_sent = self.tuning.confirm.min(first + self.tuning.round);
        (first..self.confirm_sent)
            .map(|number| self.game(block + number, &tuned, rival, &cells))
            .collect()
    }

    fn record_search(&mut self, id: u64, score: Option<f64>) {
        self.results.searched += 1;
        let (trials, end) =
            self.out.front_mut().expect("a game of the search belongs to a round that is out");
        let trial = &mut trials[id as usize / 2 - self.results.trials.len()];
        trial.wins += score.unwrap_or(0.0);
        trial.games += f64::from(score.is_some());
        if id + 1 == *end {
            self.searcher.get_mut().observe(trials);
            self.results.trials.append(trials);
            self.out.pop_front();
        }
    }
}

impl Schedule for Rounds {
    fn next_round(&mut self) -> Vec<GameSetup> {
        let games = if self.results.chosen.is_none() { self.search_round() } else { Vec::new() };
        if self.out.is_empty() { self.confirm_round() } else { games }
    }

    fn record(&mut self, record: &GameRecord) {
        let color = self.color(record.game);
        let score = record
            .winner
            .black_score()
            .map(|black| if color == Color::Black { black } else { 1.0 - black });
        let forfeit = matches!(record.reason, Reason::Crash | Reason::Illegal | Reason::Time);
        self.results.void += u64::from(score.is_none());
        if record.game < MAX_GAMES {
            return self.record_search(record.game, score);
        }
        self.results.confirmed += 1;
        let Some(score) = score else { return };
        if !forfeit && record.fingerprint.is_some_and(|moves| !self.seen.insert((color, moves))) {
            self.results.repeats += 1;
        } else {
            self.results.score += [Score::LOSS, Score::DRAW, Score::WIN][(2.0 * score) as usize];
            if record.opening.is_some() && !matches!(self.tuning.method, Method::Calibrate(..)) {
                let name = if color == Color::Black { &record.black } else { &record.white };
                let fresh = || (Standings::new([&*record.black, &*record.white]), name.clone());
                self.results.swapped.get_or_insert_with(fresh).0.add(record);
            }
        }
    }

    fn length(&self) -> Length {
        // A sweep may end early, and values that did not change need no confirming.
        Length::AtMost(self.experiment.games)
    }

    fn status(&self) -> String {
        let best = self.results.chosen.clone().unwrap_or_else(|| self.searcher.get().guess());
        let values: Vec<_> = self
            .tuning
            .values(&best)
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let values =
            crate::stats::columns::listed(&values.iter().map(String::as_str).collect::<Vec<_>>());
        match self.results.lead() {
            Some(lead) => format!("confirming {values}: ahead by {}", lead.describe(0, "Elo")),
            None => format!("best so far: {values}"),
        }
    }

    fn summary(&self) -> Summary {
        let (tuning, results) = (&self.tuning, &self.results);
        let best = results.chosen.clone().unwrap_or_else(|| self.searcher.get().best());
        let run = findings::Run { tuning, results, size: self.experiment.size, best: &best };
        match (&self.searcher, tuning.method) {
            (Searcher::Target(search), Method::Calibrate(target, terms)) => {
                calibrated::summary(&run, &search.crossing(), target, terms)
            }
            _ => findings::summary(&run),
        }
    }
}
