//! From a tile in its mesh to Detour's records, noting whatever does not fit.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use glam::Vec3;
use smallvec::SmallVec;

use super::records::{self, AREA_MASK, BORDER, Detail, Header, LINK_KIND, OffMeshLink, Records};
use super::split::{Ground, Piece, edges_of, split};
use super::{DetourExport, ExportLoss, ExportWarning, ReferenceSize, tree};
use crate::file::Result;
use crate::mesh::{Attached, PointLink};
use crate::{Conversion, Edge, Error, Link, NavMesh, Polygon, TileKey, plan};

/// The sizes of two arrays on Detour's stack.
const MAX_PORTALS_ON_EDGE: usize = 4;
const MAX_LAYERS: usize = 32;
/// Detour's number for each of the nine columns round a tile, by z and then x.
const COMPASS: [[u8; 3]; 3] = [[5, 6, 7], [4, 0xff, 0], [3, 2, 1]];

impl NavMesh {
    /// One tile as `dtNavMesh::addTile` takes it, with the links that start in it. See
    /// [`to_detour_set`](Self::to_detour_set).
    ///
    /// # Errors
    /// If there is no such tile, or it has more polygons or vertices than Detour can number.
    pub fn to_detour_tile(&self, key: TileKey, size: ReferenceSize) -> Result<DetourExport> {
        self.tile(key)
            .ok_or_else(|| Error::InvalidTile { key, problem: "is not loaded".into() })?;
        let mut exporter = Exporter::new(self);
        let bytes = exporter.tile(key)?.to_bytes(size);
        Ok(exporter.finish(bytes))
    }
}

pub(super) struct Exporter<'a> {
    mesh: &'a NavMesh,
    /// By the tile that each starts in.
    links: BTreeMap<Option<TileKey>, Vec<PointLink<'a>>>,
    /// How many link ends Detour may attach in each column.
    link_ends: HashMap<[i32; 2], u32>,
    warnings: Vec<ExportWarning>,
}

impl<'a> Exporter<'a> {
    pub(super) fn new(mesh: &'a NavMesh) -> Self {
        let (mut links, mut link_ends) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
        for link in mesh.links.entries.values().flat_map(row) {
            let [start, end] = end_tiles(mesh, link);
            let has_ground = |key| mesh.polygons_of(key).any(|polygon| !polygon.is_hidden());
            links.entry(has_ground(start).then_some(start)).or_default().push(link);
            for key in [start, end] {
                *link_ends.entry(key.column()).or_default() += 1;
            }
        }
        Self { mesh, links, link_ends, warnings: Vec::new() }
    }

    pub(super) fn finish(self, bytes: Vec<u8>) -> DetourExport {
        DetourExport { bytes, warnings: self.warnings }
    }

    /// Notes the losses that belong to no tile.
    pub(super) fn check_whole_mesh(&mut self) {
        let settings = self.mesh.settings();
        for kind in &settings.areas {
            self.warn(ExportLoss::AreaKinds, &kind.name);
        }
        if settings.conversion != Conversion::default() {
            let Conversion { up, scale } = settings.conversion;
            self.warn(ExportLoss::Conversion, format_args!("{up:?} up, scale {scale}"));
        }
        for (_, change) in self.mesh.overrides() {
            self.warn(ExportLoss::Overrides, format_args!("{} to {}", change.low, change.high));
        }
        for PointLink { link, .. } in self.links.remove(&None).unwrap_or_default() {
            self.warn(ExportLoss::Link, describe(link));
        }
    }

    fn warn(&mut self, loss: ExportLoss, place: impl Display) {
        match self.warnings.iter_mut().find(|warning| warning.loss == loss) {
            Some(warning) => warning.count += 1,
            None => self.warnings.push(ExportWarning { loss, count: 1, first: place.to_string() }),
        }
    }

    pub(super) fn tile(&mut self, key: TileKey) -> Result<Records> {
        let pieces = Pieces::of(self.mesh, key);
        let (mut draft, mut boxes) = (Draft::default(), Vec::new());
        for (polygon, own) in &pieces.by_polygon {
            for piece in own {
                self.add_polygon(&mut draft, &pieces, *polygon, piece)?;
                boxes.push(self.add_detail(&mut draft.records, *polygon, piece));
            }
        }
        let mut records = draft.records;
        for link in self.links.remove(&Some(key)).unwrap_or_default() {
            self.add_link(&mut records, link);
        }
        if records.polygons.len() >= usize::from(BORDER) || records.vertices.len() >= 0xffff {
            let problem = format!("tile {key} has over 32,767 polygons or 65,534 vertices");
            return Err(Error::Export { problem });
        }
        // Detour writes to its last connection even when it needs none.
        let link_ends = self.link_ends.get(&key.column()).unwrap_or(&0);
        let connections = (records.header.connections + link_ends).max(1);
        records.header = Header { connections, ..self.header(key) };
        records.nodes = tree::build(&records.header, &boxes);
        Ok(records)
    }

