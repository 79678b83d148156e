//! A built-in player's kind and parameter values.

use std::collections::BTreeSet;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oteai_core::Size;

use super::{Selection, most_playouts, select};
use crate::eval::{Evaluator, Light, Mixed, Model, Network, Priors, Rollouts};
use crate::features::Weights;
use crate::params::{
    self, Kind, Param, ParamError, Parts, Policy, Precision, PriorSource, Rung, Tuned,
};
use crate::playout::{PatternPolicy, PlayoutPolicy};

/// What a [`Bot`](crate::Bot) is made from.
///
/// ```
/// use oteai_mcts::{Config, Kind};
///
/// let mut config = Config::new(Kind::Mcts);
/// config.set("playouts", "10k")?;
/// assert_eq!(config.get("playouts").as_deref(), Some("10000"));
/// assert!(config.set("playout", "1").unwrap_err().to_string().contains("did you mean `playouts`?"));
/// # Ok::<(), oteai_mcts::ParamError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Config {
    kind: Kind,
    pub(crate) parts: Parts,
    /// The parameters that have been set, which no default may replace.
    given: BTreeSet<&'static str>,
    /// Whose defaults the others have.
    pub(super) tuned: Tuned,
    weights: Option<Arc<Weights>>,
    selection: Option<Maker<dyn Selection>>,
    evaluator: Option<OwnEvaluator>,
    /// Tells it from every configuration but its unchanged clones, and is never 0.
    pub(crate) player: u64,
}

fn new_player() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// What judges leaves in place of the kind's usual evaluator.
#[derive(Clone, Debug)]
enum OwnEvaluator {
    Network(Network),
    Whole(Maker<dyn Evaluator>),
    Playouts(Maker<dyn Evaluator>),
}

/// Makes a user's part of the search.
struct Maker<T: ?Sized>(AssertUnwindSafe<Arc<Make<T>>>);

type Make<T> = dyn Fn(&Config, Size) -> Box<T> + Send + Sync;

impl<T: ?Sized> Maker<T> {
    fn new(make: impl Fn(&Config, Size) -> Box<T> + Send + Sync + 'static) -> Self {
        Maker(AssertUnwindSafe(Arc::new(make)))
    }
}

impl<T: ?Sized> Clone for Maker<T> {
    fn clone(&self) -> Self {
        Maker(AssertUnwindSafe(self.0.clone()))
    }
}

impl<T: ?Sized> fmt::Debug for Maker<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("your own")
    }
}

impl Config {
    /// The defaults of a kind of player.
    pub fn new(kind: Kind) -> Config {
        let (parts, given, player) = (Parts::of(kind), BTreeSet::new(), new_player());
        let (weights, selection, evaluator, tuned) = (None, None, None, Tuned::Any);
        let mut config =
            Config { kind, parts, given, tuned, weights, selection, evaluator, player };
        config.retune();
        config
    }

    fn judged_by(mut self, evaluator: OwnEvaluator) -> Config {
        self.evaluator = Some(evaluator);
        self.retune();
        self
    }

    /// Takes the defaults that suit its evaluator.
    fn retune(&mut self) {
        let tuned = match &self.evaluator {
            None if self.has_latest_network() => Tuned::BuiltIn,
            Some(OwnEvaluator::Network(network)) if network.is_katago() => Tuned::KataGo,
            _ => Tuned::Any,
        };
        self.tune_for(tuned);
    }

    fn tune_for(&mut self, tuned: Tuned) {
        let [old, new] = [self.tuned, tuned].map(|it| params::table_of(self.kind, it));
        for (old, new) in old.iter().zip(new) {
            if old.default != new.default && !self.given.contains(new.name) {
                self.parts.set(new.name, new.default).expect("a default is in range");
            }
        }
        self.tuned = tuned;
    }

    /// The defaults of `net` depend on its network. This gives the parameters that were not set those of another player.
    #[must_use]
    pub fn with_defaults_of(mut self, other: &Config) -> Config {
        self.tune_for(other.tuned);
        self
    }

    /// Searches by your own selection rule, in place of the one that `select` names.
    #[must_use]
    pub fn with_selection<S: Selection + 'static>(
        self,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Config {
        Config { selection: Some(Maker::new(move |_, _| Box::new(make()) as _)), ..self }
    }

