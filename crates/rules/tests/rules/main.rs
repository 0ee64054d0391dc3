//! The rules and the records, through the crate's public interface.

mod endings;
mod games;
mod properties;
mod record_charsets;
mod record_errors;
mod record_forms;
mod record_writing;
mod setups;
mod vectors;
