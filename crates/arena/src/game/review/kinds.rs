//! What kind of mistake a move is, by the board and by what changes hands.

use oteai_core::{Bitset, Board, Color, Game, Move, Point};

use super::ladder;
use super::survey::Sight;

/// A stone's fate has changed if its owner's hold on it, from -1 to 1, has moved by this much.
const CHANGE_OF_FATE: f32 = 0.25;
/// Stones are the cause of a loss if they make up this share of all that changes hands.
const SHARE_OF_STONES: f32 = 0.2;
/// Groups with more liberties than this are not in a race.
const LIBERTIES_IN_A_RACE: usize = 6;

/// It prints as its name in the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Kind {
    Ladder,
    GroupDied,
    GroupLetLive,
    CapturingRace,
    Ko,
    SelfAtari,
    EarlyPass,
    Endgame,
    Other,
}

impl Kind {
    /// Among the moves of one mistake, a cause counts for more than its effect, and that for more than neither.
    pub(super) fn weight(self) -> f64 {
        match self {
            Kind::Ladder | Kind::EarlyPass => 8.0,
            Kind::Endgame | Kind::Other => 1.0,
            _ => 3.0,
        }
    }

    /// The first kind that fits a costly move in this position. `end` is the last position of its game.
    pub(super) fn of(
        game: &Game,
        played: Move,
        [before, after, end]: [&Sight; 3],
        is_endgame: bool,
    ) -> Kind {
        let (board, color) = (game.board(), game.to_play());
        let Some(point) = played.point() else { return Kind::EarlyPass };
        let Some(next) = ladder::after(board, color, point) else { return Kind::SelfAtari };
        let open =
            |line: &[Move], board: &Board| line[0].point().filter(|&it| board.empty().contains(it));
        let (best, reply) = (open(&before.line, board), open(&after.line, &next));
        let takes_ko = |board: &Board, color, point: Option<Point>| {
            point.is_some_and(|it| takes_ko(board, color, it))
        };
        let is_short = next.liberties(point).len() == 1;
        if misreads_ladder(board, &next, color, point, best, reply) {
            Kind::Ladder
        } else if game.ko().is_some()
            || takes_ko(board, color, best)
            || takes_ko(board, color, Some(point))
        {
            Kind::Ko
        } else if is_short && after.hold(color, point) < 0.0 {
            Kind::SelfAtari
        } else if takes_ko(&next, color.opponent(), reply) {
            Kind::Ko
        } else {
            fate(board, color, [before, after, end]).unwrap_or(if is_endgame {
                Kind::Endgame
            } else {
                Kind::Other
            })
        }
    }
}

/// Whether the move takes one stone, and could be taken back in the same way.
fn takes_ko(board: &Board, color: Color, point: Point) -> bool {
    let is_enemy = |it| board.get(it) == Some(color.opponent());
    let removed = board.removed_by(color, point);
    removed.len() == 1 && !removed.contains(point) && board.size().neighbors(point).all(is_enemy)
}

/// It runs into a ladder, chases a chain that gets away, leaves a ladder to the opponent or misses one.
fn misreads_ladder(
    board: &Board,
    next: &Board,
    color: Color,
    point: Point,
    best: Option<Point>,
    reply: Option<Point>,
) -> bool {
    let is_in_atari = |it| board.get(it) == Some(color) && board.liberties(it).len() == 1;
    let runs = || next.liberties(point).len() == 2 && ladder::hunt(next, point).catches;
    let catches = |board, color, point: Option<Point>| {
        let chases = point.map(|it| ladder::begun_by(board, color, it)).unwrap_or_default();
        chases.iter().any(|it| it.catches && it.steps >= 3)
    };
    board.size().neighbors(point).any(is_in_atari) && runs()
        || ladder::begun_by(board, color, point).iter().any(|it| !it.catches && it.steps >= 2)
        || catches(next, color.opponent(), reply)
        || catches(board, color, best)
}

