//! From Detour's records to a tile and its links. The connections and the tree in the data are
//! ignored, since a mesh works out its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Vec3;
use smallvec::SmallVec;

use super::records::{self, AREA_MASK, BORDER, Detail, Header, LINK_KIND, Records, SIDES, TWO_WAY};
use crate::file::Result;
use crate::{Edge, Error, Link, MeshSettings, NavMesh, Tile, TileBuilder, TileKey, plan};

/// The steps of its tree by which Detour's rounding widens the box that it looks in.
const ROUNDING_STEPS: f32 = 2.0;

/// What one of Detour's tiles holds, for [`NavMesh::insert_detour_tile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DetourTile {
    /// The ground.
    pub tile: Tile,
    /// The off-mesh connections that start in it.
    pub links: Vec<Link>,
}

impl DetourTile {
    /// Reads what `dtCreateNavMeshData` makes, with references of either size and in either byte
    /// order; a tile of recast4j or DotRecast; or an `.mmtile` of TrinityCore or MaNGOS.
    ///
    /// # Errors
    /// If the bytes are no tile of a known version, or a count, index or coordinate is out of range.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_records(&Records::from_bytes(bytes)?)
    }

    pub(super) fn from_records(records: &Records) -> Result<Self> {
        let Header { x, z, layer, .. } = records.header;
        let key = TileKey::new(x, z, layer);
        let invalid = |problem| Error::InvalidTile { key, problem };
        let tile = ground(key, records).map_err(invalid)?.build()?;
        let link = |(index, link)| {
            self::link(records, link).ok_or_else(|| invalid(format!("link {index} has no polygon")))
        };
        Ok(Self { tile, links: records.links.iter().enumerate().map(link).collect::<Result<_>>()? })
    }
}

impl NavMesh {
    /// As [`insert_tile`](Self::insert_tile), and puts the tile's links in place of those that
    /// start in its column, unless on another layer. A link that is there already keeps its id.
    ///
    /// # Errors
    /// If the tile does not lie in its column, or a link is out of range. Nothing has then changed.
    #[doc(alias = "addTile")]
    pub fn insert_detour_tile(&mut self, tile: DetourTile) -> Result<Option<Tile>> {
        let DetourTile { tile, mut links } = tile;
        links.iter().try_for_each(Link::validate)?;
        let key = tile.key();
        // The start of a link on the border may be just outside the column.
        let starts = links.iter().map(|link| self.settings().column_at(link.start));
        let columns: BTreeSet<_> = starts.chain([key.column()]).collect();
        let mut present = BTreeMap::new();
        for column in columns {
            for attached in self.links_starting_in(column) {
                let ground = attached.ends[0].map(|start| self.known(start.polygon).tile_key());
                let is_on_other_layer =
                    ground.is_some_and(|other| other != key && other.column() == column);
                present.insert(attached.id, column == key.column() && !is_on_other_layer);
            }
        }

        let old = self.insert_tile(tile)?;
        for (id, is_replaced) in present {
            if let Some(same) = links.iter().position(|link| Some(link) == self.link(id)) {
                links.remove(same);
            } else if is_replaced {
                self.remove_link(id);
            }
        }
        links.into_iter().try_for_each(|link| self.add_link(link).map(drop))?;
        Ok(old)
    }
}

/// A mesh of one tile, whose bounds set the grid.
pub(crate) fn read_lone_tile(bytes: &[u8]) -> Result<NavMesh> {
    let records = Records::from_bytes(bytes)?;
    let Header { x, z, bounds: [low, high], .. } = records.header;
    let size = high - low;
    let origin = low - Vec3::new(x as f32, 0.0, z as f32) * size;
    let grid =
        MeshSettings { origin, tile_width: size.x, tile_depth: size.z, ..Default::default() };
    let mut assembler = Assembler::new(grid);
    assembler.add(&records)?;
    assembler.finish()
}

/// Gathers the tiles of a mesh.
pub(crate) struct Assembler {
    settings: MeshSettings,
    /// The first tile's, which is the width of its voxels if Recast baked it.
    tree_step: f32,
    tiles: Vec<DetourTile>,
}

impl Assembler {
    pub(super) fn new(grid: MeshSettings) -> Self {
        Self { settings: grid, tree_step: 0.0, tiles: Vec::new() }
    }

    pub(super) fn add(&mut self, records: &Records) -> Result<()> {
        if self.tiles.is_empty() {
            self.take_agent(&records.header);
        }
        self.tiles.push(DetourTile::from_records(records)?);
        Ok(())
    }

    fn take_agent(&mut self, header: &Header) {
        let (settings, step) = (&mut self.settings, header.steps_per_unit.recip());
        self.tree_step = if step.is_normal() { step.max(0.0) } else { 0.0 };
        (settings.agent_radius, settings.agent_height) = (header.agent_radius, header.agent_height);
        settings.max_climb = header.max_climb;
        if settings.agent_size() < MeshSettings::LEAST_SNAP_CELLS * self.tree_step {
            settings.cell_size = self.tree_step;
        }
    }

