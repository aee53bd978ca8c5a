#![doc = include_str!("../../../../docs/bevy.md")]

#[path = "../app/game.rs"]
mod game;

pub use game::*;
