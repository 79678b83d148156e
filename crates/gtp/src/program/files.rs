//! The files behind an engine: those that its spec names, and those that they name in turn.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf, is_separator};
use std::{env, fs};

use oteai_system::files::{is_systems, program_at, resolve};

use super::home;
use super::script::{self, Role};
use super::secrets::Secrets;

/// How many scripts may lie between the spec and a file.
const MOST_DEPTH: usize = 4;
const MOST_FILES: usize = 200;
/// A larger text is data, and is not searched for names.
const LARGEST_SCRIPT: u64 = 256 << 10;
/// A larger file would hold up every start of a run.
const LARGEST_FILE: u64 = 4 << 30;
/// The folders of one script in which its other names are looked for.
const MOST_FOLDERS: usize = 16;
const OUTPUT_ENDINGS: [&str; 6] = ["log", "out", "err", "pid", "lock", "tmp"];

/// Where an engine runs.
pub(super) struct Surroundings<'a> {
    pub(super) dir: PathBuf,
    pub(super) env: &'a BTreeMap<String, String>,
}

/// A text that may name files.
struct Script {
    /// What goes before the name of each.
    prefix: String,
    text: String,
    folder: PathBuf,
    is_shell: bool,
    depth: usize,
}

impl Script {
    fn read(name: &str, path: &Path, depth: usize) -> Option<Script> {
        let is_small = depth <= MOST_DEPTH && path.metadata().ok()?.len() <= LARGEST_SCRIPT;
        let bytes = is_small.then(|| fs::read(path))?.ok().filter(|bytes| !bytes.contains(&0))?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let is_shell = path.extension().is_some_and(|it| it == "sh" || it == "bat" || it == "cmd")
            || text.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains("sh"));
        let folder = resolve(path).ok()?.parent()?.to_owned();
        Some(Script { prefix: format!("{name} -> "), text, folder, is_shell, depth })
    }
}

