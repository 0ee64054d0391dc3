//! Why a well-formed request came to nothing.

use std::fmt::{Debug, Display};

use pathozero_inference::solver::OutOfNodes;
use pathozero_rules::sgf::{Fault, Garbled, Place, ReadError, WriteError};
use pathozero_rules::{DiagramError, IllegalMove, Refusal};
use serde::Serialize;

use super::name::Name;

/// Something for a player to read. The page translates it by its `kind`.
#[derive(Debug, Serialize)]
pub struct Problem {
    kind: Box<str>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    /// Where a record goes wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    /// Where an edited board goes wrong.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    cells: Box<[Name]>,
    /// The kind of garbling that the message adds as a likely cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    garbled: Option<Box<str>>,
}

/// A refused click is no failure of HTTP's, so both cases come with status 200.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer<T> {
    Ok(T),
    Problem(Problem),
}

impl<T> From<Result<T, Problem>> for Answer<T> {
    fn from(result: Result<T, Problem>) -> Self {
        result.map_or_else(Self::Problem, Self::Ok)
    }
}

impl Problem {
    pub fn new(kind: &str, message: impl Display) -> Self {
        let (kind, message) = (kind.into(), message.to_string());
        Self {
            kind,
            message,
            code: None,
            turn: None,
            line: None,
            cells: Box::default(),
            garbled: None,
        }
    }

    pub fn at(self, cells: Vec<Name>) -> Self {
        Self { cells: cells.into(), ..self }
    }

    /// The kind is the name of the error's variant.
    fn of(error: &(impl Debug + Display)) -> Self {
        let name: String =
            format!("{error:?}").chars().take_while(char::is_ascii_alphabetic).collect();
        Self::new(&name, error)
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self { code: Some(refusal.code()), ..Self::of(&refusal) }
    }
}

impl From<IllegalMove> for Problem {
    fn from(illegal: IllegalMove) -> Self {
        illegal.refusal.into()
    }
}

impl From<DiagramError> for Problem {
    fn from(error: DiagramError) -> Self {
        Self::of(&error)
    }
}

impl From<OutOfNodes> for Problem {
    fn from(error: OutOfNodes) -> Self {
        Self::of(&error)
    }
}

impl From<Garbled> for Problem {
    fn from(garbled: Garbled) -> Self {
        Self::of(&garbled)
    }
}

impl From<WriteError> for Problem {
    fn from(error: WriteError) -> Self {
        Self::of(&error)
    }
}

impl From<ReadError> for Problem {
    fn from(error: ReadError) -> Self {
        let mut problem = match error.fault {
            Fault::Illegal(refusal) => refusal.into(),
            Fault::Diagram(cause) => cause.into(),
            Fault::Syntax { line, .. } => Self { line: Some(line), ..Self::of(&error.fault) },
            ref other => Self::of(other),
        };
        if let Some(garbled) = error.garbled {
            problem.message = format!("{} ({garbled})", problem.message);
            problem.garbled = Some(Self::from(garbled).kind);
        }
        match error.place {
            Some(Place::Turn { number, .. }) => Self { turn: Some(number), ..problem },
            Some(Place::AfterTurn(number)) => Self { turn: Some(number + 1), ..problem },
            _ => problem,
        }
    }
}
