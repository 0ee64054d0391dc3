//! The rules and the records, through the crate's public interface.

mod vectors;
