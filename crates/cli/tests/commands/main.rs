//! The commands, as users run them.

mod bench;
#[cfg(all(unix, feature = "train"))]
mod cluster;
mod completions;
#[cfg(feature = "train")]
mod continuing;
mod coord;
mod data;
mod desk;
mod device;
#[cfg(all(unix, feature = "train"))]
mod durability;
mod endgames;
#[cfg(unix)]
mod engines;
mod export;
mod fairness;
mod forms;
mod interface;
#[cfg(target_os = "linux")]
mod limits;
mod matches;
mod proofs;
mod rate;
mod records;
mod report;
mod review;
mod selfplay;
mod serve;
mod setups;
mod streams;
mod systems;
#[cfg(feature = "train")]
mod training;
