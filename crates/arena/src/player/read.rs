//! Reading a player from a spec, or from a table of an experiment file.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use oteai_mcts::{Config, Kind, Precision, params::Range};
use strum::VariantArray;

use super::agent::{self, Agent};
use super::builtin::Builtin;
use super::configured::Configured;
use super::gtp;
use super::recipe::{RUST, Recipe};
use crate::common::settings::Section;
use crate::{Error, Result};

/// No path has more.
const MOST_COMMAS: usize = 64;

/// What the first word of a spec names.
pub(super) enum PlayerKind {
    Builtin(Kind),
    Gtp,
    Agent(Arc<Agent>),
}

impl FromStr for PlayerKind {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let is = |name: &str| name.eq_ignore_ascii_case(word.trim());
        let built_in = Kind::VARIANTS.iter().copied().find(|kind| is(&kind.to_string()));
        let kind = built_in.map(Self::Builtin).or(is(gtp::KIND).then_some(Self::Gtp));
        kind.or_else(|| Agent::find(word).map(Self::Agent)).ok_or_else(|| {
            let mut names = Vec::from_iter(Kind::VARIANTS.iter().map(Kind::to_string));
            names.push(gtp::KIND.to_owned());
            names.extend(Agent::all().iter().map(|agent| agent.name.clone()));
            Error::input(format!("`{word}` is not a kind of player")).suggest(word, &names)
        })
    }
}

/// Reads `KIND` or `KIND:key=value,key=value`. Relative paths start from `base`.
pub(super) fn spec(text: &str, base: &Path) -> Result<Recipe> {
    let (word, rest) = text.split_once(':').unwrap_or((text, ""));
    let (mut rest, mut values) = (rest.trim(), Vec::new());
    let defaults = match word.parse()? {
        PlayerKind::Gtp => return gtp::from_line(rest, base).map(Recipe::Gtp),
        PlayerKind::Agent(agent) => Recipe::Agent(Configured::new(agent)),
        PlayerKind::Builtin(kind) => {
            let (first, others) = rest.split_once(',').unwrap_or((rest, ""));
            if kind == Kind::Rank && !first.is_empty() && !first.contains('=') {
                (rest, values) = (others, vec![("rung".to_owned(), first.trim().to_owned())]);
            }
            Recipe::Builtin(Builtin::new(kind))
        }
    };
    while let Some(start) = rest.find(|c: char| c != ',' && !c.is_whitespace()) {
        rest = &rest[start..];
        let item = rest.split(',').next().unwrap_or_default();
        let (key, _) = item.split_once('=').ok_or_else(|| {
            Error::input(format!("`{}` is not of the form key=value", item.trim()))
                .hint("a spec looks like mcts:playouts=10k,policy=light")
        })?;
        let (after, key) = (&rest[key.len() + 1..], key.trim());
        if values.iter().any(|(other, _)| other == key) {
            return Err(Error::input(format!("`{key}` is given twice")));
        }
        // A value ends at the next comma, but a path goes on for as long as it names a file.
        let mut ends = after.match_indices(',').map(|(at, _)| at).chain([after.len()]);
        let nearest = ends.next().unwrap_or_default();
        let is_path = matches!(defaults.setting(key)?.range, Some(Range::File));
        let of_file = ends
            .take(MOST_COMMAS)
            .filter(|&end| is_path && base.join(after[..end].trim()).is_file());
        let value;
        (value, rest) = after.split_at(of_file.last().unwrap_or(nearest));
        values.push((key.to_owned(), value.trim().to_owned()));
    }
    checked(defaults.with_values(&values, base)?)
}

/// Reads a table with a `kind`.
pub(super) fn table(table: &mut Section) -> Result<Recipe> {
    let word = table.text("kind")?.ok_or_else(|| {
        table.error("kind", "the player has no `kind`").hint(
            "add one, like kind = \"mcts\"; a name with a dot in it needs quotes: \"v1.2\" = ...",
        )
    })?;
    let recipe = if word != RUST {
        match word.parse().map_err(|error| table.locate("kind", error))? {
            PlayerKind::Builtin(kind) => Recipe::Builtin(Builtin::new(kind).read(table, &[])?),
            PlayerKind::Gtp => Recipe::Gtp(gtp::read(table)?),
            PlayerKind::Agent(_) => Recipe::Agent(Configured::read(&word, table)?),
        }
    } else if let Some(agent) = table.text(agent::KEY)? {
        Recipe::Agent(Configured::read(&agent, table)?)
    } else if table.is_archived() {
        Recipe::Custom(None)
    } else {
        let error = table.error("kind", "the player is an agent written in Rust");
        return Err(error.hint("only the program that it is part of can play it"));
    };
    table.finish().and_then(|()| checked(recipe))
}

fn checked(recipe: Recipe) -> Result<Recipe> {
    let is_auto = |key: &&str| recipe.setting(key).is_ok_and(|it| it.value == "auto");
    if recipe.builtin().is_some() && ["rung", "blur", "visits", "imitates"].iter().all(is_auto) {
        return Err(Error::input("`rank` needs a rank").hint("write it as in rank:8k"));
    }
    let needless = ["people_share", "policy_temperature"].into_iter().find(|it| !is_auto(it));
    if let Some(key) = needless.filter(|_| recipe.builtin().is_some() && is_auto(&"imitates")) {
        let error = Error::input(format!("`{key}` does nothing without `imitates`"));
        return Err(error.hint("name the people to imitate, as in imitates=8k"));
    }
    let is_built_in = |config: &Config| config.model_file().is_none();
    if recipe.config().is_some_and(|it| it.precision() == Precision::Float && is_built_in(it)) {
        let error = Error::input("`precision=float` is for a network in KataGo's format");
        return Err(error.hint("name one, as in net:model=FILE.bin.gz,precision=float"));
    }
    Ok(recipe)
}
