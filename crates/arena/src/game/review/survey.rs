//! From a judge's opinions of a game's positions to what each move lost, and to the mistakes.

use oteai_core::{Color, Game, Move, Point, Size, sgf::Record};

use super::{Judged, Kind, Mistake, PHASES, Standing, phase};

/// A game is decided once one side has this chance, and leads by this share of the points that are
/// still open, from there to the end.
const DECIDED: (f64, f64) = (0.95, 0.75);
/// Without a score, the chance alone must tell.
const DECIDED_BY_CHANCE: f64 = 0.99;
/// Two moves are about the same thing if they are this near, and lose their points in places this
/// alike, by the cosine. The second numbers hold if the same move was better.
const GAPS: (usize, usize) = (8, 16);
const LIKENESS: (f32, f32) = (0.4, 0.2);
/// A mistake begins with the first move that lost this share of what its worst one did.
const SHARE_OF_THE_WORST: f64 = 0.5;
/// Another move is as good as the best if it loses at most this share of what the mistake did.
const AS_GOOD: f64 = 0.25;

/// A judge's opinion of a position. Its figures are Black's.
pub(crate) struct Sight {
    pub(crate) standing: Standing,
    /// The best move, and what would follow.
    pub(crate) line: Vec<Move>,
    pub(crate) others: Vec<(Move, Standing)>,
    pub(crate) size: Size,
    /// Row by row from the top left.
    pub(crate) ownership: Vec<f32>,
}

impl Sight {
    /// From -1 to 1.
    pub(super) fn hold(&self, color: Color, point: Point) -> f32 {
        let black =
            self.ownership[(self.size.get() - 1 - point.row()) * self.size.get() + point.col()];
        if color == Color::Black { black } else { -black }
    }

    /// The side that is too far ahead for the rest to matter.
    fn sure_winner(&self) -> Option<Color> {
        let Standing { win_rate, score } = self.standing;
        let (leader, chance) =
            if win_rate > 0.5 { (Color::Black, win_rate) } else { (Color::White, 1.0 - win_rate) };
        let open: f32 = self.ownership.iter().map(|it| 1.0 - it.abs()).sum();
        let is_sure = match score {
            Some(lead) => chance >= DECIDED.0 && lead.abs() >= DECIDED.1 * f64::from(open),
            None => chance >= DECIDED_BY_CHANCE,
        };
        is_sure.then_some(leader)
    }
}

/// A move that a player chose.
pub(crate) struct Step {
    /// From 1.
    pub(crate) number: usize,
    /// Its positions, as places among the sights.
    pub(crate) before: usize,
    pub(crate) after: usize,
}

pub(crate) struct Survey<'a> {
    pub(crate) record: &'a Record,
    pub(crate) steps: Vec<Step>,
    pub(crate) sights: Vec<Sight>,
}

