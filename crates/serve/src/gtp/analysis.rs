//! The answer to `pathozero-analyze`.

use pathozero_inference::mcts::{Analysis, Proof};
use pathozero_rules::{Game, Move, Outcome, Position};
use serde::Serialize;

/// All values and proofs are for the side to move.
#[derive(Serialize)]
struct Findings {
    side: &'static str,
    value: f32,
    proof: Option<&'static str>,
    nodes: u32,
    candidates: Vec<Candidate>,
}

#[derive(Serialize)]
struct Candidate {
    r#move: String,
    prior: f32,
    visits: u32,
    value: Option<f32>,
    proof: Option<&'static str>,
    line: Vec<String>,
}

/// One line of JSON, unless the analysis holds a move that is not legal.
pub(super) fn json(position: &Position, analysis: &Analysis<Move>) -> Option<String> {
    let verdict = |proof: Proof| match proof.outcome {
        Outcome::Win(winner) if winner == position.mover() => "win",
        Outcome::Win(_) => "loss",
        Outcome::Draw => "draw",
    };
    let candidates = analysis.candidates.iter().map(|candidate| {
        Some(Candidate {
            r#move: position.move_text(candidate.choice)?,
            prior: candidate.prior,
            visits: candidate.visits,
            value: candidate.value.map(|value| value.0),
            proof: candidate.proof.map(verdict),
            line: position.line_text(&candidate.line)?,
        })
    });
    let findings = Findings {
        side: position.side_to_move().name(),
        value: analysis.value.0,
        proof: analysis.proof.map(verdict),
        nodes: analysis.nodes,
        candidates: candidates.collect::<Option<_>>()?,
    };
    serde_json::to_string(&findings).ok()
}
