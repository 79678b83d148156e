//! Each rule on a case worked out from its formula, to either side of where its choice turns.

use oteai_core::Size;

use super::*;
use crate::position::Spot;
use crate::search::tree::{Access, CountedSum};

fn parts(settings: &str) -> Parts {
    let mut values = Parts::default();
    for (name, value) in settings.split(',').map(|pair| pair.split_once('=').unwrap()) {
        values.set(name, value).unwrap();
    }
    values
}

fn rule(settings: &str) -> Box<dyn Selection> {
    built_in(&parts(settings), false)
}

fn visit(node: &Node, index: usize, reward: f32) {
    Access::Alone.count(&node.visits);
    Access::Alone.count(&node.edges[index].visits);
    node.edges[index].rewards.add(reward, Access::Alone);
    node.results.add(CountedSum::entry(reward));
}

/// From each move's prior, visits and mean reward.
fn node(moves: &[(f32, u32, f32)], estimate: Option<f32>) -> Node {
    let weights = Size::MAX.area().iter().map(Spot::of).zip(moves.iter().map(|it| it.0));
    let node = Node::new(&weights.collect::<Vec<_>>(), estimate);
    for (index, &(_, visits, value)) in moves.iter().enumerate() {
        (0..visits).for_each(|_| visit(&node, index, value));
    }
    node
}

#[test]
fn uct_is_ucb1() {
    // 0.6 + c √(ln 12 / 10) meets 0.5 + c √(ln 12 / 2) at c = 0.1623, whatever the priors.
    let both = node(&[(0.9, 10, 0.6), (0.1, 2, 0.5)], None);
    assert_eq!(rule("select=uct,uct_c=0.161").select(&both), 0);
    assert_eq!(rule("select=uct,uct_c=0.164").select(&both), 1);
    let fresh = node(&[(0.9, 10, 1.0), (0.1, 0, 0.0)], None);
    assert_eq!(rule("select=uct,uct_c=0").select(&fresh), 1);
}

#[test]
fn puct_turns_to_the_priors_as_its_constant_grows() {
    // The urgencies are 0.6 + 0.2143 c, 0.5 + 0.3 c and, unvisited, 0.5667 - 0.5 √0.8 + 0.6 c.
    // The lead changes at c = 1.167 and at 1.268.
    let node = node(&[(0.5, 6, 0.6), (0.3, 2, 0.5), (0.2, 0, 0.0)], None);
    for (c, chosen) in [(1.16, 0), (1.18, 1), (1.26, 1), (1.28, 2)] {
        assert_eq!(rule(&format!("select=puct,first_play=0.5,puct_c={c}")).select(&node), chosen);
    }
}

#[test]
fn puct_plays_the_better_value_until_caution_outweighs_it() {
    // 0.6 - caution / 4 meets 0.7 - caution / 2 at 0.4. An unvisited move comes last.
    let node = node(&[(0.5, 0, 0.0), (0.3, 16, 0.6), (0.2, 4, 0.7)], None);
    for (caution, order) in [(0.0, [1, 2, 0]), (0.39, [2, 1, 0]), (0.41, [1, 2, 0])] {
        let settings = format!("select=puct,caution={caution}");
        assert_eq!(rule(&settings).rank(&node), order);
        assert!(caution == 0.0 || node.agrees(parts(&settings).puct()) == (order[0] == 1));
    }
    // At a caution of 0.2 the second leads by 0.05, and its prior is less by ln 1.5 = 0.4055.
    for (weight, best) in [(0.122, 2), (0.124, 1)] {
        let settings = format!("select=puct,caution=0.2,prior_weight={weight}");
        assert_eq!(rule(&settings).rank(&node)[0], best);
    }
}

