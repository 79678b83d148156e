//! Testing a player on positions.
//!
//! - This file: finding the files, and sharing out each seed and budget.
//! - `script`, `follow`: reading a `.tst` file, and putting it to the player.
//! - `problems`: the same for SGF problems.
//! - `sitter`: the player.

mod follow;
mod problems;
mod script;
mod sitter;

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, atomic::AtomicBool, mpsc};

use indexmap::IndexSet;
use indicatif::ProgressBar;
use oteai_core::{Encoding, sgf::Problem};
use serde::Deserialize;

use super::budget::{self, Budget};
use super::teacher::side_by_side;
use crate::common::columns::listed;
use crate::common::corpus::{Corpus, RecordFlags};
use crate::common::files;
use crate::common::kinds::{Kind, walk};
use crate::common::packing::ends_in;
use crate::common::terminal::counted;
use crate::game::suite::{Attempt, Graded, Suite, Title};
use crate::player::PlayerSpec;
use crate::{Error, Result, Span};
use follow::{Followed, follow};
use script::Script;
use sitter::Sitter;

/// The seeds of a player that is not an engine.
const SEEDS: u16 = 5;
/// A built-in search is also tried with its budget halved, up to this many times.
const HALVINGS: i32 = 6;
/// Commands that were refused are named one by one up to this many.
const MOST_WARNINGS: usize = 10;
const MAX_BASELINE_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
pub(crate) struct Testing {
    /// The player: KIND, KIND:key=value,key=value or NAME=SPEC
    spec: String,
    /// .tst files of GNU Go or gogui-regress, SGF problems, or folders of either
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,
    /// Try each problem with this many seeds; most must solve it [default: 5, or 1 for a GTP engine]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    seeds: Option<u16>,
    /// Budgets to try too, as in visits=10,100,1k, for a parameter or an engine's {placeholder}; or `none` [default: a built-in search's own, halved six times]
    #[arg(long, value_name = "NAME=LIST")]
    budgets: Option<String>,
    /// What --json printed earlier: its failures are expected
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Keep a built-in player near the stones of an SGF problem
    #[arg(long)]
    local: bool,
    /// How long an engine may take over one answer
    #[arg(long, value_name = "TIME", default_value = "300s")]
    timeout: Span,
    #[command(flatten)]
    terms: RecordFlags,
    #[arg(skip)]
    pub(crate) stop: Arc<AtomicBool>,
}

/// What one thread does at a time.
enum Part {
    Script(Script),
    Problem(Box<Problem>),
}

/// The players that differ only in their budget, the least first.
struct Ladder {
    players: Vec<PlayerSpec>,
    budgets: Option<(String, Vec<String>)>,
    /// The one whose answers pass or fail.
    own: usize,
}

/// What is read of an earlier result.
#[derive(Deserialize)]
struct Baseline {
    problems: Vec<Earlier>,
}

#[derive(Deserialize)]
struct Earlier {
    file: PathBuf,
    id: u64,
    passed: bool,
}