    fn header(&mut self, key: TileKey) -> Header {
        let settings = self.mesh.settings();
        let [low, high] = self.mesh.tile(key).map(|tile| tile.bounds()).unwrap_or_default();
        let [near, far] = settings.column_bounds(key);
        let bounds = [near.with_y(low.y).min(low), far.with_y(high.y).max(high)];
        if (bounds[1] - bounds[0]).with_y(0.0).cmpgt(1.05 * (far - near)).any() {
            self.warn(ExportLoss::Overhang, format_args!("tile {key}"));
        }
        if self.mesh.tiles_at(key.x, key.z).nth(MAX_LAYERS).is_some() {
            self.warn(ExportLoss::Layers, format_args!("tile {key}"));
        }
        Header {
            x: key.x,
            z: key.z,
            layer: key.layer,
            agent_height: settings.agent_height,
            agent_radius: settings.agent_radius,
            max_climb: settings.max_climb,
            bounds,
            steps_per_unit: tree::steps_per_unit(bounds, settings.cell_size),
            ..Header::default()
        }
    }

    /// A polygon's record with only its area and flags.
    fn marked(&mut self, area: u8, flags: u32, place: impl Display) -> records::Polygon {
        if area > AREA_MASK {
            self.warn(ExportLoss::Area, &place);
        }
        if flags > u16::MAX.into() {
            self.warn(ExportLoss::Flags, &place);
        }
        let (flags, area_and_kind) = (flags as u16, area.min(AREA_MASK));
        records::Polygon { flags, area_and_kind, ..Default::default() }
    }

    fn add_polygon(
        &mut self,
        draft: &mut Draft,
        pieces: &Pieces<'_>,
        polygon: Polygon<'_>,
        piece: &Piece,
    ) -> Result<()> {
        if piece.len() > records::MAX_CORNERS {
            let problem = format!("{polygon:?} has over six corners, and no area to cut up");
            return Err(Error::Export { problem });
        }
        let mut record = self.marked(polygon.area(), polygon.flags(), format_args!("{polygon:?}"));
        for ends @ [start, _] in edges_of(piece) {
            record.corners.push(draft.vertex(polygon.ring()[start].point));
            let (neighbour, connections) = match edge_between(polygon, ends) {
                Edge::Wall => (0, 0),
                Edge::Polygon(other) => (pieces.neighbour(polygon, ends, other), 1),
                Edge::Border(side) => {
                    if polygon.portals_on(start).count() > MAX_PORTALS_ON_EDGE {
                        self.warn(ExportLoss::Portals, format_args!("{polygon:?}"));
                    }
                    (BORDER | records::SIDES[side as usize].0, MAX_PORTALS_ON_EDGE as u32)
                }
            };
            record.neighbours.push(neighbour);
            draft.records.header.connections += connections;
        }
        draft.records.polygons.push(record);
        Ok(())
    }

    /// Adds the ground of a piece, and returns its bounds.
    fn add_detail(
        &mut self,
        records: &mut Records,
        polygon: Polygon<'_>,
        piece: &Piece,
    ) -> [Vec3; 2] {
        let mut ground = Ground::of(polygon.shape(), piece);
        if ground.vertices.len().max(ground.triangles.len()) > u8::MAX.into() {
            self.warn(ExportLoss::Detail, format_args!("{polygon:?}"));
            ground = Ground::fan(ground.vertices[..piece.len()].into(), piece.len());
        }
        let (extra, triangles) = (&ground.vertices[piece.len()..], &ground.triangles);
        records.details.push(Detail {
            first_vertex: records.detail_vertices.len() as u32,
            first_triangle: records.detail_triangles.len() as u32,
            vertex_count: extra.len() as u8,
            triangle_count: triangles.len() as u8,
        });
        records.detail_vertices.extend(extra);
        for (index, &[a, b, c]) in triangles.iter().enumerate() {
            // Detour finds closest points on the edges that are marked as the outline.
            let is_outline = |from, to| {
                let has_edge = |other: &[usize; 3]| other.contains(&from) && other.contains(&to);
                u8::from(!triangles[..index].iter().chain(&triangles[index + 1..]).any(has_edge))
            };
            let outline = is_outline(a, b) | is_outline(b, c) << 2 | is_outline(c, a) << 4;
            records.detail_triangles.push([a as u8, b as u8, c as u8, outline]);
        }
        plan::bounds_of(ground.vertices.into_iter())
    }

