//! `run` and `train`.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::desk::Job;
use crate::model::Model;

/// `pathozero._training.Plan`
#[derive(FromPyObject)]
#[cfg_attr(not(feature = "train"), expect(dead_code))]
pub struct Plan {
    out: PathBuf,
    recipe_text: Option<String>,
    recipe_file: Option<PathBuf>,
    init: Option<Model>,
    seed: Option<u64>,
    device: String,
    /// A run's limit, and its unit. `train` has none.
    limit: Option<(f64, String)>,
}

#[pyfunction]
#[cfg(not(feature = "train"))]
pub fn learn(_job: Job, _plan: Plan) -> PyResult<()> {
    Err(crate::convert::runtime_error(
        "this build cannot train, since it lacks the feature `train`",
    ))
}

#[pyfunction]
#[cfg(feature = "train")]
pub fn learn(py: Python<'_>, job: Job, plan: Plan) -> PyResult<()> {
    use std::time::Duration;

    use pathozero::{Device, Limit, Position, Training};
    use pathozero_jobs::Progress;

    use crate::convert::{library_error, value_error};

    let time = |minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).map_err(value_error);
    let limit = match plan.limit {
        Some((minutes, unit)) if unit == "minutes" => Some(Limit::Time(time(minutes)?)),
        Some((minutes, unit)) if unit == "cpu_minutes" => Some(Limit::CpuTime(time(minutes)?)),
        Some((generations, _)) => Some(Limit::Generations(generations as u32)),
        None => None,
    };
    let mut training = Training::<Position>::new(plan.out).with_device(match &*plan.device {
        "auto" => Device::Auto,
        "cpu" => Device::Cpu,
        "gpu" => Device::Gpu,
        _ => return Err(value_error("`device` must be \"auto\", \"cpu\" or \"gpu\"")),
    });
    if let Some(text) = plan.recipe_text {
        training = training.with_recipe(text);
    }
    if let Some(file) = plan.recipe_file {
        training = training.with_recipe_file(file);
    }
    if let Some(seed) = plan.seed {
        training = training.with_seed(seed);
    }
    if let Some(init) = plan.init {
        let model = pathozero::Model::from_bytes(&init.to_bytes()?);
        training = training.with_init(model.map_err(library_error)?);
    }
    job.run(py, |line| {
        let (log, bar) = (line.clone(), line.clone());
        let training = training
            .with_log(move |note| log.note(note))
            .with_progress(move |stage, done, total| bar.stand_at(stage, done, total))
            .stop_when(line.stop.clone());
        let model = limit.map_or_else(|| training.train(), |limit| training.run(limit));
        model.map(drop).map_err(library_error)
    })
}
