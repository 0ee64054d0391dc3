//! A job array, in the words of `sbatch`.

use std::ffi::OsString;
use std::path::PathBuf;

use pathozero_files::{AtPath, FileError, write_atomically};

use super::queue::JobId;
use crate::recipe::Slurm;

/// The run's folder for the tasks' script and logs.
pub(super) const FOLDER: &str = "slurm";
const SCRIPT: &str = "task.sh";

/// What all of a run's arrays have in common.
pub(super) struct Arrays<'a> {
    settings: &'a Slurm,
    run: PathBuf,
    program: PathBuf,
    /// The folder of logs, as a file name pattern of `sbatch`.
    log_pattern: String,
}

impl<'a> Arrays<'a> {
    /// Writes the script that each task runs. `run` is a canonical path.
    pub fn prepare(settings: &'a Slurm, run: PathBuf) -> Result<Self, FileError> {
        let program = match settings.program.as_str() {
            // Under Python, this process's program is the interpreter.
            "" if let Some(script) = std::env::var_os("PATHOZERO_PROGRAM") => script.into(),
            "" => std::env::current_exe().at("pathozero")?,
            name => name.into(),
        };
        let folder = run.join(FOLDER);
        // A pattern has an escape for `%`, but a backslash turns all of it off.
        let log_pattern = folder.to_str().filter(|path| !path.contains('\\')).ok_or_else(|| {
            FileError::new(&run, "Slurm needs a path in UTF-8, without a backslash, for its logs")
        })?;
        write_atomically(&folder.join(SCRIPT), script(settings))?;
        Ok(Self { settings, run, program, log_pattern: log_pattern.replace('%', "%%") })
    }

    /// The array's own indices count from 0, whichever the tasks, to stay under `MaxArraySize`.
    pub fn arguments(&self, generation: u32, tasks: &[usize]) -> Vec<OsString> {
        let Slurm { partition, account, time, memory, cpus, gpus, max_tasks, .. } = self.settings;
        // Slurm's own requeueing can leave a job held for good, and would not count as an attempt.
        let mut options = vec!["--no-requeue".to_owned(), format!("--cpus-per-task={cpus}")];
        options.extend((*gpus > 0).then(|| format!("--gres=gpu:{gpus}")));
        for (name, value) in
            [("partition", partition), ("account", account), ("time", time), ("mem", memory)]
        {
            options.extend((!value.is_empty()).then(|| format!("--{name}={value}")));
        }
        options.extend(self.settings.sbatch.iter().cloned());
        let throttle = if *max_tasks > 0 { format!("%{max_tasks}") } else { String::new() };
        options.push(format!("--array=0-{}{throttle}", tasks.len() - 1));
        options.push(format!("--output={}/{}", self.log_pattern, log_name(generation, "%A_%a")));

        let paths = [&self.folder().join(SCRIPT), &self.program, &self.run].map(OsString::from);
        let numbers = [generation as usize].into_iter().chain(tasks.iter().copied());
        let numbers = numbers.map(|number| number.to_string().into());
        options.into_iter().map(OsString::from).chain(paths).chain(numbers).collect()
    }

    pub fn log(&self, generation: u32, job: &JobId) -> PathBuf {
        self.folder().join(log_name(generation, &job.0))
    }

    pub fn folder(&self) -> PathBuf {
        self.run.join(FOLDER)
    }
}

fn log_name(generation: u32, job: &str) -> String {
    format!("{generation:04}-{job}.log")
}

/// Paths reach it as arguments, so that nothing needs quoting.
fn script(settings: &Slurm) -> String {
    let Slurm { cpus, file_wait_seconds, .. } = settings;
    let device = if settings.gpus > 0 { "gpu" } else { "cpu" };
    // `sbatch` refuses the line ends that a recipe from Windows has in a text of several lines.
    let setup = settings.setup.join("\n").replace("\r\n", "\n");
    format!(
        r#"#!/usr/bin/env bash
# Written by `pathozero run`. Its arguments are PROGRAM RUN GENERATION TASK...
set -e
pathozero_task=("$1" task "$2" --generation "$3" --index "${{@:4+SLURM_ARRAY_TASK_ID:1}}")
{setup}
exec "${{pathozero_task[@]}}" --threads {cpus} --device {device} --wait {file_wait_seconds}
"#
    )
}
