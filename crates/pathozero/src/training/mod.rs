//! The `run` and `train` commands, for any game.

mod device;
mod listener;

use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pathozero_inference::alphabeta::{Hasty, PlayoutValue};
use pathozero_selfplay::endgames::hasty_player;
use pathozero_training::recipe::{Defaults, RecipeText};
use pathozero_training::run::{Executor, Limits, Run};
use pathozero_training::train::TrainJob;
use pathozero_training::{Request, TrainingError};
use pathozero_weights::Weights;

pub use device::Device;

use crate::error::OfKind;
use crate::{Error, ErrorKind, Game, Model, Position};
use listener::Listener;

/// Trains a [`Model`], in a folder like those of `pathozero run` and `pathozero train`.
///
/// The same call resumes it after a stop or a crash. It uses every core, or as many as
/// `RAYON_NUM_THREADS` says. `pathozero run --print-recipe` lists a recipe's keys.
///
/// ```no_run
/// use std::time::Duration;
/// use pathozero::{Limit, Position, Training};
///
/// let model = Training::<Position>::new("runs/first")
///     .with_recipe("network = { blocks = 3, channels = 48 }")
///     .with_log(|line| eprintln!("{line}"))
///     .run(Limit::Time(Duration::from_secs(300)))?;
/// # Ok::<(), pathozero::Error>(())
/// ```
#[must_use = "nothing happens until `run` or `train`"]
pub struct Training<G: Game = Position> {
    folder: PathBuf,
    recipe: Option<RecipeSource>,
    seed: Option<u64>,
    init: Option<Model<G>>,
    device: Device,
    listener: Listener,
}

#[derive(Debug)]
enum RecipeSource {
    Text(String),
    File(PathBuf),
}

/// When a [`Training::run`] stops. It is a total over all resumptions, so a larger one extends a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Wall-clock time.
    Time(Duration),
    /// The processor time of the whole program, summed over its threads.
    CpuTime(Duration),
    /// Rounds of self-play and training. On the CPU, the weights then follow from the seed.
    Generations(u32),
}

impl<G: Game> Training<G> {
    /// A training in a folder that is new, empty, or left by the same training.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.as_ref().to_owned(),
            recipe: None,
            seed: None,
            init: None,
            device: Device::Auto,
            listener: Listener::default(),
        }
    }

    /// Follows a recipe in TOML. A missing key has its default, which suits Pathogen. Paths in it
    /// are relative to the working folder.
    pub fn with_recipe(self, toml: impl Into<String>) -> Self {
        Self { recipe: Some(RecipeSource::Text(toml.into())), ..self }
    }

    /// Follows the recipe in a file. Paths in it are relative to that file.
    pub fn with_recipe_file(self, path: impl AsRef<Path>) -> Self {
        Self { recipe: Some(RecipeSource::File(path.as_ref().to_owned())), ..self }
    }

    /// Uses a seed, of at most 2⁶³ − 1, in place of the recipe's.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Starts from a model. Keys that the recipe leaves out are set to suit it, and a `network` of
    /// another size is an error.
    pub fn with_init(self, model: Model<G>) -> Self {
        Self { init: Some(model), ..self }
    }

    /// Chooses the device. The default is [`Device::Auto`].
    pub fn with_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Hears of the progress, in lines for people. Programs should read the folder's `metrics.jsonl`.
    pub fn with_log(mut self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.listener.log = Some(Box::new(log));
        self
    }

    /// Hears what a progress bar shows: the stage's name, its units of work that are done, and
    /// their total.
    pub fn with_progress(mut self, bar: impl Fn(&str, u64, u64) + Send + Sync + 'static) -> Self {
        self.listener.bar = Some(Box::new(bar));
        self
    }

    /// Once `signal` is set, saves what it can and gives the best model so far. A
    /// [`train`](Self::train) that is still reading its data gives an error.
    pub fn stop_when(mut self, signal: Arc<AtomicBool>) -> Self {
        self.listener.stop = signal;
        self
    }

    /// Learns by self-play, and gives the model that it leaves in the folder's `best.safetensors`.
    ///
    /// With no recipe it follows the one in the folder, or else the built-in one for the device.
    pub fn run(&self, limit: Limit) -> Result<Model<G>, Error> {
        let (limits, device) = (limit.limits(), &self.device.open(&self.listener)?);
        let recipe = self.resolve(device)?;
        let (init, out, executor) = (self.init(), &self.folder, Executor::Local);
        let run = Run { recipe: &recipe, init, limits, executor, out, device };
        Model::load(run.run::<G>(&quick_player, &self.listener).map_err(failure)?.best)
    }

    /// Learns from the shards that the recipe names, and gives the model at the validation minimum,
    /// which it leaves in the folder's `best.safetensors`.
    ///
    /// ```no_run
    /// # use pathozero::{Position, Training};
    /// let recipe = "sources.games.path = 'runs/own/shards'";
    /// let model = Training::<Position>::new("runs/fitted").with_recipe(recipe).train()?;
    /// # Ok::<(), pathozero::Error>(())
    /// ```
    pub fn train(&self) -> Result<Model<G>, Error> {
        let device = &self.device.open(&self.listener)?;
        let recipe = &self.resolve(device)?;
        let job = TrainJob { recipe, init: self.init(), out: &self.folder, device };
        Model::load(job.run::<G>(&self.listener).map_err(failure)?.best)
    }

    fn resolve<R: Defaults>(&self, device: &pathozero_device::Device) -> Result<R, Error> {
        let text = self.recipe.as_ref().map(RecipeSource::read).transpose()?;
        let (text, seed, out) = (text.as_ref(), self.seed, Some(&*self.folder));
        let request = Request { text, overrides: &[], seed, init: self.init(), out, device };
        request.resolve().map_err(failure)
    }

    fn init(&self) -> Option<&Weights> {
        self.init.as_ref().map(|model| &*model.weights)
    }
}

impl<G: Game> fmt::Debug for Training<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Training({}, {})", G::NAME, self.folder.display())
    }
}

impl RecipeSource {
    fn read(&self) -> Result<RecipeText, Error> {
        match self {
            Self::Text(text) => Ok(RecipeText { text: text.clone(), file: None }),
            Self::File(path) => RecipeText::read(path).of_kind(ErrorKind::File),
        }
    }
}

impl Limit {
    fn limits(self) -> Limits {
        let minutes = |time: Duration| Some(time.as_secs_f64() / 60.0);
        match self {
            Self::Time(time) => Limits { minutes: minutes(time), ..Limits::default() },
            Self::CpuTime(time) => Limits { cpu_minutes: minutes(time), ..Limits::default() },
            Self::Generations(most) => Limits { generations: Some(most), ..Limits::default() },
        }
    }
}

/// Plays the games that endgames are mined from: for Pathogen as the command does, so that both
/// give the same weights.
fn quick_player<G: Game>() -> Box<dyn pathozero_inference::Player<G>> {
    let for_pathogen: Box<dyn Any> = Box::new(hasty_player());
    match for_pathogen.downcast() {
        Ok(player) => *player,
        Err(_) => Box::new(Hasty::new(PlayoutValue::new(1))),
    }
}

fn failure(error: TrainingError) -> Error {
    let kind = match error {
        TrainingError::File(_) => ErrorKind::File,
        TrainingError::Recipe(_) => ErrorKind::Invalid,
        _ => ErrorKind::Training,
    };
    kind.because(error)
}
