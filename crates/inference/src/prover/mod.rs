//! Proofs of who wins, by a best-first search that a network steers.
//!
//! This is proof-number search (Allis, van der Meulen and van den Herik, 1994) whose numbers are the
//! expected cost of a proof, as in Wu and others, *Game solving with online fine-tuning* (2023). The
//! attacker tries the move that looks cheapest to prove, and the defender the reply that looks
//! dearest, so a line that will fail fails early.
//!
//! A network only orders the work. What is proved or refuted follows from the rules alone, and
//! is remembered by the whole position, turn number and all, and never by a hash.

mod certify;
mod imitation;
mod node;
mod patterns;
mod roots;
mod search;
mod strategy;
mod table;
mod tactics;

use std::sync::Arc;
use std::time::{Duration, Instant};

use pathozero_rules::{Game, Outcome, Rng, Seat, seeded_rng};

pub use strategy::Strategy;

use crate::driver::at_once;
use crate::{Batcher, Evaluation, Evaluator};
use node::Status;
use patterns::Patterns;
use roots::{Root, Roots};
use table::Table;

/// When a prover gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Positions that are judged, searched for a win in two, or answered by imitation.
    pub nodes: Option<u64>,
    /// Time for the whole proof.
    pub time: Option<Duration>,
    /// Bytes, for a whole team. Half is for what has been proved, and the search ends when that is full. The other
    /// half is for the open lines, of which the least promising are forgotten.
    pub memory: usize,
}

impl Limits {
    /// Enough for a few minutes of one thread's work.
    pub const MEMORY: usize = 1 << 30;

    /// This many nodes, however long they take.
    pub const fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), time: None, memory: Self::MEMORY }
    }
}

/// A forced win.
#[derive(Clone, Debug)]
pub struct Win<M> {
    /// Who wins, whatever the other seat does.
    pub winner: Seat,
    /// How. There may be a faster way.
    pub strategy: Strategy<M>,
}

/// What a prover found.
#[derive(Clone, Debug)]
pub enum Finding<M> {
    /// One of the seats that it was asked about wins.
    Win(Win<M>),
    /// None of them can force a win. If it was asked about both, perfect play draws.
    NoWin,
    /// It reached a limit first.
    Open,
}

impl<M> Finding<M> {
    /// The win, if there is one.
    pub fn win(self) -> Option<Win<M>> {
        match self {
            Self::Win(win) => Some(win),
            Self::NoWin | Self::Open => None,
        }
    }
}

/// Proves positions of one game, and remembers the wins that it finds on the way.
///
/// ```
/// use pathozero_inference::Playout;
/// use pathozero_inference::prover::{Limits, Prover};
/// use pathozero_rules::{Game, Seat, toys::TicTacToe};
///
/// let corner_and_edge = TicTacToe::default().after(0).after(1);
/// let limits = Limits::nodes(1000);
/// let found = Prover::default().prove(&corner_and_edge, &Seat::BOTH, limits, &mut Playout::default());
/// assert_eq!(found.win().unwrap().winner, Seat::First);
/// ```
pub struct Prover<G: Game> {
    table: Arc<Table<G>>,
    patterns: Patterns<G::Move>,
    /// The last reply that escaped a win at once, and the last that escaped a win in two.
    killer: Option<G::Move>,
    refutation: Option<G::Move>,
    /// Varies a teammate's order of moves.
    rng: Rng,
    is_teammate: bool,
    nodes: u64,
    moves: Vec<G::Move>,
    evaluation: Evaluation,
}

/// A prover that looks for one seat's win.
struct Attack<'a, G: Game> {
    prover: &'a mut Prover<G>,
    attacker: Seat,
    first_turn: u32,
    /// That of its [root](Root::horizon).
    horizon: Option<u32>,
}

impl<G: Game> Default for Prover<G> {
    fn default() -> Self {
        Self::with(Arc::default(), 0)
    }
}

impl<G: Game> Prover<G> {
    /// A prover for another thread, which shares this one's wins and tries moves in an order of its
    /// own. `number` is not 0. What a team finds varies with its timing.
    pub fn teammate(&self, number: u64) -> Self {
        Self::with(Arc::clone(&self.table), number)
    }

    /// The nodes of all its searches.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Looks for a win by any of the `attackers`, on this thread alone.
    pub fn prove(
        &mut self,
        position: &G,
        attackers: &[Seat],
        limits: Limits,
        evaluator: &mut impl Evaluator<G>,
    ) -> Finding<G::Move> {
        self.prove_while(position, attackers, limits, evaluator, &|| true)
    }

    /// The same, which gives up as soon as it is not `wanted`.
    pub fn prove_while(
        &mut self,
        position: &G,
        attackers: &[Seat],
        limits: Limits,
        evaluator: &mut impl Evaluator<G>,
        wanted: &dyn Fn() -> bool,
    ) -> Finding<G::Move> {
        at_once(self.think(position, attackers, limits, evaluator, None, wanted))
    }

    /// The same again. A network's positions go to the `batcher`, if there is one.
    pub async fn think(
        &mut self,
        position: &G,
        attackers: &[Seat],
        limits: Limits,
        evaluator: &mut impl Evaluator<G>,
        batcher: Option<&Batcher<'_>>,
        wanted: &dyn Fn() -> bool,
    ) -> Finding<G::Move> {
        let (started, earlier_nodes, mut last_forgot) = (Instant::now(), self.nodes, None);
        let mut roots = Roots::new(position, attackers);
        // Each teammate has a share for each tree, and one for its patterns.
        let shares = roots.len() + 1;
        loop {
            let Some(&mut Root { attacker, horizon, node: ref mut root }) = roots.most_promising()
            else {
                return Finding::NoWin;
            };
            let first_turn = position.turns_played();
            Attack { prover: self, attacker, first_turn, horizon }
                .advance(root, evaluator, batcher)
                .await;
            match root.status.clone() {
                Status::Proved(strategy) => {
                    self.table.insert(position, attacker, &strategy);
                    return Finding::Win(Win { winner: attacker, strategy });
                }
                Status::Refuted => {
                    roots.refute(attacker, horizon);
                    continue;
                }
                Status::Unjudged | Status::Open => {
                    let share = limits.memory / 2 / shares / Arc::strong_count(&self.table);
                    self.patterns.keep_within(share);
                    let proved = self.table.bytes();
                    // With nothing proved since the last time, it would go round for ever.
                    if root.keep_within(share) && last_forgot.replace(proved) == Some(proved) {
                        return Finding::Open;
                    }
                }
            }
            if limits.nodes.is_some_and(|most| self.nodes - earlier_nodes >= most)
                || limits.time.is_some_and(|most| started.elapsed() >= most)
                || self.table.bytes() > limits.memory / 2
                || !wanted()
            {
                return Finding::Open;
            }
        }
    }

    fn with(table: Arc<Table<G>>, number: u64) -> Self {
        let (patterns, killer, refutation, nodes, moves, evaluation) = Default::default();
        Self {
            table,
            patterns,
            killer,
            refutation,
            rng: seeded_rng(&[number]),
            is_teammate: number > 0,
            nodes,
            moves,
            evaluation,
        }
    }
}

/// Whether `attacker` wins, if the game is over or its mover wins at once.
fn settled<G: Game>(position: &G, attacker: Seat) -> Option<bool> {
    match position.outcome() {
        Some(outcome) => Some(outcome == Outcome::Win(attacker)),
        None => position.has_winning_move().then(|| position.mover() == attacker),
    }
}
