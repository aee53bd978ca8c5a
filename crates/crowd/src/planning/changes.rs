//! What a mesh was at the last step, and which of its tiles have changed since.

use detour::{NavMesh, PolygonId, Position, Revision, Tile, TileKey};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agent::TileSet;

/// More changed tiles than this are taken together as one box.
const BOXES: usize = 16;
/// How far from a changed wall the ground or a link's end can change for a wider agent, in the
/// differences of their radii.
const REACH_OF_CHANGE: f32 = 3.2;

/// A mesh as the crowd last saw it. Only that can tell where an agent could have walked before an edit.
#[derive(Clone, Debug)]
pub(crate) struct SeenMesh {
    /// For a mesh of a larger radius, that of the mesh which keeps it. Its own depends on how often
    /// it was looked at, and so differs between players.
    pub revision: Revision,
    /// A snapshot, or after a restore only the tiles round agents.
    pub mesh: NavMesh,
    /// After a restore: agents' polygons, sorted, each with its id in `mesh`.
    pub aliases: Option<Vec<[PolygonId; 2]>>,
    /// Whether the game has said that the next mesh is no edit of this one.
    pub is_replaced: bool,
}

impl SeenMesh {
    pub(crate) fn of(source: &NavMesh, mesh: &NavMesh) -> Self {
        let mut snapshot = mesh.clone();
        _ = snapshot.set_radii(&[]);
        // Shared tables would have to be copied before each repair.
        snapshot.drop_tables();
        Self { revision: source.revision(), mesh: snapshot, aliases: None, is_replaced: false }
    }

    /// The place in `mesh` of a position that an agent holds.
    pub(crate) fn locate(&self, position: Position) -> Option<Position> {
        let polygon = match &self.aliases {
            Some(aliases) => {
                aliases[aliases.binary_search_by_key(&position.polygon, |pair| pair[0]).ok()?][1]
            }
            None => position.polygon,
        };
        Some(self.mesh.polygon(polygon)?.closest_point(position))
    }
}

/// The tiles of one mesh that have changed since the last step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// Whether it is not known which, so that all may have.
    pub is_total: bool,
    /// Sorted.
    keys: Vec<TileKey>,
    pub columns: TileSet,
    boxes: Vec<[Vec2; 2]>,
}

impl Changes {
    /// `mesh` is `source`, or one that it keeps for a larger radius.
    pub(crate) fn find(&mut self, [source, mesh]: [&NavMesh; 2], seen: Option<&SeenMesh>) {
        self.keys.clear();
        self.boxes.clear();
        let edited = seen.filter(|seen| !seen.is_replaced);
        let changed = edited.and_then(|seen| source.tiles_changed_since(seen.revision));
        self.is_total = changed.is_none();
        self.keys.extend(changed.into_iter().flatten());
        self.keys.sort_unstable();
        self.keys.dedup();
        self.widen(mesh, mesh.settings().agent_radius - source.settings().agent_radius);
        self.columns = if self.is_total { TileSet::ALL } else { TileSet::default() };
        let settings = mesh.settings();
        let size = Vec2::new(settings.tile_width, settings.tile_depth);
        for &key in &self.keys {
            self.columns.insert(key);
            let low = settings.origin.xz() + Vec2::new(key.x as f32, key.z as f32) * size;
            let high = low + size;
            match self.boxes.last_mut().filter(|_| self.keys.len() > BOXES) {
                Some(all) => *all = [all[0].min(low), all[1].max(high)],
                None => self.boxes.push([low, high]),
            }
        }
    }

    /// Adds the tiles that a change reaches in a mesh whose walls were moved by `depth`.
    fn widen(&mut self, mesh: &NavMesh, depth: f32) {
        let settings = mesh.settings();
        let reach =
            (REACH_OF_CHANGE * depth / settings.tile_width.min(settings.tile_depth)).ceil() as i32;
        if reach > 0 {
            for index in 0..self.keys.len() {
                let TileKey { x, z, .. } = self.keys[index];
                for x in x.saturating_sub(reach)..=x.saturating_add(reach) {
                    for z in z.saturating_sub(reach)..=z.saturating_add(reach) {
                        self.keys.extend(mesh.tiles_at(x, z).map(Tile::key));
                    }
                }
            }
            self.keys.sort_unstable();
            self.keys.dedup();
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.is_total && self.keys.is_empty()
    }

    pub(crate) fn touch(&self, mesh: &NavMesh, polygon: PolygonId) -> bool {
        let is_changed = |key| {
            self.is_total || self.columns.may_hold(key) && self.keys.binary_search(&key).is_ok()
        };
        mesh.polygon(polygon).is_none_or(|polygon| is_changed(polygon.tile_key()))
    }

    /// A lower bound on the length of a way between two points that uses changed ground. It may leave by another
    /// changed tile than it came in by, as over a new link.
    pub(crate) fn shortest_way_through(&self, from: Vec3, to: Vec3) -> f32 {
        self.distance_to(from) + self.distance_to(to)
    }

    /// How far the changed ground is at least, seen from above.
    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        let point = point.xz();
        let squared = |&[low, high]: &[Vec2; 2]| point.clamp(low, high).distance_squared(point);
        self.boxes.iter().map(squared).fold(f32::INFINITY, f32::min).sqrt()
    }
}
