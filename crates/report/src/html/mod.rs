//! One self-contained HTML page about a run, or several side by side.

mod chart;
mod losses;
mod page;
mod run;
mod strength;
mod summary;
mod trends;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pathozero_files::{FileError, check_replaceable, write_atomically};

use chart::{Chart, Section};
use run::Run;

/// What some run folders held when they were read. They may still be in use.
pub struct Report {
    runs: Vec<Run>,
    sections: Vec<Section>,
}

impl Report {
    /// Reads folders that `run` or `train` wrote.
    pub fn read(dirs: &[PathBuf]) -> Result<Self, FileError> {
        let runs = run::read_all(dirs)?;
        let mut sections = vec![
            strength::section(&runs),
            losses::section(&runs),
            trends::selfplay(&runs),
            trends::throughput(&runs),
            trends::calibration(&runs),
        ];
        sections.retain_mut(|section| {
            section.charts.retain(Chart::has_data);
            !section.charts.is_empty()
        });
        Ok(Self { runs, sections })
    }

    /// The page.
    pub fn html(&self) -> String {
        page::render(&self.runs, &self.sections).into_string()
    }

    /// Writes the page. It replaces an earlier page, but no other kind of file.
    pub fn write_page(&self, path: &Path) -> Result<(), FileError> {
        check_replaceable(path, " · Pathozero</title>")?;
        write_atomically(path, self.html())
    }

    /// Writes each chart into `dir` as an SVG file of its own, and returns their paths. It writes
    /// none if that would replace anything but an earlier chart.
    pub fn write_charts(&self, dir: &Path) -> Result<Vec<PathBuf>, FileError> {
        let charts = || self.sections.iter().flat_map(|section| &section.charts);
        let mut taken = HashSet::new();
        let mut paths = Vec::new();
        for chart in charts() {
            let mut stem = file_stem(&chart.name);
            while !taken.insert(stem.clone()) {
                stem.push('_');
            }
            paths.push(dir.join(format!("{stem}.svg")));
        }
        paths.iter().try_for_each(|path| check_replaceable(path, chart::SIGNATURE))?;
        for (chart, path) in charts().zip(&paths) {
            write_atomically(path, chart.svg(chart::STANDALONE).into_string())?;
        }
        Ok(paths)
    }
}

/// A chart's name holds those of sources and players, which may be anything.
fn file_stem(name: &str) -> String {
    // Of up to four bytes each, which every file system has room for.
    const LONGEST: usize = 56;
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST).collect()
}
