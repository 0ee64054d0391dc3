//! Wins that are found without a network: in two moves, or as a position like this one was won.
//!
//! The second is Kawano's simulation (1996). A model only suggests moves, and each is proved anew.

use pathozero_rules::Game;

use super::{Attack, Strategy, settled};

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
    /// The replies that do not lose at once, of a defender who cannot win at once, unless they are
    /// more than `most`, or one of them ends the attack.
    pub fn defences(&mut self, position: &G, most: usize) -> Option<Vec<G::Move>> {
        self.prover.moves.clear();
        position.append_defences(&mut self.prover.moves);
        let mut defences = Vec::new();
        for &reply in &self.prover.moves {
            match settled(&position.after(reply), self.attacker) {
                Some(true) => {}
                None if defences.len() < most => defences.push(reply),
                _ => return None,
            }
        }
        Some(defences)
    }

    /// A move of the attacker's after which every reply loses at once.
    pub fn win_in_two(&mut self, position: &G) -> Option<Strategy<G::Move>> {
        self.prover.nodes += 1;
        let mut threats = Vec::new();
        position.append_threats(&mut threats);
        let choice = threats.into_iter().find(|&choice| {
            let next = position.after(choice);
            self.faces_defender(&next) && self.defences(&next, 0).is_some()
        });
        Some(Strategy::playing(choice?, Strategy::AT_ONCE))
    }

    /// Whether the defender is to move, and cannot win at once.
    fn faces_defender(&self, position: &G) -> bool {
        position.mover() != self.attacker && settled(position, self.attacker).is_none()
    }

    /// The smallest of the `models` whose move the attacker can make here.
    pub fn best_model<'m>(
        &self,
        position: &G,
        models: impl Iterator<Item = &'m Strategy<G::Move>>,
    ) -> Option<&'m Strategy<G::Move>> {
        let fits = |model: &&Strategy<_>| {
            model.size() <= LARGEST_MODEL
                && matches!(*model.branches(), [(choice, _)] if position.is_legal(choice))
        };
        let mut models: Vec<_> = models.filter(|_| position.mover() == self.attacker).collect();
        models.sort_by_key(|model| model.size());
        models.into_iter().find(fits)
    }

    /// A win that goes as a `model` does, whose first move is legal here.
    pub fn imitate(
        &mut self,
        position: &G,
        model: &Strategy<G::Move>,
    ) -> Option<Strategy<G::Move>> {
        (model.size() <= LARGEST_MODEL).then_some(())?;
        let last_node = self.prover.nodes + 3 * u64::from(model.size()) + 5;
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
    fn answer<'m>(
        &mut self,
        position: &G,
        models: impl Iterator<Item = &'m Strategy<G::Move>>,
        last_node: u64,
    ) -> Option<Strategy<G::Move>> {
        if position.mover() != self.attacker {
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
