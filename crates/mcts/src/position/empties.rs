//! The empty points as a list, to draw from.

use super::spot::{CELLS, Grid, Spot};

/// The empty points in no order, except that the parked ones come first. A playout parks the eyes
/// that it meets, which late in a game are most of the list, and draws among the rest.
#[derive(Clone)]
pub(super) struct Empties {
    list: Grid<Spot>,
    /// Each point's index in the list.
    places: Grid<Spot>,
    count: u16,
    parked: u16,
}

impl Empties {
    pub(super) const NONE: Empties = Empties {
        list: Grid::filled(Spot::NONE),
        places: Grid::filled(Spot::NONE),
        count: 0,
        parked: 0,
    };

    #[inline(always)]
    pub(super) fn load(&mut self, other: &Empties, extent: usize) {
        self.list.load(&other.list, other.all().len());
        self.places.load(&other.places, extent);
        (self.count, self.parked) = (other.count, other.parked);
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Spot] {
        &self.list.0[..usize::from(self.count) % CELLS]
    }

    #[inline(always)]
    pub(super) fn parked(&self) -> usize {
        self.parked.into()
    }

    #[inline(always)]
    fn put(&mut self, place: Spot, spot: Spot) {
        self.list[place] = spot;
        self.places[spot] = place;
    }

    /// Moves a point to an index, and the point that was there to its old one.
    #[inline(always)]
    fn swap(&mut self, spot: Spot, index: u16) {
        self.put(self.places[spot], self.list[Spot(index)]);
        self.put(Spot(index), spot);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, spot: Spot) {
        self.put(Spot(self.count), spot);
        self.count += 1;
    }

    /// Only for a point that is not parked.
    #[inline(always)]
    pub(super) fn park(&mut self, spot: Spot) {
        self.swap(spot, self.parked);
        self.parked += 1;
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, spot: Spot) {
        if self.places[spot].0 < self.parked {
            self.parked -= 1;
            self.swap(spot, self.parked);
        }
        self.count -= 1;
        self.put(self.places[spot], self.list[Spot(self.count)]);
    }
}