impl Testing {
    pub(crate) fn run(&self, threads: usize, progress: &ProgressBar) -> Result<Suite> {
        let ladder = self.ladder()?;
        let (player, mut corpus) = (&ladder.players[ladder.own], self.terms.encoding.corpus());
        let sitter = Sitter::new(player, self.timeout.0, &self.stop);
        if self.local && !sitter.heeds_bans() {
            return Err(Error::input("only a built-in player can be kept to an area").at("--local"));
        }
        let (mut titles, parts) = self.read(&mut corpus)?;
        let mut warnings = Vec::from_iter(corpus.warnings());
        if let Some(path) = &self.baseline {
            expect_failures(path, &mut titles)?;
        }
        // An engine that cannot start is bad input, and has failed no problem.
        let is_engine = sitter.console()?.map(oteai_gtp::Console::quit).is_some();
        let seeds = usize::from(self.seeds.unwrap_or(if is_engine { 1 } else { SEEDS }));
        progress.set_length((titles.len() * seeds * ladder.players.len()) as u64);
        let sat = self.sit(&ladder, seeds, &parts, threads, progress)?;

        let (mut unknown, mut refused) = (BTreeSet::new(), IndexSet::new());
        let mut sittings = Vec::from_iter(sat.into_iter().map(|sitting| {
            unknown.extend(sitting.unknown.into_iter().map(|it| format!("`{it}`")));
            refused.extend(sitting.warnings);
            sitting.attempts.into_iter()
        }));
        let (all, mut problems) = (titles.len(), Vec::new());
        for title in titles {
            let attempts = Vec::from_iter(sittings.iter_mut().map(|it| it.next().flatten()));
            let attempts = attempts.into_iter().collect::<Option<Vec<Attempt>>>();
            problems.extend(attempts.map(|it| grade(title, it, seeds, &ladder)));
        }
        let cannot = format!("{} cannot be sent {}", player.name(), listed(&unknown));
        if problems.is_empty() {
            return Err(Error::input(format!("no test is left, as {cannot}")));
        }
        let unasked = (all - problems.len()) as u64;
        warnings.extend((!unknown.is_empty()).then(|| match unasked {
            0 => cannot,
            _ => format!("skipped {}, as {cannot}", counted(unasked, "test")),
        }));
        let more = refused.len().saturating_sub(MOST_WARNINGS) as u64;
        warnings.extend(refused.into_iter().take(MOST_WARNINGS));
        warnings
            .extend((more > 0).then(|| format!("and {} failed", counted(more, "more command"))));
        let (player, skipped) = (player.name().to_owned(), unasked + corpus.skipped());
        Ok(Suite { player, seeds, budgets: ladder.budgets, problems, skipped, warnings })
    }

    fn ladder(&self) -> Result<Ladder> {
        let player: PlayerSpec = self.spec.parse()?;
        let budgets = match self.budgets.as_deref().map(str::trim) {
            Some("none") => None,
            Some(list) => Some(read_budgets(list).map_err(|error| error.at("--budgets"))?),
            None => Budget::of(&player).map(|own| {
                let halved = (0..=HALVINGS).rev().map(|it| own.times(0.5f64.powi(it)));
                (own.name.to_owned(), Vec::from_iter(IndexSet::<String>::from_iter(halved)))
            }),
        };
        let each = budgets
            .iter()
            .flat_map(|(name, values)| values.iter().map(|it| budget::with(&player, name, it)));
        let mut players =
            each.collect::<Result<Vec<_>>>().map_err(|error| error.at("--budgets"))?;
        // The last budget is the player's own, unless it was listed for a player that has one.
        if players.is_empty() || self.budgets.is_some() && player.recipe().placeholders().is_empty()
        {
            players.push(player);
        }
        let own = players.len() - 1;
        players[own]
            .refuse_placeholders()
            .map_err(|error| error.hint("put a value in its place, or list some with --budgets"))?;
        Ok(Ladder { players, budgets, own })
    }

