//! What a search found: the answer, each parameter's effect, and what to be wary of.

use oteai_core::Size;
use serde_json::{Map, Value, json};

use super::{
    param::Param,
    rounds::Results,
    settings::{Method, Tuning},
};
use crate::stats::columns::{header, paragraphs, table};
use crate::stats::{Estimate, fixed};
use crate::summary::Summary;
use crate::terminal::counted;
use crate::tune::{effects::Effects, search::Rival, space::Domain};

/// A best value lies on the edge when it is within a twentieth of the range from an end.
const EDGE: f64 = 0.9;

pub(super) struct Run<'a> {
    pub(super) tuning: &'a Tuning,
    pub(super) results: &'a Results,
    pub(super) size: Size,
    pub(super) best: &'a [f64],
}

/// The value at a coordinate: a JSON number for a range, and text for a choice.
pub(super) fn value(domain: &Domain, x: f64) -> Value {
    let text = domain.text(x);
    text.parse::<serde_json::Number>().map_or_else(|_| text.into(), Value::Number)
}

/// Points of a curve as `value`, `elo`, `elo_low` and `elo_high`.
pub(super) fn curve_json(domain: &Domain, curve: &[(f64, Estimate)]) -> Value {
    let point = |(x, elo): &(f64, Estimate)| {
        let mut point = json!({ "value": value(domain, *x) });
        elo.describe_in(&mut point, "elo", 1);
        point
    };
    curve.iter().map(point).collect()
}

pub(super) fn param_json(param: &Param, best: f64) -> Value {
    let start = param.start.parse().map_or_else(|_| param.start.clone().into(), Value::Number);
    let mut json =
        json!({ "name": param.name, "start": start, "best": value(&param.domain, best) });
    match param.domain {
        Domain::Choice(ref options) => json["choices"] = json!(options),
        Domain::Number { low, high, whole, log } => {
            (json["low"], json["high"], json["whole"], json["log"]) =
                (json!(low), json!(high), json!(whole), json!(log));
        }
    }
    json
}

impl Run<'_> {
    /// The tuned player, ready to paste. Only a TOML table can hold start-up commands.
    pub(super) fn spec(&self) -> String {
        let tuned = self.tuning.player_at(self.best, "tuned");
        let table = tuned.recipe().to_table();
        match table.get("startup").and_then(|commands| commands.as_array()) {
            Some(commands) if !commands.is_empty() => {
                crate::settings::Value::Table(table).to_string()
            }
            _ => tuned.recipe().spec(),
        }
    }

    /// Whether any game of the search has counted yet.
    pub(super) fn has_evidence(&self) -> bool {
        self.results.trials.iter().any(|trial| trial.games > 0.0)
    }

    /// A summary with what searches and calibrations have in common.
    pub(super) fn summary(
        &self,
        answer: String,
        details: String,
        mut warnings: Vec<String>,
    ) -> Summary {
        let Results { searched, confirmed, score, repeats, void, .. } = *self.results;
        for (count, what) in [
            (void, "came out void, and so did not count"),
            (
                repeats,
                "of the fresh match repeated another move for move, and so did not count; vary the games with openings",
            ),
        ] {
            warnings.extend((count > 0).then(|| format!("{} {what}.", counted(count, "game"))));
        }
        let (params, opponents) = (&self.tuning.params, &self.tuning.opponents);
        warnings.extend(
            opponents.iter().enumerate().filter_map(|(it, spec)| self.mismatch(it, spec.name())),
        );
        let best: Map<_, _> = params
            .iter()
            .zip(self.best)
            .map(|(p, &x)| (p.name.clone(), value(&p.domain, x)))
            .collect();
        let mut json = json!({
            "kind": "tune",
            "games": searched + confirmed,
            "best": best,
            "spec": self.spec(),
            "method": self.tuning.method.name(),
            "player": self.tuning.player.name(),
            "opponents": opponents.iter().map(|opponent| opponent.name()).collect::<Vec<_>>(),
            "search_games": searched,
            "confirm": null,
            "warnings": warnings,
        });
        if let Some(lead) = self.results.lead() {
            json["confirm"] = json!({ "games": score.games(), "wins": score.wins, "losses": score.losses, "draws": score.draws });
            lead.describe_in(&mut json["confirm"], "elo", 1);
        }
        let warnings: Vec<_> =
            warnings.iter().map(|warning| format!("Warning: {warning}")).collect();
        Summary::new(answer, paragraphs([details, warnings.join("\n")]), json)
    }

    /// A warning if nearly all the games against an opponent went one way, and so told next to nothing.
    fn mismatch(&self, opponent: usize, name: &str) -> Option<String> {
        let trials = self.results.trials.iter().filter(|it| it.rival == Rival::Opponent(opponent));
        let (wins, games) =
            trials.fold((0.0, 0.0), |sums, it| (sums.0 + it.wins, sums.1 + it.games));
        let (how, most) = if 2.0 * wins > games {
            ("weak: it lost", wins)
        } else {
            ("strong: it won", games - wins)
        };
        let is_wanted = matches!(self.tuning.method, Method::Calibrate(target, _) if target.elo().abs() > 400.0);
        (!is_wanted && games >= 10.0 && most >= 0.95 * games).then(|| {
            format!(
                "{name} is too {how} {most} of {games} games, which say next to nothing about the \
                 values. Choose an opponent of nearer strength, or give a handicap."
            )
        })
    }

    fn verdict(&self) -> String {
        let (name, score) = (self.tuning.player.name(), self.results.score);
        let searched = counted(self.results.searched, "game");
        let evidence = format!(
            "a fresh match of {} on {1}x{1}",
            counted(score.games(), "game"),
            self.size.get()
        );
        let unchanged = self.tuning.is_untuned(self.best);
        match self.results.lead() {
            Some(gain) if gain.floor().is_some_and(|low| low > 0.0) => {
                format!("Tuning made {name} stronger by {} in {evidence}.", gain.describe(0, "Elo"))
            }
            Some(gain) if gain.ceiling().is_some_and(|high| high < 0.0) => format!(
                "No gain was shown: the new values made {name} weaker by {} in {evidence}. Keep the old ones.",
                gain.times(-1.0).describe(0, "Elo")
            ),
            Some(gain) => format!(
                "No gain was shown: the new values changed {name} by {} in {evidence}.",
                gain.describe(0, "Elo")
            ),
            None if self.results.chosen.is_none() => {
                format!("No gain was shown yet: the search is unfinished, after {searched}.")
            }
            None if unchanged => format!(
                "No gain was shown: {searched} found nothing better than the starting values."
            ),
            None => format!(
                "No gain was shown: {searched} chose these values, but no fresh match has checked them."
            ),
        }
    }
}

