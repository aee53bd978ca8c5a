//! The best place within a walk.

use detour::Place;

use super::filter::{navmesh_filter, query};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::threads::with_scratch;

/// A place that `navmesh_best_place` tries, or chooses.
#[repr(C)]
pub struct navmesh_place {
    pub position: navmesh_position,
    /// How far the walk there is, seen from above.
    pub distance: f32,
}

impl From<Place> for navmesh_place {
    fn from(place: Place) -> Self {
        Self { position: place.position.into(), distance: place.distance }
    }
}

/// Writes a place's score and returns true, or rules the place out by returning false.
pub type navmesh_score_fn = Option<
    unsafe extern "C" fn(user: *mut c_void, place: *const navmesh_place, score: *mut f32) -> bool,
>;

/// The place with the highest score within `distance` on foot, such as for cover, or
/// `NAVMESH_NOT_FOUND`. It tries places `spacing` apart on the ground and along the walls, nearest
/// first. Of equal scores the nearest wins. The filter's costs do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_best_place(
    mesh: navmesh_mesh,
    from: navmesh_position,
    distance: f32,
    spacing: f32,
    filter: navmesh_filter,
    score: navmesh_score_fn,
    user: *mut c_void,
    place: Option<&mut MaybeUninit<navmesh_place>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let score = score.ok_or(Error::invalid("`score` is null"))?;
        let score = |place: Place| {
            let mut value = 0.0;
            // SAFETY: the caller's function, with the caller's pointer.
            unsafe { score(user, &place.into(), &mut value) }.then_some(value)
        };
        let found = with_scratch(|scratch| {
            scratch.query.best_place(mesh, from.into(), distance, spacing, filter, score)
        });
        put(place, found?.ok_or(Error::new(NAVMESH_NOT_FOUND, "every place was ruled out"))?)
    })
}
