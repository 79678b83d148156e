//! A stored player of a league. Its files are opened only once it is to play, and may have gone.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use oteai_mcts::Config;

use super::PlayerSpec;
use super::recipe::{Launch, Recipe, Setting};
use crate::Result;
use crate::common::settings::{Draft, Table, Value};
use crate::game::Player;

#[derive(Debug)]
pub(super) struct Veteran {
    /// As a report would read it, with no file opened.
    on_paper: Arc<dyn Recipe>,
    in_person: OnceLock<Option<Arc<dyn Recipe>>>,
}

/// Reads one player's stored table.
fn read(name: &str, table: Value, open: fn(Draft) -> Draft) -> Result<Arc<dyn Recipe>> {
    let players = Table::from_iter([(name.to_owned(), table)]);
    // The key `format` marks a draft as stored.
    let draft = open(Draft::of(Table::from_iter([
        ("format".to_owned(), 0.into()),
        ("players".to_owned(), players.into()),
    ])));
    let mut players = draft.root().section("players")?.expect("it was just put there");
    Ok(PlayerSpec::read(&mut players, name)?.recipe().clone())
}

impl Veteran {
    pub(super) fn new(name: &str, table: Value) -> Result<Veteran> {
        Ok(Veteran { on_paper: read(name, table, Draft::archived)?, in_person: OnceLock::new() })
    }

    fn in_person(&self) -> Option<&Arc<dyn Recipe>> {
        self.in_person
            .get_or_init(|| read("veteran", self.to_table().into(), |draft| draft).ok())
            .as_ref()
    }
}

impl Recipe for Veteran {
    fn build(&self, launch: &Launch) -> Box<dyn Player> {
        self.in_person().expect("a league calls only on those who are present").build(launch)
    }

    fn is_veteran(&self) -> bool {
        true
    }

    fn is_present(&self) -> bool {
        self.in_person().is_some_and(|recipe| recipe.is_present())
    }

    fn files(&self) -> Vec<(String, PathBuf)> {
        self.on_paper.files()
    }

    fn spec(&self) -> String {
        self.on_paper.spec()
    }

    fn to_table(&self) -> Table {
        self.on_paper.to_table()
    }

    fn setting(&self, name: &str) -> Result<Setting> {
        self.on_paper.setting(name)
    }

    fn config(&self) -> Option<&Config> {
        self.on_paper.config()
    }
}
