//! Finding eyes along a row.

use super::{Lanes, Line, Plane};

/// Walks along a row. At an edge the one line beside it stands for both, which gives the right
/// eyes: there one bad diagonal counts as two. With `STRICT`, an empty diagonal is bad too.
pub(super) struct Eyes<'a, L, const STRICT: bool> {
    size: usize,
    own: [&'a Line<L>; 3],
    enemy: [&'a Line<L>; 2],
    left: Column<L>,
    here: Column<L>,
}

/// What three points, one above the other, mean to an eye beside or among them.
#[derive(Clone, Copy)]
struct Column<L> {
    /// The middle is own, and not both of the others are bad.
    walls: L,
    /// One of the others is bad.
    flawed: L,
    /// Both of the others are own.
    roofs: L,
}

impl<'a, L: Lanes, const STRICT: bool> Eyes<'a, L, STRICT> {
    #[inline(always)]
    pub(super) fn new(own: &'a Plane<L>, enemy: &'a Plane<L>, row: usize, size: usize) -> Self {
        let (below, above) =
            (if row > 1 { row - 1 } else { 2 }, if row < size { row + 1 } else { size - 1 });
        let none = Column { walls: L::ZERO, flawed: L::ZERO, roofs: L::ZERO };
        let mut eyes = Eyes {
            size,
            own: [&own[below], &own[row], &own[above]],
            enemy: [&enemy[below], &enemy[above]],
            left: none,
            here: none,
        };
        (eyes.left, eyes.here) = (eyes.column(1), eyes.column(0));
        eyes
    }

    #[inline(always)]
    fn column(&self, col: usize) -> Column<L> {
        let [below, middle, above] = [self.own[0][col], self.own[1][col], self.own[2][col]];
        let roofs = below & above;
        if STRICT {
            return Column { walls: middle & (below | above), flawed: roofs.not(), roofs };
        }
        let [below, above] = [self.enemy[0][col], self.enemy[1][col]];
        Column { walls: middle.without(below & above), flawed: below | above, roofs }
    }

    /// Whether the point is an eye, if it is empty. The columns must be asked in order.
    #[inline(always)]
    pub(super) fn at(&mut self, col: usize) -> L {
        let right = if col + 1 < self.size { self.column(col + 1) } else { self.left };
        let eye = (self.here.roofs & self.left.walls & right.walls)
            .without(self.left.flawed & right.flawed);
        (self.left, self.here) = (self.here, right);
        eye
    }
}
