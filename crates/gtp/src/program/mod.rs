//! How to start an engine.
//!
//! - `placeholder`: the blanks that a tuner fills.
//! - `secrets`: what is never shown.
//! - `files`, with `script`: the files that a command line leads to.

mod files;
mod placeholder;
mod script;
mod secrets;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf, is_separator};
use std::process::Command;
use std::str::FromStr;
use std::{env, fmt};

use oteai_core::Rules;
use oteai_system::files::{NAME_IS_ENOUGH, beyond_path, program_at, resolve};

use files::Surroundings;
pub use secrets::Secrets;

/// A GTP program and its surroundings. It reads and prints as its command line.
///
/// `{name}` in the command, the start-up commands or the environment is a placeholder, which must be
/// [filled](Self::fill) before the program starts. `{{name}}` stands for `{name}` itself.
#[derive(Clone, PartialEq, Eq)]
pub struct Program {
    /// The program, then its arguments. A leading `~/` is the home folder.
    pub command: Vec<String>,
    /// The folder that it runs in.
    pub dir: Option<PathBuf>,
    /// Commands that it is sent when it starts, and must accept.
    pub startup: Vec<String>,
    /// Whether a host that keeps logs keeps this program's.
    pub log: bool,
    /// Whether to ask for an evaluation with each move, if it can give one.
    pub evaluations: bool,
    /// The rules that it plays by, if it cannot be told them.
    pub rules: Option<Rules>,
    /// More environment variables. Their values are [`Secrets`].
    pub env: BTreeMap<String, String>,
    /// Its own name for a command, by the usual name.
    pub aliases: BTreeMap<String, String>,
}

impl Program {
    /// The program with these words as its command line, with logs and evaluations on.
    pub fn new(command: Vec<String>) -> Self {
        let (dir, startup, rules, env, aliases) = Default::default();
        Self { command, dir, startup, log: true, evaluations: true, rules, env, aliases }
    }

    /// A command whose alias is only a comment or a blank, which no engine would answer.
    pub fn empty_alias(&self) -> Option<&str> {
        self.aliases.iter().find(|(_, alias)| !holds_command(alias)).map(|(name, _)| &**name)
    }

