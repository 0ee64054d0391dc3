//! Wins in two moves, which the rules show without a network.

use pathozero_rules::Game;

use super::{Attack, Strategy, settled};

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
                _ => {
                    self.prover.killer = Some(reply);
                    return None;
                }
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
            // Variants mostly share the defence that was one too many.
            !self.prover.killer.is_some_and(|reply| self.holds_out(&next, reply))
                && self.faces_defender(&next)
                && self.defences(&next, 0).is_some()
        });
        Some(Strategy::playing(choice?, Strategy::AT_ONCE))
    }

    /// A win in two after each of the defender's replies. The one that last held out is tried first.
    pub fn answer_in_two(&mut self, position: &G) -> Option<Strategy<G::Move>> {
        let mut tried = match self.prover.refutation.filter(|&it| self.holds_out(position, it)) {
            Some(reply) => Some((reply, self.answer(&position.after(reply), [].iter(), u64::MAX)?)),
            None => None,
        };
        let mut answers = Vec::<(_, Strategy<_>)>::new();
        for reply in self.defences(position, usize::MAX)? {
            let known = tried.take_if(|(first, _)| *first == reply).map(|(_, answer)| answer);
            let latest = answers.last().map(|(_, answer)| answer).into_iter();
            let Some(answer) =
                known.or_else(|| self.answer(&position.after(reply), latest, u64::MAX))
            else {
                self.prover.refutation = Some(reply);
                return None;
            };
            answers.push((reply, answer));
        }
        Some(Strategy::answering(answers))
    }

    /// Whether a reply from elsewhere is legal here, and does not lose at once.
    fn holds_out(&self, position: &G, reply: G::Move) -> bool {
        position.is_legal(reply) && settled(&position.after(reply), self.attacker) != Some(true)
    }

    /// Whether the defender is to move, and cannot win at once.
    pub fn faces_defender(&self, position: &G) -> bool {
        position.mover() != self.attacker && settled(position, self.attacker).is_none()
    }
}
