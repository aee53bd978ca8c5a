//! The mesh, and the searches on it.

mod allocations;
mod brute_force;
mod change_log;
mod changes;
mod edges;
mod identity;
mod ids;
mod links;
mod nearest;
mod oracle;
mod outdated;
mod paths;
mod radii;
mod scenes;
mod sliced;
mod snapshots;
mod tables;
mod tiles;
mod unloaded;
mod validator;
mod wide_links;
