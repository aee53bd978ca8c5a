//! Builds the graph of corners, and brings it up to date after edits.
//!
//! Lines depend on the walls and the ends of links alone, not on how the ground is cut into polygons.
//! So the changed tiles are flattened again, and their walls are compared with those before. A
//! corner whose walls are the same keeps its number, and looks again only towards what differs.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::BYTES_PER_POLYGON;
use super::corner_graph::{Corner, CornerGraph, LineFinder, LinkEnd, Pass, Site, margin_at};
use super::flat_mesh::FlatMesh;
use super::rectangle::Rectangle;
use crate::mesh::Fingerprint;
use crate::query::exact::half_edge_mesh::{Bend, NONE, flatten};
use crate::{NavMesh, Position};

/// The time that building or a repair may take, in faces looked at for each face of the mesh.
const VISIBLE_FACES_PER_FACE: usize = 1000;

/// A vertex on a wall, or the end of a link.
struct Feature {
    /// Of its position and those of its walls.
    print: u64,
    point: Vec3,
    /// The box round it and its walls.
    extent: Rectangle,
    /// `Unused` if no path can turn there.
    site: Site,
    /// Its corner before the repair, or `NONE`.
    corner: u32,
    is_new: bool,
}

impl CornerGraph {
    /// `ground` is the mesh's open ground. `None` if the graph would take too much room or time.
    pub(super) fn new(mesh: &NavMesh, ground: Arc<FlatMesh>) -> Option<Self> {
        let mut graph = Self { ground, ..Self::default() };
        graph.renew(mesh, Vec::new())?;
        graph.corners.shrink_to_fit();
        graph.points.shrink_to_fit();
        graph.sights.shrink_to_fit();
        graph.lines.shrink_to_fit();
        Some(graph)
    }

    /// Follows the mesh's edits. After `None`, as for [`new`](Self::new), the graph is of no use.
    pub(super) fn repair(&mut self, mesh: &NavMesh) -> Option<()> {
        // Once a third of the faces are unused, all tiles are flattened again.
        let is_compact = 2 * self.ground.half_edges.polygons.len() <= 3 * self.ground.face_count();
        let changed = mesh.tiles_near_changes(self.revision?).filter(|_| is_compact);
        // A vertex at the corner of a tile is welded with tiles that share no portal with it.
        let tiles = changed.map(|tiles| mesh.with_neighbours(tiles));

        let faces = self.ground.faces_in(tiles.as_deref());
        let vertices = self.ground.half_edges.vertices_of(&faces).into_iter();
        let link_ends = faces.iter().flat_map(|&face| self.link_ends_in(face));
        let old = self.features(vertices, link_ends, false);
        match tiles {
            Some(tiles) => Arc::make_mut(&mut self.ground).replace_tiles(mesh, &tiles),
            None => {
                self.ground = FlatMesh::new(mesh, |polygon| polygon.is_open()).into();
                self.corner_of.clear();
                self.link_ends.clear();
                self.first_link_ends.clear();
            }
        }
        self.renew(mesh, old)
    }

    /// Takes in the faces that the ground has gained, in place of some features.
    fn renew(&mut self, mesh: &NavMesh, mut features: Vec<Feature>) -> Option<()> {
        let vertices = self.corner_of.len() as u32..self.ground.half_edges.vertices.len() as u32;
        self.corner_of.resize(vertices.end as usize, NONE);
        let (first_link_end, had_corners) = (self.link_ends.len(), !self.corners.is_empty());
        self.add_link_ends(mesh);
        features.extend(self.features(vertices, first_link_end..self.link_ends.len(), true));

        let (mut changes, mut added, mut removed) = (BTreeMap::new(), Vec::new(), Vec::new());
        features.sort_unstable_by_key(|feature| (feature.print, feature.is_new));
        for alike in features.chunk_by(|a, b| a.print == b.print) {
            if let [old @ Feature { is_new: false, .. }, new @ Feature { is_new: true, .. }] = alike
            {
                self.set_site(old.corner, new.site);
                continue;
            }
            for feature in alike {
                if had_corners {
                    let column = mesh.settings().column_at(feature.point);
                    let change = changes.entry(column).or_insert(Rectangle::EMPTY);
                    let margin = margin_at(mesh, flatten(feature.point));
                    *change = change.union(feature.extent.grown(margin));
                }
                match feature.site {
                    Site::Unused => {}
                    site if feature.is_new => added.push((site, flatten(feature.point))),
                    _ => removed.push(feature.corner),
                }
            }
        }
        removed.iter().for_each(|&corner| self.remove_corner(corner));
        let changes: Vec<Rectangle> = changes.into_values().collect();
        let mut due = self.corners_that_see(&changes);
        // Corners that are near each other get numbers that are, which a search reads faster.
        added.sort_unstable_by_key(|&(site, _)| match site {
            Site::Wedge(vertex) | Site::Tip(vertex) => vertex,
            Site::LinkEnd(_) | Site::Unused => NONE,
        });
        due.extend(added.into_iter().map(|(site, point)| (self.add_corner(site, point), None)));

        let (mut finder, face_count) = (LineFinder::default(), self.ground.face_count());
        let most_lines = BYTES_PER_POLYGON / size_of::<Pass>() * face_count;
        for (corner, within) in due {
            self.find_lines(mesh, corner, within, &mut finder)?;
            let may_go_on = finder.work <= VISIBLE_FACES_PER_FACE * face_count;
            (may_go_on && self.line_count <= most_lines).then_some(())?;
        }
        // Until now, lines have led to these.
        self.unused_corners.extend(removed);
        if 2 * self.lines.len() > 3 * self.line_count {
            self.compact_lines();
        }
        self.revision = Some(mesh.revision());
        Some(())
    }

