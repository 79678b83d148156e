//! What a calibration found: the value, its interval, and whether a fresh match agrees.

use serde_json::json;

use super::findings::{Run, curve_json, param_json};
use super::target::Target;
use crate::stats::{Estimate, stones::Terms};
use crate::summary::Summary;
use crate::terminal::counted;
use crate::tune::{calibrate::Crossing, space::Domain};

/// An interval of coordinates as values of the parameter, with the decimals to show them in.
fn in_values(domain: &Domain, place: Estimate) -> (Estimate, usize) {
    // The crossing of a whole-numbered parameter usually lies between two of its values.
    let mut real = domain.clone();
    if let Domain::Number { whole, .. } = &mut real {
        *whole = false;
    }
    let [value, low, high] = [place.value, place.low, place.high].map(|x| real.number(x));
    let decimals = (1.0 - (high - low).log10().floor()).clamp(0.0, 12.0);
    (Estimate { value, low, high, ..place }, decimals as usize)
}

pub(super) fn summary(
    run: &Run,
    crossing: &Crossing,
    target: Target,
    terms: Option<Terms>,
) -> Summary {
    let (param, name, opponent) =
        (&run.tuning.params[0], run.tuning.player.name(), run.tuning.opponents[0].name());
    let (domain, size) = (&param.domain, run.size.get());
    let opponent = if opponent == name { "its untuned self" } else { opponent };
    let goal = format!("{} {opponent} on {size}x{size}", target.comparison());
    let (best, games) = (
        format!("{}={}", param.name, domain.text(crossing.best)),
        counted(run.results.searched, "game"),
    );
    let place = crossing.place.filter(|_| run.has_evidence()).map(|place| in_values(domain, place));
    let found = match place {
        _ if !run.has_evidence() => {
            format!("No game has counted yet towards making {name} {goal}.")
        }
        Some((place, decimals)) if place.bound.is_none() => {
            format!("{name} is {goal} at {best} (95%: {}; {games}).", place.range(decimals))
        }
        Some((place, decimals)) => format!(
            "{games} do not pin down where {name} is {goal} (95%: {}). The best guess is {best}.",
            place.range(decimals)
        ),
        None => format!(
            "{games} found no value in the range that makes {name} {goal}. The nearest is {best}."
        ),
    };

    let (mut details, mut warnings) = (Vec::new(), Vec::new());
    details.extend(terms.map(|terms| {
        format!("The weaker side takes Black with {terms}, so the lead should be 0 Elo.")
    }));
    details.extend(
        run.has_evidence().then(|| {
            format!("By the search, {best} leads by {}.", crossing.elo.describe(0, "Elo"))
        }),
    );
    let fresh = run.results.lead();
    if let Some(lead) = fresh {
        let games = counted(run.results.score.games(), "game");
        let verdict = if lead.allows(target.elo()) { "is consistent with" } else { "misses" };
        details.push(format!(
            "In a fresh match of {games} it led by {}, which {verdict} the target.",
            lead.describe(0, "Elo")
        ));
    }
    if run.has_evidence() && crossing.best.abs() == 1.0 {
        warnings
            .push(format!("{best} lies on the edge of its range; the target may lie beyond it."));
    } else if place.is_some() && !crossing.elo.allows(target.elo()) {
        warnings.push(format!(
            "no whole value of `{}` meets the target: {best} is the nearest.",
            param.name
        ));
    }

    let mut summary =
        run.summary(format!("{found}\nSpec: {}", run.spec()), details.join("\n"), warnings);
    let mut json = json!({
        "text": target.to_string(),
        "aim_elo": target.elo(),
        "found": place.is_some_and(|(place, _)| place.bound.is_none()),
        "agrees": fresh.map(|lead| lead.allows(target.elo())),
    });
    if let Some(terms) = terms {
        (json["handicap"], json["komi"]) = (json!(terms.handicap), json!(terms.komi.points()));
    }
    place.inspect(|(place, decimals)| place.describe_in(&mut json, "value", decimals + 1));
    let mut entry = param_json(param, crossing.best);
    entry["curve"] = json!([]);
    if run.has_evidence() {
        crossing.elo.describe_in(&mut json, "elo", 1);
        entry["curve"] = curve_json(domain, &crossing.curve);
    }
    (summary.json["target"], summary.json["params"]) = (json, json!([entry]));
    summary
}
