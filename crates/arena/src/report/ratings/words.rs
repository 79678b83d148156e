//! The ratings in sentences: the answer, the worth of each effect, and what to keep in mind.

use oteai_stats::ranks::Placing;
use oteai_stats::rating::{Basis, Effect, FEWEST_OPENINGS, Gap, Pin, Rated, Ratings, Term};
use oteai_stats::spacing::Spacing;
use oteai_stats::{Bound, Setting, fixed};

use crate::common::columns::listed;
use crate::common::terminal::counted;
use crate::report::rank::conversion;

/// The first two players compared.
pub(crate) fn answer(ratings: &Ratings) -> String {
    let ([first, second, ..], Some(lead)) = (&ratings.players[..], ratings.first_lead()) else {
        return "There is no game to rate.".to_string();
    };
    let (one, other) = (&first.name, &second.name);
    let mut games = counted(ratings.games, "game");
    let mut sizes = ratings.terms.iter().map(|term| term.usual.size);
    if let Some(Some(lines)) = sizes.next().filter(|&size| sizes.all(|other| other == size)) {
        games += &format!(" on {lines}x{lines}");
    }
    let (elo, range) = (fixed(lead.value, 0), lead.range(0));
    let shown = lead.floor().is_some_and(|low| low > 0.0);
    let mut answer = match (lead.bound, shown, first.field == 2) {
        (_, true, false) if ratings.strongest().is_none() => {
            let rivals: Vec<&str> = ratings.rivals().map(|player| &*player.name).collect();
            let rivals = match rivals[..] {
                [_] | [_, _] => listed(&rivals),
                _ => counted(rivals.len() as u64, "other player"),
            };
            format!("{one} ranks first, above {other}, but {rivals} may be stronger ({games}).")
        }
        (_, false, false) if lead.value < -0.5 || lead.bound.is_some() => format!(
            "The games do not show who is strongest; {one} ranks first, and then {other} ({games})."
        ),
        (None, true, true) => {
            format!("{one} is {elo} Elo stronger than {other} (95%: {range}; {games}).")
        }
        (None, true, false) => {
            format!("{one} is the strongest, {elo} Elo above {other} (95%: {range}; {games}).")
        }
        (None, false, _) if elo == "0" => {
            format!("{one} and {other} are level (95%: {range} Elo; {games}).")
        }
        (None, false, _) => {
            format!("{one} leads {other} by {elo} Elo, which may be luck (95%: {range}; {games}).")
        }
        (Some(_), true, _) => format!(
            "{one} is at least {} Elo stronger than {other} (95%, from a perfect score; {games}).",
            fixed(lead.low, 0)
        ),
        (Some(_), false, _) => {
            format!("{one} leads {other}, but the games do not show who is stronger ({games}).")
        }
    };
    if ratings.terms.iter().any(|term| term.elo == Err(Gap::InRatings)) {
        answer +=
            "\nThis includes colour, komi or handicap, which the games cannot tell from strength.";
    }
    if ratings.groups() > 1 {
        answer +=
            &format!("\nThat holds for the largest of {} groups that never met.", ratings.groups());
    }
    answer
}

/// `a is given as 8k and b as 2d`, for the anchors of one kind.
fn given(ratings: &Ratings, value: impl Fn(&Pin) -> Option<String>) -> Option<String> {
    let given = ratings.anchors.iter().filter_map(|it| Some((it.pin.name(), value(&it.pin)?)));
    let part = |(place, (name, value))| {
        format!("{name} {}as {value}", if place == 0 { "is given " } else { "" })
    };
    let parts: Vec<String> = given.enumerate().map(part).collect();
    let average = if parts.len() > 1 { ", and the scale suits them on average" } else { "" };
    (!parts.is_empty()).then(|| listed(&parts) + average)
}

/// How ranks were reached, and any anchor that the games contradict.
fn anchor_remarks(ratings: &Ratings) -> Vec<String> {
    let ranks =
        given(
            ratings,
            |pin| if let Pin::Rank(it) = pin { Some(it.rank.to_string()) } else { None },
        );
    let rate = ratings.ranked_by.as_ref().zip(ranks).map(|(by, given)| {
        let elo = by.elo_per_rank;
        let words = match by.basis {
            Basis::Given => format!("a rank is taken as {elo} Elo"),
            Basis::Anchors => format!("between them, a rank measures {} Elo", fixed(elo, 0)),
            Basis::Stone { lines, ranks } => {
                let (stone, elo) =
                    (conversion(lines, Spacing::even(ranks), 0.0), fixed(elo * ranks, 0));
                format!("{stone}, and measures {elo} Elo in these games")
            }
            Basis::Tradition => format!(
                "these games do not measure a stone, so a rank is taken as the traditional \
                 {elo} Elo.\nThat is only a label, and the intervals leave its error out: \
                 `oteai handicap` measures stones"
            ),
        };
        format!("Ranks: {given}; {words}.")
    });
    let misses = ratings.anchors.iter().filter(|given| !given.agrees()).map(|given| {
        let found = match given.pin {
            Pin::Rank(_) => Placing(given.fitted).cells()[0].clone(),
            Pin::Elo(..) => given.fitted.describe(0, "Elo"),
        };
        format!("The anchors do not fit together: these games put {} at {found}.", given.pin.name())
    });
    rate.into_iter().chain(misses).collect()
}

