//! The ratings in sentences: the answer, the worth of each effect, and what to keep in mind.

use super::{Effect, Gap, Ratings, Term, spread::FEWEST_OPENINGS};
use crate::stats::{
    Bound, Setting,
    columns::{listed, paragraphs},
    fixed,
};
use crate::summary::Summary;
use crate::terminal::counted;

impl Ratings {
    pub(crate) fn summary(&self) -> Summary {
        let parts = [self.table(), self.cross_table(), self.effects(), self.remarks().join("\n")];
        Summary { answer: self.answer(), details: paragraphs(parts), json: self.json() }
    }

    /// The first two players compared.
    pub(super) fn answer(&self) -> String {
        let ([first, second, ..], Some(lead)) = (&self.players[..], self.first_lead()) else {
            return "There is no game to rate.".to_string();
        };
        let (one, other) = (&first.name, &second.name);
        let mut games = counted(self.games, "game");
        let mut sizes = self.terms.iter().map(|term| term.usual.size);
        if let Some(Some(lines)) = sizes.next().filter(|&size| sizes.all(|other| other == size)) {
            games += &format!(" on {lines}x{lines}");
        }
        let (elo, range) = (fixed(lead.value, 0), lead.range(0));
        let shown = lead.floor().is_some_and(|low| low > 0.0);
        let only_two = self.players.iter().filter(|player| player.group == 0).count() == 2;
        let mut answer = match (lead.bound, shown, only_two) {
            (None, true, true) => {
                format!("{one} is {elo} Elo stronger than {other} (95%: {range}; {games}).")
            }
            (None, true, false) => {
                format!("{one} is the strongest, {elo} Elo above {other} (95%: {range}; {games}).")
            }
            (None, false, _) if elo == "0" => {
                format!("{one} and {other} are level (95%: {range} Elo; {games}).")
            }
            (None, false, _) => format!(
                "{one} leads {other} by {elo} Elo, which may be luck (95%: {range}; {games})."
            ),
            (Some(_), true, _) => format!(
                "{one} is at least {} Elo stronger than {other} (95%, from a perfect score; {games}).",
                fixed(lead.low, 0)
            ),
            (Some(_), false, _) => {
                format!("{one} leads {other}, but the games do not show who is stronger ({games}).")
            }
        };
        if self.terms.iter().any(|term| term.elo == Err(Gap::InRatings)) {
            answer += "\nThis includes colour, komi or handicap, which the games cannot tell from strength.";
        }
        if self.groups() > 1 {
            answer += &format!(
                "\nThat holds for the largest of {} groups that never met.",
                self.groups()
            );
        }
        answer
    }

    fn first_lead(&self) -> Option<crate::stats::Estimate> {
        self.players.get(1).and_then(|_| self.lead(0, 1))
    }

    pub(super) fn groups(&self) -> usize {
        self.players.last().map_or(0, |last| last.group + 1)
    }

    /// What colour, stones and komi are worth on each board, and why any of them is left out.
    fn effects(&self) -> String {
        let board = |terms: &[Term]| {
            let mut lines = vec![match terms[0].usual {
                Setting { size: Some(lines), .. } => format!("On {lines}x{lines}:"),
                _ => "On boards of unstated size:".to_string(),
            }];
            for term in terms {
                lines.extend(
                    term.elo.ok().map(|elo| {
                        format!("  {} is worth {}", term.name(), elo.describe(0, "Elo"))
                    }),
                );
            }
            for gap in [Gap::InRatings, Gap::Entangled, Gap::OneSided, Gap::Constant] {
                let names: Vec<String> =
                    terms.iter().filter(|term| term.elo == Err(gap)).map(Term::name).collect();
                if !names.is_empty() {
                    lines.push(format!("  not measured, {}: {}", gap.reason(), names.join("; ")));
                }
            }
            lines.join("\n")
        };
        self.terms.chunk_by(|a, b| a.usual == b.usual).map(board).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let mut say = |applies: bool, remark: String| remarks.extend(applies.then_some(remark));
        let bounded = |bound| self.players.iter().any(|player| player.elo.bound == Some(bound));
        let bounds = [Bound::Lower, Bound::Upper, Bound::Unknown].into_iter().any(bounded);
        let zero = match self.origin.map(|origin| &self.players[origin]) {
            Some(origin) => format!("{} is given as {} Elo", origin.name, origin.elo.value),
            None if bounds && self.players.len() > 2 => {
                "0 Elo is the average of the players without a *".to_string()
            }
            None => "0 Elo is the average player".to_string(),
        };
        say(self.games > 0, format!("{zero}. LOS is the chance of being stronger than the next."));
        say(
            bounds,
            "* A perfect score sets only a bound: trust the interval, not the rating.".into(),
        );
        for group in self.players.chunk_by(|a, b| a.group == b.group).take(20) {
            let names: Vec<&str> = group.iter().map(|player| &*player.name).collect();
            let (number, names) = (group[0].group + 1, listed(&names));
            say(
                self.groups() > 1,
                format!("Group {number} never met the others, and has its own zero: {names}."),
            );
        }
        let openings = counted(self.openings, "opening");
        say(
            self.openings > 0,
            format!("Games that share an opening are one piece of evidence ({openings})."),
        );
        say(
            (1..FEWEST_OPENINGS).contains(&self.openings),
            "With so few openings the intervals assume the worst; more would narrow them.".into(),
        );
        say(self.void > 0, format!("Not counted: {}.", counted(self.void, "void game")));
        let games = counted(self.against_self, "game");
        say(self.against_self > 0, format!("Not counted: {games} with one name on both sides."));
        let idle: Vec<&str> = self.unrated.iter().map(|(name, _)| &**name).collect();
        say(!idle.is_empty(), format!("Without a rated game: {}.", listed(&idle)));
        remarks.extend(self.ranked_by.iter().map(|ranked_by| ranked_by.words.clone()));
        remarks
    }
}

impl Term {
    pub(super) fn name(&self) -> String {
        match (self.effect, self.usual.handicap(), self.usual.komi()) {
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
}

impl Gap {
    fn reason(self) -> &'static str {
        match self {
            Gap::Constant => "as the games do not vary it",
            Gap::InRatings => "and so part of the ratings",
            Gap::Entangled => "as they only change together",
            Gap::OneSided => "as the games are too few or too one-sided",
        }
    }
}
