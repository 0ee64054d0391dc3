//! Weights on disk, alone or with an optimiser's state beside them.

use std::fs;
use std::path::Path;

use pathozero_files::{AtPath, FileError, read_at_most, write_atomically};
use pathozero_rules::{Encoder, Encoding, Game};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::weights::little_endian;
use crate::{Architecture, ArchitectureError, Format, Graph, Provenance, Weights};

const WEIGHTS: Format = Format { name: "weights", version: 1 };
/// For the parameters, and again for each companion. The largest network takes less than half.
const MAX_BYTES: usize = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Description {
    game: String,
    encoding: Encoding,
    architecture: Architecture,
    provenance: Provenance,
}

#[derive(Debug, thiserror::Error)]
enum ContentError {
    #[error("is a network for {found}, not for {wanted}")]
    OtherGame { found: String, wanted: &'static str },
    #[error(
        "is a network for another encoding of the game: version {found}, and this Pathozero has version {wanted}"
    )]
    OtherEncodingVersion { found: u32, wanted: u32 },
    #[error(
        "is a network for another encoding of the game: it has {found:?}, and this Pathozero has {wanted:?}"
    )]
    OtherEncoding { found: Encoding, wanted: Encoding },
    #[error("has an impossible architecture: {0}")]
    Architecture(#[from] ArchitectureError),
    #[error("has no f32 tensor `{name}` of shape {shape:?}")]
    Missing { name: String, shape: Vec<usize> },
    #[error("tensor `{0}` holds a number that is not finite")]
    NotFinite(String),
}

impl Weights {
    /// Writes a weights file, atomically. Equal weights give equal bytes.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        self.save_with(path, WEIGHTS, [])
    }

    /// The content of its weights file. Errors name `origin`.
    pub fn to_bytes(&self, origin: &Path) -> Result<Vec<u8>, FileError> {
        self.seal(origin, WEIGHTS, [])
    }

    /// Reads a weights file, which must be whole and be meant for the game `G`.
    pub fn load<G: Game>(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes::<G>(&read_file(path, MAX_BYTES)?, path)
    }

    /// Reads the content of a weights file. Errors name `origin`.
    pub fn from_bytes<G: Game>(bytes: &[u8], origin: &Path) -> Result<Self, FileError> {
        Self::parse::<G, 0>(bytes, origin, WEIGHTS, []).map(|(weights, [])| weights)
    }

    /// Writes a file that also holds `companions`: vectors with a number for each parameter, whose
    /// tensors' names get a prefix.
    pub fn save_with<const N: usize>(
        &self,
        path: &Path,
        format: Format,
        companions: [(&str, &[f32]); N],
    ) -> Result<(), FileError> {
        write_atomically(path, self.seal(path, format, companions)?)
    }

    fn seal<const N: usize>(
        &self,
        path: &Path,
        format: Format,
        companions: [(&str, &[f32]); N],
    ) -> Result<Vec<u8>, FileError> {
        let layout = self.graph();
        let mut tensors = Vec::new();
        for (prefix, vector) in [("", self.parameters())].into_iter().chain(companions) {
            for slot in layout.tensors() {
                let (name, values) =
                    (format!("{prefix}{}", slot.name), &vector[slot.range.clone()]);
                check_finite(&name, values).at(path)?;
                tensors.push((name, &slot.shape, little_endian(values)));
            }
        }
        let views = tensors.iter().map(|(name, shape, bytes)| {
            Ok((name.as_str(), TensorView::new(Dtype::F32, (*shape).clone(), bytes)?))
        });
        let views = views.collect::<Result<Vec<_>, SafeTensorError>>().at(path)?;
        let description = Description {
            game: self.game.to_owned(),
            encoding: self.encoding,
            architecture: self.architecture,
            provenance: self.provenance.clone(),
        };
        format.seal(description, views).at(path)
    }

    /// Reads what [`save_with`](Self::save_with) wrote.
    pub fn load_with<G: Game, const N: usize>(
        path: &Path,
        format: Format,
        prefixes: [&str; N],
    ) -> Result<(Self, [Vec<f32>; N]), FileError> {
        Self::parse::<G, N>(
            &read_file(path, MAX_BYTES.saturating_mul(1 + N))?,
            path,
            format,
            prefixes,
        )
    }

    fn parse<G: Game, const N: usize>(
        bytes: &[u8],
        path: &Path,
        format: Format,
        prefixes: [&str; N],
    ) -> Result<(Self, [Vec<f32>; N]), FileError> {
        let (description, tensors): (Description, _) = format.open(bytes).at(path)?;
        description.check::<G>().at(path)?;
        let Description { encoding, architecture, provenance, .. } = description;
        let layout = Graph::new(architecture, encoding);
        let parameters = read_vector(&tensors, &layout, "").at(path)?;
        let mut companions = [const { Vec::new() }; N];
        for (companion, prefix) in companions.iter_mut().zip(prefixes) {
            *companion = read_vector(&tensors, &layout, prefix).at(path)?;
        }
        let blank = Self::blank::<G>(encoding, architecture);
        Ok((Self { parameters, provenance, ..blank }, companions))
    }
}

impl Description {
    fn check<G: Game>(&self) -> Result<(), ContentError> {
        if self.game != G::NAME {
            return Err(ContentError::OtherGame { found: self.game.clone(), wanted: G::NAME });
        }
        let found = self.encoding;
        let unknown = ContentError::OtherEncodingVersion {
            found: found.version,
            wanted: G::ENCODING.version,
        };
        let wanted = Encoder::<G>::find(found.version).ok_or(unknown)?.encoding();
        if found != wanted {
            return Err(ContentError::OtherEncoding { found, wanted });
        }
        Ok(self.architecture.validate()?)
    }
}

fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    // A device or a pipe might never end.
    if !fs::metadata(path).at(path)?.is_file() {
        return Err(FileError::new(path, "is not a file"));
    }
    let too_large = || FileError::new(path, format!("is over the limit of {} MiB", limit >> 20));
    read_at_most(path, limit)?.ok_or_else(too_large)
}

fn read_vector(
    tensors: &SafeTensors<'_>,
    layout: &Graph,
    prefix: &str,
) -> Result<Vec<f32>, ContentError> {
    let mut vector = Vec::new();
    for slot in layout.tensors() {
        let name = format!("{prefix}{}", slot.name);
        let fits = |view: &TensorView<'_>| view.dtype() == Dtype::F32 && view.shape() == slot.shape;
        let Some(view) = tensors.tensor(&name).ok().filter(fits) else {
            return Err(ContentError::Missing { name, shape: slot.shape.clone() });
        };
        vector.extend(view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
        check_finite(&name, &vector[slot.range.clone()])?;
    }
    Ok(vector)
}

fn check_finite(name: &str, values: &[f32]) -> Result<(), ContentError> {
    let finite = values.iter().all(|value| value.is_finite());
    finite.then_some(()).ok_or_else(|| ContentError::NotFinite(name.to_owned()))
}
