//! A game on any board that shows a network's inputs after every move.

use oteai_core::{Game, Move};

use super::{Planes, Stepped};
use crate::Inputs;
use crate::position::{Position, Spot};

/// It gives what [`Inputs::of`] and [`Game::legal_points`] would, several times as fast.
#[derive(Clone)]
pub(super) struct Observed {
    game: Game,
    position: Position,
    inputs: Inputs,
}

impl Observed {
    pub(super) fn new(game: Game) -> Observed {
        Observed { position: Position::from_game(&game), game, inputs: Inputs::default() }
    }
}

impl Stepped for Observed {
    const PLANES: Planes = Planes::Network;

    fn restart(&mut self, empty: &Game) {
        *self = Observed::new(empty.clone());
    }

    fn moves(&self) -> usize {
        self.game.moves().len()
    }

    fn game(&self, _: &Game) -> Game {
        self.game.clone()
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) -> bool {
        let last = self.game.moves().last().map_or(Spot::PASS, |&(_, mv)| Spot::of_move(mv));
        self.game.play(self.game.to_play(), mv).expect("the move was checked");
        // The fast position can neither make a suicide nor remember one.
        match Spot::of_move(mv) {
            spot if self.position.can_play(spot) && self.position.last() == last => {
                self.position.play(spot)
            }
            _ => self.position = Position::from_game(&self.game),
        }
        self.game.is_over()
    }

    fn observe(&mut self, _: &Game, planes: &mut [u8], globals: &mut [f32], legal: &mut [bool]) {
        let Observed { game, position, inputs } = self;
        let (size, mover) = (game.size(), game.to_play());
        inputs.set_game(game, position);
        inputs.unpack(planes);
        globals.copy_from_slice(&inputs.globals);
        legal
            .iter_mut()
            .zip(&inputs.planes)
            .for_each(|(legal, &bits)| *legal = Inputs::is_open(bits));
        legal[size.points()] = true;
        // The fast position knows neither superko nor suicide.
        let mut doubtful = game.vacated(mover);
        if game.rules().allows_suicide() {
            let barred = position.empties().iter().filter(|&&spot| !position.is_legal(spot));
            barred.for_each(|spot| doubtful.insert(spot.point()));
        }
        for point in doubtful {
            legal[Inputs::index(size, point.into())] = game.check(mover, point).is_ok();
        }
    }
}
