//! Whole apps without a window, in one program because Bevy is slow to link.
// The game is also a library, for the manual's snippets.
#![allow(unreachable_pub)]

mod agents;
mod assets;
mod bevy_meshes;
mod game;
mod gizmos;
mod level;
mod libraries;
mod pinned;