    pub(crate) fn finish(self) -> Result<NavMesh> {
        let tiles = self.tiles.iter().map(|read| read.tile.clone());
        let mut mesh = NavMesh::from_tiles(self.settings, tiles)?;
        // Every layer whose bounds hold a link's start has a copy of the link.
        let mut first_layers = HashMap::new();
        for DetourTile { tile, links } in self.tiles {
            let key = tile.key();
            for link in links {
                let first = first_layers.entry((key.column(), link.fingerprint()));
                if *first.or_insert(key.layer) == key.layer {
                    add_link(&mut mesh, link, ROUNDING_STEPS * self.tree_step)?;
                }
            }
        }
        Ok(mesh)
    }
}

/// Adds a link, and puts a loose end on any ground that Detour's rounding would let it find. A tile
/// that was saved before it joined a mesh does not have those places yet.
fn add_link(mesh: &mut NavMesh, link: Link, rounding: f32) -> Result<()> {
    let id = mesh.add_link(link)?;
    let reach = Vec3::splat(link.radius).with_y(mesh.settings().max_climb + rounding);
    let mut ends = [link.start, link.end];
    for (end, attached) in ends.iter_mut().zip(mesh.link_ends(id).unwrap_or_default()) {
        if attached.is_none()
            && let Some(ground) = mesh.nearest_where(*end, reach, |_| true)
            && plan::distance(ground.point, *end) <= link.radius
        {
            *end = ground.point;
        }
    }
    if ends != [link.start, link.end] {
        mesh.set_link(id, Link { start: ends[0], end: ends[1], ..link })?;
    }
    Ok(())
}

fn ground(key: TileKey, records: &Records) -> std::result::Result<TileBuilder, String> {
    // Polygons that shared detail would let a small file fill much memory.
    let used = |count: fn(&Detail) -> u8| -> usize {
        records.details.iter().map(|detail| usize::from(count(detail))).sum()
    };
    if used(|detail| detail.vertex_count) > records.detail_vertices.len()
        || used(|detail| detail.triangle_count) > records.detail_triangles.len()
    {
        return Err("its polygons use more detail than it has".into());
    }
    let mut builder = TileBuilder::new(key);
    for &vertex in &records.vertices {
        builder.add_vertex(vertex);
    }
    let ground_count = records.polygons.len().saturating_sub(records.links.len());
    let mut triangles = Vec::new();
    for (index, polygon) in records.polygons[..ground_count].iter().enumerate() {
        let fault = |problem| format!("polygon {index} {problem}");
        let count = polygon.corners.len();
        if polygon.area_and_kind > AREA_MASK || count < 3 {
            return Err(fault("is not ground with 3 or more corners"));
        }
        let edges: Option<SmallVec<[Edge; records::MAX_CORNERS]>> =
            polygon.neighbours.iter().map(|&code| edge(code)).collect();
        let edges = edges.ok_or_else(|| fault("has an edge on an unknown border"))?;
        let corners: SmallVec<[u32; records::MAX_CORNERS]> =
            polygon.corners.iter().map(|&corner| corner.into()).collect();
        builder.add_polygon(&corners, &edges, polygon.area_and_kind, polygon.flags.into());

        let Some(detail) = records.details.get(index) else { continue };
        let (extra, stored) =
            part(&records.detail_vertices, detail.first_vertex, detail.vertex_count)
                .zip(part(&records.detail_triangles, detail.first_triangle, detail.triangle_count))
                .ok_or_else(|| fault("has detail past the end of the tile's"))?;
        // Detour stores triangles even where any fan gives the same heights.
        let height = |&corner: &u32| records.vertices.get(corner as usize).map(|vertex| vertex.y);
        let is_level = corners.iter().all(|corner| height(corner) == height(&corners[0]));
        if !extra.is_empty() || (count > 3 && !is_level) {
            triangles.clear();
            triangles.extend(stored.iter().map(|&[a, b, c, _]| [a, b, c]));
            builder.add_detail(extra, &triangles);
        }
    }
    Ok(builder)
}

fn part<T>(items: &[T], first: u32, count: u8) -> Option<&[T]> {
    items.get(first as usize..)?.get(..count.into())
}

fn edge(code: u16) -> Option<Edge> {
    match code {
        0 => Some(Edge::Wall),
        1..BORDER => Some(Edge::Polygon(u32::from(code) - 1)),
        _ => SIDES.iter().find(|side| side.0 == code - BORDER).map(|side| Edge::Border(side.1)),
    }
}

fn link(records: &Records, link: &records::OffMeshLink) -> Option<Link> {
    let polygon = records.polygons.get(usize::from(link.polygon))?;
    // A mesh moves the corners of a link's polygon onto the ground that it found for them, which
    // may be further up or down than we would look.
    let mut ends = link.ends;
    for (end, &corner) in ends.iter_mut().zip(&polygon.corners) {
        let is_far = |ground: &&Vec3| (ground.y - end.y).abs() > records.header.max_climb;
        *end = *records.vertices.get(usize::from(corner)).filter(is_far).unwrap_or(end);
    }
    (polygon.area_and_kind & !AREA_MASK == LINK_KIND).then(|| Link {
        radius: link.radius,
        two_way: link.direction & TWO_WAY != 0,
        area: polygon.area_and_kind & AREA_MASK,
        flags: polygon.flags.into(),
        user_id: link.user_id.into(),
        ..Link::new(ends[0], ends[1])
    })
}
