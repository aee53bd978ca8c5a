//! The surface as indexed triangles.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use crate::NavMesh;

/// The detail triangles of a mesh, as a renderer or a physics engine takes them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TriangleMesh {
    /// Triangles of one area share their vertices, and those of different areas never do.
    pub vertices: Vec<Vec3>,
    /// Indices into the vertices, anticlockwise seen from above, in the order of their areas.
    pub triangles: Vec<[u32; 3]>,
    /// The area of each triangle.
    pub areas: Vec<u8>,
}

impl NavMesh {
    /// The surface as indexed triangles. Closed polygons are included, and hidden ones are not.
    ///
    /// ```
    /// let mut builder = detour::MeshBuilder::new(Default::default());
    /// let corners = [[0., 0., 0.], [0., 0., 4.], [4., 0., 4.], [4., 0., 0.]];
    /// let face = corners.map(|corner| builder.add_vertex(corner));
    /// builder.add_face(&face, 3, 1);
    ///
    /// let surface = builder.build()?.to_triangles();
    /// assert_eq!((surface.vertices.len(), surface.triangles.len()), (4, 2));
    /// assert_eq!(surface.areas, [3, 3]);
    /// # Ok::<(), detour::Error>(())
    /// ```
    #[doc(alias = "getNavMeshPositionsAndIndices", alias = "triangulation")]
    pub fn to_triangles(&self) -> TriangleMesh {
        let mut whole = TriangleMesh::default();
        for part in by_area(self).into_values() {
            let first = whole.vertices.len() as u32;
            whole.vertices.extend(part.vertices);
            whole
                .triangles
                .extend(part.triangles.iter().map(|corners| corners.map(|at| first + at)));
            whole.areas.extend(part.areas);
        }
        whole
    }
}

/// The triangles of each area that has any.
pub(super) fn by_area(mesh: &NavMesh) -> BTreeMap<u8, TriangleMesh> {
    let mut parts = BTreeMap::<u8, TriangleMesh>::new();
    let mut indices = HashMap::new();
    for polygon in mesh.polygons() {
        let area = polygon.area();
        let part = parts.entry(area).or_default();
        for corners in polygon.triangles() {
            let triangle = corners.map(|corner| {
                *indices.entry((area, corner.to_array().map(f32::to_bits))).or_insert_with(|| {
                    part.vertices.push(corner);
                    part.vertices.len() as u32 - 1
                })
            });
            part.triangles.push(triangle);
            part.areas.push(area);
        }
    }
    parts
}
