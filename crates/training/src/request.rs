//! From what a user asks for to the recipe of one job.

use std::path::Path;

use pathozero_device::Device;
use pathozero_files::FileError;
use pathozero_weights::Weights;

use crate::error::TrainingError;
use crate::folder::Folder;
use crate::recipe::{
    Defaults, Invalid, Override, RecipeText, RunRecipe, TrainRecipe, held_out_from, stored,
};

/// All that decides a job's recipe.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Without it, the job follows the recipe in its folder, or else the built-in one.
    pub text: Option<&'a RecipeText>,
    /// Keys that are laid over that recipe, in order.
    pub overrides: &'a [Override],
    /// A seed in place of the recipe's.
    pub seed: Option<u64>,
    /// The weights to start from. Some missing keys follow from them, and keep their values when
    /// the job resumes.
    pub init: Option<&'a Weights>,
    /// The job's folder.
    pub out: Option<&'a Path>,
    /// The device that the built-in recipe should suit.
    pub device: &'a Device,
}

impl Request<'_> {
    /// The checked recipe, whose paths are relative to the working folder.
    pub fn resolve<R: Defaults>(&self) -> Result<R, TrainingError> {
        let text = match (self.text, self.out) {
            (None, Some(out)) => stored::read::<R>(out)?,
            (given, _) => given.cloned(),
        };
        let begun = self.out.map(Folder::<R>::peek::<()>).transpose()?.flatten();
        let init = self.init.filter(|_| begun.is_none());
        let defaults = match (begun, &text) {
            (Some((recipe, _)), None) => recipe,
            (Some((recipe, commit)), Some(_)) => R::resuming(recipe, commit.origin.is_some()),
            (None, None) => R::built_in(self.device),
            (None, Some(_)) => R::default(),
        };

        let text = text.unwrap_or_default();
        let with = |overrides: &[Override]| {
            let texts = std::iter::once(&*text.text).chain(overrides.iter().map(|line| &*line.0));
            let defaults = defaults.clone().in_version_of(texts)?;
            let recipe = init.into_iter().fold(defaults, R::continuing).with_keys(&text.text)?;
            let recipe = recipe.with_paths(|path| text.base().join(path));
            let recipe = overrides.iter().try_fold(recipe, |it, line| it.with_keys(&line.0))?;
            recipe.validate()?;
            init.map(|init| check_suits(&recipe.clone().into(), init)).transpose()?;
            Ok::<_, Invalid>(recipe)
        };
        let recipe = with(self.overrides).map_err(|mistake| match &text.file {
            _ if with(&[]).err().as_ref() != Some(&mistake) => {
                TrainingError::from(Invalid(format!("--set: {mistake}")))
            }
            Some(file) => FileError::new(file, mistake).into(),
            None => mistake.into(),
        })?;
        Ok(self.seed.into_iter().fold(recipe, R::with_seed))
    }
}

/// Refuses a size that `init` does not have, and validation on games that it has learnt from.
fn check_suits(recipe: &TrainRecipe, init: &Weights) -> Result<(), Invalid> {
    let (asked, size) = (recipe.network, init.architecture());
    if asked != size {
        return Err(Invalid(format!(
            "[network] asks for {asked}, but the starting weights have {size}; leave out [network] \
             to keep their size, or `train` a new network on their games"
        )));
    }
    let share = recipe.validation.share;
    let Some(unseen) = held_out_from(init).filter(|&unseen| unseen < share) else {
        return Ok(());
    };
    let is_its_run = |folder: &Path| {
        let run = Folder::<RunRecipe>::peek::<()>(folder).ok().flatten();
        run.is_some_and(|(run, _)| run.seed == init.provenance.seed && run.validation.share < share)
    };
    for (name, source) in recipe.validated_on() {
        if source.path.canonicalize().is_ok_and(|path| path.ancestors().any(is_its_run)) {
            return Err(Invalid(format!(
                "`validation.share` is {share}, but the starting weights have learnt from all but \
                 {unseen} of the games of `{name}`; lower it, or validate on other games"
            )));
        }
    }
    Ok(())
}
