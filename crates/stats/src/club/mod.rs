//! People's ranks through time, from games with handicaps and the ranks that the players declare:
//!
//! ```text
//! log odds that Black wins = slope x (Black - White + stone x stones + point x points)
//! ```
//!
//! A club sets its handicaps by rank, so its results alone cannot tell players from stones. Here the
//! measured [`Worth`] of a stone is the prior, and so is each declared rank. A rank follows a random
//! walk, as in Whole-History Rating (Coulom, 2008).
//!
//! ```
//! use oteai_core::RankName;
//! use oteai_stats::club::{Club, Season};
//! use oteai_stats::{Score, Setting, Tally};
//!
//! let (mut names, mut season) = (Tally::default(), Season::default());
//! let pairing = names.pairing("Bo", "Ann", Setting::new(Some(19), 5, Some(6.5), 0));
//! for score in [Score::WIN, Score::LOSS].repeat(20) {
//!     season.play(pairing, score, None);
//! }
//! season.anchor(names.names(), "Ann", "2d".parse()?)?;
//! let club = Club::of(&season, names.names());
//! assert_eq!(RankName(club.members[1].rank().value.round() as i32).to_string(), "3k");
//! # Ok::<(), oteai_stats::Error>(())
//! ```
//!
//! `season` is the input, `layout` its unknowns, `implied` what its handicaps suggest, `course` one player's share of the work, and `fit` the whole.

mod course;
mod fit;
mod implied;
mod layout;
mod season;
#[cfg(test)]
mod tests;

use oteai_core::RankName;
pub use season::{Date, Period, Season};

use self::course::Belief;
use self::fit::{Fit, Term};
use self::layout::{Layout, Moment};
use crate::covariance::Covariance;
use crate::distribution::Z95;
use crate::stones::Terms;
use crate::worth::{self, BOARDS, Worth};
use crate::{ELO_PER_LOGIT, Estimate, Score};

/// A declared rank is contradicted only if it is out by this much, which rounds to two ranks.
const LEAST_ERROR: f64 = 1.5;
/// And only if the chance that it is not out that way at all is below this.
const DOUBT: f64 = 0.15;

/// What a season says of its players and its boards.
#[derive(Clone, Debug)]
pub struct Club {
    /// The strongest first.
    pub members: Vec<Member>,
    /// 9x9, 13x13, 19x19 and any other that was played on, the smallest first.
    pub boards: Vec<Board>,
    /// Whether any rank was declared or given. If so, ranks are counted from 20 kyu, and otherwise
    /// from the average member.
    pub is_anchored: bool,
    /// The games that count.
    pub games: u64,
    /// The games without a date, if others have one. They are put in the middle of those.
    pub undated: u64,
    covariance: Covariance,
}

/// One line of the table.
#[derive(Clone, Debug)]
pub struct Member {
    /// The player.
    pub name: String,
    /// The score against everyone.
    pub score: Score,
    /// The latest rank that the player declared, or was given as an anchor.
    pub declared: Option<RankName>,
    /// Whether the latest rank is two or more from the declared one, and very likely on that side of it.
    pub is_contradicted: bool,
    /// The rank in each period with a game or a declared rank. Without dates there is one.
    pub course: Vec<Stage>,
    /// The lead over the average member in an even game, on the board that is played most.
    pub elo: Estimate,
    /// From 0, the largest first. No chain of games links two groups.
    pub group: usize,
    /// Whether anyone in that group has a declared rank or is an anchor.
    pub is_placed: bool,
    column: usize,
}

/// One period of a member's course.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// When it is, if the games have dates.
    pub period: Option<Period>,
    /// The member's games in it.
    pub games: u64,
    /// The member's rank then, in the light of all games before and since.
    pub rank: Estimate,
}

