//! `pathozero gtp`

use std::io;

use pathozero_inference::PlayerSpec;
use pathozero_serve::gtp;

use crate::options::RuleOptions;

#[derive(clap::Args)]
pub struct Args {
    /// Let this player choose the moves, such as `net:ms=100` or `random`
    #[arg(long, default_value = "net")]
    player: PlayerSpec,
    /// Use this seed for the terrains of `clear_board`, and for whatever the player does at random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let player = self.player.load()?.player();
        match gtp::serve(player, self.rules.rules(), self.seed, io::stdin().lock(), io::stdout()) {
            // A controller may leave without waiting for the answer to `quit`.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            served => Ok(served?),
        }
    }
}
