//! Wins that go as a position like this one was won.
//!
//! This is Kawano's simulation (1996). A model only suggests moves, and each is proved anew.

use pathozero_rules::Game;

use super::{Attack, Strategy};

/// An imitation cannot be paused, so this bounds how far a search overshoots its limits.
const LARGEST_MODEL: u32 = 256;

/// The answers to the replies on either side of this one. Moves that sort together are alike.
pub(super) fn neighbours<M: Ord + Copy>(
    answers: &[(M, Strategy<M>)],
    reply: M,
) -> impl Iterator<Item = &Strategy<M>> {
    let place = answers.partition_point(|&(listed, _)| listed < reply);
    answers[place.saturating_sub(1)..answers.len().min(place + 1)].iter().map(|(_, answer)| answer)
}

impl<G: Game> Attack<'_, G> {
    /// The smallest of the `models` whose move the attacker can make here.
    pub fn best_model<'m>(
        &self,
        position: &G,
        models: impl Iterator<Item = &'m Strategy<G::Move>>,
    ) -> Option<&'m Strategy<G::Move>> {
        let mut best: Option<&Strategy<_>> = None;
        for model in models.filter(|_| position.mover() == self.attacker) {
            // Asking the rules costs the most, so it comes last.
            if best.map_or(model.size() <= LARGEST_MODEL, |best| model.size() < best.size())
                && matches!(*model.branches(), [(choice, _)] if position.is_legal(choice))
            {
                best = Some(model);
            }
        }
        best
    }

    /// A win that goes as a `model` does, whose first move is legal here.
    pub fn imitate(
        &mut self,
        position: &G,
        model: &Strategy<G::Move>,
    ) -> Option<Strategy<G::Move>> {
        if model.size() > LARGEST_MODEL || position.mover() != self.attacker {
            return None;
        }
        let last_node = self.prover.nodes + 6 * u64::from(model.size()) + 5;
        self.follow(position, model, last_node)
    }

    fn follow(
        &mut self,
        position: &G,
        model: &Strategy<G::Move>,
        last_node: u64,
    ) -> Option<Strategy<G::Move>> {
        let (choice, then) = model.branches().first()?;
        let next = position.after(*choice);
        if !self.faces_defender(&next) || self.prover.nodes > last_node {
            return None;
        }
        let (models, mut answers) = (then.branches(), Vec::<(_, Strategy<_>)>::new());
        let most_defences = if models.is_empty() { 0 } else { 3 * models.len() + 10 };
        self.prover.nodes += 1;
        for reply in self.defences(&next, most_defences)? {
            let latest = answers.last().map(|(_, answer)| answer);
            let answer = self.answer(
                &next.after(reply),
                neighbours(models, reply).chain(latest),
                last_node,
            )?;
            answers.push((reply, answer));
        }
        let then = Strategy::answering(answers);
        if then.size() > 1 {
            self.prover.table.insert(&next, self.attacker, &then);
        }
        Some(Strategy::playing(*choice, then))
    }

    /// Tries the shorter way first, which keeps a proof small.
    pub fn answer<'m>(
        &mut self,
        position: &G,
        models: impl Iterator<Item = &'m Strategy<G::Move>>,
        last_node: u64,
    ) -> Option<Strategy<G::Move>> {
        if position.mover() != self.attacker || position.outcome().is_some() {
            return None;
        }
        let model = self.best_model(position, models);
        let [short, long] = [true, false].map(|short| model.filter(|it| (it.size() == 1) == short));
        short
            .and_then(|model| self.follow(position, model, last_node))
            .or_else(|| self.win_in_two(position))
            .or_else(|| self.follow(position, long?, last_node))
    }
}