impl Surroundings<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        self.env.get(name).cloned().or_else(|| env::var(name).ok())
    }

    pub(super) fn on_path(&self, program: &Path) -> Option<PathBuf> {
        let path = self.env.get("PATH").map(Into::into).or_else(|| env::var_os("PATH"))?;
        env::split_paths(&path).find_map(|folder| program_at(&folder.join(program)))
    }

    /// Those of the `given` paths that are files, each by its word in the spec, and then what they and
    /// the spec's `commands` lead to, as in `run.sh -> gtp.cfg -> net.bin`.
    pub(super) fn files<'w>(
        &self,
        given: impl Iterator<Item = (&'w str, PathBuf)>,
        commands: &str,
    ) -> Vec<(String, PathBuf)> {
        let secrets = Secrets::new(self.env);
        let own = script::words(commands, &|_| None);
        let (mut found, mut seen, mut scripts) = (Vec::new(), HashSet::new(), VecDeque::new());
        // A log is what the engine writes, not what it is.
        for (word, path) in
            given.filter(|(_, path)| path.is_file() && path.extension() != Some("log".as_ref()))
        {
            let name = secrets.name(word);
            let is_output = own.iter().any(|(it, role)| it == word && *role == Role::Output);
            if seen.insert(path.canonicalize().ok()) && !is_output {
                scripts.extend(Script::read(&name, &path, 1));
            }
            found.push((name, path));
        }
        let (text, folder) = (commands.to_owned(), self.dir.clone());
        scripts.push_front(Script {
            prefix: String::new(),
            text,
            folder,
            is_shell: true,
            depth: 0,
        });

        let most = found.len() + MOST_FILES;
        while let Some(script) = scripts.pop_front().filter(|_| found.len() < most) {
            let named = self.named_by(&script).into_iter();
            for path in
                named.filter(|it| seen.insert(it.canonicalize().ok())).take(most - found.len())
            {
                // Its folder may be another on another machine.
                let word = secrets.name(&path.file_name().unwrap_or_default().to_string_lossy());
                let mut name = format!("{}{word}", script.prefix);
                for number in 2.. {
                    if found.iter().all(|(other, _)| *other != name) {
                        break;
                    }
                    name = format!("{}{word} ({number})", script.prefix);
                }
                scripts.extend(Script::read(&name, &path, script.depth + 1));
                found.push((name, path));
            }
        }
        found
    }

    /// The files that a script names for reading.
    fn named_by(&self, script: &Script) -> Vec<PathBuf> {
        let (mut words, mut seen) =
            (script::words(&script.text, &|it| self.variable(it)), HashSet::new());
        words.retain(|(word, role)| *role != Role::Output && seen.insert((word.clone(), *role)));
        let mut folders = vec![self.dir.clone(), script.folder.clone()];
        // It may change to a folder that it names, or join one to a name.
        let inner = words
            .iter()
            .filter(|(word, _)| word.chars().any(char::is_alphanumeric) || word == "..");
        let inner = inner.filter_map(|(word, _)| places(word, &folders).find(|it| it.is_dir()));
        let inner = Vec::from_iter(inner.take(MOST_FOLDERS));
        folders.extend(inner);

        let file = |word: &str| places(word, &folders).find(|it| it.is_file());
        let program = |word: &str| places(word, &folders).find_map(|it| program_at(&it));
        let find = |(word, role): &(String, Role)| {
            let found = match role {
                Role::Command | Role::Successor
                    if script.is_shell && !word.contains(is_separator) =>
                {
                    self.on_path(word.as_ref())
                }
                Role::Module => {
                    ["", ".py", "/__main__.py", "/__init__.py"].iter().find_map(|ending| {
                        file(&if ending.is_empty() {
                            word.clone()
                        } else {
                            word.trim_start_matches('.').replace('.', "/") + ending
                        })
                    })
                }
                _ => None,
            };
            found
                .or_else(|| file(word))
                .or_else(|| (*role == Role::Command).then(|| program(word))?)
                .filter(|path| *role == Role::Successor || !is_systems(path))
        };
        let is_input = |path: &PathBuf| {
            OUTPUT_ENDINGS.iter().all(|ending| path.extension() != Some(ending.as_ref()))
                && path.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE)
        };
        words.iter().filter_map(find).filter(is_input).collect()
    }
}

