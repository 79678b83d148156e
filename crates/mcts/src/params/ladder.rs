//! The rungs of the kyu ladder: the settings that `rank:8k` stands for.
//!
//! A released version may not change, nor anything that moves its games. A better ladder is another version.

use std::{fmt, str::FromStr};

use oteai_core::{RankName, Size};

use super::value::Value;
use super::{ParamError, Range};

/// Ranks above 20 kyu, some settings and `visits`. Rungs between two knots are spaced evenly, visits by ratios.
type Knot<T> = (i32, T, u32);

/// Version 1, with each `blur`.
const KNOTS: &[Knot<f32>] = &[
    (-118, 100.0, 1),
    (-117, 25.0, 1),
    (-114, 15.0, 1),
    (-108, 11.0, 1),
    (-102, 9.85, 1),
    (-96, 9.15, 1),
    (-80, 8.0, 1),
    (-63, 6.97, 1),
    (-50, 6.18, 1),
    (-39, 5.47, 1),
    (-30, 4.83, 1),
    (-15, 3.61, 1),
    (0, 2.415, 1),
    (2, 2.245, 1),
    (5, 1.965, 1),
    (8, 1.64, 1),
    (11, 1.245, 1),
    (13, 0.905, 1),
    (14, 0.69, 1),
    (15, 0.42, 1),
    (16, 0.0, 1),
    (17, 0.0, 4),
    (19, 0.0, 8),
    (20, 0.0, 13),
    (23, 0.0, 39),
    (26, 0.0, 160),
];

/// Version 2 on one board, where results/kyu-ladder holds it against people.
struct LikePeople {
    side: usize,
    /// With each `people_share` and `policy_temperature`. A rung imitates people of its own rank.
    knots: &'static [Knot<[f32; 2]>],
}

/// Below the weakest people come the rungs of version 1, from this one down.
const BELOW_PEOPLE: f32 = -16.0;

const SMALL: LikePeople = LikePeople {
    side: 9,
    knots: &[
        (-10, [1.0, 1.4], 1),
        (-5, [1.0, 1.25], 1),
        (1, [1.0, 1.13], 1),
        (6, [1.0, 1.04], 1),
        (11, [1.0, 0.8], 1),
        (14, [1.0, 0.5], 1),
        (16, [1.0, 0.25], 1),
        (18, [0.7, 0.15], 1),
        (19, [0.65, 0.15], 3),
        (20, [0.6, 0.15], 5),
        (23, [0.5, 0.15], 14),
        (26, [0.5, 0.15], 45),
    ],
};

const LARGE: LikePeople = LikePeople {
    side: 19,
    knots: &[
        (-10, [1.0, 1.34], 1),
        (2, [1.0, 0.955], 1),
        (5, [0.96, 0.89], 1),
        (8, [0.82, 0.85], 1),
        (11, [0.62, 0.74], 1),
        (14, [0.52, 0.58], 1),
        (16, [0.45, 0.42], 1),
        (17, [0.4, 0.2], 1),
        (18, [0.4, 0.2], 4),
        (20, [0.3, 0.15], 8),
        (23, [0.2, 0.1], 28),
        (26, [0.15, 0.1], 110),
    ],
};

/// What holds a `rank` player to its rank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Manner {
    pub(crate) blur: f32,
    pub(crate) imitating: Option<Imitating>,
    pub(crate) visits: u32,
}

/// How it follows people: see the parameters `imitates`, `people_share` and `policy_temperature`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Imitating {
    pub(crate) rank: i32,
    pub(crate) share: f32,
    pub(crate) temperature: f32,
}

/// Every other setting of the search that has a say in a rung's move.
pub(super) const SEARCH: &[(&str, &str)] = &[
    ("select", "puct"),
    ("prior_power", "1"),
    ("puct_c", "0.8"),
    ("first_play", "0.13"),
    ("caution", "0"),
    ("margin_weight", "0.5"),
    ("dynamic_komi", "0"),
    ("points_first", "0"),
    ("playout_share", "0"),
    ("symmetry", "true"),
    ("root_noise", "0"),
    ("move_temperature", "0"),
    ("reuse", "false"),
    ("resign", "false"),
];

/// A player of the kyu ladder, named by its rank. The rungs go on below 20 kyu.
///
/// ```
/// use oteai_mcts::Rung;
///
/// let rung: Rung = "25 kyu".parse()?;
/// assert_eq!((rung.to_string(), rung.ranks_above_20k()), ("25k".to_owned(), -5));
/// let bot = oteai_mcts::Bot::new(rung.config(), 1);
/// # Ok::<(), oteai_mcts::ParamError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rung(i32);

impl Rung {
    /// The edition of the rungs that a player gets unless it names another.
    pub const VERSION: u32 = 2;

