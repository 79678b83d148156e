//! Simulated clubs. Their games are decided by a normal margin in points, and not by the fit's own curve.

use super::season::Played;
use super::*;
use crate::distribution::normal_below;
use crate::simulation::{Dice, assert_covers};
use crate::{Pairing, Setting};

#[derive(Clone, Copy)]
struct World {
    members: usize,
    games: usize,
    /// How many declare a rank that is four out.
    wrong: usize,
    /// How far the others may be out, before their ranks are rounded.
    noise: f64,
    /// The ranks that a stone is really worth.
    stone: f64,
    /// The Elo of a rank near even chances, at 20 kyu and at 5 dan.
    elo: [f64; 2],
    /// The ranks that every fifth member gains in the year. With `None`, the games have no dates.
    gain: Option<f64>,
    /// Whether the fit is told the declared ranks.
    tells: bool,
    lines: u8,
}

/// The Elo of a rank is that between the rungs.
const CLUB: World = World {
    members: 20,
    games: 600,
    wrong: 3,
    noise: 1.0,
    stone: 1.0,
    elo: [41.0, 88.0],
    gain: None,
    tells: true,
    lines: 19,
};

struct Simulated {
    season: Season,
    names: Vec<String>,
    /// At the end.
    truth: Vec<f64>,
    is_wrong: Vec<bool>,
}

impl World {
    fn play(&self, dice: &mut Dice) -> Simulated {
        let count = self.members;
        let pick = |dice: &mut Dice| dice.between(0.0, count as f64) as usize;
        let place = |at: usize| 25.0 * at as f64 / count as f64 - 0.5;
        let start = Vec::from_iter((0..count).map(|at| dice.between(place(at), place(at + 1))));
        let mut declared = start.clone();
        declared
            .iter_mut()
            .for_each(|it| *it = (*it + dice.between(-1.0, 1.0) * self.noise).round());
        let mut is_wrong = vec![false; count];
        while is_wrong.iter().filter(|&&it| it).count() < self.wrong {
            let member = pick(dice);
            is_wrong[member] = true;
            declared[member] = start[member].round() + if dice.wins(0.5) { 4.0 } else { -4.0 };
        }
        let gain =
            |member: usize| if member.is_multiple_of(5) { self.gain.unwrap_or(0.0) } else { 0.0 };
        let at =
            |member: usize, month: u8| start[member] + gain(member) * f64::from(month - 1) / 11.0;

        let (mut season, mut played) = (Season::default(), 0);
        let per_stone = if self.lines == 19 { 1.0 } else { 4.0 };
        while played < self.games {
            let (black, white) = (pick(dice), pick(dice));
            let gap = (declared[white] - declared[black]) / per_stone;
            // People seldom play when nine stones are far too few.
            if black == white || gap < 0.0 || gap > 9.0 && dice.wins(0.8) {
                continue;
            }
            let month = 1 + (12 * played / self.games) as u8;
            let (stones, komi) = (gap.round().min(9.0), if gap < 0.5 { 6.5 } else { 0.5 });
            let given = self.stone * ((stones - 1.0).max(0.0) + (6.5 - komi) / 13.0);
            let [weak, strong] = [black, white].map(|it| at(it, month));
            let elo = self.elo[0] + (self.elo[1] - self.elo[0]) * (weak + strong) / 48.0;
            let chance = normal_below((weak - strong + given) * elo / ELO_PER_LOGIT / 1.6);
            let setting = Setting::new(Some(self.lines), stones as u32, Some(komi), 0);
            let pairing = Pairing { black: black as u32, white: white as u32, setting };
            season.play(
                pairing,
                dice.game(chance),
                self.gain.map(|_| Date { year: 2024, month, day: 1 }),
            );
            played += 1;
        }
        for (member, rank) in declared.iter().enumerate().filter(|_| self.tells) {
            season.declare(member as u32, RankName(*rank as i32), None);
        }
        let names = (0..count).map(|it| it.to_string()).collect();
        Simulated { season, names, truth: (0..count).map(|it| at(it, 12)).collect(), is_wrong }
    }

    fn measure(&self, title: &str, trials: u64) -> Figures {
        let mut sums = [0.0; 5];
        for seed in 0..trials {
            let Simulated { season, names, truth, is_wrong } = self.play(&mut Dice::new(seed));
            let club = Club::of(&season, &names);
            let zero =
                if self.tells { 0.0 } else { truth.iter().sum::<f64>() / truth.len() as f64 };
            let mut named = 0;
            for member in &club.members {
                let (number, rank) =
                    (member.name.parse::<usize>().unwrap(), member.rank().plus(zero));
                let has_gained = number.is_multiple_of(5) && self.gain.is_some_and(|it| it > 0.0);
                sums[0] += (rank.value - truth[number]).powi(2);
                sums[1] += f64::from(rank.allows(truth[number]));
                named += usize::from(member.is_contradicted && is_wrong[number]);
                sums[4] += f64::from(member.is_contradicted && !is_wrong[number] && !has_gained);
            }
            sums[2] += named as f64 / self.wrong.max(1) as f64;
            sums[3] += f64::from(named == self.wrong);
        }
        let [squares, covered, named, all_named, accused] = sums.map(|it| it / trials as f64);
        let (error, coverage) =
            ((squares / self.members as f64).sqrt(), covered / self.members as f64);
        let [covers, each, all] = [coverage, named, all_named].map(|it| 100.0 * it);
        println!("| {title} | {error:.2} | {covers:.1}% | {each:.0}% | {all:.0}% | {accused:.2} |");
        Figures { error, coverage, named, accused }
    }
}

