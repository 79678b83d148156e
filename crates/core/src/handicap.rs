//! Handicap stones: the fixed points of GTP 2, and the limits of free placement.

use crate::{Bitset, Board, Color, Point, Size};

/// Why handicap stones cannot be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HandicapError {
    /// The board has no fixed points for that many stones.
    #[error("a {size}x{size} board cannot hold a fixed handicap of {stones}; {}", fixed_range(*size))]
    NoFixedPoints {
        /// The board's size.
        size: Size,
        /// The stones asked for.
        stones: u32,
    },
    /// Free placement needs two stones, and must leave a point empty.
    #[error("a free handicap on {size}x{size} has 2 to {} stones, not {stones}", max_free(*size))]
    BadCount {
        /// The board's size.
        size: Size,
        /// The stones asked for.
        stones: u32,
    },
    /// A stone is off the board.
    #[error("the handicap stone at {0} is off the board")]
    OffBoard(Point),
    /// A point is named twice.
    #[error("the handicap stone at {0} is given twice")]
    Repeated(Point),
    /// Stones have been played already.
    #[error("handicap stones go on an empty board")]
    BoardNotEmpty,
}

fn fixed_range(size: Size) -> String {
    match max_fixed(size) {
        0 => "fixed handicaps need a board of 7x7 or more".to_string(),
        most => format!("it takes 2 to {most} stones"),
    }
}

/// The largest fixed handicap: 9 on odd boards from 9x9, 4 on 7x7 and even boards, 0 below 7x7.
pub fn max_fixed(size: Size) -> u32 {
    match size.get() {
        ..7 => 0,
        lines if lines == 7 || lines % 2 == 0 => 4,
        _ => 9,
    }
}

/// The largest free handicap, which leaves one point empty.
pub fn max_free(size: Size) -> u32 {
    size.points() as u32 - 1
}

/// The points that GTP 2 specifies for 2 to [`max_fixed`] stones.
pub fn fixed(size: Size, stones: u32) -> Result<Vec<Point>, HandicapError> {
    if !(2..=max_fixed(size)).contains(&stones) {
        return Err(HandicapError::NoFixedPoints { size, stones });
    }
    let low = if size.get() >= 13 { 3 } else { 2 };
    let (middle, high) = (size.get() / 2, size.get() - 1 - low);
    let corners = [(low, low), (high, high), (low, high), (high, low)];
    let sides = [(low, middle), (high, middle), (middle, low), (middle, high)];
    let centre = (stones >= 5 && stones % 2 == 1).then_some((middle, middle));
    let around = stones as usize - usize::from(centre.is_some());
    let points = corners.into_iter().chain(sides).take(around).chain(centre);
    Ok(points.map(|(col, row)| Point::new(col, row)).collect())
}

/// The points that are marked on a board: nine on large odd boards, five on small ones.
pub fn star_points(size: Size) -> Bitset {
    let stars = max_fixed(size).min(if size.get() < 15 { 5 } else { 9 });
    fixed(size, stars).into_iter().flatten().collect()
}

/// An empty board with these black stones on it.
pub(crate) fn board_with(size: Size, stones: &[Point]) -> Result<Board, HandicapError> {
    let count = u32::try_from(stones.len()).unwrap_or(u32::MAX);
    if !(2..=max_free(size)).contains(&count) {
        return Err(HandicapError::BadCount { size, stones: count });
    }
    let mut board = Board::new(size);
    for &point in stones {
        if !size.contains(point) {
            return Err(HandicapError::OffBoard(point));
        }
        if board.get(point).is_some() {
            return Err(HandicapError::Repeated(point));
        }
        board.set(point, Some(Color::Black));
    }
    Ok(board)
}
