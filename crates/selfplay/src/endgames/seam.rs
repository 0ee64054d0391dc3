//! The endgames in one game.

use std::borrow::Cow;

use pathozero_data::{GameId, Policy, Proved, Sample};
use pathozero_inference::Network;
use pathozero_inference::solver::{OutOfNodes, Proof, Solver};
use pathozero_jobs::Wanted;
use pathozero_rules::{Game, History, Outcome, Seat};

use super::{Census, Kind, deep};

/// A position that takes more nodes than this to prove is passed over.
const NODES_PER_PROOF: u64 = 2_000_000;
/// The most deep endgames of one kind from a game, whose positions are much alike.
const DEEP_PER_GAME: usize = 2;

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
    /// How many moves of its game lead towards it.
    pub moves: usize,
    /// The moves of a proof that go on from there to it, if it is not in the game itself.
    pub line: Vec<G::Move>,
    pub sample: Sample<G>,
}

impl<G: Game> Endgame<G> {
    /// The play that leads to it, where `game` is its source.
    pub fn history(&self, game: &History<G>) -> History<G> {
        let mut history = game.truncated(self.moves);
        self.line.iter().for_each(|&played| history.play_unchecked(played));
        history
    }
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
    /// finds of one kind does not depend on the others, since no search shares its memory.
    pub fn prospect(
        number: u64,
        game: Cow<'a, History<G>>,
        missing: &Census,
        reach: Reach,
        guide: &mut Network,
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
                    && kind.proved().is_exact()
                    && kind.mover == position.mover()
                    && reach.covers(kind.claim(), moves_left, game.current().outcome())
            };
            let prove = |kind| {
                let sample = proved_sample(&position, kind, id).ok()??;
                Some(Endgame {
                    kind,
                    key: position.canonical_key(),
                    moves: played,
                    line: Vec::new(),
                    sample,
                })
            };
            endgames.extend(Kind::all().filter(is_sought).find_map(prove));
        }
        for winner in Seat::BOTH {
            let is_sought = |kind: &Kind| {
                missing[*kind] > 0 && !kind.proved().is_exact() && kind.claim().winner == winner
            };
            let has_lost = game.current().outcome() == Some(Outcome::Win(winner.opponent()));
            if has_lost || !Kind::all().any(|kind| is_sought(&kind)) {
                continue;
            }
            let mut taken = Census::default();
            for found in deep::prospect(&game, winner, guide, wanted)? {
                let kind =
                    found.proved().and_then(|proved| Kind::of(proved, found.position.mover()));
                if let Some(kind) =
                    kind.filter(|kind| is_sought(kind) && taken[*kind] < DEEP_PER_GAME)
                {
                    taken[kind] += 1;
                    let sample = sample(&found.position, kind, id, found.policy(guide));
                    let key = found.position.canonical_key();
                    endgames.push(Endgame {
                        kind,
                        key,
                        moves: found.moves,
                        line: found.line,
                        sample,
                    });
                }
            }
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
        _ => Policy::None,
    };
    Ok(Some(sample(position, kind, game, policy)))
}

fn sample<G: Game>(position: &G, kind: Kind, game: GameId, policy: Policy<G::Move>) -> Sample<G> {
    let outcome = Outcome::Win(kind.claim().winner);
    Sample {
        end: None,
        game,
        position: position.clone(),
        policy,
        value: outcome.value().for_mover(kind.mover),
        outcome,
        proved: Some(kind.proved()),
    }
}
