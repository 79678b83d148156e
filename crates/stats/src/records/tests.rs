use super::*;
use crate::simulation::share;

fn of_games(scale: &'static Scale, games: u32, mark: f64) -> Evidence {
    let mut evidence = Evidence::new(scale);
    (0..games).for_each(|_| evidence.add(100, mark, 0.0));
    evidence
}

#[test]
fn the_interval_holds_the_rank_of_a_player_who_strays_by_a_normal_curve() {
    for (scale, games, moves) in [(&fitted::LARGE, 1, 90), (&fitted::SMALL, 10, 20)] {
        let covered = share(2000, |dice| {
            let rank = loop {
                let rank = dice.between(-10.5, 28.5);
                if dice.between(0.0, 1.0) < along(&scale.prior, rank).exp() {
                    break rank;
                }
            };
            let mut normal = || (0..12).map(|_| dice.between(-0.5, 0.5)).sum::<f64>();
            let own = along(&scale.marks, rank) + along(&scale.style, rank) * normal();
            let luck =
                along(&scale.luck, rank) * (1.0 + scale.half_a_game / f64::from(moves)).sqrt();
            let mut evidence = Evidence::new(scale);
            (0..games).for_each(|_| evidence.add(moves, own + luck * normal(), 0.0));
            evidence.rank(false).unwrap().allows(rank)
        });
        assert!((covered - TAKEN_IN).abs() < 0.01, "{}: {covered}", scale.server);
    }
}

#[test]
fn more_games_narrow_the_interval_to_what_style_leaves_and_a_program_gets_a_wider_one() {
    for scale in [&fitted::SMALL, &fitted::LARGE] {
        let found =
            |games, is_program| of_games(scale, games, scale.marks[4]).rank(is_program).unwrap();
        let [one, ten, many, endless] = [1, 10, 1000, 10_000].map(|it| found(it, false).margin());
        assert!(one > ten && ten > many && endless > 0.95 * many && endless > 1.5, "{many}");
        assert!(found(1000, true).margin() > 1.5 * PROGRAM_STYLE);
    }
}

#[test]
fn many_games_of_a_dan_player_are_not_drawn_to_the_middle() {
    let scale = &fitted::SMALL;
    let [one, many] =
        [1, 100].map(|it| of_games(scale, it, scale.marks[5]).rank(false).unwrap().value);
    assert!(one < many && (many - KNOTS[5]).abs() < 2.5, "{one} {many}");
}

#[test]
fn a_mark_far_off_the_scale_gives_only_a_bound_and_no_move_gives_nothing() {
    let scale = &fitted::LARGE;
    let [weak, strong] = [-1e3, 1e3].map(|it| of_games(scale, 10, it).rank(false).unwrap());
    assert!(weak.floor().is_none() && weak.high < 5.0, "{weak:?}");
    assert!(strong.ceiling().is_none() && strong.low > 18.0, "{strong:?}");
    assert_eq!(Evidence::new(scale).rank(false), None);
}
