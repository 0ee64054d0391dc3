//! The newest version of the format, and what a shard may hold.

pub(super) const VERSION: u32 = 2;
pub(super) const MAX_SAMPLES: usize = 1 << 21;
pub(super) const MAX_BODY_BYTES: usize = 1 << 28;
pub(super) const MAX_SAMPLE_BYTES: usize = 1 << 16;
/// Over all policies. A move can take far more memory than it takes of the body.
pub(super) const MAX_MOVES: usize = 1 << 24;
