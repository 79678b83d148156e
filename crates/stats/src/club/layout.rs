//! A season as the unknowns of one model: a column for each player in each period, and then a few
//! for each board. Players and games are sorted, so that the order of the input never shows.

use std::collections::BTreeMap;
use std::ops::Range;

use oteai_core::RankName;

use super::implied;
use super::season::{Advantage, Date, Declared, Period, Season};
use crate::{Score, worth};

/// With more columns than this, ranks move once a year and not once a month.
const MOST_MONTHLY: usize = 150_000;

/// What is said of a player's rank, apart from the games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Claim {
    Anchor(f64),
    Declared(f64),
    /// Only what the handicaps imply, up to a shift that all such players share.
    Implied(f64),
}

impl Claim {
    /// The rank, if somebody has stated one.
    pub(super) fn rank(self) -> Option<f64> {
        match self {
            Claim::Anchor(rank) | Claim::Declared(rank) => Some(rank),
            Claim::Implied(_) => None,
        }
    }
}

pub(super) struct Track {
    /// In the season.
    pub(super) number: usize,
    pub(super) columns: Range<usize>,
    /// The latest claim, and the column that it is about.
    pub(super) claim: Claim,
    pub(super) claimed_at: usize,
    pub(super) declared: Option<RankName>,
    pub(super) score: Score,
}

impl Track {
    pub(super) fn last(&self) -> usize {
        self.columns.end - 1
    }
}

/// One player in one period.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) track: usize,
    pub(super) period: Option<Period>,
    /// The mean of the ranks declared in it.
    pub(super) declared: Option<f64>,
    pub(super) games: u64,
}

pub(super) struct Game {
    /// Black's column and White's.
    pub(super) columns: [usize; 2],
    pub(super) board: usize,
    pub(super) advantage: Advantage,
    pub(super) points: f64,
}

pub(super) struct Layout {
    pub(super) tracks: Vec<Track>,
    pub(super) moments: Vec<Moment>,
    /// Those of one pair are together.
    pub(super) games: Vec<Game>,
    /// The lines of each board that was played on.
    pub(super) boards: Vec<u8>,
}

/// Where dates fall. Games without one are put in the middle, declared ranks in the middle of the
/// last twelve months, and anchors at the end.
#[derive(Clone, Copy)]
struct Calendar {
    middle: Option<Period>,
    lately: Option<Period>,
    end: Option<Period>,
    is_yearly: bool,
}

impl Calendar {
    fn period(&self, date: Option<Date>, otherwise: Option<Period>) -> Option<Period> {
        let period = self.end.and(date.map(Period::of).or(otherwise));
        period.map(|it| if self.is_yearly { it.whole_year() } else { it })
    }
}

impl Layout {
    pub(super) fn new(season: &Season, names: &[String]) -> Layout {
        let mut dates = Vec::from_iter(season.games.iter().flat_map(|it| it.date).map(Period::of));
        dates.sort_unstable();
        let end = dates.last().copied();
        let old = dates.partition_point(|it| end.is_some_and(|end| it.time() <= end.time() - 0.99));
        let [middle, lately] = [0, old].map(|from| dates.get((from + dates.len()) / 2).copied());
        let calendar = Calendar { middle, lately, end, is_yearly: false };
        let mut layout = Layout::by(&calendar, season, names);
        if layout.moments.len() > MOST_MONTHLY {
            layout = Layout::by(&Calendar { is_yearly: true, ..calendar }, season, names);
        }
        layout.imply_ranks();
        layout
    }

    fn imply_ranks(&mut self) {
        let known = Vec::from_iter(self.tracks.iter().map(|it| it.claim.rank()));
        let middle = match known.iter().flatten().count() {
            0 => worth::MIDDLE,
            count => known.iter().flatten().sum::<f64>() / count as f64,
        };
        let tracks = |game: &Game| game.columns.map(|it| self.moments[it].track);
        let gifts = implied::gifts(self.games.iter().map(|it| (tracks(it), it.advantage)));
        for (track, rank) in self.tracks.iter_mut().zip(implied::ranks(&gifts, &known, middle)) {
            if let Claim::Implied(implied) = &mut track.claim {
                *implied = rank;
            }
        }
    }

