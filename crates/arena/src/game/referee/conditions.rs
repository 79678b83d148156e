//! The settings that say how an experiment's games are conducted.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use oteai_core::time::{Span, TimeControl};
use oteai_core::{Size, handicap};

use super::adjudication::Adjudication;
use crate::common::settings::{OrNone, Section, setting, settings};
use crate::{Error, Result};

/// Below the most moves that the SGF reader takes.
const MAX_MOVE_LIMIT: usize = 9_000;
pub(crate) const RANDOM_OPENING_MOVES: usize = 4;

settings! {
    /// The referee's top-level keys of an experiment.
    pub(crate) struct Conditions(table, size: Size) {
        /// Handicap stones go on the `fixed` points, or are placed `free` by Black [default: fixed]
        pub(super) placement: Placement = Placement::Fixed, .flag("--placement HOW");
        /// Each player's clock: 5s/move, 10m, 5m+3s, 10m+5x30s or 10m+25/5m [default: none]
        time: OrNone<TimeControl> = OrNone(None), .flag("--time CONTROL");
        /// One player's own clock, for time odds, as in weak=2s/move; repeat it for several
        pub(crate) clocks: BTreeMap<String, OrNone<TimeControl>> = BTreeMap::new(), .flag("--clock NAME=CONTROL");
        /// End a game once both players give one side this chance of winning, such as 0.95 [default: none]
        adjudicate: OrNone<f64> = OrNone(None), in 0.6..=1.0, .flag("--adjudicate CHANCE");
        /// The moves in a row, of both sides, for which they must agree [default: 6]
        adjudicate_moves: Option<u32> = adjudicate.0.and(Some(6)), in 2..=1000, .flag("--adjudicate-moves N");
        /// How far a player may overrun its clock [default: 0.5s]
        pub(super) lag: Span = Span(Duration::from_millis(500)), .flag("--lag TIME");
        /// How long a GTP engine or a Python player may take over an answer that no clock covers [default: 1m]
        pub(crate) timeout: Span = Span(Duration::from_secs(60)), .flag("--timeout TIME");
        // Random players, who make the longest games, need about 1.4 moves a point.
        /// A game that reaches this many moves is void [default: 4 a point, plus 100]
        pub(super) move_limit: usize = 4 * size.points() + 100, in 1..=MAX_MOVE_LIMIT, .flag("--move-limit N");
        /// `random`, an SGF file or a folder of them; each opening is played with both colours. `none` gives
        /// none [default: `auto`, random ones once two players repeat their games]
        pub(crate) openings: Source = Source::Auto, .flag("--openings SOURCE");
        /// Moves in an opening [default: 4 random ones, or all that a file has]
        pub(super) opening_moves: Option<usize> = (openings == Source::Random).then_some(RANDOM_OPENING_MOVES),
            in 1..=size.points(), .flag("--opening-moves N");
        /// Whether every variation of an SGF file is an opening, or only its main line
        pub(super) opening_variations: Option<bool> = matches!(openings, Source::Sgf(_)).then_some(true);
    }
}

setting!(Span);
setting!(TimeControl);

#[derive(Debug, Clone, Copy, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Placement {
    Fixed,
    Free,
}

setting!(Placement, "str", Section::word, |it| it.to_string().written());

/// Where openings come from.
#[derive(Debug, Clone, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Source {
    /// Random ones, only for players who repeat themselves.
    Auto,
    None,
    Random,
    /// A folder or one file.
    Sgf(PathBuf),
}

fn read_source(table: &mut Section, key: &str) -> Result<Option<Source>> {
    let text = table.text(key)?.unwrap_or_default();
    let mut words = [Source::Auto, Source::None, Source::Random].into_iter();
    Ok(words
        .find(|it| text.eq_ignore_ascii_case(&it.to_string()))
        .or(table.get(key)?.map(Source::Sgf)))
}

setting!(Source, PathBuf::PYTHON, read_source, |source| match source {
    Source::Sgf(path) => path.written(),
    word => word.to_string().written(),
});

impl Conditions {
    /// Refuses settings that do not go together.
    pub(crate) fn checked(self, table: &Section) -> Result<Self> {
        if self.timeout.0.is_zero() {
            Err(table.error("timeout", "no engine answers within a `timeout` of 0"))
        } else if self.opening_moves.is_some() && !self.has_openings() {
            Err(table
                .error("opening_moves", "`opening_moves` needs `openings`")
                .hint("set `openings` to `random` or to a folder of SGF files"))
        } else if self.adjudicate_moves.is_some() && self.adjudication().is_none() {
            Err(table
                .error("adjudicate_moves", "`adjudicate_moves` needs `adjudicate`")
                .hint("set that to a chance of winning, such as 0.95"))
        } else {
            Ok(self)
        }
    }

    /// A player's clock. What a tuning run makes of a player has that player's.
    pub(crate) fn time_of(&self, player: &str) -> Option<TimeControl> {
        let tuned = [" (candidate)", " (rival)", " (tuned)"]
            .iter()
            .filter_map(|it| player.strip_suffix(it));
        [player].into_iter().chain(tuned).find_map(|it| self.clocks.get(it)).unwrap_or(&self.time).0
    }

    pub(crate) fn has_openings(&self) -> bool {
        matches!(self.openings, Source::Random | Source::Sgf(_))
    }

    /// The length of a game's opening, if it has one. Only a book knows those of its own.
    pub(crate) fn random_opening_moves(&self) -> Option<u32> {
        let moves = self.opening_moves.unwrap_or(RANDOM_OPENING_MOVES) as u32;
        (!matches!(self.openings, Source::Sgf(_))).then_some(moves)
    }

    pub(crate) fn adjudication(&self) -> Option<Adjudication> {
        Some(Adjudication { chance: self.adjudicate.0?, moves: self.adjudicate_moves? })
    }

    /// Refuses a handicap that these conditions cannot give.
    pub(crate) fn check_handicap(&self, size: Size, stones: u32) -> Result<()> {
        if stones < 2 {
            Ok(())
        } else if matches!(self.openings, Source::Sgf(_)) {
            Err(Error::input("openings from SGF files leave no room for handicap stones")
                .hint("use `random` openings, which start after the stones"))
        } else if self.placement == Placement::Fixed {
            handicap::fixed(size, stones).map(drop).map_err(|cause| {
                Error::input(cause).hint("with `--placement free`, Black may place more")
            })
        } else if stones > handicap::max_free(size) {
            Err(Error::input(handicap::HandicapError::BadCount { size, stones }))
        } else {
            Ok(())
        }
    }
}
