//! Any GTP program as a player.

use super::recipe::PlayerKind;
use crate::error::Error;

pub(super) const KIND: PlayerKind = PlayerKind {
    name: "gtp",
    from_text: |_, _| Err(Error::failed("GTP players are not written yet")),
    from_table: |_| Err(Error::failed("GTP players are not written yet")),
};
