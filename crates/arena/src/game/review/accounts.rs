//! Each player's losses over its games: by phase, by kind, and against another's.

use std::collections::BTreeMap;

use oteai_stats::{Estimate, Mean, PerGame};
use strum::VariantArray;

use super::{Entry, Kind, PHASES, Review, Reviewed, worst_first};

/// Of each kind, this many of a player's worst mistakes are shown.
const EXAMPLES: usize = 3;

pub(crate) struct Account<'a> {
    pub(crate) name: &'a str,
    pub(crate) games: usize,
    /// A move, in each phase and then in all.
    pub(crate) losses: [Mean; 4],
    pub(crate) worst: Vec<Entry<'a>>,
    /// Every kind, the costliest first.
    pub(crate) kinds: Vec<Tally<'a>>,
}

/// A player's mistakes of one kind.
pub(crate) struct Tally<'a> {
    pub(crate) kind: Kind,
    pub(crate) count: usize,
    pub(crate) loss: PerGame,
    pub(crate) examples: Vec<Entry<'a>>,
}

/// What one player loses a game beyond another.
pub(crate) struct Comparison<'a> {
    pub(crate) old: &'a str,
    pub(crate) new: &'a str,
    /// Every kind, the greatest change first.
    pub(crate) changes: Vec<Change>,
}

pub(crate) struct Change {
    pub(crate) kind: Kind,
    pub(crate) by: Estimate,
    /// Whether it is more than chance would make of one of so many kinds.
    pub(crate) is_shown: bool,
}

/// Sorts by a figure, the greatest first. `Other` names no cause, and comes last.
fn sort_kinds<T>(items: &mut [T], key: impl Fn(&T) -> (Kind, f64)) {
    let key = |it: &T| if key(it).0 == Kind::Other { -1.0 } else { key(it).1 };
    items.sort_by(|a, b| key(b).total_cmp(&key(a)));
}

impl Review {
    /// The most accurate player comes first.
    pub(crate) fn accounts(&self) -> Vec<Account<'_>> {
        let mut players = BTreeMap::<&str, Vec<&Reviewed>>::new();
        for game in &self.games {
            let sides = if game.names[0] == game.names[1] { 1 } else { 2 };
            let names = game.names[..sides].iter().filter(|name| self.counts(name));
            names.for_each(|name| players.entry(name).or_default().push(game));
        }
        let accounts =
            players.into_iter().map(|(name, games)| Account::of(name, &games, self.listed));
        let mut accounts = Vec::from_iter(accounts);
        let overall = |it: &Account| it.losses[PHASES.len()].value.unwrap_or(f64::MAX);
        accounts.sort_by(|a, b| overall(a).total_cmp(&overall(b)));
        accounts
    }

    /// Of the two players that were named, or else of the only two, the more accurate one as the old.
    /// Each needs enough games for an interval.
    pub(crate) fn comparison<'a>(&self, accounts: &[Account<'a>]) -> Option<Comparison<'a>> {
        let [one, other] = accounts else { return None };
        let is_turned = self.players.first().is_some_and(|it| it == other.name);
        let (old, new) = if is_turned { (other, one) } else { (one, other) };
        let change = |tally: &Tally| {
            let before = old.kinds.iter().find(|it| it.kind == tally.kind)?;
            let by = tally.loss.interval?.minus(before.loss.interval?);
            Some(Change {
                kind: tally.kind,
                by,
                is_shown: by.stands_out_among(Kind::VARIANTS.len()),
            })
        };
        let mut changes = new.kinds.iter().map(change).collect::<Option<Vec<Change>>>()?;
        sort_kinds(&mut changes, |it| (it.kind, it.by.value.abs()));
        Some(Comparison { old: old.name, new: new.name, changes })
    }
}

impl<'a> Account<'a> {
    fn of(name: &'a str, games: &[&'a Reviewed], listed: usize) -> Account<'a> {
        let own =
            |game: &&'a Reviewed| Vec::from_iter(game.entries().filter(|it| it.player() == name));
        let by_game = Vec::from_iter(games.iter().map(own));
        let all = || by_game.iter().flatten().copied();
        let total = |entries: &mut dyn Iterator<Item = Entry>| {
            entries.map(|it| it.mistake.loss).sum::<f64>()
        };
        let usual = total(&mut all()) / all().count().max(1) as f64;
        let tally = |&kind: &Kind| {
            let is_of_kind = |it: &Entry| it.mistake.kind == kind;
            // A player that has both colours loses as much as two.
            let of_game = |(entries, game): (&Vec<Entry>, &&Reviewed)| {
                let sides = if game.names[0] == game.names[1] { 2.0 } else { 1.0 };
                total(&mut entries.iter().copied().filter(is_of_kind)) / sides
            };
            let mut examples = worst_first(all().filter(is_of_kind));
            examples.truncate(EXAMPLES);
            let loss = PerGame::of(
                &Vec::from_iter(by_game.iter().zip(games).map(of_game)),
                usual.max(2.0),
            );
            Tally { kind, count: all().filter(is_of_kind).count(), loss, examples }
        };
        let mut kinds = Vec::from_iter(Kind::VARIANTS.iter().map(tally));
        sort_kinds(&mut kinds, |it| (it.kind, it.loss.value));
        let mut worst = worst_first(all());
        worst.truncate(listed);
        Account { name, games: games.len(), losses: losses(name, games), worst, kinds }
    }
}

fn losses(name: &str, games: &[&Reviewed]) -> [Mean; 4] {
    let of_game = |game: &&Reviewed| {
        let mut sums = [(0, 0.0); 4];
        for judged in game.moves.iter().filter(|it| it.counts && game.name(it.color) == name) {
            for part in [judged.phase, PHASES.len()] {
                sums[part] = (sums[part].0 + 1, sums[part].1 + judged.cost());
            }
        }
        sums
    };
    let sums: Vec<_> = games.iter().map(of_game).collect();
    std::array::from_fn(|part| {
        Mean::of(&Vec::from_iter(sums.iter().map(|it| it[part]).filter(|it| it.0 > 0)))
    })
}
