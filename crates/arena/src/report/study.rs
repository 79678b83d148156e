//! What a study of ways to learn shows, in words and in tables.

use oteai_stats::study::{Comparison, Reach, Seeds, Study};
use oteai_stats::{Estimate, fixed};

use super::{Summary, json};
use crate::common::columns::{header, paragraphs, table};
use crate::common::terminal::counted;

/// What a study trained.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Each arm's name and seeds.
    pub arms: Vec<(String, Seeds)>,
    /// What compute is counted in, such as `CPU hours`.
    pub unit: String,
    /// The arm that the others are compared with. Without one, the strongest is compared with each.
    pub baseline: Option<String>,
    /// The fixed players of the league.
    pub references: Vec<String>,
    /// Remarks on how fair the comparison is.
    pub notes: Vec<String>,
}

/// One arm against another, by their places.
pub(super) struct Compared {
    pub(super) arms: [usize; 2],
    pub(super) found: Comparison,
}

pub(crate) fn summary(trained: &Trained, study: &Study) -> Summary {
    let places = 0..trained.arms.len();
    let pairs = places.clone().flat_map(|one| places.clone().map(move |other| [one, other]));
    let compared = Vec::from_iter(
        pairs
            .filter(|[one, other]| one != other)
            .filter_map(|arms| Some(Compared { arms, found: study.compare(arms[0], arms[1])? })),
    );
    let mut notes = vec![format!(
        "0 Elo is the mean of all checkpoints, which played {}. The intervals hold the scatter between seeds and the games' noise.",
        counted(study.ratings.games, "game")
    )];
    if study.added_draws > 0 {
        notes.push(format!(
            "Some checkpoints won or lost every game. To place them, {} counted besides, so their gaps are understated.",
            counted(study.added_draws as u64, "draw")
        ));
    }
    notes.extend(trained.notes.iter().cloned());
    let asked = asked(trained, study, &compared);
    let answer = match (&trained.arms[..], &asked[..]) {
        ([(name, seeds)], _) => format!(
            "{name} has {}, and no other arm to be compared with.",
            counted(seeds.len() as u64, "seed")
        ),
        (_, []) => format!("The arms have no amount of {} in common.", trained.unit),
        _ => Vec::from_iter(asked.iter().map(|it| sentence(trained, it))).join("\n"),
    };
    let tables = [finals(trained, study), leads(trained, &asked)];
    let details = paragraphs(tables.into_iter().chain([notes.join("\n")]));
    let said = Summary { answer, details, notes, ..Summary::default() };
    let object = json::study::StudyResult::of(trained, study, &compared, &said);
    Summary { json: serde_json::json!(object), ..said }
}

/// The comparisons that make the answer.
fn asked<'a>(trained: &Trained, study: &Study, compared: &'a [Compared]) -> Vec<&'a Compared> {
    let places = 0..trained.arms.len();
    let common = places.clone().map(|arm| study.span(arm)[1]).fold(f64::INFINITY, f64::min);
    let strength = |arm: &usize| study.strength(*arm, common).value;
    let strongest = places.rev().max_by(|a, b| strength(a).total_cmp(&strength(b)));
    let is_asked = |it: &&Compared| match &trained.baseline {
        Some(name) => trained.arms[it.arms[1]].0 == *name,
        None => Some(it.arms[0]) == strongest,
    };
    compared.iter().filter(is_asked).collect()
}

/// To two or three figures, as the amounts of compute have any size.
fn amount(value: f64) -> String {
    fixed(value, (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize)
}

fn share(value: f64) -> String {
    fixed(value, if value < 0.095 { 3 } else { 2 })
}

fn sentence(trained: &Trained, Compared { arms, found }: &Compared) -> String {
    let [(one, ones), (other, others)] = arms.map(|it| &trained.arms[it]);
    let seeds = match (ones.len(), others.len()) {
        (one, other) if one == other => counted(one as u64, "seed"),
        (one, other) => format!("{one} and {other} seeds"),
    };
    if ones.len().min(others.len()) < 2 {
        return format!(
            "{one} and {other} cannot be compared on one seed: give each at least two."
        );
    }
    let Reach { low, high, tried, .. } = found.reach;
    let range = match (low.map(share), high.map(share)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, Some(high)) => format!("{high} or less"),
        (None, None) => "any amount".to_owned(),
    };
    let goal = format!("{other}'s final strength");
    let reach = match (found.reach.share.map(share), found.reach.is_reached) {
        (Some(value), _) => {
            format!("{one} reaches {goal} on {value} of its compute (95%: {range}; {seeds})")
        }
        (None, true) => {
            format!(
                "{one} has {goal} by its first checkpoint (95%: {range} of the compute; {seeds})"
            )
        }
        (None, false) => format!(
            "{one} does not reach {goal} on {} of its compute (95%: it needs {range}; {seeds})",
            share(tried)
        ),
    };
    match (found.is_different, found.lead.allows(0.0)) {
        (true, _) => format!("{reach}."),
        (false, true) => format!("No difference is shown: {reach}."),
        (false, false) => {
            format!("{reach}, which among {} arms may be luck.", trained.arms.len())
        }
    }
}

fn cells(elo: Estimate) -> [String; 2] {
    [fixed(elo.value, 0), elo.range(0)]
}

fn finals(trained: &Trained, study: &Study) -> String {
    let row = |(arm, (name, seeds)): (usize, &(String, Seeds))| {
        let [_, last] = study.span(arm);
        let [elo, range] = cells(study.strength(arm, last));
        vec![name.clone(), seeds.len().to_string(), amount(last), elo, range]
    };
    let head = header(&["arm", "seeds", &trained.unit, "final Elo", "95% interval"]);
    table("l", &Vec::from_iter([head].into_iter().chain(trained.arms.iter().enumerate().map(row))))
}

fn leads(trained: &Trained, asked: &[&Compared]) -> String {
    let line = |Compared { arms, found }: &&Compared| {
        let [(one, _), (other, _)] = arms.map(|it| &trained.arms[it]);
        let word = if found.lead.value < 0.0 { "behind" } else { "ahead of" };
        let [elo, range] = cells(found.lead.times(found.lead.value.signum()));
        let (compute, unit) = (amount(found.compute), &trained.unit);
        format!("On {compute} {unit} each, {one} is {elo} Elo {word} {other} (95%: {range}).")
    };
    Vec::from_iter(asked.iter().map(line)).join("\n")
}
