use oteai_core::Size;

use super::*;
use crate::playout::{Playout, reference};
use crate::position::Position;
use crate::position::tests::random_game;
use crate::random::Random;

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

#[test]
fn every_kernel_gives_the_reference_playouts_on_every_size() {
    let mut random = Random::new(1);
    for size in Size::all() {
        let (mut jobs, mut expected) = (Vec::new(), Vec::new());
        for index in 0..(12_000 / size.points()).min(400) {
            let game = random_game(
                size,
                if index % 4 == 0 { 0 } else { random.below(size.points() * 5 / 4) },
                &mut random,
            );
            let seed = random.bits();
            expected.push(reference::playout(game.board(), game.to_play(), game.ko(), seed));
            jobs.push((Position::from_game(&game), seed));
        }
        for kernel in Kernel::available() {
            for depth in [1, 5, 64] {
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
        [(9, 100_000, 111.0, 0.420), (13, 50_000, 219.4, 0.445), (19, 40_000, 455.1, 0.46)]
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
