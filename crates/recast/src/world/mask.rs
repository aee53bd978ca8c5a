//! The pruning mask of a live world, kept up from the mesh's record of change.
//!
//! What is pruned follows from the mesh without its mask and its overrides. A copy of that is kept
//! in step tile by tile, with each tile's connected components. An update reads the polygons of the
//! changed tiles. Only if it has changed the islands, or which of them are kept, does it look at
//! every other component.

use std::collections::BTreeMap;
use std::sync::Arc;

use detour::internal::DisjointSets;
use detour::{Edge, IslandId, LinkId, NavMesh, PolygonId, Revision, TileKey};

use super::update::replace_tiles;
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

/// What was found of an island when all components were last judged.
#[derive(Clone, Copy, Debug, Default)]
struct IslandState {
    /// The sum of its components' shares, kept up since.
    share: u128,
    is_hidden: bool,
}

impl IslandState {
    fn is_large(self) -> bool {
        self.share >= LARGE_ISLAND.into()
    }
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
    /// By island of the unmasked mesh.
    islands: Vec<IslandState>,
    /// The islands of the seeds, unless one has no ground.
    seed_islands: Option<Vec<IslandId>>,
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
        let (mut mask, mut changed, before) = match changes {
            Some((mut mask, mut changed)) => {
                changed.sort_unstable();
                changed.dedup();
                let before = mask.unmasked.clone();
                mask.copy_tiles(mesh, &changed)?;
                mask.copy_links(mesh)?;
                (mask, changed, Some(before))
            }
            None => (Self::new(mesh)?, mesh.tiles().map(|tile| tile.key()).collect(), None),
        };
        let mut replaced = Vec::new();
        for &key in &changed {
            replaced.extend(match mask.unmasked.tile(key) {
                Some(_) => mask.tiles.insert(key, components(&mask.unmasked, key, settings)),
                None => mask.tiles.remove(&key),
            });
        }
        let is_judged =
            before.is_some_and(|before| mask.judge_changed(&before, &replaced, &changed, settings));
        if !is_judged {
            changed.extend(mask.judge_all(settings));
        }
        mask.write(mesh, &changed)?;
        mask.seen = mesh.revision();
        Ok(mask)
    }

    fn new(mesh: &NavMesh) -> Result<Self> {
        let mut unmasked = without_overrides(mesh);
        unmasked.drop_tables();
        set_mask(&mut unmasked, &[])?;
        let links = mesh.links().map(|(id, _)| [id; 2]).collect();
        let (tiles, islands, seed_islands) = Default::default();
        Ok(Self { seen: mesh.revision(), unmasked, links, tiles, islands, seed_islands })
    }

    fn copy_tiles(&mut self, mesh: &NavMesh, keys: &[TileKey]) -> Result<()> {
        let differs = |key: &TileKey| mesh.tile(*key) != self.unmasked.tile(*key);
        let replaced: Vec<TileKey> = keys.iter().copied().filter(differs).collect();
        let tiles: Vec<_> = replaced.iter().map(|&key| mesh.tile(key).cloned()).collect();
        replace_tiles(&mut self.unmasked, &replaced, &tiles)?;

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

    /// Gives the components of the `changed` tiles the states of their islands, if every island is
    /// kept or hidden as it was `before`. Says whether that was so.
    fn judge_changed(
        &mut self,
        before: &NavMesh,
        replaced: &[TileComponents],
        changed: &[TileKey],
        settings: &Settings,
    ) -> bool {
        // A mesh keeps its islands for as long as its edits leave them the same.
        if !std::ptr::eq(before.islands(), self.unmasked.islands())
            || seed_islands(&self.unmasked, settings) != self.seed_islands
        {
            return false;
        }
        let mut earlier = BTreeMap::new();
        for component in replaced.iter().flat_map(|tile| &tile.components) {
            let Some(island) = island_of(before, component.polygon) else { return false };
            earlier.entry(island).or_insert(self.islands[island.index()]);
            self.islands[island.index()].share -= u128::from(component.share);
        }
        for key in changed {
            for component in self.tiles.get_mut(key).into_iter().flat_map(|it| &mut it.components) {
                let Some(island) = island_of(&self.unmasked, component.polygon) else {
                    return false;
                };
                earlier.entry(island).or_insert(self.islands[island.index()]);
                self.islands[island.index()].share += u128::from(component.share);
                component.is_hidden = self.islands[island.index()].is_hidden;
            }
        }
        let is_as_large = |(island, state): (IslandId, IslandState)| {
            self.islands[island.index()].is_large() == state.is_large()
        };
        !settings.seeds.is_empty() || earlier.into_iter().all(is_as_large)
    }

    /// Decides which components are hidden, and returns the tiles in which that has changed.
    fn judge_all(&mut self, settings: &Settings) -> Vec<TileKey> {
        let mesh = &self.unmasked;
        self.islands = vec![IslandState::default(); mesh.islands().count()];
        self.seed_islands = seed_islands(mesh, settings);
        // One polygon of each island.
        let mut samples = vec![None; self.islands.len()];
        let mut island_of_component = Vec::new();
        for component in self.tiles.values().flat_map(|tile| &tile.components) {
            let island = island_of(mesh, component.polygon).map(IslandId::index);
            island_of_component.push(island);
            if let Some(island) = island {
                self.islands[island].share += u128::from(component.share);
                samples[island] = Some(component.polygon);
            }
        }
        let large = self.islands.iter().zip(&samples).filter(|(state, _)| state.is_large());
        let roots = match settings.seeds.is_empty() {
            true => Some(large.filter_map(|(_, &sample)| sample).collect()),
            false => seed_polygons(mesh, settings).ok(),
        };
        if let Some(reachable) = roots.map(|roots: Vec<_>| mesh.reachable_from(roots)) {
            for (state, sample) in self.islands.iter_mut().zip(samples) {
                let polygon = sample.and_then(|sample| mesh.polygon(sample));
                state.is_hidden = polygon.is_some_and(|polygon| !reachable.contains(polygon));
            }
        }

        let (mut changed, mut islands) = (Vec::new(), island_of_component.into_iter());
        for (&key, tile) in &mut self.tiles {
            for (component, island) in tile.components.iter_mut().zip(&mut islands) {
                let is_hidden = island.is_some_and(|island| self.islands[island].is_hidden);
                if std::mem::replace(&mut component.is_hidden, is_hidden) != is_hidden {
                    changed.push(key);
                }
            }
        }
        changed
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

fn island_of(mesh: &NavMesh, polygon: PolygonId) -> Option<IslandId> {
    mesh.islands().of(mesh.polygon(polygon)?)
}

fn seed_islands(mesh: &NavMesh, settings: &Settings) -> Option<Vec<IslandId>> {
    let polygons = seed_polygons(mesh, settings).ok()?;
    Some(polygons.into_iter().filter_map(|polygon| island_of(mesh, polygon)).collect())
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
