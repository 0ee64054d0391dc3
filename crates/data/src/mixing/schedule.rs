use serde::{Deserialize, Serialize};

/// Keeps sums of weights, and differences of places, far from overflow.
const MAX_NUMBER: f64 = 1e15;

/// A weight that may change as training goes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a weight, or a list of [x, weight] points")]
pub enum Schedule {
    /// The same throughout.
    Constant(f64),
    /// Straight lines between `[x, weight]` points, and level before the first and after the last.
    /// Two points at the same x make a jump.
    Points(Vec<[f64; 2]>),
}

/// Why a [`Schedule`] makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum ScheduleError {
    /// It has no points.
    #[error("a schedule needs at least one point")]
    Empty,
    /// A number is negative, huge or NaN.
    #[error("weights and their places must be from 0 to {MAX_NUMBER:e}, not {0}")]
    OutOfRange(f64),
    /// A point lies before the one that it follows.
    #[error("a schedule's points must be in order, but {1} follows {0}")]
    OutOfOrder(f64, f64),
}

impl Schedule {
    /// Refuses a schedule that is empty, out of order or out of range.
    pub fn validate(&self) -> Result<(), ScheduleError> {
        let points = match self {
            Self::Constant(weight) => &[[0.0, *weight]][..],
            Self::Points(points) if points.is_empty() => return Err(ScheduleError::Empty),
            Self::Points(points) => points,
        };
        let mut numbers = points.as_flattened().iter();
        if let Some(&number) = numbers.find(|number| !(0.0..=MAX_NUMBER).contains(*number)) {
            return Err(ScheduleError::OutOfRange(number));
        }
        match points.windows(2).find(|pair| pair[0][0] > pair[1][0]) {
            Some(pair) => Err(ScheduleError::OutOfOrder(pair[0][0], pair[1][0])),
            None => Ok(()),
        }
    }

    /// The weight at `x`.
    pub fn at(&self, x: f64) -> f64 {
        let points = match self {
            Self::Constant(weight) => return *weight,
            Self::Points(points) => points,
        };
        let (passed, ahead) = points.split_at(points.partition_point(|point| point[0] <= x));
        match (passed.last(), ahead.first()) {
            (Some(&[x0, from]), Some(&[x1, to])) => from + (to - from) * ((x - x0) / (x1 - x0)),
            (Some(&[_, level]), None) | (None, Some(&[_, level])) => level,
            (None, None) => 0.0,
        }
    }

    /// Whether the weight is above zero anywhere.
    pub fn is_ever_positive(&self) -> bool {
        match self {
            Self::Constant(weight) => *weight > 0.0,
            Self::Points(points) => points.iter().any(|point| point[1] > 0.0),
        }
    }
}
