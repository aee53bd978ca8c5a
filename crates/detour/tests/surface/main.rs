//! Rays, moves, walls, explorations, random points and corridors.

mod allocations;
mod corridors;
mod explorations;
mod moves;
mod random;
mod rays;
mod scenes;
mod walls;
