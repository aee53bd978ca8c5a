//! Stage 5: moves agents over the ground and across links.

mod crossing;
mod vehicle;
mod walk;
