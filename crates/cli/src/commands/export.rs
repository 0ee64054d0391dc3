//! `pathozero export`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pathozero_arena::evaluation::{Exported, export};
use pathozero_inference::load_network;
use pathozero_rules::Position;

use crate::options::Shards;
use crate::terminal::{Bar, print};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Write a network as an ONNX model, for a batch of any size
    Onnx {
        /// Export this weights file. `net` is the bundled network
        model: PathBuf,
        /// Write this file, such as model.onnx
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Write a data set's network inputs, legal moves and targets as .npz files for numpy
    Npz(Arrays),
}

#[derive(clap::Args)]
pub struct Arrays {
    #[command(flatten)]
    shards: Shards,
    /// Write into this folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add the predictions of this weights file for each sample. `net` is the bundled network
    #[arg(long)]
    model: Option<PathBuf>,
    /// Put this many samples in each file. All the samples of one file are in memory at once
    #[arg(long, value_name = "N", default_value = "8192")]
    part_samples: NonZeroUsize,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Onnx { model, out } => {
                let weights = load_network(&model)?;
                weights.save_onnx(&out)?;
                Ok(print(format!("{}: {}", out.display(), weights.architecture()))?)
            }
            Self::Npz(arrays) => arrays.run(),
        }
    }
}

impl Arrays {
    pub fn run(self) -> anyhow::Result<()> {
        let data = self.shards.open()?;
        let model = self.model.as_deref().map(load_network).transpose()?;
        let Exported { parts, samples } =
            export::<Position>(&data, model, self.part_samples, &self.out, &Bar::new()?)?;
        Ok(print(format!("{}: {samples} samples; parts: {parts}", self.out.display()))?)
    }
}