/// What things are worth on one board.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// Its lines.
    pub lines: u8,
    /// The games on it. With none, the figures are those measured elsewhere.
    pub games: u64,
    /// The ranks that a stone makes up for.
    pub stone: Estimate,
    /// The ranks that a point makes up for.
    pub point: Estimate,
    /// The Elo of a rank at 10 kyu.
    pub elo: Estimate,
}

impl Board {
    /// The figures without their intervals, which give the fair game for any two ranks.
    pub fn worth(&self) -> Worth {
        Worth { stone: self.stone.value, point: self.point.value, elo: self.elo.value }
    }

    /// The fair game between a weaker member and a stronger, unless they are too far apart or
    /// cannot be compared.
    pub fn fair_game(&self, black: &Member, white: &Member) -> Option<Terms> {
        let gap = f64::from(white.tenths() - black.tenths()) / 10.0;
        self.worth().fair_game(gap).filter(|_| black.scale() == white.scale())
    }

    /// A lead in ranks, near this level. The interval takes in the doubt about the Elo of a rank.
    fn in_elo(&self, lead: Estimate, level: f64) -> Estimate {
        let doubt = (self.elo.high / self.elo.value).ln();
        let lead = Estimate::around(lead.value, lead.margin().hypot(lead.value * doubt));
        lead.times(self.worth().slope(level) * ELO_PER_LOGIT)
    }
}

impl Member {
    /// The latest rank.
    pub fn rank(&self) -> Estimate {
        self.course[self.course.len() - 1].rank
    }

    /// The latest rank in tenths, which is what handicaps are set by.
    pub fn tenths(&self) -> i32 {
        (10.0 * self.rank().value).round() as i32
    }

    /// Two members' ranks can be compared if this is the same for both.
    pub fn scale(&self) -> Option<usize> {
        (!self.is_placed).then_some(self.group)
    }
}

impl Club {
    /// Fits the model to a season, whose players have these names. One with neither a game nor a
    /// rank is left out.
    pub fn of(season: &Season, names: &[String]) -> Club {
        let layout = Layout::new(season, names);
        let (fit, covariance) = Fit::of(&layout);
        let is_anchored = layout.tracks.iter().any(|it| it.claim.rank().is_some());
        let lasts = Vec::from_iter(layout.tracks.iter().map(|it| it.last()));
        let average = lasts.iter().map(|&it| fit.values[it]).sum::<f64>() / lasts.len() as f64;
        let from_average = covariance.centred(&lasts);
        let columns = Vec::from_iter(0..layout.moments.len());
        let (zero, mut variances) = match is_anchored {
            true => (0.0, columns.iter().map(|&it| covariance.of(&[(it, 1.0)])).collect()),
            false => (average, covariance.centred(&columns)),
        };
        if !is_anchored {
            lasts.iter().zip(&from_average).for_each(|(&last, &it)| variances[last] = it);
        }

        let boards = boards(&layout, &fit, &covariance);
        let usual = boards.iter().max_by_key(|it| it.games).expect("there are three");
        let (groups, mut members) = (groups(&layout), Vec::new());
        let claims = layout.tracks.iter().zip(&groups).filter(|it| it.0.claim.rank().is_some());
        let placed = foldhash::HashSet::from_iter(claims.map(|it| *it.1));
        fit.courses(&mut |course, alone| {
            let (place, track) = (members.len(), &layout.tracks[members.len()]);
            let belief = |(column, alone): (usize, f64)| {
                course.belief(column - track.columns.start, variances[column] - alone)
            };
            let beliefs = Vec::from_iter(track.columns.clone().zip(alone).map(belief));
            let stage = |(column, belief): (usize, &Belief)| {
                let Moment { period, games, .. } = layout.moments[column];
                Stage { period, games, rank: belief.estimate().plus(fit.values[column] - zero) }
            };
            let course = Vec::from_iter(track.columns.clone().zip(&beliefs).map(stage));
            let (rank, latest) =
                (course[course.len() - 1].rank.value + zero, &beliefs[beliefs.len() - 1]);
            let is_out = |declared: f64| {
                let doubt = latest.beyond(declared - fit.values[track.last()]);
                track.score.games() > 0 && (rank - declared).abs() >= LEAST_ERROR && doubt < DOUBT
            };
            let lead = Estimate::around(rank - average, Z95 * from_average[place].sqrt());
            members.push(Member {
                name: names[track.number].clone(),
                score: track.score,
                declared: track.declared,
                is_contradicted: track.declared.is_some_and(|it| is_out(it.0.into())),
                course,
                elo: usual.in_elo(lead, (rank + average) / 2.0),
                group: groups[place],
                is_placed: placed.contains(&groups[place]),
                column: track.last(),
            });
        });
        members.sort_by(|a, b| b.rank().value.total_cmp(&a.rank().value));
        let (games, dated) =
            (season.games.len(), season.games.iter().flat_map(|it| it.date).count());
        let undated = if dated == 0 { 0 } else { (games - dated) as u64 };
        Club { members, boards, is_anchored, games: games as u64, undated, covariance }
    }