/// What colour, stones and komi are worth on each board, and why any of them is left out.
pub(super) fn effects(ratings: &Ratings) -> String {
    let board = |terms: &[Term]| {
        let mut lines = vec![match terms[0].usual {
            Setting { size: Some(lines), .. } => format!("On {lines}x{lines}:"),
            _ => "On boards of unstated size:".to_string(),
        }];
        for term in terms {
            lines.extend(
                term.elo
                    .ok()
                    .map(|elo| format!("  {} is worth {}", label(term), elo.describe(0, "Elo"))),
            );
        }
        for gap in [Gap::InRatings, Gap::Entangled, Gap::OneSided, Gap::Constant] {
            let names: Vec<String> =
                terms.iter().filter(|term| term.elo == Err(gap)).map(label).collect();
            if !names.is_empty() {
                lines.push(format!("  not measured, {}: {}", reason(gap), names.join("; ")));
            }
        }
        lines.join("\n")
    };
    ratings.terms.chunk_by(|a, b| a.usual == b.usual).map(board).collect::<Vec<_>>().join("\n")
}

pub(crate) fn remarks(ratings: &Ratings) -> Vec<String> {
    let mut remarks = Vec::new();
    let mut say = |applies: bool, remark: String| remarks.extend(applies.then_some(remark));
    let bounded = |bound| ratings.players.iter().any(|player| player.elo.bound == Some(bound));
    let bounds = [Bound::Lower, Bound::Upper, Bound::Unknown].into_iter().any(bounded);
    let elo = |pin: &Pin| matches!(pin, Pin::Elo(..)).then(|| format!("{} Elo", pin.value()));
    let zero = match given(ratings, elo) {
        Some(given) => given,
        None if bounds && ratings.players.len() > 2 => {
            "0 Elo is the average of the players without a *".to_string()
        }
        None => "0 Elo is the average player".to_string(),
    };
    say(ratings.games > 0, format!("{zero}. LOS is the chance of being stronger than the next."));
    say(bounds, "* A perfect score sets only a bound: trust the interval, not the rating.".into());
    let is_upset = |pair: &[Rated]| {
        pair[0].group == pair[1].group && pair[0].elo.value + 0.5 < pair[1].elo.value
    };
    say(
        ratings.players.windows(2).any(is_upset),
        "The order is by evidence: a rating from few games counts as nearer to the average.".into(),
    );
    for group in ratings.players.chunk_by(|a, b| a.group == b.group).take(20) {
        let (number, names) = (group[0].group + 1, listed(group.iter().map(|it| &it.name)));
        say(
            ratings.groups() > 1,
            format!("Group {number} never met the others, and has its own zero: {names}."),
        );
    }
    let openings = counted(ratings.openings, "opening");
    say(
        ratings.openings > 0,
        format!("Games that share an opening are one piece of evidence ({openings})."),
    );
    say(
        (1..FEWEST_OPENINGS).contains(&ratings.openings),
        "With so few openings the intervals assume the worst; more would narrow them.".into(),
    );
    say(ratings.void > 0, format!("Not counted: {}.", counted(ratings.void, "void game")));
    let games = counted(ratings.against_self, "game");
    say(ratings.against_self > 0, format!("Not counted: {games} with one name on both sides."));
    let idle: Vec<&str> = ratings.unrated.iter().map(|(name, _)| &**name).collect();
    say(!idle.is_empty(), format!("Without a rated game: {}.", listed(&idle)));
    remarks.extend(anchor_remarks(ratings));
    remarks
}

pub(in crate::report) fn label(term: &Term) -> String {
    match (term.effect, term.usual.handicap(), term.usual.komi()) {
        (Effect::Stone, ..) => "a handicap stone".to_string(),
        (Effect::KomiPoint, ..) => "a point of komi".to_string(),
        (Effect::FirstMove, 0, None) => "Black at unstated komi".to_string(),
        (Effect::FirstMove, 0, Some(komi)) => format!("Black at komi {komi}"),
        (Effect::FirstMove, stones, None) => format!("Black with {stones} stones"),
        (Effect::FirstMove, stones, Some(komi)) => {
            format!("Black with {stones} stones at komi {komi}")
        }
    }
}

fn reason(gap: Gap) -> &'static str {
    match gap {
        Gap::Constant => "as the games do not vary it",
        Gap::InRatings => "and so part of the ratings",
        Gap::Entangled => "as they only change together",
        Gap::OneSided => "as the games are too few or too one-sided",
    }
}
