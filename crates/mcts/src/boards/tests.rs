use super::*;
use crate::random::Random;

#[test]
fn planes_and_legal_moves_agree_with_the_rules_and_the_search_all_through_random_games() {
    let mut random = Random::new(5);
    let sizes = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 19];
    for (lines, rules) in
        sizes.into_iter().flat_map(|it| Rules::all().map(move |rules| (it, rules)))
    {
        let size = Size::new(lines).unwrap();
        let [mut observed, mut stones] = [Planes::Network, Planes::Stones].map(|planes| {
            let mut boards = Boards::new(1, size, rules, "7".parse().unwrap(), planes);
            boards.move_limit = 4 * size.points();
            boards
        });
        let (mut step, mut also) = (observed.reset(), stones.reset());
        for _ in 0..1000 {
            let (game, Step { planes: bytes, globals, legal, .. }) = (&observed.game(0), &step);
            let (inputs, mut wanted) = (Inputs::of(game), vec![9; bytes.len()]);
            inputs.unpack(&mut wanted);
            let planes = bytes.chunks(size.points()).zip(wanted.chunks(size.points()));
            for (number, (plane, wanted)) in planes.enumerate() {
                assert_eq!(plane, wanted, "plane {number}, {rules} {:?}", game.moves());
            }
            assert_eq!((&globals[..], legal), (&inputs.globals[..], &also.legal));
            assert_eq!((&step.done, &step.reward), (&also.done, &also.reward));
            assert_eq!(
                bytes[size.points()..][..2 * size.points()],
                also.planes[..2 * size.points()]
            );
            let board = game.board();
            for point in size.area() {
                let (at, mover) = (Inputs::index(size, point.into()), game.to_play());
                let has = |plane: usize| bytes[plane * size.points() + at] == 1;
                assert_eq!(
                    legal[at],
                    game.check(mover, point).is_ok(),
                    "{rules} {:?} {point}",
                    game.moves()
                );
                assert_eq!(
                    [has(0), has(1), has(2)],
                    [
                        true,
                        board.get(point) == Some(mover),
                        board.get(point) == Some(mover.opponent())
                    ]
                );
                let liberties = board.get(point).map(|_| board.liberties(point).len());
                assert_eq!(
                    [has(3), has(4), has(5)],
                    [1, 2, 3].map(|count| liberties == Some(count))
                );
                let mut after = game.clone();
                if after.play(mover, point).is_ok() && after.board().get(point).is_some() {
                    assert!(!has(6));
                    let taken = after.captured(mover.opponent()) - game.captured(mover.opponent());
                    assert_eq!(has(11), taken > 0);
                    assert_eq!(has(12), after.board().liberties(point).len() == 1 && taken < 2);
                }
            }
            let choices: Vec<usize> = (0..legal.len()).filter(|&at| legal[at]).collect();
            let action = [choices[random.bits() as usize % choices.len()] as i64];
            (step, also) = (observed.step(&action).unwrap(), stones.step(&action).unwrap());
        }
    }
}