    /// A folder gives its scripts if it has any, as the records beside them are only their positions.
    fn read(&self, corpus: &mut Corpus) -> Result<(Vec<Title>, Vec<Part>)> {
        let (mut titles, mut parts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for path in &self.files {
            let mut files = if path.is_dir() { walk(path, |_| false)? } else { Vec::new() };
            files.retain(|it| ends_in(it, &["tst"]));
            if files.is_empty() {
                files = corpus.files(std::slice::from_ref(path))?;
            }
            for file in files.iter().filter(|it| seen.insert(plain(it))) {
                if matches!(
                    Kind::of_file(file, corpus.encoding),
                    Kind::Sgf | Kind::Review | Kind::Archive
                ) {
                    for (title, problem) in problems::read(file, &self.terms, corpus)? {
                        titles.push(title);
                        parts.push(Part::Problem(Box::new(problem)));
                    }
                } else {
                    let script = Script::read(file, corpus.encoding)?;
                    titles.extend(script.titles());
                    parts.push(Part::Script(script));
                }
            }
        }
        if parts.is_empty() {
            let error = Error::input("there is no problem to solve").at(self.files[0].display());
            return Err(error.hint(corpus.warnings().join("\n")));
        }
        Ok((titles, parts))
    }

    /// All the parts, for each seed of each player in turn.
    fn sit(
        &self,
        ladder: &Ladder,
        seeds: usize,
        parts: &[Part],
        threads: usize,
        progress: &ProgressBar,
    ) -> Result<Vec<Followed>> {
        let (sittings, (done, results)) = (ladder.players.len() * seeds, mpsc::channel());
        let mut workers = Vec::from_iter((0..threads).map(|_| None::<(usize, Sitter)>));
        side_by_side(&mut workers, 0..sittings * parts.len(), &self.stop, |worker, job| {
            let (sitting, part) = (job / parts.len(), &parts[job % parts.len()]);
            let rung = sitting / seeds;
            worker.take_if(|it| it.0 != rung);
            let hire = || (rung, Sitter::new(&ladder.players[rung], self.timeout.0, &self.stop));
            let sitter = &mut worker.get_or_insert_with(hire).1;
            sitter.seed = (seeds > 1).then_some(1 + (sitting % seeds) as u64);
            let mut followed = match part {
                Part::Script(script) => follow(script, sitter, || progress.inc(1))?,
                Part::Problem(problem) => {
                    let attempt = problems::attempt(problem, sitter, self.local)?;
                    progress.inc(1);
                    Followed { attempts: vec![Some(attempt)], ..Followed::default() }
                }
            };
            if rung != ladder.own {
                followed.attempts.iter_mut().flatten().for_each(|it| it.scene = None);
            }
            _ = done.send((job, followed));
            Ok(())
        })?;
        let mut results = Vec::from_iter(results.try_iter());
        results.sort_by_key(|it| it.0);
        let mut all = Vec::from_iter((0..sittings).map(|_| Followed::default()));
        for (job, part) in results {
            let whole = &mut all[job / parts.len()];
            whole.attempts.extend(part.attempts);
            whole.unknown.extend(part.unknown);
            whole.warnings.extend(part.warnings);
        }
        Ok(all)
    }
}

/// A crash with any seed fails the problem.
fn grade(title: Title, mut attempts: Vec<Attempt>, seeds: usize, ladder: &Ladder) -> Graded {
    let solved =
        Vec::from_iter(attempts.chunks(seeds).map(|it| it.iter().filter(|it| it.passed).count()));
    let budgets = ladder.budgets.as_ref().map_or(0, |it| it.1.len());
    let by_budget = solved[..budgets].iter().map(|it| 2 * it > seeds).collect();
    let (solved, own) = (solved[ladder.own], attempts.split_off(ladder.own * seeds));
    let attempt =
        own.into_iter().min_by_key(|it| (!it.has_crashed, it.passed != (2 * solved > seeds)));
    Graded { title, solved, by_budget, attempt: attempt.expect("there is a seed") }
}

/// Reads `NAME=A,B,C`.
fn read_budgets(text: &str) -> Result<(String, Vec<String>)> {
    let split = text.split_once('=').filter(|it| !it.1.trim().is_empty());
    let (name, list) =
        split.ok_or_else(|| Error::input("write it like visits=10,100,1000, the least first"))?;
    let values = IndexSet::<String>::from_iter(list.split(',').map(|it| it.trim().to_owned()));
    let mut values = Vec::from_iter(values);
    if values.iter().all(|it| it.parse::<f64>().is_ok()) {
        let number = |text: &String| text.parse::<f64>().unwrap_or_default();
        values.sort_by(|a, b| number(a).total_cmp(&number(b)));
    }
    Ok((name.trim().to_owned(), values))
}

/// A path without any `./`.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|it| *it != Component::CurDir).collect()
}

/// What a baseline says of a problem outranks its file.
fn expect_failures(path: &Path, titles: &mut [Title]) -> Result<()> {
    let bytes = files::read(path, MAX_BASELINE_BYTES)?;
    let Baseline { problems } = serde_json::from_str(&Encoding::text(&bytes)).map_err(|cause| {
        Error::input(format!("this is not what `oteai suite --json` prints: {cause}"))
            .at(path.display())
    })?;
    let earlier = problems.iter().map(|it| ((plain(&it.file), it.id), it.passed));
    let (earlier, mut is_used) = (std::collections::HashMap::<_, _>::from_iter(earlier), false);
    for title in titles {
        if let Some(passed) = earlier.get(&(plain(&title.file), title.id)) {
            (title.expects_failure, is_used) = (!passed, true);
        }
    }
    let error = Error::input("it has none of these problems").at(path.display());
    is_used
        .then_some(())
        .ok_or_else(|| error.hint("name the files by the same paths as when it was made"))
}
