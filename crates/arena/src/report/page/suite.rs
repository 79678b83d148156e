//! The page of a suite.

use minijinja::context;
use serde_json::{Value, json};

use super::games::spell;
use super::markup::{script_json, shorten};
use super::template::render;
use crate::game::suite::{Graded, Scene, Suite};
use crate::report::Summary;
use crate::report::suite::{got, in_order, verdict};

pub(crate) fn of_suite(found: &Suite, summary: &Summary) -> String {
    let (passes, failures): (Vec<&Graded>, Vec<&Graded>) =
        in_order(found).into_iter().partition(|it| it.passed());
    let entry = |it: &&Graded| {
        context! {
            file => it.title.file.display().to_string(),
            id => it.title.id,
            text => shorten(&it.title.text, 300),
            verdict => verdict(it),
            is_new => it.is_new_failure(),
            solved => it.solved,
            first => found.first_budget(it).unwrap_or_default().to_owned(),
            got => got(it),
            wanted => shorten(&it.attempt.wanted, 300),
            to_play => it.attempt.scene.as_ref().map_or("", |it| it.game.to_play().name()),
        }
    };
    let scenes = failures.iter().filter_map(|it| it.attempt.scene.as_deref()).map(scene);
    let page = context! {
        terms => vec!["Suite"],
        seeds => found.seeds,
        parameter => found.budgets.as_ref().map(|it| it.0.clone()),
        budgets => Vec::from_iter(found.by_budget().map(|(budget, solved)| (budget.to_owned(), solved))),
        failures => Vec::from_iter(failures.iter().map(entry)),
        passes => Vec::from_iter(passes.iter().map(entry)),
        data => script_json(&scenes.collect()),
    };
    render("suite", summary, page)
}

fn scene(Scene { game, played, marked }: &Scene) -> Value {
    let colors = [game.to_play(), game.to_play().opponent()].into_iter().cycle();
    json!({
        "size": game.size().get(),
        "stones": spell(game.board().placements()),
        "last": spell(game.moves().last().copied()),
        "played": spell(colors.zip(played.iter().copied())),
        "marked": spell(marked.iter().map(|&it| (game.to_play(), it))),
    })
}