    fn by(calendar: &Calendar, season: &Season, names: &[String]) -> Layout {
        let mut periods = vec![BTreeMap::<_, (u64, Declared)>::new(); names.len()];
        let mut scores = vec![Score::default(); names.len()];
        for game in &season.games {
            let period = calendar.period(game.date, calendar.middle);
            let black = [Score::LOSS, Score::DRAW, Score::WIN][usize::from(game.halves)];
            for (player, sign) in game.pairing.lead() {
                periods[player].entry(period).or_default().0 += 1;
                scores[player] += if sign > 0.0 { black } else { black.reversed() };
            }
        }
        let mut latest = vec![None; names.len()];
        for (&(player, date), said) in &season.declared {
            let period = calendar.period(date, calendar.lately);
            let all = &mut periods[player as usize].entry(period).or_default().1;
            (all.sum, all.count) = (all.sum + said.sum, all.count + said.count);
            let (rank, so_far) = ((said.sum / said.count).round(), &mut latest[player as usize]);
            *so_far = (*so_far).max(Some((period, date.is_none(), date, rank as i32)));
        }
        for &player in season.anchors.keys() {
            periods[player as usize].entry(calendar.period(None, calendar.end)).or_default();
        }

        let mut order = Vec::from_iter((0..names.len()).filter(|&it| !periods[it].is_empty()));
        order.sort_by_key(|&it| &names[it]);
        let (mut tracks, mut moments) = (Vec::new(), Vec::new());
        let mut places = vec![0; names.len()];
        for (track, &number) in order.iter().enumerate() {
            let (start, anchor) = (moments.len(), season.anchors.get(&(number as u32)).copied());
            moments.extend(periods[number].iter().map(|(&period, &(games, said))| {
                let declared = (said.count > 0.0).then(|| said.sum / said.count);
                Moment { track, period, declared, games }
            }));
            let (columns, last) = (start..moments.len(), moments.len() - 1);
            let said = columns.clone().rev().find_map(|at| Some((moments[at].declared?, at)));
            let (claim, claimed_at) = match (anchor, said) {
                (Some(rank), _) => (Claim::Anchor(rank.0.into()), last),
                (None, Some((rank, at))) => (Claim::Declared(rank), at),
                (None, None) => (Claim::Implied(0.0), start + columns.len() / 2),
            };
            let declared = anchor.or(latest[number].map(|it| RankName(it.3)));
            let score = scores[number];
            tracks.push(Track { number, columns, claim, claimed_at, declared, score });
            places[number] = track;
        }

        let mut boards: Vec<u8> =
            season.games.iter().map(|it| Advantage::of(it.pairing.setting).lines).collect();
        boards.sort_unstable();
        boards.dedup();
        let mut games = Vec::from_iter(season.games.iter().map(|game| {
            let (pairing, period) = (game.pairing, calendar.period(game.date, calendar.middle));
            let [black, white] = [pairing.black, pairing.white].map(|it| places[it as usize]);
            let columns = [black, white].map(|track| {
                let columns = tracks[track].columns.clone();
                columns.start + moments[columns].partition_point(|it| it.period < period)
            });
            (black.min(white), black.max(white), columns, pairing.setting, game.halves)
        }));
        games.sort_unstable();
        let games = Vec::from_iter(games.into_iter().map(|(_, _, columns, setting, halves)| {
            let advantage = Advantage::of(setting);
            let board = boards.partition_point(|&lines| lines < advantage.lines);
            Game { columns, board, advantage, points: f64::from(halves) / 2.0 }
        }));
        Layout { tracks, moments, games, boards }
    }

    /// The games of each pair.
    pub(super) fn pairs(&self) -> impl Iterator<Item = &[Game]> {
        let pair = |game: &Game| {
            let [black, white] = game.columns.map(|it| self.moments[it].track);
            (black.min(white), black.max(white))
        };
        self.games.chunk_by(move |one, other| pair(one) == pair(other))
    }
}
