//! Between whole moves and the decisions that spell them.

use arrayvec::ArrayVec;

use super::{Move, WholeTurn};
use crate::{Action, Game, Phase, Position, Refusal, Side, Turn};

/// The decisions of one move.
pub type Decisions = ArrayVec<Action, 12>;

/// Decisions that are not a legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    /// The rule that was broken.
    pub refusal: Refusal,
    /// The index of the decision that broke it, unless the move as a whole did.
    pub decision: Option<usize>,
}

impl From<Refusal> for IllegalMove {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, decision: None }
    }
}

impl Position {
    /// Makes the move that `decisions` spell: a set-up choice or a whole turn. An illegal one changes nothing.
    pub fn play(&mut self, side: Side, decisions: &[Action]) -> Result<Move, IllegalMove> {
        Refusal::GameOver.when(self.outcome().is_some())?;
        let in_setup = self.setup_step().is_some();
        Refusal::SetupUnfinished.when(in_setup && decisions.len() > 1)?;
        Refusal::WrongSide.when(side != self.side_to_move())?;
        let at = |index| move |refusal| IllegalMove { refusal, decision: Some(index) };
        if in_setup {
            let &choice = decisions.first().ok_or(Refusal::TooFewDecisions)?;
            return self.choose(choice).map(|()| Move::Setup(choice)).map_err(at(0));
        }
        let mut turn = Turn::new(self)?;
        for (index, &action) in decisions.iter().enumerate() {
            turn.decide(action).map_err(at(index))?;
        }
        let whole = turn.finished().ok_or(Refusal::TooFewDecisions)?;
        self.play_unchecked(whole);
        Ok(whole)
    }

    /// Decisions that spell a move, if it is legal.
    pub fn decisions(&self, wanted: Move) -> Option<Decisions> {
        let decisions = match wanted {
            Move::Setup(choice) => Decisions::from_iter([choice]),
            Move::Pass => Decisions::from_iter([Action::Panel(self.panel().token)]),
            Move::Turn(whole) => spell(&Turn::new(self).ok()?, whole, &Decisions::new())?,
        };
        ({ *self }.play(self.side_to_move(), &decisions) == Ok(wanted)).then_some(decisions)
    }
}

/// Searches for the decisions that finish `turn` as `wanted`.
fn spell(turn: &Turn, wanted: WholeTurn, so_far: &Decisions) -> Option<Decisions> {
    let fits = |&action: &Action| match turn.phase() {
        Phase::Panel => action == Action::Panel(wanted.token),
        Phase::Rotation => action == Action::Panel(wanted.opposing_token),
        Phase::Piece => action == Action::Board(wanted.from),
        Phase::Marker => wanted.markers().any(|cell| action == Action::Board(cell)),
        Phase::Step | Phase::Over => true,
    };
    if let Some(whole) = turn.finished() {
        return (whole == Move::Turn(wanted)).then(|| so_far.clone());
    }
    turn.legal().filter(fits).find_map(|action| {
        let (mut turn, mut so_far) = (*turn, so_far.clone());
        turn.decide(action).ok()?;
        so_far.push(action);
        spell(&turn, wanted, &so_far)
    })
}
