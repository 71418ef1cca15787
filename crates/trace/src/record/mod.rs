//! Everything about a hit that follows from its [`Contact`](crate::Contact): its place among the
//! other hits, the surface there, and how to leave it.

pub(crate) mod crossings;
pub(crate) mod order;
pub(crate) mod spawn;
pub(crate) mod surface;
