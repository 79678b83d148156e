//! Settling doubtful stones as players do: by playing it out.
//!
//! A network and playouts both take some sekis for capturing races, and the other way round. So where they
//! differ, the network's search plays the fight, once with either side first, and all three have an
//! equal say. In that play the attacker has the burden of proof: what stands after two passes is alive.

use oteai_core::{Bitset, Board, Color, Game, Rules};

use crate::eval::{Evaluation, Evaluator, Leaf, look};
use crate::ownership::fight::{Fight, fights};
use crate::ownership::network::{close_game, views};
use crate::ownership::shares::{Shares, chains_where};
use crate::ownership::{Ownership, estimate, verdict};
use crate::position::Spot;
use crate::random::Random;
use crate::search::TreeSearch;
use crate::{Config, Kind};

/// The share of a chain beyond which the playouts are clear about it.
const CLEAR: f32 = 0.7;
/// The share that the network needs to settle a chain that they are not clear about.
const SURE: f32 = 0.8;
/// The network sees deaths in sekis and kos, so it may add only this many dead stones in a fight.
const MOST_ADDED: usize = 4;
const MOST_MOVES: usize = 20;
/// Flatter priors than in a game: the network would seldom choose to play here.
const SEARCH: [(&str, &str); 5] = [
    ("visits", "64"),
    ("margin_weight", "0"),
    ("prior_power", "0.7"),
    ("puct_c", "0.8"),
    ("first_play", "0.1"),
];

pub(super) fn settle(game: &Game, player: &Config) -> Ownership {
    let (board, mut network) = (game.board(), player.evaluator(game.size()));
    let playouts = estimate(game);
    if playouts.is_unfinished(board) {
        return playouts;
    }
    let (mut ownership, views) = (playouts.clone(), views(board, &mut *network));
    let is_disputed = |color: Color, chain: Bitset| {
        let sign = if playouts.dead.intersects(chain) { -1.0 } else { 1.0 };
        let agreement = |shares: &Shares| sign * shares.mean(color, chain);
        let least = if agreement(&playouts.shares) > CLEAR { 0.0 } else { SURE };
        views.iter().any(|view| agreement(view) < least)
    };
    let mut searched = Vec::new();
    for fight in fights(board, chains_where(board, board.occupied(), is_disputed), playouts.dead) {
        let outcomes = Color::BOTH.map(|first| {
            let played = play(board, &fight, first, player, &mut *network);
            let mut mean = Shares::default();
            mean.take_mean(fight.field, &[&played, &views[first.index()], &playouts.shares]);
            mean
        });
        ownership.shares.take_mean(fight.near, &outcomes.each_ref());
        searched.push((fight.stones, outcomes));
    }
    ownership.dead = verdict::decide(board, playouts.dead, &searched);
    for &(stones, _) in &searched {
        let added = (ownership.dead - playouts.dead) & stones;
        if added.len() > MOST_ADDED {
            ownership.dead -= added;
        }
    }
    ownership
}

/// How a fight ends when this side moves first.
fn play(
    board: &Board,
    fight: &Fight,
    first: Color,
    player: &Config,
    network: &mut dyn Evaluator,
) -> Shares {
    // These rules teach a network to capture what is dead.
    let mut game = close_game(board, first, Rules::TrompTaylor, network);
    let stake = Stake {
        stones: Color::BOTH.map(|color| board.stones(color) & fight.stones),
        field: fight.field,
        counted: fight.field & board.occupied(),
    };
    let centre = stake.lead(board.size().area(), &look(network, &game, 0).ownership);
    let player = player.clone();
    let mut config = Config::new(Kind::Net).with_evaluator(move |size| Local {
        network: player.evaluator(size),
        stake,
        centre,
        result: Evaluation::default(),
    });
    for (name, value) in SEARCH {
        config.set(name, value).expect("the network's search has it");
    }
    let (mut search, mut random) = (TreeSearch::default(), Random::new(0));
    let stand = |game: &Game| {
        Color::BOTH.iter().any(|&it| game.board().stones(it).intersects(stake.stones[it.index()]))
    };
    while !game.is_over() && game.moves().len() < MOST_MOVES && stand(&game) {
        let result = search.choose_alone(&config, &game, &mut random);
        game.play(game.to_play(), result.ranked[0]).expect("the search ranks legal moves");
    }
    let mut ownership = look(network, &game, 0).ownership;
    if game.is_over() {
        stake.spare(
            board.size().area(),
            Color::BOTH.map(|it| game.board().stones(it)),
            &mut ownership,
        );
    }
    Shares::listed(board.size(), &ownership)
}

/// What a fight is about.
#[derive(Clone, Copy)]
struct Stake {
    /// The disputed stones of each colour.
    stones: [Bitset; 2],
    /// Where they may play.
    field: Bitset,
    /// The stones in the field. Only their fate counts, so that the endgame there is no distraction.
    counted: Bitset,
}

impl Stake {
    /// Black's lead, given its share of each point of the area.
    fn lead(&self, area: Bitset, ownership: &[f32]) -> f32 {
        area.iter().zip(ownership).filter(|it| self.counted.contains(it.0)).map(|it| it.1).sum()
    }

    /// Gives each side those of its disputed stones that are among the `standing`.
    fn spare(&self, area: Bitset, standing: [Bitset; 2], ownership: &mut [f32]) {
        for (side, black_share) in [1.0, -1.0].into_iter().enumerate() {
            let kept = self.stones[side] & standing[side];
            area.iter()
                .zip(&mut *ownership)
                .filter(|it| kept.contains(it.0))
                .for_each(|it| *it.1 = black_share);
        }
    }
}

/// A network that sees one fight as the whole game.
struct Local {
    network: Box<dyn Evaluator>,
    stake: Stake,
    /// The lead that counts as a draw.
    centre: f32,
    result: Evaluation,
}

impl Evaluator for Local {
    fn submit(&mut self, leaf: Leaf) {
        let Local { network, stake, centre, result } = self;
        let (area, standing) = (leaf.position().size().area(), leaf.position().stones());
        let is_over = leaf.passes() >= 2;
        network.submit(Leaf { wants_ownership: true, judges_the_end: true, ..leaf });
        network.collect(result);
        if is_over {
            stake.spare(area, standing, &mut result.ownership);
        }
        let gain = stake.lead(area, &result.ownership) - *centre;
        let at_stake = (stake.stones[0] | stake.stones[1]).len() as f32;
        result.black_wins = Some(0.5 + 0.5 * gain / (gain.abs() + at_stake + 1.0));
        result.priors.retain(|it| it.0 != Spot::PASS && stake.field.contains(it.0.point()));
        // A pass stands for any move elsewhere, so the network's own weight for it says nothing.
        let top = result.priors.iter().map(|it| it.1).reduce(f32::max).unwrap_or(0.0);
        result.priors.push((Spot::PASS, top - 1.0));
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        std::mem::swap(evaluation, &mut self.result);
    }
}
