//! Removes the ground that no seed point leads to, such as roofs and sealed rooms.

use detour::{Edge, NavMesh, PolygonId, Tile, TileBuilder, Vec3};

use crate::{Error, Result};

/// The polygons that no seed reaches once the mask is lifted, in order of id.
///
/// # Errors
///
/// A seed has no ground near it.
pub(crate) fn unreachable(mesh: &NavMesh, seeds: &[Vec3]) -> Result<Vec<PolygonId>> {
    let mut whole = mesh.clone();
    set_mask(&mut whole, &[])?;
    let ground_near = |&seed: &Vec3| {
        let problem = || format!("there is no walkable ground near {seed}");
        Ok(whole.nearest(seed).ok_or_else(|| Error::setting("seeds", problem()))?.polygon)
    };
    let reachable =
        whole.reachable_from(seeds.iter().map(ground_near).collect::<Result<Vec<_>>>()?);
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

/// A mesh that holds only the polygons and links that a seed reaches.
pub(crate) fn prune(whole: &NavMesh, seeds: &[Vec3]) -> Result<NavMesh> {
    let mut masked = whole.clone();
    set_mask(&mut masked, &unreachable(whole, seeds)?)?;
    let tiles: Result<Vec<_>> =
        masked.tiles().filter_map(|tile| shown_part(&masked, tile).transpose()).collect();
    let mut pruned = NavMesh::from_tiles(whole.settings().clone(), tiles?)?;
    for (id, &link) in whole.links() {
        let mut ends = whole.link_ends(id).into_iter().flatten().flatten();
        if ends.all(|end| masked.polygon(end.polygon).is_some_and(|polygon| !polygon.is_hidden())) {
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
