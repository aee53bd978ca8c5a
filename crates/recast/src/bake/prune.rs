//! Removes the ground that does not matter, such as roofs, table tops and sealed rooms.
//!
//! Ground matters if it can be reached, on foot or by links, from a seed point or, without seeds,
//! from a large island.

use detour::{Edge, NavMesh, Polygon, PolygonId, Tile, TileBuilder, Vec3};

use crate::{Error, Removal, Result, Settings};

impl Settings {
    pub(crate) fn prunes(&self) -> bool {
        !self.seeds.is_empty() || self.min_island_area > 0.0
    }

    pub(crate) fn pruning_reason(&self) -> Removal {
        if self.seeds.is_empty() { Removal::SmallIsland } else { Removal::Pruned }
    }
}

/// The sum of [`island_share`] at which an island is large enough to keep.
pub(crate) const LARGE_ISLAND: u64 = 1 << 40;

/// A polygon's area, as a whole number so that sums do not depend on the order of the tiles.
pub(crate) fn island_share(polygon: Polygon<'_>, min_area: f32) -> u64 {
    let share = (f64::from(polygon.plan_area()) / f64::from(min_area)).min(1.0);
    (share * LARGE_ISLAND as f64).ceil() as u64
}

/// The polygons from which all that is kept can be reached.
fn roots(mesh: &NavMesh, settings: &Settings) -> Result<Vec<PolygonId>> {
    match settings.seeds.is_empty() {
        true => Ok(large_islands(mesh, settings.min_island_area)),
        false => seed_polygons(mesh, settings),
    }
}

pub(crate) fn seed_polygons(mesh: &NavMesh, settings: &Settings) -> Result<Vec<PolygonId>> {
    let ground_near = |&seed: &Vec3| {
        let problem = || format!("there is no walkable ground near {seed}");
        Ok(mesh.nearest(seed).ok_or_else(|| Error::setting("seeds", problem()))?.polygon)
    };
    settings.seeds.iter().map(ground_near).collect()
}

/// One polygon of each island that has at least `min_area`.
fn large_islands(mesh: &NavMesh, min_area: f32) -> Vec<PolygonId> {
    let islands = mesh.islands();
    let (mut sums, mut large) = (vec![0; islands.count()], Vec::new());
    for polygon in mesh.polygons() {
        let Some(sum) = islands.of(polygon).map(|island| &mut sums[island.index()]) else {
            continue;
        };
        if *sum < LARGE_ISLAND {
            *sum += island_share(polygon, min_area);
            large.extend((*sum >= LARGE_ISLAND).then(|| polygon.id()));
        }
    }
    large
}

/// The polygons that pruning removes once the mask is lifted, in order of id.
///
/// # Errors
///
/// A seed has no ground near it.
fn unreachable(mesh: &NavMesh, settings: &Settings) -> Result<Vec<PolygonId>> {
    let mut whole = mesh.clone();
    set_mask(&mut whole, &[])?;
    let reachable = whole.reachable_from(roots(&whole, settings)?);
    // Ground that flags have closed is on no island, and may yet be opened.
    let cut_off =
        whole.polygons().filter(|&polygon| polygon.is_open() && !reachable.contains(polygon));
    let mut ids: Vec<PolygonId> = cut_off.map(|polygon| polygon.id()).collect();
    ids.sort_unstable();
    Ok(ids)
}

/// Hides exactly these polygons, given in order of id. Those that stay as they are count as unchanged.
pub(crate) fn set_mask(mesh: &mut NavMesh, hidden: &[PolygonId]) -> Result<()> {
    let shown: Vec<_> =
        mesh.hidden_polygons().filter(|id| hidden.binary_search(id).is_err()).collect();
    mesh.set_hidden(hidden.iter().copied(), true)?;
    Ok(mesh.set_hidden(shown, false)?)
}

/// A mesh that holds only the polygons and links that pruning keeps.
pub(crate) fn prune(whole: &NavMesh, settings: &Settings) -> Result<NavMesh> {
    let mut masked = whole.clone();
    set_mask(&mut masked, &unreachable(whole, settings)?)?;
    let tiles: Result<Vec<_>> =
        masked.tiles().filter_map(|tile| shown_part(&masked, tile).transpose()).collect();
    let mut pruned = NavMesh::from_tiles(whole.settings().clone(), tiles?)?;
    for (id, &link) in whole.links() {
        let mut ends = whole.link_ends(id).into_iter().flatten().flatten();
        // A wide link may lose the ground at its middle, and keep some beside that.
        let keeps_part =
            link.edges().is_some() && matches!(masked.link_ends(id), Some([Some(_), Some(_)]));
        if keeps_part
            || ends
                .all(|end| masked.polygon(end.polygon).is_some_and(|polygon| !polygon.is_hidden()))
        {
            pruned.add_link(link)?;
        }
    }
    Ok(pruned)
}

/// `tile` without its hidden polygons, unless nothing is left.
fn shown_part(mesh: &NavMesh, tile: &Tile) -> Result<Option<Tile>> {
    let shown: Vec<_> = mesh
        .polygons_of(tile.key())
        .filter(|polygon| !polygon.is_hidden())
        .map(|polygon| polygon.shape())
        .collect();
    if shown.is_empty() || shown.len() == tile.polygon_count() {
        return Ok((!shown.is_empty()).then(|| tile.clone()));
    }
    let renumbered = |edge| match edge {
        Edge::Polygon(old) => shown
            .binary_search_by_key(&old, |polygon| polygon.index())
            .map_or(Edge::Wall, |new| Edge::Polygon(new as u32)),
        other => other,
    };
    let mut builder = TileBuilder::new(tile.key());
    for polygon in &shown {
        let corners: Vec<u32> =
            polygon.corners().map(|corner| builder.add_vertex(corner)).collect();
        let edges: Vec<Edge> = polygon.edges().map(renumbered).collect();
        builder.add_polygon(&corners, &edges, polygon.area(), polygon.flags());
        builder.add_detail(polygon.detail_vertices(), polygon.detail_triangles());
    }
    Ok(Some(builder.build()?))
}
