use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::task::{Context, Waker};

use futures_util::future::join_all;
use oteai_core::{Game, Komi, Rules};
use pollster::block_on;

use super::*;
use crate::position::tests::random_game;
use crate::random::Random;
use crate::{Action, Analysis, Bot, Inputs, Kind, Model, Network, Prediction, Request};

fn with(mut config: Config, settings: &str) -> Config {
    for (name, value) in settings.split(',').filter_map(|pair| pair.split_once('=')) {
        config.set(name, value).unwrap();
    }
    config
}

fn mcts(settings: &str) -> Config {
    with(Config::new(Kind::Mcts), settings)
}

fn empty(lines: u8) -> Game {
    Game::new(Size::new(lines).unwrap(), Rules::Chinese, Komi::from_half_points(15))
}

/// The built-in network, as a model that takes batches and notes their sizes.
struct Batched(Box<dyn Model>, usize, Arc<Mutex<Vec<usize>>>);

impl Model for Batched {
    fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]) {
        assert_eq!(predictions, vec![Prediction::default(); inputs.len()], "they come as new");
        self.2.lock().unwrap().push(inputs.len());
        self.0.predict(inputs, predictions);
        predictions.iter_mut().for_each(|it| it.outside_seconds = 1.0);
    }

    fn batch(&self) -> usize {
        self.1
    }
}

fn batched(batch: usize, settings: &str) -> (Config, Arc<Mutex<Vec<usize>>>) {
    let sizes = Arc::<Mutex<Vec<usize>>>::default();
    let noted = sizes.clone();
    let network = Network::new(move |size, kernel| {
        Batched(Network::built_in().model(size, kernel).unwrap(), batch, noted.clone())
    });
    (with(Config::new(Kind::Net).with_network(network), settings), sizes)
}

#[test]
fn light_searches_fill_the_line_and_choose_as_they_would_alone() {
    let (size, request) = (Size::new(7).unwrap(), Request::default());
    let (queue, mut random) = (Queue::default(), Random::new(1));
    let mut games = Vec::from_iter((0..60).map(|at| random_game(size, at / 2, &mut random)));
    games.iter_mut().zip(0..).for_each(|(game, komi)| game.set_komi(Komi::from_half_points(komi)));
    let bot = |at: usize| {
        let policy = if at % 10 == 9 { "pattern" } else { "light" };
        Bot::new(mcts(&format!("policy={policy},playouts={}", [70, 400][at % 2])), at as u64)
    };
    let mut bots = Vec::from_iter((0..games.len()).map(bot));
    let searches =
        bots.iter_mut().zip(&games).map(|(bot, game)| bot.think_in(&queue, game, &request));
    let mut searches: VecDeque<_> = searches.map(Box::pin).enumerate().collect();
    let (mut longest, mut finished) = (0, 0);
    while let Some((at, mut search)) = searches.pop_front() {
        match search.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(got) => {
                assert_eq!(got, bot(at).think(&games[at], &request));
                finished += 1;
            }
            // One gives up while its playouts are in line.
            Poll::Pending if at == 5 => {}
            Poll::Pending => searches.push_back((at, search)),
        }
        longest = longest.max(queue.lines.borrow()[0].owners.len());
    }
    assert_eq!(finished, games.len() - 1);
    assert!(longest > 768, "only {longest} waited, too few to keep the widest slices full");
}

#[test]
fn there_is_room_for_cheap_games_with_a_light_search() {
    let room = |a: &Config, b: &Config| Queue::default().room_for([a, b], Size::new(9).unwrap());
    let light = |playouts| mcts(&format!("policy=light,playouts={playouts}"));
    for other in [mcts(""), Config::new(Kind::Random), light("3k")] {
        assert_eq!(room(&other, &light("3k")), 16);
    }
    assert_eq!(room(&light("100"), &light("10")), 64);
    let slow = ["seconds=0.1", "threads=2", "playouts=4k"].map(mcts);
    for other in slow.into_iter().chain([light("20k"), Config::new(Kind::Net)]) {
        assert_eq!(room(&other, &light("3k")), 1, "{other:?}");
    }
}

#[test]
fn there_is_room_for_the_games_that_fill_a_models_batches_and_fit_its_memory() {
    let room = |a: &Config, b: &Config| Queue::default().room_for([a, b], Size::new(9).unwrap());
    let model = batched(512, "visits=50").0;
    let like = |settings| with(model.clone(), settings);
    assert_eq!([room(&model, &like("puct_c=2")), room(&model, &mcts("playouts=50"))], [640; 2]);
    assert_eq!(room(&model, &batched(512, "visits=50").0), 1280);
    assert_eq!(room(&like("leaves=8"), &like("leaves=8")), 80);
    assert_eq!(room(&model, &like("visits=10k")), 20);
    assert_eq!(room(&model, &like("seconds=1")), 1);
    assert_eq!(room(&Config::new(Kind::Net), &Config::new(Kind::Net)), 1);
}

/// All that the searches of a self-play game found.
async fn play(queue: Option<&Queue>, config: &Config, seed: u64) -> Vec<Analysis> {
    let rules = [Rules::Chinese, Rules::Japanese, Rules::TrompTaylor][seed as usize % 3];
    let (mut game, mut found) = (empty(5), Vec::<Analysis>::new());
    game.set_rules(rules);
    game.set_komi(Komi::from_half_points(40 + seed as i32 % 2));
    let (mut bot, request) = (Bot::new(config.clone(), seed), Request::default());
    while !game.is_over() && found.len() < 40 {
        found.push(match queue {
            Some(queue) => bot.search_in(queue, &game, &request).await,
            None => bot.search(&game, &request),
        });
        game.play(game.to_play(), found[found.len() - 1].move_if_playing_on).unwrap();
    }
    found
}