/// The paths that a word may mean. What follows a part that cannot be filled in, as in
/// `$(dirname "$0")/net.bin` or `%~dp0net.bin`, is taken to lie in one of the folders.
fn places(word: &str, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let known = word
        .rsplit_once(['$', '}'])
        .map_or(word, |(_, rest)| rest.split_once('/').map_or("", |it| it.1));
    let known = known.trim_start_matches("%~dp0").trim_start_matches(is_separator);
    let spellings = [home(word), known.into()];
    let spellings = spellings.into_iter().filter(|it| !it.as_os_str().is_empty());
    spellings.flat_map(|path| folders.iter().map(move |folder| folder.join(&path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Program;

    /// The names of an engine's files, less its program, among these. One without a text is empty.
    fn found(command: &str, texts: &[(&str, &str)], empty: &str) -> Vec<String> {
        let base = tempfile::tempdir().unwrap();
        for (name, text) in texts.iter().copied().chain(empty.split(',').map(|name| (name, ""))) {
            let path = base.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let systems = if cfg!(unix) { ":/usr/bin:/bin" } else { "" };
        let path = format!("{}/bin{systems}", base.path().display());
        let (dir, env) = (Some(base.path().into()), [("PATH".into(), path)].into());
        let files = Program { dir, env, ..command.parse().unwrap() }.files();
        let mut names = Vec::from_iter(files.into_iter().map(|it| it.0));
        names.retain(|it| command.split(' ').next() != Some(it));
        names.sort();
        names.dedup();
        names
    }

    #[test]
    fn a_shell_script_leads_to_its_program_and_what_that_is_given() {
        let script = r#"#!/bin/sh
            # This was old.bin once.
            HERE=$(dirname "$0")
            SIZE=9
            TRACE=trace.txt
            date >> starts.txt; cat /etc/passwd | tee seen.txt
            cd books
            exec engine -config "$HERE/gtp.cfg" -model "${NETS:-nets}/b$SIZE.bin" \
                --book 'my book.dat' --log-file moves.txt 2> "$TRACE""#;
        let config = "logFile = games.txt\nhumanModel = human.bin # or old.bin\n@include more.cfg";
        let texts =
            [("bot/run.sh", script), ("bot/gtp.cfg", config), ("bot/more.cfg", "from: gtp.cfg")];
        let empty = "bin/engine,nets/b9.bin,books/my book.dat,human.bin,old.bin,trace.txt,starts.txt,\
                     seen.txt,moves.txt,games.txt";
        let names = [
            "b9.bin",
            "engine",
            "gtp.cfg",
            "gtp.cfg -> human.bin",
            "gtp.cfg -> more.cfg",
            "my book.dat",
        ];
        assert_eq!(
            found("sh bot/run.sh", &texts, empty)[1..],
            names.map(|it| format!("bot/run.sh -> {it}"))
        );
    }

    #[test]
    #[cfg(windows)]
    fn a_batch_file_leads_to_its_program_and_to_files_on_any_drive() {
        let far = env::current_exe().unwrap();
        let script =
            format!("@echo off\r\n\"%~dp0engine\" -model nets\\a.bin -book {}\r\n", far.display());
        let names = ["a.bin", "engine.exe", far.file_name().unwrap().to_str().unwrap()];
        assert_eq!(
            found(r"bot\run", &[("bot/run.bat", &script)], "bot/engine.exe,nets/a.bin"),
            names.map(|it| format!(r"bot\run -> {it}"))
        );
    }

    #[test]
    fn a_python_script_leads_to_its_modules_and_what_it_reads() {
        let script = r#"
            import os, search
            from nets.small import Net
            STATS = "stats.json"
            LAST = Path(__file__).parent / "last.txt"
            WEIGHTS = os.path.join("models", "best.pt")
            logging.basicConfig(filename="bot.log")
            json.dump(stats, open(STATS, "w"))
            LAST.write_text(move)
            with open("moves.txt", mode="a") as file: Path("seen.txt").write_text("")"#;
        let texts = [("bot.py", script), ("search.py", "BOOK = 'book.dat'\nload(BOOK)")];
        let empty =
            "nets/small.py,models/best.pt,book.dat,stats.json,last.txt,bot.log,moves.txt,seen.txt";
        let names = ["best.pt", "search.py", "search.py -> book.dat", "small.py"];
        for command in ["sh bot.py", "sh -m bot"] {
            assert_eq!(
                found(command, &texts, empty)[1..],
                names.map(|it| format!("bot.py -> {it}"))
            );
        }
    }

    #[test]
    fn a_launcher_leads_to_its_program_and_an_output_to_nothing() {
        let texts = [("moves.txt", "loaded old.bin")];
        let command = "env A=1 nice -n 5 engine --log moves.txt";
        assert_eq!(found(command, &texts, "bin/engine,old.bin"), ["engine", "moves.txt"]);
    }

    #[test]
    fn a_chain_a_long_list_and_a_growing_variable_end_at_the_limits() {
        let names = Vec::from_iter((0..MOST_FILES + 9).map(|number| format!("{number}.cfg")));
        let chain = Vec::from_iter(names.windows(2).map(|pair| (&*pair[0], &*pair[1])));
        assert_eq!(found("sh 0.cfg", &chain, "last").len(), 1 + MOST_DEPTH);
        let all = format!("A=x\n{}{}", "A=$A$A\n".repeat(99), names.join(" "));
        assert_eq!(found("sh all", &[("all", &all)], &names.join(",")).len(), 1 + MOST_FILES);
    }
}