    /// The first member's lead over the second, in ranks. Members are named by their places.
    pub fn lead(&self, one: usize, other: usize) -> Estimate {
        let (one, other) = (&self.members[one], &self.members[other]);
        let variance = self.covariance.of(&[(one.column, 1.0), (other.column, -1.0)]);
        Estimate::around(one.rank().value - other.rank().value, Z95 * variance.sqrt())
    }

    /// The member who is shown to be stronger than every other, if there is one.
    pub fn strongest(&self) -> Option<&Member> {
        let is_ahead = (1..self.members.len()).all(|other| self.lead(0, other).low > 0.0);
        self.members.first().filter(|_| is_ahead)
    }

    /// How many groups of members have games that never link them.
    pub fn groups(&self) -> usize {
        let playing = self.members.iter().filter(|it| it.score.games() > 0);
        playing.map(|it| it.group + 1).max().unwrap_or(0)
    }
}

fn boards(layout: &Layout, fit: &Fit, covariance: &Covariance) -> Vec<Board> {
    let mut all = [&BOARDS[..], &layout.boards].concat();
    all.sort_unstable();
    all.dedup();
    let board = |lines: u8| {
        let played = layout.boards.binary_search(&lines).ok();
        let Worth { stone, point, elo } = played.map_or(Worth::on(lines), |it| fit.worth(it));
        let figure = |value, term, doubt: f64| {
            let fitted = played.map(|it| covariance.of(&[(fit.column(it, term), 1.0)]).sqrt());
            Estimate::within_factor(value, (Z95 * fitted.unwrap_or(doubt)).exp())
        };
        Board {
            lines,
            games: layout.games.iter().filter(|it| Some(it.board) == played).count() as u64,
            stone: figure(stone, Term::Stone, worth::stone_doubt(lines)),
            point: figure(point, Term::Point, worth::POINT_DOUBT),
            elo: figure(elo, Term::Elo, worth::ELO_DOUBT),
        }
    };
    all.into_iter().map(board).collect()
}

/// Each track's group, numbered from the largest.
fn groups(layout: &Layout) -> Vec<usize> {
    let mut linked = petgraph::unionfind::UnionFind::new(layout.tracks.len());
    for games in layout.pairs() {
        let [black, white] = games[0].columns.map(|it| layout.moments[it].track);
        linked.union(black, white);
    }
    let leaders: Vec<usize> = linked.into_labeling();
    let mut sizes = Vec::from_iter((0..leaders.len()).map(|leader| (0, leader)));
    leaders.iter().for_each(|&leader| sizes[leader].0 -= 1);
    sizes.sort_unstable();
    let mut numbers = vec![0; leaders.len()];
    sizes.iter().enumerate().for_each(|(number, &(_, leader))| numbers[leader] = number);
    leaders.iter().map(|&leader| numbers[leader]).collect()
}
