//! The arena's modules use one another in one direction only.

use std::path::{Path, PathBuf};

use crate::common::repository;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn a_module_uses_only_those_above_it_in_the_map() {
    let root = repository("crates/arena/src");
    let map = std::fs::read_to_string(root.join("lib.rs")).unwrap();
    let order: Vec<&str> =
        map.lines().filter_map(|line| line.strip_prefix("//! | `")?.split('`').next()).collect();
    assert_eq!(
        order.len(),
        root.read_dir().unwrap().filter(|it| it.as_ref().unwrap().path().is_dir()).count()
    );
    for (place, module) in order.iter().enumerate() {
        for path in
            sources(&root.join(module)).into_iter().filter(|path| !path.ends_with("tests.rs"))
        {
            let text = std::fs::read_to_string(&path).unwrap();
            let code: String =
                text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            for later in &order[place + 1..] {
                assert!(
                    !code.contains(&format!("crate::{later}")),
                    "{} uses `{later}`",
                    path.display()
                );
            }
        }
    }
}
