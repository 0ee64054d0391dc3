//! A table of a recipe declares each key in one place: its meaning, type, default and range.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pathozero_data::Schedule;

/// A mistake in a recipe, with its key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

/// Declares a struct whose fields read `key: Type = default, rule;`. The [`Rule`] may be left out.
macro_rules! table {
    (
        $(#[$doc:meta])*
        pub struct $name:ident {
            $($(#[$meta:meta])* $key:ident: $type:ty = $default:expr $(, $rule:expr)?;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$meta])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl Table for $name {
            fn check_keys(&self, prefix: &str) -> Result<(), Invalid> {
                $($(Rule::check(&$rule, &format!("{prefix}{}", stringify!($key)), &self.$key)?;)?)*
                Ok(())
            }
        }
    };
}
pub(super) use table;

pub(super) trait Table {
    /// Applies each key's rule. `prefix` is what the keys' full names begin with.
    fn check_keys(&self, prefix: &str) -> Result<(), Invalid>;
}

/// What a key's value must be: in a range, a [`Nested`] table, or accepted by a function.
pub(super) trait Rule<T> {
    fn check(&self, key: &str, value: &T) -> Result<(), Invalid>;
}

impl<T: PartialOrd + Display> Rule<T> for RangeInclusive<T> {
    fn check(&self, key: &str, value: &T) -> Result<(), Invalid> {
        if self.contains(value) {
            return Ok(());
        }
        let (least, most) = (self.start(), self.end());
        Err(Invalid(format!("`{key}` must be from {least} to {most}, and is {value}")))
    }
}

impl Rule<Schedule> for RangeInclusive<f64> {
    fn check(&self, key: &str, schedule: &Schedule) -> Result<(), Invalid> {
        match schedule {
            Schedule::Constant(value) => self.check(key, value),
            Schedule::Points(points) => points.iter().try_for_each(|[_, y]| self.check(key, y)),
        }?;
        schedule.validate().map_err(|cause| Invalid(format!("`{key}`: {cause}")))
    }
}

/// The rule of a table within a table.
pub(super) struct Nested;

impl<T: Table> Rule<T> for Nested {
    fn check(&self, key: &str, table: &T) -> Result<(), Invalid> {
        table.check_keys(&format!("{key}."))
    }
}

/// For the tables that other crates define and check.
impl<T, E: Display, F: Fn(&T) -> Result<(), E>> Rule<T> for F {
    fn check(&self, key: &str, table: &T) -> Result<(), Invalid> {
        self(table).map_err(|cause| Invalid(format!("in [{key}], {cause}")))
    }
}
