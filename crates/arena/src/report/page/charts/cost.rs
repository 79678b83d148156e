//! Strength against CPU time.

use super::{Chart, forms};
use crate::report::page::markup::{in_words, labels, significant};
use crate::report::page::plot::{Axis, Mark, Plot};
use crate::report::page::sources::Sources;
use crate::schedule::Findings;

const MOST_PLAYERS: usize = 100;

pub(super) fn charts(sources: &Sources) -> Option<Chart> {
    // Only the first group shares one scale.
    let (players, all, unit, decimals): (Vec<_>, _, _, _) = match sources.findings {
        Findings::Gaps(found) => (
            found.players.iter().map(|it| (&it.name, it.stones)).collect(),
            found.players.len(),
            "Stones",
            2,
        ),
        other => {
            let players = &other.ratings()?.players;
            let first = players.iter().filter(|it| it.group == 0);
            (first.map(|it| (&it.name, it.elo)).collect(), players.len(), "Elo", 0)
        }
    };
    let point = |&(name, strength)| {
        let effort = sources.survey.players.get::<String>(name)?;
        let seconds = effort.seconds_a_move.mean().filter(|&seconds| seconds > 0.0)?;
        Some((name, 1000.0 * seconds, strength))
    };
    let points: Vec<_> = players.iter().filter_map(point).take(MOST_PLAYERS).collect();
    let x = Axis::Log("CPU milliseconds a move (log scale)".into());
    let mut plot = Plot::new(x, Axis::Linear(format!("{unit} on {}", sources.board())));
    for &(name, x, strength) in &points {
        let tip = format!("{name}: {}, {} ms", in_words(strength, decimals), significant(x));
        forms::measured(&mut plot, strength, |y| (x, y), tip);
    }
    plot.notes.push(sources.whose_games());
    let heights = forms::heights(
        &Vec::from_iter(points.iter().map(|it| it.2)),
        if decimals == 0 { 100.0 } else { 1.0 },
    );
    let names = labels(&Vec::from_iter(points.iter().map(|it| it.0.as_str())), 24);
    for ((&(_, x, _), y), text) in points.iter().zip(heights).zip(names) {
        plot.add(Mark::Label { at: (x, y), text });
    }
    let mut caption = "Higher is stronger, and further left is cheaper.".to_owned();
    if points.iter().any(|it| it.2.bound.is_some()) {
        caption += " An arrow marks an open end.";
    }
    if points.len() < all {
        caption += &format!(" {} of the {all} players are shown.", points.len());
    }
    let title = "Strength against CPU time".into();
    (points.len() >= 2).then_some(Chart { name: "cost".into(), title, caption, plot })
}
