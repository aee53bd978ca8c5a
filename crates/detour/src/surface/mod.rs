//! Queries that stay on the ground near one place and need no working memory: rays, moves and walls.

pub(crate) mod fan;
mod ray;
mod slide;
mod straight_line;
mod wall;

pub use self::ray::Ray;
pub use self::wall::Wall;
