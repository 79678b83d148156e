//! KataGo's networks in Oteai, against the same in KataGo.

use oteai_core::{Color, Game, Komi, Move, Rules, Size};
use oteai_gtp::{Analyser, Host, Opinion, Program, Terms};
use oteai_mcts::{
    Action, Bot, Config, Inputs, Kernel, Kind, Network, Precision, Prediction, Request,
};

use crate::needs::{Missing, Needs, variable};

/// The positions for each board and rule set, which makes 1,008. `$KATAGO_POSITIONS` gives another number.
const EACH: usize = 56;
/// The planes that say what a position has.
const KINDS: [(&str, u32); 3] = [("a ko", 6), ("a ladder", 17), ("an earlier ladder", 15)];

/// Careless play, which has many kos and ladders, with a pass now and then. Half the games have a handicap.
fn positions(size: Size, rules: Rules, seed: u64) -> Vec<Game> {
    let mut config = Config::new(Kind::Heuristic);
    config.set("temperature", "0.8").unwrap();
    let (mut bot, komi) = (Bot::new(config, seed), [15, 1, 14, -11, 12][seed as usize % 5]);
    let handicap = [0, 2, 0, 5][seed as usize % 4];
    let mut game =
        Game::with_handicap(size, rules, Komi::from_half_points(komi), handicap).unwrap();
    let (mut all, mut kos) = (Vec::new(), 0);
    while !game.is_over() && game.moves().len() < 2 * size.points() {
        let (count, color) = (game.moves().len(), game.to_play());
        let is_barred = game.vacated(color).iter().any(|it| {
            game.check(color, it).is_err() && !game.board().removed_by(color, it).contains(it)
        });
        kos += usize::from(is_barred);
        if is_barred && kos % 2 == 1 || (count + seed as usize).is_multiple_of(size.get() + 4) {
            all.push(game.clone());
        }
        let mv = match bot.think(&game, &Request::default()).action {
            Action::Move(mv) if count % 29 != 28 => mv,
            _ => Move::Pass,
        };
        game.play(color, mv).unwrap();
    }
    all
}

/// How far apart they are in nats of policy, in win rate, in points and in a point's ownership.
fn distances(game: &Game, theirs: &Opinion, ours: &Prediction) -> [f64; 4] {
    let (size, mover) = (game.size(), game.to_play());
    let is_legal = |&at: &usize| game.check(mover, Inputs::move_at(size, at).unwrap()).is_ok();
    let legal = Vec::from_iter((0..=size.points()).filter(is_legal));
    let total: f64 = legal.iter().map(|&at| f64::from(ours.policy[at]).exp()).sum();
    let shares = legal.iter().map(|&at| (f64::from(theirs.policy[at]), f64::from(ours.policy[at])));
    let nats = shares.filter(|it| it.0 > 0.0).map(|(p, logit)| p * (p.ln() - logit + total.ln()));
    let sign = if mover == Color::Black { 1.0 } else { -1.0 };
    let owners = theirs.ownership.iter().flatten().zip(&ours.ownership);
    [
        nats.sum(),
        f64::from(theirs.value - ours.value).abs() / 2.0,
        f64::from(sign * theirs.score.unwrap() - ours.score).abs(),
        owners.map(|(theirs, ours)| f64::from(sign * theirs - ours).abs()).fold(0.0, f64::max),
    ]
}

pub(crate) fn its_network_says_here_what_it_says_there() -> Needs {
    let katago = variable("KATAGO", "a command line that starts KataGo in GTP mode")?;
    let words = shell_words::split(&katago).unwrap();
    let model = words.iter().skip_while(|word| *word != "-model").nth(1);
    let bytes = std::fs::read(model.ok_or(Missing("`-model FILE` in $KATAGO".into()))?).unwrap();
    let networks =
        [Precision::Float, Precision::Integer].map(|it| Network::read_as(&bytes, it).unwrap());
    let mut host = Host::new(Program::new(words));
    let (mut found, mut kinds, mut seed) = ([Vec::new(), Vec::new()], [0; 5], 0);
    let each = std::env::var("KATAGO_POSITIONS").map_or(EACH, |it| it.parse().unwrap());
    for rules in Rules::all() {
        for size in [9, 13, 19].map(|it| Size::new(it).unwrap()) {
            let mut models = networks.each_ref().map(|it| it.katago(size, Kernel::Auto).unwrap());
            let games = std::iter::repeat_with(|| {
                seed += 1;
                positions(size, rules, seed)
            });
            for game in games.flatten().take(each) {
                host.start(&game, Terms { handicap: game.handicap(), ..Terms::default() }).unwrap();
                let theirs = host.opinion(&game, Analyser::KataRawNn, Default::default()).unwrap();
                let inputs = models[0].inputs(&game);
                let [float, integer] =
                    models.each_mut().map(|it| distances(&game, &theirs, &it.predict(&inputs)));
                // KataGo prints six decimals, and three of the lead.
                assert!(
                    float.iter().zip([1e-4, 0.002, 0.01, 0.002]).all(|(found, most)| *found < most),
                    "{float:?} under {rules} rules after {:?}",
                    game.moves()
                );
                found[0].push(float);
                found[1].push(integer);
                let has = KINDS.map(|(_, bit)| inputs.planes.iter().any(|it| it >> bit & 1 != 0));
                let passed = game.moves().iter().rev().take(5).any(|it| it.1 == Move::Pass);
                for (count, has) in
                    kinds.iter_mut().zip(has.into_iter().chain([passed, game.handicap() > 0]))
                {
                    *count += usize::from(has);
                }
            }
        }
    }
    let names = KINDS.iter().map(|it| it.0).chain(["a recent pass", "a handicap"]);
    for (name, count) in names.zip(kinds) {
        println!("{count} of {} positions have {name}", found[0].len());
        assert!(count > 0 && count >= each);
    }
    for (name, found) in ["float", "integer"].into_iter().zip(found) {
        let each = |at: usize| found.iter().map(move |it| it[at]);
        let mean = [0, 1, 2, 3].map(|at| each(at).sum::<f64>() / found.len() as f64);
        let most = [0, 1, 2, 3].map(|at| each(at).fold(0.0, f64::max));
        println!("{name}: nats, win rate, points, ownership: mean {mean:.6?}, most {most:.6?}");
        assert!(mean[0] < 0.01 && mean[1] < 0.015);
    }
    Ok(())
}
