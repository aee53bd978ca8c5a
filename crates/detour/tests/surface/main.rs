//! Rays, moves, walls, explorations, random points, corridors and curves.

mod allocations;
mod corridors;
mod curves;
mod explorations;
mod moves;
mod random;
mod rays;
mod scenes;
mod walls;
