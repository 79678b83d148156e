//! A search's budget, for the commands that spend more or less of it than its spec says.

use oteai_mcts::Kind;

use crate::Result;
use crate::player::PlayerSpec;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// `visits`, `playouts` or `seconds`.
    pub(super) name: &'static str,
    pub(super) amount: f64,
    /// Whether the spec leaves it to the default.
    pub(super) is_default: bool,
}

impl Budget {
    /// That of a built-in search, unless a rank sets it.
    pub(super) fn of(player: &PlayerSpec) -> Option<Budget> {
        let config = player.recipe().config()?;
        let count = match config.kind() {
            Kind::Net => "visits",
            Kind::Mcts if config.get("rank")? == "none" => "playouts",
            _ => return None,
        };
        let given = |name| {
            Some(Budget { name, amount: config.get(name)?.parse().ok()?, is_default: false })
        };
        given(count).or_else(|| given("seconds")).or_else(|| {
            Some(Budget { name: count, amount: config.fixed_budget()?.into(), is_default: true })
        })
    }

    /// The parameter's value for this multiple of the budget.
    pub(super) fn times(self, factor: f64) -> String {
        match self.name {
            "seconds" => (self.amount * factor).clamp(1e-4, 86_400.0).to_string(),
            _ => (self.amount * factor).ceil().min(1e8).to_string(),
        }
    }
}

/// The player with one parameter set, or one placeholder filled.
pub(super) fn with(player: &PlayerSpec, name: &str, value: &str) -> Result<PlayerSpec> {
    player.with_values(&[(name.to_owned(), value.to_owned())])
}
