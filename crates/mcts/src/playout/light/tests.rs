use oteai_core::{Board, Color, Size};

use super::*;
use crate::position::Position;
use crate::position::tests::random_game;
use crate::random::Random;
use reference::Reference;

/// Plays every job, with `depth` of them under way.
fn play_all(mut queue: Box<dyn Playouts>, depth: usize, jobs: &[(Position, u64)]) -> Vec<Playout> {
    let mut results = Vec::new();
    for (index, (position, seed)) in jobs.iter().enumerate() {
        if index >= depth {
            results.push(queue.collect());
        }
        queue.submit(position, *seed);
    }
    while results.len() < jobs.len() {
        results.push(queue.collect());
    }
    results
}

#[test]
fn the_reference_on_its_own_gives_the_same_lengths_and_leads() {
    let (size, mut random) = (Size::new(5).unwrap(), Random::new(3));
    let game = random_game(size, 4, &mut random);
    let jobs: Vec<_> = (0..2000).map(|_| (Position::from_game(&game), random.bits())).collect();
    for depth in [32, 1000] {
        let differences =
            play_all(playouts(Kernel::Auto, size), depth, &jobs).into_iter().map(|playout| {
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
}

#[test]
fn every_kernel_gives_the_reference_playouts_on_every_size() {
    let mut random = Random::new(1);
    for size in Size::all() {
        let (mut jobs, mut expected) = (Vec::new(), Vec::new());
        for index in 0..(3000 / size.points()).min(200) {
            let moves = if index % 4 == 0 { 0 } else { random.below(size.points() * 5 / 4) };
            let (game, seed) = (random_game(size, moves, &mut random), random.bits());
            expected.push(slices::tests::follow(&game, seed));
            jobs.push((Position::from_game(&game), seed));
        }
        for kernel in Kernel::available() {
            assert!(play_all(playouts(kernel, size), 5, &jobs) == expected, "{kernel}, {size}");
        }
        // As many lanes as AVX-512 has, whatever this processor is.
        let widest = boxed::<Portable<u16, 32>, Portable<u32, 16>>(size);
        assert!(play_all(widest, 64, &jobs) == expected, "widest, {size}");
        let widest = Box::new(Feed::<Slices<Portable<u32, 16>>>::new(size));
        assert!(play_all(widest, 5, &jobs) == expected, "widest, {size}");
    }
}

#[test]
fn rows_and_slices_give_the_same_playouts() {
    let mut random = Random::new(2);
    for size in Size::all() {
        let mut position = |_| {
            let moves = random.below(size.points() * 5 / 4);
            Position::from_game(&random_game(size, moves, &mut random))
        };
        let mut positions = Vec::from_iter((0..16).map(&mut position));
        // Stones that are set up may have no liberty.
        positions.extend((0..4).map(|_| {
            let (mut board, cells) =
                (Board::new(size), [None, Some(Color::Black), Some(Color::White)]);
            size.area().iter().for_each(|point| board.set(point, cells[random.below(3)]));
            Position::from_board(&board, Color::Black)
        }));
        // Enough to fill every lane of the widest slices, and to refill some.
        let play = |mut queue: Box<dyn Playouts>, depth| {
            let mut results = Vec::new();
            for chunk in (0..1500).collect::<Vec<usize>>().chunks(depth) {
                chunk.iter().for_each(|&at| queue.submit(&positions[at % 20], at as u64));
                results.extend(chunk.iter().map(|_| queue.collect()));
            }
            results
        };
        let by_rows = play(playouts(Kernel::Auto, size), 40);
        for kernel in Kernel::available() {
            assert!(play(playouts(kernel, size), 1500) == by_rows, "{kernel}, {size}");
        }
    }
}

#[test]
fn playouts_have_the_known_length_and_winner() {
    let known = [(9, 50_000, 111.0, 0.420), (13, 50_000, 219.4, 0.445), (19, 30_000, 455.1, 0.46)];
    for ((lines, count, moves, black_wins), depth) in
        known.into_iter().flat_map(|row| [(row, 60), (row, 2000)])
    {
        let size = Size::new(lines).unwrap();
        let (mut queue, empty) = (playouts(Kernel::Auto, size), Position::new(size));
        let (mut all_moves, mut wins) = (0, 0);
        for index in 0..count + depth {
            if index >= depth {
                let playout = queue.collect();
                all_moves += playout.moves;
                wins += u32::from(playout.lead > 7);
            }
            queue.submit(&empty, index as u64);
        }
        let (mean, rate) = (f64::from(all_moves) / count as f64, f64::from(wins) / count as f64);
        assert!((mean / moves - 1.0).abs() < 0.01, "{size}: {mean} moves");
        assert!((rate - black_wins).abs() < 0.01, "{size}: Black wins {rate}");
    }
}
