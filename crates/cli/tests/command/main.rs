//! Runs the built command in scratch folders, on levels whose answers can be worked out by hand.

mod baking;
mod crowds;
mod files;
mod folder;
mod level_formats;
mod paths;
mod pictures;
mod settings_file;
mod unfamiliar_files;
mod watching;
