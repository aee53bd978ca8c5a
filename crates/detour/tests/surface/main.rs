//! Rays, moves, walls, explorations, places, random points, corridors and curves.

mod allocations;
mod corridors;
mod curves;
mod explorations;
mod moves;
mod places;
mod random;
mod rays;
mod scenes;
mod walls;