    /// Lists the link ends of the faces that have no list yet.
    fn add_link_ends(&mut self, mesh: &NavMesh) {
        let half_edges = &self.ground.half_edges;
        self.first_link_ends.pop();
        for face in self.first_link_ends.len() as u32..half_edges.polygons.len() as u32 {
            let polygon = mesh.known(half_edges.polygons[face as usize]);
            let exits = polygon.slot.exits_from(polygon.index).iter();
            let mut places: Vec<Position> = exits
                .flat_map(|exit| {
                    mesh.links.by_exit(exit).samples().map(|ends| ends[usize::from(exit.end)])
                })
                .collect();
            places.sort_unstable_by_key(|place| place.point.to_array().map(f32::to_bits));
            places.dedup();
            self.first_link_ends.push(self.link_ends.len() as u32);
            self.link_ends.extend(places.into_iter().map(|place| {
                let eye = half_edges.interior_point(face, flatten(place.point));
                LinkEnd { place, face, eye, corner: NONE }
            }));
        }
        self.first_link_ends.push(self.link_ends.len() as u32);
    }

    fn features(
        &self,
        vertices: impl Iterator<Item = u32>,
        link_ends: impl Iterator<Item = usize>,
        is_new: bool,
    ) -> Vec<Feature> {
        let half_edges = &self.ground.half_edges;
        let feature = |points: &[Vec3], more: Fingerprint, site, corner| Feature {
            print: points.iter().fold(more, |print, &point| print.with_point(point, 0)).0,
            point: points[0],
            extent: points.iter().fold(Rectangle::EMPTY, |all, &point| all.with(flatten(point))),
            site,
            corner,
            is_new,
        };
        let on_walls = vertices.filter_map(|index| {
            let vertex = half_edges.vertices[index as usize];
            let site = match vertex.bend {
                Bend::Free => return None,
                Bend::Convex => Site::Unused,
                Bend::Corner => Site::Wedge(index),
                Bend::Tip => Site::Tip(index),
            };
            let points =
                [vertex.edge, vertex.walls[0], vertex.walls[1]].map(|edge| half_edges.corner(edge));
            let bend = Fingerprint(vertex.bend as u64);
            Some(feature(&points, bend, site, self.corner_of[index as usize]))
        });
        let of_links = link_ends.map(|index| {
            let LinkEnd { place, eye, corner, .. } = self.link_ends[index];
            let eye = Fingerprint::default().with(eye.x.to_bits()).with(eye.y.to_bits());
            feature(&[place.point], eye, Site::LinkEnd(index as u32), corner)
        });
        on_walls.chain(of_links).collect()
    }

    /// The corners that may see some changes, each with the box round those.
    fn corners_that_see(&self, changes: &[Rectangle]) -> Vec<(usize, Option<Rectangle>)> {
        let all = changes.iter().copied().fold(Rectangle::EMPTY, Rectangle::union);
        let near = self.sights.iter().enumerate().filter(|(_, sight)| sight.meets(&all));
        near.filter_map(|(corner, sight)| {
            let seen = changes.iter().copied().filter(|change| change.meets(sight));
            Some((corner, Some(seen.reduce(Rectangle::union)?)))
        })
        .collect()
    }

    fn add_corner(&mut self, site: Site, point: Vec2) -> usize {
        let corner = self.unused_corners.pop().unwrap_or_else(|| {
            self.corners.push(Corner { site, lines: [0; 3] });
            self.points.push(point);
            self.sights.push(Rectangle::EMPTY);
            self.corners.len() as u32 - 1
        });
        self.points[corner as usize] = point;
        self.set_site(corner, site);
        corner as usize
    }

    fn set_site(&mut self, corner: u32, site: Site) {
        match site {
            Site::Wedge(vertex) | Site::Tip(vertex) => self.corner_of[vertex as usize] = corner,
            Site::LinkEnd(end) => self.link_ends[end as usize].corner = corner,
            Site::Unused => return,
        }
        self.corners[corner as usize].site = site;
    }

    fn remove_corner(&mut self, corner: u32) {
        let [first, _, end] = self.corners[corner as usize].lines;
        self.line_count -= (end - first) as usize;
        self.corners[corner as usize] = Corner { site: Site::Unused, lines: [0; 3] };
        self.sights[corner as usize] = Rectangle::EMPTY;
    }

    fn compact_lines(&mut self) {
        let old = std::mem::replace(&mut self.lines, Vec::with_capacity(self.line_count));
        for Corner { lines, .. } in &mut self.corners {
            let ([first, _, end], new_first) = (*lines, self.lines.len() as u32);
            self.lines.extend_from_slice(&old[first as usize..end as usize]);
            *lines = lines.map(|line| line - first + new_first);
        }
    }
}
