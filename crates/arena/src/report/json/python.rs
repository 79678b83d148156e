//! Writes the Python package's results.py from the objects, and tests that it is up to date.

use oteai_stats::{Bound, rating, sprt::Verdict};
use serde_json::{Map, Number, Value};

use super::{Result, handicap, rank, ranking, ratings, search, selfplay, study, tune};

const HEAD: &str = r#""""What the commands return. The attributes are the keys of `--json`, which the manual describes.

A figure `x` has the 95% interval from `x_low` to `x_high`. An open end is None, and `x_bound` says which.
"""

# Generated from crates/arena/src/report/json by: UPDATE=1 cargo test --lib json::python

from .record import Printable, Record
"#;

/// A Rust type as Python sees it.
#[derive(Clone)]
pub(crate) enum Type {
    Plain(&'static str),
    List(Box<Type>),
    Optional(Box<Type>),
    Object(Class),
}

#[derive(Clone)]
pub(crate) struct Class {
    name: &'static str,
    doc: &'static str,
    bases: Vec<Class>,
    keys: Vec<(&'static str, Type)>,
}

pub(crate) trait Typed {
    fn describe() -> Type;
}

macro_rules! plain {
    ($($python:literal: $($rust:ty),+;)+) => {
        $($(impl Typed for $rust {
            fn describe() -> Type {
                Type::Plain($python)
            }
        })+)+
    };
}

plain! {
    "bool": bool;
    "int": u8, u32, u64, usize;
    "float": f64, Number;
    "str": String, &str, Bound, Verdict, rating::Effect, rating::Gap;
    "list[int]": [u64; 5];
    "list[float]": [f64; 2], (u64, f64);
    // Only the values of parameters have no type of their own.
    "float | str": Value;
    "dict[str, float | str]": Map<String, Value>;
}

impl<T: Typed> Typed for Vec<T> {
    fn describe() -> Type {
        Type::List(T::describe().into())
    }
}

impl<T: Typed> Typed for Option<T> {
    fn describe() -> Type {
        T::describe().optional()
    }
}

impl Type {
    /// A list that is absent reads as an empty one.
    fn optional(self) -> Type {
        if matches!(self, Type::List(_) | Type::Optional(_)) {
            self
        } else {
            Type::Optional(self.into())
        }
    }

    /// From each field's name, `serde` attribute and type. A flattened object becomes a base class, or
    /// if it may be absent, keys that may be.
    pub(crate) fn object(
        name: &'static str,
        doc: &'static str,
        fields: Vec<(&'static str, &str, Type)>,
    ) -> Type {
        let mut class = Class { name, doc: doc.trim(), bases: Vec::new(), keys: Vec::new() };
        for (key, attribute, field) in fields {
            match (attribute, field) {
                ("flatten", Type::Optional(inner)) => {
                    for (key, field) in inner.class().all_keys() {
                        if class.keys.iter().all(|known| known.0 != key) {
                            class.keys.push((key, field.optional()));
                        }
                    }
                }
                ("flatten", base) => class.bases.push(base.class()),
                ("" | r#"skip_serializing_if = "Option::is_none""#, field) => {
                    class.keys.push((key, field))
                }
                (other, _) => panic!("{name}.{key}: Python's type for `{other}` is not known"),
            }
        }
        Type::Object(class)
    }

    fn class(self) -> Class {
        if let Type::Object(class) = self { class } else { panic!("only objects have keys") }
    }

    /// The annotation. The classes that it names are added to `file` first.
    fn annotation(&self, file: &mut String) -> String {
        match self {
            Type::Plain(name) => (*name).to_owned(),
            Type::List(item) => format!("list[{}]", item.annotation(file)),
            Type::Optional(inner) => format!("{} | None", inner.annotation(file)),
            Type::Object(class) => class.write(file, None),
        }
    }
}

impl Class {
    fn all_keys(self) -> Vec<(&'static str, Type)> {
        self.keys.into_iter().chain(self.bases.into_iter().flat_map(Class::all_keys)).collect()
    }

    /// Adds the class to `file` unless it is there, and gives its name.
    fn write(&self, file: &mut String, parent: Option<&str>) -> String {
        let Class { name, doc, .. } = self;
        let mut bases = Vec::from_iter(self.bases.iter().map(|it| it.write(file, None)));
        bases.extend(parent.or(bases.is_empty().then_some("Record")).map(str::to_owned));
        let line = |(key, field): &(&str, Type)| {
            format!("    {}: {}\n", key.trim_start_matches("r#"), field.annotation(file))
        };
        let keys = String::from_iter(self.keys.iter().map(line));
        let doc = if doc.is_empty() { String::new() } else { format!("    \"\"\"{doc}\"\"\"\n") };
        let body = match (&*doc, &*keys) {
            ("", "") => "    pass\n".to_owned(),
            ("", _) | (_, "") => doc + &keys,
            _ => format!("{doc}\n{keys}"),
        };
        if !file.contains(&format!("\nclass {name}(")) {
            *file += &format!("\n\nclass {name}({}):\n{body}", bases.join(", "));
        }
        (*name).to_owned()
    }
}

#[test]
fn python_has_the_same_keys_and_types() {
    let mut wanted = HEAD.to_owned();
    for (result, parent) in [
        (Result::describe(), Some("Printable")),
        (ratings::Ratings::describe(), Some("Result")),
        (ratings::LeagueResult::describe(), None),
        (rank::RankResult::describe(), Some("Result")),
        (ranking::RecordRanks::describe(), Some("Printable")),
        (handicap::HandicapResult::describe(), Some("Result")),
        (tune::TuneResult::describe(), Some("Result")),
        (selfplay::SelfPlayResult::describe(), Some("Result")),
        (search::SearchResult::describe(), Some("Printable")),
        (study::StudyResult::describe(), Some("Printable")),
    ] {
        result.class().write(&mut wanted, parent);
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../python/oteai/results.py");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap();
    let first = found.lines().zip(wanted.lines()).find(|(found, wanted)| found != wanted);
    assert!(found == wanted, "results.py differs, at {first:?}: run this test with UPDATE=1");
}
