//! Queries: the filter finds candidates, and the exact stage decides them.

mod chunk;
mod docket;
mod kernel;
mod schedule;
mod single;
mod verdict;

pub(crate) use kernel::Kernel;
pub(crate) use schedule::Schedule;

pub(crate) use crate::filter::Goal;
