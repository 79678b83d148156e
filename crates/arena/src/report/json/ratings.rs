//! Ratings, alone or with a sequential test or a league.

use std::collections::{HashMap, HashSet};

use oteai_stats::club::Club;
use oteai_stats::rating::{self, Basis, Given, Pin, Rated};
use oteai_stats::{self as stats, Bound, Estimate, rounded, sprt::Verdict};

use super::Mishaps;
use super::club::{self, ClubTables, Member};
use super::figures::{Lead, Ranked, Score};
use crate::game::incidents::{Counts, Incidents};
use crate::report::Summary;
use crate::report::incidents::cpu_seconds;
use crate::report::ratings::label;
use crate::schedule::league::{self, Season};
use crate::schedule::sprt::Tested;
use crate::store::import::Imported;

/// Beyond this many pairs, the list would dwarf the ratings that were asked for.
const MOST_PAIRS: usize = 25_000;

objects! {
    /// Of `match` and `rate`. The players come strongest first.
    Ratings(
        found: &rating::Ratings, test: Option<&Tested>, said: &Summary, incidents: &Incidents, timed: bool
    )
        let player = |it: &Rated| RatedPlayer::of(it, incidents.of(&it.name), timed);
    {
        answer: String = said.answer.clone(),
        games: u64 = found.games,
        void: u64 = found.void,
        openings: u64 = found.openings,
        groups: usize = found.groups(),
        players: Vec<RatedPlayer> = found.players.iter().map(player).collect(),
        unrated: Vec<Unrated> = found.unrated.iter().map(Unrated::of).collect(),
        terms: Vec<Term> = found.terms.iter().filter_map(|it| Some(Term::of(it, it.elo.ok()?))).collect(),
        unmeasured: Vec<Unmeasured> =
            found.terms.iter().filter_map(|it| Some(Unmeasured::of(it, it.elo.err()?))).collect(),
        notes: Vec<String> = said.notes.clone(),
        pairs: Vec<Pair> = pairs(found).take(MOST_PAIRS).collect(),
        pairs_left_out: usize = found.meetings.len().saturating_sub(MOST_PAIRS),
        #[serde(skip_serializing_if = "Option::is_none")] anchor: Option<RankScale> = rank_scale(found),
        anchors: Vec<Anchor> = found.anchors.iter().map(Anchor::of).collect(),
        strongest: Option<String> = found.strongest().map(|player| player.name.clone()),
        #[serde(skip_serializing_if = "Option::is_none")] sprt: Option<Sprt> = test.map(Sprt::of),
        #[serde(flatten)] club: Option<ClubTables> = None,
    }

    /// Always numbers, for scripts to plot and subtract. Where `bound` is set, an end means nothing.
    Elo(elo: Estimate) {
        elo: f64 = rounded(elo.value, 2),
        elo_low: f64 = rounded(elo.low, 2),
        elo_high: f64 = rounded(elo.high, 2),
        bound: Option<Bound> = elo.bound,
    }

    /// It has a rank if there was an anchor, and CPU seconds if it comes from `rate`.
    RatedPlayer(player: &Rated, counts: Counts, timed: bool) {
        name: String = player.name.clone(),
        #[serde(flatten)] score: Score = Score::of(player.score),
        #[serde(flatten)] elo: Elo = Elo::of(player.elo),
        shrunk_elo: f64 = rounded(player.shrunk_elo, 2),
        void: u64 = player.void,
        group: usize = player.group + 1,
        #[serde(flatten)] rank: Option<Ranked> = player.rank.map(Ranked::of),
        #[serde(flatten)] mishaps: Mishaps = Mishaps::of(counts),
        #[serde(flatten)] seconds: Option<Seconds> = timed.then(|| Seconds::of(cpu_seconds(counts))),
        #[serde(flatten)] member: Option<Member> = None,
    }

    Seconds([a_game, a_move]: [Option<f64>; 2]) {
        seconds_per_game: Option<f64> = a_game,
        seconds_per_move: Option<f64> = a_move,
    }

    Unrated((name, void): &(String, u64)) {
        name: String = name.clone(),
        void: u64 = *void,
    }

    Pair(found: &rating::Ratings, (one, other): (usize, usize), score: stats::Score, lead: Estimate) {
        player: String = found.players[one].name.clone(),
        opponent: String = found.players[other].name.clone(),
        #[serde(flatten)] score: Score = Score::of(score),
        #[serde(flatten)] lead: Elo = Elo::of(lead),
        los: Option<f64> = found.superiority(one, other).map(|chance| rounded(chance, 6)),
    }

    /// Colour, a stone or a point of komi, on one board.
    Condition(term: &rating::Term) {
        effect: rating::Effect = term.effect,
        label: String = label(term),
        size: Option<u8> = term.usual.size,
        komi: Option<f64> = term.usual.komi(),
        handicap: u32 = term.usual.handicap(),
    }

    Term(term: &rating::Term, elo: Estimate) {
        #[serde(flatten)] condition: Condition = Condition::of(term),
        #[serde(flatten)] elo: Elo = Elo::of(elo),
    }

    Unmeasured(term: &rating::Term, reason: rating::Gap) {
        #[serde(flatten)] condition: Condition = Condition::of(term),
        reason: rating::Gap = reason,
    }

    /// The first player whose rank was given, and how Elo was turned into ranks.
    RankScale(name: &str, rank: String, elo_per_rank: f64, basis: &Basis) {
        name: String = name.to_owned(),
        rank: String = rank,
        elo_per_rank: f64 = rounded(elo_per_rank, 2),
        measured: bool = matches!(basis, Basis::Anchors | Basis::Stone { .. }),
    }

    Anchor(given: &Given) {
        name: String = given.pin.name().to_owned(),
        rank: Option<String> = given_rank(given),
        elo: Option<f64> = given_rank(given).is_none().then(|| given.pin.value()),
        agrees: bool = given.agrees(),
    }

    Sprt(Tested { test, path, .. }: &Tested) let (lower, upper) = test.hypotheses.bounds(); {
        elo0: f64 = test.hypotheses.elo0,
        elo1: f64 = test.hypotheses.elo1,
        alpha: f64 = test.hypotheses.alpha,
        beta: f64 = test.hypotheses.beta,
        llr: f64 = rounded(test.llr, 3),
        lower: f64 = rounded(lower, 3),
        upper: f64 = rounded(upper, 3),
        verdict: Option<Verdict> = test.verdict,
        pairs: u64 = test.pairs_played(),
        pentanomial: [u64; 5] = test.pairs,
        path: Vec<(u64, f64)> = path.iter().map(|&(games, llr)| (games, rounded(llr, 3))).collect(),
    }

    /// The versions come in the order that they were entered.
    LeagueResult(season: &Season, ratings: Ratings) {
        #[serde(flatten)] ratings: Ratings = ratings,
        precision: f64 = season.precision,
        versions: Vec<Version> = season.versions.iter().map(Version::of).collect(),
        references: Vec<String> = season.references.clone(),
        absent: Vec<String> = season.absent.clone(),
        broken: Vec<String> = season.broken.iter().map(|(name, _)| name.clone()).collect(),
    }

    Version(version: &league::Version) {
        name: String = version.name.clone(),
        games: u64 = version.games,
        precision: Option<f64> = version.margin.is_finite().then(|| rounded(version.margin, 2)),
        gain: Option<Comparison> = version.gain.as_ref().map(Comparison::of),
        regression: Option<Comparison> = version.regression.as_ref().map(Comparison::of),
    }

    /// A lead over another version.
    Comparison((over, lead): &(String, Estimate)) {
        over: String = over.clone(),
        #[serde(flatten)] lead: Lead = Lead::of(*lead, 2),
    }
}

