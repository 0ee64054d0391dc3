//! The endgames in one game.

use std::borrow::Cow;

use pathozero_data::{GameId, Policy, Proved, Sample};
use pathozero_inference::solver::{OutOfNodes, Proof, Solver};
use pathozero_jobs::Wanted;
use pathozero_rules::{Game, History, Outcome};

use super::{Census, Kind};

/// A position that takes more nodes than this to prove is passed over.
const NODES_PER_PROOF: u64 = 2_000_000;

/// Where in a game proofs are sought. Deep ones are dear, and rare far from its end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reach {
    /// Only the winner's wins, up to a turn before it began to force the end. Another game is
    /// cheaper than a longer search.
    Narrow,
    /// Both sides' wins, up to two turns earlier and at depth 1 anywhere, since games are scarce.
    Wide,
}

impl Reach {
    fn covers(self, claim: Proof, moves_left: usize, outcome: Option<Outcome>) -> bool {
        let is_within = |spare_turns| moves_left <= 2 * (usize::from(claim.depth) + spare_turns);
        match self {
            Self::Narrow => outcome == Some(Outcome::Win(claim.winner)) && is_within(1),
            Self::Wide => claim.depth == 1 || is_within(2),
        }
    }
}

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
    /// Looks for the kinds of which some are `missing`, unless the game stops being wanted. What it
    /// finds of one kind does not depend on the others, since each proof has a solver of its own.
    pub fn prospect(
        number: u64,
        game: Cow<'a, History<G>>,
        missing: &Census,
        reach: Reach,
        wanted: Wanted<'_>,
    ) -> Option<Self> {
        let id = GameId::of(&game);
        let mut endgames = Vec::new();

        // Before the first turn there may be set-up choices, which a depth must not count.
        let is_in_play = |position: &G| position.turns_played() > 0 && position.outcome().is_none();
        for (played, position) in game.positions().enumerate().filter(|(_, at)| is_in_play(at)) {
            if !wanted() {
                return None;
            }
            let moves_left = game.moves().len() - played;
            let is_sought = |&kind: &Kind| {
                missing[kind] > 0
                    && kind.mover == position.mover()
                    && reach.covers(kind.claim(), moves_left, game.current().outcome())
            };
            let prove = |kind| {
                let sample = proved_sample(&position, kind, id).ok()??;
                Some(Endgame { kind, key: position.canonical_key(), moves: played, sample })
            };
            endgames.extend(Kind::all().filter(is_sought).find_map(prove));
        }
        Some(Self { number, game, endgames })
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
        end: None,
        game,
        position: position.clone(),
        policy,
        value: outcome.value().for_mover(kind.mover),
        outcome,
        proved: Some(kind.proved()),
    }))
}
