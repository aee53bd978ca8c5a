//! The pruning mask of a live world, kept up from the mesh's record of change.
//!
//! What is pruned follows from the mesh without its mask and its overrides. A copy of that is kept
//! in step tile by tile, with each tile's connected components. An update then reads the polygons
//! of the changed tiles, and one polygon of every other component.

use std::collections::BTreeMap;
use std::sync::Arc;

use detour::internal::DisjointSets;
use detour::{Edge, LinkId, NavMesh, PolygonId, Revision, TileKey};

use crate::bake::{LARGE_ISLAND, island_share, seed_polygons, set_mask};
use crate::{Result, Settings};

/// Open polygons that are joined within one tile.
#[derive(Clone, Debug)]
struct Component {
    /// One of them, in the unmasked mesh.
    polygon: PolygonId,
    /// Their sum of [`island_share`].
    share: u64,
    is_hidden: bool,
}

#[derive(Clone, Debug)]
struct TileComponents {
    components: Vec<Component>,
    /// By polygon; `None` for a closed one.
    component_of: Arc<[Option<u32>]>,
}

#[derive(Clone, Debug)]
pub(super) struct Mask {
    /// The revision of the live mesh that the rest is for.
    seen: Revision,
    unmasked: NavMesh,
    /// Each link of the live mesh, with its id in the unmasked one.
    links: Vec<[LinkId; 2]>,
    tiles: BTreeMap<TileKey, TileComponents>,
}

impl Mask {
    /// Hides what a bake would prune, or nothing if a seed has no ground. `earlier` is what the
    /// last call with the same settings returned.
    pub(super) fn apply(
        earlier: Option<Self>,
        mesh: &mut NavMesh,
        settings: &Settings,
    ) -> Result<Self> {
        let changes = earlier.and_then(|mask| {
            let changed: Vec<TileKey> = mesh.tiles_changed_since(mask.seen)?.collect();
            Some((mask, changed))
        });
        let (mut mask, mut changed) = match changes {
            Some((mut mask, mut changed)) => {
                changed.sort_unstable();
                changed.dedup();
                mask.copy_tiles(mesh, &changed)?;
                mask.copy_links(mesh)?;
                (mask, changed)
            }
            None => (Self::new(mesh)?, mesh.tiles().map(|tile| tile.key()).collect()),
        };
        for &key in &changed {
            match mask.unmasked.tile(key) {
                Some(_) => mask.tiles.insert(key, components(&mask.unmasked, key, settings)),
                None => mask.tiles.remove(&key),
            };
        }
        changed.extend(mask.judge_components(settings));
        mask.write(mesh, &changed)?;
        mask.seen = mesh.revision();
        Ok(mask)
    }

    fn new(mesh: &NavMesh) -> Result<Self> {
        let mut unmasked = without_overrides(mesh);
        unmasked.drop_tables();
        set_mask(&mut unmasked, &[])?;
        let links = mesh.links().map(|(id, _)| [id; 2]).collect();
        Ok(Self { seen: mesh.revision(), unmasked, links, tiles: BTreeMap::new() })
    }

    fn copy_tiles(&mut self, mesh: &NavMesh, keys: &[TileKey]) -> Result<()> {
        let differs = |key: &TileKey| mesh.tile(*key) != self.unmasked.tile(*key);
        let replaced: Vec<TileKey> = keys.iter().copied().filter(differs).collect();
        let tiles = replaced.iter().filter_map(|&key| mesh.tile(key).cloned());
        self.unmasked.update_tiles(replaced.iter().copied(), tiles)?;

        let bounds: Vec<_> =
            keys.iter().filter_map(|&key| Some(mesh.tile(key)?.bounds())).collect();
        let mut unlocked = mesh.clone();
        for (id, change) in mesh.overrides() {
            let mut boxes = bounds.iter();
            if boxes
                .any(|&[low, high]| change.low.cmple(high).all() && low.cmple(change.high).all())
            {
                unlocked.remove_override(id);
            }
        }
        for &key in keys {
            let pairs = unlocked.polygons_of(key).zip(self.unmasked.polygons_of(key));
            let new_flags: Vec<(PolygonId, u32)> = pairs
                .filter(|(live, copy)| live.flags() != copy.flags())
                .map(|(live, copy)| (copy.id(), live.flags()))
                .collect();
            new_flags.into_iter().try_for_each(|(id, flags)| self.unmasked.set_flags(id, flags))?;
        }
        Ok(())
    }

