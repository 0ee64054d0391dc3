//! Endgames beyond the exact solver's reach, from the prover's strategies.

use pathozero_data::{Policy, Proved};
use pathozero_inference::Network;
use pathozero_inference::prover::{Limits, Prover, Win};
use pathozero_jobs::Wanted;
use pathozero_rules::{Game, History, Rng, Seat, seeded_rng};
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

/// For each position of a game, and for each move of a position that is labelled.
const NODES_PER_PROOF: u64 = 3000;
const NODES_PER_MOVE: u64 = 24;
/// The lines that are drawn from a game's earliest proof.
const LINES: usize = 3;

/// A position of a game or of a proof, and how it is won.
pub(super) struct Found<G: Game> {
    /// How many moves of the game lead towards it.
    pub moves: usize,
    /// The moves of a proof that go on from there.
    pub line: Vec<G::Move>,
    pub position: G,
    pub win: Win<G::Move>,
}

/// The positions at the end of a game from which `winner` is proved to win, the earliest first, and
/// then some lines of the earliest proof.
pub(super) fn prospect<G: Game>(
    game: &History<G>,
    winner: Seat,
    guide: &mut Network,
    wanted: Wanted<'_>,
) -> Option<Vec<Found<G>>> {
    // Before the first turn there may be set-up choices, which a depth must not count.
    let is_in_play = |position: &G| position.turns_played() > 0 && position.outcome().is_none();
    let positions: Vec<_> = game.positions().enumerate().filter(|(_, at)| is_in_play(at)).collect();
    let mut prover = Prover::default();
    let wins = positions.into_iter().rev().map_while(|(moves, position)| {
        let win = prover
            .prove_while(&position, &[winner], Limits::nodes(NODES_PER_PROOF), guide, wanted)
            .win()?;
        Some(Found { moves, line: Vec::new(), position, win })
    });
    let mut found: Vec<_> = wins.collect();
    found.reverse();
    let rng = &mut seeded_rng(&[game.current().key()]);
    for _ in 0..LINES {
        let first = found.first().and_then(|earliest| earliest.next(rng));
        found.extend(std::iter::successors(first, |earlier| earlier.next(rng)));
    }
    let mut seen = FxHashSet::default();
    found.retain(|it| seen.insert(it.position.clone()));
    wanted().then_some(found)
}

impl<G: Game> Found<G> {
    /// The result for the mover.
    pub fn proved(&self) -> Option<Proved> {
        let depth = self.win.strategy.depth().try_into().ok()?;
        let wins = self.win.winner == self.position.mover();
        Some(if wins { Proved::WinWithin(depth) } else { Proved::LossWithin(depth) })
    }

    /// The moves that a short search proves to win or to lose. Of the others it says nothing.
    pub fn policy(&self, guide: &mut Network) -> Policy<G::Move> {
        let Self { position, win: Win { winner, strategy }, .. } = self;
        if *winner != position.mover() {
            return Policy::None;
        }
        let (mut prover, mut winners, mut losers) = (Prover::default(), Vec::new(), Vec::new());
        for choice in position.legal_moves() {
            if strategy.choice(position) == Some(choice) {
                winners.push(choice);
                continue;
            }
            let found = prover.prove(
                &position.after(choice),
                &Seat::BOTH,
                Limits::nodes(NODES_PER_MOVE),
                guide,
            );
            if let Some(win) = found.win() {
                if win.winner == *winner { &mut winners } else { &mut losers }.push(choice);
            }
        }
        Policy::Partial { winners, losers }
    }

    /// One move on in its proof. A defence is drawn by the size of its answer, so it is a stubborn one.
    fn next(&self, rng: &mut Rng) -> Option<Self> {
        let branches = self.win.strategy.branches();
        let (played, then) =
            branches.choose_weighted(rng, |(_, then)| u64::from(then.size())).ok()?;
        Some(Self {
            moves: self.moves,
            line: [&self.line[..], &[*played]].concat(),
            position: self.position.after(*played),
            win: Win { winner: self.win.winner, strategy: then.clone() },
        })
    }
}
