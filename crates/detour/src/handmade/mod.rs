//! An artist's faces become a mesh without voxels: vertices are welded, faces turned to look
//! up, T-junctions joined, concave faces split, and polygons that share an edge connected.

mod junction;
mod split;
mod weld;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};

use self::split::Plan;
use crate::{Edge, Error, MeshSettings, NavMesh, Tile, TileBuilder, TileKey};

/// Turns hand-made faces into a [`NavMesh`] of one tile.
///
/// Faces may be concave and wound either way, and need not share vertices. They are joined
/// wherever their edges run together, and every other edge is a wall. The ground is taken as
/// it is drawn, so keep it an agent's radius away from obstacles.
///
/// ```
/// use detour::{MeshBuilder, MeshSettings};
///
/// let mut builder = MeshBuilder::new(MeshSettings::default());
/// let outline = [[0.0, 0.0], [9.0, 0.0], [9.0, 2.0], [2.0, 2.0], [2.0, 9.0], [0.0, 9.0]];
/// let corners = outline.map(|[x, z]| builder.add_vertex([x, 0.0, z]));
/// builder.add_face(&corners, 0, 1);
/// let mesh = builder.build()?;
///
/// assert_eq!(mesh.plan_area(), 32.0);
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeshBuilder {
    settings: MeshSettings,
    weld_distance: f32,
    vertices: Vec<DVec3>,
    faces: Vec<Face>,
}

/// A face as it was given, or a piece of one.
#[derive(Clone, Debug)]
struct Face {
    index: u32,
    corners: Vec<u32>,
    area: u8,
    flags: u32,
}

impl MeshBuilder {
    /// The most corners that a face may have, its T-junctions included.
    pub const MAX_FACE_CORNERS: usize = 4096;

    /// A builder without faces. The origin and tile size of `settings` are replaced, so that
    /// one tile covers the mesh.
    pub fn new(settings: MeshSettings) -> Self {
        Self { settings, weld_distance: 0.001, vertices: Vec::new(), faces: Vec::new() }
    }

    /// Sets how near a vertex must be to another, or to an edge, to join it. It starts at 0.001.
    pub fn set_weld_distance(&mut self, distance: f32) {
        self.weld_distance = distance;
    }

    /// Adds a vertex and returns its index.
    pub fn add_vertex(&mut self, point: impl Into<Vec3>) -> u32 {
        self.vertices.push(point.into().as_dvec3());
        self.vertices.len() as u32 - 1
    }

    /// Adds a face and returns the index by which errors name it. Plain ground has area 0 and
    /// flags 1.
    pub fn add_face(&mut self, corners: &[u32], area: u8, flags: u32) -> u32 {
        let index = self.faces.len() as u32;
        self.faces.push(Face { index, corners: corners.to_vec(), area, flags });
        index
    }

    /// Builds the mesh. Faces without area and repeats of a face are left out.
    ///
    /// # Errors
    ///
    /// [`Error::Face`] for a face that has a missing or non-finite vertex, stands vertically or
    /// crosses itself, and [`Error::Overlap`] for two faces on the same side of an edge.
    pub fn build(self) -> Result<NavMesh, Error> {
        let is_distance = self.weld_distance >= 0.0 && self.weld_distance.is_finite();
        Error::require(is_distance, "the weld distance", "finite and not negative")?;
        let (vertices, faces) = self.used_vertices()?;
        // Far from the origin, rounding alone moves a vertex off the edge that it was put on.
        let reach = vertices.iter().fold(0.0, |far, vertex| vertex.abs().max_element().max(far));
        let rounding = reach * f64::from(f32::EPSILON);
        let tolerance = f64::from(self.weld_distance).max(2.0 * rounding);

        let welded = weld::representatives(&vertices, tolerance);
        let plan = Plan { vertices: &vertices, sliver: 2.0 * tolerance };
        let mut upright = Vec::new();
        let mut seen = HashSet::new();
        for face in faces {
            if let Some(face) = face.welded(&welded).facing_up(plan, rounding)?
                && seen.insert(face.corners.clone())
            {
                upright.push(face);
            }
        }
        junction::join(&mut upright, &vertices, tolerance);

        let mut polygons = Vec::new();
        for face in upright {
            face.check_size()?;
            let pieces = plan.split(&face.corners).ok_or_else(|| face.fault("overlaps itself"))?;
            polygons.extend(pieces.into_iter().map(|corners| Face { corners, ..face }));
        }
        assemble(self.settings, &vertices, &polygons)
    }