    /// The record cannot name the links that changed, since one on hidden ground touches no tile.
    fn copy_links(&mut self, mesh: &NavMesh) -> Result<()> {
        let copies = self.links.iter().map(|&[live, copy]| (live, self.unmasked.link(copy)));
        if mesh.links().map(|(id, link)| (id, Some(link))).eq(copies) {
            return Ok(());
        }
        let mut kept = BTreeMap::<LinkId, LinkId>::new();
        for [live, copy] in self.links.drain(..) {
            if mesh.link(live) == self.unmasked.link(copy) {
                kept.insert(live, copy);
            } else {
                self.unmasked.remove_link(copy);
            }
        }
        for (live, &link) in mesh.links() {
            let copy = kept.remove(&live).map_or_else(|| self.unmasked.add_link(link), Ok)?;
            self.links.push([live, copy]);
        }
        Ok(())
    }

    /// Decides which components are hidden, and returns the tiles in which that has changed.
    fn judge_components(&mut self, settings: &Settings) -> Vec<TileKey> {
        let roots = match settings.seeds.is_empty() {
            true => Some(self.large_islands()),
            false => seed_polygons(&self.unmasked, settings).ok(),
        };
        let reachable = roots.map(|roots| self.unmasked.reachable_from(roots));
        let mut changed = Vec::new();
        for (&key, tile) in &mut self.tiles {
            for component in &mut tile.components {
                let is_hidden = (reachable.as_ref().zip(self.unmasked.polygon(component.polygon)))
                    .is_some_and(|(reachable, polygon)| !reachable.contains(polygon));
                if std::mem::replace(&mut component.is_hidden, is_hidden) != is_hidden {
                    changed.push(key);
                }
            }
        }
        changed
    }

    /// One polygon of each island that is large enough to keep.
    fn large_islands(&self) -> Vec<PolygonId> {
        let islands = self.unmasked.islands();
        let (mut sums, mut large) = (vec![0; islands.count()], Vec::new());
        for component in self.tiles.values().flat_map(|tile| &tile.components) {
            if let Some(polygon) = self.unmasked.polygon(component.polygon)
                && let Some(island) = islands.of(polygon)
                && sums[island.index()] < LARGE_ISLAND
            {
                sums[island.index()] += component.share;
                large.extend((sums[island.index()] >= LARGE_ISLAND).then_some(component.polygon));
            }
        }
        large
    }

    /// Gives some tiles of the live mesh their mask.
    fn write(&self, mesh: &mut NavMesh, keys: &[TileKey]) -> Result<()> {
        let (mut hidden, mut shown) = (Vec::new(), Vec::new());
        for (key, tile) in keys.iter().filter_map(|key| self.tiles.get_key_value(key)) {
            for (polygon, component) in mesh.polygons_of(*key).zip(tile.component_of.iter()) {
                let hides = component.is_some_and(|at| tile.components[at as usize].is_hidden);
                if hides != polygon.is_hidden() {
                    if hides { &mut hidden } else { &mut shown }.push(polygon.id());
                }
            }
        }
        mesh.set_hidden(hidden, true)?;
        Ok(mesh.set_hidden(shown, false)?)
    }
}

fn components(mesh: &NavMesh, key: TileKey, settings: &Settings) -> TileComponents {
    let polygons: Vec<_> = mesh.polygons_of(key).collect();
    let mut sets = DisjointSets::new(polygons.len() as u32);
    for (index, polygon) in (0..).zip(&polygons).filter(|(_, polygon)| polygon.is_open()) {
        for edge in polygon.shape().edges() {
            if let Edge::Polygon(other) = edge
                && polygons[other as usize].is_open()
            {
                sets.join(index, other);
            }
        }
    }
    let (labels, count) = sets.into_labels();
    let (mut components, mut places) = (Vec::<Component>::new(), vec![None; count as usize]);
    let component_of = polygons.iter().zip(labels).map(|(&polygon, label)| {
        polygon.is_open().then(|| {
            let place = *places[label as usize].get_or_insert_with(|| {
                components.push(Component { polygon: polygon.id(), share: 0, is_hidden: false });
                components.len() - 1
            });
            let share = components[place].share + island_share(polygon, settings.min_island_area);
            components[place].share = share.min(LARGE_ISLAND);
            place as u32
        })
    });
    TileComponents { component_of: component_of.collect(), components }
}

/// A mesh without its overrides. A lock is for a while, and agents may be behind it, so it must not
/// prune what it shuts off.
pub(super) fn without_overrides(mesh: &NavMesh) -> NavMesh {
    let mut unlocked = mesh.clone();
    for (id, _) in mesh.overrides() {
        unlocked.remove_override(id);
    }
    unlocked
}
