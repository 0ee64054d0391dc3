//! What the opponent could do after each move of the tokens. A position's inputs need that, and
//! soon afterwards so do its moves, so each thread remembers it for the positions that it has encoded.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::outlook::{Detail, Outlook};
use super::pressure::Attack;
use super::race::{Costs, Crossings, Race};
use crate::turn::TokenMove;
use crate::{Cells, Game, Position};

/// More than the leaves that one thread has in hand.
const REMEMBERED_POSITIONS: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reply {
    pub tokens: TokenMove,
    /// The best that the opponent's routes then leave, as it sees them, if the encoder shows that.
    pub costs: Costs,
    /// The cells that they could mark.
    pub reach: Cells,
    /// How many of its vectors have a route, and how many have one that wins.
    pub choices: u8,
    pub wins: u8,
}

/// Most positions have no more moves of the tokens that a piece can follow. The rest are not remembered.
pub(super) type Replies = ArrayVec<Reply, 12>;

/// What is remembered of a position.
#[derive(Clone)]
struct Memory {
    /// That of the encoder.
    version: u32,
    position: Position,
    crossings: [Crossings; 2],
    replies: Replies,
    attacks: Option<Vec<Attack>>,
}

thread_local! {
    static REMEMBERED: RefCell<Vec<Option<Memory>>> = const { RefCell::new(Vec::new()) };
}

#[inline(always)]
pub(super) fn reply_to(tokens: TokenMove, position: &Position, opponent: &Outlook) -> Reply {
    let vectors = position.panel().after(tokens).vectors();
    let [choices, wins] =
        [opponent.walkable(), opponent.winning()].map(|some| (some & vectors).len() as u8);
    let costs =
        if opponent.detail == Detail::Counted { opponent.costs(vectors) } else { Costs::default() };
    Reply { tokens, costs, reach: opponent.reach(vectors), choices, wins }
}

/// `race` is the mover's.
#[inline(always)]
pub(super) fn remember(version: u32, race: &Race<'_>, replies: Replies, attacks: Vec<Attack>) {
    with_place(race.position, |place| {
        let (position, crossings) = (*race.position, [race.own, race.opposing]);
        *place = Some(Memory { version, position, crossings, replies, attacks: Some(attacks) });
    });
}

/// The mover's race, and its replies and attacks unless another position has taken their place. The
/// attacks are given only once.
pub(super) fn recall(
    version: u32,
    position: &Position,
) -> (Race<'_>, Replies, Option<Vec<Attack>>) {
    with_place(position, |place| match place {
        Some(known) if known.version == version && known.position == *position => {
            let (side, [own, opposing]) = (position.side_to_move(), known.crossings);
            (Race { position, side, own, opposing }, known.replies.clone(), known.attacks.take())
        }
        _ => (Race::of_mover(position), Replies::new(), None),
    })
}

fn with_place<T>(position: &Position, visit: impl FnOnce(&mut Option<Memory>) -> T) -> T {
    REMEMBERED.with_borrow_mut(|remembered| {
        if remembered.is_empty() {
            remembered.resize(REMEMBERED_POSITIONS, None);
        }
        visit(&mut remembered[position.key() as usize % REMEMBERED_POSITIONS])
    })
}
