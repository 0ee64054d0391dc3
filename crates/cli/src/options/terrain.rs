//! The terrain, for the commands that make set-ups.

use std::path::PathBuf;

use pathozero_rules::{Rules, Terrain, sgf};

use super::BadUsage;

#[derive(clap::Args)]
pub struct TerrainOption {
    /// Take the terrain from this record, or from six rows of `w` and `b` joined by `/`
    /// [default: a generated terrain]
    #[arg(long, value_name = "FILE|ROWS")]
    terrain: Option<PathBuf>,
}

impl TerrainOption {
    pub fn read(&self) -> anyhow::Result<Option<Terrain>> {
        let Some(given) = &self.terrain else { return Ok(None) };
        if given.exists() || given.extension().is_some() {
            return Ok(Some(sgf::read_first(given, Rules::LENIENT)?.game.start().terrain()));
        }
        let rows = given.to_string_lossy();
        let refusal = |error| BadUsage(format!("--terrain: {rows} is no file, and {error}"));
        Ok(Some(rows.parse().map_err(refusal)?))
    }
}
