//! What a league's games show: each version's rating, and which are regressions.

use std::collections::HashMap;

use oteai_stats::distribution::{Z95, normal_below};
use oteai_stats::{Estimate, Ratings};

use crate::Error;

/// A version is compared with the one before it, and with this many of the best before that.
const BEST_COMPARED: usize = 3;

pub(crate) struct Season {
    pub(crate) ratings: Ratings,
    /// In the order that they joined.
    pub(crate) versions: Vec<Version>,
    pub(crate) precision: f64,
    pub(crate) references: Vec<String>,
    /// The players who were wanted for games, and whose files had gone or changed.
    pub(crate) absent: Vec<String>,
    /// The players who are set aside as they keep forfeiting, each with its last cause.
    pub(crate) broken: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct Version {
    pub(crate) name: String,
    /// Whether this command named it, where the league only remembers the others.
    pub(super) is_named: bool,
    /// The games that placed it, and how closely: half the interval of its lead over those opponents.
    pub(crate) games: u64,
    pub(crate) margin: f64,
    /// Its place in the ratings, once it has a game.
    pub(crate) place: Option<usize>,
    /// The last rated version before it, and its lead over that.
    pub(crate) gain: Option<(String, Estimate)>,
    /// An earlier version that is shown to be stronger, and its lead over that.
    pub(crate) regression: Option<(String, Estimate)>,
}

impl Season {
    pub(super) fn new(
        ratings: Ratings,
        mut versions: Vec<Version>,
        precision: f64,
        references: Vec<String>,
        absent: Vec<String>,
        broken: Vec<(String, String)>,
    ) -> Season {
        let places: HashMap<&str, usize> =
            ratings.players.iter().map(|it| &*it.name).zip(0..).collect();
        let (mut earlier, mut best) = (Vec::<usize>::new(), Vec::<usize>::new());
        for version in &mut versions {
            version.place = places.get(&*version.name).copied();
            let Some(place) = version.place else { continue };
            let over = |&other: &usize| {
                Some((ratings.players[other].name.clone(), ratings.lead(place, other)?))
            };
            version.gain = earlier.last().and_then(over);
            // The best of many has been lucky too, so it takes more to show that it is stronger.
            let by_the_best = best.iter().filter_map(over).find(|it| is_loss(it.1, earlier.len()));
            version.regression = version.gain.clone().filter(|it| is_loss(it.1, 1)).or(by_the_best);
            earlier.push(place);
            best.push(place);
            best.sort_unstable();
            best.truncate(BEST_COMPARED);
        }
        Season { ratings, versions, precision, references, absent, broken }
    }

    /// A regression of the newest version, or of one that this command named. Earlier ones have had
    /// their turn to fail a build.
    pub(crate) fn bad_verdict(&self) -> Option<Error> {
        let mut new =
            self.versions.last().into_iter().chain(self.versions.iter().filter(|it| it.is_named));
        let (name, other) = new.find_map(|it| Some((&it.name, &it.regression.as_ref()?.0)))?;
        Some(Error::bad_verdict(format!("{name} is weaker than {other}")))
    }

    /// The command is to place the newest version, and fails if that one cannot play.
    pub(crate) fn failure(&self) -> Option<Error> {
        let newest = self.versions.last().filter(|it| it.is_named)?;
        let (name, cause) = self.broken.iter().find(|(name, _)| *name == newest.name)?;
        Some(Error::failed(format!("player `{name}` fails every time: {cause}")).hint(
            "its forfeits are not rated, and the league goes on without it\n\
             once it is mended, name it again, or give it a new name if its files have changed",
        ))
    }
}

/// Whether a lead is below zero, so far that chance would show that for one of this many equal
/// players at most one time in forty.
fn is_loss(lead: Estimate, compared: usize) -> bool {
    let Some(ceiling) = lead.ceiling().filter(|&ceiling| ceiling < 0.0) else { return false };
    lead.bound.is_some()
        || normal_below(Z95 * lead.value / (ceiling - lead.value)) * compared as f64 <= 0.025
}
