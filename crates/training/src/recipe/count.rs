//! Whole numbers that may change as a run goes on.

use std::ops::RangeInclusive;

use pathozero_data::Schedule;
use serde::{Deserialize, Serialize};

use super::table::{Invalid, Rule};

/// A [`Schedule`] of whole numbers over the generations, which is rounded down between its points.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a whole number, or a list of [generation, whole number] points")]
pub enum Count {
    /// The same throughout.
    Constant(u32),
    /// Each is a generation and its number.
    Points(Vec<[u32; 2]>),
}

impl Count {
    /// The number for a generation.
    pub fn at(&self, generation: u32) -> u32 {
        self.schedule().at(generation.into()) as u32
    }

    /// Those of its points, in order.
    pub(super) fn numbers(&self) -> Vec<u32> {
        match self {
            Self::Constant(number) => vec![*number],
            Self::Points(points) => points.iter().map(|&[_, number]| number).collect(),
        }
    }

    /// The largest that it ever is.
    pub(crate) fn most(&self) -> u32 {
        self.numbers().into_iter().max().unwrap_or_default()
    }

    fn schedule(&self) -> Schedule {
        match self {
            Self::Constant(number) => Schedule::Constant((*number).into()),
            Self::Points(points) => {
                Schedule::Points(points.iter().map(|point| point.map(f64::from)).collect())
            }
        }
    }
}

impl Rule<Count> for RangeInclusive<u32> {
    fn check(&self, key: &str, count: &Count) -> Result<(), Invalid> {
        (f64::from(*self.start())..=f64::from(*self.end())).check(key, &count.schedule())
    }
}
