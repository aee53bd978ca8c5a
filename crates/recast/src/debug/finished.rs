//! A finished mesh, coloured by area, island or tile.

use detour::debug::{self, CLOSED, LINK, LOOSE_LINK, PORTAL, WALL, palette};
use detour::{NavMesh, Polygon};

use super::colours::tile_number;
use super::{Diagram, Key};

/// How many islands the legend names: as many as the palette has hues.
const NAMED_ISLANDS: usize = 7;

/// What the colour of a polygon tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Colouring {
    /// Its area.
    #[default]
    Area,
    /// Its island. The largest is blue.
    Island,
    /// Its tile.
    Tile,
}

/// Draws a mesh with its walls, portals and links. Closed polygons are grey.
pub fn mesh(mesh: &NavMesh, colouring: Colouring) -> Diagram {
    let (ranks, legend) = match colouring {
        Colouring::Area => (Vec::new(), area_legend(mesh)),
        Colouring::Island => rank_islands(mesh),
        Colouring::Tile => (Vec::new(), vec![Key::assorted("Tiles")]),
    };
    let number = |polygon: Polygon<'_>| match colouring {
        Colouring::Area => Some(polygon.area().into()),
        Colouring::Island => mesh.islands().of(polygon).map(|island| ranks[island.index()]),
        Colouring::Tile => Some(tile_number(polygon.tile_key())),
    };
    let mut diagram = Diagram::new(legend);
    diagram.drawing = debug::mesh_coloured(mesh, |polygon| number(polygon).map_or(CLOSED, palette));

    let Diagram { drawing, legend, .. } = &mut diagram;
    if drawing.triangles.iter().any(|triangle| triangle.colour == CLOSED) {
        legend.push(Key::fill("Closed", CLOSED));
    }
    let lines =
        [("Wall", WALL), ("Portal", PORTAL), ("Link", LINK), ("Link with a loose end", LOOSE_LINK)];
    let is_used = |colour| drawing.lines.iter().any(|line| line.colour == colour);
    let used = lines.into_iter().filter(|&(_, colour)| is_used(colour));
    legend.extend(used.map(|(label, colour)| Key::line(label, colour)));
    diagram
}

fn area_legend(mesh: &NavMesh) -> Vec<Key> {
    let mut is_used = [false; 256];
    mesh.polygons().for_each(|polygon| is_used[usize::from(polygon.area())] = true);
    let key = |area: u8| {
        let label = match mesh.settings().areas.iter().find(|kind| kind.id == area) {
            Some(kind) => kind.name.clone(),
            None if area == 0 => "Ground".into(),
            None => format!("Area {area}"),
        };
        Key::fill(label, palette(area.into()))
    };
    (0..=u8::MAX).filter(|&area| is_used[usize::from(area)]).map(key).collect()
}

/// Each island's place by size, so that the large ones keep their colours from bake to bake.
fn rank_islands(mesh: &NavMesh) -> (Vec<u32>, Vec<Key>) {
    let islands = mesh.islands();
    let mut sizes: Vec<(usize, f64)> = (0..islands.count()).map(|island| (island, 0.0)).collect();
    for polygon in mesh.polygons() {
        if let Some(island) = islands.of(polygon) {
            sizes[island.index()].1 += f64::from(polygon.plan_area());
        }
    }
    sizes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut ranks, mut legend) = (vec![0; sizes.len()], Vec::new());
    for (rank, &(island, size)) in (0..).zip(&sizes) {
        ranks[island] = rank;
        if legend.len() < NAMED_ISLANDS {
            let label = format!("Island {island}: {size:.1} square units");
            legend.push(Key::fill(label, palette(rank)));
        }
    }
    if let Some(rest @ 1..) = sizes.len().checked_sub(NAMED_ISLANDS) {
        legend.push(Key::assorted(format!("{rest} smaller")));
    }
    (ranks, legend)
}
