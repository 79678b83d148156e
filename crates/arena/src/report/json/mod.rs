//! The findings as `--json` and Python give them. Scripts depend on these keys: add, but never rename.
//!
//! Each object is declared once, in `objects!`, with every key's type and value. `python` writes the
//! Python package's classes from the same declarations.

/// Declares structs that are `Serialize`, each with the function `of` that makes it from findings.
macro_rules! objects {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident($($argument:tt)*) $(let $local:pat = $definition:expr;)* {
            $($(#[serde($($how:tt)+)])? $key:ident: $type:ty = $value:expr,)+
        }
    )+) => {$(
        $(#[doc = $doc])*
        #[derive(serde::Serialize)]
        pub(crate) struct $name {
            $($(#[serde($($how)+)])? $key: $type,)+
        }

        impl $name {
            pub(crate) fn of($($argument)*) -> $name {
                $(let $local = $definition;)*
                $name { $($key: $value,)+ }
            }
        }

        #[cfg(test)]
        impl crate::report::json::python::Typed for $name {
            fn describe() -> crate::report::json::python::Type {
                let keys = vec![$((stringify!($key), stringify!($($($how)+)?), <$type>::describe())),+];
                crate::report::json::python::Type::object(stringify!($name), concat!($($doc),*), keys)
            }
        }
    )+};
}
pub(crate) use objects;

mod club;
mod figures;
mod handicap;
#[cfg(test)]
pub(crate) mod python;
mod rank;
pub(super) mod ranking;
mod ratings;
pub(super) mod review;
pub(crate) mod search;
mod selfplay;
pub(super) mod study;
pub(super) mod suite;
mod tune;

use serde::Serialize;
use serde_json::{Value, json};

use super::Summary;
use crate::game::incidents::{Counts, Incidents};
use crate::schedule::Findings;
use crate::store::import::Imported;

objects! {
    /// The games lost by a crash, an illegal move or the clock, and those that repeated an earlier one.
    Mishaps(counts: Counts) {
        forfeits: u64 = counts.forfeits,
        repeats: u64 = counts.repeats,
    }

    LeftOut(imported: &Imported) {
        duplicates: u64 = imported.duplicates,
        unread_files: Vec<String> = imported.unread_files.clone(),
        unread_games: u64 = imported.unread_games,
    }

    /// What a command found. Only `rate` has games or files that it leaves out.
    Result(incidents: &Incidents, imported: Option<&Imported>) {
        #[serde(flatten)] mishaps: Mishaps = Mishaps::of(incidents.all),
        #[serde(flatten)] left_out: Option<LeftOut> = imported.map(LeftOut::of),
    }
}

/// Adds the keys of `more` at the end of an object.
pub(super) fn extend(object: &mut Value, more: impl Serialize) {
    let (Value::Object(object), Value::Object(more)) = (object, json!(more)) else {
        panic!("only objects have keys")
    };
    object.extend(more);
}

/// `said` has the sentences. `imported` is given if these are the findings of `oteai rate`.
pub(super) fn of(
    findings: &Findings,
    said: &Summary,
    incidents: &Incidents,
    imported: Option<&Imported>,
) -> Value {
    let rated =
        |found, test| ratings::Ratings::of(found, test, said, incidents, imported.is_some());
    let stones =
        |extent, gaps, komis| handicap::HandicapResult::of(extent, gaps, komis, said, incidents);
    let mut object = match findings {
        Findings::Ratings(found) => json!(rated(found, None)),
        Findings::Test(found) => json!(rated(&found.ratings, Some(found))),
        Findings::Gaps(found) => json!(stones(&found.extent, Some(found), None)),
        Findings::Komis(found) => json!(stones(&found.extent, None, Some(found))),
        Findings::League(it) => json!(ratings::LeagueResult::of(it, rated(&it.ratings, None))),
        Findings::Ranked(found) => json!(rank::RankResult::of(found, said)),
        Findings::Tuned(found) => json!(tune::TuneResult::of(found, said)),
        Findings::SelfPlayed(found) => json!(selfplay::SelfPlayResult::of(found, said)),
    };
    extend(&mut object, Result::of(incidents, imported));
    object
}

/// The same for the ranks that `oteai rate` gives a club.
pub(super) fn of_club(
    club: &oteai_stats::club::Club,
    said: &Summary,
    imported: &Imported,
) -> Value {
    let mut object = json!(ratings::Ratings::of_club(club, said, imported));
    extend(&mut object, Result::of(&imported.incidents, Some(imported)));
    object
}
