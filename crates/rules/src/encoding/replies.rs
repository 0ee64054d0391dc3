//! What the opponent could do after each move of the tokens. A position's inputs need that, and
//! soon afterwards so do its moves, so each thread remembers it for the positions that it has encoded.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use multiversion::multiversion;

use super::outlook::Outlook;
use super::race::{Costs, Crossings, Race};
use crate::turn::TokenMove;
use crate::{Cells, Game, Position};

/// More than the leaves that one thread has in hand.
const REMEMBERED_POSITIONS: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reply {
    pub tokens: TokenMove,
    /// The best that the opponent's routes then leave, as it sees them.
    pub costs: Costs,
    /// The cells that they could mark.
    pub reach: Cells,
}

/// Most positions have no more moves of the tokens that a piece can follow. The rest are not remembered.
pub(super) type Replies = ArrayVec<Reply, 12>;

/// What is remembered of a position.
#[derive(Clone)]
struct Memory {
    position: Position,
    crossings: [Crossings; 2],
    replies: Replies,
}

thread_local! {
    static REMEMBERED: RefCell<Vec<Option<Memory>>> = const { RefCell::new(Vec::new()) };
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn reply_to(tokens: TokenMove, position: &Position, opponent: &Outlook) -> Reply {
    let vectors = position.panel().after(tokens).vectors();
    Reply { tokens, costs: opponent.costs(vectors), reach: opponent.reach(vectors) }
}

/// `race` is the mover's.
pub(super) fn remember(race: &Race<'_>, replies: Replies) {
    let (position, crossings) = (*race.position, [race.own, race.opposing]);
    with_place(race.position, |place| *place = Some(Memory { position, crossings, replies }));
}

/// The mover's race, and the replies unless another position has taken their place.
pub(super) fn recall(position: &Position) -> (Race<'_>, Replies) {
    with_place(position, |place| match place {
        Some(Memory { position: known, crossings: [own, opposing], replies })
            if known == position =>
        {
            let (side, own, opposing) = (position.side_to_move(), *own, *opposing);
            (Race { position, side, own, opposing }, replies.clone())
        }
        _ => (Race::of_mover(position), Replies::new()),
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
