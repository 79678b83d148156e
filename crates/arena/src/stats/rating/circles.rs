//! Who can be compared with whom.
//!
//! A *group* holds the players linked by any chain of games. A *circle* holds those linked both
//! ways by chains of wins and draws: only their differences have a finite best estimate. Between
//! the circles of a group, one side won every game.

use crate::stats::Tally;

pub(super) struct Circles {
    /// Each player's circle.
    pub(super) of: Vec<usize>,
    pub(super) members: Vec<Vec<usize>>,
    /// Each circle's group.
    pub(super) group: Vec<usize>,
    /// For each circle, the players to whom a chain of its wins leads, its own included.
    beats: Vec<Vec<bool>>,
}

impl Circles {
    pub(super) fn find(tally: &Tally) -> Circles {
        let players = tally.names().len();
        let (mut down, mut up) = (vec![Vec::new(); players], vec![Vec::new(); players]);
        for (pairing, score) in tally.cells() {
            let (black, white) = (pairing.black as usize, pairing.white as usize);
            for (one, other, score) in [(black, white, *score), (white, black, score.reversed())] {
                if score.points() > 0.0 {
                    down[one].push(other as u32);
                    up[other].push(one as u32);
                }
            }
        }
        let mut circles = Circles {
            of: vec![usize::MAX; players],
            members: vec![],
            group: vec![],
            beats: vec![],
        };
        let mut groups: Vec<Vec<bool>> = Vec::new();
        for player in 0..players {
            if circles.of[player] != usize::MAX {
                continue;
            }
            let (below, above) = (reach(player, &[&down]), reach(player, &[&up]));
            let members: Vec<usize> = (0..players).filter(|&p| below[p] && above[p]).collect();
            members.iter().for_each(|&member| circles.of[member] = circles.members.len());
            circles.members.push(members);
            circles.beats.push(below);
            circles.group.push(groups.iter().position(|group| group[player]).unwrap_or_else(
                || {
                    groups.push(reach(player, &[&down, &up]));
                    groups.len() - 1
                },
            ));
        }
        circles
    }

    /// Whether a chain of wins leads from one circle to the other.
    pub(super) fn beats(&self, one: usize, other: usize) -> bool {
        self.beats[one][self.members[other][0]]
    }

    /// Greater than that of every circle it beats.
    pub(super) fn height(&self, circle: usize) -> usize {
        self.beats[circle].iter().filter(|&&beaten| beaten).count()
    }
}

fn reach(from: usize, links: &[&[Vec<u32>]]) -> Vec<bool> {
    let mut seen = vec![false; links[0].len()];
    seen[from] = true;
    let mut waiting = vec![from];
    while let Some(player) = waiting.pop() {
        for &next in links.iter().flat_map(|links| &links[player]) {
            if !std::mem::replace(&mut seen[next as usize], true) {
                waiting.push(next as usize);
            }
        }
    }
    seen
}
