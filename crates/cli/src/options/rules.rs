//! The rule options, for the commands that replay records.

use pathozero_rules::Rules;

#[derive(clap::Args)]
pub struct RuleOptions {
    /// Let a side pass though it can move, as some of PathogenEngine's records do
    #[arg(long)]
    voluntary_pass: bool,
    /// Call a game drawn if nobody has won after this turn
    #[arg(long, value_name = "N", default_value_t = Rules::default().turn_limit)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    turn_limit: u16,
}

impl RuleOptions {
    pub fn rules(&self) -> Rules {
        Rules::default().with_turn_limit(self.turn_limit).with_voluntary_pass(self.voluntary_pass)
    }
}
