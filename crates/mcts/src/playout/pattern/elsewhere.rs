//! Any other move: go round the empty points from a random one, and accept each with a chance that
//! its 3x3 shape sets. Eyes and bad self-ataris are never accepted, so seki stays.

use super::Rules;
use crate::position::{Position, Spot};
use crate::random::Random;

#[inline(always)]
pub(super) fn propose(rules: &Rules, position: &Position, random: &mut Random) -> Option<Spot> {
    let (empties, mover) = (position.empties(), position.to_play());
    let (before, after) = empties.split_at(random.below(empties.len()));
    let level = |spot: Spot| usize::from(rules.tables.square(position.surround(spot), mover));
    // One bar for the whole round keeps it to a comparison a point.
    let bar = random.fraction();
    let mut passed_over = false;
    for part in [after, before] {
        for &spot in part {
            let level = level(spot);
            if rules.acceptance[level] <= bar {
                passed_over |= level != 0;
            } else if position.is_plainly_safe(spot, mover) {
                return Some(spot);
            } else if is_sound(rules, position, spot, random) {
                if !is_throw_in(position, spot) || !random.happens(rules.settings.throw_in) {
                    return Some(spot);
                }
                passed_over = true;
            }
        }
    }
    let mut rest = after.iter().chain(before).copied();
    passed_over
        .then(|| rest.find(|&spot| level(spot) != 0 && is_sound(rules, position, spot, random)))?
}

#[inline(always)]
fn is_sound(rules: &Rules, position: &Position, spot: Spot, random: &mut Random) -> bool {
    position.is_legal(spot)
        && !(position.is_bad_self_atari(spot) && random.happens(rules.settings.self_atari))
}

fn is_throw_in(position: &Position, spot: Spot) -> bool {
    let mover = position.to_play();
    position.length_after(spot, mover) == 1 && position.captures(spot, mover) == 0
}
