//! Between whole moves and the decisions that spell them.

use crate::{
    Action, Game, Move, ParseActionError, Phase, Position, Refusal, Side, Turn, WholeTurn,
};

/// The decisions of one move.
pub type Decisions = Vec<Action>;

/// Decisions that are not a legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} {refusal}", refusal.code())]
#[non_exhaustive]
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

/// Why text is no legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseMoveError {
    /// Part of it names no cell.
    #[error(transparent)]
    NotACell(#[from] ParseActionError),
    /// It breaks a rule.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl Position {
    /// A move as GTP writes it, such as `hj,ea,da,ea,ea,ea,ea`, if it is legal.
    pub fn move_text(&self, wanted: Move) -> Option<String> {
        let cells: Vec<_> = self.decisions(wanted)?.iter().map(Action::to_string).collect();
        Some(cells.join(","))
    }

    /// The [`move_text`](Self::move_text) of each of several moves in a row, if they are legal.
    pub fn line_text(mut self, line: &[Move]) -> Option<Vec<String>> {
        let spell =
            |&played: &Move| self.move_text(played).inspect(|_| self.play_unchecked(played));
        line.iter().map(spell).collect()
    }

    /// The legal move of `side` that `text` spells: the inverse of [`move_text`](Self::move_text).
    pub fn parse_move(&self, side: Side, text: &str) -> Result<Move, ParseMoveError> {
        Ok({ *self }.play(side, &Action::parse_list(text)?)?)
    }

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
            Move::Setup(choice) => vec![choice],
            Move::Pass => vec![Action::Panel(self.panel().token)],
            Move::Turn(whole) => spell(&Turn::new(self).ok()?, whole)?,
        };
        ({ *self }.play(self.side_to_move(), &decisions) == Ok(wanted)).then_some(decisions)
    }
}

/// Searches for the decisions that finish `turn` as `wanted`.
fn spell(turn: &Turn, wanted: WholeTurn) -> Option<Decisions> {
    let fits = |&action: &Action| match turn.phase() {
        Phase::Panel => action == Action::Panel(wanted.token),
        Phase::Rotation => action == Action::Panel(wanted.opposing_token),
        Phase::Piece => action == Action::Board(wanted.from),
        Phase::Marker => wanted.markers().any(|cell| action == Action::Board(cell)),
        Phase::Step | Phase::Over => true,
    };
    if let Some(whole) = turn.finished() {
        return (whole == Move::Turn(wanted)).then(|| turn.decisions().to_vec());
    }
    turn.legal().filter(fits).find_map(|action| {
        let mut turn = *turn;
        turn.decide(action).ok()?;
        spell(&turn, wanted)
    })
}
