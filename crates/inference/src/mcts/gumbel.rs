//! The root of a self-play search: moves sampled without replacement, then sequential halving.

use pathozero_rules::{Game, Rng};
use rand::RngExt;
use rand::distr::Open01;

use super::completed::CompletedValues;
use super::formulas::visits_per_round;
use super::tree::{ROOT, Standing, Tree};

/// The size of a Gumbel search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gumbel {
    /// Calls to the evaluator below the root. A line that ends in a win or a loss is free.
    pub simulations: u32,
    /// How many moves are sampled, not counting those that turn out to lose by force. It is never
    /// more than the simulations. Near that number, the search is one look at each, and hardly halves.
    pub candidates: usize,
    /// The scale of σ: how far values outweigh the prior.
    pub value_scale: f32,
}

impl Default for Gumbel {
    fn default() -> Self {
        Self { simulations: 32, candidates: 28, value_scale: 0.5 }
    }
}

#[derive(Clone, Copy, Debug)]
struct Candidate<M> {
    choice: M,
    noisy_logit: f32,
    /// That and the bonus for its value, when it was last ranked.
    score: f32,
    /// The simulations still due to it in this round.
    due: u32,
    /// Its place among the root's edges, once it has been opened.
    edge: Option<usize>,
}

impl<M> Candidate<M> {
    fn standing<G: Game>(&self, tree: &Tree<G>) -> Standing {
        self.edge.map(|edge| tree.edges(ROOT)[edge].standing).unwrap_or_default()
    }
}

/// Sequential halving in progress.
#[derive(Debug)]
pub(super) struct Halving<G: Game> {
    settings: Gumbel,
    candidates: Vec<Candidate<G::Move>>,
    /// The moves that are yet to be sampled, the next one last.
    reserve: Vec<Candidate<G::Move>>,
    /// How many candidates the first round has.
    entrants: usize,
    first_round: bool,
    /// The place of the candidate that is being simulated.
    latest: Option<usize>,
}

impl<G: Game> Halving<G> {
    pub fn new(settings: Gumbel, tree: &Tree<G>, rng: &mut Rng) -> Self {
        let edges = tree.edges(ROOT);
        let entrants =
            settings.candidates.min(settings.simulations as usize).min(edges.len()).max(1);
        let due = visits_per_round(settings.simulations, entrants, entrants);
        let mut noise = || -(-rng.sample::<f32, _>(Open01).ln()).ln();
        let sampled = edges.iter().map(|edge| Candidate {
            choice: edge.choice,
            noisy_logit: edge.prior.ln() + noise(),
            score: 0.0,
            due,
            edge: None,
        });
        let mut reserve: Vec<_> = sampled.collect();
        reserve.sort_by(|a, b| a.noisy_logit.total_cmp(&b.noisy_logit));
        Self {
            settings,
            candidates: Vec::new(),
            reserve,
            entrants,
            first_round: true,
            latest: None,
        }
    }

    /// The edge to simulate next, at a root that is not proven, unless that or the choice of it
    /// must wait for a simulation that is under way.
    pub fn next(&mut self, tree: &Tree<G>) -> Option<usize> {
        self.replace_refuted(tree);
        let most_due = |all: &[Candidate<G::Move>]| all.iter().map(|it| it.due).max().unwrap_or(0);
        let mut due = most_due(&self.candidates);
        if due == 0 {
            if tree.opened(ROOT).iter().any(|edge| edge.standing.is_pending()) {
                return None;
            }
            self.halve(tree);
            due = most_due(&self.candidates);
        }
        let place = self.candidates.iter().position(|candidate| candidate.due == due);
        let place = place.expect("a root that is not proven has a candidate");
        let candidate = &mut self.candidates[place];
        if candidate.edge.is_some() && candidate.standing(tree).is_pending() {
            return None;
        }
        (self.latest, candidate.due) = (Some(place), candidate.due - 1);
        if candidate.edge.is_some() {
            return candidate.edge;
        }
        let (opened, unopened) = (tree.opened(ROOT).len(), tree.unopened(ROOT));
        // Opening it will move it up to there.
        candidate.edge = Some(opened);
        Some(opened + unopened.iter().position(|edge| edge.choice == candidate.choice)?)
    }

