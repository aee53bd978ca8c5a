//! From triangles to the walkable surface, cell by cell.

mod batch;
mod blocks;
mod distance;
mod exact;
mod floors;
mod footprint;
mod headroom;
mod heightfield;
mod interiors;
mod linked;
mod marking;
mod numbering;
mod rasterise;
mod removal;
mod steps;
mod surface;

pub use distance::DistanceField;
pub use floors::{Floor, Floors};
pub use heightfield::{Heightfield, SolidSpan};
pub(crate) use linked::LinkedSpan;
pub(crate) use numbering::SpanNumbers;
pub use rasterise::Rasteriser;
pub use removal::Removal;
pub(crate) use surface::{Direction, NO_SPAN, Run};
pub use surface::{Surface, SurfaceSpan};