/// The end of its range that a best value lies on, if it does.
fn edge(param: &Param, best: f64) -> Option<&'static str> {
    (param.domain.options().is_none() && best.abs() >= EDGE).then_some(if best < 0.0 {
        "low"
    } else {
        "high"
    })
}

fn edge_warning(param: &Param, best: f64) -> Option<String> {
    let (side, end) = (edge(param, best)?, param.domain.number(best.signum()));
    let advice = match param.limits {
        Some((min, max)) if end == min || end == max => "the player allows nothing beyond it",
        _ => "a wider range may hold a better value",
    };
    Some(format!(
        "the best `{}` lies on the {side} edge of its range ({end}); {advice}.",
        param.name
    ))
}

/// The values tried that the games cannot tell from the best.
fn as_good(domain: &Domain, curve: &[(f64, Estimate)]) -> Vec<f64> {
    let mut places: Vec<f64> =
        curve.iter().filter(|(_, change)| change.high >= 0.0).map(|&(x, _)| x).collect();
    if domain.options().is_none() && places.len() > 2 {
        places.drain(1..places.len() - 1);
    }
    places
}

pub(super) fn summary(run: &Run) -> Summary {
    let (tuning, domains) = (run.tuning, run.tuning.domains());
    let effects = Effects::fit(&domains, tuning.opponents.len(), &run.results.trials, run.best);
    let mut rows = vec![header(&[
        "parameter",
        "start",
        "best",
        "Elo over start",
        "95%",
        "values tried",
        "not shown worse",
    ])];
    let (mut params, mut warnings) = (Vec::new(), Vec::new());
    for (axis, (param, &best)) in tuning.params.iter().zip(run.best).enumerate() {
        let (domain, curve) = (&param.domain, effects.curve(axis));
        let (first, last) = (curve[0].0, curve[curve.len() - 1].0);
        let was_tried = |x: &f64| {
            (first..=last).contains(x)
                && (domain.options().is_none() || curve.iter().any(|(at, _)| at == x))
        };
        let gain = param
            .start_within()
            .filter(was_tried)
            .map(|start| effects.change(axis, start).times(-1.0));
        let shown = gain.filter(|_| param.start_within() != Some(best));
        let good = as_good(domain, &curve);
        let words = |places: &[f64]| {
            let joint = if domain.options().is_some() { ", " } else { " to " };
            places.iter().map(|&x| domain.text(x)).collect::<Vec<_>>().join(joint)
        };
        let tried = if domain.options().is_some() {
            curve.iter().map(|&(x, _)| x).collect()
        } else {
            vec![first, last]
        };
        rows.push(vec![
            param.name.clone(),
            param.start.clone(),
            domain.text(best),
            shown.map_or("-".to_owned(), |gain| fixed(gain.value, 0)),
            shown.map_or("-".to_owned(), |gain| gain.range(0)),
            words(&tried),
            words(&good),
        ]);
        let mut json = param_json(param, best);
        gain.inspect(|gain| gain.describe_in(&mut json, "elo", 1));
        json["edge"] = json!(edge(param, best));
        json["as_good"] = good.iter().map(|&x| value(domain, x)).collect();
        json["curve"] = curve_json(domain, &curve);
        params.push(json);
        warnings.extend(edge_warning(param, best).filter(|_| run.has_evidence()));
    }
    let note = format!(
        "Each effect is that of one parameter, with the others at their best. Effects come from the\n\
         {} that chose the values ({}), so they lean high: trust the fresh match.",
        counted(run.results.searched, "game"),
        tuning.method.name()
    );
    let details = if run.has_evidence() {
        paragraphs([table("lrrrrll", &rows), note])
    } else {
        String::new()
    };
    let mut summary =
        run.summary(format!("{}\nSpec: {}", run.verdict(), run.spec()), details, warnings);
    let gain = run.results.lead().and_then(|gain| gain.floor());
    summary.json["gain_shown"] = json!(gain.is_some_and(|low| low > 0.0));
    summary.json["params"] = params.into();
    summary
}
