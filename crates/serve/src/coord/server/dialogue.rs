//! One turn of a client's, with any simulations that it runs on the way.

use pathozero_rules::{
    Accepted, Action, Actions, Decisions, Game, Move, Phase, Position, Refusal, Rng, Turn,
};

use crate::coord::LinkError;
use crate::coord::link::Link;
use crate::coord::wire::{Request, frame, list, notice};

pub(super) struct Dialogue {
    real: Turn,
    /// From SAVE until CLEAR. The real turn stands still meanwhile, and is what RETURN goes back to.
    simulation: Option<Simulation>,
}

enum Simulation {
    Going(Turn),
    Over(Position),
}

impl Dialogue {
    pub fn new(position: &Position) -> Self {
        let real = Turn::new(position).expect("turns are taken only in a game that is under way");
        Self { real, simulation: None }
    }

    /// Offers the turn to a client, and answers it until the real turn is over.
    pub fn hold(&mut self, link: &mut Link) -> Result<(), LinkError> {
        link.send(&self.frame(notice::YOUR_TURN))?;
        while self.real.finished().is_none() {
            let [byte] = link.receive()?;
            link.send(&self.answer(byte.into()))?;
            if let Some(code) = self.next_simulated_turn() {
                link.send(&self.frame(code))?;
            }
        }
        Ok(())
    }

    /// The real turn, with uniform choices for any decisions that the client did not make.
    pub fn finish(mut self, rng: &mut Rng) -> (Move, Decisions) {
        while let Some(action) = offered(&self.real).take_random(rng) {
            self.real.decide(action).expect("what is offered is legal");
        }
        let played = self.real.finished().expect("a turn has no dead ends");
        (played, self.real.decisions().to_vec())
    }

    fn answer(&mut self, request: Request) -> Vec<u8> {
        let is_simulating = self.simulation.is_some();
        match request {
            Request::Decide(action) => {
                let answer = self.turn().and_then(|turn| turn.decide(action));
                return self.frame(answer.map_or_else(Refusal::code, Accepted::code));
            }
            Request::Stray => {
                let refusal = self.turn().map_or_else(|over| over, |turn| not_a_cell(turn.phase()));
                return self.frame(refusal.code());
            }
            Request::Save if !is_simulating => self.simulation = Some(Simulation::Going(self.real)),
            Request::Return if is_simulating => {
                self.simulation = Some(Simulation::Going(self.real));
            }
            Request::Clear => self.simulation = None,
            Request::Query | Request::Save | Request::Return => {}
        }
        list(self.turn().map(|turn| offered(turn)).unwrap_or_default())
    }

    /// Moves on from a simulated turn that has just ended, and says what follows it.
    fn next_simulated_turn(&mut self) -> Option<&'static str> {
        let Some(Simulation::Going(turn)) = &self.simulation else { return None };
        let next = turn.position().after(turn.finished()?);
        self.simulation = Some(Turn::new(&next).map_or(Simulation::Over(next), Simulation::Going));
        let is_clients_turn = next.side_to_move() == self.real.position().side_to_move();
        Some(match (next.outcome(), is_clients_turn) {
            (None, true) => notice::SIMULATE_YOUR_TURN,
            (None, false) => notice::SIMULATE_THEIR_TURN,
            (Some(_), true) => notice::SIMULATION_OVER_AFTER_THEIR_TURN,
            (Some(_), false) => notice::SIMULATION_OVER_AFTER_YOUR_TURN,
        })
    }

    /// The turn that the client is playing, real or simulated.
    fn turn(&mut self) -> Result<&mut Turn, Refusal> {
        match &mut self.simulation {
            None => Ok(&mut self.real),
            Some(Simulation::Going(turn)) => Ok(turn),
            Some(Simulation::Over(_)) => Err(Refusal::GameOver),
        }
    }

    fn frame(&self, code: &str) -> Vec<u8> {
        let tensor = match &self.simulation {
            None => self.real.reference_tensor(),
            Some(Simulation::Going(turn)) => turn.reference_tensor(),
            Some(Simulation::Over(end)) => end.reference_tensor(),
        };
        frame(code, tensor)
    }
}

/// The legal decisions, less a pass that is not forced, whatever the rule options allow.
fn offered(turn: &Turn) -> Actions {
    let legal = turn.legal();
    if turn.phase() != Phase::Panel || legal.len() == 1 {
        return legal;
    }
    let pass = turn.position().token(turn.position().side_to_move());
    let moves = legal.filter_map(|action| match action {
        Action::Panel(cell) if Some(cell) != pass => Some(cell),
        _ => None,
    });
    moves.collect()
}

/// A byte that names no cell is refused like a cell of the wrong kind.
const fn not_a_cell(phase: Phase) -> Refusal {
    match phase {
        Phase::Panel | Phase::Rotation => Refusal::PanelCellExpected,
        _ => Refusal::BoardCellExpected,
    }
}