    /// Every rung, weakest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Rung> {
        (KNOTS[0].0..=KNOTS[KNOTS.len() - 1].0).map(Rung)
    }

    /// The rung that is nearest to this many ranks above 20 kyu.
    pub fn nearest(ranks_above_20k: f64) -> Rung {
        Rung((ranks_above_20k.round() as i32).clamp(KNOTS[0].0, KNOTS[KNOTS.len() - 1].0))
    }

    /// Its height: 0 for 20 kyu, 20 for 1 dan, and negative below 20 kyu.
    pub fn ranks_above_20k(self) -> i32 {
        self.0
    }

    /// The most positions that its network judges a move, on 19x19.
    pub fn visits(self) -> u32 {
        self.manner(Rung::VERSION, Size::MAX).visits
    }

    pub(crate) fn manner(self, version: u32, size: Size) -> Manner {
        let blurred = |height: f32| {
            let (low, high, way, visits) = between(KNOTS, height);
            Manner { blur: blend(low, high, way), imitating: None, visits: visits.round() as u32 }
        };
        if version == 1 {
            return blurred(self.0 as f32);
        }
        let (bottom, weakest) = (KNOTS[0].0, LARGE.knots[0].0);
        if self.0 < weakest {
            let way = (self.0 - bottom) as f32 / (weakest - 1 - bottom) as f32;
            return blurred(blend(bottom as f32, BELOW_PEOPLE, way));
        }
        // People's ranks are known on two boards, and the others lie between those.
        let board = size.get().saturating_sub(SMALL.side) as f32 / (LARGE.side - SMALL.side) as f32;
        let [(small, fewer), (large, more)] = [SMALL, LARGE].map(|it| {
            let (low, high, way, visits) = between(it.knots, self.0 as f32);
            ([0, 1].map(|at| blend(low[at], high[at], way)), visits)
        });
        let [share, temperature] = [0, 1].map(|at| blend(small[at], large[at], board));
        Manner {
            blur: 0.0,
            imitating: Some(Imitating { rank: self.0, share, temperature }),
            visits: by_ratios(fewer, more, board).round() as u32,
        }
    }
}

/// The settings of the knots below and above a height, how far it is from the one to the other, and its visits.
fn between<T: Copy>(knots: &[Knot<T>], height: f32) -> (T, T, f32, f32) {
    let above = knots.partition_point(|knot| (knot.0 as f32) < height).max(1);
    let (low, high) = (knots[above - 1], knots[above]);
    let way = (height - low.0 as f32) / (high.0 - low.0) as f32;
    (low.1, high.1, way, by_ratios(low.2 as f32, high.2 as f32, way))
}

fn blend(from: f32, to: f32, way: f32) -> f32 {
    from + way * (to - from)
}

fn by_ratios(from: f32, to: f32, way: f32) -> f32 {
    from * libm::powf(to / from, way)
}

impl fmt::Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        RankName(self.0).fmt(f)
    }
}

impl FromStr for Rung {
    type Err = ParamError;

    fn from_str(text: &str) -> Result<Rung, ParamError> {
        Rung::all().find(|rung| text.parse() == Ok(RankName(rung.0))).ok_or_else(|| {
            let advice = format!("name {}", Range::Rung);
            ParamError::new(format!("there is no rung `{text}`"), text, [], &advice)
        })
    }
}

impl Value for Rung {
    fn read(text: &str, _: Range) -> Option<Self> {
        text.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rung_reads_back_and_sees_more_than_the_one_below() {
        let rungs: Vec<Rung> = Rung::all().collect();
        assert!(rungs.iter().all(|rung| rung.to_string().parse() == Ok(*rung)));
        for pair in rungs.windows(2) {
            let [(more_blur, fewer), (less_blur, more)] =
                [0, 1].map(|at| pair[at].manner(1, Size::MAX)).map(|it| (it.blur, it.visits));
            assert!(more_blur >= less_blur && fewer <= more, "{pair:?}");
            assert!(more_blur > less_blur || fewer < more, "{pair:?}");
        }
        assert_eq!([" 1 Dan", "21-kyu"].map(str::parse), [Ok(Rung(20)), Ok(Rung(-1))]);
        for text in ["0k", "9d", "-5k", "1 2k", "8", "k", "", "200k"] {
            assert!(text.parse::<Rung>().is_err(), "{text}");
        }
    }

    #[test]
    fn no_rung_of_version_2_has_a_weaker_setting_than_the_one_below_on_any_board() {
        for size in (2..=19).map(|side| Size::new(side).unwrap()) {
            let strengths = Vec::from_iter(Rung::all().map(|rung| {
                let Manner { blur, imitating, visits } = rung.manner(2, size);
                assert_eq!(imitating.map(|it| it.rank), (rung.0 >= -10).then_some(rung.0));
                assert!(visits <= rung.visits());
                let (share, temperature) =
                    imitating.map_or((1.0, f32::INFINITY), |it| (it.share, it.temperature));
                [-blur, -share, -temperature, visits as f32]
            }));
            for pair in strengths.windows(2) {
                let is_no_weaker = |(below, above): (&f32, &f32)| *above >= below - 1e-6;
                assert!(pair[0].iter().zip(&pair[1]).all(is_no_weaker), "{size}: {pair:?}");
                assert_ne!(pair[0], pair[1]);
            }
            let bottom = Rung::nearest(f64::MIN);
            assert_eq!(bottom.manner(2, size), bottom.manner(1, size));
        }
    }
}
