//! How to win from a position, against any defence.

use std::sync::Arc;

use pathozero_rules::Game;

/// The winner's move, or each of the loser's replies, with the strategy from there. Clones share it.
///
/// It leaves out what the rules show: a move that wins at once, and the replies that allow one.
#[derive(Debug)]
pub struct Strategy<M>(Option<Arc<Branches<M>>>);

#[derive(Debug)]
struct Branches<M> {
    /// In the order of their moves.
    all: Box<[(M, Strategy<M>)]>,
    size: u32,
    depth: u16,
}

impl<M> Clone for Strategy<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<M: Copy + Ord> Strategy<M> {
    /// The strategy where there is nothing left to say.
    pub const AT_ONCE: Self = Self(None);

    /// The memory for one branch, and for a move that answers it.
    pub(super) const BYTES_PER_BRANCH: usize =
        2 * size_of::<(M, Self)>() + size_of::<Branches<M>>() + 48;

    /// The winner makes this move.
    pub fn playing(choice: M, then: Self) -> Self {
        let (size, depth) = (then.size(), then.depth().saturating_add(1));
        Self(Some(Arc::new(Branches { all: Box::new([(choice, then)]), size, depth })))
    }

    /// The loser is to move, and these are all its replies that do not lose at once.
    pub fn answering(mut replies: Vec<(M, Self)>) -> Self {
        let Some(depth) = replies.iter().map(|(_, then)| then.depth()).max() else {
            return Self::AT_ONCE;
        };
        let size = replies.iter().map(|(_, then)| then.size()).fold(1, u32::saturating_add);
        replies.sort_unstable_by_key(|&(reply, _)| reply);
        Self(Some(Arc::new(Branches { all: replies.into(), size, depth })))
    }

    /// The winner's one move, or the loser's replies.
    pub fn branches(&self) -> &[(M, Self)] {
        self.0.as_ref().map_or(&[], |branches| &branches.all)
    }

    /// The most moves of the winner's that it takes, counted as the [solver](crate::solver) does.
    pub fn depth(&self) -> u16 {
        self.0.as_ref().map_or(1, |branches| branches.depth)
    }

    /// The loser's positions in it, or 1 if there are none.
    pub fn size(&self) -> u32 {
        self.0.as_ref().map_or(1, |branches| branches.size)
    }

    /// The move to make, in its position, if the winner is to move there.
    pub fn choice<G: Game<Move = M>>(&self, position: &G) -> Option<M> {
        self.branches().first().map(|&(choice, _)| choice).or_else(|| position.winning_move())
    }

    /// The strategy after the winner's [`choice`](Self::choice), or after any reply of the loser's.
    pub fn after(&self, played: M) -> Self {
        let place = self.branches().binary_search_by_key(&played, |&(listed, _)| listed);
        place.map_or(Self::AT_ONCE, |place| self.branches()[place].1.clone())
    }

    /// The play from its position against the longest defence, to the end of the game.
    pub fn main_line<G: Game<Move = M>>(&self, position: &G) -> Vec<M> {
        let (mut position, mut strategy, mut line) = (position.clone(), self.clone(), Vec::new());
        while position.outcome().is_none() {
            let longest =
                strategy.branches().iter().max_by_key(|(_, then)| (then.depth(), then.size()));
            let played = longest.map(|&(played, _)| played).or_else(|| position.winning_move());
            let played = played.unwrap_or_else(|| position.legal_moves()[0]);
            (position, strategy) = (position.after(played), strategy.after(played));
            line.push(played);
        }
        line
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.branches(), other.branches())
    }
}
