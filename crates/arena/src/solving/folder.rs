//! Solving as a job that resumes: a folder of certificates, and a state file with the verdicts so far.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use pathozero_files::{JobFolder, JobKind, SAVE_INTERVAL, write_atomically};
use pathozero_jobs::Progress;
use pathozero_rules::certificate::Certificate;
use pathozero_rules::{Game, History, Position, derive_seed};
use serde_json::{Value, json};

use super::{SolveError, Solved, Solving, Verdict};

const JOB: JobKind = JobKind::new("solve", 1);

impl Solving<'_> {
    /// Like [`run`](Self::run), but keeps each result in `folder`, and begins with those that are there.
    pub fn resume(
        self,
        folder: &Path,
        games: &[History<Position>],
        progress: &dyn Progress,
        mut take: impl FnMut(&Verdict) + Send,
    ) -> Result<(), SolveError> {
        let (job, earlier) = JobFolder::claim::<Vec<Verdict>>(folder, JOB, self.settings(games))?;
        let mut verdicts = earlier.unwrap_or_default();
        verdicts.iter().take(games.len()).for_each(&mut take);
        let (rest, mut saved, mut kept) =
            (games.get(verdicts.len()..).unwrap_or_default(), Instant::now(), Ok(()));
        let mut keep = |Solved { verdict, certificate }| {
            if let Some(certificate) = certificate {
                let name = format!("{:06}.{}", verdicts.len() + 1, Certificate::EXTENSION);
                write_atomically(&job.join(name), certificate.to_line() + "\n")?;
            }
            take(&verdict);
            verdicts.push(verdict);
            if saved.elapsed() < SAVE_INTERVAL {
                return Ok(());
            }
            saved = Instant::now();
            job.commit(&verdicts)
        };
        let solved = Self { certifies: true, ..self }.run(rest, progress, |solved| {
            kept = keep(solved);
            if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        job.commit(&verdicts).and(kept)?;
        solved
    }

    fn settings(&self, games: &[History<Position>]) -> Value {
        let identity = |position: &Position| [position.key(), position.turns_played().into()];
        let keys: Vec<_> = games.iter().flat_map(|game| identity(game.current())).collect();
        json!({
            "positions": format!("{} ({:016x})", games.len(), derive_seed(&keys)),
            "rules": games.first().map(|game| game.current().rules()),
            "depth": self.depth,
            "model": self.proving.map(|it| format!("{:016x}", it.network.fingerprint())),
            "nodes": self.proving.and_then(|it| it.limits.nodes),
            "ms": self.proving.and_then(|it| it.limits.time).map(|time| time.as_millis() as u64),
        })
    }
}
