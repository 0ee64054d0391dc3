//! How many endgames of each kind are wanted.

use std::str::FromStr;

use pathozero_inference::players::nearest;
use serde::{Deserialize, Serialize};

use super::kind::{Census, Kind, RESULTS};

/// A weight is at most this, so that sums stay finite.
const MOST_WEIGHT: f64 = 1e9;

/// The weight of each result, and the share of each side. Weights need not add up to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quotas {
    /// The mover wins at once.
    pub win1: f64,
    /// The mover wins on its second turn.
    pub win2: f64,
    /// The mover wins on its third turn.
    pub win3: f64,
    /// The opponent wins on its next turn.
    pub loss1: f64,
    /// The opponent wins on its second turn.
    pub loss2: f64,
    /// A proof shows that the mover wins within four of its turns.
    pub win4: f64,
    /// A proof shows that the mover wins within five of its turns.
    pub win5: f64,
    /// A proof shows that the mover wins within six of its turns.
    pub win6: f64,
    /// A proof shows that the mover wins within seven of its turns.
    pub win7: f64,
    /// A proof shows that the opponent wins within three of its turns.
    pub loss3: f64,
    /// A proof shows that the opponent wins within four of its turns.
    pub loss4: f64,
    /// A proof shows that the opponent wins within five of its turns.
    pub loss5: f64,
    /// A proof shows that the opponent wins within six of its turns.
    pub loss6: f64,
    /// A proof shows that the opponent wins within seven of its turns.
    pub loss7: f64,
    /// The share of each result in which the first seat is to move, from 0 to 1.
    pub plague_share: f64,
}

impl Default for Quotas {
    fn default() -> Self {
        Self { win1: 30.0, win2: 35.0, loss1: 35.0, ..Self::of([0.0; _]) }
    }
}

/// Quotas that make no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QuotaError {
    /// A result is misspelt, or cannot be asked for.
    #[error(
        "unknown quota `{given}`; did you mean `{nearest}`? (valid: win1 to win7, and loss1 to loss7)"
    )]
    Unknown {
        /// The name that was given.
        given: String,
        /// The valid name that is most like it.
        nearest: &'static str,
    },
    /// A result is named twice.
    #[error("the quota `{0}` is given twice")]
    Repeated(&'static str),
    /// A weight is missing or out of range.
    #[error("the quota `{0}` needs a weight from 0 to {MOST_WEIGHT}, as in `{0}=30`")]
    Weight(&'static str),
    /// All weights are zero.
    #[error("at least one quota must be above 0")]
    NothingWanted,
    /// The side share is out of range.
    #[error("`plague_share` must be from 0 to 1")]
    SideShare,
}

impl Quotas {
    /// Refuses weights and shares that are out of range.
    pub fn validate(&self) -> Result<(), QuotaError> {
        for (weight, (name, _)) in self.weights().into_iter().zip(RESULTS) {
            if !(0.0..=MOST_WEIGHT).contains(&weight) {
                return Err(QuotaError::Weight(name));
            }
        }
        if self.weights().iter().all(|&weight| weight == 0.0) {
            return Err(QuotaError::NothingWanted);
        }
        (0.0..=1.0).contains(&self.plague_share).then_some(()).ok_or(QuotaError::SideShare)
    }

    /// Whether any result needs the prover, and so a network to steer it.
    pub fn is_deep(&self) -> bool {
        Kind::all().any(|kind| !kind.proved().is_exact() && self.share(kind) > 0.0)
    }

    /// Divides `count` among the kinds by Sainte-Laguë's method, under which no kind gets fewer of
    /// a larger count. Quotas that are not valid get nothing.
    pub fn apportion(&self, count: usize) -> Census {
        let mut census = Census::default();
        if self.validate().is_err() {
            return census;
        }
        let count = count.min(u32::MAX as usize);
        // The method keeps each kind this near to its exact share, so the rest need no contest.
        for kind in Kind::all() {
            census[kind] = ((self.share(kind) * count as f64) as usize).saturating_sub(Kind::COUNT);
        }
        for _ in census.total()..count {
            let claim = |kind| self.share(kind) / (2.0 * census[kind] as f64 + 1.0);
            if let Some(next) =
                Kind::all().max_by(|&one, &other| claim(one).total_cmp(&claim(other)))
            {
                census[next] += 1;
            }
        }
        census
    }

    fn share(&self, kind: Kind) -> f64 {
        let weights = self.weights();
        let side = [self.plague_share, 1.0 - self.plague_share][kind.mover.index()];
        weights[kind.result] / weights.iter().sum::<f64>() * side
    }
}

/// To and from a list in the order of [`RESULTS`].
macro_rules! as_list {
    ($($result:ident)*) => {
        impl Quotas {
            const fn weights(&self) -> [f64; RESULTS.len()] {
                [$(self.$result),*]
            }

            const fn of([$($result),*]: [f64; RESULTS.len()]) -> Self {
                Self { $($result,)* plague_share: 0.5 }
            }
        }
    };
}

as_list!(win1 win2 win3 loss1 loss2 win4 win5 win6 win7 loss3 loss4 loss5 loss6 loss7);

/// Reads `win1=20,win3=10`. Results that are not named get nothing, and the sides are even.
impl FromStr for Quotas {
    type Err = QuotaError;

    fn from_str(text: &str) -> Result<Self, QuotaError> {
        let names = RESULTS.map(|(name, _)| name);
        let mut weights = [None; RESULTS.len()];
        for quota in text.split(',').filter(|quota| !quota.trim().is_empty()) {
            let (given, weight) = quota.split_once('=').unwrap_or((quota, ""));
            let given = given.trim();
            let result = names.iter().position(|&name| name == given).ok_or_else(|| {
                let nearest = nearest(given, names.into_iter()).unwrap_or_default();
                QuotaError::Unknown { given: given.to_owned(), nearest }
            })?;
            let weight = weight.trim().trim_end_matches('%').parse();
            let weight = weight.map_err(|_| QuotaError::Weight(names[result]))?;
            if weights[result].replace(weight).is_some() {
                return Err(QuotaError::Repeated(names[result]));
            }
        }
        let quotas = Self::of(weights.map(Option::unwrap_or_default));
        quotas.validate().map(|()| quotas)
    }
}
