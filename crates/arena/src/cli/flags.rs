//! The flags of every command that plays, and the running of what they describe.

use std::path::PathBuf;

use super::output;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::player::PlayerSpec;
use crate::referee::ConditionFlags;
use crate::settings::Draft;

#[derive(Debug, clap::Args)]
pub(super) struct PlayFlags {
    /// Board size, from 2 to 19 [default: 9]
    #[arg(long)]
    pub(super) size: Option<String>,
    /// Points given to White [default: 7.5, or 0.5 with a handicap]
    #[arg(long, allow_negative_numbers = true)]
    pub(super) komi: Option<String>,
    /// Handicap stones; the first player named takes them, and Black, in every game
    #[arg(long, value_name = "STONES")]
    pub(super) handicap: Option<String>,
    /// chinese, japanese, tromp-taylor or territory [default: chinese]
    #[arg(long)]
    pub(super) rules: Option<String>,
    /// Games a pair in a tournament; the most games of a test, search or tuning run
    #[arg(long, value_name = "N")]
    pub(super) games: Option<String>,
    /// The same seed gives the same games [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<String>,
    #[command(flatten)]
    conditions: ConditionFlags,
    /// Games played at once [default: one a core]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<usize>,
    /// The run folder; if it holds this experiment already, the run continues
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    pub(super) json: bool,
}

impl PlayFlags {
    /// Lays the flags over `draft`, runs the experiment and prints what it found.
    pub(super) fn run(&self, mut draft: Draft) -> Result<()> {
        draft.flag(&["size"], &self.size);
        draft.flag(&["komi"], &self.komi);
        draft.flag(&["handicap"], &self.handicap);
        draft.flag(&["rules"], &self.rules);
        draft.flag(&["games"], &self.games);
        draft.flag(&["seed"], &self.seed);
        self.conditions.apply(&mut draft);
        let experiment = Experiment::read(&draft)?;
        output::print_summary(&crate::runner::run(&experiment)?, self.json)
    }
}

/// A draft with these players from the command line, and their names in order.
///
/// A player with no name is called by its spec, and numbered if that spec comes again.
pub(super) fn draft_of(specs: &[String]) -> Result<(Draft, Vec<String>)> {
    let mut draft = Draft::default();
    let mut names: Vec<String> = Vec::new();
    for text in specs {
        let (given, spec) = PlayerSpec::split_name(text);
        let mut name = given.unwrap_or(spec).to_owned();
        if given.is_some() && names.contains(&name) {
            return Err(Error::input(format!("two players are named `{name}`")));
        }
        let mut copy = 1;
        while names.contains(&name) {
            copy += 1;
            name = format!("{spec} ({copy})");
        }
        draft.set(&["players", &name], spec, &format!("player `{text}`"));
        names.push(name);
    }
    Ok((draft, names))
}