struct Figures {
    /// The root mean square, in ranks.
    error: f64,
    coverage: f64,
    /// The share of the wrong ranks that are contradicted.
    named: f64,
    /// The others who are contradicted, in a club.
    accused: f64,
}

fn other_worlds() -> [(&'static str, World); 15] {
    [
        ("the other 17 are right to the nearest rank", World { noise: 0.0, ..CLUB }),
        ("the other 17 are out by up to 2.5", World { noise: 2.0, ..CLUB }),
        ("nobody is four out", World { wrong: 0, ..CLUB }),
        ("a stone is 0.8 ranks", World { stone: 0.8, ..CLUB }),
        ("a stone is 1.25 ranks", World { stone: 1.25, ..CLUB }),
        ("a rank is 35 Elo at every level", World { elo: [35.0; 2], ..CLUB }),
        ("a rank is 70 Elo at every level", World { elo: [70.0; 2], ..CLUB }),
        ("a rank is 100 Elo at every level", World { elo: [100.0; 2], ..CLUB }),
        ("100 games", World { games: 100, ..CLUB }),
        ("3,000 games", World { games: 3000, ..CLUB }),
        (
            "9x9, where a stone is 5.7 ranks",
            World { lines: 9, stone: 5.7, elo: [21.0, 56.0], ..CLUB },
        ),
        ("no rank is declared", World { tells: false, ..CLUB }),
        ("no rank is declared, and 100 games", World { tells: false, games: 100, ..CLUB }),
        ("dated, and nobody improves", World { gain: Some(0.0), ..CLUB }),
        ("dated, and four members gain 5 ranks", World { gain: Some(5.0), wrong: 0, ..CLUB }),
    ]
}

#[test]
fn a_club_gets_its_ranks_and_the_wrong_ones_are_named() {
    let found = CLUB.measure("the club", 200);
    assert!(found.error < 1.2 && found.named > 0.85 && found.accused < 1.0);
    assert_covers(found.coverage, "the club");
}

#[test]
fn intervals_nearly_hold_where_the_assumptions_do_not() {
    for (title, world) in other_worlds() {
        let trials = if world.gain.is_some() { 10 } else { 30 };
        assert!(world.measure(title, trials).coverage > 0.87, "{title}");
    }
}

#[test]
#[ignore = "takes a minute"]
fn clubs_at_length() {
    assert_covers(CLUB.measure("the club", 1000).coverage, "the club");
    for (title, world) in other_worlds() {
        let trials = if world.gain.is_some() { 200 } else { 1000 };
        assert!(world.measure(title, trials).coverage > 0.89, "{title}");
    }
}

/// The club without dates is the yardstick: it can only give a member's average over the year.
#[test]
fn a_rank_follows_a_member_who_improves() {
    let world = World { gain: Some(8.0), wrong: 0, games: 1500, ..CLUB };
    let Simulated { mut season, names, truth, .. } = world.play(&mut Dice::new(1));
    let misses = |season: &Season| {
        let club = Club::of(season, &names);
        let rising =
            [0, 5, 10, 15].map(|it| (club.members.iter().find(|m| m.name == names[it]), it));
        rising
            .iter()
            .map(|(member, it)| (member.unwrap().rank().value - truth[*it]).abs())
            .sum::<f64>()
    };
    let dated = misses(&season);
    season.games.iter_mut().for_each(|game| game.date = None);
    assert!(dated < 0.6 * misses(&season), "{dated} against {}", misses(&season));
}

/// Such a club is solved by iteration, and its errors are drawn at random.
#[test]
fn a_large_club_is_rated_as_well_and_in_any_order() {
    let world = World { members: 400, games: 12_000, wrong: 60, ..CLUB };
    let dated = World { gain: Some(3.0), members: 100, games: 3000, wrong: 15, ..CLUB };
    for (title, world) in [("400 members", world), ("100 members, dated", dated)] {
        let found = world.measure(title, 1);
        assert!(found.error < 1.2 && found.coverage > 0.92, "{title}");
    }
    let Simulated { mut season, names, .. } = dated.play(&mut Dice::new(0));
    let ranks = |it: &Season| Vec::from_iter(Club::of(it, &names).members.iter().map(Member::rank));
    let forwards = ranks(&season);
    season.games.reverse();
    assert_eq!(ranks(&season), forwards);
}

#[test]
fn handicaps_by_rank_follow_the_players_and_those_of_an_experiment_do_not() {
    let Simulated { mut season, .. } = CLUB.play(&mut Dice::new(0));
    assert!(season.handicaps_follow_players(20));
    for Played { pairing, .. } in season.games.iter_mut().step_by(2) {
        (pairing.black, pairing.white) = (pairing.white, pairing.black);
    }
    assert!(!season.handicaps_follow_players(20));
}
