use super::Game;

/// A game so far: where it started, and the moves since.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct History<G: Game> {
    start: G,
    moves: Vec<G::Move>,
    current: G,
}

/// A move that the position does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move is not legal in this position")]
#[non_exhaustive]
pub struct NotLegal;

impl<G: Game> History<G> {
    /// A game with no moves yet.
    pub fn new(start: G) -> Self {
        Self { current: start.clone(), start, moves: Vec::new() }
    }

    /// The first position.
    pub fn start(&self) -> &G {
        &self.start
    }

    /// The moves made.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The position after the last move.
    pub fn current(&self) -> &G {
        &self.current
    }

    /// Adds a move, unless it is not legal.
    pub fn play(&mut self, chosen: G::Move) -> Result<(), NotLegal> {
        let is_legal = self.current.is_legal(chosen);
        is_legal.then(|| self.play_unchecked(chosen)).ok_or(NotLegal)
    }

    /// Adds a move that must be legal.
    pub fn play_unchecked(&mut self, legal_move: G::Move) {
        self.current.play_unchecked(legal_move);
        self.moves.push(legal_move);
    }

    /// The game as it stood after `moves` moves, or all of it if it is shorter.
    pub fn truncated(&self, moves: usize) -> Self {
        let mut shorter = Self::new(self.start.clone());
        self.moves.iter().take(moves).for_each(|&played| shorter.play_unchecked(played));
        shorter
    }

    /// Each position, from the first to the current one.
    pub fn positions(&self) -> impl Iterator<Item = G> {
        self.steps().map(|(position, _)| position).chain([self.current.clone()])
    }

    /// Each move, with the position in which it was made.
    pub fn steps(&self) -> impl Iterator<Item = (G, G::Move)> {
        let mut position = self.start.clone();
        self.moves.iter().map(move |&played| {
            let next = position.after(played);
            (std::mem::replace(&mut position, next), played)
        })
    }
}
