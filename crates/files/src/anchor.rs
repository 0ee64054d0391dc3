//! A path goes on naming "the job's folder" only until someone renames that folder.
//!
//! Every atomic write asks here first, so no job can write into what has taken its folder's place.

use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use same_file::Handle;

use crate::{AtPath, FileError};

static ANCHORED: Mutex<Vec<Weak<Place>>> = Mutex::new(Vec::new());

/// Ties a path to the folder that it names now, until this is dropped.
#[derive(Debug)]
pub(crate) struct Anchor {
    _place: Option<Arc<Place>>,
}

#[derive(Debug)]
struct Place {
    /// As it was given, and without links.
    paths: [PathBuf; 2],
    /// Held open, so that no new folder is given its identity.
    folder: Handle,
}

impl Anchor {
    /// It ties nothing where a folder cannot be opened.
    pub fn at(path: &Path) -> Self {
        let place = Handle::from_path(path).ok().map(|folder| {
            let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            Arc::new(Place { paths: [path.to_owned(), real], folder })
        });
        let mut anchored = ANCHORED.lock().unwrap_or_else(PoisonError::into_inner);
        anchored.retain(|place| place.strong_count() > 0);
        anchored.extend(place.as_ref().map(Arc::downgrade));
        Self { _place: place }
    }
}

/// Fails if `path` leads into a folder that this process has taken, and that is no longer there.
pub fn check_in_place(path: &Path) -> Result<(), FileError> {
    let anchored = ANCHORED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    for place in anchored.iter().filter_map(Weak::upgrade) {
        let Some(root) = place.paths.iter().find(|root| path.starts_with(root)) else { continue };
        let is_gone = match Handle::from_path(root) {
            Ok(there) => there != place.folder,
            Err(_) => !root.exists(),
        };
        if is_gone {
            let cause = "was moved or removed while in use; resume the job where its folder is now";
            return Err(FileError::new(root, cause));
        }
    }
    Ok(())
}

/// Opens a file that exists, to change it where it stands.
pub fn open_in_place(path: &Path, options: &OpenOptions) -> Result<File, FileError> {
    let file = options.open(path);
    check_in_place(path)?;
    file.at(path)
}
