//! What the page can set about a bake, and how changes from several sides come together.

mod bake_config;
mod merge;
mod profiles;

pub(super) use bake_config::BakeConfig;
pub(super) use merge::{Change, OnConflict};
pub(super) use profiles::Profiles;