impl Survey<'_> {
    fn sights(&self, at: usize) -> [&Sight; 2] {
        [self.steps[at].before, self.steps[at].after].map(|it| &self.sights[it])
    }

    /// One for each step.
    pub(crate) fn moves(&self) -> Vec<Judged> {
        let end = self.sights.last().expect("a move was played");
        let winner = end.sure_winner();
        let undecided =
            self.sights.iter().rposition(|it| winner.is_none() || it.sure_winner() != winner);
        let last_stone =
            self.record.moves().iter().rposition(|it| it.1 != Move::Pass).map_or(0, |it| it + 1);
        let (mut moves, mut set_up) = (Vec::new(), 0);
        let walked = self.record.walk::<crate::Error>(|at| {
            if at.played == 0 {
                set_up = at.game.board().occupied().len();
            }
            let Some(step) = self.steps.get(moves.len()).filter(|it| it.number == at.played + 1)
            else {
                return Ok(());
            };
            let ((color, played), [before, after]) =
                (self.record.moves()[at.played], self.sights(moves.len()));
            let mut judged = Judged {
                number: step.number,
                color,
                played,
                line: before.line.clone(),
                answers: Vec::new(),
                before: before.standing,
                after: after.standing,
                counts: undecided.is_some_and(|last| step.before <= last)
                    && (played != Move::Pass
                        || is_unfinished(at.game, before, step.number > last_stone)),
                phase: phase(at.game.size(), set_up + at.played),
                kind: Kind::Other,
            };
            if judged.is_costly() {
                judged.kind = Kind::of(
                    at.game,
                    played,
                    [before, after, end],
                    judged.phase == PHASES.len() - 1,
                );
                let is_as_good = |it: &&(Move, Standing)| {
                    it.0 != played
                        && before.standing.fall_to(it.1, color) <= AS_GOOD * judged.cost()
                };
                let others = before.others.iter().filter(is_as_good).map(|it| it.0);
                judged.answers = [before.line[0]].into_iter().chain(others).collect();
            }
            moves.push(judged);
            Ok(())
        });
        walked.expect("the record has been replayed");
        moves
    }

    /// The worst first. The costliest move that is left gathers those about the same thing.
    pub(crate) fn mistakes(&self, moves: &[Judged]) -> Vec<Mistake> {
        let stakes = Vec::from_iter(
            moves
                .iter()
                .enumerate()
                .map(|(at, it)| it.is_costly().then(|| self.stake(at, it.color))),
        );
        let mut is_free = Vec::from_iter(stakes.iter().map(Option::is_some));
        let mut worst_first = Vec::from_iter((0..moves.len()).filter(|&at| is_free[at]));
        worst_first.sort_by(|&a, &b| moves[b].cost().total_cmp(&moves[a].cost()));
        let is_same = |a: usize, b: usize| {
            let (Some(one), Some(other), gap) = (&stakes[a], &stakes[b], a.abs_diff(b)) else {
                return false;
            };
            let likeness: f32 = one.iter().zip(other).map(|(a, b)| a * b).sum();
            goes_on(&moves[a], &moves[b])
                || gap <= GAPS.0 && likeness >= LIKENESS.0
                || gap <= GAPS.1 && likeness >= LIKENESS.1 && moves[a].line[0] == moves[b].line[0]
        };
        let mut mistakes = Vec::new();
        for worst in worst_first {
            if !std::mem::take(&mut is_free[worst]) {
                continue;
            }
            let mut members = vec![worst];
            let directions: [&mut dyn Iterator<Item = usize>; 2] =
                [&mut (0..worst).rev(), &mut (worst + 1..moves.len())];
            for direction in directions {
                // Lesser moves belong to it only between greater ones.
                let (mut edge, mut lesser) = (worst, Vec::new());
                for at in direction {
                    if at.abs_diff(edge) > GAPS.1 {
                        break;
                    }
                    if is_free[at] && is_same(edge, at) {
                        lesser.push(at);
                        if moves[at].cost() >= SHARE_OF_THE_WORST * moves[worst].cost()
                            || goes_on(&moves[edge], &moves[at])
                        {
                            edge = at;
                            members.append(&mut lesser);
                        }
                    }
                }
                // Nor are they mistakes of their own.
                lesser.iter().for_each(|&at| is_free[at] = false);
            }
            members.iter().for_each(|&at| is_free[at] = false);
            members.sort_unstable();
            mistakes.extend(
                Color::BOTH.into_iter().filter_map(|color| Mistake::of(color, &members, moves)),
            );
        }
        mistakes.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        mistakes
    }

    /// Where a move lost its points, as a vector of length 1.
    fn stake(&self, at: usize, color: Color) -> Vec<f32> {
        let [before, after] = self.sights(at);
        let fall = |point| (before.hold(color, point) - after.hold(color, point) - 0.05).max(0.0);
        let falls = Vec::from_iter(before.size.area().iter().map(fall));
        let length = falls.iter().map(|it| it * it).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        falls.into_iter().map(|it| it / length).collect()
    }
}

/// Whether two moves are one side's, and it keeps on passing or playing out a ladder.
fn goes_on(one: &Judged, other: &Judged) -> bool {
    (one.color, one.kind) == (other.color, other.kind)
        && matches!(one.kind, Kind::Ladder | Kind::EarlyPass)
        && one.number.abs_diff(other.number) <= 4
}

/// Whether there is more to play for than neutral points. It takes more to blame a pass that ends the game.
fn is_unfinished(game: &Game, sight: &Sight, is_closing: bool) -> bool {
    let open = game.board().empty().iter().filter(|&it| sight.hold(Color::Black, it).abs() < 0.5);
    open.count() >= if is_closing { 2 * game.size().get() } else { game.size().get() }
}

impl Mistake {
    /// One side's part in some moves about one thing, if that is great enough.
    fn of(color: Color, members: &[usize], moves: &[Judged]) -> Option<Mistake> {
        let own = || members.iter().map(|&at| &moves[at]).filter(|it| it.color == color);
        let (first, worst) = (own().next()?, own().map(Judged::cost).fold(0.0, f64::max));
        // Points that the opponent gives back are lost only once.
        let deepest = own().map(|it| first.before.fall_to(it.after, color)).fold(0.0, f64::max);
        let loss = own().map(Judged::cost).sum::<f64>().min(deepest).max(worst);
        let weight = |kind: Kind| {
            let cost: f64 = own().filter(|it| it.kind == kind).map(Judged::cost).sum();
            cost * kind.weight()
        };
        let kind = own().map(|it| it.kind).max_by(|&a, &b| weight(a).total_cmp(&weight(b)))?;
        let at = members.iter().copied().find(|&at| moves[at].color == color)?;
        (loss >= 2.0 * first.least_cost()).then(|| Mistake {
            at,
            members: members.to_vec(),
            kind,
            loss,
        })
    }
}