    /// The first of these flags or commands that the user gives the engine.
    pub(crate) fn first_of(&self, words: &[&'static str]) -> Option<&'static str> {
        let given =
            self.args().iter().chain(&self.startup).flat_map(|text| text.split([' ', '=', '\n']));
        given.filter_map(|word| words.iter().copied().find(|known| *known == word)).next()
    }

    fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { dir: self.dir.clone().unwrap_or_default(), env: &self.env }
    }

    fn path(&self) -> PathBuf {
        let program = self.locate(home(self.first_word()));
        self.surroundings().on_path(&program).unwrap_or(program)
    }

    /// The program, the other files that are named here, and those that they name in turn, each
    /// with the words that lead to it, as in `run.sh -> gtp.cfg`.
    pub fn files(&self) -> Vec<(String, PathBuf)> {
        let texts = self.args().iter().chain(&self.startup).chain(self.env.values());
        let parts = texts.clone().flat_map(|text| text.split([' ', '=', ',', '\n', '"', '\'']));
        let around = self.surroundings();
        let named =
            texts.map(String::as_str).chain(parts).map(|word| (word, around.dir.join(home(word))));
        let given = [(self.first_word(), self.path())].into_iter().chain(named);
        around.files(given, &[&[self.command.join(" ")], &self.startup[..]].concat().join("\n"))
    }

    /// Whether the program is there.
    pub fn is_present(&self) -> bool {
        self.path().is_file()
    }

    /// Makes it mean the same from any folder as it does from `base`.
    ///
    /// One that names no file there is left as it is, so that it also means the same on
    /// another machine.
    pub fn resolved(mut self, base: &Path) -> Self {
        let base = if base.as_os_str().is_empty() { Path::new(".") } else { base };
        let base = resolve(base).unwrap_or_else(|_| base.to_owned());
        self.join_program();
        let is_there = |word: &str| Path::new(word).is_relative() && base.join(word).is_file();
        let (program, args) = (self.first_word(), self.args());
        let program_is_there = program.contains(is_separator)
            && Path::new(program).is_relative()
            && program_at(&base.join(program)).is_some();
        if let Some(dir) = &self.dir {
            let dir: PathBuf = base.join(home(dir)).components().collect();
            if program_is_there && program_at(&dir.join(program)).is_none() {
                self.command[0] = base.join(program).to_string_lossy().into_owned();
            }
            self.dir = Some(dir);
        } else if program_is_there
            || (args.iter().chain(&self.startup).flat_map(|text| text.split([' ', '='])))
                .chain(args.iter().map(String::as_str))
                .any(is_there)
        {
            self.dir = Some(base);
        }
        self
    }

    /// Takes a program's whole path for one word though it has no quotes, as Windows does with
    /// `C:\Program Files\go.exe`.
    fn join_program(&mut self) {
        let path = |words: usize| self.command[..words].join(" ");
        let words = (1..=self.command.len()).find(|&it| program_at(path(it).as_ref()).is_some());
        if let Some(words) = words.filter(|_| Path::new(self.first_word()).is_absolute()) {
            self.command.splice(..words, [path(words)]);
        }
    }

    /// The names of the `{name}` placeholders, sorted, each once.
    pub fn placeholders(&self) -> Vec<String> {
        let texts = self.command.iter().chain(&self.startup).chain(self.env.values());
        let names: BTreeSet<&str> = texts.flat_map(|text| placeholder::names(text)).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    /// The same with these placeholders filled. A value never becomes more than one word.
    pub fn fill(&self, values: &[(String, String)]) -> Self {
        let mut filled = self.clone();
        let env = filled.env.values_mut();
        for text in filled.command.iter_mut().chain(&mut filled.startup).chain(env) {
            *text = placeholder::fill(text, values);
        }
        filled
    }

    fn first_word(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    pub(crate) fn args(&self) -> &[String] {
        self.command.get(1..).unwrap_or_default()
    }

    pub(crate) fn startup_lines(&self) -> impl Iterator<Item = String> {
        let lines = self.startup.iter().flat_map(|text| text.lines());
        lines.filter(|line| holds_command(line)).map(placeholder::unescape)
    }

    /// Whether to ask for an evaluation with each move. A user's own name for `genmove` comes first.
    pub(crate) fn evaluates(&self) -> bool {
        self.evaluations && !self.aliases.contains_key("genmove")
    }

    /// What this engine calls a command.
    pub(crate) fn alias<'a>(&'a self, command: &'a str) -> &'a str {
        self.aliases.get(command).map_or(command, String::as_str)
    }

    /// The process to start. GNU Go's `flags` go straight after its own name, ahead of the user's,
    /// or else at the end, for a wrapper script to pass on.
    pub(crate) fn to_command(&self, flags: &[&str]) -> Result<Command, String> {
        if let Some(name) = self.placeholders().first() {
            return Err(format!(
                "has the placeholder `{{{name}}}`, which nothing fills; tune it with `--param \
                 {name}=LOW..HIGH`, or write `{{{{{name}}}}}` to pass the braces on"
            ));
        }
        let words: Vec<PathBuf> =
            self.command.iter().map(|word| home(placeholder::unescape(word))).collect();
        let program = words.first().ok_or("has no command")?;
        let is_gnugo = |word: &PathBuf| word.ends_with("gnugo") || word.ends_with("gnugo.exe");
        let place = words.iter().rposition(is_gnugo).map_or(words.len(), |at| at + 1);
        let mut command = Command::new(self.locate(program.clone()));
        command.args(&words[1..place]).args(flags).args(&words[place..]);
        command.envs(self.env.iter().map(|(name, value)| (name, placeholder::unescape(value))));
        if let Some(dir) = &self.dir {
            if !dir.is_dir() {
                return Err(format!("has `dir = {dir:?}`, which is not a folder"));
            }
            command.current_dir(dir);
        }
        Ok(command)
    }

    fn locate(&self, program: PathBuf) -> PathBuf {
        if program.to_string_lossy().contains(is_separator) {
            let path = self.dir.as_ref().map_or(program.clone(), |dir| dir.join(&program));
            return program_at(&path).unwrap_or(path);
        }
        match self.surroundings().on_path(&program) {
            Some(path) if !NAME_IS_ENOUGH => path,
            None if !self.env.contains_key("PATH") => {
                beyond_path().and_then(|it| program_at(&it.join(&program))).unwrap_or(program)
            }
            _ => program,
        }
    }
}

/// An engine does not answer a line that is empty or only a comment.
fn holds_command(line: &str) -> bool {
    !line.split('#').next().unwrap_or_default().trim().is_empty()
}

/// Expands a leading `~/`, which no shell is there to do.
fn home(word: impl AsRef<Path>) -> PathBuf {
    let word = word.as_ref();
    match (
        word.to_str().and_then(|word| word.strip_prefix('~')?.strip_prefix(is_separator)),
        env::home_dir(),
    ) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => word.into(),
    }
}

/// Splits a command line into words as a shell would, but expands and runs nothing.
impl FromStr for Program {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let words = oteai_system::shell::split(line);
        words
            .map(Self::new)
            .ok_or_else(|| format!("the command `{line}` has a quote that is never closed"))
    }
}

/// Leaves out the environment, with its secrets.
impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("command", &self.command).finish_non_exhaustive()
    }
}

