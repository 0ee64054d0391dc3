//! Fail-soft principal variation search.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use pathozero_rules::{Game, Outcome, Seat};

use super::Heuristic;
use super::score::Score;
use crate::memory::{Killers, Transpositions, promote};

/// From this depth on, judging each move to put them in order saves more than it costs.
const ORDERED_DEPTH: u8 = 2;

/// The deadline passed, or the search was told to stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutOfTime;

/// The scores that still matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy, Debug)]
struct Window {
    alpha: Score,
    beta: Score,
}

/// The best move that a node has found so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Best<M> {
    pub chosen: M,
    pub score: Score,
}

#[derive(Clone, Copy, Debug)]
struct Entry<M> {
    depth: u8,
    at_least: Score,
    at_most: Score,
    chosen: M,
}

/// The search for one move, through all its iterations.
pub(super) struct Search<'a, G: Game, H> {
    heuristic: &'a mut H,
    deadline: Option<Instant>,
    stop: &'a AtomicBool,
    table: Transpositions<Entry<G::Move>>,
    killers: Killers<G::Move>,
}

impl<'a, G: Game, H: Heuristic<G>> Search<'a, G, H> {
    pub fn new(heuristic: &'a mut H, deadline: Option<Instant>, stop: &'a AtomicBool) -> Self {
        let (table, killers) = (Transpositions::default(), Killers::default());
        Self { heuristic, deadline, stop, table, killers }
    }

    /// Searches `moves` in their order, and keeps `best` up to date even if time runs out.
    pub fn root(
        &mut self,
        position: &G,
        moves: &[G::Move],
        depth: u8,
        best: &mut Best<G::Move>,
    ) -> Result<(), OutOfTime> {
        let everything = Window { alpha: Score::LOWEST, beta: -Score::LOWEST };
        self.try_moves(position, moves, depth, everything, best)
    }

    /// Sorts `moves` by how good they look at first sight. Equal ones keep their order.
    pub fn order(&mut self, position: &G, moves: &mut [G::Move]) -> Result<(), OutOfTime> {
        let seat = position.mover();
        // Any estimate fails high in this window, which saves the test for a win in one.
        let none = Window { alpha: Score::LOWEST, beta: Score::LOWEST };
        let mut scored = Vec::with_capacity(moves.len());
        for &candidate in &*moves {
            let next = position.after(candidate);
            let score = self.node(&next, 0, none)?;
            scored.push((if next.mover() == seat { score } else { -score }, candidate));
        }
        scored.sort_by_key(|&(score, _)| Reverse(score));
        moves.iter_mut().zip(scored).for_each(|(place, (_, candidate))| *place = candidate);
        Ok(())
    }

    /// The score of `position` for its mover: exact within the window, and a bound outside it.
    fn node(&mut self, position: &G, depth: u8, window: Window) -> Result<Score, OutOfTime> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.stop.load(Ordering::Relaxed) {
            return Err(OutOfTime);
        }
        if let Some(outcome) = position.outcome() {
            return Ok(Score::ended(outcome, position.turns_played(), position.mover()));
        }
        if depth == 0 {
            let estimate = Score::estimated(self.heuristic.value(position));
            // A win in one could only raise a score that is high enough already.
            let win = (estimate < window.beta).then(|| win_in_one(position)).flatten();
            return Ok(win.map_or(estimate, |win| win.score));
        }
        win_in_one(position)
            .map_or_else(|| self.expand(position, depth, window), |win| Ok(win.score))
    }

    fn expand(&mut self, position: &G, depth: u8, window: Window) -> Result<Score, OutOfTime> {
        let known = self.table.get(position);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth) {
            if entry.at_least >= window.beta || entry.at_least == entry.at_most {
                return Ok(entry.at_least);
            }
            if entry.at_most <= window.alpha {
                return Ok(entry.at_most);
            }
        }

        let mut moves = position.legal_moves();
        if depth >= ORDERED_DEPTH {
            self.order(position, &mut moves)?;
        }
        self.killers.promote(depth, &mut moves);
        if let Some(entry) = known {
            promote(&mut moves, entry.chosen);
        }

        let mut best = Best { chosen: moves[0], score: Score::LOWEST };
        self.try_moves(position, &moves, depth, window, &mut best)?;
        let Best { chosen, score } = best;
        let at_least = if score > window.alpha { score } else { Score::LOWEST };
        let at_most = if score < window.beta { score } else { -Score::LOWEST };
        self.table.insert(position, Entry { depth, at_least, at_most, chosen });
        Ok(score)
    }

    fn try_moves(
        &mut self,
        position: &G,
        moves: &[G::Move],
        depth: u8,
        mut window: Window,
        best: &mut Best<G::Move>,
    ) -> Result<(), OutOfTime> {
        let seat = position.mover();
        for (place, &candidate) in moves.iter().enumerate() {
            let next = position.after(candidate);
            // After the first move, a null window shows cheaply that most others are no better.
            let scouts = place > 0 && depth > 1;
            let narrow = Window { beta: window.alpha.next(), ..window };
            let mut score = self.child(&next, seat, depth, if scouts { narrow } else { window })?;
            if scouts && window.alpha < score && score < window.beta {
                score = self.child(&next, seat, depth, window)?;
            }
            if place == 0 || score > best.score {
                *best = Best { chosen: candidate, score };
            }
            if score >= window.beta {
                self.killers.record(depth, candidate);
                break;
            }
            window.alpha = window.alpha.max(score);
        }
        Ok(())
    }

    /// The score of `next` for the seat that moved there with `depth` left.
    fn child(
        &mut self,
        next: &G,
        seat: Seat,
        depth: u8,
        window: Window,
    ) -> Result<Score, OutOfTime> {
        if next.mover() == seat {
            return self.node(next, depth - 1, window);
        }
        let flipped = Window { alpha: -window.beta, beta: -window.alpha };
        Ok(-self.node(next, depth - 1, flipped)?)
    }
}

/// A move that wins at once, which nothing can beat.
pub(super) fn win_in_one<G: Game>(position: &G) -> Option<Best<G::Move>> {
    let (chosen, mover) = (position.winning_move()?, position.mover());
    let score = Score::ended(Outcome::Win(mover), position.turns_played() + 1, mover);
    Some(Best { chosen, score })
}