    /// The checked faces, over only the vertices that they use.
    fn used_vertices(&self) -> Result<(Vec<DVec3>, Vec<Face>), Error> {
        let mut used = Vec::new();
        let mut renumbered = vec![None; self.vertices.len()];
        let mut faces = self.faces.clone();
        for face in &mut faces {
            face.check_size()?;
            for place in 0..face.corners.len() {
                let corner = face.corners[place] as usize;
                let Some(&vertex) = self.vertices.get(corner) else {
                    return Err(face.fault(format!("uses vertex {corner}, which does not exist")));
                };
                if !vertex.abs().cmple(DVec3::splat(Tile::MAX_COORDINATE.into())).all() {
                    return Err(face.fault(format!("has a corner out of range, at {vertex}")));
                }
                face.corners[place] = *renumbered[corner].get_or_insert_with(|| {
                    used.push(vertex);
                    used.len() as u32 - 1
                });
            }
        }
        Ok((used, faces))
    }
}

impl Face {
    fn fault(&self, problem: impl Into<String>) -> Error {
        Error::Face { face: self.index, problem: problem.into() }
    }

    fn check_size(&self) -> Result<(), Error> {
        const MOST: usize = MeshBuilder::MAX_FACE_CORNERS;
        match self.corners.len() {
            3..=MOST => Ok(()),
            count => Err(self.fault(format!("has {count} corners, and needs 3 to {MOST}"))),
        }
    }

    /// The face over welded vertices, without the repeats and spikes that welding leaves.
    fn welded(self, representatives: &[u32]) -> Self {
        let mut corners: Vec<u32> = Vec::with_capacity(self.corners.len());
        for corner in self.corners.iter().map(|&corner| representatives[corner as usize]) {
            match corners[..] {
                [.., last] if last == corner => {}
                [.., before, _] if before == corner => corners.truncate(corners.len() - 1),
                _ => corners.push(corner),
            }
        }
        loop {
            match corners[..] {
                [first, .., last] if first == last => corners.pop(),
                [first, .., before, _] if first == before => corners.pop(),
                [_, second, .., last] if second == last => Some(corners.remove(0)),
                _ => return Self { corners, ..self },
            };
        }
    }

    /// The face wound to look up and starting at its lowest index, or `None` if it has no area.
    fn facing_up(mut self, plan: Plan, rounding: f64) -> Result<Option<Self>, Error> {
        let Some(&lowest) = self.corners.iter().min() else { return Ok(None) };
        let first = plan.vertices[lowest as usize];
        let (mut normal, mut unsigned_area, mut perimeter) = (DVec3::ZERO, 0.0, 0.0);
        for edge in directed_edges(&self.corners) {
            let [from, to] = edge.map(|corner| plan.vertices[corner as usize] - first);
            normal += from.cross(to);
            unsigned_area += from.cross(to).length();
            perimeter += from.distance(to);
        }
        let least_area = rounding * perimeter / 2.0;
        if unsigned_area <= least_area {
            return Ok(None);
        }
        if plan.crosses_itself(&self.corners) {
            return Err(
                self.fault(format!("crosses itself; it has a corner at {}", first.as_vec3()))
            );
        }
        if normal.y.abs() <= least_area.min(normal.length() / 1000.0) {
            return Err(self.fault(format!("is vertical; it has a corner at {}", first.as_vec3())));
        }
        if normal.y < 0.0 {
            self.corners.reverse();
        }
        let start = self.corners.iter().position(|&corner| corner == lowest).unwrap_or(0);
        self.corners.rotate_left(start);
        Ok(Some(self))
    }
}