    /// Gives back the simulation that [`next`](Self::next) just handed out.
    pub fn refund(&mut self) {
        if let Some(latest) = self.latest {
            self.candidates[latest].due += 1;
        }
    }

    /// The move to play, at a root that is not proven.
    pub fn winner(&mut self, tree: &Tree<G>) -> G::Move {
        self.replace_refuted(tree);
        self.rank(tree);
        self.candidates[0].choice
    }

    fn replace_refuted(&mut self, tree: &Tree<G>) {
        // Only a simulation can refute a move.
        if let Some(latest) = self.latest.take()
            && self.candidates[latest].standing(tree).is_refuted()
        {
            self.candidates.remove(latest);
        }
        let wanted = if self.first_round { self.entrants } else { 1 };
        while self.candidates.len() < wanted
            && let Some(candidate) = self.reserve.pop()
        {
            self.candidates.push(candidate);
        }
    }

    fn halve(&mut self, tree: &Tree<G>) {
        self.first_round = false;
        self.rank(tree);
        let width = self.candidates.len().div_ceil(2).max(2);
        // The losers come back, best first, if all the rest are refuted.
        self.reserve.extend(self.candidates.drain(width.min(self.candidates.len())..).rev());
        let due = visits_per_round(self.settings.simulations, self.entrants, self.candidates.len());
        self.candidates.iter_mut().for_each(|candidate| candidate.due = due);
    }

    fn rank(&mut self, tree: &Tree<G>) {
        let values = CompletedValues::new(tree, self.settings.value_scale);
        for candidate in &mut self.candidates {
            candidate.score = candidate.noisy_logit + values.bonus(candidate.standing(tree));
        }
        self.candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::toys::TicTacToe;
    use pathozero_rules::{MoverValue, seeded_rng};

    use super::*;

    /// Each move's visits and the winner, where a move's value is fixed, and falls with its number.
    fn halve(simulations: u32, candidates: usize, priors: [f32; 9]) -> ([u32; 9], u8) {
        let (mut tree, start) = (Tree::default(), TicTacToe::default());
        let root = tree.add(start);
        tree.complete(&mut vec![root], MoverValue(0.0), &start.legal_moves(), &priors);
        let settings = Gumbel { simulations, candidates, value_scale: 10.0 };
        let mut halving = Halving::new(settings, &tree, &mut seeded_rng(&[1]));
        let mut visits = [0; 9];
        for _ in 0..simulations {
            let edge = halving.next(&tree).unwrap();
            let cell = tree.edges(ROOT)[edge].choice;
            visits[usize::from(cell)] += 1;
            if let Some(child) = tree.child(ROOT, edge) {
                tree.revisit(child);
            } else {
                let child = tree.open(ROOT, edge);
                tree.complete(&mut vec![child], MoverValue(0.1 * f32::from(cell)), &[], &[]);
            }
        }
        (visits, halving.winner(&tree))
    }

    /// Algorithm 2 of the paper gives each of a round's `m` moves ⌊n / (⌈log₂ m₀⌉ m)⌋ visits, or one.
    #[test]
    fn the_visits_follow_the_schedule_of_the_paper() {
        let mut priors = [1.0; 9];
        priors[0] = 1e-12;
        // Three rounds of 16: eight moves twice, four moves four times, and two moves eight times.
        assert_eq!(halve(48, 8, priors), ([0, 14, 14, 6, 6, 2, 2, 2, 2], 1));
        // Rounding down leaves simulations over, which the last two share.
        assert_eq!(halve(20, 8, priors), ([0, 6, 6, 2, 2, 1, 1, 1, 1], 1));
        // With hardly more simulations than candidates, the second round is cut short.
        assert_eq!(halve(10, 8, priors), ([0, 2, 2, 1, 1, 1, 1, 1, 1], 1));
    }

    #[test]
    fn no_more_moves_are_sampled_than_can_be_visited() {
        let priors = [1e-12, 1e-12, 1e-12, 1e-12, 1e-12, 1e-12, 1.0, 1.0, 1.0];
        assert_eq!(halve(3, 28, priors), ([0, 0, 0, 0, 0, 0, 1, 1, 1], 6));
    }
}
