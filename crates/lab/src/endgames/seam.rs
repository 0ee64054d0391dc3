//! The endgames in one game.

use std::borrow::Cow;

use pathozero_data::{GameId, Policy, Proved, Sample};
use pathozero_inference::solver::{OutOfNodes, Solver};
use pathozero_rules::{Game, History, Outcome};

use super::{Census, Kind};

/// A position that takes more nodes than this to prove is passed over.
const NODES_PER_PROOF: u64 = 2_000_000;
/// Deep proofs are dear, and rare far from a game's end. They are sought only up to this many moves
/// before the point at which perfect play would have met them.
const SLACK_MOVES: usize = 4;

/// A proved position.
#[derive(Debug)]
pub(super) struct Endgame<G: Game> {
    pub kind: Kind,
    /// The key that its symmetric forms share.
    pub key: u64,
    /// How many moves of its game lead to it.
    pub moves: usize,
    pub sample: Sample<G>,
}

/// A source game, and the endgames in it.
#[derive(Debug)]
pub(super) struct Seam<'a, G: Game> {
    /// The game's place in its source.
    pub number: u64,
    pub game: Cow<'a, History<G>>,
    pub endgames: Vec<Endgame<G>>,
}

impl<'a, G: Game> Seam<'a, G> {
    /// Looks for the kinds of which some are `wanted`. What it finds of one kind does not depend on
    /// the others, since each proof has a solver of its own.
    pub fn prospect(number: u64, game: Cow<'a, History<G>>, wanted: &Census) -> Self {
        let id = GameId::of(&game);
        let mut endgames = Vec::new();
        // Before the first turn there may be set-up choices, which a depth must not count.
        let in_play = game.steps().enumerate().filter(|(_, (at, _))| at.turns_played() > 0);
        for (played, (position, _)) in in_play {
            let moves_left = game.moves().len() - played;
            let is_sought = |&kind: &Kind| {
                let depth = usize::from(kind.claim().depth);
                let is_near = depth == 1 || moves_left <= 2 * depth + SLACK_MOVES;
                wanted[kind] > 0 && kind.mover == position.mover() && is_near
            };
            let prove = |kind| {
                let sample = proved_sample(&position, kind, id).ok()??;
                Some(Endgame { kind, key: position.canonical_key(), moves: played, sample })
            };
            endgames.extend(Kind::all().filter(is_sought).find_map(prove));
        }
        Self { number, game, endgames }
    }
}

fn proved_sample<G: Game>(
    position: &G,
    kind: Kind,
    game: GameId,
) -> Result<Option<Sample<G>>, OutOfNodes> {
    let (mut solver, claim) = (Solver::new(NODES_PER_PROOF), kind.claim());
    if !solver.confirms(position, claim)? {
        return Ok(None);
    }
    let policy = match kind.proved() {
        Proved::Win(1) => Policy::WinsNow,
        Proved::Win(_) => Policy::AnyOf(solver.winning_moves(position, claim)?),
        Proved::Loss(_) => Policy::None,
    };
    let outcome = Outcome::Win(claim.winner);
    Ok(Some(Sample {
        game,
        position: position.clone(),
        policy,
        value: outcome.value().for_mover(kind.mover),
        outcome,
        proved: Some(kind.proved()),
    }))
}
