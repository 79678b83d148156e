//! Talking to a server in a test. The tests of this crate's engine and of the arena's both include it.

use std::io::Cursor;

use super::Server;

/// The responses to these lines, without the empty line after each.
pub(super) fn talk(engine: &mut Server, input: &str) -> Vec<String> {
    let mut output = Vec::new();
    engine.serve(Cursor::new(input.to_owned()), &mut output).unwrap();
    let text = String::from_utf8(output).unwrap();
    text.split_terminator("\n\n").map(|response| response.trim_end().to_owned()).collect()
}

/// Checks a dialogue, in which each line is a command, `->` and its response.
#[track_caller]
pub(super) fn expect(engine: &mut Server, dialogue: &str) {
    for (command, response) in dialogue.lines().filter_map(|line| line.split_once("->")) {
        assert_eq!(
            talk(engine, command).concat().replace('\n', " / "),
            response.trim(),
            "{command}"
        );
    }
}
