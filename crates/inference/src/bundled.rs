//! The network that is built into the program.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use pathozero_files::FileError;
use pathozero_rules::Position;
use pathozero_weights::Weights;

/// Stands for the bundled network wherever a weights file is named.
pub const BUNDLED_NAME: &str = "net";

static NETWORK: LazyLock<Arc<Weights>> = LazyLock::new(|| {
    let bytes = include_bytes!("../net.safetensors");
    let weights = Weights::from_bytes::<Position>(bytes, Path::new(BUNDLED_NAME));
    Arc::new(weights.expect("the bundled network fits this build"))
});

/// What `net` plays with, unless it names a model.
pub fn bundled_network() -> Arc<Weights> {
    Arc::clone(&NETWORK)
}

/// The network that a user names: a weights file, or [`BUNDLED_NAME`].
pub fn load_network(name: &Path) -> Result<Arc<Weights>, FileError> {
    if name.as_os_str() == BUNDLED_NAME {
        return Ok(bundled_network());
    }
    Weights::load::<Position>(name).map(Arc::new)
}
