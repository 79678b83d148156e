//! A suite of problems, in words and tables.

use std::path::Path;

use oteai_core::Move;

use super::review::spell;
use super::{Summary, json};
use crate::common::columns::{header, paragraphs, table};
use crate::common::terminal::counted;
use crate::game::suite::{Graded, Suite};

/// The terminal lists this many problems.
const MOST_PRINTED: usize = 40;

pub(crate) fn summary(suite: &Suite, page: &Path) -> Summary {
    let budgets = Vec::from_iter(suite.by_budget());
    let by_budget = suite.budgets.as_ref().map(|(name, _)| {
        let values = [name.clone()].into_iter().chain(budgets.iter().map(|it| it.0.to_owned()));
        let solved =
            ["solved".to_owned()].into_iter().chain(budgets.iter().map(|it| it.1.to_string()));
        table("l", &[values.collect(), solved.collect()])
    });
    let details = paragraphs([problem_table(suite), by_budget.unwrap_or_default()]);
    let answer = answer(suite);
    let object = json::suite::Suite::of(suite, &answer, page);
    Summary { warnings: suite.warnings.clone(), ..Summary::new(answer, details, object) }
}

fn answer(suite: &Suite) -> String {
    let (all, passed) = (suite.problems.len(), suite.count(Graded::passed));
    let [failures, passes] =
        [Graded::is_new_failure, Graded::is_new_pass].map(|it| suite.count(it));
    let news = match failures {
        0 => "no new failure".to_owned(),
        some => counted(some as u64, "new failure"),
    };
    let problems = counted(all as u64, "problem");
    let mut lines = vec![format!("{} passed {passed} of {problems}, with {news}.", suite.player)];
    let rest = [
        (all - passed - failures, "failed as expected"),
        (passes, "passed unexpectedly"),
        (suite.skipped as usize, "more could not be put to it"),
    ];
    let rest = rest.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}"));
    lines.extend(rest.reduce(|all, next| format!("{all}; {next}")).map(|it| it + "."));
    lines.extend((suite.seeds > 1).then(|| {
        let (seeds, share) = (suite.seeds, 100.0 * suite.share_solved());
        // 100% is kept for a clean sheet.
        format!("Over {seeds} seeds it solved {}% of its attempts. A problem passes if most seeds solve it.", share.floor())
    }));
    lines.join("\n")
}

/// In the order of [`in_order`].
pub(super) fn verdict(problem: &Graded) -> &'static str {
    match (problem.passed(), problem.is_new_failure() || problem.is_new_pass()) {
        (false, true) => "new failure",
        (true, true) => "new pass",
        (false, false) => "expected failure",
        (true, false) => "pass",
    }
}

/// The news first.
pub(super) fn in_order(suite: &Suite) -> Vec<&Graded> {
    let mut problems = Vec::from_iter(&suite.problems);
    problems.sort_by_key(|it| (!it.is_new_failure(), !it.is_new_pass(), it.passed(), it.solved));
    problems
}

/// The answer, with the moves that led to it.
pub(super) fn got(problem: &Graded) -> String {
    let line: &[Move] = &problem.attempt.line;
    match line {
        [] => problem.attempt.got.clone(),
        _ => format!("{} after {}", problem.attempt.got, spell(line)),
    }
}

/// A player that is tried once has only its news listed.
fn problem_table(suite: &Suite) -> String {
    let varies = suite.seeds > 1 || suite.budgets.is_some();
    let mut problems = in_order(suite);
    problems.retain(|it| varies || it.is_new_failure() || it.is_new_pass());
    let first = suite.budgets.as_ref().map(|it| format!("least {}", it.0)).unwrap_or_default();
    let seeds = if suite.seeds > 1 { "seeds" } else { "" };
    let row = |it: &&Graded| {
        vec![
            it.title.file.display().to_string(),
            it.title.id.to_string(),
            verdict(it).to_owned(),
            format!("{}/{}", it.solved, suite.seeds),
            suite.first_budget(it).unwrap_or("-").to_owned(),
            got(it),
            if it.passed() { String::new() } else { it.attempt.wanted.clone() },
        ]
    };
    let mut rows = vec![header(&["file", "id", "result", seeds, &first, "got", "wanted"])];
    rows.extend(problems.iter().take(MOST_PRINTED).map(row));
    let mut align = "lrlrrll".to_owned();
    for unused in [4, 3].into_iter().filter(|&at| [seeds, &first][at - 3].is_empty()) {
        rows.iter_mut().for_each(|row| drop(row.remove(unused)));
        align.remove(unused);
    }
    match problems.len() {
        0 => String::new(),
        1..=MOST_PRINTED => table(&align, &rows),
        all => {
            format!("{}\nand {} more, which the page has", table(&align, &rows), all - MOST_PRINTED)
        }
    }
}
