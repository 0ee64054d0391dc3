//! Atomic writes, bounded reads, owned folders and errors that name their file.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod anchor;
mod atomic;
mod bounded;
mod error;
mod folder;
mod job;
mod replace;
mod versioned;

pub use anchor::{check_in_place, open_in_place};
pub use atomic::{
    remove, write_atomically, write_atomically_unsynced, write_atomically_with, write_if_absent,
};
pub use bounded::read_at_most;
pub use error::{AtPath, FileError};
pub use folder::{FolderLock, OwnedFolder, files_in, remove_drafts};
pub use job::{JobFolder, JobKind, SAVE_INTERVAL};
pub use replace::{Seal, check_replaceable};
pub use versioned::{ParseError, Version};
