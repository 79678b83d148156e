//! The words of a script or a configuration file that may name a file that it reads.
//!
//! Nothing is run or parsed. Any language is read as lines of words, with the variables that it
//! sets filled in, and a word is judged by its neighbours.

use std::collections::BTreeMap;

/// A variable is not filled in beyond this many bytes, or `A=$A$A` would double it line by line.
const LONGEST_VALUE: usize = 512;
/// A key, flag or function with one of these in its name is followed by a file that is written.
const WRITING: [&str; 15] = [
    "log", "logs", "logfile", "out", "output", "outfile", "o", "tee", "touch", "rm", "write",
    "dump", "pid", "pidfile", "cache",
];
const WRITING_MODES: [&str; 6] = ["w", "a", "wb", "ab", "wt", "at"];
/// Words of a shell that leave the next one to name the program.
const LAUNCHERS: [&str; 13] = [
    "exec", "env", "nice", "nohup", "time", "timeout", "taskset", "stdbuf", "sh", "bash", "then",
    "else", "do",
];

/// What a word may name, beside a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Path,
    /// A program that a shell would look for on `PATH`.
    Command,
    /// The same, to which the script gives its place by `exec`.
    Successor,
    /// A module of Python's.
    Module,
    /// A file that is written to.
    Output,
}

/// A variable's value, and whether the text has used it.
type Variables = BTreeMap<String, (String, bool)>;

/// The words of a text, in order. `inherited` gives the variables that it does not set itself.
pub(super) fn words(text: &str, inherited: &dyn Fn(&str) -> Option<String>) -> Vec<(String, Role)> {
    let (mut found, mut variables) = (Vec::new(), Variables::new());
    // A variable that is never used is a key of a configuration, or is exported.
    let mut unused = Vec::new();
    for line in text.replace("\\\n", " ").lines().map(str::trim) {
        let code =
            line.split(" #").next().filter(|it| !it.starts_with('#') && !it.starts_with("//"));
        let Some(code) = code else { continue };
        let line = shellexpand::env_with_context_no_errors(code, |name| {
            use_variable(&mut variables, name).or_else(|| inherited(name))
        });
        match assignment(&line) {
            Some((name, value)) => {
                let earlier = variables.insert(name.to_owned(), (value.to_owned(), false));
                unused.extend(earlier.map(|earlier| (name.to_owned(), earlier)));
            }
            None => read_line(&line, &mut variables, &mut found),
        }
    }
    for (name, (value, _)) in
        unused.into_iter().chain(variables).filter(|(_, (_, is_used))| !is_used)
    {
        read_line(&format!("{name}=\"{value}\""), &mut Variables::new(), &mut found);
    }
    found
}

fn use_variable(variables: &mut Variables, name: &str) -> Option<String> {
    let (value, is_used) = variables.get_mut(name)?;
    *is_used = true;
    Some(value.clone())
}

/// `NAME = VALUE`, where that is one word or one quoted text, or the last of a path that is being joined.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim_start_matches("export ").split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    let value = match value.split(['"', '\'']).collect::<Vec<_>>()[..] {
        [word] if !word.contains([' ', '(']) => word,
        ["", text, ""] | ["Path(", text, ")"] => text,
        [before, text, ""] if before.trim_end().ends_with('/') => text,
        _ => return None,
    };
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name && value.len() <= LONGEST_VALUE).then_some((name, value))
}

/// Whether a name such as `logFile`, `--out-dir` or `write_text` has a part that speaks of writing.
fn is_about_writing(name: &str) -> bool {
    let (mut parts, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        parts.extend((was_lower && letter.is_uppercase()).then_some('_'));
        parts.push(letter.to_ascii_lowercase());
        was_lower = letter.is_lowercase();
    }
    // `--log-level` and `--no-log` are followed by something else.
    let mut parts = parts
        .rsplit(['_', '-', '.'])
        .skip_while(|it| ["file", "path", "name", "dir", "to", "text", "bytes"].contains(it));
    !name.contains('/')
        && !name.starts_with("--no")
        && parts.next().is_some_and(|it| WRITING.contains(&it))
}

fn read_line(line: &str, variables: &mut Variables, found: &mut Vec<(String, Role)>) {
    let is_gap = |c: char| c.is_whitespace() || "=,:;()[]|&<>\"'`".contains(c);
    // Each word, with the marks before it.
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(start) = rest.find(|c| !is_gap(c)) {
        // The colon of `C:\` ends no word.
        let from = start + if rest.get(start + 1..start + 3) == Some(":\\") { 2 } else { 0 };
        let end = rest[from..].find(is_gap).map_or(rest.len(), |length| from + length);
        words.push((&rest[..start], &rest[start..end]));
        rest = &rest[end..];
    }
    let is_import = matches!(words.first(), Some((_, "import" | "from")));
    let (mut program, mut before) = (Some(Role::Command), "");
    for (at, &(marks, word)) in words.iter().enumerate() {
        let (next_marks, next) = words.get(at + 1).copied().unwrap_or_default();
        let (owner, method) = word.split_once('.').unwrap_or((word, ""));
        let is_quoted = marks.ends_with(['"', '\'']);
        let is_set = next_marks.trim_start().starts_with('=');
        let value = if is_quoted || is_set { None } else { use_variable(variables, owner) };
        let is_output = marks.contains('>')
            || is_about_writing(before) && !marks.contains([';', '|', '&'])
            || WRITING_MODES.contains(&next) && next_marks.ends_with(['"', '\''])
            || next == "mode" && words.get(at + 2).is_some_and(|it| WRITING_MODES.contains(&it.1))
            || next.starts_with(".write")
            || value.is_some() && method.starts_with("write");
        if marks.contains([';', '|', '&']) && !marks.contains('>') {
            program = Some(Role::Command);
        }
        let is_option = word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let role = match program {
            _ if is_output => Role::Output,
            _ if is_import || before == "-m" => Role::Module,
            Some(_) if LAUNCHERS.contains(&word) || is_option || is_set || marks.contains('=') => {
                program = if word == "exec" { Some(Role::Successor) } else { program };
                Role::Path
            }
            _ => program.take().unwrap_or(Role::Path),
        };
        found.extend(value.map(|value| (value, if is_output { role } else { Role::Path })));
        found.push((word.to_owned(), role));
        // A path with spaces in it ends at its quote, or with the line.
        if is_quoted || marks.contains('=') {
            let tail = &line[word.as_ptr().addr() - line.as_ptr().addr()..];
            let whole = tail.chars().take(LONGEST_VALUE).take_while(|c| !"\"'".contains(*c));
            found.push((whole.collect(), role));
        }
        before = word;
    }
}
