use oteai_core::{Bitset, Color, Game, Size};

use super::*;
use crate::playout::Playout;
use crate::playout::reference::Reference;
use crate::position::Position;
use crate::position::tests::random_game;
use crate::random::Random;
use games::{Games, Row};

/// Plays every job through a queue that is kept as full as it allows.
fn play_all(mut queue: Box<dyn Playouts>, jobs: &[(Position, u64)]) -> Vec<Playout> {
    let mut results = Vec::new();
    for (index, (position, seed)) in jobs.iter().enumerate() {
        if index >= queue.depth() {
            results.push(queue.collect());
        }
        queue.submit(&mut position.clone(), *seed);
    }
    while results.len() < jobs.len() {
        results.push(queue.collect());
    }
    results
}

/// Steps one lane through a playout while the reference checks each attempt: the lane draws among all
/// the moves and, beside them, suicides only; it plays what is legal; and it stops when the game does.
/// Returns the reference's result.
fn follow<L: Lanes>(game: &Game, seed: u64) -> Playout {
    let (size, mut reference) = (game.size(), Reference::new(game));
    let mut games = Games::<L>::new(size.get());
    games.start(0, &queue::Start::new(&Position::from_game(game), seed));
    let mut first = [Bitset::EMPTY; 2];
    while !reference.is_over() {
        for _ in 0..Games::<L>::ROUND {
            let mut streams = games.streams;
            games.attempt(size.get());
            if reference.is_over() {
                continue;
            }
            let plane = |of: fn(&Row<L>) -> L| {
                Bitset::from_rows(std::array::from_fn(|row| of(&games.rows[row]).lane(0)))
                    & size.area()
            };
            let choices = plane(|row| row.choices);
            let stone =
                choices.iter().nth(streams.below(L::splat(choices.len() as u32)).lane(0) as usize);
            assert_eq!(
                plane(|row| row.near),
                stone.map_or(Bitset::EMPTY, |point| size.neighbors(point).chain([point]).collect())
            );
            assert!(choices.iter().all(|point| reference.is_open(point)));
            assert!((size.area() - choices).iter().all(|point| !reference.is_move(point)));
            if stone.is_none_or(|point| reference.is_move(point)) {
                reference.play(stone);
            }
            assert_eq!(games.black.any(), reference.color == Color::Black);
            assert_eq!(games.playing.any(), !reference.is_over());
        }
        games.settle(size.get());
        for point in size.area() - first[0] - first[1] {
            reference.get(point).into_iter().for_each(|color| first[color.index()].insert(point));
        }
    }
    Playout { lead: reference.lead(), moves: reference.moves, first }
}

#[test]
fn a_draw_is_uniform() {
    fn chi_square<L: Lanes>(count: u32) -> f64 {
        let (mut streams, mut hits) = (draw::Streams::<L>::NEW, vec![0.0; count as usize]);
        for seed in 0..u64::from(count) * 10 {
            streams.seed(0, seed);
            (0..100).for_each(|_| hits[streams.below(L::splat(count)).lane(0) as usize] += 1.0);
        }
        let sum: f64 = hits.iter().map(|hits| f64::powi(hits - 1000.0, 2) / 1000.0).sum();
        (sum - f64::from(count - 1)) / f64::from(2 * (count - 1)).sqrt()
    }
    for deviation in [
        chi_square::<Portable<u16, 1>>(81),
        chi_square::<Portable<u16, 1>>(256),
        chi_square::<Portable<u32, 1>>(361),
    ] {
        assert!(deviation.abs() < 4.0, "{deviation}");
    }
}

#[test]
fn the_reference_on_its_own_gives_the_same_lengths_and_leads() {
    let (size, mut random) = (Size::new(5).unwrap(), Random::new(3));
    let game = random_game(size, 4, &mut random);
    let jobs: Vec<_> = (0..1000).map(|_| (Position::from_game(&game), random.bits())).collect();
    let differences = play_all(queue(Kernel::Auto, size, 32), &jobs).into_iter().map(|playout| {
        let mut reference = Reference::new(&game);
        reference.play_out(&mut random);
        [
            f64::from(playout.moves) - f64::from(reference.moves),
            f64::from(playout.lead - reference.lead()),
        ]
    });
    let differences: Vec<[f64; 2]> = differences.collect();
    for which in 0..2 {
        let values = || differences.iter().map(|pair| pair[which]);
        assert!(
            values().sum::<f64>().abs()
                < 4.0 * values().map(|value| value * value).sum::<f64>().sqrt()
        );
    }
}

#[test]
fn every_kernel_gives_the_reference_playouts_on_every_size() {
    let mut random = Random::new(1);
    for size in Size::all() {
        let (mut jobs, mut expected) = (Vec::new(), Vec::new());
        for index in 0..(4000 / size.points()).min(200) {
            let game = random_game(
                size,
                if index % 4 == 0 { 0 } else { random.below(size.points() * 5 / 4) },
                &mut random,
            );
            let seed = random.bits();
            expected.push(if is_narrow(size) {
                follow::<Portable<u16, 1>>(&game, seed)
            } else {
                follow::<Portable<u32, 1>>(&game, seed)
            });
            jobs.push((Position::from_game(&game), seed));
        }
        for kernel in Kernel::available() {
            for depth in [5, 64] {
                assert!(
                    play_all(queue(kernel, size, depth), &jobs) == expected,
                    "{kernel}, {size}, depth {depth}"
                );
            }
        }
        // As many lanes as AVX-512 has, whatever this processor is.
        let widest = boxed::<Portable<u16, 32>, Portable<u32, 16>>(size, 64);
        assert!(play_all(widest, &jobs) == expected, "widest, {size}");
    }
}

#[test]
fn playouts_have_the_known_length_and_winner() {
    for (lines, count, moves, black_wins) in
        [(9, 50_000, 111.0, 0.420), (13, 50_000, 219.4, 0.445), (19, 30_000, 455.1, 0.46)]
    {
        let size = Size::new(lines).unwrap();
        let (mut queue, mut empty) = (queue(Kernel::Auto, size, 100), Position::new(size));
        let (mut all_moves, mut wins) = (0, 0);
        for batch in 0..count / 100 {
            (0..100).for_each(|index| queue.submit(&mut empty, batch * 100 + index));
            for playout in (0..100).map(|_| queue.collect()) {
                all_moves += playout.moves;
                wins += u32::from(playout.lead > 7);
            }
        }
        let (mean, rate) = (f64::from(all_moves) / count as f64, f64::from(wins) / count as f64);
        assert!((mean / moves - 1.0).abs() < 0.01, "{size}: {mean} moves");
        assert!((rate - black_wins).abs() < 0.01, "{size}: Black wins {rate}");
    }
}
