//! The `.tst` files of GNU Go and gogui-regress: GTP commands, and the answers that some must get.

use std::path::{Path, PathBuf};

use oteai_core::Encoding;
use oteai_gtp::wire::{Command, read_command};
use regex::{Regex, RegexBuilder};

use crate::common::corpus::{HAS_NULS, NAME_THE_ENCODING, has_nuls};
use crate::common::files;
use crate::game::suite::Title;
use crate::{Error, Result};

const MAX_BYTES: usize = 64 << 20;

pub(super) struct Script {
    pub(super) path: PathBuf,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    pub(super) command: Command,
    /// From 1.
    pub(super) line: u64,
    /// What it must be answered, if it is a test.
    pub(super) expected: Option<Expected>,
}

/// The line `#? [PATTERN]`.
pub(super) struct Expected {
    pub(super) text: String,
    pattern: Regex,
    is_negated: bool,
    /// It has a `*`.
    fails: bool,
}

impl Expected {
    fn new(text: &str, fails: bool) -> Result<Expected> {
        let pattern = text.strip_prefix('!').unwrap_or(text);
        // gogui-regress matches the whole answer. GNU Go's script puts `^` and `$` round the bare pattern,
        // and its files rely on that in `[1 A3|B4]`. Only at the end of a word, so that A1 is not A12.
        let whole = format!(r"^(?:{pattern})$|(?-u:\b)(?:^{pattern}$)(?-u:\b)");
        let build = |text: &str| {
            RegexBuilder::new(text).case_insensitive(true).dot_matches_new_line(true).build()
        };
        let built = build(pattern).and_then(|_| build(&whole)).map_err(|cause| {
            let cause = cause.to_string();
            let why = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::input(format!("`{pattern}` is not a regular expression: {why}"))
        })?;
        Ok(Expected { text: text.to_owned(), pattern: built, is_negated: pattern != text, fails })
    }

    /// Reads what follows `#?`. With a `&`, the answer is of no interest.
    fn read(text: &str) -> Result<Option<Expected>> {
        let Some(inside) = text.strip_prefix('[') else {
            return Err(Error::input("an answer needs brackets, as in `#? [D4|Q16]`"));
        };
        // A few of GNU Go's own tests have lost their `]`.
        let (pattern, rest) = inside.rsplit_once(']').unwrap_or((inside, ""));
        match rest.split('#').next().unwrap_or_default().trim() {
            "&" | "*&" => Ok(None),
            mark @ ("" | "*") => Expected::new(pattern.trim(), mark == "*").map(Some),
            other => Err(Error::input(format!(
                "`{other}` follows the answer, where only `*` or `&` may"
            ))),
        }
    }

    pub(super) fn accepts(&self, answer: &str) -> bool {
        self.pattern.is_match(answer) != self.is_negated
    }
}

impl Step {
    pub(super) fn text(&self) -> String {
        [std::slice::from_ref(&self.command.name), &self.command.args].concat().join(" ")
    }
}

impl Script {
    pub(super) fn read(path: &Path, encoding: Encoding) -> Result<Script> {
        let bytes = files::read(path, MAX_BYTES)?;
        if has_nuls(&bytes, encoding) {
            return Err(Error::input(HAS_NULS).at(path.display()));
        }
        let text = encoding.decode(&bytes).0.replace("\r\n", "\n");
        let (mut steps, mut is_open) = (Vec::<Step>::new(), false);
        for (text, line) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
            let mut read = || {
                if let Some(answer) =
                    text.strip_prefix("#?").map(str::trim).filter(|it| !it.is_empty())
                {
                    let step = steps.last_mut().filter(|_| std::mem::take(&mut is_open));
                    let step =
                        step.ok_or_else(|| Error::input("this answer follows no command"))?;
                    step.expected = Expected::read(answer)?;
                    return Ok(());
                }
                let command = read_command(&mut text.as_bytes()).map_err(Error::input)?;
                let Some(command) = command.filter(|it| !it.name.is_empty()) else { return Ok(()) };
                // A numbered command with no pattern need only be accepted.
                let expected = command.id.map(|_| Expected::new(".*", false)).transpose()?;
                let step = Step { command, line, expected };
                if step.text().contains(char::REPLACEMENT_CHARACTER) {
                    return Err(Error::input(format!("this is not {encoding} text"))
                        .hint(NAME_THE_ENCODING));
                }
                is_open = true;
                steps.push(step);
                Ok(())
            };
            read().map_err(|error| error.at_line(path, line))?;
        }
        steps
            .truncate(steps.iter().position(|it| it.command.name == "quit").unwrap_or(steps.len()));
        if !text.contains("#?") || steps.iter().all(|it| it.expected.is_none()) {
            return Err(Error::input("there is no test or problem in it").at(path.display()).hint(
                "a test is a GTP command, such as `1 reg_genmove black`, and then a line such as `#? [D4]`",
            ));
        }
        Ok(Script { path: path.to_owned(), steps })
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = Title> {
        self.steps.iter().filter_map(|step| {
            Some(Title {
                expects_failure: step.expected.as_ref()?.fails,
                file: self.path.clone(),
                id: step.command.id.unwrap_or(step.line),
                text: step.text(),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_takes_whole_words_in_either_case() {
        for (pattern, right, wrong) in [
            ("[A1|B2|C1]", &["A1", "b2", "C1"][..], &["A12", "C19", "", "pass"][..]),
            ("[!PASS|resign]*", &["D4"], &["pass", "resign"]),
            ("[1 (A3|B4)]", &["1 B4"], &["B4", "0 B4", "1 B4 C5"]),
            ("[1 A3|B4]", &["1 A3", "1 B4"], &["1 C5"]),
            (r"[B\+3.5 .*] # a remark", &["B+3.5 (upper\nlower)"], &["B+13.5 x"]),
            ("[[A-C]1]", &["B1"], &["D1"]),
            ("[]", &[""], &["A1"]),
            ("[undecided", &["undecided"], &["dead"]),
        ] {
            let expected = Expected::read(pattern).unwrap().unwrap();
            assert!(right.iter().all(|it| expected.accepts(it)), "{pattern}");
            assert!(!wrong.iter().any(|it| expected.accepts(it)), "{pattern}");
            assert_eq!(expected.fails, pattern.ends_with('*'));
        }
        assert!(Expected::read("[A1]&").unwrap().is_none());
        assert!(
            ["A1", "[(A1]", "[A1)|(B1]", "[A1] B1"].iter().all(|it| Expected::read(it).is_err())
        );
    }
}
