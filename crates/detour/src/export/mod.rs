//! A mesh's surface as plain geometry, for renderers and modelling tools. Links are left out.

#[cfg(feature = "gltf")]
mod gltf;
mod obj;
mod triangles;

pub use triangles::TriangleMesh;
