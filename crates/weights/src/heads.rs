//! What a network says, head by head.

use std::ops::Index;

use pathozero_rules::{Encoding, MoverValue};
use serde::{Deserialize, Serialize};

/// One of the things that a network learns, with a loss of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// Which move to make. A move's logit is a sum of places in the policy vector.
    Policy,
    /// The mover's expected score, as a logit.
    Value,
    /// How the game will end, in places of the policy vector that no move uses. It is an auxiliary
    /// target, which search never reads.
    Forecast,
}

impl Head {
    /// Each one, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Policy, Self::Value, Self::Forecast];

    /// What metrics and reports call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Value => "value",
            Self::Forecast => "forecast",
        }
    }
}

/// A network's row of outputs for one position.
#[derive(Clone, Copy, Debug)]
pub struct Outputs<'a>(pub &'a [f32]);

impl<'a> Outputs<'a> {
    /// The length of a row.
    pub const fn width(encoding: Encoding) -> usize {
        encoding.policy_len() + 1
    }

    /// Where the value's logit is, in a row of this width. The policy vector is all before it.
    pub const fn value_place(width: usize) -> usize {
        width - 1
    }

    /// The policy vector, which is at the start of the row.
    pub fn policy(self) -> &'a [f32] {
        &self.0[..Self::value_place(self.0.len())]
    }

    /// The number whose sigmoid is the mover's expected score.
    pub fn value_logit(self) -> f32 {
        self.0[Self::value_place(self.0.len())]
    }

    /// The mover's expected result.
    pub fn value(self) -> MoverValue {
        MoverValue((self.value_logit() / 2.0).tanh())
    }
}

/// The loss of each head that has a target, in nats: for one example, or as a mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeadLosses {
    /// The cross-entropy of the moves.
    pub policy: Option<f32>,
    /// The cross-entropy of the expected score.
    pub value: Option<f32>,
    /// The mean cross-entropy of the forecasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forecast: Option<f32>,
}

impl HeadLosses {
    /// Asks for each head's.
    pub fn from_fn(loss: impl FnMut(Head) -> Option<f32>) -> Self {
        let [policy, value, forecast] = Head::ALL.map(loss);
        Self { policy, value, forecast }
    }

    /// The name and loss of each head that has one.
    pub fn by_head(self) -> impl Iterator<Item = (&'static str, f32)> {
        Head::ALL.into_iter().filter_map(move |head| Some((head.name(), self[head]?)))
    }

    /// Whether all that there are, are finite.
    pub fn is_finite(self) -> bool {
        self.by_head().all(|(_, loss)| loss.is_finite())
    }
}

impl Index<Head> for HeadLosses {
    type Output = Option<f32>;

    fn index(&self, head: Head) -> &Option<f32> {
        match head {
            Head::Policy => &self.policy,
            Head::Value => &self.value,
            Head::Forecast => &self.forecast,
        }
    }
}

/// Each head's mean loss over some examples. It is stored as a list in the order of the heads,
/// which may stop short of the last ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MeanLosses(Vec<Sum>);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sum {
    sum: f64,
    count: u64,
}

impl MeanLosses {
    /// Counts one example.
    pub fn add(&mut self, losses: HeadLosses) {
        self.0.resize(Head::ALL.len(), Sum::default());
        for (Sum { sum, count }, head) in self.0.iter_mut().zip(Head::ALL) {
            *sum += f64::from(losses[head].unwrap_or_default());
            *count += u64::from(losses[head].is_some());
        }
    }

    /// The means so far.
    pub fn means(&self) -> HeadLosses {
        HeadLosses::from_fn(|head| {
            let Sum { sum, count } = *self.0.get(head as usize)?;
            (count > 0).then(|| (sum / count as f64) as f32)
        })
    }
}