/// Prints the command line, with fewer quotes than a shell needs: `a=b` and `{level}` stay bare.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |word: &String| {
            let special = |c: char| c.is_whitespace() || "'\"\\#".contains(c);
            if word.is_empty() || word.contains(special) {
                format!("'{}'", word.replace('\'', r"'\''"))
            } else {
                word.clone()
            }
        };
        f.write_str(&self.command.iter().map(quote).collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(line: &str) -> Program {
        line.parse().unwrap()
    }

    #[test]
    fn a_command_reads_back_word_for_word() {
        let bot = spec(r##"'my bot' -x a=1,b={b} "it's" '' "#1" 'back\slash' $(date);"##);
        assert_eq!(bot.args(), ["-x", "a=1,b={b}", "it's", "", "#1", r"back\slash", "$(date);"]);
        assert_eq!(spec(&bot.to_string()), bot);
    }

    #[test]
    fn a_filled_value_stays_one_word() {
        let startup = vec!["level {level}".into(), "  # nothing".into()];
        let bot = Program { startup, ..spec("bot --style {style} 3") };
        assert_eq!(bot.placeholders(), ["level", "style"]);
        assert!(bot.to_command(&[]).unwrap_err().contains("`{level}`, which nothing fills"));
        let filled = bot.fill(&[("style".into(), "a b".into()), ("level".into(), "2".into())]);
        assert_eq!(filled.args(), ["--style", "a b", "3"]);
        assert_eq!(filled.startup_lines().collect::<Vec<_>>(), ["level 2"]);
    }

    #[test]
    fn only_a_command_that_names_a_file_is_tied_to_its_folder() {
        let base = tempfile::tempdir().unwrap();
        std::fs::write(base.path().join("bot.cfg"), "").unwrap();
        let dir = |line| spec(line).resolved(base.path()).dir;
        assert_eq!(dir("gnugo --mode gtp"), None);
        assert_eq!(dir("bot --config=bot.cfg"), resolve(base.path()).ok());
    }

    #[test]
    fn a_programs_whole_path_needs_no_quotes() {
        let base = tempfile::Builder::new().prefix("My Go Programs").tempdir().unwrap();
        let program = base.path().join("bot").display().to_string();
        std::fs::write(program.clone() + env::consts::EXE_SUFFIX, "").unwrap();
        let bot = spec(&format!("{program} --mode gtp")).resolved(Path::new("."));
        assert_eq!(bot.command, [&program, "--mode", "gtp"]);
        assert!(bot.is_present());
    }
}
