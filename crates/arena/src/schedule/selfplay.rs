//! Self-play: one player on both sides, whose searches become training data.

use oteai_core::{Komi, handicap};
use oteai_mcts::{Config, Kind};
use oteai_stats::Score;

use super::{Decisions, Event, Findings, GameSetup, Length, Schedule};
use crate::common::seeds::share_of;
use crate::common::settings::{Section, settings};
use crate::game::notebook::Notebook;
use crate::game::record::{GameRecord, Reason};
use crate::player::PlayerSpec;
use crate::player::student::Mix;
use crate::{Error, Result};

settings! {
    pub(crate) struct Settings(table, event: &Event)
        let (player, search) = search_of(event)?;
        // Gumbel's noise chooses the move too, so it needs no temperature.
        let samples = search.get("select").as_deref() == Some("gumbel");
        let noise_param = if samples { "gumbel_noise" } else { "root_noise" };
        // What the player's spec gives a parameter, if that turns it on.
        let own = |param| search.get(param)?.parse::<f64>().ok().filter(|&value| value > 0.0);
        let most_stones = handicap::max_fixed(event.size);
    {
        /// The root's noise: its share of the priors, or its weight with select=gumbel [default: 0.25, or 1]
        noise: f64 = own(noise_param).unwrap_or(if samples { 1.0 } else { 0.25 }),
            in 0.0..=if samples { 10.0 } else { 1.0 }, .flag("--noise NOISE");
        /// 1 draws early moves in proportion to the search's policy, 0 plays the best [default: 1, or 0 with select=gumbel]
        temperature: f64 = own("move_temperature").unwrap_or(if samples { 0.0 } else { 1.0 }),
            in 0.0..=100.0, .flag("--temperature TEMPERATURE");
        /// The moves that the temperature lasts for [default: the size of the board]
        temperature_moves: usize = own("temperature_moves").map_or(event.size.get(), |it| it as usize),
            in 0..=10_000, .flag("--temperature-moves N");
        /// The share of moves that get a full search and become data; the rest get a quick one [default: 1]
        full_share: f64 = 1.0, in 0.001..=1.0, .flag("--full-share SHARE");
        /// The share of the budget that a quick search gets [default: 0.2]
        quick_budget: f64 = 0.2, in 0.001..=0.999, .flag("--quick-budget SHARE");
        /// The share of games in which nobody may resign, to count false resignations [default: 0.1]
        play_out: f64 = 0.1, in 0.0..=1.0, .flag("--play-out SHARE");
        /// Each game's komi is drawn from this far either side of --komi [default: 0]
        komi_spread: f64 = 0.0, in 0.0..=100.0, .flag("--komi-spread POINTS");
        /// The share of games with a random handicap [default: 0]
        handicap_share: f64 = 0.0, in 0.0..=1.0, .flag("--handicap-share SHARE");
        /// The most stones in those games [default: half the size of the board]
        max_handicap: u32 = (event.size.get() as u32 / 2).max(2).min(most_stones),
            in most_stones.min(2)..=most_stones, .flag("--max-handicap STONES");
    }
    derived {
        student: PlayerSpec = {
            let mut config = search.clone();
            for (key, param, value) in [
                ("noise", noise_param, noise),
                ("temperature", "move_temperature", temperature),
                ("temperature_moves", "temperature_moves", temperature_moves as f64),
            ] {
                config.set(param, &value.to_string()).map_err(|cause| table.error(key, cause))?;
            }
            // A policy is the visits of a whole search.
            config.set("stop_early", "false").expect("every search has it");
            player.as_student(config, Mix { full_share, quick_budget })
        };
    }
}

fn search_of(event: &Event) -> Result<(&PlayerSpec, &Config)> {
    let [player] = &event.players[..] else {
        return Err(Error::input("self-play takes one player, who plays both sides"));
    };
    let config = player.recipe().config().filter(|it| matches!(it.kind(), Kind::Mcts | Kind::Net));
    config.map(|config| (player, config)).ok_or_else(|| {
        Error::input(format!("`{}` has no search to learn from", player.name())).hint(
            "use `mcts` or `net`; `oteai convert` makes training data of any other player's games",
        )
    })
}

