//! The open lines of a proof, and what each is expected to cost. Costs are in nodes.
//!
//! The constants were fitted to the time that random set-ups of Pathogen take, and wins in four.

use pathozero_rules::{Game, MoverValue};

use super::Strategy;
use crate::Evaluation;
use crate::mcts::are_variants;

/// The log of the cost of a position that the network thinks even, and how fast it falls with the log odds.
const EVEN_LOG_COST: f32 = 4.7;
const LOG_COST_SLOPE: f32 = 0.9;
/// One that it thinks lost is hardly dearer, since it may be wrong.
const MOST_LOG_COST: f32 = 5.0;
/// Each turn from the root adds this. A network likes a slow, sure win, whose proof is large.
const LOG_COST_PER_TURN: f32 = 0.5;
/// The defences that make the defender's position as dear as the attacker's of the same value.
const USUAL_DEFENCES: f32 = 25.0;
/// A move looks dearer by its odds against the favourite, to this power.
const PRIOR_POWER: f32 = 0.55;
/// The attacker's nth likeliest [variant](Game::family) of an idea looks dearer by n to this
/// power, since variants mostly win or fail together.
const VARIANT_POWER: i32 = 2;
/// The odds against a move that has won a position like this one.
const FAVOURED_ODDS: f32 = 0.5;
/// Work that has brought no proof counts against a line by this much, so that no line takes it all.
const SUNK_SHARE: f32 = 0.5;
/// The likeliest replies are judged first, so the rest cost about this share of theirs.
const UNTRIED_SHARE: f32 = 0.25;
/// The work under a node that earns it one more move, however its children look.
const WORK_PER_ATTACK: f32 = 30.0;
const WORK_PER_DEFENCE: f32 = 20.0;
/// Keeps every cost finite, whatever a network says.
const MOST_COST: f32 = 1e15;

#[derive(Clone, Debug)]
pub(super) enum Status<M> {
    Unjudged,
    Open,
    Proved(Strategy<M>),
    /// The attacker cannot force a win.
    Refuted,
}

pub(super) struct Node<G: Game> {
    pub position: G,
    pub status: Status<G::Move>,
    /// The expected cost of what is left to prove.
    pub cost: f32,
    /// The nodes that have been spent here and below.
    pub work: f32,
    /// The cost as the network saw it, and as its pattern then corrected that.
    pub first_guess: f32,
    guess: f32,
    /// Each with its odds against, the likeliest last.
    untried: Vec<(G::Move, f32)>,
    pub open: Vec<Child<G>>,
    /// The defender's replies that have been proved to lose, in the order of their moves.
    pub answered: Vec<(G::Move, Strategy<G::Move>)>,
    /// The last sibling's strategy that did not carry over.
    pub failed_model: Strategy<G::Move>,
    /// The memory of its lists, and of those below it.
    bytes: usize,
}

pub(super) struct Child<G: Game> {
    pub choice: G::Move,
    /// Makes the attacker's unlikely moves look dearer.
    toll: f32,
    pub node: Node<G>,
}

impl<G: Game> Node<G> {
    pub const fn new(position: G) -> Self {
        Self {
            position,
            status: Status::Unjudged,
            cost: 0.5,
            work: 0.0,
            first_guess: 0.0,
            guess: 0.0,
            untried: Vec::new(),
            open: Vec::new(),
            answered: Vec::new(),
            failed_model: Strategy::AT_ONCE,
            bytes: 0,
        }
    }

    /// The lower this is, the more it deserves the attacker's next step.
    pub fn outlook(&self) -> f32 {
        self.cost + SUNK_SHARE * self.work
    }

    /// Takes a network's judgement of it and its `moves`, at so many `turns` from the root.
    pub fn open(&mut self, attacking: bool, turns: u32, moves: &[G::Move], judged: &Evaluation) {
        let Evaluation { value: MoverValue(value), logits } = judged;
        let value = if value.is_nan() { 0.0 } else { value.clamp(-0.99999, 0.99999) };
        let log_odds = 2.0 * if attacking { value.atanh() } else { -value.atanh() };
        let log_cost = (EVEN_LOG_COST - LOG_COST_SLOPE * log_odds).min(MOST_LOG_COST);
        let cost = (log_cost + LOG_COST_PER_TURN * turns as f32).exp().min(MOST_COST);
        let defences = moves.len() as f32;
        self.guess = if attacking { 1.0 + cost } else { defences * (1.0 + cost / USUAL_DEFENCES) };
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        let odds = |logit: &f32| (PRIOR_POWER * (best - logit)).min(10.0).exp();
        // Every move is kept, even if an evaluator gives too few logits.
        let odds = logits.iter().map(odds).chain(std::iter::repeat(1.0));
        self.untried = moves.iter().copied().zip(odds).collect();
        if attacking {
            self.put_off_variants();
        }
        self.untried.sort_by(|one, other| other.1.total_cmp(&one.1));
        (self.status, self.cost, self.first_guess) = (Status::Open, self.guess, self.guess);
        self.count_bytes();
    }

    /// Multiplies the cost of a node that has just been opened.
    pub fn correct(&mut self, factor: f32) {
        self.guess *= factor;
        self.cost = self.guess;
    }

