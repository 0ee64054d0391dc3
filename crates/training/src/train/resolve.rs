//! From a recipe's text to the recipe of one training.

use std::path::Path;

use pathozero_files::OwnedFolder;
use pathozero_weights::Weights;

use super::TrainingError;
use super::folder::begun_with;
use crate::recipe::{
    Invalid, Recipe, RecipeText, RunRecipe, TrainRecipe, check_size, held_out_from, stored,
};

impl TrainRecipe {
    /// The recipe of a training in `out`. Some missing keys follow from `init`, and keep their
    /// values when it resumes.
    pub fn resolve(
        given: &RecipeText,
        init: Option<&Weights>,
        out: &Path,
    ) -> Result<Self, TrainingError> {
        let recipe = match (begun_with(out)?, init) {
            (Some((begun, origin)), _) => {
                let mut defaults = Self::default().in_version(begun.version);
                defaults.validation.share = begun.validation.share;
                if origin.is_given() {
                    defaults.network = begun.network;
                }
                defaults.overlaid(&given.text)
            }
            (None, Some(init)) => Self::continuing(init).overlaid(&given.text).and_then(|recipe| {
                check_size(recipe.network, init)?;
                recipe.check_unseen_by(init, given.base())?;
                Ok(recipe)
            }),
            (None, None) => Self::parse(&given.text),
        };
        recipe.map_err(|mistake| TrainingError::in_recipe(given, mistake))
    }

    /// Refuses to hold out more of a run's games than the run did, if `init` may have come from it.
    fn check_unseen_by(&self, init: &Weights, base: &Path) -> Result<(), Invalid> {
        let share = self.validation.share;
        let Some(unseen) = held_out_from(init).filter(|&unseen| unseen < share) else {
            return Ok(());
        };
        let is_its_run = |folder: &Path| {
            OwnedFolder::belongs_to(folder, "run")
                && RunRecipe::read(&folder.join(stored::FILE_NAME)).is_ok_and(|run| {
                    run.seed == init.provenance.seed && run.validation.share < share
                })
        };
        for (name, source) in self.validated_on() {
            let path = base.join(&source.path).canonicalize();
            if path.is_ok_and(|path| path.ancestors().any(is_its_run)) {
                return Err(Invalid(format!(
                    "`validation.share` is {share}, but the starting weights have learnt from all \
                     but {unseen} of the games of `{name}`; lower it, or validate on other games"
                )));
            }
        }
        Ok(())
    }
}
