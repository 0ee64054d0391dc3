//! Finding who wins each of many positions: by the exact solver first, and then by the prover.

mod certificates;
mod folder;
mod verdict;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_files::FileError;
use pathozero_inference::prover::{Limits, Prover, Win};
use pathozero_inference::solver::Solver;
use pathozero_inference::{Backend, Batcher, Cpu, DeviceError, Driver, Network};
use pathozero_jobs::Progress;
use pathozero_rules::certificate::Certificate;
use pathozero_rules::{Game, History, Move, Position, Seat, sgf};
use pathozero_weights::Weights;

pub use certificates::{certificates_in, read_certificates};
pub use verdict::Verdict;

/// On a GPU, fewer proofs are made at once if each would have less memory than this.
const LEAST_MEMORY: usize = 8 << 20;

/// What `pathozero solve` does.
#[derive(Clone, Copy)]
pub struct Solving<'a> {
    /// The most turns of the winner's that the exact solver looks ahead.
    pub depth: u8,
    /// How to go on from there, if at all.
    pub proving: Option<Proving<'a>>,
    /// Whether each win gets its certificate.
    pub certifies: bool,
}

/// How the prover is to search.
#[derive(Clone, Copy)]
pub struct Proving<'a> {
    /// What steers it.
    pub network: &'a Arc<Weights>,
    /// Where that runs.
    pub backend: &'a dyn Backend,
    /// For each position and thread. The memory is for all of them together.
    pub limits: Limits,
}

/// What came of one position.
#[derive(Debug)]
pub struct Solved {
    /// Who wins.
    pub verdict: Verdict,
    /// The proof, if there is one and it was asked for.
    pub certificate: Option<Certificate>,
}

/// Why solving stopped.
#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    /// The device failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// A file or folder is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// A game cannot be put in a certificate.
    #[error(transparent)]
    Record(#[from] sgf::WriteError),
}

/// One thread's part in a position. Threads that have no position of their own help with another's.
struct Order<'a> {
    game: &'a History<Position>,
    prover: Prover<Position>,
    is_leader: bool,
    is_done: Arc<AtomicBool>,
}

impl Solving<'_> {
    /// Solves the last position of each game on all threads, and hands the results to `take` in
    /// order, until it breaks or `progress` is interrupted.
    pub fn run(
        mut self,
        games: &[History<Position>],
        progress: &dyn Progress,
        mut take: impl FnMut(Solved) -> ControlFlow<()> + Send,
    ) -> Result<(), SolveError> {
        let (threads, backend) =
            (rayon::current_num_threads(), self.proving.map_or(&Cpu as _, |it| it.backend));
        let (mut team, mut at_once) = (1, threads);
        if let Some(Proving { limits, .. }) = &mut self.proving {
            team = (threads / games.len().max(1)).max(1);
            if backend.batch_size() > 1 {
                // The driver keeps two batches for each thread.
                let sets = 2 * threads;
                at_once =
                    sets * (limits.memory / LEAST_MEMORY / sets).clamp(1, backend.batch_size());
            }
            limits.memory /= at_once.min(games.len()).max(1);
        }
        let orders = games.iter().flat_map(|game| {
            let (leader, is_done) = (Prover::default(), Arc::new(AtomicBool::new(false)));
            let teammates: Vec<_> =
                (1..team as u64).map(|number| leader.teammate(number)).collect();
            let provers = std::iter::once(leader).chain(teammates).enumerate();
            provers.map(move |(place, prover)| Order {
                game,
                prover,
                is_leader: place == 0,
                is_done: Arc::clone(&is_done),
            })
        });
        progress.begin("Solving", games.len() as u64);
        let flow = Driver::new(backend).at_most(at_once).in_order(
            orders,
            progress,
            |_| (),
            async |(), mut order, batcher| {
                let (verdict, win) = self.solve(&mut order, batcher).await;
                if !order.is_leader {
                    return Some(None);
                }
                order.is_done.store(true, Ordering::Relaxed);
                batcher.is_wanted().then(|| {
                    let certificate =
                        win.filter(|_| self.certifies).map(|win| win.certificate(order.game));
                    Some(certificate.transpose().map(|certificate| Solved { verdict, certificate }))
                })
            },
            |solved| match solved {
                None => ControlFlow::Continue(()),
                Some(Err(error)) => ControlFlow::Break(Err(error)),
                Some(Ok(solved)) => {
                    progress.advance(1);
                    take(solved).map_break(Ok)
                }
            },
        )?;
        Ok(flow.break_value().unwrap_or(Ok(()))?)
    }

    async fn solve(
        &self,
        order: &mut Order<'_>,
        batcher: &Batcher<'_>,
    ) -> (Verdict, Option<Win<Move>>) {
        let position = order.game.current();
        // A depth must not count set-up choices.
        if order.is_leader && position.setup_step().is_none() {
            let mut solver = Solver::new(u64::MAX);
            if let Ok(Some(solution)) = solver.solve(position, self.depth) {
                let strategy = self
                    .certifies
                    .then(|| solver.strategy(position, solution.proof).ok())
                    .flatten();
                let win = strategy.map(|strategy| Win { winner: solution.proof.winner, strategy });
                return (Verdict::solved(position, &solution), win);
            }
        }
        let Some(Proving { network, limits, .. }) =
            self.proving.filter(|_| position.outcome().is_none())
        else {
            return (Verdict::unsearched(position), None);
        };
        let wanted = || batcher.is_wanted() && !order.is_done.load(Ordering::Relaxed);
        let (prover, network) = (&mut order.prover, &mut Network::new(Arc::clone(network)));
        let finding =
            prover.think(position, &Seat::BOTH, limits, network, Some(batcher), &wanted).await;
        (Verdict::proved(position, &finding, prover.nodes()), finding.win())
    }
}
