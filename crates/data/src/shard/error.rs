use super::limits::{MAX_BODY_BYTES, MAX_MOVES, MAX_SAMPLE_BYTES, MAX_SAMPLES, VERSION};

/// What is wrong with a shard.
#[derive(Debug, thiserror::Error)]
pub(super) enum ShardError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("not a shard, or altered at its start")]
    NotAShard,
    #[error("the shard is truncated: at least {missing} bytes are missing")]
    Truncated { missing: usize },
    #[error("the shard was altered: {0}")]
    Altered(&'static str),
    #[error(
        "the shard has a newer format ({0}) than this build reads ({VERSION}); upgrade Pathozero"
    )]
    Newer(u32),
    #[error("the shard is for another game: {found:?}, not {wanted:?}")]
    OtherGame { found: String, wanted: &'static str },
    #[error(
        "a shard holds at most {MAX_SAMPLES} samples of {} KiB, with {MAX_MOVES} moves, in {} MiB",
        MAX_SAMPLE_BYTES >> 10,
        MAX_BODY_BYTES >> 20
    )]
    TooLarge,
    #[error("the shard's content is not valid: {0}")]
    Malformed(String),
}

impl From<postcard::Error> for ShardError {
    fn from(cause: postcard::Error) -> Self {
        Self::Malformed(cause.to_string())
    }
}
