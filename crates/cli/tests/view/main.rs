//! The server of `navmesh view`, over loopback. The page has tests of its own, in `viewer/tests`.

mod answers;
mod crowds;
mod editing;
mod guards;
mod live_world;
mod server;
mod session;
