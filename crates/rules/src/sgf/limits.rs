//! How much a file of records may hold.

/// The most bytes in a file.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// The most games in a file.
pub const MAX_GAMES: usize = 250_000;
/// The most bytes in one game, with its comments and variations.
pub const MAX_GAME_BYTES: usize = 8 << 20;
/// The most brackets open at once.
pub const MAX_NESTING: usize = 100_000;
