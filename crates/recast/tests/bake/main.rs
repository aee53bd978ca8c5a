//! Bakes small scenes whose meshes can be worked out by hand, and random ones.

mod advice;
mod borders;
mod closed_shapes;
mod fit;
mod headroom;
mod heights;
mod messages;
mod outlines;
mod pruning;
mod random;
mod scenes;
mod stored_settings;
mod volumes;
mod voxels;
mod why_between;
