//! Things to warn of, each said once however often it comes up.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// Says where the reading is, if anyone asks.
pub(super) type Place<'a> = &'a dyn Fn() -> String;

/// For each thing: how often it came up, and the first place.
#[derive(Default)]
pub(crate) struct Remarks(BTreeMap<(&'static str, Cow<'static, str>), (u64, String)>);

impl Remarks {
    /// `place` is asked for only the first time.
    pub(super) fn add(
        &mut self,
        how: &'static str,
        what: impl Into<Cow<'static, str>>,
        place: impl FnOnce() -> String,
    ) {
        self.0.entry((how, what.into())).or_insert_with(|| (0, place())).0 += 1;
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|((how, what), (count, place))| match count {
            1 => format!("{how}{what}: {place}"),
            _ => format!("{how}{what}, {count} times; the first: {place}"),
        })
    }
}
