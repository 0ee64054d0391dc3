//! `pathozero report`

use std::path::PathBuf;

use pathozero_report::html::Report;

use crate::terminal;

const PAGE: &str = "report.html";

#[derive(clap::Args)]
pub struct Args {
    /// Chart these folders of `run` or `train`, which may still be going
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// Write the page to this file [default: DIR/report.html for one run, ./report.html for several]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write each chart into this folder, as an SVG file
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let report = Report::read(&self.dirs)?;
        let page = self.out.unwrap_or_else(|| match &self.dirs[..] {
            [dir] => dir.join(PAGE),
            _ => PAGE.into(),
        });
        report.write_page(&page)?;
        let charts = self.charts.map(|dir| report.write_charts(&dir)).transpose()?;
        for path in [page].iter().chain(charts.iter().flatten()) {
            terminal::print(path.display())?;
        }
        Ok(())
    }
}
