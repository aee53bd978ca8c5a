//! Filters, and the questions that take them.

pub(crate) mod filter;

mod places;

mod path;

mod find;

mod search;

mod field;

mod curve;

mod surface;

mod exploration;

mod best_place;

mod sampler;

mod corridor;