/// The mover's stones that it weakens, and that are or will be dead; or the opponent's that it lets out of danger.
fn fate(board: &Board, color: Color, [before, after, end]: [&Sight; 3]) -> Option<Kind> {
    let fall = |point| before.hold(color, point) - after.hold(color, point);
    let changed = |owner, is_dead: &dyn Fn(Point) -> bool| -> Bitset {
        board.stones(owner).iter().filter(|&it| fall(it) >= CHANGE_OF_FATE && is_dead(it)).collect()
    };
    let lost = changed(color, &|it| after.hold(color, it).min(end.hold(color, it)) < 0.0);
    let freed = changed(color.opponent(), &|it| before.hold(color, it) > -0.25);
    let sum = |points: Bitset| points.iter().map(fall).filter(|&it| it > 0.1).sum::<f32>();
    if (lost | freed).len() < 2 || sum(lost | freed) < SHARE_OF_STONES * sum(board.size().area()) {
        return None;
    }
    let racing = |stones: Bitset, against: Bitset| {
        let is_racing = |chain: &Bitset| {
            chain.len() >= 3
                && chain.adjacent().intersects(against)
                && (chain.adjacent() & board.empty()).len() <= LIBERTIES_IN_A_RACE
        };
        stones.components().any(|it| is_racing(&it))
    };
    let [less, more] = [sum(lost).min(sum(freed)), sum(lost).max(sum(freed))];
    Some(if 2.0 * less >= more && racing(lost, freed) && racing(freed, lost) {
        Kind::CapturingRace
    } else if sum(lost) >= sum(freed) {
        Kind::GroupDied
    } else {
        Kind::GroupLetLive
    })
}

#[cfg(test)]
mod tests {
    use oteai_core::diagram::Diagram;
    use oteai_core::{Komi, Rules};

    use super::*;
    use crate::game::review::Standing;

    /// Black's move. The stones on the `swing` points are Black's before it, and White's after.
    fn kind(diagram: &str, played: &str, [best, reply]: [&str; 2], swing: &str) -> Kind {
        let board = diagram.parse::<Diagram>().unwrap().board;
        let game = Game::from_position(board, Color::Black, Rules::Chinese, Komi::ZERO);
        let swing = swing.split_whitespace().map(|it| board.chain(it.parse().unwrap()));
        let swing = swing.fold(Bitset::EMPTY, |all, it| all | it);
        let sight = |mv: &str, hold: f32| {
            let points = oteai_gtp::wire::reading_order(board.size()).filter_map(Move::point);
            let ownership =
                points.map(|it| if swing.contains(it) { hold } else { -0.01 }).collect();
            let standing = Standing { win_rate: 0.5, score: None };
            Sight {
                standing,
                line: vec![mv.parse().unwrap()],
                others: Vec::new(),
                size: board.size(),
                ownership,
            }
        };
        Kind::of(
            &game,
            played.parse().unwrap(),
            [&sight(best, 1.0), &sight(reply, -1.0), &sight(reply, -1.0)],
            false,
        )
    }

    #[test]
    fn a_ladder_is_misread_by_running_chasing_or_missing_it() {
        let ladder = |prey: &str, hunter: &str, breaker: &str, atari: &str| {
            let diagram = "
                . . . . . . .
                . . h . . . .
                . h p a . . .
                . h . . . . .
                . . . . . . .
                . . . . . b .
                . . . . . . .";
            diagram
                .replace('p', prey)
                .replace('h', hunter)
                .replace('b', breaker)
                .replace('a', atari)
        };
        let far = ["G7", "G6"];
        assert_eq!(kind(&ladder("X", "O", ".", "O"), "C4", far, ""), Kind::Ladder);
        assert_eq!(kind(&ladder("X", "O", "X", "O"), "C4", far, ""), Kind::Other);
        assert_eq!(kind(&ladder("O", "X", "O", "."), "D5", far, ""), Kind::Ladder);
        assert_eq!(kind(&ladder("O", "X", ".", "."), "D5", far, ""), Kind::Other);
        assert_eq!(kind(&ladder("O", "X", ".", "."), "G7", ["D5", "G6"], ""), Kind::Ladder);
        assert_eq!(kind(&ladder("X", "O", ".", "."), "G7", ["G6", "D5"], ""), Kind::Ladder);
    }

    #[test]
    fn the_stones_that_change_hands_tell_the_other_kinds() {
        let diagram = "
            . O X O X . .
            . O X O X . .
            . O X O X . .
            . . . . . X O
            . . . . X O .
            X X . . . X O
            . . . . . . .";
        let kind = |played, best, swing| kind(diagram, played, [best, "A4"], swing);
        assert_eq!(kind("D1", "B4", "A2"), Kind::GroupDied);
        assert_eq!(kind("D1", "B4", "B7"), Kind::GroupLetLive);
        assert_eq!(kind("D1", "B4", "C7 D7"), Kind::CapturingRace);
        assert_eq!(kind("D1", "G3", ""), Kind::Ko);
        assert_eq!(kind("pass", "B4", "A2"), Kind::EarlyPass);
        assert_eq!(kind("D1", "B4", ""), Kind::Other);
        assert_eq!(self::kind(". O .\n. . .\n. . .", "A3", ["B2", "A2"], ""), Kind::SelfAtari);
    }
}
