//! The mesh, and the searches on it.

mod allocations;
mod brute_force;
mod changes;
mod links;
mod nearest;
mod paths;
mod scenes;
mod sliced;
mod tiles;
mod validator;
