//! Who can be compared with whom.
//!
//! A *group* holds the players linked by any chain of games. A *circle* holds those linked both
//! ways by chains of wins and draws: only their differences have a finite best estimate. Between
//! the circles of a group, one side won every game.

use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};

use crate::stats::Tally;

pub(super) struct Circles {
    /// Each player's circle.
    pub(super) of: Vec<usize>,
    /// Each circle's players. A circle comes after all those that it beat.
    pub(super) members: Vec<Vec<usize>>,
    /// Each circle's group, which is known by one of its players.
    pub(super) group: Vec<usize>,
}

impl Circles {
    pub(super) fn find(tally: &Tally) -> Circles {
        let players = tally.names().len();
        let (mut wins, mut groups) = (DiGraph::<(), ()>::new(), UnionFind::new(players));
        let nodes: Vec<_> = (0..players).map(|_| wins.add_node(())).collect();
        for (pairing, score) in tally.cells() {
            let (black, white) = (pairing.black as usize, pairing.white as usize);
            groups.union(black, white);
            for (one, other, score) in [(black, white, *score), (white, black, score.reversed())] {
                if score.points() > 0.0 {
                    wins.add_edge(nodes[one], nodes[other], ());
                }
            }
        }
        let mut circles = Circles { of: vec![0; players], members: vec![], group: vec![] };
        for nodes in kosaraju_scc(&wins) {
            let mut members: Vec<usize> = nodes.iter().map(|node| node.index()).collect();
            members.sort_unstable();
            members.iter().for_each(|&member| circles.of[member] = circles.members.len());
            circles.group.push(groups.find_mut(members[0]));
            circles.members.push(members);
        }
        circles
    }
}