    fn add_link(&mut self, records: &mut Records, attached: PointLink<'_>) {
        let (link, [start, end]) = (attached.link, end_tiles(self.mesh, attached));
        if start.x.abs_diff(end.x).max(start.z.abs_diff(end.z)) > 1 {
            return self.warn(ExportLoss::Link, describe(link));
        }
        if link.edges.is_some()
            && attached.ends == &self.mesh.link_ends(attached.id).unwrap_or_default()
        {
            self.warn(ExportLoss::LinkWidth, describe(link));
        }
        if link.cost.is_some() {
            self.warn(ExportLoss::LinkCost, describe(link));
        }
        if link.user_id > u32::MAX.into() {
            self.warn(ExportLoss::LinkUserId, describe(link));
        }
        // Detour looks only a climb up and down, so an end that is further off is put on its ground.
        let mut ends = attached.points();
        for (end, ground) in ends.iter_mut().zip(attached.ends) {
            let is_far = |ground: &Vec3| (ground.y - end.y).abs() > self.mesh.settings().max_climb;
            *end = ground.map(Vec3::from).filter(is_far).unwrap_or(*end);
        }
        records.links.push(OffMeshLink {
            ends,
            radius: link.radius,
            polygon: records.polygons.len() as u16,
            direction: if link.two_way { records::TWO_WAY } else { 0 },
            side: COMPASS[(end.z - start.z + 1) as usize][(end.x - start.x + 1) as usize],
            user_id: link.user_id as u32,
        });
        let mut record = self.marked(link.area, link.flags, describe(link));
        record.area_and_kind |= LINK_KIND;
        for end in ends {
            record.corners.push(records.vertices.len() as u16);
            records.vertices.push(end);
        }
        records.polygons.push(record);
        records.header.connections += 2;
    }
}

/// What a tile's polygons are cut into. A hidden one has no pieces.
struct Pieces<'a> {
    by_polygon: Vec<(Polygon<'a>, SmallVec<[Piece; 1]>)>,
    /// How many pieces come before each polygon's.
    before: Vec<usize>,
}

impl<'a> Pieces<'a> {
    fn of(mesh: &'a NavMesh, key: TileKey) -> Self {
        let (mut by_polygon, mut before, mut count) = (Vec::new(), Vec::new(), 0);
        for polygon in mesh.polygons_of(key) {
            let own = if polygon.is_hidden() { SmallVec::new() } else { split(polygon.shape()) };
            before.push(count);
            count += own.len();
            by_polygon.push((polygon, own));
        }
        Self { by_polygon, before }
    }

    /// What stands for the piece of polygon `other` that lies across an edge: a wall if it has none.
    fn neighbour(&self, polygon: Polygon<'_>, ends: [usize; 2], other: u32) -> u16 {
        let [start, end] = ends.map(|at| polygon.ring()[at].point);
        let (beyond, pieces) = &self.by_polygon[other as usize];
        let mismatch = |piece: &Piece| {
            let edges = edges_of(piece).map(|ends| ends.map(|at| beyond.ring()[at].point));
            let gaps = edges.map(|[a, b]| plan::distance(a, end) + plan::distance(b, start));
            gaps.fold(f32::INFINITY, f32::min)
        };
        let numbered = (self.before[other as usize] + 1..).zip(pieces.iter().map(mismatch));
        numbered.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(number, _)| number as u16)
    }
}

/// What lies across the line between two corners: along a diagonal, the polygon itself.
fn edge_between(polygon: Polygon<'_>, [start, end]: [usize; 2]) -> Edge {
    let is_edge = (start + 1) % polygon.ring().len() == end;
    polygon.shape().edges().nth(start).filter(|_| is_edge).unwrap_or(Edge::Polygon(polygon.index))
}

/// A tile's records while its polygons are added.
#[derive(Default)]
struct Draft {
    records: Records,
    vertices: HashMap<[u32; 3], u16>,
}

impl Draft {
    fn vertex(&mut self, point: Vec3) -> u16 {
        *self.vertices.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            self.records.vertices.push(point);
            (self.records.vertices.len() - 1) as u16
        })
    }
}

/// The links between points that stand for a link: for a wide one, each part that can be crossed.
fn row(attached: &Attached) -> impl Iterator<Item = PointLink<'_>> {
    let whole =
        PointLink { id: attached.id, link: &attached.link, ends: &attached.ends, part: None };
    let crossable = attached.point_links().filter(|link| !link.ends.contains(&None));
    crossable.chain(attached.ends.contains(&None).then_some(whole))
}

/// The tiles in which a link's ends are attached, or else the first tile of their columns.
fn end_tiles(mesh: &NavMesh, link: PointLink<'_>) -> [TileKey; 2] {
    [0, 1].map(|end| match link.ends[end] {
        Some(ground) => mesh.known(ground.polygon).tile_key(),
        None => {
            let [x, z] = mesh.settings().column_at(link.points()[end]);
            mesh.tiles_at(x, z).next().map_or(TileKey::new(x, z, 0), |tile| tile.key())
        }
    })
}

fn describe(link: &Link) -> String {
    format!("the link from {} to {}", link.start, link.end)
}
