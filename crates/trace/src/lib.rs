//! Exact ray queries.
