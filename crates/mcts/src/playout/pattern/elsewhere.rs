//! Any other move: draw an empty point, and accept it with a chance that its 3x3 shape sets. Eyes and
//! bad self-ataris are never accepted, so seki stays.

use super::Rules;
use crate::position::{Position, Spot};
use crate::random::Random;

/// Draws before it takes any sound move, whatever its shape.
const DRAWS: u32 = 6;

#[inline(always)]
pub(super) fn propose(rules: &Rules, position: &mut Position, random: &mut Random) -> Option<Spot> {
    let mover = position.to_play();
    for _ in 0..DRAWS {
        let Some(spot) = random.pick(position.parked_and_open().1) else { break };
        let level = rules.tables.square(position.surround(spot), mover);
        if level == 0 {
            position.park(spot);
        } else if random.happens(rules.acceptance[usize::from(level)])
            && (position.is_plainly_safe(spot, mover)
                || is_sound(rules, position, spot, random)
                    && !(is_throw_in(position, spot) && random.happens(rules.settings.throw_in)))
        {
            return Some(spot);
        }
    }
    any_sound_move(rules, position, random)
}

/// A parked eye may have turned false, or be a chain's last liberty, so those are looked at last.
fn any_sound_move(rules: &Rules, position: &Position, random: &mut Random) -> Option<Spot> {
    let (parked, open) = position.parked_and_open();
    let (before, after) = open.split_at(random.below(open.len()));
    let is_eye = |spot: Spot| rules.tables.square(position.surround(spot), position.to_play()) == 0;
    [after, before, parked]
        .into_iter()
        .flatten()
        .copied()
        .find(|&spot| !is_eye(spot) && is_sound(rules, position, spot, random))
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