impl Settings {
    pub(super) fn checked(self, table: &Section, event: &Event) -> Result<Self> {
        let cause = match self.handicap_share > 0.0 {
            true if self.max_handicap < 2 => "this board has no fixed handicaps",
            true if event.handicap > 0 => "`handicap` already gives every game its stones",
            _ => return Ok(self),
        };
        Err(table.error("handicap_share", cause))
    }

    pub(super) fn schedule(&self, event: &Event) -> Box<dyn Schedule> {
        let found = SelfPlayed {
            player: self.student.name().to_owned(),
            size: event.size.get(),
            ..SelfPlayed::default()
        };
        Box::new(Games { plan: self.clone(), event: event.clone(), next: 0, found })
    }
}

/// What a self-play run has made.
#[derive(Clone, Debug, Default)]
pub(crate) struct SelfPlayed {
    pub(crate) player: String,
    pub(crate) size: usize,
    pub(crate) games: u64,
    pub(crate) void: u64,
    pub(crate) moves: u64,
    pub(crate) positions: u64,
    pub(crate) resigned: u64,
    pub(crate) black: Score,
    /// Games that were played out after a side gave up, and those of them that it did not lose.
    pub(crate) checked: u64,
    pub(crate) false_resignations: u64,
    /// The files of training data.
    pub(crate) files: Vec<String>,
}

struct Games {
    plan: Settings,
    event: Event,
    next: u64,
    found: SelfPlayed,
}

impl Games {
    fn game(&self, id: u64) -> GameSetup {
        let (plan, mut setup) =
            (&self.plan, self.event.game(id, &self.plan.student, &self.plan.student));
        // The players' own seeds have the first two indices.
        let [resigns, has_stones, stones, repaid, shift] =
            [2, 3, 4, 5, 6].map(|index| share_of(setup.seed, index));
        let mut komi = setup.komi.points();
        if has_stones < plan.handicap_share {
            setup.handicap = 2 + (stones * f64::from(plan.max_handicap - 1)) as u32;
            // From no komi up to one that repays the stones, so that some such games are close.
            let even = komi * (2.0 * f64::from(setup.handicap) - 1.0)
                - f64::from(setup.rules.handicap_compensation(setup.handicap));
            komi = repaid * even;
        }
        komi += (2.0 * shift - 1.0) * plan.komi_spread;
        setup.komi = Komi::from_half_points((2.0 * komi.clamp(-1000.0, 1000.0)).round() as i32);
        let notebook = Notebook { may_resign: resigns >= plan.play_out, ..Notebook::default() };
        (setup.opening, setup.extra, setup.notebook) = (id, notebook.cells(), Some(notebook));
        setup
    }
}

impl Schedule for Games {
    fn next_round(&mut self, _: &mut Decisions) -> Vec<GameSetup> {
        self.next += 1;
        (self.next <= self.event.games).then(|| self.game(self.next - 1)).into_iter().collect()
    }

    fn record(&mut self, record: &GameRecord) {
        let found = &mut self.found;
        found.games += 1;
        let (Some(score), [may_resign, gave_up, _]) =
            (record.winner.for_black(), &record.extra[..])
        else {
            return found.void += 1;
        };
        found.black += score;
        found.moves += u64::from(record.moves);
        found.positions += Notebook::positions_of(record);
        found.resigned += u64::from(record.reason == Reason::Resign);
        if may_resign == "false" && !gave_up.is_empty() && record.reason == Reason::Score {
            found.checked += 1;
            let winner_if_lost = if gave_up == "B" { "W" } else { "B" };
            found.false_resignations += u64::from(record.winner.to_string() != winner_if_lost);
        }
    }

    fn is_fixed(&self) -> bool {
        true
    }

    fn length(&self) -> Length {
        Length::Exactly(self.event.games)
    }

    fn findings(&self) -> Findings {
        Findings::SelfPlayed(self.found.clone())
    }
}
