//! The query contract, tested through the public interface.
//!
//! `oracle` states the contract as brute force, `generate` makes hard inputs, and `paths` asks the
//! kernel in every way that there is. `LANTERN_TEST_EFFORT=low` or `full`, set at compile time,
//! changes how many inputs are tried.

mod effort;
mod formats;
mod generate;
mod observe;
mod oracle;
mod paths;
mod property;
mod threads;
mod world;

mod agreement;
mod builds;
mod errors;
mod known_answers;
mod margins;
mod placed_shapes;
mod primitives;
mod record;
mod spawn;
