//! What a run found, in each of the forms that it is shown in.

use std::fmt;

use oteai_stats::{Ratings, club::Club};
use serde::Serialize;
use serde_json::{Value, json};

use super::{club, handicap, incidents, json, league, rank, ratings, selfplay, sprt, tune};
use crate::common::{columns::paragraphs, terminal::counted};
use crate::game::incidents::Incidents;
use crate::schedule::Findings;
use crate::store::import::{Imported, People};

/// The findings of a run. Printing it gives what the terminal shows.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The answer, in a sentence or two.
    pub answer: String,
    /// The tables and remarks that follow the answer, as plain text.
    pub details: String,
    /// The object that `--json` prints.
    pub json: Value,
    /// The remarks and the warnings among the details.
    pub(super) notes: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Summary {
    pub(crate) fn new(answer: String, details: String, object: impl Serialize) -> Summary {
        Summary { answer, details, json: json!(object), ..Summary::default() }
    }

    /// With one more paragraph at the end, and the keys that say the same.
    pub(crate) fn followed_by(mut self, paragraph: String, keys: impl Serialize) -> Summary {
        json::extend(&mut self.json, keys);
        Summary { details: paragraphs([self.details.trim_end().to_owned(), paragraph]), ..self }
    }

    pub(crate) fn of(findings: &Findings, incidents: &Incidents) -> Summary {
        let summary = Summary::in_words(findings, incidents);
        Summary { json: json::of(findings, &summary, incidents, None), ..summary }
    }

    /// That of `oteai rate`, which adds the players' CPU times and what it left out. A run's own
    /// result has no times, so as to be the same every time.
    pub(crate) fn of_imported(ratings: Ratings, imported: &Imported) -> Summary {
        let (incidents, times) =
            (&imported.incidents, incidents::cpu_table(&ratings, &imported.incidents));
        let findings = Findings::Ratings(ratings);
        let mut summary = Summary::in_words(&findings, incidents);
        summary.details = paragraphs([summary.details, times]);
        summary.mention_unread(imported);
        Summary { json: json::of(&findings, &summary, incidents, Some(imported)), ..summary }
    }

    /// That of `oteai rate` for a club. The terminal shows the `hints` after the notes.
    pub(crate) fn of_club(
        found: &Club,
        people: &People,
        imported: &Imported,
        hints: &[&str],
    ) -> Summary {
        let mut summary = club::summary(found, people, hints);
        summary.mention_unread(imported);
        Summary { json: json::of_club(found, &summary, imported), ..summary }
    }

    fn mention_unread(&mut self, imported: &Imported) {
        let unread =
            [(imported.unread_files.len() as u64, "file"), (imported.unread_games, "game")];
        let unread = unread.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1));
        if let Some(unread) = unread.reduce(|files, games| format!("{files} and {games}")) {
            self.answer += &format!("\nThis leaves out {unread} that could not be read.");
        }
    }

    /// All but the JSON.
    fn in_words(findings: &Findings, incidents: &Incidents) -> Summary {
        let mut summary = match findings {
            Findings::Ratings(found) => ratings::summary(found),
            Findings::Test(found) => sprt::summary(found),
            Findings::Gaps(found) => handicap::summary(found),
            Findings::Komis(found) => handicap::komi::summary(found),
            Findings::League(found) => league::summary(found),
            Findings::Ranked(found) => rank::summary(found),
            Findings::Tuned(found) => tune::summary(found),
            Findings::SelfPlayed(found) => selfplay::summary(found),
        };
        let (weighty, slight) = incidents::remarks(incidents, findings);
        let mut lines: Vec<&str> = summary.answer.lines().collect();
        let second = lines.len().min(1);
        lines.splice(second..second, weighty.iter().map(String::as_str));
        summary.answer = lines.join("\n");
        for note in slight {
            summary.details =
                format!("{}\n{note}", summary.details).trim_start_matches('\n').to_owned();
            summary.notes.push(note);
        }
        summary
    }
}

/// A few lines of live standings, to show under the progress bar.
pub(crate) fn status(findings: &Findings) -> String {
    match findings {
        Findings::Ratings(found) => ratings::leaders(found),
        Findings::Test(found) => {
            format!("{}\n{}", sprt::ratio(&found.test), ratings::leaders(&found.ratings))
        }
        Findings::Gaps(found) => handicap::status(found),
        Findings::Komis(found) => handicap::komi::summary(found).answer,
        Findings::League(found) => league::status(found),
        Findings::Ranked(found) => rank::answer(found).replace('\n', " "),
        Findings::Tuned(found) => tune::status(found),
        Findings::SelfPlayed(found) => selfplay::status(found),
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.answer.trim_end())?;
        if !self.details.trim().is_empty() {
            write!(f, "\n\n{}", self.details.trim_end())?;
        }
        Ok(())
    }
}
