//! `pathozero setup`

use std::path::PathBuf;

use pathozero_arena::KeptRecords;
use pathozero_arena::matches::play_setup;
use pathozero_inference::PlayerSpec;
use pathozero_rules::{Action, Rules, SetupGenerator, derive_seed, finish_setup, seeded_rng, sgf};

use crate::options::{BadUsage, TerrainOption};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Use this seed. The same seed gives the same set-ups
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Make this many set-ups
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    #[command(flatten)]
    terrain: TerrainOption,
    /// Begin with these choices, such as `ba,fc`. A set-up has nine: four markers, four pieces and
    /// the token
    #[arg(long, value_name = "CELLS")]
    opening: Option<String>,
    /// Let this player make the remaining choices for both sides [default: chance]
    #[arg(long)]
    player: Option<PlayerSpec>,
    /// Write each record to its own file in this folder, and not to standard output
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// Print each board, in place of its record
    #[arg(long)]
    show: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let opening = Action::parse_list(self.opening.as_deref().unwrap_or_default());
        let generator = SetupGenerator {
            terrain: self.terrain.read()?,
            opening: opening.map_err(|error| BadUsage(format!("--opening: {error}")))?,
            rules: Rules::default(),
        };
        let records =
            self.sgf.as_deref().map(|folder| KeptRecords::open(folder, "setup")).transpose()?;
        let mut player = self.player.map(|spec| spec.load()).transpose()?.map(|it| it.player());
        for number in 1..=self.count {
            if records.is_none() && terminal::reader_has_gone() {
                break;
            }
            let rng = &mut seeded_rng(&[self.seed, number]);
            let mut game = generator.open(rng).map_err(|(choice, refusal)| {
                BadUsage(format!("--opening: {choice} is refused: {} {refusal}", refusal.code()))
            })?;
            if let Some(player) = &mut player {
                player.new_game(derive_seed(&[self.seed, number]));
                play_setup(&mut game, player.as_mut())?;
            } else {
                finish_setup(&mut game, rng);
            }
            let record = sgf::write(&game)?;
            if let Some(records) = &records {
                records.write(&format!("{}-{number:06}", self.seed), &record)?;
            }
            if self.show {
                let position = game.current();
                terminal::print(format_args!("Terrain {}\n{position}\n", position.terrain()))?;
            } else if self.sgf.is_none() {
                terminal::print(record.trim_end())?;
            }
        }
        Ok(())
    }
}
