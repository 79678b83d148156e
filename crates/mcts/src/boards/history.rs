//! A game's moves, with enough of each position to rule out its return at a glance.

use oteai_core::Move;

pub(super) const PAGE: usize = 16;

/// For Black and for White: the number of its stones, and their fold.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub(super) count: [u16; 2],
    pub(super) fold: [u16; 2],
}

/// Each list of numbers is one vector.
#[derive(Clone, Copy)]
struct Page {
    counts: [[u16; PAGE]; 2],
    folds: [[u16; PAGE]; 2],
    moves: [Move; PAGE],
    /// The most stones that each side had on the pages before.
    most_before: [u16; 2],
}

impl Page {
    const BLANK: Page = Page {
        counts: [[0; PAGE]; 2],
        folds: [[0; PAGE]; 2],
        moves: [Move::Pass; PAGE],
        most_before: [0; 2],
    };
}

/// Its last page is held in place. Thousands of lists on the heap would miss the cache at every step.
#[derive(Clone)]
pub(super) struct History {
    len: usize,
    last: Page,
    full: Vec<Page>,
}

impl Default for History {
    fn default() -> Self {
        History { len: 0, last: Page::BLANK, full: Vec::new() }
    }
}

impl History {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn clear(&mut self) {
        (self.len, self.last) = (0, Page::BLANK);
        self.full.clear();
    }

    /// Adds a move, with the position before it.
    #[inline(always)]
    pub(super) fn push(&mut self, census: Census, mv: Move) {
        let (page, at) = (&mut self.last, self.len % PAGE);
        for side in 0..2 {
            (page.counts[side][at], page.folds[side][at]) = (census.count[side], census.fold[side]);
        }
        (page.moves[at], self.len) = (mv, self.len + 1);
        if at == PAGE - 1 {
            let most =
                |side: usize| page.counts[side].into_iter().fold(page.most_before[side], u16::max);
            let next = Page { most_before: [most(0), most(1)], ..Page::BLANK };
            self.full.push(std::mem::replace(page, next));
        }
    }

    #[inline(always)]
    fn page(&self, number: usize) -> &Page {
        self.full.get(number).unwrap_or(&self.last)
    }

    /// The folds before a move.
    pub(super) fn folds(&self, at: usize) -> [u16; 2] {
        self.page(at / PAGE).folds.each_ref().map(|it| it[at % PAGE])
    }

    pub(super) fn move_at(&self, at: usize) -> Move {
        self.page(at / PAGE).moves[at % PAGE]
    }

    pub(super) fn moves(&self) -> impl DoubleEndedIterator<Item = Move> {
        (0..self.len).map(|at| self.move_at(at))
    }

    /// The moves before which a side may have had its stones of `now`, and one more.
    #[inline(always)]
    pub(super) fn with_one_more(&self, side: usize, now: Census, mut each: impl FnMut(usize)) {
        let (wanted, fold) = (now.count[side] + 1, now.fold[side]);
        for number in (0..=self.full.len()).rev() {
            let page = self.page(number);
            let is_near = |at: usize| {
                let flipped = page.folds[side][at] ^ fold;
                (page.counts[side][at] == wanted) & (flipped & flipped.wrapping_sub(1) == 0)
            };
            let mut near = (0..PAGE).fold(0u16, |bits, at| bits | u16::from(is_near(at)) << at);
            while near != 0 {
                each(number * PAGE + near.trailing_zeros() as usize);
                near &= near - 1;
            }
            if page.most_before[side] < wanted {
                return;
            }
        }
    }
}
