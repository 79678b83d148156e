//! No bytes make the SGF reader panic, and a game that replays survives being written again.
#![no_main]

use oteai_core::{Bitset, score, sgf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in sgf::read_all(bytes).flatten() {
        assert_eq!(record.notes().len(), record.moves().len());
        let Ok(game) = record.replay() else { continue };
        score::count(&game, Bitset::EMPTY);
        let written = sgf::write(&game, &record.info, record.notes());
        let again = sgf::read(written.as_bytes()).expect("what is written can be read");
        assert_eq!(again.moves(), game.moves());
        assert_eq!(again.komi, Some(game.komi()));
        assert_eq!(
            (again.info.black.as_ref(), again.info.result),
            (record.info.black.as_ref(), record.info.result)
        );
        assert_eq!(again.replay_to(0).unwrap().board(), game.initial_board());
    }
});