    /// Judges leaves by your own evaluator, in place of playouts. Each thread gets its own.
    #[must_use]
    pub fn with_evaluator<E: Evaluator + 'static>(
        self,
        make: impl Fn(Size) -> E + Send + Sync + 'static,
    ) -> Config {
        let maker = Maker::new(move |_, size| Box::new(make(size)) as _);
        self.judged_by(OwnEvaluator::Whole(maker))
    }

    /// Judges leaves by your own model, which is shown what Oteai's networks are. Each thread gets its own,
    /// made from the configuration as it is now.
    #[must_use]
    pub fn with_model<M: Model + 'static>(
        self,
        make: impl Fn(&Config, Size) -> M + Send + Sync + 'static,
    ) -> Config {
        let config = self.clone();
        self.with_network(Network::new(move |size, _| make(&config, size)))
    }

    /// Judges leaves by this network. One in KataGo's format has its own defaults for the search.
    #[must_use]
    pub fn with_network(self, network: Network) -> Config {
        self.judged_by(OwnEvaluator::Network(network))
    }

    /// The `model` parameter, if given. This crate opens no file: read it and call [`Config::with_network`].
    pub fn model_file(&self) -> Option<&str> {
        Some(self.parts.network().model.as_str()).filter(|path| !path.is_empty())
    }

    /// The `precision` parameter, to give to [`Network::read_as`].
    pub fn precision(&self) -> Precision {
        self.parts.network().precision
    }

    /// Plays playouts by your own policy, in place of the one that `policy` names.
    #[must_use]
    pub fn with_playout_policy<P: PlayoutPolicy + 'static>(
        self,
        make: impl Fn(&Config, Size) -> P + Send + Sync + 'static,
    ) -> Config {
        let maker = Maker::new(move |config, size| {
            Box::new(Rollouts::new(config.priors(size), make(config, size))) as _
        });
        self.judged_by(OwnEvaluator::Playouts(maker))
    }

    pub(crate) fn selection(&self, size: Size) -> Box<dyn Selection> {
        match &self.selection {
            Some(Maker(make)) => make.0(self, size),
            None => select::built_in(&self.parts, self.has_network_priors()),
        }
    }

    /// The network that judges its leaves, if one does.
    pub fn network(&self) -> Option<&Network> {
        match (&self.evaluator, self.kind) {
            (Some(OwnEvaluator::Network(network)), _) => Some(network),
            (None, _) if self.has_latest_network() => Some(Network::built_in()),
            (None, Kind::Net | Kind::Rank) => Some(Network::first()),
            _ => None,
        }
    }

    fn has_latest_network(&self) -> bool {
        self.kind == Kind::Net && self.parts.network().version > 1
    }

    /// The model file of the built-in network, in this player's `version`.
    pub fn built_in_file(&self) -> &'static [u8] {
        if self.has_latest_network() { Network::built_in_file() } else { Network::first_file() }
    }

    pub(crate) fn evaluator(&self, size: Size) -> Box<dyn Evaluator> {
        match (self.network(), &self.evaluator) {
            (Some(network), _) => {
                let network = network.evaluator(&self.parts, size);
                match self.parts.network().playout_share {
                    0.0 => network,
                    share => Box::new(Mixed::new(network, PatternPolicy::new(self, size), share)),
                }
            }
            (_, Some(OwnEvaluator::Whole(make) | OwnEvaluator::Playouts(make))) => {
                make.0.0(self, size)
            }
            _ if self.is_light() => {
                Box::new(Light::new(self.priors(size), self.parts.machine().kernel, size))
            }
            _ => Box::new(Rollouts::new(self.priors(size), PatternPolicy::new(self, size))),
        }
    }

    /// Whether one evaluator can serve both. Playouts by a policy serve no other search, not even their like.
    pub(crate) fn shares_evaluator(&self, other: &Config, size: Size) -> bool {
        let terms = |config: &Config| {
            let (network, kernel) = (config.parts.network(), config.parts.machine().kernel);
            (kernel, network.symmetry, network.same_turn, network.playout_share, network.cache)
        };
        let is_alike = match (&self.evaluator, &other.evaluator) {
            (Some(OwnEvaluator::Whole(a)), Some(OwnEvaluator::Whole(b))) => Arc::ptr_eq(&a.0, &b.0),
            _ if self.network().is_some() => self.network() == other.network(),
            _ => {
                (self.is_light() && other.is_light())
                    && self.has_network_priors() == other.has_network_priors()
                    && std::ptr::eq(self.weights(size), other.weights(size))
            }
        };
        is_alike && terms(self) == terms(other)
    }

    /// The leaves that a search may have waiting, unless its evaluator is to say.
    pub(crate) fn leaves(&self) -> Option<usize> {
        let of_network = self.network().map(|_| self.parts.network().leaves);
        of_network.or(self.is_light().then_some(self.parts.machine().batch)).map(|it| it as usize)
    }

    /// Priors cost about as much as four light playouts, or a fifth of a pattern playout.
    #[inline]
    pub(crate) fn expand_after(&self) -> u32 {
        self.parts.tree().expand_after.0.unwrap_or(if self.is_light() { 16 } else { 3 })
    }

    /// Whether its network knows the score and the ownership better than playouts do.
    pub(crate) fn trusts_network(&self) -> bool {
        let is_trained = self.evaluator.is_none() || self.network().is_some_and(Network::is_katago);
        self.kind.has_network() && self.parts.network().trust.0.unwrap_or(is_trained)
    }

    /// Whether `rank` sets its budget, so that it must play as it did when that was measured.
    pub(crate) fn keeps_a_rank(&self) -> bool {
        self.parts.budget().rank.0.is_some()
    }

    pub(crate) fn is_light(&self) -> bool {
        self.evaluator.is_none() && self.parts.playouts().policy == Policy::Light
    }

    /// Its most playouts or visits a move, unless it plays by time or on several threads.
    pub fn fixed_budget(&self) -> Option<u32> {
        let is_fixed = self.parts.budget().seconds.0.is_none() && self.parts.machine().threads == 1;
        let searches = !matches!(self.kind, Kind::Random | Kind::Heuristic);
        most_playouts(self, Size::MAX, false)
            .filter(|_| is_fixed)
            .map(|most| if searches { most } else { 0 })
    }

    /// The threads of its search.
    pub fn threads(&self) -> usize {
        self.parts.machine().threads as usize
    }

    /// Whether `seconds` limits its search.
    pub fn goes_by_time(&self) -> bool {
        self.parts.budget().seconds.0.is_some()
    }

    /// The kind of player.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// This player's parameters, in the order of the table.
    pub fn params(&self) -> impl Iterator<Item = &'static Param> + Clone + '_ {
        let table = params::table_of(self.kind, self.tuned);
        table.iter().filter(|param| param.kinds.contains(&self.kind))
    }

    /// The entry of one of this player's parameters.
    pub fn param(&self, name: &str) -> Result<&'static Param, ParamError> {
        Param::find(&self.kind.to_string(), self.params(), name)
    }

    /// Sets a parameter from text.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParamError> {
        let param = self.param(name)?;
        let mut parts = self.parts.clone();
        parts.set(param.name, value.trim()).ok_or_else(|| param.refusal(value))?;
        let (budget, rung) = (parts.budget(), parts.rung());
        if budget.rank.0.is_some() && (budget.playouts.0.is_some() || budget.seconds.0.is_some()) {
            let problem = "`rank` sets the budget, so it cannot go with `playouts` or `seconds`";
            return Err(ParamError::new(problem.to_owned(), name, [], "give only one of them"));
        }
        let numbers = [rung.blur.0, rung.people_share.0, rung.policy_temperature.0];
        let has_manner = numbers.iter().any(Option::is_some)
            || rung.imitates.0.is_some()
            || budget.visits.0.is_some();
        if rung.rung.0.is_some() && has_manner {
            let problem = "a rung has its own `blur`, `visits` and way to imitate people";
            return Err(ParamError::new(problem.to_owned(), name, [], "give the rank, or those"));
        }
        (self.parts, self.player) = (parts, new_player());
        self.given.insert(param.name);
        if param.name == "version" {
            self.retune();
        }
        Ok(())
    }

    /// A parameter's value, spelled as [`Config::set`] reads it back.
    pub fn get(&self, name: &str) -> Option<String> {
        self.parts.get(self.param(name).ok()?.name)
    }

    /// Every parameter of this player with its value, in the order of the table.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        self.params().filter_map(|param| Some((param.name, self.parts.get(param.name)?))).collect()
    }

    /// The `weights` parameter, if given. This crate opens no file: read it and call [`Config::set_weights`].
    pub fn weights_file(&self) -> Option<&str> {
        Some(self.parts.heuristic().weights.as_str()).filter(|path| !path.is_empty())
    }

    /// Plays with these weights in place of the built-in ones.
    pub fn set_weights(&mut self, weights: Arc<Weights>) {
        self.weights = Some(weights);
    }

    /// Whether it searches by playouts, and a network gives the priors.
    fn has_network_priors(&self) -> bool {
        let by_playouts = self.kind == Kind::Mcts
            && matches!(self.evaluator, None | Some(OwnEvaluator::Playouts(_)));
        let has_weights = self.weights.is_some() || self.weights_file().is_some();
        by_playouts
            && match self.parts.playouts().priors {
                PriorSource::Auto => !has_weights && !self.keeps_a_rank() && !self.is_light(),
                source => source == PriorSource::Network,
            }
    }

    /// The model file of the network that gives it priors on this board, if it searches by playouts and one does.
    pub fn priors_file(&self, size: Size) -> Option<&'static [u8]> {
        self.has_network_priors().then(|| Priors::file(size))
    }

    fn priors(&self, size: Size) -> Priors {
        match self.has_network_priors() {
            true => Priors::of_network(size, self.parts.machine().kernel),
            false => Priors::of_weights(self.weights.clone()),
        }
    }

    pub(crate) fn weights(&self, size: Size) -> &Weights {
        self.weights.as_deref().unwrap_or_else(|| Weights::built_in(size))
    }
}

