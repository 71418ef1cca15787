//! Queries: the filter finds candidates, and the exact stage decides them.

mod block;
mod docket;
mod exhibits;
mod findings;
mod kernel;
mod schedule;
mod single;
mod task;

pub(crate) use kernel::Kernel;
pub(crate) use schedule::Schedule;

pub(crate) use crate::filter::Goal;
