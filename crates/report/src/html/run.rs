//! A run's folder, read and sorted into generations.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pathozero_arena::rating::Ratings;
use pathozero_files::{AtPath, FileError, OwnedFolder};

use super::chart::{Series, Style};
use crate::metrics::{self, Event, GenerationSummary, Kept, ValidationPoint};

pub(super) struct Run {
    pub name: String,
    /// How the run is drawn in every chart.
    pub style: Style,
    pub generations: BTreeMap<u32, Generation>,
    pub ratings: Option<Ratings>,
}

/// As much of a generation as has happened.
#[derive(Default)]
pub(super) struct Generation {
    pub points: Vec<ValidationPoint>,
    pub kept: Option<Kept>,
    pub summary: Option<GenerationSummary>,
}

/// Reads the runs, each named after its folder, or by its whole path where folders share a name.
pub(super) fn read_all(dirs: &[PathBuf]) -> Result<Vec<Run>, FileError> {
    let names = dirs.iter().map(|dir| folder_name(dir)).collect::<Result<Vec<_>, _>>()?;
    let read = |(index, (dir, name)): (usize, (&PathBuf, &String))| {
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        let name = if is_shared { dir.display().to_string() } else { name.clone() };
        Run::read(dir, name, Style::nth(index))
    };
    dirs.iter().zip(&names).enumerate().map(read).collect()
}

fn folder_name(dir: &Path) -> Result<String, FileError> {
    let real = dir.canonicalize().at(dir)?;
    let name = dir.file_name().or(real.file_name()).unwrap_or(real.as_os_str());
    Ok(name.to_string_lossy().into_owned())
}

impl Run {
    fn read(dir: &Path, name: String, style: Style) -> Result<Self, FileError> {
        let has_results =
            [metrics::FILE_NAME, Ratings::FILE_NAME].iter().any(|file| dir.join(file).exists());
        let is_just_begun = ["run", "train"].iter().any(|job| OwnedFolder::belongs_to(dir, job));
        if !has_results && !is_just_begun {
            return Err(FileError::new(dir, "is not a folder that `run` or `train` wrote"));
        }
        let mut generations = BTreeMap::<u32, Generation>::new();
        for event in metrics::read(dir)? {
            let generation = generations.entry(event.generation()).or_default();
            match event {
                Event::Validation(point) => generation.points.push(point),
                Event::Kept(kept) => generation.kept = Some(kept),
                Event::Generation(summary) => generation.summary = Some(*summary),
            }
        }
        Ok(Self { name, style, generations, ratings: Ratings::read(dir)? })
    }

    pub fn points(&self) -> impl DoubleEndedIterator<Item = &ValidationPoint> {
        self.generations.values().flat_map(|generation| &generation.points)
    }

    pub fn kept(&self) -> impl DoubleEndedIterator<Item = &Kept> {
        self.generations.values().filter_map(|generation| generation.kept.as_ref())
    }

    pub fn summaries(&self) -> impl DoubleEndedIterator<Item = &GenerationSummary> {
        self.generations.values().filter_map(|generation| generation.summary.as_ref())
    }

    /// An empty series in the run's style. A run that is alone needs no legend.
    pub fn series(&self, among: &[Run]) -> Series {
        Series::new(self.style, (among.len() > 1).then(|| self.name.clone()))
    }
}
