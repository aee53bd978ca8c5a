//! Removes the ground that no seed point leads to, such as roofs and sealed rooms.

use detour::{Edge, NavMesh, PolygonId, Tile, TileBuilder, Vec3};

use crate::{Error, Result};

/// Hides the polygons that no seed reaches, and shows the others. Without seeds all are shown.
///
/// Gives the first seed that has no ground near it, if there is one.
pub(crate) fn mask_unreachable(mesh: &mut NavMesh, seeds: &[Vec3]) -> Result<Option<Vec3>> {
    // A copy is searched, so that polygons that stay hidden do not count as changed.
    let mut whole = mesh.clone();
    whole.set_hidden(mesh.hidden_polygons(), false)?;
    let starts: Vec<_> = seeds.iter().map(|&seed| whole.nearest(seed)).collect();
    let reachable = whole.reachable_from(starts.iter().flatten().map(|start| start.polygon));
    let (mut hide, mut show): (Vec<PolygonId>, Vec<PolygonId>) = Default::default();
    for polygon in whole.polygons() {
        // Ground that flags have closed is on no island, and may yet be opened.
        let is_wanted = seeds.is_empty() || reachable.contains(polygon) || !polygon.is_open();
        match (is_wanted, mesh.polygon(polygon.id()).is_some_and(|now| now.is_hidden())) {
            (true, true) => show.push(polygon.id()),
            (false, false) => hide.push(polygon.id()),
            _ => {}
        }
    }
    mesh.set_hidden(hide, true)?;
    mesh.set_hidden(show, false)?;
    Ok(seeds.iter().zip(starts).find_map(|(&seed, start)| start.is_none().then_some(seed)))
}

/// A mesh that holds only the polygons and links that a seed reaches.
pub(crate) fn prune(whole: &NavMesh, seeds: &[Vec3]) -> Result<NavMesh> {
    let mut masked = whole.clone();
    if let Some(seed) = mask_unreachable(&mut masked, seeds)? {
        return Err(Error::setting("seeds", format!("there is no walkable ground near {seed}")));
    }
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
