//! Command lines: an engine's, which is split here and given to no shell, and the user's own.

use std::borrow::Cow;
use std::ffi::OsString;

/// Makes a line that [`split`] and a Unix shell both take back to these words.
pub use shell_words::join;

/// The words of a command line, unless a quote is never closed. Nothing is expanded or run.
pub fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_for_windows(line) } else { shell_words::split(line).ok() }
}

/// A backslash is part of a path, and so is the `'` of `O'Brien`. A word or a value may still be in
/// single quotes, as they pass through cmd and PowerShell unharmed, and stored runs have them.
fn split_for_windows(mut line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut was_quoted) = (Vec::new(), None::<String>, false);
    while let Some(letter) = line.chars().next() {
        let rest = &line[letter.len_utf8()..];
        let may_open = was_quoted || word.as_ref().is_none_or(|it| it.ends_with('='));
        let part;
        (part, line, was_quoted) = match letter {
            ' ' | '\t' | '\r' | '\n' => (None, rest, false),
            '"' | '\'' if letter == '"' || may_open => {
                rest.split_once(letter).map(|(inside, after)| (Some(inside), after, true))?
            }
            // As in 'it'\''s', which is how `join` writes an apostrophe.
            '\\' if was_quoted && rest.starts_with('\'') => (Some("'"), &rest[1..], true),
            _ => (Some(&line[..letter.len_utf8()]), rest, false),
        };
        match part {
            Some(part) => word.get_or_insert_default().push_str(part),
            None => words.extend(word.take()),
        }
    }
    words.extend(word);
    Some(words)
}

/// A word of a command that the user is to paste.
pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_windows(word) } else { shell_words::quote(word) }
}

/// For both cmd and PowerShell, or else, where no quotes serve both, for PowerShell.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/.:_-+=".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(['"', '$', '`', '“', '”', '„']) || word.ends_with('\\') {
        let is_quote = |letter| "'‘’‚‛".contains(letter);
        let doubled =
            word.chars().flat_map(|it| std::iter::repeat_n(it, 1 + usize::from(is_quote(it))));
        format!("'{}'", String::from_iter(doubled)).into()
    } else {
        format!("\"{word}\"").into()
    }
}

/// This program's arguments as a Unix shell would have given them. Windows leaves wildcards such as
/// `*.sgf` to the program, and they are expanded here, except in the value of the flag `literal`.
pub fn expand(arguments: Vec<OsString>, literal: &str) -> Vec<OsString> {
    let (mut expanded, mut is_literal) = (Vec::new(), false);
    for argument in arguments {
        let is_kept = std::mem::replace(&mut is_literal, argument == literal);
        let found = argument.to_str().filter(|_| !is_kept).and_then(matches);
        expanded.extend(found.filter(|it| !it.is_empty()).unwrap_or(vec![argument]));
    }
    expanded
}

#[cfg(unix)]
fn matches(_: &str) -> Option<Vec<OsString>> {
    None
}

#[cfg(windows)]
fn matches(word: &str) -> Option<Vec<OsString>> {
    // No file's name can hold these two, though it can hold brackets.
    let pattern = word.contains(['*', '?']).then(|| word.replace('[', "[[]"))?;
    let (case_sensitive, require_literal_leading_dot) = (false, true);
    let options =
        glob::MatchOptions { case_sensitive, require_literal_leading_dot, ..Default::default() };
    Some(glob::glob_with(&pattern, options).ok()?.flatten().map(Into::into).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_path_keeps_its_backslashes_and_apostrophes() {
        let line = r#""C:\Program Files\go.exe" -d "D:\a b\" \\host\O'Brien\#1 x='秀 策' '' "'""#;
        let words = [
            r"C:\Program Files\go.exe",
            "-d",
            r"D:\a b\",
            r"\\host\O'Brien\#1",
            "x=秀 策",
            "",
            "'",
        ];
        assert_eq!(split_for_windows(line).unwrap(), words);
        assert_eq!([r#"a "b"#, "a 'b"].map(split_for_windows), [None, None]);
    }

    #[test]
    fn a_joined_line_means_the_same_on_every_system() {
        let letters = ["", "a", " ", "'", "\"", "\\", "=", "#", "\n", "$"];
        for number in 0..10_000 {
            let word = [1, 10, 100, 1000].map(|place| letters[number / place % 10]).concat();
            let line = join([&word, &word]);
            assert_eq!(split_for_windows(&line).unwrap(), [&*word, &word], "{line}");
        }
    }

    #[test]
    fn a_word_to_paste_on_windows_stays_text() {
        let quoted = [r"runs\a.toml", "a b&c", "it's $HOME"].map(quote_for_windows);
        assert_eq!(quoted, [r"runs\a.toml", "\"a b&c\"", "'it''s $HOME'"]);
    }

    #[test]
    fn wildcards_are_expanded_where_no_shell_has_done_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| OsString::from(folder.path().join(name));
        for name in ["[1] a.sgf", "[1] b.SGF", "[1] c.txt", "1 d.sgf"] {
            std::fs::write(path(name), "").unwrap();
        }
        let given = vec!["--watch".into(), path("*.txt"), path("*.none"), path("[1]*.sgf")];
        let mut wanted = given.clone();
        if cfg!(windows) {
            wanted.splice(3.., [path("[1] a.sgf"), path("[1] b.SGF")]);
        }
        assert_eq!(expand(given, "--watch"), wanted);
    }
}