impl PatternPolicy {
    /// With a player's parameters, and its weights for this board.
    pub fn new(config: &Config, size: Size) -> PatternPolicy {
        PatternPolicy::with(config.parts.pattern(), config.weights(size))
    }
}

impl Rung {
    /// The player.
    pub fn config(self) -> Config {
        let mut config = Config::new(Kind::Rank);
        config.parts.rung.get_or_insert_default().rung.0 = Some(self);
        config
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_reads_back_as_written() {
        for (mut config, param) in
            [Kind::Heuristic, Kind::Mcts, Kind::Net, Kind::Rank].into_iter().flat_map(|kind| {
                let params: Vec<&Param> = Config::new(kind).params().collect();
                params.into_iter().map(move |param| (Config::new(kind), param))
            })
        {
            assert_eq!(config.get(param.name).unwrap(), param.default);
            config.set(param.name, param.default).unwrap();
            assert_eq!(config.get(param.name).unwrap(), param.default);
        }
    }

    #[test]
    fn only_the_latest_built_in_network_has_its_defaults() {
        let values = |config: &Config| ["minimax", "caution"].map(|it| config.get(it).unwrap());
        let mut config = Config::new(Kind::Net);
        config.set("caution", "0.05").unwrap();
        let (tuned, plain) = (values(&config), ["0", "0.05"]);
        assert!(tuned[0] != plain[0] && tuned[1] == plain[1]);
        let own = config.clone().with_network(Network::first().clone());
        assert_eq!(values(&own), plain);
        assert_eq!(own.param("minimax").unwrap().default, "0");
        assert_eq!(values(&config.clone().with_defaults_of(&own)), plain);
        config.set("version", "1").unwrap();
        assert!(values(&config) == plain && config.network() == Some(Network::first()));
        config.set("version", "2").unwrap();
        assert!(values(&config) == tuned && config.network() == Some(Network::built_in()));
    }

    #[test]
    fn a_player_holds_only_the_parts_that_it_uses() {
        let holds = |kind, name| Config::new(kind).parts.get(name).is_some();
        assert!(params::table().iter().all(|param| !holds(Kind::Random, param.name)));
        assert!(holds(Kind::Heuristic, "temperature") && !holds(Kind::Heuristic, "puct_c"));
        assert!(holds(Kind::Net, "puct_c") && !holds(Kind::Net, "nakade"));
    }

    #[test]
    fn the_network_gives_the_priors_unless_the_player_rests_on_the_weights() {
        let has_network = |values: &[(&str, &str)]| {
            let mut config = Config::new(Kind::Mcts);
            values.iter().for_each(|(name, value)| config.set(name, value).unwrap());
            config.has_network_priors()
        };
        assert!(has_network(&[]) && !has_network(&[("priors", "weights")]));
        for value in [("rank", "9k"), ("weights", "my.weights"), ("policy", "light")] {
            assert!(!has_network(&[value]) && has_network(&[value, ("priors", "network")]));
        }
    }

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let mut config = Config::new(Kind::Mcts);
        for (text, value) in [
            ("1.1k", "1100"),
            ("2M", "2000000"),
            ("10_000", "10000"),
            ("1e3", "1000"),
            (" 5 K", "5000"),
        ] {
            config.set("playouts", text).unwrap();
            assert_eq!(config.get("playouts").unwrap(), value);
        }
    }

    #[test]
    fn a_rank_is_a_budget_and_takes_no_other() {
        let mut config = Config::new(Kind::Mcts);
        config.set("rank", "12 Kyu").unwrap();
        assert_eq!(config.get("rank").unwrap(), "12k");
        for name in ["playouts", "seconds"] {
            assert!(config.set(name, "5").unwrap_err().to_string().contains("sets the budget"));
            assert_eq!(config.get(name).unwrap(), "auto");
        }
        assert!(config.set("rank", "9d").unwrap_err().to_string().contains("12k"));
    }

    #[test]
    fn a_value_out_of_range_is_refused_with_the_range() {
        let mut config = Config::new(Kind::Mcts);
        for text in ["0", "-5", "1.5", "many", "", "nan", "inf", "1e12"] {
            assert!(
                config
                    .set("playouts", text)
                    .unwrap_err()
                    .to_string()
                    .contains("from 1 to 100000000"),
                "{text}"
            );
        }
        assert!(
            config.set("policy", "ligt").unwrap_err().to_string().contains("did you mean `light`?")
        );
        assert!(Config::new(Kind::Random).set("playouts", "5").is_err());
    }
}
