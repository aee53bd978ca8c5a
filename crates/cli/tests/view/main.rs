//! The server of `navmesh view`, over loopback. The page has tests of its own, in `viewer/tests`.

mod guards;
mod server;
mod session;
