//! Rays, moves, walls, explorations, random points and corridors.

mod corridors;
mod moves;
mod rays;
mod scenes;
mod walls;
