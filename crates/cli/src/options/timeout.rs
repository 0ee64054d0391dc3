//! `--timeout`

use std::time::Duration;

use pathozero_inference::players::Patience;

use super::values;
use crate::terminal::Bar;

#[derive(clap::Args)]
pub struct Timeout {
    /// Give a `gtp:` engine this long for each answer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = values::time_limit)]
    timeout: Duration,
}

impl Timeout {
    pub fn patience(&self, bar: &Bar) -> Patience {
        Patience { timeout: self.timeout, interrupted: bar.interrupt_flag() }
    }
}