impl Ratings {
    /// A club's Elo follows from its ranks. The lists that only the plain fit can fill are empty.
    pub(super) fn of_club(club: &Club, said: &Summary, imported: &Imported) -> Ratings {
        let voids = HashMap::<_, _>::from_iter(imported.tally.voids());
        let player = |member: &stats::club::Member| RatedPlayer {
            name: member.name.clone(),
            score: Score::of(member.score),
            elo: Elo::of(member.elo),
            shrunk_elo: rounded(member.elo.value, 2),
            void: voids[member.name.as_str()],
            group: member.group + 1,
            rank: club.is_anchored.then(|| club::ranked(member)),
            mishaps: Mishaps::of(imported.incidents.of(&member.name)),
            seconds: Some(Seconds::of(cpu_seconds(imported.incidents.of(&member.name)))),
            member: Some(Member::of(club, member)),
        };
        let rated = HashSet::<_>::from_iter(club.members.iter().map(|it| it.name.as_str()));
        let unrated = imported.tally.voids().filter(|it| !rated.contains(it.0));
        Ratings {
            games: club.games,
            void: voids.values().sum::<u64>() / 2,
            groups: club.groups(),
            players: club.members.iter().map(player).collect(),
            unrated: unrated.map(|(name, void)| Unrated::of(&(name.to_owned(), void))).collect(),
            strongest: club.strongest().map(|member| member.name.clone()),
            club: Some(ClubTables::of(club)),
            ..Ratings::of(
                &rating::Ratings::of(&Default::default()),
                None,
                said,
                &imported.incidents,
                true,
            )
        }
    }
}

fn pairs(found: &rating::Ratings) -> impl Iterator<Item = Pair> {
    found.meetings.iter().filter_map(|(&places, meeting)| {
        Some(Pair::of(found, places, meeting.score, found.lead(places.0, places.1)?))
    })
}

fn given_rank(given: &Given) -> Option<String> {
    if let Pin::Rank(anchor) = &given.pin { Some(anchor.rank.to_string()) } else { None }
}

fn rank_scale(found: &rating::Ratings) -> Option<RankScale> {
    let by = found.ranked_by.as_ref()?;
    let (name, rank) =
        found.anchors.iter().find_map(|it| Some((it.pin.name(), given_rank(it)?)))?;
    Some(RankScale::of(name, rank, by.elo_per_rank, &by.basis))
}