#[test]
fn a_game_depends_on_neither_the_cache_nor_the_batch_nor_the_other_games() {
    for search in ["visits=12,trust=true", "visits=12,leaves=3,playout_share=0.5"] {
        let plain = batched(1, &format!("{search},cache=0")).0;
        let alone = Vec::from_iter((0..12).map(|seed| block_on(play(None, &plain, seed))));
        assert_eq!(plain.network().unwrap().misses_and_hits(), [0, 0]);
        for (batch, cache) in [(1, 32), (5, 1), (12, 0), (100, 32)] {
            let (config, sizes) = batched(batch, &format!("{search},cache={cache}"));
            let queue = Queue::default();
            let games = (0..12).map(|seed| play(Some(&queue), &config, seed));
            assert!(block_on(join_all(games)) == alone, "{search}: {batch}, {cache}");
            let largest = sizes.lock().unwrap().iter().copied().max().unwrap();
            assert!((batch.min(12)..=batch).contains(&largest), "{search}: {largest} of {batch}");
            assert_eq!(config.network().unwrap().misses_and_hits()[1] > 0, cache > 0);
        }
    }
}

#[test]
fn one_search_puts_its_leaves_in_one_batch() {
    let (config, sizes) = batched(64, "visits=41,leaves=8,stop_early=false,cache=0");
    let found = Bot::new(config, 1).search(&empty(9), &Request::default());
    assert_eq!(*sizes.lock().unwrap(), [1, 8, 8, 8, 8, 8]);
    assert_eq!(found.moves.iter().map(|it| it.visits).sum::<u64>(), 40);
}

#[test]
fn a_players_bots_share_a_cache_and_are_charged_only_for_what_it_lacks() {
    let (config, sizes) = batched(1, "visits=30,symmetry=false,stop_early=false");
    let threaded = with(config.clone(), "threads=2");
    let mut bots = [&config, &config, &threaded, &threaded].map(|it| Bot::new(it.clone(), 1));
    let [first, second, ..] = bots.each_mut().map(|bot| bot.think(&empty(9), &Request::default()));
    assert!(first == second && matches!(first.action, Action::Move(_)));
    let [misses, hits] = config.network().unwrap().misses_and_hits();
    assert_eq!([misses, misses + hits], [sizes.lock().unwrap().len() as u64, 120]);
    assert!(hits > 45, "{hits}");
    assert!(bots[0].helper_cpu_seconds() > 20.0 && bots[1].helper_cpu_seconds() == 0.0);
}

#[test]
fn with_the_same_turn_another_seed_asks_nothing_new_and_positions_are_still_turned() {
    let asked = |settings: &str| {
        let (config, _) = batched(1, &format!("visits=30,stop_early=false,{settings}"));
        let mut bots = [1, 2].map(|seed| Bot::new(config.clone(), seed));
        let found = bots.each_mut().map(|bot| bot.search(&empty(9), &Request::default()));
        // The model charges a second for each position.
        (bots[1].helper_cpu_seconds(), found[0].win_rate)
    };
    let [same, random, unturned] = ["same_turn=true", "", "symmetry=false"].map(asked);
    assert!(same.0 == 0.0 && random.0 > 0.0, "{same:?} {random:?}");
    assert_ne!(same.1, unturned.1);
}

#[test]
fn a_player_gains_nothing_from_the_work_of_another_with_the_same_network() {
    let (config, _) = batched(1, "visits=30,symmetry=false,stop_early=false");
    // The same parameters, as when only the clocks differ.
    let mut bots = [with(config.clone(), "visits=30"), config].map(|it| Bot::new(it, 1));
    let [first, second] = bots.each_mut().map(|bot| {
        bot.think(&empty(9), &Request::default());
        bot.helper_cpu_seconds()
    });
    assert!(first > 20.0 && first == second, "{first}, {second}");
}

#[test]
fn a_search_with_a_clock_waits_for_nobody() {
    let (config, queue, game) = (batched(64, "visits=3").0, Queue::default(), empty(5));
    let mut clock = crate::TimeLeft::default();
    clock.main = std::time::Duration::from_secs(3600);
    for (settings, clock, waits) in
        [("", None, true), ("", Some(clock), false), ("seconds=99", None, false)]
    {
        let request = Request { clock, ..Request::default() };
        let mut bot = Bot::new(with(config.clone(), settings), 1);
        let mut search = Box::pin(bot.think_in(&queue, &game, &request));
        assert_eq!(
            search.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending(),
            waits
        );
    }
}

#[test]
fn a_panic_in_an_evaluator_ends_the_searches_that_wait_for_it_and_no_later_one() {
    struct FailsOnPairs;
    impl Model for FailsOnPairs {
        fn predict(&mut self, inputs: &[Inputs], predictions: &mut [Prediction]) {
            assert_eq!(inputs.len(), 1);
            predictions[0].policy = vec![0.0; 26];
        }

        fn batch(&self) -> usize {
            2
        }
    }
    let config = with(Config::new(Kind::Net).with_model(|_, _| FailsOnPairs), "visits=2");
    let (queue, game, request) = (Queue::default(), empty(5), Request::default());
    let mut bots = [1, 2].map(|seed| Bot::new(config.clone(), seed));
    let mut searches = bots.each_mut().map(|bot| Box::pin(bot.think_in(&queue, &game, &request)));
    let panics = [0, 1, 0, 1].map(|at| {
        let poll = || searches[at].as_mut().poll(&mut Context::from_waker(Waker::noop()));
        catch_unwind(AssertUnwindSafe(poll)).is_err()
    });
    assert_eq!(panics, [false, false, true, true]);
    assert_eq!(block_on(Bot::new(config, 3).think_in(&queue, &game, &request)).playouts, 2);
}
