use oteai_core::{Bitset, Color, Game};

use super::games::Row;
use super::*;
use crate::playout::Playout;
use crate::playout::light::lanes::Portable;
use crate::playout::light::queue::{Boards, Start};
use crate::playout::light::reference::Reference;
use crate::position::Position;

/// Steps one lane through a playout while the reference checks each attempt: the lane draws among all
/// the moves and, beside them, suicides only; it plays what is legal; and it stops when the game does.
/// Returns the reference's result.
pub(in super::super) fn follow<L: Lanes>(game: &Game, seed: u64) -> Playout {
    let (size, mut reference) = (game.size(), Reference::new(game));
    let mut games = Games::<L>::empty(size.get());
    games.start(0, &Start::new(&Position::from_game(game), seed));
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
