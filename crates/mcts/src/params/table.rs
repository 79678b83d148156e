//! The entries. Each becomes a row of [`table`] and a typed field of the part that it names.

use std::sync::LazyLock;

use oteai_core::Size;

use super::Kind::{self, Heuristic, Mcts, Net, Rank};
use super::Range::{self, Choice, File, Switch};
use super::parts::parts;
use super::rungs::{self, Budgeted};
use super::{
    Auto, Imitating, Kernel, Manner, Param, Parameters, Policy, Precision, PriorSource, Rung,
    Select, ladder,
};

/// Every parameter of the built-in players. Some have another default in `net`:
/// [`Config::params`](crate::Config::params) gives one player's.
pub fn table() -> &'static [Param] {
    TABLE
}

/// Where `net` differs from the table's defaults. It has no say in the last.
const NET_DEFAULTS: [(&str, &str); 9] = [
    ("select", "puct"),
    ("prior_power", "1"),
    ("puct_c", "0.8"),
    ("caution", "0.2"),
    ("gumbel_moves", "16"),
    ("gumbel_scale", "0.3"),
    ("resign_below", "0.03"),
    ("margin_weight", "0.1"),
    ("dynamic_komi", "0"),
];

/// Where it differs again with the built-in network, for which it was tuned.
const BUILT_IN_DEFAULTS: [(&str, &str); 8] = [
    ("puct_c", "0.45"),
    ("first_play", "0.16"),
    ("margin_weight", "0.35"),
    ("caution", "0.22"),
    ("prior_weight", "0.007"),
    ("root_power", "0.7"),
    ("own_weight", "0.5"),
    ("minimax", "3"),
];

/// And with a network in KataGo's format, whose values deserve more trust.
const KATAGO_DEFAULTS: [(&str, &str); 10] = [
    ("puct_c", "0.42"),
    ("first_play", "0.1"),
    ("margin_weight", "0.2"),
    ("prior_power", "0.85"),
    ("caution", "0.28"),
    ("prior_weight", "0.012"),
    ("root_power", "0.75"),
    ("own_weight", "0.5"),
    ("minimax", "4"),
    ("recount_root", "false"),
];

/// The networks for which `net` has defaults of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tuned {
    Any,
    BuiltIn,
    KataGo,
}

/// The table with one kind's defaults.
pub(crate) fn table_of(kind: Kind, tuned: Tuned) -> &'static [Param] {
    static NET: LazyLock<[Vec<Param>; 3]> = LazyLock::new(|| {
        [&[][..], &BUILT_IN_DEFAULTS, &KATAGO_DEFAULTS].map(|own| {
            let default = |name| own.iter().chain(&NET_DEFAULTS).find(|it| it.0 == name);
            let for_net = |param: &Param| match default(param.name) {
                Some(&(_, default)) if default != param.default && param.kinds.contains(&Net) => {
                    Param { default, earlier: default, kinds: &[Net], ..*param }
                }
                _ => *param,
            };
            table().iter().map(for_net).collect()
        })
    });
    if kind == Net { &NET[tuned as usize] } else { table() }
}

impl Parts {
    /// The parts of a kind of player, with its defaults.
    pub(crate) fn of(kind: Kind) -> Parts {
        let open = table().iter().filter(|param| param.kinds.contains(&kind));
        let own: &[_] = match kind {
            Net => &NET_DEFAULTS,
            Rank => ladder::SEARCH,
            _ => &[],
        };
        let mut parts = Parts::default();
        for (name, value) in open.map(|it| (it.name, it.default)).chain(own.iter().copied()) {
            parts.set(name, value).expect("a default is in range");
        }
        parts
    }

    /// A `rank` player's on a board: as its rung has it, or as given.
    pub(crate) fn manner(&self, size: Size) -> Manner {
        let RungParams { rung, blur, imitates, people_share, policy_temperature } = self.rung();
        let imitating = |rank: Rung| Imitating {
            rank: rank.ranks_above_20k(),
            share: people_share.0.unwrap_or(1.0),
            temperature: policy_temperature.0.unwrap_or(1.0),
        };
        rung.0.map(|it| it.manner(self.network().version, size)).unwrap_or_else(|| Manner {
            blur: blur.0.unwrap_or(0.0),
            imitating: imitates.0.map(imitating),
            visits: self.budget().visits.0.unwrap_or(1),
        })
    }
}