    /// Puts one of its untried moves ahead of the network's favourite.
    pub fn favour(&mut self, choice: G::Move) {
        self.untried.retain(|&(untried, _)| untried != choice);
        self.untried.push((choice, FAVOURED_ODDS));
    }

    /// The place of the attacker's move that looks cheapest to prove.
    pub fn select_attack(&mut self) -> usize {
        let rank = |child: &Child<G>| child.node.outlook() * child.toll;
        let ranked = self.open.iter().map(rank).enumerate();
        let is_due = self.work > WORK_PER_ATTACK * self.open.len().pow(2) as f32;
        match ranked.min_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((best, _)) if self.untried.is_empty() => best,
            Some((best, rank)) if rank <= self.untried_attack_cost() && !is_due => best,
            _ => self.try_next(),
        }
    }

    /// The place of the defender's reply that looks dearest.
    pub fn select_defence(&mut self) -> usize {
        let costs = self.open.iter().map(|child| child.node.cost).enumerate();
        let is_due = self.work > WORK_PER_DEFENCE * (self.open.len() + self.answered.len()) as f32;
        match costs.max_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((hardest, _)) if self.untried.is_empty() || !is_due => hardest,
            _ => self.try_next(),
        }
    }

    /// Takes in what has become of the attacker's move at `place`.
    pub fn update_attack(&mut self, place: usize) {
        let Child { choice, node: Self { status, .. }, .. } = &self.open[place];
        match status {
            Status::Proved(then) => {
                self.status = Status::Proved(Strategy::playing(*choice, then.clone()));
            }
            Status::Refuted if self.open.len() == 1 && self.untried.is_empty() => {
                self.status = Status::Refuted;
            }
            Status::Refuted => drop(self.open.swap_remove(place)),
            Status::Unjudged | Status::Open => {}
        }
        let tried = self.open.iter().map(|child| child.node.cost * child.toll);
        self.cost = tried.fold(4.0 * self.untried_attack_cost(), f32::min).min(MOST_COST);
        self.count_bytes();
    }

    /// Takes in what has become of the defender's reply at `place`.
    pub fn update_defence(&mut self, place: usize) {
        let Child { choice, node: Self { status, .. }, .. } = &self.open[place];
        match status {
            Status::Proved(then) => {
                let sorted = self.answered.partition_point(|(reply, _)| reply < choice);
                self.answered.insert(sorted, (*choice, then.clone()));
                self.open.swap_remove(place);
                if self.open.is_empty() && self.untried.is_empty() {
                    self.status =
                        Status::Proved(Strategy::answering(std::mem::take(&mut self.answered)));
                    return;
                }
            }
            Status::Refuted => self.status = Status::Refuted,
            Status::Unjudged | Status::Open => {}
        }
        let open = || self.open.iter().map(|child| child.node.cost);
        let known = open().chain(self.answered.iter().map(|(_, then)| then.size() as f32));
        let mean_log =
            known.map(f32::ln).sum::<f32>() / (self.open.len() + self.answered.len()) as f32;
        let untried = self.untried.len() as f32 * (UNTRIED_SHARE * mean_log.exp()).max(1.0);
        self.cost = (0.5 + open().sum::<f32>() + untried).min(MOST_COST);
        self.count_bytes();
    }

    /// Whether it has outgrown `bytes`. If so, it forgets the lines that have had least work, down
    /// to half of that.
    pub fn keep_within(&mut self, bytes: usize) -> bool {
        let (has_outgrown, mut least_work) = (self.bytes > bytes, 2.0);
        while has_outgrown && self.bytes > bytes / 2 && least_work < 2.0 * self.work {
            self.forget_below(least_work);
            least_work *= 2.0;
        }
        has_outgrown
    }

    fn forget_below(&mut self, least_work: f32) {
        for Child { node, .. } in &mut self.open {
            if node.work < least_work {
                *node =
                    Self { cost: node.cost, work: node.work, ..Self::new(node.position.clone()) };
            } else {
                node.forget_below(least_work);
            }
        }
        self.count_bytes();
    }

    fn put_off_variants(&mut self) {
        for family in self.untried.chunk_by_mut(|one, next| are_variants::<G>(one.0, next.0)) {
            family.sort_by(|one, other| one.1.total_cmp(&other.1));
            for ((_, odds), rank) in family.iter_mut().zip(1..) {
                *odds *= (rank as f32).powi(VARIANT_POWER);
            }
        }
    }

    fn untried_attack_cost(&self) -> f32 {
        self.untried.last().map_or(f32::INFINITY, |(_, odds)| 2.0 * self.guess * odds)
    }

    fn try_next(&mut self) -> usize {
        let (choice, odds) = self.untried.pop().expect("an open node has a move left");
        self.open.push(Child {
            choice,
            toll: odds.sqrt(),
            node: Self::new(self.position.after(choice)),
        });
        self.open.len() - 1
    }

    fn count_bytes(&mut self) {
        self.bytes = self.untried.capacity() * size_of::<(G::Move, f32)>()
            + self.open.capacity() * size_of::<Child<G>>()
            + self.answered.capacity() * Strategy::<G::Move>::BYTES_PER_BRANCH
            + self.open.iter().map(|child| child.node.bytes).sum::<usize>();
    }
}
