//! One search of one position.

use std::sync::{Arc, atomic::AtomicBool};

use oteai_core::{Game, Move};
use oteai_mcts::{Analysis, Bot, Candidate, Config, Kind, Request};
use oteai_stats::fixed;

use super::svg;
use crate::common::columns::{header, table};
use crate::common::terminal::counted;
use crate::player::PlayerSpec;
use crate::report::{Summary, json::search::SearchResult};
use crate::{Error, Result};

const MOST_MOVES: usize = 10;
const LONGEST_LINE: usize = 8;

/// A search that is yet to be made.
pub(crate) struct Search {
    game: Game,
    config: Config,
    seed: u64,
}

impl Search {
    pub(crate) fn new(game: Game, player: &PlayerSpec, seed: u64) -> Result<Search> {
        let config =
            player.recipe().config().filter(|it| matches!(it.kind(), Kind::Mcts | Kind::Net));
        let mut config = config.cloned().ok_or_else(|| {
            Error::input(format!("`{}` has no search to look into", player.name()))
                .hint("use `mcts`, `net` or a model of your own")
        })?;
        // The other moves' figures are wanted too.
        config.set("stop_early", "false").expect("every search has it");
        Ok(Search { game, config, seed })
    }

    pub(crate) fn run(self, stop: Arc<AtomicBool>) -> Summary {
        let (Search { game, config, seed }, mut request) = (self, Request::default());
        request.stop = Some(stop);
        let found = Bot::new(config, seed).search(&game, &request);
        let answer = format!(
            "{} plays {}, with a win rate of {:.0}% and a lead of {} points ({}).",
            game.to_play().name(),
            found.move_if_playing_on,
            100.0 * found.win_rate,
            fixed(found.score, 1),
            counted(found.decision.playouts, "visit")
        );
        let object = SearchResult::of(&game, &found, &answer, svg::of_search(&game, &found));
        Summary::new(answer, moves(&found), object)
    }
}

fn moves(found: &Analysis) -> String {
    let row = |it: &Candidate| {
        vec![
            it.mv.to_string(),
            it.visits.to_string(),
            format!("{:.1}%", 100.0 * it.prior),
            format!("{:.1}%", 100.0 * it.win_rate),
            it.score.map(|it| fixed(it, 1)).unwrap_or_default(),
            Vec::from_iter(it.pv.iter().take(LONGEST_LINE).map(Move::to_string)).join(" "),
        ]
    };
    let head = header(&["move", "visits", "prior", "win rate", "lead", "line"]);
    let tried = found.moves.iter().filter(|it| it.visits > 0).take(MOST_MOVES);
    table("lrrrrl", &Vec::from_iter([head].into_iter().chain(tried.map(row))))
}
