//! The coord protocol, over real sockets on ports that the system picks.

mod client;
mod noise;
mod peer;
mod server;
mod vectors;
mod venue;
