//! The user's options for `sbatch`, and the two among them that Oteai must act on itself.

use crate::{Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Options {
    /// As the user wrote them, for the merge job to pass on to the next round.
    pub(super) given: Vec<String>,
    /// Without `--array`, which would make the merge job an array too.
    pub(super) passed: Vec<String>,
    /// The most tasks to run at once: the 50 of `--array=%50`.
    pub(super) throttle: Option<u64>,
    pub(super) clusters: Option<String>,
}

impl Options {
    pub(crate) fn read(given: &[String]) -> Result<Self> {
        if !oteai_system::SUITS_SLURM {
            let error = Error::input("Slurm's jobs cannot be submitted from Windows").at("--slurm");
            return Err(
                error.hint("give this command on the cluster, or split the run with --shard")
            );
        }
        let mut options = Self { given: given.to_vec(), ..Self::default() };
        let mut words = given.iter();
        while let Some(word) = words.next() {
            let mut value = |long: &[&str], short: &str| {
                let (name, attached) = match word.split_once('=') {
                    Some((name, value)) if word.starts_with("--") => (name, value),
                    _ if word.starts_with(short) => word.split_at(short.len()),
                    _ => (word.as_str(), ""),
                };
                (name == short || long.contains(&name)).then(|| match attached {
                    "" => words.next().cloned().unwrap_or_default(),
                    value => value.to_owned(),
                })
            };
            if let Some(tasks) = value(&["--array"], "-a") {
                let limit = tasks
                    .split_once('%')
                    .map(|(_, limit)| limit.parse().ok().filter(|&n| n > 0).ok_or(()));
                options.throttle = limit.transpose().map_err(|()| {
                    Error::input(format!("`{tasks}` is not a limit on tasks"))
                        .at("--array")
                        .hint("write it as in --array=%50")
                })?;
            } else if let Some(clusters) = value(&["--clusters", "--cluster"], "-M") {
                options.passed.push(format!("--clusters={clusters}"));
                options.clusters = Some(clusters);
            } else {
                options.passed.push(word.clone());
            }
        }
        Ok(options)
    }
}

#[test]
#[cfg(unix)]
fn each_spelling_of_the_two_options_is_read() {
    for line in [
        "--array=%50 -p x --clusters=b",
        "-a 1-9%50 -p x -M b",
        "-a%50 -p x -Mb",
        "--array %50 -p x --cluster b",
    ] {
        let options = Options::read(&oteai_system::shell::split(line).unwrap()).unwrap();
        assert_eq!(
            (options.throttle, options.clusters.as_deref()),
            (Some(50), Some("b")),
            "{line}"
        );
        assert_eq!(options.passed, ["-p", "x", "--clusters=b"]);
    }
}