parts! {
    {
        /// When a search stops.
        budget: BudgetParams,
        /// How a `rank` player is held to its rank.
        rung: RungParams,
        /// Which network judges positions, and how.
        network: NetworkParams,
        /// What a search takes of the computer.
        machine: MachineParams,
        /// Which playouts judge positions.
        playouts: PlayoutParams,
        /// The move weights, and playing by them alone.
        heuristic: HeuristicParams,
        /// When to give up.
        resigning: ResignParams,
        /// How the tree grows.
        tree: TreeParams,
        /// What a search plays for.
        goal: GoalParams,
        /// What makes one search differ from the next.
        variety: VarietyParams,
        /// For `select=uct`.
        uct: UctParams,
        /// For `select=puct`.
        puct: PuctParams,
        /// For `select=gumbel`.
        gumbel: GumbelParams,
        /// For `select=rave`.
        rave: RaveParams,
        /// For `policy=pattern`.
        pattern: PatternParams,
    }

    /// The most playouts a move; auto is 3000 unless `seconds` or a clock sets the budget
    budget.playouts: Auto<u32> = "auto", Range::int(1, 100_000_000), of [Mcts];
    /// The most positions that the network judges a move; 1 is its bare policy, and auto is 400 unless `seconds` or a clock sets the budget
    budget.visits: Auto<u32> = "auto", Range::int(1, 100_000_000), of [Net, Rank];
    /// The rank that it plays at, which sets `visits` and the next four; `rank:8k` is short for `rank:rung=8k`
    rung.rung: Auto<Rung> = "auto", Range::Rung, of [Rank];
    /// It cannot tell the best move from those whose prior is less by up to e to this power
    rung.blur: Auto<f32> = "auto", Range::real(0.0, 100.0), of [Rank];
    /// The rank of the people whose moves it imitates; auto is nobody's
    rung.imitates: Auto<Rung> = "auto", Range::Rung, of [Rank];
    /// With `imitates`, the share of a move's logit that is people's, and not its own network's; auto is 1
    rung.people_share: Auto<f32> = "auto", Range::CHANCE, of [Rank];
    /// With `imitates`, 1 draws a move by that policy, and 0 takes the likeliest; auto is 1
    rung.policy_temperature: Auto<f32> = "auto", Range::real(0.0, 100.0), of [Rank];
    /// The edition of the built-in network or of the rungs, which never change within one; 1 is that of Oteai 0.3
    network.version: u32 = "2", Range::int(1, 2), of [Net, Rank];
    /// A safetensors file from `python -m oteai.train`, or a network in KataGo's format, in place of the built-in network
    network.model: String = "", File, of [Net];
    /// What a network in KataGo's format computes in; floats are exact, and slower
    network.precision: Precision = "integer", Choice(Precision::NAMES), of [Net];
    /// Whether the network's own score and ownership decide when to pass and to resign, and guide play for points; auto is true for the built-in one and KataGo's
    network.trust: Auto<bool> = "auto", Switch, of [Net];
    /// The share of a position's value that comes from a playout
    network.playout_share: f32 = "0", Range::CHANCE, of [Net];
    /// Whether the network sees each position turned or mirrored at random, which also varies its games
    network.symmetry: bool = "true", Switch, of [Net];
    /// Whether a position is always turned the same way, so that the cache answers more; it then varies no games, and suits self-play
    network.same_turn: bool = "false", Switch, of [Net];
    /// The positions that one search has waiting for the network at once; more fill a batch, but blunt a search
    network.leaves: u32 = "1", Range::int(1, 4096), of [Net];
    /// Megabytes for the network's recent answers, which its threads and games share; it changes their speed, never their result
    network.cache: u32 = "32", Range::int(0, 1_048_576), of [Net];
    /// The most time a move; with `playouts` or `visits` too, whichever runs out first
    budget.seconds: Auto<f32> = "auto", Range::real(0.0001, 86_400.0), of [Mcts, Net];
    /// Plays with the playouts that give this rank on 19x19, if the rest keep their defaults
    budget.rank: Budgeted = "none", Choice(rungs::NAMES), of [Mcts];
    /// Threads that share one tree; with more than one, games are not repeatable
    machine.threads: u32 = "1", Range::int(1, 1024), of [Mcts, Net];
    /// Megabytes for the tree, which stops growing there
    machine.memory: u32 = "512", Range::int(1, 1_048_576), of [Mcts, Net];
    /// Uniform playouts in vector lanes, or playouts that know tactics and shape
    playouts.policy: Policy = "pattern", Choice(Policy::NAMES), of [Mcts];
    /// What says which moves are likely: a small network, or the move weights; auto is the network, but not with `weights`, `rank` or light playouts
    playouts.priors: PriorSource = "auto", Choice(PriorSource::NAMES), of [Mcts];
    /// The instruction set of light playouts or the network; it changes their speed, never their result
    machine.kernel: Kernel = "auto", Choice(Kernel::NAMES), of [Mcts, Net, Rank];
    /// The most light playouts under way at once, which keep the lanes full; hundreds are faster, but blunt a search
    machine.batch: u32 = "96", Range::int(1, 4096), of [Mcts];
    /// A file from `oteai learn`, in place of the built-in weights
    heuristic.weights: String = "", File, of [Heuristic, Mcts];
    /// 0 always plays the move it likes best, 1 plays by its probabilities, more tends to random
    heuristic.temperature: f32 = "0.3", Range::real(0.0, 100.0), of [Heuristic];

    /// Whether to resign a lost game
    resigning.resign: bool = "true", Switch, of [Mcts, Net];
    /// The win rate under which it resigns
    resigning.resign_below: f32 = "0.08", Range::real(0.0, 0.5), of [Mcts, Net];
    /// Whether to keep the part of the tree that the game went into
    tree.reuse: bool = "true", Switch, of [Mcts, Net];
    /// Whether a second look at a position that the kept tree has judged counts as one of the `visits`
    budget.recount_root: bool = "true", Switch, of [Net];
    /// Whether to stop once the rest of the budget cannot change the move, or the game is as good as won
    budget.stop_early: bool = "true", Switch, of [Mcts, Net];
    /// With `stop_early`, it stops once the best move's lead in visits, times this, exceeds the rest of the budget
    budget.haste: f32 = "1", Range::real(1.0, 100.0), of [Net];
    /// Points a handicap stone is taken to be worth at the start; 0 turns dynamic komi off
    goal.dynamic_komi: f32 = "6", Range::real(0.0, 20.0), of [Mcts];
    /// The share of a playout's reward that comes from its margin
    goal.margin_weight: f32 = "0.05", Range::CHANCE, of [Mcts, Net];
    /// How far it plays for points, not for the win, until the middle game ends; auto is part of dynamic komi from 15x15 up
    goal.points_first: Auto<f32> = "auto", Range::CHANCE, of [Mcts];

    /// The rule that chooses the move to try next
    tree.select: Select = "rave", Choice(Select::NAMES), of [Mcts, Net];
    /// 0 plays the best move, 1 draws a move in proportion to its visits, more tends to any visited move
    variety.move_temperature: f32 = "0", Range::real(0.0, 100.0), of [Mcts, Net];
    /// The moves of a game, of both sides, that `move_temperature` lasts for; auto is all
    variety.temperature_moves: Auto<u32> = "auto", Range::int(0, 10_000), of [Mcts, Net];
    /// The share of the root's priors that is replaced by Dirichlet noise
    variety.root_noise: f32 = "0", Range::CHANCE, of [Mcts, Net];
    /// That noise's alpha, summed over the moves: less puts it on fewer moves
    variety.noise_alpha: f32 = "10.83", Range::real(0.1, 1000.0), of [Mcts, Net];
    /// uct: the weight of a move's uncertainty
    uct.uct_c: f32 = "0.14", Range::real(0.0, 10.0), of [Mcts, Net];
    /// puct: the weight of a move's prior
    puct.puct_c: f32 = "1.26", Range::real(0.0, 20.0), of [Mcts, Net];
    /// puct: how far below the position's value an unvisited move starts
    puct.first_play: f32 = "0.13", Range::real(-1.0, 1.0), of [Mcts, Net];
    /// puct: the move played has the best value less this over the square root of its visits; 0 plays the most visited
    puct.caution: f32 = "0", Range::real(0.0, 10.0), of [Net];
    /// puct: with `caution`, that value also gains this times the logarithm of the move's prior
    puct.prior_weight: f32 = "0", Range::real(0.0, 1.0), of [Net];
    /// puct: the exponent of the root's priors, each as a share of the highest; below 1 more moves are tried
    puct.root_power: f32 = "1", Range::real(0.0, 3.0), of [Net];
    /// puct: the visits that the network's own view counts for in a position's value, beside those of its moves
    puct.own_weight: f32 = "1", Range::real(0.01, 100.0), of [Net];
    /// puct: in a position's value, each move's visits count by e to the power of this times the move's value
    puct.minimax: f32 = "0", Range::real(0.0, 50.0), of [Net];
    /// puct: with a network that tells its own error, a visit weighs this over that error; 0 weighs all alike
    puct.uncertainty: f32 = "0.25", Range::real(0.0, 10.0), of [Net];
    /// gumbel: the root's moves that the halving starts with
    gumbel.gumbel_moves: u32 = "8", Range::int(1, 362), of [Mcts, Net];
    /// gumbel: the weight of a move's value against its prior
    gumbel.gumbel_scale: f32 = "0.125", Range::real(0.0, 10.0), of [Mcts, Net];
    /// gumbel: 1 samples the root's moves by their priors, 0 takes the likeliest
    gumbel.gumbel_noise: f32 = "0", Range::real(0.0, 10.0), of [Mcts, Net];

    /// How strongly the search tries moves in proportion to their priors
    rave.exploration: f32 = "0.1757", Range::real(0.0, 10.0), of [Mcts];
    /// A bonus for likely moves that fades as they are visited
    rave.prior_bias: f32 = "0.313", Range::real(0.0, 10.0), of [Mcts];
    /// The network's priors are the better ones, so in those two terms they count this many times
    rave.prior_boost: f32 = "2.2", Range::real(0.0, 100.0), of [Mcts];
    /// The exponent of the priors: 0 makes them flat
    tree.prior_power: f32 = "1.395", Range::real(0.0, 3.0), of [Mcts, Net];
    /// The visits at which a move's own results weigh as much as its RAVE results; 0 turns RAVE off
    rave.rave: f32 = "127.2", Range::real(0.0, 100_000.0), of [Mcts];
    /// Playouts at the position's own value that each move's RAVE results start with
    rave.rave_start: f32 = "57.6", Range::real(0.1, 1000.0), of [Mcts];
    /// Moves that a position considers for each doubling of its visits
    rave.widening: f32 = "2", Range::real(0.1, 400.0), of [Mcts];
    /// The visits after which a leaf grows children; auto is 3, or 16 with light playouts
    tree.expand_after: Auto<u32> = "auto", Range::int(1, 1000), of [Mcts];

    /// Playout rule: the chance of taking the vital point after a capture
    pattern.nakade: f32 = "0.8", Range::CHANCE, of [Mcts];
    /// Playout rule: the chance of capturing the last move's chain
    pattern.capture: f32 = "0.9", Range::CHANCE, of [Mcts];
    /// Playout rule: the chance of saving a chain that the last move put in atari
    pattern.escape: f32 = "0.9426", Range::CHANCE, of [Mcts];
    /// Playout rule: the chance of reading the ladder before running from atari
    pattern.ladder: f32 = "0.9", Range::CHANCE, of [Mcts];
    /// Playout rule: the chance of attacking or defending a two-liberty chain at the last move
    pattern.two_liberties: f32 = "0.645", Range::CHANCE, of [Mcts];
    /// Playout rule: the weight of 3x3 answers around the last move, against playing elsewhere
    pattern.shape: f32 = "46.9", Range::real(0.0, 1000.0), of [Mcts];
    /// Playout rule: the exponent of the answers' weights
    pattern.shape_power: f32 = "1.097", Range::real(0.0, 3.0), of [Mcts];
    /// Playout rule: the exponent of 3x3 weights for moves elsewhere; 0 is uniform
    pattern.elsewhere_power: f32 = "0.891", Range::real(0.0, 3.0), of [Mcts];
    /// Playout rule: the chance of refusing a self-atari that is no sacrifice, which also keeps seki
    pattern.self_atari: f32 = "1", Range::CHANCE, of [Mcts];
    /// Playout rule: the chance of refusing to put a lone stone in atari while other moves remain
    pattern.throw_in: f32 = "0.894", Range::CHANCE, of [Mcts];
}