/// Welds convex outlines that are wound upwards, and joins their T-junctions. Each comes with a
/// number of the caller's. Those that this shrinks to a line are left out, and those that it dents
/// by more than `rounding` are split.
pub(crate) fn join_outlines(
    vertices: &[DVec3],
    outlines: Vec<(u32, Vec<u32>)>,
    [tolerance, rounding]: [f64; 2],
) -> Vec<(u32, Vec<u32>)> {
    let welded = weld::representatives(vertices, tolerance);
    let face = |(index, corners)| Face { index, corners, area: 0, flags: 0 }.welded(&welded);
    let mut faces: Vec<Face> =
        outlines.into_iter().map(face).filter(|face| face.corners.len() >= 3).collect();
    junction::join(&mut faces, vertices, tolerance);
    junction::drop_needle_tips(&mut faces, vertices, tolerance);
    let (plan, mut joined) =
        (Plan { vertices, sliver: tolerance }, Vec::with_capacity(faces.len()));
    for Face { index, corners, .. } in faces {
        match plan.is_dented(&corners, rounding).then(|| plan.split(&corners)).flatten() {
            Some(pieces) => joined.extend(pieces.into_iter().map(|corners| (index, corners))),
            None => joined.push((index, corners)),
        }
    }
    joined
}

pub(crate) fn directed_edges(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Which polygon lies along each directed edge.
fn edge_owners(vertices: &[DVec3], polygons: &[Face]) -> Result<HashMap<[u32; 2], u32>, Error> {
    let mut owners = HashMap::new();
    for (index, polygon) in (0..).zip(polygons) {
        for edge in directed_edges(&polygon.corners) {
            match owners.entry(edge) {
                Entry::Vacant(place) => place.insert(index),
                Entry::Occupied(owner) => {
                    let other = &polygons[*owner.get() as usize];
                    let [from, to] = edge.map(|corner| vertices[corner as usize].as_vec3());
                    return Err(Error::Overlap {
                        faces: [other.index, polygon.index],
                        edge: [from, to],
                    });
                }
            };
        }
    }
    Ok(owners)
}

fn assemble(
    mut settings: MeshSettings,
    vertices: &[DVec3],
    polygons: &[Face],
) -> Result<NavMesh, Error> {
    if polygons.is_empty() {
        return NavMesh::new(settings);
    }
    let owners = edge_owners(vertices, polygons)?;
    let mut tile = TileBuilder::new(TileKey::default());
    let mut added = vec![None; vertices.len()];
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    for polygon in polygons {
        let add_corner = |&corner: &u32| {
            let point = vertices[corner as usize].as_vec3();
            (low, high) = (low.min(point), high.max(point));
            *added[corner as usize].get_or_insert_with(|| tile.add_vertex(point))
        };
        let corners: Vec<u32> = polygon.corners.iter().map(add_corner).collect();
        let edges: Vec<Edge> = directed_edges(&polygon.corners)
            .map(|[from, to]| {
                owners.get(&[to, from]).map_or(Edge::Wall, |&twin| Edge::Polygon(twin))
            })
            .collect();
        tile.add_polygon(&corners, &edges, polygon.area, polygon.flags);
    }
    // The margin keeps points on the outline inside the tile.
    let margin = (high - low).max_element() / 100.0;
    settings.origin = low - margin;
    settings.tile_width = high.x - low.x + 2.0 * margin;
    settings.tile_depth = high.z - low.z + 2.0 * margin;
    NavMesh::from_tiles(settings, [tile.build()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_that_narrows_to_a_needle_stays_joined_to_both_neighbours() {
        let points =
            [[0.0, 0.0], [10.0, 0.0], [10.0, -1.0], [0.01, -0.001], [0.0, 5.0], [0.0, -5.0]];
        let vertices = points.map(|[x, z]| DVec3::new(x, 0.0, z));
        let outlines = [vec![0, 1, 2, 3], vec![0, 4, 1], vec![0, 3, 5], vec![3, 2, 5]];
        let joined = join_outlines(&vertices, (0..).zip(outlines).collect(), [0.002, 0.002]);
        let edges: Vec<_> =
            joined.iter().flat_map(|(_, corners)| directed_edges(corners)).collect();
        let is_open = |[from, to]: &&[u32; 2]| !edges.contains(&[*to, *from]);
        let open: Vec<_> = edges.iter().filter(is_open).collect();
        assert_eq!(open, [&[1, 2], &[0, 4], &[4, 1], &[5, 0], &[2, 5]]);
    }
}
