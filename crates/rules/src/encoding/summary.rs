//! The best that the mover's choices come to, for the value's sake. The policy sees them one by one.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use super::outlook::Outlook;
use super::pressure::Attack;
use super::race::{Costs, DEAREST, Race};
use super::replies::{Replies, reply_to};
use crate::Cells;
use crate::board::Vectors;

/// How far the mover's token can hold back the reply.
pub(super) struct Choices {
    pub replies: Replies,
    /// The moves of the tokens that a piece can follow.
    pub count: usize,
    /// Those that leave the opponent no win.
    pub safe: usize,
    /// Those that leave one, but with which the mover can raise its cost.
    pub parries: usize,
    pub mildest: Costs,
    pub fewest_replies: u8,
    pub fewest_wins: u8,
    /// The cells that the opponent could mark after each of them, and after any.
    sure_reach: Cells,
    possible_reach: Cells,
}

impl Choices {
    #[inline(always)]
    pub fn new(race: &Race<'_>, mover: &Outlook, opponent: &Outlook) -> Self {
        let mut all = Self {
            replies: Replies::new(),
            count: 0,
            safe: 0,
            parries: 0,
            mildest: Costs { own: 0, opposing: DEAREST },
            fewest_replies: u8::MAX,
            fewest_wins: u8::MAX,
            sure_reach: Cells::ALL,
            possible_reach: Cells::NONE,
        };
        let (position, panel) = (race.position, race.position.panel());
        let allowed = if position.setup_step().is_none() { panel.vectors() } else { Vectors::NONE };
        let blocking = mover.blocking();
        for vector in (mover.walkable() & allowed).iter() {
            for tokens in panel.moves_along(vector) {
                let reply = reply_to(tokens, position, opponent);
                all.count += 1;
                all.safe += usize::from(reply.wins == 0);
                all.parries += usize::from(reply.wins > 0 && blocking.contains(tokens.vector()));
                all.mildest.own = all.mildest.own.max(reply.costs.own);
                all.mildest.opposing = all.mildest.opposing.min(reply.costs.opposing);
                all.fewest_replies = all.fewest_replies.min(reply.choices);
                all.fewest_wins = all.fewest_wins.min(reply.wins);
                all.sure_reach = all.sure_reach & reply.reach;
                all.possible_reach |= reply.reach;
                all.replies.extend((!all.replies.is_full()).then_some(reply));
            }
        }
        all
    }

    pub fn planes(&self) -> [Cells; 2] {
        [self.sure_reach & self.possible_reach, self.possible_reach]
    }
}

/// The attacks that come in time.
pub(super) struct Pressure {
    pub count: usize,
    /// Those that leave no escape.
    pub inescapable: usize,
    pub fewest_escapes: u8,
    /// Those of the strongest.
    pub ways_out: (u8, u8),
    /// The cells that they take, and where their pieces end.
    needed: Cells,
    ends: Cells,
    /// The cells that the strongest take, and their follow-ups.
    strongest: [Cells; 2],
}

impl Pressure {
    pub const PLANES: usize = 4;

    #[inline]
    pub fn new(attacks: &[Attack]) -> Self {
        let timely = attacks.iter().filter(|attack| !attack.is_too_slow);
        let mut all = Self {
            count: 0,
            inescapable: 0,
            fewest_escapes: u8::MAX,
            ways_out: timely.clone().map(Attack::ways_out).min().unwrap_or((u8::MAX, u8::MAX)),
            needed: Cells::NONE,
            ends: Cells::NONE,
            strongest: [Cells::NONE; 2],
        };
        for attack in timely {
            all.count += 1;
            all.inescapable += usize::from(attack.escapes == 0);
            all.fewest_escapes = all.fewest_escapes.min(attack.escapes);
            all.needed |= attack.needed;
            all.ends |= attack.stride.to;
            if attack.ways_out() == all.ways_out {
                all.strongest[0] |= attack.needed;
                all.strongest[1] |= attack.follow_up;
            }
        }
        all
    }

    pub const fn planes(&self) -> [Cells; Self::PLANES] {
        [self.needed, self.ends, self.strongest[0], self.strongest[1]]
    }
}
