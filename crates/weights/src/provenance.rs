use serde::{Deserialize, Deserializer, Serialize};

/// How weights came to be. It holds no time of day, so that the same run writes the same bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// The version of Pathozero that made them.
    pub pathozero: String,
    /// The seed of their run.
    pub seed: u64,
    /// The generations of self-play behind them.
    pub generation: u32,
    /// The training steps behind them.
    pub steps: u64,
    /// The games of self-play behind them.
    pub games: u64,
    /// Their recipe, as TOML. It names no paths, since weights get published.
    #[serde(deserialize_with = "without_paths")]
    pub recipe: String,
}

impl Default for Provenance {
    fn default() -> Self {
        let pathozero = env!("CARGO_PKG_VERSION").to_owned();
        Self { pathozero, seed: 0, generation: 0, steps: 0, games: 0, recipe: String::new() }
    }
}

/// A file may have some all the same, which must not pass into what is made from it.
fn without_paths<'de, D: Deserializer<'de>>(recipe: D) -> Result<String, D::Error> {
    let recipe = String::deserialize(recipe)?;
    Ok(recipe.split_inclusive('\n').filter(|line| !line.starts_with("path = ")).collect())
}