#[test]
fn puct_evens_out_the_priors_of_the_root_alone() {
    // 0.5 + 2 × 0.8 / 4 meets 0.5 + 2 × 0.8 × 0.125^power at 2/3.
    let node = node(&[(0.8, 3, 0.5), (0.1, 0, 0.0), (0.1, 0, 0.0)], None);
    for (power, chosen) in [(0.66, 1), (0.67, 0), (1.0, 0)] {
        let mut rule = rule(&format!("select=puct,puct_c=1,first_play=0,root_power={power}"));
        rule.begin(&node, &mut crate::random::Random::new(1).branch(0));
        assert_eq!((rule.select_at_root(&node, 10), rule.select(&node)), (chosen, 0));
    }
}

#[test]
fn better_moves_count_for_more_in_a_value() {
    let node = node(&[(0.5, 3, 0.6), (0.3, 0, 0.0), (0.2, 1, 0.2)], Some(0.4)).weighing(Some(1.0));
    for (index, reward) in [(0, 0.6), (0, 0.6), (0, 0.6), (2, 0.2)] {
        node.edges[index].add_outcome((0.0, 0.0), Access::Alone);
        node.add_weighed(1.0, reward, Access::Alone);
    }
    // With `minimax=5` the better move's visits count e² times each: the moves are worth 0.58273.
    for (settings, value) in [
        ("minimax=0", 0.48),
        ("own_weight=4", 0.45),
        ("minimax=5", 0.54619),
        ("minimax=50,own_weight=0.5", 0.57778),
    ] {
        node.revalue(parts(settings).puct());
        let (weight, rewards) = node.weighed().unwrap();
        assert!(weight == 5.0 && (rewards / weight - value).abs() < 1e-4, "{settings}: {rewards}");
    }
}

#[test]
fn rave_counts_its_results_as_fewer_visits() {
    // 100 results count as 50 visits: (6 + 40 / 2) / 60 meets (4 + wins / 2) / 60 at 44 wins.
    for (wins, rave, chosen) in [(43, 100, 0), (45, 100, 1), (100, 0, 0)] {
        let node = node(&[(0.5, 10, 0.6), (0.5, 10, 0.4)], None);
        for (edge, wins) in node.edges.iter().zip([40, wins]) {
            (0..100)
                .for_each(|playout| edge.rave.add(CountedSum::entry(f32::from(playout < wins))));
        }
        let settings = format!("rave={rave},rave_start=0.1,exploration=0,prior_bias=0");
        assert_eq!(rule(&settings).select(&node), chosen);
    }
}

#[test]
fn gumbel_completes_values_and_improves_the_policy() {
    // The unvisited move gets (0.5 + 3 × 0.5125) / 4, and every value is multiplied by 5.2.
    let node = node(&[(0.5, 2, 0.4), (0.3, 1, 0.7), (0.2, 0, 0.0)], Some(0.5));
    let gumbel = rule("select=gumbel,gumbel_scale=0.1");
    for (found, expected) in gumbel.policy(&node).into_iter().zip([0.2192, 0.6259, 0.1549]) {
        assert!((found - expected).abs() < 1e-3, "{found}");
    }
    // Less the shares of the visits, 2/4 and 1/4, the second move lacks most. Three more visits fill it.
    assert_eq!(gumbel.select(&node), 1);
    (0..3).for_each(|_| visit(&node, 1, 0.7));
    assert_eq!(gumbel.select(&node), 2);
}

/// The visits are those of the paper's first figure, for 16 moves and 200 simulations.
#[test]
fn gumbel_halves_the_field_as_published() {
    let (root, mut gumbel) =
        (node(&[(1.0, 0, 0.0); 30], None), rule("select=gumbel,gumbel_moves=16,gumbel_scale=1"));
    gumbel.begin(&root, &mut Dice::new(1));
    // The first 16 moves are better the later they come.
    for _ in 0..200 {
        let index = gumbel.select_at_root(&root, 200);
        visit(&root, index, if index < 16 { 0.5 + index as f32 / 40.0 } else { 0.0 });
    }
    let mut visits: Vec<u32> = root.moves().iter().map(|edge| edge.visits()).collect();
    visits.sort_unstable();
    assert_eq!(visits, [&[0; 14][..], &[3; 8], &[9; 4], &[21; 2], &[49; 2]].concat());
    assert_eq!(gumbel.rank(&root)[0], 15);
}
