//! From a recipe's text to the recipe of one run.

use std::path::Path;

use pathozero_device::Device;
use pathozero_weights::Weights;

use super::folder::{begun_with, stored_text};
use crate::recipe::{Recipe, RecipeText, RunRecipe, check_size};
use crate::train::TrainingError;

impl RunRecipe {
    /// The recipe of a run in `out`: the one given, or else the folder's, or else the built-in one
    /// for the device. Some missing keys follow from `init`, and keep their values when the run resumes.
    pub fn resolve(
        given: Option<&RecipeText>,
        init: Option<&Weights>,
        out: Option<&Path>,
        device: &Device,
    ) -> Result<Self, TrainingError> {
        let written = match (given, out) {
            (None, Some(out)) => stored_text(out)?,
            _ => given.cloned(),
        };
        let recipe = match (out.map(begun_with).transpose()?.flatten(), &written, init) {
            (Some((begun, _)), None, _) => Ok(begun),
            (Some((begun, origin)), Some(written), _) => {
                let defaults = Self::default().in_version(begun.version);
                let defaults =
                    if origin.is_given() { defaults.starting_as(begun) } else { defaults };
                defaults.overlaid(&written.text)
            }
            (None, Some(written), Some(init)) => (Self::default().continuing(init))
                .overlaid(&written.text)
                .and_then(|recipe| check_size(recipe.network, init).map(|()| recipe)),
            (None, Some(written), None) => Self::parse(&written.text),
            (None, None, Some(init)) => Ok(Self::suiting(device).continuing(init)),
            (None, None, None) => Ok(Self::suiting(device)),
        };
        recipe.map_err(|mistake| TrainingError::in_recipe(&written.unwrap_or_default(), mistake))
    }
}
