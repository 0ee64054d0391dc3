//! Set-ups that chance makes, or finishes.

use crate::{Action, Game, History, Move, Position, Refusal, Rng, Rules, Terrain};

/// Begins set-ups, on a given or a generated terrain.
#[derive(Clone, Debug, Default)]
pub struct SetupGenerator {
    /// The terrain, or `None` for a generated one.
    pub terrain: Option<Terrain>,
    /// The first of the nine choices.
    pub opening: Vec<Action>,
    /// The rule options.
    pub rules: Rules,
}

impl SetupGenerator {
    /// Generated terrains to try before the opening is taken to fit none.
    const ATTEMPTS: usize = 1000;

    /// A game that stops after the opening, or the choice that is refused and why.
    pub fn open(&self, rng: &mut Rng) -> Result<History<Position>, (Action, Refusal)> {
        if let Some(terrain) = self.terrain {
            return self.open_on(terrain);
        }
        let mut attempt = || self.open_on(Terrain::random(rng));
        (1..Self::ATTEMPTS).find_map(|_| attempt().ok()).map_or_else(attempt, Ok)
    }

    fn open_on(&self, terrain: Terrain) -> Result<History<Position>, (Action, Refusal)> {
        let mut game = History::new(Position::new(terrain, self.rules));
        for &choice in &self.opening {
            { *game.current() }.choose(choice).map_err(|refusal| (choice, refusal))?;
            game.play_unchecked(Move::Setup(choice));
        }
        Ok(game)
    }
}

/// Makes uniform choices for what is left of a game's set-up.
pub fn finish_setup(game: &mut History<Position>, rng: &mut Rng) {
    while game.current().setup_step().is_some() {
        game.play_unchecked(game.current().random_move(rng));
    }
}
